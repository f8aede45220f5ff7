"""Where the report goes."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pctdiff.errors import bad_option, refusal
from pctdiff.options.settings import Settings
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.run import streams
from pctdiff.run.files import check_writable


def check(run: Settings, others: Iterable[Any], folder: Path | None = None) -> None:
    """Before any work. `others` are the run's inputs and outputs, and `folder` is one that it will make."""
    if run.report is None or streams.is_file_object(run.report):
        return
    if not isinstance(run.report, str | os.PathLike) or Path(run.report).suffix.lower() != ".xlsx":
        raise bad_option("report", "takes the name of an .xlsx file.", "End it in .xlsx.", "output-name")
    path, paths = Path(run.report), (x for x in others if isinstance(x, str | os.PathLike))
    if os.path.realpath(path).casefold() in {os.path.realpath(other).casefold() for other in paths}:
        cause = f"{path} is an input or an output, and the report would replace it."
        raise refusal("output-name", cause, "Give the report a name of its own.")
    if not run.dry_run and (path.exists() or path.parent != folder):
        check_writable(path, overwrite=run.force)


def write(run: Settings, outcomes: Sequence[FileOutcome]) -> None:
    if run.report is not None and not run.dry_run:
        from pctdiff.output.reports.report_book import report_book

        streams.save(report_book(outcomes), run.report, [], overwrite=run.force)
