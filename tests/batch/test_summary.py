import re

import openpyxl
import pytest
from openpyxl.chart.label import DataLabelList
from openpyxl.comments import Comment
from openpyxl.drawing.text import Font as Typeface
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.pagebreak import Break

import pctdiff
from support import findings, libreoffice
from support.books import CLEAN, annotate, load, make, pairs, parts, rewrite, rows
from support.ownership import codes, delete_hidden_names, fault


def with_own_summary(book, sheet):
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": "='=Bob''s'!$B$2:$B$4"})
    book.add_worksheet("summary").insert_chart("A1", chart)


@pytest.fixture
def source(tmp_path):
    extra = [["=S4", 10, 30], ["S5", "=HYPERLINK(1)", 1], ["Total", 153, 188]]
    return make(tmp_path / "q.xlsx", CLEAN + extra, title="=Bob's", then=with_own_summary)


def sections(path, title="Summary"):
    """The rows under each heading, their header first."""
    found, sheet = {}, load(path, title, stored=False)
    for cells in sheet.iter_rows():
        if cells[0].font.sz > 11:
            current = found.setdefault(cells[0].value, [])
        elif cells[1].value is not None:
            current.append([cell.value for cell in cells])
    return found


def test_it_gives_counts_worst_rows_and_every_finding(source):
    output, _ = annotate(source, limit=10, summary=True)
    found = sections(output, "Summary 2")
    counts = ["=Bob's: First against Second", 5, 1, 3, 1, 20, 100, "1 undefined, 1 unreadable"]
    assert found["Comparison summary"][1:] == [counts]
    assert [row[0] for row in found["Worst rows, failures first"]] == ["ID", "S3", "=S4", "S1", "S2"]
    assert [row[0] for row in found["Failed: 3"][1:]] == ["S1", "S3", "=S4"]
    assert found["Failed: 3"][3][1:] == ["B5", 10, 30, 100, 10, "FAIL", "100.0% is beyond the limit of 10%"]
    assert found["To review: 1"][1] == ["S5", "B6", "=HYPERLINK(1)", 1, None, None, "REVIEW", "Not a number"]
    sheet = load(output, "Summary 2", stored=False)
    assert any("|a − b| / |(a + b) / 2| × 100" in str(cell.value) for cell in sheet["A"])
    assert "f" not in {cell.data_type for row in sheet.iter_rows() for cell in row}
    assert next(cell.hyperlink.location for cell in sheet["B"] if cell.hyperlink) == "'=Bob''s'!B4"
    assert [point.v for point in sheet._charts[0].series[0].cat.strRef.strCache.pt] == [
        "S3",
        "=S4",
        "S1",
        "S2",
    ]
    assert not findings(output)


@pytest.mark.parametrize(
    ("table", "label"),
    [
        ([[None, "First", "Second"], ["Lead", 1, 2], ["Zinc", 1, 1]], "Lead"),
        ([["First", "Second", "Site"], [1, 2, "North"], [1, 1, "South"]], "North"),
        (
            [
                ["Well", "Lab", "Test", "First", "Second"],
                ["W1", "L", "pH", 1, 2],
                ["W1", "L", "DO", 1, 1],
                ["W2", "L", "pH", 1, 1],
            ],
            "W1, pH",
        ),
        ([["First", "Second"], [1, 2], [1, 1]], "Row 2"),
    ],
)
def test_labels_come_from_the_columns_that_name_a_row(tmp_path, table, label):
    output, _ = annotate(make(tmp_path / "q.xlsx", table), limit=10, summary=True)
    assert [row[0] for row in sections(output)["Failed: 1"][1:]] == [label]


def test_a_long_list_states_its_cap(tmp_path):
    output, report = annotate(pairs(tmp_path / "q.xlsx", [(1, 2)] * 1003), limit=10, summary=True)
    assert len(sections(output)["Failed: 1,003"]) - 1 == len(report.findings) == 1000
    assert any("The first 1,000 are listed" in str(row[0]) for row in rows(output, "Summary"))


def test_other_sheets_and_charts_stay_and_a_second_run_redraws(source):
    output, _ = annotate(source, summary=True)
    first = parts(output)
    annotate(output, summary=True, in_place=True)
    assert parts(output).keys() == first.keys()
    for name in ("xl/charts/chart1.xml", "xl/worksheets/sheet2.xml", "xl/drawings/drawing1.xml"):
        assert parts(output)[name] == parts(source)[name]
    assert load(output).parent.sheetnames == ["=Bob's", "summary", "Summary 2"]
    assert not findings(output)


def set_up_for_print(sheet):
    sheet.oddHeader.center.text = "ACME lab"
    sheet.oddFooter.center.text = "Confidential"
    sheet.page_setup.orientation, sheet.page_setup.paperSize = "landscape", 8
    sheet.page_margins.left = 1.25
    sheet.print_area, sheet.print_title_rows = "A1:G30", "1:2"
    sheet.sheet_properties.tabColor = "FFFF0000"
    sheet.column_dimensions["A"].width, sheet.column_dimensions["F"].hidden = 55, True
    sheet.sheet_view.zoomScale, sheet.sheet_view.showGridLines, sheet.freeze_panes = 140, True, "A3"
    sheet.protection.sheet = True
    sheet.conditional_formatting.add("E1:E99", CellIsRule("greaterThan", ["50"], font=Font(italic=True)))
    sheet.add_data_validation(DataValidation("whole", formula1="1", operator="greaterThan", sqref="J1"))


def settings_of(sheet):
    return (
        (sheet.oddHeader.center.text, sheet.oddFooter.center.text),
        (sheet.page_setup.orientation, sheet.page_setup.paperSize, sheet.page_margins.left),
        (sheet.print_area, sheet.print_title_rows, sheet.sheet_properties.tabColor.rgb),
        (sheet.column_dimensions["A"].width, sheet.column_dimensions["F"].hidden),
        (sheet.sheet_view.zoomScale, sheet.sheet_view.showGridLines, sheet.freeze_panes),
        (sheet.protection.sheet, len(sheet.conditional_formatting), len(sheet.data_validations)),
    )


def refreshed(folder, change, is_live):
    """Changes a summary and an input, and refreshes. Returns the workbook's path and the warnings' codes."""
    path, _ = annotate(make(folder / "q.xlsx"), limit=10, summary=True)
    book = openpyxl.load_workbook(path)
    change(book["Summary"])
    book["Data"]["B2"] = 110
    book.save(path)
    if not is_live:
        return path, codes(pctdiff.refresh(path).files[0])
    book = openpyxl.load_workbook(path)
    (file,) = pctdiff.refresh(book["Data"]).files
    book.save(path)
    return path, codes(file)


def test_a_print_header_survives_a_refresh(tmp_path):
    book = fault("summary_pageheader.xlsx", tmp_path)
    before = load(book, "Summary").oddHeader.center.text
    assert codes(pctdiff.refresh(book).files[0]) == []
    assert before and load(book, "Summary").oddHeader.center.text == before


@pytest.mark.parametrize("is_live", [False, True])
def test_what_is_set_for_the_whole_sheet_survives_a_redraw(tmp_path, is_live):
    path, warnings = refreshed(tmp_path, set_up_for_print, is_live)
    model = openpyxl.Workbook().create_sheet("Summary")
    set_up_for_print(model)
    summary = load(path, "Summary")
    assert (warnings, settings_of(summary), len(summary._charts)) == ([], settings_of(model), 1)
    assert [row[0] for row in sections(path)["Failed: 1"][1:]] == ["S3"]
    assert "Failed: 2" not in sections(path)


def title_font(sheet):
    return sheet._charts[0].title.tx.rich.p[0].r[0].rPr


def axis_font(sheet):
    return sheet._charts[0].x_axis.txPr.p[0].pPr.defRPr


TIED_TO_ROWS = {
    "comment": lambda sheet: setattr(sheet["A12"], "comment", Comment("Ask the lab", "Kim")),
    "fill": lambda sheet: setattr(sheet["A12"], "fill", PatternFill("solid", "FFFFFF00")),
    "fill of an empty cell": lambda sheet: setattr(sheet["J2"], "fill", PatternFill("solid", "FFFFFF00")),
    "font": lambda sheet: setattr(sheet["C12"], "font", Font("Calibri", 11, True, color="FF1F2933")),
    "decimals": lambda sheet: setattr(sheet["E13"], "number_format", "0.0"),
    "height": lambda sheet: setattr(sheet.row_dimensions[12], "height", 40),
    "hidden row": lambda sheet: setattr(sheet.row_dimensions[12], "hidden", True),
    "merge": lambda sheet: sheet.merge_cells("A1:C1"),
    "link": lambda sheet: setattr(sheet["A1"], "hyperlink", Hyperlink("A1", location="Data!A1")),
    "page break": lambda sheet: sheet.row_breaks.append(Break(5)),
    "chart title": lambda sheet: setattr(sheet._charts[0], "title", "March"),
    "alignment": lambda sheet: setattr(sheet["C12"], "alignment", Alignment("center")),
    "chart labels": lambda sheet: setattr(sheet._charts[0].series[0], "dLbls", DataLabelList(showVal=True)),
    "chart scale": lambda sheet: setattr(sheet._charts[0].y_axis.scaling, "max", 50),
    "chart moved": lambda sheet: setattr(sheet._charts[0], "anchor", "K2"),
    "chart title's size": lambda sheet: setattr(title_font(sheet), "sz", 1800),
    "chart title's slant": lambda sheet: setattr(title_font(sheet), "i", True),
    "chart axis's typeface": lambda sheet: setattr(axis_font(sheet), "latin", Typeface("Georgia")),
    "chart axis's colour": lambda sheet: setattr(axis_font(sheet), "solidFill", "FF0000"),
}


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize("change", TIED_TO_ROWS)
@pytest.mark.slow
def test_what_is_tied_to_its_rows_makes_the_summary_the_users(tmp_path, change, is_live):
    path, warnings = refreshed(tmp_path, TIED_TO_ROWS[change], is_live)
    assert (warnings, load(path).parent.sheetnames) == (["summary-changed"], ["Data", "Summary", "Summary 2"])
    assert "Failed: 2" in sections(path) and "Failed: 1" in sections(path, "Summary 2")


@pytest.mark.engine
@pytest.mark.parametrize("keeps_names", [True, False])
def test_a_long_summary_that_libreoffice_saved_is_still_ours(tmp_path, keeps_names):
    header = ["Item", *(f"Month {number} of the reporting year" for number in range(14))]
    table = [header, ["A long label " * 9, *range(10, 24)], ["Fuel", "ND", 0, *range(12)]]
    options = {
        "across": "B:O",
        "limit": 5,
        "abs_limit": 0.5,
        "below": 1,
        "preset": "variance",
        "summary": True,
    }
    book = make(tmp_path / "q.xlsx", table)
    pctdiff.annotate(book, in_place=True, **options)
    assert load(book, "Summary").row_breaks.brk
    libreoffice.edit(book, [["Data", "put", {"B2": 11}]], book, recalculate=False)
    if not keeps_names:
        delete_hidden_names(book)
    pctdiff.annotate(book, in_place=True, **options)
    assert load(book).parent.sheetnames == ["Data", "Summary"]
    assert len(load(book, "Summary")._charts) == 1


@pytest.mark.engine
@pytest.mark.parametrize("word", ["合計", "합계", "مجموع", "סכום", "รวม", "योग", "Сумма", "Tổng"])
def test_a_summary_in_any_script_is_still_ours_after_libreoffice_saved_it(tmp_path, word):
    book = make(tmp_path / "q.xlsx", [[word, f"{word} 1", f"{word} 2"], [word, 90, 110], ["b", 48, 52]])
    pctdiff.annotate(book, a="B", b="C", limit=10, summary=True, in_place=True)
    libreoffice.edit(book, [], book, recalculate=False)
    assert codes(pctdiff.refresh(book).files[0]) == []
    assert load(book).parent.sheetnames == ["Data", "Summary"]


def test_a_summary_whose_xml_has_a_prefix_is_redrawn(tmp_path):
    book, _ = annotate(make(tmp_path / "q.xlsx"), limit=10, summary=True)

    def prefixed(xml):
        return re.sub(rb"<(/?)(?=[a-z])", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")

    before = rows(book, "Summary")
    rewrite(book, {"xl/worksheets/sheet2.xml": prefixed})
    assert (codes(pctdiff.refresh(book).files[0]), rows(book, "Summary")) == ([], before)
    assert not findings(book)
