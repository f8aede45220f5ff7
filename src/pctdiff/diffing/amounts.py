"""Says when two cells are numbers that a percent change can be taken of, also where they are text."""

import re

from pctdiff.values import quantities
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.quantities import Quantity
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx.model import Value

_IDENTIFIER = re.compile(r"\s*(?:0[0-9]|\+|[0-9]{16})")


def amounts_in(
    old: Value, new: Value, decimal: str | None, has_text_file: bool
) -> tuple[float, float] | None:
    """Returns the numbers of two cells that hold bare numbers, money or percentages, in one unit.

    Between workbooks, a number that became text is no such pair: sums leave it out now.
    """
    if type(old) is float and type(new) is float:
        return old, new
    if type(old) is not type(new) and not has_text_file:
        return None
    style = DecimalStyle([value for value in (old, new) if isinstance(value, str)], decimal)
    first, second = _amount(old, style), _amount(new, style)
    if first is None or second is None:
        return None
    if type(old) is type(new) and str(first[1]) != str(second[1]):
        return None
    return first[0], second[0]


def _amount(value: Value, style: DecimalStyle) -> tuple[float, Unit] | None:
    if type(value) is float:
        return value, BARE
    if not isinstance(value, str) or _IDENTIFIER.match(value):
        return None
    quantity = quantities.parse(value)
    if not isinstance(quantity, Quantity) or quantity.qualifier or quantity.unit.name not in ("", "%"):
        return None
    number = style.value(quantity)
    return None if number is None else (number, quantity.unit)
