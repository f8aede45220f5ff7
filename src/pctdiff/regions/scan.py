"""One pass over a sheet, keeping a few columns in little memory."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from operator import countOf, itemgetter, not_
from struct import Struct
from typing import Protocol, cast

from pctdiff.regions.headers import MOST_HEADER_ROWS, with_usual_dates
from pctdiff.regions.packed import FilledColumns, PackedValues, extended
from pctdiff.values.quantities import are_usual
from pctdiff.xlsx.digits import floats
from pctdiff.xlsx.model import UNCACHED, Book, ColumnCells, Formula, Row, RowBatch, Sheet, Value
from pctdiff.xlsx.references import Area, letters
from pctdiff.xlsx.row_numbers import continued

_SUM = (
    r"(?:[-+(),:\s]|\$?[A-Z]{1,3}\$?\d+(?![\w(!])|(?:SUM|AVERAGE|MEDIAN)\("
    r"|(?:SUBTOTAL|(?:_xlfn\.)?AGGREGATE)\((?:\d+,)+)++"
)
_ADDING = re.compile(rf"{_SUM}|ROUND\({_SUM}\d+\)", re.IGNORECASE)
_ZEROED = str.maketrans("123456789", "0" * 9)
_RUN_ROWS = 4096


class Series:
    """A column's values by position. Numbers are packed, and the rest is listed."""

    def __init__(self) -> None:
        self.size, self._has_numbers = 0, False
        self.styles = array("B")
        self.non_numeric_values = PackedValues()
        self._numbers, self._positions = array("d"), array("I")
        self._is_odd = bytearray()  # for each listed cell, once asked

    @property
    def non_numeric(self) -> Sequence[int]:
        """Positions. They take no room until the column has a number."""
        return self._positions if self._has_numbers else range(self.size)

    @property
    def numbers(self) -> array[float]:
        """Text in the usual form, such as 1,234.50, counts as its number, and all else as 0."""
        self._read_texts()
        return self._padded()

    def extend(self, values: list[Value], styles: Sequence[int] = ()) -> None:
        start, count = self.size, countOf(map(type, values), float)
        if count and not self._has_numbers:
            self._has_numbers = True
            self._positions.extend(range(start))
        if not count:
            if self._has_numbers:
                self._positions.extend(range(start, start + len(values)))
            self.non_numeric_values.extend(values)
        else:
            if count < len(values):
                others = [offset for offset, value in enumerate(values) if type(value) is not float]
                self._positions.extend(map(start.__add__, others))
                self.non_numeric_values.extend(list(map(values.__getitem__, others)))
                values = values.copy()
                for offset in others:
                    values[offset] = 0.0
            self._padded().frombytes(Struct(f"{len(values)}d").pack(*values))  # twice as quick as fromlist
        self.size += len(values)
        try:
            self.styles = extended(self.styles, styles)
        except OverflowError:  # no workbook has such a style
            self.styles = extended(self.styles, [0] * len(styles))

    def with_value(self, positions: Sequence[int], value: Value) -> Series:
        if not positions:
            return self
        changed = Series()
        for run in runs(range(self.size)):
            values = self.values(run.start, run.stop)
            for position in positions[bisect_left(positions, run.start) : bisect_left(positions, run.stop)]:
                values[position - run.start] = value
            changed.extend(values, self.styles[run.start : run.stop])
        return changed

    def __getitem__(self, position: int) -> Value:
        index = bisect_left(self._positions, position)
        if index < len(self._positions) and self._positions[index] == position:
            return self.non_numeric_values[index]
        return self._numbers[position] if self._has_numbers else self.non_numeric_values[position]

    def non_numeric_in(self, start: int, stop: int) -> dict[int, Value]:
        """By offset from `start`."""
        low, high = bisect_left(self.non_numeric, start), bisect_left(self.non_numeric, stop)
        is_all = high - low == stop - start
        offsets = (
            range(high - low) if is_all else [position - start for position in self.non_numeric[low:high]]
        )
        return dict(zip(offsets, self.non_numeric_values.between(low, high), strict=True))

    def odd_cells(self, start: int, stop: int) -> Iterator[tuple[int, Value]]:
        """Those that hold no number, not even as text in the usual form. By offset from `start`."""
        self._read_texts()
        listed = self.non_numeric_values
        for run in runs(range(bisect_left(self.non_numeric, start), bisect_left(self.non_numeric, stop))):
            if True in (is_odd := self._is_odd[run.start : run.stop]):
                offsets = (position - start for position in self.non_numeric[run.start : run.stop])
                yield from compress(zip(offsets, listed.between(run.start, run.stop), strict=True), is_odd)

    def values(self, start: int, stop: int) -> list[Value]:
        low, high = bisect_left(self.non_numeric, start), bisect_left(self.non_numeric, stop)
        others = self.non_numeric_values.between(low, high)
        if len(others) == min(stop, self.size) - start:
            return others
        values = cast(list[Value], self._padded()[start:stop].tolist())
        for position, value in zip(self.non_numeric[low:high], others, strict=True):
            values[position - start] = value
        return values

    def _padded(self) -> array[float]:
        """A column of text takes no room for numbers until they are asked for."""
        if missing := self.size - len(self._numbers):
            self._numbers.frombytes(bytes(missing * self._numbers.itemsize))
        return self._numbers

    def _read_texts(self) -> None:
        """Those that were not read yet."""
        for run in runs(range(len(self._is_odd), len(self.non_numeric_values))):
            cells = self.non_numeric_values.between(run.start, run.stop)
            usual = are_usual(cells)
            self._is_odd.extend(map(not_, usual))
            if texts := cast(list[str], list(compress(cells, usual))):
                numbers, positions = self._padded(), compress(self.non_numeric[run.start : run.stop], usual)
                listed = " ".join(texts).replace(",", "").replace(" ", ",")
                for position, number in zip(positions, floats(listed.encode()), strict=True):
                    numbers[position] = number


def runs(positions: range) -> Iterator[range]:
    """Pieces short enough to unpack."""
    return (positions[start : start + _RUN_ROWS] for start in range(0, len(positions), _RUN_ROWS))


class Observer(Protocol):
    """Looks at each batch while its cells and formulas are at hand."""

    def observe(self, batch: RowBatch, start: int, columns: Mapping[int, ColumnCells]) -> None: ...


class SheetScan:
    """A row's position is its place among the rows that the sheet stores."""

    def __init__(
        self,
        book: Book,
        sheet: Sheet,
        columns: Iterable[int],
        observers: Sequence[Observer] = (),
        every: bool = False,
    ) -> None:
        """Keeps `columns`, and with `every` all others that hold something."""
        self.sheet, self._book = sheet, book
        self.row_numbers: Sequence[int] = range(0)
        self.filled = FilledColumns()
        self.columns: dict[int, Series] = {}
        # For each column, the positions of formulas that only add up its cells, and that only repeat one.
        self.sums: dict[int, list[int]] = defaultdict(list)
        self.copies: dict[int, list[int]] = defaultdict(list)
        self._rows: dict[int, Row] = {}
        self._read(set(columns), observers, every)
        self.obstacles = sheet.obstacles()
        self._merged = sorted(self.obstacles.merged)

    def require(self, columns: Iterable[int]) -> None:
        """Ask for all at once: a column that is not kept yet costs a pass."""
        if missing := set(columns).difference(self.columns):
            self._read(missing, (), False)

    def fetch(self, positions: Iterable[int]) -> None:
        """Makes whole rows ready for `row`. Ask for all at once: each call may cost a pass."""
        size = len(self.filled)
        wanted = {self.row_numbers[p]: p for p in positions if 0 <= p < size and p not in self._rows}
        for batch in self.sheet.batches(wanted) if wanted else ():
            for offset, number in enumerate(batch.row_numbers):
                if number in wanted:
                    self._rows[wanted[number]] = with_usual_dates(self.sheet, batch.row(offset))

    def row(self, position: int) -> Row:
        return self._rows[position]

    def position(self, number: int) -> int:
        """Of a row, or of the next one that exists."""
        return bisect_left(self.row_numbers, number)

    @property
    def used_columns(self) -> frozenset[int]:
        return frozenset[int]().union(*self.filled.distinct)

    def has_row(self, number: int) -> bool:
        return number in self.row_numbers[self.position(number) : self.position(number) + 1]

    def merged_near(self, number: int) -> list[Area]:
        """The merged areas that start in a row or shortly above it."""
        low, high = (bisect_left(self._merged, (top,)) for top in (number - MOST_HEADER_ROWS, number + 1))
        return self._merged[low:high]

    def _read(self, columns: set[int], observers: Sequence[Observer], every: bool) -> None:
        kept, is_first, start = {column: Series() for column in columns}, not self.filled, 0
        # Where each column's formulas stand, for as long as all of them store 0.
        zeros = {column: array("I") for column in columns}
        for batch in self.sheet.batches():
            for column in set[int]().union(*set(batch.filled)).difference(kept) if every else ():
                kept[column], zeros[column] = Series(), array("I")
                kept[column].extend([None] * start, [0] * start)
            cells = {column: batch.column(column) for column in kept}
            for observer in observers:
                observer.observe(batch, start, cells)
            for column, (values, styles, formulas) in cells.items():
                kept[column].extend(values, styles)
                self._note_totals(column, start, formulas)
                if column in zeros and all(values[offset] in (0.0, UNCACHED) for offset in formulas):
                    zeros[column].extend(start + offset for offset in formulas)
                else:
                    zeros.pop(column, None)
            if is_first:
                self.row_numbers = continued(self.row_numbers, batch.row_numbers)
                self.filled.extend(batch.filled)
            start += len(batch.row_numbers)
        # A library that cannot calculate stores 0 for each formula, and asks the spreadsheet to.
        for column, positions in zeros.items() if self._book.calculates_on_load else ():
            kept[column] = kept[column].with_value(positions, UNCACHED)
        self.columns |= kept

    def _note_totals(self, column: int, start: int, formulas: Mapping[int, Formula]) -> None:
        # Digits make no difference, and without them a column has few distinct formulas.
        forms = set("\0".join(map(itemgetter(0), formulas.values())).translate(_ZEROED).split("\0"))
        homes = set(map(itemgetter(1), formulas.values()))
        if not any(_ADDING.fullmatch(form) and _own_cells(form, home) for form in forms for home in homes):
            return
        for offset, formula in formulas.items():
            if _ADDING.fullmatch(formula.text) and (cells := _own_cells(formula.text, formula.column)):
                is_copy = cells == 1 and not re.search(r"[A-Za-z]\(", formula.text)
                (self.copies if is_copy else self.sums)[column].append(start + offset)


def _own_cells(formula: str, column: int) -> int:
    """How many references a formula has, if all are to its own column."""
    columns = re.findall(r"([A-Za-z]{1,3})\$?[0-9]", formula)
    return len(columns) if {name.upper() for name in columns} == {letters(column)} else 0
