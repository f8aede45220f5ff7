"""The command `pctdiff annotate`."""

from typing import Annotated, Any

import typer

import pctdiff
from pctdiff.cli import report
from pctdiff.cli.inspect import show_sheets
from pctdiff.cli.options import Json, given, with_flags
from pctdiff.cli.progress import progress_bar
from pctdiff.cli.terminal import tell

_PATHS = typer.Argument(metavar="PATH...", help="Workbooks, CSV files, folders or wildcards.")


@with_flags
def annotate(paths: Annotated[list[str], _PATHS], as_json: Json = False, **flags: Any) -> None:
    """Add computed columns to workbooks, and change nothing else.

    \b
    Duplicates   pctdiff annotate lab.xlsx -a First -b Second --limit 20
    Spikes       pctdiff annotate lab.xlsx -a Native -b Result --added Spike --low 75 --high 125
    A budget     pctdiff annotate pl.xlsx -a Budget -b Actual --preset variance --limit 10 --costs Expenses
    A series     pctdiff annotate sales.csv -b Sales --lag 1y --date Month
    Months       pctdiff annotate sales.xlsx --across Jan:Dec --preset variance
    Quotes       pctdiff annotate quotes.xlsx --among B:E

    The result is NAME.annotated.xlsx beside the input, unless -o or --in-place says otherwise.
    """
    try:
        with progress_bar("Annotating") as progress:
            result = pctdiff.annotate(paths, progress=progress, **{"jobs": "auto", **given(flags)})
    except pctdiff.WorkbookError as error:
        if error.message.code != "no-columns":
            raise
        show_sheets(pctdiff.inspect(paths, encoding=flags["encoding"]), as_json)
        tell("pctdiff: nothing was written. Name the two columns to compare with -a and -b.")
        raise typer.Exit(2) from None
    raise typer.Exit(report.close(result, flags, as_json=as_json))
