"""New headers are short, say no unit twice, and can be read back. Those that exist stay."""

import shutil
from itertools import product
from pathlib import Path

import pytest

import pctdiff
from pctdiff.measures.shapes import PAIR
from pctdiff.output.ownership.title_forms import parse_title, rule_options
from support.books import edit, make, rows

RELEASED = Path(__file__).parents[1] / "data"
NAMES = [
    ("Budget (EUR)", "Actual (EUR)"),
    ("Original Result (mg/L)", "Duplicate Result (mg/L)"),
    ("Prior Year Actual", "Current Year Actual"),
    ("Approved Budget", "Actual Spend to Date"),
]
RULES = [
    {"preset": "variance", "limit": 10, "abs_limit": 50000},
    {"preset": "duplicates", "limit": 30, "below": "5*RL", "abs_limit": "2*RL"},
    {"add": "larger,pctchange", "limit": "Largest difference allowed", "below": "RL", "fail_on": "rise"},
]


def table(tmp_path, *names):
    header = ["ID", "RL", "Largest difference allowed", *names]
    body = [[f"S{row}", 1, 20, *(90 + row * 7 * place for place in range(len(names)))] for row in range(3)]
    return make(tmp_path / "in.xlsx", [header, *body])


def new_headers(path, **options):
    before = len(rows(path)[0])
    pctdiff.annotate(path, in_place=True, **options)
    return rows(path)[0][before:]


def without_names(sheet):
    sheet.defined_names.clear()
    sheet.parent.defined_names.clear()


@pytest.mark.parametrize(("names", "rule"), list(product(NAMES, RULES)))
def test_a_pairs_headers_are_short_and_known_again_without_hidden_names(tmp_path, names, rule):
    path = table(tmp_path, *names)
    options = {"a": names[0], "b": names[1], **rule}
    headers = new_headers(path, **options)
    assert max(map(len, headers)) <= 40
    assert all(header.count("EUR") + header.count("mg/L") <= 1 for header in headers)
    edit(path, without_names)
    assert new_headers(path, **options) == []
    assert rows(path)[0][5:] == headers


@pytest.mark.parametrize(
    ("names", "header"),
    [
        (NAMES[0], "Change, Actual − Budget (EUR)"),
        (NAMES[1], "Change, Duplicate − Original (mg/L)"),
        (NAMES[2], "Change, Current − Prior Year Actual"),
        (NAMES[3], "Change, from Approved Budget"),
        (("Measured at station 1", "Measured at station 2"), "Change, from Measured at station 1"),
    ],
)
def test_a_change_keeps_its_direction(tmp_path, names, header):
    assert new_headers(table(tmp_path, *names), a=names[0], b=names[1], add="change") == [header]


@pytest.mark.parametrize("write", ["formulas", "values"])
def test_many_pairs_are_told_apart(tmp_path, write):
    path = table(tmp_path, "Jan Budget", "Jan Actual", "Feb Budget", "Feb Actual")
    options = {"a": "* Budget", "b": "* Actual", "preset": "variance", "limit": 10, "write": write}
    assert new_headers(path, **options)[:4] == [
        "Change, Jan Actual − Jan Budget",
        "Pct change, Jan Budget vs Jan Actual",
        "Check (≤ 10%), Jan Budget vs Jan Actual",
        "Note, Jan Budget vs Jan Actual",
    ]
    edit(path, without_names)
    assert new_headers(path, **options) == []


def test_an_abbreviated_rule_is_refreshed_from_its_header(tmp_path):
    path = table(tmp_path, "Budget", "Actual")
    headers = new_headers(path, a="Budget", b="Actual", preset="variance", limit=10, abs_limit=8)
    assert headers[2] == "Check (|pct change| ≤ 10% or ±8)"
    before = rows(path)
    edit(path, without_names)
    pctdiff.refresh(path)
    assert rows(path) == before


def test_a_header_that_is_no_longer_true_is_replaced(tmp_path):
    path = table(tmp_path, "Budget", "Actual")
    new_headers(path, a="Budget", b="Actual", add="pctdiff", limit=10)
    pctdiff.refresh(path, limit=12)
    assert rows(path)[0][6] == "Check (pct diff ≤ 12%)"


@pytest.mark.parametrize("name", ["format-2/recipe", "format-2/limit-in-a-name"])
def test_the_long_headers_of_earlier_releases_stay(tmp_path, name):
    path = shutil.copyfile(RELEASED / f"{name}.xlsx", tmp_path / "old.xlsx")
    before = rows(path)[0]
    assert max(map(len, before)) > 40
    pctdiff.refresh(path)
    assert rows(path)[0][: len(before)] == before


@pytest.mark.parametrize("measure", PAIR.measures.values(), ids=lambda measure: measure.key)
def test_each_measures_header_is_read_back(measure):
    title = parse_title(measure.header.format(a="Old", b="New", unit=" (g)"))
    assert title.with_second("New").key == measure.key


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (
            "RPD ≤ 30%; under 5×RL, abs diff ≤ RL",
            {"limit": "30%", "below": "5×RL", "abs_limit": "RL", "limit_on": "pctdiff"},
        ),
        ("pct diff ≤ D2 or both under 2×F6", {"limit": "D2", "below": "2×F6", "limit_on": "pctdiff"}),
        ("≤ 10% or ±5", {"limit": "10%", "abs_limit": "5"}),
        ("rise ≤ 5", {"abs_limit": "5", "fail_on": "rise"}),
        ("fall ≤ Limit", {"limit": "Limit", "fail_on": "fall"}),
        ("SD ≤ 3", {"abs_limit": "3", "limit_on": "rsd"}),
        ("abs diff ≤ 1", {"abs_limit": "1"}),
        ("RPD within limits", {}),
        ("by Anna", {}),
    ],
)
def test_a_rule_is_read_from_its_words(words, options):
    assert rule_options(words) == options
