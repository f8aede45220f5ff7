"""A limit comes from a constant, a cell or a column. `looked_up` has those from a table."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple, TypeAlias

from pctdiff.comparing.operands import Operand
from pctdiff.comparing.readings import CellReader, Reading, State, unreadable
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.places import Location
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.uniform import distinct
from pctdiff.values.units import BARE, Unit, shared_unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value


class Unusable(Enum):
    BAD = "negative or unreadable"
    UNKNOWN = "a formula with no stored result"
    WAIVED = "none, as a table says"


Limit: TypeAlias = float | Unusable | None  # None: left blank


class Constant(NamedTuple):
    """This is one limit for all rows, which may stand in a cell."""

    value: float | Unusable
    decimal_style: DecimalStyle
    is_percentage: bool = False  # typed with %, or in percent format
    cell: Location | None = None
    factor: float = 1.0  # of that cell
    unit: Unit = BARE  # as typed, or as the cell's format or label shows it

    def limits(self, rows: range, units: Mapping[int, Unit]) -> list[Limit]:
        return [self.value] * len(rows)


class PerRow(NamedTuple):
    """This is a limit from a column of the data."""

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
        limits: list[Limit] = [*numbers]
        if min(numbers) < 0:
            limits = [number if LIMITS[self.key].accepts(number) else Unusable.BAD for number in numbers]
        for offset, reading in self.readings(rows, units).items():
            limits[offset] = as_limit(self.key, reading)
        if self.factor == 1:
            return limits
        multiples = {limit: times(self.factor, limit) for limit in set(limits) if isinstance(limit, float)}
        return [multiples[limit] if isinstance(limit, float) else limit for limit in limits]

    def in_percent_format(self, rows: range) -> set[int]:
        """Returns the offsets of the percent limits in percent format, which mean what they show."""
        if not LIMITS[self.key].is_percent:
            return set()
        styles = self.operand.cells.styles[rows.start : rows.stop]
        book = self.operand.region.source.book
        percent_styles = {
            style for style in distinct(styles) if formats.is_percent(book.number_format(style))
        }
        if not percent_styles:
            return set()
        return {offset for offset, style in enumerate(styles) if style in percent_styles}

    def unit_at(self, position: int) -> Unit:
        """Returns the unit that a row's limit is typed with."""
        return read_limit(self.key, self.operand[position], self.decimal_style).unit

    def readings(self, rows: range, units: Mapping[int, Unit]) -> dict[int, Reading]:
        """Returns the readings of the cells that hold no plain number. `units` are those of the values."""
        readings = {}
        for offset, cell in self.operand.cells.non_numeric_in(rows.start, rows.stop).items():
            reading = read_limit(self.key, cell, self.decimal_style)
            clashes = shared_unit(reading.unit, units.get(offset, BARE)) is None
            readings[offset] = unreadable("another unit") if clashes else reading
        return readings


def times(factor: float, limit: float) -> float:
    """Returns the product, to the 15 digits at which spreadsheets compare: 0.3 is not under 3*0.1."""
    return float(f"{factor * limit:.15g}")


def as_limit(key: str, reading: Reading) -> Limit:
    if reading.state is State.NUMBER:
        return reading.number if LIMITS[key].accepts(reading.number) else Unusable.BAD
    return {State.BLANK: None, State.UNCACHED: Unusable.UNKNOWN}.get(reading.state, Unusable.BAD)


def read_limit(key: str, cell: Value, style: DecimalStyle) -> Reading:
    """Returns what a limit's cell is worth. It may read ≤20 or ±20, and as a percent limit 20% is 20."""
    reader = CellReader(style)
    if not isinstance(cell, str):
        return reader.read(cell)
    is_percent = LIMITS[key].is_percent
    reading = reader.read(LIMITS[key].number_in(cell))
    if is_percent and (reading.state is State.NONDETECT or reading.unit != BARE):
        return unreadable("not a percentage")
    return unreadable("not a number") if reading.state is State.NONDETECT else reading
