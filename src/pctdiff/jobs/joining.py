"""Finds the comparisons of earlier runs, which a redrawn summary keeps beside those of this run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pctdiff.errors import WorkbookError, message, parts_of
from pctdiff.jobs.refresh import remembered
from pctdiff.options.settings import Comparisons
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.ownership import markers, own_sheets
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Book, Sheet


def earlier_annotations(
    source: Source,
    layouts: Sequence[SheetLayout],
    lay_out: Callable[[Source, Comparisons], Sequence[SheetLayout]],
) -> Iterator[Annotation]:
    """Yields, as they stand now, the comparisons that the book remembers and this run leaves alone.

    There are none unless the book has a summary. Their cells are only read.
    """
    sheets = own_sheets.data_sheets(source.book)
    if len(sheets) == len(source.book.sheets):
        return
    current = [annotation for layout in layouts for annotation in layout.annotations]
    renewed = set(map(_identity, current))
    for sheet in sheets:
        if not _has_other_columns(source.book, sheet, current):
            continue
        quiet = replace(source, warnings=[], is_live=False)
        try:
            earlier = lay_out(quiet, remembered(quiet, {"sheet": sheet.name, "summary": True}))
        except WorkbookError as error:
            cause = f'The summary leaves out earlier results on the sheet "{sheet.name}":'
            source.warnings.append(message("sheet-left-out", f"{cause} {parts_of(error.message).fault}"))
            continue
        for layout in earlier:
            yield from (other for other in layout.annotations if _identity(other) not in renewed)


def _identity(annotation: Annotation) -> object:
    """Returns what is the same for each run of one comparison, whatever its rule."""
    plan = annotation.plan
    return plan.target.scan.sheet, plan.target.header, tuple(plan.columns), plan.settings.lag


def _has_other_columns(book: Book, sheet: Sheet, current: Sequence[Annotation]) -> bool:
    """Returns whether a sheet has marked columns that this run does not write."""
    on_it = [annotation for annotation in current if annotation.plan.target.scan.sheet is sheet]
    written = {new.column for annotation in on_it for new in annotation.columns}
    return any(marker.column not in written for marker in markers.read(book, sheet))
