"""The command `pctdiff match`."""

from typing import Annotated, Any

import typer

import pctdiff
from pctdiff.cli import report
from pctdiff.cli.options import Json, given, with_flags
from pctdiff.cli.progress import progress_bar

_FILE = typer.Argument(metavar="FILE", help="The first (old) file, or one long table.")
_OTHERS = typer.Argument(metavar="[FILE2]...", help="The second (new) file, or more.")


@with_flags
def match(
    file: Annotated[str, _FILE],
    others: Annotated[list[str] | None, _OTHERS] = None,
    as_json: Json = False,
    **flags: Any,
) -> None:
    """Pair rows that are not side by side, and compare them.

    \b
    Two lists    pctdiff match old.xlsx new.csv --key Part --value Price
    Duplicates   pctdiff match lab.csv --id Sample --parent Parent --key Analyte --value Result --limit 20
    Spikes       the same, with --added Spike --low 75 --high 125 for the limit
    """
    other_files = [name for name in others or () if name]
    with progress_bar("Matching") as progress:
        result = pctdiff.match(file, *other_files, progress=progress, **given(flags))
    raise typer.Exit(report.close(result, flags, as_json=as_json))
