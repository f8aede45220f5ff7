"""Makes known edits to a workbook, and works out from them alone what `diff` must report.

Each row and column has an identity that it keeps through all edits. Nothing here lines anything up.
"""

import datetime
import itertools
import math
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import openpyxl
import xlsxwriter
from openpyxl.utils import get_column_letter as letter

_identities = itertools.count(10_000_000)


class Sum(NamedTuple):
    """Adds up a range, which is given by the cells in it."""

    cells: list


class Product(NamedTuple):
    """Multiplies a cell of its own sheet by a fixed cell of any."""

    cell: tuple
    sheet: "Sheet"
    factor: tuple


@dataclass(eq=False)
class Sheet:
    name: str
    rows: list  # identities, in their order
    columns: list
    cells: dict = field(default_factory=dict)  # by the identities of the row and the column

    def __post_init__(self):
        self.steps = []  # the edits, as calc_driver.Editor takes them
        self.rewritten = set()  # the cells whose formula was changed or typed over
        self.begin()

    def begin(self):
        """Makes what the sheet holds now its old version."""
        self.old_name, self.old_rows, self.old_columns = self.name, list(self.rows), list(self.columns)

    def address(self, cell, mark=""):
        return f"{mark}{letter(self.columns.index(cell[1]) + 1)}{mark}{self.rows.index(cell[0]) + 1}"

    def has(self, cell):
        return cell[0] in self.rows and cell[1] in self.columns

    def put(self, cell, content):
        if isinstance(self.cells.get(cell), Sum | Product) or isinstance(content, Sum | Product):
            self.rewritten.add(cell)
        self.cells[cell] = content
        self._step("put", {self.address(cell): self.formula(content) or content})

    def insert_row(self, index, contents):
        row = next(_identities)
        self.rows.insert(index, row)
        self._step("insert_row", index + 1)
        for column, content in contents.items():
            self.put((row, column), content)
        return row

    def insert_column(self, index, contents):
        column = next(_identities)
        self.columns.insert(index, column)
        self._step("insert_column", index + 1)
        for row, content in contents.items():
            self.put((row, column), content)
        return column

    def delete_row(self, row):
        self._step("delete_row", self.rows.index(row) + 1)
        self.rows.remove(row)

    def delete_column(self, column):
        self._step("delete_column", self.columns.index(column) + 1)
        self.columns.remove(column)

    def sort_rows(self, rows, column):
        """Sorts some adjacent rows by a column, in which they all differ."""
        start = min(map(self.rows.index, rows))
        area = f"A{start + 1}:{letter(len(self.columns))}{start + len(rows)}"
        self._step("sort_rows", area, self.columns.index(column) + 1)
        self.rows[start : start + len(rows)] = sorted(rows, key=lambda row: self.cells[row, column])

    def sort_columns(self, order):
        ranks = [order.index(column) for column in self.columns]
        self._step("sort_columns", f"A1:{letter(len(order))}{len(self.rows) + 1}", ranks)
        self.columns = list(order)

    def rename(self, name):
        self._step("rename_sheet", name)
        self.name = name

    def formula(self, content):
        if isinstance(content, Sum):
            cells = [cell for cell in content.cells if self.has(cell)]
            cells.sort(key=lambda cell: (self.rows.index(cell[0]), self.columns.index(cell[1])))
            return f"=SUM({self.address(cells[0])}:{self.address(cells[-1])})"
        if isinstance(content, Product):
            prefix = "" if content.sheet is self else f"'{content.sheet.name}'!"
            return f"={self.address(content.cell)}*{prefix}{content.sheet.address(content.factor, '$')}"
        return None

    def value(self, cell):
        content = self.cells.get(cell)
        if isinstance(content, Sum):
            return sum(self.value(other) or 0 for other in content.cells if self.has(other))
        if isinstance(content, Product):
            return self.value(content.cell) * content.sheet.value(content.factor)
        return content

    def _step(self, *step):
        self.steps.append([self.name, *step])


def write(path, sheets):
    """Writes the sheets as they are now, with the results of their formulas."""
    with xlsxwriter.Workbook(path, {"default_date_format": "mmm yy"}) as book:
        for sheet in sheets:
            worksheet = book.add_worksheet(sheet.name)
            for cell, content in sheet.cells.items():
                if sheet.has(cell) and sheet.formula(content):
                    worksheet.write_formula(
                        sheet.address(cell), sheet.formula(content), None, sheet.value(cell)
                    )
                elif sheet.has(cell):
                    worksheet.write(sheet.address(cell), content)
    return path


def expected(old_path, new_path, sheets):
    """Returns each change as (kind, sheet, old place, new place), from the files' values and the edits."""
    books = [_filled_cells(path) for path in (old_path, new_path)]
    changes = set()
    for sheet in sheets:
        old = _by_identity(books[0][sheet.old_name], sheet.old_rows, sheet.old_columns)
        new = _by_identity(books[1][sheet.name], sheet.rows, sheet.columns)
        changes |= {(kind, sheet.name, *places) for kind, *places in _changes(sheet, old, new)}
    return changes


def reported(report):
    """Returns a report's changes in the form of `expected`."""
    assert report.total == len(report.changes)
    changes = set()
    for change in report.changes:
        places = [change.old_cell, change.cell]
        if change.kind.startswith("row"):
            places = [place and int(place.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")) for place in places]
        elif change.kind.startswith("column"):
            places = [place and place.rstrip("0123456789") for place in places]
        changes.add((change.kind, change.sheet, *places))
    return changes


def _filled_cells(path):
    """Returns the value of each cell that has one or a formula, by sheet and then by row and column."""
    values, formulas = (_contents(path, data_only=flag) for flag in (True, False))
    return {
        title: {place: values[title].get(place) for place, content in cells.items() if content != ""}
        for title, cells in formulas.items()
    }


def _contents(path, data_only):
    contents = {}
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=data_only)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            cells = (cell for row in sheet.iter_rows() for cell in row if cell.value is not None)
            contents[sheet.title] = {(cell.row, cell.column): cell.value for cell in cells}
    return contents


def _by_identity(cells, rows, columns):
    return {(rows[row - 1], columns[column - 1]): value for (row, column), value in cells.items()}


def _changes(sheet, old, new):
    old_rows, old_columns = ({cell[axis] for cell in old} for axis in (0, 1))
    rows, columns = ({cell[axis] for cell in new} for axis in (0, 1))
    for row in old_rows - rows:
        yield "row-removed", sheet.old_rows.index(row) + 1, None
    for row in rows - old_rows:
        yield "row-added", None, sheet.rows.index(row) + 1
    for column in old_columns - columns:
        yield "column-removed", letter(sheet.old_columns.index(column) + 1), None
    for column in columns - old_columns:
        yield "column-added", None, letter(sheet.columns.index(column) + 1)
    for cell in old.keys() | new.keys():
        row, column = cell
        if row in rows & old_rows and column in columns & old_columns:
            kind = "formula" if cell in sheet.rewritten else _kind(old.get(cell), new.get(cell))
            if kind:
                old_address = f"{letter(sheet.old_columns.index(column) + 1)}{sheet.old_rows.index(row) + 1}"
                yield kind, old_address, sheet.address(cell)


def _kind(old, new):
    if {type(old), type(new)} <= {int, float}:
        return None if math.isclose(old, new, rel_tol=1e-12) else "number"
    return None if (old or None) == (new or None) and (old == 0) == (new == 0) else "text"


def month(number):
    return datetime.datetime(2027, number, 1)
