"""Edits a workbook of any shape, in ways that have only one explanation."""

from collections import Counter

import openpyxl

from support.versions import Sheet

_SPARE_LINES = 20
_TRUTHS = ("=TRUE()", "=FALSE()")  # as Calc saves the constants


class PublicSheet(Sheet):
    """Knows which of its rows can be edited: those with four typed cells, one of them found nowhere else."""

    def __init__(self, worksheet):
        cells = {place: cell for place, cell in worksheet._cells.items() if cell.value not in (None, "")}
        height, width = (max([place[axis] for place in cells], default=0) + _SPARE_LINES for axis in (0, 1))
        super().__init__(worksheet.title, list(range(1, height + 1)), list(range(1, width + 1)))
        self.formulas = [
            place for place, cell in cells.items() if cell.data_type == "f" and cell.value not in _TRUTHS
        ]
        typed = {place: cell.value for place, cell in cells.items() if cell.data_type != "f"}
        self.numbers = [place for place, value in typed.items() if type(value) in (int, float)]
        counts = Counter(typed.values())
        sizes = Counter(row for row, _ in typed)
        telling = {row for (row, _), value in typed.items() if counts[value] == 1 and sizes[row] >= 4}
        self.plain_rows = sorted(telling.intersection(row for row, _ in self.numbers))[1:]
        self.used_columns = sorted({column for _, column in cells})
        # Calc refuses to edit parts of these.
        has_arrays = any(not isinstance(cells[place].value, str) for place in self.formulas)
        is_fixed = worksheet.protection.sheet or has_arrays or worksheet.merged_cells.ranges
        self.can_be_edited = len(self.plain_rows) >= 4 and not is_fixed
        self.can_be_shifted = bool(cells) and not (worksheet.protection.sheet or has_arrays)
        self.numbers_in_company = [place for place in self.numbers if sizes[place[0]] > 1]
        self.has_pivots = bool(worksheet._pivots)
        self.has_tables = bool(worksheet.tables)


def public_sheets(path):
    return [PublicSheet(worksheet) for worksheet in openpyxl.load_workbook(path).worksheets]


def edit_public(sheets, random):
    """Edits one sheet, and returns the steps. There are none if no sheet lends itself to it."""
    editable = [sheet for sheet in sheets if sheet.can_be_edited]
    shiftable = [sheet for sheet in sheets if sheet.can_be_shifted]
    if not shiftable or any(sheet.has_pivots for sheet in sheets):  # Calc redraws those as it likes
        return []
    if editable:
        return _edit_table(random.choice(editable), random)
    return _shift(random.choice(shiftable), random)


def _shift(sheet, random):
    """Changes a number of a sheet that has no plain table, and moves all its cells under a new title."""
    if sheet.numbers_in_company:
        sheet.put(random.choice(sheet.numbers_in_company), 98765.25)
    sheet.insert_row(0, {sheet.used_columns[0]: "A new title"})
    sheet.insert_column(0, {})
    return sheet.steps


def _edit_table(sheet, random):
    changed, deleted, pushed_down = random.sample(sheet.plain_rows, 3)
    sheet.put(max(place for place in sheet.numbers if place[0] == changed), 98765.25)
    typed_over = [place for place in sheet.formulas if place[0] in sheet.plain_rows and place[0] != changed]
    if typed_over:
        cell = random.choice(typed_over)
        sheet.put(cell, 4321.75)
        sheet.rewritten.add(cell)
    sheet.delete_row(deleted)
    contents = {column: 7000.5 + column for column in sheet.used_columns[:3]}
    sheet.insert_row(sheet.rows.index(pushed_down), contents)
    if not sheet.has_tables:
        rows = [row for row in sheet.plain_rows[:3] if row != deleted]
        sheet.insert_column(random.choice(sheet.used_columns), {row: f"Remark {row}" for row in rows})
    sheet.rename("Renamed")
    return sheet.steps
