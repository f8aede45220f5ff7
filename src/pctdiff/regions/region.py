"""A table that was found on a sheet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import compress, product

from pctdiff.errors import Message
from pctdiff.regions import headers
from pctdiff.regions.scan import SheetScan, runs
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import Area, letters


class RowKind(IntEnum):
    DATA = 0
    TOTAL = 1
    WAITING = 2  # empty, and given formulas for when it is filled
    IGNORED = 3  # a title, a header, a note or an empty row
    FILTERED = 4


class Extent:
    """The columns in use in some rows, and those that belong with the columns that were asked for."""

    def __init__(
        self, filled: Mapping[frozenset[int], int], asked: Sequence[int], ours: frozenset[int], area: Area
    ) -> None:
        counts: Counter[int] = Counter()
        for shape, count in filled.items():
            counts.update(dict.fromkeys(shape, count))
        self.ours = ours
        self.used = ours.union(counts)  # a column of ours that was cleared is still marked
        for column in [c for c in counts if c in ours or c not in area.columns]:  # as the first run saw it
            del counts[column]
        # Past an empty column, a sparse one holds notes to the side rather than more data.
        dense = [column for column, count in counts.items() if 2 * count > max(counts[c] for c in asked)]
        self.right = max([*asked, *dense])
        while self.right + 1 in counts:
            self.right += 1
        self.data_columns = frozenset(column for column in counts if column <= self.right)


@dataclass(frozen=True, eq=False)
class Region:
    source: Source
    scan: SheetScan
    top_rows: headers.Rows
    header: int | None  # the row that new headers go in
    span: range  # positions, from the header's on
    kinds: bytes  # a RowKind for each of them
    extent: Extent
    warnings: Sequence[Message] = ()

    @cached_property
    def names(self) -> dict[int, str]:
        """Without the headers of earlier runs, which must not change what a column is called."""
        last = self.header or 0
        rows = ((n, self.top_rows.get(n, {})) for n in range(last - headers.MOST_HEADER_ROWS, last + 1))
        theirs = {n: {c: cell for c, cell in row.items() if c not in self.extent.ours} for n, row in rows}
        return headers.column_names(theirs, self.header)

    def name(self, column: int) -> str:
        return self.names.get(column) or f"column {letters(column)}"

    def title(self, column: int) -> str:
        name = self.names.get(column)
        return f"column {letters(column)}" + (f' ("{name}")' if name else "")

    def kinds_in(self, start: int, stop: int) -> bytes:
        return self.kinds[start - self.span.start : stop - self.span.start]

    def positions(self, *kinds: RowKind) -> list[int]:
        return list(self.each_position(*kinds))

    def each_position(self, *kinds: RowKind) -> Iterator[int]:
        is_wanted = bytearray(256)
        for kind in kinds:
            is_wanted[kind] = True
        return compress(self.span, self.kinds.translate(is_wanted))

    @cached_property
    def body(self) -> range:
        """The positions from the first row that gets cells to the last."""
        ignored = bytes([RowKind.IGNORED, RowKind.FILTERED])
        first = self.span.stop - len(self.kinds.lstrip(ignored))
        return range(first, self.span.start + len(self.kinds.rstrip(ignored)))

    def texts(self, columns: Iterable[int]) -> list[str]:
        """The distinct texts that these columns hold in the rows that get cells.

        Of the numbers in the usual form, which all say the same, only enough to outvote the others.
        """
        series, span = [self.scan.columns[column] for column in columns], self.span
        found = dict.fromkeys(x for one in series for x in self._texts(one.odd_cells(span.start, span.stop)))
        enough = 2 * len(found) + 1
        for one, run in product(series, runs(span)):
            if len(found) < enough:
                cells = one.non_numeric_in(run.start, run.stop).items()
                found |= dict.fromkeys(self._texts(cells, run.start - span.start))
        return list(found)

    def _texts(self, cells: Iterable[tuple[int, Value]], shift: int = 0) -> Iterator[str]:
        kinds, ignored = self.kinds, RowKind.IGNORED.value
        return (x for offset, x in cells if type(x) is str and kinds[offset + shift] < ignored)
