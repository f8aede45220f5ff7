"""A live openpyxl workbook behind the same face as a file."""

import copy
import datetime
import math
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any, cast

from openpyxl.cell.cell import Cell as LiveCell
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill, Protection
from openpyxl.utils.datetime import to_excel
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.table import TableColumn, TableFormula
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.errors import refusal
from pctdiff.values.cells import NUM, CellError
from pctdiff.xlsx import formats, markup, model, page_setup, sheet_settings, styles, tables
from pctdiff.xlsx.drawn import DrawnSheet
from pctdiff.xlsx.live_drawn import draw_on, put
from pctdiff.xlsx.references import Area, grow_named_areas, letters


class LiveBook:
    """The workbook of one worksheet, which is the active one."""

    def __init__(self, worksheet: object) -> None:
        if not isinstance(worksheet, Worksheet):
            accepted = "a path, a binary file, or an openpyxl worksheet that is not read-only or write-only"
            cause = f"a {type(worksheet).__name__} cannot be annotated."
            raise refusal("not-a-workbook", cause, f"Give {accepted}.")
        self.on_read: Callable[[int], None] = lambda size: None
        self._book = cast(Any, worksheet.parent)
        self._worksheet, self.calculates_on_load = worksheet, False  # it has no stored results at all
        self.active = LiveSheet(worksheet)
        self.sheets = [self.active if x is worksheet else LiveSheet(x) for x in self._book.worksheets]

    @property
    def sheet_names(self) -> list[str]:
        return list(self._book.sheetnames)

    def number_format(self, style: int) -> str:
        return str(_styled(self._worksheet, style).number_format)

    def font_size(self, style: int) -> float:
        return float(_styled(self._worksheet, style).font.sz or 11)

    def names(self) -> list[model.Name]:
        scopes = [None, *(sheet.title for sheet in self._book.worksheets)]
        return [
            model.Name(found.name, found.attr_text or "", scope, found.comment, bool(found.hidden))
            for scope in scopes
            for found in self._scope(scope).values()
        ]

    def define(self, name: model.Name) -> None:
        self.undefine(name)
        defined = DefinedName(name.name, name.comment, hidden=name.hidden or None, attr_text=name.formula)
        self._scope(name.sheet).add(defined)

    def undefine(self, name: model.Name) -> None:
        scope = self._scope(name.sheet)
        for key in [key for key in scope if key.casefold() == name.name.casefold()]:
            del scope[key]

    def draw_sheet(self, title: str, drawn: DrawnSheet) -> None:
        place = self.sheet_names.index(title) if title in self.sheet_names else None
        if place is not None:
            del self._book[title]
        draw_on(self._book.create_sheet(title, place), drawn)

    def _scope(self, sheet: str | None) -> Any:
        return (self._book if sheet is None else self._book[sheet]).defined_names


class LiveSheet:
    def __init__(self, worksheet: Worksheet) -> None:
        # iter_rows would create every cell that it passes, so the private _cells is read instead.
        self._sheet: Any = worksheet
        self.name, self.size = worksheet.title, 0
        self.counts_from_1904 = self._sheet.parent is not None and self._sheet.parent.epoch.year == 1904
        self._row_numbers = sorted({row for row, _ in self._sheet._cells})
        self.tables = [self._describe(table) for table in self._sheet.tables.values()]

    def batches(self, only: Collection[int] | None = None) -> Iterator[model.RowBatch]:
        rows: dict[int, model.Row] = {number: {} for number in self._row_numbers}
        for (number, column), cell in sorted(self._sheet._cells.items()):
            rows[number][column] = _entry(cell)
        if rows:
            yield model.ListedBatch(rows)

    def obstacles(self) -> model.Obstacles:
        sheet = self._sheet
        arrays = [getattr(cell.value, "ref", None) for cell in sheet._cells.values() if cell.data_type == "f"]
        pivots = [pivot.location.ref for pivot in sheet._pivots]
        return model.Obstacles(
            merged=[area for merge in sheet.merged_cells.ranges if (area := Area.parse(merge.coord))],
            reserved=[area for area in map(Area.parse, arrays + pivots) if area and area[:2] != area[2:]],
            floating=[area for item in (*sheet._charts, *sheet._images) if (area := _anchored(item.anchor))],
            protected=bool(sheet.protection.sheet),
        )

    def page(self) -> model.Page:
        sheet, setup = self._sheet, self._sheet.page_setup

        def width_of(column: int) -> float:
            for letter, own in sheet.column_dimensions.items():
                if (own.min or 0) <= column <= (own.max or 0) or letter == letters(column):
                    return 0.0 if own.hidden else float(own.width)
            return page_setup.USUAL_WIDTH

        fitting = sheet.sheet_properties.pageSetUpPr
        is_settled = bool((fitting and fitting.fitToPage) or sheet.col_breaks.brk)
        margins, scale = sheet.page_margins.left + sheet.page_margins.right, (setup.scale or 100) / 100
        paper = setup.paperSize and int(setup.paperSize)
        return model.Page(
            width_of,
            sheet.print_area or "",
            paper,
            setup.orientation,
            margins,
            scale,
            is_settled,
            bool(dict(setup)),
        )

    def apply(self, edit: model.Edit) -> None:
        sheet = self._sheet
        self._write_cells(edit)
        for column, width in edit.widths.items():
            self._widen(
                column,
                width,
                reveal=any(column in area.columns for area in edit.added),
                narrow=column in edit.narrowed,
            )
        for number, height in edit.heights.items():
            if height > (sheet.row_dimensions[number].ht or page_setup.USUAL_HEIGHT):
                sheet.row_dimensions[number].ht = height
        if edit.fit:
            sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
            sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight = 1, 0
            if edit.fit.turns_to_landscape:
                sheet.page_setup.orientation = "landscape"
        for area in edit.added:
            if filtered := Area.parse(sheet.auto_filter.ref):
                sheet.auto_filter.ref = str(filtered.grown_over(area))
            if sheet.print_area:
                pieces = (grow_named_areas(f"x!{piece}", area)[2:] for piece in sheet._print_area.ranges)
                sheet.print_area = list(pieces)
        for table_column in edit.table_columns:
            self._put_table_column(table_column)
        for area, rules in edit.highlights.items():
            for old in list(sheet.conditional_formatting):
                formulas = [formula for rule in old.rules for formula in rule.formula]
                if sheet_settings.is_same_highlight(str(old.sqref), formulas, area, rules):
                    del sheet.conditional_formatting[old.sqref]
            for text, font, fill in rules:
                colours = {"font": Font(color=f"FF{font}"), "fill": PatternFill(bgColor=f"FF{fill}")}
                sheet.conditional_formatting.add(str(area), _cell_is("equal", [f'"{text}"'], **colours))

    def _write_cells(self, edit: model.Edit) -> None:
        @cache
        def style_of(style: model.CellStyle) -> Any:
            cell = _styled(self._sheet, style.base)
            cell.number_format, cell.protection, cell.quotePrefix = style.number_format, Protection(), False
            alignment, font = copy.copy(cell.alignment), copy.copy(cell.font)
            for key, value in styles.alignment_changes(style, alignment.horizontal).items():
                setattr(alignment, key, value)
            colour = dict(font.color or ())
            if style.is_result and styles.is_blue(*map(colour.get, ("rgb", "indexed", "theme", "tint"))):
                font.color = None
            cell.alignment, cell.font = alignment, font
            return cell._style

        for patch in edit.patches(0, len(self._row_numbers)):
            cells = zip(self._row_numbers, patch.values, patch.styles, patch.formulas, strict=True)
            for number, value, style, formula in cells:
                if value is model.UNTOUCHED:
                    continue
                cell = self._sheet.cell(number, patch.column)
                cell._style = copy.copy(style_of(style))
                if formula:
                    text = formula if isinstance(formula, str) else formula.text
                    cell.value = "=" + text.replace(model.ROW, str(number))
                else:
                    put(cell, value)

    def _widen(self, column: int, width: float, *, reveal: bool, narrow: bool) -> None:
        dimensions = self._sheet.column_dimensions
        covering = [x for x in dimensions.values() if x.min and x.max and x.min <= column <= x.max]
        for group in covering:
            del dimensions[group.index]
            for low, high in ((group.min, column - 1), (column, column), (column + 1, group.max)):
                if low <= high:
                    piece = dimensions[letters(low)] = copy.copy(group)
                    piece.index, piece.min, piece.max = letters(low), low, high
        had_width = letters(column) in dimensions
        own = dimensions[letters(column)]
        own.width = max(width, own.width if had_width and not narrow else 0)
        if reveal:
            own.hidden, own.collapsed, own.outlineLevel = False, False, 0

    def _describe(self, table: Any) -> model.Table:
        area = Area.parse(table.ref)
        assert area
        headers = [markup.decode_text(column.name) for column in table.tableColumns]
        cells = (self._sheet._cells.get((area.top, column)) for column in area.columns)
        return model.Table(
            table.displayName,
            area,
            # A table made in this process learns its columns only when it is saved.
            tuple(headers or (str(cell and cell.value) for cell in cells)),
            has_header=table.headerRowCount != 0,
            has_totals=bool(table.totalsRowCount),
            growable=table.tableType in (None, "worksheet"),
        )

    def _put_table_column(self, new: model.TableColumn) -> None:
        table = next(table for table in self._sheet.tables.values() if table.displayName == new.table)
        described = self._describe(table)
        if not table.tableColumns:
            table._initialise_columns()
            for column, header in zip(table.tableColumns, described.headers, strict=True):
                column.name = header if described.has_header else column.name
        if new.column > described.area.right:
            last_id = max(column.id for column in table.tableColumns)
            table.tableColumns.append(TableColumn(id=last_id + 1, name=new.name))
            for ranged in filter(None, (table, table.autoFilter)):
                ranged.ref = str((Area.parse(ranged.ref) or described.area)._replace(right=new.column))
        column = table.tableColumns[new.column - described.area.left]
        column.name = tables.stored_name(new.name)
        column.calculatedColumnFormula = TableFormula(attr_text=new.formula) if new.formula else None


_cell_is: Any = CellIsRule


def _styled(sheet: Any, style: int) -> Any:
    """A cell outside the sheet that has the given style."""
    return LiveCell(sheet, 1, 1, style_array=copy.copy(sheet.parent._cell_styles[style]))


def _entry(cell: Any) -> model.StoredCell:
    if cell.data_type != "f":
        return model.StoredCell(_constant(cell), cell.style_id)
    text = cell.value if isinstance(cell.value, str) else getattr(cell.value, "text", None) or "="
    area = Area.parse(getattr(cell.value, "ref", None))
    wide = area is not None and area[:2] != area[2:]
    formula = model.Formula(text.removeprefix("="), cell.column, False, wide)
    return model.StoredCell(model.UNCACHED, cell.style_id, formula)


def _constant(cell: Any) -> model.Value:
    value = cell.value
    if cell.data_type == "e":
        return CellError(value)
    if isinstance(value, datetime.timedelta):
        return value / datetime.timedelta(days=1)
    if isinstance(value, datetime.date | datetime.time):
        serial = float(to_excel(value, cell.parent.parent.epoch))  # type: ignore[no-untyped-call]
        return serial if formats.is_duration(cell.number_format) else model.DateSerial(serial)
    if value is None or isinstance(value, bool):
        return value
    if not isinstance(value, Real | Decimal):
        return markup.decode_text(str(value))
    number = float(value)
    if not math.isfinite(number):
        return None if math.isnan(number) else NUM  # pandas marks a missing value with NaN
    return model.DateSerial(number) if formats.is_date(cell.number_format) else number


def _anchored(anchor: Any) -> Area | None:
    if isinstance(anchor, str):
        return Area.parse(anchor)
    start = getattr(anchor, "_from", None)
    end = getattr(anchor, "to", None) or start
    return Area(start.row + 1, start.col + 1, end.row + 1, end.col + 1) if start and end else None
