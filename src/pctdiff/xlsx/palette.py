"""The colours of everything that pctdiff draws, as RRGGBB."""

NAVY, INK, GREY, LINE, MIST, WHITE = "1F3A5F", "1F2933", "5B6673", "DDE2E8", "EEF2F6", "FFFFFF"
SKY, TEAL, RED, AMBER = "7FA8D6", "3A8F85", "C0453A", "8A5A00"
BLUE, CREAM, SAND, GOLD, PALE_TEAL = "1A47B8", "FFFBE6", "E6DDB5", "E8A93C", "B5DAD2"

# Text and background of the words that judge a row.
GOOD, BAD, OPEN = ("1B6358", "DFF1EC"), ("A32B21", "FBE3E0"), (AMBER, "FFE3B3")
VERDICTS = {"PASS": GOOD, "FAIL": BAD, "REVIEW": OPEN}
NOTABLE = (NAVY, "D3E2F4")  # beyond a limit, for better or worse


def verdicts(is_neutral: bool) -> dict[str, tuple[str, str]]:
    return VERDICTS | {"FAIL": NOTABLE} if is_neutral else VERDICTS
