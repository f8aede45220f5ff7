"""Reads rows in the usual spelling without visiting every cell.

With its digits turned to zeros, a row is one of few distinct *shapes*. Each shape is checked once,
by expat and against the grammar, and tells which columns its rows fill. In rows so checked
every "<" opens a known tag, so that a column's cells can be picked out by a plain search.

    <row r="12"><c r="A12"><v>3.25</v></c>      a row
    <row r="00"><c r="A00"><v>0.00</v></c>      zeroed
    <row r="0"><c r="A0"><v>0.0</v></c>         its outline, with the runs of zeros shortened
"""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, pairwise

from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.digits import digits
from pctdiff.xlsx.quick_batch import Layout, QuickBatch, Shape
from pctdiff.xlsx.quick_cells import attributes_of
from pctdiff.xlsx.quick_grammar import DIGITS, ZEROED, grammar_for
from pctdiff.xlsx.records import Records
from pctdiff.xlsx.references import column_number

_MOST_REMEMBERED_BYTES = 16 * size_caps.MB
_shape = lru_cache(maxsize=4096)(Shape)  # equal shapes are one object


class QuickReader:
    """Reads the batches of one pass over a sheet, and remembers the shapes that it has checked."""

    def __init__(self, records: Records, decoder: Decoder) -> None:
        self._records = records
        self._decoder = decoder
        self._grammar = grammar_for(records.prefix)
        self._shapes: dict[bytes, Shape] = {}  # by zeroed row
        self._outlines: dict[bytes, Shape | None] = {}
        self._remembered_bytes = 0
        self._has_descent = False  # Excel's x14ac:dyDescent, the one usual attribute with a prefix

    def read(self, data: bytes, previous: int) -> QuickBatch | None:
        """Returns None unless all of `data` is rows in the usual spelling that ascend from `previous`."""
        if any(digit in self._grammar.prefix for digit in DIGITS) or len(data) > size_caps.RECORD_BYTES:
            return None
        if batch := self._read(data, previous):
            return batch
        spelt_out = self._grammar.with_end_tags(data)
        return None if spelt_out == data else self._read(spelt_out, previous)

    def _read(self, data: bytes, previous: int) -> QuickBatch | None:
        row_end = self._grammar.row_end
        if not data.endswith(row_end):
            return None
        zeroed = data.translate(ZEROED).split(row_end)[:-1]
        shapes = self._shapes_of(zeroed)
        if shapes is None or self._has_other_descent(data):
            return None
        end_length = len(row_end)
        lengths = [len(row) + end_length for row in zeroed]
        edges = list(accumulate(lengths, initial=0))
        numbers, opening_length = self._row_numbers(data, edges[:-1])
        if len(numbers) < len(shapes) or not previous < numbers[0] <= numbers[-1] <= size_caps.ROWS:
            return None
        distinct = set(shapes)
        if any(shape.has_range for shape in distinct):
            for number, shape, (start, end) in zip(numbers, shapes, pairwise(edges), strict=True):
                if shape.has_range:
                    self._note_ranges(data[start:end], number)
        layout = _layout(edges, min(lengths), distinct, opening_length)
        return QuickBatch(data, numbers, shapes, layout, self._grammar, self._decoder)

    def _has_other_descent(self, data: bytes) -> bool:
        """Tells whether zeroing hid a prefix that only looks like x14ac."""
        return self._has_descent and data.count(b"ac:dyDescent") != data.count(b" x14ac:dyDescent")

    def _row_numbers(self, data: bytes, starts: list[int]) -> tuple[Sequence[int], int]:
        """Returns the rows' numbers, or none unless they ascend, and `Layout.opening_length`.

        Rows mostly open alike, with numbers that count on, which one comparison shows.
        """
        if first := self._grammar.opening.match(data):
            before, number, after = first.groups()
            length = first.end()
            counted = range(int(number), int(number) + len(starts))
            openings = b"".join([data[start : start + length] for start in starts])
            listed = digits(list(counted))[1:-1]
            if openings == before + listed.replace(b",", after + before) + after:
                return counted, length
        numbers = [int(number) for number in self._grammar.row_number.findall(data)]
        return numbers if _is_ascending(numbers) else [], 0

    def _note_ranges(self, row: bytes, number: int) -> None:
        for name, tag, text in self._grammar.ranged.findall(row):
            column = column_number(name.decode())
            self._decoder.note_range(attributes_of(tag), markup.unescape(text), number, column)

    def _shapes_of(self, zeroed: list[bytes]) -> list[Shape] | None:
        """Returns the shape of each zeroed row, or None if one is not in the usual spelling."""
        if self._remembered_bytes > _MOST_REMEMBERED_BYTES:
            self._shapes.clear()
            self._outlines.clear()
            self._remembered_bytes = 0
        with suppress(KeyError):
            return [self._shapes[row] for row in zeroed]
        if not self._learn(list(set(zeroed).difference(self._shapes))):
            return None
        return [self._shapes[row] for row in zeroed]

    def _learn(self, zeroed: list[bytes]) -> bool:
        """Remembers the shapes of new rows, and tells whether all are in the usual spelling."""
        row_end = self._grammar.row_end
        joined = row_end.join(zeroed)
        self._remembered_bytes += 2 * len(joined)
        # Runs of zeros differ from row to row. With them shortened, few outlines are left to check.
        outlines = joined.replace(b"0000", b"0").replace(b"00", b"0").replace(b"00", b"0").split(row_end)
        if new := set(outlines).difference(self._outlines):
            if not self._is_usual(row_end.join(new) + row_end):
                return False
            for outline in new:
                self._outlines[outline] = self._shape_of(outline)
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

    def _shape_of(self, outline: bytes) -> Shape | None:
        """Returns the shape of a checked outline, or None if the parser must read its rows."""
        columns = []
        filled = []
        for name, _, formula_tag, _, _, stored, has_inline, _ in self._grammar.cell.findall(outline):
            columns.append(column_number(name.decode()))
            if formula_tag or stored or has_inline:
                filled.append(columns[-1])
        if not _is_ascending([*columns, size_caps.COLUMNS + 1]):
            return None
        if b"spans=" in outline[outline.index(b">") :]:
            return None  # the splice removes spans by searching for them
        return _shape(frozenset(filled), frozenset(columns), b' ref="' in outline, b" spans=" in outline)


def _layout(edges: list[int], shortest_row: int, shapes: set[Shape], opening_length: int) -> Layout:
    columns = {shape.cells for shape in shapes}
    with_spans = [shape.has_spans for shape in shapes]
    return Layout(
        edges=array("I", edges),
        shortest_row=shortest_row,
        last_column=max(max(cells, default=0) for cells in columns),
        in_every_row=_common(frozenset(columns)),
        has_spans=any(with_spans),
        opening_length=opening_length if all(with_spans) else 0,
    )


@lru_cache(maxsize=4096)
def _common(column_sets: frozenset[frozenset[int]]) -> frozenset[int]:
    """Returns the columns that are in each set. Through the cache, the layouts of a sheet share it."""
    return frozenset.intersection(*column_sets)


def _is_ascending(numbers: Sequence[int]) -> bool:
    return all(earlier < later for earlier, later in pairwise(numbers))
