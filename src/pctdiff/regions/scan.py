"""Passes over a sheet once, and keeps a few of its columns."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from pctdiff.regions.headers import MOST_HEADER_ROWS, looks_empty, with_usual_dates
from pctdiff.regions.packed import FilledColumns
from pctdiff.regions.series import Series
from pctdiff.values.uniform import distinct
from pctdiff.xlsx.model import UNCACHED, Book, ColumnCells, Formula, Row, RowBatch, Sheet
from pctdiff.xlsx.references import Area, letters
from pctdiff.xlsx.row_numbers import continued

_ZERO = r"(?<![\w$.])0(?:\.0+)?(?![\w.])"  # accounting exports write it for an empty section
_SUM = (
    rf"(?:[-+(),:\s]|{_ZERO}|\$?[A-Z]{{1,3}}\$?\d+(?![\w(!])|(?:SUM|AVERAGE|MEDIAN)\("
    r"|(?:SUBTOTAL|(?:_xlfn\.)?AGGREGATE)\((?:\d+,)+)++"
)
_ADDING = rf"(?i){_SUM}|ROUND\({_SUM}(?:\d+\))?"
_RANGE = r"\$?([A-Z]{1,3})\$?\d+:\$?([A-Z]{1,3})\$?\d+"
_WEIGHTED_SUM = rf"(?i)\+?SUMPRODUCT\({_RANGE}[,*] ?{_RANGE}\)"  # quantities × prices
_ONE_CELL = r"(?i)[-+\s]*\$?[A-Z]+\$?\d+\s*"
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)


class Observer(Protocol):
    """Looks at each batch while its cells and formulas are at hand."""

    def observe(self, batch: RowBatch, start: int, columns: Mapping[int, ColumnCells]) -> None:
        """Hears of a batch, the position of its first row, and the cells of the columns that are kept."""


class SheetScan:
    """A scan is what a pass over a sheet kept. A row's position is its place among the stored rows."""

    def __init__(
        self,
        book: Book,
        sheet: Sheet,
        columns: Iterable[int],
        observers: Sequence[Observer] = (),
        every: bool = False,
    ) -> None:
        """Keeps `columns`, and with `every` all others that hold something."""
        self.sheet = sheet
        self._book = book
        self.row_numbers: Sequence[int] = range(0)
        self.filled = FilledColumns()
        self.columns: dict[int, Series] = {}
        # For each column, the positions of formulas that only add up its cells, and that only repeat one.
        self.sums: dict[int, list[int]] = defaultdict(list)
        self.copies: dict[int, list[int]] = defaultdict(list)
        self._whole_rows: dict[int, Row] = {}
        self._read(set(columns), observers, every)
        self.obstacles = sheet.obstacles()
        self._merged = sorted(self.obstacles.merged)

    def require(self, columns: Iterable[int]) -> None:
        """Keeps these columns too. Ask for all at once: each call with a new one costs a pass."""
        missing = set(columns).difference(self.columns)
        if missing:
            self._read(missing, observers=(), every=False)

    def fetch(self, positions: Iterable[int]) -> None:
        """Makes whole rows ready for `row`. Ask for all at once: each call may cost a pass."""
        existing = range(len(self.filled))
        wanted = {
            self.row_numbers[position]: position
            for position in positions
            if position in existing and position not in self._whole_rows
        }
        if not wanted:
            return
        for batch in self.sheet.batches(wanted):
            for offset, number in enumerate(batch.row_numbers):
                if number in wanted:
                    self._whole_rows[wanted[number]] = with_usual_dates(self.sheet, batch.row(offset))

    def row(self, position: int) -> Row:
        """Returns a row that was fetched."""
        return self._whole_rows[position]

    def filled_rows(self, positions: Iterable[int]) -> dict[int, Row]:
        """Returns those of some fetched rows that hold something, by their numbers."""
        return {
            self.row_numbers[position]: self.row(position) for position in positions if self.filled[position]
        }

    def position(self, number: int) -> int:
        """Returns the position of the row of that number, or of the next one that exists."""
        return bisect_left(self.row_numbers, number)

    def has_row(self, number: int) -> bool:
        """Returns whether the sheet stores a row of that number."""
        position = self.position(number)
        return position < len(self.row_numbers) and self.row_numbers[position] == number

    def look_empty(self, position: int, columns: Iterable[int]) -> bool:
        """Returns whether a row shows nothing in some kept columns, though it may fill them."""
        return all(looks_empty(self.columns[column][position]) for column in columns)

    @property
    def used_columns(self) -> frozenset[int]:
        """Returns the columns that hold something in any row."""
        return frozenset[int]().union(*self.filled.distinct)

    def merged_near(self, number: int) -> list[Area]:
        """Returns the merged areas that start in a row or shortly above it."""
        first = bisect_left(self._merged, (number - MOST_HEADER_ROWS,))
        after = bisect_left(self._merged, (number + 1,))
        return self._merged[first:after]

    def _read(self, columns: set[int], observers: Sequence[Observer], every: bool) -> None:
        """Makes one pass for these columns. The first pass also notes the rows."""
        is_first_pass = not self.filled
        readers = {column: _ColumnReader() for column in columns}
        start = 0
        for batch in self.sheet.batches():
            if every:
                for column in set[int]().union(*distinct(batch.filled)).difference(readers):
                    readers[column] = _ColumnReader(empty_rows=start)
            cells = {column: batch.column(column) for column in readers}
            for observer in observers:
                observer.observe(batch, start, cells)
            for column, reader in readers.items():
                reader.add(cells[column])
                self._note_totals(column, start, cells[column].formulas)
            if is_first_pass:
                self.row_numbers = continued(self.row_numbers, batch.row_numbers)
                self.filled.extend(batch.filled)
            start += len(batch.row_numbers)
        for column, reader in readers.items():
            self.columns[column] = reader.finish(self._book.calculates_on_load)

    def _note_totals(self, column: int, start: int, formulas: Mapping[int, Formula]) -> None:
        """Notes the formulas of one batch that read only their own column, and do no more than add."""
        if not _may_have_totals(formulas):
            return
        for offset, formula in formulas.items():
            references = _own_references(formula.text, formula.column)
            if references and re.fullmatch(_ONE_CELL, formula.text):
                self.copies[column].append(start + offset)
            elif references:
                self.sums[column].append(start + offset)


class _ColumnReader:
    """Gathers one column's cells, and notices if its formulas were never calculated."""

    def __init__(self, empty_rows: int = 0) -> None:
        self._series = Series()
        self._series.extend([None] * empty_rows, [0] * empty_rows)
        self._all_formulas_store_zero = True
        self._formula_positions = array("I")  # for as long as that is so

    def add(self, cells: ColumnCells) -> None:
        start = self._series.size
        self._series.extend(cells.values, cells.styles)
        if self._all_formulas_store_zero:
            if all(cells.values[offset] in (0.0, UNCACHED) for offset in cells.formulas):
                self._formula_positions.extend(start + offset for offset in cells.formulas)
            else:
                self._all_formulas_store_zero = False

    def finish(self, calculates_on_load: bool) -> Series:
        # A library that cannot calculate stores 0 for each formula, and asks the spreadsheet to.
        if calculates_on_load and self._all_formulas_store_zero:
            return self._series.with_value(self._formula_positions, UNCACHED)
        return self._series


def _may_have_totals(formulas: Mapping[int, Formula]) -> bool:
    """Returns False if no formula of a batch is a total, without a look at each.

    Digits make no difference, and without them a column has few distinct formulas.
    """
    joined = "\0".join([formula.text for formula in formulas.values()])
    forms = set(joined.translate(_DIGITS_TO_ZERO).split("\0"))
    columns = {formula.column for formula in formulas.values()}
    return any(_own_references(form, column) for form in forms for column in columns)


def _own_references(formula: str, column: int) -> int:
    """Returns how many references a formula has, if it only adds and all are to its own column; else 0."""
    if weighted := re.fullmatch(_WEIGHTED_SUM, formula):
        ends = [name.upper() for name in weighted.groups()]
        return 2 if [letters(column)] * 2 in (ends[:2], ends[2:]) else 0
    if not re.fullmatch(_ADDING, formula):
        return 0
    referenced = [name.upper() for name in re.findall(r"([A-Za-z]{1,3})\$?[0-9]", formula)]
    return len(referenced) if set(referenced) == {letters(column)} else 0
