"""What a live sheet needs of openpyxl, and openpyxl offers no public way to."""

import copy
from typing import Any

from openpyxl.cell.cell import Cell


def existing_cells(sheet: Any) -> dict[tuple[int, int], Any]:
    """Returns the cells by row and column. iter_rows would create every cell that it passes."""
    cells: dict[tuple[int, int], Any] = sheet._cells
    return cells


def charts(sheet: Any) -> list[Any]:
    """Returns the sheet's own list of charts, so that clearing it removes them."""
    listed: list[Any] = sheet._charts
    return listed


def has_pictures_or_pivots(sheet: Any) -> bool:
    return bool(sheet._images or sheet._pivots)


def first_corner(anchor: Any) -> Any:
    return anchor._from


def pivot_references(sheet: Any) -> list[str]:
    return [pivot.location.ref for pivot in sheet._pivots]


def anchors(sheet: Any) -> list[tuple[Any, Any] | str]:
    """Returns where each chart and picture lies: a cell's reference, or the markers of two corners."""
    places: list[tuple[Any, Any] | str] = []
    for item in (*sheet._charts, *sheet._images):
        if isinstance(item.anchor, str):
            places.append(item.anchor)
        elif start := getattr(item.anchor, "_from", None):
            places.append((start, getattr(item.anchor, "to", None) or start))
    return places


def count_styles(workbook: Any) -> int:
    return len(workbook._cell_styles) + len(workbook.named_styles)


def custom_formats(workbook: Any) -> list[str]:
    formats: list[str] = workbook._number_formats
    return formats


def cell_with_style(sheet: Any, style: int) -> Any:
    """Returns a cell outside the sheet that has the style of that `style_id`."""
    return Cell(sheet, 1, 1, style_array=copy.copy(sheet.parent._cell_styles[style]))


def copy_style(source: Any, target: Any) -> None:
    """Gives one cell all of another's style. Setting the font, the fill and so on is many times slower."""
    target._style = copy.copy(source._style)
