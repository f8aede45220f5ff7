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

_LINE, _PADDING, _TALLEST = 15, 2, 400  # points


class Drawing:
    """`text_columns` go left, counted from 1; the others hold numbers."""

    def __init__(self, widths: Sequence[float], text_columns: Collection[int], *, landscape: bool) -> None:
        self.sheet = DrawnSheet(widths, "landscape" if landscape else "portrait")
        self.row = 0
        self._looks = [
            Look(rule=palette.LINE, horizontal="left", indent=int(column > 1))
            if column in text_columns
            else Look(rule=palette.LINE, horizontal="right")
            for column in range(1, len(widths) + 1)
        ]

    @property
    def values(self) -> list[Cell]:
        return [cell.value for cells in self.sheet.rows.values() for cell in cells]

    def title(self, text: str) -> None:
        self._line([Shown(text)], [Look(16, palette.NAVY, bold=True)])
        self.sheet.heights[self.row] = 26

    def heading(self, text: str) -> None:
        self.row += 1
        self._line([Shown(text)], [Look(13, palette.NAVY, bold=True)])

    def remark(self, text: str) -> None:
        """Across the page. A merged row does not fit itself to its text."""
        lines = lettering.lines(text, sum(self.sheet.widths))
        self._line([Shown(text)], [Look(10, palette.GREY, horizontal="left" if lines > 1 else None)])
        if lines > 1:
            self.sheet.merged.append(Area(self.row, 1, self.row, len(self.sheet.widths)))
            self.sheet.heights[self.row] = min(_LINE * lines, _TALLEST)

    def header(self, names: Sequence[str]) -> None:
        looks = [
            look._replace(bold=True, fill=palette.MIST, rule=palette.NAVY, vertical="bottom")
            for look in self._looks
        ]
        self._fit(self._line(list(map(Shown, names)), looks))

    def cells(self, values: Sequence[Value | Shown], *, bold: bool = False) -> list[DrawnCell]:
        shown = [value if isinstance(value, Shown) else Shown(value) for value in values]
        cells = self._line(shown, [look._replace(bold=True) for look in self._looks] if bold else self._looks)
        self._fit(cells)
        return cells

    def new_page(self) -> None:
        self.sheet.page_ends.append(self.row)

    def _fit(self, cells: Sequence[DrawnCell]) -> None:
        """Not every reader fits a row to its wrapped text."""
        lines = 1
        for cell, width in zip(cells, self.sheet.widths, strict=False):
            if isinstance(cell.value, str) and 2 * len(cell.value) > width - 2:
                lines = max(lines, lettering.lines(cell.value, width - 2))
        self.sheet.heights[self.row] = min(_LINE * lines + _PADDING, _TALLEST)

    def _line(self, values: Sequence[Shown], looks: Sequence[Look]) -> list[DrawnCell]:
        self.row += 1
        cells = [DrawnCell(_storable(x.value), looks[at], x.number_format) for at, x in enumerate(values)]
        self.sheet.rows[self.row] = cells
        return cells


def count(number: int) -> Shown:
    return Shown(float(number), "#,##0")


def colour(cell: DrawnCell, colours: tuple[str, str]) -> None:
    cell.look = _coloured(cell.look, *colours)


def link(cell: DrawnCell, sheet: str, address: str) -> None:
    cell.look, cell.link = _as_link(cell.look), f"{quoted(sheet)}!{address}"


@cache
def _coloured(look: Look, font: str, fill: str) -> Look:
    return look._replace(colour=font, fill=fill)


@cache
def _as_link(look: Look) -> Look:
    return look._replace(colour=palette.BLUE, underlined=True)


def _storable(value: Value) -> Cell:
    if isinstance(value, str):
        return value[: size_caps.CELL_LENGTH] or None
    if isinstance(value, float):
        return value if isfinite(value) else NUM
    return value if isinstance(value, bool | CellError) else None
