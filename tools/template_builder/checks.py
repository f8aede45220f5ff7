"""Gives the columns and plots for a listing whose rows pass or fail.

The listing supplies {allowed}: the largest difference that passes in each row, or "" where it has none.
"""

from collections.abc import Mapping

from pctdiff.functions import cell_formulas, formulas
from pctdiff.pass_rule import absolute, level
from pctdiff.pass_rule.amounts import PERCENT_DIFFERENCE, Cells, Percentage
from pctdiff.pass_rule.interface import LimitTerm
from pctdiff.pass_rule.rule import Rule
from pctdiff.xlsx import palette
from tools.template_builder import look, pair
from tools.template_builder.listing import Figure, ranking
from tools.template_builder.pair import A, B
from tools.template_builder.summary import Charted

PASSED = Figure("Passed", 'COUNTIF({all_check},"PASS")')
FAILED = Figure("Failed", 'COUNTIF({all_check},"FAIL")')
TO_REVIEW = Figure("To review", 'COUNTIF({all_check},"REVIEW")')
# Rows to review count against the rate: they have not passed.
_ALL = f"({PASSED.formula}+{FAILED.formula}+{TO_REVIEW.formula})"
ROWS = Figure("Comparisons", _ALL)
PASS_RATE = Figure("Pass rate", f'IF({_ALL}=0,"n/a",{PASSED.formula}/{_ALL})', look.FRACTION)

NO_LIMIT = formulas.text(cell_formulas.NO_LIMIT)
WITHIN_ABSOLUTE = formulas.text(absolute.WITHIN_ABSOLUTE)
BOTH_LOW = formulas.text(level.BOTH_LOW)

_CELLS = Cells(A, B)
_WITHIN = Rule(PERCENT_DIFFERENCE, ["abs_limit"]).formula(_CELLS, {"abs_limit": LimitTerm("{allowed}")})
VERDICT = f'IF(COUNT({A},{B},{{allowed}})<3,{pair.UNJUDGED},IF({_WITHIN},"PASS","FAIL"))'
# A failure where nothing is allowed has no share, and is the worst there is.
RANKING = ranking(pair.first_of(("ISNUMBER({share})", "ROUND({share},9)"), ('{check}="FAIL"', "1E+300")))


def allowed(percentage: Percentage, cells: Mapping[str, str]) -> str:
    """Returns the largest difference that passes. In a column of its own, it keeps the verdict short."""
    limits = {key: LimitTerm(cell, is_live=True) for key, cell in cells.items()}
    return Rule(percentage, limits).allowed_formula(_CELLS, limits)


def within_percent(percentage: Percentage, limit: str) -> str:
    """Returns a test of whether the pair meets the percent limit alone."""
    return Rule(percentage, ["limit"]).formula(_CELLS, {"limit": LimitTerm(limit)})


def share(gap: str) -> str:
    """Returns a formula for the difference as a percent of the one allowed."""
    return pair.first_of(
        ('{allowed}=""', '""'),
        ("{allowed}>0", f"{gap}/{{allowed}}*100"),
        ('{check}="PASS"', "0"),
        otherwise=pair.UNDEFINED,
    )


def usable(cell: str) -> str:
    """Returns a test of whether a cell holds a number that is zero or more. AND would pass an error on."""
    return f"IF(ISNUMBER({cell}),{cell}>=0)"


def any_bad(cells: str) -> str:
    """Returns a test of whether a range holds anything but such numbers and blanks."""
    return f'COUNTIF({cells},">=0")<COUNTA({cells})'


def plots(value: str, line: Charted | None = None) -> list[Charted]:
    """Returns bars of a value in the colours of their verdicts, and the line if one is given."""
    bars = [
        Charted(word, colour, f'IF(AND({{check}}="{word}",ISNUMBER({value})),{value},"")')
        for word, colour in (("PASS", palette.TEAL), ("FAIL", palette.RED))
    ]
    return [*bars, line] if line else bars
