"""Finds the table of limits that settings name, and the sheet on which formulas will look it up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from pctdiff.errors import ignoring, located, refusal
from pctdiff.options.settings import Settings
from pctdiff.regions.limit_sheet import has_limits, read_limits
from pctdiff.regions.places import sheet_named
from pctdiff.regions.sheets import place
from pctdiff.regions.top_rows import listed
from pctdiff.rules.limit_table import LimitTable
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Book

_TITLE = "Limits"


def table_in_file(source: Source) -> LimitTable:
    sheets = [sheet for sheet in source.book.sheets if has_limits(sheet)] or [source.book.active]
    sheet = sheets[0] if len(sheets) == 1 else sheet_named(sheets, _TITLE)
    if sheet is None:
        cause = f"several sheets have limits: {listed([x.name for x in sheets])}."
        raise refusal("bad-limits", cause, f'Name the one to use "{_TITLE}".')
    with located(place(source, sheet)):
        return read_limits(source.book, sheet, is_in_result=False)


def with_tables(source: Source, pairs: Sequence[Settings], *, is_in_result: bool) -> list[Settings]:
    """Reads the sheets that `limits` names. A table `stays` if the results go into its own workbook."""

    @cache
    def read(name: str) -> LimitTable:
        sheet = None if source.fields else sheet_named(list(source.book.sheets), name)
        if sheet is None:
            cause = f'there is no sheet "{name}" to take limits from.'
            raise refusal("bad-limits", cause, "Give --limits a sheet's name, or an .xlsx or .csv file.")
        with located(place(source, sheet)):
            return read_limits(source.book, sheet, is_in_result=is_in_result)

    return [replace(x, limits=read(x.limits)) if isinstance(x.limits, str) else x for x in pairs]


def with_limit_sheets(book: Book, pairs: Sequence[Settings]) -> list[Settings]:
    """A table from elsewhere gets a sheet: one that holds just this already, or else a new one."""
    homes: dict[LimitTable, LimitTable] = {}
    for table in (pair.limits for pair in pairs if pair.limits and not pair.limits.sheet):
        if table not in homes:
            homes[table] = table.copied_to(_home(book, table, homes.values()))
    return [replace(pair, limits=homes.get(pair.limits, pair.limits)) for pair in pairs]


def _home(book: Book, table: LimitTable, planned: Iterable[LimitTable]) -> str:
    grids = {other.sheet.casefold(): other.grid() for other in planned}
    taken = {name.casefold() for name in book.sheet_names}

    def fits(title: str) -> bool:
        if title.casefold() not in taken:
            return grids.get(title.casefold(), table.grid()) == table.grid()
        for sheet in (sheet for sheet in book.sheets if sheet.name == title):
            with ignoring("bad-limits", "too-large"):
                there, wanted = read_limits(book, sheet, is_in_result=True), table.copied_to(title)
                is_alike = (there.names, there.limits, there.rows) == (
                    wanted.names,
                    wanted.limits,
                    wanted.rows,
                )
                return is_alike and not there.in_percent_format
        return False

    return next(filter(fits, (f"{_TITLE} {number}" if number > 1 else _TITLE for number in count(1))))
