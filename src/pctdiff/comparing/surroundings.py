"""What a sheet says of a value outside its cell: in columns beside it, in its header and in its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, repeat
from typing import NamedTuple

from pctdiff.comparing.operands import Indexed, SameRow
from pctdiff.comparing.readings import Stated, different_units
from pctdiff.regions.headers import HeaderUnit
from pctdiff.regions.region import Region
from pctdiff.regions.scan import Series
from pctdiff.values import units
from pctdiff.values.qualifiers import Meaning, meaning
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value


class Qualifier(NamedTuple):
    column: int
    cell: str | bool
    meaning: Meaning


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Columns are those of the region that gets the results. Keys are offsets from the first of `rows`."""

    region: Region
    column: int
    unit_column: int | None
    qualifier_columns: Sequence[int]
    header: HeaderUnit
    row_map: SameRow | Indexed

    @cached_property
    def cells(self) -> dict[int, Series]:
        """Of these columns, by the positions of the result's rows."""
        columns = filter(None, (self.column, self.unit_column, *self.qualifier_columns))
        return {column: self.row_map.take(self.region.scan.columns[column]) for column in columns}

    def qualifiers(self, rows: range) -> dict[int, Qualifier]:
        """Those that change what a value is worth. A rejection outweighs the others."""
        found: dict[int, Qualifier] = {}
        for column in self.qualifier_columns:
            header, cells = self.region.name(column), self.cells[column]
            for offset, cell in cells.non_numeric_in(rows.start, rows.stop).items():
                if not isinstance(cell, str | bool):
                    continue
                said = meaning(str(cell), header)
                if said is Meaning.REJECTED or (said is not Meaning.USABLE and offset not in found):
                    found[offset] = Qualifier(column, cell, said)
        return found

    def stated(self, rows: range) -> list[Stated]:
        styles = self.cells[self.column].styles[rows.start : rows.stop]
        units_at = self.cells[self.unit_column] if self.unit_column else None
        cells: list[Value] = units_at.values(rows.start, rows.stop) if units_at else [None]
        if styles.count(styles[0]) == len(styles) and cells.count(cells[0]) == len(cells):
            return [self._stated(cells[0], styles[0])] * len(styles)
        texts = [cell if type(cell) is str else None for cell in cells] if self.unit_column else repeat(None)
        return list(map(cache(self._stated), texts, styles))

    def _stated(self, cell: Value, style: int) -> Stated:
        text = cell if isinstance(cell, str) else ""
        code = self.region.source.book.number_format(style)
        shown = Unit("", formats.shown_unit(code))
        # Some ledgers show Cr and Dr only through the format.
        candidates = units.stated(text), shown if units.ledger_side(shown) else BARE, self.header.unit
        return Stated(next((unit for unit in candidates if unit != BARE), BARE), code)


def clashes(stated: Sequence[Sequence[Stated]]) -> dict[int, str]:
    """The rows whose stated units differ, each with the reason."""
    if all(column.count(column[0]) == len(column) for column in stated):
        reason = _clash([column[0] for column in stated])
        return dict.fromkeys(range(len(stated[0])), reason) if reason else {}
    rows = list(zip(*stated, strict=True))
    reasons = {row: reason for row in set(rows) if (reason := _clash(row))}
    return {offset: reasons[row] for offset, row in enumerate(rows) if row in reasons} if reasons else {}


def _clash(row: Sequence[Stated]) -> str:
    pairs = combinations(dict.fromkeys(x.unit for x in row), 2)
    return next((different_units(a, b) for a, b in pairs if units.differ(a, b)), "")
