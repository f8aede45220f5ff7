"""Tells a formula that some release of pctdiff wrote, with any options, from one that a person typed.

This is weaker than a fingerprint, and so is used only where the markers are gone.
"""

import re
from collections.abc import Iterable

from pctdiff.functions.catalog import FUNCTIONS

_TEXT = r'"(?:[^"]|"")*"'
_REFERENCE = r"(?:(?:'(?:[^']|'')+'|\b[\w.]+)!)?\$?\b[A-Z]{1,3}\$?[0-9\0]+(?![\w(])|\#REF!"
_NUMBER = r"[0-9]+\.?[0-9]*(?:E[+-]?[0-9]+)?"
# Such a number stands for a cell that holds text, is a limit on its own, or is a count of values.
_LONE_NUMBER = rf"(?<=[(,])-?{_NUMBER}(?=[,)])|(?<=@=)-?{_NUMBER}|(?<=\)<)[0-9]+(?=,)"
_CALL = r"([A-Z][A-Z0-9.]*)\("
# Each of our formulas first makes sure that the row has its values.
_GUARD = (
    rf"(?:{'|'.join(FUNCTIONS)})\("
    r'|IF\(COUNT\(.*\)<(?:[2-9],|MAX\(2,)|IF\(OR\(.*=",.*="\),",|IF\(COUNTA\(@\),","\)'
    r"|IF\(COUNTA\(.*\)>COUNT\("
    r'|IF\(\(TRIM\(.*\)="\)[+*]\(TRIM\(|LOOKUP\(2,1/'
)
# This stands around a formula that depends on qualifiers, units or the order of the rows.
_WRAPPER = r'(?s)IF\(IFERROR\(NOT\(.*?\),1\),"(?:[^"]|"")*",(.*)\)'
_OUR_FUNCTIONS = {
    *FUNCTIONS, "ABS", "AND", "AVERAGE", "CHAR", "COUNT", "COUNTA", "EXACT", "IF", "IFERROR", "ISERROR",
    "ISLOGICAL", "ISNUMBER", "ISTEXT", "LOOKUP", "MAX", "MID", "MIN", "N", "NOT", "OR", "STDEV",
    "TRIM", "VALUE", "CHOOSE", "MEDIAN",
}  # fmt: skip
_OUR_NUMBERS = {0.0, 0.5, 1.0, 2.0, 3.0, 100.0, 1e-15}


def unwrapped(formula: str) -> str:
    """Returns a formula without the tests of qualifiers, units and order that stand around it."""
    while wrapper := re.fullmatch(_WRAPPER, formula):
        formula = wrapper[1]
    return formula


def has_our_guard(formula: str) -> bool:
    """Returns whether a formula tests its row as ours do."""
    if re.fullmatch(_WRAPPER, formula):
        return True
    outline = _outline(formula)
    first_call = re.match(_CALL, outline)
    opens_as_ours = first_call is not None and first_call[1] in ("IF", "IFERROR", *FUNCTIONS)
    return opens_as_ours and outline.endswith(")") and bool(re.search(_GUARD, outline))


def is_our_handwriting(formula: str, examples: Iterable[str], rule: str) -> bool:
    """Returns whether a formula has our guard, and no function or factor that we would not use.

    `examples` are formulas that the column would get now, and `rule` is the one that it was written for.
    """
    functions = set(_OUR_FUNCTIONS)
    numbers = _OUR_NUMBERS | _numbers(rule) | {number / 100 for number in _numbers(rule)}
    for example in examples:
        functions.update(re.findall(_CALL, _outline(example)))
    inner = unwrapped(formula)
    outline = _outline(inner)
    return (
        (has_our_guard(inner) or outline == '"')
        and functions.issuperset(re.findall(_CALL, outline))
        and numbers.issuperset(_numbers(re.sub(_LONE_NUMBER, "", outline)))
    )


def _outline(formula: str) -> str:
    """Returns a formula with " for each text and @ for each reference."""
    plain = re.sub(_REFERENCE, "@", re.sub(_TEXT, '"', formula).upper())
    return re.sub(r"\s+|_XL\w+\.", "", plain)


def _numbers(text: str) -> set[float]:
    return {float(number) for number in re.findall(_NUMBER, text.upper())}
