"""Reads dates in a text file. A column becomes dates only if it holds nothing else, beyond doubt."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from pctdiff.values import dates, periods, quantities
from pctdiff.xlsx.model import DateSerial, Value

_MONTH = re.compile(r"\d{4}-\d\d")
_FORMATS = ("yyyy-mm", "yyyy-mm-dd", "yyyy-mm-dd hh:mm", "yyyy-mm-dd hh:mm:ss")
_MONTHS, _DAYS, _MINUTES, _SECONDS = range(len(_FORMATS))
_REMEMBERED_FIELDS = 4096  # dates repeat, and are slow to parse


class DateSurvey:
    """Finds out whether a column holds dates, and then converts them.

    With `takes_months`, 2024-03 is a date. A column of only 2009-10, 2010-11 and the like stays text.
    """

    def __init__(self, takes_months: bool) -> None:
        self._takes_months = takes_months
        self._order = dates.Order()
        self._precision = _MONTHS
        self._has_date = False
        self._may_be_years = True
        self._fits_day_first = True
        self._fits_month_first = True
        self._seen: set[str] = set()
        self._cached_value = lru_cache(maxsize=_REMEMBERED_FIELDS)(self._value)

    @property
    def is_dates(self) -> bool:
        """Returns whether all the fields so far can be read as dates, and in one way only."""
        fits = self._fits_day_first if self._order.day_first else self._fits_month_first
        return not self._may_be_years and fits and not self._order.ambiguous

    @property
    def number_format(self) -> str:
        """Returns the shortest format that shows each of the dates in full."""
        return _FORMATS[self._precision]

    def add(self, fields: Sequence[str]) -> None:
        """Takes note of the column's next fields."""
        is_ruled_out = not (self._fits_day_first or self._fits_month_first)
        if is_ruled_out or self._seen.issuperset(fields):
            return
        if len(self._seen) > _REMEMBERED_FIELDS:
            self._seen.clear()
        for field in fields:
            if not field or field in self._seen:
                continue
            self._seen.add(field)
            if not self._admit(field):
                self._fits_day_first = False
                self._fits_month_first = False
                self._seen.clear()
                return

    def values(self, fields: Sequence[str]) -> list[Value]:
        """Returns the fields as dates. One that is no date stays text, and an empty one is None."""
        return list(map(self._cached_value, fields))

    def _admit(self, field: str) -> bool:
        """Notes a field, and returns whether it may stand among dates. Below the first date, n/a may."""
        is_month = self._is_month(field)
        day = self._day_in(field)
        moment = (day.if_day_first or day.if_month_first) if day else None
        if not day or not moment:
            return self._has_date and quantities.parse(field) is None
        self._has_date = True
        self._may_be_years &= is_month and periods.may_be_split_year(moment)
        self._order.add(field, day)
        self._fits_day_first &= day.if_day_first is not None
        self._fits_month_first &= day.if_month_first is not None
        if not is_month:
            self._precision = max(self._precision, _precision_of(moment))
        return True

    def _is_month(self, field: str) -> bool:
        return self._takes_months and bool(_MONTH.fullmatch(field))

    def _day_in(self, field: str) -> dates.Day | None:
        return dates.day_in(f"{field}-01" if self._is_month(field) else field)

    def _value(self, field: str) -> Value:
        day = self._day_in(field)
        moment = self._order.moment(day) if day else None
        if moment:
            return DateSerial(dates.serial(moment))
        return field or None


def _precision_of(moment: datetime) -> int:
    if moment.second:
        return _SECONDS
    return _MINUTES if moment.hour or moment.minute else _DAYS
