"""Dates in the fields of a text file. A column becomes dates only if it holds nothing else, beyond doubt."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pctdiff.values import dates, quantities
from pctdiff.xlsx.model import DateSerial, Value

_MONTH = re.compile(r"\d{4}-\d\d")
_FORMATS = ("yyyy-mm", "yyyy-mm-dd", "yyyy-mm-dd hh:mm", "yyyy-mm-dd hh:mm:ss")
_MONTHS, _DAYS, _MINUTES, _SECONDS = range(len(_FORMATS))
_REMEMBERED = 4096


class DateSurvey:
    """With `periods`, 2024-03 is a date."""

    def __init__(self, periods: bool) -> None:
        self._periods, self._order, self._precision = periods, dates.Order(), _MONTHS
        self._has_date = False
        self._fits_day_first = self._fits_month_first = True
        self._seen: set[str] = set()
        self._value = lru_cache(maxsize=_REMEMBERED)(self._value_of)

    @property
    def is_dates(self) -> bool:
        fits = self._fits_day_first if self._order.day_first else self._fits_month_first
        return self._has_date and fits and not self._order.ambiguous

    @property
    def number_format(self) -> str:
        return _FORMATS[self._precision]

    def add(self, fields: Sequence[str]) -> None:
        if not (self._fits_day_first or self._fits_month_first) or self._seen.issuperset(fields):
            return
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        for field in fields:
            if field and field not in self._seen:
                self._seen.add(field)
                if not self._note(field):
                    self._fits_day_first = self._fits_month_first = False
                    self._seen.clear()
                    return

    def values(self, fields: Sequence[str]) -> list[Value]:
        return list(map(self._value, fields))

    def _note(self, field: str) -> bool:
        """Whether it may stand among dates. A mark such as n/a may, below the first."""
        is_month = self._periods and bool(_MONTH.fullmatch(field))
        day = dates.day_in(field, periods=is_month)
        if not day or not (moment := day.if_day_first or day.if_month_first):
            return self._has_date and quantities.parse(field) is None
        self._has_date = True
        self._order.add(field, day)
        self._fits_day_first &= day.if_day_first is not None
        self._fits_month_first &= day.if_month_first is not None
        if not is_month:
            own = _SECONDS if moment.second else _MINUTES if moment.hour or moment.minute else _DAYS
            self._precision = max(self._precision, own)
        return True

    def _value_of(self, field: str) -> Value:
        day = dates.day_in(field, periods=self._periods)
        moment = day and self._order.moment(day)
        return DateSerial(dates.serial(moment)) if moment else field or None
