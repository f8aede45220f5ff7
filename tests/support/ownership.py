"""Which cells of an annotated workbook are pctdiff's, tracked through edits without asking pctdiff."""

import re
import shutil
from dataclasses import dataclass

from support.books import load, parts, rewrite
from support.cases import DATA

TYPED_TEXT, TYPED_NUMBER = "checked", 98765.5
REMARK = "my remark"  # in a row that was added, where not even --force may replace it


@dataclass(eq=False)
class Column:
    header: str | None = None
    key: str | None = None  # as in report.columns; None for a column of the user's
    pair: tuple = ()
    original: "Column | None" = None  # what this is a copy of
    marked: "Column | None" = None  # the column of ours whose references point here
    renamed: bool = False
    typed_over: bool = False


@dataclass
class Model:
    sheet: str
    summary: str | None  # None once it holds something of the user's
    top: int  # the header's row
    bottom: int
    columns: list[Column]
    pair: tuple[Column, Column]  # that of the second run
    is_format_1: bool = False  # its markers name whole columns, and stay when only some cells shift
    stale: bool = False  # cells have moved, and references have stayed behind

    def number(self, column):
        return self.columns.index(column) + 1

    def ours(self):
        return [column for column in self.columns if column.key]

    def arrange(self, columns, references_follow):
        if not references_follow:
            marks = [column.marked for column in self.columns]
            columns = columns + [Column() for _ in marks[len(columns) :]]
            for index, column in enumerate(columns):
                column.marked = marks[index] if index < len(marks) else None
            self.stale = True
        self.columns = columns

    def passes_for_ours(self, copy):
        """With no references to go by, these files are what moving the original would have given."""
        original = copy.original
        if not (original and self.stale):
            return False
        is_spoilt = original not in self.ours() or original.renamed or original.typed_over
        return is_spoilt or copy.marked is original

    def may_change(self, place, content, force):
        sheet, row, number = place
        if sheet != self.sheet:
            return sheet == self.summary
        if not (self.top <= row <= self.bottom and number <= len(self.columns)):
            return False
        column = self.columns[number - 1]
        if content == REMARK:
            return False
        is_typed = (
            column.renamed if row == self.top else str(content).endswith((TYPED_TEXT, str(TYPED_NUMBER)))
        )
        return bool(column.key or self.passes_for_ours(column)) and (force or not is_typed)


def delete_hidden_names(path):
    """Removes them as Excel's Document Inspector does, and leaves the stored results."""

    def without(xml):
        xml = re.sub(rb'<definedName [^>]*name="_pctdiff[^>]*>[^<]*</definedName>', b"", xml)
        return xml.replace(b"<definedNames></definedNames>", b"")

    rewrite(path, {"xl/workbook.xml": without})
    assert b"_pctdiff." not in parts(path)["xl/workbook.xml"]
    return path


def content(path):
    """Returns each sheet's formulas and constants."""
    return {sheet.title: list(sheet.values) for sheet in load(path, stored=False).parent}


def codes(file):
    """Returns the codes of all warnings about a file."""
    return [warning.code for sheet in file.sheets for warning in sheet.warnings]


def fault(name, folder):
    """Returns a copy of one of the workbooks that show a fault."""
    return shutil.copyfile(DATA / "faults" / "files" / name, folder / name)
