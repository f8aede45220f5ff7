"""What users do to an annotated workbook. Each edit updates the model and lists steps for an editor."""

from openpyxl.utils import get_column_letter

from support.annotated import amount, user_cell
from support.ownership import REMARK, TYPED_NUMBER, TYPED_TEXT, Column

# After these, a spreadsheet's references still lead to every column of ours.
HARMLESS = [
    "insert_column",
    "insert_cells",
    "delete_users_column",
    "move_our_column",
    "move_users_column",
    "insert_row",
    "add_row",
    "delete_row",
    "sort_rows",
    "rename_our_header",
    "rename_operand",
    "change_inputs",
    "rename_sheet",
]
ALL = [
    *HARMLESS,
    "delete_our_column",
    "copy_formulas",
    "copy_values",
    "sort_columns",
    "type_over",
    "reuse_column",
    "copy_sheet",
    "work_on_a_copy",
    "copy_summary",
    "rename_summary",
    "note_on_summary",
    "remark_in_added_row",
]
LAST_ROW = 1_048_576


class Edits:
    def __init__(self, model, random, references_follow):
        self.model, self.random, self.references_follow = model, random, references_follow
        self.steps, self.done = [], []

    def make(self, name):
        """An edit that finds nothing to work on is passed over."""
        start = len(self.steps)
        if self.model.ours() and (self.model.summary or not name.endswith("summary")):
            getattr(self, name)()
        if self.steps[start:]:
            self.done.append((name, self.steps[start:]))

    def append_column(self):
        self.model.columns.append(Column())
        self._fill(self.model.columns[-1])

    def insert_column(self):
        column = self._open_column()
        if self.random.random() < 0.8:
            self._fill(column)

    def insert_cells(self):
        neighbour = self.random.choice(self.model.columns)
        self._step("shift_right", self._area(neighbour))
        follow = self.references_follow and not self.model.is_format_1
        self._fill(self._insert(self.model.number(neighbour), follow))

    def delete_users_column(self):
        if spare := [x for x in self.model.columns if not x.key and x not in self.model.pair]:
            self._delete(self.random.choice(spare))

    def delete_our_column(self):
        self._delete(self._ours())

    def move_our_column(self):
        self._move(self._ours())

    def move_users_column(self):
        self._move(self.random.choice([x for x in self.model.columns if not x.key]))

    def copy_formulas(self):
        self._copy("copy")

    def copy_values(self):
        self._copy("copy_values")

    def sort_columns(self):
        model = self.model
        order = self.random.sample(model.columns, len(model.columns))
        self._step(
            "sort_columns", self._rows(model.top, model.bottom + 1), [*map(order.index, model.columns)]
        )
        model.arrange(order, references_follow=False)

    def insert_row(self):
        row = self.random.randint(1, self.model.bottom)
        self._step("insert_row", row)
        self.model.top += row <= self.model.top
        self.model.bottom += 1

    def add_row(self):
        row = self.random.choice([self._row(), self.model.bottom + 1])
        self._step("insert_row", row)
        self.model.bottom += 1
        self._inputs(row)

    def remark_in_added_row(self):
        """The row is then sorted in among the others."""
        row = self.model.bottom + 1
        self._step("insert_row", row)
        self.model.bottom += 1
        self._inputs(row)
        self._step("put", {self._at(self._ours(), row): REMARK})
        self.sort_rows()

    def delete_row(self):
        if self.model.bottom - self.model.top > 2:
            self._step("delete_row", self._row())
            self.model.bottom -= 1

    def sort_rows(self):
        model = self.model
        self._step("sort_rows", self._rows(model.top + 1, model.bottom), model.number(model.pair[1]))

    def change_inputs(self):
        self._inputs(self._row())

    def rename_our_header(self):
        self._rename(self._ours(), "Gap")

    def rename_operand(self):
        self._rename(self.random.choice(self.model.pair), "Reading")

    def type_over(self):
        column, row = self._ours(), self._row()
        formula = f"={self._at(self.model.pair[0], row)}+{TYPED_NUMBER}"
        self._step("put", {self._at(column, row): self.random.choice([TYPED_TEXT, TYPED_NUMBER, formula])})
        column.typed_over = True

    def reuse_column(self):
        column = self._ours()
        column.key = None
        self._fill(column)

    def rename_sheet(self):
        name = self._name("Bob's data")
        self._step("rename_sheet", name)
        self.model.sheet = name

    def copy_sheet(self):
        name = self._name("Backup")
        self._step("copy_sheet", name, self.random.randint(0, 1))
        return name

    def work_on_a_copy(self):
        self.model.sheet = self.copy_sheet()

    def copy_summary(self):
        self._step("copy_sheet", self._name("March"), self.random.randint(0, 2), sheet=self.model.summary)

    def rename_summary(self):
        name = self._name("Overview")
        self._step("rename_sheet", name, sheet=self.model.summary)
        self.model.summary = name

    def note_on_summary(self):
        address = self.random.choice(["C1", "B5", "H2", "A70"])
        self._step("put", {address: "Seen by Kim"}, sheet=self.model.summary)
        self.model.summary = None

    def _step(self, *step, sheet=None):
        self.steps.append([sheet or self.model.sheet, *step])

    def _name(self, stem):
        return f"{stem} {len(self.steps) + 1}"

    def _ours(self):
        return self.random.choice(self.model.ours())

    def _row(self):
        return self.random.randint(self.model.top + 1, self.model.bottom)

    def _at(self, column, row):
        return f"{get_column_letter(self.model.number(column))}{row}"

    def _area(self, column, rows=None):
        return ":".join(self._at(column, row) for row in rows or (self.model.top, self.model.bottom))

    def _rows(self, first, last):
        return f"A{first}:{self._at(self.model.columns[-1], last)}"

    def _inputs(self, row):
        self._step("put", {self._at(column, row): amount(self.random) for column in self.model.pair})

    def _rename(self, column, stem):
        column.header, column.renamed = self._name(stem), True
        self._step("put", {self._at(column, self.model.top): column.header})

    def _fill(self, column):
        model, kind = self.model, self.random.choice(["Comment", "Weight", "Own"])
        column.header = self._name(kind)
        cells = {
            self._at(column, row): user_cell(self.random, kind, self._at(model.pair[0], row))
            for row in range(model.top + 1, model.bottom + 1)
        }
        self._step("put", {self._at(column, model.top): column.header} | cells)

    def _insert(self, number, references_follow):
        column, old = Column(), self.model.columns
        self.model.arrange([*old[: number - 1], column, *old[number - 1 :]], references_follow)
        return column

    def _open_column(self):
        number = self.random.randint(1, len(self.model.columns) + 1)
        self._step("insert_column", number)
        return self._insert(number, self.references_follow)

    def _delete(self, column):
        self._step("delete_column", self.model.number(column))
        self.model.arrange([x for x in self.model.columns if x is not column], self.references_follow)

    def _move(self, column):
        target = self._open_column()
        # openpyxl would make a cell for each row of a whole column.
        rows = (1, LAST_ROW) if self.references_follow else None
        self._step("move", self._area(column, rows), self._area(target, rows))
        swap = {column: target, target: column}
        self.model.arrange([swap.get(x, x) for x in self.model.columns], self.references_follow)
        if self.random.random() < 0.7:
            self._delete(target)

    def _copy(self, action):
        original, copy = self._ours(), self._open_column()
        self._step(action, self._area(original), self._area(copy))
        copy.header, copy.original, copy.renamed = original.header, original, original.renamed
