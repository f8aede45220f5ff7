"""The numbers of an .ods. It stores dates and times as text, and beside each number what the cell shows."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from pctdiff.sources.converted.survey import usable_format
from pctdiff.xlsx import formats

_DATE, _MOMENT, _CLOCK, _DURATION = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "h:mm:ss AM/PM", "[h]:mm:ss"
_DAY = timedelta(days=1)
_DAY_ZERO = datetime(1899, 12, 30)
_AFTER_FALSE_LEAP_DAY = datetime(1900, 3, 1)  # an .xlsx counts 29 February 1900
_AMOUNT = r"([0-9]+(?:\.[0-9]+)?)"
_ISO_DURATION = re.compile(rf"(-?)P(?:{_AMOUNT}D)?(?:T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?")
_UNIT_SECONDS = (86_400, 3_600, 60, 1)
_PLAIN = re.compile(r"-?[1-9][0-9.,]*|0")
_PADDED = re.compile(r"0[0-9]+")
_AROUND_DIGITS = re.compile(r"(\D*)(?:.*\d)(\D*)", re.DOTALL)
_PERCENT_DECIMALS = re.compile(r"[.,]([0-9]+)\s*%")
_NOT_UNIT = " \xa0\u202f()+-−.,"


def number_format(cell: Mapping[str, str], shown: str) -> str:
    """One that means what the cell's own means: 20%, $5.00, 5 kg, 0072, a date or a duration."""
    kind = cell.get("office:value-type")
    if "office:date-value" in cell:
        return _MOMENT if cell["office:date-value"][10:].strip("T0:.Z") else _DATE
    if "office:time-value" in cell:
        return _CLOCK if re.search(r"[AP]\.? ?M\b", shown, re.I) else _DURATION
    if kind == "percentage":
        decimals = _PERCENT_DECIMALS.search(shown)
        return usable_format(f"0.{'0' * len(decimals[1])}%") if decimals else "0%"
    if _PADDED.fullmatch(shown):
        return usable_format("0" * len(shown))
    digits = "#,##0.00" if kind == "currency" else formats.GENERAL
    if _PLAIN.fullmatch(shown) or not (around := _AROUND_DIGITS.fullmatch(shown)):
        return digits
    before, after = around[1].strip(_NOT_UNIT), around[2].strip(_NOT_UNIT)
    return usable_format(formats.with_unit(before, digits, after and f" {after}"))


def days(value: date | time | timedelta | str) -> float | None:
    """A date as an .xlsx counts it, or a time. calamine leaves one of a day or more as text: PT36H00M00S."""
    if isinstance(value, str):
        if not (found := _ISO_DURATION.fullmatch(value)):
            return None
        amounts = zip(found.groups("0")[1:], _UNIT_SECONDS, strict=True)
        length = sum(float(amount) * unit for amount, unit in amounts) / _DAY.total_seconds()
        return -length if found[1] else length
    if isinstance(value, timedelta):
        return value / _DAY
    if isinstance(value, time):
        return (datetime.combine(_DAY_ZERO, value) - _DAY_ZERO) / _DAY
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    count = (moment - _DAY_ZERO) / _DAY
    return count - 1 if moment.year == 1900 and moment < _AFTER_FALSE_LEAP_DAY else count
