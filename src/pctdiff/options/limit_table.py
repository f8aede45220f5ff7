"""A table of limits gives limits by the values in other columns. It is a sheet, a file or in a recipe."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pctdiff.pass_rule.rule import LIMITS
from pctdiff.values.units import Unit
from pctdiff.xlsx.model import Value

HEADERS = {key: test.table_header for key, test in LIMITS.items()}
LIMITS_IN_AMOUNTS = tuple(key for key, test in LIMITS.items() if not test.is_percent)


@dataclass(frozen=True, eq=False)
class LimitTable:
    names: Mapping[int, str]  # the headers of the columns that may be keys
    limits: Mapping[str, int]  # the column of each kind of limit
    rows: Mapping[int, Mapping[int, Value]]  # by number. A limit is a float, and 20 is 20%.
    sheet: str = ""  # where the workbook's formulas find it; empty until that is settled
    in_percent_format: bool = False  # of the percent limits on that sheet
    is_from_recipe: bool = False
    unheaded: Sequence[str] = ()  # such as "column D": those that hold more than remarks, under no header
    units: Mapping[str, frozenset[Unit]] = field(default_factory=dict)  # that each kind of limit is shown in

    @classmethod
    def by_one_column(cls, by: str, entries: Mapping[str, Mapping[str, float]]) -> LimitTable:
        kinds = [key for key in LIMITS if any(key in entry for entry in entries.values())]
        columns = {key: column for column, key in enumerate(kinds, 2)}
        rows: dict[int, dict[int, Value]] = {}
        for number, (name, entry) in enumerate(entries.items(), 2):
            rows[number] = {1: name, **{columns[key]: limit for key, limit in entry.items()}}
        return cls({1: by}, columns, rows, is_from_recipe=True)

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
        return replace(self, names=names, limits=limits, rows=rows, sheet=sheet, in_percent_format=False)


def _filled(row: Sequence[Value]) -> dict[int, Value]:
    return {column: cell for column, cell in enumerate(row, 1) if cell is not None}
