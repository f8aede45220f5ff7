"""The rule, against a plain statement of it in exact fractions."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pctdiff.measures.measure import Numbers
from pctdiff.measures.of_pair import MEASURES
from pctdiff.measures.shapes import PAIR, SEVERAL, SPIKE
from pctdiff.pass_rule.amounts import FIRST, Amount, Cells, Percentage, Values
from pctdiff.pass_rule.interface import LimitTerm, Row
from pctdiff.pass_rule.rule import Rule
from support.judging import passes

tenths = st.integers(-300, 300).map(lambda number: Fraction(number, 10))
limits = st.integers(0, 300).map(lambda number: Fraction(number, 10))
optional = st.none() | limits


@pytest.mark.parametrize(
    ("basis", "fail_on"),
    [("pctdiff", "both"), ("pcterror", "both"), *(("pctchange", x) for x in ("rise", "fall"))],
)
@given(st.lists(st.tuples(tenths, tenths, limits, optional, optional), min_size=1, max_size=30))
def test_each_row_is_judged_as_in_exact_arithmetic(basis, fail_on, rows):
    a, b, *columns = ([x if x is None else float(x) for x in column] for column in zip(*rows, strict=True))
    given_limits = dict(zip(["limit", "abs_limit", "below"], columns, strict=True))
    rule = Rule(MEASURES[basis].percentage, given_limits, fail_on)
    expected = [passes(*row, of_first=basis != "pctdiff", fail_on=fail_on) for row in rows]
    assert rule.passes(Values(a, b), given_limits) == expected


@pytest.mark.parametrize(
    ("shape", "key"), [(shape, key) for shape in (PAIR, SEVERAL) for key in shape.judgeable]
)
@given(st.lists(st.integers(1, 1000).map(float), min_size=3, max_size=3))
def test_a_limit_judges_the_result_that_is_shown(shape, key, row):
    columns = [[number] for number in row[: 2 if shape is PAIR else 3]]
    values = shape.values(columns, {})
    (shown,) = shape.measures[key].values(Numbers(values, "abc", {}))
    rule = Rule(shape.measures[key].percentage, ["limit"])
    assert rule.passes(values, {"limit": [abs(shown) + 1e-9]}) == [True]
    assert rule.passes(values, {"limit": [abs(shown) * 0.999]}) == [shown == 0]


bounds = st.none() | st.integers(-200, 200).map(Fraction)


def within_bounds(amount, base, low, high):
    return (low is None or low * base <= amount * 100) and (high is None or amount * 100 <= high * base)


def as_floats(rows):
    return [[x if x is None else float(x) for x in column] for column in zip(*rows, strict=True)]


@given(st.lists(st.tuples(tenths, tenths, bounds, bounds, optional, optional), min_size=1, max_size=30))
def test_bounds_and_amounts_on_a_change_are_as_in_exact_arithmetic(rows):
    expected = []
    for a, b, low, high, absolute, most in rows:
        is_small = absolute is not None and abs(b - a) <= absolute
        is_too_large = most is not None and abs(b - a) > most
        expected.append((within_bounds(b - a, abs(a), low, high) or is_small) and not is_too_large)
    a, b, *columns = as_floats(rows)
    given_limits = dict(zip(["low", "high", "abs_limit", "fail_over"], columns, strict=True))
    rule = Rule(MEASURES["pctchange"].percentage, given_limits)
    assert rule.passes(Values(a, b), given_limits) == expected


@given(tenths, limits.filter(bool), st.integers(0, 200))
def test_a_spike_recovered_exactly_to_a_bound_passes_and_no_further(unspiked, added, bound):
    spiked = unspiked + added * bound / 100
    results = [float(spiked + step) for step in (Fraction(-1, 10**9), 0, Fraction(1, 10**9))]
    values = Values([float(unspiked)] * 3, results, added=[float(added)] * 3)
    for key, expected in (("low", [False, True, True]), ("high", [True, True, False])):
        rule = Rule(SPIKE.measures["recovery"].percentage, [key])
        assert rule.passes(values, {key: [float(bound)] * 3}) == expected


def test_a_percentage_that_is_no_difference_is_judged_as_itself():
    second = Amount("found", lambda values: list(values.last), lambda cells: cells.last)
    rule = Rule(Percentage("recovery", second, FIRST, "Nothing was added"), ["limit"])
    assert rule.passes(Values([10.0, 10.0], [20.0, 13.0]), {"limit": [130.0, 130.0]}) == [False, True]
    assert rule.formula(Cells("A2", "B2"), {"limit": LimitTerm("130")}).startswith("B2<=130%*ABS(A2)+")
    assert rule.words({"limit": "130%"}, "both") == "recovery ≤ 130%"
    failed = Row(10.0, 20.0, 20.0, {"limit": 130.0}, rule.percentage, 200.0)
    assert rule.reason(failed) == "200.0% is beyond the limit of 130%"


@pytest.mark.parametrize(("limit", "expected"), [(150.0, False), (250.0, True)])
def test_values_whose_difference_overflows(limit, expected):
    rule = Rule(MEASURES["pctchange"].percentage, ["limit"])
    assert rule.passes(Values([1.5e308], [-1.5e308]), {"limit": [limit]}) == [expected]
