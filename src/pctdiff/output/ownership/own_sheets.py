"""Decides which sheet is our summary. It is redrawn only if nothing of the user's would be lost with it."""

import re
from collections.abc import Collection, Iterable
from itertools import count
from typing import NamedTuple

from pctdiff.output.ownership import summary_forms
from pctdiff.output.ownership.fingerprints import checksum
from pctdiff.output.ownership.names import PREFIX, SUMMARY, OurName, our_names
from pctdiff.xlsx.model import EMPTY, Book, Name, Sheet, Value
from pctdiff.xlsx.references import quoted

_TITLE = "Summary"
_OUR_TITLE = re.compile(rf"{_TITLE}(?: \d+)?")
_MARKER = re.compile(
    r"""CHOOSE\(1,(?:'(?P<quoted>(?:[^']|'')+)'|(?P<plain>[^'!]+))![^,]+,"v=(?P<checksum>[0-9a-f]+)"\)"""
)


class SummaryPlace(NamedTuple):
    """This is where the summary goes, and what the user is to know of an earlier one."""

    title: str
    kept: str | None = None  # an earlier summary that the user has changed, and so keeps
    was_unmarked: bool = False  # the sheet to redraw was known by its contents alone
    has_new_layout: bool = False  # the first release drew that sheet


class _Mark(NamedTuple):
    title: str
    checksum: int


def data_sheets(book: Book) -> list[Sheet]:
    """Returns all sheets but the summaries and their copies."""
    marked = _marked_titles(book)
    return [sheet for sheet in book.sheets if sheet.name not in marked and not _looks_like_summary(sheet)]


def summary_place(book: Book, reasons: Collection[str]) -> SummaryPlace:
    """Returns the sheet to draw the summary on. `reasons` are those that the run gives its rows."""
    place = _marked_place(book) or _unmarked_place(book, reasons) or SummaryPlace("")
    if place.title:
        return place
    taken = {name.casefold() for name in book.sheet_names}
    titles = (f"{_TITLE} {number}" if number > 1 else _TITLE for number in count(1))
    return place._replace(title=next(title for title in titles if title.casefold() not in taken))


def mark_summary(book: Book, title: str, values: Iterable[Value], charts: int) -> None:
    """Marks the sheet that was just drawn. An earlier summary on another sheet becomes the user's."""
    for name, version, _ in _summary_names(book):
        mark = _mark(name)
        if version == 1 and name.sheet == title:
            book.undefine(name)
        elif name.sheet is None and mark and mark.title != title:
            book.define(name._replace(sheet=mark.title))  # as a copy has it
    formula = f'CHOOSE(1,{quoted(title)}!$A$1,"v={checksum([*values, str(charts)]):x}")'
    book.define(Name(PREFIX + SUMMARY, formula, hidden=True))


def _summary_names(book: Book) -> list[OurName]:
    return [name for name in our_names(book) if name.key == SUMMARY]


def _mark(name: Name) -> _Mark | None:
    """Returns what a summary's name of format 2 says, unless its sheet was deleted."""
    parts = _MARKER.fullmatch(name.formula)
    if not parts:
        return None
    return _Mark(parts["plain"] or parts["quoted"].replace("''", "'"), int(parts["checksum"], 16))


def _marked_titles(book: Book) -> set[str | None]:
    titles = set()
    for name, _, _ in _summary_names(book):
        mark = _mark(name)
        titles.add(mark.title if mark else name.sheet)
    return titles


def _marked_place(book: Book) -> SummaryPlace | None:
    """Returns the marked summary, with no title if it must be kept. Returns None if none is marked."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    names = _summary_names(book)
    # Copying a sheet copies its name too, but scopes that to the copy.
    for mark in (_mark(name) for name, _, _ in names if name.sheet is None):
        if mark and mark.title in sheets:
            is_as_drawn = _is_as_drawn(book, sheets[mark.title], mark.checksum)
            return SummaryPlace(mark.title) if is_as_drawn else SummaryPlace("", kept=mark.title)
    titles = sorted(name.sheet for name, version, _ in names if version == 1 and name.sheet in sheets)
    for title in titles:
        if _is_as_first_drawn(book, sheets[title]):
            return SummaryPlace(title, has_new_layout=True)
    return SummaryPlace("", kept=titles[-1]) if titles else None


def _unmarked_place(book: Book, reasons: Collection[str]) -> SummaryPlace | None:
    """Returns the last summary that has lost its name, with no title if it must be kept, or else None."""
    if _summary_names(book):  # so any other is a copy
        return None
    sheets = [
        sheet for sheet in book.sheets if _OUR_TITLE.fullmatch(sheet.name) and _looks_like_summary(sheet)
    ]
    if not sheets:
        return None
    sheet = max(sheets, key=lambda sheet: (len(sheet.name), sheet.name))
    rows = _rows(sheet)
    if summary_forms.has_only_our_rows(rows, reasons):
        if summary_forms.is_dressed_as_drawn(book.dressing(sheet.name), rows):
            return SummaryPlace(sheet.name, was_unmarked=True)
    elif _is_as_first_drawn(book, sheet):
        return SummaryPlace(sheet.name, was_unmarked=True, has_new_layout=True)
    return SummaryPlace("", kept=sheet.name)


def _looks_like_summary(sheet: Sheet) -> bool:
    """Returns whether a sheet is called a summary and starts as ours does. Others are not read for this."""
    if _TITLE.casefold() not in sheet.name.casefold():
        return False
    batch = next(sheet.batches(), None)
    if batch is None or not batch.row_numbers:
        return False
    first_cells = batch.column(1).values[:3]
    is_dated = any(isinstance(cell, str) and "last run of pctdiff" in cell for cell in first_cells)
    return first_cells[0] == summary_forms.HEADLINE and is_dated


def _rows(sheet: Sheet) -> dict[int, list[Value]]:
    """Returns the rows that hold something, by their numbers. A formula stands as its text."""
    rows = {}
    for batch in sheet.batches():
        for offset, filled in enumerate(batch.filled):
            if filled:
                row = batch.row(offset)
                cells = (row.get(column, EMPTY) for column in range(1, max(filled) + 1))
                values = [cell.formula.text if cell.formula else cell.value for cell in cells]
                rows[batch.row_numbers[offset]] = values
    return rows


def _is_as_drawn(book: Book, sheet: Sheet, drawn: int) -> bool:
    """Returns whether a summary adds up to the checksum `drawn`, and has nothing tied to its rows."""
    rows = _rows(sheet)
    values = [value for row in rows.values() for value in row]
    if checksum([*values, str(len(sheet.obstacles().floating))]) != drawn:
        return False
    return summary_forms.is_dressed_as_drawn(book.dressing(sheet.name), rows)


def _is_as_first_drawn(book: Book, sheet: Sheet) -> bool:
    """Returns whether a summary of format 1, which has no checksum, has its title and its forms of rows."""
    if not (_OUR_TITLE.fullmatch(sheet.name) and summary_forms.has_only_format_1_rows(_rows(sheet))):
        return False
    dressing = book.dressing(sheet.name)
    return not dressing.has_attachments and len(dressing.charts) <= 1
