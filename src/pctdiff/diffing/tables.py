"""Lines up the tables of a sheet one by one, where a row or a column was inserted in only one of them."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TypeAlias

from pctdiff.diffing.grid import Grid
from pctdiff.diffing.lineup import Lineup
from pctdiff.diffing.outline import Outline

_Pieces: TypeAlias = list[tuple[Grid, Grid]]  # of the old version and of the new

_DEPTH = 2  # tables side by side in a stack, or stacks side by side
_SAMPLED_ROWS = 100


def parts_of(whole: Lineup) -> list[Lineup]:
    """Returns the parts of a sheet that leave the fewest cells unexplained. Mostly that is just the whole."""
    return [whole] if whole.is_key_given else _best_parts(whole, _DEPTH)


def _best_parts(whole: Lineup, depth: int) -> list[Lineup]:
    best = [whole]
    for cut in (_side_by_side, _stacked):
        pieces = cut(whole) if depth else []
        if len(pieces) > 1 and (cost := _cost(best)):
            parts = [part for old, new in pieces for part in _best_parts(Lineup(old, new), depth - 1)]
            if _cost(parts) < cost:
                best = parts
    return best


def _cost(parts: Iterable[Lineup]) -> int:
    """Returns how many cells of either version have no equal in the other."""
    cost = 0
    for part in parts:
        old, new, rows = part.old.grid, part.new.grid, part.rows.new_of
        cost += sum(map(len, old.filled)) + sum(map(len, new.filled))
        for old_column, new_column in part.columns.new_of.items():
            old_values = old.columns[old_column].at(rows)
            new_values = new.columns[new_column].at(rows.values())
            cost -= 2 * sum(a == b for a, b in zip(old_values, new_values, strict=True) if a is not None)
    return cost


def _side_by_side(whole: Lineup) -> _Pieces:
    """Returns the sheet cut at each empty column that a column of labels follows, in both versions."""
    new_starts = _table_columns(whole.new)
    cuts = [old for old in _table_columns(whole.old) if whole.columns.new_of.get(old) in new_starts]
    new_cuts = [whole.columns.new_of[column] for column in cuts]
    if not cuts or new_cuts != sorted(new_cuts):
        return []
    return list(zip(_bands(whole.old.grid, cuts), _bands(whole.new.grid, new_cuts), strict=True))


def _table_columns(outline: Outline) -> list[int]:
    grid = outline.grid
    after_gaps = [column for before, column in pairwise(grid.columns) if column > before + 1]
    return [column for column in after_gaps if _holds_labels(grid, column) and column + 1 in grid.columns]


def _holds_labels(grid: Grid, column: int) -> bool:
    values = [value for value in grid.columns[column].values if value is not None][:_SAMPLED_ROWS]
    return 2 * sum(isinstance(value, str) for value in values) > len(values)


def _bands(grid: Grid, cuts: list[int]) -> list[Grid]:
    edges = [1, *cuts, max(grid.columns) + 1]
    return [grid.part(range(grid.height), range(*edge)) for edge in pairwise(edges)]


def _stacked(whole: Lineup) -> _Pieces:
    """Returns the sheet cut above each further header that both versions have."""
    new_headers = set(whole.new.header_rows[1:])
    cuts = [row for row in whole.old.header_rows[1:] if whole.rows.new_of.get(row) in new_headers]
    new_cuts = [whole.rows.new_of[row] for row in cuts]
    if not cuts or new_cuts != sorted(new_cuts):
        return []
    return list(zip(_layers(whole.old.grid, cuts), _layers(whole.new.grid, new_cuts), strict=True))


def _layers(grid: Grid, cuts: list[int]) -> list[Grid]:
    columns = range(1, max(grid.columns) + 1)
    return [grid.part(range(*edge), columns) for edge in pairwise([0, *cuts, grid.height])]
