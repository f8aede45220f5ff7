"""The last step of `annotate` and `match`: the only one that changes the book."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from pctdiff.comparing.evaluation import MOST_FINDINGS
from pctdiff.errors import Message, message
from pctdiff.options.settings import Settings
from pctdiff.output.columns.annotation import marker_of
from pctdiff.output.columns.embedding import check_free, embed_functions
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.columns.printing import keep_one_page_wide
from pctdiff.output.columns.run_record import stored
from pctdiff.output.ownership import markers, own_sheets
from pctdiff.output.reports.digest import Digest, digest_of
from pctdiff.output.reports.sheet_report import sheet_report
from pctdiff.regions.top_rows import WHOLE_COLUMN
from pctdiff.report import CheckCounts, RowCounts, SheetReport
from pctdiff.xlsx.model import Book


class Finished(NamedTuple):
    sheets: tuple[SheetReport, ...]
    digests: tuple[Digest, ...]  # only for a report


def finish(book: Book, layouts: Sequence[SheetLayout], warnings: list[Message]) -> Finished:
    """`warnings` concern the whole file, and go with the first comparison."""
    annotations = [annotation for layout in layouts for annotation in layout.annotations]
    settings = [annotation.plan.settings for annotation in annotations]
    calling = [one for one in settings if one.write == "functions"]
    check_free(book, {x.function.name for one in calling for x in one.measures if x.function})
    has_summary = any(one.summary for one in settings)
    title, changed = own_sheets.summary_title(book) if has_summary else ("", None)
    if changed:
        cause = f'The sheet "{changed}" was edited, and so is kept. The new summary is "{title}".'
        warnings = [*warnings, message("summary-changed", cause)]
    reports = list[SheetReport]()
    for layout in layouts:
        general = [*(() if reports else warnings), *keep_one_page_wide(layout)]
        earlier = markers.stored_settings(book, layout.sheet)
        reports += (sheet_report(x, () if n else general, earlier) for n, x in enumerate(layout.annotations))
    digests = tuple(map(digest_of, annotations, reports)) if has_summary or settings[0].report else ()
    finished = Finished(tuple(_by_whole_columns(settings, reports)), digests if settings[0].report else ())
    if settings[0].dry_run:
        return finished
    if calling:
        embed_functions(book)
    for layout in layouts:
        _apply(book, layout)
    for table in {one.limits.sheet: one.limits for one in settings if one.limits}.values():
        if table.sheet not in book.sheet_names:
            from pctdiff.output.reports.limits_copy import add_limits

            add_limits(book, table)
    if has_summary:
        from pctdiff.output.reports.summary import add_summary

        add_summary(book, title, digests)
    return finished


def _by_whole_columns(settings: Sequence[Settings], reports: Sequence[SheetReport]) -> Iterator[SheetReport]:
    """Each block has its own entry. But C:C asks for a whole column, and so its blocks share one."""

    def entry(index: int) -> object:
        is_whole = settings[index].columns and all(map(WHOLE_COLUMN.fullmatch, settings[index].columns))
        return (id(settings[index]), reports[index].sheet, reports[index].columns) if is_whole else index

    for _, indices in groupby(range(len(reports)), entry):
        first, *_ = blocks = [reports[index] for index in indices]
        yield replace(
            first,
            rows=sum((x.rows for x in blocks), RowCounts()),
            check=first.check and sum((x.check for x in blocks if x.check), CheckCounts()),
            warnings=tuple(dict.fromkeys(warning for x in blocks for warning in x.warnings)),
            findings=tuple(islice((finding for x in blocks for finding in x.findings), MOST_FINDINGS)),
        )


def _apply(book: Book, layout: SheetLayout) -> None:
    layout.sheet.apply(layout.edit)
    marked = []
    for annotation in layout.annotations:
        settings = markers.store_settings(book, layout.sheet, stored(annotation.plan))
        marked += [marker_of(annotation, new, settings) for new in annotation.columns]
    markers.write(book, layout.sheet, marked, layout.outdated)
