"""A script moves cells and leaves the hidden names behind. A second run then goes by the headers."""

import shutil

import pytest
from released.test_format_2 import FOLDER, MATCHED, STORED, renewed_rows

import pctdiff
from pctdiff import WorkbookError
from support.books import CLEAN, annotate, edit, load, make, rows
from support.ownership import codes, content, fault

LAB = [
    ["Spare", "Site", "Day", "First", "Unit", "Flag", "Second", "Third", "RL", "Other"],
    [1, "N", "2024-01-01", 10, "mg/L", None, 11, 12, 1, 5],
    [2, "N", "2024-02-01", 20, "mg/L", "R", 30, 22, 6, 6],
    [3, "S", "2024-01-01", 30, "mg/L", None, 40, 31, 2, 7],
    [4, "S", "2024-02-01", 40, "mg/L", None, 50, 48, 6, 8],
]
RUNS = {
    "pair": {"a": "First", "b": "Second", "abs_limit": "2*RL", "unit": "Unit", "qualifier": "Flag=none"},
    "letters": {"a": "D", "b": "G:G", "abs_limit": "2*I", "unit": "E", "where": "B!=W", "summary": True},
    "among": {"among": ["First", "Second", "Third"], "below": "RL"},
    "lag": {"b": "Second", "lag": "1m", "date": "Day", "group": "Site"},
}
BY_HEADERS = RUNS | {
    "letters": RUNS["letters"]
    | {"a": "First", "b": "Second", "abs_limit": "2*RL", "unit": "Unit", "where": "Site!=W"}
}


def inserting(column):
    def change(sheet):
        sheet.insert_cols(column)
        for number in range(1, sheet.max_row + 1):
            sheet.cell(number, column, "Depth" if number == 1 else number * 100)

    return change


CHANGES = {
    "insert at the left": inserting(1),
    "insert among the values": inserting(7),
    "insert before the limit": inserting(9),
    "delete": lambda sheet: sheet.delete_cols(1),
    "insert and delete": lambda sheet: (inserting(2)(sheet), sheet.delete_cols(11)),
    "insert a row": lambda sheet: sheet.insert_rows(1),
}


def run(path, **options):
    (file,) = pctdiff.annotate(path, in_place=True, **options).files
    return file


def test_refresh_compares_first_with_second_after_a_column_was_inserted(tmp_path):
    book = fault("inserted.xlsx", tmp_path)
    (sheet,) = pctdiff.refresh(book).files[0].sheets
    assert (sheet.title, "".join(sheet.columns.values())) == ("First against Second", "EFGHI")
    assert [row[4] for row in rows(book)] == ["Abs diff", 1, 10, 1]


@pytest.mark.parametrize("command", ["refresh", "annotate"])
@pytest.mark.parametrize("write", ["formulas", "values"])
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", RUNS)
@pytest.mark.slow
def test_the_result_is_that_of_a_first_run_on_the_changed_sheet(tmp_path, name, change, write, command):
    book, expected = make(tmp_path / "q.xlsx", LAB), make(tmp_path / "expected.xlsx", LAB)
    run(book, **RUNS[name], limit=15, write=write)
    for path in (book, expected):
        edit(path, CHANGES[change])
    options = BY_HEADERS[name] | {"limit": 15, "write": write}
    run(expected, **options)
    pctdiff.refresh(book) if command == "refresh" else run(book, **options)
    assert content(book)["Data"] == content(expected)["Data"]
    pctdiff.refresh(book)
    assert content(book)["Data"] == content(expected)["Data"]


@pytest.mark.parametrize("name", sorted(STORED.keys() - {*MATCHED, "table"}))
def test_a_workbook_of_the_last_release_is_followed(tmp_path, name):
    book = edit(shutil.copyfile(FOLDER / f"{name}.xlsx", tmp_path / "q.xlsx"), inserting(2))
    pctdiff.refresh(book)
    assert [row[:1] + row[2:] for row in rows(book)] == renewed_rows(name)


@pytest.mark.parametrize("write", ["formulas", "values"])
def test_a_column_between_ours_and_a_cell_typed_over_stay(tmp_path, write):
    book = make(tmp_path / "q.xlsx")
    annotate(book, in_place=True, limit=10, write=write)
    edit(book, lambda sheet: (inserting(5)(sheet), sheet.cell(2, 8, "accepted")))
    (file,) = pctdiff.refresh(book).files
    assert ("".join(file.sheets[0].columns.values()), codes(file)) == ("DFGHI", ["typed-over"])
    assert rows(book)[1][3:8] == [20, 200, 20, pytest.approx(200 / 9), "accepted"]


def test_a_limit_column_right_of_ours_is_followed(tmp_path):
    book = make(tmp_path / "q.xlsx")
    annotate(book, in_place=True, add="pctdiff", limit=1)
    edit(book, lambda sheet: [sheet.cell(number, 7, x) for number, x in enumerate(["Most", 25, 5, 1], 1)])
    pctdiff.refresh(book, limit="Most")
    pctdiff.refresh(edit(book, inserting(7)))
    assert [row[4] for row in rows(book)[1:]] == ["PASS", "FAIL", "FAIL"]


def test_a_limit_in_a_cell_is_followed_or_asked_for(tmp_path):
    book = make(tmp_path / "q.xlsx", [[None, 25, *[None] * 9, 1], [], *CLEAN])
    annotate(book, in_place=True, add="pctdiff", limit="B1", abs_limit="L1")
    edit(book, lambda sheet: sheet.insert_cols(1))
    with pytest.raises(WorkbookError, match="the place of --abs-limit cannot be found"):
        pctdiff.refresh(book)
    pctdiff.refresh(book, abs_limit="M1")
    assert load(book)["F3"].value == "Check (pct diff ≤ C1 or abs diff ≤ M1)"


def test_refresh_refuses_where_a_compared_column_was_deleted(tmp_path):
    book = make(tmp_path / "q.xlsx", LAB)
    annotate(book, in_place=True)
    with pytest.raises(WorkbookError, match='the column "Second" cannot be found'):
        pctdiff.refresh(edit(book, lambda sheet: sheet.delete_cols(7)))


def test_refresh_refuses_where_no_header_can_tell(tmp_path):
    book = make(tmp_path / "q.xlsx", CLEAN[1:])
    annotate(book, a="B", b="C", in_place=True)
    with pytest.raises(WorkbookError, match="the column of -a cannot be found"):
        pctdiff.refresh(edit(book, lambda sheet: sheet.insert_cols(2)))


def test_a_renamed_column_is_still_followed_when_its_name_is_used_again(tmp_path):
    book = make(tmp_path / "q.xlsx", LAB)
    annotate(book, in_place=True, unit="none", qualifier="none")
    edit(book, lambda sheet: (sheet.cell(1, 4, "Old"), sheet.cell(1, 10, "First")))
    (file,) = pctdiff.refresh(book).files
    assert (file.sheets[0].title, codes(file)) == ("Old against Second", ["header-reused"])


def test_a_pair_whose_column_was_deleted_keeps_its_results_and_the_others_are_refreshed(tmp_path):
    book = make(tmp_path / "q.xlsx", [[*CLEAN[0], "Third"], *([*row, 1] for row in CLEAN[1:])])
    annotate(book, in_place=True, b=["Second", "Third"], add="absdiff", write="values")
    edit(book, lambda sheet: (sheet.delete_cols(3), sheet.cell(2, 3, 2)))
    assert codes(pctdiff.refresh(book).files[0]) == ["no-column"]
    assert annotate(book, in_place=True, b="Third", add="absdiff", write="values")[1].columns == {
        "absdiff": "E"
    }
    assert rows(book)[1] == ["S1", 90, 2, 20, 88]
