"""Turns numbers into what a reader is shown: no floating-point noise, and no more digits than tell."""

from collections.abc import Iterable
from math import floor, isfinite, log10

from pctdiff.output.reports.digest import Shown
from pctdiff.xlsx import formats

_SOUND_DIGITS = 14  # past these, a sum or a difference of doubles holds noise
_TYPED_DIGITS = 10  # a number with more was worked out
_TELLING_DIGITS = 4
_MOST_DECIMALS = 6
_CENTS = 2
_LARGEST_IN_FULL = 1e15


def without_noise(number: float, among: float = 0.0) -> float:
    """Returns a number to the digits that are sound. `among` is the size of those that it was made from."""
    size = max(abs(number), abs(among))
    if not size or not isfinite(size):
        return number
    decimals = _SOUND_DIGITS - 1 - floor(log10(size))
    return round(number, max(decimals, _CENTS)) + 0.0


def difference(first: float, last: float) -> float:
    """Returns the second number less the first, so that 0.3 less 0.2 is 0.1."""
    return without_noise(last - first, among=max(abs(first), abs(last)))


def given(number: float, number_format: str = formats.GENERAL) -> Shown:
    """Returns a number of the user's. One such as 33.3333333333 is shown with fewer decimals."""
    code = formats.GENERAL if number_format == "@" else number_format
    if _could_be_typed(number):
        return Shown(number, code)
    number = without_noise(number)
    is_endless = not _could_be_typed(number) and _decimals(number) > _CENTS
    return Shown(number, telling_format(number) if is_endless and code == formats.GENERAL else code)


def _could_be_typed(number: float) -> bool:
    return float(f"{number:.{_TYPED_DIGITS}g}") == number


def telling_format(number: float) -> str:
    """Returns a format with two decimals, or with four digits where those would hide a small number."""
    if not number or not isfinite(number):
        return _with_decimals(_CENTS)
    decimals = max(_TELLING_DIGITS - 1 - floor(log10(abs(number))), _CENTS)
    if decimals > 2 * _MOST_DECIMALS or abs(number) >= _LARGEST_IN_FULL:
        return "0.00E+00"
    return _with_decimals(_CENTS if abs(number) >= 1 else decimals)


def amount_format(amounts: Iterable[float]) -> str:
    """Returns one format for a column of amounts, with separators and as many decimals as they have."""
    decimals = 0
    for amount in amounts:
        if amount and not 10**-_MOST_DECIMALS <= abs(amount) < _LARGEST_IN_FULL:
            return formats.GENERAL
        own = _decimals(amount)
        decimals = max(decimals, own if own <= _MOST_DECIMALS else formats.decimals(telling_format(amount)))
    return _with_decimals(max(decimals, _CENTS) if decimals else 0)


def as_text(shown: Shown) -> str:
    """Returns a cell as text, much as its format shows it but without a currency or a unit."""
    value, code = shown
    if not isinstance(value, float):
        return str(value or "")
    decimals = formats.decimals(code)
    if formats.is_percent(code):
        return f"{value * 100:.{decimals}f}%"
    if "0" not in code or "E+" in code:
        return f"{value:.15g}"
    return f"{value:,.{decimals}f}" if "#,#" in code else f"{value:.{decimals}f}"


def _with_decimals(decimals: int) -> str:
    return f"#,##0.{'0' * decimals}".rstrip(".")


def _decimals(number: float) -> int:
    """Returns how many decimals a number has, counting no further than one past the most that are shown."""
    counts = range(_MOST_DECIMALS + 1)
    return next((count for count in counts if round(number, count) == number), _MOST_DECIMALS + 1)
