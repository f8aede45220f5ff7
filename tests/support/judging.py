"""Small sheets in which each row ends with the verdict that it should get."""

import csv
from fractions import Fraction
from typing import NamedTuple

import pctdiff
from support.books import differences, load, make
from support.libreoffice import recalculate

PASS, FAIL, REVIEW, NOTHING, HEADER = "PASS", "FAIL", "REVIEW", None, "header"


def passes(a, b, percent, absolute=None, below=None, of_first=False, fail_on="both"):
    """The pass rule as the manual states it, in exact arithmetic on the numbers as they are written."""
    a, b, percent, absolute, below = (x and Fraction(str(x)) for x in (a, b, percent, absolute, below))
    gap = {"both": abs(a - b), "rise": b - a, "fall": a - b}[fail_on]
    base = abs(a) if of_first else abs(a + b) / 2
    within_percent = percent is not None and gap * 100 <= percent * base
    within_absolute = absolute is not None and gap <= absolute
    if below is None or percent is None:
        return within_percent or within_absolute
    if absolute is None:
        return within_percent or max(abs(a), abs(b)) < below
    return within_absolute if min(abs(a), abs(b)) < below else within_percent


class Calculated(NamedTuple):
    formula: str
    stored: float


class Sheet:
    """Unless told otherwise, it is annotated with `-a First -b Second --limit 20`."""

    def __init__(self, *rows, merged=(), **options):
        self.cells, self.verdicts = [row[:-1] for row in rows], [row[-1] for row in rows]
        self._merged, self.options = merged, {"a": "First", "b": "Second", "limit": 20} | options

    @property
    def is_plain(self):
        return all(x is None or type(x) in (str, int, float) for row in self.cells for x in row)

    def write(self, path):
        if path.suffix == ".csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                width = max(map(len, self.cells))
                csv.writer(file).writerows(row + [None] * (width - len(row)) for row in self.cells)
            return path

        def finish(book, sheet):
            for area in self._merged:
                row, column = int(area.partition(":")[0][1:]) - 1, ord(area[0]) - ord("A")
                sheet.merge_range(area, self.cells[row][column], book.add_format())
            for row, cells in enumerate(self.cells):
                for column, cell in enumerate(cells):
                    if isinstance(cell, Calculated):
                        sheet.write_formula(row, column, cell.formula, None, cell.stored)

        plain = [[None if isinstance(x, Calculated) else x for x in row] for row in self.cells]
        return make(path, plain, then=finish)

    def annotate(self, path, **options):
        return pctdiff.annotate(self.write(path), **self.options | options).files[0]

    def judged(self, path):
        """Each row with the verdict that it got, and with the one that it should."""
        file = self.annotate(path)
        sheet, letters = load(file.output), {report.columns["check"] for report in file.sheets}
        found = []
        for number in range(1, len(self.cells) + 1):
            cell = next(filter(None, (sheet[f"{x}{number}"].value for x in letters)), None)
            found.append(cell if cell in (PASS, FAIL, REVIEW, NOTHING) else HEADER)
        return [list(zip(map(str, self.cells), x, strict=True)) for x in (found, self.verdicts)]


def in_each_format(sheets):
    """Names and suffixes, to parametrize with."""
    return [(name, x) for name, sheet in sheets.items() for x in (".xlsx", ".csv")[: 1 + sheet.is_plain]]


def recalculation_differences(outputs, folder):
    """For each workbook, the cells that LibreOffice calculates otherwise than they are stored."""
    found = {}
    for ours, theirs in zip(outputs, recalculate(outputs, folder / "recalculated"), strict=True):
        formulas = load(ours, stored=False)
        cells = differences(load(ours), load(theirs)).items()
        found[theirs.stem] = {at: pair for at, pair in cells if formulas[at].data_type == "f"}
    return {name: cells for name, cells in found.items() if cells}


def annotated(sheets, folder):
    """The outputs' paths."""
    names = (name.replace("/", " per ") for name in sheets)
    return [
        x.annotate(folder / f"{name}.xlsx").output for name, x in zip(names, sheets.values(), strict=True)
    ]
