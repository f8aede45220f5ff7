"""Gives every template its one look: the kinds of cell, and the page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Color, Font, PatternFill, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import BUILTIN_FORMATS_REVERSE, NumberFormat
from openpyxl.styles.styleable import StyleableObject
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.xlsx import size_caps
from pctdiff.xlsx.palette import AMBER, BAD, BLUE, CREAM, GOOD, GREY, INK, LINE, MIST, NAVY, OPEN, SAND, WHITE
from pctdiff.xlsx.references import Area

_VERDICTS = {"PASS": GOOD, "Favourable": GOOD, "FAIL": BAD, "Unfavourable": BAD, "REVIEW": OPEN}

# The band above a listing or a summary: a notice, then labels over their figures.
NOTICE_ROW = 3
LABEL_ROW = 4
FIGURE_ROW = 5
BAND_HEIGHTS: dict[int, float] = {NOTICE_ROW: 20, LABEL_ROW: 18, FIGURE_ROW: 24, 6: 6}

# A header has two lines, or three where it is a name of the user's.
HEADER_HEIGHT = 34
TALL_HEADER_HEIGHT = 47
WORKING_WIDTH = 14

Align: TypeAlias = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Format:
    """How a kind of value is shown."""

    code: str = "General"
    align: Align = "right"
    # Leaves the code as it is and the text its size. Plain General rounds to fit the column, which
    # hides the residue of a subtraction.
    plain: bool = False


WORDS = Format(align="left")
NAME = Format("@", "left")  # keeps 007 and "Jan 2025" as they are typed
VERDICT = Format(align="center")
NUMBER = Format()
DIFFERENCE = Format(plain=True)
COUNT = Format("#,##0")
PERCENT = Format("#,##0.00")  # 20 means 20%, so the sign goes in the header
SIGNED = Format("+#,##0.00;-#,##0.00;0.00")
MONEY = Format("#,##0.00")
PRICE = Format("#,##0.00##")
FRACTION = Format("0.0%")
_CENTS = "0.00"


@dataclass(frozen=True)
class Style:
    """How a kind of cell looks, whatever it holds."""

    colour: str = INK
    size: int = 11
    bold: bool = False
    fill: str | None = None
    line: str | None = None
    boxed: bool = False
    wrap: bool = False
    shrink: bool = False


TITLE = Style(NAVY, 18, bold=True)
LABEL = Style(bold=True)
REMARK = Style(GREY)
CAPTION = Style(GREY, 9)
NOTICE = Style(AMBER, 10)
PLAIN = Style()
HEADER = Style(WHITE, bold=True, fill=NAVY, wrap=True)
INPUT = Style(BLUE, fill=CREAM, line=SAND, boxed=True, shrink=True)
RESULT = Style(line=LINE, shrink=True)
ANSWER = Style(NAVY, 12, bold=True, line=LINE, shrink=True)
PROSE = Style(line=LINE, wrap=True)
CODE = Style(NAVY, line=LINE)
NOTE = Style(GREY, 10, line=LINE, shrink=True)
WORKING = Style(GREY, 9, fill=MIST, line=LINE, shrink=True)
WORKING_HEADER = Style(GREY, 9, bold=True, fill=LINE, wrap=True)
FIGURE_LABEL = Style(GREY, 9, fill=MIST, shrink=True)
FIGURE = Style(NAVY, 14, bold=True, fill=MIST, shrink=True)


def put(sheet: Worksheet, row: int, column: int, value: Any, style: Style, shown: Format = WORDS) -> Cell:
    cell = sheet.cell(row, column, value)
    assert isinstance(cell, Cell)
    dress(cell, style, shown)
    return cell


def dress(cell: StyleableObject, style: Style, shown: Format = WORDS) -> None:
    """Gives a cell its look, or a whole row or column."""
    cell.font = Font("Calibri", style.size, bold=style.bold, color=_opaque(style.colour), family=2)
    # A header keeps clear of its filter button, and the values below line up with it. Their margin
    # is in the number format, because LibreOffice 7.4 drops a right indent from some cells.
    padded = shown.align == "right" and not (style.wrap or shown.plain)
    cell.number_format = _with_margin(shown.code, style.size) if padded else shown.code
    cell.alignment = Alignment(
        shown.align,
        "center",
        wrap_text=style.wrap,
        shrink_to_fit=style.shrink and not shown.plain,
        indent={"left": 1, "center": 0, "right": 0 if padded else 2}[shown.align],
    )
    if style.fill:
        cell.fill = PatternFill("solid", _opaque(style.fill))
    if style.line:
        line = Side("thin", _opaque(style.line))
        side = line if style.boxed else Side()
        cell.border = Border(left=side, right=side, top=side, bottom=line)


def with_lead(lead: str, text: str) -> CellRichText:
    """Returns prose under a bold first line."""
    return CellRichText(
        TextBlock(InlineFont("Calibri", sz=11, b=True, color=Color(_opaque(NAVY))), lead),
        TextBlock(InlineFont("Calibri", sz=11, color=Color(_opaque(INK))), f"\n{text}"),
    )


def put_across(sheet: Worksheet, row: int, first: int, last: int, value: Any, style: Style) -> None:
    """Writes text in merged cells."""
    put(sheet, row, first, value, style)
    sheet.merge_cells(start_row=row, end_row=row, start_column=first, end_column=last)


def put_headers(sheet: Worksheet, row: int, title: str, headers: Iterable[str | None]) -> None:
    """Writes a table's title in column A, then the headers of its columns of numbers."""
    put(sheet, row, 1, title, HEADER)
    for number, header in enumerate(headers, 2):
        put(sheet, row, number, header, HEADER, NUMBER)


def set_heights(sheet: Worksheet, heights: dict[int, float]) -> None:
    for row, height in heights.items():
        sheet.row_dimensions[row].height = height


def set_widths(sheet: Worksheet, widths: list[float]) -> None:
    for number, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width


def set_working_apart(sheet: Worksheet, last_column: int, last_row: int = size_caps.ROWS) -> None:
    """Keeps the columns after `last_column` off the page, and says above them what they are."""
    caption = "Working, not printed. Keep these columns, and do not hide them."
    put(sheet, FIGURE_ROW, last_column + 1, caption, CAPTION)
    sheet.print_area = str(Area(1, 1, last_row, last_column))


def colour_verdicts(sheet: Worksheet, cells: str) -> None:
    for word, (colour, fill) in _VERDICTS.items():
        font = Font(bold=True, color=_opaque(colour))
        style = DifferentialStyle(font=font, fill=PatternFill(bgColor=_opaque(fill)))
        rule = Rule("cellIs", dxf=style, operator="equal", formula=[f'"{word}"'])
        sheet.conditional_formatting.add(cells, rule)


def hide_lines(sheet: Worksheet, cells: str, when: str) -> None:
    """Takes the line from under each of the cells while the formula `when` holds."""
    style = DifferentialStyle(border=Border(bottom=Side("thin", _opaque(WHITE))))
    sheet.conditional_formatting.add(cells, Rule("expression", dxf=style, formula=[when]))


def show_tenths_as_cents(sheet: Worksheet, cell: str) -> None:
    """Shows a result of 0.1 as 0.10. A cell does not keep the zero that was typed at the end of 1800.10."""
    style = DifferentialStyle(numFmt=NumberFormat(BUILTIN_FORMATS_REVERSE[_CENTS], _CENTS))
    in_tenths = f"AND({cell}<>INT({cell}),{cell}=ROUND({cell},1))"
    sheet.conditional_formatting.add(cell, Rule("expression", dxf=style, formula=[in_tenths]))


def new_sheet(book: Workbook, name: str, title: str, instructions: str, *, landscape: bool) -> Worksheet:
    """Returns a new sheet with its title and line of instructions, set to print one page wide."""
    sheet: Worksheet = book.create_sheet(name)
    put(sheet, 1, 1, title, TITLE)
    put(sheet, 2, 1, instructions, REMARK)
    set_heights(sheet, {1: 30, 2: 18})
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.fitToWidth = 1
    sheet.page_setup.fitToHeight = 0  # as many pages as it takes
    sheet.page_setup.orientation = "landscape" if landscape else "portrait"
    sheet.page_margins = PageMargins(left=0.5, right=0.5, top=0.5, bottom=0.7, header=0.3, footer=0.3)
    assert sheet.oddFooter is not None
    sheet.oddFooter.left.text = "&F: &A"
    sheet.oddFooter.right.text = "Page &P of &N"
    return sheet


def freeze(sheet: Worksheet, rows: int, start: str) -> None:
    """Freezes the top rows, and opens the sheet with the cell `start` selected."""
    sheet.freeze_panes = f"A{rows + 1}"
    selection = sheet.sheet_view.selection[0]
    selection.activeCell = selection.sqref = start


def _with_margin(code: str, size: int) -> str:
    # _c leaves the width of a c. Each of these is about two steps of indent at its size.
    if size < 10:
        margin = "_c_c_c_c"
    elif size > 12:
        margin = "_c_c_i"
    else:
        margin = "_c_c_c"
    return ";".join(section + margin for section in [*code.split(";"), "@"])


def _opaque(colour: str) -> str:
    return f"FF{colour}"
