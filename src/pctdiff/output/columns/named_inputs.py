"""Keeps the columns and cells that options name apart from those that get the results."""

from collections.abc import Collection, Sequence

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import bad_option
from pctdiff.options.recipe import as_recipe
from pctdiff.output.columns.run_record import limit_cells, named_columns
from pctdiff.output.ownership import roles
from pctdiff.regions.region import Region
from pctdiff.xlsx.references import letters


def input_columns(plan: ComparisonPlan) -> dict[str, int]:
    """Returns, by role, the columns that are read besides the values, with the keys of a table of limits."""
    keys = {f"limits{index}": column for index, column in enumerate(plan.resolved.keys)}
    return named_columns(plan) | keys


def check_not_empty(plans: Sequence[ComparisonPlan]) -> None:
    """Refuses an option that names a column with neither a header nor a cell, where ours might then go.

    `plans` are those of one comparison's blocks.
    """
    first = plans[0]
    named = input_columns(first)
    if not first.settings.all_sheets:  # there, a sheet that lacks a value is no mistake
        operand_roles = roles.operand_roles(as_recipe(first.settings), len(first.columns))
        named |= dict(zip(operand_roles, first.columns, strict=False))
    for role, column in named.items():
        if not any(_is_in_use(plan.target, column) for plan in plans):
            fault = f"names column {letters(column)}, which is empty."
            raise bad_option(roles.option_of(role), fault, "`pctdiff inspect` lists the columns in use.")


def check_not_ours(plan: ComparisonPlan, ours: Collection[int]) -> None:
    """Refuses an option that names a column or a cell which this comparison writes, and so would read."""
    for role, column in input_columns(plan).items():
        if column in ours:
            fault = f"names column {letters(column)}, which holds results of this same comparison."
            raise bad_option(roles.option_of(role), fault, "Name a column of your own.")
    scan = plan.target.scan
    for option, cell in limit_cells(plan).items():
        is_in_our_column = cell.sheet is scan.sheet and cell.area.left in ours
        if is_in_our_column and scan.position(cell.area.top) in plan.target.body:
            fault = (
                f"names {letters(cell.area.left)}{cell.area.top}, which is a result of this same comparison."
            )
            raise bad_option(option, fault, "Name a cell of your own.")


def _is_in_use(region: Region, column: int) -> bool:
    return bool(region.names.get(column)) or any(column in region.scan.filled[row] for row in region.span)
