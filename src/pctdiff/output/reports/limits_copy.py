"""Draws the sheet that holds a table of limits from a file or a recipe."""

from collections.abc import Iterable

from pctdiff.options.limit_table import LimitTable
from pctdiff.output.reports.digest import Shown
from pctdiff.output.reports.drawing import Drawing
from pctdiff.regions.headers import label
from pctdiff.xlsx.model import Book, DateSerial, Value

_NARROWEST = 12
_WIDEST = 50
_MARGIN = 4
_WIDEST_UPRIGHT = 122  # more would print under 8 points


def add_limits(book: Book, table: LimitTable) -> None:
    """Adds a sheet with the table, for formulas to look their limits up in."""
    header, *rows = table.grid()
    widths = [_width(column) for column in zip(header, *rows, strict=True)]
    page = Drawing(widths, table.names, landscape=sum(widths) > _WIDEST_UPRIGHT)
    page.header([label(cell) for cell in header])
    page.sheet.frozen_rows = page.row
    for row in rows:
        page.cells([_shown(cell) for cell in row])
    book.draw_sheet(table.sheet, page.sheet)


def _width(cells: Iterable[Value]) -> int:
    longest = max(len(label(cell)) for cell in cells)
    return min(max(longest + _MARGIN, _NARROWEST), _WIDEST)


def _shown(cell: Value) -> Shown:
    return Shown(cell.serial, "yyyy-mm-dd") if isinstance(cell, DateSerial) else Shown(cell)
