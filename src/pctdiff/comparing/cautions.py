"""Gathers the warnings about limits that had no effect, or too much, and about numbers that are codes."""

from collections.abc import Iterator

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.limit_units import LimitUnits
from pctdiff.comparing.no_value_codes import code_warnings
from pctdiff.comparing.odd_bounds import bound_warnings
from pctdiff.comparing.table_use import table_use
from pctdiff.errors import Message, message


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
