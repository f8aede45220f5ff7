"""This is the arithmetic. It uses the standard library only.

Floats take a direct route of at most four roundings. Other numbers, and floats that would
overflow on the way, are worked out in exact fractions and rounded once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import inf, isfinite
from numbers import Rational, Real
from typing import Any, Literal, TypeAlias, TypeVar

from pctdiff.pass_rule.amounts import PERCENT_DIFFERENCE, Values
from pctdiff.pass_rule.rule import Rule

Number: TypeAlias = int | float | Decimal | Fraction
Larger: TypeAlias = Literal["first", "second", "equal"]
PairWithLimits: TypeAlias = tuple[float, float, float, float | None, float | None]
_T = TypeVar("_T")

_RAISE: Any = object()
_LIMIT_KEYS = ("limit", "abs_limit", "below")
_MAX_DECIMAL_EXPONENT = 10_000  # beyond this a Decimal's exact fraction takes for ever to build

# Each base is a magnitude and what to divide it by: halving first would round the tiniest floats.
BASES: dict[str, tuple[Callable[[Any, Any], Any], int]] = {
    "mean": (lambda a, b: abs(a + b), 2),
    "meanabs": (lambda a, b: abs(a) + abs(b), 2),
    "max": (lambda a, b: max(abs(a), abs(b)), 1),
    "min": (lambda a, b: min(abs(a), abs(b)), 1),
    "first": (lambda a, b: abs(a), 1),
    "second": (lambda a, b: abs(b), 1),
}


class UndefinedError(ZeroDivisionError):
    """The denominator is exactly zero."""


@dataclass(frozen=True)
class Comparison:
    """This is what `compare` found. `pct_diff` is None where the average is zero."""

    abs_diff: float
    average: float
    pct_diff: float | None
    larger: Larger


def pct_diff(a: Number, b: Number, if_undefined: _T = _RAISE) -> float | _T:
    """Returns |a − b| / |(a + b) / 2| × 100: symmetric, for two values with no baseline."""
    if type(a) is float and type(b) is float and 0.0 < (size := abs(a + b)) < inf:
        result = abs(a - b) / size * 200.0
        if result < inf:
            return result
    x, y = _exact(a), _exact(b)
    return _quotient(abs(x - y) * 200, abs(x + y), if_undefined, "the average of the two values")


def abs_diff(a: Number, b: Number) -> float:
    """Returns |a − b|."""
    if type(a) is float and type(b) is float and (result := abs(a - b)) < inf:
        return result
    return _rounded(abs(_exact(a) - _exact(b)))


def pct_change(old: Number, new: Number, if_undefined: _T = _RAISE) -> float | _T:
    """Returns (new − old) / |old| × 100: a rise is positive, also from a negative start."""
    if type(old) is float and type(new) is float and old:
        result = (new - old) / abs(old) * 100.0
        if -inf < result < inf:
            return result
    x, y = _exact(old), _exact(new)
    return _quotient((y - x) * 100, abs(x), if_undefined, "the old value")


def pct_error(accepted: Number, measured: Number, if_undefined: _T = _RAISE) -> float | _T:
    """Returns |measured − accepted| / |accepted| × 100."""
    signed = pct_change(accepted, measured, None)
    return _undefined(if_undefined, "the accepted value") if signed is None else abs(signed)


def pct_recovery(
    measured: Number, added: Number, unspiked: Number = 0.0, if_undefined: _T = _RAISE
) -> float | _T:
    """Returns (measured − unspiked) / added × 100: how much of a spike was found again."""
    if (
        type(measured) is float
        and type(added) is float
        and type(unspiked) is float
        and 0.0 < abs(added) < inf
    ):
        result = (measured - unspiked) * 100.0 / added
        if -inf < result < inf:
            return result
    found = _exact(measured) - _exact(unspiked)
    return _quotient(found * 100, _exact(added), if_undefined, "the amount added")


def rel_diff(a: Number, b: Number, base: str, if_undefined: _T = _RAISE) -> float | _T:
    """Returns |a − b| / base as a plain ratio; `base` is mean, meanabs, max, min, first or second."""
    magnitude, divisor = (type(base) is str and BASES.get(base)) or _base(base)
    if type(a) is float and type(b) is float and 0.0 < (size := magnitude(a, b)) < inf:
        result: float = abs(a - b) / size * divisor
        if result < inf:
            return result
    x, y = _exact(a), _exact(b)
    return _quotient(abs(x - y) * divisor, magnitude(x, y), if_undefined, f'the base "{base}"')


def pct_within(
    a: Number, b: Number, limit_pct: Number, abs_limit: Number | None = None, below: Number | None = None
) -> bool:
    """Returns whether a pair meets its limits. A result that is exactly on a limit in decimal passes."""
    (passes,) = each_within([pair_with_limits(a, b, limit_pct, abs_limit, below)])
    return passes


def pair_with_limits(
    a: Number, b: Number, limit_pct: Number, abs_limit: Number | None = None, below: Number | None = None
) -> PairWithLimits:
    """Returns the arguments of `pct_within` as floats, and refuses those that it cannot take."""
    limit_pct = _limit(limit_pct, "limit_pct")
    abs_limit = None if abs_limit is None else _limit(abs_limit, "abs_limit")
    below = None if below is None else _limit(below, "below")
    return _float(a), _float(b), limit_pct, abs_limit, below


def each_within(pairs: Sequence[PairWithLimits]) -> list[bool]:
    """Returns `pct_within` of each pair. The rule judges many rows far quicker together than one by one."""
    if not pairs:
        return []
    first, last, *columns = zip(*pairs, strict=True)
    limits = {
        key: column
        for key, column in zip(_LIMIT_KEYS, columns, strict=True)
        if column.count(None) < len(pairs)
    }
    return _rule_with(tuple(limits)).passes(Values(first, last), limits)


@lru_cache(maxsize=4)
def _rule_with(limits: tuple[str, ...]) -> Rule:
    return Rule(PERCENT_DIFFERENCE, limits)


def compare(a: Number, b: Number) -> Comparison:
    """Returns the absolute difference, average, percent difference and which is larger."""
    if type(a) is float and type(b) is float and 0.0 < (size := abs(a + b)) < inf:
        gap = abs(a - b)
        if (percent := gap / size * 200.0) < inf:
            return Comparison(gap, (a + b) / 2, percent, _which_is_larger(a, b))
    return Comparison(abs_diff(a, b), average(a, b), pct_diff(a, b, None), larger(a, b))


def average(a: Number, b: Number) -> float:
    if type(a) is float and type(b) is float and -inf < (total := a + b) < inf:
        return total / 2
    return _rounded((_exact(a) + _exact(b)) / 2)


def change(old: Number, new: Number) -> float:
    if type(old) is float and type(new) is float and -inf < (result := new - old) < inf:
        return result
    return _rounded(_exact(new) - _exact(old))


def larger(a: Number, b: Number) -> Larger:
    if type(a) is float and type(b) is float and isfinite(a - b):
        return _which_is_larger(a, b)
    return _which_is_larger(_exact(a), _exact(b))


def _which_is_larger(a: float | Fraction, b: float | Fraction) -> Larger:
    if a == b:
        return "equal"
    return "first" if a > b else "second"


def _exact(value: object) -> Fraction:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(f"expected a number, not {type(value).__name__} ({value!r})")
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not (value.is_finite() if isinstance(value, Decimal) else isfinite(value)):
        raise ValueError(f"expected a finite number, not {value!r}")
    if not isinstance(value, Decimal):
        return Fraction(float(value))
    if value and abs(value.adjusted()) > _MAX_DECIMAL_EXPONENT:
        raise OverflowError(f"the exponent of {value!r} is out of range")
    return Fraction(value)


def _float(value: Number) -> float:
    return value if type(value) is float and isfinite(value) else _rounded(_exact(value))


def _limit(value: Number, name: str) -> float:
    if type(value) is float and 0.0 <= value < inf:
        return value
    limit = _float(value)
    if limit < 0:
        raise ValueError(f"{name} cannot be negative ({value!r})")
    return limit


def _base(name: object) -> tuple[Callable[[Any, Any], Any], int]:
    if not isinstance(name, str):
        raise TypeError(f"base must be text, one of {', '.join(BASES)}")
    if name.lower() not in BASES:
        raise ValueError(f"unknown base {name!r}: use one of {', '.join(BASES)}")
    return BASES[name.lower()]


def _rounded(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        raise OverflowError("the result is too large for a float") from None


def _quotient(top: Fraction, bottom: Fraction, if_undefined: _T, denominator: str) -> float | _T:
    return _rounded(top / bottom) if bottom else _undefined(if_undefined, denominator)


def _undefined(if_undefined: _T, denominator: str) -> _T:
    if if_undefined is _RAISE:
        raise UndefinedError(f"undefined: {denominator} is zero (pass if_undefined= to get a value instead)")
    return if_undefined
