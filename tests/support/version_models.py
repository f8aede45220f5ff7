"""Generates a financial model with a flat export beside it, and edits both at random."""

import itertools

from support.versions import Product, Sheet, Sum, month, write

REGIONS = ("UK", "US", "Ireland", "Spain", "Japan")
LINES = ("Product", "Service", "Licences", "Grants", "Other")


class Model:
    def __init__(self, random):
        self.random = random
        self._fresh = itertools.count(1)
        self.inputs = self._inputs()
        self.plan = self._plan()
        self.export = self._export()
        self.sheets = [self.inputs, self.plan, self.export]
        for sheet in self.sheets:
            sheet.begin()

    def write(self, path):
        return write(path, self.sheets)

    def edit(self):
        """Makes a few edits, each of another kind, and returns their steps in order."""
        edits = [getattr(self, name) for name in dir(self) if name.startswith("_edit_")]
        steps = []
        for edit in self.random.sample(edits, self.random.randint(1, 6)):
            edit()
            for sheet in self.sheets:
                steps += sheet.steps
                sheet.steps.clear()
        return steps

    def _amount(self):
        return self.random.randint(1, 900_000) / self.random.choice([1, 100]) + 2200

    def _inputs(self):
        sheet = Sheet("Inputs", ["title", "gap", "tax", "growth", "rate"], ["label", "value"])
        sheet.cells["title", "label"] = "Assumptions"
        for row in sheet.rows[2:]:
            sheet.cells[row, "label"] = row.title()
            sheet.cells[row, "value"] = self.random.randint(1, 99) / 100
        return sheet

    def _plan(self):
        """Returns sections with repeated labels under dates, and a second table below them."""
        self.months = list(range(1, self.random.randint(4, 7)))
        sheet = Sheet("Plan 2027", ["title", "gap", "header"], ["label", *self.months, "total"])
        cells = sheet.cells
        cells["title", "label"] = "Plan"
        cells["header", "total"] = "Total"
        cells.update({("header", column): month(column) for column in self.months})
        self.sections = {}
        for region in self.random.sample(REGIONS, self.random.randint(2, 4)):
            names = [*self.random.sample(LINES[:-1], self.random.randint(2, 4)), LINES[-1]]
            lines = self.sections[region] = [(region, name) for name in names]
            total, taxed = (region, "total"), (region, "tax")
            sheet.rows += [region, *lines, total, taxed, *[(region, "gap")] * self.random.randint(0, 1)]
            cells.update({(region, "label"): region, (total, "label"): "Total", (taxed, "label"): "Tax"})
            for line in lines:
                cells[line, "label"] = line[1]
                cells.update({(line, column): self._amount() for column in self.months})
                cells[line, "total"] = Sum([(line, column) for column in self.months])
            for column in [*self.months, "total"]:
                cells[total, column] = Sum([(line, column) for line in lines])
                cells[taxed, column] = Product((total, column), self.inputs, ("tax", "value"))
        sheet.rows += ["last gap", "staff", "Sales", "Support"]
        cells.update({("staff", "label"): "Staff", ("staff", 1): "Heads", ("staff", "total"): "Cost"})
        for row in ("Sales", "Support"):
            cells.update({(row, "label"): row, (row, 1): self._amount(), (row, "total"): self._amount()})
        return sheet

    def _export(self):
        """Returns a list whose key is its first two columns."""
        columns = ["Site", "Item", "Status", "Units", "Price", "Weight"]
        keys = list(itertools.product(REGIONS, [f"Part {number}" for number in range(8)]))
        rows = self.random.sample(keys, self.random.randint(25, 40))
        sheet = Sheet("Export", ["header", *rows], list(columns))
        sheet.cells.update({("header", column): column for column in columns})
        for row in rows:
            sheet.cells.update({(row, column): value for column, value in self._record(*row).items()})
        return sheet

    def _record(self, site, item):
        status = self.random.choice(["Open", "Closed"])
        amounts = {"Units": self.random.randint(1, 9), "Price": self._amount(), "Weight": self._amount()}
        return {"Site": site, "Item": item, "Status": status, **amounts}

    def _section(self):
        return self.random.choice(list(self.sections.items()))

    def _edit_amounts(self):
        for _ in range(self.random.randint(1, 12)):
            cell = self.random.choice(self._section()[1]), self.random.choice(self.months)
            self.plan.put(cell, self._amount())

    def _edit_assumption(self):
        self.inputs.put(("tax", "value"), self.random.randint(101, 199) / 1000)

    def _edit_title(self):
        self.plan.put(("title", "label"), "Plan, revised")

    def _edit_by_typing_over(self):
        cell = (self._section()[0], "total"), self.random.choice(self.months)
        self.plan.put(cell, self.plan.value(cell))

    def _edit_formula(self):
        region, column = self._section()[0], self.random.choice(self.months)
        factor = Product(((region, "total"), column), self.inputs, ("rate", "value"))
        self.plan.put(((region, "tax"), column), factor)

    def _edit_by_inserting_a_line(self):
        region, lines = self._section()
        index = self.plan.rows.index(self.random.choice(lines[1:]))
        contents = {"label": f"New {next(self._fresh)}"} | {column: self._amount() for column in self.months}
        row = self.plan.insert_row(index, contents)
        self.plan.put((row, "total"), Sum([(row, column) for column in self.months]))
        lines.append(row)
        lines.sort(key=self.plan.rows.index)
        for column in self.plan.columns:
            if isinstance(total := self.plan.cells.get(((region, "total"), column)), Sum):
                total.cells.append((row, column))

    def _edit_by_inserting_a_section(self):
        index = self.plan.rows.index(self._section()[0])
        self.plan.insert_row(index, {"label": "Brazil"})
        for offset, name in enumerate(("Product", "Other"), 1):
            self.plan.insert_row(
                index + offset, {"label": name} | {column: self._amount() for column in self.months}
            )

    def _edit_by_inserting_empty_rows(self):
        self.inputs.insert_row(self.random.randint(0, 4), {})
        self.plan.insert_row(self.random.randint(0, len(self.plan.rows) - 1), {})

    def _edit_by_deleting_a_line(self):
        _, lines = self._section()
        self.plan.delete_row(lines.pop(self.random.randrange(len(lines))))

    def _edit_by_sorting_lines(self):
        _, lines = self._section()
        if self.plan.rows.index(lines[-1]) - self.plan.rows.index(lines[0]) < len(lines):
            self.plan.sort_rows(lines, self.months[0])
            lines.sort(key=self.plan.rows.index)

    def _edit_by_inserting_a_month(self):
        lines = [line for lines in self.sections.values() for line in lines]
        index = self.plan.columns.index(self.random.choice(self.months[1:]))
        column = self.plan.insert_column(
            index, {"header": "Extra"} | {line: self._amount() for line in lines}
        )
        for line in lines:
            self.plan.cells[line, "total"].cells.append((line, column))

    def _edit_by_deleting_a_month(self):
        self.plan.delete_column(self.months.pop(self.random.randrange(1, len(self.months))))

    def _edit_by_renaming(self):
        sheet = self.random.choice(self.sheets)
        sheet.rename(f"{sheet.name} (new)")

    def _edit_records(self):
        for row in self.random.sample(self.export.rows[1:], 5):
            column = self.random.choice(["Status", "Units", "Price"])
            self.export.put((row, column), self._record("", "")[column])

    def _edit_by_replacing_records(self):
        for row in self.random.sample(self.export.rows[1:], 2):
            self.export.delete_row(row)
        for _ in range(3):
            record = self._record(self.random.choice(REGIONS), f"Spare {next(self._fresh)}")
            self.export.insert_row(self.random.randint(1, len(self.export.rows)), record)

    def _edit_by_sorting_records(self):
        self.export.sort_rows(self.export.rows[1:], "Weight")

    def _edit_by_sorting_columns(self):
        self.export.sort_columns(self.random.sample(self.export.columns, len(self.export.columns)))
