"""A long column's formula is stored once."""

import re
import zipfile

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

import pctdiff
from pctdiff.output.columns import annotation
from pctdiff.xlsx import archive
from pctdiff.xlsx import rows as sheet_rows
from support import findings
from support.books import rewrite
from support.libreoffice import recalculate

pytestmark = pytest.mark.slow

SHEET = "xl/worksheets/sheet1.xml"
ROWS = annotation.FEWEST_SHARING_ROWS + 200
ODD = {2: "<0.5", 40: None, 41: "1,234.50", 700: "TBD", ROWS + 1: "<0.5"}


def make(path, rows=ROWS, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.append(["Id", "Old", "New"])
    for number in range(2, rows + 2):
        book.active.append([f"S{number}", 100 + number % 50, ODD.get(number, 90 + number % 70)])
    change(book.active)
    book.save(path)
    return path


def run(path, **options):
    options = {"add": "absdiff", "limit": 20} | options
    return pctdiff.annotate(path, a="Old", b="New", in_place=True, **options).files[0].sheets[0]


def xml(path):
    with zipfile.ZipFile(path) as package:
        return package.read(SHEET)


def cells(path, stored=False):
    """openpyxl spells out shared formulas."""
    return list(openpyxl.load_workbook(path, data_only=stored).active.values)


@pytest.fixture
def book(tmp_path):
    run(path := make(tmp_path / "long.xlsx"))
    return path


@pytest.fixture
def plain(tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(annotation, "FEWEST_SHARING_ROWS", 2 * ROWS)
        run(path := make(tmp_path / "plain.xlsx"))
    return path


def test_shared_formulas_say_what_plain_ones_do(book, plain):
    assert re.findall(rb'ref="([D-F]\d+:[D-F]\d+)" si="(\d)"', xml(book)) == [
        (b"D2:D1201", b"0"),
        (b"E2:E1201", b"1"),
        (b"F3:F1201", b"2"),
    ]
    assert b"shared" not in xml(plain)
    assert (cells(book), cells(book, True)) == (cells(plain), cells(plain, True))
    assert findings(book) <= findings(plain)


@pytest.fixture(params=[3000, archive.CHUNK], ids=["small chunks", "usual chunks"])
def any_chunks(request, book, plain, monkeypatch):
    """What follows the first runs reads the sheet in many batches, and in few."""
    monkeypatch.setattr(archive, "CHUNK", request.param)


def test_the_bytes_do_not_depend_on_how_the_sheet_is_cut(book, tmp_path, any_chunks):
    run(other := make(tmp_path / "other.xlsx"))
    assert xml(other) == xml(book)


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(book, tmp_path):
    def shown(path):
        return [[None if value == "" else value for value in row] for row in cells(path, True)]

    recalculate([book], tmp_path / "calculated")
    assert shown(tmp_path / "calculated" / book.name) == shown(book)


def test_a_table_keeps_plain_formulas(tmp_path):
    run(path := make(tmp_path / "t.xlsx", change=lambda x: x.add_table(Table(1, "T", ref=f"A1:C{ROWS + 1}"))))
    assert b"shared" not in xml(path)


def test_a_formula_that_names_another_sheet_stays_plain(tmp_path):
    path = make(tmp_path / "t.xlsx", change=lambda sheet: sheet.parent.create_sheet("Set").append([20]))
    run(path, limit="Set!A1")
    assert xml(path).count(b"Set!$A$1") > ROWS


def test_the_numbers_of_the_sheets_own_shared_formulas_are_left_to_them(tmp_path):
    path = make(tmp_path / "t.xlsx")
    first = b'<c r="B3"><f t="shared" ref="B3:B4" si="0">ROW(A3)+100</f><v>103</v></c>'
    second = b'<c r="B4"><f t="shared" si="0"/><v>104</v></c>'
    rewrite(
        path,
        {SHEET: lambda data: re.sub(rb'<c r="B4".*?</c>', second, re.sub(rb'<c r="B3".*?</c>', first, data))},
    )
    run(path)
    assert cells(path)[3][1:4:2] == ("=ROW(A4)+100", '=IF(COUNT(B4,C4)<2,"",ABS(B4-C4))')


def test_a_second_run_and_a_refresh_replace_them(book, plain, any_chunks):
    assert run(book, limit=5) == run(plain, limit=5)
    assert cells(book) == cells(plain)
    pctdiff.refresh(book, in_place=True, write="values")
    assert not re.search(rb"<f[ >]", xml(book))
    assert cells(book) == cells(plain, True)


def test_typing_over_the_cell_with_the_text(book, plain):
    """A spreadsheet hands the text on. A library that patches the file may not, and then we mend it."""
    for path in (book, plain):
        rewrite(path, {SHEET: lambda data: re.sub(rb'<c r="D2".*?</c>', b'<c r="D2"><v>7</v></c>', data)})
    report = run(book)
    assert "typed-over" in [warning.code for warning in report.warnings]
    assert report == run(plain)
    assert cells(book) == cells(plain)
    assert cells(book)[1][3] == 7


def test_a_number_whose_text_is_gone_is_not_given_to_another_formula(book):
    rewrite(book, {SHEET: lambda data: re.sub(rb'<c r="E2".*?</c>', b"", data)})
    run(book, range=f"A1:C{ROWS - 100}")
    assert not re.search(rb'ref="[^"]*" si="1"', xml(book))


@pytest.mark.parametrize("respell", [lambda data: data, lambda data: data.replace(b'si="1"', b"si = '1'")])
def test_cells_outside_a_second_run_keep_their_formulas(book, plain, any_chunks, respell):
    rewrite(book, {SHEET: respell})
    assert run(book, limit=5, range="A1:C600") == run(plain, limit=5, range="A1:C600")
    assert cells(book) == cells(plain)
    assert ("5%" in cells(book)[500][4], "20%" in cells(book)[900][4]) == (True, True)


def test_a_negative_limit_far_below_the_header_is_sent_to_review(tmp_path, any_chunks):
    def add_limits(sheet):
        sheet["D1"] = "Max"
        for number in range(2, ROWS + 2):
            sheet.cell(number, 4, -5 if number == 900 else 20)

    run(path := make(tmp_path / "long.xlsx", change=add_limits), limit="Max")
    assert cells(path, stored=True)[899][5:] == ("REVIEW", "No usable limit")
    assert cells(path)[899][5].startswith("=IF(COUNT(B900,C900,MEDIAN(D900)^0.5)<3,")  # no root below 0


def test_a_second_run_past_repeated_headers_keeps_to_the_quick_path(tmp_path, monkeypatch):
    def repeat_header(sheet):
        for number in range(50, ROWS, 50):
            for column, header in enumerate(["Id", "Old", "New"], 1):
                sheet.cell(number, column, header)

    run(path := make(tmp_path / "long.xlsx", change=repeat_header))
    before = cells(path)
    assert b't="shared"' in xml(path)
    monkeypatch.delattr(sheet_rows, "splice_parsed")
    pctdiff.refresh(path, in_place=True)
    assert cells(path) == before
