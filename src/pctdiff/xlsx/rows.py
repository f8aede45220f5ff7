"""A sheet's rows: one pass to read them, and a second to copy them with new cells spliced in."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

from pctdiff.xlsx import markup
from pctdiff.xlsx.cell_xml import WriterFor
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Patches, RowBatch
from pctdiff.xlsx.parsed_rows import decode_rows, parse_rows
from pctdiff.xlsx.quick_batch import Layout, QuickBatch
from pctdiff.xlsx.quick_rows import QuickReader
from pctdiff.xlsx.records import Records
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.row_numbers import continued
from pctdiff.xlsx.shared_formulas import LostTexts
from pctdiff.xlsx.splice import splice_parsed, splice_quick

_CONTAINER = ("worksheet", "sheetData")


class _Batch(NamedTuple):
    length: int
    row_numbers: Sequence[int]
    layout: Layout | None  # None unless it is in the usual spelling


class SheetRows:
    def __init__(self, chunks: Callable[[], Iterator[bytes]], part: str, decoder: Decoder, size: int) -> None:
        self.size, self.array_areas = size, decoder.array_areas
        self._chunks = chunks
        self._part = part
        self._decoder = decoder
        self._batches: list[_Batch] = []
        self._frame: Element | None = None
        self.extent: Area | None = None  # of the cells that hold something

    @property
    def frame(self) -> Element:
        """The sheet without its rows."""
        if self._frame is None:
            for _ in self.read():
                pass
        assert self._frame is not None
        return self._frame

    @property
    def shared_numbers(self) -> set[int]:
        """Those of the sheet's shared formulas, after a pass."""
        return set(map(markup.integer, [*self._decoder.shared, *self._decoder.without_text]))

    def read(self, only: Collection[int] | None = None, *, quick: bool = True) -> Iterator[RowBatch]:
        records = Records(self._chunks(), self._part, _CONTAINER)
        reader = QuickReader(records, self._decoder)
        if only is not None:
            for data, previous, known in self._again(records):
                if any(map(only.__contains__, known.row_numbers)):
                    read_before = reader.read(data, previous) if known.layout else None
                    yield read_before or decode_rows(parse_rows(records, data, previous)[0], self._decoder)
            return
        batches: list[_Batch] = []
        previous, filled_rows, filled_columns = 0, list[int](), set[int]()

        def read_quickly(data: bytes) -> RowBatch | None:
            return reader.read(data, previous) if quick else None

        def parse(data: bytes) -> tuple[RowBatch, int]:
            rows, length = parse_rows(records, data, previous)
            return decode_rows(rows, self._decoder), length

        for batch, length in records.batches(b"row", read_quickly, parse):
            layout = batch.layout if isinstance(batch, QuickBatch) else None
            batches.append(_Batch(length, continued((), batch.row_numbers), layout))
            if batch.row_numbers:
                previous = batch.row_numbers[-1]
                filled_columns.update(*set(batch.filled))
                filled_rows += islice(compress(batch.row_numbers, batch.filled), 1)
                filled_rows += islice(compress(reversed(batch.row_numbers), reversed(batch.filled)), 1)
                yield batch
        self._frame = markup.parse(records.head + records.tail(), self._part)
        self._batches = batches
        if filled_rows:
            self.extent = Area(filled_rows[0], min(filled_columns), filled_rows[-1], max(filled_columns))

    def rewrite(self, patches: Patches, writer_for: WriterFor) -> Iterator[bytes]:
        """The rows again, patched."""
        records = Records(self._chunks(), self._part, _CONTAINER)
        position, lost = 0, LostTexts(self._decoder.shared)
        for data, previous, (_, numbers, layout) in self._again(records):
            new = patches(position, position + len(numbers)) if numbers else []
            new.sort(key=lambda patch: patch.column)
            lost.note(numbers, new)
            if lost.may_be_needed(data, new, layout is not None):
                data, layout = lost.spelt_out(data, parse_rows(records, data, previous)[0]), None
            if new and layout is not None:
                data = splice_quick(data, numbers, layout, new, writer_for(records.prefix))
            elif new:
                data = splice_parsed(data, parse_rows(records, data, previous)[0], new, writer_for)
            yield data
            position += len(numbers)
        records.tail()  # reaching the end checks that the part is the one that was read

    def _again(self, records: Records) -> Iterator[tuple[bytes, int, _Batch]]:
        """Each batch of the first pass: its bytes, and the number of the row before it."""
        previous = 0
        for batch in self._batches:
            yield records.take(batch.length), previous, batch
            previous = batch.row_numbers[-1] if batch.row_numbers else previous
