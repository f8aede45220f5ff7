"""Describes a table that was found on a sheet: its header, its columns and what each row is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import compress

from pctdiff.errors import Message
from pctdiff.regions import headers
from pctdiff.regions.scan import SheetScan
from pctdiff.regions.series import runs
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import Area, letters


class RowKind(IntEnum):
    """A kind says what a row of a table is. Those before IGNORED get cells."""

    DATA = 0
    TOTAL = 1  # gets the measures and no verdict; a total that is judged is DATA
    WAITING = 2  # empty, and given formulas for when it is filled
    IGNORED = 3  # a title, a header, a note or an empty row
    FILTERED = 4


class Extent:
    """Knows the columns in use in some rows, and those that belong with the columns that were asked for."""

    def __init__(
        self, filled: Mapping[frozenset[int], int], asked: Sequence[int], ours: frozenset[int], area: Area
    ) -> None:
        """`filled` says for each set of filled columns how many rows have it."""
        cell_counts: Counter[int] = Counter()
        for columns, rows in filled.items():
            for column in columns:
                cell_counts[column] += rows
        self.ours = ours
        self.used = ours.union(cell_counts)  # a column of ours that was cleared is still marked

        # The table is judged as the first run saw it.
        theirs = {
            column: count
            for column, count in cell_counts.items()
            if column not in ours and column in area.columns
        }
        # Past an empty column, a sparse one holds notes to the side rather than more data.
        fullest_asked = max(theirs.get(column, 0) for column in asked)
        dense = [column for column, count in theirs.items() if 2 * count > fullest_asked]
        self.right = max([*asked, *dense])
        while self.right + 1 in theirs:
            self.right += 1
        self.data_columns = frozenset(column for column in theirs if column <= self.right)


@dataclass(frozen=True, eq=False)
class Region:
    """A region is one table of a scanned sheet."""

    source: Source
    scan: SheetScan
    top_rows: headers.Rows
    header: int | None  # the row that new headers go in
    span: range  # positions, from the header's on
    kinds: bytes  # a RowKind for each of them
    extent: Extent
    warnings: Sequence[Message] = ()
    judged_totals: frozenset[int] = frozenset()  # the positions of the DATA rows that are totals

    @cached_property
    def totals(self) -> list[int]:
        """Returns the positions of the totals from the top down, whether they are judged or not."""
        return sorted(self.judged_totals.union(self.each_position(RowKind.TOTAL)))

    def with_totals_judged(self) -> "Region":
        """Returns the region in which the totals are rows of data. `totals` still lists them."""
        kinds = self.kinds.replace(bytes([RowKind.TOTAL]), bytes([RowKind.DATA]))
        return replace(self, kinds=kinds, judged_totals=frozenset(self.totals))

    @cached_property
    def names(self) -> dict[int, str]:
        """Returns the names of the user's columns, which the headers of earlier runs must not change."""
        last = self.header or 0
        theirs = {}
        for number in range(last - headers.MOST_HEADER_ROWS, last + 1):
            row = self.top_rows.get(number, {})
            theirs[number] = {column: cell for column, cell in row.items() if column not in self.extent.ours}
        return headers.column_names(theirs, self.header)

    def name(self, column: int) -> str:
        """Returns a column's header, or else "column C"."""
        return self.names.get(column) or f"column {letters(column)}"

    def title(self, column: int) -> str:
        """Returns a column's letter and its header, for a message."""
        name = self.names.get(column)
        return f'column {letters(column)} ("{name}")' if name else f"column {letters(column)}"

    def kinds_in(self, start: int, stop: int) -> bytes:
        """Returns the kind of each row between two positions."""
        return self.kinds[start - self.span.start : stop - self.span.start]

    def positions(self, *kinds: RowKind) -> list[int]:
        """Returns the positions of the rows of these kinds."""
        return list(self.each_position(*kinds))

    def each_position(self, *kinds: RowKind) -> Iterator[int]:
        """Yields the positions of the rows of these kinds, with no step in Python for each row."""
        is_wanted = bytearray(256)
        for kind in kinds:
            is_wanted[kind] = True
        return compress(self.span, self.kinds.translate(is_wanted))

    @cached_property
    def body(self) -> range:
        """Returns the positions from the first row that gets cells to the last."""
        without_cells = bytes([RowKind.IGNORED, RowKind.FILTERED])
        start = self.span.stop - len(self.kinds.lstrip(without_cells))
        stop = self.span.start + len(self.kinds.rstrip(without_cells))
        return range(start, stop)

    def texts(self, columns: Iterable[int]) -> list[str]:
        """Returns the distinct texts that these columns hold in the rows that get cells.

        Of the numbers in the usual form, which all say the same, it takes only enough to outvote the others.
        """
        all_series = [self.scan.columns[column] for column in columns]
        texts: dict[str, None] = {}  # in the order of their rows
        for series in all_series:
            odd_cells = series.odd_cells(self.span.start, self.span.stop)
            texts |= dict.fromkeys(self._texts_that_count(self.span.start, odd_cells))
        enough = 2 * len(texts) + 1
        for series in all_series:
            for run in runs(self.span):
                if len(texts) < enough:
                    cells = series.non_numeric_in(run.start, run.stop).items()
                    texts |= dict.fromkeys(self._texts_that_count(run.start, cells))
        return list(texts)

    def _texts_that_count(self, start: int, cells: Iterable[tuple[int, Value]]) -> Iterator[str]:
        """Yields the texts in rows that get cells. `cells` are given by offset from the position `start`."""
        shift = start - self.span.start
        ignored = RowKind.IGNORED.value
        for offset, cell in cells:
            if type(cell) is str and self.kinds[offset + shift] < ignored:
                yield cell
