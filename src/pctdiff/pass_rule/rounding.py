"""These allow for the rounding of floats, so that Python and a spreadsheet give one answer."""

# A gap may be over its limit by this share of the values' sizes, so that a result on its limit passes.
SLACK = 1e-15
SLACK_IN_A_FORMULA = f"{SLACK:G}"
