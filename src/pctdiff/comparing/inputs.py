"""Reads a run of rows. Rows of plain numbers go through in bulk; the others one by one."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from operator import not_
from typing import NamedTuple

from pctdiff.comparing.earlier_rows import Withheld
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import (
    ONLY_ONE,
    CellReader,
    Reading,
    State,
    Stated,
    reconcile,
    state_of,
    unreadable,
    why_open,
)
from pctdiff.comparing.surroundings import Qualifier, clashes
from pctdiff.functions.cell_formulas import MISSING
from pctdiff.regions.region import RowKind
from pctdiff.values import units
from pctdiff.values.cells import VALUE, CellError
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value

_STANDS_FOR_ZERO = re.compile(r"[\s\-−‐‑‒–—]*")


class NoResult(NamedTuple):
    """Of a row that has no result."""

    state: State
    shown: Value  # by every measure
    operand: int  # the one at fault
    reason: str  # why it needs review; empty if it gets no verdict


@dataclass(frozen=True)
class Inputs:
    """Keys are offsets from the run's first row. A row that has no result holds 1.0 in `numbers`."""

    rows: range
    kinds: Mapping[int, int]  # of the rows that are not data
    numbers: Sequence[Sequence[float]]  # for each operand, as are the next three
    others: Sequence[Mapping[int, Value]]  # the cells that hold no number
    stated: Sequence[Sequence[Stated]]
    qualifiers: Sequence[Mapping[int, Qualifier]]
    clashes: Mapping[int, str]
    readings: Mapping[int, Sequence[Reading]]  # of the rows that hold more than bare numbers
    outcomes: Mapping[int, NoResult]
    withheld: Mapping[int, Withheld]
    twins: Mapping[int, int]  # rows with no result for the same cause as an earlier one, and its readings

    @cached_property
    def units(self) -> dict[int, Unit]:
        """Of the rows that have a result, and a typed unit."""
        found: dict[int, Unit] = {}
        for offset in self.readings.keys() - self.outcomes.keys():
            for reading in self.readings[offset]:
                found[offset] = units.shared_unit(found.get(offset, BARE), reading.unit) or BARE
        return {offset: unit for offset, unit in sorted(found.items()) if unit is not BARE}

    @cached_property
    def percentages(self) -> set[int]:
        found = {offset for offset, unit in self.units.items() if unit.name == "%"}
        for column in self.stated:
            found.update(offset for offset, x in enumerate(column) if formats.is_percent(x.number_format))
        return found


def read_inputs(plan: ComparisonPlan, start: int, stop: int) -> Inputs:
    rows, settings, all_kinds = range(start, stop), plan.settings, plan.target.kinds_in(start, stop)
    kinds = {offset: kind for offset, kind in enumerate(all_kinds) if kind} if any(all_kinds) else {}
    ignored = {offset for offset, kind in kinds.items() if kind >= RowKind.IGNORED}
    readers = [CellReader(operand.decimal_style, settings.nondetect) for operand in plan.operands]
    numbers = [operand.cells.numbers[start:stop].tolist() for operand in plan.operands]
    others = [operand.cells.non_numeric_in(start, stop) for operand in plan.operands]
    stated = [around.stated(rows) for around in plan.surroundings]
    qualifiers = [around.qualifiers(rows) for around in plan.surroundings]
    clashing = clashes(stated)
    unusual = set(clashing).union(*qualifiers)
    for reader, column, cells, side in zip(readers, numbers, others, plan.operands, strict=True):
        # With a decimal point, the numbers of texts in the usual form are there already.
        unread = dict(side.cells.odd_cells(start, stop)) if reader.mark == "." else cells
        bare = reader.bare_numbers(unread)
        unusual |= unread.keys() - bare.keys()
        for offset, number in bare.items():
            column[offset] = number
    withheld = (
        {position - start: plan.withheld[position] for position in filter(plan.withheld.__contains__, rows)}
        if plan.withheld
        else {}
    )
    readings: dict[int, Sequence[Reading]] = {}
    outcomes: dict[int, NoResult] = {}
    twins: dict[int, int] = {}
    firsts: dict[Hashable, int] = {}
    for offset, (reason, _, _) in withheld.items():
        outcomes[offset] = NoResult(State.UNREADABLE if reason else State.BLANK, "", 1, reason)
    offsets, special = sorted(unusual - ignored - withheld.keys()), set(clashing).union(*qualifiers)
    for offset, key in zip(offsets, _likenesses(offsets, others, numbers), strict=True):
        if key in firsts and offset not in special:
            first = twins[offset] = firsts[key]
            readings[offset], outcomes[offset] = readings[first], outcomes[first]
            continue
        row = [cells.get(offset, column[offset]) for cells, column in zip(others, numbers, strict=True)]
        found = list(map(CellReader.read, readers, row))
        for index, beside in enumerate(qualifiers):
            if offset in beside:
                found[index] = readers[index].qualified(found[index], beside[offset].meaning)
        if settings.missing == "zero":
            found = _with_zeros(row, found)
        has_unit = any(reading.unit is not BARE for reading in found)
        if offset in clashing and all(
            x.state in (State.NUMBER, State.UNCACHED) for x in _needed(found, settings.is_several)
        ):
            last = max(index for index, x in enumerate(found) if x.state is not State.BLANK)
            found[last] = unreadable(clashing[offset])
        elif has_unit:
            found = reconcile(found, [column[offset] for column in stated])
        readings[offset] = found
        needed = _needed(found, settings.is_several)
        if any(reading.state is not State.NUMBER for reading in needed):
            state, (operand, reason) = state_of(needed), why_open(found, settings.missing)
            shown = _shown(state, row, settings.has_note or settings.is_several)
            outcomes[offset] = NoResult(
                state, shown, operand, ONLY_ONE if settings.is_several and reason == MISSING else reason
            )
            if not has_unit and offset not in special:
                firsts[key] = offset
        for column, reading in zip(numbers, found, strict=True):
            column[offset] = reading.number
    for column in numbers:
        for offset in (*outcomes, *ignored):
            column[offset] = 1.0
    return Inputs(
        rows, kinds, numbers, others, stated, qualifiers, clashing, readings, outcomes, withheld, twins
    )


def _likenesses(
    offsets: Sequence[int], others: Sequence[Mapping[int, Value]], numbers: Sequence[Sequence[float]]
) -> Iterator[Hashable]:
    """For each row, its cells that hold no number and which of the others are zero."""
    cells = (map(column.get, offsets, repeat(...)) for column in others)
    zeros = (map(not_, map(column.__getitem__, offsets)) for column in numbers)
    return zip(*cells, *zeros, strict=True)


def _needed(readings: Sequence[Reading], is_several: bool) -> Sequence[Reading]:
    """Of several values, blanks are left out, as long as two others remain."""
    given = [reading for reading in readings if reading.state is not State.BLANK] if is_several else readings
    return given if len(given) > 1 else readings


def _with_zeros(cells: Sequence[Value], readings: list[Reading]) -> list[Reading]:
    """A blank or a dash beside a number is 0. An n/a says that the value is not known, and stays missing."""
    partner = next((x for x in readings if x.state in (State.NUMBER, State.UNCACHED)), None)
    found = list(readings)
    for index, (cell, reading) in enumerate(zip(cells, readings, strict=True)):
        if partner and reading.state is State.BLANK and _STANDS_FOR_ZERO.fullmatch(str(cell or "")):
            found[index] = Reading(State.NUMBER, 0.0, partner.unit)
    return found


def _shown(state: State, cells: Sequence[Value], has_note: bool) -> Value:
    if state is State.UNCACHED:
        return None
    if has_note or state is not State.UNREADABLE:
        return ""
    return next((cell for cell in cells if isinstance(cell, CellError)), VALUE)
