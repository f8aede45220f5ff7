"""A row with no verdict says why in its note."""

import pytest

from support.books import annotate, column, make
from support.judging import recalculation_differences

NOT_DETECTED, MISSING, NOT_GIVEN = "No value is detected", "One value is missing", "No value is given"
EITHER, NO_EARLIER = "Each value is missing or not detected", "No earlier row"
PAIRS = [
    ["ID", "First", "First Qual", "Second", "Second Qual"],
    ["a", "ND", None, "<5", None],
    ["b", 5, "U", 5, "U"],
    ["c", "ND", None, None, None],
    ["d", "n/a", None, "-", None],
    ["e", None, None, None, None],
    ["f", 5, None, None, None],
    ["g", "n/a", None, 5, None],
    ["h", 5, None, 5, None],
]
RUNS = [["ID", "R1", "R2", "R3"], ["a", "ND", "ND", "ND"], ["b", "n/a", None, None], ["c", 5, "n/a", None]]
RUNS += [["d", 5, None, None], ["e", 5, 5, 5]]
SERIES = [["Site", "Year", "Sales"], ["N", 2020, 5], ["S", 2020, 7], ["N", 2021, 5], ["S", 2022, 7]]
OF_PAIRS = [NOT_DETECTED, NOT_DETECTED, EITHER, NOT_GIVEN, None, MISSING, MISSING, None]
DOWN = {"a": None, "b": "Sales", "group": "Site"}
CASES = {
    "review": (PAIRS, {}, [*[None] * 5, "REVIEW", "REVIEW", "PASS"], OF_PAIRS),
    "skip": (PAIRS, {"missing": "skip"}, [*[None] * 7, "PASS"], OF_PAIRS),
    "zero": (
        PAIRS,
        {"missing": "zero"},
        [*[None] * 5, "FAIL", "REVIEW", "PASS"],
        [*OF_PAIRS[:5], None, MISSING, None],
    ),
    "several": (
        RUNS,
        {"a": None, "b": None, "among": "R1:R3", "missing": "skip"},
        [*[None] * 4, "PASS"],
        [NOT_DETECTED, NOT_GIVEN, "Only one value", "Only one value", None],
    ),
    "by-order": (
        SERIES,
        DOWN | {"lag": 1},
        [None, None, "PASS", "PASS"],
        [NO_EARLIER, NO_EARLIER, None, None],
    ),
    "by-date": (
        SERIES,
        DOWN | {"lag": "1y", "date": "Year"},
        [None, None, "PASS", None],
        [NO_EARLIER, NO_EARLIER, None, NO_EARLIER],
    ),
}


def run(folder, name, write="formulas"):
    table, options, *_ = CASES[name]
    return annotate(make(folder / f"{name}.xlsx", table), limit=20, write=write, **options)


@pytest.mark.parametrize("write", ["formulas", "values"])
@pytest.mark.parametrize("name", CASES)
def test_the_note_says_why(tmp_path, name, write):
    output, report = run(tmp_path, name, write)
    stored = [[cell or None for cell in column(output, report.columns[key])] for key in ("check", "note")]
    assert stored == list(CASES[name][2:])


@pytest.mark.engine
def test_libreoffice_gives_the_same_notes(tmp_path):
    assert recalculation_differences([run(tmp_path, name)[0] for name in CASES], tmp_path) == {}
