"""Gives each row of a comparison its formulas: the usual ones, or its own where it is odd."""

from collections.abc import Iterable, Mapping, Sequence

from pctdiff.comparing.earlier_rows import Withheld
from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Lookup
from pctdiff.errors import refusal
from pctdiff.functions import formulas
from pctdiff.output.columns.limit_terms import LimitTerms
from pctdiff.output.columns.lookup_formulas import lookup_formula
from pctdiff.output.columns.overrides import Overrides
from pctdiff.output.columns.series_formulas import with_partners, withheld_formula
from pctdiff.output.columns.spelling import Spelling
from pctdiff.output.columns.terms import PARTNER, Term, Terms
from pctdiff.output.columns.text_numbers import TextNumbers
from pctdiff.pass_rule.rule_test import LimitTerm
from pctdiff.rules.measures import REVIEW
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import ROW, Value


class Formulas:
    def __init__(self, evaluation: Evaluation, columns: Mapping[str, int]) -> None:
        """`columns` are the new ones, by their key."""
        self._evaluation = evaluation
        self._plan = plan = evaluation.plan
        self._columns = columns
        self._terms = Terms(plan)
        self._limits = LimitTerms(plan, columns)
        self._lookups = {key: limit for key, limit in plan.limits.items() if isinstance(limit, Lookup)}
        self._from_operands = [key for key in columns if key not in self._lookups]
        self._has_formulas = plan.settings.write != "values"
        self._usual: dict[str, str] = {}
        if self._has_formulas:
            self._usual = self._spelt(self._terms.usual, self._limits.usual)
            self._usual |= {key: lookup_formula(limit, columns) for key, limit in self._lookups.items()}
            _check_length(self._usual.values())

    def for_new_rows(self, key: str) -> str | None:
        """Returns the usual formula, or None where a row's formula depends on which its partner is."""
        if self._plan.settings.lag and key not in self._lookups:
            return None
        return self._usual.get(key)

    def forms(self, key: str) -> list[str]:
        """Returns the formulas of which every row's is one, but for its terms and its override."""
        if not self._has_formulas:
            return []
        if key in self._lookups:
            return [self._usual[key]]
        each_limits = [self._limits.usual]
        if self._plan.mixes_percentages:
            each_limits.append(self._limits.without_amounts(self._limits.usual))
        forms = [self._spelt(terms, limits)[key] for limits in each_limits for terms in self._term_forms()]
        if self._plan.settings.lag:
            forms.append(withheld_formula(self._plan, key, Withheld(REVIEW)) or "")
        return [form.replace(PARTNER, ROW) for form in dict.fromkeys(forms) if form]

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
        from_operands = {key: columns[key] for key in self._from_operands}
        self._enter_text_numbers(inputs, from_operands)
        self._enter_odd_rows(inputs, from_operands)
        if self._plan.settings.lag:
            with_partners(self._plan, inputs, from_operands)
        if len(self._plan.operands) > 2:  # the terms of two always fit
            for column in from_operands.values():
                _check_length(filter(None, column))
        return columns

    def _enter_text_numbers(self, inputs: Inputs, columns: Mapping[str, list[str | None]]) -> None:
        texts = TextNumbers(self._terms, inputs, self._plan.target.scan.row_numbers)
        if not texts.offsets:
            return
        for key, pattern in self._spelt(texts.terms, self._limits.usual).items():
            column = columns[key]
            for offset, formula in texts.formulas(pattern):
                column[offset] = formula

    def _enter_odd_rows(self, inputs: Inputs, columns: Mapping[str, list[str | None]]) -> None:
        odd_limits = self._limits.unusual(inputs)
        repeats = {
            offset: first
            for offset, first in inputs.repeats.items()
            if offset not in odd_limits and first not in odd_limits
        }
        spelt: dict[object, dict[str, str]] = {}  # by the terms, which many odd rows share
        for offset in (inputs.readings.keys() | odd_limits.keys()) - repeats.keys():
            terms = self._terms.of_row(inputs, offset)
            limits = odd_limits.get(offset, self._limits.usual)
            form = terms, *limits.values()
            if form not in spelt:
                spelt[form] = self._spelt(terms, limits)
            for key, formula in spelt[form].items():
                columns[key][offset] = formula
        overrides = Overrides(self._plan.settings, self._terms, self._limits, inputs, repeats.keys())
        for key, column in columns.items():
            for offset, test in overrides.of_column(key).items():
                value = self._evaluation.value(key, inputs.rows[offset])
                if value is not None:
                    column[offset] = f"IF({test},{_literal(value)},{column[offset]})"
            for offset, first in repeats.items():
                column[offset] = column[first]

    def _spelt(self, terms: Sequence[Term], limits: Mapping[str, LimitTerm]) -> dict[str, str]:
        spelling = Spelling(self._plan, self._columns, terms, limits)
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
