"""The top of each sheet, with its header and its likely columns."""

import shlex
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from pctdiff.errors import ignoring
from pctdiff.jobs.inspect import inspect_book
from pctdiff.options.settings import Settings
from pctdiff.page.bridge.display import cell_text
from pctdiff.regions.choices import named, spelling
from pctdiff.regions.top_rows import TopRows
from pctdiff.report import SheetView
from pctdiff.run import streams
from pctdiff.sources.source import open_source
from pctdiff.xlsx.model import EMPTY, Book
from pctdiff.xlsx.references import letters

_ROWS_BELOW_HEADER, _MOST_COLUMNS = 25, 120


def grids(file: BinaryIO, settings: Settings) -> list[dict[str, Any]]:
    with streams.opened(file) as opened:
        source, _ = open_source(opened.file, opened.name, settings.encoding)
        return [_grid(source.book, view, settings.header_row) for view in inspect_book(source)]


def _grid(book: Book, view: SheetView, header_row: int | None) -> dict[str, Any]:
    sheet = next(sheet for sheet in book.sheets if sheet.name == view.sheet)
    top = TopRows.of(sheet, header_row)
    header = top.header or 0
    numbers = [n for n in sorted(top.rows) if n <= header]
    numbers += islice((n for n in sorted(top.rows) if n > header), _ROWS_BELOW_HEADER)
    filled = {column for row in top.rows.values() for column, cell in row.items() if cell.value is not None}
    columns, names = sorted(filled)[:_MOST_COLUMNS], top.names(top.header)
    numeric = {x.column for x in view.numeric_columns}
    pair, several = _likely(top, view)

    def texts(number: int) -> list[str]:
        cells = (top.rows[number].get(column, EMPTY) for column in columns)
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
        "rows": [{"number": number, "cells": texts(number)} for number in numbers],
        "likely": pair,
        "likelyQuotes": several,
    }


def _suggestions(view: SheetView) -> Iterator[list[tuple[str, str]]]:
    """The flags and values of each command that `inspect` offers."""
    for command in filter(None, (view.command, *view.other_commands)):
        words = shlex.split(command)[3:]  # after the program, the command and the file
        yield list(zip(words[::2], words[1::2], strict=False))


def _likely(top: TopRows, view: SheetView) -> tuple[list[str], list[str]]:
    """A pair of columns, and three or more that belong together. Either may be empty."""
    pair, several = list[str](), list[str]()
    for flags in _suggestions(view):
        with ignoring("no-column", "several-columns"):
            if "-a" in (given := dict(flags)):
                pair = [next(iter(named(top, given[flag]).values())) for flag in ("-a", "-b")]
            among = (spec for flag, spec in flags if flag == "--among")
            several = several or [name for spec in among for name in named(top, spec).values()]
    return pair, several


def _spec(top: TopRows, column: int, name: str) -> str:
    """Between lists, = parts one column's name from the next."""
    letter = letters(column)
    return f"{letter}:{letter}" if "=" in name else spelling(top, top.header, column)
