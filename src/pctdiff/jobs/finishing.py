"""Takes the last step of `annotate` and `match`, which is the only one that changes the book."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from pctdiff.comparing.evaluation import MOST_FINDINGS
from pctdiff.errors import Message, message
from pctdiff.options.settings import Settings
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.embedding import check_free, embed_functions
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.columns.marking import mark_columns
from pctdiff.output.columns.printing import prepare_for_print
from pctdiff.output.ownership.own_sheets import SummaryPlace, summary_place
from pctdiff.output.ownership.stored_runs import stored_runs
from pctdiff.output.reports.digest import Digest, Unpaired
from pctdiff.output.reports.digesting import digest_of
from pctdiff.output.reports.sheet_report import sheet_report
from pctdiff.output.reports.users_cells import column_warnings, fetch_replaced_formulas
from pctdiff.regions.top_rows import WHOLE_COLUMN
from pctdiff.report import CheckCounts, RowCounts, SheetReport
from pctdiff.xlsx.model import Book


class Finished(NamedTuple):
    """This is what a run has to tell of one book."""

    sheets: tuple[SheetReport, ...]
    digests: tuple[Digest, ...]  # only for a report


def finish(
    book: Book,
    layouts: Sequence[SheetLayout],
    warnings: list[Message],
    unpaired: Sequence[Unpaired] = (),
    earlier: Sequence[Annotation] = (),
) -> Finished:
    """Makes the reports and then, unless it is a dry run, changes the book.

    `warnings` and the `unpaired` rows concern the whole file, and go with the first comparison.
    The `earlier` comparisons are not written again, and only stand in the summary.
    """
    annotations = [annotation for layout in layouts for annotation in layout.annotations]
    comparisons = [annotation.plan.settings for annotation in annotations]
    run = comparisons[0]
    check_free(book, _functions_called(comparisons))
    summary = None
    if any(settings.summary for settings in comparisons):
        summary = summary_place(book, _reasons([*annotations, *earlier]))
        warnings = [*warnings, *_summary_warnings(summary)]
    reports: list[SheetReport] = []
    for layout in layouts:
        reports += _sheet_reports(book, layout, warnings if layout is layouts[0] else [])
    digests: tuple[Digest, ...] = ()
    if summary or run.report:
        first, *others = map(digest_of, annotations, reports)
        digests = (first._replace(unpaired=unpaired), *others)
    if not run.dry_run:
        summed_up = _with_earlier(book, digests, earlier)
        _write_columns(book, layouts, comparisons)
        _draw_sheets(book, comparisons, summary, summed_up)
    return Finished(tuple(_by_whole_columns(comparisons, reports)), digests if run.report else ())


def _functions_called(comparisons: Sequence[Settings]) -> set[str]:
    calling = [settings for settings in comparisons if settings.write == "functions"]
    return {
        measure.function.name for settings in calling for measure in settings.measures if measure.function
    }


def _reasons(annotations: Sequence[Annotation]) -> set[str]:
    """Returns the reasons and notes that the summary may list."""
    evaluations = [annotation.evaluation for annotation in annotations]
    rows = [row for evaluation in evaluations for row in (*evaluation.flagged, *evaluation.ranking.totals)]
    rows += [ranked.row for evaluation in evaluations for ranked in evaluation.ranking.worst]
    return {row.reason for row in rows}


def _with_earlier(book: Book, digests: Sequence[Digest], earlier: Sequence[Annotation]) -> list[Digest]:
    """Returns the digests after those of the earlier comparisons, but sheet by sheet."""
    others = [digest_of(annotation, sheet_report(annotation, (), {})) for annotation in earlier]
    if not others:
        return list(digests)
    return sorted([*others, *digests], key=lambda digest: book.sheet_names.index(digest.sheet))


def _summary_warnings(place: SummaryPlace) -> Iterator[Message]:
    if place.kept:
        cause = f'The sheet "{place.kept}" was edited, and so is kept. The new summary is "{place.title}".'
        yield message("summary-changed", cause)
    if place.was_unmarked:
        cause = (
            f'Redrew the sheet "{place.title}": its hidden name is gone, but it read as an earlier summary.'
        )
        yield message("recognised", cause)


def _sheet_reports(book: Book, layout: SheetLayout, warnings: Sequence[Message]) -> list[SheetReport]:
    """Returns a report for each annotation of a sheet. Warnings about all of them go with the first."""
    general = [*warnings, *prepare_for_print(layout), *column_warnings(layout.annotations)]
    earlier = stored_runs(book, layout.sheet)
    fetch_replaced_formulas(layout.annotations)
    first, *others = layout.annotations
    return [sheet_report(first, general, earlier), *(sheet_report(other, (), earlier) for other in others)]


def _write_columns(book: Book, layouts: Sequence[SheetLayout], comparisons: Sequence[Settings]) -> None:
    if any(settings.write == "functions" for settings in comparisons):
        embed_functions(book)
    for layout in layouts:
        layout.sheet.apply(layout.edit)
        mark_columns(book, layout)


def _draw_sheets(
    book: Book, comparisons: Sequence[Settings], summary: SummaryPlace | None, digests: Sequence[Digest]
) -> None:
    """Adds the tables of limits that have no sheet yet, and the summary. Most runs need neither module."""
    tables = {settings.limits.sheet: settings.limits for settings in comparisons if settings.limits}
    for title, table in tables.items():
        if title not in book.sheet_names:
            from pctdiff.output.reports.limits_copy import add_limits

            add_limits(book, table)
    if summary:
        from pctdiff.output.reports.summary import add_summary

        add_summary(book, summary, digests)


def _by_whole_columns(
    comparisons: Sequence[Settings], reports: Sequence[SheetReport]
) -> Iterator[SheetReport]:
    """Yields an entry for each block. But C:C asks for a whole column, and so its blocks share one."""

    def entry_of(index: int) -> object:
        settings = comparisons[index]
        if settings.columns and all(WHOLE_COLUMN.fullmatch(spec) for spec in settings.columns):
            return id(settings), reports[index].sheet, reports[index].columns
        return index

    for _, indexes in groupby(range(len(reports)), entry_of):
        yield _joined([reports[index] for index in indexes])


def _joined(blocks: Sequence[SheetReport]) -> SheetReport:
    checks = [block.check for block in blocks if block.check]
    findings = (finding for block in blocks for finding in block.findings)
    return replace(
        blocks[0],
        rows=sum((block.rows for block in blocks), RowCounts()),
        check=sum(checks, CheckCounts()) if checks else None,
        warnings=tuple(dict.fromkeys(warning for block in blocks for warning in block.warnings)),
        findings=tuple(islice(findings, MOST_FINDINGS)),
    )
