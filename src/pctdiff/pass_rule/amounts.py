"""A rule judges a percentage by the two amounts that it is made of, so that it never has to divide."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import add, attrgetter, sub
from typing import NamedTuple


@dataclass(frozen=True)
class Values:
    """These are the numbers of some rows. Of several, the first is the lowest and the last the highest.

    The measures and the rule are made of the same few amounts, so each of those is worked out once.
    """

    first: Sequence[float]
    last: Sequence[float]
    rows: Sequence[Sequence[float]] = ()  # all of each row's numbers, where there are more than two
    added: Sequence[float] = ()  # the amount of each row's spike
    is_cost: Sequence[bool] = ()  # whether a rise is adverse in each row

    @cached_property
    def changes(self) -> list[float]:
        """Returns b − a for each row."""
        return list(map(sub, self.last, self.first))

    @cached_property
    def differences(self) -> list[float]:
        """Returns |a − b| for each row."""
        return list(map(abs, self.changes))

    @cached_property
    def sizes_of_first(self) -> list[float]:
        """Returns |a| for each row."""
        return list(map(abs, self.first))

    @cached_property
    def sizes_of_sum(self) -> list[float]:
        """Returns |a + b| for each row."""
        return list(map(abs, map(add, self.first, self.last)))

    def times(self, scales: Sequence[float]) -> Values:
        """Returns the values with each row multiplied by its scale."""
        first = [number * scale for number, scale in zip(self.first, scales, strict=True)]
        last = [number * scale for number, scale in zip(self.last, scales, strict=True)]
        rows = [[number * scale for number in row] for row, scale in zip(self.rows, scales, strict=False)]
        added = [number * scale for number, scale in zip(self.added, scales, strict=False)]
        return replace(self, first=first, last=last, rows=rows, added=added)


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


def _means(values: Values) -> list[float]:
    return [size / 2 for size in values.sizes_of_sum]


DIFFERENCE = Amount("abs diff", attrgetter("differences"), lambda cells: f"ABS({cells.first}-{cells.last})")
CHANGE = Amount("pct change", attrgetter("changes"), lambda cells: f"{cells.last}-{cells.first}")
MEAN = Amount("mean", _means, lambda cells: f"ABS(({cells.first}+{cells.last})/2)")
FIRST = Amount("first", attrgetter("sizes_of_first"), lambda cells: f"ABS({cells.first})")

MEAN_IS_ZERO = "The values differ, and their mean is zero"
PERCENT_DIFFERENCE = Percentage("pct diff", DIFFERENCE, MEAN, MEAN_IS_ZERO)
PERCENT_CHANGE = Percentage("|pct change|", DIFFERENCE, FIRST, "A change from zero", CHANGE)
PERCENT_ERROR = PERCENT_CHANGE._replace(word="pct error", with_sign=None)
