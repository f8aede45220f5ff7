"""Column letters, cell references and rectangles."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from pctdiff.xlsx import size_caps

_CORNER = r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?"
_AREA = re.compile(f"{_CORNER}(?::{_CORNER})?")
# A sheet's name and a rectangle, in three groups around the letters of its last column.
_NAMED_AREA = re.compile(
    r"((?:'(?:[^']|'')+'|[^'!,()]+)!\$?[A-Z]+(?:\$?[0-9]+)?:\$?)([A-Z]+)((?:\$?[0-9]+)?)"
)


def letters(column: int) -> str:
    """Returns the name of a column: A for 1, AA for 27."""
    rest, last = divmod(column - 1, 26)
    return (letters(rest) if rest else "") + chr(ord("A") + last)


@cache
def column_number(name: str) -> int:
    """Returns the number of a column: 1 for A, 27 for AA."""
    number = 0
    for letter in name.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def quoted(sheet: str) -> str:
    """Returns a sheet's name as it stands before the ! of a reference."""
    return "'" + sheet.replace("'", "''") + "'"


def sheet_prefix(sheet: str) -> str:
    """Returns the sheet's name and a !, with quotes only where a person would type them."""
    is_plain = sheet.isascii() and sheet.isalpha() and sheet.upper() not in ("R", "C", "RC", "TRUE", "FALSE")
    return f"{sheet if is_plain else quoted(sheet)}!"


class Area(NamedTuple):
    """An area is a rectangle of cells, with all four edges included. Rows and columns count from 1."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, reference: str | None) -> Area | None:
        """Returns the area of a reference such as B2, $B$2:D9, B:D or 2:9, and None for other text."""
        match = _AREA.fullmatch((reference or "").strip())
        if not match or not (match[1] or match[2]):
            return None
        left, top, right, bottom = match.groups()
        if ":" not in match[0]:
            right, bottom = left, top
        rows = sorted((int(top or 1), int(bottom or size_caps.ROWS)))
        columns = sorted((column_number(left or "A"), column_number(right or "XFD")))
        return cls(rows[0], columns[0], rows[1], columns[1])

    def __str__(self) -> str:
        return f"{letters(self.left)}{self.top}:{letters(self.right)}{self.bottom}"

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def is_one_cell(self) -> bool:
        return self.top == self.bottom and self.left == self.right

    def contains(self, row: int, column: int) -> bool:
        """Tells whether the cell lies in this area."""
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def meets(self, other: Area) -> bool:
        """Tells whether the two areas share a cell."""
        share_rows = self.top <= other.bottom and other.top <= self.bottom
        share_columns = self.left <= other.right and other.left <= self.right
        return share_rows and share_columns

    def grown_over(self, new: Area) -> Area:
        """Returns this area, widened to take in `new` if that lies right beside it."""
        is_beside = self.left < new.left and self._replace(right=self.right + 1).meets(new)
        return self._replace(right=max(self.right, new.right)) if is_beside else self


def parse_areas(references: Iterable[str | None]) -> list[Area]:
    """Returns the areas of those references that name one."""
    areas = (Area.parse(reference) for reference in references)
    return [area for area in areas if area]


def grow_named_areas(formula: str, new: Area) -> str:
    """Returns a plain list of rectangles, such as a print area, with each grown over `new`.

    Any other formula comes back as it is.
    """
    if _NAMED_AREA.sub("", formula).strip(","):
        return formula

    def grown(match: re.Match[str]) -> str:
        area = Area.parse(match[0].rpartition("!")[2])
        if area is None:
            return match[0]
        return match[1] + letters(area.grown_over(new).right) + match[3]

    return _NAMED_AREA.sub(grown, formula)
