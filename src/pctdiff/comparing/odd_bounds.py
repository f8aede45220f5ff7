"""Warns of limits that no sound result could meet, and which so cannot be what was meant."""

from collections.abc import Callable, Iterator, Sequence

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.statistics import CellList
from pctdiff.errors import Message, message
from pctdiff.pass_rule.bounds import HIGH, LOW
from pctdiff.pass_rule.percent import PERCENT
from pctdiff.regions.region import RowKind
from pctdiff.regions.series import runs

_LEAST_LIKELY_HIGH = 50  # a few methods recover little, but none is held to less than half


def bound_warnings(plan: ComparisonPlan) -> Iterator[Message]:
    """Yields a warning of bounds that are crossed, and of a recovery's limit that reads like a tolerance."""
    if rows := _rows_where(plan, [LOW.key, HIGH.key], lambda low, high: low > high):
        cause = f"The low limit is above the high one in {rows}, so nothing can pass."
        yield message("bounds", cause, "See whether --low and --high are swapped.")
    if plan.rule and not plan.rule.percentage.is_a_difference:
        for test in (PERCENT, HIGH):
            if rows := _rows_where(plan, [test.key], lambda limit: limit <= _LEAST_LIKELY_HIGH):
                cause = f"The {test.name} is on the recovery itself, and fails a full one in {rows}."
                yield message("bounds", cause, "For 75% to 125%, give --low 75 and --high 125.")


def _rows_where(plan: ComparisonPlan, keys: Sequence[str], test: Callable[..., bool]) -> str:
    """Returns the names of the data rows that have all these limits, and for which the test is true."""
    if not all(key in plan.limits for key in keys):
        return ""
    region = plan.target
    numbers = []
    for run in runs(region.span):
        kinds = region.kinds_in(run.start, run.stop)
        each = [plan.limits[key].limits(run, {}) for key in keys]
        for position, kind, *limits in zip(run, kinds, *each, strict=True):
            if kind == RowKind.DATA and all(isinstance(limit, float) for limit in limits) and test(*limits):
                numbers.append(region.scan.row_numbers[position])
    return CellList.of(numbers).rows if numbers else ""
