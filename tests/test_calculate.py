"""`calc` shows its results to the decimals that were typed."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pctdiff.jobs.calculate import calculate
from pctdiff.measures.recovery import DWARFED, NOTHING_ADDED
from support import cli


def shown(first, second):
    return [text for _, text in calculate(first, second, None).lines]


def test_no_line_shows_binary_residue():
    run = cli("calc", "1800.00", "1800.10")
    assert [" ".join(line.split()) for line in run.stdout.splitlines()[:6]] == [
        "Absolute difference 0.10",
        "Average 1800.05",
        "Percent difference 0.01% = 0.10 / 1800.05 × 100",
        "Larger the second, 1800.10",
        "Percent change, 1800.00 to 1800.10 +0.01%",
        "Percent change, 1800.10 to 1800.00 -0.01%",
    ]


@pytest.mark.parametrize(
    ("first", "second", "gap", "average"),
    [
        ("1800", "1800.10", "0.10", "1800.05"),
        ("0.100 kg", "0.300", "0.200 kg", "0.200 kg"),
        ("$1,000,000.00", "$1,000,000.01", "$0.01", "$1000000.005"),
        ("$90", "$110.50", "$20.50", "$100.25"),
        ("1.800,00 €", "1.800,10 €", "0.10 €", "1800.05 €"),
        ("$ -", "$5", "$5", "$2.5"),
        ("(1800.00)", "1800.10", "3600.10", "0.05"),
        ("99.90%", "99.91%", "0.01%", "99.905%"),
        ("5%", "0.06", "1%", "5.5%"),
        ("5.0 J mg/L", "5.10 mg/L", "0.10 mg/L", "5.05 mg/L"),
        ("１８００.００", "１８００.１０", "0.10", "1800.05"),
        ("0.0000001", "0.0000003", "0.0000002", "0.0000002"),
        ("12345678901234567890", "12345678901234567891", "1", "12345678901234567890.5"),
        ("1.80000e-7", "1.80001e-7", "1e-12", "1.800005e-7"),
        ("1.80000e30", "1.80001e30", "1e+25", "1.800005e+30"),
        ("1.5e3", "2.50e3", "1000", "2000"),
        ("1e-999", "1", "1", "0.5"),
        ("1000:02:03.10", "1000:02:03.25", "0:00:00.15", "1000:02:03.175"),
        ("0:00:59", "-0:01:02", "0:02:01", "-0:00:01.5"),
    ],
)
def test_amounts_have_the_typed_decimals(first, second, gap, average):
    assert shown(first, second)[:2] == [gap, average]


def test_a_half_rounds_up_as_in_a_spreadsheet():
    assert shown("200", "202.01")[4] == "+1.01%"
    assert shown("800", "801")[4] == "+0.13%"


@given(st.integers(0, 10**18), st.integers(0, 10**18), st.integers(1, 12))
def test_the_difference_is_exact(first, second, decimals):
    a, b, gap = (f"{Decimal(whole).scaleb(-decimals):f}" for whole in (first, second, abs(first - second)))
    assert shown(a, b)[0] == gap


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        (("80", "108", "50"), ["Found 28 = 108 − 80", "Recovery 56.00% = 28 / 50 × 100"]),
        (
            ("4.8 mg/L", "6.6", "2"),
            ["Found 1.8 mg/L = 6.6 mg/L − 4.8 mg/L", "Recovery 90.00% = 1.8 mg/L / 2 mg/L × 100"],
        ),
        (
            ("<5", "44", "50"),
            ["Found 44 = 44 − 0", "Recovery 88.00% = 44 / 50 × 100", "Note The non-detect counts as 0"],
        ),
        (
            ("142", "171", "20"),
            ["Found 29 = 171 − 142", "Recovery 145.00% = 29 / 20 × 100", f"To review {DWARFED}"],
        ),
    ],
)
def test_a_recovery_shows_its_working(typed, lines):
    unspiked, spiked, added = typed
    run = cli("calc", unspiked, spiked, "--added", added)
    assert [" ".join(line.split()) for line in run.stdout.splitlines()] == lines


def test_a_recovery_as_json():
    def figures(added):
        return json.loads(cli("calc", "80", "108", "--added", added, "--json").stdout)

    assert figures("50") == {"pct_recovery": 56, "review": None}
    assert figures("0") == {"pct_recovery": None, "review": NOTHING_ADDED}


def test_a_spike_in_another_unit_is_refused():
    run = cli("calc", "80 ug/L", "108 ug/L", "--added", "0.05 mg/L")
    assert run.returncode == 2
    assert "unit" in run.stderr
