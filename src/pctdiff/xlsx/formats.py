"""What a number format says about its number."""

import re
from functools import lru_cache

from pctdiff.xlsx import markup, size_caps

GENERAL = "General"
FIRST_CUSTOM_ID = 164

# The ids that the standard fixes. Those that follow the reader's locale have their US form here.
BUILT_IN = {
    0: GENERAL, 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
    5: '"$"#,##0_);("$"#,##0)', 6: '"$"#,##0_);[Red]("$"#,##0)',
    7: '"$"#,##0.00_);("$"#,##0.00)', 8: '"$"#,##0.00_);[Red]("$"#,##0.00)',
    9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
    14: "mm-dd-yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
    20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm",
    37: "#,##0_);(#,##0)", 38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)", 40: "#,##0.00_);[Red](#,##0.00)",
    41: r'_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)',
    42: r'_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)',
    43: r'_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)',
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    45: "mm:ss", 46: "[h]:mm:ss", 47: "mmss.0", 48: "##0.0E+0", 49: "@",
}  # fmt: skip
BUILT_IN_IDS = {code: number for number, code in BUILT_IN.items()}
LOCALE_BOUND_IDS = frozenset([5, 6, 7, 8, 41, 42, 43, 44])  # money, in the currency of whoever reads it
EAST_ASIAN_DATES = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy/m/d")

# All that does not stand for a part of the number. The groups hold what of it is printed.
_DECORATION = re.compile(
    r"""  "([^"]*)"               # quoted text
        | \\(.)                   # an escaped character
        | \[\$([^\]-]*)[^\]]*\]   # a currency, with its locale
        | ([$€£¥])
        | [_*].                   # a gap or a filling
        | \[(?![hms]+\])[^\]]*\]  # a colour or a condition, but not elapsed time""",
    re.IGNORECASE | re.VERBOSE,
)


def is_date(code: str) -> bool:
    """Tells whether the format shows a date, or a time of day with AM or PM."""
    return any(letter in _placeholders(code) for letter in "dmyhs") and not is_duration(code)


@lru_cache(maxsize=1024)  # the caches of this module save a long report a tenth
def is_duration(code: str) -> bool:
    """Tells whether the format shows a length of time, as h:mm:ss, mm:ss.0 and [h]:mm do."""
    placeholders = _placeholders(code)
    if "[" in placeholders:
        return True
    is_moment = any(mark in placeholders for mark in ("d", "y", "am/pm", "a/p")) or "上午" in code
    return not is_moment and any(letter in placeholders for letter in "hs")


def is_percent(code: str) -> bool:
    return "%" in _placeholders(code)


@lru_cache(maxsize=1024)
def decimals(code: str) -> int:
    """Returns the number of decimals that the format shows at most."""
    fraction = re.search(r"\.([0#?]+)", _placeholders(code))
    return len(fraction[1]) if fraction else 0


def shown_unit(code: str) -> str:
    """Returns the currency or unit that the format prints beside a positive number."""
    decorations = _DECORATION.findall(code.partition(";")[0])
    return "".join("".join(printed) for printed in decorations).strip(" ()+-\xa0")


def with_unit(before: str, digits: str, after: str) -> str:
    """Returns a format that prints these texts around a number in the format `digits`."""
    return _quoted(before) + digits + _quoted(after)


def has_room(code: str, custom_formats: int) -> bool:
    """Tells whether Excel takes this code in a workbook that already has so many formats of its own."""
    return custom_formats < size_caps.NUMBER_FORMATS and markup.stored_length(code) <= size_caps.FORMAT_LENGTH


def nearest_built_in(code: str) -> str:
    """Returns a built-in format that shows the same kind of value, without its unit."""
    if is_duration(code):
        return "[h]:mm:ss"
    if is_date(code):
        return "m/d/yy h:mm" if "h" in _placeholders(code) else "mm-dd-yy"
    if is_percent(code):
        return "0.00%"
    return "#,##0.00" if decimals(code) in (1, 2) else GENERAL


@lru_cache(maxsize=1024)
def _placeholders(code: str) -> str:
    """Returns the format for a positive number, in lower case and without its decoration."""
    return _DECORATION.sub("", code).partition(";")[0].lower()


def _quoted(text: str) -> str:
    if not text:
        return ""
    return '"' + text.replace('"', "″") + '"'
