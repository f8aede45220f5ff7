"""Workbooks that release ee4d3f3 wrote. They are never remade: they stand for what users have stored."""

import shutil

import pytest

import pctdiff
from support.books import edit, load, rows
from support.cases import DATA

FOLDER = DATA / "format-1"
USUAL = {"a": "First", "b": "Second", "limit": 25}
OPTIONS = {
    "formulas": USUAL,
    "functions": USUAL | {"write": "functions"},
    "values": USUAL | {"write": "values"},
    "table": USUAL,
    "summary": USUAL | {"summary": True},
    "no-header": USUAL | {"a": "B", "b": "C"},
    "recipe": {"recipe": FOLDER / "recipe.toml"},
}
COLUMNS = [{"absdiff": "D", "pctdiff": "E", "pctchange": "F", "check": "G", "note": "H"}]
RECIPE_KEYS = ("absdiff", "pctdiff", "limit", "abs_limit", "below", "check", "note")
RECIPE_COLUMNS = [dict(zip(RECIPE_KEYS, letters, strict=True)) for letters in ("EFGHIJQ", "KLMNOPR")]
EDITED = [
    ["S1", 10, 110, 100, 500 / 3, 1000, "FAIL"],
    ["S2", 48, 52, 4, 8, 25 / 3, "PASS"],
    ["S3", 5, -5, 10, "n/a", -200, "FAIL"],
    ["S4", 1, 3, 2, 100, 200, "FAIL"],
]
RECIPE_EDITED = [
    ["S1", 10, 110, 30, 100, 500 / 3, 10, None, None, "FAIL", 20, 100, 10, None, None, "FAIL"],
    ["S2", 48, 52, 50, 4, 8, 5, 6, 100, "PASS", 2, 200 / 49, 5, 6, 100, "PASS"],
    ["S3", 5, -5, 5, 10, "n/a", 25, None, None, "FAIL", 0, 0, 25, None, None, "PASS"],
    ["S4", 1, 3, 9, 2, 100, 150, None, None, "PASS", 8, 160, 150, None, None, "FAIL"],
]


def stored_part(path, name):
    """Without the notes, which a limit now brings."""
    return [row[: 16 if name == "recipe" else 7] for row in rows(path)]


def body(path, name):
    return stored_part(path, name)[0 if name == "no-header" else 1 :]


def refresh(path, name, run=None):
    (file,) = (run or pctdiff.annotate(path, in_place=True, **OPTIONS[name])).files
    assert [sheet.columns for sheet in file.sheets] == (RECIPE_COLUMNS if name == "recipe" else COLUMNS)
    assert [warning.code for sheet in file.sheets for warning in sheet.warnings] == ["recovered"] * bool(run)
    now, stored = load(path), load(FOLDER / f"{name}.xlsx")
    assert now.parent.sheetnames == stored.parent.sheetnames + ["Limits"] * (name == "recipe")
    assert now.max_column == stored.max_column + len(file.sheets)
    assert len(now.conditional_formatting) == len(stored.conditional_formatting)


@pytest.fixture
def book(tmp_path, name):
    return shutil.copyfile(FOLDER / f"{name}.xlsx", tmp_path / "q.xlsx")


@pytest.mark.parametrize("name", OPTIONS)
def test_an_untouched_workbook_keeps_its_values(book, name):
    before = body(book, name)
    for _ in range(2):
        refresh(book, name)
        assert body(book, name) == before


@pytest.mark.parametrize("name", OPTIONS)
def test_headers_stay(book, name):
    before = stored_part(book, name)[0]
    for _ in range(2):
        refresh(book, name)
        assert stored_part(book, name)[0] == before


@pytest.mark.parametrize("name", OPTIONS)
def test_a_changed_input_and_an_added_row_are_followed(book, name):
    headers = [] if name == "no-header" else rows(book)[:1]
    expected = RECIPE_EDITED if name == "recipe" else EDITED

    def change(sheet):
        sheet.cell(len(headers) + 1, 2, 10)
        sheet.append(expected[-1][: 4 if name == "recipe" else 3])
        for table in sheet.tables.values():
            table.ref = table.autoFilter.ref = "A1:G5"

    edit(book, change)
    for _ in range(2):
        refresh(book, name)
        assert body(book, name) == [pytest.approx(row) for row in expected]
        assert load(book, stored=False).cell(len(headers) + 4, 5).data_type == (
            "n" if name == "values" else "f"
        )
        if name == "table":
            assert [(table.ref, table.column_names) for table in load(book).tables.values()] == [
                ("A1:H5", [*headers[0], "Note"])
            ]
        if name == "summary":
            assert rows(book, "Summary")[4][:5] == ["Data: First against Second", 4, 1, 3, 0]


@pytest.mark.parametrize("name", sorted(OPTIONS.keys() - {"recipe", "no-header"}))
def test_refresh_reads_the_settings_from_the_columns(book, name, tmp_path):
    before = stored_part(book, name)
    told = pctdiff.annotate(book, output=tmp_path / "told.xlsx", **OPTIONS[name]).files[0].output
    refresh(book, name, pctdiff.refresh(book))
    assert stored_part(book, name) == before
    assert rows(book, stored=False) == rows(told, stored=False)
    assert max(len(str(cell)) for row in rows(book, stored=False) for cell in row[:7]) <= 160
    assert max(load(book).column_dimensions[letter].width for letter in "DEFG") <= 16


@pytest.mark.parametrize("name", ["recipe", "no-header"])
def test_refresh_does_not_guess_a_rule_that_no_header_states(book, name):
    with pytest.raises(pctdiff.WorkbookError, match="Run annotate on it once"):
        pctdiff.refresh(book)
