"""The formulas of a comparison's columns, and those of its odd rows."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from math import hypot
from typing import cast

from pctdiff.comparing.earlier_rows import Earlier, Withheld
from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Lookup
from pctdiff.comparing.readings import State
from pctdiff.comparing.results import without_amounts
from pctdiff.errors import refusal
from pctdiff.functions import formulas
from pctdiff.output.columns.limit_terms import LimitTerm, LimitTerms
from pctdiff.output.columns.pair_formulas import PairFormulas
from pctdiff.output.columns.several_formulas import SeveralFormulas
from pctdiff.output.columns.terms import PARTNER, Term, Terms, Typed, all_of, holds
from pctdiff.rules.limit_table import LIMITS
from pctdiff.rules.measures import CHECK, NOTE, REVIEW
from pctdiff.rules.several_measures import is_measure
from pctdiff.values.cells import VALUE
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.digits import each_as_text
from pctdiff.xlsx.model import ROW, UNCACHED, Value
from pctdiff.xlsx.references import letters

_OPEN, _CLOSE = "\1", "\2"  # no formula holds a control character, so these can mark places in one
_PLACE = re.compile(f"({_OPEN}[0-9]+{_CLOSE}|{ROW}|{PARTNER})")
_TO_REFRESH = "Not compared yet: refresh"
_HUGE = sys.float_info.max / 2  # the sum of two such values overflows


class Formulas:
    def __init__(self, evaluation: Evaluation, columns: Mapping[str, int]) -> None:
        """`columns` are the new ones, by their key."""
        self._evaluation, self._columns, self._plan = evaluation, columns, evaluation.plan
        self._settings, self._terms = self._plan.settings, Terms(self._plan)
        self._limits = LimitTerms(self._plan, columns)
        self._spelling = (SeveralFormulas if self._settings.is_several else PairFormulas)(self._plan, columns)
        self.usual = {key: self._formula(key, self._terms.usual, self._limits.usual) for key in columns}
        _check_length(self.usual.values())

    def for_new_rows(self, key: str) -> str | None:
        """None where a row's formula depends on which its partner is."""
        return None if self._settings.lag and key not in LIMITS else self.usual[key]

    def forms(self, key: str) -> list[str]:
        """Every row's formula is one of these, but for its terms and its exception."""
        limits = [self._limits.usual, *[_percent_only(self._limits.usual)] * self._plan.mixes_percentages]
        found = [
            self._formula(key, terms, x)
            for x in limits
            for terms in self._spelling.variants(self._terms.usual)
        ]
        found += [self._withheld(key, Withheld(REVIEW))] if self._settings.lag else []
        return [formula.replace(PARTNER, ROW) for formula in dict.fromkeys(found) if formula]

    def by_row(self, inputs: Inputs) -> dict[str, list[str | None]]:
        found = {key: [formula] * len(inputs.rows) for key, formula in self.usual.items()}
        if self._settings.write == "values":
            return found
        typed = self._terms.typed(inputs)
        odd_limits, bad_limits = self._limits.unusual(inputs)
        limits = {offset: self._limits.usual | own for offset, own in odd_limits.items()}
        for offset in without_amounts(self._plan, inputs):
            limits[offset] = _percent_only(limits.get(offset, self._limits.usual))
        twins = {x: first for x, first in inputs.twins.items() if x not in limits and first not in limits}
        terms = {
            offset: self._terms.of_row(inputs, offset) for offset in inputs.readings.keys() - twins.keys()
        }
        terms = {offset: row for offset, row in terms.items() if row != self._terms.usual}
        outcomes = inputs.outcomes.keys() - twins.keys()
        huge = self._huge(inputs)
        for key in found.keys() - set(LIMITS):
            column = found[key]
            if len(typed.offsets) == len(column):
                column[:] = self._with_typed(key, typed)
            else:
                for offset, formula in zip(typed.offsets, self._with_typed(key, typed), strict=True):
                    column[offset] = formula
            for offset in terms.keys() | (() if is_measure(key) else limits.keys()):
                values = typed.at(offset)
                row = self._terms.of_numbers(values) if values else self._terms.usual
                column[offset] = self._formula(
                    key, terms.get(offset, row), limits.get(offset, self._limits.usual)
                )
            for offset, test in self._exceptions(key, inputs, outcomes, bad_limits, huge).items():
                value = self._evaluation.value(key, inputs.rows[offset])
                column[offset] = (
                    column[offset] if value is None else f"IF({test},{_literal(value)},{column[offset]})"
                )
            for offset, first in twins.items():
                column[offset] = column[first]
            if self._settings.is_several:
                _check_length(column)
        if self._settings.lag:
            self._with_partners(found, inputs)
        return found

    def _with_typed(self, key: str, typed: Typed) -> Iterable[str]:
        """The formula is spelt once, with places that each row then fills."""
        if not typed.offsets:
            return ()
        fills = {f"{_OPEN}{index}{_CLOSE}": values for index, values in enumerate(typed.values)}
        pattern = self._formula(key, self._terms.of_numbers(list(fills)), self._limits.usual) or ""
        return _filled(pattern, fills | {ROW: typed.rows}, len(typed.rows))

    def _huge(self, inputs: Inputs) -> dict[int, str]:
        """The rows whose arithmetic overflows in a spreadsheet, each with a test that it still does."""
        found = {}
        if any(hypot(*column) > _HUGE for column in inputs.numbers):
            for offset, row in enumerate(zip(*inputs.numbers, strict=True)):
                if max(map(abs, row)) > _HUGE:
                    cells = (others.get(offset, x) for others, x in zip(inputs.others, row, strict=True))
                    found[offset] = all_of(list(map(holds, self._terms.cells, cells)))
        return found

    def _exceptions(
        self,
        key: str,
        inputs: Inputs,
        outcomes: set[int],
        bad_limits: Mapping[int, str],
        huge: dict[int, str],
    ) -> dict[int, str]:
        """The rows where the formula alone would be wrong, each with a test that this is still so."""
        found = (
            {} if is_measure(key) else {x: test for x, test in bad_limits.items() if x not in inputs.outcomes}
        )
        found |= huge
        for offset in outcomes if is_measure(key) else ():
            # The test for a zero base comes before the arithmetic that would stumble over the text.
            if inputs.outcomes[offset].shown == VALUE and any(
                x.number == 0 and x.state is State.NUMBER for x in inputs.readings[offset]
            ):
                found[offset] = self._terms.as_it_is(inputs, offset)
        for offset in () if is_measure(key) else outcomes - inputs.withheld.keys():
            outcome, unaided = inputs.outcomes[offset], self._spelling.unaided_note(inputs, offset)
            differs = unaided != outcome.reason if key == NOTE else bool(unaided) != bool(outcome.reason)
            if differs and outcome.state is not State.UNCACHED:
                found[offset] = self._terms.as_it_is(inputs, offset)
        return found

    def _formula(self, key: str, terms: Sequence[Term], limits: Mapping[str, LimitTerm]) -> str | None:
        if self._settings.write == "values":
            return None
        if isinstance(lookup := self._plan.limits.get(key), Lookup):
            return self._limits.lookup(lookup)
        return self._spelling.formula(key, terms, limits)

    def _withheld(self, key: str, why: Withheld) -> str | None:
        """No formula can find the partner that such a row has once it is mended."""
        if key not in (CHECK, NOTE) or not why.reason or self._settings.write == "values":
            return None
        formula = f'IF(COUNTA({self._terms.cells[-1]}),"{REVIEW if key == CHECK else _TO_REFRESH}","")'
        scan = self._plan.target.scan
        places = (
            (f"{letters(why.column)}{scan.row_numbers[p]}", scan.columns[why.column][p])
            for p in why.positions
        )
        tests = [holds(place, cell) for place, cell in places if cell is not UNCACHED]
        return f'IF({all_of(tests)},"{why.reason}",{formula})' if key == NOTE and tests else formula

    def _with_partners(self, found: Mapping[str, list[str | None]], inputs: Inputs) -> None:
        numbers, rows = self._plan.target.scan.row_numbers, self._plan.operands[0].row_map
        assert isinstance(rows, Earlier)
        run = slice(inputs.rows.start, inputs.rows.stop)
        partners = list(map(numbers.__getitem__, rows.positions[run]))
        fills = {ROW: each_as_text(list(numbers[run])), PARTNER: each_as_text(partners)}
        for key in found.keys() - set(LIMITS):
            column = cast(list[str], found[key])
            if column.count(column[0]) == len(column):
                column[:] = _filled(column[0], fills, len(column))
            else:
                column[:] = map(str.replace, column, repeat(PARTNER), fills[PARTNER])
            for offset, why in inputs.withheld.items():
                found[key][offset] = self._withheld(key, why)


def _filled(pattern: str, fills: Mapping[str, Sequence[str]], size: int) -> Iterable[str]:
    """A formula for each row, with that row's texts in the pattern's places."""
    pieces = (fills.get(piece) or repeat(piece, size) for piece in _PLACE.split(pattern))
    return map("".join, zip(*pieces, strict=True))


def _check_length(formulas: Iterable[str | None]) -> None:
    longest = max(formulas, key=lambda formula: len(formula or "")) or ""
    if len(longest.replace(ROW, str(size_caps.ROWS))) > size_caps.FORMULA_LENGTH:
        cause = "there are too many values, or keys of limits, for one formula."
        raise refusal("too-large", cause, "Use --write values.")


def _percent_only(limits: Mapping[str, LimitTerm]) -> dict[str, LimitTerm]:
    return {key: term for key, term in limits.items() if key == "limit"}


def _literal(value: Value) -> str:
    if isinstance(value, float):
        return formulas.number(value)
    return formulas.text(value) if isinstance(value, str) else str(value)
