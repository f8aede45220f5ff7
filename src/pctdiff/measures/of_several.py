"""These are the measures of three or more values of a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, isfinite, nan, sqrt
from typing import TypeAlias

from pctdiff.functions import formulas
from pctdiff.functions.formulas import Ratio
from pctdiff.measures.measure import Measure, Numbers, References
from pctdiff.measures.of_pair import MEASURES
from pctdiff.pass_rule.amounts import MEAN_IS_ZERO, Amount, Cells, Percentage, Values
from pctdiff.pass_rule.rounding import SLACK, are_equal
from pctdiff.values.cells import NUM, Cell

LOWEST, LOWEST_OF, RSD = "lowest", "lowest_of", "rsd"
_LONGEST_TEXT = 32767
_OfRow: TypeAlias = Callable[[Sequence[float]], float]


def average(row: Sequence[float]) -> float:
    """Returns the mean. What rounding leaves of a sum of zero is zero, as in a spreadsheet."""
    shares = [number / len(row) for number in row]
    if abs(fsum(shares)) <= SLACK * fsum(map(abs, shares)):
        return 0.0
    return fsum(row) / len(row)


def extent(row: Sequence[float]) -> float:
    return max(row) - min(row)


def deviation(row: Sequence[float]) -> float:
    """Returns the sample standard deviation."""
    if not extent(row):
        return 0.0
    mean = average(row)
    return sqrt(fsum((number - mean) ** 2 for number in row) / (len(row) - 1))


def _each_row(of_row: _OfRow, values: Values) -> list[float]:
    """Returns each row's result, or NaN where that is too large for a float."""
    results = []
    for row in values.rows:
        try:
            result = of_row(row)
        except OverflowError:
            result = nan
        results.append(result if isfinite(result) else nan)
    return results


def _call(function: str) -> Callable[[Cells], str]:
    return lambda cells: f"{function}({cells.listed})"


_EXTENT = Amount(
    "highest − lowest",
    lambda values: _each_row(extent, values),
    lambda cells: f"({cells.last}-{cells.first})",
)
_DEVIATION = Amount("SD", lambda values: _each_row(deviation, values), _call("STDEV"), statement="The SD is")
_AVERAGE = Amount(
    "average",
    lambda values: [abs(mean) for mean in _each_row(average, values)],
    lambda cells: f"ABS(AVERAGE({cells.listed}))",
)


@dataclass(frozen=True, kw_only=True)
class Statistic(Measure):
    """A statistic is one number of all the values."""

    of_row: _OfRow
    formula_of_row: Callable[[Cells], str]

    def values(self, numbers: Numbers) -> list[Cell]:
        return [result if isfinite(result) else NUM for result in _each_row(self.of_row, numbers.values)]

    def formula(self, row: References) -> str:
        return self.formula_of_row(row.cells)


@dataclass(frozen=True, kw_only=True)
class PercentOfAverage(Measure):
    """This is how far a row's values spread, as a percentage of their average."""

    percentage: Percentage
    base: str = "mean"
    is_percent: bool = True
    number_format: str = "0.00"

    def values(self, numbers: Numbers) -> list[Cell]:
        gaps = self.percentage.gap.of(numbers.values)
        bases = self.percentage.base.of(numbers.values)
        return list(map(self._percent, gaps, bases))

    def _percent(self, gap: float, base: float) -> Cell:
        if not base:
            return None
        percent = gap / base * 100
        return percent if isfinite(percent) else NUM

    def formula(self, row: References) -> Ratio:
        gap = self.percentage.gap.formula(row.cells)
        return Ratio(gap, self.percentage.base.formula(row.cells), f"AVERAGE({row.cells.listed})=0")


class LowestOf(Measure):
    """It names the operand with the lowest value, and all of them in a tie."""

    def values(self, numbers: Numbers) -> list[Cell]:
        everyone = range(len(numbers.labels))
        names: list[Cell] = []
        for offset, row in enumerate(numbers.values.rows):
            lowest = numbers.values.first[offset]
            operands = zip(numbers.present.get(offset, everyone), row, strict=True)
            tied = [numbers.labels[index] for index, number in operands if are_equal(number, lowest)]
            names.append(", ".join(tied))
        return names

    def formula(self, row: References) -> str:
        lowest = row.columns.get(LOWEST, row.cells.first)
        names = []
        for cell, label in zip(row.each, row.labels, strict=True):
            name = formulas.text(f", {label}")
            names.append(f'IF(COUNT({cell}),IF({cell}={lowest},{name},""),"")')
        return f"MID({'&'.join(names)},3,{_LONGEST_TEXT})"


_ALL = (
    Statistic(
        key="count",
        header="Count",
        definition="the number of values",
        of_row=lambda row: float(len(row)),
        formula_of_row=_call("COUNT"),
        number_format="0",
    ),
    Statistic(
        key="average",
        header="Average{unit}",
        definition="their mean",
        of_row=average,
        formula_of_row=_call("AVERAGE"),
        adds_a_decimal=True,
    ),
    Statistic(
        key=LOWEST,
        header="Lowest{unit}",
        definition="the smallest value",
        of_row=min,
        formula_of_row=_call("MIN"),
    ),
    Statistic(
        key="highest",
        header="Highest{unit}",
        definition="the largest value",
        of_row=max,
        formula_of_row=_call("MAX"),
    ),
    LowestOf(
        key=LOWEST_OF,
        header="Lowest of",
        definition="the header of the smallest",
        number_format="General",
    ),
    PercentOfAverage(
        key="spread",
        header="Spread (% of average)",
        definition="(highest − lowest) / |average| × 100",
        percentage=Percentage("spread", _EXTENT, _AVERAGE, MEAN_IS_ZERO),
    ),
    PercentOfAverage(
        key=RSD,
        header="RSD (%)",
        definition="sample standard deviation / |average| × 100",
        percentage=Percentage("RSD", _DEVIATION, _AVERAGE, MEAN_IS_ZERO),
    ),
)
SEVERAL_MEASURES: dict[str, Measure] = {measure.key: measure for measure in _ALL}
RANGE = Statistic(
    key="range",
    header="Highest − lowest{unit}",
    definition="highest − lowest",
    of_row=extent,
    formula_of_row=_EXTENT.formula,
)


def is_measure(key: str) -> bool:
    return key in MEASURES or key in SEVERAL_MEASURES
