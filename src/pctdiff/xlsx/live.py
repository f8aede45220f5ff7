"""A live openpyxl workbook behind the same face as a file."""

from collections.abc import Callable
from typing import Any, cast

from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.errors import refusal
from pctdiff.xlsx import live_insides
from pctdiff.xlsx.drawn import DrawnSheet, Dressing
from pctdiff.xlsx.live_drawn import draw_on, draw_over, read_dressing
from pctdiff.xlsx.live_sheet import LiveSheet
from pctdiff.xlsx.model import Name


class LiveBook:
    """This is the workbook of one worksheet, which is the active one."""

    def __init__(self, worksheet: object) -> None:
        if not isinstance(worksheet, Worksheet):
            accepted = "a path, a binary file, or an openpyxl worksheet that is not read-only or write-only"
            cause = f"a {type(worksheet).__name__} cannot be annotated."
            raise refusal("not-a-workbook", cause, f"Give {accepted}.")
        self._worksheet = worksheet
        self._book = cast(Any, worksheet.parent)
        self.on_read: Callable[[int], None] = lambda size: None
        self.calculates_on_load = False  # it has no stored results at all
        self.active = LiveSheet(worksheet)
        self.sheets = [
            self.active if sheet is worksheet else LiveSheet(sheet) for sheet in self._book.worksheets
        ]

    @property
    def sheet_names(self) -> list[str]:
        return list(self._book.sheetnames)

    def number_format(self, style: int) -> str:
        return str(live_insides.cell_with_style(self._worksheet, style).number_format)

    def font_size(self, style: int) -> float:
        return float(live_insides.cell_with_style(self._worksheet, style).font.sz or 11)

    def names(self) -> list[Name]:
        titles = [None, *(sheet.title for sheet in self._book.worksheets)]
        return [
            Name(defined.name, defined.attr_text or "", title, defined.comment, bool(defined.hidden))
            for title in titles
            for defined in self._names_of(title).values()
        ]

    def define(self, name: Name) -> None:
        self.undefine(name)
        defined = DefinedName(name.name, name.comment, hidden=name.hidden or None, attr_text=name.formula)
        self._names_of(name.sheet).add(defined)

    def undefine(self, name: Name) -> None:
        names = self._names_of(name.sheet)
        for spelling in list(names):
            if spelling.casefold() == name.name.casefold():
                del names[spelling]

    def draw_sheet(self, title: str, drawn: DrawnSheet) -> None:
        if title in self.sheet_names:
            draw_over(self._book[title], drawn)
        else:
            draw_on(self._book.create_sheet(title), drawn)

    def dressing(self, title: str) -> Dressing:
        return read_dressing(self._book[title])

    def _names_of(self, title: str | None) -> Any:
        """Returns the names of a sheet, or those of the whole workbook."""
        scope = self._book if title is None else self._book[title]
        return scope.defined_names
