"""Two-sided limits, and the amount that always fails."""

import pytest

import pctdiff
from pctdiff import WorkbookError
from support.books import load, make
from support.told import checked, fault, text_file, told

CHANGES = "ID,First,Second | a,100,94 | b,100,95 | c,100,110 | d,100,111 | e,0,5 | f,-100,-95"
PAIR = {"a": "First", "b": "Second"}


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ({"low": -5, "high": 10}, "FAIL PASS PASS FAIL FAIL PASS"),
        ({"low": "-5%", "high": "10%"}, "FAIL PASS PASS FAIL FAIL PASS"),
        ({"low": -5}, "FAIL PASS PASS PASS PASS PASS"),
        ({"high": 10}, "PASS PASS PASS FAIL FAIL PASS"),
        ({"low": 5}, "FAIL FAIL PASS PASS PASS PASS"),
        ({"low": -5, "high": 10, "abs_limit": 6}, "PASS PASS PASS FAIL PASS PASS"),
        ({"low": -5, "high": 10, "below": 10}, "FAIL PASS PASS FAIL PASS PASS"),
        ({"low": -5, "limit": 10}, "FAIL PASS PASS FAIL FAIL PASS"),
    ],
)
def test_bounds_judge_the_change_with_its_sign(tmp_path, bounds, expected):
    assert checked(text_file(tmp_path, CHANGES), **PAIR, **bounds)["check"] == expected.split()


def test_a_failure_says_which_bound_it_broke(tmp_path):
    (sheet,) = pctdiff.annotate(text_file(tmp_path, CHANGES), low=-5, high=10, **PAIR).files[0].sheets
    assert [finding.reason for finding in sheet.findings] == [
        "-6.0% is under the low limit of -5%",
        "11.0% is over the high limit of 10%",
        "A change from zero",
    ]


def test_a_row_needs_one_of_its_bounds(tmp_path):
    lines = "First,Second,L,H | 100,80,-10, | 100,120,-10, | 100,120,,10 | 100,100,, | 100,100,few,10"
    cells = checked(text_file(tmp_path, lines), low="L", high="H", **PAIR)
    assert cells["check"] == ["FAIL", "PASS", "FAIL", "REVIEW", "REVIEW"]
    assert cells["note"][3:] == ["No usable limit"] * 2


@pytest.mark.parametrize("both", ["75-125", "75 – 125", "75% to 125%", "75 TO 125", "75 - 125%"])
def test_one_column_may_hold_both_bounds(tmp_path, both):
    lines = f"First,Second,Limits | 100,74,{both} | 100,75,{both} | 100,126,{both}"
    cells = checked(text_file(tmp_path, lines), preset="recovery", low="Limits", high="Limits", **PAIR)
    assert cells["check"] == ["FAIL", "PASS", "FAIL"]


def test_bounds_in_cells_and_in_percent_format_mean_what_they_show(tmp_path):
    def add_cells(book, sheet):
        sheet.write("F1", -0.05, book.add_format({"num_format": "0%"}))
        sheet.write("G1", 10)

    path = make(tmp_path / "q.xlsx", [["First", "Second"], [100, 94], [100, 95], [100, 111]], then=add_cells)
    assert checked(path, low="F1", high="G1", **PAIR)["check"] == ["FAIL", "PASS", "FAIL"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"low": -5, "preset": "duplicates"}, "pctdiff has none"),
        ({"low": -5, "preset": "accuracy"}, "pcterror has none"),
        ({"high": 5, "fail_on": "rise"}, "which way fails"),
        ({"high": 125, "abs_limit": 1, "preset": "recovery"}, "not for a recovery"),
        ({"fail_over": -1}, "not negative"),
    ],
)
def test_limits_that_make_no_rule_are_refused(tmp_path, options, cause):
    with pytest.raises(WorkbookError, match=cause):
        told(text_file(tmp_path, CHANGES), **PAIR, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"low": 10, "high": -5}, "above the high one"),
        ({"preset": "recovery", "limit": 25}, "fails a full one"),
    ],
)
def test_limits_that_nothing_sound_could_meet_are_named(tmp_path, options, cause):
    (warning,) = told(text_file(tmp_path, CHANGES), "bounds", **PAIR, **options)
    assert cause in warning


def test_a_large_amount_fails_whatever_its_percentage(tmp_path):
    options = {"a": "Prior", "b": "Current", "preset": "variance", "fail_over": 50000}
    cells = checked(fault(tmp_path, "rules/flux.csv"), limit=10, **options)
    assert (cells["pctchange"][0], cells["check"][0]) == (-7.5, "FAIL")
    assert cells["note"][:2] == ["Over the amount that fails", None]
    alone = checked(fault(tmp_path, "rules/flux.csv"), overwrite=True, **options)
    assert alone["check"] == ["FAIL", "PASS", "PASS", "FAIL", "PASS", "PASS"]


def test_an_amount_fails_only_in_the_direction_that_can(tmp_path):
    path = text_file(tmp_path, "First,Second | 1000,1060 | 1000,940 | 1000,1050")
    cells = checked(path, limit=10, fail_over=50, fail_on="rise", **PAIR)
    assert cells["check"] == ["FAIL", "PASS", "PASS"]


def test_a_recipe_and_a_refresh_keep_the_bounds(tmp_path):
    recipe = text_file(tmp_path, 'version = 1 | a = "First" | b = "Second" | low = -5 | high = 10', "r.toml")
    output = pctdiff.annotate(text_file(tmp_path, CHANGES), recipe=recipe).files[0].output
    (sheet,) = pctdiff.refresh(output, high=11).files[0].sheets
    verdicts = [cell.value for cell in load(output)[sheet.columns["check"]]]
    assert verdicts == ["Check (-5% ≤ pct change ≤ 11%)", "FAIL", "PASS", "PASS", "PASS", "FAIL", "PASS"]
