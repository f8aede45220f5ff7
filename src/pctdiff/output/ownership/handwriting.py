"""Tells a formula that some release of pctdiff wrote, with any options, from one that a person typed.

This is weaker than a fingerprint, and so is used only where the markers are gone.
"""

import re
from collections.abc import Iterable

from pctdiff.functions.catalog import FUNCTIONS

_TEXT = re.compile(r'"(?:[^"]|"")*"')
_REFERENCE = re.compile(r"(?:(?:'(?:[^']|'')+'|\b[\w.]+)!)?\$?\b[A-Z]{1,3}\$?[0-9\0]+(?![\w(])|\#REF!")
_NUMBER = r"[0-9]+\.?[0-9]*(?:E[+-]?[0-9]+)?"
# Such a number stands for a cell that holds text, or is a limit on its own.
_LONE_NUMBER = re.compile(rf"(?<=[(,])-?{_NUMBER}(?=[,)])|(?<=@=)-?{_NUMBER}")
_CALL = re.compile(r"([A-Z][A-Z0-9.]*)\(")
# Each of our formulas first makes sure that the row has its values.
_GUARD = re.compile(
    rf"(?:{'|'.join(FUNCTIONS)})\("
    r'|IF\(COUNT\(.*\)<(?:[2-9],|MAX\(2,)|IF\(OR\(.*=",.*="\),",|IF\(COUNTA\(@\),","\)'
    r'|IF\(\(TRIM\(.*\)="\)[+*]\(TRIM\(|LOOKUP\(2,1/'
)
_OUR_FUNCTIONS = {
    *FUNCTIONS, "ABS", "AND", "AVERAGE", "CHAR", "COUNT", "COUNTA", "EXACT", "IF", "IFERROR", "ISERROR",
    "ISLOGICAL", "ISNUMBER", "ISTEXT", "LOOKUP", "MAX", "MID", "MIN", "N", "NOT", "OR", "STDEV",
    "TRIM", "VALUE",
}  # fmt: skip
_OUR_NUMBERS = {0.0, 1.0, 2.0, 3.0, 100.0, 1e-15}


def has_our_guard(formula: str) -> bool:
    """Returns whether a formula tests its row as ours do."""
    outline = _outline(formula)
    first_call = _CALL.match(outline)
    opens_as_ours = first_call is not None and first_call[1] in ("IF", "IFERROR", *FUNCTIONS)
    return opens_as_ours and outline.endswith(")") and bool(_GUARD.search(outline))


def is_our_handwriting(formula: str, examples: Iterable[str], rule: str) -> bool:
    """Returns whether a formula has our guard, and no function or factor that we would not use.

    `examples` are formulas that the column would get now, and `rule` is the one that it was written for.
    """
    functions = set(_OUR_FUNCTIONS)
    numbers = _OUR_NUMBERS | _numbers(rule) | {number / 100 for number in _numbers(rule)}
    for example in examples:
        functions.update(_CALL.findall(_outline(example)))
    outline = _outline(formula)
    return (
        has_our_guard(formula)
        and functions.issuperset(_CALL.findall(outline))
        and numbers.issuperset(_numbers(_LONE_NUMBER.sub("", outline)))
    )


def _outline(formula: str) -> str:
    """Returns a formula with " for each text and @ for each reference."""
    plain = _REFERENCE.sub("@", _TEXT.sub('"', formula).upper())
    return re.sub(r"\s+|_XL\w+\.", "", plain)


def _numbers(text: str) -> set[float]:
    return {float(number) for number in re.findall(_NUMBER, text.upper())}
