"""The arithmetic of a run of rows, for two values and for more."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from math import hypot, isfinite
from typing import Any, TypeAlias

from pctdiff import core
from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import State
from pctdiff.rules.measures import Measure
from pctdiff.rules.several_measures import GAPS, LOWEST_OF, average
from pctdiff.values.cells import NUM
from pctdiff.xlsx.model import Value

LEFT_OUT, ZERO = "Blanks are left out", "A zero among positive values"
_SAME = 2.0**-50


class Pair:
    """`passes` takes a row of `tested`, the three limits, and whether the first value is the base."""

    def __init__(self, inputs: Inputs) -> None:
        self.ends: Sequence[Sequence[float]] = inputs.numbers
        self.tested: Sequence[Sequence[Any]] = inputs.numbers
        self.passes: Callable[..., bool] = core.passes
        self.doubts: Mapping[int, str] = {}  # rows to review though they have results, with the reason
        self.remarks: Mapping[int, str] = {}
        self._values: dict[tuple[str, bool], Sequence[Value]] = {}

    def values(self, measure: Measure, fraction: bool = False) -> list[Value]:
        if (measure.key, fraction) not in self._values:
            self._values[measure.key, fraction] = measure.values(self.ends, fraction)
        return list(self._values[measure.key, fraction])

    def each_passes(
        self, limits: Sequence[Iterable[Any]], is_percent_only: bool, of_first: bool
    ) -> list[bool]:
        """`passes` for all rows. The commonest test is that of `core.passes`, without a call for each."""
        if not (is_percent_only and isfinite(sum(hypot(*column) for column in self.ends))):
            return list(map(self.passes, *self.tested, *limits, repeat(of_first)))
        rows, slack = zip(*self.ends, limits[0], strict=False), core.SLACK
        # Most rows pass without the slack, and need not work it out.
        if of_first:
            return [
                (gap := abs(a - b)) <= (most := x / 100.0 * abs(a)) or gap <= most + slack * (abs(a) + abs(b))
                for a, b, x in rows
            ]
        return [
            (gap := abs(a - b)) <= (most := x / 100.0 * (abs(a + b) / 2.0))
            or gap <= most + slack * (abs(a) + abs(b))
            for a, b, x in rows
        ]


class Several:
    """As `Pair`. A row's ends are its lowest value and its highest."""

    def __init__(self, plan: ComparisonPlan, inputs: Inputs) -> None:
        self._names, self._gap = [x.label for x in plan.operands], GAPS[plan.settings.judged.key]
        self._rows: list[Sequence[float]] = list(zip(*inputs.numbers, strict=True))
        self._given: dict[int, list[int]] = {}  # the operands, of the rows that lack some
        for offset in inputs.readings.keys() - inputs.outcomes.keys():
            given = [index for index, x in enumerate(inputs.readings[offset]) if x.state is State.NUMBER]
            if len(given) < len(self._names):
                self._given[offset], self._rows[offset] = given, [self._rows[offset][x] for x in given]
        self.ends = list(map(min, self._rows)), list(map(max, self._rows))
        self.tested: Sequence[Sequence[Any]] = [self._rows]
        self.passes: Callable[..., bool] = self._passes
        self.doubts = {
            x: ZERO for x, (low, high) in enumerate(zip(*self.ends, strict=True)) if low == 0 < high
        }
        self.remarks = dict.fromkeys(self._given, LEFT_OUT)

    def values(self, measure: Measure, fraction: bool = False) -> list[Value]:
        if measure.key == LOWEST_OF:
            return list(map(self._lowest_of, range(len(self._rows))))
        scale = 100 if fraction and measure.is_percent else 1
        found = (_unless_too_large(measure.core, row) for row in self._rows)
        return [value / scale if isinstance(value, float) else value for value in found]

    def each_passes(
        self, limits: Sequence[Iterable[Any]], is_percent_only: bool, of_first: bool
    ) -> list[bool]:
        return list(map(self.passes, *self.tested, *limits, repeat(of_first)))

    def _passes(
        self,
        row: Sequence[float],
        percent: float | None,
        absolute: float | None,
        below: float | None,
        _: bool,
    ) -> bool:
        """The tests of `core.passes`, on the judged measure's gap."""
        gap, mean = _unless_too_large(self._gap, row), _unless_too_large(average, row)
        if not (isinstance(gap, float) and isinstance(mean, float)):
            return False
        sizes = abs(min(row)), abs(max(row))
        gap -= core.SLACK * sum(sizes)
        within = percent is not None and gap <= percent / 100 * abs(mean)
        if absolute is None:
            return within or (below is not None and max(sizes) < below)
        if below is None or percent is None:
            return within or gap <= absolute
        return gap <= absolute if min(sizes) < below else within

    def _lowest_of(self, offset: int) -> str:
        """A spreadsheet takes numbers that agree to 15 digits for equal."""
        row, low = self._rows[offset], self.ends[0][offset]
        names = [self._names[x] for x in self._given[offset]] if offset in self._given else self._names
        return ", ".join(
            name for name, value in zip(names, row, strict=True) if value - low <= _SAME * abs(low)
        )


Shape: TypeAlias = Pair | Several


def shape_of(plan: ComparisonPlan, inputs: Inputs) -> Shape:
    return Several(plan, inputs) if plan.settings.is_several else Pair(inputs)


def _unless_too_large(function: Callable[[Sequence[float]], float | None], row: Sequence[float]) -> Value:
    try:
        value = function(row)
    except OverflowError:
        return NUM
    return value if value is None or isfinite(value) else NUM
