"""Rows in the usual spelling, read without visiting every cell.

With its digits turned to zeros, a row is one of few distinct *shapes*. Each shape is checked once,
by expat and against the grammar, and tells which columns its rows fill. In rows so checked
every "<" opens a known tag, so that a column's cells can be picked out by a plain search.
"""

from array import array
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import accumulate, compress, pairwise, repeat
from operator import add, lt
from struct import pack
from typing import TypeVar

from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.digits import digits
from pctdiff.xlsx.quick_batch import Layout, QuickBatch, Shape
from pctdiff.xlsx.quick_cells import attributes_of
from pctdiff.xlsx.quick_grammar import DIGITS, ZEROED, grammar_for
from pctdiff.xlsx.records import Records
from pctdiff.xlsx.references import column_number

_REMEMBERED_BYTES = 16 * size_caps.MB
_Item = TypeVar("_Item", bound=Hashable)
_shape = lru_cache(maxsize=4096)(Shape)


class QuickReader:
    def __init__(self, records: Records, decoder: Decoder) -> None:
        self._records = records
        self._decoder = decoder
        self._grammar = grammar_for(records.prefix)
        self._shapes: dict[bytes, Shape] = {}
        self._outlines: dict[bytes, Shape | None] = {}
        self._remembered = 0
        self._has_descent = False

    def read(self, data: bytes, previous: int) -> QuickBatch | None:
        """None unless all of `data` is rows in the usual spelling that ascend from `previous`."""
        if any(digit in self._grammar.prefix for digit in DIGITS) or len(data) > size_caps.RECORD_BYTES:
            return None
        batch = self._read(data, previous)
        if batch is None and (spelt_out := self._grammar.with_end_tags(data)) != data:
            batch = self._read(spelt_out, previous)
        return batch

    def _read(self, data: bytes, previous: int) -> QuickBatch | None:
        grammar = self._grammar
        if not data.endswith(grammar.row_end):
            return None
        # A bytearray is translated a third quicker, and rsplit takes half as long as split.
        *zeroed, _ = bytes(bytearray(data).translate(ZEROED)).rsplit(grammar.row_end)
        if self._remembered > _REMEMBERED_BYTES:
            self._shapes, self._outlines, self._remembered = {}, {}, 0
        try:
            shapes = list(map(self._shapes.__getitem__, zeroed))
        except KeyError:
            if not self._learn(list(set(zeroed).difference(self._shapes))):
                return None
            shapes = list(map(self._shapes.__getitem__, zeroed))
        if self._has_descent and data.count(b"ac:dyDescent") != data.count(b" x14ac:dyDescent"):
            return None  # zeroing hid which prefix it is
        lengths = list(map(len, zeroed))
        edges = list(accumulate(map(add, lengths, repeat(len(grammar.row_end))), initial=0))
        numbers, opening = self._counted_on(data, edges[:-1]) or (
            list(map(int, grammar.row_number.findall(data))),
            0,
        )
        if len(numbers) < len(shapes) or not previous < numbers[0] <= numbers[-1] <= size_caps.ROWS:
            return None
        if not opening and not all(map(lt, numbers, numbers[1:])):
            return None
        distinct = set(shapes)
        if any(shape.has_range for shape in distinct):
            for number, shape, (start, end) in zip(numbers, shapes, pairwise(edges), strict=True):
                if shape.has_range:
                    self._note_ranges(data[start:end], number)
        columns = {shape.cells for shape in distinct}
        last = max(max(cells, default=0) for cells in columns)
        in_every_row, has_spans = (
            _interned(frozenset.intersection(*columns)),
            any(x.has_spans for x in distinct),
        )
        if len({shape.has_spans for shape in distinct}) > 1:
            opening = 0
        layout = Layout(array("I", pack(f"{len(edges)}I", *edges)), last, in_every_row, has_spans, opening)
        return QuickBatch(numbers, shapes, layout, data, min(lengths), grammar, self._decoder)

    def _counted_on(self, data: bytes, starts: list[int]) -> tuple[Sequence[int], int] | None:
        """If the rows open alike, with numbers that count on: those numbers, and the length of an opening."""
        if not (first := self._grammar.opening.match(data)):
            return None
        (before, number, after), size = first.groups(), first.end()
        numbers = range(int(number), int(number) + len(starts))
        found = b"".join([data[start : start + size] for start in starts])
        expected = before + digits(list(numbers))[1:-1].replace(b",", after + before) + after
        return (numbers, size) if found == expected else None

    def _note_ranges(self, row: bytes, number: int) -> None:
        for name, tag, text in self._grammar.ranged.findall(row):
            column = column_number(name.decode())
            self._decoder.note_range(attributes_of(tag), markup.unescape(text), number, column)

    def _learn(self, zeroed: list[bytes]) -> bool:
        row_end = self._grammar.row_end
        joined = row_end.join(zeroed)
        self._remembered += 2 * len(joined)
        # Runs of zeros differ from row to row. With them shortened, few outlines are left to check.
        outlines = joined.replace(b"0000", b"0").replace(b"00", b"0").replace(b"00", b"0").split(row_end)
        if new := set(outlines).difference(self._outlines):
            if not self._is_usual(row_end.join(new) + row_end):
                return False
            self._outlines |= {outline: self._study(outline) for outline in new}
        for row, outline in zip(zeroed, outlines, strict=True):
            shape = self._outlines[outline]
            if shape is None or len(row) > size_caps.STRING_LENGTH:
                return False
            self._shapes[row] = shape
        return True

    def _is_usual(self, outlines: bytes) -> bool:
        if not (self._grammar.shapes.fullmatch(outlines) and self._records.is_well_formed(outlines)):
            return False
        if b"dyDescent" not in outlines:
            return True
        self._has_descent = True
        return self._records.declares(b"x14ac")

    def _study(self, row: bytes) -> Shape | None:
        cells = self._grammar.cell.findall(row)
        columns = [column_number(cell[0].decode()) for cell in cells]
        if not all(map(lt, columns, [*columns[1:], size_caps.COLUMNS + 1])):
            return None
        if b"spans=" in row[row.index(b">") :]:
            return None  # the splice removes spans by searching for them
        filled = compress(columns, (cell[2] or cell[5] or cell[6] for cell in cells))
        return _shape(frozenset(filled), frozenset(columns), b' ref="' in row, b" spans=" in row)


@lru_cache(maxsize=4096)
def _interned(item: _Item) -> _Item:
    return item
