"""Draws the sheet "Changes": the counts, the largest changes with a chart, and the list of all."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from pctdiff import diff_report as kinds
from pctdiff.diffing.changes import Difference, SheetChanges
from pctdiff.diffing.entries import Entry, entry_of
from pctdiff.diffing.marks import MARKS
from pctdiff.output.reports.digest import Shown
from pctdiff.output.reports.drawing import Drawing, count, link, storable
from pctdiff.xlsx import formats, palette, size_caps
from pctdiff.xlsx.drawn import Chart, DrawnSheet, Look, Plot
from pctdiff.xlsx.long_rows import LongCell, LongRow, LongRows
from pctdiff.xlsx.model import DateSerial, Mark, Value
from pctdiff.xlsx.references import Area, quoted

Listed: TypeAlias = Sequence[tuple[SheetChanges, Difference]]

HEADLINE = "What changed"
ALL_CHANGES = "All changes"
ROOM = size_caps.ROWS - 1000  # for the list; the rest is for what stands above it

_HEADERS = ("Sheet", "Cell", "Row label", "Column header", "Old", "New", "Change", "Percent change", "Kind")
_FORMULA_HEADERS = ("Old formula", "New formula")
_WIDTHS = (21, 10, 25, 16, 14, 14, 11, 10, 20)
_FORMULA_WIDTHS = (19, 19)
_TEXT_COLUMNS = (1, 2, 3, 4, 9, 10, 11)
_LABEL_COLUMNS = 4  # those that the name of one of the largest changes spans
_CHANGE_COLUMN = 7
_PERCENT_COLUMN = 8
_LARGEST = 10
_CHART_ROWS = 12
_LONGEST_BAR_NAME = 70
_MOST_REMARKS = 30
_PERCENT = "+#,##0.00;-#,##0.00;0.00"
_COUNTED = {
    kinds.NUMBER: "Numbers changed",
    kinds.TEXT: "Other values changed",
    kinds.FORMULA: "Formulas changed",
    kinds.ROW_ADDED: "Rows added",
    kinds.ROW_REMOVED: "Rows removed",
    kinds.COLUMN_ADDED: "Columns added",
    kinds.COLUMN_REMOVED: "Columns removed",
    kinds.SHEET_ADDED: "Sheets added",
    kinds.SHEET_REMOVED: "Sheets removed",
    kinds.WITHIN: "Within the limits",
}


def draw_changes(
    listed: Listed, counts: Mapping[str, int], remarks: Sequence[str]
) -> tuple[DrawnSheet, LongRows]:
    """Returns the top of the sheet, and the list that follows it."""
    has_formulas = counts[kinds.FORMULA] > 0
    widths = (*_WIDTHS, *_FORMULA_WIDTHS) if has_formulas else _WIDTHS
    drawing = Drawing(widths, _TEXT_COLUMNS, landscape=True)
    drawing.title(HEADLINE)
    for remark in remarks[:_MOST_REMARKS]:
        drawing.remark(remark)
    if len(remarks) > _MOST_REMARKS:
        drawing.remark(f"{len(remarks) - _MOST_REMARKS:,} more remarks are left out.")

    drawing.heading("Counts" if listed else "Nothing changed")
    top = drawing.row
    marked = _draw_counts(drawing, counts)
    _draw_largest(drawing, listed, top)
    if not listed:
        return drawing.sheet, LongRows((), lambda start, stop: [], marks=marked)

    drawing.heading(ALL_CHANGES)
    drawing.header((*_HEADERS, *_FORMULA_HEADERS)[: len(widths)])
    header = drawing.row
    shown = listed[:ROOM]

    def rows(start: int, stop: int) -> Iterator[LongRow]:
        for sheet, difference in shown[start:stop]:
            yield _list_row(entry_of(sheet, difference), has_formulas)

    numbers = range(header + 1, header + 1 + len(shown))
    return drawing.sheet, LongRows(numbers, rows, Area(header, 1, numbers[-1], len(widths)), marked)


def _draw_counts(drawing: Drawing, counts: Mapping[str, int]) -> list[tuple[Mark, Area]]:
    """Adds a row for each kind that occurs, and returns marks for them, which so serve as the legend."""
    marked = []
    for kind, words in _COUNTED.items():
        if counts[kind]:
            _, number = drawing.cells([words, count(counts[kind])])
            number.look = number.look._replace(horizontal="right", indent=0)
            if kind in MARKS:
                marked.append((MARKS[kind], Area(drawing.row, 1, drawing.row, 1)))
    return marked


def _draw_largest(drawing: Drawing, listed: Listed, chart_top: int) -> None:
    """Adds the largest changes in percent, or by amount if all are from zero, and their chart."""
    column, largest = _PERCENT_COLUMN, _largest(listed, in_percent=True)
    if not largest:
        column, largest = _CHANGE_COLUMN, _largest(listed, in_percent=False)
    if not largest:
        return
    title = "Largest changes, in percent" if column == _PERCENT_COLUMN else "Largest changes, all from zero"
    drawing.row = max(drawing.row, chart_top + _CHART_ROWS)
    anchor = Area(chart_top, 3, drawing.row, len(_WIDTHS))
    drawing.heading(title)
    drawing.header(["Where", "", "", "", *_HEADERS[_LABEL_COLUMNS:]])
    first = drawing.row + 1
    has_several_sheets = len({entry.sheet for entry in largest}) > 1
    for entry in largest:
        figures = [Shown(_number(value), code) for value, code in _figures(entry)]
        name, *_ = drawing.cells([None] * _LABEL_COLUMNS + [*figures, _kind(entry)])
        name.value = _bar_name(entry, has_several_sheets)
        link(name, entry.sheet, entry.new.cell or "A1")
        drawing.sheet.merged.append(Area(drawing.row, 1, drawing.row, _LABEL_COLUMNS))
    drawing.sheet.chart = Chart(title, [Plot(column)], range(first, drawing.row + 1), anchor)


def _largest(listed: Listed, *, in_percent: bool) -> list[Entry]:
    def size(item: tuple[SheetChanges, Difference]) -> float:
        old, new = item[1].numbers or (0, 0)
        if not in_percent:
            return abs(new - old)
        return abs((new - old) / old) if old else 0

    return [entry_of(*item) for item in heapq.nlargest(_LARGEST, listed, key=size) if size(item)]


def _bar_name(entry: Entry, with_sheet: bool) -> str:
    place = f"{entry.sheet} {entry.new.cell}" if with_sheet else f"{entry.new.cell}"
    labels = ", ".join(filter(None, [entry.row, entry.column]))
    name = f"{place}: {labels}" if labels else place
    return name if len(name) <= _LONGEST_BAR_NAME else name[: _LONGEST_BAR_NAME - 1] + "…"


def _figures(entry: Entry) -> list[tuple[Value, str]]:
    """Returns the old value, the new one, the change and the percent change, each with its format."""
    old, new = entry.old, entry.new
    change_format = formats.GENERAL if isinstance(new.value, str) else new.number_format
    return [
        (old.value, old.number_format),
        (new.value, new.number_format),
        (entry.change, change_format),
        (entry.pct_change, _PERCENT),
    ]


def _number(value: Value) -> Value:
    return value.serial if isinstance(value, DateSerial) else value


def _kind(entry: Entry) -> str:
    return kinds.kind_in_words(entry.kind, entry.old.formula, entry.new.formula, entry.new.value)


_FIRST = Look(rule=palette.LINE, horizontal="left", vertical="top")
_TEXT = _FIRST._replace(indent=1)
_LINK = _TEXT._replace(colour=palette.BLUE, underlined=True)
_FIGURE = _FIRST._replace(horizontal="right")


def _list_row(entry: Entry, has_formulas: bool) -> LongRow:
    cell = entry.new.cell
    cells: list[LongCell] = [
        (entry.sheet, _FIRST, formats.GENERAL),
        (cell, _LINK, formats.GENERAL) if cell else (f"was {entry.old.cell}", _TEXT, formats.GENERAL),
        *[(storable(text), _TEXT, formats.GENERAL) for text in (entry.row, entry.column)],
        *[(storable(_number(value)), _FIGURE, code) for value, code in _figures(entry)],
        (_kind(entry), _TEXT, formats.GENERAL),
    ]
    if has_formulas:
        cells += [(storable(side.formula), _TEXT, formats.GENERAL) for side in (entry.old, entry.new)]
    links = {2: f"{quoted(entry.sheet)}!{cell}"} if cell else {}
    return LongRow(dict(enumerate(cells, 1)), links)
