"""Finds a cell, an area, a table or a defined name, as a user types it."""

import re
from typing import NamedTuple

from pctdiff.regions.headers import normalise_name
from pctdiff.xlsx.model import EMPTY, Book, Name, Sheet, StoredCell
from pctdiff.xlsx.references import Area, letters, sheet_prefix

_REFERENCE = re.compile(r"=?(?:(?:'(?P<quoted>(?:[^']|'')+)'|(?P<plain>[^!]+))!)?(?P<area>[$A-Za-z0-9:]+)")


class Location(NamedTuple):
    """A location is an area of a workbook."""

    sheet: Sheet | None  # None where the reference names none
    area: Area
    name: str | None = None  # the defined name that led there

    def seen_from(self, sheet: Sheet | None) -> str:
        """Returns the text by which a formula on that sheet names it."""
        if self.name:
            return self.name
        first = f"${letters(self.area.left)}${self.area.top}"
        last = f"${letters(self.area.right)}${self.area.bottom}"
        cells = first if first == last else f"{first}:{last}"
        if self.sheet and self.sheet is not sheet:
            return sheet_prefix(self.sheet.name) + cells
        return cells


def sheet_named(sheets: list[Sheet], name: str) -> Sheet | None:
    """Returns the sheet of exactly that name, or else the first of that name in another case or spacing."""
    alike = [sheet for sheet in sheets if normalise_name(sheet.name) == normalise_name(name)]
    for sheet in alike:
        if sheet.name == name:
            return sheet
    return alike[0] if alike else None


def reference(book: Book, text: str) -> Location | None:
    """Returns where a text such as H2 or 'My limits'!A1:B9 points, or None if nowhere."""
    parts = _REFERENCE.fullmatch(text.strip())
    if not parts or not re.search("[0-9:]", parts["area"]):  # letters alone are a name
        return None
    area = Area.parse(parts["area"])
    if not area:
        return None
    title = parts["plain"] or (parts["quoted"] or "").replace("''", "'")
    sheet = sheet_named(list(book.sheets), title)
    if title and not sheet:
        return None
    return Location(sheet, area)


def defined(book: Book, text: str, on: Sheet | None = None) -> Location | None:
    """Returns the area of a defined name, as seen from the sheet `on`."""
    name = _name_in_scope(book, text, on)
    if not name:
        return None
    location = reference(book, name.formula)
    if not location or not location.sheet:
        return None
    return location._replace(name=name.name)


def _name_in_scope(book: Book, text: str, on: Sheet | None) -> Name | None:
    """Returns that sheet's name or else the workbook's; with no sheet, the workbook's or else any sheet's."""
    names = [name for name in book.names() if name.name.casefold() == text.strip().casefold()]
    of_workbook = [name for name in names if name.sheet is None]
    if on is None:
        in_order = of_workbook + names
    else:
        in_order = [name for name in names if name.sheet == on.name] + of_workbook
    return in_order[0] if in_order else None


def table(book: Book, text: str) -> Location | None:
    """Returns the area of the Excel table of that name."""
    for sheet in book.sheets:
        for candidate in sheet.tables:
            if candidate.name.casefold() == text.strip().casefold():
                return Location(sheet, candidate.area)
    return None


def cell_at(sheet: Sheet, area: Area) -> StoredCell:
    """Returns an area's first cell, reading the sheet no further than its row."""
    for batch in sheet.batches():
        if area.top in batch.row_numbers:
            return batch.row(batch.row_numbers.index(area.top)).get(area.left, EMPTY)
        if batch.row_numbers and batch.row_numbers[-1] > area.top:
            break
    return EMPTY
