"""Spikes to type into the template, and what the rules make of each in exact arithmetic."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from pctdiff.functions.cell_formulas import MISSING, NOT_A_NUMBER
from pctdiff.measures.recovery import DWARFED, NOTHING_ADDED
from pctdiff.values.cells import NA

LIMITS = {"Both": (75, 125), "Narrow": (90, 110), "Low": (75, None), "High": (None, 125), "Poor": (0, 94)}
UNSOUND = {
    "Empty": ((None, None), "No limit given"),
    "Words": ((75, "high"), "Negative or text limit"),
    "Crossed": ((125, 75), "Low limit over high limit"),
    "Twice": ((75, 125), "In Limits twice"),
    "twice": ((10, 200), "In Limits twice"),
}
NONDETECTS = ["ND", " n.d. ", "<0.5", "< 1", "0.5 U", "U", "BDL", "Not detected"]
# Unspiked, added and spiked.
AMOUNTS = [
    *[(80, 50, 108), (0, 50, 44), (0, 50, 65), (80, 50, 70), (-2, 50, 48), (1e-9, 2e-9, 3.1e-9)],
    # On a bound where floats miss it, and just past it.
    *[
        (4.8, 2, 6.6),
        (4.8, 2, 6.5999),
        (0.1, 0.4, 0.4),
        (0.1, 0.4, 0.3999),
        (0.7, 0.2, 0.95),
        (0.7, 0.2, 0.9501),
    ],
    # At four times the spike, and over it.
    *[(2.8, 0.7, 3.5), (2.8001, 0.7, 3.5), (142, 20, 171)],
    *[(nondetect, 20, 19) for nondetect in NONDETECTS],
    *[("ND", 20, 9), (5, 0, 5), (5, -1, 4), (None, None, None), (None, 50, 44), (5, None, 44), (5, 50, None)],
    *[("lost", 50, 44), ("12", 50, 60), (5, 50, "ND"), (5, "50", 44), (NA, 50, 44), (5, 50, NA)],
    (3, 1000, 900),
]
ROWS = [(x, *amounts) for x, amounts in product(["Unknown", *UNSOUND, *reversed(LIMITS)], AMOUNTS)]


class Spike(NamedTuple):
    recovery: float | str | None
    check: str | None
    note: str | None
    points_outside: float | None = None


def judged(analyte, unspiked, added, spiked):
    """Returns what the template is to show for a row."""
    amounts = (0 if unspiked in NONDETECTS else unspiked, added, spiked)
    if amounts == (None, None, None):
        return Spike(None, None, None)
    if any(type(amount) not in (int, float, type(None)) for amount in amounts):
        return Spike(None, "REVIEW", NOT_A_NUMBER)
    if None in amounts:
        return Spike(
            None, "REVIEW", MISSING if None in amounts[1:] else "No unspiked result: type 0 for a control"
        )
    native, spike, result = (Fraction(str(amount)) for amount in amounts)
    if spike <= 0:
        return Spike("n/a", "REVIEW", NOTHING_ADDED)

    recovery = (result - native) / spike * 100
    if native > 4 * spike:
        return Spike(float(recovery), "REVIEW", DWARFED)
    if analyte not in LIMITS:
        return Spike(
            float(recovery), "REVIEW", UNSOUND[analyte][1] if analyte in UNSOUND else "Not in Limits"
        )

    low, high = LIMITS[analyte]
    points = {}
    if low is not None:
        points["Under the low limit"] = float(low - recovery)
    if high is not None:
        points["Over the high limit"] = float(recovery - high)
    note = max(points, key=points.get)
    if points[note] > 0:
        return Spike(float(recovery), "FAIL", note, points[note])
    counted = "The non-detect counts as 0" if unspiked in NONDETECTS else None
    return Spike(float(recovery), "PASS", counted, points[note])
