"""A workbook as its callers see it, whether it is a file or a live openpyxl object."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from pctdiff.values.cells import Cell
from pctdiff.values.dates import DAYS_FROM_1900_TO_1904
from pctdiff.xlsx.references import Area

if TYPE_CHECKING:
    from pctdiff.xlsx.drawn import DrawnSheet, Dressing

ROW = "\0"  # stands for the row number in a formula that serves many rows


class Special(Enum):
    UNCACHED = "a formula with no stored result"
    UNTOUCHED = "a cell that a patch leaves alone"


UNCACHED = Special.UNCACHED
UNTOUCHED = Special.UNTOUCHED


@dataclass(frozen=True)
class DateSerial:
    """This is a date or time, in days of the workbook's own date system."""

    serial: float
    shown: str = field(default="", compare=False)  # as its number format has it, where it may be a header

    def from_1900(self, counts_from_1904: bool) -> DateSerial:
        """Returns the same date in the usual system. A time of day alone is the same in both."""
        if counts_from_1904 and self.serial >= 1:
            return DateSerial(self.serial + DAYS_FROM_1900_TO_1904)
        return self


Value: TypeAlias = Cell | DateSerial | Special


class Formula(NamedTuple):
    text: str
    column: int  # where the text was written: a shared formula has one text for many cells
    shared: bool = False
    wide: bool = False  # it covers cells that cannot be replaced column by column


class StoredCell(NamedTuple):
    value: Value = None
    style: int = 0
    formula: Formula | None = None


EMPTY = StoredCell()
Row: TypeAlias = dict[int, StoredCell]


class ColumnCells(NamedTuple):
    values: list[Value]
    styles: list[int]
    formulas: dict[int, Formula]  # by position in the batch


class RowBatch(Protocol):
    """A batch is some consecutive rows of a sheet. A position counts from the batch's first row."""

    @property
    def row_numbers(self) -> Sequence[int]: ...

    @property
    def filled(self) -> Sequence[frozenset[int]]:
        """Gives, for each row, the columns that hold a value or a formula."""

    def column(self, column: int) -> ColumnCells: ...

    def row(self, position: int) -> Row: ...


class ListedBatch:
    """A listed batch has all its cells at hand."""

    def __init__(self, rows: Mapping[int, Row]) -> None:
        self.row_numbers = list(rows)
        self._rows = list(rows.values())
        self.filled = [_filled_columns(row) for row in self._rows]

    def column(self, column: int) -> ColumnCells:
        return column_of([row.get(column, EMPTY) for row in self._rows])

    def row(self, position: int) -> Row:
        return self._rows[position]


def _filled_columns(row: Row) -> frozenset[int]:
    return frozenset(column for column, cell in row.items() if cell.value is not None)


def column_of(cells: Sequence[StoredCell]) -> ColumnCells:
    formulas = {position: cell.formula for position, cell in enumerate(cells) if cell.formula}
    return ColumnCells([cell.value for cell in cells], [cell.style for cell in cells], formulas)


class CellStyle(NamedTuple):
    """This is an existing cell's style, with another number format."""

    base: int
    number_format: str
    as_number: bool = False  # text goes right too, unless the style has an alignment of its own
    as_text: bool = False  # left, clear of the column before
    wraps: bool = False
    is_result: bool = False  # so without the blue that marks inputs


@dataclass(frozen=True, eq=False)
class FilledDown:
    """This formula serves many cells of a column, and a file may store it once. Only ROW moves in it."""

    text: str
    last_row: int


@dataclass(frozen=True, eq=False)
class SharedFormula:
    """This is a `FilledDown` as a file stores it. Only its first cell has the area and the text."""

    number: int
    area: str = ""
    text: str = ""


NewFormula: TypeAlias = str | FilledDown | SharedFormula | None


@dataclass
class Patch:
    """A patch has new cells for one column, an item for each row."""

    column: int
    values: list[Value]
    styles: list[CellStyle]
    formulas: list[NewFormula]
    # For each further mark that stands in the formulas as ROW does, the digits that it means in each row.
    other_rows: Mapping[str, list[bytes]] = field(default_factory=dict)

    def formula_at(self, position: int) -> NewFormula:
        """Returns a row's formula, in which no mark is left but ROW."""
        formula = self.formulas[position]
        if isinstance(formula, str):
            for mark, numbers in self.other_rows.items():
                formula = formula.replace(mark, numbers[position].decode())
        return formula

    def each_formula(self) -> list[NewFormula]:
        """Returns `formula_at` of each row."""
        return list(map(self.formula_at, range(len(self.formulas)))) if self.other_rows else self.formulas

    @classmethod
    def untouched(cls, column: int, size: int) -> Patch:
        return cls(column, [UNTOUCHED] * size, [CellStyle(0, "")] * size, [None] * size)

    @property
    def has_cells(self) -> bool:
        return any(value is not UNTOUCHED for value in self.values)

    def between(self, start: int, stop: int) -> Patch:
        """Returns the patch of some of these rows."""
        rows = slice(start, stop)
        other_rows = {mark: numbers[rows] for mark, numbers in self.other_rows.items()}
        return Patch(self.column, self.values[rows], self.styles[rows], self.formulas[rows], other_rows)

    def set(self, position: int, value: Value, formula: NewFormula = None) -> None:
        self.values[position] = value
        self.formulas[position] = formula

    def overlay(self, start: int, other: Patch) -> None:
        """Takes in the cells of a patch that begins `start` rows further down."""
        if UNTOUCHED not in other.values:
            rows = slice(start, start + len(other.values))
            self.values[rows] = other.values
            self.styles[rows] = other.styles
            self.formulas[rows] = other.each_formula()
            return
        for position, value in enumerate(other.values, start):
            if value is not UNTOUCHED:
                self.set(position, value, other.formula_at(position - start))
                self.styles[position] = other.styles[position - start]


# Called once for each run of rows, in order, with their positions among the sheet's rows.
Patches: TypeAlias = Callable[[int, int], list[Patch]]


class Table(NamedTuple):
    name: str
    area: Area
    headers: tuple[str, ...]
    has_header: bool
    has_totals: bool
    growable: bool


class TableColumn(NamedTuple):
    """This is a column to add to a table, or to update there."""

    table: str
    column: int
    name: str
    formula: str | None


class Highlight(NamedTuple):
    text: str
    font: str  # colours are RRGGBB
    fill: str


class Mark(NamedTuple):
    """A mark is laid over cells as a conditional format, so that they keep their own styles."""

    font: str
    fill: str
    frame: str  # the style of its lines, such as "thin" or "dashed"
    is_slanted: bool = False


class Obstacles(NamedTuple):
    """Obstacles are what a sheet holds besides its cells."""

    merged: list[Area]
    reserved: list[Area]  # array formulas, pivot tables and sparklines
    floating: list[Area]  # charts and pictures
    protected: bool


class Page(NamedTuple):
    """A page says how a sheet prints."""

    width_of: Callable[[int], float]  # a column's, in characters
    area: str  # the print area, if there is one
    paper: int | None
    orientation: str | None
    margins: float  # left and right together, in inches
    scale: float
    pages_across: int | None  # if it is shrunk to fit so many; 0 for any number
    has_column_breaks: bool
    has_own_setup: bool


class Fit(NamedTuple):
    """A fit is an order to print the sheet one page across, or else at a scale."""

    turns_to_landscape: bool
    scale: int | None = None  # in percent


class PrintTitles(NamedTuple):
    """These are to be repeated on each printed page, unless the sheet has chosen its own."""

    rows: range
    columns: range


@dataclass
class Edit:
    """An edit holds all changes to one sheet."""

    patches: Patches = lambda start, stop: []
    added: list[Area] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    narrowed: set[int] = field(default_factory=set)  # other columns only grow
    heights: dict[int, float] = field(default_factory=dict)  # the least
    table_columns: list[TableColumn] = field(default_factory=list)
    highlights: dict[Area, Sequence[Highlight]] = field(default_factory=dict)
    replaces_cells: bool = False
    needs_calculation: bool = False
    fit: Fit | None = None
    print_titles: PrintTitles | None = None


class Name(NamedTuple):
    name: str
    formula: str
    sheet: str | None = None
    comment: str | None = None
    hidden: bool = False

    @property
    def key(self) -> tuple[str, str | None]:
        return self.name.casefold(), self.sheet


class Sheet(Hashable, Protocol):
    @property
    def name(self) -> str: ...

    @property
    def tables(self) -> Sequence[Table]: ...

    @property
    def counts_from_1904(self) -> bool: ...

    @property
    def size(self) -> int:
        """Gives the sum of the sizes that `Book.on_read` is told in one pass."""

    def batches(self, only: Collection[int] | None = None) -> Iterator[RowBatch]:
        """Yields the rows. After one whole pass, `only` may name some, and others may then be skipped."""

    def number_format(self, style: int) -> str: ...

    def obstacles(self) -> Obstacles:
        """Returns what is in the way of new cells, which is known once `batches` has run to its end."""

    @property
    def is_hidden(self) -> bool: ...

    def hidden_columns(self) -> set[int]:
        """Returns the columns that the user does not see. No row is read for it."""

    def page(self) -> Page: ...

    def apply(self, edit: Edit) -> None: ...


class Book(Protocol):
    on_read: Callable[[int], None]  # is told the size of each piece of a sheet that is read

    @property
    def sheets(self) -> Sequence[Sheet]: ...

    @property
    def calculates_on_load(self) -> bool: ...

    @property
    def active(self) -> Sheet: ...

    @property
    def sheet_names(self) -> Sequence[str]:
        """Gives the names of all sheets, also those that hold only a chart."""

    def number_format(self, style: int) -> str: ...

    def font_size(self, style: int) -> float: ...

    def names(self) -> list[Name]: ...

    def define(self, name: Name) -> None: ...

    def undefine(self, name: Name) -> None: ...

    def draw_sheet(self, title: str, drawn: DrawnSheet) -> None:
        """Adds a last sheet, or redraws the one of that title."""

    def dressing(self, title: str) -> Dressing:
        """Returns what drawing over a small sheet would replace, besides its values."""
