"""A drawn sheet looks the same in a package and in a live workbook."""

from io import BytesIO

import pytest
from openpyxl import Workbook, load_workbook

from pctdiff.values.cells import NUM
from pctdiff.xlsx.drawn import DrawnCell, DrawnSheet, Look
from pctdiff.xlsx.live import LiveBook
from pctdiff.xlsx.memory import new_book
from pctdiff.xlsx.references import Area

DRESSED = Look(13, "112233", True, True, "445566", "778899", "left", "bottom", 1)
ROWS = {
    1: [DrawnCell("=1+1 <sheetData/>", DRESSED)],
    3: [DrawnCell(2.5, Look(), "0.00", "'A & B'!C7"), DrawnCell(NUM, Look()), DrawnCell(None, DRESSED)],
}


@pytest.fixture(params=["package", "live"])
def sheet(request):
    saved = new_book([]) if request.param == "package" else Workbook()
    book = saved if request.param == "package" else LiveBook(saved.active)
    book.draw_sheet("Drawn", DrawnSheet([30, 8, 9], "landscape", ROWS, {1: 26}, [Area(1, 1, 1, 3)], [2], 1))
    saved.save(file := BytesIO())
    return load_workbook(file)["Drawn"]


def test_values_keep_their_kinds(sheet):
    found = [(sheet[x].value, sheet[x].data_type) for x in ("A1", "A3", "B3")]
    assert found == [("=1+1 <sheetData/>", "s"), (2.5, "n"), ("#NUM!", "e")]
    assert (sheet["A3"].number_format, sheet["A3"].hyperlink.location) == ("0.00", "'A & B'!C7")


def test_an_empty_cell_has_its_look_too(sheet):
    cell = sheet["C3"]
    font, sides = cell.font, cell.alignment
    assert (font.sz, font.b, font.u, font.color.rgb) == (13, True, "single", "FF112233")
    assert (cell.fill.fgColor.rgb, cell.border.bottom.color.rgb) == ("FF445566", "FF778899")
    assert (sides.horizontal, sides.vertical, sides.indent, sides.wrap_text) == ("left", "bottom", 1, True)


def test_sizes_and_pages(sheet):
    assert (sheet.column_dimensions["A"].width, sheet.row_dimensions[1].height) == (30, 26)
    assert (str(sheet.merged_cells), sheet.freeze_panes) == ("A1:C1", "A2")
    assert [x.id for x in sheet.row_breaks.brk] == [2]
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight) == ("landscape", 0)
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert sheet.oddFooter.center.text == "&A, page &P of &N"
