"""Runs `match` on small tables, and reads its result back."""

import pctdiff
from support.books import rows
from support.cases import DATA

READING = DATA / "faults" / "reading"
BY_PARENT = {"id": "Sample", "parent": "Parent", "key": "Analyte", "value": "Result"}
DUPLICATES = {"preset": "duplicates", "limit": 30}


class Match:
    """A table is a path, or the lines of a CSV file with a bar between them."""

    def __init__(self, folder, *tables, **options):
        self.paths = [
            _path(folder / f"{name}.csv", table) for name, table in zip("abc", tables, strict=False)
        ]
        self.output = folder / "pairs.xlsx"
        self.report = pctdiff.match(*self.paths, output=self.output, overwrite=True, **options)
        self.sheet = self.report.files[0].sheets[0]
        self.header, *self.rows = rows(self.output)
        first, second = (ord(letter) - ord("A") for letter in (self.sheet.a, self.sheet.b))
        self.pairs = [(row[first], row[second]) for row in self.rows]
        self.left = [tuple(row[1:3]) for row in rows(self.output, "Unmatched")[1:]]
        self.warnings = [warning for sheet in self.report.files[0].sheets for warning in sheet.warnings]

    def column(self, start):
        """Returns the cells under the first header that starts so."""
        index = next(index for index, name in enumerate(self.header) if name.startswith(start))
        return [row[index] or None for row in self.rows]

    def warned(self, code):
        return [warning for warning in self.warnings if warning.code == code]


def _path(path, table):
    if not isinstance(table, str):
        return table
    path.write_text(table.replace("|", "\n") + "\n", encoding="utf-8")
    return path
