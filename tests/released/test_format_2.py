"""Workbooks that release f2b6b22 wrote. They are never remade: they stand for what users have stored."""

import shutil
from typing import NamedTuple

import openpyxl
import pytest

import pctdiff
from support.books import edit, load, rows
from support.cases import DATA

FOLDER = DATA / "format-2"
PAIR = {"a": "First", "b": "Second"}


class Stored(NamedTuple):
    options: dict  # what it was annotated with
    new_row: list
    # After the edit, by measure: what the row that was changed holds, and what the new row holds.
    changed: dict
    added: dict
    cell: str = "B2"  # the input that the edit sets to 10


def pair(**options):
    """The first row is 90 against 110."""
    changed, added = {"pctdiff": 500 / 3, "check": "FAIL"}, {"pctdiff": 8, "check": "PASS"}
    return Stored(PAIR | options, ["S4", 24, 26], changed, added)


def own_limits(**options):
    """The new row would fail the limit of 25 that the others have."""
    return pair(**options)._replace(new_row=["S4", 1, 3, 250], added={"pctdiff": 100, "check": "PASS"})


SHAPES = {
    "pair": pair(limit=25),
    # Jan, Feb and Mar are 100, 100 and 125 in the first row. The results are those of the first comparison.
    "many": Stored(
        {"a": "Jan", "b": ["Feb", "Mar"], "preset": "variance", "limit": 10},
        ["Tax", 20, 21, 40],
        {"pctchange": 900, "check": "FAIL"},
        {"pctchange": 5, "check": "PASS"},
    ),
    "across": Stored(
        {"across": "Jan:Mar", "preset": "variance", "limit": 10},
        ["Tax", 20, 21, 40],
        {"pctchange": 900, "check": "FAIL"},
        {"pctchange": 5, "check": "PASS"},
    ),
    "among": Stored(
        {"among": "Jan:Mar", "limit": 25},
        ["Tax", 21, 19, 20],
        {"lowest": 10, "lowest_of": "Jan", "check": "FAIL"},
        {"spread": 10, "lowest_of": "Feb", "check": "PASS"},
    ),
    # North has 100 and 104, and South 50 and 60.
    "lag": Stored(
        {"b": "Sales", "lag": "1m", "date": "Month", "group": "Region", "preset": "variance", "limit": 10},
        ["2024-03", "South", 63],
        {"pctchange": -90, "check": "FAIL"},
        {"pctchange": 5, "check": "PASS"},
        cell="C4",
    ),
    "match": pair(limit=25, sheet="Pairs"),
}
STORED = {
    f"{shape}-{write}": stored._replace(options=stored.options | {"write": write})
    for shape, stored in SHAPES.items()
    for write in ("formulas", "functions", "values")
} | {
    "summary": pair(limit=25, summary=True),
    "table": pair(limit=25),
    "limit-in-a-column": own_limits(limit="Limit"),
    "limit-in-a-name": pair(limit="Tolerance", abs_limit="Settings!B2"),
    "limits-table": pair(limits=FOLDER / "limits.csv"),
    "recipe": pair(recipe=FOLDER / "recipe.toml"),
    "units-and-qualifiers": pair(limit=25, unit="Unit=Unit 2", qualifier="Flag=Flag 2")._replace(
        new_row=["S4", 24, 26, "mg/L", "mg/L", None, "U"], added={"pctdiff": None, "check": "REVIEW"}
    ),
}
MATCHED = [name for name in STORED if name.startswith("match")]
REFRESHED = [name for name in STORED if name not in MATCHED]
RUNS = [
    *((name, "refresh") for name in REFRESHED),
    *((name, "annotate") for name in MATCHED),
    *(pytest.param(name, "annotate", marks=pytest.mark.slow) for name in REFRESHED),
]


@pytest.fixture
def book(tmp_path, name):
    return shutil.copyfile(FOLDER / f"{name}.xlsx", tmp_path / "q.xlsx")


def layout(path):
    """Returns what would show a second set of columns, sheets or colours."""
    workbook = openpyxl.load_workbook(path)
    first = workbook.worksheets[0]
    return workbook.sheetnames, [cell.value for cell in first[1]], len(first.conditional_formatting)


def renewed_rows(name):
    """Returns a stored workbook's rows as a run leaves them: the first of each series gains a note."""
    stored = rows(FOLDER / f"{name}.xlsx")
    if name.startswith("lag"):
        for row in stored:
            if row[0] == "2024-01":
                row[-1] = "No earlier row"
    return stored


def usual_codes(name):
    """Returns the warnings that a workbook's options get on any run. No function gives a spread."""
    return ["no-effect"] if name == "among-functions" else []


def run_again(path, name, command):
    """Runs in place, checks that it found its own columns, and returns those of the first comparison."""
    if command == "refresh":
        (file,) = pctdiff.refresh(path).files
    else:
        (file,) = pctdiff.annotate(path, in_place=True, **STORED[name].options).files
    expected = usual_codes(name) if command == "annotate" else []
    assert [warning.code for sheet in file.sheets for warning in sheet.warnings] == expected
    assert layout(path) == layout(FOLDER / f"{name}.xlsx")
    return file.sheets[0].columns


def test_each_workbook_is_tested():
    assert {path.stem for path in FOLDER.glob("*.xlsx")} == STORED.keys()


@pytest.mark.parametrize(("name", "command"), RUNS)
def test_an_untouched_workbook_keeps_its_values(book, name, command):
    for _ in range(2):
        run_again(book, name, command)
        assert rows(book) == renewed_rows(name)


@pytest.mark.parametrize(("name", "command"), RUNS)
def test_a_changed_input_and_an_added_row_are_followed(book, name, command):
    stored = STORED[name]

    def change(sheet):
        sheet[stored.cell] = 10
        sheet.append(stored.new_row)
        for table in sheet.tables.values():
            table.ref = table.autoFilter.ref = sheet.dimensions

    columns = run_again(edit(book, change), name, command)
    sheet = load(book)
    for row, expected in ((sheet[stored.cell].row, stored.changed), (sheet.max_row, stored.added)):
        assert {key: sheet[f"{columns[key]}{row}"].value for key in expected} == pytest.approx(expected)
    last_check = load(book, stored=False)[f"{columns['check']}{sheet.max_row}"]
    assert (last_check.data_type == "f") == (not name.endswith("values"))
    if name == "summary":
        assert ["Data: First against Second", 4, 2, 2, 0] in [row[:5] for row in rows(book, "Summary")]


@pytest.mark.parametrize("name", MATCHED)
def test_refresh_knows_a_workbook_of_match_and_leaves_it(book, name):
    with pytest.raises(pctdiff.WorkbookError, match="it was written by match"):
        pctdiff.refresh(book)
    assert book.read_bytes() == (FOLDER / f"{name}.xlsx").read_bytes()
