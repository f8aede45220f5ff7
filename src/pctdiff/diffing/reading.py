"""Reads a sheet into a grid."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import cast

from pctdiff.diffing.grid import Column, Content, Grid, PlacedFormula, Truth
from pctdiff.errors import refusal
from pctdiff.values.cells import CellError
from pctdiff.xlsx.model import UNCACHED, DateSerial, Formula, RowBatch, Sheet, Value

MOST_CELLS = 20_000_000  # rows times columns, of those that hold something
ERRORS = frozenset(["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#VALUE!"])
_TRUTHS = {"TRUE": Truth.TRUE, "TRUE()": Truth.TRUE, "FALSE": Truth.FALSE, "FALSE()": Truth.FALSE}
_DATA_TABLES = ("TABLE(", "MULTIPLE.OPERATIONS(")


def read_grid(sheet: Sheet) -> Grid:
    """Returns all of a sheet's cells. Empty text counts as no value."""
    reader = _GridReader(sheet)
    for batch in sheet.batches():
        reader.add(batch)
    return reader.finished()


class _GridReader:
    def __init__(self, sheet: Sheet) -> None:
        self._grid = Grid(sheet)
        self._shared: dict[int, tuple[Formula, PlacedFormula]] = {}  # by the identity of the first

    def add(self, batch: RowBatch) -> None:
        """Takes in the rows of a batch that hold something."""
        grid = self._grid
        filled = list(batch.filled)
        columns = self._columns_of(batch, filled)
        self._check_size(len(grid.columns.keys() | columns.keys()), grid.height + sum(map(bool, filled)))
        if not all(filled):
            kept = list(compress(range(len(filled)), filled))
            columns = {number: column.only(kept) for number, column in columns.items()}
        start = grid.height
        grid.row_numbers += compress(batch.row_numbers, filled)
        grid.filled += filter(None, filled)
        for number, column in columns.items():
            whole = grid.columns.setdefault(number, Column([], []))
            _pad(whole, start)
            whole.values += column.values
            whole.styles += column.styles
            whole.formulas.update((start + offset, formula) for offset, formula in column.formulas.items())

    def finished(self) -> Grid:
        """Returns the grid, with its columns in order and equally long."""
        grid = self._grid
        grid.columns = {
            number: grid.columns[number] for number in sorted(set[int]().union(*set(grid.filled)))
        }
        for column in grid.columns.values():
            _pad(column, grid.height)
        return grid

    def _columns_of(self, batch: RowBatch, filled: list[frozenset[int]]) -> dict[int, Column]:
        """Returns a batch's columns, and takes the cells with empty text out of `filled`."""
        numbers = sorted(set[int]().union(*set(filled)))
        self._check_size(len(numbers), len(filled))
        stored = {number: batch.column(number) for number in numbers}
        formulas = sorted(
            (offset, number, formula)
            for number, cells in stored.items()
            for offset, formula in cells.formulas.items()
        )
        columns = {
            number: Column(self._contents(cells.values), cells.styles) for number, cells in stored.items()
        }
        for offset, number, formula in formulas:
            if not _is_a_constant(formula):
                columns[number].formulas[offset] = self._placed(formula, batch.row_numbers[offset], number)
            elif columns[number].values[offset] is UNCACHED:
                columns[number].values[offset] = _constant(formula)
        for number, column in columns.items():
            for offset in _empty_texts(column.values):
                column.values[offset] = None
                if offset not in column.formulas:
                    filled[offset] -= {number}
        return columns

    def _contents(self, values: Sequence[Value]) -> list[Content]:
        types = set(map(type, values))
        counts_from_1904 = self._grid.sheet.counts_from_1904
        if types.isdisjoint((DateSerial, bool)):
            return cast(list[Content], list(values))
        if types == {DateSerial} and not counts_from_1904:
            return [date.serial for date in cast(list[DateSerial], values)]
        return [_content(value, counts_from_1904) for value in values]

    def _placed(self, formula: Formula, row: int, column: int) -> PlacedFormula:
        """Returns a formula with its place. A shared one's text belongs to the first cell that has it."""
        own = PlacedFormula(formula.text, row, column)
        if not formula.shared:
            return own
        return self._shared.setdefault(id(formula), (formula, own))[1]

    def _check_size(self, width: int, height: int) -> None:
        if width * height > MOST_CELLS:
            cause = f'the sheet "{self._grid.name}" spans over {MOST_CELLS:,} cells, too many to compare.'
            raise refusal("too-large", cause, "Split it, or name the other sheets with --sheet.")


def _content(value: Value, counts_from_1904: bool) -> Content:
    if isinstance(value, DateSerial):
        return value.from_1900(counts_from_1904).serial
    return Truth(value) if isinstance(value, bool) else value


def _is_a_constant(formula: Formula) -> bool:
    """Returns whether a formula is how LibreOffice saves a typed TRUE, FALSE or error.

    A data table counts too: Excel saves it without a text, so only its values can be compared.
    """
    text = formula.text
    if text.startswith(_DATA_TABLES) or not (text or formula.shared):
        return True
    return text in _TRUTHS or text in ERRORS


def _constant(formula: Formula) -> Content:
    if formula.text in ERRORS:
        return CellError(formula.text)
    return _TRUTHS.get(formula.text, UNCACHED)


def _empty_texts(values: list[Content]) -> Iterator[int]:
    if "" in values:
        yield from (offset for offset, value in enumerate(values) if value == "")


def _pad(column: Column, height: int) -> None:
    missing = height - len(column.values)
    column.values += [None] * missing
    column.styles += [0] * missing
