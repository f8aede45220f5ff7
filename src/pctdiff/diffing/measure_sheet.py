"""Draws a changed sheet again, with a measure of each number's change in its place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pctdiff.diffing.grid import Grid
from pctdiff.diffing.lineup import Lineup
from pctdiff.measures.measure import Measure, Numbers
from pctdiff.output.reports.drawing import storable
from pctdiff.pass_rule.amounts import Values
from pctdiff.values.cells import Cell
from pctdiff.xlsx import formats, size_caps
from pctdiff.xlsx.drawn import DrawnSheet, Look
from pctdiff.xlsx.long_rows import LongCell, LongRow, LongRows
from pctdiff.xlsx.model import CellStyle, DateSerial

_UNDEFINED = "n/a"
_NEW = "new"
_NARROWEST = 9.0


def draw_measure(grid: Grid, parts: Sequence[Lineup], measure: Measure) -> tuple[DrawnSheet, LongRows]:
    """Returns a sheet with the new version's addresses, labels and styles. A note stands below them."""
    page = grid.sheet.page()
    widths = [max(page.width_of(column), _NARROWEST) for column in range(1, max(grid.columns) + 1)]
    drawn = DrawnSheet(widths, page.orientation or "landscape", merged=grid.sheet.obstacles().merged)
    pieces = defaultdict(list)  # of each row: the parts that have some of it, with its position there
    for part in parts:
        for position, number in enumerate(part.new.grid.row_numbers):
            pieces[number].append((part, position))
    note_row = grid.row_numbers[-1] + 2
    numbers = [*grid.row_numbers, note_row] if note_row <= size_caps.ROWS else grid.row_numbers

    def rows(start: int, stop: int) -> Iterator[LongRow]:
        for number in numbers[start:stop]:
            cells: dict[int, LongCell] = {}
            if number == note_row:
                cells[1] = _note(grid.name, measure), Look(), formats.GENERAL
            for part, position in pieces[number]:
                cells |= _cells(part, measure, position)
            yield LongRow(dict(sorted(cells.items())))

    return drawn, LongRows(numbers, rows)


def _cells(lineup: Lineup, measure: Measure, row: int) -> dict[int, LongCell]:
    filled = lineup.new.grid.filled[row]
    labels = filled if row in lineup.new.header_rows else lineup.new_key
    return {column: _cell(lineup, measure, row, column, column in labels) for column in filled}


def _note(sheet: str, measure: Measure) -> str:
    return f'"{sheet}" as {measure.definition}, with a the old number and b the new.'


def _cell(lineup: Lineup, measure: Measure, row: int, column: int, is_label: bool) -> LongCell:
    grid = lineup.new.grid
    style = CellStyle(max(grid.columns[column].styles[row], 0), formats.GENERAL)
    code = grid.number_format(row, column)
    new = grid.value(row, column)
    if is_label or type(new) is not float:
        return storable(new.serial if isinstance(new, DateSerial) else new), style, code
    style = style._replace(as_number=True, is_result=True)
    if row not in lineup.rows.old_of or column not in lineup.columns.old_of:
        return _NEW, style, formats.GENERAL
    old = lineup.old.grid.value(lineup.rows.old_of[row], lineup.columns.old_of[column])
    if type(old) is not float:
        return _NEW if old is None else _UNDEFINED, style, formats.GENERAL
    return _result(measure, old, new), style, measure.number_format or code


def _result(measure: Measure, old: float, new: float) -> Cell:
    (result,) = measure.values(Numbers(Values([old], [new]), ("old", "new"), {}))
    return _UNDEFINED if result is None else result
