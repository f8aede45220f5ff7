"""Lab qualifiers: the letters that say what a result is worth."""

import re
from enum import Enum
from functools import lru_cache


class Meaning(Enum):
    USABLE = "the number stands"
    NONDETECT = "not detected"
    REJECTED = "rejected by the lab"
    OVER_RANGE = "above the measuring range, so not that number"


# After a number, only codes that are no unit or currency: not U/L, USD, EUR or RH.
_FIRST_CODE = r"(?:U[JBDEHQR]{0,2}|[JB]U|N?J[BDEHQ]?|B[JDE]?|[DE]J?|R|ND|BDL)[*+-]{0,2}"
AFTER_A_NUMBER = rf"{_FIRST_CODE}(?:[ ,;]+(?:[A-Z][A-Z0-9]?[*+-]?|\*[+-]?))*"
_NONDETECT = re.compile(r"[BJN]?U[B-FH-JL-NQTX-Z]{0,2}|<=?|≤|ND|BDL|BQL|LT")  # not USD, UK or "up"
_REJECTED = re.compile(r"[BJNU]?R[BJ]?|REJ|REJECTED")
_SPELT_OUT = re.compile(r"N\.D|(?:NOT|NON)[ -]?DETECT(?:ED)?")
_A_UNIT = re.compile(r"U/(?:[MD]?L|[KM]?G)\b")
_ASKS_IF_DETECTED = re.compile(r"(non[ _-]?)?detect", re.IGNORECASE)
_YES, _NO = ("y", "yes", "true"), ("n", "no", "false")


@lru_cache(maxsize=1024)
def meaning(text: str, header: str = "") -> Meaning:
    """Under a `header` such as "Detected", the text may be a yes or a no."""
    if (asked := _ASKS_IF_DETECTED.search(header)) and text.strip().lower() in (_YES if asked[1] else _NO):
        return Meaning.NONDETECT
    codes = re.findall(r"[A-Z]+|[<>≤≥]", _A_UNIT.sub("", _SPELT_OUT.sub("ND", text.upper())))
    if any(map(_REJECTED.fullmatch, codes)):
        return Meaning.REJECTED
    if any(map(_NONDETECT.fullmatch, codes)):
        return Meaning.NONDETECT
    return Meaning.OVER_RANGE if {">", "≥", "GT"}.intersection(codes) else Meaning.USABLE


def is_codes(text: str) -> bool:
    return bool(re.fullmatch(AFTER_A_NUMBER, text.strip()))
