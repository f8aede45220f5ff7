"""Writes formulas for a pair of inputs, {a} and {b}, that may hold anything, as the batch tool does."""

from pctdiff.functions import cell_formulas, formulas

A, B = "{a}", "{b}"
UNDEFINED = formulas.text("n/a")
# The verdict on a row that cannot be judged. An empty row gets none.
UNJUDGED = f'IF(COUNTA({A},{B}),"REVIEW","")'


def measure(formula: str) -> str:
    """Returns `formula` for two numbers, and nothing for anything else."""
    return cell_formulas.if_numbers(A, B, formula)


def percent(ratio: formulas.Ratio) -> str:
    """Returns a ratio as a measure in percent, which reads n/a where its base is zero."""
    return measure(ratio.in_cell(UNDEFINED, "*100"))


def verdict(formula: str) -> str:
    """Returns `formula` for two numbers, nothing for an empty row, and REVIEW for anything else."""
    return cell_formulas.if_numbers(A, B, formula, UNJUDGED)


def note(formula: str) -> str:
    """Returns `formula` for two numbers, or else what is wrong with them."""
    return cell_formulas.if_numbers(A, B, formula, cell_formulas.why_not_numbers(A, B))


def first_of(*cases: tuple[str, str], otherwise: str = '""') -> str:
    """Returns a formula for the result of the first (condition, result) that holds. Excel 2016 has no IFS."""
    for condition, result in reversed(cases):
        otherwise = f"IF({condition},{result},{otherwise})"
    return otherwise


def without_residue(value: str) -> str:
    """Returns a sum or a difference of the two values, rounded to the 15 digits that the larger one has.

    Unrounded, 1800.10 less 1800.00 shows as 0.0999999999999.
    """
    return f"IF({value}=0,0,ROUND({value},14-INT(LOG10(MAX(ABS({A}),ABS({B}))))))"


GAP = measure(formulas.abs_diff(A, B))
ROUNDED_GAP = measure(without_residue(formulas.abs_diff(A, B)))
ROUNDED_AVERAGE = measure(without_residue(cell_formulas.average(A, B)))
CHANGE = measure(formulas.change(A, B))
PCT_DIFF = percent(cell_formulas.pct_diff(A, B))
# Both values are known to be numbers, so the test for zero need not look at the other.
PCT_CHANGE = percent(formulas.pct_change(A, B)._replace(is_zero=f"{A}=0"))
PCT_CHANGE_BACK = percent(formulas.pct_change(B, A)._replace(is_zero=f"{B}=0"))
PCT_ERROR = percent(formulas.pct_error(A, B)._replace(is_zero=f"{A}=0"))
LARGER = formulas.larger(A, B)
