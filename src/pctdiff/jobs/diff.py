"""Compares two versions of a workbook, and makes the new one into the result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from pctdiff import diff_report as kinds
from pctdiff.diff_report import DiffReport
from pctdiff.diffing import doubts, own_sheets, result
from pctdiff.diffing.changes import Comparer, SheetChanges, whole_sheet
from pctdiff.diffing.changes_sheet import Listed
from pctdiff.diffing.entries import entry_of, is_typed_over
from pctdiff.diffing.following import Following
from pctdiff.diffing.request import Request
from pctdiff.diffing.versions import Versions, line_up
from pctdiff.errors import Message
from pctdiff.jobs.progress import Meter
from pctdiff.sources.source import Source
from pctdiff.xlsx.workbook import FileBook


def diff_books(
    old: Source, new: Source, book: FileBook, request: Request, output: str | None, meter: Meter
) -> DiffReport:
    """Returns what changed. `book` is that of `new`, and is then ready to be saved as the result.

    To compare two sheets of one file, give the same source twice.
    """
    old_size, new_size = (sum(sheet.size for sheet in source.book.sheets) for source in (old, new))
    meter.expect(old_size + 2 * new_size)  # the new version passes by again on saving
    old.book.on_read = new.book.on_read = meter.advance

    versions = line_up(old, new, request)
    sheets = list(_changes(old, new, versions, request))
    listed = _in_order(sheets)
    counts = _counts(sheets)
    warnings = [*doubts.of_sources(old, new), *doubts.of_versions(versions, listed)]
    warnings += result.mark_changes(book, sheets)
    read = tuple(doubts.guesses(versions, has_text_file=bool(old.fields or new.fields)))

    result.add_measures(book, versions, sheets, request.measures)
    result.add_changes(book, listed, counts, _remarks(old, new, request, read, warnings))
    changes = tuple(entry_of(*item).as_change() for item in listed[: kinds.MOST_CHANGES])
    return DiffReport(old.name, new.name, output, tuple(warnings), counts, changes, read)


def _changes(old: Source, new: Source, versions: Versions, request: Request) -> Iterator[SheetChanges]:
    following = None
    if old.has_formulas and new.has_formulas:
        removed = [grid.name for grid in versions.removed]
        following = Following(versions.parts, removed)
    comparer = Comparer(following, request.limits, bool(old.fields or new.fields), request.decimal)
    yield from (whole_sheet(kinds.SHEET_REMOVED, grid) for grid in versions.removed)
    yield from (whole_sheet(kinds.SHEET_ADDED, grid) for grid in versions.added)
    yield from map(comparer.changes, versions.compared)


def _in_order(sheets: Sequence[SheetChanges]) -> Listed:
    """Returns each difference with its sheet. Formulas that were typed over come first."""
    listed = [(sheet, difference) for sheet in sheets for difference in sheet.differences]
    return sorted(listed, key=lambda item: not is_typed_over(*item))


def _counts(sheets: Sequence[SheetChanges]) -> dict[str, int]:
    counts = Counter(difference.kind for sheet in sheets for difference in sheet.differences)
    counts[kinds.WITHIN] = sum(sheet.within for sheet in sheets)
    return {kind: counts[kind] for kind in kinds.COUNT_WORDS}


def _remarks(
    old: Source, new: Source, request: Request, read: Sequence[str], warnings: Sequence[Message]
) -> list[str]:
    """Returns the lines under the title of "Changes". They name no flag."""
    old_name, new_name = _short_names(old.name, new.name)
    remarks = [f"Old: {old_name}. New: {new_name}. {own_sheets.SIGNATURE}"]
    if request.limits:
        remarks.append(f"Numbers that changed by at most {request.limits_in_words} are only counted.")
    causes = [warning.cause for warning in warnings]
    for source, name in ((old, old_name), (new, new_name)):
        causes = [cause.replace(source.name or name, name) for cause in causes]
    return [*remarks, *causes, *read]


def _short_names(old: str | None, new: str | None) -> list[str]:
    """Returns the files' names, each with its folder only where nothing else tells them apart."""
    paths = [PurePath(name or "an unnamed file") for name in (old, new)]
    if old != new and paths[0].name == paths[1].name:
        return [str(PurePath(path.parent.name, path.name)) for path in paths]
    return [path.name for path in paths]
