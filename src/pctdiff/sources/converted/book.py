"""Puts the values of an .xls, .xlsb or .ods file in a new workbook, at the same addresses."""

import struct
from collections.abc import Sequence
from math import isfinite
from typing import BinaryIO

from pctdiff.errors import Message, message, refusal
from pctdiff.sources import titles
from pctdiff.sources.converted import ods, xls, xlsb
from pctdiff.sources.converted.stored import StoredSheet
from pctdiff.sources.kinds import Kind
from pctdiff.values.cells import NUM, Cell
from pctdiff.xlsx import formats, markup
from pctdiff.xlsx.memory import NewSheet, new_book
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.size_caps import damaged
from pctdiff.xlsx.workbook import FileBook

_READERS = {Kind.XLS: xls.read, Kind.XLSB: xlsb.read, Kind.ODS: ods.read}


def convert(file: BinaryIO, kind: Kind) -> tuple[FileBook, list[Message]]:
    """Returns the new workbook, and the warnings that say what it lacks."""
    try:
        stored = _READERS[kind](file)
    except (IndexError, struct.error):
        raise damaged("a record is cut short, or points at nothing") from None
    stored.check_density()
    if not stored.sheets:
        raise refusal("no-data", "it has no worksheet.", "Give a workbook that holds the data in cells.")
    old_names = [sheet.name for sheet in stored.sheets]
    new_names = titles.distinct(old_names)
    sheets = [
        _new_sheet(name, sheet, stored.counts_from_1904)
        for name, sheet in zip(new_names, stored.sheets, strict=True)
    ]
    book = new_book(sheets)
    _hide_sheets(book, [sheet.is_hidden for sheet in stored.sheets])
    return book, _warnings(kind, old_names, new_names)


def _new_sheet(title: str, sheet: StoredSheet, counts_from_1904: bool) -> NewSheet:
    columns = []
    column_codes = []
    for column in range(sheet.width):
        cells, codes = sheet.take_column(column)
        date_codes = {code for code in set(codes) if formats.is_date(code)}
        cells_with_codes = zip(cells, codes, strict=True)
        columns.append(
            [_value(cell, code in date_codes, counts_from_1904) for cell, code in cells_with_codes]
        )
        column_codes.append(codes)
    return NewSheet(title, columns, column_codes)


def _value(cell: Cell, is_date: bool, counts_from_1904: bool) -> Value:
    """Returns a cell as the new workbook holds it, where dates count from 1900."""
    if not isinstance(cell, float):
        return cell
    if not isfinite(cell):
        return NUM
    return DateSerial(cell).from_1900(counts_from_1904) if is_date else cell


def _hide_sheets(book: FileBook, hidden: Sequence[bool]) -> None:
    """Hides the sheets that their author hid, unless that is all: a workbook needs a visible one."""
    if all(hidden):
        return
    root = book.package.edit(book.package.main)
    for entry, is_hidden in zip(markup.find_all(root, "sheets", "sheet"), hidden, strict=True):
        if is_hidden:
            entry.set("state", "hidden")
    view = markup.find_all(root, "bookViews", "workbookView")[0]
    view.set("activeTab", str(hidden.index(False)))


def _warnings(kind: Kind, old_names: Sequence[str], new_names: Sequence[str]) -> list[Message]:
    cause = f"Only values and number formats were read from the {kind.value} file:"
    cause += " formulas, looks and charts were not carried over."
    warnings = [message("values-only", cause, "To keep them, save it as .xlsx first.")]
    for old_name, new_name in zip(old_names, new_names, strict=True):
        if old_name != new_name:
            cause = f'The sheet "{old_name}" is now "{new_name}", since an .xlsx does not allow its name.'
            warnings.append(message("sheet-renamed", cause))
    return warnings
