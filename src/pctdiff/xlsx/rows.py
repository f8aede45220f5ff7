"""A sheet's rows: one pass to read them, and a second to copy them with new cells spliced in."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from pctdiff.values.uniform import distinct
from pctdiff.xlsx import markup
from pctdiff.xlsx.cell_xml import WriterFor
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Patch, Patches, RowBatch
from pctdiff.xlsx.parsed_rows import ParsedRow, decode_rows, parse_rows
from pctdiff.xlsx.quick_batch import Layout, QuickBatch
from pctdiff.xlsx.quick_grammar import grammar_for
from pctdiff.xlsx.quick_rows import QuickReader
from pctdiff.xlsx.records import Records
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.row_numbers import continued
from pctdiff.xlsx.shared_formulas import LostTexts
from pctdiff.xlsx.splice import splice_parsed, splice_quick

_CONTAINER = ("worksheet", "sheetData")
_PATCHED_ROWS = 8192
_MOST_PATCHED_BATCHES = 8


class _KnownBatch(NamedTuple):
    """This is what the first pass remembers of a batch, for the later ones."""

    length: int  # in bytes
    previous_row: int
    row_numbers: Sequence[int]
    layout: Layout | None  # None unless it is in the usual spelling

    def parse(self, records: Records, data: bytes) -> list[ParsedRow]:
        rows, _ = parse_rows(records, data, self.previous_row)
        return rows


class SheetRows:
    """`chunks` gives the sheet's part from its start, each time that it is called."""

    def __init__(self, chunks: Callable[[], Iterator[bytes]], part: str, decoder: Decoder, size: int) -> None:
        self.size = size
        self.array_areas = decoder.array_areas
        self.extent: Area | None = None  # of the cells that hold something
        self._chunks = chunks
        self._part = part
        self._decoder = decoder
        self._batches: list[_KnownBatch] = []
        self._frame: Element | None = None

    @property
    def frame(self) -> Element:
        """Returns the sheet without its rows."""
        if self._frame is None:
            for _ in self.read():
                pass
        assert self._frame is not None
        return self._frame

    @property
    def opening(self) -> Element:
        """Returns what stands before the rows, without a pass over them."""
        records = Records(self._chunks(), self._part, _CONTAINER)
        return markup.parse(records.head + records.end_tags, self._part)

    @property
    def shared_numbers(self) -> set[int]:
        """Returns the numbers of the sheet's shared formulas, which are known after a pass."""
        return {markup.integer(number) for number in (*self._decoder.shared, *self._decoder.without_text)}

    def read(self, only: Collection[int] | None = None, *, quick: bool = True) -> Iterator[RowBatch]:
        """Yields all batches or, after one whole pass, those that hold any of the rows `only`."""
        return self._read_all(quick) if only is None else self._read_again(only)

    def rewrite(self, patches: Patches, writer_for: WriterFor) -> Iterator[bytes]:
        """Yields the rows' XML with the new cells in it."""
        records = Records(self._chunks(), self._part, _CONTAINER)
        lost = LostTexts(self._decoder.shared)
        sizes = [len(batch.row_numbers) for batch in self._batches]
        for batch, new in zip(self._batches, _patches_by_batch(patches, sizes), strict=True):
            yield _patched(records.take(batch.length), batch, new, records, lost, writer_for)
        records.tail()  # reaching the end checks that the part is the one that was read

    def _read_all(self, quick: bool) -> Iterator[RowBatch]:
        records = Records(self._chunks(), self._part, _CONTAINER)
        reader = QuickReader(records, self._decoder)
        known: list[_KnownBatch] = []
        extent: Area | None = None
        previous_row = 0

        def read_quickly(data: bytes) -> RowBatch | None:
            return reader.read(data, previous_row) if quick else None

        def parse(data: bytes) -> tuple[RowBatch, int]:
            rows, length = parse_rows(records, data, previous_row)
            return decode_rows(rows, self._decoder), length

        for batch, length in records.batches(b"row", read_quickly, parse):
            layout = batch.layout if isinstance(batch, QuickBatch) else None
            known.append(_KnownBatch(length, previous_row, continued((), batch.row_numbers), layout))
            if batch.row_numbers:
                previous_row = batch.row_numbers[-1]
                extent = _extended(extent, batch)
                yield batch
        self._frame = markup.parse(records.head + records.tail(), self._part)
        self._batches = known
        self.extent = extent

    def _read_again(self, only: Collection[int]) -> Iterator[RowBatch]:
        records = Records(self._chunks(), self._part, _CONTAINER)
        reader = QuickReader(records, self._decoder)
        for batch in self._batches:
            data = records.take(batch.length)
            if any(number in only for number in batch.row_numbers):
                quick_batch = reader.read(data, batch.previous_row) if batch.layout else None
                yield quick_batch or decode_rows(batch.parse(records, data), self._decoder)


def _extended(extent: Area | None, batch: RowBatch) -> Area | None:
    """Returns the area that also takes in the filled cells of the next batch."""
    columns = set[int]().union(*distinct(batch.filled))
    if not columns:
        return extent
    positions = range(len(batch.filled))
    top = batch.row_numbers[next(position for position in positions if batch.filled[position])]
    bottom = batch.row_numbers[next(position for position in reversed(positions) if batch.filled[position])]
    if extent is None:
        return Area(top, min(columns), bottom, max(columns))
    return Area(extent.top, min(extent.left, *columns), bottom, max(extent.right, *columns))


def _patches_by_batch(patches: Patches, sizes: Sequence[int]) -> Iterator[list[Patch]]:
    """Yields the patches of batches with so many rows each, in order of their columns.

    A batch is short, so that its bytes stay in the processor's cache. Patches are made for several at once,
    which saves a twentieth on a sheet with gaps or with many pairs.
    """
    count = min(max(_PATCHED_ROWS // max([*sizes, 1]), 1), _MOST_PATCHED_BATCHES)
    edges = list(accumulate(sizes, initial=0))
    for first in range(0, len(sizes), count):
        own = edges[first : first + count + 1]
        made = sorted(patches(own[0], own[-1]), key=lambda patch: patch.column)
        for start, stop in pairwise(own):
            parts = (patch.between(start - own[0], stop - own[0]) for patch in made)
            yield [part for part in parts if part.has_cells]


def _patched(
    data: bytes,
    batch: _KnownBatch,
    patches: list[Patch],
    records: Records,
    lost: LostTexts,
    writer_for: WriterFor,
) -> bytes:
    """Returns a batch's XML with the new cells in it."""
    layout = batch.layout
    lost.note(batch.row_numbers, patches)
    if lost.may_be_needed(patches):
        grammar = grammar_for(records.prefix)
        if layout is None or lost.is_needed_in(grammar.split_rows(data), patches):
            data = lost.spelt_out(data, batch.parse(records, data), patches)
            layout = None
    if not patches:
        return data
    if layout is None:
        return splice_parsed(data, batch.parse(records, data), patches, writer_for)
    return splice_quick(data, batch.row_numbers, layout, patches, writer_for(records.prefix))
