"""A second run writes only over cells that can be shown to be ours."""

import re
import shutil

import openpyxl
import pytest

import pctdiff
from pctdiff.options import recipe
from pctdiff.output.ownership import markers
from pctdiff.output.ownership.stored_runs import stored_runs
from pctdiff.xlsx.live import LiveBook
from support import findings
from support.books import CLEAN, annotate, column, edit, load, make, rewrite, rows
from support.cases import DATA


@pytest.fixture
def book(tmp_path):
    return make(tmp_path / "q.xlsx")


def again(path, **options):
    return annotate(path, in_place=True, **options)[1]


def put(path, sheet="Data", **cells):
    edit(path, lambda first: [first.parent[sheet].__setitem__(at, value) for at, value in cells.items()])


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("write", ["values", "formulas"])
def test_a_table_column_inserted_before_ours_is_kept(tmp_path, write, force):
    book = shutil.copy(DATA / "faults" / "shifted-table.xlsx", tmp_path)
    put(book, "Sheet", C2=120)
    for _ in range(2):
        report = again(book, a="Old", b="New", write=write, force=force)
        assert ("".join(report.columns.values()), report.warnings) == ("EFG", ())
        assert [row[3:] for row in rows(book)[1:]] == [
            ["agreed", 40, 40, 50],
            ["ask again", 10, pytest.approx(200 / 9), -20],
        ]
    assert findings(book) <= findings(DATA / "faults" / "shifted-table.xlsx")


def test_formulas_that_shifted_without_their_markers_are_refreshed_not_copied(book):
    again(book, add="absdiff,pctdiff")
    edit(book, lambda sheet: sheet.insert_cols(4))
    put(book, D1="Comment", D2="agreed")
    assert again(book, add="absdiff,pctdiff", force=True).columns == {"absdiff": "E", "pctdiff": "F"}
    assert rows(book)[1][3:] == ["agreed", 20, 20]


def test_constants_kept_as_a_copy_are_not_taken_for_the_column(book):
    again(book, add="absdiff", write="values")
    put(book, F1="Abs diff", F2=20, F3=4, F4=10, D1="Notes", D2="a", D3="b", D4="c", B2=100)
    again(book, add="absdiff", write="values", force=True)
    assert (column(book, "D"), column(book, "F")) == (["a", "b", "c"], [20, 4, 10])


def test_a_cell_typed_over_in_a_row_whose_inputs_changed_too_is_kept(book):
    again(book, write="values")
    put(book, B2=10, E2=7)
    assert "typed over in E2." in again(book, write="values").warnings[0]
    assert rows(book)[1][3:5] == [100, 7]


@pytest.mark.parametrize("write", ["values", "formulas"])
def test_force_never_reaches_a_row_that_we_did_not_write(book, write):
    again(book, write=write)
    put(book, A5="S4", B5=1, C5=3, E5="mine")
    for _ in range(2):
        (warning,) = again(book, write=write, force=True).warnings
        assert (warning.code, rows(book)[4][3:]) == ("not-ours", [2, "mine", 200])


def test_force_never_reaches_a_row_that_was_pushed_into_our_columns(book):
    again(book, add="absdiff", write="values")
    put(book, B3=None, C3=48, D3=52, E3=4)
    again(book, add="absdiff", write="values", force=True)
    assert rows(book)[2] == ["S2", None, 48, 52, 4]


def test_cells_that_the_user_merged_are_left_alone(book):
    again(book)
    edit(book, lambda sheet: sheet.merge_cells("D3:F3"))
    put(book, D3="not run")
    again(book, force=True)
    assert rows(book, stored=False)[2][3:] == ["not run", None, None]


def test_our_formula_pointed_at_other_columns_is_the_users(tmp_path):
    book = make(tmp_path / "q.xlsx", [[*CLEAN[0], "Third"], *([*row, 1] for row in CLEAN[1:])])
    again(book, add="absdiff")
    theirs = load(book, stored=False)["E2"].value.replace("C2", "D2")
    put(book, E2=theirs)
    assert "typed over in E2." in again(book, add="absdiff").warnings[0]
    assert load(book, stored=False)["E2"].value == theirs


@pytest.mark.parametrize("force", [False, True])
def test_a_summary_with_a_note_is_kept_and_another_drawn(book, force):
    again(book, summary=True)
    content = rows(book, "Summary")
    rewrite(book, {"xl/worksheets/sheet2.xml": lambda xml: xml.replace(b"Worst rows", b"Seen by QA")})
    assert [warning.code for warning in again(book, summary=True, force=force).warnings] == [
        "summary-changed"
    ]
    assert again(book, summary=True).warnings == ()
    assert load(book).parent.sheetnames == ["Data", "Summary", "Summary 2"]
    assert (rows(book, "Summary 2"), "Seen by QA" in column(book, "A", "Summary")) == (content, True)


def test_markers_hold_the_settings_and_the_columns_that_they_name(tmp_path):
    names = ["S1", *(f'Analyte "{n}" é' for n in range(400))]
    book = make(tmp_path / "q.xlsx", [[*CLEAN[0], "RL"], *([*row, 1] for row in CLEAN[1:])])
    again(book, where=(where := f"ID={','.join(names)}"), write="values", abs_limit="RL", nondetect="half")
    live = LiveBook(load(book))
    found = markers.read(live, live.active)
    assert {(x.operands, tuple(x.named.items())) for x in found} == {
        ((2, 3), (("abs_limit", 4), ("where0", 1)))
    }
    parts = [name.formula for name in live.names() if f"settings_{found[0].settings}." in name.name]
    assert len(parts) > 1 and max(map(len, parts)) < 8192
    settings = recipe.merged(stored_runs(live, live.active)[found[0].settings].options, {}, {})
    assert (settings.write, settings.abs_limit, settings.nondetect) == ("values", "RL", "half")
    assert settings.where == (where,)


def test_a_marker_holds_any_number_of_operands_and_a_sheet_several_regions():
    live = LiveBook(openpyxl.Workbook().active)
    places = [(range(1, 5), (2, 3, 4, 5, 6)), (range(7, 9), (2,))]
    written = [markers.Marker("average", 9, *place, "", "a", 1, "b") for place in places]
    markers.write(live, live.active, written, [])
    assert [(marker.rows, marker.operands) for marker in markers.read(live, live.active)] == places


def test_a_dry_run_on_a_live_worksheet_changes_nothing(book):
    again(book)
    rewrite(book, {"xl/workbook.xml": lambda xml: re.sub(rb"[$]D[$]1(:[$]D[$]4)?", b"#REF!", xml)})
    sheet = load(book, stored=False)
    before = list(sheet.values), dict(sheet.defined_names)
    pctdiff.annotate(sheet, a="First", b="Second", summary=True, dry_run=True)
    assert (list(sheet.values), dict(sheet.defined_names), sheet.parent.sheetnames) == (*before, ["Data"])
