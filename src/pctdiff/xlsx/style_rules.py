"""How a new cell's style departs from that of the cell beside it, in a file and in a live workbook alike."""

import re
from collections.abc import Mapping

from pctdiff.values.cells import as_number
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import CellStyle

_BLUE_INDEXES = ("4", "12", "18", "30", "32", "39", "48", "62")
_BLUE_THEMES = ("4", "8", "10")
_PALE_TINT = 0.3
# The room under Excel's cap that is left for headers, a summary, plain results, and the user's later work.
_SPARE_STYLES = 2_500


def affordable(style: CellStyle, styles_so_far: int) -> CellStyle:
    """Returns the style, or near Excel's cap a result's number format and alignment on the plain style."""
    if style.is_result and styles_so_far >= size_caps.CELL_FORMATS - _SPARE_STYLES:
        return style._replace(base=0)
    return style


def alignment_changes(style: CellStyle, horizontal: str | None) -> dict[str, str | int]:
    """Returns the attributes to set on an alignment that now has this `horizontal` one."""
    changes: dict[str, str | int] = {}
    if style.wraps:
        changes.update(wrapText=1, shrinkToFit=0)
    if style.as_text:
        changes.update(horizontal="left", indent=1)
    elif style.as_number and horizontal in (None, "general"):
        changes.update(horizontal="right")
    return changes


def is_input_blue(colour: Mapping[str, str]) -> bool:
    """Tells whether a font's colour, given by its attributes, is the blue that marks an input.

    A pale blue is for a dark fill, and is no such mark.
    """
    rgb = colour.get("rgb", "")
    if re.fullmatch("[0-9A-Fa-f]{6,8}", rgb):
        red, green, blue = bytes.fromhex(rgb[-6:])
        return red < 150 and blue > red + 40 and blue > green + 20 and blue > 110
    is_blue = colour.get("indexed") in _BLUE_INDEXES or colour.get("theme") in _BLUE_THEMES
    return is_blue and (as_number(colour.get("tint")) or 0) < _PALE_TINT
