"""The colours of everything that pctdiff draws, as RRGGBB."""

NAVY = "1F3A5F"
INK = "1F2933"
GREY = "5B6673"
LINE = "DDE2E8"
MIST = "EEF2F6"
WHITE = "FFFFFF"
SKY = "7FA8D6"
TEAL = "3A8F85"
PALE_TEAL = "B5DAD2"
RED = "C0453A"
AMBER = "8A5A00"
GOLD = "E8A93C"
BLUE = "1A47B8"
CREAM = "FFFBE6"
SAND = "E6DDB5"

# Text and background of the words that judge a row.
GOOD = ("1B6358", "DFF1EC")
BAD = ("A32B21", "FBE3E0")
OPEN = (AMBER, "FFE3B3")
NOTABLE = (NAVY, "D3E2F4")  # beyond a limit, for better or worse
VERDICTS = {"PASS": GOOD, "FAIL": BAD, "REVIEW": OPEN}


def verdicts(is_neutral: bool) -> dict[str, tuple[str, str]]:
    """Returns each verdict's colours. Where a change may as well be good, a failure is not red."""
    if is_neutral:
        return VERDICTS | {"FAIL": NOTABLE}
    return VERDICTS
