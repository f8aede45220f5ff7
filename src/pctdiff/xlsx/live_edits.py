"""Makes an edit on a live openpyxl worksheet. `FileSheet.apply` makes the same one in a file."""

import copy
from collections.abc import Sequence
from typing import Any

from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.properties import PageSetupProperties

from pctdiff.xlsx import live_tables, page_setup, sheet_settings, size_caps
from pctdiff.xlsx.live_drawn import put
from pctdiff.xlsx.live_styles import LiveStyles
from pctdiff.xlsx.model import ROW, UNTOUCHED, Edit, Fit, Highlight, PrintTitles
from pctdiff.xlsx.references import Area, letters, parse_areas, quoted


def apply(sheet: Any, row_numbers: Sequence[int], edit: Edit) -> None:
    _write_cells(sheet, row_numbers, edit)
    for column in edit.widths:
        _set_width(sheet, column, edit)
    for number, height in edit.heights.items():
        if height > (sheet.row_dimensions[number].ht or page_setup.USUAL_HEIGHT):
            sheet.row_dimensions[number].ht = min(height, size_caps.ROW_HEIGHT)
    if edit.fit:
        _set_fit(sheet, edit.fit)
    if edit.print_titles:
        _repeat_titles(sheet, edit.print_titles)
    for area in edit.added:
        _grow_filter_and_print_area(sheet, area)
    for table_column in edit.table_columns:
        live_tables.put_column(sheet, table_column)
    for area, highlights in edit.highlights.items():
        _highlight(sheet, area, highlights)


def _write_cells(sheet: Any, row_numbers: Sequence[int], edit: Edit) -> None:
    styles = LiveStyles(sheet)
    for patch in edit.patches(0, len(row_numbers)):
        cells = zip(row_numbers, patch.values, patch.styles, patch.each_formula(), strict=True)
        for number, value, style, formula in cells:
            if value is UNTOUCHED:
                continue
            cell = sheet.cell(number, patch.column)
            styles.dress(cell, style)
            if formula:
                text = formula if isinstance(formula, str) else formula.text
                cell.value = "=" + text.replace(ROW, str(number))
            else:
                put(cell, value)


def _set_width(sheet: Any, column: int, edit: Edit) -> None:
    _separate_column(sheet.column_dimensions, column)
    only_grows = letters(column) in sheet.column_dimensions and column not in edit.narrowed
    dimension = sheet.column_dimensions[letters(column)]
    dimension.width = max(edit.widths[column], dimension.width if only_grows else 0)
    if any(column in area.columns for area in edit.added):
        dimension.hidden = False
        dimension.collapsed = False
        dimension.outlineLevel = 0


def _separate_column(dimensions: Any, column: int) -> None:
    """Cuts the column out of any range of columns that has one width, since two may not overlap."""
    for group in list(dimensions.values()):
        if not (group.min and group.max and group.min <= column <= group.max):
            continue
        del dimensions[group.index]
        for first, last in ((group.min, column - 1), (column, column), (column + 1, group.max)):
            if first <= last:
                piece = copy.copy(group)
                piece.index = letters(first)
                piece.min = first
                piece.max = last
                dimensions[piece.index] = piece


def _set_fit(sheet: Any, fit: Fit) -> None:
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=not fit.scale)
    if fit.scale:
        sheet.page_setup.scale = fit.scale
    else:
        sheet.page_setup.fitToWidth = 1
        sheet.page_setup.fitToHeight = 0
    if fit.turns_to_landscape:
        sheet.page_setup.orientation = "landscape"


def _repeat_titles(sheet: Any, titles: PrintTitles) -> None:
    if titles.rows and not sheet.print_title_rows:
        sheet.print_title_rows = f"{titles.rows[0]}:{titles.rows[-1]}"
    if titles.columns and not sheet.print_title_cols:
        sheet.print_title_cols = f"{letters(titles.columns[0])}:{letters(titles.columns[-1])}"


def _grow_filter_and_print_area(sheet: Any, added: Area) -> None:
    if filtered := Area.parse(sheet.auto_filter.ref):
        sheet.auto_filter.ref = str(filtered.grown_over(added))
    if sheet.print_area:
        pieces = sheet.print_area.replace(f"{quoted(sheet.title)}!", "").split(",")
        sheet.print_area = [str(area.grown_over(added)) for area in parse_areas(pieces)]


def _highlight(sheet: Any, area: Area, highlights: Sequence[Highlight]) -> None:
    for old in list(sheet.conditional_formatting):
        formulas = [formula for rule in old.rules for formula in rule.formula]
        if sheet_settings.is_same_highlight(str(old.sqref), formulas, area, highlights):
            del sheet.conditional_formatting[old.sqref]
    for highlight in highlights:
        font = Font(color=f"FF{highlight.font}")
        fill = PatternFill(bgColor=f"FF{highlight.fill}")
        rule = CellIsRule("equal", [f'"{highlight.text}"'], font=font, fill=fill)  # type: ignore[no-untyped-call]
        sheet.conditional_formatting.add(str(area), rule)
