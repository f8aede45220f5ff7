"""Known edits give those changes, their consequences, and nothing else."""

import shutil
from random import Random

import pytest

import pctdiff
from support import SHARED, libreoffice, require, seeds
from support.version_corpus import edit_public, public_sheets
from support.version_models import Model
from support.versions import expected, reported

CORPUS = sorted((SHARED / "corpus").glob("*.xls[xm]"))
CLOSES_CALC = ("ClosedXML-SampleSparklines.xlsx", "poi-49609.xlsx")


@pytest.mark.parametrize("seed", seeds(120, quick=10))
def test_a_model_that_is_written_anew(tmp_path, seed):
    model = Model(Random(seed))
    old = model.write(tmp_path / "old.xlsx")
    model.edit()
    new = model.write(tmp_path / "new.xlsx")
    report = pctdiff.diff(old, new)
    assert reported(report) == expected(old, new, model.sheets)
    assert report.warnings == ()


@pytest.mark.engine
@pytest.mark.parametrize("seed", range(1000, 1024))
def test_a_model_that_is_edited_in_libreoffice(tmp_path, seed):
    model = Model(Random(seed))
    old = model.write(tmp_path / "old.xlsx")
    steps = model.edit()
    for step in steps:
        if step[1] == "put":  # Calc's own formulas have a point after a sheet's name
            step[2] = {address: str(content).replace("'!", "'.") for address, content in step[2].items()}
    new = libreoffice.edit(old, steps, tmp_path / "new.xlsx")
    report = pctdiff.diff(old, new, dry_run=True)
    assert reported(report) == expected(old, new, model.sheets)
    assert report.warnings == ()


def corpus():
    require(CORPUS, "the public corpus is not beside the checkout")


@pytest.mark.slow
@pytest.mark.parametrize("path", CORPUS or [None], ids=lambda path: path and path.name)
def test_a_public_workbook_does_not_differ_from_itself(tmp_path, path):
    corpus()
    report = pctdiff.diff(path, shutil.copy(path, tmp_path))
    assert report.changes == ()
    assert {warning.code for warning in report.warnings} <= {"uncached", "signed"}
    assert pctdiff.diff(path, report.output, dry_run=True).changes == ()


@pytest.mark.engine
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("path", CORPUS or [None], ids=lambda path: path and path.name)
def test_a_public_workbook_that_is_edited_in_libreoffice(tmp_path, monkeypatch, path):
    corpus()
    monkeypatch.setattr("openpyxl.reader.drawings.PILImage", None)  # Pillow fails on some of the pictures
    if path.name in CLOSES_CALC:
        pytest.skip("LibreOffice cannot open it")
    old = libreoffice.edit(path, [], tmp_path / "old.xlsx")
    sheets = public_sheets(old)
    steps = edit_public(sheets, Random(path.name))
    if not steps:
        pytest.skip("it has pivot tables, or no sheet that can be edited")
    new = libreoffice.edit(old, steps, tmp_path / "new.xlsx")
    assert reported(pctdiff.diff(old, new, dry_run=True)) == expected(old, new, sheets)
