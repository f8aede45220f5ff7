"""Reads a column of periods as a whole, since one name alone may mean two things.

    2010-11    a school year beside 2011-12 or 2019-20, and a month beside 2010-12
    Jan-24     a month beside Feb-24, and a day beside Jan-25 and Feb-01
    FY99       1999 beside FY00

A period counts as its first day. A fiscal year is put where the calendar's is, which keeps all distances.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from math import gcd
from typing import NamedTuple, TypeAlias

from pctdiff.values.dates import Lag
from pctdiff.values.period_forms import Grain, Written, written

_Column: TypeAlias = Mapping[str, Written]  # by text

_CENTURY = 100
_FIRST_YEAR_OF_1900S = 50  # where a column's years start, if they have two digits
_LONGEST_MONTH = 31
_LEAP_YEAR_DAYS = 366
_WEEK = timedelta(weeks=1)
_FULL_WEEKS = 52
_TEXTS_FOR_A_STRAY = 3  # so many of one kind make one of another kind a slip


class DoubtError(Exception):
    """A column may be read in two ways."""

    def __init__(self, cause: str, way_out: str) -> None:
        """`cause` follows the column's name in a sentence."""
        super().__init__(cause, way_out)
        self.cause = cause
        self.way_out = way_out


class Dated(NamedTuple):
    """Says when a row is."""

    start: datetime
    grain: Grain | None = None  # None for a day


def read_periods(texts: Iterable[str], days: Collection[datetime] = ()) -> dict[str, Dated]:
    """Returns the periods among the texts of one column, in which `days` stand too. May raise DoubtError."""
    parts = {text: written(text) for text in texts}
    named = {text: period for text, period in parts.items() if period}
    column = _with_bare_ends_decided(named, has_other_days=not all(map(may_be_split_year, days)))
    _check_one_calendar(column)
    _check_no_days(column)
    years = full_years({period.year for period in column.values()})
    return {text: Dated(_start(years[period.year], period), period.grain) for text, period in column.items()}


def may_be_split_year(day: datetime) -> bool:
    """Returns whether a day is what a spreadsheet makes of a typed year such as 2010-11."""
    return day.day == 1 and day.month == (day.year + 1) % _CENTURY


def is_split_year(text: str) -> bool:
    """Returns whether a text is a year such as 2019-20, and can be no month."""
    period = written(text)
    return period is not None and period.is_bare and period.ends_next_year and not _may_be_month(period)


def _may_be_month(period: Written) -> bool:
    return period.year >= _CENTURY and 1 <= (period.end or 0) <= Grain.MONTH.value


def _with_bare_ends_decided(column: _Column, *, has_other_days: bool) -> _Column:
    """Returns the column with texts such as 2010-11 all as months or all as years, and without the rest."""
    bare = {text: period for text, period in column.items() if period.is_bare and period.end is not None}
    others = {text: period for text, period in column.items() if text not in bare}
    months = [text for text, period in bare.items() if _may_be_month(period) and not period.ends_next_year]
    no_months = [text for text, period in bare.items() if not _may_be_month(period)]
    if months and no_months:
        are_months = _are_months_with_strays(months, no_months)
    else:
        has_named_months = any(period.grain is Grain.MONTH for period in others.values())
        are_months = bool(months) or (not no_months and (has_other_days or has_named_months))

    if not are_months:
        return others | {text: period for text, period in bare.items() if period.ends_next_year}
    return others | {
        text: Written(period.year, grain=Grain.MONTH, number=period.end or 0)
        for text, period in bare.items()
        if _may_be_month(period)
    }


def _are_months_with_strays(months: Sequence[str], no_months: Sequence[str]) -> bool:
    """Returns True if all but one of the texts are months, and False if all but one are none."""
    if len(no_months) == 1 and len(months) >= _TEXTS_FOR_A_STRAY:
        return True
    if len(months) == 1 and sum(map(is_split_year, no_months)) >= _TEXTS_FOR_A_STRAY:
        return False
    cause = f'holds "{months[0]}", which looks like a month, and "{no_months[0]}", which is none.'
    raise DoubtError(cause, "Write all alike: months as 2024-03, weeks as 2024-W13, years as 2023-24.")


def _check_one_calendar(column: _Column) -> None:
    """Raises DoubtError if periods of one length count their years in different ways."""
    examples: dict[Grain, dict[tuple[bool, bool], str]] = defaultdict(dict)
    for text, period in column.items():
        is_split = period.end is not None
        # FY2023 follows 2022, but Q1 FY23 may come before Q4 2022.
        is_shifted = period.is_fiscal and period.grain is not Grain.YEAR and not is_split
        examples[period.grain].setdefault((is_split, is_shifted), text)
    for by_calendar in examples.values():
        if len(by_calendar) > 1:
            first, second, *_ = by_calendar.values()
            cause = f'holds "{first}" and "{second}", whose years may start in different months.'
            raise DoubtError(cause, "Write all its years in one way.")


def _check_no_days(column: _Column) -> None:
    """Raises DoubtError if texts such as Jan-24 make a more regular series as days than as months."""
    short = {text: period for text, period in column.items() if period.may_be_a_day}
    if not short or not all(1 <= period.year <= _LONGEST_MONTH for period in short.values()):
        return
    months = {period.year * Grain.MONTH.value + period.number for period in short.values()}
    days = {date(2000, period.number, 1).toordinal() + period.year for period in short.values()}
    if _steps_spanned(_unwrapped(days, _LEAP_YEAR_DAYS)) < _steps_spanned(sorted(months)):
        cause = f'holds texts such as "{next(iter(short))}", which look like days without their year.'
        raise DoubtError(cause, "Write days as 2024-03-31, and months as Mar 2024.")


def _steps_spanned(points: Sequence[int]) -> int:
    """Returns how many equal steps it takes to visit all of some ascending points."""
    gaps = [later - earlier for earlier, later in pairwise(points)]
    return sum(gaps) // (gcd(*gaps) or 1)


def _unwrapped(points: Collection[int], cycle: int) -> list[int]:
    """Returns points of a cycle in ascending order, starting after their widest gap: 98, 99, 100, 101."""
    ordered = sorted(points)
    gaps = {later: later - earlier for earlier, later in pairwise([ordered[-1] - cycle, *ordered])}
    first = max(gaps, key=lambda point: gaps[point])
    return sorted(first + (point - first) % cycle for point in ordered)


def full_years(years: Collection[int]) -> dict[int, int]:
    """Returns each year with its century, which is chosen to keep those of two digits close together."""
    full = {year: year for year in years if year >= _CENTURY}
    short = [year for year in years if year < _CENTURY]
    if short:
        in_order = _unwrapped(short, _CENTURY)
        century = 1900 if in_order[0] >= _FIRST_YEAR_OF_1900S else 2000
        full |= {year % _CENTURY: century + year for year in in_order}
    return full


def _start(year: int, period: Written) -> datetime:
    if period.grain is Grain.WEEK:
        return _week_start(year, period.number)
    months_long = Grain.MONTH.value // period.grain.value
    return datetime(year, (period.number - 1) * months_long + 1, 1)


def _week_start(year: int, number: int) -> datetime:
    """Returns a day that stands for a week. It lies in the week's own year, however weeks are counted."""
    return datetime(year, 1, 1) + (number - 1) * _WEEK


def _week_number(start: datetime) -> int:
    return (start - datetime(start.year, 1, 1)) // _WEEK + 1


def can_step(lag: Lag, grain: Grain | None) -> bool:
    """Returns whether a lag leads from one period of this length to another."""
    if grain is None or not lag.unit:
        return True
    if grain is Grain.WEEK:
        return lag.unit == "y" or bool(lag.days and lag.days % _WEEK.days == 0)
    return bool(lag.months) and lag.months * grain.value % Grain.MONTH.value == 0


class Calendar:
    """Steps back among the periods of one column."""

    def __init__(self, periods: Iterable[Dated]) -> None:
        weeks = [period.start for period in periods if period.grain is Grain.WEEK]
        self._long_years = {start.year for start in weeks if _week_number(start) > _FULL_WEEKS}
        # A week 53 that ISO 8601 does not have shows that the weeks are counted in another way.
        self._is_iso = all(_iso_weeks(year) > _FULL_WEEKS for year in self._long_years)

    def before(self, period: Dated, lag: Lag) -> list[datetime]:
        """Returns the starts of the periods that count as this far back, the likelier first."""
        if not can_step(lag, period.grain):
            return []
        if period.grain is not Grain.WEEK:
            return lag.before(period.start)
        year = period.start.year
        number = _week_number(period.start)
        if lag.unit == "y":
            year -= lag.steps
        else:
            number -= lag.days // _WEEK.days
        while number < 1 and year > 1:
            year -= 1
            number += self._weeks_in(year)
        return [_week_start(year, number)] if year > 1 else []

    def _weeks_in(self, year: int) -> int:
        if self._is_iso:
            return _iso_weeks(year)
        return Grain.WEEK.value if year in self._long_years else _FULL_WEEKS


def _iso_weeks(year: int) -> int:
    return date(year, 12, 28).isocalendar().week  # that day is always in the last week
