"""A cell, an area, a table or a defined name, as a user types it."""

import re
from typing import NamedTuple

from pctdiff.regions.headers import normalise_name
from pctdiff.xlsx.model import EMPTY, Book, Sheet, StoredCell
from pctdiff.xlsx.references import Area, letters, sheet_prefix

_REFERENCE = re.compile(r"=?(?:(?:'((?:[^']|'')+)'|([^!]+))!)?([$A-Za-z0-9:]+)")


class Location(NamedTuple):
    sheet: Sheet | None  # None where the reference names none
    area: Area
    name: str | None = None  # the defined name that led there

    def seen_from(self, sheet: Sheet | None) -> str:
        """As a formula on that sheet names it."""
        top, left, bottom, right = self.area
        corners = dict.fromkeys([f"${letters(left)}${top}", f"${letters(right)}${bottom}"])
        prefix = sheet_prefix(self.sheet.name) if self.sheet and self.sheet is not sheet else ""
        return self.name or prefix + ":".join(corners)


def sheet_named(sheets: list[Sheet], name: str) -> Sheet | None:
    alike = [sheet for sheet in sheets if normalise_name(sheet.name) == normalise_name(name)]
    return next((sheet for sheet in alike if sheet.name == name), alike[0] if alike else None)


def reference(book: Book, text: str) -> Location | None:
    found = _REFERENCE.fullmatch(text.strip())
    area = Area.parse(found[3]) if found and re.search("[0-9:]", found[3]) else None
    if not (found and area):
        return None
    title = found[2] or (found[1] or "").replace("''", "'")
    sheet = sheet_named(list(book.sheets), title)
    return Location(sheet, area) if sheet or not title else None


def defined(book: Book, text: str, on: Sheet | None = None) -> Location | None:
    """A name of the sheet `on` wins over the workbook's. With no sheet given, any sheet's will do."""
    names = [name for name in book.names() if name.name.casefold() == text.strip().casefold()]
    names.sort(key=lambda name: (name.sheet is None) == (on is not None))
    name = next((x for x in names if on is None or x.sheet in (None, on.name)), None)
    found = reference(book, name.formula) if name else None
    return found._replace(name=name.name) if name and found and found.sheet else None


def table(book: Book, text: str) -> Location | None:
    tables = ((sheet, table) for sheet in book.sheets for table in sheet.tables)
    return next(
        (Location(sheet, x.area) for sheet, x in tables if x.name.casefold() == text.strip().casefold()), None
    )


def cell_at(sheet: Sheet, area: Area) -> StoredCell:
    for batch in sheet.batches():
        if area.top in batch.row_numbers:
            return batch.row(batch.row_numbers.index(area.top)).get(area.left, EMPTY)
        if batch.row_numbers and batch.row_numbers[-1] > area.top:
            break
    return EMPTY
