"""Looks at the columns that markers point to, during the scan, and says which may be whose."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from pctdiff.output.ownership.fingerprints import columns_read, crc, fingerprint
from pctdiff.output.ownership.markers import Marker
from pctdiff.regions.headers import Rows
from pctdiff.regions.packed import extended
from pctdiff.regions.region import Region
from pctdiff.regions.scan import Series
from pctdiff.rules.limit_table import LIMITS
from pctdiff.xlsx.model import UNCACHED, ColumnCells, Formula, RowBatch
from pctdiff.xlsx.quick_batch import QuickBatch

_REMEMBERED_FORMULAS = 10_000
_ROW_NUMBER = re.compile(r"(?<=[A-Z])[0-9]+")
_TYPED_NUMBER = re.compile(r'IF\(([A-Z]{1,3}\0)="[-0-9.,]+",-?[0-9.]+,\1\)')


class Holds(IntEnum):
    NOTHING = 0
    CONSTANT = 1
    OUR_FORMULA = 2
    OTHER_FORMULA = 3
    BOUND = 4  # part of a merged area or an array, or a formula that serves other cells too


def places(markers: Iterable[Marker], top: Rows) -> dict[Marker, list[int]]:
    """Each marker's column and, if its header is not there, the columns that have that header."""
    headed = defaultdict(set)
    for column, cell in (item for row in top.values() for item in row.items()):
        if isinstance(cell.value, str):
            headed[crc(cell.value)].add(column)
    return {
        x: [x.column, *([] if x.column in headed[x.header] else sorted(headed[x.header]))] for x in markers
    }


class _Form(NamedTuple):
    """What tells whether a formula is ours."""

    fingerprint: str | None  # None for a shared formula whose text is gone, with the cell that held it
    reads: frozenset[int] | None  # None if it has lost a reference
    is_shared: bool
    is_wide: bool


class WatchedColumn:
    """What a column that may be ours holds, as the scan passes over it."""

    def __init__(self, column: int) -> None:
        self.column, self.cells = column, Series()
        self.forms: dict[_Form, int] = {}  # numbered on from Holds.CONSTANT
        self.contents = array("B")  # for each position, Holds.NOTHING, Holds.CONSTANT or a form's number
        self._known: dict[tuple[str, bool, bool], int] = {}

    def observe(self, batch: RowBatch, start: int, columns: Mapping[int, ColumnCells]) -> None:
        if isinstance(batch, QuickBatch) and (shared := batch.shared_by_all(self.column)):
            size = len(batch.row_numbers)
            self.cells.extend([UNCACHED] * size)  # only constants are told by their values
            self.contents = extended(self.contents, [self._number(shared, batch.row_numbers[0])] * size)
            return
        cells = batch.column(self.column)
        self.cells.extend(cells.values)
        if len(self._known) > _REMEMBERED_FORMULAS:
            self._known.clear()
        contents = [int(value is not None) for value in cells.values]
        last, number = None, 0
        for offset, formula in cells.formulas.items():
            if formula is not last:
                last, number = formula, self._number(formula, batch.row_numbers[offset])
            contents[offset] = number
        self.contents = extended(self.contents, contents)

    def _number(self, formula: Formula, row: int) -> int:
        """Of its form. A fingerprint is slow to take, so formulas that must share one are told first."""
        text, _, is_shared, is_wide = formula
        key = text if is_shared else text.replace(str(row), "\0"), is_shared, is_wide
        if key not in self._known:  # it may read another row, or a number stored as text
            key = _TYPED_NUMBER.sub(r"\1", _ROW_NUMBER.sub("\0", key[0])), is_shared, is_wide
        if key not in self._known:
            reads = None if "#REF!" in text else frozenset(columns_read(text))
            form = _Form(fingerprint(text) if text or not is_shared else None, reads, is_shared, is_wide)
            self._known[key] = self.forms.setdefault(form, len(self.forms) + Holds.CONSTANT + 1)
        return self._known[key]


class Candidate:
    """A column that may be a marker's, for a comparison of `operands`."""

    def __init__(self, marker: Marker, watched: WatchedColumn, operands: Sequence[int]) -> None:
        self.marker, self.watched = marker, watched
        shift = watched.column - marker.column
        moves = {new - old for new, old in zip(operands, marker.operands, strict=True)}
        is_in_step = moves in ({0}, {shift})
        # A formula shows what it compares. Constants do not, so their operands must have moved as one.
        is_on_the_way = all(min(shift, 0) <= move <= max(shift, 0) for move in moves)
        self.fits = is_in_step or (is_on_the_way and bool(marker.formulas))
        # A library that moves cells leaves the references in their formulas as they were.
        self._inputs = [set(operands), set(marker.operands if is_in_step else operands)]

    def holds(self, span: range) -> bytearray:
        by_number = [Holds.NOTHING, Holds.CONSTANT, *map(self._judged, self.watched.forms)]
        return bytearray(map(by_number.__getitem__, self.watched.contents[span.start : span.stop]))

    def _judged(self, form: _Form) -> Holds:
        if form.fingerprint is None:  # it says nothing, so nothing is lost with it
            return Holds.OUR_FORMULA if self.marker.formulas else Holds.BOUND
        is_lookup = self.marker.key in LIMITS  # reads a key, and none of the operands
        reads_operands = is_lookup or form.reads is None or any(map(form.reads.issuperset, self._inputs))
        is_ours = form.fingerprint in self.marker.formulas and reads_operands
        if form.is_wide or (form.is_shared and not is_ours):
            return Holds.BOUND
        return Holds.OUR_FORMULA if is_ours else Holds.OTHER_FORMULA


Candidates: TypeAlias = Sequence[Sequence[Candidate]]  # for each marker, its `places`


def _reach(marker: Marker, columns: Sequence[int]) -> range:
    """Where its leftmost operand may be now: see `Candidate.fits`."""
    shifts, was = [0, *(column - marker.column for column in columns)], min(marker.operands, default=0)
    return range(was + min(shifts), was + max(shifts) + 1)


class Watch:
    """The columns that a sheet's markers point to."""

    def __init__(self, marked: Mapping[Marker, Sequence[int]]) -> None:
        self._marked = [(marker, columns, _reach(marker, columns)) for marker, columns in marked.items()]
        self.ours = frozenset(columns[-1] for columns in marked.values())
        self.columns = {column: WatchedColumn(column) for column in set().union(*marked.values())}

    def candidates(
        self, regions: Sequence[tuple[Region, Sequence[int]]], others: Collection[str] = ()
    ) -> list[Candidates]:
        """For each block of one comparison, from the top down, with the columns of its values.

        `others` are settings whose markers belong to another comparison, even of the same columns.
        """
        found: list[list[list[Candidate]]] = [[] for _ in regions]
        starts, scan = [region.span.start for region, _ in regions], regions[0][0].scan
        leftmost = {min(operands) for _, operands in regions}
        for marker, columns, reach in self._marked:
            if leftmost.isdisjoint(reach) or marker.settings in others:
                continue
            top, bottom = scan.position(marker.rows[0]), scan.position(marker.rows[-1])
            first, last = (max(bisect_right(starts, position) - 1, 0) for position in (top, bottom))
            cell = self.columns[marker.column].cells[top] if top < len(scan.filled) else None
            is_in_place = marker.version > 1 and isinstance(cell, str) and crc(cell) == marker.header
            for index in range(first, last + 1):
                region, operands = regions[index]
                is_elsewhere = is_in_place and not (top < region.span.stop and bottom >= region.span.start)
                if len(marker.operands) == len(operands) and not is_elsewhere:
                    each = [Candidate(marker, self.columns[column], operands) for column in columns]
                    found[index] += [each] if any(x.fits for x in each) else []
        return list(found)
