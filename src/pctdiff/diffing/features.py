"""Says what of a cell counts when rows, columns and sheets are known by their contents."""

from collections.abc import Hashable, Sequence

from pctdiff.diffing.formula_text import shape_of
from pctdiff.diffing.grid import Column, Grid


def cell_feature(column: Column, row: int, with_results: bool = False) -> Hashable:
    """Returns a cell's value, without the last digits, which programs save differently.

    Unless `with_results`, a formula stands as its shape, which outlasts a change of its inputs.
    """
    if not with_results and row in column.formulas:
        return (shape_of(column.formulas[row]),)
    value = column.values[row]
    if type(value) is float and not value.is_integer():
        return float(f"{value:.11g}")
    return value


def constant_features(grid: Grid, row: int, columns: Sequence[int]) -> set[tuple[int, Hashable]]:
    """Returns a row's typed cells, each with its place among `columns`, or else its formulas.

    The formulas of two different rows are mostly alike, so they count only where there is nothing else.
    """
    filled = grid.filled[row]
    cells = {place: grid.columns[column] for place, column in enumerate(columns) if column in filled}
    typed = {place: column for place, column in cells.items() if row not in column.formulas}
    return {(place, cell_feature(column, row)) for place, column in (typed or cells).items()}


def column_features(column: Column) -> set[Hashable]:
    """Returns all that a column holds, in whatever order."""
    return {cell_feature(column, row) for row in range(len(column.values))} - {None}
