"""A second run knows its columns and its summary when the hidden names were deleted."""

import io
import re
import shlex
import shutil

import pytest
from released.test_format_2 import FOLDER, STORED, renewed_rows, usual_codes

import pctdiff
from pctdiff import WorkbookError
from support import ROOT, cli
from support.books import CLEAN, column, edit, load, make, rows
from support.cases import DATA
from support.ownership import codes, content, delete_hidden_names

PAIR = {"a": "First", "b": "Second"}
WRITE_MODES = ("formulas", "functions", "values")
MONTHS = [["Item", "Jan", "Feb", "Mar"], ["Rent", 100, 100, 125], ["Fuel", 40, "n/a", 43], ["Post", 8, 9, 7]]
SHAPES = {
    "pair": {"a": "Jan", "b": "Mar", "add": "absdiff,average,larger,reldiff:first,reldiff:second"},
    "checked": {"a": "Jan", "b": "Feb", "limit": 10, "abs_limit": 1, "missing": "zero", "summary": True},
    "across": {"across": "Jan:Mar", "preset": "variance", "limit": 10, "summary": True},
    "pattern": {"a": "Jan", "b": "*", "limit": 10},
    "among": {"among": "Jan:Mar", "limit": 10, "summary": True},
    "lag": {"b": "Mar", "lag": 1, "limit": 10, "summary": True},
    "range": {"a": "Jan", "b": "Mar", "range": "A1:D3", "limit": 10},
}


def run(path, **options):
    (file,) = pctdiff.annotate(path, in_place=True, **options).files
    return file


def inspected(folder, table=CLEAN, **options):
    """Returns an annotated workbook without its hidden names."""
    path = make(folder / "q.xlsx", table)
    run(path, **options)
    return delete_hidden_names(path)


def put(path, sheet="Data", **cells):
    edit(path, lambda first: [first.parent[sheet].__setitem__(at, value) for at, value in cells.items()])


@pytest.mark.parametrize("write", WRITE_MODES)
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_renewed_and_marked_again(tmp_path, shape, write):
    options = SHAPES[shape] | {"write": write}
    book = inspected(tmp_path, MONTHS, **options)
    before = content(book)
    assert "recognised" in codes(run(book, **options))
    assert content(book) == before
    assert "recognised" not in codes(pctdiff.refresh(book).files[0])
    assert content(book) == before


@pytest.mark.parametrize("name", STORED)
@pytest.mark.slow
def test_a_workbook_of_the_last_release_is_renewed_even_without_stored_results(tmp_path, name):
    book = shutil.copyfile(FOLDER / f"{name}.xlsx", tmp_path / "q.xlsx")
    edit(delete_hidden_names(book), lambda sheet: None)
    assert set(codes(run(book, **STORED[name].options))) == {"recognised", *usual_codes(name)}
    assert rows(book) == renewed_rows(name)
    assert load(book).parent.sheetnames == load(FOLDER / f"{name}.xlsx").parent.sheetnames


@pytest.mark.parametrize("name", [*WRITE_MODES, "summary"])
def test_a_workbook_of_the_first_release_is_renewed(tmp_path, name):
    book = delete_hidden_names(shutil.copyfile(DATA / "format-1" / f"{name}.xlsx", tmp_path / "q.xlsx"))
    before = load(book).parent.sheetnames
    (sheet,) = run(book, **PAIR, limit=25, summary=name == "summary").sheets
    assert ("".join(sheet.columns.values()), load(book).parent.sheetnames) == ("DEFGH", before)


@pytest.mark.parametrize("then", WRITE_MODES)
@pytest.mark.parametrize("first", WRITE_MODES)
def test_the_limit_and_the_way_of_writing_may_change(tmp_path, first, then):
    book = inspected(tmp_path, **PAIR, limit=25, abs_limit=10, write=first)
    assert codes(run(book, **PAIR, limit=5, write=then)) == ["recognised", "rule-changed"]
    assert [row[6:] for row in rows(book)] == [["Check (pct diff ≤ 5%)", "Note"], *[["FAIL", None]] * 3]


@pytest.mark.parametrize("write", WRITE_MODES)
def test_a_table_without_a_header_and_each_block_are_renewed(tmp_path, write):
    for table in (CLEAN[1:], [*CLEAN, [], ["ID", "Second", "First"], *CLEAN[1:]]):
        options = {"a": "B", "b": "C"} if table[0] != CLEAN[0] else PAIR
        book = inspected(tmp_path, table, **options, limit=10, write=write)
        before = content(book)
        run(book, **options, limit=10, write=write)
        assert content(book) == before


# The header is that of other columns, and the compared ones have none.
BESIDE_A_TABLE = [
    ["Item", "Count", "Price", None, 90, 110],
    ["Pens", 3, 4, None, 48, 52],
    ["Ink", 1, 2, None, 7, 8],
]


@pytest.mark.parametrize("write", WRITE_MODES)
def test_columns_without_a_header_are_renewed_beside_a_table_that_has_one(tmp_path, write):
    options = {"a": "E", "b": "F", "limit": 10, "write": write}
    book = inspected(tmp_path, BESIDE_A_TABLE, **options)
    before = content(book)
    file = run(book, **options)
    assert (file.sheets[0].header_row, content(book)) == (None, before)
    assert "recognised" in codes(file)


@pytest.mark.parametrize("table", [CLEAN[1:], [*CLEAN, [], ["ID", "Before", "After"], *CLEAN[1:]]])
def test_a_refresh_does_not_guess_at_columns_that_were_given_by_letter(tmp_path, table):
    book = inspected(tmp_path, table, a="B", b="C", limit=10)
    with pytest.raises(WorkbookError, match="hidden names with its settings are gone"):
        pctdiff.refresh(book, limit=20)


@pytest.mark.parametrize("write", ["formulas", "values"])
def test_what_was_typed_over_is_still_kept(tmp_path, write):
    book = inspected(tmp_path, **PAIR, limit=10, write=write)
    put(book, G2="PASS (QA accepted)")
    assert codes(run(book, **PAIR, limit=10, write=write)) == ["recognised", "typed-over"]
    assert rows(book)[1][6:] == ["PASS (QA accepted)", None]


@pytest.mark.parametrize(
    "change",
    [
        lambda formula: formula.replace("*100", "*1000"),
        lambda formula: f"=ROUND({formula[1:]},1)",
        lambda formula: formula.replace("ABS(B", "ROUND(ABS(B").replace(")/ABS", "),0)/ABS"),
        lambda formula: "=B2/C2",
        lambda formula: 7,
    ],
)
def test_a_column_that_the_user_rewrote_is_left_and_the_run_says_so(tmp_path, change):
    book = inspected(tmp_path, **PAIR)
    theirs = [change(formula) for formula in column(book, "E", stored=False)]
    put(book, **dict(zip(("E2", "E3", "E4"), theirs, strict=True)))
    (sheet,) = run(book, **PAIR, force=True).sheets
    assert (sheet.columns["pctdiff"], column(book, "E", stored=False)) == ("G", theirs)
    assert [warning.code for warning in sheet.warnings] == ["recognised", "look-alike"]
    assert "column E" in sheet.warnings[1]


def test_a_copy_of_constants_leaves_it_in_doubt(tmp_path):
    book = inspected(tmp_path, **PAIR, add="pctdiff", write="values")
    put(book, **{f"E{number}": row[3] for number, row in enumerate(rows(book), 1)})
    file = run(book, **PAIR, add="pctdiff")
    assert (file.sheets[0].columns, codes(file)) == ({"pctdiff": "F"}, ["look-alike"])


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Abs diff", [20, 4, 10]),
        ("Note", [None] * 3),
        ("RPD (%)", [20.1, 8, 0]),
        ("Change from baseline", [20, 4, -10]),
        ("Average, First to Second", [100, 50, 0]),
    ],
)
def test_the_users_own_column_of_an_everyday_name_is_no_earlier_run(tmp_path, header, cells):
    table = [[*row, cell] for row, cell in zip(CLEAN, [header, *cells], strict=True)]
    file = run(make(tmp_path / "q.xlsx", table), **PAIR, limit=10, add="absdiff,pctdiff,change,average")
    assert ("".join(file.sheets[0].columns.values()), codes(file)) == ("EFGHIJ", [])


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"a": "Jan", "b": "Feb"}, {"a": "Jan", "b": "Mar"}),
        ({"among": "Jan:Mar"}, {"among": ["Jan", "Mar"]}),
        ({"b": "Mar", "lag": 1}, {"b": "Mar", "lag": 2}),
    ],
)
@pytest.mark.parametrize("write", ["formulas", "values"])
def test_another_comparison_does_not_take_the_columns(tmp_path, first, then, write):
    table = [
        MONTHS[0],
        ["Rent", 100, 101, 102],
        ["Fuel", 40, 39, 41],
        ["Post", 99, 97, 100],
        ["Tax", 1, 5, 2],
    ]
    book = inspected(tmp_path, table, **first, limit=10, write=write)
    before = rows(book, stored=False)
    run(book, **then, limit=10, write=write)
    assert [row[: len(before[0])] for row in rows(book, stored=False)] == before


@pytest.mark.parametrize(
    "cells", [{"C1": "Seen"}, {"A70": "Seen by Kim"}, {"H12": "accepted"}, {"H5": "Seen"}, {"F13": "raised"}]
)
def test_a_summary_that_was_written_on_is_kept(tmp_path, cells):
    book = inspected(tmp_path, **PAIR, add="pctdiff", limit=10, summary=True)
    put(book, "Summary", **cells)
    before = rows(book, "Summary")
    assert "summary-changed" in codes(run(book, **PAIR, add="pctdiff", limit=10, summary=True))
    assert (rows(book, "Summary"), load(book).parent.sheetnames[-1]) == (before, "Summary 2")


def test_the_summary_follows_new_figures_and_a_users_own_is_not_taken(tmp_path):
    book = make(tmp_path / "q.xlsx", then=lambda book, _: book.add_worksheet("Summary").write("A1", "Mine"))
    run(book, **PAIR, limit=10, summary=True)
    put(delete_hidden_names(book), B2=110, B4=-5)
    run(book, **PAIR, limit=10, summary=True)
    assert load(book).parent.sheetnames == ["Data", "Summary", "Summary 2"]
    assert (rows(book, "Summary"), rows(book, "Summary 2")[4][1:4]) == ([["Mine"]], [3, 3, 0])


@pytest.mark.parametrize(
    "options",
    [
        {"a": "Jan", "b": "Mar", "add": "average,reldiff:second"},
        {"a": "Mar", "b": "Jan", "limit": 10, "abs_limit": 1, "below": 9, "summary": True},
        {"a": "Jan", "b": "Mar", "preset": "duplicates", "limit": "2*Feb", "write": "functions"},
        {"across": "Jan:Mar", "preset": "variance", "limit": 10, "fail_on": "rise", "fraction": True},
        {"among": "Jan:Mar", "preset": "duplicates", "limit": 10, "if_undefined": "none", "missing": "skip"},
    ],
)
def test_refresh_reads_plain_settings_from_the_columns(tmp_path, options):
    table = [row for row in MONTHS if "n/a" not in row]
    book = inspected(tmp_path, table, **options)
    edit(book, lambda sheet: sheet.append(["Tax", 20, 21, 40]))
    expected = make(tmp_path / "expected.xlsx", [*table, ["Tax", 20, 21, 40]])
    run(expected, **options)
    assert "recovered" in codes(pctdiff.refresh(book).files[0])
    assert content(book) == content(expected)


@pytest.mark.parametrize(
    "options",
    [
        {"a": "Jan", "b": "Mar", "write": "values"},
        {"a": "Jan", "b": "Mar", "where": "Item!=Fuel"},
        {"a": "Jan", "b": "Feb", "missing": "zero"},
        {"b": "Mar", "lag": 1},
    ],
)
def test_refresh_says_what_to_run_where_the_columns_do_not_show_all(tmp_path, options):
    book = inspected(tmp_path, MONTHS, **options, limit=10)
    before = book.read_bytes()
    with pytest.raises(WorkbookError, match="Run `pctdiff annotate FILE --in-place"):
        pctdiff.refresh(book)
    assert book.read_bytes() == before


def test_the_command_that_refresh_names_renews_the_columns(tmp_path):
    book = inspected(tmp_path, [*CLEAN, ["S4", "ND", 2]], **PAIR, limit=10, abs_limit=2)
    before = content(book)
    (command,) = re.findall("`pctdiff (.*)`", cli("refresh", book).stderr)
    assert cli(*(book if word == "FILE" else word for word in shlex.split(command))).returncode == 1
    assert content(book) == before


def test_refresh_does_not_trust_formulas_that_a_script_left_behind(tmp_path):
    book = edit(inspected(tmp_path, **PAIR), lambda sheet: sheet.insert_cols(2))
    put(book, B1="Depth", B2=1, B3=2, B4=3)
    with pytest.raises(WorkbookError, match="pctdiff annotate"):
        pctdiff.refresh(book)


def test_a_live_worksheet_is_renewed_too(tmp_path):
    book = inspected(tmp_path, **PAIR, limit=10, summary=True)
    sheet = load(book, stored=False)
    assert set(codes(pctdiff.annotate(sheet, **PAIR, limit=10, summary=True).files[0])) == {"recognised"}
    assert {own.title: list(own.values) for own in sheet.parent}.keys() == content(book).keys()
    assert list(sheet.values) == content(book)["Data"]


def test_refresh_passes_over_the_templates_the_examples_and_a_report(tmp_path):
    for path in [*ROOT.glob("workbook_templates/*.xlsx"), *ROOT.glob("examples/*.xlsx")]:
        shutil.copy(path, tmp_path)
    result = io.BytesIO()
    pctdiff.annotate(make(tmp_path / "q.xlsx"), **PAIR, limit=10, output=result, report=tmp_path / "r.xlsx")
    assert {file.error.code for file in pctdiff.refresh(tmp_path, jobs=1).files} == {"not-annotated"}


def test_annotate_leaves_a_templates_columns_alone(tmp_path):
    book = shutil.copy(ROOT / "workbook_templates" / "supplier-quotes.xlsx", tmp_path)
    before = column(book, "F", "Quotes", stored=False)
    assert "recognised" not in codes(run(book, a="C", b="D", sheet="Quotes", limit=10))
    assert column(book, "F", "Quotes", stored=False) == before


@pytest.mark.parametrize("name", ["among-formulas", "lag-formulas", "limits-table", "units-and-qualifiers"])
def test_the_last_releases_formulas_are_known_under_another_limit(tmp_path, name):
    book = delete_hidden_names(shutil.copyfile(FOLDER / f"{name}.xlsx", tmp_path / "q.xlsx"))
    run(book, **STORED[name].options | {"limit": 7, "write": "values"})
    assert load(book).max_column == load(FOLDER / f"{name}.xlsx").max_column


def test_a_templates_own_effect_and_note_are_not_taken_for_a_runs(tmp_path):
    template = shutil.copy(ROOT / "workbook_templates/period-change.xlsx", tmp_path)
    options = {"a": "Budget", "b": "Actual", "preset": "variance", "costs": "Type=Cost", "limit": 10}
    (file,) = pctdiff.annotate(template, sheet="Lines", **options).files
    assert "recognised" not in codes(file)
    before, after = (load(path, "Lines", stored=False) for path in (template, file.output))
    assert [cell.value for cell in after["A8:H8"][0]] == [cell.value for cell in before["A8:H8"][0]]
