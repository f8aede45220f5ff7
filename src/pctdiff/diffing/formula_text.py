"""Takes a formula apart into its references and the rest, which is spelt as any program would."""

import re
from functools import lru_cache
from typing import NamedTuple

from pctdiff.diffing.grid import PlacedFormula
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.references import column_number, letters

_COLUMN = r"\$?[A-Za-z]{1,3}"
_ROW = r"\$?[0-9]{1,7}"
_CELL = _COLUMN + _ROW
_SHEET = r"'(?:[^']|'')+'|(?:\[[0-9]+\])?[\w.]+(?::[\w.]+)?|\#REF"
_TOKEN = re.compile(
    rf"""  (?P<text>"(?:[^"]|"")*")
         | (?:(?P<sheet>{_SHEET})!)?
           (?P<area>{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}|\#REF!(?::\#REF!)?)(?![\w.(\[!])
         | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
         | (?P<word>[\w.]+(?:\(\))?|\[(?:'.|[^\[\]'])*\])
         | (?P<space>\s+)""",
    re.VERBOSE,
)
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")
_FUNCTION_PREFIX = re.compile(r"_XL(?:FN|WS|PM|UDF)\.")
_REFERENCE = "\0"  # stands for one in a formula's shape
_CACHED = 4096


class Span(NamedTuple):
    """A span is the rows or the columns of a reference. A fixed end has a $."""

    first: int
    last: int
    is_first_fixed: bool
    is_last_fixed: bool

    def moved(self, steps: int) -> "Span":
        """Returns the span as it reads in a copy of its formula, so many lines further on."""
        first = self.first if self.is_first_fixed else self.first + steps
        last = self.last if self.is_last_fixed else self.last + steps
        return Span(first, last, self.is_first_fixed, self.is_last_fixed)


class Reference(NamedTuple):
    """A reference without rows is to whole columns, and the reverse. Without both, it is #REF!."""

    sheet: str | None
    rows: Span | None
    columns: Span | None

    @property
    def is_broken(self) -> bool:
        return self.rows is None and self.columns is None

    def moved(self, down: int, right: int) -> "Reference":
        """Returns the reference as it reads in a copy of its formula."""
        rows = self.rows and self.rows.moved(down)
        return Reference(self.sheet, rows, self.columns and self.columns.moved(right))


class Parsed(NamedTuple):
    """Two formulas have one shape if they differ in nothing but their references and their spelling."""

    shape: str
    references: tuple[Reference, ...]


def shape_of(formula: PlacedFormula) -> str:
    """Returns a formula without its references."""
    return _parse(formula.text).shape


def parsed_at(formula: PlacedFormula, row: int, column: int) -> Parsed:
    """Returns a formula as it reads in one of the cells that have it."""
    parsed = _parse(formula.text)
    down, right = row - formula.row, column - formula.column
    if not (down or right):
        return parsed
    return Parsed(parsed.shape, tuple(reference.moved(down, right) for reference in parsed.references))


def text_at(formula: PlacedFormula, row: int, column: int) -> str:
    """Returns a formula as a spreadsheet shows it in one of the cells that have it."""
    down, right = row - formula.row, column - formula.column

    def moved(token: re.Match[str]) -> str:
        if not token["area"] or token["area"].startswith("#"):
            return token[0]
        corners = [_moved_corner(corner, down, right) for corner in token["area"].split(":")]
        return token[0].removesuffix(token["area"]) + ":".join(corners)

    return "=" + (_TOKEN.sub(moved, formula.text) if down or right else formula.text)


@lru_cache(maxsize=_CACHED)
def _parse(text: str) -> Parsed:
    references = []

    def usual(token: re.Match[str]) -> str:
        if token["area"]:
            references.append(_reference(token["sheet"], token["area"]))
            return _REFERENCE
        if token["number"]:
            return f"{float(token[0]):.15g}"
        if token["word"]:
            word = _FUNCTION_PREFIX.sub("", token[0].upper())
            return word.removesuffix("()") if word in ("TRUE()", "FALSE()") else word
        return token["text"] or ""

    return Parsed(_TOKEN.sub(usual, text), tuple(references))


@lru_cache(maxsize=_CACHED)
def _reference(sheet: str | None, area: str) -> Reference:
    if sheet == "#REF" or area.startswith("#"):
        return Reference(None, None, None)
    if sheet and sheet.startswith("'"):
        sheet = sheet[1:-1].replace("''", "'")
    corners = area.split(":")
    left_mark, left, top_mark, top = _parts(corners[0])
    right_mark, right, bottom_mark, bottom = _parts(corners[-1])
    rows = columns = None
    if top and (int(top), int(bottom)) != (1, size_caps.ROWS):
        rows = Span(int(top), int(bottom), bool(top_mark), bool(bottom_mark))
    if left and (rows is None or (column_number(left), column_number(right)) != (1, size_caps.COLUMNS)):
        columns = Span(column_number(left), column_number(right), bool(left_mark), bool(right_mark))
    return Reference(sheet, rows, columns)


def _parts(corner: str) -> tuple[str, ...]:
    """Returns the $ of a corner's column, its letters, the $ of its row, and its digits."""
    parts = _CORNER.fullmatch(corner)
    assert parts
    return parts.groups("")


def _moved_corner(corner: str, down: int, right: int) -> str:
    column_mark, column, row_mark, row = _parts(corner)
    if column and not column_mark:
        column = letters((column_number(column) + right - 1) % size_caps.COLUMNS + 1)
    if row and not row_mark:
        row = str((int(row) + down - 1) % size_caps.ROWS + 1)
    return column_mark + column + row_mark + row
