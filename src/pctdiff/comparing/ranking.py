"""Gathers what only a summary or a report tells of a comparison: its worst rows, its totals and its means."""

import heapq
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from enum import Enum, auto
from math import inf, isfinite
from operator import attrgetter
from statistics import median
from typing import NamedTuple, TypeAlias

from pctdiff.comparing.findings import Bounds, Flagged, flagged_row, is_variance, ranked_by
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.results import Results
from pctdiff.measures.of_pair import PCT_CHANGE
from pctdiff.measures.recovery import RECOVERY
from pctdiff.measures.verdicts import CHECK, FAIL
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.xlsx.model import Value

WORST_ROWS = 10
MOST_TOTALS = 200
FULL_RECOVERY = 100.0
_SIGNED_MEASURES = (PCT_CHANGE.key, RECOVERY.key)

Badness: TypeAlias = tuple[float, ...]  # the larger, the worse


class Focus(Enum):
    """The focus is what makes one row of a comparison worse than another."""

    SIZE = auto()  # of its result, with failures first
    AMOUNT = auto()  # of its change, whatever the verdict
    RECOVERY = auto()  # how far it is outside its bounds, or else from 100


class Ranked(NamedTuple):
    badness: Badness
    row: Flagged


class Signed(NamedTuple):
    """This is what some results come to, each with its sign."""

    rows: int = 0
    total: float = 0.0
    lowest: float = inf
    highest: float = -inf

    def including(self, results: Sequence[float]) -> "Signed":
        lowest = min([self.lowest, *results])
        highest = max([self.highest, *results])
        return Signed(self.rows + len(results), self.total + sum(results), lowest, highest)

    @property
    def mean(self) -> float:
        return self.total / self.rows


def focus_of(plan: ComparisonPlan) -> Focus:
    if ranked_by(plan).key == RECOVERY.key:
        return Focus.RECOVERY
    return Focus.AMOUNT if is_variance(plan) else Focus.SIZE


class Ranking:
    """A ranking is given one run of rows after another. Judged totals stay out of a variance's figures."""

    def __init__(self, plan: ComparisonPlan) -> None:
        self._plan = plan
        self._measure = ranked_by(plan)
        self._sizes = array("d")
        self.focus = focus_of(plan)
        self.worst: list[Ranked] = []
        self.totals: list[Flagged] = []  # the first of a variance's
        self.results = Signed()  # only where they have a sign
        self.changes = Signed()  # only of a variance
        self.largest_value = 0.0  # only where amounts are told, whose noise depends on it

    @property
    def median(self) -> float | None:
        """Returns the median of the results without their signs."""
        return median(self._sizes) if self._sizes else None

    @property
    def largest(self) -> float | None:
        return max(self._sizes, default=None)

    def add(self, results: Results) -> None:
        measures = results.values_of(self._measure)
        left_out = {*results.inputs.kinds, *results.inputs.no_results}
        if self.focus is Focus.AMOUNT:
            left_out.update(self._add_totals(results, measures))
        offsets: Sequence[int] = range(len(measures))
        own = measures
        if left_out:
            offsets = [offset for offset in offsets if offset not in left_out]
            own = [measures[offset] for offset in offsets]
        numbers = [measure for measure in own if isinstance(measure, float)]
        self._sizes.extend(map(abs, numbers))
        if self.focus is Focus.AMOUNT or not self._measure.is_percent:
            self.largest_value = max([self.largest_value, *map(abs, results.numbers.values.last)])
        if self._measure.key in _SIGNED_MEASURES:
            self.results = self.results.including(numbers)

        if self.focus is Focus.AMOUNT:
            badness = self._by_amount(results, offsets)
        else:
            badness = self._by_result(results, measures, offsets)
        for offset in heapq.nlargest(WORST_ROWS, badness, key=badness.__getitem__):
            row = flagged_row(self._plan, results, offset, measures[offset])
            self.worst.append(Ranked(badness[offset], row))
        self.worst = heapq.nlargest(WORST_ROWS, self.worst, key=attrgetter("badness"))

    def _add_totals(self, results: Results, measures: Sequence[Value]) -> list[int]:
        """Keeps the totals of a run, and returns their offsets."""
        rows, totals = results.inputs.rows, self._plan.target.totals
        positions = totals[bisect_left(totals, rows.start) : bisect_left(totals, rows.stop)]
        offsets = [position - rows.start for position in positions]
        for offset in offsets[: MOST_TOTALS - len(self.totals)]:
            self.totals.append(flagged_row(self._plan, results, offset, measures[offset]))
        return offsets

    def _by_amount(self, results: Results, offsets: Sequence[int]) -> dict[int, Badness]:
        """Adds the rows' changes to the mean, and returns their sizes by offset."""
        values = results.numbers.values
        changes = {offset: values.last[offset] - values.first[offset] for offset in offsets}
        self.changes = self.changes.including(list(filter(isfinite, changes.values())))
        return {offset: (abs(change),) for offset, change in changes.items()}

    def _by_result(
        self, results: Results, measures: Sequence[Value], offsets: Sequence[int]
    ) -> dict[int, Badness]:
        """Returns by offset the badness of the rows that may be among the worst."""
        verdicts = results.columns.get(CHECK, [None] * len(measures))
        values = results.numbers.values
        ideal = FULL_RECOVERY if self.focus is Focus.RECOVERY else 0.0
        has_bounds = any(LIMITS[key].is_bound for key in self._plan.limits)
        failed = [offset for offset in offsets if verdicts[offset] == FAIL]
        badness: dict[int, Badness] = {}
        for offset in failed if len(failed) >= WORST_ROWS else offsets:
            measure, has_failed = measures[offset], verdicts[offset] == FAIL
            if isinstance(measure, float):
                outside = 0.0
                if has_failed and has_bounds:
                    outside = Bounds.among(results.limits.of_row(offset)).exceeded_by(measure)
                badness[offset] = has_failed, outside, abs(measure - ideal)
            elif has_failed:  # with no result, as in a change from zero, the amount decides
                badness[offset] = has_failed, inf, abs(values.last[offset] - values.first[offset])
        return badness
