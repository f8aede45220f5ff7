"""Finds the rows that a reader must look at, each with its reason."""

import heapq
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import NO_RESULT, State
from pctdiff.comparing.results import Results
from pctdiff.measures.measure import Measure
from pctdiff.measures.verdicts import CHECK, FAIL, NOTE, REVIEW
from pctdiff.pass_rule.interface import Row
from pctdiff.xlsx.model import Value

WORST_ROWS = 10


class Flagged(NamedTuple):
    position: int
    operand: int  # the one at fault
    verdict: str | None
    reason: str
    measure: Value = None  # the result of `ranked_by`
    limit: float | None = None  # the main one
    ends: tuple[float, ...] = ()  # its first and last value

    def badness(self) -> tuple[bool, float, int]:
        return _badness(self.verdict, self.measure, self.position)


def _badness(verdict: Value, measure: Value, position: int) -> tuple[bool, float, int]:
    """Returns what ranks failures first, then larger results, then earlier rows."""
    return verdict == FAIL, abs(measure) if isinstance(measure, float) else inf, -position


def ranked_by(plan: ComparisonPlan) -> Measure:
    """Returns the measure that says how bad a row is."""
    settings = plan.settings
    if plan.rule:
        is_percent = plan.rule.main.is_percent
    else:
        is_percent = any(measure.is_percent for measure in settings.measures)
    return settings.judged if is_percent else settings.shape.difference


def failures(plan: ComparisonPlan, results: Results) -> Iterator[Flagged]:
    rule = plan.rule
    if not rule or FAIL not in results.columns[CHECK]:
        return
    values = results.numbers.values
    measures = ranked_by(plan).values(results.numbers)
    gaps = rule.percentage.gap.of(values)
    for offset, verdict in enumerate(results.columns[CHECK]):
        if verdict != FAIL or offset in results.inputs.kinds:
            continue
        measure = measures[offset]
        limits = results.limits.of_row(offset)
        ends = values.first[offset], values.last[offset]
        row = Row(
            *ends, gaps[offset], limits, rule.percentage, measure if isinstance(measure, float) else None
        )
        yield Flagged(
            results.inputs.rows[offset], 0, FAIL, rule.reason(row), measure, limits[rule.main.key], ends
        )


def doubts(plan: ComparisonPlan, results: Results) -> Iterator[Flagged]:
    """Yields the rows to review or, where nothing is judged, the unreadable ones."""
    inputs = results.inputs
    if not plan.rule:
        for offset, no_result in inputs.no_results.items():
            if no_result.state is State.UNREADABLE and offset not in inputs.kinds:
                yield Flagged(inputs.rows[offset], no_result.operand, None, no_result.reason)
        return
    for offset, verdict in enumerate(results.columns[CHECK]):
        if verdict in (REVIEW, None) and offset not in inputs.kinds:
            operand = inputs.no_results[offset].operand if offset in inputs.no_results else 0
            yield Flagged(
                inputs.rows[offset], operand, REVIEW, str(results.columns[NOTE][offset] or NO_RESULT)
            )


def compared(results: Results) -> list[int]:
    """Returns the offsets of the data rows that have a result."""
    others = {*results.inputs.kinds, *results.inputs.no_results}
    return [offset for offset in range(len(results.inputs.rows)) if offset not in others]


def worst_rows(
    plan: ComparisonPlan, results: Results, measures: Sequence[Value], offsets: Sequence[int]
) -> list[Flagged]:
    """Returns the worst of the rows at `offsets`. `measures` are the results of `ranked_by`."""
    verdicts = results.columns.get(CHECK, [None] * len(measures))
    candidates = [offset for offset in offsets if verdicts[offset] == FAIL]
    if len(candidates) < WORST_ROWS:
        candidates = [at for at in offsets if verdicts[at] == FAIL or isinstance(measures[at], float)]
    worst = heapq.nlargest(WORST_ROWS, candidates, key=lambda at: _badness(verdicts[at], measures[at], at))
    return [_ranked_row(plan, results, offset, measures[offset]) for offset in worst]


def _ranked_row(plan: ComparisonPlan, results: Results, offset: int, measure: Value) -> Flagged:
    position = results.inputs.rows[offset]
    ends = results.numbers.values.first[offset], results.numbers.values.last[offset]
    if not plan.rule:
        return Flagged(position, 0, None, "", measure, None, ends)
    verdict = str(results.columns[CHECK][offset] or REVIEW)
    note = str(results.columns[NOTE][offset] or "")
    limit = results.limits.of_row(offset).get(plan.rule.main.key)
    return Flagged(position, 0, verdict, note, measure, limit, ends)
