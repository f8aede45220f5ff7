"""The command `pctdiff calc`."""

from typing import Annotated

import typer

from pctdiff.cli.options import Json, with_flags
from pctdiff.cli.terminal import show, show_json, show_table, tell

# So that -5 is a value, not a flag.
SETTINGS = {"ignore_unknown_options": True}
_ADDED = "The amount of a spike. Gives its recovery: A is the unspiked result, and B the spiked one."
_GUIDE = """Use the percent difference when neither value is the baseline (duplicates, two quotes),
and the percent change when one comes first (last year, the budget)."""


@with_flags
def calc(
    a: Annotated[str, typer.Argument(metavar="A", help="The first value, such as 90, -5 or '48 kg'.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The second value.")],
    added: Annotated[str | None, typer.Option(metavar="X", help=_ADDED)] = None,
    as_json: Json = False,
    **flags: str | None,
) -> None:
    """Compare two numbers, and show the working."""
    from pctdiff.jobs.calculate import calculate, calculate_recovery

    if added is None:
        calculation = calculate(a, b, flags["decimal"])
    else:
        calculation = calculate_recovery(a, b, added, flags["decimal"])
    if calculation.assumption:
        tell(calculation.assumption)
    if as_json:
        show_json(calculation.figures)
    else:
        show_table(calculation.lines, indent="")
        if added is None:
            show(f"\n{_GUIDE}")
