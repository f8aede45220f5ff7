"""Puts a difference in a reader's terms: its place, its labels, and both values."""

from collections.abc import Sequence
from typing import NamedTuple

from pctdiff import core
from pctdiff import diff_report as kinds
from pctdiff.diff_report import Change
from pctdiff.diffing.changes import Difference, SheetChanges, Spot
from pctdiff.diffing.formula_text import text_at
from pctdiff.diffing.outline import Outline
from pctdiff.output.reports import figures
from pctdiff.regions import headers
from pctdiff.values.cells import CellError
from pctdiff.xlsx.formats import GENERAL
from pctdiff.xlsx.model import UNCACHED, DateSerial, Value


class Side(NamedTuple):
    """A side is what one version has of a change."""

    cell: str | None = None
    value: Value = None
    number_format: str = GENERAL
    formula: str | None = None


class Entry(NamedTuple):
    """An entry is one line of the list of changes."""

    kind: str
    sheet: str
    row: str
    column: str
    old: Side
    new: Side
    change: float | None
    pct_change: float | None

    def as_change(self) -> Change:
        """Returns the entry as programs get it."""
        old, new = self.old, self.new
        values = _plain(old.value), _plain(new.value)
        formulas = old.formula, new.formula
        return Change(
            self.kind,
            self.sheet,
            new.cell,
            old.cell,
            *values,
            self.pct_change,
            *formulas,
            self.row,
            self.column,
        )


def entry_of(sheet: SheetChanges, difference: Difference) -> Entry:
    """Returns all that is told of a difference."""
    kind, old_spot, new_spot, numbers = difference
    if sheet.lineup is None:
        old, new = (Side(), Side("A1")) if sheet.new else (Side("A1"), Side())
        return Entry(kind, sheet.name, "", "", old, new, None, None)

    lineup = sheet.lineup
    outline, key, spot = (
        (lineup.new, lineup.new_key, new_spot) if new_spot else (lineup.old, lineup.key, old_spot)
    )
    assert spot
    row = "" if kind in (kinds.COLUMN_ADDED, kinds.COLUMN_REMOVED) else _row_label(outline, spot.row, key)
    column = (
        "" if kind in (kinds.ROW_ADDED, kinds.ROW_REMOVED) else outline.column_name(spot.column, spot.row)
    )
    old, new = _side(lineup.old, old_spot, kind), _side(lineup.new, new_spot, kind)
    return Entry(kind, sheet.name, row, column, old, new, *_sizes(numbers))


def _sizes(numbers: tuple[float, float] | None) -> tuple[float | None, float | None]:
    """Returns the change and the percent change. Each is None if it is undefined or too large."""
    if numbers is None:
        return None, None
    try:
        return figures.difference(*numbers), core.pct_change(*numbers, None)
    except OverflowError:
        return None, None


def is_typed_over(sheet: SheetChanges, difference: Difference) -> bool:
    """Returns whether a formula gave way to a constant."""
    if difference.kind != kinds.FORMULA or not (sheet.new and difference.new):
        return False
    row, column = difference.new
    cells = sheet.new.grid.columns[column]
    return row not in cells.formulas and cells.values[row] is not None


def _side(outline: Outline, spot: Spot | None, kind: str) -> Side:
    if spot is None:
        return Side()
    grid = outline.grid
    row, column = spot
    value = grid.value(row, column)
    formula = grid.columns[column].formulas.get(row) if kind == kinds.FORMULA else None
    text = text_at(formula, grid.row_numbers[row], column) if formula else None
    return Side(
        grid.address(row, column), None if value is UNCACHED else value, grid.number_format(row, column), text
    )


def _row_label(outline: Outline, row: int, key: Sequence[int]) -> str:
    """Returns what a row is called, after the heading of its section."""
    label = ", ".join(filter(None, [outline.grid.text(row, column) for column in key]))
    section = outline.sections.shown_name(row)
    return label if not label or section.casefold() in label.casefold() else f"{section} › {label}"


def _plain(value: Value) -> float | str | bool | None:
    """Returns a value as JSON can hold it: a date in ISO form, and an error as its text."""
    if isinstance(value, DateSerial):
        text = headers.label(value)
        return (text.partition(" ")[2] if 0 < value.serial < 1 else text) or value.serial
    if isinstance(value, CellError):
        return value.code
    return value if isinstance(value, float | str | bool) else None
