"""Takes apart the name of one period: FY 2023/24, Q1 FY24, 2024 JAN, 2024-W05.

What its numbers mean may depend on the rest of the column, which `periods` decides.
"""

import re
import unicodedata
from enum import Enum
from typing import NamedTuple

from pctdiff.values.dates import MONTH_NAME, month_number


class Grain(Enum):
    """A grain says how long a period is. Each value is the most that a year has."""

    YEAR = 1
    HALF = 2
    QUARTER = 4
    MONTH = 12
    WEEK = 53

    @property
    def plural(self) -> str:
        """Returns the word for several such periods."""
        return "halves" if self is Grain.HALF else f"{self.name.lower()}s"


class Written(NamedTuple):
    """These are the parts of a period's name."""

    year: int  # below 100 where the century is left out
    end: int | None = None  # the second number of 2019-20, and also of 2019-03
    grain: Grain = Grain.YEAR
    number: int = 1  # within the year
    is_fiscal: bool = False
    is_bare: bool = False  # it has only a year and an end, which may then be a month
    may_be_a_day: bool = False  # as Jan-24 and 24-Jan may

    @property
    def ends_next_year(self) -> bool:
        """Returns whether the second number is the year after the first."""
        return self.end in (self.year + 1, (self.year + 1) % 100)


_FISCAL = r"fye?|[sat]y|(?:fiscal|financial|school|academic|tax)(?: year)?"
_YEAR = (
    rf"(?:(?P<mark>(?P<fiscal>{_FISCAL})|cy|year)[ -]?)?(?P<apostrophe>')?(?P<year>(?:1[89]|2[01])\d\d|\d\d)"
    r"(?: ?[-/] ?(?P<end>\d{4}|\d\d?))?(?: ?(?P<fiscal_after>fy))?"
)
_GAP = r"[ ,./:_-]{0,3}"
# Where digits would run together, a gap must tell them apart: W1 24, but Q124.
_PARTS = (
    (Grain.QUARTER, r"(?:q|qtr\.?|quarter) ?0?(?P<number>\d)"),
    (Grain.QUARTER, r"(?P<number>\d)(?:q|(?:st|nd|rd|th) (?:qtr\.?|quarter))"),
    (Grain.HALF, r"(?:hy?|s|half|semester) ?0?(?P<number>\d)"),
    (Grain.HALF, r"(?P<number>\d)(?:h|(?:st|nd) half)"),
    (Grain.WEEK, r"(?:w|wk\.?|week|[ck]w) ?(?P<number>\d\d?)(?!\d)"),
    (Grain.MONTH, r"(?:m|p|month|period) ?(?P<number>\d\d?)(?!\d)"),
    (Grain.MONTH, rf"(?P<name>{MONTH_NAME})\.?"),
)
# These are compiled on first use: that takes long, and most runs read no period.
_FORMS = [
    (Grain.YEAR, _YEAR),
    (Grain.MONTH, r"(?P<number>\d\d?)[-/.](?P<year>\d{4})"),
    *((grain, f"{_YEAR}{_GAP}{part}") for grain, part in _PARTS),
    *((grain, f"{part}{_GAP}{_YEAR}") for grain, part in _PARTS),
]
# What says how firm a figure is, as in 2025E and "2023/24 [provisional]".
_STATUS = r"[abefpr]|est\.?|estimated?|provisional|preliminary|revised|actuals?|budget|forecast|note \d+"
_FOOTNOTE = rf"(?:(?<=\d)[abefpr]| (?:{_STATUS})| ?[(\[](?:{_STATUS})[)\]]| ?[*†]+)$"
_PLAIN_MARKS = str.maketrans("‐‑‒–—−’‘", "------''")
_LONGEST = 60


def written(text: str) -> Written | None:
    """Returns the parts of a text that names a period, and None for any other text."""
    if len(text) > _LONGEST:
        return None
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())
    plain = re.sub(_FOOTNOTE, "", plain)
    for grain, form in _FORMS:
        match = re.fullmatch(form, plain)
        period = _from_groups(grain, match.groupdict()) if match else None
        if period and _is_possible(period):
            return period
    return None


def _from_groups(grain: Grain, groups: dict[str, str | None]) -> Written:
    year = int(groups["year"] or 0)
    name = groups.get("name")
    is_fiscal = bool(groups.get("fiscal") or groups.get("fiscal_after"))
    is_marked = is_fiscal or bool(groups.get("mark") or groups.get("apostrophe"))
    end = groups.get("end")
    return Written(
        year=year,
        end=int(end) if end else None,
        grain=grain,
        # In which order the months of a fiscal year go, their names do not say.
        number=_number(groups, takes_names=not (is_fiscal or end)),
        is_fiscal=is_fiscal,
        is_bare=grain is Grain.YEAR and not is_marked,
        may_be_a_day=bool(name) and not is_marked and year < 100,
    )


def _number(groups: dict[str, str | None], *, takes_names: bool) -> int:
    """Returns a period's number within its year, or 0 if that cannot be told."""
    name = groups.get("name")
    if name:
        return month_number(name) if takes_names else 0
    return int(groups.get("number") or 1)


def _is_possible(period: Written) -> bool:
    if not 1 <= period.number <= period.grain.value:
        return False
    if period.is_bare:
        return period.year >= 100 or period.ends_next_year
    return period.end is None or period.ends_next_year
