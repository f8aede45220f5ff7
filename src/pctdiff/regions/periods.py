"""Tells from their headers which of two columns holds the older values."""

import re

from pctdiff.regions.top_rows import TopRows
from pctdiff.values import dates

_EARLIER = re.compile(
    r"\b(?:prior|previous|prev|last|old|before|budget(?:ed)?|plan(?:ned)?|target|baseline|opening|py|ly"
    r"|expected|accepted|certified|true|reference|nominal|original|primary|forecast)\b"
)
_LATER = re.compile(
    r"\b(?:current|this|new|after|actuals?|closing|cy|ty|measured|found|observed|dup(?:licate)?)\b"
)
_HALF_A_YEAR = 6
_JANUARY = 1
_DECEMBER = 12


def older_first(top: TopRows, pair: tuple[int, int]) -> tuple[int, int]:
    """Returns the two columns with the older first, or as given if their headers do not tell.

    Reports often put this year left of last year, and Actual left of Budget.
    """
    stacked = top.stacked_labels(top.header) if top.header else {}
    first, second = (" ".join(stacked.get(column, ())).casefold().replace("_", " ") for column in pair)
    return (pair[1], pair[0]) if _is_later(first, second) else pair


def _is_later(header: str, other: str) -> bool:
    """Returns whether a header names a later time than another: by year, else by words, else by month."""
    is_month_first = dates.shows_month_first(f"{header} {other}")
    period = dates.period_in(header, is_month_first)
    other_period = dates.period_in(other, is_month_first)
    if period.year and other_period.year and period != other_period:
        return period > other_period
    if _lateness(header) != _lateness(other):
        return _lateness(header) > _lateness(other)
    if not (period.month and other_period.month):
        return False
    # With no year, Jan beside Dec is the next month, but Q1 beside Q4 is the same year's.
    months_later = period.month - other_period.month
    return 0 < months_later < _HALF_A_YEAR or months_later == _JANUARY - _DECEMBER


def _lateness(header: str) -> int:
    """Returns 1 for a word such as "actual", -1 for one such as "budget", and 0 for both or neither."""
    lateness = 0
    if _LATER.search(header):
        lateness += 1
    if _EARLIER.search(header):
        lateness -= 1
    return lateness
