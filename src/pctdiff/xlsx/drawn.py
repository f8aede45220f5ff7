"""A small sheet for readers, as it is to look. A package and a live workbook each take it in their way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pctdiff.values.cells import Cell
from pctdiff.xlsx import palette
from pctdiff.xlsx.formats import GENERAL
from pctdiff.xlsx.references import Area

FONT = "Calibri"
FOOTER = "&A, page &P of &N"
MARGINS = {"left": 0.5, "right": 0.5, "top": 0.75, "bottom": 0.75, "header": 0.5, "footer": 0.5}  # inches


class Look(NamedTuple):
    """Colours are RRGGBB."""

    size: int = 11
    colour: str = palette.INK
    bold: bool = False
    underlined: bool = False
    fill: str | None = None
    rule: str | None = None  # a line below
    horizontal: str | None = None  # text wraps only where this is given
    vertical: str = "center"
    indent: int = 0


@dataclass(slots=True)
class DrawnCell:
    value: Cell
    look: Look
    number_format: str = GENERAL
    link: str = ""  # a place in the workbook


class Plot(NamedTuple):
    """A column of values, as bars of one colour or as a dashed line."""

    column: int
    colour: str = palette.NAVY
    is_line: bool = False


class Chart(NamedTuple):
    """It covers `anchor`. Column A labels the `rows`, and the row above them names the plots."""

    title: str
    plots: Sequence[Plot]
    rows: range
    anchor: Area


@dataclass
class DrawnSheet:
    """It has no gridlines, and prints one page wide. Rows count from 1."""

    widths: Sequence[float]
    orientation: str
    rows: dict[int, list[DrawnCell]] = field(default_factory=dict)  # in order, each from column A
    heights: dict[int, float] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    page_ends: list[int] = field(default_factory=list)
    frozen_rows: int = 0
    chart: Chart | None = None

    def value(self, row: int, column: int) -> Cell:
        return self.rows[row][column - 1].value
