"""Finds the cells in which the formula alone would be wrong, each with a test that this is still so.

Such a cell gets IF(IFERROR(test,0), its stored result, formula). The test fails on an input that is an error.
"""

import sys
from collections.abc import Set
from math import hypot

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.readings import State
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.options.settings import Settings
from pctdiff.output.columns.spelling import NEW_TEXT
from pctdiff.output.columns.terms import Terms, unchanged_test
from pctdiff.pass_rule.interface import all_of
from pctdiff.values.cells import VALUE

_HUGE = sys.float_info.max / 2  # the sum of two such values overflows


class Overrides:
    def __init__(self, settings: Settings, terms: Terms, inputs: Inputs, skipped: Set[int]) -> None:
        self._settings = settings
        self._terms = terms
        self._inputs = inputs
        huge = self._huge_rows()
        self._in_measures = dict(huge)
        self._by_key = {CHECK: dict(huge), NOTE: dict(huge)}
        for offset in inputs.no_results.keys() - inputs.withheld.keys() - skipped:
            self._add_row_without_result(offset)

    def of_column(self, key: str) -> dict[int, str]:
        """Returns the tests of a column, by the rows' offsets."""
        return self._by_key.get(key, self._in_measures)

    def _huge_rows(self) -> dict[int, str]:
        """Returns the tests of the rows whose arithmetic overflows in a spreadsheet."""
        tests: dict[int, str] = {}
        if all(hypot(*numbers) <= _HUGE for numbers in self._inputs.numbers):
            return tests
        for offset, row in enumerate(zip(*self._inputs.numbers, strict=True)):
            if max(map(abs, row)) > _HUGE:
                tests[offset] = all_of(map(unchanged_test, self._terms.places, self._inputs.cells(offset)))
        return tests

    def _add_row_without_result(self, offset: int) -> None:
        no_result = self._inputs.no_results[offset]
        if no_result.state is State.UNCACHED:
            return
        wrong = []
        # The test for a zero base comes before the arithmetic that would stumble over the text.
        if no_result.shown == VALUE and self._has_zero(offset):
            wrong.append(self._in_measures)
        if self._settings.has_note:
            unaided = self._unaided_note(offset)
            if unaided != no_result.note:
                wrong.append(self._by_key[NOTE])
            if self._goes_with_review(unaided) != bool(no_result.reason):
                wrong.append(self._by_key[CHECK])
        for tests in wrong:
            tests[offset] = self._terms.no_result_test(self._inputs, offset)

    def _has_zero(self, offset: int) -> bool:
        readings = self._inputs.readings[offset]
        return any(reading.state is State.NUMBER and reading.number == 0 for reading in readings)

    def _unaided_note(self, offset: int) -> str:
        """Returns what the formula would say of a row that has no result, going by COUNT and COUNTA."""
        readings = self._inputs.readings[offset]
        if offset in self._inputs.clashes or any(self._is_text(offset, at) for at in range(len(readings))):
            return NEW_TEXT
        has_number = any(reading.state is State.NUMBER for reading in readings)
        return self._settings.shape.lone_value if has_number else ""

    def _goes_with_review(self, unaided_note: str) -> bool:
        """Returns whether the verdict's formula gives REVIEW where the note's gives this."""
        if self._settings.missing == "skip":
            return unaided_note == NEW_TEXT
        return bool(unaided_note)

    def _is_text(self, offset: int, operand: int) -> bool:
        """Returns whether an operand's term counts as an entry that is no number."""
        state = self._inputs.readings[offset][operand].state
        if state is not State.BLANK:
            return state is not State.NUMBER
        return self._inputs.others[operand][offset] is not None and not self._settings.shape.leaves_out_blanks
