"""What counts as a change of a cell: in its value, or in its formula."""

import datetime
import re
from zipfile import ZipFile

import openpyxl
import pytest

import pctdiff
from support import libreoffice
from support.books import parts
from support.compared import changes, compare, save

DAY = datetime.date(2027, 3, 1)


def table(*cells):
    return [["Line", "Value", "Other"], *([f"Line {number}", cell, 1] for number, cell in enumerate(cells))]


@pytest.mark.parametrize(
    ("old", "new", "kind", "pct_change"),
    [
        (80, 100, "number", 25),
        (-80, -60, "number", 25),
        (0, 5, "number", None),
        (1e-30, 2e-30, "number", 100),
        (1e308, -1e308, "number", -200),
        ("$80", "$100", "number", 25),
        ("$80", "€80", "text", None),
        ("007", "008", "text", None),
        (5, "5", "text", None),
        (1, True, "text", None),
        (None, 0, "text", None),
        (5, None, "text", None),
        ("open", "Open", "text", None),
        ((DAY, "d mmm"), (DAY + datetime.timedelta(1), "d mmm"), "text", None),
        (("=C2*2", 2), ("=C2*2", 3), "number", 50),
        (("=C2*2", 2), ("=C2*2", "#DIV/0!"), "text", None),
        (("=C2*2", 2), ("=C2*3", 3), "formula", 50),
        (("=C2*2", 2), ("=C3*2", 2), "formula", 0),
        (("=C2*2", 2), ("=$C$2*2", 2), "formula", 0),
        (("=Z50", 0), ("=Z51", 0), "formula", None),
        (("=SUM(C2:C3)", 2), ("=SUM(C2:C30)", 2), "formula", 0),
        (('=IF(C2,"a","b")', "a"), ('=IF(C2,"a","B")', "a"), "formula", None),
        (("=C2*2", 2), 2, "formula", 0),
        (2, ("=C2*2", 2), "formula", 0),
        (("=C2*2", 2), None, "formula", None),
    ],
)
def test_a_changed_cell(tmp_path, old, new, kind, pct_change):
    (change,) = compare(tmp_path, table(old, 7), table(new, 7)).changes
    assert (change.kind, change.cell, change.pct_change) == (kind, "B2", pytest.approx(pct_change))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (0.1 + 0.2, 0.3),
        (1e15, 1e15 + 100),
        ("", None),
        ("two\r\nlines", "two\nlines"),
        ((46447, "d mmm"), 46447),
        (True, ("=TRUE()", True)),
        (("=sum( c2:c3 )*1E-3", 1), ("=SUM(C2:C3)*0.001", 1)),
        (("=SUM(C:C)", 2), ("=SUM(C$1:C$1048576)", 2)),
        (("='Data'!C2", 1), ("=C2", 1)),
        (("=_xlfn.CONCAT(C2)", "1"), ("=CONCAT(C2)", "1")),
    ],
)
def test_an_unchanged_cell(tmp_path, old, new):
    assert compare(tmp_path, table(old, 7), table(new, 7)).changes == ()


def test_a_formula_that_was_typed_over_comes_first_and_no_limit_excuses_it(tmp_path):
    report = compare(tmp_path, table(1, ("=C3*4", 4)), table(9, 4), limit=50)
    first, second = report.changes
    assert (first.cell, first.old, first.new, first.old_formula, first.new_formula) == (
        "B3",
        4,
        4,
        "=C3*4",
        None,
    )
    assert second.cell == "B2"


@pytest.mark.parametrize(
    ("limits", "listed"),
    [
        ({"limit": 10}, ["B3", "B4", "B5"]),
        ({"limit": "10%"}, ["B3", "B4", "B5"]),
        ({"abs_limit": 1}, ["B3", "B4"]),
        ({"limit": 10, "abs_limit": "1"}, ["B3", "B4"]),
    ],
)
def test_numbers_within_the_limits_are_only_counted(tmp_path, limits, listed):
    report = compare(tmp_path, table(1.1, 100, 100, 0), table(1.21, 111, 89, 1), **limits)
    assert [change.cell for change in report.changes] == listed
    assert report.counts["within"] == 4 - len(listed)


def summed(rows, formula):
    return [["Line", "Value"], *rows, ["Total", (formula, 0)]]


ROWS = [["Rent", 1], ["Post", 2], ["Fuel", 3]]


@pytest.mark.parametrize(
    ("rows", "formula", "is_changed"),
    [
        ([*ROWS, ["New", 4]], "=SUM(B2:B5)", False),
        ([*ROWS, ["New", 4]], "=SUM(B2:B4)", False),
        ([["New", 4], *ROWS], "=SUM(B2:B5)", False),
        ([["New", 4], *ROWS], "=SUM(B3:B5)", False),
        ([["New", 4], *ROWS], "=SUM(B2:B4)", True),
        ([["New", 4], *ROWS], "=SUM(B4:B5)", True),
        (ROWS[1:], "=SUM(B2:B3)", False),
        (ROWS[1:], "=SUM(B3:B3)", True),
        (ROWS[::-1], "=SUM(B2:B4)", False),
        (ROWS[::-1], "=SUM(B2:B3)", True),
        ([ROWS[0], [], *ROWS[1:]], "=SUM(B2:B5)", False),
    ],
)
def test_a_sum_may_follow_its_rows_but_not_lose_one(tmp_path, rows, formula, is_changed):
    report = compare(tmp_path, summed(ROWS, "=SUM(B2:B4)"), summed(rows, formula))
    assert report.counts["formula"] == is_changed


def test_a_running_balance_may_be_filled_down_over_new_and_sorted_rows(tmp_path):
    def ledger(rows):
        lines = [[*row, (f"=C{number - 1}+B{number}", 0)] for number, row in enumerate(rows, 3)]
        return [["Line", "Value", "Balance"], ["Opening", None, 0], *lines]

    assert compare(tmp_path, ledger(ROWS), ledger([ROWS[0], ["New", 4], *ROWS[1:]])).total == 1
    assert compare(tmp_path, ledger(ROWS), ledger(ROWS[::-1])).total == 0


def test_a_reference_that_broke_with_its_row_is_a_changed_value(tmp_path):
    new = [["Line", "Value"], *ROWS[1:], ["Total", ("=#REF!+B2", "#REF!")]]
    report = compare(tmp_path, summed(ROWS, "=B2+B3"), new)
    assert changes(report) == [("row-removed", "A2", None), ("text", "B5", "B4")]


@pytest.mark.parametrize("sheet", [None, "Plan"])
def test_references_follow_a_renamed_sheet_and_its_rows(tmp_path, sheet):
    old = {"Plan": table(("=Costs!B3", 2)), "Costs": summed(ROWS, "=1")}
    new = {"Plan": table(("='Our costs'!B4", 2)), "Our costs": summed([["New", 4], *ROWS], "=1")}
    report = compare(tmp_path, old, new, sheet=sheet)
    assert changes(report) == ([] if sheet else [("row-added", None, "A2")])


def test_a_shared_formula_is_read_as_each_of_its_cells_has_it(tmp_path):
    formulas = [(f"=C{row}*$C$2", 1) for row in (2, 3, 4)]
    old = parts(save(tmp_path / "old.xlsx", table(*formulas)))
    sheet = old["xl/worksheets/sheet1.xml"].replace(b"<f>C2", b'<f t="shared" ref="B2:B4" si="0">C2')
    old["xl/worksheets/sheet1.xml"] = re.sub(rb"<f>[^<]*</f>", b'<f t="shared" si="0"/>', sheet)
    with ZipFile(tmp_path / "old.xlsx", "w") as package:
        for name, content in old.items():
            package.writestr(name, content)
    (change,) = pctdiff.diff(
        tmp_path / "old.xlsx", save(tmp_path / "new.xlsx", table(*formulas[:2], 1))
    ).changes
    assert (change.cell, change.old_formula) == ("B4", "=C4*$C$2")


def test_formulas_with_no_stored_result_are_compared_by_their_text(tmp_path):
    old = save(tmp_path / "old.xlsx", table(("=C2*2", 2), ("=C3*2", 2)))
    book = openpyxl.load_workbook(old)
    book.active["B3"] = "=C3*3"
    book.save(tmp_path / "new.xlsx")
    report = pctdiff.diff(old, tmp_path / "new.xlsx")
    assert [(change.cell, change.old, change.new) for change in report.changes] == [("B3", 2, None)]
    (warning,) = report.warnings
    assert warning.code == "uncached" and "0 in the old version and 2 in the new" in warning


MIXED = [
    ["Code", "Day", "Amount", "Paid", "Share", "Ref"],
    ["007", (DAY, "yyyy-mm-dd"), 1234.5, True, (0.25, "0%"), "12"],
    ["008", (DAY, "yyyy-mm-dd"), ("=C2*2", 2469), False, (0.5, "0%"), "x"],
]
MIXED_TEXT = (
    'Code,Day,Amount,Paid,Share,Ref\n007,2027-03-01,"1,234.50",TRUE,25%,12\n008,2027-03-01,2469,FALSE,50%,x\n'
)


def test_a_text_file_equals_the_workbook_that_it_was_saved_from(tmp_path):
    assert compare(tmp_path, MIXED, MIXED_TEXT).changes == ()
    assert changes(compare(tmp_path, MIXED_TEXT.replace("2469", "2500"), MIXED)) == [("number", "C3", "C3")]


def test_text_files_may_differ_in_their_dialect(tmp_path):
    old = "Part,Price\nBolt,1.50\nNut,2.25\n"
    (change,) = compare(tmp_path, old, "Part;Price\nNut;2,25\nBolt;1,8\n").changes
    assert (change.old, change.new, change.pct_change) == (1.5, 1.8, pytest.approx(20))


def test_the_decimal_mark_can_be_given(tmp_path):
    (change,) = compare(tmp_path, "Part;Price\nBolt;1.500\n", "Part;Price\nBolt;1.800\n", decimal=",").changes
    assert (change.old, change.new) == (1500, 1800)


def test_the_date_system_is_no_change(tmp_path):
    paths = [tmp_path / "old.xlsx", tmp_path / "new.xlsx"]
    for path, epoch in zip(
        paths, (datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)), strict=True
    ):
        book = openpyxl.Workbook()
        book.epoch = epoch
        book.active.append(["Due", DAY])
        book.save(path)
    assert pctdiff.diff(*paths).changes == ()


@pytest.mark.engine
@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_saving_again_in_libreoffice_is_no_change(tmp_path, suffix):
    old = save(
        tmp_path / "old.xlsx", [*MIXED, ["009", None, ("=SUM(C2:C3)/7", 3703.5 / 7), ("=1/0", "#DIV/0!")]]
    )
    (new,) = libreoffice.recalculate([old], tmp_path / "saved", suffix)
    assert pctdiff.diff(old, new).changes == ()
