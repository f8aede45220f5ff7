"""The rows that a reader must look at, each with its reason."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, count, filterfalse, repeat
from operator import eq
from typing import NamedTuple

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import NO_RESULT, State
from pctdiff.comparing.results import Results
from pctdiff.rules.limit_table import LIMITS
from pctdiff.rules.measures import CHECK, FAIL, MEASURES, NOTE, REVIEW, Measure
from pctdiff.rules.several_measures import RANGE
from pctdiff.xlsx.model import Value

WORST_ROWS = 10


class Flagged(NamedTuple):
    position: int
    operand: int  # the one at fault
    verdict: str | None
    reason: str
    measure: Value = None  # of `ranked_by`
    limit: float | None = None
    ends: tuple[float, ...] = ()

    def badness(self) -> tuple[bool, float, int]:
        size = abs(self.measure) if type(self.measure) is float else float("inf")
        return self.verdict == FAIL, size, -self.position


def ranked_by(plan: ComparisonPlan) -> Measure:
    has_percent = "limit" in plan.limits or any(x.is_percent for x in plan.settings.measures)
    if has_percent and list(plan.limits) != ["abs_limit"]:
        return plan.settings.judged
    return RANGE if plan.settings.is_several else MEASURES["absdiff"]


def failures(plan: ComparisonPlan, results: Results) -> Iterator[Flagged]:
    inputs, measure = results.inputs, ranked_by(plan)
    values = cache(lambda: results.shape.values(measure))
    for offset in compress(count(), map(eq, results.columns.get(CHECK, ()), repeat(FAIL))):
        if offset in inputs.kinds:
            continue
        a, b = (column[offset] for column in results.shape.ends)
        found = (results.limits[key][offset] if key in results.limits else None for key in LIMITS)
        percent, absolute, below = (limit if isinstance(limit, float) else None for limit in found)
        value = values()[offset]
        is_low = below is not None and min(abs(a), abs(b)) < below
        if absolute is not None and (not percent or is_low):
            reason = f"Differs by {abs(a - b):.6g}, over the absolute limit of {absolute:.6g}"
        elif type(value) is float and percent is not None:
            reason = f"{_beside(value, percent)}% is beyond the limit of {percent:.6g}%"
        else:
            reason = (
                "A change from zero"
                if measure.base == "first"
                else "The values differ, and their mean is zero"
            )
        yield Flagged(
            inputs.rows[offset],
            0,
            FAIL,
            reason,
            value,
            percent if "limit" in plan.limits else absolute,
            (a, b),
        )


def doubts(plan: ComparisonPlan, results: Results) -> Iterator[Flagged]:
    """Rows to review or, where nothing is judged, unreadable ones."""
    inputs, verdicts = results.inputs, results.columns.get(CHECK)
    if verdicts is None:
        for offset, outcome in inputs.outcomes.items():
            if outcome.state is State.UNREADABLE and offset not in inputs.kinds:
                yield Flagged(inputs.rows[offset], outcome.operand, None, outcome.reason)
        return
    for offset in compress(count(), map({REVIEW, None}.__contains__, verdicts)):
        if offset not in inputs.kinds:
            operand = inputs.outcomes[offset].operand if offset in inputs.outcomes else 0
            yield Flagged(
                inputs.rows[offset], operand, REVIEW, str(results.columns[NOTE][offset] or NO_RESULT)
            )


def compared(results: Results) -> list[int]:
    """The offsets of the data rows that have a result."""
    inputs = results.inputs
    offsets, others = range(len(inputs.rows)), {*inputs.kinds, *inputs.outcomes}
    return list(filterfalse(others.__contains__, offsets) if others else offsets)


def worst_rows(
    plan: ComparisonPlan, results: Results, values: Sequence[Value], offsets: Sequence[int]
) -> list[Flagged]:
    """Of the rows at `offsets`. `values` are those of `ranked_by`."""
    verdicts = results.columns.get(CHECK, [None] * len(values))
    failed = [x for x in offsets if verdicts[x] == FAIL]
    ranks = (
        (verdicts[x] == FAIL, abs(value) if type(value) is float else float("inf"), -x)
        for x in (failed if len(failed) >= WORST_ROWS else offsets)
        if type(value := values[x]) is float or verdicts[x] == FAIL
    )
    found = []
    for offset in (-rank[2] for rank in heapq.nlargest(WORST_ROWS, ranks)):
        limit = results.limits[plan.required_limit][offset] if plan.limits else None
        verdict = (str(verdicts[offset] or REVIEW)) if plan.limits else None
        note = str(results.columns[NOTE][offset] or "") if plan.limits else ""
        row = Flagged(results.inputs.rows[offset], 0, verdict, note, values[offset])
        ends = tuple(column[offset] for column in results.shape.ends)
        found.append(row._replace(limit=limit if isinstance(limit, float) else None, ends=ends))
    return found


def _beside(value: float, limit: float) -> str:
    """With enough digits to differ from the limit."""
    texts = (f"{value:.{digits}f}" for digits in range(1, 15) if abs(value) < 1e12)
    return next((text for text in texts if abs(float(text)) > limit), f"{value:.15g}")
