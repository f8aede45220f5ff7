"""Holds a sheet's cells by column, in a form in which two versions can be compared with `==`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple, TypeAlias

from pctdiff.errors import refusal
from pctdiff.values.cells import CellError
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED, DateSerial, Formula, RowBatch, Sheet, Special, Value
from pctdiff.xlsx.references import Area, letters

MOST_CELLS = 20_000_000  # rows times columns, of those that hold something
TYPED_DATE = -1  # the style of a date that was text in its file
_TYPED_DATE_FORMAT = "yyyy-mm-dd"
ERRORS = frozenset(["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#VALUE!"])
_is_date_format = lru_cache(maxsize=1024)(formats.is_date)


class Truth(Enum):
    """This is TRUE or FALSE, which Python's own would take for 1 and 0."""

    FALSE = False
    TRUE = True


_TRUTHS = {"TRUE": Truth.TRUE, "TRUE()": Truth.TRUE, "FALSE": Truth.FALSE, "FALSE()": Truth.FALSE}
_DATA_TABLES = ("TABLE(", "MULTIPLE.OPERATIONS(")

# A date is its number, counted from 1900, and its style says that it is one.
Content: TypeAlias = float | str | Truth | CellError | Special | None


class PlacedFormula(NamedTuple):
    """This is a formula's text, and the cell for which it was written. Other cells may share it."""

    text: str
    row: int
    column: int


@dataclass
class Column:
    """A column has an item for each row of its grid."""

    values: list[Content]
    styles: list[int]
    formulas: dict[int, PlacedFormula] = field(default_factory=dict)  # by position


@dataclass(eq=False)
class Grid:
    """A grid has the rows and the columns of a sheet that hold something. A position counts those rows."""

    sheet: Sheet
    row_numbers: list[int] = field(default_factory=list)
    filled: list[frozenset[int]] = field(default_factory=list)  # each row's columns that hold something
    columns: dict[int, Column] = field(default_factory=dict)  # by number, from the left

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def height(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def uncached(self) -> int:
        """Gives the number of formulas that have no stored result."""
        return sum(column.values.count(UNCACHED) for column in self.columns.values() if column.formulas)

    @property
    def formula_count(self) -> int:
        return sum(len(column.formulas) for column in self.columns.values())

    def without_results(self) -> Grid:
        """Returns the grid as a program that stores no results would have saved it."""
        columns = {}
        for number, column in self.columns.items():
            values = list(column.values)
            for position in column.formulas:
                values[position] = UNCACHED
            columns[number] = replace(column, values=values)
        return replace(self, columns=columns)

    def is_covered(self, position: int, column: int) -> bool:
        """Returns whether a cell lies unseen in a merged area."""
        row = self.row_numbers[position]
        return any(area.contains(row, column) and area[:2] != (row, column) for area in self._merged)

    @cached_property
    def _merged(self) -> list[Area]:
        return self.sheet.obstacles().merged

    def address(self, position: int, column: int) -> str:
        """Returns a cell's address, such as B7."""
        return f"{letters(column)}{self.row_numbers[position]}"

    def number_format(self, position: int, column: int) -> str:
        """Returns a cell's number format."""
        style = self.columns[column].styles[position]
        return _TYPED_DATE_FORMAT if style == TYPED_DATE else self.sheet.number_format(style)

    def value(self, position: int, column: int) -> Value:
        """Returns a cell's value as the rest of pctdiff knows it."""
        content = self.columns[column].values[position]
        if isinstance(content, Truth):
            return bool(content.value)
        if isinstance(content, float) and _is_date_format(self.number_format(position, column)):
            return DateSerial(content)
        return content


def read_grid(sheet: Sheet) -> Grid:
    """Returns all of a sheet's cells. Empty text counts as no value."""
    reader = _GridReader(sheet)
    for batch in sheet.batches():
        reader.add(batch)
    return reader.finished()


class _GridReader:
    def __init__(self, sheet: Sheet) -> None:
        self._grid = Grid(sheet)
        self._shared: dict[int, tuple[Formula, PlacedFormula]] = {}  # by the identity of the first

    def add(self, batch: RowBatch) -> None:
        """Takes in the rows of a batch that hold something."""
        grid = self._grid
        filled = list(batch.filled)
        columns = self._columns_of(batch, filled)
        self._check_size(len(grid.columns.keys() | columns.keys()), grid.height + sum(map(bool, filled)))
        if not all(filled):
            columns = {number: _without_empty_rows(column, filled) for number, column in columns.items()}
        start = grid.height
        grid.row_numbers += compress(batch.row_numbers, filled)
        grid.filled += filter(None, filled)
        for number, column in columns.items():
            whole = grid.columns.setdefault(number, Column([], []))
            _pad(whole, start)
            whole.values += column.values
            whole.styles += column.styles
            whole.formulas.update((start + offset, formula) for offset, formula in column.formulas.items())

    def finished(self) -> Grid:
        """Returns the grid, with its columns in order and equally long."""
        grid = self._grid
        grid.columns = {
            number: grid.columns[number] for number in sorted(set[int]().union(*set(grid.filled)))
        }
        for column in grid.columns.values():
            _pad(column, grid.height)
        return grid

    def _columns_of(self, batch: RowBatch, filled: list[frozenset[int]]) -> dict[int, Column]:
        """Returns a batch's columns, and takes the cells with empty text out of `filled`."""
        numbers = sorted(set[int]().union(*set(filled)))
        self._check_size(len(numbers), len(filled))
        stored = {number: batch.column(number) for number in numbers}
        formulas = sorted(
            (offset, number, formula)
            for number, cells in stored.items()
            for offset, formula in cells.formulas.items()
        )
        columns = {
            number: Column(self._contents(cells.values), cells.styles) for number, cells in stored.items()
        }
        for offset, number, formula in formulas:
            if not _is_a_constant(formula):
                columns[number].formulas[offset] = self._placed(formula, batch.row_numbers[offset], number)
            elif columns[number].values[offset] is UNCACHED:
                columns[number].values[offset] = _constant(formula)
        for number, column in columns.items():
            for offset in _empty_texts(column.values):
                column.values[offset] = None
                if offset not in column.formulas:
                    filled[offset] -= {number}
        return columns

    def _contents(self, values: Sequence[Value]) -> list[Content]:
        if set(map(type, values)).isdisjoint((DateSerial, bool)):
            return list(values)  # type: ignore[arg-type]
        counts_from_1904 = self._grid.sheet.counts_from_1904
        return [_content(value, counts_from_1904) for value in values]

    def _placed(self, formula: Formula, row: int, column: int) -> PlacedFormula:
        """Returns a formula with its place. A shared one's text belongs to the first cell that has it."""
        own = PlacedFormula(formula.text, row, column)
        if not formula.shared:
            return own
        return self._shared.setdefault(id(formula), (formula, own))[1]

    def _check_size(self, width: int, height: int) -> None:
        if width * height > MOST_CELLS:
            cause = f'the sheet "{self._grid.name}" spans over {MOST_CELLS:,} cells, too many to compare.'
            raise refusal("too-large", cause, "Split it, or name the other sheets with --sheet.")


def _content(value: Value, counts_from_1904: bool) -> Content:
    if isinstance(value, DateSerial):
        return value.from_1900(counts_from_1904).serial
    return Truth(value) if isinstance(value, bool) else value


def _is_a_constant(formula: Formula) -> bool:
    """Returns whether a formula is how LibreOffice saves a typed TRUE, FALSE or error.

    A data table counts too: Excel saves it without a text, so only its values can be compared.
    """
    text = formula.text
    if text.startswith(_DATA_TABLES) or not (text or formula.shared):
        return True
    return text in _TRUTHS or text in ERRORS


def _constant(formula: Formula) -> Content:
    if formula.text in ERRORS:
        return CellError(formula.text)
    return _TRUTHS.get(formula.text, UNCACHED)


def _empty_texts(values: list[Content]) -> Iterator[int]:
    if "" in values:
        yield from (offset for offset, value in enumerate(values) if value == "")


def _without_empty_rows(column: Column, filled: Sequence[frozenset[int]]) -> Column:
    kept = {offset: index for index, offset in enumerate(compress(range(len(filled)), filled))}
    formulas = {kept[offset]: formula for offset, formula in column.formulas.items() if offset in kept}
    return Column(list(compress(column.values, filled)), list(compress(column.styles, filled)), formulas)


def _pad(column: Column, height: int) -> None:
    missing = height - len(column.values)
    column.values += [None] * missing
    column.styles += [0] * missing
