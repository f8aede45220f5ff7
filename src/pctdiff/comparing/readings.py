"""What a cell of the data is worth."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import combinations, permutations
from typing import NamedTuple

from pctdiff.functions.cell_formulas import MISSING, NOT_A_NUMBER
from pctdiff.values import quantities, units
from pctdiff.values.cells import CellError
from pctdiff.values.qualifiers import Meaning
from pctdiff.values.quantities import DATE, WORDS, DecimalStyle
from pctdiff.values.units import BARE, DURATION, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED, DateSerial, Value

AN_ERROR, NOT_DETECTED, NO_RESULT = (
    "an error value",
    "One value is not detected",
    "A formula has no stored result",
)
ONLY_ONE = "Only one value"
_PREFIXED = re.compile("[kKMGTm]([JB])")  # beside 5 kJ, the J of "900 J" is no qualifier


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

    @property
    def is_missing(self) -> bool:
        return self.state is State.BLANK or self.state is State.NONDETECT


class Stated(NamedTuple):
    """What the sheet says of a value outside its cell."""

    unit: Unit = BARE
    number_format: str = formats.GENERAL


def unreadable(reason: str) -> Reading:
    return Reading(State.UNREADABLE, reason=reason)


def different_units(a: Unit, b: Unit) -> str:
    sides = units.ledger_side(a), units.ledger_side(b)
    if sides[0] != sides[1]:
        return "Cr beside Dr" if all(sides) else f"only one value is marked {max(sides)}"
    return f"different units ({a} and {b})"


class CellReader:
    def __init__(self, style: DecimalStyle, nondetect: str = "skip") -> None:
        self._style, self.mark = style, style.mark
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

    def qualified(self, reading: Reading, found: Meaning) -> Reading:
        """As the qualifiers in another column leave it."""
        if found is Meaning.USABLE or reading.state in (State.ERROR, State.UNREADABLE):
            return reading
        if found is not Meaning.NONDETECT:
            return unreadable(found.value)
        if self._share is None or reading.is_missing:
            return Reading(State.NONDETECT)
        if reading.substituted:
            return reading
        return reading._replace(number=reading.number * self._share, substituted=True)

    def bare_numbers(self, cells: Mapping[int, Value]) -> dict[int, float]:
        """Of the cells that are the commonest text, a number with no unit."""
        has_comma, found = self._style.mark == ",", {}
        for offset, cell in cells.items():
            if type(cell) is str and type(quantity := quantities.parse(cell)) is quantities.Quantity:
                number = quantity.with_comma if has_comma else quantity.with_point
                if number is not None and quantity.unit is BARE and not quantity.qualifier:
                    found[offset] = number
        return found

    def _text(self, text: str) -> Reading:
        if text == NO_RESULT:  # in a copy of such a cell, as match makes
            return unreadable(NO_RESULT)
        found = quantities.parse(text)
        if found is None:
            return Reading(State.BLANK)
        if isinstance(found, quantities.Unreadable):
            return unreadable(found.reason)
        quantity = quantities.quantity_in(found)
        share = 1.0 if quantity is found else self._share
        if quantity is None or share is None:
            return Reading(State.NONDETECT)
        number = self._style.value(quantity)
        if number is None:
            return unreadable(f"not a number with the decimal mark '{self._style.mark}'")
        _, _, unit, decimals, qualifier = quantity
        return Reading(State.NUMBER, number * share, unit, decimals, "", quantity is not found, qualifier)


def reconcile(readings: Sequence[Reading], stated: Sequence[Stated]) -> list[Reading]:
    """The readings of a row. A typed unit that does not go with another value makes its cell unreadable."""
    found = list(readings)
    numbers = [(i, x) for i, x in enumerate(readings) if x.state in (State.NUMBER, State.UNCACHED)]
    for (index, typed), (other, partner) in permutations(numbers, 2):
        if (
            typed.unit != BARE
            and partner.unit == BARE
            and (why := _beside_bare(typed, partner, stated[other]))
        ):
            found[index] = unreadable(why)
    for (_, x), (index, y) in combinations(numbers, 2):
        is_one_side = units.ledger_side(x.unit) == units.ledger_side(y.unit)
        if BARE not in (x.unit, y.unit) and not (is_one_side and units.shared_unit(x.unit, y.unit)):
            found[index] = unreadable(different_units(x.unit, y.unit))
    return found


def _beside_bare(typed: Reading, bare: Reading, stated: Stated) -> str:
    """Why a number with a unit cannot be compared with one that has none in its cell, if it cannot."""
    unit, code = typed.unit, stated.number_format
    if unit == DURATION:
        return "" if formats.is_duration(code) else "a duration beside a plain number"
    if unit.name == "%" and abs(bare.number) > 1 and not formats.is_percent(code):
        return f"a percentage beside {bare.number:g}, which may or may not be one"
    if unit.name.lower() in ("u", "uj"):
        return f"{unit.name} may be a unit or a qualifier"
    if (prefixed := _PREFIXED.fullmatch(unit.name)) and prefixed[1] == bare.qualifier:
        return different_units(unit, Unit("", bare.qualifier))
    if units.ledger_side(unit) != units.ledger_side(stated.unit) or units.clash(unit, stated.unit):
        return different_units(unit, stated.unit)
    return ""


def state_of(readings: Sequence[Reading]) -> State:
    """How a row that is not all numbers counts."""
    states = {reading.state for reading in readings}
    if State.ERROR in states:
        return State.UNREADABLE
    if State.UNCACHED in states and states <= {State.UNCACHED, State.NUMBER, State.BLANK}:
        return State.UNCACHED
    return next((state for state in (State.NONDETECT, State.BLANK) if state in states), State.UNREADABLE)


def why_open(readings: Sequence[Reading], missing: str) -> tuple[int, str]:
    """Which value leaves a row that is not all numbers to be reviewed, and why. No reason: no verdict."""
    for index, reading in enumerate(readings):
        if reading.reason:
            is_plain = reading.reason in (WORDS.reason, AN_ERROR)
            return index, NOT_A_NUMBER if is_plain else reading.reason[0].upper() + reading.reason[1:]
    states = [reading.state for reading in readings]
    if all(reading.is_missing for reading in readings):
        return 0, ""
    if State.NONDETECT in states:
        return states.index(State.NONDETECT), NOT_DETECTED
    if State.UNCACHED in states:
        return states.index(State.UNCACHED), NO_RESULT
    return states.index(State.BLANK), "" if missing == "skip" else MISSING


def shown(cell: Value) -> str:
    """A cell in a message."""
    if isinstance(cell, str):
        return f'"{cell[:37]}…"' if len(cell) > 40 else f'"{cell}"'
    if isinstance(cell, bool):
        return str(cell).upper()
    if cell is UNCACHED:
        return "(formula)"
    if isinstance(cell, DateSerial):
        return "a date"
    return f"{cell:.10g}" if isinstance(cell, float) else str(cell or "")
