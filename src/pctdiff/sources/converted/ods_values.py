"""Reads one cell of an .ods, which stores dates and times as text, and beside each number what it shows.

A number format is inferred from what the cell shows, so that it means the same: 20%, $5.00, 5 kg or 0072.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime

from pctdiff.sources.converted.cell_values import error_named, usable_format
from pctdiff.values import dates
from pctdiff.values.cells import NA, Cell
from pctdiff.xlsx.formats import GENERAL, with_unit

_CONTENT_ATTRIBUTES = {
    "office:value-type", "office:value", "office:date-value", "office:time-value",
    "office:string-value", "office:boolean-value", "table:formula",
}  # fmt: skip
_ERROR = re.compile(r"#(?:NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A)|Err:[0-9]+")

_AFTER_FALSE_LEAP_DAY = datetime(1900, 3, 1)  # an .xlsx counts 29 February 1900
_AMOUNT = r"([0-9]+(?:\.[0-9]+)?)"
_ISO_DURATION = re.compile(rf"(-?)P(?:{_AMOUNT}D)?(?:T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?")
_AM_OR_PM = re.compile(r"[AP]\.? ?M\b", re.IGNORECASE)

_PLAIN = re.compile(r"-?[1-9][0-9.,]*|0")
_ZERO_PADDED = re.compile(r"0[0-9]+")
_AROUND_DIGITS = re.compile(r"(\D*)(?:.*\d)(\D*)", re.DOTALL)
_PERCENT_DECIMALS = re.compile(r"[.,]([0-9]+)\s*%")
_NOT_UNIT = " \xa0\u202f()+-−.,"


def has_content(attributes: Mapping[str, str]) -> bool:
    """Returns whether a cell has a value or a formula, and not just a look."""
    return not _CONTENT_ATTRIBUTES.isdisjoint(attributes)


def value_and_format(attributes: Mapping[str, str], paragraphs: Sequence[str]) -> tuple[Cell, str]:
    """Returns a cell's value and its number format. Raises ValueError if its number is none."""
    shown = "\n".join(paragraphs)
    if _is_error(attributes, shown):
        return error_named(shown), GENERAL
    if "office:value" in attributes:
        return float(attributes["office:value"]), _number_format(attributes.get("office:value-type"), shown)
    if "office:date-value" in attributes:
        return _date(attributes["office:date-value"])
    if "office:time-value" in attributes:
        return _time(attributes["office:time-value"], shown)
    is_uncalculated = "table:formula" in attributes and "office:value-type" not in attributes
    if is_uncalculated and not paragraphs:
        return NA, GENERAL
    return _text_or_boolean(attributes, shown), GENERAL


def _is_error(attributes: Mapping[str, str], shown: str) -> bool:
    # Excel marks an error in the standard attribute, LibreOffice in its own, and OpenOffice not at all.
    if "error" in (attributes.get("office:value-type"), attributes.get("calcext:value-type")):
        return True
    return "table:formula" in attributes and bool(_ERROR.fullmatch(shown))


def _text_or_boolean(attributes: Mapping[str, str], shown: str) -> Cell:
    if "office:boolean-value" in attributes:
        return attributes["office:boolean-value"].lower() in ("true", "1")
    if "office:string-value" in attributes:
        return attributes["office:string-value"]
    return shown if attributes.get("office:value-type") == "string" else None


def _date(text: str) -> tuple[Cell, str]:
    """Returns a date as an .xlsx counts it, with its format. One that no calendar has stays text."""
    try:
        moment = datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        return text, GENERAL
    days = dates.serial(moment)
    code = "yyyy-mm-dd" if days.is_integer() else "yyyy-mm-dd hh:mm:ss"
    if moment.year == 1900 and moment < _AFTER_FALSE_LEAP_DAY:
        days -= 1
    return days, code


def _time(text: str, shown: str) -> tuple[Cell, str]:
    """Returns a time such as PT36H00M00S in days, with its format. Only AM or PM makes it a time of day."""
    duration = _ISO_DURATION.fullmatch(text)
    if not duration:
        return text, GENERAL
    sign, *amounts = duration.groups("0")
    days, hours, minutes, seconds = (float(amount) for amount in amounts)
    length = (days * dates.SECONDS_A_DAY + hours * 3600 + minutes * 60 + seconds) / dates.SECONDS_A_DAY
    code = "h:mm:ss AM/PM" if _AM_OR_PM.search(shown) else "[h]:mm:ss"
    return (-length if sign else length), code


def _number_format(value_type: str | None, shown: str) -> str:
    if value_type == "percentage":
        decimals = _PERCENT_DECIMALS.search(shown)
        return usable_format(f"0.{'0' * len(decimals[1])}%") if decimals else "0%"
    if _ZERO_PADDED.fullmatch(shown):
        return usable_format("0" * len(shown))
    digits = "#,##0.00" if value_type == "currency" else GENERAL
    if _PLAIN.fullmatch(shown):
        return digits
    around = _AROUND_DIGITS.fullmatch(shown)
    if not around:
        return digits
    unit_before = around[1].strip(_NOT_UNIT)
    unit_after = around[2].strip(_NOT_UNIT)
    return usable_format(with_unit(unit_before, digits, f" {unit_after}" if unit_after else ""))
