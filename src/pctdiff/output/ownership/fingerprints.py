"""Short proofs of what was written: of a formula, a header, and a set of constants.

Markers store them, so none may ever change.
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
_VALUE = rf"(?:{_TEXT}|-?[0-9.]+(?:e[+-][0-9]+)?|#NUM!)"
_TEST = rf"(?:(?:@|TRIM\(@\))={_VALUE}|IS(?:LOGICAL|ERROR|NUMBER|TEXT)\(@\)|NOT\(EXACT\(@,@\)\))"
_TESTS = rf"(?:{_TEST}|AND\((?:(?:{_TEST}|AND\((?:{_TEST},?)+\)),?)+\))"
_MARK = re.compile(rf"-\({_TEST}\)")  # among several values, an n/a that is not counted
_TERM = re.compile(rf"IF\({_TESTS},(?:{_VALUE}|@/2),@\)|IF\(ISNUMBER\(@\),@\*100,@\)")
_EXCEPTION = re.compile(rf"IF\({_TESTS},{_VALUE},(.*)\)")


def fingerprint(formula: str) -> str:
    """The same for every row's form of one formula, wherever its cells move and whoever saves it."""

    def plain(token: re.Match[str]) -> str:
        if token["number"]:
            return f"{float(token[0]):.12g}"
        return '"' if token["text"] else "@" if token["cell"] else ""

    form = _TERM.sub("@", _TERM.sub("@", _TOKEN.sub(plain, formula.upper())))
    exception = _EXCEPTION.fullmatch(form := _MARK.sub("", form))
    return crc(exception[1] if exception else form)


def columns_read(formula: str) -> set[int]:
    found, last = set[int](), 0
    for token in (token for token in _TOKEN.finditer(formula.upper()) if token["column"]):
        column, ends_range = column_number(token["column"]), token.string[token.start() - 1] == ":"
        found.update(range(last if ends_range else column, column + 1))
        last = column
    return found


def crc(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):x}"


def checksum(values: Iterable[Value], digits: int = 10) -> int:
    """In any order. A spreadsheet keeps 15 digits, and rounds the last in its own way."""
    rounded = (f"{float(f'{x + 0.0:.15g}'):.{digits}g}" if type(x) is float else x for x in values)
    return sum(zlib.crc32(str(x).encode(errors="replace")) for x in rounded if x not in (None, ""))
