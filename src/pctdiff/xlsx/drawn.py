"""Describes a small sheet for readers, which a package and a live workbook each write in their own way."""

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
    """A look says how a cell is drawn. Colours are RRGGBB."""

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
    """A drawn cell has a constant, a look, and perhaps a link."""

    value: Cell
    look: Look
    number_format: str = GENERAL
    link: str = ""  # a place in the workbook


class Plot(NamedTuple):
    """A plot shows a column of values, as bars of one colour or as a dashed line."""

    column: int
    colour: str = palette.NAVY
    is_line: bool = False
    colours: Sequence[str] = ()  # one for each bar, where they differ


class Chart(NamedTuple):
    """A chart covers `anchor`. Column A labels the `rows`, and the row above them names the plots."""

    title: str
    plots: Sequence[Plot]
    rows: range
    anchor: Area
    font_size: int = 9
    number_format: str = GENERAL  # of the scale
    baseline: float = 0.0  # where the bars start


@dataclass
class DrawnSheet:
    """A drawn sheet has no gridlines, and prints one page wide. Rows count from 1.

    Drawn over an earlier sheet, it replaces the rows, merged areas, links, page ends and chart.
    All that is set for that sheet as a whole stays, such as its page setup, protection and widths.
    """

    widths: Sequence[float]
    orientation: str
    rows: dict[int, list[DrawnCell]] = field(default_factory=dict)  # in order, each from column A
    heights: dict[int, float] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    page_ends: list[int] = field(default_factory=list)
    frozen_rows: int = 0
    chart: Chart | None = None
    has_new_layout: bool = (
        False  # then an earlier sheet's widths do not fit, and it gets a footer if it has none
    )

    def value(self, row: int, column: int) -> Cell:
        """Returns the value of the cell at a row and column."""
        return self.rows[row][column - 1].value


class Appearance(NamedTuple):
    """An appearance is how an existing cell looks. A colour is RRGGBB, or empty if it is given otherwise."""

    font: str
    size: float
    colour: str
    fill: str | None
    bold: bool
    underlined: bool
    is_slanted_or_struck: bool
    is_boxed: bool  # it has a border at a side or above
    horizontal: str  # its alignment
    number_format: str


class ChartFont(NamedTuple):
    """A chart's title or axis is set in this font."""

    name: str
    size: float
    colour: str
    bold: bool = False
    is_slanted_or_underlined: bool = False


class ChartOutline(NamedTuple):
    """An outline holds what stays the same in a chart, whichever program saves it."""

    title: str
    bar_colours: Sequence[str]  # one for each series of bars
    anchor: Area | None
    has_extras: bool  # a legend, a title of an axis, labels on the bars, a trend line or a fixed scale
    fonts: set[ChartFont]


@dataclass
class Dressing:
    """The dressing of an existing sheet is all that drawing over it would replace, besides its values."""

    appearances: dict[tuple[int, int], Appearance]  # by row and column
    heights: dict[int, float]  # of the rows that do not size themselves
    has_hidden_rows: bool
    merged: list[Area]
    links: list[Area]
    page_ends: list[int]
    charts: list[ChartOutline]
    has_attachments: bool  # comments, tables, pictures and the like
