"""Reads a file's values with python-calamine, and puts them in a new workbook at the same addresses."""

import io
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time, timedelta
from functools import cache
from itertools import chain, compress, repeat
from math import isfinite
from typing import BinaryIO, TypeAlias

from pctdiff.errors import Message, message, refusal
from pctdiff.sources import titles
from pctdiff.sources.converted import ods, ods_values, xls, xlsb
from pctdiff.sources.converted.survey import Note, SheetSurvey, Survey
from pctdiff.sources.kinds import Kind
from pctdiff.values.cells import NUM, CellError
from pctdiff.xlsx import formats, markup
from pctdiff.xlsx.memory import NewSheet, new_book
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.package import SAVE_AS
from pctdiff.xlsx.size_caps import damaged
from pctdiff.xlsx.workbook import FileBook

_Read: TypeAlias = float | str | bool | date | time | timedelta

_SURVEYS = {Kind.XLS: xls.survey, Kind.XLSB: xlsb.survey, Kind.ODS: ods.survey}
_DAYS_FROM_1900_TO_1904 = 1462
# Roughly what calamine holds at its peak.
_BYTES_PER_CELL, _BYTES_PER_CHARACTER = 120, 4


def convert(file: BinaryIO, kind: Kind) -> tuple[FileBook, list[Message]]:
    try:
        from python_calamine import CalamineWorkbook
    except ImportError:
        cause = f"it is an {kind.value} file, and python-calamine, which reads those, is not installed."
        raise refusal("other-format", cause, SAVE_AS) from None

    try:
        survey, checked = _SURVEYS[kind](file)
    except (IndexError, struct.error):
        raise damaged("a record is cut short, or points at nothing") from None
    survey.check()
    if not survey.sheets:
        raise refusal("no-data", "it has no worksheet.", "Give a workbook that holds the data in cells.")
    # Untouched, this costs nothing. If memory is short it raises MemoryError, where Rust would abort.
    bytes(survey.cells * _BYTES_PER_CELL + survey.characters * _BYTES_PER_CHARACTER)
    with _refusing():
        reader = CalamineWorkbook.from_filelike(io.BytesIO(checked))
    names, sheets = titles.distinct([sheet.name for sheet in survey.sheets]), []
    for index, (sheet, title) in enumerate(zip(survey.sheets, names, strict=True)):
        with _refusing():
            rows = reader.get_sheet_by_index(index).to_python(skip_empty_area=False)
        sheets.append(_new_sheet(title, rows, sheet, survey))
    book = new_book(sheets)
    _hide(book, [sheet.is_hidden for sheet in survey.sheets])
    return book, _warnings(kind, survey, names)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except BaseException as error:
        # A panic in Rust is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise damaged("its cells cannot be read") from None
        raise


def _new_sheet(title: str, rows: Sequence[Sequence[_Read]], sheet: SheetSurvey, survey: Survey) -> NewSheet:
    is_date = cache(formats.is_date)
    shift = _DAYS_FROM_1900_TO_1904 if survey.counts_from_1904 else 0

    def value_of(read: _Read, note: Note) -> Value:
        if isinstance(note, CellError):
            return note
        if read == "":
            if note:
                raise damaged(f'a number in sheet "{sheet.name}" cannot be read')
            return None
        if isinstance(read, bool) or (isinstance(read, str) and not note):
            return read
        number = float(read) if isinstance(read, int | float) else ods_values.days(read)
        if number is None:
            return str(read)
        if not isfinite(number):
            return NUM
        if note and is_date(note):
            return DateSerial(number + shift if number >= 1 else number)  # a time of day has no epoch
        return number

    read_columns = list(zip(*rows, strict=True))
    columns, codes = [], []
    for column in range(sheet.width):
        notes = sheet.notes[column] + [None] * (sheet.height - len(sheet.notes[column]))
        cells = read_columns[column] if column < len(read_columns) else ()
        columns.append(list(map(value_of, chain(cells, repeat("")), notes)))
        codes.append([note if isinstance(note, str) else formats.GENERAL for note in notes])
    return NewSheet(title, columns, codes)


def _hide(book: FileBook, hidden: Sequence[bool]) -> None:
    """What its author hid is not put on show. A workbook needs one sheet that is visible."""
    if all(hidden):
        return
    root = book.package.edit(book.package.main)
    for entry in compress(markup.find_all(root, "sheets", "sheet"), hidden):
        entry.set("state", "hidden")
    markup.find_all(root, "bookViews", "workbookView")[0].set("activeTab", str(hidden.index(False)))


def _warnings(kind: Kind, survey: Survey, names: Sequence[str]) -> list[Message]:
    cause = f"Only values and number formats were read from the {kind.value} file:"
    cause += " formulas, looks and charts were not carried over."
    warnings = [message("values-only", cause, "To keep them, save it as .xlsx first.")]
    for sheet, name in zip(survey.sheets, names, strict=True):
        if sheet.name != name:
            cause = f'The sheet "{sheet.name}" is now "{name}", since an .xlsx does not allow its name.'
            warnings.append(message("sheet-renamed", cause))
    return warnings
