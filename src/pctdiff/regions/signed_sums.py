"""Finds out whether a row adds and subtracts the rows right above it, and how likely that is by chance."""

from collections.abc import Sequence
from itertools import accumulate, product
from math import gcd
from typing import NamedTuple, TypeAlias

from pctdiff.regions.totals import is_near

Amounts: TypeAlias = Sequence[float]  # one for each compared column

_MOST_TERMS_OF_ANY_SIGN = 6
_DECIMALS = 6


class Sum(NamedTuple):
    terms: int  # how many; 0 if there is no such sum
    ways: int = 1  # in which so many terms had the chance to give it


def shortest_sum(row: Amounts, above: Sequence[Amounts], *, is_lenient: bool) -> Sum:
    """Returns of how few of the last rows a row is made: the first of them, plus or minus all the others.

    If it `is_lenient`, their signs may be mixed, and each may have been rounded.
    """
    rest = 0.0  # the first column's sum of the terms after the first
    for count, first in enumerate(reversed(above), 1):
        for sign in (1, -1):
            is_close = abs(first[0] + sign * rest - row[0]) <= count / 2
            if is_close and _is_made_of(row, above[-count:], [1, *[sign] * (count - 1)], is_lenient):
                return Sum(count)
        rest += first[0]
    return _with_mixed_signs(row, above) if is_lenient else Sum(0)


def _with_mixed_signs(row: Amounts, above: Sequence[Amounts]) -> Sum:
    """Returns the shortest sum with any signs for a few terms, and else with income before costs."""
    for count in range(3, min(len(above), _MOST_TERMS_OF_ANY_SIGN) + 1):
        ways = [[1, *rest] for rest in product((1, -1), repeat=count - 1)]
        if any(_is_made_of(row, above[-count:], signs, may_be_rounded=True) for signs in ways):
            return Sum(count, len(ways))
    last_sums = list(accumulate((term[0] for term in reversed(above)), initial=0.0))  # by the count of rows
    for count in range(_MOST_TERMS_OF_ANY_SIGN + 1, len(above) + 1):
        for costs in range(1, count - 1):
            if abs(last_sums[count] - 2 * last_sums[costs] - row[0]) <= count / 2:
                signs = [1] * (count - costs) + [-1] * costs
                if _is_made_of(row, above[-count:], signs, may_be_rounded=True):
                    return Sum(count, count - 2)
    return Sum(0)


def _is_made_of(row: Amounts, terms: Sequence[Amounts], signs: Sequence[int], may_be_rounded: bool) -> bool:
    for column, amount in enumerate(row):
        total = round(sum(sign * term[column] for sign, term in zip(signs, terms, strict=True)), _DECIMALS)
        is_exact = total == round(amount, _DECIMALS)
        if not (is_exact or (may_be_rounded and _is_but_for_rounding(amount, total, len(terms)))):
            return False
    return True


def _is_but_for_rounding(amount: float, total: float, count: int) -> bool:
    last_digit = 10.0 ** -len(f"{amount:.{_DECIMALS}f}".rstrip("0").partition(".")[2])
    return abs(amount - total) <= last_digit * count / 2 and is_near(amount, total, count)


def odds_against_chance(terms: Sequence[Amounts]) -> list[float]:
    """Returns for each column how many other values a row might as well have had as these terms' sum.

    1500 and 500 say no more than 3 and 1. A later column counts only for what it has of its own, since
    it often is nearly a multiple of the first.
    """
    first, *others = [_in_steps(column) for column in zip(*terms, strict=True)]
    columns: list[Sequence[float]] = [first]
    for column in others:
        scale = sum(column) / sum(first) if any(first) else 0.0
        columns.append([abs(size - scale * model) for size, model in zip(column, first, strict=True)])
    # One large term beside small ones is near any other large row, so it is the second largest that counts.
    return [max(sorted(sizes)[-2], 1.0) for sizes in columns]


def _in_steps(amounts: Sequence[float]) -> list[int]:
    """Returns the sizes as multiples of their largest common step."""
    sizes = [round(abs(amount) * 10**_DECIMALS) for amount in amounts]
    step = gcd(*sizes) or 1
    return [size // step for size in sizes]
