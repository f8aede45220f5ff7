"""From the names and letters that a user gave to columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from pctdiff.errors import Message, WorkbookError, message, refusal
from pctdiff.options.kinds import nearest
from pctdiff.regions import headers
from pctdiff.regions.headers import normalise_name
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Row, Sheet, StoredCell, Table
from pctdiff.xlsx.references import Area, column_number, letters

WHOLE_SHEET = Area(1, 1, size_caps.ROWS, size_caps.COLUMNS)
WHOLE_COLUMN = re.compile(r"\$?([A-Za-z]{1,3}):\$?\1", re.IGNORECASE)
_LETTERS = re.compile(r"[A-Za-z]{1,3}")
_LISTED = 30


class ColumnMatch(NamedTuple):
    top: TopRows
    header: int | None  # None if the columns were given by letter, and the header is still to be found
    columns: tuple[int, ...]
    specs: Sequence[str] = ()
    value_count: int = 2  # the last columns hold the values; those before them are keys
    is_by_letter: bool = False

    @property
    def values(self) -> tuple[int, ...]:
        return self.columns[-self.value_count :]


class TopRows:
    """The top of a sheet or of a block, in which columns are looked up. `header_rows` if they are known."""

    def __init__(
        self,
        rows: dict[int, Row],
        header_rows: Sequence[int] = (),
        tables: Sequence[Table] = (),
        area: Area = WHOLE_SHEET,
    ) -> None:
        self.rows, self.header_rows, self._tables, self.area = rows, header_rows, tables, area
        # Each of hundreds of pairs asks the same of these rows.
        self.labels, self.names = cache(partial(headers.labels, rows)), cache(self._names)
        self.rows_with_words, self.columns_in = cache(self._rows_with_words), cache(self._columns_in)
        self._index = cache(self._make_index)

    @classmethod
    def of(cls, sheet: Sheet, header: int | None = None, area: Area = WHOLE_SHEET) -> TopRows:
        rows = headers.read_top(sheet, header, area)
        tables = [table for table in sheet.tables if table.area.meets(area)]
        for table in tables:
            if table.has_header and table.area.top not in rows and table.area.top >= area.top:
                rows[table.area.top] = dict(enumerate(map(StoredCell, table.headers), table.area.left))
        return cls(rows, [header] if header else (), tables, area)

    @cached_property
    def header(self) -> int | None:
        return self.header_rows[-1] if self.header_rows else headers.guess_header(self.rows, self._tables)

    def find(self, specs: Sequence[str], value_count: int = 2) -> ColumnMatch:
        """Columns that share a header row. A header wins over a letter."""
        best: tuple[int, dict[str, list[int]]] | None = None
        for number in self.header_rows or sorted(self.rows):
            named = {spec: found for spec in specs if (found := self._named(spec, number))}
            if named and not self._may_be_data(number, named, specs):
                best = (number, named) if best is None or len(named) > len(best[1]) else best
                if len(named) == len(set(specs)):
                    break
        header, named = best or (self.header if self.header_rows else None, {})
        columns = tuple(self._single(spec, named.get(spec, []), header) for spec in specs)
        return ColumnMatch(self, header, columns, specs, value_count, not named)

    def column(self, spec: str, header: int | None) -> int:
        """One more column, once the header row is known."""
        return self._single(spec, self._headed(spec, header), header or self.header)

    def is_header(self, name: str) -> bool:
        """In any row that may be the header."""
        found = ((number, self._named(name, number)) for number in self.header_rows or self.rows)
        return any(x and not self._may_be_data(number, {name: x}, [name]) for number, x in found)

    def has_header(self, name: str, header: int | None) -> bool:
        return bool(self._headed(name, header))

    def _names(self, header: int | None) -> dict[int, str]:
        own = self.labels(header)
        below = (row for number, row in self.rows.items() if number > (header or 0))
        filled = {column for row in below for column, cell in row.items() if cell.value is not None}
        return {
            c: name for c, name in headers.column_names(self.rows, header).items() if c in own or c in filled
        }

    def _rows_with_words(self, column: int) -> set[int]:
        cells = ((number, headers.value_at(self.rows, number, column)) for number in self.rows)
        return {number for number, x in cells if type(x) is not float and headers.could_head(x)}

    def _columns_in(self, numbers: frozenset[int]) -> set[int]:
        return {column for number in numbers for column in self.rows[number]}

    def missing(self, spec: str, header: int | None) -> Message:
        names = [name for name in self.names(header or self.header).values() if name]
        cause = f'there is no column "{spec}".{nearest(spec, names)}'
        if not names:
            return message("no-column", f"{cause} No headers were found.", "Give a letter, or --header-row.")
        return message("no-column", f"{cause} The headers are {listed(names)}.")

    def _headed(self, spec: str, header: int | None) -> list[int]:
        """It may be named in another row of the header."""
        header = header or self.header or 0
        below = [] if headers.has_numbers(self.rows.get(header + 1, {})) else [header + 1]
        numbers = [header, *below, *range(header - 1, header - headers.MOST_HEADER_ROWS, -1)]
        return next(filter(None, (self._named(spec, number) for number in numbers)), [])

    def _named(self, spec: str, number: int) -> list[int]:
        if WHOLE_COLUMN.fullmatch(spec.strip()):
            return []
        return self._index(number).get(normalise_name(spec), [])

    def _make_index(self, number: int) -> dict[str, list[int]]:
        """What each name means: columns by their own label, else with the nearest above, else with any."""
        own, nearest_group, any_group = (dict[str, list[int]]() for _ in range(3))
        for column, texts in headers.stacked_labels(self.rows, number).items():
            names = list(map(normalise_name, headers.spellings(texts)))
            own.setdefault(normalise_name(texts[0]), []).append(column)
            nearest_group.setdefault(names[0], []).append(column)
            for name in set(names):
                any_group.setdefault(name, []).append(column)
        return {name: columns for name, columns in (any_group | nearest_group | own).items() if name}

    def _may_be_data(self, number: int, named: dict[str, list[int]], specs: Sequence[str]) -> bool:
        """A cell that reads "B" or "mg/L" below the header is a value, not a header."""
        telling = len(named) == len(set(specs)) and any(len(spec.strip()) > 1 for spec in named)
        return not telling and not self.header_rows and number > (self.header or 0)

    def _single(self, spec: str, named: list[int], header: int | None) -> int:
        if len(named) > 1:
            choices = " or ".join(f"{letters(column)}:{letters(column)}" for column in named)
            cause = f'columns {" and ".join(map(letters, named))} are each headed "{spec}".'
            raise refusal("several-columns", cause, f"Give the letter: {choices}.")
        if named:
            return named[0]
        column = letter_column(spec) or 0
        widest = max((column for row in self.rows.values() for column in row), default=0)
        # "Old" is a column letter too, but far more likely a header that is not there.
        if column in self.area.columns and (column <= widest or ":" in spec or len(spec.strip()) == 1):
            return column
        raise WorkbookError(self.missing(spec, header))


def letter_column(spec: str) -> int | None:
    whole = WHOLE_COLUMN.fullmatch(spec.strip())
    name = whole[1] if whole else spec.strip()
    column = column_number(name) if _LETTERS.fullmatch(name) else 0
    return column if 0 < column <= size_caps.COLUMNS else None


def listed(names: Sequence[str]) -> str:
    return ", ".join(f'"{name[:40]}"' for name in names[:_LISTED]) + ", …" * (len(names) > _LISTED)
