"""Headers of several rows, and several tables on a sheet."""

import datetime

import pytest

import pctdiff
from support.books import make, rows, times_read
from support.judging import (
    FAIL,
    HEADER,
    NOTHING,
    PASS,
    REVIEW,
    Sheet,
    annotated,
    in_each_format,
    recalculation_differences,
)

TOP = ["Item", "First", "Second", HEADER]
DATA = [["Bolt", 80, 100, FAIL], ["Nut", 10, 11, PASS]]
WIDE = [["Red", 10, 400, 11, 500, PASS], ["Blue", 20, 800, 15, 600, FAIL]]
GAP = [NOTHING]


def day(year, month=12):
    return datetime.date(year, month, 28), "d mmm yyyy"


def by_letter(*rows, **options):
    return Sheet(*rows, **{"a": "B", "b": "C"} | options)


THREE = [
    ["Team", "2023", None, "2024", None, NOTHING],
    [None, "Cost", None, "Cost", None, NOTHING],
    [None, "Q1", "Q2", "Q1", "Q2", HEADER],
]
SHEETS = {
    "three rows": by_letter(*THREE, *WIDE, b="D"),
    "three rows, merged": by_letter(
        *THREE, *WIDE, b="D", merged=["A1:A3", "B1:C1", "D1:E1", "B2:C2", "D2:E2"]
    ),
    "three rows, by name": Sheet(*THREE, *WIDE, a="2023 Q1", b="2024 Cost Q1"),
    "three rows, by the first": Sheet(*THREE, *WIDE, a="2023", b="2024"),
    "three rows, titled in the last": by_letter(
        [None, 2023, None, 2024, None, NOTHING], THREE[1], ["Team", *THREE[2][1:]], *WIDE, b="D"
    ),
    "four rows": by_letter(
        *THREE[:2], [*THREE[2][:-1], NOTHING], [None, "kg", "kg", "kg", "kg", HEADER], *WIDE, b="D"
    ),
    "four rows under a title": by_letter(
        ["Costs by team", NOTHING],
        GAP,
        *THREE[:2],
        [*THREE[2][:-1], NOTHING],
        [None, "Plan", "Plan", "Actual", "Actual", HEADER],
        *WIDE,
        b="D",
    ),
    "dates": by_letter(["Item", day(2023), day(2024), HEADER], *DATA),
    "dates by name": Sheet(["Item", day(2023), day(2024), HEADER], *DATA, a="2023-12-28", b="2024-12-28"),
    "dates as text": by_letter(["Item", "31/12/2023", "31/12/2024", HEADER], *DATA),
    "months as text": by_letter(["Item", "Dec-23", "Dec-24", HEADER], *DATA),
    "dates under a group": by_letter(
        ["Item", "Stock", None, NOTHING], [None, day(2023), day(2024), HEADER], *DATA
    ),
    "dates under names": Sheet([*TOP[:-1], NOTHING], [None, day(2023), day(2024), HEADER], *DATA),
    "dates with a title": Sheet(
        TOP, ["Date sampled", day(2023), day(2024), REVIEW], *DATA, ["Pin", 1, 1, PASS]
    ),
    "words under dates": by_letter(
        ["Item", day(2023), day(2024), NOTHING], [None, "Audited", "Draft", HEADER], *DATA
    ),
    "a first row with no name": Sheet(TOP, [None, "lost", "lost", REVIEW], *DATA),
    "columns that change places": Sheet(
        TOP, *DATA, GAP, ["Item", "Second", "First", HEADER], ["Pin", 100, 121, PASS], preset="variance"
    ),
    "columns that move": Sheet(
        TOP, *DATA, GAP, ["Item", "Size", "First", "Second", HEADER], ["Pin", 1, 50, 51, PASS]
    ),
    "a number beside the header": Sheet(
        TOP,
        *DATA,
        GAP,
        ["Item", "Second", "First", None, "Rate", 1.1, HEADER],
        ["Pin", 100, 121, PASS],
        preset="variance",
    ),
    "other titles over the same header": by_letter(
        [None, "Single", "Single", NOTHING],
        ["Pay", "€", 2024, HEADER],
        *DATA,
        GAP,
        ["Rates", "Married", "Two", NOTHING],
        ["Pay", "€", 2024, HEADER],
        *DATA,
        header_row=2,
    ),
    "with no gap": Sheet(
        TOP, *DATA, ["Item", "Second", "First", HEADER], ["Pin", 100, 121, PASS], preset="variance"
    ),
    "a header that repeats": Sheet(TOP, *DATA, GAP, ["South", "First", "Second", NOTHING], *DATA),
    "a header of three rows that repeats": by_letter(
        *THREE, *WIDE, GAP, *([*row[:-1], NOTHING] for row in THREE), *WIDE, b="D"
    ),
    "a block without the columns": Sheet(
        TOP, *DATA, GAP, ["Depot", "Area", "Staff", NOTHING], ["North", 900, 4, NOTHING], GAP, TOP, *DATA
    ),
    "letters go on": by_letter(TOP, *DATA, GAP, ["Item", "Old", "New", HEADER], *DATA),
    "other years": by_letter(["Item", 2021, 2022, HEADER], *DATA, GAP, ["Item", 2023, 2024, HEADER], *DATA),
    "years that change places": Sheet(
        ["Item", 2023, 2024, HEADER],
        *DATA,
        GAP,
        ["Item", 2024, 2023, HEADER],
        ["Pin", 100, 121, PASS],
        a="2023",
        b="2024",
        preset="variance",
    ),
    "other dates": by_letter(
        ["Item", day(2021), day(2022), HEADER], *DATA, GAP, ["Item", day(2023), day(2024), HEADER], *DATA
    ),
    "other units": by_letter(
        ["Item", "A (mg/L)", "B (mg/L)", HEADER],
        *DATA,
        GAP,
        ["Item", "A (ug/L)", "B (mg/L)", HEADER],
        ["Pin", 5, 5, REVIEW],
    ),
    "other rows of units": Sheet(
        [*TOP[:-1], NOTHING],
        [None, "mg/L", "mg/L", HEADER],
        *DATA,
        GAP,
        [*TOP[:-1], NOTHING],
        [None, "ug/L", "mg/L", HEADER],
        ["Pin", 5, 5, REVIEW],
    ),
    "its own limit": Sheet(
        ["Item", "First", "Second", "Limit", HEADER],
        ["Bolt", 80, 100, 30, PASS],
        GAP,
        ["Item", "Limit", "First", "Second", HEADER],
        ["Bolt", 5, 80, 100, FAIL],
        limit="Limit",
    ),
    "remarks after a gap": Sheet(TOP, *DATA, GAP, ["Pin", "broken", "lost", REVIEW], *DATA),
    "words after a gap": Sheet(TOP, *DATA, GAP, ["S9", "cloudy", "frozen", REVIEW], *DATA),
    "words amid the data": Sheet(TOP, *DATA, ["Pin", "cloudy", "frozen", REVIEW], *DATA),
    "amounts that look like years": by_letter(
        ["Item", 2023, 2024, HEADER], *DATA, ["Pin", 1990, 2010, PASS], *DATA
    ),
}


@pytest.mark.parametrize(("name", "suffix"), in_each_format(SHEETS))
def test_each_row_gets_its_verdict(tmp_path, name, suffix):
    found, expected = SHEETS[name].judged(tmp_path / f"q{suffix}")
    assert found == expected


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(tmp_path):
    assert recalculation_differences(annotated(SHEETS, tmp_path), tmp_path) == {}


@pytest.mark.parametrize("write", ["formulas", "values"])
@pytest.mark.parametrize("name", SHEETS)
def test_a_second_run_changes_nothing(tmp_path, name, write):
    first = SHEETS[name].annotate(tmp_path / "q.xlsx", write=write)
    options = SHEETS[name].options | {"write": write, "output": tmp_path / "again.xlsx"}
    (second,) = pctdiff.annotate(first.output, **options).files
    assert (rows(second.output), second.sheets) == (rows(first.output), first.sheets)


def test_more_blocks_take_no_more_passes(tmp_path):
    two = [TOP, *DATA, GAP, ["Item", "Second", "First", HEADER], *DATA, GAP]
    sheet = Sheet(*two * 50)
    reports, times = times_read(sheet.write(tmp_path / "q.xlsx"), **sheet.options)
    assert len(reports) == 100
    assert times < 6


def test_whole_columns_give_one_entry_and_each_block_its_header(tmp_path):
    table = [["Item", "Old", "New"], ["Bolt", 80, 100], [], ["Depot", "Last", "This"], ["North", 10, 10]]
    source = make(tmp_path / "q.xlsx", table)
    for a, b, counts in (("B", "C", [(0, 1), (1, 0)]), ("B:B", "C:C", [(1, 1)])):
        (file,) = pctdiff.annotate(source, a=a, b=b, add="pctchange", limit=5, force=True).files
        assert [(sheet.check.passed, sheet.check.failed) for sheet in file.sheets] == counts
        assert [row[3] for row in rows(file.output)[::3]] == [
            "Pct change (% of Old)",
            "Pct change (% of Last)",
        ]


PIVOT = [["Sales", "Country"], ["Year", "North", "South"], ["2023", 90, 110], ["2024", 48, 52]]
WITH_A_LONE_WORD = [["Item", "North", "South"], ["Bolt", 80, 100], [], [None, None, "South"], ["Nut", 10, 11]]


@pytest.mark.parametrize("columns", [{"b": "C", "lag": 1}, {"a": "B", "b": "South"}])
@pytest.mark.parametrize("table", [[*PIVOT, [], *PIVOT], WITH_A_LONE_WORD])
def test_what_the_first_run_wrote_starts_no_block_in_the_second(tmp_path, table, columns):
    book = make(tmp_path / "q.xlsx", table)
    first, second = (pctdiff.annotate(book, in_place=True, limit=10, **columns).files[0] for _ in range(2))
    assert second.sheets == first.sheets
