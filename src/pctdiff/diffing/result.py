"""Makes the new version into the result: it gets marks, the sheet "Changes", and the measures' sheets."""

from collections.abc import Mapping, Sequence

from pctdiff.diffing import own_sheets
from pctdiff.diffing.changes import SheetChanges
from pctdiff.diffing.changes_sheet import Listed, draw_changes
from pctdiff.diffing.marks import MOST_AREAS, marked_areas
from pctdiff.diffing.measure_sheet import draw_measure
from pctdiff.diffing.versions import Versions
from pctdiff.errors import Message, message
from pctdiff.measures.measure import Measure
from pctdiff.sources import titles
from pctdiff.xlsx.drawn import DrawnSheet
from pctdiff.xlsx.long_rows import LongRows, put_long
from pctdiff.xlsx.model import Mark
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.sheet_order import put_first
from pctdiff.xlsx.workbook import FileBook


def mark_changes(book: FileBook, sheets: Sequence[SheetChanges]) -> list[Message]:
    """Marks the changed cells in place of any earlier marks. Returns a warning where there are too many."""
    warnings = []
    marks = _marks_by_sheet(sheets)
    for sheet in book.sheets:
        if sheet.name not in marks:
            continue
        sheet.mark(marks[sheet.name][:MOST_AREAS])
        if len(marks[sheet.name]) > MOST_AREAS:
            cause = f'"{sheet.name}" has too many changed cells to mark: the marks stop after {MOST_AREAS:,}.'
            warnings.append(message("too-many-changes", cause, "Leave small changes out with --limit."))
    return warnings


def _marks_by_sheet(sheets: Sequence[SheetChanges]) -> dict[str, list[tuple[Mark, Area]]]:
    marks: dict[str, list[tuple[Mark, Area]]] = {}
    for sheet in sheets:
        if sheet.new:
            marks.setdefault(sheet.name, []).extend(marked_areas(sheet.new.grid, sheet.differences))
    return marks


def add_changes(book: FileBook, listed: Listed, counts: Mapping[str, int], remarks: Sequence[str]) -> None:
    """Adds the sheet "Changes", as the one that the workbook opens on."""
    title = _add(book, own_sheets.TITLE, *draw_changes(listed, counts, remarks))
    put_first(book, title)


def add_measures(
    book: FileBook, versions: Versions, sheets: Sequence[SheetChanges], measures: Sequence[Measure]
) -> None:
    """Adds a sheet for each measure of each sheet that changed."""
    if not measures:
        return
    marks = _marks_by_sheet(sheets)
    changed = {sheet.name for sheet in sheets if sheet.lineup and sheet.differences}
    for lineup in versions.lineups:
        grid = lineup.new.grid
        if grid.name in changed and grid.height:
            for measure in measures:
                ending = f" {measure.key.replace(':', ' ')}"
                drawn, rows = draw_measure(grid, versions.parts[lineup], measure)
                rows = rows._replace(marks=marks[grid.name][:MOST_AREAS])
                _add(book, grid.name[: titles.LENGTH - len(ending)] + ending, drawn, rows)


def _add(book: FileBook, name: str, drawn: DrawnSheet, rows: LongRows) -> str:
    """Adds a sheet of ours under a free title, and returns that."""
    title = titles.distinct([*book.sheet_names, name])[-1]
    put_long(book, title, drawn, rows)
    own_sheets.mark_as_ours(book, title)
    return title
