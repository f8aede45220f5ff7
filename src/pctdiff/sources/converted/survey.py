"""What must be known of a file before python-calamine reads it.

calamine gives an error cell as a blank and no number formats. It also trusts the sizes that a file
declares, and a failed allocation in Rust ends the process. So each format has a first pass, which
notes the errors and formats, measures the sheets, and makes a copy of only what it has checked.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from pctdiff.errors import WorkbookError, refusal
from pctdiff.values.cells import VALUE, CellError
from pctdiff.xlsx import formats, size_caps
from pctdiff.xlsx.memory import check_size
from pctdiff.xlsx.package import SAVE_AS

LARGEST_BYTES = 256 * size_caps.MB  # an .xls file, or a part of an .xlsb
SHEETS = 1_000
CELLS = 20_000_000  # in all sheets, each from A1 to its last value
SPARSE_FLOOR = 4_000_000
SPARSE_RATIO = 50  # those cells to the ones that the file spells out, past SPARSE_FLOOR
CHARACTERS = 256_000_000  # in all cells

_FORMAT_LENGTH = 255
_ERRORS = {
    0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!",
    0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A",
}  # fmt: skip

# A number's format, or the error that a cell holds. Text and booleans need no note.
Note: TypeAlias = str | CellError | None


@dataclass
class SheetSurvey:
    name: str
    is_hidden: bool
    room: int  # the cells that earlier sheets have left of CELLS
    height: int = 0
    width: int = 0
    stored: int = 0
    characters: int = 0
    notes: defaultdict[int, list[Note]] = field(default_factory=lambda: defaultdict(list))  # by column

    def add(self, row: int, column: int, note: Note, length: int = 0, down: int = 1, across: int = 1) -> None:
        """A cell, counted from 0, with the `length` of its text. It may be repeated down and across."""
        bottom, right = row + down, column + across
        if bottom > self.height or right > self.width:
            self.height, self.width = max(bottom, self.height), max(right, self.width)
            check_size(self.height, self.width)
            if self.height * self.width > self.room:
                raise too_large(f"its sheets span more than {CELLS:,} cells")
        if length > size_caps.CELL_LENGTH:
            raise long_text()
        self.stored += 1
        self.characters += length * down * across
        if note is None:
            return
        for index in range(column, right):
            notes = self.notes[index]
            if len(notes) < row:
                notes += [None] * (row - len(notes))
            notes[row:bottom] = [note] * down


@dataclass
class Survey:
    sheets: list[SheetSurvey] = field(default_factory=list)
    counts_from_1904: bool = False

    def add_sheet(self, name: str, is_hidden: bool) -> SheetSurvey:
        if len(self.sheets) >= SHEETS:
            raise too_large(f"it has more than {SHEETS:,} sheets")
        self.sheets.append(sheet := SheetSurvey(name, is_hidden, CELLS - self.cells))
        return sheet

    @property
    def cells(self) -> int:
        return sum(sheet.height * sheet.width for sheet in self.sheets)

    @property
    def characters(self) -> int:
        return sum(sheet.characters for sheet in self.sheets)

    def check(self) -> None:
        if self.cells > max(SPARSE_FLOOR, SPARSE_RATIO * sum(sheet.stored for sheet in self.sheets)):
            raise too_large(f"its few values are spread over {self.cells:,} cells")
        if self.characters > CHARACTERS:
            raise too_large(f"its cells hold more than {CHARACTERS:,} characters")


def error_of(code: int) -> CellError:
    """By its number in .xls and .xlsb."""
    return CellError(_ERRORS[code]) if code in _ERRORS else VALUE


def error_named(text: str) -> CellError:
    """LibreOffice has errors of its own, such as Err:502, which an .xlsx cannot hold."""
    return CellError(text) if text in _ERRORS.values() else VALUE


def format_codes(ids: list[int], custom: Mapping[int, str]) -> defaultdict[int, str]:
    """The number format of each style, from the id that the style gives."""
    codes = formats.BUILT_IN | formats.EAST_ASIAN_DATES | dict(custom)
    by_style = {style: usable_format(codes.get(number, "")) for style, number in enumerate(ids)}
    return defaultdict(lambda: formats.GENERAL, by_style)


def usable_format(code: str) -> str:
    is_text = "".join(code.split()).isprintable() and min(code, default="") >= " "
    if not is_text or len(code) > _FORMAT_LENGTH or code.lower() == "general":
        return formats.GENERAL
    return code


def too_large(what: str) -> WorkbookError:
    return refusal("too-large", f"{what}, which is past pctdiff's limit for this format.", SAVE_AS)


def long_text() -> WorkbookError:
    cause = f"a cell holds more than the {size_caps.CELL_LENGTH:,} characters that fit in one of an .xlsx."
    return refusal("too-large", cause, "Shorten it.")
