"""The self-check workbooks in examples/, calculated by IronCalc."""

import runpy
import zipfile

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

from pctdiff.functions import lambdas
from pctdiff.functions.catalog import FUNCTIONS
from support import ROOT, findings, iron
from support.cases import CASES
from support.libreoffice import recalculate

LAMBDAS, ADDIN = BOOKS = [ROOT / "examples" / f"self-check-{x}.xlsx" for x in ("lambdas", "addin")]
DEFINITIONS = {name: lambdas.definition(function) for name, function in FUNCTIONS.items()}
CHECKS = 2 * len(CASES)


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.startswith("docProps/")}


def with_names(path, definitions, folder):
    book = openpyxl.load_workbook(path)
    for name, definition in definitions.items():
        book.defined_names[name] = DefinedName(name, attr_text=definition)
    book.save(folder / path.name)
    return folder / path.name


def verdict(path):
    """The verdict, and the hint under it."""
    model = iron.evaluated(path)
    return iron.read(model, 4, 1), iron.read(model, 5, 1)


def test_the_files_are_current(tmp_path):
    runpy.run_path(str(ROOT / "examples" / "make_self_check.py"))["make"](tmp_path)
    for path in BOOKS:
        assert parts(tmp_path / path.name) == parts(path), "run: python examples/make_self_check.py"


@pytest.mark.parametrize("path", BOOKS, ids=lambda path: path.stem)
def test_it_is_valid_and_stores_no_result(path):
    assert findings(path) == set()
    formulas, results = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
    stored = [
        results[sheet.title][cell.coordinate].value
        for sheet in formulas
        for row in sheet.iter_rows()
        for cell in row
        if cell.data_type == "f"
    ]
    assert len(stored) > CHECKS
    assert set(stored) == {None}
    assert formulas.calculation.fullCalcOnLoad and formulas.calculation.forceFullCalc


def test_the_lambdas_pass():
    assert verdict(LAMBDAS) == (f"PASS: all {CHECKS} checks are right", "")


def test_the_addin_book_fails_until_something_provides_the_functions(tmp_path):
    assert verdict(ADDIN) == (
        f"FAIL: {CHECKS} of {CHECKS} checks are wrong",
        "The add-in does not answer. Run: pctdiff addin status",
    )
    assert verdict(with_names(ADDIN, DEFINITIONS, tmp_path))[0].startswith("PASS")


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        *(
            (name, '=""),"",', '=""),0,')
            for name in ("PCTDIFF", "ABSDIFF", "PCTCHANGE", "RELDIFF", "PCTWITHIN")
        ),
        ("PCTERROR", "ABS(_xlpm.y-_xlpm.x)", "(_xlpm.y-_xlpm.x)"),
        ("PCTRECOVERY", "(_xlpm.x-IF(", "(_xlpm.x+IF("),
        ("PCTCOMPARE", '"second"', '"Second"'),
        ("PCTDIFF", "*100", "*100.000001"),
        ("PCTDIFF", "NA()", "1/0"),
        ("PCTDIFF", "NA()", '"#N/A"'),
        ("PCTWITHIN", "1E-15", "0"),
        ("ABSDIFF", "ABS(_xlpm.x-_xlpm.y)", 'ABS(_xlpm.x-_xlpm.y)&""'),
        ("ABSDIFF", "IF(_xlpm.grid,", "IF(MAX(_xlpm.sizes)>1,20,"),
    ],
)
@pytest.mark.slow
def test_a_wrong_function_fails(tmp_path, name, right, wrong):
    assert right in DEFINITIONS[name]
    definitions = DEFINITIONS | {name: DEFINITIONS[name].replace(right, wrong)}
    said, hint = verdict(with_names(LAMBDAS, definitions, tmp_path))
    assert (said[:4], hint) == ("FAIL", "")


@pytest.mark.engine
def test_a_program_without_lambda_fails_and_says_why(tmp_path):
    (saved,) = recalculate([LAMBDAS], tmp_path)
    sheet = openpyxl.load_workbook(saved, data_only=True)["Verdict"]
    assert sheet["A4"].value.startswith("FAIL")
    assert "Excel 2024" in sheet["A5"].value
