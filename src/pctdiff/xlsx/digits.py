"""Spells numbers in the shortest digits that read back exactly, the same with orjson and without."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any


def standard_digits(value: object) -> bytes:
    """Returns what orjson makes of a number or of a list of numbers, by the standard library."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_spelt, value))}]".encode()
    return _spelt(value).encode()


def _spelt(number: object) -> str:
    if isinstance(number, float) and not math.isfinite(number):
        return "null"
    text = repr(number)
    if "e-0" not in text:
        return text
    # repr pads an exponent to two digits, and turns to exponents one place sooner.
    mantissa, _, exponent = text.partition("e-0")
    if exponent != "5":
        return f"{mantissa}e-{exponent}"
    sign = "-" if mantissa.startswith("-") else ""
    return f"{sign}0.0000{mantissa.lstrip('-').replace('.', '')}"


digits: Callable[[object], bytes]
_loads: Callable[[bytes], Any] | None
try:
    from orjson import dumps as digits  # ten times quicker than repr
    from orjson import loads as _loads
except ImportError:
    digits = standard_digits
    _loads = None


def each_as_digits(numbers: Sequence[object]) -> list[bytes]:
    """Returns the digits of each of at least one number."""
    return digits(numbers)[1:-1].split(b",")


def each_as_text(numbers: list[int]) -> list[str]:
    """Returns `str` of each number."""
    return digits(numbers)[1:-1].decode().split(",") if numbers else []


def floats(listed: bytes) -> list[float]:
    """Returns `float` of each number in a list with commas, which holds only digits, signs, . and e."""
    has_negative_zero = b"-0," in listed + b","  # JSON takes that for an integer, with no sign
    if _loads and listed and not has_negative_zero:
        with suppress(ValueError):  # JSON has no 007, .5 or +1
            return list(map(float, _loads(b"[%s]" % listed)))
    return list(map(float, listed.split(b",")))
