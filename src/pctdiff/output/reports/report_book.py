"""The report is one workbook over a whole run, with an overview, every finding, and counts by group."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import PurePath

from pctdiff.output.columns.layout import highlights
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.output.reports.findings_sheet import VERDICT, Finding, findings_sheet
from pctdiff.output.reports.groups import groups_sheet
from pctdiff.output.reports.overview import overview_sheet
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.memory import add_new_sheet, new_book
from pctdiff.xlsx.model import Edit
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.workbook import FileBook


def report_book(outcomes: Sequence[FileOutcome]) -> FileBook:
    digests = [digest for outcome in outcomes for digest in outcome.digests]
    names = _short_names(outcomes)
    findings = list(islice(_findings(outcomes, names), size_caps.ROWS - 1))
    book = new_book([])
    book.draw_sheet("Overview", overview_sheet(outcomes, names, len(findings)))
    table = findings_sheet(findings)
    column = table.width - [cells[0] for cells in reversed(table.columns)].index(VERDICT)
    rules = highlights(bool(digests) and all(digest.is_neutral for digest in digests))
    verdicts = Area(2, column, len(findings) + 2, column)
    add_new_sheet(book, table).apply(Edit(highlights={verdicts: rules}))
    book.draw_sheet("Groups", groups_sheet(digests))
    return book


def _short_names(outcomes: Sequence[FileOutcome]) -> dict[str | None, str]:
    """Returns the files' paths without the folders that they share, which mean nothing to a reader."""
    paths = [outcome.report.input for outcome in outcomes]
    paths += [row.file for outcome in outcomes for row in outcome.unpaired]
    parts = {path: PurePath(path).parts for path in paths if path}
    shared = 0
    for folders in zip(*(own[:-1] for own in parts.values()), strict=False):
        if len(set(folders)) > 1:
            break
        shared += 1
    return {None: "", **{path: "/".join(own[shared:]) for path, own in parts.items()}}


def _findings(outcomes: Sequence[FileOutcome], names: Mapping[str | None, str]) -> Iterator[Finding]:
    for outcome in outcomes:
        for digest in outcome.digests:
            for entry in (*digest.failures, *digest.doubts):
                yield Finding(names[outcome.report.input], digest.sheet, digest, entry)
        for row in sorted(outcome.unpaired, key=lambda row: not row.entry.verdict):
            yield Finding(names[row.file], row.sheet, outcome.digests[0], row.entry)
