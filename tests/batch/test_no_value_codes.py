"""Numbers that stand for no value are named, and a ledger's own are not."""

import pytest

from support.books import CLEAN, make, pairs
from support.told import fault, told

CODE = "no-value-code"


def codes_in(folder, rows, **options):
    return told(pairs(folder / "q.xlsx", rows), CODE, **{"a": "First", "b": "Second", **options})


def test_an_assays_codes_are_named_with_their_rows(tmp_path):
    options = {"a": "Au_ppm", "b": "Au_dup_ppm", "preset": "duplicates", "limit": 30}
    no_value, below = told(fault(tmp_path, "reading/mining.csv"), CODE, **options)
    assert no_value.startswith("-999 looks like a code for no value")
    assert "row 5." in no_value
    assert below.startswith("-0.01 and -0.005 look like codes for a result below detection")
    assert "rows 2, 3, 6." in below


@pytest.mark.parametrize(
    "code", [-999, -9999, -999.9, -999.25, -99, -99.9, -8888, 9999, 99999, "-999", "-999.00"]
)
def test_other_codes(tmp_path, code):
    (warning,) = codes_in(tmp_path, [(12.5, 13), (code, code), (-4, -3.5), (20, 21)])
    assert warning.startswith(f"{float(code):g} looks like a code")
    assert "row 3." in warning


def test_a_total_does_not_hide_a_code(tmp_path):
    rows = [CLEAN[0], ["a", 5, 6], ["b", -999, -999], ["c", -999, -999], ["Total", -1993, -1992]]
    (warning,) = told(make(tmp_path / "q.xlsx", rows), CODE, a="First", b="Second")
    assert "rows 3, 4." in warning


def test_a_lone_code_down_a_column(tmp_path):
    (warning,) = codes_in(tmp_path, [(0, 410), (0, -9999), (0, 415)], a=None, lag=1)
    assert "row 3." in warning


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([(-999, -999), (-1200, -450), (5000, 5100)], {}),
        ([(-999, 20), (5000, 5100)], {"preset": "variance"}),
        ([(999, 999), (9999, 9999), (1299, 1199)], {}),
        ([(999, 999), (12, 14)], {"preset": "quotes"}),
        ([(-99.99, 0), (250, 240)], {}),
        ([(-50, -50), (-50, -50), (1200, 1300)], {}),
        ([(-1, -1), (0, 1), (2, 3)], {"preset": "duplicates"}),
        ([(-0.013, -0.013), (0.5, 0.6)], {"preset": "duplicates"}),
    ],
)
def test_amounts_that_only_look_like_codes_raise_nothing(tmp_path, rows, options):
    assert codes_in(tmp_path, rows, **options) == []
