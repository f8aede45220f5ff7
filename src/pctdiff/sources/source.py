"""Opens an input. This is the one place that switches on its format."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, BinaryIO

from pctdiff.errors import Message, message, refusal
from pctdiff.sources import titles
from pctdiff.sources.kinds import Kind, kind_of
from pctdiff.xlsx.model import Book
from pctdiff.xlsx.workbook import FileBook

if TYPE_CHECKING:
    from pctdiff.sources.fields import Fields

_ODD_CHARACTER = r"[^ -\ud7ff]"


@dataclass(frozen=True, eq=False)
class Source:
    """Holds an open input as a book, whatever its format was."""

    name: str | None
    book: Book
    fields: Fields | None = None  # of a text file, whose cells are all text until they are converted
    warnings: list[Message] = field(default_factory=list)
    is_live: bool = False  # then only the active sheet was handed to us
    has_formulas: bool = True  # whether the book has those of the file, if that has any


def open_source(file: BinaryIO, name: str | None, encoding: str | None = None) -> tuple[Source, FileBook]:
    """Returns the source, and its book as one that can be saved.

    The book reads from the file for as long as it is in use.
    """
    kind = kind_of(file, name)
    if kind is Kind.WORKBOOK:
        book = open_workbook(file)
        return Source(name, book, None, signature_warning(book)), book
    # Each of the other formats pays for its own imports.
    if kind.is_converted:
        from pctdiff.sources.converted.book import convert

        book, warnings = convert(file, kind)
        return Source(name, book, None, warnings, has_formulas=False), book
    from pctdiff.sources import delimited
    from pctdiff.sources.fields import Fields
    from pctdiff.xlsx.memory import new_book

    table, warnings = delimited.read(file, encoding)
    fields = Fields(table, _sheet_title(name), warnings)
    book = new_book([fields])
    return Source(name, book, fields, fields.warnings, has_formulas=False), book


def open_workbook(file: BinaryIO) -> FileBook:
    """Returns an .xlsx or one of its kin as a book, which has at least one worksheet."""
    book = FileBook(file)
    if not book.sheets:
        raise refusal("no-data", "it has no worksheet.", "Give a workbook that holds the data in cells.")
    return book


def signature_warning(book: FileBook) -> list[Message]:
    """Returns a warning if the book is signed, and else none."""
    if not book.is_signed:
        return []
    cause = "The workbook is digitally signed. After this change the signature no longer holds:"
    return [message("signed", cause, "sign it again.")]


def _sheet_title(name: str | None) -> str:
    """Returns the title of a text file's only sheet, which is named after the file."""
    stem = re.sub(_ODD_CHARACTER, "_", PurePath(name or "").stem)
    return titles.allowed(stem[: titles.LENGTH].strip("' "))
