"""The styles of new cells in a live openpyxl workbook, within Excel's caps as those of a file are."""

import copy
from functools import cache, cached_property
from typing import Any

from openpyxl.styles import Protection

from pctdiff.xlsx import formats, live_insides, size_caps, style_rules
from pctdiff.xlsx.model import CellStyle


class LiveStyles:
    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet
        self._workbook = sheet.parent
        self._sample = cache(self._make_sample)

    def dress(self, cell: Any, style: CellStyle) -> None:
        """Gives the cell the style."""
        live_insides.copy_style(self._sample(style), cell)

    def _make_sample(self, style: CellStyle) -> Any:
        """Returns a cell outside the sheet that has the style."""
        count = live_insides.count_styles(self._workbook)
        if count >= size_caps.CELL_FORMATS:
            return self._existing(self._first_style_by_code.get(style.number_format, 0))
        style = style_rules.affordable(style, count)
        cell = self._existing(style.base)
        cell.number_format = self._fitting_format(style.number_format)
        cell.protection = Protection()  # a result is not an input cell
        cell.quotePrefix = False
        alignment = copy.copy(cell.alignment)
        for attribute, value in style_rules.alignment_changes(style, alignment.horizontal).items():
            setattr(alignment, attribute, value)
        cell.alignment = alignment
        if style.is_result and style_rules.is_input_blue(dict(cell.font.color or ())):
            font = copy.copy(cell.font)
            font.color = None
            cell.font = font
        return self._existing(cell.style_id)  # asking for the id lists the style, so that it is counted

    def _fitting_format(self, code: str) -> str:
        custom = live_insides.custom_formats(self._workbook)
        if code in formats.BUILT_IN_IDS or code in custom or formats.has_room(code, len(custom)):
            return code
        return formats.nearest_built_in(code)

    @cached_property
    def _first_style_by_code(self) -> dict[str, int]:
        styles = range(live_insides.count_styles(self._workbook) - len(self._workbook.named_styles))
        return {self._existing(style).number_format: style for style in reversed(styles)}

    def _existing(self, style: int) -> Any:
        return live_insides.cell_with_style(self._sheet, style)
