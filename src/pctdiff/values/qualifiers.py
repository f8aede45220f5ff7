"""Reads lab qualifiers, the letters that say what a result is worth."""

import re
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache

from pctdiff.values.units import BARE, Unit, clash, is_known, stated


class Meaning(Enum):
    """A meaning is what qualifiers make of a result. The values are words for a message."""

    USABLE = "the number stands"
    NONDETECT = "not detected"
    REJECTED = "rejected by the lab"
    OVER_RANGE = "above the measuring range, so not that number"


# After a number, only codes that are no unit or currency: not U/L, USD, EUR or RH.
_FIRST_CODE = r"(?:U[JBDEHQR]{0,2}|[JB]U|N?J[BDEHQ]?|B[JDE]?|[DE]J?|R|ND|BDL)[*+-]{0,2}"
AFTER_A_NUMBER = rf"{_FIRST_CODE}(?:[ ,;]+(?:[A-Z][A-Z0-9]?[*+-]?|\*[+-]?))*"
_NONDETECT = r"[BJN]?U[B-FH-JL-NQTX-Z]{0,2}|<=?|≤|ND|BDL|BQL|LT"  # not USD, UK or "up"
_REJECTED = r"[BJNU]?R[BJ]?|REJ|REJECTED"
_OVER_RANGE = (">", "≥", "GT")
_SPELT_OUT = r"N\.D|(?:NOT|NON)[ -]?DETECT(?:ED)?"
_A_LIMIT = r"(?:limit|detect|quanti|report|range|[lm]?(?:o[dq]|dl|rl|ql)\b)"
_UNDER_A_LIMIT = rf"(?i)\b(?:below|less than)\b.*\b{_A_LIMIT}|not quanti|undetected"
_OVER_A_LIMIT = r"(?i)\b(?:above|greater than|over)\b.*\b(?:quanti|range|operating|upper)"
_DETECTED = r"(?i)detect(?:ed)?|present|quantified|estimated|not reported"
_SIGN = r"[<>]?=|[<>≤≥]"
_UNMISTAKABLE = r"ND|BDL|UJ.*|J[+-]"
_A_UNIT = r"U/(?:[MD]?L|[KM]?G)\b"
_ASKS_IF_DETECTED = r"(?i)(?P<negated>non[ _-]?)?detect"
_YES = ("y", "yes", "true")
_NO = ("n", "no", "false")

# The codes that are also symbols of units, each with the other units of the same quantity.
_ENERGY = r"(?i)[kmgtpμn]?(?:j|joules?|cal|calories?|w ?h|ev)|m*btu|therms?|ergs?"
_OF_THE_SAME_QUANTITY = {
    "J": _ENERGY,
    "EJ": _ENERGY,
    "B": r"(?i)[kmgtp]i?b|[kmgt]?(?:bytes?|bits?)",
    "D": r"(?i)h|hrs?|hours?|wks?|weeks?|months?|yrs?|years?",
    "H": r"(?i)[mμnp]H|s|secs?|seconds?|mins?|minutes?|d|days?|wks?|weeks?",
    "P": r"[cm]P|m?Pa[ ·.]?s",
    "U": r"(?i)[kmμ]u|[kmμ]?iu",
    "E": r"[mμ]E",
}
_LAB_UNIT = r"""(?ix)
    (?!.?[jb]/).+?(?:/|\ per\ )(?!(?:s|h|hr|min)$).+   # mg/L and μS/cm, but not kJ/kg or km/h
    |(?:(?:mc|[mμunp])?g|[mμunp]?(?:mol|eq)|(?-i:[mμunp]?M)|[mμunp]?(?:bq|ci)|[mμu](?:s|mhos?)|mv|pp[mbt]v?
      |[nf][tn]u|cfu|mpn|p?cu|s\.?u\.?|ph|(?:std\.?\ |standard\ )?units?|percent|(?:°|deg\.?\ ?)[cf])(?:\ .*)?
    |(?:wt\.?\ ?)?[%‰].*"""


_COUNTS = r"(?i)ea(?:ch)?|pcs?|pieces?|box(?:es)?|packs?|cases?|dozen|ph units?|litres?|liters?"
_OVER_A_SLASH = (
    "#",
    "col",
    "count",
    "org",
    "umho",
    "umhos",
    "μmhos",
    "us",
    "ms",
    "pci",
    "meq",
    "copies",
    "cells",
)
_LONGEST_DIVISOR = 20


@lru_cache(maxsize=1024)
def meaning(text: str, header: str = "") -> Meaning:
    """Returns what some qualifiers mean. Under a header such as "Detected", they may be a yes or a no."""
    question = re.search(_ASKS_IF_DETECTED, header)
    if question and text.strip().lower() in (_YES if question["negated"] else _NO):
        return Meaning.NONDETECT
    if re.search(_UNDER_A_LIMIT, text):
        return Meaning.NONDETECT
    if re.search(_OVER_A_LIMIT, text):
        return Meaning.OVER_RANGE
    abbreviated = re.sub(_SPELT_OUT, "ND", text.upper())
    codes = re.findall(r"[A-Z]+|[<>≤≥]", re.sub(_A_UNIT, "", abbreviated))
    if any(re.fullmatch(_REJECTED, code) for code in codes):
        return Meaning.REJECTED
    if any(re.fullmatch(_NONDETECT, code) for code in codes):
        return Meaning.NONDETECT
    if any(code in _OVER_RANGE for code in codes):
        return Meaning.OVER_RANGE
    return Meaning.USABLE


def is_codes(text: str) -> bool:
    """Returns whether a text is nothing but qualifiers, such as may follow a number."""
    return bool(re.fullmatch(AFTER_A_NUMBER, text.strip()))


def is_sign(text: str) -> bool:
    return bool(re.fullmatch(_SIGN, text.strip()))


def is_unmistakable(code: str) -> bool:
    """Returns whether a lab code is no grade, compass point or sample type as well."""
    return is_sign(code) or bool(re.fullmatch(_UNMISTAKABLE, code))


def is_detection_phrase(text: str) -> bool:
    """Returns whether a text says in words if a result was detected, as "Present Below Limit" does."""
    patterns = (_UNDER_A_LIMIT, _OVER_A_LIMIT)
    is_spelt_out = re.fullmatch(_SPELT_OUT, text.strip().upper()) or re.fullmatch(_DETECTED, text.strip())
    return bool(is_spelt_out) or any(re.search(pattern, text) for pattern in patterns)


def is_unit(text: str) -> bool:
    """Returns whether a cell of a column that may be of anything holds a unit or a currency."""
    name = stated(text).name
    if is_known(text) or re.fullmatch(_COUNTS, name):
        return True
    top, slash, bottom = name.partition("/")
    if slash:  # and not N/A, a date or Soil/Water
        return top.strip().casefold() in _OVER_A_SLASH or (
            is_known(top.lower()) and len(bottom) <= _LONGEST_DIVISOR
        )
    is_a_code = len(name) <= 2 and name.isalpha() and name.isupper()  # US and MS are no siemens
    return not is_a_code and bool(re.fullmatch(_LAB_UNIT, name))


def as_unit(code: str, typed: Iterable[Unit], in_sheet: Iterable[Unit]) -> Unit:
    """Returns the unit that the code after a bare number stands for, or BARE if it is a qualifier.

    `typed` are the units in the row's cells, and `in_sheet` those in its headers and unit columns.

    100 J   120         a qualifier
    100 J   120 mg/L    a qualifier: labs report in that unit
    100 J   120 cal     joules, as beside any unit that is no lab's
    100 J   120         joules, if the columns are said to be in kcal, which measures the same
    """
    same_quantity = _OF_THE_SAME_QUANTITY.get(code)
    if same_quantity is None:
        return BARE
    unit = Unit(name=code, after=f" {code}")
    if any(other != BARE and not _is_lab_unit(other) for other in typed):
        return unit
    if any(clash(unit, other) and re.fullmatch(same_quantity, other.name) for other in in_sheet):
        return unit
    return BARE


def _is_lab_unit(unit: Unit) -> bool:
    return not unit.currency and bool(re.fullmatch(_LAB_UNIT, unit.name))
