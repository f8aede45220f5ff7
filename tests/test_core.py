import math
from dataclasses import FrozenInstanceError
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import pctdiff
from pctdiff import (
    UndefinedError,
    abs_diff,
    compare,
    pct_change,
    pct_diff,
    pct_error,
    pct_recovery,
    pct_within,
    rel_diff,
)

floats = st.floats(allow_nan=False, allow_infinity=False)
moderate = st.floats(-1e50, 1e50).filter(lambda x: abs(x) > 1e-50)

EXACT = {
    "pct_diff": (pct_diff, lambda a, b: abs(a - b) / abs((a + b) / 2) * 100),
    "abs_diff": (abs_diff, lambda a, b: abs(a - b)),
    "pct_change": (pct_change, lambda a, b: (b - a) / abs(a) * 100),
    "pct_error": (pct_error, lambda a, b: abs(b - a) / abs(a) * 100),
    "pct_recovery": (pct_recovery, lambda a, b: a / b * 100),
    "with unspiked": (lambda a, b: pct_recovery(a, 3.0, b), lambda a, b: (a - b) / 3 * 100),
    "mean": (lambda a, b: rel_diff(a, b, "mean"), lambda a, b: abs(a - b) / abs((a + b) / 2)),
    "meanabs": (lambda a, b: rel_diff(a, b, "meanabs"), lambda a, b: abs(a - b) * 2 / (abs(a) + abs(b))),
    "max": (lambda a, b: rel_diff(a, b, "max"), lambda a, b: abs(a - b) / max(abs(a), abs(b))),
    "min": (lambda a, b: rel_diff(a, b, "min"), lambda a, b: abs(a - b) / min(abs(a), abs(b))),
    "first": (lambda a, b: rel_diff(a, b, "first"), lambda a, b: abs(a - b) / abs(a)),
    "second": (lambda a, b: rel_diff(a, b, "second"), lambda a, b: abs(a - b) / abs(b)),
}


@pytest.mark.parametrize("name", EXACT)
@given(floats, floats)
@example(1e308, 1.5e308)
@example(-1e308, 1.5e308)
@example(5e-324, 0.0)
@example(5e-324, 1e308)
@example(5.0, -5.0)
def test_within_four_ulp_of_exact_arithmetic(name, a, b):
    function, exact = EXACT[name]
    try:
        want = float(exact(Fraction(a), Fraction(b)))
    except (ZeroDivisionError, OverflowError) as error:
        with pytest.raises(UndefinedError if isinstance(error, ZeroDivisionError) else OverflowError):
            function(a, b)
    else:
        assert abs(function(a, b) - want) <= 4 * math.ulp(want)


@given(floats, floats)
def test_percent_difference_is_symmetric_and_never_negative(a, b):
    assume(a != -b)
    assert pct_diff(a, b) == pct_diff(b, a) == pct_diff(-a, -b) >= 0


@given(moderate, moderate)
def test_change_has_the_sign_of_the_step(old, new):
    result = pct_change(old, new)
    assert (result > 0, result < 0) == (new > old, new < old)


@given(moderate, moderate, st.integers(-500, 500))
def test_scale_does_not_matter(a, b, power):
    for function in (pct_diff, pct_change, pct_error):
        assert function(math.ldexp(a, power), math.ldexp(b, power), None) == function(a, b, None)


@given(st.integers(1, 10**6), st.integers(1, 199), st.integers(-8, 4))
def test_a_pair_exactly_on_its_limit_in_decimal_passes(mean, limit, power):
    a, b = (float(Decimal(mean * (200 + sign * limit)).scaleb(power)) for sign in (1, -1))
    assert pct_within(a, b, limit)
    assert not pct_within(a, b, limit - 1e-9)


def test_a_recovery_of_whole_numbers_has_no_residue():
    assert pct_recovery(108.0, 50.0, 80.0) == pct_recovery(108, 50, 80) == 56
    assert pct_recovery(108, 0, 80, if_undefined="n/a") == "n/a"


def test_limits_hold_for_huge_values():
    assert pct_within(1e308, 1.5e308, 40)
    assert not pct_within(1e308, 1.5e308, 39)


def test_exact_types_are_not_rounded_first():
    assert abs_diff(Decimal("3.2"), Decimal("3.6")) == 0.4
    assert pct_diff(2 * 10**400, 3 * 10**400) == 40.0
    assert type(pct_change(Fraction(1, 3), 1)) is float


@pytest.mark.parametrize(
    ("bad", "error"),
    [(True, TypeError), ("1", TypeError), (None, TypeError), (math.nan, ValueError), (math.inf, ValueError),
     (Decimal("NaN"), ValueError)],
)  # fmt: skip
def test_what_is_not_a_finite_number_is_rejected(bad, error):
    for function in (*(f for f, _ in EXACT.values()), compare, lambda a, b: pct_within(a, b, 5)):
        for pair in ((bad, 1.0), (1.0, bad)):
            with pytest.raises(error):
                function(*pair)


def test_undefined_gives_the_fallback_even_when_that_is_none():
    assert pct_diff(0, 0, if_undefined=None) is None
    assert pct_error(0, 1, if_undefined="n/a") == "n/a"
    assert issubclass(UndefinedError, ZeroDivisionError)


def test_a_comparison_is_frozen():
    result = compare(5, -5)
    assert result == pctdiff.Comparison(10.0, 0.0, None, "first")
    with pytest.raises(FrozenInstanceError):
        result.average = 1
