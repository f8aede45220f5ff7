"""What a header says of when its column's values are from."""

import re
from typing import NamedTuple

from pctdiff.regions.top_rows import TopRows

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?!\d)|(?:\b(?:fy|cy) ?|'|[a-z]{3}-)(\d\d)(?!\d)")
_ISO = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")
_NUMERIC = re.compile(r"(?<!\d)(\d\d?)[./-](\d\d?)[./-]((?:19|20)\d\d)")
_DAY = re.compile(r"(?<![\d-])\b(\d\d?)(?:st|nd|rd|th)?\b")
_QUARTER = re.compile(r"(?<![a-z])[qh]([1-4])(?!\d)")
_EARLIER = re.compile(
    r"\b(?:prior|previous|prev|last|old|before|budget(?:ed)?|plan(?:ned)?|target|baseline|opening|py|ly"
    r"|expected|accepted|certified|true|reference|nominal|original|primary|forecast)\b"
)
_LATER = re.compile(
    r"\b(?:current|this|new|after|actuals?|closing|cy|ty|measured|found|observed|dup(?:licate)?)\b"
)


class Period(NamedTuple):
    year: int
    month: int
    day: int


def period(header: str, is_month_first: bool = False) -> Period:
    """The year, the month or quarter, and the day that a header names; 0 for what it does not."""
    text = header.casefold()
    if iso := _ISO.search(text):
        return Period(int(iso[1]), int(iso[2]), int(iso[3] or 0))
    if numeric := _NUMERIC.search(text):
        first, second, full_year = map(int, numeric.groups())
        return Period(full_year, first, second) if is_month_first else Period(full_year, second, first)
    year, month, quarter = _YEAR.search(text), _MONTH.search(text), _QUARTER.search(text)
    number = int(year[1] or f"20{year[2]}") if year else 0
    if not month:
        return Period(number, 3 * int(quarter[1]) if quarter else 0, 0)
    day = _DAY.search(text)
    return Period(number, MONTHS.index(month[0][:3]) + 1, int(day[1]) if day else 0)


def older_first(top: TopRows, pair: tuple[int, int]) -> tuple[int, int]:
    """Reports often put this year left of last year, and Actual left of Budget."""
    stacked = top.stacked_labels(top.header) if top.header else {}
    first, second = (" ".join(stacked.get(column, ())).casefold().replace("_", " ") for column in pair)
    is_month_first = any(int(date[2]) > len(MONTHS) for date in _NUMERIC.finditer(f"{first} {second}"))
    when = period(first, is_month_first), period(second, is_month_first)
    if when[0][0] and when[1][0] and when[0] != when[1]:
        is_reversed = when[0] > when[1]
    elif _order(first) != _order(second):
        is_reversed = _order(first) > _order(second)
    else:  # with no year, Jan beside Dec is the next month, but Q1 beside Q4 is the same year's
        months = when[0][1] - when[1][1] if when[0][1] and when[1][1] else 0
        is_reversed = 0 < months < 6 or months == 1 - len(MONTHS)
    return (pair[1], pair[0]) if is_reversed else pair


def _order(header: str) -> int:
    return bool(_LATER.search(header)) - bool(_EARLIER.search(header))
