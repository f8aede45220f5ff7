"""Picks the sheets that a request means."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import TypeAlias

from pctdiff.errors import WorkbookError, bad_option, located, parts_of, refusal
from pctdiff.options.kinds import nearest
from pctdiff.options.settings import Settings
from pctdiff.regions import places
from pctdiff.regions.limit_sheet import has_limits
from pctdiff.regions.places import Location
from pctdiff.regions.top_rows import WHOLE_COLUMN, WHOLE_SHEET, ColumnMatch, TopRows, letter_column, listed
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet

Requests: TypeAlias = list[tuple[Settings, ColumnMatch]]
Look: TypeAlias = Callable[[Sheet, TopRows], Requests]  # refuses a sheet that lacks the columns
_LIMITS_TITLE = re.compile(r"Limits(?: \d+)?", re.IGNORECASE)
_RANGE_OF_LETTERS = re.compile(r"\s*\$?[A-Z]{1,2}:\$?[A-Z]{1,2}\s*")


def place(source: Source, sheet: Sheet) -> str | None:
    """Returns how a message names a sheet. A text file's has no name worth giving."""
    return None if source.fields else f'sheet "{sheet.name}"'


class Sheets:
    """Looks for columns on the sheets of one book, and reads each sheet's top rows only once."""

    def __init__(self, source: Source, searched: Sequence[Sheet]) -> None:
        """`searched` are those in which columns are looked for, if no sheet is named."""
        self._source = source
        self._top_rows = cache(TopRows.of)
        self._offered = [source.book.active] if source.is_live else source.book.sheets
        self._searched = [sheet for sheet in searched if sheet in self._offered]
        self.left_out: list[tuple[str, str]] = []  # where all sheets were asked for: a name, and why

    def find(self, specs: Sequence[str], settings: Settings, look: Look) -> dict[Sheet, Requests]:
        """Returns what `look` finds on the named sheets, or on the one or all that have the columns."""
        named = [] if self._source.fields else [self._named(name) for name in settings.sheet]
        location = self._range(settings.range, named)
        if location.sheet:
            named = [location.sheet]

        def top_of(sheet: Sheet) -> TopRows:
            return self._top_rows(sheet, settings.header_row, location.area)

        def look_at(sheet: Sheet) -> Requests:
            with located(place(self._source, sheet)):
                return look(sheet, top_of(sheet))

        are_whole_columns = all(WHOLE_COLUMN.fullmatch(spec.strip()) for spec in specs)
        if not named and are_whole_columns and not settings.all_sheets:
            named = [self._source.book.active]
        if named and settings.all_sheets:
            others = [sheet for sheet in self._searched if sheet not in named]
            self.left_out += [(sheet.name, f'the range is on "{named[0].name}".') for sheet in others]
        if named:
            return {sheet: look_at(sheet) for sheet in named}

        fitting = self._fitting(specs, settings, look_at)
        if fitting:
            return fitting
        # The columns are letters, or are nowhere: then this is the sheet that the refusal speaks of.
        likeliest = self._likeliest(specs, top_of)
        return {likeliest: look_at(likeliest)}

    def _fitting(
        self, specs: Sequence[str], settings: Settings, look_at: Callable[[Sheet], Requests]
    ) -> dict[Sheet, Requests]:
        """Returns the sheets that have the columns by name, or for `all_sheets` at least by letter."""
        fitting = {}
        lacks = {}
        for sheet in self._searched:
            try:
                fitting[sheet] = look_at(sheet)
            except WorkbookError as error:
                if error.message.code != "no-column":
                    raise
                lacks[sheet] = parts_of(error.message).fault
        by_name = {
            sheet: requests for sheet, requests in fitting.items() if not _is_by_letter(specs, requests)
        }
        if settings.all_sheets:
            taken = by_name or fitting
            self.left_out += self._reasons(specs, taken, lacks).items()
            return taken
        if len(by_name) > 1:
            raise _several_sheets(list(by_name), settings)
        return by_name

    def _reasons(
        self, specs: Sequence[str], taken: Collection[Sheet], lacks: Mapping[Sheet, str]
    ) -> dict[str, str]:
        """Returns, by its name, why each sheet that may hold data was not taken."""
        reasons = {}
        for sheet in self._searched:
            if sheet in taken:
                continue
            if not self._top_rows(sheet, None, WHOLE_SHEET).rows:
                reasons[sheet.name] = "there is nothing in it."
            elif sheet not in lacks:
                reasons[sheet.name] = f"there is no such header as {listed(specs)}."
            elif not _is_sheet_of_limits(sheet):
                reasons[sheet.name] = lacks[sheet].partition(" The headers are ")[0]
        book = self._source.book
        if self._source.is_live:
            others = [name for name in book.sheet_names if name != book.active.name]
            return dict.fromkeys(others, "only the live worksheet that was given is changed.")
        worksheets = {sheet.name for sheet in book.sheets}
        return reasons | {name: "it has no cells." for name in book.sheet_names if name not in worksheets}

    def _likeliest(self, specs: Sequence[str], top_of: Callable[[Sheet], TopRows]) -> Sheet:
        """Returns the sheet whose headers are most like the names, and among equals the active one."""
        active = self._source.book.active
        sheets = [active, *self._searched] if active in self._searched else [*self._searched, active]
        if all(letter_column(spec) for spec in specs):
            return sheets[0]
        return max(sheets, key=lambda sheet: _likeness(top_of(sheet), specs))

    def _range(self, spec: str | None, named: Sequence[Sheet]) -> Location:
        """Returns the area that the option `range` gives."""
        if spec is None:
            return Location(None, WHOLE_SHEET)
        book = self._source.book
        location = (
            places.table(book, spec)
            or places.defined(book, spec, named[0] if named else None)
            or places.reference(book, spec)
        )
        if not location or not self._can_hold_a_table(location):
            fault = f'takes an area such as A5:F40, a table or a name, and "{spec}" is none.'
            raise bad_option("range", fault)
        if location.sheet and named and list(named) != [location.sheet]:
            raise bad_option("range sheet", f'contradict each other: "{spec}" is on "{location.sheet.name}".')
        return location

    def _can_hold_a_table(self, location: Location) -> bool:
        is_offered = location.sheet is None or location.sheet in self._offered
        return is_offered and location.area.top != location.area.bottom

    def _named(self, name: str) -> Sheet:
        sheet = places.sheet_named(list(self._offered), name)
        if sheet:
            return sheet
        names = [sheet.name for sheet in self._offered]
        cause = f'there is no worksheet "{name}".{nearest(name, names)}'
        raise refusal("no-sheet", f"{cause} The worksheets are {listed(names)}.")


def _is_sheet_of_limits(sheet: Sheet) -> bool:
    """Returns whether a sheet is a table of limits, under a name such as we give to a copy."""
    return bool(_LIMITS_TITLE.fullmatch(sheet.name)) and has_limits(sheet)


def _several_sheets(sheets: Sequence[Sheet], settings: Settings) -> WorkbookError:
    cause = f"several sheets have these columns: {listed([sheet.name for sheet in sheets])}."
    is_match = bool(settings.value)  # which takes one sheet of a file
    way_out = "Pick one with --sheet." if is_match else "Pick one with --sheet, or add --all-sheets."
    return refusal("several-sheets", cause, way_out)


def _is_by_letter(specs: Sequence[str], requests: Requests) -> bool:
    _, match = requests[0]
    return match.is_by_letter or all(_RANGE_OF_LETTERS.fullmatch(spec) for spec in specs)


def _likeness(top: TopRows, specs: Sequence[str]) -> tuple[int, bool]:
    """Returns how many of the names are nearly one of a sheet's headers, and whether it has any."""
    names = list(top.names(top.header).values())
    near_misses = [spec for spec in specs if nearest(spec, names)]
    return len(near_misses), bool(names)
