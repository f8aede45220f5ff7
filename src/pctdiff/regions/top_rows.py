"""Looks up the columns that a user gave by name or by letter."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from pctdiff.errors import Message, WorkbookError, message, refusal
from pctdiff.options.kinds import nearest
from pctdiff.regions import headers
from pctdiff.regions.header_rows import guess_header
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.shown_dates import short_dates
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import DateSerial, Row, Sheet, StoredCell, Table
from pctdiff.xlsx.references import Area, column_number, letters

WHOLE_SHEET = Area(1, 1, size_caps.ROWS, size_caps.COLUMNS)
WHOLE_COLUMN = re.compile(r"\$?([A-Za-z]{1,3}):\$?\1", re.IGNORECASE)
_LETTERS = re.compile(r"[A-Za-z]{1,3}")
_MOST_LISTED = 30


class ColumnMatch(NamedTuple):
    """A match has the columns that some names or letters stand for, and the row of the names."""

    top: TopRows
    header: int | None  # None if the columns were given by letter, and the header is still to be found
    columns: tuple[int, ...]
    specs: Sequence[str] = ()
    value_count: int = 2  # the last columns hold the values; those before them are keys
    is_by_letter: bool = False

    @property
    def values(self) -> tuple[int, ...]:
        return self.columns[-self.value_count :]

    @property
    def likely_header(self) -> int | None:
        """Returns the row in which the names were found, or else the row that looks like the header."""
        return self.header or self.top.header


class TopRows:
    """Holds the first rows of a sheet or of a block, in which columns are looked up."""

    def __init__(
        self,
        rows: dict[int, Row],
        header_rows: Sequence[int] = (),
        tables: Sequence[Table] = (),
        area: Area = WHOLE_SHEET,
    ) -> None:
        """`header_rows` is empty unless the header's rows are known."""
        self.rows = rows
        self.header_rows = header_rows
        self.area = area
        self._tables = tables
        # Each of thousands of columns asks the same of these rows.
        self.labels = cache(partial(headers.labels, rows))
        self.stacked_labels = cache(partial(headers.stacked_labels, rows))
        self.names = cache(self._names)
        self.rows_with_words = cache(self._rows_with_words)
        self.columns_in = cache(self._columns_in)
        self._columns_by_name = cache(self._index_names)
        self._naming_rows = cache(self._find_naming_rows)

    @classmethod
    def of(cls, sheet: Sheet, header: int | None = None, area: Area = WHOLE_SHEET) -> TopRows:
        """Reads the first rows of an area, and the headers of the Excel tables further down in it."""
        rows = headers.read_top(sheet, header, area)
        tables = [table for table in sheet.tables if table.area.meets(area)]
        for table in tables:
            if table.has_header and table.area.top not in rows and table.area.top >= area.top:
                names = enumerate(table.headers, table.area.left)
                rows[table.area.top] = {column: StoredCell(name) for column, name in names}
        return cls(rows, [header] if header else (), tables, area)

    @cached_property
    def header(self) -> int | None:
        """Returns the header's last row, as given or as guessed."""
        if self.header_rows:
            return self.header_rows[-1]
        return guess_header(self.rows, self._tables)

    def find(self, specs: Sequence[str], value_count: int = 2) -> ColumnMatch:
        """Returns the columns from the first row that names the most of them. A header wins over a letter."""
        header = self.header if self.header_rows else None
        best: dict[str, list[int]] = {}
        for number in self.header_rows or sorted(self.rows):
            named = {spec: self._named(spec, number) for spec in specs if self._named(spec, number)}
            if len(named) > len(best) and not self._may_be_data(number, named, specs):
                header = number
                best = named
                if len(named) == len(set(specs)):
                    break
        columns = tuple(self._single(spec, best.get(spec, []), header) for spec in specs)
        return ColumnMatch(self, header, columns, specs, value_count, is_by_letter=not best)

    def column(self, spec: str, header: int | None) -> int:
        """Returns one more column, once the header row is known."""
        return self._single(spec, self._headed(spec, header), header or self.header)

    def means_only(self, spec: str, header: int | None, column: int) -> bool:
        """Returns whether a name or a letter stands for this column and no other."""
        named = self._headed(spec, header)
        if named:
            return named == [column]
        return self._by_letter(spec) == column

    def is_letter(self, spec: str, header: int | None) -> bool:
        """Returns whether a text is taken for a column's letter, and not for a name."""
        return not self._headed(spec, header) and self._by_letter(spec) is not None

    def is_header(self, name: str) -> bool:
        """Returns whether the name stands in any row that may be the header."""
        for number in self.header_rows or self.rows:
            columns = self._named(name, number)
            if columns and not self._may_be_data(number, {name: columns}, [name]):
                return True
        return False

    def has_header(self, name: str, header: int | None) -> bool:
        """Returns whether the name stands in this header."""
        return bool(self._headed(name, header))

    def missing(self, spec: str, header: int | None) -> Message:
        """Returns the message that there is no such column, with the headers that there are."""
        names = [name for name in self.names(header or self.header).values() if name]
        cause = f'there is no column "{spec}".{nearest(spec, names)}'
        if not names:
            return message("no-column", f"{cause} No headers were found.", "Give a letter, or --header-row.")
        return message("no-column", f"{cause} The headers are {listed(names)}.")

    def _names(self, header: int | None) -> dict[int, str]:
        """Returns the name of each column that has a label of its own or something below the header."""
        in_use = set(self.labels(header))
        for number, row in self.rows.items():
            if number > (header or 0):
                in_use.update(column for column, cell in row.items() if cell.value is not None)
        names = headers.column_names(self.rows, header)
        return {column: name for column, name in names.items() if column in in_use}

    def _rows_with_words(self, column: int) -> set[int]:
        """Returns the numbers of the rows in which a column holds words, a date, or a year as text."""
        cells = {number: headers.value_at(self.rows, number, column) for number in self.rows}
        return {
            number for number, cell in cells.items() if type(cell) is not float and headers.could_head(cell)
        }

    def _columns_in(self, numbers: frozenset[int]) -> set[int]:
        return {column for number in numbers for column in self.rows[number]}

    @cached_property
    def _last_column(self) -> int:
        return max((column for row in self.rows.values() for column in row), default=0)

    def _headed(self, spec: str, header: int | None) -> list[int]:
        """Returns the columns of that name, which may stand in another row of the header."""
        for number in self._naming_rows(header or self.header or 0):
            columns = self._named(spec, number)
            if columns:
                return columns
        return []

    def _find_naming_rows(self, header: int) -> list[int]:
        """Returns the rows that may name a column: the header, one of words below it, and those above."""
        numbers = [header]
        if not headers.has_numbers(self.rows.get(header + 1, {})):
            numbers.append(header + 1)
        numbers.extend(header - up for up in range(1, headers.MOST_HEADER_ROWS))
        return numbers

    def _named(self, spec: str, number: int) -> list[int]:
        """Returns the columns of that name, if the row of that number is the header."""
        if WHOLE_COLUMN.fullmatch(spec.strip()):
            return []
        return self._columns_by_name(number).get(normalise_name(spec), [])

    def _index_names(self, number: int) -> dict[str, list[int]]:
        """Returns what each name means. A date goes by its ISO spelling, and by what it shows."""
        index = _columns_by_spelling(headers.stacked_labels(self.rows, number))
        above = range(number - headers.MOST_HEADER_ROWS + 1, number + 1)
        if not any(
            isinstance(cell.value, DateSerial) for up in above for cell in self.rows.get(up, {}).values()
        ):
            return index
        shown_rows = headers.as_shown(self.rows, number, keeps_dates_apart=False)
        as_shown = _columns_by_spelling(headers.stacked_labels(shown_rows, number))
        return _columns_by_short_date(self.rows.get(number, {})) | as_shown | index

    def _may_be_data(self, number: int, named: dict[str, list[int]], specs: Sequence[str]) -> bool:
        """Returns whether a row has the names by chance, as a "B" or a "mg/L" below the header may."""
        names_all = len(named) == len(set(specs))
        if names_all and any(len(spec.strip()) > 1 for spec in named):
            return False
        return not self.header_rows and number > (self.header or 0)

    def _single(self, spec: str, named: list[int], header: int | None) -> int:
        """Returns the one column of that name, or else of that letter."""
        if len(named) > 1:
            choices = " or ".join(whole_column(column) for column in named)
            cause = f'columns {" and ".join(map(letters, named))} are each headed "{spec}".'
            raise refusal("several-columns", cause, f"Give the letter: {choices}.")
        column = named[0] if named else self._by_letter(spec)
        if column is None:
            raise WorkbookError(self.missing(spec, header))
        return column

    def _by_letter(self, spec: str) -> int | None:
        column = letter_column(spec)
        if column is None or column not in self.area.columns:
            return None
        # "Old" is a column letter too, but far more likely a header that is not there.
        is_surely_letter = ":" in spec or len(spec.strip()) == 1
        return column if is_surely_letter or column <= self._last_column else None


def _columns_by_spelling(stacked: Mapping[int, Sequence[str]]) -> dict[str, list[int]]:
    """Returns what each name means: columns by their own label, else with the next above, else any."""
    by_own_label: dict[str, list[int]] = defaultdict(list)
    with_nearest_group: dict[str, list[int]] = defaultdict(list)
    with_any_group: dict[str, list[int]] = defaultdict(list)
    for column, texts in stacked.items():
        names = [normalise_name(name) for name in headers.spellings(texts)]
        by_own_label[normalise_name(texts[0])].append(column)
        with_nearest_group[names[0]].append(column)
        for name in set(names):
            with_any_group[name].append(column)
    index = {**with_any_group, **with_nearest_group, **by_own_label}
    index.pop("", None)
    return index


def _columns_by_short_date(row: Row) -> dict[str, list[int]]:
    """Returns the columns of the dates that each reader sees in their own way, by each of those ways."""
    index = defaultdict(list)
    for column, cell in row.items():
        moment = headers.moment_in(cell.value)
        if moment and isinstance(cell.value, DateSerial) and not cell.value.shown:
            for name in short_dates(moment):
                index[name].append(column)
    return dict(index)


def letter_column(spec: str) -> int | None:
    """Returns the number of the column that a text such as C or C:C stands for, if any."""
    whole = WHOLE_COLUMN.fullmatch(spec.strip())
    name = whole[1] if whole else spec.strip()
    if not _LETTERS.fullmatch(name):
        return None
    column = column_number(name)
    return column if 0 < column <= size_caps.COLUMNS else None


def whole_column(column: int) -> str:
    """Returns a text such as C:C, which no header can be taken for."""
    return f"{letters(column)}:{letters(column)}"


def listed(names: Sequence[str]) -> str:
    """Returns the first of the names for a message, quoted and with commas between."""
    quoted = [f'"{name[:40]}"' for name in names[:_MOST_LISTED]]
    if len(names) > _MOST_LISTED:
        quoted.append("…")
    return ", ".join(quoted)
