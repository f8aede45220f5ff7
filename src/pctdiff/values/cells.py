"""Says what a cell holds: a number, a blank, an error, or something unreadable."""

from __future__ import annotations

import re
from dataclasses import dataclass
from math import isfinite
from typing import TypeAlias


@dataclass(frozen=True)
class CellError:
    """This is a spreadsheet error value, as opposed to text that is spelt like one."""

    code: str

    def __str__(self) -> str:
        return self.code


NA = CellError("#N/A")
NUM = CellError("#NUM!")
VALUE = CellError("#VALUE!")

Cell: TypeAlias = float | str | bool | CellError | None

PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def is_blank(cell: object) -> bool:
    """Returns whether a cell is empty, or holds only spaces."""
    return cell is None or (isinstance(cell, str) and not cell.strip(" "))


def as_number(cell: Cell) -> float | None:
    """Returns the number in a cell or in plain numeric text, else None."""
    if isinstance(cell, str):
        if not PLAIN_NUMBER.fullmatch(cell.strip(" ")):
            return None
    elif isinstance(cell, bool | CellError) or cell is None:
        return None
    number = float(cell)
    return number if isfinite(number) else None


def read_pair(a: Cell, b: Cell) -> tuple[float, float] | str | CellError:
    """Returns two numbers, or else the result that the cell rules give in their place."""
    for cell in (a, b):
        if isinstance(cell, CellError):
            return cell
    if is_blank(a) or is_blank(b):
        return ""
    first, second = as_number(a), as_number(b)
    if first is None or second is None:
        return VALUE
    return first, second
