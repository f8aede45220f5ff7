"""Says how changed cells are marked. Each mark has a frame or a slant of its own, besides its colour."""

from collections import defaultdict
from collections.abc import Iterable

from pctdiff import diff_report as kinds
from pctdiff.diffing.changes import Difference
from pctdiff.diffing.grid import Grid
from pctdiff.xlsx import palette
from pctdiff.xlsx.model import Mark
from pctdiff.xlsx.references import Area

MOST_AREAS = 100_000  # on one sheet; more would make it slow to scroll

_VALUE = Mark(palette.INK, palette.OPEN[1], frame="thin")
_FORMULA = Mark(*palette.BAD, frame="thin", is_slanted=True)
_ADDED = Mark(*palette.GOOD, frame="dashed")
MARKS = {
    kinds.FORMULA: _FORMULA,
    kinds.NUMBER: _VALUE,
    kinds.TEXT: _VALUE,
    kinds.ROW_ADDED: _ADDED,
    kinds.COLUMN_ADDED: _ADDED,
}


def marked_areas(grid: Grid, differences: Iterable[Difference]) -> list[tuple[Mark, Area]]:
    """Returns the areas to mark on a sheet of the new version, those of formulas first."""
    # By mark and by the columns that they span, the rows from the top.
    rows: dict[tuple[Mark, int, int], list[int]] = defaultdict(list)
    whole_columns = []
    for kind, _, spot, _ in differences:
        if spot is None:
            continue
        number = grid.row_numbers[spot.row]
        if kind == kinds.COLUMN_ADDED:
            whole_columns.append((_ADDED, Area(number, spot.column, grid.row_numbers[-1], spot.column)))
        else:
            right = max(grid.filled[spot.row]) if kind == kinds.ROW_ADDED else spot.column
            rows[MARKS[kind], spot.column, right].append(number)

    areas = whole_columns
    for (mark, left, right), numbers in rows.items():
        areas += [(mark, Area(top, left, bottom, right)) for top, bottom in _runs(numbers)]
    return sorted(areas, key=lambda marked: (marked[0] is not _FORMULA, marked[1]))


def _runs(numbers: list[int]) -> list[list[int]]:
    """Returns the first and the last of each run of consecutive numbers."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return runs
