"""Gathers the warnings about limits that may mislead, numbers that are codes, and incomplete bids."""

from collections.abc import Iterator

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.limit_units import LimitUnits
from pctdiff.comparing.no_value_codes import code_warnings
from pctdiff.comparing.odd_bounds import bound_warnings
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.table_use import table_use
from pctdiff.errors import Message, message
from pctdiff.measures.of_several import RSD


def cautions(evaluation: Evaluation) -> Iterator[Message]:
    """Yields these warnings for one comparison."""
    plan = evaluation.plan
    limit_units = LimitUnits(plan)
    if table := table_use(plan.limits):
        yield from table.warnings(lambda: limit_units.of_data)
    yield from limit_units.warnings()
    yield from bound_warnings(plan)
    # Where all values are percentages, the warning about points says it better.
    rows = evaluation.statistics.noted.get("swamped")
    if rows and plan.percent_shares != {True}:
        cause = f"Passed only by an absolute limit that is many times the values themselves: {rows.rows}."
        way_out = "Check its unit. Rows of another kind can have their own in a column, or with --limits."
        yield message("swamped", cause, way_out)
    yield from code_warnings(plan)
    yield from _incomplete_bids(plan)
    if _judges_unseen_spread(plan):
        cause = "The limit is on the spread, which no column shows, and not on the RSD."
        yield message(
            "basis", cause, "To judge the RSD, add --limit-on rsd; to see the spread, --add spread."
        )


def _incomplete_bids(plan: ComparisonPlan) -> Iterator[Message]:
    """Yields one warning that names each bid which some total leaves out."""
    numbers = plan.target.scan.row_numbers
    gaps: dict[int, int] = {}
    for total in plan.bid_totals.values():
        gaps = total.gaps | gaps
    if gaps:
        bids = ", ".join(f"{plan.labels[bid]} (no value in row {numbers[gaps[bid]]})" for bid in sorted(gaps))
        cause = f"Incomplete, and so left out where the totals are compared: {bids}."
        yield message("totals", cause, "Enter the missing prices, with 0 for a line that costs nothing.")


def _judges_unseen_spread(plan: ComparisonPlan) -> bool:
    settings = plan.settings
    if not plan.rule or settings.chosen_basis:
        return False
    return RSD in settings.add and settings.judged.key not in settings.add
