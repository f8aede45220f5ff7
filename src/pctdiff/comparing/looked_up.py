"""A limit from a table gets a column of its own, for readers to see. This works out what that shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from pctdiff.comparing.limits import Constant, Limit, PerRow, Unusable
from pctdiff.comparing.lookup import ERROR_LINE, UNKNOWN_LINE, TableIndex
from pctdiff.options.limit_table import NONE
from pctdiff.pass_rule.absolute import ABSOLUTE
from pctdiff.regions.region import Region
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.units import Unit
from pctdiff.xlsx.model import Value

UNREADABLE = "?"  # shown for a multiple of a cell that is no limit
_SHOWN_FOR: Mapping[Limit, Value] = {None: "", Unusable.BAD: UNREADABLE, Unusable.UNKNOWN: None}
_LIMIT_FOR: Mapping[Value, Limit] = {shown: limit for limit, shown in _SHOWN_FOR.items()}


@dataclass(frozen=True)
class Lookup:
    """This is one kind of limit from a table."""

    key: str
    index: TableIndex
    region: Region
    default: Constant | None
    decimal_style: DecimalStyle
    multiples: Mapping[str, PerRow]  # by their text in the table, such as 2*RL
    is_needed: bool  # so that a row without it is judged only if the table waives it
    stand_ins: Sequence["Lookup"] = ()  # the limits by which a line goes that has only those
    level: "Lookup | None" = None  # a line that has one needs this limit all the same

    @property
    def waived(self) -> str:
        """Returns what its column shows where the table says none."""
        return NONE if self.is_needed else ""

    @property
    def beside_stand_ins(self) -> float | str:
        """Returns what its column shows in a row that goes by other limits alone."""
        is_only_absolute = [limit.key for limit in self.stand_ins] == [ABSOLUTE.key]
        return 0.0 if is_only_absolute else NONE

    @property
    def may_be_waived(self) -> bool:
        """Returns whether its column can show none."""
        says_none = NONE in self.index.table.words(self.key)
        return self.is_needed and (says_none or (bool(self.stand_ins) and self.beside_stand_ins == NONE))

    def cells(self, rows: range) -> list[Value]:
        """Returns what its column shows: a number, a word, nothing, or None for want of a stored result."""
        lines = self.index.lines(self.region, rows)
        table = self.index.table
        entries = {line: table.rows.get(line, {}).get(table.limits[self.key]) for line in set(lines)}
        columns = {text: multiple.limits(rows, {}) for text, multiple in self.multiples.items()}
        unlisted = self._unlisted(rows) if None in entries.values() else []
        cells: list[Value] = []
        for offset, line in enumerate(lines):
            entry = entries[line]
            if line == UNKNOWN_LINE:
                cells.append(None)
            elif line == ERROR_LINE:  # its key may be any line's, so no other limit may stand in
                cells.append("")
            elif entry is None:
                cells.append(unlisted[offset])
            elif entry == NONE:
                cells.append(self.waived)
            elif isinstance(entry, str):
                limit = columns[entry][offset]
                cells.append(limit if isinstance(limit, float) else _SHOWN_FOR[limit])
            else:
                cells.append(entry)
        return cells

    def limits(self, rows: range, units: Mapping[int, Unit]) -> list[Limit]:
        no_number = {**_LIMIT_FOR, NONE: Unusable.WAIVED}
        return [cell if isinstance(cell, float) else no_number[cell] for cell in self.cells(rows)]

    def _unlisted(self, rows: range) -> list[Value]:
        """Returns what each row shows if the table has no such limit for it."""
        if self.default:
            return [self.default.value if isinstance(self.default.value, float) else None] * len(rows)
        cells: list[Value] = [""] * len(rows)
        for limit in self.stand_ins:
            for offset in limit.offsets_with_number(rows):
                cells[offset] = self.beside_stand_ins
        if self.level:
            for offset in self.level.offsets_with_number(rows):
                cells[offset] = ""
        return cells

    def offsets_with_number(self, rows: range) -> list[int]:
        return [offset for offset, cell in enumerate(self.cells(rows)) if isinstance(cell, float)]


LimitSource: TypeAlias = Constant | PerRow | Lookup
