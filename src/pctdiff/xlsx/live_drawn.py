"""Puts a drawn sheet, or a chart alone, on an openpyxl worksheet."""

from typing import Any

from openpyxl.chart.chartspace import ChartSpace
from openpyxl.chart.reader import read_chart
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.xml.functions import fromstring

from pctdiff.values.cells import CellError
from pctdiff.xlsx import markup
from pctdiff.xlsx.chart import ValueAt, chart_xml
from pctdiff.xlsx.drawn import FONT, FOOTER, MARGINS, Chart, DrawnSheet, Look
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import letters


def draw_on(sheet: Any, drawn: DrawnSheet) -> None:
    for column, width in enumerate(drawn.widths, 1):
        sheet.column_dimensions[letters(column)].width = width
    for number, cells in drawn.rows.items():
        sheet.row_dimensions[number].height = drawn.heights.get(number)
        for column, given in enumerate(cells, 1):
            put(cell := sheet.cell(number, column), given.value)
            _dress(cell, given.look)
            cell.number_format = given.number_format
            if given.link:
                cell.hyperlink = Hyperlink(cell.coordinate, location=markup.encode_text(given.link))
    for area in drawn.merged:
        sheet.merge_cells(str(area))
    sheet.sheet_view.showGridLines = False
    sheet.freeze_panes = f"A{drawn.frozen_rows + 1}"
    _set_pages(sheet, drawn)
    if drawn.chart:
        add_chart(sheet, drawn.chart, drawn.value)


def put(cell: Any, value: Value) -> None:
    """Sets a constant. Text stays text, whatever it starts with."""
    if isinstance(value, str):
        cell.value = markup.encode_text(value)
        cell.data_type = "s"
    elif isinstance(value, CellError):
        cell.value = value.code
    else:
        cell.value = value if isinstance(value, float | bool) else None


def add_chart(sheet: Any, chart: Chart, value_at: ValueAt) -> None:
    tree: Any = fromstring(chart_xml(chart, sheet.title, value_at))
    space: Any = ChartSpace.from_tree(tree)
    found, anchor = read_chart(space), chart.anchor  # type: ignore[no-untyped-call]
    found.roundedCorners = space.roundedCorners  # which openpyxl does not carry over
    for lettered in filter(None, (found.x_axis, found.y_axis, found.legend)):
        lettered.txPr.p[0].r = []  # it adds an empty run to text that has only a font
    corners = AnchorMarker(anchor.left - 1, 0, anchor.top - 1), AnchorMarker(anchor.right, 0, anchor.bottom)
    found.anchor = TwoCellAnchor("twoCell", *corners)
    sheet.add_chart(found)


def _dress(cell: Any, look: Look) -> None:
    underline: Any = "single" if look.underlined else None
    cell.font = Font(FONT, look.size, look.bold, color=f"FF{look.colour}", underline=underline)
    if look.fill:
        cell.fill = PatternFill("solid", f"FF{look.fill}")
    if look.rule:
        cell.border = Border(bottom=Side("thin", color=f"FF{look.rule}"))
    if look.horizontal:
        sides: Any = look.horizontal, look.vertical
        cell.alignment = Alignment(sides[0], sides[1], wrap_text=True, indent=look.indent)


def _set_pages(sheet: Any, drawn: DrawnSheet) -> None:
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.fitToHeight, sheet.page_setup.orientation = 0, drawn.orientation
    sheet.page_margins = PageMargins(**MARGINS)
    sheet.oddFooter.center.text = FOOTER
    for row in drawn.page_ends:
        sheet.row_breaks.append(Break(row))
