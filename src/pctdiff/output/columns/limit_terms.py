"""Says how formulas name the limits."""

from collections import defaultdict
from collections.abc import Mapping

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Constant, PerRow, as_limit
from pctdiff.comparing.looked_up import Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.verdicts import LEAST_AMOUNT, exempt_from_amounts, is_an_amount
from pctdiff.functions import formulas
from pctdiff.output.columns.terms import reference, swapped
from pctdiff.pass_rule.interface import LimitTerm, all_of
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.values.units import Unit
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
        rows = self._as_typed(inputs)
        for offset in exempt_from_amounts(self._plan, inputs):
            rows[offset] = self.without_amounts(rows.get(offset, self.usual))
        return rows

    def amount_tests(self, inputs: Inputs) -> dict[int, str]:
        """Returns, for each percentage among amounts, a test that its limits are still of their kind."""
        if not self._plan.mixes_percentages:
            return {}
        terms = self._as_typed(inputs)
        tests = defaultdict(list)
        for key in self._plan.limits_in_amounts:
            source = self._plan.limits[key]
            if isinstance(source, Constant):
                continue
            limits = source.limits(inputs.rows, inputs.units)
            for offset in inputs.percentages:
                term = terms.get(offset, self.usual)[key]
                test = f"IFERROR({term.times(f'N({term.number})')}>={LEAST_AMOUNT},0)"
                tests[offset].append(test if is_an_amount(limits[offset]) else f"NOT({test})")
        return {offset: all_of(own) for offset, own in tests.items()}

    def _as_typed(self, inputs: Inputs) -> dict[int, dict[str, LimitTerm]]:
        """Returns the terms of the rows in which some limit is text, or has another format."""
        rows: dict[int, dict[str, LimitTerm]] = defaultdict(self.usual.copy)
        for key, limit in self._per_row.items():
            may_be_blank = key != next(iter(self.usual)) or LIMITS[key].is_bound
            for offset, term in odd_terms(
                limit, inputs.rows, inputs.units, may_be_blank=may_be_blank
            ).items():
                rows[offset][key] = term
        return dict(rows)

    def _usual(self, key: str) -> LimitTerm:
        limit = self._plan.limits[key]
        if isinstance(limit, Constant):
            return constant_term(limit, self._plan.target.scan.sheet)
        if isinstance(limit, Lookup):
            return LimitTerm(reference(self._columns[key]), is_live=True)
        return column_term(limit)


def column_term(limit: PerRow) -> LimitTerm:
    """Returns the usual term of a limit in a column."""
    # A table has one formula for its new rows, so the usual one follows the usual format.
    body = limit.operand.region.body
    middle = body[len(body) // 2]
    is_fraction = bool(limit.in_percent_format(range(middle, middle + 1)))
    return LimitTerm(reference(limit.operand.column), True, is_fraction, _factor(limit.factor))


def odd_terms(
    limit: PerRow, rows: range, units: Mapping[int, Unit], *, may_be_blank: bool
) -> dict[int, LimitTerm]:
    """Returns, by offset, the terms of the rows in which a column's limit is text or has another format."""
    usual = column_term(limit)
    in_other_format = limit.in_percent_format(rows)
    if usual.is_fraction:
        in_other_format = set(range(len(rows))) - in_other_format
    terms = dict.fromkeys(in_other_format, usual._replace(is_fraction=not usual.is_fraction))
    for offset, reading in limit.readings(rows, units).items():
        cell = limit.operand[rows[offset]]
        if cell is None or cell is UNCACHED:
            continue
        number = as_limit(limit.key, reading)
        if isinstance(number, float):
            literal = formulas.number(number)
        elif number is None and may_be_blank:
            literal = '""'
        else:
            literal = "#NUM!" if LIMITS[limit.key].is_bound else "-1"  # what no formula takes for a limit
        terms[offset] = usual._replace(number=swapped(usual.number, cell, literal), is_fraction=False)
    return terms


def constant_term(limit: Constant, seen_from: Sheet) -> LimitTerm:
    if limit.cell:
        return LimitTerm(limit.cell.seen_from(seen_from), True, limit.is_percentage, _factor(limit.factor))
    assert isinstance(limit.value, float), "only a cell can lack its value"
    return LimitTerm(formulas.number(limit.value))


def _factor(factor: float) -> str:
    return "" if factor == 1 else formulas.number(factor)
