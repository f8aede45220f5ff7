"""The command `pctdiff refresh`."""

from typing import Annotated, Any

import typer

import pctdiff
from pctdiff.cli import report
from pctdiff.cli.options import Json, given, with_flags
from pctdiff.cli.progress import progress_bar

_PATHS = typer.Argument(metavar="PATH...", help="Annotated workbooks, folders or wildcards.")


@with_flags
def refresh(paths: Annotated[list[str], _PATHS], as_json: Json = False, **flags: Any) -> None:
    """Run again what workbooks were annotated with.

    A flag changes that part of it. Each workbook is replaced, unless -o says otherwise.
    """
    with progress_bar("Refreshing") as progress:
        result = pctdiff.refresh(paths, progress=progress, **{"jobs": "auto", **given(flags)})
    raise typer.Exit(report.close(result, flags, as_json=as_json))
