"""Finds the bids whose totals cannot be compared, since they lack a line that another bid has.

Item     Alder   Birch   Cedar
Chairs    4800    4400    4600
Desks     3000  No bid    2800
Delivery    90      60  Included    which is no gap
Discount  -100                      nor is this
Total     7790    4460    7400      Birch is left out, and Cedar is the lowest
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

from pctdiff.regions.headers import is_quantity
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.totals import is_near
from pctdiff.xlsx.model import Value

_AT_NO_COST = r"(?i)\s*(?:inc(?:l\w*)?|free|foc|n/c|no (?:charge|cost)|waived)\b"
_A_DEDUCTION = r"[^0-9]*[-−(]"
_ROUNDING = 0.01


class BidTotal(NamedTuple):
    """This is a row with each bid's total."""

    lines: range  # the positions of all that it may add up; none for an average
    gaps: dict[int, int]  # for each operand that is incomplete, the position of the first line that it lacks

    def note(self, labels: Sequence[str]) -> str:
        """Returns why some bids are left out, or nothing if none is."""
        names = ", ".join(labels[operand] for operand in self.gaps)
        return f"Incomplete, and so left out: {names}" if names else ""


def bid_totals(region: Region, columns: Sequence[int], *, is_paired: bool) -> dict[int, BidTotal]:
    """Returns each total by its position. In a table that `is_paired`, lines may follow their total."""
    if not region.totals:
        return {}
    bids = _Bids(region, columns)
    totals = {}
    previous = None
    for position in region.totals:
        lines = bids.lines_of(position, previous)
        if is_paired and position == region.totals[-1] and lines:
            lines = range(lines.start, region.body.stop)
        totals[position] = BidTotal(lines, bids.gaps_in(lines))
        previous = position
    return totals


class _Bids:
    """These are the compared columns of a table, each with the lines that it lacks."""

    def __init__(self, region: Region, columns: Sequence[int]) -> None:
        self._series = [region.scan.columns[column] for column in columns]
        self._last_total = region.totals[-1]
        self._lines = sorted(
            set(region.each_position(RowKind.DATA, RowKind.FILTERED)).difference(region.totals)
        )
        self._gaps: list[list[int]] = [[] for _ in columns]
        for position in self._lines:
            cells = [series[position] for series in self._series]
            lacking = [operand for operand, cell in enumerate(cells) if not _is_priced(cell)]
            if lacking and any(map(_is_a_charge, cells)):
                for operand in lacking:
                    self._gaps[operand].append(position)

    def lines_of(self, total: int, previous: int | None) -> range:
        """Returns the rows since the `previous` total, or all above if this one takes in more than those."""
        first = 0 if previous is None else bisect_left(self._lines, previous)
        own = self._lines[first : bisect_left(self._lines, total)]
        if len(own) > 1 and self._is_mean(total, own):
            return range(0)
        if own and previous is not None:
            is_carried_on = total == self._last_total or self._is_sum(total, [previous, *own])
            if self._is_sum(total, own) or not is_carried_on:
                return range(own[0], total)
        return range(self._lines[0] if self._lines else total, total)

    def gaps_in(self, lines: range) -> dict[int, int]:
        """Returns, by operand, the first of these lines that it lacks."""
        firsts = {}
        for operand, gaps in enumerate(self._gaps):
            index = bisect_left(gaps, lines.start)
            if index < len(gaps) and gaps[index] in lines:
                firsts[operand] = gaps[index]
        return firsts

    def _is_sum(self, total: int, rows: Sequence[int]) -> bool:
        each = [series.numbers for series in self._series]
        return all(is_near(own[total], sum(own[row] for row in rows), len(rows)) for own in each)

    def _is_mean(self, total: int, rows: Sequence[int]) -> bool:
        for series in self._series:
            numbers = [cell for row in rows if type(cell := series[row]) is float]
            if numbers and not isclose(series.numbers[total], sum(numbers) / len(numbers), rel_tol=_ROUNDING):
                return False
        return not self._is_sum(total, rows) and any(series.numbers[total] for series in self._series)


def _is_priced(cell: Value) -> bool:
    return is_quantity(cell) or (isinstance(cell, str) and bool(re.match(_AT_NO_COST, cell)))


def _is_a_charge(cell: Value) -> bool:
    """Returns whether a cell adds to a bid's total."""
    if type(cell) is float:
        return cell > 0
    return is_quantity(cell) and not (isinstance(cell, str) and re.match(_A_DEDUCTION, cell))
