"""Fingerprints are short proofs of what was written: a formula, a header, or a set of constants.

Markers store them, so none may ever change for what a release has written.
"""

import re
import zlib
from collections.abc import Iterable

from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import column_number

_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"]|"")*")"""
    r"""|(?P<sheet>(?:'(?:[^']|'')+'|\b[\w.]+)!(?=[$A-Z#]))?(?P<cell>\$?\b(?P<column>[A-Z]{1,3})\$?[0-9\0]+(?![\w(])|\#REF!)"""
    r"|(?P<number>\b[0-9]+\.?[0-9]*(?:E[+-]?[0-9]+)?)|\s+|%|_XL\w+\.",
)
_TEXT = r'(?:"|\((?:"|CHAR\([0-9]+\))(?:&(?:"|CHAR\([0-9]+\)))*\))'
_VALUE = rf"(?:{_TEXT}|-?[0-9.]+(?:e[+-][0-9]+)?|#NUM!|TRUE|FALSE)"
_TEST = rf"(?:(?:@|TRIM\(@\))={_VALUE}|IS(?:LOGICAL|ERROR|NUMBER|TEXT)\(@\)|NOT\(EXACT\(@,@\)\))"
_TESTS = rf"(?:{_TEST}|AND\((?:(?:{_TEST}|AND\((?:{_TEST},?)+\)),?)+\))"
_MARK = re.compile(rf"-\({_TEST}\)")  # among several values, an n/a that is not counted
_TERM = re.compile(rf"IF\({_TESTS},(?:{_VALUE}|@/2),@\)|IF\(ISNUMBER\(@\),@\*100,@\)")
_ZERO = re.compile(r'IF\(AND\(@=",COUNT\(@(?:,@)?\)\),0,@\)')  # a blank that counts as 0
_OVERRIDE = re.compile(rf"IF\((?:IFERROR\()?{_TESTS}(?:,0\))?,{_VALUE},(.*)\)")  # releases had no IFERROR
_GUARD = re.compile(r'IF\(IFERROR\(NOT\(.*?\),1\),",(.*)\)')


def fingerprint(formula: str) -> str:
    """Returns the same for every row's form of one formula, wherever its cells move and whoever saves it."""
    form = _TOKEN.sub(_without_particulars, formula.upper())
    while guard := _GUARD.fullmatch(form):
        form = guard[1]
    form = _MARK.sub("", _without_terms(form))
    override = _OVERRIDE.fullmatch(form)
    return crc(override[1] if override else form)


def _without_particulars(token: re.Match[str]) -> str:
    """Returns one sign for any text, another for any reference, and a number in one spelling."""
    if token["number"]:
        return f"{float(token[0]):.12g}"
    if token["text"]:
        return '"'
    return "@" if token["cell"] else ""


def _without_terms(form: str) -> str:
    """Returns the form with a plain reference for each term. Terms may stand within each other."""
    while (plainer := _ZERO.sub("@", _TERM.sub("@", form))) != form:
        form = plainer
    return form


def columns_read(formula: str) -> set[int]:
    columns: set[int] = set()
    last = 0
    for token in _TOKEN.finditer(formula.upper()):
        if token["column"]:
            column = column_number(token["column"])
            ends_range = token.string[token.start() - 1] == ":"
            columns.update(range(last if ends_range else column, column + 1))
            last = column
    return columns


def crc(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):x}"


def checksum(values: Iterable[Value], digits: int = 10) -> int:
    """Returns a sum that is the same for the values in any order."""
    total = 0
    for value in values:
        if isinstance(value, float):
            # A spreadsheet keeps 15 digits, and rounds the last in its own way. Adding 0 turns -0 into 0.
            value = f"{float(f'{value + 0.0:.15g}'):.{digits}g}"
        if value not in (None, ""):
            total += zlib.crc32(str(value).encode(errors="replace"))
    return total
