"""Decodes what the old formats store alike: packed numbers, errors and number formats."""

import struct
from collections import defaultdict
from collections.abc import Mapping, Sequence

from pctdiff.values.cells import VALUE, CellError
from pctdiff.xlsx import formats

_FORMAT_LENGTH = 255
_ERRORS = {
    0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!",
    0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A",
}  # fmt: skip
_IN_HUNDREDTHS = 0b01
_IS_INTEGER = 0b10


def rk_number(packed: int) -> float:
    """Returns the number in a signed 32-bit "RK": two flags, and an integer or the top of a double."""
    if packed & _IS_INTEGER:
        number = float(packed >> 2)
    else:
        (number,) = struct.unpack("<d", struct.pack("<4xl", packed & ~0b11))
    return number / 100 if packed & _IN_HUNDREDTHS else number


def error_of(code: int) -> CellError:
    """Returns the error that has this number in an .xls or an .xlsb."""
    return CellError(_ERRORS[code]) if code in _ERRORS else VALUE


def error_named(text: str) -> CellError:
    """Returns the error of this name, or #VALUE! for one that an .xlsx lacks, such as Err:502."""
    return CellError(text) if text in _ERRORS.values() else VALUE


def format_codes(format_ids: Sequence[int], custom: Mapping[int, str]) -> Mapping[int, str]:
    """Returns the number format of each style, from the id that it gives. An unknown style has General."""
    by_id = formats.BUILT_IN | formats.EAST_ASIAN_DATES | dict(custom)
    by_style = defaultdict[int, str](lambda: formats.GENERAL)
    for style, format_id in enumerate(format_ids):
        by_style[style] = usable_format(by_id.get(format_id, ""))
    return by_style


def usable_format(code: str) -> str:
    """Returns the number format, or General if an .xlsx cannot hold it."""
    if not code or len(code) > _FORMAT_LENGTH or code.lower() == "general":
        return formats.GENERAL
    has_control_character = min(code) < " "
    is_printable = "".join(code.split()).isprintable()  # odd spaces are common in formats
    return code if is_printable and not has_control_character else formats.GENERAL
