"""Makes the new version into the result: it gets marks, the sheet "Changes", and the measures' sheets."""

from collections.abc import Mapping, Sequence

from pctdiff.diffing import own_sheets
from pctdiff.diffing.changes import SheetChanges
from pctdiff.diffing.changes_sheet import Listed, draw_changes
from pctdiff.diffing.marks import MOST_AREAS, marked_areas
from pctdiff.diffing.measure_sheet import draw_measure
from pctdiff.errors import Message, message
from pctdiff.measures.measure import Measure
from pctdiff.sources import titles
from pctdiff.xlsx.drawn import DrawnSheet
from pctdiff.xlsx.long_rows import LongRows, put_long
from pctdiff.xlsx.sheet_order import put_first
from pctdiff.xlsx.workbook import FileBook


def mark_changes(book: FileBook, sheets: Sequence[SheetChanges]) -> list[Message]:
    """Marks the changed cells in place of any earlier marks. Returns a warning where there are too many."""
    warnings = []
    by_name = {sheet.name: sheet for sheet in book.sheets}
    for sheet in sheets:
        if sheet.new is None:
            continue
        grid = sheet.new.grid
        areas = marked_areas(grid, sheet.differences)
        if len(areas) > MOST_AREAS:
            cause = f'"{grid.name}" has too many changed cells to mark: the marks stop after {MOST_AREAS:,}.'
            warnings.append(message("too-many-changes", cause, "Leave small changes out with --limit."))
        by_name[grid.name].mark(areas[:MOST_AREAS])
    return warnings


def add_changes(book: FileBook, listed: Listed, counts: Mapping[str, int], remarks: Sequence[str]) -> None:
    """Adds the sheet "Changes", as the one that the workbook opens on."""
    title = _add(book, own_sheets.TITLE, *draw_changes(listed, counts, remarks))
    put_first(book, title)


def add_measures(book: FileBook, sheets: Sequence[SheetChanges], measures: Sequence[Measure]) -> None:
    """Adds a sheet for each measure of each sheet that changed."""
    for sheet in sheets:
        if measures and sheet.lineup and sheet.differences and sheet.lineup.new.grid.height:
            marks = marked_areas(sheet.lineup.new.grid, sheet.differences)[:MOST_AREAS]
            for measure in measures:
                ending = f" {measure.key.replace(':', ' ')}"
                name = sheet.name[: titles.LENGTH - len(ending)] + ending
                _add(book, name, *draw_measure(sheet.lineup, measure, marks))


def _add(book: FileBook, name: str, drawn: DrawnSheet, rows: LongRows) -> str:
    """Adds a sheet of ours under a free title, and returns that."""
    title = titles.distinct([*book.sheet_names, name])[-1]
    put_long(book, title, drawn, rows)
    own_sheets.mark_as_ours(book, title)
    return title
