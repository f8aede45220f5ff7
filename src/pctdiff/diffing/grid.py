"""Holds a sheet's cells by column, in a form in which two versions can be compared with `==`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple, TypeAlias

from pctdiff.regions import headers, shown_dates
from pctdiff.values.cells import CellError
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED, DateSerial, Sheet, Special, Value
from pctdiff.xlsx.references import Area, letters

TYPED_DATE = -1  # the style of a date that was text in its file
_TYPED_DATE_FORMAT = "yyyy-mm-dd"


class Truth(Enum):
    """This is TRUE or FALSE, which Python's own would take for 1 and 0."""

    FALSE = False
    TRUE = True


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

    def at(self, positions: Iterable[int]) -> list[Content]:
        """Returns the values at some positions."""
        return list(map(self.values.__getitem__, positions))

    def only(self, positions: Sequence[int]) -> Column:
        """Returns the column of some of these cells."""
        formulas = {new: self.formulas[old] for new, old in enumerate(positions) if old in self.formulas}
        return Column(self.at(positions), [self.styles[old] for old in positions], formulas)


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

    def text(self, row: int, column: int) -> str:
        """Returns a cell as one line of text, with a date as the sheet shows it."""
        value = self.value(row, column)
        if moment := headers.moment_in(value):
            return shown_dates.shown(moment, self.number_format(row, column)) or headers.label(value)
        return headers.label(value)

    def first_text(self, row: int) -> str:
        """Returns the first cell of a row, as text."""
        return self.text(row, min(self.filled[row]))

    def part(self, rows: range, columns: range) -> Grid:
        """Returns the grid of what lies in some positions and columns."""
        shapes = set(self.filled[rows.start : rows.stop])
        inside = {filled: frozenset(column for column in filled if column in columns) for filled in shapes}
        kept = [row for row in rows if inside[self.filled[row]]]
        part = Grid(
            self.sheet, [self.row_numbers[row] for row in kept], [inside[self.filled[row]] for row in kept]
        )
        for number in sorted(set[int]().union(*set(part.filled))):
            part.columns[number] = self.columns[number].only(kept)
        return part

    def spans(self, row: int, column: int) -> bool:
        """Returns whether a cell, given by its numbers, lies between the first filled one and the last."""
        if not self.columns or not self.row_numbers[0] <= row <= self.row_numbers[-1]:
            return False
        return next(iter(self.columns)) <= column <= next(reversed(self.columns))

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
        if isinstance(content, float) and formats.is_date(self.number_format(position, column)):
            return DateSerial(content)
        return content
