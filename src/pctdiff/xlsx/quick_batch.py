"""Picks cells out of rows that `quick_rows` has checked. Every "<" in them opens a known tag."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from operator import not_
from typing import NamedTuple

from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.model import ColumnCells, Formula, Row
from pctdiff.xlsx.quick_cells import Pieces, QuickCells, spread
from pctdiff.xlsx.quick_grammar import BODY, Grammar
from pctdiff.xlsx.references import column_number, letters

_SAMPLED = 5
_MOST_SEARCHES = 40  # of one batch. Each passes over part of every row, so then it is cut into cells.
_TAGS_AND_SLACK = 40  # bytes of a cell
_PLAIN_FORMULA, _VALUE = rb"<~f>([^<]++)</~f>", rb"<~v>([^<]++)</~v></"


@dataclass(frozen=True, eq=False)
class Shape:
    filled: frozenset[int]
    cells: frozenset[int]  # the columns with a cell, even an empty one
    has_range: bool  # a shared or array formula
    has_spans: bool


class Layout(NamedTuple):
    """What the splice needs to know of a batch in the usual spelling."""

    edges: Sequence[int]  # where each row starts, and where the last one ends
    last_column: int
    in_every_row: frozenset[int]  # the columns that have a cell there
    has_spans: bool
    opening: int  # if not 0, the length of each row up to the end of its number and its spans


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
        if not (offsets := self._offsets(column)):
            return spread(ColumnCells([], [], {}), (), len(self._shapes))
        within = self._haystack(column)
        pattern, cells = self._grammar.column(within.column, BODY), QuickCells(self._decoder, column)

        def pieces(offset: int) -> Pieces:
            found = pattern.search(within.data, within.starts[offset])
            assert found
            return found.groups(b"")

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
        first = self._grammar.column(within.column, BODY).search(within.data)
        if not first or not first[2] or not first[2].endswith(b"/"):
            return None
        rest = rb"[^>]*+><~%s>" % re.escape(first[2])
        sharing = self._grammar.column(within.column, rest + b"()").findall(within.data)
        if len(sharing) < len(self.row_numbers):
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
