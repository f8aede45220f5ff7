"""An evaluation is a whole comparison, worked out before anything is written."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from pctdiff.comparing.findings import Flagged, doubts, failures
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.ranking import Ranking
from pctdiff.comparing.results import evaluate
from pctdiff.comparing.statistics import Statistics, statistics_of
from pctdiff.regions.series import Series, runs
from pctdiff.xlsx.model import Value

MOST_FINDINGS, MOST_REPORTED = 1000, 100_000


class Evaluation(NamedTuple):
    plan: ComparisonPlan
    columns: Mapping[str, Series]  # over the target's span
    statistics: Statistics
    # The first of each, in their order on the sheet: as many as a report or else the JSON takes.
    failures: Sequence[Flagged]
    doubts: Sequence[Flagged]
    ranking: Ranking  # it is empty but for a summary or a report

    def value(self, key: str, position: int) -> Value:
        return self.columns[key][position - self.plan.target.span.start]

    def values(self, key: str, start: int, stop: int) -> list[Value]:
        first = self.plan.target.span.start
        return self.columns[key].values(start - first, stop - first)

    @property
    def flagged(self) -> Iterator[Flagged]:
        return heapq.merge(self.failures, self.doubts)


def evaluate_all(plan: ComparisonPlan, tick: Callable[[int], None]) -> Evaluation:
    """Returns the evaluation of all the plan's rows. `tick` is called after each run of them."""
    columns: dict[str, Series] = defaultdict(Series)
    statistics = Statistics()
    failed: list[Flagged] = []
    doubtful: list[Flagged] = []
    ranking = Ranking(plan)
    most = MOST_REPORTED if plan.settings.report and not plan.settings.dry_run else MOST_FINDINGS
    for run in runs(plan.target.span):
        results = evaluate(plan, run.start, run.stop)
        statistics += statistics_of(plan, results)
        failed += islice(failures(plan, results), most - len(failed))
        doubtful += islice(doubts(plan, results), most - len(doubtful))
        for key, values in results.columns.items():
            columns[key].extend(values)
        if plan.settings.summary or plan.settings.report:
            ranking.add(results)
        tick(0)
    return Evaluation(plan, dict(columns), statistics, failed, doubtful, ranking)
