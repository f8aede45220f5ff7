import math

import pytest

from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.functions.worksheet import call
from pctdiff.values.cells import NA, NUM, VALUE
from support.cases import CASES, same


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_case(case):
    (row,) = call(FUNCTIONS[case.function], *case.arguments)
    assert all(same(got, want) for got, want in zip(row, case.expected, strict=True)), row


def test_a_single_value_pairs_with_every_element():
    assert call(FUNCTIONS["PCTCHANGE"], [[50.0, 0.0], [None, "x"]], 100.0) == [[100.0, NA], ["", VALUE]]


def test_shapes_that_differ_are_an_error():
    assert call(FUNCTIONS["ABSDIFF"], [[1.0], [2.0]], [[1.0, 2.0]]) == [[VALUE]]


def test_compare_gives_a_row_for_each_pair():
    assert call(FUNCTIONS["PCTCOMPARE"], [[90.0, None]], 110.0) == [[20.0, 100.0, 20.0, "second"], [""] * 4]


def test_a_result_too_large_is_num():
    assert call(FUNCTIONS["ABSDIFF"], 1e308, -1e308) == [[NUM]]


def test_settings_may_be_ranges_too():
    limits = [[10.0], [5.0], [None], [NUM], [-1.0]]
    assert call(FUNCTIONS["PCTWITHIN"], 48.0, 52.0, limits) == [[True], [False], [""], [NUM], [VALUE]]


def test_rows_that_are_judged_together_each_go_by_their_own_limits():
    rows = [
        (1.0, 2.0, 10.0, None, None, False),
        (1.0, 2.0, 10.0, 1.0, None, True),
        ("x", 2.0, 10.0, 1.0, None, VALUE),
        (1.0, 2.0, 10.0, None, 5.0, True),
        (1.0, 2.0, 10.0, -1.0, None, VALUE),
        (10.0, 20.0, 10.0, 15.0, 5.0, False),
        (48.0, 52.0, 8.0, None, None, True),
    ]
    *arguments, expected = ([[cell] for cell in column] for column in zip(*rows, strict=True))
    assert call(FUNCTIONS["PCTWITHIN"], *arguments) == expected
    assert call(FUNCTIONS["PCTWITHIN"], [["x"], [None]], 1.0, 10.0) == [[VALUE], [""]]


def test_the_two_values_are_judged_before_the_settings():
    assert call(FUNCTIONS["PCTWITHIN"], [[None, "x", NA, 1.0]], 1.0, NUM) == [["", VALUE, NA, NUM]]


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=lambda function: function.name)
@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan])
def test_a_float_that_is_not_finite_is_unreadable(function, value):
    for pair in ((value, 1.0), (1.0, value), (value, value)):
        assert call(function, *pair, *function.example[2:])[0][0] == VALUE
