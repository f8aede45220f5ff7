"""Collects the cells that a reader finds, and refuses a file that grows past the caps.

No size that a file declares is trusted: a sheet is as large as the cells that it really holds.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TypeVar

from pctdiff.errors import WorkbookError, refusal
from pctdiff.values.cells import Cell
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.formats import GENERAL
from pctdiff.xlsx.memory import check_size
from pctdiff.xlsx.package import SAVE_AS

LARGEST_BYTES = 256 * size_caps.MB  # an .xls file, or a part of an .xlsb
SHEETS = 1_000
CELLS = 20_000_000  # in all sheets, each from A1 to its last value
SPARSE_FLOOR = 4_000_000
SPARSE_RATIO = 50  # those cells to the ones that the file spells out, past SPARSE_FLOOR
CHARACTERS = 256_000_000  # in all cells

_Item = TypeVar("_Item")


class StoredSheet:
    """Holds a sheet's values and number formats by column. Rows and columns count from 0."""

    def __init__(self, name: str, is_hidden: bool, cells_left: int, characters_left: int) -> None:
        self.name = name
        self.is_hidden = is_hidden
        self.height = 0
        self.width = 0
        self.spelled_out = 0  # a repeated cell counts once
        self.characters = 0
        self._cells_left = cells_left
        self._characters_left = characters_left
        self._values: defaultdict[int, list[Cell]] = defaultdict(list)
        self._codes: defaultdict[int, list[str]] = defaultdict(list)

    def add(
        self, row: int, column: int, value: Cell, code: str = GENERAL, down: int = 1, across: int = 1
    ) -> None:
        """Stores a cell, which may be repeated down and across. Only a number needs a format's `code`."""
        if row + down > self.height or column + across > self.width:
            self._grow(row + down, column + across)
        if isinstance(value, str):
            self._count_characters(value, down * across)
            value = value or None
        self.spelled_out += 1
        for index in range(column, column + across):
            _put(self._values[index], row, [value] * down, None)
            if code != GENERAL or row < len(self._codes[index]):
                _put(self._codes[index], row, [code] * down, GENERAL)

    def take_column(self, column: int) -> tuple[list[Cell], list[str]]:
        """Removes a column, and returns its values and format codes, filled to the sheet's height."""
        values = self._values.pop(column, [])
        codes = self._codes.pop(column, [])
        _put(values, self.height, [], None)
        _put(codes, self.height, [], GENERAL)
        return values, codes

    def _grow(self, height: int, width: int) -> None:
        self.height = max(height, self.height)
        self.width = max(width, self.width)
        check_size(self.height, self.width)
        if self.height * self.width > self._cells_left:
            raise too_large(f"its sheets span more than {CELLS:,} cells")

    def _count_characters(self, text: str, repeats: int) -> None:
        if len(text) > size_caps.CELL_LENGTH:
            raise long_text()
        self.characters += len(text) * repeats
        if self.characters > self._characters_left:
            raise too_large(f"its cells hold more than {CHARACTERS:,} characters")


@dataclass
class StoredBook:
    """Holds the sheets of a file. A reader fills each sheet before it adds the next."""

    sheets: list[StoredSheet] = field(default_factory=list)
    counts_from_1904: bool = False

    def add_sheet(self, name: str, is_hidden: bool) -> StoredSheet:
        """Returns a new last sheet, which may use what the earlier ones have left of the caps."""
        if len(self.sheets) >= SHEETS:
            raise too_large(f"it has more than {SHEETS:,} sheets")
        characters = sum(sheet.characters for sheet in self.sheets)
        sheet = StoredSheet(name, is_hidden, CELLS - self._cells(), CHARACTERS - characters)
        self.sheets.append(sheet)
        return sheet

    def check_density(self) -> None:
        """Refuses a file whose few cells would make a huge workbook."""
        spelled_out = sum(sheet.spelled_out for sheet in self.sheets)
        if self._cells() > max(SPARSE_FLOOR, SPARSE_RATIO * spelled_out):
            raise too_large(f"its few values are spread over {self._cells():,} cells")

    def _cells(self) -> int:
        return sum(sheet.height * sheet.width for sheet in self.sheets)


def too_large(what: str) -> WorkbookError:
    """Returns the refusal of a file that is past one of the caps above."""
    return refusal("too-large", f"{what}, which is past pctdiff's limit for this format.", SAVE_AS)


def long_text() -> WorkbookError:
    """Returns the refusal of a text that no cell of an .xlsx can hold."""
    cause = f"a cell holds more than the {size_caps.CELL_LENGTH:,} characters that fit in one of an .xlsx."
    return refusal("too-large", cause, "Shorten it.")


def _put(column: list[_Item], row: int, items: list[_Item], filler: _Item) -> None:
    """Writes items into a column from a row on, and fills any gap above them."""
    if len(column) < row:
        column += [filler] * (row - len(column))
    column[row : row + len(items)] = items
