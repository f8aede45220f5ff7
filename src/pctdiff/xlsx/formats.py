"""What a number format says about its number."""

import re
from functools import lru_cache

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
EAST_ASIAN_DATES = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy/m/d")

_DECORATION = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([$€£¥])|[_*].|\[(?![hms]+\])[^\]]*\]', re.I)


@lru_cache(maxsize=1024)
def _skeleton(code: str) -> str:
    return _DECORATION.sub("", code).partition(";")[0].lower()


def is_date(code: str) -> bool:
    """A date, or a time of day with AM or PM."""
    return any(letter in _skeleton(code) for letter in "dmyhs") and not is_duration(code)


def is_duration(code: str) -> bool:
    """Such as h:mm:ss, mm:ss.0 and [h]:mm."""
    skeleton = _skeleton(code)
    is_clock = any(x in skeleton for x in ("d", "y", "am/pm", "a/p")) or "上午" in code
    return "[" in skeleton or (not is_clock and any(letter in skeleton for letter in "hs"))


def is_percent(code: str) -> bool:
    return "%" in _skeleton(code)


def decimals(code: str) -> int:
    found = re.search(r"\.([0#?]+)", _skeleton(code))
    return len(found[1]) if found else 0


def shown_unit(code: str) -> str:
    """The currency or unit that the format prints beside a positive number."""
    found = _DECORATION.findall(code.partition(";")[0])
    return "".join(map("".join, found)).strip(" ()+-\xa0")


def with_unit(before: str, digits: str, after: str) -> str:
    def literal(text: str) -> str:
        return '"' + text.replace('"', "″") + '"' if text else ""

    return literal(before) + digits + literal(after)
