"""pctdiff template list and new."""

import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from support import ROOT, cli

WORKBOOKS = {path.stem: path for path in (ROOT / "workbook_templates").glob("*.xlsx")}


def test_the_list_and_the_manual_name_every_workbook():
    listed = [line.split()[0] for line in cli("template", "list").stdout.splitlines()]
    assert sorted(listed) == sorted(WORKBOOKS)
    manual = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")
    for name in listed:
        assert f"## {name}\n" in manual
        assert f"(images/{name}.png)" in manual


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        (["calculator"], "calculator.xlsx"),
        (["Calculator.xlsx"], "calculator.xlsx"),
        (["calculator", "-o", "my sums.XLSX"], "my sums.XLSX"),
        (["calculator", "-o", "folder"], "folder/calculator.xlsx"),
    ],
)
def test_new_writes_a_copy(tmp_path, arguments, written):
    (tmp_path / "folder").mkdir()
    result = cli("template", "new", *arguments, cwd=tmp_path)
    assert result.returncode == 0
    assert (tmp_path / written).name in result.stderr
    assert (tmp_path / written).read_bytes() == WORKBOOKS["calculator"].read_bytes()


def test_a_file_is_replaced_only_by_force(tmp_path):
    mine = tmp_path / "functions.xlsx"
    mine.write_text("my work")
    refused = cli("template", "new", "functions", cwd=tmp_path)
    assert (refused.returncode, mine.read_text()) == (2, "my work")
    assert "--overwrite" in refused.stderr
    assert cli("template", "new", "functions", "--force", cwd=tmp_path).returncode == 0
    assert mine.read_bytes() == WORKBOOKS["functions"].read_bytes()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["lab"], "Did you mean lab-duplicates?"),
        (["calculater"], "Did you mean calculator?"),
        (["../README"], "The templates: calculator, "),
        (["calculator", "-o", "sums.csv"], "ends in .xlsx"),
        (["calculator", "-o", "nowhere/sums.xlsx"], "folder does not exist"),
        (["calculator", "-o", "x" * 300 + ".xlsx"], "could not be written"),
    ],
)
def test_a_bad_call_is_refused_and_writes_nothing(tmp_path, arguments, advice):
    result = cli("template", "new", *arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert advice in result.stderr
    assert not list(tmp_path.iterdir())


def test_handing_out_a_template_needs_no_workbook_library(tmp_path):
    imports = cli("template", "new", "calculator", cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "pctdiff.templates.bundled" in imports
    assert "openpyxl" not in imports
    assert "ironcalc" not in imports


def test_the_wheel_hands_out_its_own_workbooks(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    modules = {path.name for path in (site / "pctdiff" / "templates").rglob("*.py")}
    assert modules == {"__init__.py", "bundled.py"}
    shipped = site / "pctdiff" / "templates" / "workbooks"
    assert {path.stem: path.read_bytes() for path in shipped.iterdir()} == {
        name: path.read_bytes() for name, path in WORKBOOKS.items()
    }
    # Run from there, `-m` finds the unpacked package first.
    (shipped / "calculator.xlsx").write_bytes(b"the wheel's copy")
    subprocess.run([sys.executable, "-m", "pctdiff", "template", "new", "calculator"], cwd=site, check=True)
    assert (site / "calculator.xlsx").read_bytes() == b"the wheel's copy"


def test_the_source_distribution_has_the_workbooks():
    included = {file.path for file in SdistBuilder(str(ROOT)).recurse_included_files()}
    assert included >= set(map(str, WORKBOOKS.values()))
