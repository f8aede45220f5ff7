"""Edits the elements of a sheet around its rows: widths, filter, extent and conditional formats."""

import copy
import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from pctdiff.values.cells import as_number
from pctdiff.xlsx import markup
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Edit, Highlight, Mark
from pctdiff.xlsx.references import Area

_Rules = Sequence[Highlight]
_ALWAYS = 'ISTEXT("pctdiff")'  # the condition of a mark, by which it is also known again
_AREAS_OF_ONE_RULE = 500
# Excel repairs a sheet whose elements stand in another order.
_SCHEMA_ORDER = (
    "sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "sheetCalcPr",
    "sheetProtection", "protectedRanges", "scenarios", "autoFilter", "sortState", "dataConsolidate",
    "customSheetViews", "mergeCells", "phoneticPr", "conditionalFormatting", "dataValidations", "hyperlinks",
    "printOptions", "pageMargins", "pageSetup", "headerFooter", "rowBreaks", "colBreaks", "customProperties",
    "cellWatches", "ignoredErrors", "smartTags", "drawing",
)  # fmt: skip


def add_element(root: Element, name: str, /, **attributes: object) -> Element:
    """Adds an element to a sheet at the place that the schema gives it, and returns it."""
    element = markup.insert(root, name, _SCHEMA_ORDER[: _SCHEMA_ORDER.index(name)])
    element.attrib.update({key: str(value) for key, value in attributes.items()})
    return element


def ensure_element(root: Element, name: str) -> Element:
    """Returns the sheet's element of that name, which is added if it is missing."""
    element = markup.find(root, name)
    return add_element(root, name) if element is None else element


def around(frame: Callable[[], Element], rows: Iterable[bytes]) -> Iterator[bytes]:
    """Yields the whole sheet. `frame` gives the sheet without its rows, as it stands when that is written."""
    root = frame()
    container = markup.find_all(root, "sheetData")[0]
    placeholder = os.urandom(16).hex()  # text that stands nowhere else
    container.text = placeholder
    before, _, after = markup.serialize(root).partition(placeholder.encode())
    container.text = None
    yield before
    yield from rows
    yield after


def widen(root: Element, edit: Edit) -> None:
    """Sets the edit's widths, and reveals the columns that it adds."""
    if not edit.widths:
        return
    elements = _own_elements(ensure_element(root, "cols"), sorted(edit.widths))
    added = {column for area in edit.added for column in area.columns}
    for column, element in elements.items():
        width = edit.widths[column]
        if column not in edit.narrowed:
            width = max(width, as_number(element.get("width")) or 0)
        element.attrib.update({"width": f"{width:g}", "customWidth": "1"})
        if column in added:
            for attribute in ("hidden", "collapsed", "outlineLevel"):
                element.attrib.pop(attribute, "")


def _own_elements(listing: Element, columns: Sequence[int]) -> dict[int, Element]:
    """Gives each column an element of its own, cut from any that covered it, and returns those."""
    blank = listing.makeelement(markup.tag_beside(listing, "col"), {})
    covering = dict.fromkeys(columns, blank)
    others = []
    for element in listing:
        first = markup.integer(element.get("min"))
        last = markup.integer(element.get("max"))
        inside = columns[bisect_left(columns, first) : bisect_right(columns, last)]
        if not inside:
            others.append(element)
            continue
        covering |= dict.fromkeys(inside, element)
        for left, right in pairwise([first - 1, *inside, last + 1]):
            if left + 1 < right:
                others.append(_copy_for(element, left + 1, right - 1))
    own = {column: _copy_for(element, column, column) for column, element in covering.items()}
    listing[:] = sorted([*others, *own.values()], key=lambda element: markup.integer(element.get("min")))
    return own


def _copy_for(element: Element, first: int, last: int) -> Element:
    """Returns a copy of a column element that covers the columns from `first` to `last`."""
    piece = copy.deepcopy(element)
    piece.attrib.update({"min": str(first), "max": str(last)})
    return piece


def grow_filter(root: Element, new: Area) -> None:
    """Widens the sheet's filter over new columns that stand right beside it."""
    for element in markup.find_all(root, "autoFilter"):
        area = Area.parse(element.get("ref"))
        if area and area.grown_over(new) != area:
            element.set("ref", str(area.grown_over(new)))


def set_dimension(root: Element, areas: Sequence[Area]) -> None:
    """Makes the sheet's declared extent take in these areas."""
    for element in markup.find_all(root, "dimension"):
        covered = list(areas)
        if declared := Area.parse(element.get("ref")):
            covered.append(declared)
        tops, lefts, bottoms, rights = zip(*covered, strict=True)
        element.set("ref", str(Area(min(tops), min(lefts), max(bottoms), max(rights))))


def highlight(root: Element, areas: Mapping[Area, _Rules], style_of: Callable[[Highlight], int]) -> None:
    """Colours cells by their text, in place of the same rules on the same column."""
    for old in markup.find_all(root, "conditionalFormatting"):
        ranges = old.get("sqref", "")
        formulas = [formula.text for formula in markup.find_all(old, "cfRule", "formula")]
        if any(is_same_highlight(ranges, formulas, area, rules) for area, rules in areas.items()):
            root.remove(old)
    priorities = [markup.integer(rule.get("priority")) for rule in markup.descendants(root, "cfRule")]
    priority = max(priorities, default=0)
    for area, rules in areas.items():
        element = add_element(root, "conditionalFormatting", sqref=area)
        for rule in rules:
            priority += 1
            added = markup.append(
                element, "cfRule", type="cellIs", dxfId=style_of(rule), priority=priority, operator="equal"
            )
            markup.append(added, "formula").text = f'"{rule.text}"'


def mark(root: Element, marks: Iterable[tuple[Mark, Area]], style_of: Callable[[Mark], int]) -> None:
    """Lays marks over cells, in place of all earlier ones. The sheet's own rules come first."""
    for old in earlier_marks(root):
        root.remove(old)
    areas: dict[Mark, list[str]] = {}
    for look, area in marks:
        areas.setdefault(look, []).append(str(area).partition(":")[0] if area.is_one_cell else str(area))
    priority = max(
        (markup.integer(rule.get("priority")) for rule in markup.descendants(root, "cfRule")), default=0
    )
    for look, references in areas.items():
        for start in range(0, len(references), _AREAS_OF_ONE_RULE):
            priority += 1
            ranges = " ".join(references[start : start + _AREAS_OF_ONE_RULE])
            element = add_element(root, "conditionalFormatting", sqref=ranges)
            rule = markup.append(
                element, "cfRule", type="expression", dxfId=style_of(look), priority=priority
            )
            markup.append(rule, "formula").text = _ALWAYS


def earlier_marks(root: Element) -> list[Element]:
    """Returns the conditional formats that are marks of ours."""
    return [
        element
        for element in markup.find_all(root, "conditionalFormatting")
        if [formula.text for formula in markup.find_all(element, "cfRule", "formula")] == [_ALWAYS]
    ]


def is_same_highlight(ranges: str, formulas: Iterable[object], area: Area, rules: _Rules) -> bool:
    """Returns whether an existing conditional format tests for the same texts, in the area's column."""
    if list(formulas) != [f'"{rule.text}"' for rule in rules]:
        return False
    parsed = (Area.parse(reference) for reference in ranges.split())
    pieces = [piece for piece in parsed if piece]
    is_same_column = {piece.columns for piece in pieces} == {area.columns}
    return is_same_column and any(area.meets(piece) for piece in pieces)
