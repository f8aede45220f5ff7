"""Finds the rows that a reader must look at, each with its reason."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import NO_RESULT, State
from pctdiff.comparing.results import Results
from pctdiff.measures.measure import Measure
from pctdiff.measures.verdicts import CHECK, FAIL, NOTE, REVIEW
from pctdiff.pass_rule.bounds import HIGH, LOW
from pctdiff.pass_rule.interface import Row
from pctdiff.pass_rule.rule import Rule
from pctdiff.xlsx.model import Value


class Bounds(NamedTuple):
    """These are the lowest and the highest result with which a row passes."""

    low: float | None = None
    high: float | None = None

    @classmethod
    def among(cls, limits: Mapping[str, float]) -> "Bounds":
        return cls(limits.get(LOW.key), limits.get(HIGH.key))

    def exceeded_by(self, result: float) -> float:
        """Returns how far a result lies outside them, which is 0 within."""
        below = 0.0 if self.low is None else self.low - result
        above = 0.0 if self.high is None else result - self.high
        return max(below, above, 0.0)


class Flagged(NamedTuple):
    position: int
    operand: int  # the one at fault
    verdict: str | None
    reason: str
    measure: Value = None  # the result of `ranked_by`
    limit: float | None = None  # the main one, unless that is a bound
    ends: tuple[float, ...] = ()  # its first and last value
    bounds: Bounds = Bounds()


def is_variance(plan: ComparisonPlan) -> bool:
    """Returns whether a change counts by its amount, as in a budget, and not by its percentage."""
    return plan.settings.preset == "variance" or bool(plan.settings.costs)


def ranked_by(plan: ComparisonPlan) -> Measure:
    """Returns the measure that says how bad a row is."""
    settings = plan.settings
    if is_variance(plan):
        return settings.judged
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
    measures = results.values_of(ranked_by(plan))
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
        limit = _main_limit(rule, limits)
        position = results.inputs.rows[offset]
        yield Flagged(position, 0, FAIL, rule.reason(row), measure, limit, ends, Bounds.among(limits))


def doubts(plan: ComparisonPlan, results: Results) -> Iterator[Flagged]:
    """Yields the rows to review or, where nothing is judged, the unreadable ones."""
    inputs = results.inputs
    if not plan.rule:
        for offset, no_result in inputs.no_results.items():
            if no_result.state is State.UNREADABLE and offset not in inputs.kinds:
                yield Flagged(inputs.rows[offset], no_result.operand, None, no_result.reason)
        return
    if set(results.columns[CHECK]).isdisjoint((REVIEW, None)):
        return
    for offset, verdict in enumerate(results.columns[CHECK]):
        if verdict in (REVIEW, None) and offset not in inputs.kinds:
            operand = inputs.no_results[offset].operand if offset in inputs.no_results else 0
            yield Flagged(
                inputs.rows[offset], operand, REVIEW, str(results.columns[NOTE][offset] or NO_RESULT)
            )


def flagged_row(plan: ComparisonPlan, results: Results, offset: int, measure: Value) -> Flagged:
    """Returns any row with its verdict and its note. `measure` is its result of `ranked_by`."""
    position = results.inputs.rows[offset]
    row = Flagged(position, 0, None, "")
    if offset not in results.inputs.no_results:
        values = results.numbers.values
        row = row._replace(measure=measure, ends=(values.first[offset], values.last[offset]))
    if not plan.rule or offset in results.inputs.kinds:
        return row
    verdict = results.columns[CHECK][offset]
    limits = results.limits.of_row(offset)
    return row._replace(
        verdict=REVIEW if verdict is None else str(verdict),
        reason=str(results.columns[NOTE][offset] or ""),
        limit=_main_limit(plan.rule, limits),
        bounds=Bounds.among(limits),
    )


def _main_limit(rule: Rule, limits: Mapping[str, float]) -> float | None:
    return None if rule.main.is_bound else limits.get(rule.main.key)
