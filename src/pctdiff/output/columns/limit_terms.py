"""Says how formulas name the limits."""

from collections import defaultdict
from collections.abc import Mapping

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Constant, Limit, Lookup, PerRow, as_limit
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.verdicts import exempt_from_amounts
from pctdiff.functions import formulas
from pctdiff.output.columns.terms import reference, swapped
from pctdiff.pass_rule.interface import LimitTerm
from pctdiff.xlsx.model import UNCACHED, Sheet


class LimitTerms:
    def __init__(self, plan: ComparisonPlan, columns: Mapping[str, int]) -> None:
        """`columns` are the new ones, by their key."""
        self._plan = plan
        self._columns = columns
        self._per_row = {key: limit for key, limit in plan.limits.items() if isinstance(limit, PerRow)}
        self.usual = {key: self._usual(key) for key in plan.limits}

    def without_amounts(self, terms: Mapping[str, LimitTerm]) -> dict[str, LimitTerm]:
        """Returns the terms that apply to a percentage which stands among amounts."""
        return {key: term for key, term in terms.items() if key not in self._plan.limits_in_amounts}

    def unusual(self, inputs: Inputs) -> dict[int, dict[str, LimitTerm]]:
        """Returns the terms of the rows in which some limit differs from the usual in form."""
        rows: dict[int, dict[str, LimitTerm]] = defaultdict(self.usual.copy)
        for key, limit in self._per_row.items():
            for offset, term in self._odd_terms(limit, inputs).items():
                rows[offset][key] = term
        for offset in exempt_from_amounts(self._plan, inputs):
            rows[offset] = self.without_amounts(rows[offset])
        return dict(rows)

    def _odd_terms(self, limit: PerRow, inputs: Inputs) -> dict[int, LimitTerm]:
        usual = self.usual[limit.key]
        in_other_format = limit.in_percent_format(inputs.rows)
        if usual.is_fraction:
            in_other_format = set(range(len(inputs.rows))) - in_other_format
        terms = dict.fromkeys(in_other_format, usual._replace(is_fraction=not usual.is_fraction))
        for offset, reading in limit.readings(inputs.rows, inputs.units).items():
            cell = limit.operand[inputs.rows[offset]]
            if cell is not None and cell is not UNCACHED:
                number = swapped(usual.number, cell, self._literal(limit.key, as_limit(reading)))
                terms[offset] = usual._replace(number=number, is_fraction=False)
        return terms

    def _literal(self, key: str, limit: Limit) -> str:
        """Returns what stands for a limit's cell that holds no plain number. A negative one is unusable."""
        if isinstance(limit, float):
            return formulas.number(limit)
        is_main = self._plan.rule and key == self._plan.rule.main.key
        return '""' if limit is None and not is_main else "-1"

    def _usual(self, key: str) -> LimitTerm:
        limit = self._plan.limits[key]
        if isinstance(limit, Constant):
            return constant_term(limit, self._plan.target.scan.sheet)
        if isinstance(limit, Lookup):
            return LimitTerm(reference(self._columns[key]), is_live=True)
        # A table has one formula for its new rows, so the usual one follows the usual format.
        body = self._plan.target.body
        middle = body[len(body) // 2]
        is_fraction = bool(limit.in_percent_format(range(middle, middle + 1)))
        return LimitTerm(reference(limit.operand.column), True, is_fraction, _factor(limit.factor))


def constant_term(limit: Constant, seen_from: Sheet) -> LimitTerm:
    if limit.cell:
        return LimitTerm(limit.cell.seen_from(seen_from), True, limit.is_percentage, _factor(limit.factor))
    assert isinstance(limit.value, float), "only a cell can lack its value"
    return LimitTerm(formulas.number(limit.value))


def _factor(factor: float) -> str:
    return "" if factor == 1 else formulas.number(factor)
