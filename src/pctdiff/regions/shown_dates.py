"""Spells a date as its number format shows it, so that a header can be named as a person sees it."""

import re
from datetime import datetime
from functools import lru_cache

from pctdiff.values.dates import MONTHS
from pctdiff.xlsx import formats

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_TOKEN = re.compile(
    r"""  "(?P<quoted>[^"]*)"
        | \\(?P<escaped>.)
        | (?P<unseen>\[[^\]]*\]|[_*].)   # a locale, a colour, a gap or a filling
        | (?P<field>y+|m+|d+|[a-z])
        | (?P<other>.)""",
    re.IGNORECASE | re.VERBOSE,
)
# A spreadsheet shows these in the way of whoever opens the file.
_SHORT_DATE = formats.BUILT_IN[14]
_SYSTEM_DATE = re.compile(r"\[\$-(?:F800|x-sysdate)\]", re.IGNORECASE)
_USUAL_SHORT_DATES = (
    *("m/d/yyyy", "mm/dd/yyyy", "m/d/yy", "mm/dd/yy", "mm-dd-yy", "yyyy/mm/dd", "yyyy/m/d"),
    *("d/m/yyyy", "dd/mm/yyyy", "d/mm/yyyy", "dd/mm/yy", "dd-mm-yyyy", "d.m.yyyy", "dd.mm.yyyy", "dd.mm.yy"),
)


def shown(moment: datetime, code: str) -> str:
    """Returns a date in a format, in English. It is empty if that depends on the reader, or has a time."""
    if code == _SHORT_DATE or _SYSTEM_DATE.match(code):
        return ""
    return _in_format(moment, code)


def short_dates(moment: datetime) -> set[str]:
    """Returns what a spreadsheet's own short date looks like in the usual countries."""
    return {_in_format(moment, code) for code in _USUAL_SHORT_DATES}


def _in_format(moment: datetime, code: str) -> str:
    try:
        return " ".join(_as_template(code).format_map(_fields(moment)).split())
    except KeyError:  # such as an hour
        return ""


@lru_cache(maxsize=256)
def _as_template(code: str) -> str:
    """Returns a number format as `str.format` takes it: {d}/{mm} for d/mm."""
    pieces = []
    for token in _TOKEN.finditer(code):
        if token["other"] == ";":  # the formats for other values follow
            break
        if token["field"]:
            pieces.append("{" + token["field"].lower() + "}")
        elif not token["unseen"]:
            text = token["quoted"] or token["escaped"] or token["other"] or ""
            pieces.append(text.replace("{", "{{").replace("}", "}}"))
    return "".join(pieces)


def _fields(moment: datetime) -> dict[str, str]:
    """Returns the parts of a date by their codes. A month's initial is none: D must stay column D."""
    month = MONTHS[moment.month - 1].title()
    weekday = _WEEKDAYS[moment.weekday()]
    return {
        "yy": f"{moment.year % 100:02}",
        "yyyy": str(moment.year),
        "m": str(moment.month),
        "mm": f"{moment.month:02}",
        "mmm": month[:3],
        "mmmm": month,
        "d": str(moment.day),
        "dd": f"{moment.day:02}",
        "ddd": weekday[:3],
        "dddd": weekday,
    }
