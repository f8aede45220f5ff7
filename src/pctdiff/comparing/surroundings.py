"""Surroundings are what a sheet says of a value outside its cell: beside it, in its header or its format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

from pctdiff.comparing.operands import Indexed, SameRow
from pctdiff.comparing.readings import Stated, different_units
from pctdiff.regions.headers import HeaderUnit
from pctdiff.regions.region import Region
from pctdiff.regions.series import Series
from pctdiff.values import units
from pctdiff.values.qualifiers import Meaning, meaning
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats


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
        """Returns the cells of these columns, by the positions of the result's rows."""
        columns = filter(None, (self.column, self.unit_column, *self.qualifier_columns))
        return {column: self.row_map.take(self.region.scan.columns[column]) for column in columns}

    def qualifiers(self, rows: range) -> dict[int, Qualifier]:
        """Returns those that change what a value is worth. A rejection outweighs the others."""
        qualifiers: dict[int, Qualifier] = {}
        for column in self.qualifier_columns:
            header = self.region.name(column)
            for offset, cell in self.cells[column].non_numeric_in(rows.start, rows.stop).items():
                if not isinstance(cell, str | bool):
                    continue
                said = meaning(str(cell), header)
                if said is Meaning.REJECTED or (said is not Meaning.USABLE and offset not in qualifiers):
                    qualifiers[offset] = Qualifier(column, cell, said)
        return qualifiers

    def stated(self, rows: range) -> list[Stated]:
        """Returns the unit and the number format that the sheet gives each row's value."""
        styles = self.cells[self.column].styles[rows.start : rows.stop]
        if self.unit_column:
            cells = self.cells[self.unit_column].values(rows.start, rows.stop)
            texts = [cell if isinstance(cell, str) else "" for cell in cells]
        else:
            texts = [""] * len(styles)
        if _is_uniform(styles) and _is_uniform(texts):
            return [self._stated(texts[0], styles[0])] * len(styles)
        return list(map(cache(self._stated), texts, styles))

    def _stated(self, text: str, style: int) -> Stated:
        code = self.region.source.book.number_format(style)
        if units.stated(text) != BARE:
            return Stated(units.stated(text), code)
        in_format = Unit("", formats.shown_unit(code))
        if units.ledger_side(in_format):  # some ledgers show Cr and Dr only through the format
            return Stated(in_format, code)
        return Stated(self.header.unit, code)


def clashes(stated: Sequence[Sequence[Stated]], in_headers: str) -> dict[int, str]:
    """Returns the rows whose stated units differ, each with the reason. All do if the headers' units do."""
    if all(map(_is_uniform, stated)):
        reason = unit_clash(column[0].unit for column in stated) or in_headers
        return dict.fromkeys(range(len(stated[0])), reason) if reason else {}
    rows = list(zip(*stated, strict=True))
    reasons = {row: unit_clash(cell.unit for cell in row) or in_headers for row in set(rows)}
    return {offset: reasons[row] for offset, row in enumerate(rows) if reasons[row]}


def unit_clash(stated: Iterable[Unit]) -> str:
    """Returns how some units differ, or nothing if they do not."""
    pairs = combinations(dict.fromkeys(stated), 2)
    return next((different_units(a, b) for a, b in pairs if units.differ(a, b)), "")


def _is_uniform(column: Sequence[object]) -> bool:
    return column.count(column[0]) == len(column)
