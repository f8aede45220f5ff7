"""Lays out a sheet for readers from the top down."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from math import ceil, isfinite

from pctdiff.output.reports import figures
from pctdiff.output.reports.digest import Shown
from pctdiff.values.cells import NUM, Cell, CellError
from pctdiff.xlsx import formats, lettering, palette, size_caps
from pctdiff.xlsx.drawn import DrawnCell, DrawnSheet, Look
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import Area, quoted

# These are heights in points.
_LINE = 15
_PADDING = 2
_TITLE = 26
_TALLEST = 400
_UPRIGHT_PAGE = 850  # as a summary is scaled, on the shorter of A4 and Letter
_TURNED_PAGE = 630

# These are widths in characters.
_CELL_MARGINS = 2
_NARROWEST_TEXT = 18
_WIDEST_WORDED_NUMBER = 16  # such as "12.5 ug/L J", which may wrap
_WIDEST_GENERAL = 12  # that format drops decimals before it runs out of room


class Drawing:
    """A drawing adds rows to its `sheet`. `row` is the number of the last so far."""

    def __init__(self, widths: Sequence[float], text_columns: Collection[int], *, landscape: bool) -> None:
        """`text_columns`, counted from 1, go left. The others hold numbers."""
        self.sheet = DrawnSheet(widths, "landscape" if landscape else "portrait")
        self.row = 0
        self._text_columns = text_columns
        self._header_rows: list[int] = []
        self._body_rows: list[int] = []
        self._page_height = _TURNED_PAGE if landscape else _UPRIGHT_PAGE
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
        """Adds grey text across the page. A merged row does not fit itself to its text."""
        lines = lettering.lines(text, sum(self.sheet.widths))
        self._line([Shown(text)], [Look(11, palette.GREY, horizontal="left" if lines > 1 else None)])
        if lines > 1:
            self.sheet.merged.append(Area(self.row, 1, self.row, len(self.sheet.widths)))
            self.sheet.heights[self.row] = min(_LINE * lines, _TALLEST)

    def header(self, names: Sequence[str]) -> None:
        """Adds the header row of a table."""
        looks = [
            look._replace(bold=True, fill=palette.MIST, rule=palette.NAVY, vertical="bottom")
            for look in self._looks
        ]
        self._line([Shown(name) for name in names], looks)
        self._header_rows.append(self.row)
        self._fit(self.row)

    def cells(self, values: Sequence[Value | Shown], *, bold: bool = False) -> list[DrawnCell]:
        """Adds a row of a table, and returns its cells."""
        shown = [value if isinstance(value, Shown) else Shown(value) for value in values]
        cells = self._line(shown, [look._replace(bold=True) for look in self._looks] if bold else self._looks)
        self._body_rows.append(self.row)
        self._fit(self.row)
        return cells

    @contextmanager
    def on_one_page(self) -> Iterator[None]:
        """Starts a printed page before the rows that are added meanwhile, if its end might part them."""
        before = self.row
        yield
        top = max(self.sheet.page_ends, default=0)
        if top < before < self.row and self._height(top, self.row) > self._page_height:
            self.sheet.page_ends.append(before)

    def widen_for_numbers(self) -> None:
        """Widens the columns whose numbers would show as ####, at the cost of the widest text columns."""
        widths = list(self.sheet.widths)
        for row in self._body_rows:
            for index, cell in enumerate(self.sheet.rows[row]):
                if index + 1 not in self._text_columns:
                    widths[index] = max(widths[index], width_of_figure(Shown(cell.value, cell.number_format)))
        for _ in range(round(sum(widths) - sum(self.sheet.widths))):
            widest = max((column - 1 for column in self._text_columns), key=widths.__getitem__)
            if widths[widest] > _NARROWEST_TEXT:
                widths[widest] -= 1
        if widths != list(self.sheet.widths):
            self.sheet.widths = widths
            for row in (*self._header_rows, *self._body_rows):
                self._fit(row)

    def _height(self, after: int, last: int) -> float:
        return sum(self.sheet.heights.get(row, _LINE) for row in range(after + 1, last + 1))

    def _fit(self, row: int) -> None:
        """Makes a row as high as its wrapped text, which not every reader does."""
        lines = 1
        for cell, width in zip(self.sheet.rows[row], self.sheet.widths, strict=False):
            room = width - _CELL_MARGINS
            if isinstance(cell.value, str) and 2 * len(cell.value) > room:  # no letter is wider than 2
                lines = max(lines, lettering.lines(cell.value, room))
        self.sheet.heights[row] = min(_LINE * lines + _PADDING, _TALLEST)

    def _line(self, values: Sequence[Shown], looks: Sequence[Look]) -> list[DrawnCell]:
        self.row += 1
        cells = [
            DrawnCell(storable(shown.value), look, shown.number_format)
            for shown, look in zip(values, looks, strict=False)
        ]
        self.sheet.rows[self.row] = cells
        return cells


def count(number: int) -> Shown:
    """Returns a count with thousands separators."""
    return Shown(float(number), "#,##0")


def colour(cell: DrawnCell, colours: tuple[str, str]) -> None:
    """Gives a cell the colours of its text and its background."""
    font, fill = colours
    cell.look = cell.look._replace(colour=font, fill=fill)


def link(cell: DrawnCell, sheet: str, address: str) -> None:
    """Makes a cell a link to another in the workbook."""
    cell.look = cell.look._replace(colour=palette.BLUE, underlined=True)
    cell.link = f"{quoted(sheet)}!{address}"


def width_of_figure(cell: Shown) -> int:
    """Returns the width of a cell in a column of numbers."""
    if isinstance(cell.value, str):
        return min(ceil(lettering.width(cell.value)) + _CELL_MARGINS, _WIDEST_WORDED_NUMBER)
    if not isinstance(cell.value, float):
        return 0
    text = figures.as_text(cell)
    if "0" not in cell.number_format:
        return min(len(text) + 1, _WIDEST_GENERAL)
    width = ceil(lettering.width(text + formats.shown_unit(cell.number_format))) + _CELL_MARGINS
    return min(width, _NARROWEST_TEXT + _CELL_MARGINS)


def _table_look(column: int, holds_text: bool) -> Look:
    if holds_text:
        return Look(rule=palette.LINE, horizontal="left", indent=0 if column == 1 else 1)
    return Look(rule=palette.LINE, horizontal="right")


def storable(value: Value) -> Cell:
    """Returns a value as a cell can hold it. Excel counts a text's length in UTF-16 units."""
    if isinstance(value, str):
        units = value.encode("utf-16-le", "surrogatepass")
        if len(units) > 2 * size_caps.CELL_LENGTH:
            return units[: 2 * size_caps.CELL_LENGTH].decode("utf-16-le", "ignore")
        return value or None
    if isinstance(value, float):
        return value if isfinite(value) else NUM
    return value if isinstance(value, bool | CellError) else None
