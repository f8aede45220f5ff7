"""Rows in the usual spelling, read without visiting every cell.

With its digits turned to zeros, a row is one of few distinct *shapes*. Each shape is checked once,
by expat and against the grammar below, and tells which columns its rows fill. In rows so checked
every "<" opens a known tag, so that a column's cells can be picked out by a plain search.
"""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, compress, pairwise, repeat
from operator import add, lt, not_
from struct import pack
from typing import NamedTuple, TypeVar

from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.digits import digits
from pctdiff.xlsx.model import ColumnCells, Formula, Row
from pctdiff.xlsx.quick_cells import Pieces, QuickCells, attributes_of, spread
from pctdiff.xlsx.records import PLAIN_TEXT, Records
from pctdiff.xlsx.references import column_number, letters

_DIGITS = b"0123456789"
_ZEROED = bytes.maketrans(_DIGITS, b"0" * 10)
_REMEMBERED_BYTES = 16 * size_caps.MB

# In these patterns ~ stands for the sheet's prefix, and TEXT for PLAIN_TEXT.
_SHAPES = rb"""(?:
    <~row\ r="0++"(?:\ spans="[0:\ ]*+")?(?:\ (?!xmlns|spans)(?:[A-Za-z]++|x0ac:dyDescent)="[\w.]*+")*+>
    (?:<~c\ r="[A-Z]{1,3}0++"(?:\ s="0++")?(?:\ t="[A-Za-z]++")?(?:\ [cv]m="0++")*+
        (?:>
            (?:<~f(?:\ (?!xmlns)[A-Za-z0]++="[\w:$]*+")*+(?:\ ?/>|>TEXT</~f>))?
            (?:<~v>TEXT</~v>|<~v\ ?/>)?
            (?:<~is><~t(?:\ xml:space="preserve")?>TEXT</~t></~is>)?
        </~c>|\ ?/>)
    )*+
    </~row>
)*+"""
_BODY = rb"""([^>]*+)>
    (?:<~(f[^>]*+)>(?:([^<]*+)</~f>)?)?
    (?:<~(v)(?:>([^<]*+)</~v>|\ ?/>))?
    (?:<~(is)><~t[^>]*+>([^<]*+)</~t></~is>)?"""
_SAMPLED = 5
_MOST_SEARCHES = 40  # of one batch. Each passes over part of every row, so then it is cut into cells.
_TAGS_AND_SLACK = 40  # bytes of a cell
_PLAIN_FORMULA, _VALUE = rb"<~f>([^<]++)</~f>", rb"<~v>([^<]++)</~v></"
_Item = TypeVar("_Item", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Shape:
    filled: frozenset[int]
    cells: frozenset[int]  # the columns with a cell, even an empty one
    has_range: bool  # a shared or array formula
    has_spans: bool


_shape = lru_cache(maxsize=4096)(Shape)


class Layout(NamedTuple):
    """What the splice needs to know of a batch in the usual spelling."""

    edges: Sequence[int]  # where each row starts, and where the last one ends
    last_column: int
    in_every_row: frozenset[int]  # the columns that have a cell there
    has_spans: bool
    opening: int  # if not 0, the length of each row up to the end of its number and its spans


class Grammar:
    """The patterns for one prefix."""

    def __init__(self, prefix: bytes) -> None:
        self.prefix = prefix
        self.column = lru_cache(maxsize=size_caps.COLUMNS)(self._column)  # re's own cache holds too few
        self.row_end = b"</" + prefix + b"row>"
        self.shapes = self._compile(_SHAPES.replace(b"TEXT", PLAIN_TEXT), prefix.translate(_ZEROED))
        self.cell = self._compile(rb'<~c\ r="([A-Z]++)[0-9]*+"' + _BODY + rb"(?:</~c>)?")
        self.cell_start = self._compile(rb'<~c\ r="([A-Z]++)')
        # A search starts at a rare letter and looks back from there: that is several times quicker.
        self.row_number = self._compile(rb'w(?<=<~row)\ r="([0-9]{1,7}+)"')
        self.opening = self._compile(rb'(<~row\ r=")([0-9]{1,7}+)("(?:\ spans="[^"]*+")?)')
        self._empty_row = self._compile(rb'(<~row\ [^<>/]*")\ ?/>')
        self.ranged = self._compile(rb'<~c\ r="([A-Z]++)[^>]*+><~f([^>]*\ ref="[^>]*+)>([^<]*+)')

    def with_end_tags(self, data: bytes) -> bytes:
        """Spells each <row/> as <row></row>."""
        pieces = self._empty_row.split(data)
        pieces[1::2] = [b"%s>%s" % (start, self.row_end) for start in pieces[1::2]]
        return b"".join(pieces)

    def _column(self, column: int, rest: bytes) -> re.Pattern[bytes]:
        """Finds a column's cells, from their letters on."""
        name = letters(column).encode()
        return self._compile(b'%s(?<=<~c\\ r="%s)[0-9]++"%s' % (name, name, rest))

    def _compile(self, pattern: bytes, prefix: bytes | None = None) -> re.Pattern[bytes]:
        escaped = re.escape(self.prefix if prefix is None else prefix)
        return re.compile(pattern.replace(b"~", escaped), re.VERBOSE)


grammar_for = lru_cache(maxsize=8)(Grammar)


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
        if any(digit in self._grammar.prefix for digit in _DIGITS) or len(data) > size_caps.RECORD_BYTES:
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
        *zeroed, _ = bytes(bytearray(data).translate(_ZEROED)).rsplit(grammar.row_end)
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


class _Haystack(NamedTuple):
    """Where a column's cells are searched for."""

    data: bytes
    column: int  # the one that they are said to be in there
    starts: Sequence[int] | Mapping[int, int]  # of each row
    shortest: int  # no row is shorter


@dataclass(eq=False, repr=False)
class QuickBatch:
    row_numbers: Sequence[int]
    _shapes: Sequence[Shape]
    layout: Layout
    _data: bytes
    _shortest: int  # the length of the shortest row
    _grammar: Grammar
    _decoder: Decoder
    _searches: int = 0

    @cached_property
    def filled(self) -> Sequence[frozenset[int]]:
        return [shape.filled for shape in self._shapes]

    def column(self, column: int) -> ColumnCells:
        """One search takes the values of all cells that are like the commonest of a few."""
        offsets, within = self._offsets(column), self._haystack(column)
        pattern, cells = self._grammar.column(within.column, _BODY), QuickCells(self._decoder, column)

        def pieces(offset: int) -> Pieces:
            found = pattern.search(within.data, within.starts[offset])
            assert found
            return found.groups(b"")

        if not offsets:
            return spread(ColumnCells([], [], {}), (), len(self._shapes))
        sample = list(map(pieces, offsets[:: len(offsets) // _SAMPLED + 1]))
        kinds = [cell[:2] for cell in sample]
        attributes, tag = max(kinds, key=kinds.count)
        texts, stored = self._alike(within, sample[kinds.index((attributes, tag))], len(offsets))
        usual = cells.uniform(attributes, tag, list(filter(None, texts)), list(filter(None, stored)))
        if usual and len(usual.values) == len(self._shapes):
            return usual
        odd = compress(offsets, map(not_, stored)) if usual else offsets
        found = spread(
            usual or ColumnCells([], [], {}), compress(offsets, stored if usual else ()), len(self._shapes)
        )
        return cells.with_others(found, {offset: pieces(offset) for offset in odd})

    def shared_by_all(self, column: int) -> Formula | None:
        """The formula that all of a column's cells share, if there is one. Their values are not read."""
        within = self._haystack(column)
        first = self._grammar.column(within.column, _BODY).search(within.data)
        if not first or not first[2] or not first[2].endswith(b"/"):
            return None
        rest = rb"[^>]*+><~%s>" % re.escape(first[2])
        if len(self._grammar.column(within.column, rest + b"()").findall(within.data)) < len(
            self.row_numbers
        ):
            return None
        return QuickCells(self._decoder, column).one(first.groups(b"")).formula

    def row(self, position: int) -> Row:
        found = self._grammar.cell.findall(self._data, *self.layout.edges[position : position + 2])
        cells = ((column_number(name.decode()), pieces) for name, *pieces in found)
        return {column: QuickCells(self._decoder, column).one(pieces) for column, pieces in cells}

    def _offsets(self, column: int) -> Sequence[int]:
        """Of the rows that have a cell there."""
        if column in self.layout.in_every_row:
            return range(len(self._shapes))
        return [offset for offset, shape in enumerate(self._shapes) if column in shape.cells]

    def _haystack(self, column: int) -> _Haystack:
        self._searches += 1
        if self._searches <= _MOST_SEARCHES:
            return _Haystack(self._data, column, self.layout.edges, self._shortest)
        start = b'<%sc r="A' % self._grammar.prefix  # so that all columns share their patterns
        cells = [start + rest for rest in self._cells.get(letters(column).encode(), ())]
        starts = zip(self._offsets(column), accumulate(map(len, cells), initial=0), strict=False)
        return _Haystack(b"".join(cells), 1, dict(starts), 0)

    @cached_property
    def _cells(self) -> Mapping[bytes, list[bytes]]:
        """By their column's letters, and from there on."""
        pieces, found = self._grammar.cell_start.split(self._data), defaultdict(list)
        for name, rest in zip(pieces[1::2], pieces[2::2], strict=True):
            found[name].append(rest)
        return found

    def _alike(self, within: _Haystack, usual: Pieces, size: int) -> tuple[Sequence[bytes], Sequence[bytes]]:
        """The plain formulas and the values of a column's `size` cells. Both are empty for another kind."""
        attributes, tag = usual[:2]
        formula = _PLAIN_FORMULA if tag == b"f" else b"<~%s>" % re.escape(tag) if tag else b""
        rest = b"(?:%s>%s%s|)" % (re.escape(attributes), formula, _VALUE)
        # Most of a row lies between two of its cells, and the search is quicker for leaping that.
        leap = max(within.shortest - sum(map(len, usual)) - _TAGS_AND_SLACK, 0)
        leap &= -1 << max(leap.bit_length() - 3, 4)  # rounded down, for few patterns
        found = self._grammar.column(within.column, rest + b"(?s:.{0,%d})" % leap).findall(within.data)
        if len(found) < size:
            found = self._grammar.column(within.column, rest).findall(within.data)
        texts, stored = zip(*found, strict=True) if tag == b"f" else ((), found)
        return texts, stored


@lru_cache(maxsize=4096)
def _interned(item: _Item) -> _Item:
    return item
