"""Turns what COM delivers into cells, and names Excel's errors."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, compress, count
from typing import Any

from pctdiff.values import dates
from pctdiff.values.cells import CellError

# By the number that VBA's CVErr takes.
_CODES = {
    2000: "#NULL!",
    2007: "#DIV/0!",
    2015: "#VALUE!",
    2023: "#REF!",
    2029: "#NAME?",
    2036: "#NUM!",
    2042: "#N/A",
    2043: "#GETTING_DATA",
    2045: "#SPILL!",
    2046: "#CONNECT!",
    2047: "#BLOCKED!",
    2048: "#UNKNOWN!",
    2049: "#FIELD!",
    2050: "#CALC!",
}
# Excel keeps adding errors, so the unnamed numbers around these pass through as well.
_NUMBERS = {CellError(_CODES.get(number, f"#ERROR{number}!")): number for number in range(2000, 2100)}
_SCODE_OF_ERROR_ZERO = 0x800A0000 - 2**32
_ERRORS = {_SCODE_OF_ERROR_ZERO + number: error for error, number in _NUMBERS.items()}
_NOT_YET_CELLS = (int, Decimal, datetime)

Rows = Sequence[Any]


def error_number(error: CellError) -> int:
    """Returns the number that VBA's CVErr takes for an error."""
    return _NUMBERS[error]


def read(value: Any) -> Any:
    """Returns an argument as `worksheet.call` takes it: a cell, or rows of cells."""
    if not isinstance(value, tuple):
        return _cell(value)
    rows = value if isinstance(value[0], tuple) else (value,)  # an array of one row has one dimension
    return converted(rows, _NOT_YET_CELLS, _cell)


def converted(rows: Rows, kinds: tuple[type, ...], convert: Callable[[Any], object]) -> Rows:
    """Returns the rows with each value of those kinds converted.

    Such values are few, so iterators search for them: a plain loop makes a call on a range 70% slower.
    """
    present = {kind for kind in set(_types(rows)) if issubclass(kind, kinds) and kind is not bool}
    if not present:
        return rows
    result = list(rows)
    width = len(rows[0])
    for index in compress(count(), map(present.__contains__, _types(rows))):
        row, column = divmod(index, width)
        if result[row] is rows[row]:
            result[row] = list(rows[row])
        result[row][column] = convert(rows[row][column])
    return result


def _types(rows: Rows) -> Iterator[type]:
    return map(type, chain.from_iterable(rows))


def _cell(value: object) -> object:
    # A sheet's numbers are all floats, so an int is an error, or else comes from a macro.
    if type(value) is int:
        return _ERRORS.get(value) or float(value)
    # The stock add-in reads .Value, which has types of its own for currency and date formats.
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, datetime):
        return dates.serial(value.replace(tzinfo=None))
    return value
