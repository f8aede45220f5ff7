"""`refresh` repeats what a workbook remembers."""

import io
from pathlib import Path

import pytest

import pctdiff
from pctdiff import WorkbookError
from support import cli, libreoffice
from support.books import annotate, column, edit, load, make, parts, rows

DATA = [
    ["ID", "Kind", "First", "Second", "RL"],
    ["S1", "a", 100, 112, 1],
    ["S2", "a", 1, 2, 1],
    ["S3", "b", "<4", 9, 1],
]
RULE = {"limit": 10, "limit_on": "pctchange", "abs_limit": "2*RL", "nondetect": "half", "where": "Kind=a,b"}


@pytest.fixture
def book(tmp_path):
    def extras(book, sheet):
        book.add_worksheet("Settings").write("B2", 10)
        book.add_worksheet("Table").write_column(0, 0, ["Limit", 11])

    return make(tmp_path / "q.xlsx", DATA, then=extras)


@pytest.mark.parametrize(
    "options",
    [
        {},
        RULE | {"summary": True},
        {
            "preset": "variance",
            "limit": "Settings!B2",
            "fail_on": "rise",
            "missing": "zero",
            "fraction": True,
        },
        {"limits": "Table", "write": "values", "range": "A1:E3", "if_undefined": "–", "unit": "none"},
        {"add": "absdiff,larger,note", "write": "functions", "header_row": 1},
    ],
)
def test_with_nothing_changed_the_cells_stay(book, options):
    _, first = annotate(book, in_place=True, **options)
    before = {name: rows(book, name, stored=False) for name in load(book).parent.sheetnames}
    (file,) = pctdiff.refresh(book).files
    assert (file.output, file.sheets) == (str(book), (first,))
    assert {name: rows(book, name, stored=False) for name in load(book).parent.sheetnames} == before


LINES = [["S1", 90, 110], ["S2", 48, 52], ["S3", 7, 8]]
BY_LETTER = {
    "no header": LINES,
    "other headers in each block": [["ID", "Old", "New"], *LINES, [], ["ID", "Then", "Now"], *LINES],
}


@pytest.mark.engine
@pytest.mark.parametrize("columns", [{"a": "B", "b": "C"}, {"a": "B:B", "b": "C:C"}, {"b": "C", "lag": 1}])
@pytest.mark.parametrize("table", BY_LETTER)
def test_columns_that_were_given_by_letter_are_followed_by_letter(tmp_path, table, columns):
    book = make(tmp_path / "q.xlsx", BY_LETTER[table])
    (first,) = pctdiff.annotate(book, in_place=True, **columns).files
    libreoffice.edit(book, [["Data", "insert_column", 1]], book)
    before = rows(book)
    (file,) = pctdiff.refresh(book).files
    assert [(sheet.b, sheet.rows) for sheet in file.sheets] == [("D", sheet.rows) for sheet in first.sheets]
    assert [len(row) for row in rows(book)] == [len(row) for row in before]


def test_a_flag_changes_only_its_part(book):
    annotate(book, in_place=True, **RULE)
    run = cli("refresh", book, "--limit", 15)
    assert (run.returncode, column(book, "I")) == (1, ["PASS", "PASS", "FAIL"])
    assert rows(book)[0][8] == "Check (|pct change| ≤ 15% or ±2×RL)"
    assert pctdiff.refresh(book).files[0].sheets[0].check.passed == 2


def test_annotate_says_which_rule_it_replaces(book):
    annotate(book, in_place=True, limit=10, limit_on="pctchange", abs_limit=2)
    said = [x for x in annotate(book, in_place=True, limit=15)[1].warnings if x.code == "rule-changed"]
    assert said == ["The rule was: |pct change| ≤ 10% or abs diff ≤ 2. It is now: pct diff ≤ 15%."]
    assert "rule-changed" not in [x.code for x in annotate(book, in_place=True, limit=15)[1].warnings]


def test_several_runs_and_new_rows_are_all_taken_up(book):
    annotate(book, in_place=True, add="pctchange", limit=11.5)
    annotate(book, in_place=True, add="pctdiff")
    annotate(book, in_place=True, b="RL", add="absdiff")
    edit(book, lambda sheet: sheet.append(["S4", "a", 100, 112, 1]))
    assert len(pctdiff.refresh(book).files[0].sheets) == 2
    assert rows(book)[4][5:] == [12, "FAIL", None, pytest.approx(1200 / 106), 99]


@pytest.mark.engine
def test_it_follows_what_a_spreadsheet_moved_or_renamed(book):
    annotate(book, a="C", b="Second", in_place=True, **RULE | {"limit": "Settings!B2", "header_row": 1})
    steps = [
        ["Data", "put", {"B1": "Sort", "D1": "Later", "E1": "Level", "D2": 105}],
        ["Data", "insert_column", 1],
    ]
    steps += [["Data", "insert_row", 1], ["Settings", "insert_row", 1]]
    libreoffice.edit(book, steps, book, recalculate=False)
    (sheet,) = pctdiff.refresh(book).files[0].sheets
    assert (sheet.header_row, sheet.a, sheet.b, sheet.columns["check"], load(book).max_column) == (
        2,
        "D",
        "E",
        "J",
        11,
    )
    assert column(book, "J") == [
        "Check (|pct change| within limits)",
        "PASS",
        "PASS",
        "FAIL",
    ]


def test_a_folder_gives_its_annotated_workbooks(book, tmp_path):
    output, _ = annotate(book, limit=10)
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    before = parts(book)
    assert [(x.input, x.output, x.error) for x in pctdiff.refresh(tmp_path, limit=20).files] == [
        (output, output, None)
    ]
    assert parts(book) == before
    assert (
        Path(pctdiff.refresh([output], output=f"{tmp_path}/new/").files[0].output).name == "q.annotated.xlsx"
    )


def test_file_objects_and_live_sheets(book):
    annotate(book, in_place=True, limit=10, write="values")
    pctdiff.refresh(io.BytesIO(book.read_bytes()), output=(output := io.BytesIO()), limit=20)
    pctdiff.refresh(sheet := load(book), limit=20)
    assert column(output, "I")[0] == sheet["I2"].value == "PASS"


def test_what_cannot_be_repeated_is_refused(book, tmp_path):
    with pytest.raises(WorkbookError, match="no columns that pctdiff added"):
        pctdiff.refresh(book)
    pctdiff.match(book, book, key="ID", value="First=Second", output=tmp_path / "pairs.xlsx")
    with pytest.raises(WorkbookError, match="Run match again"):
        pctdiff.refresh(tmp_path / "pairs.xlsx")
