"""A rule judges a percentage by the two amounts that it is made of, so that it never has to divide."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import add, sub
from typing import NamedTuple


class Values(NamedTuple):
    """These are the numbers of some rows. Of several, the first is the lowest and the last the highest."""

    first: Sequence[float]
    last: Sequence[float]
    rows: Sequence[Sequence[float]] = ()  # all of each row's numbers, where there are more than two
    added: Sequence[float] = ()  # the amount of each row's spike
    is_cost: Sequence[bool] = ()  # whether a rise is adverse in each row

    def times(self, scales: Sequence[float]) -> Values:
        """Returns the values with each row multiplied by its scale."""
        first = [number * scale for number, scale in zip(self.first, scales, strict=True)]
        last = [number * scale for number, scale in zip(self.last, scales, strict=True)]
        rows = [[number * scale for number in row] for row, scale in zip(self.rows, scales, strict=False)]
        added = [number * scale for number, scale in zip(self.added, scales, strict=False)]
        return self._replace(first=first, last=last, rows=rows, added=added)


class Cells(NamedTuple):
    """These stand for one row's `Values` in a formula."""

    first: str
    last: str
    listed: str = ""  # all of them, as a function's arguments
    added: str = ""
    is_cost: str = ""


class Amount(NamedTuple):
    """An amount is a size in the data's own unit, which each row has."""

    word: str
    of: Callable[[Values], list[float]]
    formula: Callable[[Cells], str]
    word_alone: str = ""  # if it has another word in a rule with no percent limit
    statement: str = "Differs by"  # what stands before its number in a reason


class Percentage(NamedTuple):
    """A percentage is 100 × gap / base."""

    word: str
    gap: Amount
    base: Amount
    without_base: str  # why a row fails whose base is zero
    with_sign: Amount | None = None  # the gap as the measure shows it, if that may be negative
    is_a_difference: bool = True  # so that 0 is best, and an amount can be held against its gap


def _differences(values: Values) -> list[float]:
    return list(map(abs, _changes(values)))


def _changes(values: Values) -> list[float]:
    return list(map(sub, values.last, values.first))


def _means(values: Values) -> list[float]:
    return [abs(total) / 2 for total in map(add, values.first, values.last)]


def _firsts(values: Values) -> list[float]:
    return list(map(abs, values.first))


DIFFERENCE = Amount("abs diff", _differences, lambda cells: f"ABS({cells.first}-{cells.last})")
CHANGE = Amount("pct change", _changes, lambda cells: f"{cells.last}-{cells.first}")
MEAN = Amount("mean", _means, lambda cells: f"ABS(({cells.first}+{cells.last})/2)")
FIRST = Amount("first", _firsts, lambda cells: f"ABS({cells.first})")

MEAN_IS_ZERO = "The values differ, and their mean is zero"
PERCENT_DIFFERENCE = Percentage("pct diff", DIFFERENCE, MEAN, MEAN_IS_ZERO)
PERCENT_CHANGE = Percentage("|pct change|", DIFFERENCE, FIRST, "A change from zero", CHANGE)
PERCENT_ERROR = PERCENT_CHANGE._replace(word="pct error", with_sign=None)
