"""Turns what Calc passes into cells, and cells into what Calc takes back. Runs inside LibreOffice."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any

from pctdiff.functions import worksheet
from pctdiff.functions.catalog import Argument, Function
from pctdiff.values.cells import NA, NUM, VALUE, Cell, CellError, as_number

# Calc keeps an error as a NaN with the error's number in its low bits.
_QUIET_NAN = 0x7FF8 << 48
_ERROR_NUMBERS = {NA: 32767, NUM: 503, VALUE: 519}


def parameter_type(argument: Argument) -> str:
    """Returns the UNO type to declare for an argument.

    Text is the only type that takes both constants and references and tells an empty cell
    from 0. But Calc lets an argument be left out only if its type is `any`.
    """
    return "any" if argument.optional else "[][]string"


def answer(function: Function, passed: Sequence[Any], decimal_mark: Callable[[], str]) -> list[list[Any]]:
    """Returns the rows of the result. `decimal_mark` is asked only if some text is not a plain number."""
    arguments = [
        _optional(argument, value) if argument.optional else _required(value, decimal_mark)
        for argument, value in zip(function.arguments, passed, strict=True)
    ]
    return [[_for_calc(cell) for cell in row] for row in worksheet.call(function, *arguments)]


def _required(rows: Sequence[Sequence[str]] | None, decimal_mark: Callable[[], str]) -> Cell | worksheet.Grid:
    if not rows:
        return None
    return [[_from_text(text, decimal_mark) for text in row] for row in rows]


def _from_text(text: str, decimal_mark: Callable[[], str]) -> Cell:
    number = as_number(text)
    if number is None and text:
        number = as_number(text.replace(decimal_mark(), "."))
    return text if number is None else number


def _optional(argument: Argument, value: Cell | worksheet.Grid) -> Cell | worksheet.Grid | worksheet.Omitted:
    # A lone empty cell arrives as 0. As a limit, empty is by far the likelier meaning.
    if value is None or (argument.role == "limit" and value == 0):
        return worksheet.OMITTED
    return value


def _for_calc(cell: Cell) -> Any:
    if isinstance(cell, CellError):
        return struct.unpack("<d", struct.pack("<Q", _QUIET_NAN | _ERROR_NUMBERS[cell]))[0]
    # Calc's TRUE is the number 1, and it would read either boolean as 0.
    return float(cell) if isinstance(cell, bool) else cell
