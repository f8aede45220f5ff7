"""Picks the sheets that a request means."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

from pctdiff.errors import bad_option, ignoring, located, refusal
from pctdiff.options.kinds import nearest
from pctdiff.options.settings import Settings
from pctdiff.regions import places
from pctdiff.regions.places import Location
from pctdiff.regions.top_rows import WHOLE_COLUMN, WHOLE_SHEET, ColumnMatch, TopRows, letter_column, listed
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet

Requests: TypeAlias = list[tuple[Settings, ColumnMatch]]
Look: TypeAlias = Callable[[Sheet, TopRows], Requests]  # refuses a sheet that lacks the columns
_LETTERS = re.compile(r"\s*\$?[A-Z]{1,2}:\$?[A-Z]{1,2}\s*")


def place(source: Source, sheet: Sheet) -> str | None:
    return None if source.fields else f'sheet "{sheet.name}"'


class Sheets:
    def __init__(self, source: Source, searched: Sequence[Sheet]) -> None:
        """`searched` are those in which columns are looked for, if no sheet is named."""
        self._source, self._top = source, cache(TopRows.of)
        self._offered = [source.book.active] if source.is_live else source.book.sheets
        self._searched = [sheet for sheet in searched if sheet in self._offered]

    def find(self, specs: Sequence[str], settings: Settings, look: Look) -> dict[Sheet, Requests]:
        """The named sheets, every sheet that has the columns, or the one that has."""

        def find(sheet: Sheet) -> Requests:
            with located(place(self._source, sheet)):
                return look(sheet, self._top(sheet, settings.header_row, area))

        active, sheets, every = self._source.book.active, self._searched, settings.all_sheets
        named = [] if self._source.fields else list(map(self._named, settings.sheet))
        located_on, area, _ = self._range(settings.range, named)
        named = [located_on] if located_on else named
        if named or (not every and all(WHOLE_COLUMN.fullmatch(spec.strip()) for spec in specs)):
            return {sheet: find(sheet) for sheet in named or [active]}
        fits = {}
        for sheet in sheets:
            with ignoring("no-column"):
                fits[sheet] = find(sheet)
        by_name = {sheet: found for sheet, found in fits.items() if not _is_by_letter(specs, found)}
        if (every and fits) or len(by_name) == 1:
            return by_name or fits
        if by_name:
            cause = f"several sheets have these columns: {listed([sheet.name for sheet in by_name])}."
            way_out = "Pick one with --sheet" + ("." if settings.value else ", or add --all-sheets.")
            raise refusal("several-sheets", cause, way_out)
        likeliest = [active, *sheets] if active in sheets else [*sheets, active]
        if not all(map(letter_column, specs)):
            likeliest.sort(key=lambda sheet: -_likeness(self._top(sheet, settings.header_row, area), specs))
        return {likeliest[0]: find(likeliest[0])}

    def _range(self, spec: str | None, named: Sequence[Sheet]) -> Location:
        if spec is None:
            return Location(None, WHOLE_SHEET)
        book = self._source.book
        found = places.table(book, spec) or places.defined(book, spec, named[0] if named else None)
        found = found or places.reference(book, spec)
        if (
            not found
            or found.area.top == found.area.bottom
            or (found.sheet and found.sheet not in self._offered)
        ):
            raise bad_option(
                "range", f'takes an area such as A5:F40, a table or a name, and "{spec}" is none.'
            )
        if found.sheet and named and list(named) != [found.sheet]:
            raise bad_option("range sheet", f'contradict each other: "{spec}" is on "{found.sheet.name}".')
        return found

    def _named(self, name: str) -> Sheet:
        names = [sheet.name for sheet in self._offered]
        if found := places.sheet_named(list(self._offered), name):
            return found
        cause = f'there is no worksheet "{name}".{nearest(name, names)}'
        raise refusal("no-sheet", f"{cause} The worksheets are {listed(names)}.")


def _is_by_letter(specs: Sequence[str], found: Requests) -> bool:
    return found[0][1].is_by_letter or all(map(_LETTERS.fullmatch, specs))


def _likeness(top: TopRows, specs: Sequence[str]) -> int:
    names = list(top.names(top.header).values())
    return 2 * sum(bool(nearest(spec, names)) for spec in specs) + bool(names)
