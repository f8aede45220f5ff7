"""Where a limit comes from: a constant, a cell, a column, or a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from pctdiff.comparing.lookup import ERROR_LINE, UNKNOWN_LINE, TableIndex
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.readings import CellReader, Reading, State, unreadable
from pctdiff.regions.limit_sheet import AT_MOST
from pctdiff.regions.places import Location
from pctdiff.regions.region import Region
from pctdiff.values.quantities import DecimalStyle
from pctdiff.values.units import BARE, Unit, shared_unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value


class Unusable(Enum):
    BAD = "negative or unreadable"
    UNKNOWN = "a formula with no stored result"


Limit: TypeAlias = float | Unusable | None  # None: left blank


@dataclass(frozen=True)
class Constant:
    """One limit for all rows, which may stand in a cell."""

    value: float | Unusable
    decimal_style: DecimalStyle
    is_percentage: bool = False  # typed with %, or in percent format
    cell: Location | None = None
    factor: float = 1.0  # of that cell

    def limits(self, rows: range, units: Mapping[int, Unit]) -> list[Limit]:
        return [self.value] * len(rows)


@dataclass(frozen=True)
class PerRow:
    key: str
    operand: Operand
    factor: float = 1.0

    @property
    def decimal_style(self) -> DecimalStyle:
        return self.operand.decimal_style

    def limits(self, rows: range, units: Mapping[int, Unit]) -> list[Limit]:
        numbers = self.operand.cells.numbers[rows.start : rows.stop].tolist()
        for offset in self.in_percent_format(rows):
            numbers[offset] *= 100
        found = list[Limit](numbers if min(numbers) >= 0 else (Unusable.BAD if x < 0 else x for x in numbers))
        for offset, reading in self.readings(rows, units).items():
            found[offset] = as_limit(reading)
        if self.factor != 1:
            multiples = {x: times(self.factor, x) if type(x) is float else x for x in set(found)}
            return list(map(multiples.__getitem__, found))
        return found

    def bad(self, rows: range, units: Mapping[int, Unit]) -> list[int]:
        """The offsets of those that are negative or unreadable."""
        cells, start, stop = self.operand.cells, rows.start, rows.stop
        if min(cells.numbers[start:stop]) >= 0 and not cells.non_numeric_in(start, stop):
            return []
        return [offset for offset, limit in enumerate(self.limits(rows, units)) if limit is Unusable.BAD]

    def in_percent_format(self, rows: range) -> set[int]:
        """A percent limit in such a cell means what it shows."""
        styles, book = self.operand.cells.styles[rows.start : rows.stop], self.operand.region.source.book
        percent = {style for style in set(styles) if formats.is_percent(book.number_format(style))}
        if not percent or self.key != "limit":
            return set()
        return {offset for offset, style in enumerate(styles) if style in percent}

    def readings(self, rows: range, units: Mapping[int, Unit]) -> dict[int, Reading]:
        """Of the cells that hold no plain number. `units` are those of the rows' values."""
        found = {}
        for offset, cell in self.operand.cells.non_numeric_in(rows.start, rows.stop).items():
            reading = read_limit(self.key, cell, self.decimal_style)
            clashes = shared_unit(reading.unit, units.get(offset, BARE)) is None
            found[offset] = unreadable("another unit") if clashes else reading
        return found


@dataclass(frozen=True)
class Lookup:
    """A limit from a table. It gets a column of its own, for readers to see."""

    key: str
    index: TableIndex
    region: Region
    default: Constant | None
    decimal_style: DecimalStyle
    yields_to_absolute: bool = False  # a line with only an absolute limit goes by that

    def cells(self, rows: range) -> list[Value]:
        lines = self.index.lines(self.region, rows)
        found = {line: self._cell(line) for line in set(lines)}
        return list(map(found.__getitem__, lines))

    def limits(self, rows: range, units: Mapping[int, Unit]) -> list[Limit]:
        return [
            x if isinstance(x, float) else Unusable.UNKNOWN if x is None else None for x in self.cells(rows)
        ]

    def _cell(self, line: int) -> Value:
        table = self.index.table
        if line == UNKNOWN_LINE:
            return None
        if line == ERROR_LINE:  # its key may be any line's, so no other limit may stand in
            return ""
        row = table.rows.get(line, {})
        given = {key: row[column] for key, column in table.limits.items() if column in row}
        if self.key in given:
            return given[self.key]
        if self.default:
            return self.default.value if isinstance(self.default.value, float) else None
        return 0.0 if self.yields_to_absolute and list(given) == ["abs_limit"] else ""


LimitSource: TypeAlias = Constant | PerRow | Lookup


def times(factor: float, limit: float) -> float:
    """To the 15 digits at which spreadsheets compare: 0.3 is not under 3*0.1."""
    return float(f"{factor * limit:.15g}")


def as_limit(reading: Reading) -> Limit:
    if reading.state is State.NUMBER:
        return reading.number if reading.number >= 0 else Unusable.BAD
    return {State.BLANK: None, State.UNCACHED: Unusable.UNKNOWN}.get(reading.state, Unusable.BAD)


def read_limit(key: str, cell: Value, style: DecimalStyle) -> Reading:
    """A limit may be written ≤20 or ±20, and as a percent limit 20% is 20."""
    if not isinstance(cell, str):
        return CellReader(style).read(cell)
    bare = cell.lstrip(AT_MOST)
    reading = CellReader(style).read(bare.strip().removesuffix("%") if key == "limit" else bare)
    if reading.state is State.NONDETECT or (key == "limit" and reading.unit != BARE):
        return unreadable("not a percentage" if key == "limit" else "not a number")
    return reading
