"""These are the formulas that a careful person would type into one cell (without the leading =).

Unlike those in `formulas`, they need not work element by element, so they may use OR, COUNT and MAX.
"""

from collections.abc import Sequence

from pctdiff.functions import formulas

MISSING, NOT_A_NUMBER, NO_LIMIT = "One value is missing", "Not a number", "No usable limit"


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
    """Returns the note of a row that does not hold two numbers."""
    return f'IF(COUNTA({a},{b})>COUNT({a},{b}),"{NOT_A_NUMBER}",IF(COUNT({a},{b}),"{MISSING}",""))'
