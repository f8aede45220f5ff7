"""Reads the scale of a unit: a column in $000 counts thousands."""

import re

from pctdiff.values.units import CURRENCY, Unit

PERCENT_SIGN = Unit(name="%")
_SCALES = {
    1e3: re.compile(r"'?000'?s?|thousands|k", re.IGNORECASE),
    1e6: re.compile(r"millions|mm?|mn", re.IGNORECASE),
    1e9: re.compile(r"billions|bn?", re.IGNORECASE),
}
_LEADING_LETTER = rf"([kKmM]) ?({CURRENCY})"


def currency_of(unit: Unit) -> str:
    """Returns a unit's currency, also where it follows the scale, as in k€."""
    if unit.currency and not re.fullmatch(r"[KM]\W", unit.currency):
        return unit.currency
    spelt = str(unit)
    leading = re.fullmatch(_LEADING_LETTER, spelt)
    currency = re.search(CURRENCY, leading[2] if leading else spelt)
    return currency[0] if currency else ""


def scale_of(unit: Unit) -> float:
    """Returns what the numbers in a unit must be multiplied by: 1000 for $000, k€ or "in thousands"."""
    currency = currency_of(unit)
    rest = str(unit).replace(currency, "").removeprefix("in ").strip()
    if len(rest) <= 2 and not currency:  # alone, m is a length and K a temperature
        return 1.0
    return next((scale for scale, form in _SCALES.items() if form.fullmatch(rest)), 1.0)
