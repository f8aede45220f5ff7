"""An odd row holds more than bare numbers. This decides what its cells mean together."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pctdiff.comparing.readings import (
    AN_ERROR,
    NO_RESULT,
    CellReader,
    Reading,
    State,
    Stated,
    reconcile,
    unreadable,
)
from pctdiff.comparing.surroundings import Qualifier
from pctdiff.functions.cell_formulas import NOT_A_NUMBER
from pctdiff.options.settings import Settings
from pctdiff.values.cells import VALUE, CellError, is_blank
from pctdiff.values.quantities import WORDS
from pctdiff.values.units import BARE
from pctdiff.xlsx.model import Value

NOT_DETECTED = "One value is not detected"
# These are the notes of rows that get no verdict.
NONE_DETECTED, NONE_GIVEN, NO_EARLIER_ROW = "No value is detected", "No value is given", "No earlier row"
NOT_DETECTED_OR_MISSING = "Each value is missing or not detected"
_STANDS_FOR_ZERO = re.compile(r"[\s\-−‐‑‒–—]*")


class NoResult(NamedTuple):
    """This is what a row has in place of results."""

    state: State
    shown: Value  # by every measure
    operand: int  # the one at fault
    reason: str  # why it needs review; empty if it gets no verdict
    remark: str = ""  # why it gets no verdict; empty for an empty row

    @property
    def note(self) -> str:
        return self.reason or self.remark


class RowReader:
    def __init__(self, readers: Sequence[CellReader], settings: Settings) -> None:
        self._readers = readers
        self._missing = settings.missing
        self._shape = settings.shape
        self._counts_numbers = settings.counts_numbers

    def read(
        self,
        cells: Sequence[Value],
        qualifiers: Sequence[Qualifier | None],
        stated: Sequence[Stated],
        detection_limits: Sequence[Value],
        clash: str,
    ) -> list[Reading]:
        """Returns what each cell is worth. `clash` says how the stated units differ, if they do."""
        readings = []
        operands = zip(self._readers, cells, qualifiers, detection_limits, strict=True)
        for reader, cell, qualifier, detection_limit in operands:
            reading = reader.read(cell)
            if qualifier:
                reading = reader.qualified(reading, qualifier.meaning)
            readings.append(reader.stand_in(detection_limit) if reading.state is State.NONDETECT else reading)
        if self._missing == "zero":
            readings = _with_zeros(cells, readings)
        if clash and all(reading.may_be_number for reading in self._needed(readings)):
            last = max(index for index, reading in enumerate(readings) if reading.state is not State.BLANK)
            readings[last] = unreadable(clash)
        elif any(reading.unit is not BARE or reading.qualifier for reading in readings):
            readings = reconcile(readings, stated)
        return readings

    def no_result(self, cells: Sequence[Value], readings: Sequence[Reading]) -> NoResult | None:
        """Returns why a row has no result, or None if it has one."""
        states = {reading.state for reading in self._needed(readings)}
        if states == {State.NUMBER}:
            return None
        state = _counted_as(states)
        operand, reason = self._why_open(readings)
        remark = "" if reason else self._why_no_verdict(cells, readings)
        return NoResult(state, self._shown(state, cells), operand, reason, remark)

    def _needed(self, readings: Sequence[Reading]) -> Sequence[Reading]:
        """Returns the readings that must be numbers. Blanks may be left out only while two others remain."""
        if not self._shape.leaves_out_blanks:
            return readings
        given = [reading for reading in readings if reading.state is not State.BLANK]
        return given if len(given) > 1 else readings

    def _shown(self, state: State, cells: Sequence[Value]) -> Value:
        if state is State.UNCACHED:
            return None
        if self._counts_numbers or state is not State.UNREADABLE:
            return ""
        return next((cell for cell in cells if isinstance(cell, CellError)), VALUE)

    def _why_open(self, readings: Sequence[Reading]) -> tuple[int, str]:
        """Returns which value leaves the row to be reviewed, and why. With no reason, it gets no verdict."""
        for index, reading in enumerate(readings):
            if reading.reason in (WORDS.reason, AN_ERROR):
                return index, NOT_A_NUMBER
            if reading.reason:
                return index, reading.reason[0].upper() + reading.reason[1:]
        if all(reading.is_missing for reading in readings):
            return 0, ""
        states = [reading.state for reading in readings]
        if State.NONDETECT in states:
            return states.index(State.NONDETECT), NOT_DETECTED
        if State.UNCACHED in states:
            return states.index(State.UNCACHED), NO_RESULT
        return states.index(State.BLANK), "" if self._missing == "skip" else self._shape.lone_value

    def _why_no_verdict(self, cells: Sequence[Value], readings: Sequence[Reading]) -> str:
        """Returns the note of a row that has no result and needs no review."""
        states = {reading.state for reading in readings}
        if State.NUMBER in states:
            return self._shape.lone_value
        if State.NONDETECT in states:
            return NOT_DETECTED_OR_MISSING if State.BLANK in states else NONE_DETECTED
        return "" if all(map(is_blank, cells)) else NONE_GIVEN


def is_like_zero(cell: Value) -> bool:
    """Returns whether a cell is a blank or a dash. An n/a says that the value is not known."""
    return cell is None or (isinstance(cell, str) and bool(_STANDS_FOR_ZERO.fullmatch(cell)))


def _with_zeros(cells: Sequence[Value], readings: list[Reading]) -> list[Reading]:
    """Returns the readings with 0 for what stands for it beside a number."""
    partner = next((reading for reading in readings if reading.may_be_number), None)
    if partner is None:
        return readings
    zero = Reading(State.NUMBER, 0.0, partner.unit)
    pairs = zip(cells, readings, strict=True)
    return [
        zero if reading.state is State.BLANK and is_like_zero(cell) else reading for cell, reading in pairs
    ]


def _counted_as(states: set[State]) -> State:
    """Returns how a row counts that is not all numbers."""
    if State.ERROR in states:
        return State.UNREADABLE
    if State.UNCACHED in states and states <= {State.UNCACHED, State.NUMBER, State.BLANK}:
        return State.UNCACHED
    if State.NONDETECT in states:
        return State.NONDETECT
    return State.BLANK if State.BLANK in states else State.UNREADABLE
