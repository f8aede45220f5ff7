"""Lays out a sheet for readers from the top down."""

from collections.abc import Collection, Sequence
from functools import cache
from math import isfinite

from pctdiff.output.reports.digest import Shown
from pctdiff.values.cells import NUM, Cell, CellError
from pctdiff.xlsx import lettering, palette, size_caps
from pctdiff.xlsx.drawn import DrawnCell, DrawnSheet, Look
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import Area, quoted

# These are heights in points.
_LINE = 15
_PADDING = 2
_TITLE = 26
_TALLEST = 400
_CELL_MARGINS = 2  # characters


class Drawing:
    """A drawing adds rows to its `sheet`. `row` is the number of the last so far."""

    def __init__(self, widths: Sequence[float], text_columns: Collection[int], *, landscape: bool) -> None:
        """`text_columns`, counted from 1, go left. The others hold numbers."""
        self.sheet = DrawnSheet(widths, "landscape" if landscape else "portrait")
        self.row = 0
        self._looks = [_table_look(column, column in text_columns) for column in range(1, len(widths) + 1)]

    @property
    def values(self) -> list[Cell]:
        return [cell.value for cells in self.sheet.rows.values() for cell in cells]

    def title(self, text: str) -> None:
        """Adds the sheet's title."""
        self._line([Shown(text)], [Look(16, palette.NAVY, bold=True)])
        self.sheet.heights[self.row] = _TITLE

    def heading(self, text: str) -> None:
        """Adds an empty row and a section's heading."""
        self.row += 1
        self._line([Shown(text)], [Look(13, palette.NAVY, bold=True)])

    def remark(self, text: str) -> None:
        """Adds small text across the page. A merged row does not fit itself to its text."""
        lines = lettering.lines(text, sum(self.sheet.widths))
        self._line([Shown(text)], [Look(10, palette.GREY, horizontal="left" if lines > 1 else None)])
        if lines > 1:
            self.sheet.merged.append(Area(self.row, 1, self.row, len(self.sheet.widths)))
            self.sheet.heights[self.row] = min(_LINE * lines, _TALLEST)

    def header(self, names: Sequence[str]) -> None:
        """Adds the header row of a table."""
        looks = [
            look._replace(bold=True, fill=palette.MIST, rule=palette.NAVY, vertical="bottom")
            for look in self._looks
        ]
        self._fit(self._line([Shown(name) for name in names], looks))

    def cells(self, values: Sequence[Value | Shown], *, bold: bool = False) -> list[DrawnCell]:
        """Adds a row of a table, and returns its cells."""
        shown = [value if isinstance(value, Shown) else Shown(value) for value in values]
        cells = self._line(shown, [look._replace(bold=True) for look in self._looks] if bold else self._looks)
        self._fit(cells)
        return cells

    def new_page(self) -> None:
        """Ends the printed page after the last row."""
        self.sheet.page_ends.append(self.row)

    def _fit(self, cells: Sequence[DrawnCell]) -> None:
        """Makes the last row as high as its wrapped text, which not every reader does."""
        lines = 1
        for cell, width in zip(cells, self.sheet.widths, strict=False):
            room = width - _CELL_MARGINS
            if isinstance(cell.value, str) and 2 * len(cell.value) > room:  # no letter is wider than 2
                lines = max(lines, lettering.lines(cell.value, room))
        self.sheet.heights[self.row] = min(_LINE * lines + _PADDING, _TALLEST)

    def _line(self, values: Sequence[Shown], looks: Sequence[Look]) -> list[DrawnCell]:
        self.row += 1
        cells = [
            DrawnCell(_storable(shown.value), look, shown.number_format)
            for shown, look in zip(values, looks, strict=False)
        ]
        self.sheet.rows[self.row] = cells
        return cells


def count(number: int) -> Shown:
    """Returns a count with thousands separators."""
    return Shown(float(number), "#,##0")


def colour(cell: DrawnCell, colours: tuple[str, str]) -> None:
    """Gives a cell the colours of its text and its background."""
    cell.look = _coloured(cell.look, *colours)


def link(cell: DrawnCell, sheet: str, address: str) -> None:
    """Makes a cell a link to another in the workbook."""
    cell.look = _as_link(cell.look)
    cell.link = f"{quoted(sheet)}!{address}"


def _table_look(column: int, holds_text: bool) -> Look:
    if holds_text:
        return Look(rule=palette.LINE, horizontal="left", indent=0 if column == 1 else 1)
    return Look(rule=palette.LINE, horizontal="right")


@cache
def _coloured(look: Look, font: str, fill: str) -> Look:
    return look._replace(colour=font, fill=fill)


@cache
def _as_link(look: Look) -> Look:
    return look._replace(colour=palette.BLUE, underlined=True)


def _storable(value: Value) -> Cell:
    """Returns a value as a cell can hold it. Excel counts a text's length in UTF-16 units."""
    if isinstance(value, str):
        units = value.encode("utf-16-le", "surrogatepass")
        if len(units) > 2 * size_caps.CELL_LENGTH:
            return units[: 2 * size_caps.CELL_LENGTH].decode("utf-16-le", "ignore")
        return value or None
    if isinstance(value, float):
        return value if isfinite(value) else NUM
    return value if isinstance(value, bool | CellError) else None
