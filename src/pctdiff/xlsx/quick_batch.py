"""Picks cells out of rows that `quick_rows` has checked. Every "<" in them opens a known tag."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from typing import Any, NamedTuple

from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.model import ColumnCells, Formula, Row
from pctdiff.xlsx.quick_cells import Pieces, QuickCells, empty_cells, spread
from pctdiff.xlsx.quick_grammar import BODY, Grammar
from pctdiff.xlsx.references import column_number, letters

_SAMPLED_CELLS = 5
_MOST_SEARCHES = 40  # of one batch. Each passes over all of it, so then it is cut into cells.
_LONG_CELL = 96  # bytes
_LEAP_STEP = 32  # each length of leap has its own patterns
_PLAIN_FORMULA = rb"<~f>([^<]++)</~f>"
_VALUE = rb"<~v>([^<]++)</~v></"


@dataclass(frozen=True, eq=False)
class Shape:
    """A shape is what is the same in all rows that differ only in their digits."""

    filled: frozenset[int]
    cells: frozenset[int]  # the columns with a cell, even an empty one
    has_range: bool  # a shared or array formula
    has_spans: bool


class Layout(NamedTuple):
    """A layout says where the rows and cells of a batch in the usual spelling stand."""

    edges: Sequence[int]  # where each row starts, and where the last one ends
    shortest_row: int  # in bytes
    last_column: int
    in_every_row: frozenset[int]  # the columns that have a cell there
    has_spans: bool
    opening_length: int  # of `<row r="7" spans="1:9"`, if all rows open so and equally long; else 0


class _ColumnText(NamedTuple):
    """These are the bytes in which a column's cells are searched for."""

    data: bytes
    column: int  # the one that they are said to be in there
    starts: Sequence[int] | Mapping[int, int]  # where to search from, by a row's position
    leap: int = 0  # so many bytes after a cell are unlikely to hold the next


class QuickBatch:
    def __init__(
        self,
        data: bytes,
        row_numbers: Sequence[int],
        shapes: Sequence[Shape],
        layout: Layout,
        grammar: Grammar,
        decoder: Decoder,
    ) -> None:
        self.row_numbers = row_numbers
        self.layout = layout
        self._data = data
        self._shapes = shapes
        self._grammar = grammar
        self._decoder = decoder
        self._searches = 0

    @cached_property
    def filled(self) -> Sequence[frozenset[int]]:
        return [shape.filled for shape in self._shapes]

    def column(self, column: int) -> ColumnCells:
        """Returns a column's cells. One search takes all that are like the usual one; the rest go singly."""
        size = len(self._shapes)
        positions = self._positions(column)
        if not positions:
            return empty_cells(size)
        text = self._text_of(column)
        reader = QuickCells(self._decoder, column)
        attributes, formula_tag = self._usual_tags(text, positions)
        formulas, stored = self._values_alike(text, attributes, formula_tag, len(positions))
        usual = reader.uniform(
            attributes, formula_tag, list(filter(None, formulas)), list(filter(None, stored))
        )
        if usual is None:
            cells = empty_cells(size)
            others = positions
        elif len(usual.values) == size:
            return usual
        else:
            cells = spread(usual, list(compress(positions, stored)), size)
            others = [position for position, value in zip(positions, stored, strict=True) if not value]
        return reader.with_others(cells, {position: self._pieces(text, position) for position in others})

    def shared_by_all(self, column: int) -> Formula | None:
        """Returns the formula that all of a column's cells share, if there is one. No value is read."""
        text = self._text_of(column)
        first = self._grammar.column(text.column, BODY).search(text.data)
        if not first:
            return None
        pieces = first.groups(b"")
        formula_tag = pieces[1]
        if not formula_tag.endswith(b"/"):  # it has a text of its own, or no formula
            return None
        size = len(self.row_numbers)
        if len(self._search(text, rb"[^>]*+><~%s>()" % re.escape(formula_tag), size)) < size:
            return None
        return QuickCells(self._decoder, column).one(pieces).formula

    def row(self, position: int) -> Row:
        start, end = self.layout.edges[position : position + 2]
        row = {}
        for name, *pieces in self._grammar.cell.findall(self._data, start, end):
            column = column_number(name.decode())
            row[column] = QuickCells(self._decoder, column).one(pieces)
        return row

    def _positions(self, column: int) -> Sequence[int]:
        """Returns the positions of the rows that have a cell in the column."""
        if column in self.layout.in_every_row:
            return range(len(self._shapes))
        return [position for position, shape in enumerate(self._shapes) if column in shape.cells]

    def _text_of(self, column: int) -> _ColumnText:
        """Returns the whole batch or, once many columns were asked for, only this column's cells."""
        self._searches += 1
        if self._searches <= _MOST_SEARCHES:
            return _ColumnText(self._data, column, self.layout.edges, self._leap)
        opening = self._grammar.cell_opening + b"A"  # so that all columns share their patterns
        cells = [opening + rest for rest in self._cells_by_letters.get(letters(column).encode(), ())]
        starts = accumulate(map(len, cells), initial=0)
        return _ColumnText(b"".join(cells), 1, dict(zip(self._positions(column), starts, strict=False)))

    @property
    def _leap(self) -> int:
        """Returns most of the length of a row. To pass over that unread saves `match` a twentieth."""
        spare = max(self.layout.shortest_row - _LONG_CELL, 0)
        return spare - spare % _LEAP_STEP

    @cached_property
    def _cells_by_letters(self) -> Mapping[bytes, list[bytes]]:
        """Gives each column's cells, from the end of their letters on."""
        pieces = self._grammar.cell_start.split(self._data)
        cells = defaultdict(list)
        for name, rest in zip(pieces[1::2], pieces[2::2], strict=True):
            cells[name].append(rest)
        return cells

    def _pieces(self, text: _ColumnText, position: int) -> Pieces:
        cell = self._grammar.column(text.column, BODY).search(text.data, text.starts[position])
        assert cell
        return cell.groups(b"")

    def _usual_tags(self, text: _ColumnText, positions: Sequence[int]) -> Pieces:
        """Returns the attributes and the formula's tag that are commonest among a few of the cells."""
        sampled = positions[:: len(positions) // _SAMPLED_CELLS + 1]
        tags = [self._pieces(text, position)[:2] for position in sampled]
        return max(tags, key=tags.count)

    def _search(self, text: _ColumnText, rest: bytes, count: int) -> list[Any]:
        """Returns the groups of `rest` in each cell that goes on so. There are at most `count`."""
        cells = self._grammar.column(text.column, rest + b"(?s:.{0,%d}+)" % text.leap).findall(text.data)
        if len(cells) < count:  # a leap may have gone over one
            return self._grammar.column(text.column, rest).findall(text.data)
        return cells

    def _values_alike(
        self, text: _ColumnText, attributes: bytes, formula_tag: bytes, count: int
    ) -> tuple[Sequence[bytes], Sequence[bytes]]:
        """Returns the plain formulas and the values of `count` cells. Both are empty for other tags."""

        def search(formula: bytes) -> list[Any]:
            return self._search(text, b"(?:%s>%s%s|)" % (re.escape(attributes), formula, _VALUE), count)

        if formula_tag == b"f":
            formulas, stored = zip(*search(_PLAIN_FORMULA), strict=True)
            return formulas, stored
        return (), search(b"<~%s>" % re.escape(formula_tag) if formula_tag else b"")
