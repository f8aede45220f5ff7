"""An addend is a column whose cells --repeats sum adds up. Each cell is read as a lone one is."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import fsum, isfinite
from typing import NamedTuple

from pctdiff.comparing.odd_rows import is_like_zero
from pctdiff.comparing.operands import SameRow
from pctdiff.comparing.readings import CellReader, Reading, State, Stated, reconcile
from pctdiff.comparing.surroundings import Surroundings
from pctdiff.functions import formulas
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.regions.find import decimal_style
from pctdiff.regions.headers import HeaderUnit, label
from pctdiff.regions.region import RowKind
from pctdiff.values import units
from pctdiff.values.sides import CREDIT, DEBIT, side_of
from pctdiff.values.units import BARE, DURATION, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value


class Sum(NamedTuple):
    value: Value  # a number, one with its typed unit, or the cell that leaves it unknown
    substituted: Sequence[int] = ()  # the positions of the non-detects that went in as numbers


class Addend:
    """This is one of a table's columns of values, with what must agree for its cells to be added."""

    def __init__(self, table: MatchedTable, index: int) -> None:
        settings = table.settings[index]
        self.column = table.values[index]
        self.companions = table.companions[index]
        self._region = region = table.region
        self._missing = settings.missing
        self._style = decimal_style(region, [self.column], settings.decimal)
        self._reader = CellReader(self._style, settings.nondetect)
        series = region.scan.columns[self.column]
        self._cells = series.values(0, series.size)
        self._styles = series.styles
        self._formats = {style: region.source.book.number_format(style) for style in set(series.styles)}
        self._format_sides = {style: _side_of_positives(code) for style, code in self._formats.items()}
        around = Surroundings(region, self.column, self.companions, HeaderUnit(), SameRow())
        self._qualifiers = around.qualifiers(region.span)

    @cached_property
    def has_sides(self) -> bool:
        """Returns whether some of its entries are marked as debit or credit."""
        is_typed = any(map(_typed_side, self._style.units))
        return bool(self.companions.side) or is_typed or any(self._format_sides.values())

    def is_netted(self, position: int) -> bool:
        """Returns whether a row loses its side even if it is alone under its key."""
        return self.has_sides and self._reading(position).state in (State.NUMBER, State.BLANK)

    def shows_side(self, position: int) -> bool:
        """Returns whether a cell's format says debit or credit."""
        return bool(self._format_sides[self._styles[position]])

    def number(self, position: int) -> float:
        """Returns a cell's number, with a debit positive. It is 0 for a cell that has none."""
        reading = self._reading(position)
        return self._signed(position, reading) if reading.state is State.NUMBER else 0.0

    def total(self, positions: Sequence[int]) -> Sum | None:
        """Returns the sum of some rows, or None if they cannot be added up."""
        readings = {position: self._reading(position) for position in positions}
        numbers = {position: own for position, own in readings.items() if own.state is State.NUMBER}
        gaps = [self._cells[position] for position, own in readings.items() if own.state is State.BLANK]
        if len(numbers) + len(gaps) < len(readings) or (numbers and gaps and self._missing == "review"):
            return None
        unknown = [cell for cell in gaps if not is_like_zero(cell)]
        if unknown or not numbers:
            return Sum((unknown or gaps)[0])
        if not self._agree_on_sides(numbers):
            return None
        unit = self._one_unit(numbers)
        signed = [self._signed(position, reading) for position, reading in numbers.items()]
        if unit is None or unit == DURATION or unit.name == "%" or not isfinite(sum(map(abs, signed))):
            return None
        substituted = [position for position, reading in numbers.items() if reading.substituted]
        codes = {reading.qualifier for reading in numbers.values()}
        shared_code = codes.pop() if len(codes) == 1 and not substituted else ""
        return Sum(self._as_cell(_without_residue(signed), unit, shared_code), substituted)

    def _reading(self, position: int) -> Reading:
        reading = self._reader.read(self._cells[position])
        qualifier = self._qualifiers.get(position - self._region.span.start)
        return self._reader.qualified(reading, qualifier.meaning) if qualifier else reading

    def _text(self, column: int | None, position: int) -> str:
        return label(self._region.scan.columns[column][position]) if column else ""

    def _written_sides(self, position: int, reading: Reading) -> set[str]:
        """Returns the sides that are typed in a row's cell and in its column of sides."""
        return {_typed_side(reading.unit), side_of(self._text(self.companions.side, position))} - {""}

    def _signed(self, position: int, reading: Reading) -> float:
        if not self.has_sides:
            return reading.number
        side = min(self._written_sides(position, reading), default="")
        number = abs(reading.number) if side in self._sides_with_signs else reading.number
        is_credit = (side or self._format_sides[self._styles[position]]) == CREDIT
        return -number if is_credit else number

    @cached_property
    def _sides_with_signs(self) -> set[str]:
        """Returns the side, if any, that alone has only negative amounts. There a minus repeats it."""
        signs = defaultdict(set)
        for position in self._region.each_position(RowKind.DATA, RowKind.FILTERED):
            reading = self._reading(position)
            if reading.number:
                for side in self._written_sides(position, reading):
                    signs[side].add(reading.number < 0)
        pairs = ((CREDIT, DEBIT), (DEBIT, CREDIT))
        return {side for side, other in pairs if signs[side] == {True} and signs[other] == {False}}

    def _agree_on_sides(self, readings: dict[int, Reading]) -> bool:
        """Returns whether every amount has one side or, with no column of sides, none has any."""
        if not self.has_sides:
            return True
        counts = set()
        for position, reading in readings.items():
            if reading.number:
                counts.add(len(self._written_sides(position, reading)) or int(self.shows_side(position)))
        return counts <= {1} or (counts == {0} and not self.companions.side)

    def _one_unit(self, readings: dict[int, Reading]) -> Unit | None:
        """Returns the unit that is typed in the cells, or None if they or what is said of them disagree."""
        ways = {}  # a row for each way of writing a number
        for position, reading in readings.items():
            beside = self._text(self.companions.unit, position)
            ways[reading.unit, reading.qualifier, beside, self._styles[position]] = position, reading
        kinds = {}
        for position, reading in ways.values():
            stated = Stated(units.stated(self._text(self.companions.unit, position)), self._format(position))
            unit = _without_side(reading.unit)
            kinds[unit, reading.qualifier, stated] = reading._replace(unit=unit)
        reconciled = reconcile(list(kinds.values()), [stated for _, _, stated in kinds])
        if any(reading.state is not State.NUMBER for reading in reconciled):
            return None

        typed = dict.fromkeys(unit for unit, _, _ in kinds)
        in_column = {stated.unit for _, _, stated in kinds}
        in_formats = {units.stated(formats.shown_unit(stated.number_format)) for _, _, stated in kinds}
        each_place = [typed, in_column, in_formats]
        for column in (*self.companions.doubtful_units, *self.companions.limit_units):
            each_place.append({units.stated(self._text(column, position)) for position in readings})
        if any(units.differ(a, b) for place in each_place for a, b in product(place, place)):
            return None
        if any(units.clash(a, b) for a, b in product(typed, in_column)):
            return None
        return next((unit for unit in typed if unit != BARE), BARE)

    def _format(self, position: int) -> str:
        return formats.GENERAL if self.shows_side(position) else self._formats[self._styles[position]]

    def _as_cell(self, number: float, unit: Unit, code: str) -> Value:
        """Returns a sum as it would be typed. A code that all its rows have, such as J, may be a unit."""
        if unit == BARE and not code:
            return number
        sign = "-" if number < 0 else ""
        digits = formulas.number(abs(number)).replace(".", self._reader.mark)
        return f"{sign}{unit.before}{digits}{unit.after} {code}".rstrip()


def _without_residue(numbers: Sequence[float]) -> float:
    """Returns the sum to the 15 digits of its largest term, so that 0.1 + 0.2 - 0.3 is 0."""
    total = fsum(numbers)
    largest = max(abs(total), *map(abs, numbers))
    exponent = int(f"{largest:e}".partition("e")[2])
    return round(total, 14 - exponent) + 0.0


def _side_of_positives(code: str) -> str:
    """Returns the side that a number format gives a positive number, or nothing if that is a plain one."""
    positive, negative = (
        units.ledger_side(Unit(name=formats.shown_unit(section))) for section in code.partition(";")[::2]
    )
    return positive or (CREDIT if negative == DEBIT else "")


def _typed_side(unit: Unit) -> str:
    """Returns the side that is typed after a number. A single letter there is more likely a unit."""
    return side_of(unit.name) if unit.name.casefold() in ("debit", "credit") else units.ledger_side(unit)


def _without_side(unit: Unit) -> Unit:
    if not _typed_side(unit):
        return unit
    name, after = (text.rstrip().rpartition(" ")[0] for text in (unit.name, unit.after))
    return unit._replace(name=name, after=after) if name or unit.currency else BARE
