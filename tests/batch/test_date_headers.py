"""A header that is a real date is named as it is shown."""

import datetime

import openpyxl
import pytest

import pctdiff
from pctdiff import WorkbookError
from support.books import column, edit, make, rows

DAYS = [datetime.date(2027, 1, 31), datetime.date(2027, 2, 28), datetime.date(2027, 3, 31)]


def book(folder, code="mmm-yy", days=DAYS):
    table = [["Line", *((day, code) for day in days)], ["Sales", 100, 110, 150], ["Rent", 10, 12, 17]]
    return make(folder / "q.xlsx", table)


def changes(source, **options):
    (file,) = pctdiff.annotate(source, add="change", force=True, **options).files
    return file.output, [column(file.output, sheet.columns["change"]) for sheet in file.sheets]


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        (17, "Jan-27", "feb-27"),
        (r"[$-409]mmm\-yy;@", "Jan-27", "Feb-27"),
        ("mmmm yyyy", "January 2027", "February 2027"),
        ("mmm", "Jan", "Feb"),
        ("d-mmm", "31-Jan", "28-Feb"),
        ("ddd dd/mm/yy", "Sun 31/01/27", "Sun 28/02/27"),
        ('"P"m" Act"_)', "P1 Act", "P2 Act"),
        ('yyyy"年"m"月"', "2027年1月", "2027年2月"),
        (14, "1/31/2027", "2/28/2027"),
        (14, "31.01.2027", "28.02.2027"),
    ],
)
def test_it_is_found_as_shown_and_as_before(tmp_path, code, first, second):
    source = book(tmp_path, code)
    for a, b in ((first, second), ("2027-01-31", "2027-02-28"), ("B", "C")):
        assert changes(source, a=a, b=b)[1] == [[10, 2]]


def test_in_a_range_and_in_the_new_headers(tmp_path):
    output, found = changes(book(tmp_path), across="Jan-27:Mar-27")
    assert found == [[10, 2], [40, 5]]
    assert rows(output)[0][4:] == ["Change, Feb-27 − Jan-27", "Change, Mar-27 − Feb-27"]


def test_a_refusal_lists_the_headers_as_shown(tmp_path):
    with pytest.raises(WorkbookError, match='"Line", "Jan-27", "Feb-27", "Mar-27"'):
        changes(book(tmp_path), a="Jan-27", b="Apr-27")


def test_dates_that_look_alike_are_told_apart(tmp_path):
    source = book(tmp_path, "mmm", [*DAYS[:2], datetime.date(2028, 1, 31)])
    with pytest.raises(WorkbookError, match='columns B and D are each headed "Jan"'):
        changes(source, a="Jan", b="Feb")
    output, _ = changes(source, a="Feb", b="D")
    assert rows(output)[0][4] == "Change, 2028-01-31 − 2027-02-28"


def test_a_months_initial_does_not_take_a_columns_letter(tmp_path):
    december_first = [datetime.date(2026, 12, 31), *DAYS[:2]]
    assert changes(book(tmp_path, "mmmmm", december_first), a="C", b="D")[1] == [[40, 5]]


def test_above_a_group_of_columns(tmp_path):
    january, february = ((day, "mmm-yy") for day in DAYS[:2])
    table = [[None, january, None, february], ["Line", *["Plan", "Actual"] * 2], ["Sales", 1, 2, 4, 8]]
    source = make(tmp_path / "q.xlsx", table)
    assert changes(source, a="Jan-27 Actual", b="Feb-27 Actual")[1][0][-1] == 6
    assert [found[-1] for found in changes(source, a="Jan-27 *", b="Feb-27 *")[1]] == [3, 6]


@pytest.mark.parametrize("code", ["mmm-yy", "mmmm yyyy"])
def test_refresh_finds_it_again_also_in_another_format(tmp_path, code):
    def change(sheet):
        sheet["C2"] = 130
        sheet["B1"].number_format = sheet["C1"].number_format = code

    output, _ = changes(book(tmp_path), a="Jan-27", b="Feb-27", write="values")
    (file,) = pctdiff.refresh(edit(output, change)).files
    assert [row[4:] for row in rows(file.output)[1:]] == [[30], [2]]


@pytest.mark.parametrize("job", ["annotate", "refresh"])
def test_new_headers_in_iso_stay_also_without_their_hidden_names(tmp_path, job):
    def as_shown_and_inspected(sheet):
        sheet.defined_names.clear()
        sheet.parent.defined_names.clear()
        for cell in sheet[1][1:4]:
            cell.number_format = "mmm-yy"

    options = {"across": "B:D", "preset": "variance", "limit": 10}
    output = pctdiff.annotate(book(tmp_path, 14), **options).files[0].output
    before = rows(output)[0]
    assert before[4] == "Change, 2027-02-28 − 2027-01-31"
    edit(output, as_shown_and_inspected)
    if job == "refresh":
        pctdiff.refresh(output)
    else:
        pctdiff.annotate(output, in_place=True, **options)
    assert rows(output)[0] == before


def test_on_a_live_worksheet_that_counts_from_1904(tmp_path):
    workbook = openpyxl.load_workbook(book(tmp_path))
    workbook.epoch = datetime.datetime(1904, 1, 1)
    pctdiff.annotate(workbook.active, a="Jan-27", b="Feb-27", add="change", write="values")
    assert [cell.value for cell in workbook.active["E"]] == ["Change, Feb-27 − Jan-27", 10, 2]
