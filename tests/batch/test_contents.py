"""A column of qualifiers, units or sides is known by what it holds, under any header or none."""

import shutil
from random import Random

import pytest

import pctdiff
from support import seeds
from support.books import annotate, column, make
from support.cases import DATA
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

DUPLICATES = {"preset": "duplicates", "limit": 30}
BY_PARENT = {"id": "Sample", "parent": "Parent", "key": "Analyte", "value": "Result"}


def beside_a_pair(header, cells, verdicts):
    """Returns a sheet with one more column right of two values that agree."""
    rows = (["x", 10, 10, cell, verdict] for cell, verdict in zip(cells, verdicts, strict=True))
    return Sheet(["Item", "First", "Second", header, HEADER], *rows)


SHEETS = {
    "under any header": Sheet(
        ["Item", "First", "remark_cd", "Second", "X", HEADER],
        ["a", 10, "<", 10, None, REVIEW],
        ["b", 10, None, 10, "R", REVIEW],
        ["c", 10, "J", 10, None, PASS],
    ),
    "signs before and letters after": Sheet(
        ["Item", "Op", "First", "Remark", "Sign", "Second", "Code", HEADER],
        ["a", "<", 10, None, None, 5, None, PASS],
        ["b", None, 5, None, None, 10, "U", PASS],
        ["c", None, 10, "U", "<", 10, None, PASS],
        ["d", None, 10, "J", "<", 10, None, FAIL],
        nondetect="half",
    ),
    "in words": Sheet(
        ["Item", "First", "Condition", "Second", "Condition", HEADER],
        ["a", 10, "Not Detected", 10, None, REVIEW],
        ["b", 10, None, 10, "Present Below Quantification Limit", REVIEW],
        ["c", 10, "Detected", 10, "Present Above Quantification Limit", REVIEW],
        ["d", 10, "Detected", 10, "Detected", PASS],
    ),
    "with a footnote under them": Sheet(
        ["Item", "First", None, "Second", None, HEADER],
        ["a", 10, "U", 10, None, REVIEW],
        ["b", 10, None, 10, "J", PASS],
        [None, None, "U means not detected", None, None, NOTHING],
    ),
    "only after a hundred rows": Sheet(
        ["Item", "First", "A", "Second", "B", HEADER],
        *[["x", 10, None, 10, None, PASS]] * 150,
        ["late", 10, None, 10, "U", REVIEW],
    ),
    "under a stray, and only after a hundred rows": Sheet(
        ["Item", "r1", "First", "r2", "Second", HEADER],
        ["width", "12s", 12, "12s", 12, PASS],
        *[["x", None, 10, None, 10, PASS]] * 120,
        *[["late", "<", 10, None, 10, REVIEW]] * 5,
        *[["late", None, 10, "<", 10, REVIEW]] * 5,
    ),
    "units under any header": Sheet(
        ["Item", "First", "Einheit", "Second", None, HEADER],
        ["a", 10, "mg/L", 10, "ug/L", REVIEW],
        ["b", 10, "MPN/100mL", 10, "MPN/100mL", PASS],
    ),
    "sides under any header": Sheet(
        ["Item", "First", "Type", "Second", "Type", HEADER],
        ["a", 10, "Debit", 10, "C", REVIEW],
        ["b", 10, "Debit", 10, "D", PASS],
    ),
    "a currency and a side": Sheet(
        ["Item", "First", "Ccy", "DC", "Second", "Ccy", "DC", HEADER],
        ["a", 10, "EUR", "D", 10, "EUR", "C", REVIEW],
        ["b", 10, "EUR", "C", 10, "USD", "C", REVIEW],
        ["c", 10, "EUR", "D", 10, "EUR", "D", PASS],
    ),
    "the unit of a limit in amounts": Sheet(
        ["Item", "Unit", "First", "Second", "RL", "X", HEADER],
        ["a", "mg/L", 0.02, 0.2, 1, "ug/L", REVIEW],
        ["b", "mg/L", 0.02, 0.2, 1, "mg/L", PASS],
        abs_limit="2*RL",
    ),
    "in doubt": beside_a_pair("Area", ["U", "R", "U"], [REVIEW] * 3),
}
HARMLESS = {
    "grades": ["A", "B", "C", "D", "E", "U"],
    "a few grades": ["B", "D", None, "E"],
    "two grades": ["C", "D", "C"],
    "compass points": ["N", "NE", "S", "W", "E"],
    "sample types": ["N", "FD", "EB", "R", "MS"],
    "favourable or not": ["F", "U", None],
    "sexes": ["M", "F", "U"],
    "states": ["ND", "UT", "NJ", "CA", "TX"],
    "traffic lights": ["R", "A", "G"],
    "countries": ["US", "US"],
    "analytes": ["Mg", "pH", "Mg", "DO"],
    "sizes": ["S", "M", "L"],
    "an analyte that was never found": ["ND", "ND", "ND"],
    "comments": ["below average", "not reported yet", "<- check", None],
}
SHEETS |= {name: beside_a_pair("Other", cells, [PASS] * len(cells)) for name, cells in HARMLESS.items()}


@pytest.mark.parametrize(("name", "suffix"), in_each_format(SHEETS))
def test_each_row_gets_its_verdict(tmp_path, name, suffix):
    found, expected = SHEETS[name].judged(tmp_path / f"q{suffix}")
    assert found == expected


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(tmp_path):
    assert recalculation_differences(annotated(SHEETS, tmp_path), tmp_path) == {}


@pytest.mark.parametrize("name", HARMLESS)
def test_other_codes_raise_nothing(tmp_path, name):
    assert SHEETS[name].annotate(tmp_path / "q.xlsx").sheets[0].warnings == ()


def test_one_warning_names_a_doubtful_column_and_the_flag_that_settles_it(tmp_path):
    (warning,) = SHEETS["in doubt"].annotate(tmp_path / "q.xlsx").sheets[0].warnings
    assert 'column D ("Area")' in warning and "--qualifier none" in warning
    settled = SHEETS["in doubt"].annotate(tmp_path / "none.xlsx", qualifier="none").sheets[0]
    assert (settled.warnings, settled.check.passed) == ((), 3)


@pytest.mark.parametrize(
    ("name", "options", "verdicts"),
    [
        ("dupq.csv", {"a": "Result", "b": "Dup result", "limit": 20}, [REVIEW, REVIEW, NOTHING, PASS]),
        ("unheaded-left.csv", {"a": "Result", "b": "Duplicate", "nondetect": "half"}, [FAIL, FAIL, PASS]),
        (
            "prefix.csv",
            {"id": "SampleCode", "parent": "Parent_Sample", "key": "ChemName", "value": "Result"},
            [REVIEW, NOTHING, REVIEW, PASS],
        ),
        ("resultflag.csv", BY_PARENT, [NOTHING, REVIEW]),
        ("unitname.csv", BY_PARENT, [REVIEW]),
        ("rlunit.csv", BY_PARENT | {"below": "5*RL", "abs_limit": "2*RL"}, [REVIEW]),
        (
            "wqp.csv",
            {
                "key": ["Site", "CharacteristicName"],
                "by": "ActivityTypeCode=Sample-Routine,Quality Control Sample-Field Replicate",
                "value": "ResultMeasureValue",
                "missing": "skip",
            },
            [REVIEW, PASS],
        ),
    ],
)
def test_exports_as_labs_write_them(tmp_path, name, options, verdicts):
    source = shutil.copyfile(DATA / "faults" / "reading" / name, tmp_path / name)
    command = pctdiff.match if "value" in options else pctdiff.annotate
    (file,) = command(source, output=tmp_path / "out.xlsx", **DUPLICATES | options).files
    assert column(file.output, file.sheets[0].columns["check"]) == verdicts


CODES = [["U", "J"], ["<"], ["R"], ["U"], ["UJ", "B"], [">", "<"], ["Not Detected"], ["U", "R", "J", "ND"]]
OTHER_HEADERS = [None, None, "X", "Remark", "Prefix", "cd", "Col", "Info"]


def drawn_columns(random, size):
    """Returns columns by their headers. Each of qualifiers has some, and may be full."""
    columns = {"Item": [f"item {number}" for number in range(size)]}
    kinds = random.choice([["Qualifier"], ["Unit"], ["Qualifier", "Unit"]])
    for name in ("First", "Second"):
        columns[name] = [random.choice([5, 10, 10.5, 20]) for _ in range(size)]
        if "Qualifier" in kinds:
            codes, share = random.choice(CODES), random.choice([0.2, 0.5, 1])
            cells = [random.choice(codes) if random.random() < share else None for _ in range(size - 1)]
            columns[f"{name} Qualifier"] = [codes[0], *cells]
        if "Unit" in kinds:
            columns[f"{name} Unit"] = [random.choice(["mg/L"] * 4 + ["ug/L"]) for _ in range(size)]
    columns["RL"] = [1] * size
    return columns


def moved(random, names):
    """Returns the names with each kind of column left of its value, right of it, or after all the numbers."""
    places = {kind: random.choice([-1, 1, 25]) for kind in ("Qualifier", "Unit")}
    order = {"Item": 0, "First": 10, "Second": 20, "RL": random.choice([5, 30, 50])}
    for name in names:
        value, _, kind = name.partition(" ")
        if kind:
            order[name] = order[value] + places[kind] + random.random() / 2
    return sorted(names, key=order.get)


def test_a_lone_column_of_signs_between_two_values_may_be_of_either(tmp_path):
    rows = [["Item", "First", "Prefix", "Second"], ["a", 5, None, 5], ["b", 48, "<", 50]]
    output, report = annotate(make(tmp_path / "q.xlsx", rows), limit=80, nondetect="half")
    assert column(output, report.columns["check"]) == [PASS, REVIEW]
    assert [warning.code for warning in report.warnings] == ["doubtful-column"]


@pytest.mark.parametrize("seed", seeds(200, quick=30))
def test_without_their_headers_such_columns_never_give_another_pass_or_fail(tmp_path, seed):
    random = Random(seed)
    columns = drawn_columns(random, 12)
    options = {"limit": 20, "nondetect": random.choice(["skip", "limit", "half"])}

    def verdicts(name, names, headers):
        rows = [headers, *zip(*(columns[name] for name in names), strict=True)]
        output, report = annotate(make(tmp_path / name, rows), **options)
        return column(output, report.columns["check"]), report

    right, named = verdicts("named.xlsx", list(columns), list(columns))
    assert "doubtful-column" not in [warning.code for warning in named.warnings]
    names = moved(random, list(columns))
    headers = [random.choice(OTHER_HEADERS) if " " in name else name for name in names]
    found, report = verdicts("other.xlsx", names, headers)
    assert all(one in (other, REVIEW) for one, other in zip(found, right, strict=True)), (names, headers)
    assert found == right or "doubtful-column" in [warning.code for warning in report.warnings]
