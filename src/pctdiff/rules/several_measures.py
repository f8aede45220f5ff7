"""The columns that --add can name for three or more values of a row."""

from collections.abc import Sequence
from math import fsum, sqrt

from pctdiff.core import SLACK
from pctdiff.rules.measures import MEASURES, Measure

LOWEST, LOWEST_OF = "lowest", "lowest_of"


def average(values: Sequence[float]) -> float:
    """What rounding leaves of a sum of zero is zero, as in a spreadsheet."""
    shares = [value / len(values) for value in values]
    return fsum(values) / len(values) if abs(fsum(shares)) > SLACK * fsum(map(abs, shares)) else 0.0


def extent(values: Sequence[float]) -> float:
    return max(values) - min(values)


def deviation(values: Sequence[float]) -> float:
    mean = average(values)
    return sqrt(fsum((value - mean) ** 2 for value in values) / (len(values) - 1)) if extent(values) else 0.0


GAPS = {"spread": extent, "rsd": deviation}  # what each percentage divides by the average


def _of_the_average(key: str, header: str, definition: str) -> Measure:
    def percent(values: Sequence[float]) -> float | None:
        return GAPS[key](values) / abs(mean) * 100 if (mean := average(values)) else None

    return Measure(key, header, definition, percent, base="mean", is_percent=True, number_format="0.00")


SEVERAL_MEASURES = {
    measure.key: measure
    for measure in (
        Measure("count", "Count", "the number of values", lambda x: float(len(x)), number_format="0"),
        Measure("average", "Average{unit}", "their mean", average),
        Measure(LOWEST, "Lowest{unit}", "the smallest value", min),
        Measure("highest", "Highest{unit}", "the largest value", max),
        Measure(LOWEST_OF, "Lowest of", "the header of the smallest", min, number_format="General"),
        _of_the_average("spread", "Spread (% of average)", "(highest − lowest) / |average| × 100"),
        _of_the_average("rsd", "RSD (%)", "sample standard deviation / |average| × 100"),
    )
}
RANGE = Measure("range", "Highest − lowest{unit}", "highest − lowest", extent)


def is_measure(key: str) -> bool:
    return key in MEASURES or key in SEVERAL_MEASURES
