"""These are the arithmetic and the cell rules again, as spreadsheet formulas (without the leading =).

Only long-established functions appear, and + and * stand in for OR and AND, so that the same
text works in one cell of any spreadsheet and element by element inside a LAMBDA.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pctdiff.pass_rule.rounding import SLACK

_LITERAL_LENGTH = 127  # Excel takes 255 UTF-16 units, and a character may need two
# What XML cannot carry, and the underscore that starts a workbook's _x0041_ escape.
_AWKWARD = "([\x00-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_))"


def text(value: str) -> str:
    """Returns a string literal, or literals joined with & where one cannot hold the text."""
    if len(value) <= _LITERAL_LENGTH and value.isprintable() and "_" not in value and '"' not in value:
        return f'"{value}"'
    pieces = []
    for index, piece in enumerate(re.split(_AWKWARD, value)):
        if index % 2:
            pieces.append(f"CHAR({ord(piece)})" if piece.isascii() else _literal("\ufffd"))
        else:
            starts = range(0, len(piece), _LITERAL_LENGTH)
            pieces += [_literal(piece[start : start + _LITERAL_LENGTH]) for start in starts]
    return pieces[0] if len(pieces) == 1 and pieces[0][0] == '"' else f"({'&'.join(pieces)})"


def _literal(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'


def number(value: float) -> str:
    return repr(value).removesuffix(".0").upper()


def is_blank(cell: str) -> str:
    return f'(TRIM({cell})="")'


def guarded(a: str, b: str, body: str) -> str:
    """Returns `body` under the cell rules. TRIM passes errors on, and its arithmetic rejects text."""
    return f'IF({is_blank(a)}+{is_blank(b)},"",IF(ISLOGICAL({a})+ISLOGICAL({b}),#VALUE!,{body}))'


def abs_diff(a: str, b: str) -> str:
    return f"ABS({a}-{b})"


def average(a: str, b: str) -> str:
    # Halved first, so that the sum of two huge values does not overflow.
    return f"{a}/2+{b}/2"


def change(old: str, new: str) -> str:
    return f"{new}-{old}"


def larger(a: str, b: str) -> str:
    # Times one: a spreadsheet ranks numeric text above every number.
    return f'IF({a}*1>{b}*1,"first",IF({a}*1<{b}*1,"second","equal"))'


BASES: dict[str, Callable[[str, str], str]] = {
    "mean": lambda a, b: f"ABS({average(a, b)})",
    "meanabs": lambda a, b: f"(ABS({a})/2+ABS({b})/2)",
    "max": lambda a, b: f"IF(ABS({a})>ABS({b}),ABS({a}),ABS({b}))",
    "min": lambda a, b: f"IF(ABS({a})<ABS({b}),ABS({a}),ABS({b}))",
    "first": lambda a, b: f"ABS({a})",
    "second": lambda a, b: f"ABS({b})",
}


class Ratio(NamedTuple):
    """This is a quotient that may be undefined. A `scale` follows it: "*100" for a percent, or nothing."""

    top: str
    bottom: str
    is_zero: str

    def in_cell(self, if_undefined: str, scale: str) -> str:
        return f"IF({self.is_zero},{if_undefined},{self.top}/{self.bottom}{scale})"

    def in_range(self, operands: Sequence[str], if_undefined: str, scale: str) -> str:
        # The denominator is the condition itself, because IronCalc's = takes any tiny number for zero.
        # The zero terms let an unreadable value win over an undefined result.
        zeros = "+".join(f"0*{operand}" for operand in operands)
        return f"IF({zeros}+{self.bottom},{self.top}/{self.bottom}{scale},{if_undefined})"


def pct_diff(a: str, b: str) -> Ratio:
    return Ratio(abs_diff(a, b), BASES["mean"](a, b), f"{average(a, b)}=0")


def pct_change(old: str, new: str) -> Ratio:
    return Ratio(f"({change(old, new)})", f"ABS({old})", f"{old}=0")


def pct_error(accepted: str, measured: str) -> Ratio:
    return Ratio(abs_diff(measured, accepted), f"ABS({accepted})", f"{accepted}=0")


def pct_recovery(measured: str, added: str, unspiked: str | None = None) -> Ratio:
    found = f"({measured}-{unspiked})" if unspiked else measured
    return Ratio(found, added, f"{added}=0")


def rel_diff(a: str, b: str, base: str) -> Ratio:
    """Returns the relative difference. `base` is a key of BASES, or a formula that gives one."""
    size = BASES[base](a, b) if base in BASES else _chosen_base(a, b, base)
    return Ratio(abs_diff(a, b), size, f"{size}=0")


def passes(a: str, b: str, limit_pct: str, abs_limit: str, below: str) -> str:
    """Returns PCTWITHIN's rule for whole ranges, on which the MAX and MIN of `pass_rule` would not do.

    A blank `abs_limit` or `below` counts as omitted.
    """
    gap = abs_diff(a, b)
    slack = f"{number(SLACK)}*ABS({a})+{number(SLACK)}*ABS({b})"
    absolute = f"{gap}<={abs_limit}+{slack}"
    percent = f"{gap}<={limit_pct}/100*{BASES['mean'](a, b)}+{slack}"
    a_under, b_under = f"(ABS({a})<{below}*1)", f"(ABS({b})<{below}*1)"
    with_absolute = _if_given(
        below, f"IF({a_under}+{b_under},{absolute},{percent})", f"({percent})+({absolute})>0"
    )
    without_absolute = _if_given(below, f"{a_under}*{b_under}+({percent})>0", percent)
    return _if_given(abs_limit, with_absolute, without_absolute)


def zero_if_blank(cell: str) -> str:
    """Returns an amount that may be left out. A boolean is an error, and arithmetic on other text is too."""
    return _if_given(cell, f"IF(ISLOGICAL({cell}),#VALUE!,{cell})", "0")


def is_bad_limit(limit: str) -> str:
    """Returns a test that is non-zero for a negative or boolean limit and an error for text."""
    return f"IF({is_blank(limit)},0,ISLOGICAL({limit})+({limit}*1<0))"


def _chosen_base(a: str, b: str, base: str) -> str:
    chosen = "#VALUE!"
    for name, size in reversed(BASES.items()):
        chosen = f'IF(LOWER({base})="{name}",{size(a, b)},{chosen})'
    return chosen


def _if_given(operand: str, given: str, omitted: str) -> str:
    return f"IF({is_blank(operand)},{omitted},{given})"
