"""Finds each row's line in a table of limits, as the formulas will."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from pctdiff.errors import ignoring, refusal
from pctdiff.options.limit_table import LimitTable
from pctdiff.regions.headers import label
from pctdiff.regions.region import Region
from pctdiff.regions.top_rows import ColumnMatch, listed
from pctdiff.values.cells import CellError
from pctdiff.xlsx.model import UNCACHED, DateSerial, Value

NO_LINE, UNKNOWN_LINE, ERROR_LINE = 0, -1, -2
Key: TypeAlias = tuple[str, ...]  # a text for each key column, as compared; empty for any
_BRACKETS_AT_THE_END = re.compile(r"\s*[(\[][^()\[\]]*[)\]]$")


def keys_of(table: LimitTable, data: ColumnMatch) -> dict[int, int | str]:
    """Returns what each key column of the table is held against: a column of the data, or a header.

    It is the compared column's header where the table lists headers, as when each analyte has a column.
    """
    keys: dict[int, int | str] = {}
    for own, name in table.names.items():
        with ignoring("no-column"):
            if data.top.has_header(name, data.header):
                keys[own] = data.top.column(name, data.header)
    for own, name in table.names.items():
        if own not in keys and (header := _header_key(table, own, data)):
            return dict(sorted((keys | {own: header}).items()))
        if own not in keys and table.is_from_recipe:
            keys[own] = data.top.column(name, data.header)
    if not keys and (table.names or len(table.rows) > 1):
        names = listed([*table.names.values()])
        cause = f"the data has none of the other columns of the table of limits: {names}."
        raise refusal("bad-limits", cause, "Head its key columns as the data's are headed.")
    return keys


def key_columns(table: LimitTable, data: ColumnMatch) -> tuple[int, ...]:
    """Returns the data's columns by which limits are looked up."""
    return tuple(key for key in keys_of(table, data).values() if isinstance(key, int))


def header_spellings(data: ColumnMatch) -> set[str]:
    """Returns all that a table may call the data's columns, as keys are compared."""
    return {as_compared(text) for name in _headers(data).values() for text in _shorter(name)}


def _headers(data: ColumnMatch) -> Mapping[int, str]:
    return data.top.labels(data.header or data.top.header)


def _header_key(table: LimitTable, column: int, data: ColumnMatch) -> str:
    """Returns the compared header as a column of the table has it, or nothing if that lists no headers."""
    entries = {as_compared(row.get(column)) for row in table.rows.values()} - {""}
    labels = _headers(data)
    own = [text for value in data.values for text in _shorter(labels.get(value, ""))]
    if not own or entries.isdisjoint(header_spellings(data)):
        return ""
    return next((text for text in own if as_compared(text) in entries), own[0])


def _shorter(header: str) -> list[str]:
    """Returns a header, and what is left as each of its last brackets goes: Lead (ug/L), and Lead."""
    spellings = []
    while header and header not in spellings:
        spellings.append(header)
        header = _BRACKETS_AT_THE_END.sub("", header)
    return spellings


@dataclass(frozen=True, eq=False)
class TableIndex:
    """An index finds the lines of a table of limits by their keys."""

    table: LimitTable
    keys: Mapping[int, int | str]  # as from `keys_of`
    data_headers: Collection[str] = ()  # as from `header_spellings`

    @property
    def columns(self) -> list[int]:
        """Returns the data's columns among the keys."""
        return [key for key in self.keys.values() if isinstance(key, int)]

    def is_for_another_column(self, key: Key) -> bool:
        """Returns whether a line names the header of a column of the data that is not compared here."""
        for text, own in zip(key, self.keys.values(), strict=True):
            if isinstance(own, str) and text in self.data_headers and text != as_compared(own):
                return True
        return False

    @cached_property
    def line_by_key(self) -> dict[Key, int]:
        """Returns the number of the first row that has each key."""
        lines: dict[Key, int] = {}
        rows = self.table.rows
        limits = self.table.limits.values()
        for number, row in rows.items():
            key = self.key_of(row)
            if not any(key) and row.keys().isdisjoint(limits):
                continue
            earlier = rows[lines.setdefault(key, number)]
            if any(row.get(column) != earlier.get(column) for column in limits):
                name = ", ".join(label(row.get(column)) or "any" for column in self.keys)
                cause = f'the table of limits has two rows for "{name}", with different limits.'
                way_out = "Remove one, or give the data the column that tells them apart."
                raise refusal("bad-limits", cause, way_out)
        return lines

    @cached_property
    def patterns(self) -> list[tuple[bool, ...]]:
        """Returns which keys the lines fill, the closest first: more keys, then those further left."""
        patterns = {tuple(map(bool, key)) for key in self.line_by_key}
        return sorted(patterns, key=lambda pattern: (sum(pattern), pattern), reverse=True)

    @cached_property
    def has_gaps(self) -> bool:
        """Returns whether rows that are no line, or repeat one, stand among the lines."""
        return len(self.line_by_key) <= max(self.table.rows) - min(self.table.rows)

    def lines(self, region: Region, rows: range) -> list[int]:
        """Returns the number of each row's line, or else NO_LINE, UNKNOWN_LINE or ERROR_LINE."""
        keys = self.key_cells(region, rows)
        by_key = {key: self.line(key) for key in set(keys)}
        return [by_key[key] for key in keys]

    def key_of(self, row: Mapping[int, Value]) -> Key:
        """Returns the key of one of the table's rows."""
        return tuple(as_compared(row.get(column)) for column in self.keys)

    def rank(self, key: Key) -> int:
        """Returns the place of a line's pattern among all, which is 0 for the closest."""
        return self.patterns.index(tuple(map(bool, key)))

    def key_cells(self, region: Region, rows: range) -> list[tuple[Value, ...]]:
        """Returns what each of the data's rows holds in the key columns."""
        columns = [
            [key] * len(rows)
            if isinstance(key, str)
            else region.scan.columns[key].values(rows.start, rows.stop)
            for key in self.keys.values()
        ]
        return list(zip(*columns, strict=True)) if columns else [()] * len(rows)

    def line(self, cells: Sequence[Value]) -> int:
        """Returns what `lines` does, for one row's key cells."""
        if UNCACHED in cells:
            return UNKNOWN_LINE
        if any(isinstance(cell, CellError) for cell in cells):
            return ERROR_LINE
        texts = list(map(as_compared, cells))
        for pattern in self.patterns:
            key = tuple(text if is_filled else "" for text, is_filled in zip(texts, pattern, strict=True))
            if key in self.line_by_key:
                return self.line_by_key[key]
        return NO_LINE


def as_compared(cell: Value) -> str:
    """Returns what TRIM makes of a cell, in one letter case."""
    if isinstance(cell, CellError):
        return "\0"  # equal to nothing
    if cell is None:
        return ""
    if isinstance(cell, DateSerial):
        cell = cell.serial
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return " ".join(filter(None, text.split(" "))).lower()
