"""The text of the definitions, and how they are recognised."""

import re
from itertools import accumulate

import openpyxl
import pytest

from pctdiff.functions import lambdas
from pctdiff.functions.catalog import FUNCTIONS
from support import iron
from support.libreoffice import recalculate

# Functions that a file spells without _xlfn.
ESTABLISHED = {"ABS", "COLUMNS", "IF", "IFERROR", "LEN", "LOWER", "MAX", "NA", "ROWS", "SUM", "TRIM"}
NEWER = {"HSTACK", "ISOMITTED", "LAMBDA", "LET", "SEQUENCE", "TOCOL"}
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


def code(formula):
    return re.sub(r'"[^"]*"|#VALUE!|\b\d[\d.]*(E-\d+)?', "", formula)


@each_function
def test_within_excels_limits(function):
    assert len(lambdas.definition(function)) <= 8192
    assert len(lambdas.pasteable(function)) <= 2000  # the Name Manager's box takes far less than a file
    assert len(lambdas.comment(function)) <= 255
    assert max(accumulate((x == "(") - (x == ")") for x in code(lambdas.definition(function)))) <= 64


@each_function
def test_every_word_is_spelt_for_a_file_and_needs_no_other_name(function):
    words = set(re.findall(r"[\w.]+\(?", code(lambdas.definition(function))))
    called = {word[:-1] for word in words if word.endswith("(")}
    assert called <= ESTABLISHED | {f"_xlfn.{name}" for name in NEWER}
    # Excel takes no point in a parameter, and nothing that reads as a reference, such as r, c or x1.
    for name in {word for word in words if not word.endswith("(")} - {"TRUE", "FALSE"}:
        assert re.fullmatch(r"_xl(pm|op)\.(?![rc]$|rc$)[a-z_]+", name)


@each_function
def test_the_pasteable_text_is_the_same_formula(function):
    bracketed = re.sub(r"_xlop\.(\w+)", r"[\1]", lambdas.definition(function))
    assert lambdas.pasteable(function) == "=" + re.sub(r"_xl(fn|pm)\.", "", bracketed)


@each_function
def test_ours_embedded_or_pasted(function):
    assert lambdas.is_ours(function.name, lambdas.definition(function), lambdas.comment(function))
    assert lambdas.is_ours(function.name.title(), lambdas.pasteable(function), None)


@pytest.mark.engine
def test_ours_after_libreoffice_saved_them(tmp_path):
    iron.workbook_with_lambdas().save(tmp_path / "book.xlsx")
    (saved,) = recalculate([tmp_path / "book.xlsx"], tmp_path / "saved")
    names = openpyxl.load_workbook(saved).defined_names.values()
    assert {x.name for x in names if lambdas.is_ours(x.name, x.value, x.comment)} == set(FUNCTIONS)


@pytest.mark.parametrize(
    ("name", "formula", "comment", "ours"),
    [
        ("PCTDIFF", '_xlfn.LAMBDA(_xlpm.p,_xlfn.LET(_xlpm.q,"pctdiff:PCTDIFF",_xlpm.p))', None, True),
        ("PCTNEW", 'LAMBDA(a, LET(origin, "pctdiff:PCTNEW", a))', "From a later release.", True),
        ("PCTDIFF", "#NAME?", "Other help. [pctdiff]", True),
        ("PCTDIFF", "#REF!", None, False),
        ("PCTDIFF", "Sheet1!$A$1", None, False),
        ("PCTDIFF", "_xlfn.LAMBDA(_xlpm.a,_xlpm.b,_xlpm.a/_xlpm.b-1)", "like pctdiff", False),
        ("PCTDIFF", "_xlfn.LAMBDA(_xlpm.a,_xlpm.b,_xlpm.a/_xlpm.b-1)", "Typed over. [pctdiff]", False),
        ("PCTDIFF", lambdas.definition(FUNCTIONS["PCTCHANGE"]), None, False),
    ],
)
def test_other_releases_are_ours_and_a_users_own_is_not(name, formula, comment, ours):
    assert lambdas.is_ours(name, formula, comment) is ours


@each_function
def test_the_comment_ends_in_the_signature(function):
    assert lambdas.comment(function).endswith(" [pctdiff]")
