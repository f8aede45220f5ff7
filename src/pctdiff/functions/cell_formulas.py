"""The formulas that a careful person would type into one cell (without the leading =).

Unlike those in `formulas`, they need not work element by element, so they may use OR, COUNT and MAX.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pctdiff.functions import formulas
from pctdiff.pass_rule.rounding import SLACK

MISSING, NOT_A_NUMBER, NO_LIMIT = "One value is missing", "Not a number", "No usable limit"
WITHIN_ABSOLUTE, BOTH_LOW = "Within the absolute limit", "Both values are under the level"


class Limits(NamedTuple):
    """`percent` is a fraction, such as 20% or H2%. A limit whose cell is named may be left blank there.

    `absolute` and `below` are then 0, as in N(H2).
    """

    percent: str | None
    absolute: str | None = None
    below: str | None = None
    absolute_cell: str | None = None
    below_cell: str | None = None


def average(a: str, b: str) -> str:
    return f"({a}+{b})/2"


def pct_diff(a: str, b: str) -> formulas.Ratio:
    return formulas.Ratio(formulas.abs_diff(a, b), f"ABS({average(a, b)})", f"{a}+{b}=0")


def unless_blank(cells: Sequence[str], body: str) -> str:
    """Returns a formula that is empty if a cell is. Text that is no number gives #VALUE!."""
    blanks = ",".join(f'{cell}=""' for cell in cells)
    return f'IF(OR({blanks}),"",{body})'


def if_numbers(a: str, b: str, body: str, otherwise: str = '""') -> str:
    return f"IF(COUNT({a},{b})<2,{otherwise},{body})"


def why_not_numbers(a: str, b: str) -> str:
    """The note of a row that does not hold two numbers."""
    return f'IF(COUNTA({a},{b})>COUNT({a},{b}),"{NOT_A_NUMBER}",IF(COUNT({a},{b}),"{MISSING}",""))'


def within(a: str, b: str, limits: Limits, of_first: bool = False, fail_on: str = "both") -> str:
    """The tests of `core.passes`."""
    gaps = {"both": formulas.abs_diff(a, b), "rise": formulas.change(a, b), "fall": formulas.change(b, a)}
    return gap_within(gaps[fail_on], a, b, a if of_first else average(a, b), limits)


def gap_within(gap: str, a: str, b: str, base: str, limits: Limits) -> str:
    """The last term lets a result pass that is on its limit but for rounding."""
    return f"{gap}<={allowed(a, b, base, limits)}+{formulas.number(SLACK)}*(ABS({a})+ABS({b}))"


def allowed(a: str, b: str, base: str, limits: Limits) -> str:
    """The largest difference that passes."""
    share, absolute, below, absolute_cell, below_cell = limits
    if share is None:
        return f"{absolute}"
    percent = f"{share}*ABS({base})"
    sizes = f"ABS({a}),ABS({b})"
    alone = f"IF(MAX({sizes})<{below},{formulas.abs_diff(a, b)},{percent})" if below else percent
    if not absolute:
        return alone
    either = f"MAX({percent},{absolute})"
    if not below:
        return either
    together = f"IF(MIN({sizes})<{below},{absolute},{percent})"
    together = f'IF({below_cell}="",{either},{together})' if below_cell else together
    return f'IF({absolute_cell}="",{alone},{together})' if absolute_cell else together
