"""--across warns of headers that run backwards in time, and of no others."""

import datetime
import shutil

import pytest

import pctdiff
from support import ROOT
from support.books import make

NEWEST_FIRST = [
    *("Nov 2026|Oct 2026", "Jan-27|Dec-26|Nov-26", "30 Nov 2026|31 Oct 2026", "Nov-26|Nov-25", "2024|2023"),
    *(
        "FY24|FY23",
        "2011-12|2010-11",
        "FY 2023/24|FY 2022/23",
        "Q1 FY24|Q4 FY23",
        "1Q24|4Q23",
        "H1 2024|H2 2023",
    ),
    *(
        "2021-W01|2020-W53",
        "Sales (2024)|Sales (2023)",
        "Jan 24 actual|Dec 23 actual",
        "rev_2025Q01|rev_2024Q04",
    ),
    *("Mar|Feb|Jan", "Feb|Jan|Dec", "Q2|Q1", "Sales W3|Sales W2", "Week 2|Week 1", "This year|Last year"),
    *("Current month|Prior month", "As at 31/12/2024|As at 31/12/2023"),
]
IN_DOUBT = [
    *(
        "Jan|Dec",
        "Dec|Jan",
        "Q4|Q1",
        "Q1|Q4",
        "H2|H1",
        "Oct|Apr",
        "Run 2|Run 1",
        "S102|S101",
        "Actual|Budget",
    ),
    *(
        "Dec 2024|FY2024",
        "2024|2022|2023",
        "01/02/2024|02/01/2024",
        "Sales 2024|Costs 2023",
        "Current|Last name",
    ),
]


def warnings(source, **options):
    (file,) = pctdiff.annotate(source, dry_run=True, **{"preset": "variance", "limit": 10} | options).files
    every = [warning for sheet in file.sheets for warning in sheet.warnings]
    return [warning for warning in every if warning.code == "newest-first"]


def book(folder, names):
    return make(folder / "q.xlsx", [["Account", *names], *[[row, *[50] * len(names)] for row in "xy"]])


def test_an_export_with_the_newest_month_first(tmp_path):
    source = shutil.copy(ROOT / "tests/data/faults/reading/xero.csv", tmp_path)
    assert warnings(source, across="B:C") == [
        'The columns run backwards in time, from "Nov 2026" to "Oct 2026", so a rise shows as a fall. '
        "To go forwards, give --across C:B."
    ]
    assert not warnings(source, across="C:B")
    assert not warnings(source, across="B:C", preset="duplicates")


@pytest.mark.parametrize("names", NEWEST_FIRST)
def test_the_range_that_is_advised_gets_no_warning(tmp_path, names):
    source = book(tmp_path, names.split("|"))
    last = "BCD"[names.count("|")]
    (warning,) = warnings(source, across=f"B:{last}")
    assert warning.endswith(f"--across {last}:B.")
    assert not warnings(source, across=f"{last}:B")


@pytest.mark.parametrize("names", IN_DOUBT)
def test_headers_that_leave_a_doubt_get_none(tmp_path, names):
    assert not warnings(book(tmp_path, names.split("|")), across=f"B:{'BCD'[names.count('|')]}")


def test_real_dates(tmp_path):
    source = book(tmp_path, [(datetime.date(2027, month, 1), "mmm-yy") for month in (2, 1)])
    assert warnings(source, across="B:C")


@pytest.mark.parametrize(("years", "count"), [((2023, 2024), 0), ((2024, 2023), 1)])
def test_the_years_above_the_quarters_count(tmp_path, years, count):
    source = make(tmp_path / "q.xlsx", [[None, *years], ["Account", "Q2", "Q1"], ["x", 5, 6], ["y", 7, 8]])
    assert len(warnings(source, across="Q2:Q1")) == count
