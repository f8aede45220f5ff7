"""A --date column holds periods as people write them, and is read as a whole."""

import csv
import datetime
import shutil
from random import Random

import pytest

import pctdiff
from pctdiff import WorkbookError
from support import ROOT
from support.books import column, make, rows

READING = ROOT / "tests/data/faults/reading"
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# {y} is a year in two digits, {z} and {Z} the next year, {n} the period's number and {name} its month.
FORMS = {
    1: "{Y}-{z}|{Y}/{z}|{Y}–{z}|{Y}-{Z}|{Y} / {Z}|{y}/{z}|{Y}{z}|FY{y}|FY{Y}|FY {Y}/{z}|fy{y}-{z}|FY'{y}"
    "|SY {Y}-{z}|Fiscal year {Y}|{Y} FY|CY{y}|{Y}E|FY{y}A|{Y}/{z} [provisional]|{Y}*",
    2: "{Y} H{n}|H{n} {Y}|{n}H{y}|H{n} FY{y}|{Y}-S{n}|{Y}/{z} H{n}",
    4: "{Y}Q0{n}|Q{n} FY{y}|FY{y} Q{n}|FY{Y}-Q{n}|{n}Q{y}|Q{n}'{y}|Q{n}-{y}|Q{n} {Y}/{z}|{Y}-{z} Q{n}"
    "|Qtr {n}, {Y}|{Y} Quarter {n}",
    12: "{name}-{y}|{name} {y}|{name} '{y}|{name}{y}|{y}-{name}|{Y} {NAME}|{Y}-{name}|{name}. {Y}|{Y}M{n:02}"
    "|{Y}-{n:02}|{Y}/{n}|{n}/{Y}|FY{y} P{n:02}|P{n} {Y}",
}


def write(path, periods, values=None):
    table = [["When", "Sales"], *zip(periods, values or [2**n for n in range(len(periods))], strict=True)]
    if path.suffix == ".xlsx":
        return make(path, table)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    return path


def lagged(source, lag, **options):
    options = {"b": "Sales", "date": "When", "add": "change", "force": True} | options
    (file,) = pctdiff.annotate(source, lag=lag, **options).files
    return file.output, file.sheets[0]


def partners(path, periods, lag):
    """Returns the period that each was compared with. No two pairs of rows differ by the same amount."""
    output, report = lagged(write(path, periods), lag)
    by_value = {2**n: period for n, period in enumerate(periods)}
    changes = column(output, report.columns["change"])
    return [change and by_value[2**n - change] for n, change in enumerate(changes)]


def spelt(form, year, number):
    name = MONTHS[number - 1]
    years = {"Y": year, "y": f"{year % 100:02}", "Z": year + 1, "z": f"{(year + 1) % 100:02}"}
    return form.format(**years, n=number, name=name, NAME=name.upper())


@pytest.mark.parametrize("suffix", [".csv", pytest.param(".xlsx", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("in_a_year", "form"), [(n, form) for n in FORMS for form in FORMS[n].split("|")])
def test_each_form_is_read_in_any_order_and_with_a_gap(tmp_path, suffix, in_a_year, form):
    periods = [(year, n) for year in range(1998, 2015) for n in range(1, in_a_year + 1) if year != 2005]
    Random(form).shuffle(periods)
    values = [year * in_a_year + n for year, n in periods]
    source = write(tmp_path / f"q{suffix}", [spelt(form, *period) for period in periods], values)
    for lag, steps in (("1y", in_a_year), (f"{12 // in_a_year}m", 1)):
        output, report = lagged(source, lag)
        expected = [steps if value - steps in values else None for value in values]
        assert column(output, report.columns["change"]) == expected


def test_school_years_are_not_october_to_december(tmp_path):
    source = shutil.copy(READING / "school-years.csv", tmp_path)
    output, _ = lagged(source, "1y", b="Pupils", date="Year", add="pctchange")
    assert [[year, change] for year, _, change in rows(output)[1:]] == [
        ["2009-10", None],
        ["2010-11", pytest.approx(10)],
        ["2011-12", pytest.approx(10)],
    ]


@pytest.mark.parametrize("name", ["q.csv", "q.xlsx"])
@pytest.mark.parametrize(
    ("periods", "lag", "expected"),
    [
        ("2010-11|2010-12|2011-11|2011-12", "1y", [None, None, "2010-11", "2010-12"]),
        ("2010-11|Dec 2010", "1m", [None, "2010-11"]),
        ("2010-11|2011-12|2012-13", "1y", [None, "2010-11", "2011-12"]),
        ("Dec-22|Dec-23|Dec-24", "1y", [None, "Dec-22", "Dec-23"]),
        ("Dec-23|Jan-24|Mar-24", "1m", [None, "Dec-23", None]),
        ("31-Dec-99|31-Jan-00", "1m", [None, "31-Dec-99"]),
        ("1/31/24|2/29/24", "1m", [None, "1/31/24"]),
        ("31.01.24|29.02.24", "1m", [None, "31.01.24"]),
        ("FY50|FY49", "1y", ["FY49", None]),
        ("FY24|FY2023", "1", ["FY2023", None]),
        (
            "2023|2024|2023 Q1|2024 Q1|2023 JAN|2024 JAN",
            "1y",
            [None, "2023", None, "2023 Q1", None, "2023 JAN"],
        ),
        ("2023|2024|2023 Q4|2024 Q1", "1q", [None, None, None, "2023 Q4"]),
        ("2020-W52|2020-W53|2021-W01", "1w", [None, "2020-W52", "2020-W53"]),
        ("2020-W51|2020-W52|2021-W01", "7d", [None, "2020-W51", None]),
        ("2024W52|Week 1 2025|W02-25|2025 wk 4", "1w", [None, "2024W52", "Week 1 2025", None]),
        ("2019-W52|2020-W52|2020-W53|2021-W01|2020-W01", "1y", [None, "2019-W52", None, "2020-W01", None]),
        ("2023-W52|2023-W53|2024-W01", "1w", [None, "2023-W52", "2023-W53"]),
        ("FY23 W05|FY24 W05", "1y", [None, "FY23 W05"]),
    ],
)
def test_the_column_decides(tmp_path, name, periods, lag, expected):
    assert partners(tmp_path / name, periods.split("|"), lag) == expected


def test_weeks_agree_with_the_iso_calendar(tmp_path):
    mondays = [datetime.date(2014, 6, 2) + datetime.timedelta(weeks=n) for n in range(400)]
    source = write(tmp_path / "q.csv", [f"{monday:%G-W%V}" for monday in mondays], range(400))
    output, _ = lagged(source, "60w")
    assert column(output, "C") == [None] * 60 + [60] * 340


def test_school_years_that_a_spreadsheet_has_made_dates_are_years(tmp_path):
    typed = [(datetime.date(2010, 11, 1), "mmm-yy"), (datetime.date(2011, 12, 1), "mmm-yy"), "2012-13"]
    assert partners(tmp_path / "q.xlsx", typed, "1y") == [None, *typed[:2]]


@pytest.mark.parametrize(
    "periods",
    [
        "2024-01|2024-02|2024-03|2024-13",
        "2016-17|2017-18|2018-19|2019-02",
        "2016-17|2017-18|2018-19|2019-21",
        "2024-W01|2024-W02|2024-W03|2024-W54",
        "Q1 2024|Q2 2024|Q3 2024|Q5 2024",
        "Jan-24|Feb-24|Mar-24|2024",
    ],
)
def test_a_stray_is_to_review(tmp_path, periods):
    output, _ = lagged(write(tmp_path / "q.csv", periods.split("|")), 1, limit=500)
    assert [row[-2] for row in rows(output)[1:]] == [None, "PASS", "PASS", "REVIEW"]
    assert rows(output)[-1][-1] == "No usable date"


@pytest.mark.parametrize("name", ["q.csv", "q.xlsx"])
@pytest.mark.parametrize(
    ("periods", "lag", "words"),
    [
        ("2019-03|2019-20", "1", '"2019-03", which looks like a month, and "2019-20", which is none. Write'),
        ("202410|202411|202412|202413|202414", "1", "weeks as 2024-W13"),
        ("2022/23|FY24", "1y", '"FY24" and "2022/23", whose years may start in different months'),
        ("Q4 2023|Q1 FY24", "1q", "whose years may start in different months"),
        ("Jan-30|Jan-31|Feb-01", "1", "look like days without their year"),
        ("30-Dec|31-Dec|01-Jan|02-Jan", "1", "look like days without their year"),
        ("Jan-19|Jan-26|Feb-02|Feb-09", "1", "look like days without their year"),
        ("24/01/31|24/02/29", "1m", "may have its year first or last"),
        ("1/2/24|1/3/24", "1m", "may have its day first or its month"),
        ("Dec FY24|Jan FY24", "1m", "holds no dates"),
        ("Jan|Feb", "1m", "text with its year"),
        ("2009-10|2010-11", "1m", "holds years, so no row has a partner 1 month before it. Give --lag .* 1y"),
        ("2024-W01|2024-W05", "1m", "holds weeks"),
        ("H1 2024|H2 2024", "1q", "holds halves"),
    ],
)
def test_what_cannot_be_decided_is_refused_with_the_cause(tmp_path, name, periods, lag, words):
    with pytest.raises(WorkbookError, match=words):
        lagged(write(tmp_path / name, periods.split("|")), lag)


def test_periods_that_run_newest_first_get_a_warning(tmp_path):
    _, report = lagged(write(tmp_path / "q.csv", ["Q1 FY25", "Q4 FY24", "Q3 FY24"]), 1, date=None)
    assert [warning.code for warning in report.warnings] == ["newest-first"]


@pytest.mark.parametrize("ids", ["S103|S102|S101", "P1-12|P1-11|P1-10", "2003A|2002A|2001A"])
def test_ids_are_not_taken_for_periods_unasked(tmp_path, ids):
    _, report = lagged(write(tmp_path / "q.csv", ids.split("|")), 1, date=None)
    assert not report.warnings
