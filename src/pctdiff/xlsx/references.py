"""Column letters, cell references and rectangles."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from pctdiff.xlsx import size_caps

_CORNER = r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?"
_AREA = re.compile(f"{_CORNER}(?::{_CORNER})?")


@cache
def letters(column: int) -> str:
    rest, last = divmod(column - 1, 26)
    return (letters(rest) if rest else "") + chr(65 + last)


@cache
def column_number(name: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(name.upper())))


def quoted(sheet: str) -> str:
    """A sheet's name as it stands before the ! of a reference."""
    return "'" + sheet.replace("'", "''") + "'"


def sheet_prefix(sheet: str) -> str:
    """With quotes only where a person would type them."""
    is_plain = sheet.isascii() and sheet.isalpha() and sheet.upper() not in ("R", "C", "RC", "TRUE", "FALSE")
    return f"{sheet if is_plain else quoted(sheet)}!"


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, reference: str | None) -> Area | None:
        found = _AREA.fullmatch((reference or "").strip())
        if not found or not (found[1] or found[2]):
            return None
        left, top, right, bottom = found.groups() if ":" in found[0] else found.groups()[:2] * 2
        rows = sorted((int(top or 1), int(bottom or size_caps.ROWS)))
        columns = sorted((column_number(left or "A"), column_number(right or "XFD")))
        return cls(rows[0], columns[0], rows[1], columns[1])

    def __str__(self) -> str:
        return f"{letters(self.left)}{self.top}:{letters(self.right)}{self.bottom}"

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def meets(self, other: Area) -> bool:
        rows = self.top <= other.bottom and other.top <= self.bottom
        return rows and self.left <= other.right and other.left <= self.right

    def grown_over(self, new: Area) -> Area:
        """This area widened to take in `new`, if that lies right beside it."""
        beside = self.left < new.left and self._replace(right=self.right + 1).meets(new)
        return self._replace(right=max(self.right, new.right)) if beside else self


_PIECE = re.compile(r"((?:'(?:[^']|'')+'|[^'!,()]+)!\$?[A-Z]+(?:\$?[0-9]+)?:\$?)([A-Z]+)((?:\$?[0-9]+)?)")


def grow_named_areas(formula: str, new: Area) -> str:
    """Widens each rectangle in a plain list of them, such as a print area."""
    if _PIECE.sub("", formula).strip(","):
        return formula

    def grown(piece: re.Match[str]) -> str:
        area = Area.parse(piece[0].rpartition("!")[2])
        return piece[1] + letters(area.grown_over(new).right) + piece[3] if area else piece[0]

    return _PIECE.sub(grown, formula)
