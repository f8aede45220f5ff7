"""Where the report may go, and writing it there."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pctdiff.errors import WorkbookError, bad_option
from pctdiff.options.settings import Settings
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.run import streams
from pctdiff.run.claims import Claims, report_refusal, status_of, stored_identity
from pctdiff.run.files import check_writable
from pctdiff.xlsx.model import EMPTY
from pctdiff.xlsx.workbook import FileBook

# Every release's report has these, also once a spreadsheet program has saved it again.
_SHEETS = {"Overview", "Findings", "Groups"}
_TITLE_SHEET = "Overview"
_TITLE = "Comparison report"


def check(settings: Settings, claims: Claims, new_folder: Path | None = None) -> None:
    """Refuses a report that would replace what it must not. `new_folder` is one that the run will make."""
    report = settings.report
    if report is None:
        return
    is_path = not streams.is_file_object(report)
    if is_path and not (isinstance(report, str | os.PathLike) and Path(report).suffix.lower() == ".xlsx"):
        raise bad_option("report", "takes the name of an .xlsx file.", "End it in .xlsx.", "output-name")

    claims.claim_report(report)
    status = status_of(report)
    if status and status.st_size and not _is_earlier_report(report):
        name = streams.name_of(report) or "the open file"
        raise report_refusal(f"{name} already exists and is no earlier report, so it is not replaced.")

    if is_path and not settings.dry_run:
        path = Path(report)
        if path.exists() or path.parent != new_folder:
            check_writable(path, overwrite=settings.may_overwrite, option="report")


def write(settings: Settings, outcomes: Sequence[FileOutcome]) -> None:
    """Writes the report, if one was asked for."""
    if settings.report is not None and not settings.dry_run:
        from pctdiff.output.reports.report_book import report_book

        streams.save(report_book(outcomes), settings.report, [], overwrite=settings.may_overwrite)


def _is_earlier_report(file: Any) -> bool:
    """Returns whether a file is a report, with no sheet of the user's added to it."""
    name = streams.name_of(file)
    if stored_identity(name) == stored_identity(file):
        file = name  # a file object may be open for writing only
    try:
        with streams.opened(file) as opened:
            book = FileBook(opened.file)
            return set(book.sheet_names) == _SHEETS and _has_title(book)
    except WorkbookError:
        return False


def _has_title(book: FileBook) -> bool:
    for sheet in book.sheets:
        if sheet.name == _TITLE_SHEET:
            for batch in sheet.batches():
                if batch.row_numbers:
                    return batch.row(0).get(1, EMPTY).value == _TITLE
    return False
