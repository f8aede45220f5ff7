"""LibreOffice, made to recalculate, must get what we stored."""

import shutil

import pytest

import pctdiff
from pctdiff.measures.of_pair import MEASURES
from support.books import annotate, column, differences, edit, load, pairs, rows
from support.libreoffice import recalculate
from support.sources import sources

pytestmark = pytest.mark.engine


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    ours = {
        name: annotate(source, output=folder / f"{name}.xlsx", **options)[0]
        for name, (source, options) in sources(folder, MEASURES).items()
    }
    edited = annotate(
        pairs(folder / "edited.xlsx", [(90, 110), ("1,800 rpm", "2,200 rpm"), ("ND", 1)]), limit=25
    )[0]

    def type_over(sheet):
        sheet["B2"], sheet["C3"], sheet["B4"] = 10, 200, 3

    ours["edited"] = edit(edited, type_over)
    return ours, dict(zip(ours, recalculate(ours.values(), folder / "engine"), strict=True))


@pytest.mark.parametrize(
    "name",
    [
        *("measures", "options", "change", "plain", "only a note", "zeros"),
        *("limit columns", "limit and level", "absolute column", "multiples", "recipe"),
    ],
)
def test_stored_values_are_what_the_formulas_give(recalculated, name):
    ours, theirs = (load(paths[name]) for paths in recalculated)
    found = {at: pair for at, pair in differences(ours, theirs).items() if ours[at].column > 3}
    found = {
        at: pair for at, pair in found.items() if "_x0041_" not in str(pair[0])
    }  # openpyxl leaves escapes in
    assert {
        at: (ours[f"B{at[1:]}"].value, ours[f"C{at[1:]}"].value, pair) for at, pair in found.items()
    } == {}


def test_results_follow_an_edit(recalculated):
    assert [row[3::3] for row in rows(recalculated[1]["edited"])[1:]] == [
        [100, "FAIL"],
        [1600, "FAIL"],
        [2, "FAIL"],
    ]


@pytest.mark.parametrize("name", ["measures", "options", "limit columns", "recipe"])
def test_a_second_run_knows_its_columns_after_libreoffice_saved_them(recalculated, tmp_path, name):
    saved = shutil.copy(recalculated[1][name], tmp_path / "saved.xlsx")
    _, report = annotate(saved, in_place=True, **sources(tmp_path, MEASURES)[name][1])
    assert not [warning for warning in report.warnings if "typed over" in warning]
    assert load(saved).max_column == load(recalculated[0][name]).max_column
    assert load(saved).parent.sheetnames == load(recalculated[0][name]).parent.sheetnames
    assert len(load(saved).conditional_formatting) == 1


def test_constants_refresh_after_libreoffice_saved_them(tmp_path):
    output, _ = annotate(pairs(tmp_path / "q.xlsx", [(3.2, 3.6), (1, 3)]), write="values")
    (saved,) = recalculate([output], tmp_path / "engine")
    edit(saved, lambda sheet: sheet.cell(3, 3, 7))
    pctdiff.annotate(saved, a="First", b="Second", write="values", in_place=True)
    assert column(saved, "E")[1] == 150
