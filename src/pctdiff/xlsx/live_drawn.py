"""Puts a drawn sheet, or a chart alone, on an openpyxl worksheet, and reads the dressing of one."""

from typing import Any

from openpyxl.chart import BarChart
from openpyxl.chart.chartspace import ChartSpace
from openpyxl.chart.reader import read_chart
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break, RowBreak
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.xml.functions import fromstring

from pctdiff.values.cells import CellError
from pctdiff.xlsx import live_insides, markup
from pctdiff.xlsx.chart import ValueAt, chart_xml
from pctdiff.xlsx.chart_fonts import fonts_of
from pctdiff.xlsx.drawn import (
    FONT,
    FOOTER,
    MARGINS,
    Appearance,
    Chart,
    ChartFont,
    ChartOutline,
    DrawnSheet,
    Dressing,
    Look,
)
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import Area, letters


def draw_on(sheet: Any, drawn: DrawnSheet) -> None:
    """Draws on a new worksheet."""
    sheet.sheet_view.showGridLines = False
    sheet.freeze_panes = f"A{drawn.frozen_rows + 1}"
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.fitToHeight = 0
    sheet.page_setup.orientation = drawn.orientation
    sheet.page_margins = PageMargins(**MARGINS)
    _lay_out(sheet, drawn)
    _fill(sheet, drawn)


def draw_over(sheet: Any, drawn: DrawnSheet) -> None:
    """Draws over an earlier worksheet, and leaves all that is set for it as a whole."""
    for merged in list(sheet.merged_cells.ranges):
        sheet.unmerge_cells(merged.coord)
    sheet.delete_rows(1, sheet.max_row)
    sheet.row_dimensions.clear()
    sheet.row_breaks = RowBreak()
    live_insides.charts(sheet).clear()
    if drawn.has_new_layout:
        sheet.column_dimensions.clear()
        _lay_out(sheet, drawn)
    _fill(sheet, drawn)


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
    """Adds the same chart that a package would get."""
    tree: Any = fromstring(chart_xml(chart, sheet.title, value_at))
    space: Any = ChartSpace.from_tree(tree)
    live_chart = read_chart(space)  # type: ignore[no-untyped-call]
    live_chart.roundedCorners = space.roundedCorners  # which openpyxl does not carry over
    for lettered in (live_chart.x_axis, live_chart.y_axis, live_chart.legend):
        if lettered:
            lettered.txPr.p[0].r = []  # it adds an empty run to text that has only a font
    top_left = AnchorMarker(chart.anchor.left - 1, 0, chart.anchor.top - 1)
    bottom_right = AnchorMarker(chart.anchor.right, 0, chart.anchor.bottom)
    live_chart.anchor = TwoCellAnchor("twoCell", top_left, bottom_right)
    sheet.add_chart(live_chart)


def read_dressing(sheet: Any) -> Dressing:
    """Returns the dressing of a worksheet."""
    cells = [cell for row in sheet.iter_rows() for cell in row]
    rows = sheet.row_dimensions
    merged = (Area.parse(area.coord) for area in sheet.merged_cells.ranges)
    has_comments = any(cell.comment for cell in cells)
    return Dressing(
        appearances={(cell.row, cell.column): _appearance(cell) for cell in cells},
        heights={number: row.height for number, row in rows.items() if row.height is not None},
        has_hidden_rows=any(row.hidden or row.outlineLevel for row in rows.values()),
        merged=[area for area in merged if area],
        links=[Area(cell.row, cell.column, cell.row, cell.column) for cell in cells if cell.hyperlink],
        page_ends=[end.id for end in sheet.row_breaks.brk],
        charts=[_outline(chart) for chart in live_insides.charts(sheet)],
        has_attachments=bool(has_comments or sheet.tables or live_insides.has_pictures_or_pivots(sheet)),
    )


def _lay_out(sheet: Any, drawn: DrawnSheet) -> None:
    """Gives the sheet its widths, and our footer unless it has a header or footer."""
    for column, width in enumerate(drawn.widths, 1):
        sheet.column_dimensions[letters(column)].width = width
    if not sheet.HeaderFooter:
        sheet.oddFooter.center.text = FOOTER


def _fill(sheet: Any, drawn: DrawnSheet) -> None:
    """Gives an empty sheet its rows, merged areas, page ends and chart."""
    for number, cells in drawn.rows.items():
        sheet.row_dimensions[number].height = drawn.heights.get(number)
        for column, given in enumerate(cells, 1):
            cell = sheet.cell(number, column)
            put(cell, given.value)
            _give_look(cell, given.look)
            cell.number_format = given.number_format
            if given.link:
                cell.hyperlink = Hyperlink(cell.coordinate, location=markup.encode_text(given.link))
    for area in drawn.merged:
        sheet.merge_cells(str(area))
    for row in drawn.page_ends:
        sheet.row_breaks.append(Break(row))
    if drawn.chart:
        add_chart(sheet, drawn.chart, drawn.value)


def _give_look(cell: Any, look: Look) -> None:
    underline: Any = "single" if look.underlined else None
    cell.font = Font(FONT, look.size, look.bold, color=f"FF{look.colour}", underline=underline)
    if look.fill:
        cell.fill = PatternFill("solid", f"FF{look.fill}")
    if look.rule:
        cell.border = Border(bottom=Side("thin", color=f"FF{look.rule}"))
    if look.horizontal:
        horizontal: Any = look.horizontal
        vertical: Any = look.vertical
        cell.alignment = Alignment(horizontal, vertical, wrap_text=True, indent=look.indent)


def _appearance(cell: Any) -> Appearance:
    font = cell.font
    fill = None
    if cell.fill.fill_type:
        fill = _rgb(getattr(cell.fill, "fgColor", None))  # a gradient has none
    return Appearance(
        font=font.name or "",
        size=font.sz or 0.0,
        colour=_rgb(font.color),
        fill=fill,
        bold=bool(font.b),
        underlined=bool(font.u),
        is_slanted_or_struck=bool(font.i or font.strike),
        is_boxed=any(side and side.style for side in (cell.border.left, cell.border.right, cell.border.top)),
        horizontal=cell.alignment.horizontal or "",
        number_format=cell.number_format,
    )


def _rgb(colour: Any) -> str:
    """Returns a colour as RRGGBB, or an empty text for one of the theme or the palette."""
    return colour.rgb[-6:].upper() if colour and colour.type == "rgb" else ""


def _outline(chart: Any) -> ChartOutline:
    paragraphs = chart.title.tx.rich.p if chart.title and chart.title.tx and chart.title.tx.rich else []
    title = "".join(run.t for paragraph in paragraphs for run in paragraph.r)
    bars = chart.series if isinstance(chart, BarChart) else []
    anchor = None
    if isinstance(chart.anchor, TwoCellAnchor):
        corners: Any = chart.anchor
        start = live_insides.first_corner(corners)
        anchor = Area(start.row + 1, start.col + 1, corners.to.row + 1, corners.to.col + 1)
    colours = [_bar_colour(series) for series in bars]
    fonts = _fonts(chart) if bars else set()
    return ChartOutline(title, colours, anchor, bool(bars) and _has_extras(chart), fonts)


def _fonts(chart: Any) -> set[ChartFont]:
    return fonts_of(part.to_tree() for part in (chart.title, chart.x_axis, chart.y_axis) if part)


def _has_extras(chart: Any) -> bool:
    """Returns whether a bar chart has a legend, an axis title, labels, a trend line or a fixed scale."""
    labels = [chart.dataLabels, *(series.dLbls for series in chart.series)]
    scale = chart.y_axis.scaling
    return (
        any(label and label.showVal for label in labels)
        or any(series.trendline for series in chart.series)
        or any(part is not None for part in (chart.legend, chart.x_axis.title, chart.y_axis.title))
        or (scale.min, scale.max) != (None, None)
    )


def _bar_colour(series: Any) -> str:
    fill = series.graphicalProperties and series.graphicalProperties.solidFill
    return str(fill.srgbClr).upper() if fill else ""
