"""A reading is what a cell of the data is worth."""

from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import combinations, permutations
from typing import NamedTuple

from pctdiff.values import qualifiers, quantities, units
from pctdiff.values.cells import CellError
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.qualifiers import Meaning
from pctdiff.values.quantities import DATE, WORDS, Quantity
from pctdiff.values.units import BARE, DURATION, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED, DateSerial, Value

AN_ERROR = "an error value"
NO_RESULT = "A formula has no stored result"


class State(Enum):
    ERROR = "error"
    UNCACHED = "uncached"
    NONDETECT = "nondetect"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    NUMBER = "computed"


class Reading(NamedTuple):
    state: State
    number: float = 0.0
    unit: Unit = BARE
    decimals: int = 0
    reason: str = ""
    substituted: bool = False
    qualifier: str = ""
    is_stand_in: bool = False  # the number is not made from the cell's own

    @property
    def is_missing(self) -> bool:
        return self.state is State.BLANK or self.state is State.NONDETECT

    @property
    def may_be_number(self) -> bool:
        return self.state is State.NUMBER or self.state is State.UNCACHED


class Stated(NamedTuple):
    """This is what the sheet says of a value outside its cell."""

    unit: Unit = BARE
    number_format: str = formats.GENERAL


class Objection(NamedTuple):
    """This is why a value may not be judged, where a qualifier would have its meaning."""

    value: str


def unreadable(reason: str) -> Reading:
    return Reading(State.UNREADABLE, reason=reason)


def different_units(a: Unit, b: Unit) -> str:
    sides = units.ledger_side(a), units.ledger_side(b)
    if sides[0] != sides[1]:
        return "Cr beside Dr" if all(sides) else f"only one value is marked {max(sides)}"
    return f"different units ({a} and {b})"


class CellReader:
    def __init__(self, style: DecimalStyle, nondetect: str = "skip") -> None:
        self._style = style
        self.mark = style.mark
        self._share = {"limit": 1.0, "half": 0.5}.get(nondetect)

    def read(self, cell: Value) -> Reading:
        if isinstance(cell, str):
            return self._text(cell)
        if type(cell) is float:
            return Reading(State.NUMBER, cell)
        if cell is None or cell is UNCACHED:
            return Reading(State.BLANK if cell is None else State.UNCACHED)
        if isinstance(cell, CellError):
            return Reading(State.ERROR, reason=AN_ERROR)
        return unreadable((DATE if isinstance(cell, DateSerial) else WORDS).reason)

    def qualified(self, reading: Reading, meaning: Meaning | Objection) -> Reading:
        """Returns the reading as the qualifiers in another column leave it."""
        if meaning is Meaning.USABLE or reading.state in (State.ERROR, State.UNREADABLE):
            return reading
        if meaning is not Meaning.NONDETECT:
            return unreadable(meaning.value)
        has_no_limit = reading.is_missing or (reading.state is State.NUMBER and reading.number <= 0)
        if self._share is None or has_no_limit:
            return Reading(State.NONDETECT)
        if reading.substituted:
            return reading
        return reading._replace(number=reading.number * self._share, substituted=True)

    def stand_in(self, detection_limit: Value) -> Reading:
        """Returns what a non-detect is worth that has no number of its own to go by."""
        limit = CellReader(self._style, "limit").read(detection_limit)
        if self._share is None or limit.state is not State.NUMBER or limit.number <= 0:
            return Reading(State.NONDETECT)
        return limit._replace(number=limit.number * self._share, substituted=True, is_stand_in=True)

    def bare_numbers(self, cells: Mapping[int, Value]) -> dict[int, float]:
        """Returns the numbers of those cells that hold the commonest text: a number with no unit."""
        numbers = {}
        for offset, cell in cells.items():
            quantity = quantities.parse(cell) if isinstance(cell, str) else None
            if isinstance(quantity, Quantity) and quantity.unit is BARE and not quantity.qualifier:
                number = quantity.with_comma if self.mark == "," else quantity.with_point
                if number is not None:
                    numbers[offset] = number
        return numbers

    def _text(self, text: str) -> Reading:
        if text == NO_RESULT:  # in a copy of such a cell, as match makes
            return unreadable(NO_RESULT)
        parsed = quantities.parse(text)
        if parsed is None:
            return Reading(State.BLANK)
        if isinstance(parsed, quantities.Unreadable):
            return unreadable(parsed.reason)
        is_nondetect = isinstance(parsed, quantities.Nondetect)
        quantity = quantities.quantity_in(parsed)
        share = self._share if is_nondetect else 1.0
        if quantity is None or share is None:
            return Reading(State.NONDETECT)
        number = self._style.value(quantity)
        if number is None:
            return unreadable(f"not a number with the decimal mark '{self.mark}'")
        if is_nondetect and number <= 0:  # a code, and no limit
            return Reading(State.NONDETECT)
        return Reading(
            State.NUMBER,
            number * share,
            quantity.unit,
            quantity.decimals,
            substituted=is_nondetect,
            qualifier=quantity.qualifier,
        )


class UnspikedReader(CellReader):
    """Reads a sample before its spike, in which a non-detect counts as 0."""

    def stand_in(self, detection_limit: Value) -> Reading:
        return Reading(State.NUMBER, 0.0, is_stand_in=True)


def reconcile(readings: Sequence[Reading], stated: Sequence[Stated]) -> list[Reading]:
    """Returns a row's readings, in which a typed unit that does not go with another value is unreadable."""
    reconciled = [_with_code_as_unit(reading, readings, stated) for reading in readings]
    numbers = [(index, reading) for index, reading in enumerate(reconciled) if reading.may_be_number]
    for (index, typed), (other, partner) in permutations(numbers, 2):
        if typed.unit != BARE and partner.unit == BARE:
            reason = _beside_bare(typed, partner, stated[other])
            if reason:
                reconciled[index] = unreadable(reason)
    for (_, first), (index, second) in combinations(numbers, 2):
        if BARE not in (first.unit, second.unit) and not _go_together(first.unit, second.unit):
            reconciled[index] = unreadable(different_units(first.unit, second.unit))
    return reconciled


def _with_code_as_unit(reading: Reading, row: Sequence[Reading], stated: Sequence[Stated]) -> Reading:
    """Returns the reading with a unit in place of its qualifier, where it is one: 100 J beside 120 cal."""
    if not reading.qualifier or reading.unit != BARE:
        return reading
    unit = qualifiers.as_unit(reading.qualifier, [cell.unit for cell in row], [cell.unit for cell in stated])
    return reading if unit is BARE else reading._replace(unit=unit, qualifier="")


def _go_together(a: Unit, b: Unit) -> bool:
    return units.ledger_side(a) == units.ledger_side(b) and units.shared_unit(a, b) is not None


def _beside_bare(typed: Reading, bare: Reading, stated: Stated) -> str:
    """Returns why a number with a unit cannot be compared with a bare one, or nothing if it can."""
    unit, code = typed.unit, stated.number_format
    if unit == DURATION:
        return "" if formats.is_duration(code) else "a duration beside a plain number"
    if unit.name == "%" and abs(bare.number) > 1 and not formats.is_percent(code):
        return f"a percentage beside {bare.number:g}, which may or may not be one"
    if unit.name.lower() in ("u", "uj"):
        return f"{unit.name} may be a unit or a qualifier"
    if units.ledger_side(unit) != units.ledger_side(stated.unit) or units.clash(unit, stated.unit):
        return different_units(unit, stated.unit)
    return ""


def shown(cell: Value) -> str:
    """Returns a cell as a message shows it."""
    if isinstance(cell, str):
        return f'"{cell[:37]}…"' if len(cell) > 40 else f'"{cell}"'
    if isinstance(cell, bool):
        return str(cell).upper()
    if cell is UNCACHED:
        return "(formula)"
    if isinstance(cell, DateSerial):
        return "a date"
    return f"{cell:.10g}" if isinstance(cell, float) else str(cell or "")
