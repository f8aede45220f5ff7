"""The top of a sheet as the page draws it, with what each column holds."""

from typing import Any

from pctdiff.jobs.inspect import Inspection
from pctdiff.jobs.suggesting.columns import Column
from pctdiff.jobs.suggesting.roles import Role
from pctdiff.jobs.suggesting.table import Table
from pctdiff.page.bridge.display import cell_text
from pctdiff.regions import headers
from pctdiff.regions.choices import spelling
from pctdiff.regions.top_rows import TopRows, whole_column
from pctdiff.xlsx.model import EMPTY, Book
from pctdiff.xlsx.references import letters

_ROWS_BELOW_HEADER = 25
_MOST_COLUMNS = 120
_MOST_CHOICES = 100  # of a column's values, which the page offers to tick


def grid_of(book: Book, inspection: Inspection) -> dict[str, Any]:
    """Returns a sheet's first rows and its columns."""
    table = inspection.table
    top = table.top
    columns = _filled_columns(top)[:_MOST_COLUMNS]
    numeric = {column.column for column in inspection.view.numeric_columns}
    in_table = {column.number: column for column in table.columns}

    def texts(row_number: int) -> list[str]:
        cells = [top.rows[row_number].get(column, EMPTY) for column in columns]
        return [cell_text(cell.value, book.number_format(cell.style)) for cell in cells]

    return {
        "name": table.sheet.name,
        "isActive": table.sheet is book.active,
        "isHidden": table.sheet.is_hidden,
        "header": top.header,
        "columns": [
            {
                **_names(top, column),
                **_contents(table, in_table.get(column)),
                "isNumeric": letters(column) in numeric,
            }
            for column in columns
        ],
        "rows": [{"number": number, "cells": texts(number)} for number in _shown_rows(top)],
        "headings": table.headings,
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


def _names(top: TopRows, column: int) -> dict[str, Any]:
    """Returns a column's letter, its name, the other names that a run would take, and the one to give it."""
    name = top.names(top.header).get(column, "")
    stacked = top.stacked_labels(top.header).get(column) if top.header else None
    aliases = [*stacked, *headers.spellings(stacked)] if stacked else []
    # Between lists, = parts one column's name from the next.
    spec = whole_column(column) if "=" in name else spelling(top, top.header, column)
    return {"letter": letters(column), "name": name, "aliases": list(filter(None, aliases)), "spec": spec}


def _contents(table: Table, column: Column | None) -> dict[str, Any]:
    """Returns what kind of cells a column holds, and the different ones among its labels."""
    if column and table.roles[column] is Role.VALUE:
        return {"holds": "values", "labels": []}
    if column and table.roles[column] is Role.LABEL:
        labels = list(column.spellings.values())[:_MOST_CHOICES]
        return {"holds": "dates" if column.holds_dates else "labels", "labels": labels}
    return {"holds": "other", "labels": []}
