"""The sheet that holds a table of limits from a file or a recipe."""

from pctdiff.output.reports.digest import Shown
from pctdiff.output.reports.drawing import Drawing
from pctdiff.regions.headers import label
from pctdiff.rules.limit_table import LimitTable
from pctdiff.xlsx.model import Book, DateSerial

_NARROWEST, _WIDEST = 12, 50


def add_limits(book: Book, table: LimitTable) -> None:
    header, *rows = grid = table.grid()
    widths = [
        min(max(_NARROWEST, *(len(label(x)) + 4 for x in cells)), _WIDEST)
        for cells in zip(*grid, strict=True)
    ]
    page = Drawing(widths, table.names, landscape=False)
    page.header(list(map(label, header)))
    page.sheet.frozen_rows = page.row
    for row in rows:
        page.cells([Shown(x.serial, "yyyy-mm-dd") if isinstance(x, DateSerial) else x for x in row])
    book.draw_sheet(table.sheet, page.sheet)
