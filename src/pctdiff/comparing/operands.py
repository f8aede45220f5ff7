"""An operand is one side of a comparison: a column, and which of its rows serves each row of the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from pctdiff.regions.region import Region
from pctdiff.regions.series import Series
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import letters

_Item = TypeVar("_Item")
_FEW = 20  # to look up one row in so many is quicker than to unpack them all


class SameRow:
    """This row map gives each row of the result its own row."""

    def position(self, position: int) -> int:
        return position

    def take(self, series: Series) -> Series:
        return series


@dataclass(frozen=True)
class Indexed:
    """This row map lists the row that serves each row of the result."""

    positions: Sequence[int | None]  # None where no row serves

    def position(self, position: int) -> int:
        return self.positions[position] or 0

    def take(self, series: Series) -> Series:
        taken = Series()
        taken.extend(self.values(series), self.pick(series.styles, 0))
        return taken

    def values(self, series: Series) -> list[Value]:
        size = len(series.styles)
        if len(self.positions) * _FEW < size:
            return [None if position is None else series[position] for position in self.positions]
        return self.pick(series.values(0, size), None)

    def pick(self, items: Sequence[_Item], absent: _Item) -> list[_Item]:
        return [absent if position is None else items[position] for position in self.positions]


class Place(NamedTuple):
    file: str | None
    sheet: str
    cell: str


@dataclass(frozen=True, eq=False)
class Operand:
    """An operand is a column of a region, with the row that serves each result."""

    label: str
    region: Region
    column: int
    decimal_style: DecimalStyle
    row_map: SameRow | Indexed = SameRow()  # noqa: RUF009 (it has no state)

    @cached_property
    def cells(self) -> Series:
        """Returns its cells, by the positions of the result's rows."""
        return self.row_map.take(self.region.scan.columns[self.column])

    def place(self, position: int) -> Place:
        """Returns where the cell that serves a row of the result stands in its own file."""
        scan = self.region.scan
        cell = f"{letters(self.column)}{scan.row_numbers[self.row_map.position(position)]}"
        return Place(self.region.source.name, scan.sheet.name, cell)

    def __getitem__(self, position: int) -> Value:
        return self.cells[position]
