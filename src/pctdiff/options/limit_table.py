"""A table of limits gives limits by the values in other columns. It is a sheet, a file or in a recipe."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pctdiff.pass_rule.rule import LIMITS
from pctdiff.values.units import Unit
from pctdiff.xlsx.model import Value

HEADERS = {key: test.table_header for key, test in LIMITS.items()}
LIMITS_IN_AMOUNTS = tuple(key for key, test in LIMITS.items() if not test.is_percent)
NONE = "none"  # no such limit, whatever the flag
_LONGEST_WORD = 100


@dataclass(frozen=True, eq=False)
class LimitTable:
    """A table of limits has a line for each analyte, part or other key."""

    names: Mapping[int, str]  # the headers of the columns that may be keys
    limits: Mapping[str, int]  # the column of each kind of limit
    rows: Mapping[int, Mapping[int, Value]]  # by number. A limit is a float (20 is 20%), NONE or 2*RL.
    sheet: str = ""  # where the workbook's formulas find it; empty until that is settled
    in_percent_format: frozenset[str] = frozenset()  # the kinds of limit that have it on that sheet
    is_from_recipe: bool = False
    unheaded: Sequence[str] = ()  # such as "column D": those that hold more than remarks, under no header
    units: Mapping[str, frozenset[Unit]] = field(default_factory=dict)  # that each kind of limit is shown in
    marks: frozenset[str] = frozenset()  # such as n/a, which stand on that sheet for a blank
    cells: Mapping[str, str] = field(default_factory=dict)  # where each multiple was first typed
    # The columns that names in multiples stand for, where they differ.
    columns_meant: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def by_one_column(cls, by: str, entries: Mapping[str, Mapping[str, float | str]]) -> LimitTable:
        kinds = [key for key in LIMITS if any(key in entry for entry in entries.values())]
        columns = {key: column for column, key in enumerate(kinds, 2)}
        rows: dict[int, dict[int, Value]] = {}
        for number, (name, entry) in enumerate(entries.items(), 2):
            rows[number] = {1: name, **{columns[key]: limit for key, limit in entry.items()}}
        return cls({1: by}, columns, rows, is_from_recipe=True)

    @property
    def kinds(self) -> list[str]:
        """Returns the kinds of limit that some row gives."""
        return [
            key for key, column in self.limits.items() if any(column in row for row in self.rows.values())
        ]

    def words(self, key: str) -> list[str]:
        """Returns the texts among one kind of limit: NONE, and multiples of the data's columns."""
        cells = (row.get(self.limits[key]) for row in self.rows.values())
        return list(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))

    def multiples(self, key: str) -> list[str]:
        return [word for word in self.words(key) if word != NONE]

    def grid(self) -> list[list[Value]]:
        """Returns the header and the rows of a copy."""
        columns = [*self.names, *self.limits.values()]
        header: list[Value] = [*self.names.values(), *(HEADERS[key] for key in self.limits)]
        return [header, *([row.get(column) for column in columns] for row in self.rows.values())]

    def copied_to(self, sheet: str) -> LimitTable:
        """Returns the table as it stands once `grid` is written to that sheet."""
        rows = {number: _filled(row) for number, row in enumerate(self.grid()[1:], 2)}
        names = dict(enumerate(self.names.values(), 1))
        limits = {key: column for column, key in enumerate(self.limits, len(names) + 1)}
        copy = replace(self, names=names, limits=limits, rows=rows, sheet=sheet)
        return replace(copy, in_percent_format=frozenset(), marks=frozenset())


def _filled(row: Sequence[Value]) -> dict[int, Value]:
    return {column: cell for column, cell in enumerate(row, 1) if cell is not None}


def as_word(text: str) -> str | None:
    """Returns a limit that is no number as a table keeps it, or None if a formula could not look for it."""
    word = " ".join(filter(None, text.split(" ")))
    if word.lower() == NONE:
        return NONE
    is_plain = len(word) <= _LONGEST_WORD and word.isprintable() and '"' not in word and "_x" not in word
    return word if is_plain and any(character.isalpha() for character in word) else None
