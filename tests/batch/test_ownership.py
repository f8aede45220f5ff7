"""A second run writes only over cells that can be shown to be ours."""

import re
import shutil

import openpyxl
import pytest
from openpyxl.utils import get_column_letter

import pctdiff
from pctdiff import WorkbookError
from pctdiff.options import recipe
from pctdiff.output.ownership import markers
from pctdiff.output.ownership.stored_runs import stored_runs
from pctdiff.xlsx.live import LiveBook
from support import cli, findings, script_editor
from support.books import CLEAN, annotate, column, edit, load, make, pairs, rewrite, rows
from support.cases import DATA
from support.ownership import codes, fault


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


def test_force_names_what_it_replaces(tmp_path):
    book = fault("typed.xlsx", tmp_path)
    assert codes(pctdiff.refresh(book, overwrite=True).files[0]) == ["typed-over"]
    assert load(book)["G3"].value == "PASS (QA accepted)"
    assert 'Replaced G3, which held "PASS (QA accepted)".' in cli("refresh", book, "--force").stderr
    assert load(book)["G3"].value == "FAIL"


def test_force_names_every_cell_and_a_header(tmp_path):
    book = pairs(tmp_path / "q.xlsx", [(1, 2)] * 60)
    again(book)
    typed = {"D1": "Gap"} | {f"E{number}": f"seen {number}" for number in range(2, 62)}
    put(book, **typed)
    named = [f'Replaced {address}, which held "{text}".' for address, text in typed.items()]
    assert list(again(book, force=True).warnings) == named


def test_a_remark_in_an_added_row_survives_a_sort(tmp_path):
    book = fault("added_sorted.xlsx", tmp_path)
    for _ in range(2):
        assert codes(pctdiff.refresh(book, force=True).files[0]) == ["not-ours"]
        assert rows(book)[2][6:] == ["PASS", "MY REMARK"]


@pytest.mark.parametrize("write", ["values", "formulas"])
@pytest.mark.parametrize("add", ["absdiff", "absdiff,pctdiff"])
@pytest.mark.parametrize("remark", ["mine", 77, "=B5*3"])
@pytest.mark.parametrize("runs_before_sorting", [0, 1])
@pytest.mark.slow
def test_a_remark_survives_every_sort_and_run(book, write, add, remark, runs_before_sorting):
    options = {"write": write, "add": add, "force": True}
    again(book, **options)
    put(book, A5="S4", B5=1, C5=3, D5=remark)
    for _ in range(runs_before_sorting):
        again(book, **options)
    for sorted_by in (2, 3, 1):
        script_editor.edit(book, [["Data", "sort_rows", "A2:E5", sorted_by]], book)
        assert [warning.code for warning in again(book, **options).warnings] == ["not-ours"]
    assert load(book, stored=False)["D5"].value == remark


@pytest.mark.parametrize("write", ["values", "formulas"])
def test_force_still_mends_a_lone_column_after_a_sort(book, write):
    again(book, write=write, add="absdiff")
    put(book, D2="mine")
    script_editor.edit(book, [["Data", "sort_rows", "A2:D4", 2]], book)
    assert again(book, write=write, add="absdiff", force=True).warnings == (
        'Replaced D4, which held "mine".',
    )


@pytest.mark.parametrize(
    "options",
    [
        {"abs_limit": "D"},
        {"limit": "2*E:E"},
        {"below": "D"},
        {"where": "D!=x"},
        {"unit": "D"},
        {"qualifier": "none=D"},
        {"group": "D"},
        {"b": "D"},
        {"b": ["C", "D"]},
    ],
)
def test_an_empty_column_named_by_letter_is_refused(tmp_path, options):
    book = fault("emptylimit.xlsx", tmp_path)
    with pytest.raises(WorkbookError, match=r"names column [DE], which is empty"):
        annotate(book, **{"limit": 20} | options)
    assert list(tmp_path.iterdir()) == [book]


@pytest.mark.parametrize("name", ["D", "Abs diff"])
def test_a_column_of_ours_cannot_be_its_own_limit(book, name):
    again(book, limit=20)
    with pytest.raises(WorkbookError, match="--abs-limit names column D, which holds results"):
        again(book, limit=20, abs_limit=name)


def test_a_cell_of_ours_cannot_be_its_own_limit(book):
    again(book, limit=20)
    with pytest.raises(WorkbookError, match="--abs-limit names D2, which is a result"):
        again(book, limit=20, abs_limit="D2")


def test_an_empty_key_of_a_table_of_limits_is_refused(book, tmp_path):
    (tmp_path / "r.toml").write_text('version = 1\n[limits]\nby = "D"\n[limits.values]\nLead = 20\n')
    with pytest.raises(WorkbookError, match="--limits names column D, which is empty"):
        again(book, recipe=tmp_path / "r.toml")


def test_match_does_not_take_its_own_column_for_a_limit(book, tmp_path):
    with pytest.raises(WorkbookError, match="--abs-limit names column F, which is empty"):
        pctdiff.match(book, book, key="ID", value="First=Second", abs_limit="F", output=tmp_path / "m.xlsx")


def test_a_limit_column_with_only_a_header_is_not_written_to(tmp_path):
    book = make(tmp_path / "q.xlsx", [[*CLEAN[0], "Abs limit"], *CLEAN[1:]])
    assert "".join(again(book, limit=20, abs_limit="D").columns.values()) == "EFGHI"


@pytest.mark.parametrize("count", [13, 50])
def test_markers_of_many_values_stay_within_excels_limits_and_are_followed(tmp_path, count):
    days = range(1, count + 1)
    header = ["ID", *(f"{kind} {day}" for day in days for kind in ("Day", "Unit", "Flag"))]
    table = [header, ["S1", *(cell for day in days for cell in (10 + day / 100, "kg", "J"))]]
    book = make(tmp_path / "q.xlsx", table, title="a" + "'" * 29 + "z")
    units, flags = ("=".join(get_column_letter(3 * day + offset) for day in days) for offset in (0, 1))
    options = {"among": header[1::3], "unit": units, "qualifier": flags, "limit": 20, "write": "values"}
    pctdiff.annotate(book, in_place=True, **options)
    for name in load(book).defined_names.values():
        assert max(len(text) for text in re.findall('"([^"]*)"', name.attr_text)) <= 255
        assert len(name.attr_text) <= 8192 and name.attr_text.count(",") < 255
    before = rows(book)
    pctdiff.refresh(edit(book, lambda sheet: sheet.insert_cols(1)))
    assert [row[1:] for row in rows(book)] == before


def test_one_unit_column_for_all_values_is_followed_when_renamed(tmp_path):
    book = fault("d13.xlsx", tmp_path)
    pctdiff.annotate(book, in_place=True, among="Day 1:Day 13", unit="Unit", qualifier="Flag", limit=20)
    before = rows(book)[1:]
    put(book, B1="Measured in", C1="Code")
    pctdiff.refresh(book)
    assert rows(book)[1:] == before
