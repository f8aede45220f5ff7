"""Gives each row of a comparison its formulas: the usual ones, or its own where it is odd."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.inputs import Inputs, bid_totals_in
from pctdiff.comparing.looked_up import Lookup
from pctdiff.errors import refusal
from pctdiff.functions import formulas
from pctdiff.output.columns.bid_formulas import same_lines_test, total_formulas
from pctdiff.output.columns.cost_terms import CostTerms
from pctdiff.output.columns.guards import CHANGED, Guards, guarded
from pctdiff.output.columns.limit_terms import LimitTerms
from pctdiff.output.columns.lookup_formulas import lookup_formula, odd_lookup_formulas
from pctdiff.output.columns.overrides import Overrides
from pctdiff.output.columns.series_formulas import with_partners, withheld_forms
from pctdiff.output.columns.spelling import Spelling
from pctdiff.output.columns.terms import PARTNER, Term, Terms
from pctdiff.output.columns.text_numbers import TextNumbers
from pctdiff.pass_rule.interface import LimitTerm, all_of
from pctdiff.values.uniform import for_each_row
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import ROW, Value

_MOST_BID_FORMS = 16  # a marker has room for some twenty fingerprints


class Formulas:
    def __init__(self, evaluation: Evaluation, columns: Mapping[str, int]) -> None:
        """`columns` are the new ones, by their key."""
        self._evaluation = evaluation
        self._plan = plan = evaluation.plan
        self._columns = columns
        self._terms = Terms(plan)
        self._limits = LimitTerms(plan, columns)
        self._costs = CostTerms(plan.costs)
        self._lookups = {key: limit for key, limit in plan.limits.items() if isinstance(limit, Lookup)}
        self._from_operands = [key for key in columns if key not in self._lookups]
        self._has_formulas = plan.settings.write != "values"
        self._guards = Guards(plan, self._terms)
        self._unguarded: dict[str, str] = {}
        self._usual: dict[str, str] = {}
        if self._has_formulas:
            self._unguarded = self._spelt(self._terms.usual, self._limits.usual)
            for key, formula in self._unguarded.items():
                self._usual[key] = self._guarded(key, self._guards.usual, formula)
            self._usual |= {key: lookup_formula(limit, columns) for key, limit in self._lookups.items()}
            _check_length(self._usual.values())

    def for_new_rows(self, key: str) -> str | None:
        """Returns the usual formula, or None where a row's formula depends on where it stands."""
        if (self._plan.settings.lag or self._costs.goes_by_place) and key not in self._lookups:
            return None
        return self._usual.get(key)

    def for_emptied_rows(self, key: str) -> str | None:
        """Returns `for_new_rows` for a row with no values, which stays empty whatever is beside them."""
        if key in self._lookups or not (self.for_new_rows(key) and self._guards.usual):
            return self.for_new_rows(key)
        test = f"OR(COUNTA({','.join(self._terms.places)})=0,{self._guards.usual})"
        return self._guarded(key, test, self._unguarded[key])

    def _guarded(self, key: str, test: str, formula: str | None) -> str:
        return guarded(self._plan, key, test, CHANGED, formula)

    def forms(self, key: str) -> list[str]:
        """Returns the formulas of which every row's is one, but for its terms, override and guards."""
        if not self._has_formulas:
            return []
        if key in self._lookups:
            return [self._usual[key]]
        each_limits = [self._limits.usual]
        if self._plan.mixes_percentages:
            each_limits.append(self._limits.without_amounts(self._limits.usual))
        kinds_of_row = product(each_limits, self._term_forms(), self._costs.forms)
        forms = [self._spelt(terms, limits, is_cost)[key] for limits, terms, is_cost in kinds_of_row]
        if self._plan.settings.lag:
            forms += withheld_forms(self._plan, key)
        forms += self._bid_forms.get(key, [])
        return [form.replace(PARTNER, ROW) for form in dict.fromkeys(forms)]

    @cached_property
    def _bid_forms(self) -> dict[str, list[str]]:
        """Returns, by key, the forms in the totals of bids. They differ by how many bids are left out."""
        totals = self._plan.bid_totals.items()
        one_of_each = {len(total.gaps): position for position, total in totals if total.lines}
        forms = defaultdict(list)
        for position in list(one_of_each.values())[:_MOST_BID_FORMS]:
            own = total_formulas(self._plan, position, self._columns, self._terms.usual, self._limits.usual)
            for key, formula in own.items():
                forms[key].append(formula)
        return forms

    def _term_forms(self) -> list[Sequence[Term]]:
        """Returns the usual terms and, where those make a range, terms that have to be listed one by one."""
        first, *others = self._terms.usual
        if not self._plan.settings.shape.leaves_out_blanks:
            return [self._terms.usual]
        odd = f"IF({first.value}=0,0,{first.value})"
        return [self._terms.usual, [Term(odd, odd), *others]]

    def by_row(self, inputs: Inputs) -> dict[str, list[str | None]]:
        """Returns each column's formulas for a run of rows."""
        columns = {key: [self._usual.get(key)] * len(inputs.rows) for key in self._columns}
        if not self._has_formulas:
            return columns
        for key, limit in self._lookups.items():
            for offset, formula in odd_lookup_formulas(limit, self._columns, inputs.rows).items():
                columns[key][offset] = formula
        size = len(inputs.rows)
        from_operands: dict[str, list[str | None]] = {
            key: [text] * size for key, text in self._unguarded.items()
        }
        self._enter_text_numbers(inputs, from_operands)
        self._enter_odd_rows(inputs, from_operands)
        self._enter_bid_totals(inputs, from_operands)
        self._enter_guards(inputs, from_operands)
        if self._plan.settings.lag:
            with_partners(self._plan, inputs, from_operands, self._columns)
        if len(self._plan.operands) > 2:  # the terms of two always fit
            for column in from_operands.values():
                _check_length(filter(None, column))
        return columns | from_operands

    def _enter_bid_totals(self, inputs: Inputs, columns: Mapping[str, list[str | None]]) -> None:
        offsets = bid_totals_in(self._plan, inputs)
        odd_limits = self._limits.unusual(inputs) if offsets else {}
        for offset in offsets:
            position = inputs.rows[offset]
            terms, limits = self._terms.of_row(inputs, offset), odd_limits.get(offset, self._limits.usual)
            own = total_formulas(self._plan, position, self._columns, terms, limits)
            test = same_lines_test(self._plan, position)
            for key, column in columns.items():
                column[offset] = self._guarded(key, test, own.get(key, column[offset])) or None

    def _enter_guards(self, inputs: Inputs, columns: Mapping[str, list[str | None]]) -> None:
        tests = self._guards.of_rows(inputs)
        for offset, test in self._limits.amount_tests(inputs).items():
            tests[offset] = all_of(filter(None, (tests[offset], test)))
        if not any(tests):
            return
        for key, column in columns.items():
            column[:] = for_each_row(partial(self._guarded, key), tests, column)

    def _enter_text_numbers(self, inputs: Inputs, columns: Mapping[str, list[str | None]]) -> None:
        if self._terms.fills_zeros:  # their terms name their partners, so they are spelt as odd rows
            return
        texts = TextNumbers(self._terms, inputs, self._plan.target.scan.row_numbers)
        if not texts.offsets:
            return
        for key, pattern in self._spelt(texts.terms, self._limits.usual).items():
            column = columns[key]
            for offset, formula in texts.formulas(pattern):
                column[offset] = formula

    def _enter_odd_rows(self, inputs: Inputs, columns: Mapping[str, list[str | None]]) -> None:
        odd_limits = self._limits.unusual(inputs)
        odd_costs = self._costs.unusual(inputs.rows)
        particular = odd_limits.keys() | odd_costs.keys()
        repeats = {
            offset: first
            for offset, first in inputs.repeats.items()
            if particular.isdisjoint((offset, first))
        }
        spelt: dict[object, dict[str, str]] = {}  # by the terms, which many odd rows share
        odd = inputs.readings.keys() | particular
        if self._terms.fills_zeros:
            odd |= set[int]().union(*inputs.others) - inputs.withheld.keys()
        for offset in odd - repeats.keys():
            terms = self._terms.of_row(inputs, offset)
            limits = odd_limits.get(offset, self._limits.usual)
            is_cost = odd_costs.get(offset, self._costs.usual)
            form = terms, is_cost, *limits.values()
            if form not in spelt:
                spelt[form] = self._spelt(terms, limits, is_cost)
            for key, formula in spelt[form].items():
                columns[key][offset] = formula
        incomplete = {offset for offset, total in bid_totals_in(self._plan, inputs).items() if total.gaps}
        overrides = Overrides(self._plan.settings, self._terms, inputs, repeats.keys() | incomplete)
        for key, column in columns.items():
            for offset, test in overrides.of_column(key).items():
                value = self._evaluation.value(key, inputs.rows[offset])
                if value is not None:
                    column[offset] = f"IF(IFERROR({test},0),{_literal(value)},{column[offset]})"
            for offset, first in repeats.items():
                column[offset] = column[first]

    def _spelt(
        self, terms: Sequence[Term], limits: Mapping[str, LimitTerm], is_cost: str = ""
    ) -> dict[str, str]:
        spelling = Spelling(self._plan, self._columns, terms, limits, is_cost or self._costs.usual)
        return {key: spelling.formula(key) for key in self._from_operands}


def _check_length(each: Iterable[str]) -> None:
    longest = max(each, key=len, default="")
    if len(longest.replace(ROW, str(size_caps.ROWS))) > size_caps.FORMULA_LENGTH:
        cause = "there are too many values, or keys of limits, for one formula."
        raise refusal("too-large", cause, "Use --write values.")


def _literal(value: Value) -> str:
    if isinstance(value, float):
        return formulas.number(value)
    return formulas.text(value) if isinstance(value, str) else str(value)
