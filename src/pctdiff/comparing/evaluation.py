"""A whole comparison, worked out before anything is written."""

import heapq
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from pctdiff.comparing.findings import WORST_ROWS, Flagged, compared, doubts, failures, ranked_by, worst_rows
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.results import evaluate
from pctdiff.comparing.statistics import Statistics, statistics_of
from pctdiff.regions.region import RowKind
from pctdiff.regions.scan import Series, runs
from pctdiff.rules.several_measures import is_measure
from pctdiff.xlsx.model import Value

MOST_FINDINGS, MOST_REPORTED = 1000, 100_000
_SAMPLE_SIZE = 2000


class Evaluation(NamedTuple):
    plan: ComparisonPlan
    columns: Mapping[str, Series]  # over the target's span
    statistics: Statistics
    # The first of each, in their order on the sheet: as many as a report or else the JSON takes.
    failures: Sequence[Flagged]
    doubts: Sequence[Flagged]
    # Only for a summary or a report: the worst rows, and two sizes of the rows' `ranked_by`.
    worst: Sequence[Flagged]
    median: float | None
    largest: float | None

    def value(self, key: str, position: int) -> Value:
        return self.columns[key][position - self.plan.target.span.start]

    def values(self, key: str, start: int, stop: int) -> list[Value]:
        first = self.plan.target.span.start
        return self.columns[key].values(start - first, stop - first)

    @property
    def flagged(self) -> Iterator[Flagged]:
        return heapq.merge(self.failures, self.doubts)


def kinds_with_value(key: str) -> tuple[RowKind, ...]:
    """A total gets the measures, but is not judged."""
    return (RowKind.DATA, RowKind.WAITING, *([RowKind.TOTAL] if is_measure(key) else []))


def evaluate_all(plan: ComparisonPlan, tick: Callable[[int], None]) -> Evaluation:
    columns: dict[str, Series] = defaultdict(Series)
    statistics, worst, sizes = Statistics(), list[Flagged](), array("d")
    failed, doubtful = list[Flagged](), list[Flagged]()
    span, most = plan.target.span, MOST_REPORTED if plan.settings.report else MOST_FINDINGS
    for run in runs(span):
        results = evaluate(plan, run.start, run.stop)
        statistics += statistics_of(plan, results)
        failed += islice(failures(plan, results), most - len(failed))
        doubtful += islice(doubts(plan, results), most - len(doubtful))
        for key, values in results.columns.items():
            columns[key].extend(values)
        if plan.settings.summary or plan.settings.report:
            ranked = results.shape.values(ranked_by(plan))
            offsets = compared(results)
            sizes.fromlist([abs(size) for x in offsets if type(size := ranked[x]) is float])
            worst = heapq.nlargest(
                WORST_ROWS, worst + worst_rows(plan, results, ranked, offsets), key=Flagged.badness
            )
        tick(0)
    median, largest = (_median(sizes), max(sizes)) if sizes else (None, None)
    return Evaluation(plan, dict(columns), statistics, failed, doubtful, worst, median, largest)


def _median(sizes: Sequence[float]) -> float:
    """Sorts only those near the middle, as a sample places it: a million sorted floats take 40 MB."""
    middle = (len(sizes) - 1) // 2, len(sizes) // 2
    sample = sorted(sizes[:: len(sizes) // _SAMPLE_SIZE + 1])
    low, high = sample[len(sample) * 9 // 20], sample[len(sample) * 11 // 20]
    below, near = sum(map(low.__gt__, sizes)), sorted([size for size in sizes if low <= size <= high])
    if not below <= middle[0] <= middle[1] < below + len(near):
        below, near = 0, sorted(sizes)
    first, second = (near[rank - below] for rank in middle)
    return first if len(sizes) % 2 else (first + second) / 2
