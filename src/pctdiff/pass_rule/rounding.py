"""These allow for the rounding of floats, so that Python and a spreadsheet give one answer."""

# A gap may be over its limit by this share of the values' sizes, so that a result on its limit passes.
SLACK = 1e-15

_NEAR = 1e-14  # numbers that are further apart, for their size, differ within 15 digits
_LEAST_IN_FULL, _MOST_IN_FULL = 1e4, 1e15


def are_equal(a: float, b: float) -> bool:
    """Returns whether a spreadsheet takes two numbers for equal, as it does if they agree to 15 digits."""
    return a == b or (abs(a - b) <= _NEAR * abs(a) and f"{a:.14e}" == f"{b:.14e}")


def is_at_most(amount: float, most: float, a: float, b: float) -> bool:
    """Returns whether an amount that comes from the values a and b is at most so much, but for rounding."""
    with_slack = most + SLACK * (abs(a) + abs(b))
    return amount <= with_slack or are_equal(amount, with_slack)


def at_most_formula(amount: str, most: str, a: str, b: str) -> str:
    """Returns `is_at_most` as a formula."""
    return f"{amount}<={most}+{SLACK:G}*(ABS({a})+ABS({b}))"


def in_words(amount: float) -> str:
    """Returns an amount as a reason states it: a large one in full, and a small one to six digits."""
    if _LEAST_IN_FULL <= abs(amount) < _MOST_IN_FULL:
        return f"{amount:,.2f}".removesuffix(".00")
    return f"{amount:.6g}"


def is_under(a: float, b: float) -> bool:
    """Returns what a spreadsheet gives for a < b."""
    return a < b and not are_equal(a, b)
