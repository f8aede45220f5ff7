"""Says which columns may belong to which marker, and for which comparison."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import TypeAlias

from pctdiff.output.ownership.fingerprints import crc
from pctdiff.output.ownership.markers import Marker
from pctdiff.output.ownership.watched_columns import Form, WatchedColumn
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.headers import Rows
from pctdiff.regions.region import Region
from pctdiff.regions.scan import SheetScan


class CellKind(IntEnum):
    """These are the things that a cell in a column of ours may hold."""

    EMPTY = 0
    CONSTANT = 1
    OUR_FORMULA = 2
    OTHER_FORMULA = 3
    BOUND = 4  # part of a merged area or an array, or a formula that serves other cells too


def places(markers: Iterable[Marker], top: Rows) -> dict[Marker, list[int]]:
    """Returns each marker's column and, if its header is not there, the columns that have that header."""
    headed = defaultdict(set)
    for row in top.values():
        for column, cell in row.items():
            if isinstance(cell.value, str):
                headed[crc(cell.value)].add(column)
    columns = {}
    for marker in markers:
        columns[marker] = [marker.column]
        if marker.column not in headed[marker.header]:
            columns[marker] += sorted(headed[marker.header])
    return columns


class Candidate:
    """A candidate is a column that may be a marker's, for a comparison of `operands`."""

    def __init__(
        self,
        marker: Marker,
        watched: WatchedColumn,
        operands: Sequence[int],
        our_constants: Collection[int] = (),
    ) -> None:
        """`our_constants` are the positions of cells that are already known to be ours."""
        self.marker = marker
        self.watched = watched
        self.our_constants = our_constants
        shift = watched.column - marker.column
        moves = {new - old for new, old in zip(operands, marker.operands, strict=True)}
        is_in_step = moves in ({0}, {shift})
        # A formula shows what it compares. Constants do not, so their operands must have moved as one.
        is_on_the_way = all(min(shift, 0) <= move <= max(shift, 0) for move in moves)
        self.fits = is_in_step or (is_on_the_way and bool(marker.formulas))
        # A library that moves cells leaves the references in their formulas as they were.
        self._possible_inputs = [set(operands)]
        if is_in_step or marker.is_stale:
            self._possible_inputs.append(set(marker.former_operands or marker.operands))

    def cell_kinds(self, span: range) -> bytearray:
        """Returns a CellKind for each of these positions."""
        by_number = [CellKind.EMPTY, CellKind.CONSTANT, *(self._kind_of(form) for form in self.watched.forms)]
        return bytearray(map(by_number.__getitem__, self.watched.contents[span.start : span.stop]))

    def _kind_of(self, form: Form) -> CellKind:
        if form.fingerprint is None:  # it says nothing, so nothing is lost with it
            return CellKind.OUR_FORMULA if self.marker.formulas else CellKind.BOUND
        is_ours = form.fingerprint in self.marker.formulas and self._reads_operands(form)
        if form.is_wide or (form.is_shared and not is_ours):
            return CellKind.BOUND
        return CellKind.OUR_FORMULA if is_ours else CellKind.OTHER_FORMULA

    def _reads_operands(self, form: Form) -> bool:
        """Returns whether a formula reads what ours would. A limit's reads a key, and no operand."""
        if self.marker.key in LIMITS or form.reads is None:
            return True
        return any(form.reads.issuperset(inputs) for inputs in self._possible_inputs)


Candidates: TypeAlias = Sequence[Sequence[Candidate]]  # for each marker, its `places`
Block: TypeAlias = tuple[Region, Sequence[int]]  # a table, and the columns of a comparison's values in it


class Watch:
    """A watch has the scan look at the columns that a sheet's markers point to."""

    def __init__(self, marked: Mapping[Marker, Sequence[int]]) -> None:
        self._marked = [(marker, columns, _reach(marker, columns)) for marker, columns in marked.items()]
        self.ours = frozenset(columns[-1] for columns in marked.values())
        self.columns: dict[int, WatchedColumn] = {}
        for column in set[int]().union(*marked.values()):
            self.watch(column)

    def watch(self, column: int) -> WatchedColumn:
        """Returns the watched column of that number, which from now on is among `columns`."""
        return self.columns.setdefault(column, WatchedColumn(column))

    def candidates(self, blocks: Sequence[Block], other_runs: Collection[str] = ()) -> list[Candidates]:
        """Returns the candidates for each block of one comparison. The blocks are from the top down.

        `other_runs` are the digests of settings that make another comparison, even of the same columns.
        """
        by_block: list[list[list[Candidate]]] = [[] for _ in blocks]
        scan = blocks[0][0].scan
        starts = [region.span.start for region, _ in blocks]
        leftmost = {min(operands) for _, operands in blocks}
        for marker, columns, reach in self._marked:
            if leftmost.isdisjoint(reach) or marker.settings in other_runs:
                continue
            for index in self._blocks_of(marker, scan, starts, blocks):
                operands = blocks[index][1]
                if len(marker.operands) == len(operands):
                    own = [Candidate(marker, self.columns[column], operands) for column in columns]
                    if any(candidate.fits for candidate in own):
                        by_block[index].append(own)
        return list(by_block)

    def _blocks_of(
        self, marker: Marker, scan: SheetScan, starts: Sequence[int], blocks: Sequence[Block]
    ) -> Sequence[int]:
        """Returns the indexes of the blocks that a marker may belong to."""
        top = scan.position(marker.rows[0])
        bottom = scan.position(marker.rows[-1])
        nearest = range(max(bisect_right(starts, top) - 1, 0), max(bisect_right(starts, bottom), 1))
        header = self.columns[marker.column].cells[top] if top < len(scan.filled) else None
        if marker.version == 1 or not isinstance(header, str) or crc(header) != marker.header:
            return nearest
        # Its header is in place, so its rows are true.
        return [index for index in nearest if top < blocks[index][0].span.stop and bottom >= starts[index]]


def _reach(marker: Marker, columns: Sequence[int]) -> range:
    """Returns the columns in which the marker's leftmost operand may be now, for a candidate that fits."""
    shifts = [0, *(column - marker.column for column in columns)]
    leftmost = min(marker.operands, default=0)
    return range(leftmost + min(shifts), leftmost + max(shifts) + 1)
