import shutil

import ironcalc
import pytest

import pctdiff
from pctdiff import WorkbookError
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.measures.of_pair import MEASURES
from support import ROOT, cli, findings
from support.books import annotate, differences, load, make, pairs, parts, rewrite


def names(path):
    return {name: found.attr_text for name, found in load(path).parent.defined_names.items()}


def test_only_the_names_are_added(tmp_path):
    source = make(tmp_path / "q.xlsx")
    assert cli("embed", source).returncode == 0
    output = tmp_path / "q.annotated.xlsx"
    assert [name for name, content in parts(output).items() if content != parts(source)[name]] == [
        "xl/workbook.xml"
    ]
    assert list(names(output)) == list(FUNCTIONS)
    assert all(found.comment for found in load(output).parent.defined_names.values())
    assert not findings(output)


def test_a_second_run_updates_ours(tmp_path):
    source = make(tmp_path / "q.xlsx")
    pctdiff.embed(source, in_place=True)
    current = names(source)
    rewrite(source, {"xl/workbook.xml": lambda xml: xml.replace(b"*100", b"*99")})
    report = pctdiff.embed(source, in_place=True)
    assert (report.added, report.updated, names(source)) == ((), tuple(FUNCTIONS), current)


@pytest.mark.parametrize("stored", ["format-1/functions.xlsx", "format-2/pair-functions.xlsx"])
def test_a_workbook_of_an_earlier_release_gains_the_eighth_function(tmp_path, stored):
    source = shutil.copy(ROOT / "tests" / "data" / stored, tmp_path)
    report = pctdiff.embed(source)
    assert (report.added, len(report.updated), report.kept) == (("PCTRECOVERY",), 7, ())
    assert names(report.output).items() > names(source).items()

    model = ironcalc.load_from_xlsx(str(report.output), "en", "UTC", "en")
    model.set_user_input(0, 1, 40, "=PCTRECOVERY(108,50,80)")
    model.evaluate()
    assert model.get_cell_value(0, 1, 40) == pytest.approx(56)


def test_a_users_own_name_is_never_overwritten(tmp_path):
    source = make(tmp_path / "q.xlsx", then=lambda book, sheet: book.define_name("PctDiff", "=Data!$B$2"))
    report = pctdiff.embed(source, force=True)
    assert (report.kept, names(report.output)["PctDiff"]) == (("PCTDIFF",), "Data!$B$2")
    with pytest.raises(WorkbookError, match="name of its own, PCTDIFF"):
        annotate(source, write="functions", force=True)


@pytest.mark.parametrize("fraction", [False, True])
def test_written_functions_give_the_stored_values_in_ironcalc(tmp_path, fraction):
    cells = [
        (90, 110),
        (5, -5),
        (0, 3),
        (None, 1),
        ("x", 1),
        ("1,800 rpm", "2,200 rpm"),
        ("ND", 1),
        ("1/2", 1),
    ]
    source = pairs(tmp_path / "q.xlsx", cells)
    output, _ = annotate(source, write="functions", add=list(MEASURES), costs="all", fraction=fraction)
    assert 'PCTDIFF(B2,C2,"n/a")' in load(output, stored=False)["E2"].value
    model = ironcalc.load_from_xlsx(output, "en", "UTC", "en")
    model.evaluate()
    model.save_to_xlsx(str(tmp_path / "engine.xlsx"))
    assert differences(load(output), load(tmp_path / "engine.xlsx")) == {}
