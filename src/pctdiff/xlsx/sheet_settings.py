"""The elements of a sheet around its rows: widths, filter, extent, conditional formats."""

import copy
import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise

from pctdiff.values.cells import as_number
from pctdiff.xlsx import markup
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Edit, Highlight
from pctdiff.xlsx.references import Area

_Rules = Sequence[Highlight]
_BEFORE_COLUMNS = ("sheetPr", "dimension", "sheetViews", "sheetFormatPr")
BEFORE_HIGHLIGHTS = (
    *("sheetData", "sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios", "autoFilter"),
    *("sortState", "dataConsolidate", "customSheetViews", "mergeCells", "phoneticPr"),
)


def around(frame: Callable[[], Element], rows: Iterable[bytes]) -> Iterator[bytes]:
    """The whole sheet. `frame` gives the sheet without its rows, as it stands when that is written."""
    root = frame()
    (container,) = markup.find_all(root, "sheetData")[:1]
    container.text = marker = os.urandom(16).hex()  # text that stands nowhere else
    before, _, after = markup.serialize(root).partition(marker.encode())
    container.text = None
    yield before
    yield from rows
    yield after


def widen(root: Element, edit: Edit) -> None:
    """Each of the edit's columns gets an element of its own, cut from any that covered it."""
    if not (columns := sorted(edit.widths)):
        return
    listing = markup.ensure(root, "cols", _BEFORE_COLUMNS)
    others, covering = [], dict.fromkeys(columns, listing.makeelement(markup.tag_beside(listing, "col"), {}))
    for element in listing:
        low, high = markup.integer(element.get("min")), markup.integer(element.get("max"))
        inside = columns[bisect_left(columns, low) : bisect_right(columns, high)]
        covering |= dict.fromkeys(inside, element)
        gaps = (range(left + 1, right) for left, right in pairwise([low - 1, *inside, high + 1]))
        others += [_over(element, gap[0], gap[-1]) for gap in gaps if gap] if inside else [element]
    own = {column: _over(element, column, column) for column, element in covering.items()}
    added = {column for area in edit.added for column in area.columns}
    for column, element in own.items():
        least = 0 if column in edit.narrowed else as_number(element.get("width")) or 0
        element.attrib.update({"width": f"{max(edit.widths[column], least):g}", "customWidth": "1"})
        for attribute in ("hidden", "collapsed", "outlineLevel") if column in added else ():
            element.attrib.pop(attribute, "")
    listing[:] = sorted([*others, *own.values()], key=lambda element: markup.integer(element.get("min")))


def _over(element: Element, first: int, last: int) -> Element:
    piece = copy.deepcopy(element)
    piece.attrib.update({"min": str(first), "max": str(last)})
    return piece


def grow_filter(root: Element, new: Area) -> None:
    for element in markup.find_all(root, "autoFilter"):
        if (area := Area.parse(element.get("ref"))) and area.grown_over(new) != area:
            element.set("ref", str(area.grown_over(new)))


def set_dimension(root: Element, areas: Sequence[Area]) -> None:
    for element in markup.find_all(root, "dimension"):
        declared = Area.parse(element.get("ref"))
        tops, lefts, bottoms, rights = zip(*areas, *([declared] if declared else []), strict=True)
        element.set("ref", str(Area(min(tops), min(lefts), max(bottoms), max(rights))))


def highlight(root: Element, areas: Mapping[Area, _Rules], style_of: Callable[[Highlight], int]) -> None:
    """Colours cells by their text, in place of the same rules on the same column."""
    for old in markup.find_all(root, "conditionalFormatting"):
        formulas = [formula.text for formula in markup.find_all(old, "cfRule", "formula")]
        if any(is_same_highlight(old.get("sqref", ""), formulas, *new) for new in areas.items()):
            root.remove(old)
    priority = max((markup.integer(x.get("priority")) for x in markup.descendants(root, "cfRule")), default=0)
    ranks = count(priority + 1)
    for area, rules in areas.items():
        element = markup.insert(root, "conditionalFormatting", BEFORE_HIGHLIGHTS)
        element.set("sqref", str(area))
        for rule in rules:
            added = markup.append(
                element, "cfRule", type="cellIs", dxfId=style_of(rule), priority=next(ranks), operator="equal"
            )
            markup.append(added, "formula").text = f'"{rule.text}"'


def is_same_highlight(ranges: str, formulas: Iterable[object], area: Area, rules: _Rules) -> bool:
    if list(formulas) != [f'"{rule.text}"' for rule in rules]:
        return False
    pieces = list(filter(None, map(Area.parse, ranges.split())))
    return {piece.columns for piece in pieces} == {area.columns} and any(map(area.meets, pieces))
