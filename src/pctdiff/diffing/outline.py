"""Finds the headers of a sheet's tables. A header is two or more texts, dates or years in a row."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from pctdiff.diffing.grid import Grid
from pctdiff.diffing.sections import Sections
from pctdiff.xlsx.model import UNCACHED

_YEARS = range(1900, 2101)
_TOP_ROWS = 30  # the main header is among these
_MOST_HEADER_ROWS = 3  # one above another


class Outline:
    """An outline knows a grid's headers and sections. All rows are given by their positions."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._names: dict[int, dict[int, str]] = {}

    @cached_property
    def header_rows(self) -> list[int]:
        """Gives the header of each table. Of several rows above one another, that is the lowest."""
        rows: list[int] = []
        for start in self._table_starts():
            if self._may_be_header(start) and not (rows and start <= rows[-1]):
                row = self._lowest_header_row(start)
                if not rows or self._stands_over_numbers(row) or self._is_wider(row, rows[-1]):
                    rows.append(row)
        return rows

    @cached_property
    def main_header(self) -> int | None:
        """Gives the widest header near the top, which names the sheet's columns."""
        near_top = [row for row in self.header_rows if row < _TOP_ROWS]
        return max(near_top, key=lambda row: len(self.grid.filled[row]), default=None)

    @property
    def body(self) -> range:
        """Gives the rows below the main header."""
        return range(0 if self.main_header is None else self.main_header + 1, self.grid.height)

    @cached_property
    def sections(self) -> Sections:
        return Sections(self.grid, self.header_rows, self._lone_texts)

    def is_lone_text(self, row: int) -> bool:
        """Returns whether a row holds one text and nothing else, as a title, a heading or a note does."""
        filled = self.grid.filled[row]
        return len(filled) == 1 and isinstance(self.grid.columns[min(filled)].values[row], str)

    def column_name(self, column: int, row: int | None = None) -> str:
        """Returns a column's header in the table that holds a row, or else its main header."""
        index = -1 if row is None else bisect_right(self.header_rows, row) - 1
        header = self.main_header if row is None else self.header_rows[index] if index >= 0 else None
        if header is None:
            return ""
        if header not in self._names:
            self._names[header] = self._names_in(header)
        return self._names[header].get(column, "")

    def groups(self, header: int) -> dict[int, str]:
        """Returns for each column the label above its header. One holds until the next begins."""
        above = header - 1
        if above < 0 or not self._follows_directly(header) or not self._may_be_header(above):
            return {}
        groups = {}
        group = ""
        for column in self.grid.columns:
            group = self.grid.text(above, column) or group
            groups[column] = group
        return groups

    def _names_in(self, header: int) -> dict[int, str]:
        groups = self.groups(header)
        return {
            column: f"{groups.get(column, '')} {self.grid.text(header, column)}".strip()
            for column in self.grid.filled[header]
        }

    @cached_property
    def _lone_texts(self) -> list[int]:
        if all(len(filled) > 1 for filled in set(self.grid.filled)):
            return []
        return [row for row in range(self.grid.height) if self.is_lone_text(row)]

    def _table_starts(self) -> list[int]:
        """Returns the first row, and those that follow an empty row or a lone text."""
        numbers = self.grid.row_numbers
        starts = {0, *(row + 1 for row in self._lone_texts)}
        if numbers and numbers[-1] - numbers[0] >= len(numbers):
            starts.update(row for row in range(1, len(numbers)) if not self._follows_directly(row))
        return sorted(starts - {len(numbers)})

    def _follows_directly(self, row: int) -> bool:
        return self.grid.row_numbers[row] == self.grid.row_numbers[row - 1] + 1

    def _lowest_header_row(self, start: int) -> int:
        """Returns the last of the header rows from `start` on, if numbers follow them, and else `start`."""
        last = min(start + _MOST_HEADER_ROWS, self.grid.height) - 1
        row = start
        while row < last and self._follows_directly(row + 1) and self._is_lower_header(row + 1):
            row += 1
        return row if self._stands_over_numbers(row) else start

    def _is_lower_header(self, row: int) -> bool:
        return self._may_be_header(row) and self._is_wider(row, row - 1)

    def _is_wider(self, row: int, other: int) -> bool:
        return len(self.grid.filled[row]) > len(self.grid.filled[other])

    def _may_be_header(self, row: int) -> bool:
        filled = self.grid.filled[row]
        if len(filled) < 2 or any(self._amounts(row)):
            return False
        values = [self.grid.columns[column].values[row] for column in filled]
        # Dates that formulas work out may have no stored results. Then the first is typed.
        return UNCACHED not in values or any(type(value) is float for value in values)

    def _stands_over_numbers(self, row: int) -> bool:
        below = range(row + 1, min(row + 1 + _MOST_HEADER_ROWS, self.grid.height))
        return any(column in self.grid.filled[row] for other in below for column in self._amounts(other))

    def _amounts(self, row: int) -> Iterator[int]:
        """Yields the columns in which a row has a number that is neither a date nor a year."""
        for column in self.grid.filled[row]:
            value = self.grid.value(row, column)
            if type(value) is float and not (value.is_integer() and int(value) in _YEARS):
                yield column
