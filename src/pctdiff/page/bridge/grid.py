"""The top of each sheet, with its header and its likely columns."""

from collections.abc import Sequence
from typing import Any, BinaryIO

from pctdiff.errors import ignoring
from pctdiff.jobs.inspect import Inspection, inspect_sheets
from pctdiff.jobs.suggestions import Suggestion
from pctdiff.options.settings import Settings
from pctdiff.page.bridge.display import cell_text
from pctdiff.regions.choices import named, spelling
from pctdiff.regions.top_rows import TopRows, whole_column
from pctdiff.run import streams
from pctdiff.sources.source import open_source
from pctdiff.xlsx.model import EMPTY, Book
from pctdiff.xlsx.references import letters

_ROWS_BELOW_HEADER = 25
_MOST_COLUMNS = 120
# A suggestion is made for the header row that was found, and the user may have chosen another.
_UNFITTING = ("no-column", "several-columns")


def grids(file: BinaryIO, settings: Settings) -> list[dict[str, Any]]:
    """Returns the grid that the page draws for each sheet of a file."""
    with streams.opened(file) as opened:
        source, _ = open_source(opened.file, opened.name, settings.encoding)
        return [_grid(source.book, inspection, settings.header_row) for inspection in inspect_sheets(source)]


def _grid(book: Book, inspection: Inspection, header_row: int | None) -> dict[str, Any]:
    sheet = next(sheet for sheet in book.sheets if sheet.name == inspection.view.sheet)
    top = TopRows.of(sheet, header_row)
    columns = _filled_columns(top)[:_MOST_COLUMNS]
    names = top.names(top.header)
    numeric = {numeric_column.column for numeric_column in inspection.view.numeric_columns}

    def texts(row_number: int) -> list[str]:
        cells = [top.rows[row_number].get(column, EMPTY) for column in columns]
        return [cell_text(cell.value, book.number_format(cell.style)) for cell in cells]

    return {
        "name": sheet.name,
        "isActive": sheet is book.active,
        "header": top.header,
        "columns": [
            {
                "letter": letters(column),
                "name": names.get(column, ""),
                "spec": _spec(top, column, names.get(column, "")),
                "isNumeric": letters(column) in numeric,
            }
            for column in columns
        ],
        "rows": [{"number": number, "cells": texts(number)} for number in _shown_rows(top)],
        "likely": _likely_pair(top, inspection.suggestions),
        "likelyQuotes": _likely_several(top, inspection.suggestions),
    }


def _shown_rows(top: TopRows) -> list[int]:
    """Returns the numbers of the rows down to the header, and of the first rows below it."""
    header = top.header or 0
    above = [number for number in sorted(top.rows) if number <= header]
    below = [number for number in sorted(top.rows) if number > header]
    return above + below[:_ROWS_BELOW_HEADER]


def _filled_columns(top: TopRows) -> list[int]:
    columns = set[int]()
    for row in top.rows.values():
        columns.update(column for column, cell in row.items() if cell.value is not None)
    return sorted(columns)


def _likely_pair(top: TopRows, suggestions: Sequence[Suggestion]) -> list[str]:
    """Returns the first two columns that are suggested side by side, or none."""
    for suggestion in suggestions:
        if len(suggestion.columns) > 1:
            return [spelling(top, top.header, column) for column in suggestion.columns[:2]]
    return []


def _likely_several(top: TopRows, suggestions: Sequence[Suggestion]) -> list[str]:
    """Returns three or more columns that belong together, or none."""
    for suggestion in suggestions:
        if "among" in suggestion.options:
            with ignoring(*_UNFITTING):
                return [name for spec in suggestion.options["among"] for name in _columns_named(top, spec)]
    return []


def _columns_named(top: TopRows, spec: str) -> list[str]:
    return list(named(top, spec).values())


def _spec(top: TopRows, column: int, name: str) -> str:
    """Returns what names a column in an option. Between lists, = parts one column's name from the next."""
    return whole_column(column) if "=" in name else spelling(top, top.header, column)
