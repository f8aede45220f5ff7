"""Reads a run of rows. Rows of bare numbers go through in bulk, and the odd ones one by one."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pctdiff.comparing.bids import BidTotal
from pctdiff.comparing.earlier_rows import Withheld
from pctdiff.comparing.odd_rows import NO_EARLIER_ROW, NoResult, RowReader
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import CellReader, Reading, State, Stated, UnspikedReader
from pctdiff.comparing.surroundings import Qualifier, clashes
from pctdiff.regions.region import RowKind
from pctdiff.values import units
from pctdiff.values.quantities import depends_on_case, parse, quantity_in
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value

_STAND_IN = 1.0  # the number of a row that has no result, on which no arithmetic stumbles
_A_NUMBER = object()


@dataclass(frozen=True)
class Inputs:
    """These are the inputs of a run of rows. Every key is an offset from its first row."""

    rows: range
    kinds: Mapping[int, int]  # of the rows that are not data
    operands: Sequence[Operand]
    numbers: Sequence[list[float]]  # for each operand, as are the next three
    stated: Sequence[Sequence[Stated]]
    qualifiers: Sequence[Mapping[int, Qualifier]]
    detection_limits: Sequence[Sequence[Value]]  # empty where no column was named
    clashes: Mapping[int, str]  # the rows whose stated units differ
    withheld: Mapping[int, Withheld]
    readings: dict[int, Sequence[Reading]] = field(default_factory=dict)  # of the odd rows
    no_results: dict[int, NoResult] = field(default_factory=dict)
    # For a row that lacks a result for just the cause of an earlier one, that one. It has its readings too.
    repeats: dict[int, int] = field(default_factory=dict)

    @cached_property
    def others(self) -> Sequence[Mapping[int, Value]]:
        """Returns for each operand the cells that hold no number."""
        return [operand.cells.non_numeric_in(self.rows.start, self.rows.stop) for operand in self.operands]

    def cells(self, offset: int) -> list[Value]:
        """Returns what each operand's cell holds in a row. That of a row with no result may be a stand-in."""
        operands = zip(self.others, self.numbers, strict=True)
        return [others.get(offset, numbers[offset]) for others, numbers in operands]

    @cached_property
    def odd_results(self) -> dict[int, Sequence[Reading]]:
        """Returns the readings of the odd rows that have a result."""
        return {offset: row for offset, row in self.readings.items() if offset not in self.no_results}

    @cached_property
    def units(self) -> dict[int, Unit]:
        """Returns the typed unit of each row that has one, and a result."""
        typed = {}
        for offset, row in self.odd_results.items():
            unit = BARE
            for reading in row:
                unit = units.shared_unit(unit, reading.unit) or BARE
            if unit is not BARE:
                typed[offset] = unit
        return typed

    @cached_property
    def percentages(self) -> set[int]:
        """Returns the rows that hold a percentage, by its sign or by its format."""
        offsets = {offset for offset, unit in self.units.items() if unit.name == "%"}
        for column in self.stated:
            for offset, stated in enumerate(column):
                if formats.is_percent(stated.number_format):
                    offsets.add(offset)
        return offsets


def read_inputs(plan: ComparisonPlan, start: int, stop: int) -> Inputs:
    """Returns the inputs of the rows between two positions."""
    inputs = _as_scanned(plan, range(start, stop))
    readers = [CellReader(operand.decimal_style, plan.settings.nondetect) for operand in plan.operands]
    if plan.settings.added:
        readers[0] = UnspikedReader(plan.operands[0].decimal_style)
    ignored = {offset for offset, kind in inputs.kinds.items() if kind >= RowKind.IGNORED}

    odd = set(inputs.clashes).union(*inputs.qualifiers)
    for index, (operand, reader) in enumerate(zip(plan.operands, readers, strict=True)):
        odd |= _read_bare_texts(inputs, index, operand, reader)

    for offset, withheld in inputs.withheld.items():
        state = State.UNREADABLE if withheld.reason else State.BLANK
        has_value = offset not in inputs.kinds and inputs.cells(offset)[-1] is not None
        remark = NO_EARLIER_ROW if has_value and not withheld.column else ""
        inputs.no_results[offset] = NoResult(state, "", 1, withheld.reason, remark)
    row_reader = RowReader(readers, plan.settings)
    incomplete = {offset: total for offset, total in bid_totals_in(plan, inputs).items() if total.gaps}
    offsets = sorted(odd - ignored - inputs.withheld.keys() - incomplete.keys())
    _read_odd_rows(inputs, offsets, row_reader)
    for offset, total in incomplete.items():
        _read_odd_row(inputs, offset, row_reader, left_out=total.gaps)
        if len(plan.operands) - len(total.gaps) < 2:
            inputs.no_results[offset] = NoResult(State.BLANK, "", min(total.gaps), total.note(plan.labels))

    for numbers in inputs.numbers:
        for offset in (*inputs.no_results, *ignored):
            numbers[offset] = _STAND_IN
    return inputs


def bid_totals_in(plan: ComparisonPlan, inputs: Inputs) -> dict[int, BidTotal]:
    """Returns the totals of bids in a run of rows, by offset."""
    totals = plan.bid_totals
    return {offset: totals[row] for offset, row in enumerate(inputs.rows) if row in totals} if totals else {}


def _as_scanned(plan: ComparisonPlan, rows: range) -> Inputs:
    """Returns the inputs before any text is read."""
    kinds = plan.target.kinds_in(rows.start, rows.stop)
    stated = [around.stated(rows) for around in plan.surroundings]
    withheld = {}
    if plan.withheld:
        withheld = {row - rows.start: plan.withheld[row] for row in sorted(plan.withheld.keys() & rows)}
    return Inputs(
        rows=rows,
        kinds={offset: kind for offset, kind in enumerate(kinds) if kind}
        if kinds.count(RowKind.DATA) < len(kinds)
        else {},
        operands=plan.operands,
        numbers=[operand.cells.numbers[rows.start : rows.stop].tolist() for operand in plan.operands],
        stated=stated,
        qualifiers=[around.qualifiers(rows) for around in plan.surroundings],
        detection_limits=[around.detection_limits(rows) for around in plan.surroundings],
        clashes=clashes(stated, plan.header_clash),
        withheld=withheld,
    )


def _read_bare_texts(inputs: Inputs, index: int, operand: Operand, reader: CellReader) -> set[int]:
    """Enters the numbers of an operand's texts that hold nothing else. Returns the rows of the rest."""
    unread: Mapping[int, Value]
    if reader.mark == ".":  # the scan has read the texts in the usual form, such as 1,234.50
        unread = dict(operand.cells.odd_cells(inputs.rows.start, inputs.rows.stop))
    else:
        unread = inputs.others[index]
    bare = reader.bare_numbers(unread)
    for offset, number in bare.items():
        inputs.numbers[index][offset] = number
    return unread.keys() - bare.keys()


def _read_odd_rows(inputs: Inputs, offsets: Sequence[int], reader: RowReader) -> None:
    """Reads the rows, but each kind of gap only once. That saves a seventh where one row in ten has a gap."""
    if not offsets:
        return  # without unpacking the texts
    has_surroundings = set(inputs.clashes).union(*inputs.qualifiers)
    first_of_kind: dict[Hashable, int] = {}
    for offset, kind in zip(offsets, kinds_of_gap(inputs, offsets), strict=True):
        if offset in has_surroundings or any(inputs.detection_limits):
            _read_odd_row(inputs, offset, reader)
        elif kind in first_of_kind:
            inputs.repeats[offset] = first = first_of_kind[kind]
            inputs.readings[offset] = inputs.readings[first]
            inputs.no_results[offset] = inputs.no_results[first]
        else:
            _read_odd_row(inputs, offset, reader)
            if offset in inputs.no_results and not _has_unit_or_code(inputs.cells(offset)):
                first_of_kind[kind] = offset


def _has_unit_or_code(cells: Sequence[Value]) -> bool:
    """Returns whether some cell has a unit or a code, which makes its row more than a gap."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    typed = filter(None, (quantity_in(parse(text)) for text in texts))
    has_unit = any(quantity.unit is not BARE or quantity.qualifier for quantity in typed)
    return has_unit or any(map(depends_on_case, texts))


def kinds_of_gap(inputs: Inputs, offsets: Sequence[int]) -> Iterable[Hashable]:
    """Returns for each row its cells that hold no number, and which of its numbers are zero."""
    columns: list[list[object]] = []
    for others, numbers in zip(inputs.others, inputs.numbers, strict=True):
        columns.append([others.get(offset, _A_NUMBER) for offset in offsets])
        columns.append([numbers[offset] == 0 for offset in offsets])
    return zip(*columns, strict=True)


def _read_odd_row(inputs: Inputs, offset: int, reader: RowReader, left_out: Collection[int] = ()) -> None:
    """Reads one row, in which the operands that are `left_out` count as blank."""
    cells = inputs.cells(offset)
    for operand in left_out:
        cells[operand] = None
    readings = reader.read(
        cells,
        [column.get(offset) for column in inputs.qualifiers],
        [column[offset] for column in inputs.stated],
        [column[offset] if column else None for column in inputs.detection_limits],
        inputs.clashes.get(offset, ""),
    )
    inputs.readings[offset] = readings
    if no_result := reader.no_result(cells, readings):
        inputs.no_results[offset] = no_result
    for numbers, reading in zip(inputs.numbers, readings, strict=True):
        numbers[offset] = reading.number
