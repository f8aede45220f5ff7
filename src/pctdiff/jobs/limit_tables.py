"""Finds the table of limits that settings name, and the sheet on which formulas will look it up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from pctdiff.errors import ignoring, located, refusal
from pctdiff.options.limit_table import LimitTable
from pctdiff.options.settings import Settings
from pctdiff.regions.limit_sheet import has_limits, read_limits
from pctdiff.regions.places import sheet_named
from pctdiff.regions.sheets import place
from pctdiff.regions.top_rows import listed
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Book

_TITLE = "Limits"


def table_in_file(source: Source) -> LimitTable:
    """Returns the table in a file of limits: that of its one sheet with limits, or of the one so named."""
    sheets = [sheet for sheet in source.book.sheets if has_limits(sheet)] or [source.book.active]
    chosen = sheets[0] if len(sheets) == 1 else sheet_named(sheets, _TITLE)
    if chosen is None:
        cause = f"several sheets have limits: {listed([sheet.name for sheet in sheets])}."
        raise refusal("bad-limits", cause, f'Name the one to use "{_TITLE}".')
    with located(place(source, chosen)):
        return read_limits(source.book, chosen, is_in_result=False)


def with_tables(source: Source, pairs: Sequence[Settings], *, is_in_result: bool) -> list[Settings]:
    """Returns the settings with a table in place of each sheet's name in `limits`.

    `is_in_result` says whether the results go into this same workbook, so that formulas can read that sheet.
    """

    @cache
    def read(name: str) -> LimitTable:
        sheet = None if source.fields else sheet_named(list(source.book.sheets), name)
        if sheet is None:
            cause = f'there is no sheet "{name}" to take limits from.'
            raise refusal("bad-limits", cause, "Give --limits a sheet's name, or an .xlsx or .csv file.")
        with located(place(source, sheet)):
            return read_limits(source.book, sheet, is_in_result=is_in_result)

    return [
        replace(pair, limits=read(pair.limits)) if isinstance(pair.limits, str) else pair for pair in pairs
    ]


def with_limit_sheets(book: Book, pairs: Sequence[Settings]) -> list[Settings]:
    """Returns the settings with a sheet for each table from elsewhere: one that has it, or a new one."""
    copies: dict[LimitTable, LimitTable] = {}
    for pair in pairs:
        table = pair.limits
        if table and not table.sheet and table not in copies:
            copies[table] = table.copied_to(_title_for(book, table, copies.values()))
    return [replace(pair, limits=copies.get(pair.limits, pair.limits)) for pair in pairs]


def _title_for(book: Book, table: LimitTable, planned: Iterable[LimitTable]) -> str:
    """Returns the first of Limits, Limits 2 and so on that is free, or has or will have this very table."""
    planned_grids = {other.sheet.casefold(): other.grid() for other in planned}
    taken = {name.casefold() for name in book.sheet_names}

    def is_usable(title: str) -> bool:
        if title.casefold() in taken:
            return _is_on_sheet(book, table, title)
        return title.casefold() not in planned_grids or planned_grids[title.casefold()] == table.grid()

    titles = (f"{_TITLE} {number}" if number > 1 else _TITLE for number in count(1))
    return next(title for title in titles if is_usable(title))


def _is_on_sheet(book: Book, table: LimitTable, title: str) -> bool:
    """Returns whether the sheet of that title holds the table, as a copy of it would."""
    sheet = next((sheet for sheet in book.sheets if sheet.name == title), None)
    if sheet is None:
        return False
    with ignoring("bad-limits", "too-large"):
        present = read_limits(book, sheet, is_in_result=True)
        wanted = table.copied_to(title)
        has_same_columns = present.names == wanted.names and present.limits == wanted.limits
        return has_same_columns and present.rows == wanted.rows and not present.in_percent_format
    return False
