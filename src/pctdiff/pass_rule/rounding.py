"""These allow for the rounding of floats, so that Python and a spreadsheet give one answer."""

# A gap may be over its limit by this share of the values' sizes, so that a result on its limit passes.
SLACK = 1e-15
SLACK_IN_A_FORMULA = f"{SLACK:G}"

_NEAR = 1e-14  # numbers that are further apart, for their size, differ within 15 digits


def are_equal(a: float, b: float) -> bool:
    """Returns whether a spreadsheet takes two numbers for equal, as it does if they agree to 15 digits."""
    return a == b or (abs(a - b) <= _NEAR * abs(a) and f"{a:.14e}" == f"{b:.14e}")


def is_under(a: float, b: float) -> bool:
    """Returns what a spreadsheet gives for a < b."""
    return a < b and not are_equal(a, b)
