"""What looks like a unit, at the end of a header or after a number, may be none."""

import shutil

import pytest

import pctdiff
from pctdiff.values import quantities, units
from support import ROOT
from support.books import make, rows
from support.judging import PASS, REVIEW, Sheet

READING = ROOT / "tests/data/faults/reading"


def test_weeks_are_compared(tmp_path):
    (file,) = pctdiff.annotate(shutil.copy(READING / "weeks.xlsx", tmp_path), across="B:E").files
    assert sum(sheet.rows.computed for sheet in file.sheets) == 9
    assert {warning.code for sheet in file.sheets for warning in sheet.warnings} <= {"page-setup"}


@pytest.mark.parametrize("code", ["W2", "W3", "V2", "L3", "B2", "J3", "g2", "l3", "MW2", "GL3", "pm2"])
@pytest.mark.parametrize("form", ["{}", "Sales {}", "Sales_{}", "Sales, {}", "Sales ({})", "Sales [{}]"])
def test_a_numbered_letter_is_no_unit(form, code):
    assert units.in_header(form.format(code)) == units.BARE


@pytest.mark.parametrize(
    ("header", "unit"),
    [("Area m2", "m2"), ("Gas, m³", "m3"), ("km2", "km2"), ("W", "W"), ("Power (W)", "W"), ("W/m2", "W/m2")],
)
def test_a_real_unit_is_one(header, unit):
    assert units.in_header(header).name == unit


@pytest.mark.parametrize(("before", "computed"), [("Sales m1", 1), ("Depth", 0)])
def test_m2_and_m3_are_months_beside_m1(tmp_path, before, computed):
    source = make(tmp_path / "q.xlsx", [["Shop", before, "Sales m2", "Sales m3"], ["x", 10, 11, 12]])
    (file,) = pctdiff.annotate(source, a="C", b="D").files
    assert file.sheets[0].rows.computed == computed


def test_a_labs_letter_is_not_shown_as_the_unit(tmp_path):
    source = shutil.copy(READING / "hflag.csv", tmp_path)
    (file,) = pctdiff.annotate(source, a="Result", b="Dup", preset="duplicates", limit=20).files
    header, lead, _ = rows(file.output)
    assert "Abs diff" in header
    assert PASS in lead


@pytest.mark.parametrize(
    "text", ["50 H", "50H", "50 (H)", "50 H1", "50 H J", "50 H,Q", "50 Q", "50 X", "50 Z", "50 P", "50 I"]
)
def test_a_labs_letter_is_a_qualifier(text):
    quantity = quantities.parse(text)
    assert (quantity.with_point, quantity.unit) == (50, units.BARE)
    assert quantity.qualifier


@pytest.mark.parametrize("unit", [*"ACFGKLMNSTVWY", "Hz", "HP", "h", "mg/L P", "mg/L I", "mm Hg", "cm H2O"])
def test_a_units_letter_is_a_unit(unit):
    assert quantities.parse(f"50 {unit}").unit.name == unit


def test_a_labs_letter_beside_units_and_other_codes(tmp_path):
    sheet = Sheet(
        ["ID", "First", "Second", "header"],
        ["S1", "50 H", "52 mg/L", PASS],
        ["S2", "50 mg/L H", "52 mg/L", PASS],
        ["S3", "50 H mg/L", "52 Q", PASS],
        ["S4", "50 H R", "52", REVIEW],
        ["S5", "50 H U", "52", REVIEW],
        ["S6", "50 V", "52 A", REVIEW],
    )
    got, expected = sheet.judged(tmp_path / "q.csv")
    assert got == expected
