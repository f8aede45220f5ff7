"""Dates as people type them, and steps back through the calendar."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple, TypeVar

_Said = TypeVar("_Said")

MONTHS = (
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
)
MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
SECONDS_A_DAY = 86_400
DAY_ZERO = datetime(1899, 12, 30)  # of a spreadsheet's serial numbers
_DAY = timedelta(days=1)
_FIRST_DAY = datetime(1900, 3, 1)  # before it, spreadsheets disagree
_TIME = r"(?:[ T](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
_YEAR, _NAME = r"(?P<year>\d{4})", r"(?P<name>[a-z]{3,9})\.?"
_DAYS = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_TIME}",
    rf"(?P<first>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}{_TIME}",
    rf"(?P<day>\d\d?)[- ]{_NAME}[- ]{_YEAR}{_TIME}",
    rf"{_NAME} (?P<day>\d\d?),? {_YEAR}{_TIME}",
)
_PERIODS = (
    rf"{_YEAR}[-/m](?P<month>\d\d?)",
    rf"(?P<month>\d\d?)[-/.]{_YEAR}",
    rf"{_NAME}[- ]{_YEAR}",
    rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[- /]?{_YEAR}",
    rf"(?:fy ?)?{_YEAR}",
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T](?!24)\d\d:\d\d(?::\d\d)?)?", re.ASCII)  # the quickest to read
_LAG = re.compile(
    r"([1-9]\d{0,5}) ?(?:(y)(?:ears?|r)?|(q)(?:uarters?)?|(m)(?:onths?|o)?|(w)(?:eeks?)?|(d)(?:ays?)?)?"
)
_UNITS = {"y": "year", "q": "quarter", "m": "month", "w": "week", "d": "day", "": "row"}
_IN_MONTHS, _IN_DAYS = {"y": 12, "q": 3, "m": 1}, {"w": 7, "d": 1}


class Typed(NamedTuple):
    """What some texts say, read as a whole."""

    moments: dict[str, datetime]  # without those that are no date
    ambiguous: str | None  # one that may have its day first or its month, where no other tells


class Day(NamedTuple):
    """What one text says. None where that is no day of the calendar."""

    if_day_first: datetime | None
    if_month_first: datetime | None
    unordered: tuple[int, int] | None = None  # its two numbers, if either may be the month


class Order:
    """Whether the day or the month comes first, as all the texts so far say."""

    def __init__(self) -> None:
        self._first_is_day = self._other_is_day = False
        self._has_only_points = True
        self._doubtful: str | None = None

    def add(self, text: str, day: Day) -> None:
        if day.unordered:
            first, other = day.unordered
            self._first_is_day |= first > len(MONTHS)
            self._other_is_day |= other > len(MONTHS)
            self._has_only_points &= "." in text
            if first != other and self._doubtful is None:
                self._doubtful = text

    @property
    def day_first(self) -> bool:
        """Nobody puts the month first between points."""
        return self._first_is_day or (self._has_only_points and not self._other_is_day)

    @property
    def ambiguous(self) -> str | None:
        return self._doubtful if self.day_first == self._other_is_day else None

    def moment(self, day: Day) -> datetime | None:
        return day.if_day_first if self.day_first else day.if_month_first


def read(texts: Iterable[str], *, periods: bool) -> Typed:
    days, order = {text: day for text in texts if (day := day_in(text, periods=periods))}, Order()
    for text, day in days.items():
        order.add(text, day)
    return Typed(
        {text: moment for text, day in days.items() if (moment := order.moment(day))}, order.ambiguous
    )


def day_in(text: str, *, periods: bool) -> Day | None:
    """With `periods`, a month, a quarter or a year counts as its first day."""
    if _ISO.fullmatch(text):
        moment = _valid(datetime.fromisoformat, text)
        return Day(moment, moment)
    found = next(filter(None, (form.fullmatch(text.strip()) for form in _forms(periods))), None)
    if not found:
        return None
    part = found.groupdict()
    if "first" not in part:
        moment = _valid(_moment, part)
        return Day(moment, moment)
    first, other = part["first"], part["other"]
    return Day(
        _valid(_moment, part | {"day": first, "month": other}),
        _valid(_moment, part | {"day": other, "month": first}),
        (int(first), int(other)),
    )


def month_number(name: str) -> int:
    """Of an English month's name or its start; 0 for any other word."""
    return next(
        (n for n, month in enumerate(MONTHS, 1) if len(name) > 2 and month.startswith(name.lower())), 0
    )


def serial(moment: datetime) -> float:
    return (moment - DAY_ZERO) / _DAY


@cache
def _forms(periods: bool) -> list[re.Pattern[str]]:
    return [re.compile(form, re.IGNORECASE) for form in (*_DAYS, *(_PERIODS if periods else ()))]


def _valid(moment_of: Callable[[_Said], datetime], said: _Said) -> datetime | None:
    try:
        moment = moment_of(said)
    except ValueError:
        return None
    return moment if moment >= _FIRST_DAY else None


def _moment(part: dict[str, str]) -> datetime:
    month = month_number(part["name"]) if "name" in part else int(part.get("month", 1))
    month = 3 * int(part["quarter"]) - 2 if "quarter" in part else month
    hour, minute, second = (int(part.get(key) or 0) for key in ("hour", "minute", "second"))
    return datetime(int(part["year"]), month, int(part.get("day", 1)), hour, minute, second)


class Lag(NamedTuple):
    """How far back a row's partner is."""

    steps: int
    unit: str  # a letter of the calendar's; empty for rows

    @classmethod
    def parse(cls, text: str) -> "Lag | None":
        found = _LAG.fullmatch(text.strip().lower())
        return cls(int(found[1]), "".join(found.groups("")[1:])) if found else None

    def __str__(self) -> str:
        return f"{self.steps} {_UNITS[self.unit]}{'s' if self.steps > 1 else ''}"

    def before(self, day: datetime) -> list[datetime]:
        """The days that count as this far back, the likelier first: a month's end has the earlier month's."""
        with suppress(ValueError, OverflowError):
            if self.unit in _IN_DAYS:
                return [day - timedelta(days=self.steps * _IN_DAYS[self.unit])]
            year, month = divmod(day.year * 12 + day.month - 1 - self.steps * _IN_MONTHS[self.unit], 12)
            last, is_end = monthrange(year, month + 1)[1], day.day == monthrange(day.year, day.month)[1]
            days = [*([last] if is_end else []), *([day.day] if day.day <= last else [])]
            return [datetime(year, month + 1, number) for number in days]
        return []
