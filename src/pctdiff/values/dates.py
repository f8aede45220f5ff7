"""Knows how spreadsheets count days, reads dates as people type them, and steps back through the calendar."""

import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

DAY_ZERO = datetime(1899, 12, 30)  # of a spreadsheet's serial numbers
LAST_SERIAL = 2_958_465  # 31 December 9999
DAYS_FROM_1900_TO_1904 = 1462  # between the two systems that a workbook may count in
SECONDS_A_DAY = 86_400
_FIRST_DAY = datetime(1900, 3, 1)  # before it, spreadsheets disagree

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
# A pattern for a month's name in full, or as it is usually cut short.
MONTH_NAME = "(?:{})".format("|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)]))

_TIME = r"(?:[ T](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
_YEAR = r"(?P<year>\d{4})"
_NAME = r"(?P<name>[a-z]{3,9})\.?"
_DAY_FORMS = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_TIME}",
    rf"(?P<first>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}{_TIME}",
    rf"(?P<day>\d\d?)[- ]{_NAME}[- ]{_YEAR}{_TIME}",
    rf"{_NAME} (?P<day>\d\d?),? {_YEAR}{_TIME}",
)
_ISO = r"(?a)\d{4}-\d\d-\d\d(?:[ T](?!24)\d\d:\d\d(?::\d\d)?)?"  # the quickest to read

# In a header, a date stands among other words, and may lack its year: "Sales Jan 24", "Q1 actual".
_ISO_IN_HEADER = r"(?P<year>\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d))?"
_NUMBERS_IN_HEADER = r"(?<!\d)(?P<first>\d\d?)[./-](?P<other>\d\d?)[./-](?P<year>(?:19|20)\d\d)"
_YEAR_IN_HEADER = (
    r"(?<!\d)(?P<full>(?:19|20)\d\d)(?!\d)"
    r"|(?:\b(?:fy|cy) ?|'|[a-z]{3}-|\b[qh][1-4][ -]|\b[1-4][qh] ?)(?P<short>\d\d)(?!\d)"
)
_MONTH_IN_HEADER = rf"\b{MONTH_NAME}(?![a-z])"
_DAY_IN_HEADER = r"(?<![\d-])\b(\d\d?)(?:st|nd|rd|th)?\b"
_QUARTER_IN_HEADER = r"\b([1-4])(?:q(?![a-z])|h(?=\d\d))|(?<![a-z])[qh]0?([1-4])(?!\d)"

_LAG = (
    r"(?P<steps>[1-9]\d{0,5}) ?(?P<unit>y(?:ears?|r)?|q(?:uarters?)?|m(?:onths?|o)?|w(?:eeks?)?|d(?:ays?)?|)"
)
_UNIT_NAMES = {"y": "year", "q": "quarter", "m": "month", "w": "week", "d": "day", "": "row"}
_MONTHS_IN = {"y": 12, "q": 3, "m": 1}
_DAYS_IN = {"w": 7, "d": 1}


def serial(moment: datetime) -> float:
    """Returns the number that a spreadsheet stores for a moment, counted from 1900."""
    return (moment - DAY_ZERO) / timedelta(days=1)


def from_serial(days: float) -> datetime:
    """Returns the moment that a spreadsheet's number stands for, to the second."""
    return DAY_ZERO + timedelta(seconds=round(days * SECONDS_A_DAY))


def month_number(name: str) -> int:
    """Returns the number of the month that has this English name or starts so, and 0 for any other word."""
    if len(name) > 2:
        for number, month in enumerate(MONTHS, 1):
            if month.startswith(name.lower()):
                return number
    return 0


class TypedDates(NamedTuple):
    """This is what some texts say, read as a whole."""

    moments: dict[str, datetime]  # without those that are no date
    ambiguous: str | None  # one that may have its day first or its month, where no other tells


class Day(NamedTuple):
    """A day is what one text says. A moment is None where that is no day of the calendar."""

    if_day_first: datetime | None
    if_month_first: datetime | None
    unordered: tuple[int, int] | None = None  # its two numbers, if either may be the month


class Order:
    """Knows whether the day or the month comes first, as all the texts so far say."""

    def __init__(self) -> None:
        self._first_is_day = False
        self._other_is_day = False
        self._has_only_points = True
        self._doubtful: str | None = None

    def add(self, text: str, day: Day) -> None:
        """Takes in what one more text says."""
        if day.unordered:
            first, other = day.unordered
            self._first_is_day |= first > len(MONTHS)
            self._other_is_day |= other > len(MONTHS)
            self._has_only_points &= "." in text
            if first != other and self._doubtful is None:
                self._doubtful = text

    @property
    def day_first(self) -> bool:
        """Returns whether the day comes first. Nobody puts the month first between points."""
        return self._first_is_day or (self._has_only_points and not self._other_is_day)

    @property
    def ambiguous(self) -> str | None:
        """Returns a text that may be read both ways, where the others tell nothing or disagree."""
        return self._doubtful if self.day_first == self._other_is_day else None

    def moment(self, day: Day) -> datetime | None:
        """Returns what a text says in this order."""
        return day.if_day_first if self.day_first else day.if_month_first


def read(texts: Iterable[str]) -> TypedDates:
    """Returns the dates among the texts of one column, all with the day first or all with the month."""
    days = {}
    order = Order()
    for text in texts:
        day = day_in(text)
        if day:
            days[text] = day
            order.add(text, day)
    moments = {}
    for text, day in days.items():
        moment = order.moment(day)
        if moment:
            moments[text] = moment
    return TypedDates(moments, order.ambiguous)


def day_in(text: str) -> Day | None:
    """Returns what a text says, if it has the form of a day with its year."""
    if re.fullmatch(_ISO, text):
        moment = _iso_moment(text)
        return Day(moment, moment)
    for form in _DAY_FORMS:
        match = re.fullmatch(form, text.strip(), re.IGNORECASE)
        if match:
            return _day(match.groupdict())
    return None


def _day(parts: dict[str, str]) -> Day:
    if "first" not in parts:
        moment = _moment(parts)
        return Day(moment, moment)
    first, other = parts["first"], parts["other"]
    return Day(
        if_day_first=_moment(parts | {"day": first, "month": other}),
        if_month_first=_moment(parts | {"day": other, "month": first}),
        unordered=(int(first), int(other)),
    )


def _iso_moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment >= _FIRST_DAY else None


def _moment(parts: dict[str, str]) -> datetime | None:
    """Returns the moment that a form's groups name, or None if the calendar has none such."""
    month = month_number(parts["name"]) if "name" in parts else int(parts["month"])
    hour, minute, second = (int(parts.get(key) or 0) for key in ("hour", "minute", "second"))
    try:
        moment = datetime(int(parts["year"]), month, int(parts["day"]), hour, minute, second)
    except ValueError:
        return None
    return moment if moment >= _FIRST_DAY else None


class Period(NamedTuple):
    """A period has the parts of a date that a header names, and 0 for others. A quarter is its last month."""

    year: int
    month: int
    day: int


def period_in(header: str, is_month_first: bool = False) -> Period:
    """Returns the period that a header names among its other words."""
    text = header.casefold()
    iso = re.search(_ISO_IN_HEADER, text)
    if iso:
        return Period(int(iso["year"]), int(iso["month"]), int(iso["day"] or 0))
    numbers = re.search(_NUMBERS_IN_HEADER, text)
    if numbers:
        month, day = numbers.group("first", "other") if is_month_first else numbers.group("other", "first")
        return Period(int(numbers["year"]), int(month), int(day))

    year = _year_in(text)
    month_name = re.search(_MONTH_IN_HEADER, text)
    if month_name:
        day_number = re.search(_DAY_IN_HEADER, text)
        return Period(year, month_number(month_name[0]), int(day_number[1]) if day_number else 0)
    quarter = re.search(_QUARTER_IN_HEADER, text)
    return Period(year, 3 * int(quarter[1] or quarter[2]) if quarter else 0, 0)


def shows_month_first(text: str) -> bool:
    """Returns whether a text holds a date such as 1/31/2024, whose second number can be no month."""
    return any(int(date["other"]) > len(MONTHS) for date in re.finditer(_NUMBERS_IN_HEADER, text))


def _year_in(text: str) -> int:
    year = re.search(_YEAR_IN_HEADER, text)
    if not year:
        return 0
    return int(year["full"]) if year["full"] else 2000 + int(year["short"])


class Lag(NamedTuple):
    """A lag says how far back a row's partner is."""

    steps: int
    unit: str  # a letter of the calendar's; empty for rows

    @classmethod
    def parse(cls, text: str) -> "Lag | None":
        """Reads a text such as 2, 1y or "3 months", and returns None for any other."""
        form = re.fullmatch(_LAG, text.strip().lower())
        return cls(int(form["steps"]), form["unit"][:1]) if form else None

    def __str__(self) -> str:
        plural = "s" if self.steps > 1 else ""
        return f"{self.steps} {_UNIT_NAMES[self.unit]}{plural}"

    @property
    def months(self) -> int:
        """Returns the lag in months, or 0 if it is in weeks, days or rows."""
        return self.steps * _MONTHS_IN.get(self.unit, 0)

    @property
    def days(self) -> int:
        """Returns the lag in days, or 0 if it is in years, quarters, months or rows."""
        return self.steps * _DAYS_IN.get(self.unit, 0)

    def before(self, day: datetime) -> list[datetime]:
        """Returns the days that count as this far back, the likelier first."""
        try:
            if self.days:
                return [day - timedelta(days=self.days)]
            return _months_before(day, self.months)
        except (ValueError, OverflowError):  # before the calendar starts
            return []


def _months_before(day: datetime, months: int) -> list[datetime]:
    """Returns the earlier month's end for a month's end, and its day of the same number if it has one."""
    year, month_index = divmod(day.year * 12 + day.month - 1 - months, 12)
    month = month_index + 1
    length = monthrange(year, month)[1]
    days = []
    if day.day == monthrange(day.year, day.month)[1]:
        days.append(datetime(year, month, length))
    if day.day <= length:
        days.append(datetime(year, month, day.day))
    return days
