"""Reads and sets how a sheet of a package prints, and how high its rows are."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from pctdiff.values.cells import as_number
from pctdiff.xlsx import markup
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Fit, Page, PrintTitles
from pctdiff.xlsx.references import letters, quoted
from pctdiff.xlsx.sheet_settings import ensure_element

USUAL_WIDTH = 9.14  # characters
USUAL_MARGIN = 0.7  # inches
USUAL_HEIGHT = 15.0  # points
_TALLEST = 409.0
_SPARE = 3.0  # points by which a height errs on the safe side
_WHOLE_COLUMNS = re.compile(r"!\$?[A-Z]+:\$?[A-Z]+(?:,|$)")
_WHOLE_ROWS = re.compile(r"!\$?[0-9]+:\$?[0-9]+(?:,|$)")
_HEIGHT = re.compile(rb"""\sht\s*=\s*["']([^"']*)["']""")


def describe(root: Element, area: str) -> Page:
    """Returns how the sheet prints. `area` is its print area, if it has one."""
    fitting = markup.find_all(root, "sheetPr", "pageSetUpPr")
    is_fitted = any(markup.is_set(element, "fitToPage") for element in fitting)
    return Page(
        width_of=_column_widths(root),
        area=area,
        paper=markup.integer(_attribute(root, "pageSetup", "paperSize")) or None,
        orientation=_attribute(root, "pageSetup", "orientation"),
        margins=_margin(root, "left") + _margin(root, "right"),
        scale=(as_number(_attribute(root, "pageSetup", "scale")) or 100) / 100,
        pages_across=markup.integer(_attribute(root, "pageSetup", "fitToWidth"), 1) if is_fitted else None,
        has_column_breaks=bool(markup.find_all(root, "colBreaks", "brk")),
        has_own_setup=bool(markup.find_all(root, "pageSetup") or markup.find_all(root, "sheetPr")),
    )


def _attribute(root: Element, name: str, attribute: str) -> str | None:
    """Returns an attribute of the sheet's element of that name."""
    element = markup.find(root, name)
    return None if element is None else element.get(attribute)


def _margin(root: Element, side: str) -> float:
    inches = as_number(_attribute(root, "pageMargins", side))
    return USUAL_MARGIN if inches is None else inches


def _column_widths(root: Element) -> Callable[[int], float]:
    """Returns a function that gives a column's printed width, which for a hidden one is 0."""
    usual = as_number(_attribute(root, "sheetFormatPr", "defaultColWidth")) or USUAL_WIDTH
    widths = []
    for element in markup.find_all(root, "cols", "col"):
        columns = range(markup.integer(element.get("min")), markup.integer(element.get("max")) + 1)
        width = as_number(element.get("width")) or usual
        widths.append((columns, 0.0 if markup.is_set(element, "hidden") else width))

    def width_of(column: int) -> float:
        return next((width for columns, width in widths if column in columns), usual)

    return width_of


def set_fit(root: Element, fit: Fit) -> None:
    """Sets the sheet to print at a scale, or one page wide on as many pages down as it needs."""
    setup = ensure_element(root, "pageSetup")
    if fit.scale:
        for fitting in markup.find_all(root, "sheetPr", "pageSetUpPr"):
            fitting.attrib.pop("fitToPage", None)
        setup.set("scale", str(fit.scale))
    else:
        properties = ensure_element(root, "sheetPr")
        markup.ensure(properties, "pageSetUpPr", ("tabColor", "outlinePr")).set("fitToPage", "1")
        setup.attrib.update({"fitToWidth": "1", "fitToHeight": "0"})
    if fit.turns_to_landscape:
        setup.set("orientation", "landscape")


def with_titles(formula: str, sheet: str, titles: PrintTitles) -> str:
    """Returns the formula of a sheet's print titles, with the columns and the rows that it lacks."""
    areas = [formula] if formula else []
    if titles.columns and not _WHOLE_COLUMNS.search(formula):
        areas.insert(0, f"{quoted(sheet)}!${letters(titles.columns[0])}:${letters(titles.columns[-1])}")
    if titles.rows and not _WHOLE_ROWS.search(formula):
        areas.append(f"{quoted(sheet)}!${titles.rows[0]}:${titles.rows[-1]}")
    # Titles in any other spelling are left as they are.
    is_understood = not formula or _WHOLE_COLUMNS.search(formula) or _WHOLE_ROWS.search(formula)
    return ",".join(areas) if is_understood else formula


def with_heights(rows: Iterable[bytes], heights: Mapping[int, float], root: Element) -> Iterator[bytes]:
    """Yields the rows' XML, with those in `heights` made at least that high.

    A row that sizes itself goes on doing so, but gets the height too: not every reader works it out.
    """
    usual = as_number(_attribute(root, "sheetFormatPr", "defaultRowHeight")) or USUAL_HEIGHT
    is_fixed = _attribute(root, "sheetFormatPr", "customHeight") in ("1", "true")
    numbers = b"|".join(b"%d" % number for number in heights)
    row_tags = re.compile(rb"""<(?:\w+:)?row\s(?=(?:[^>]*\s)?r=["'](%s)["'])[^>]*>""" % numbers)

    def raised(tag: re.Match[bytes]) -> bytes:
        needed = min(round(heights[int(tag[1])] + 0.5), _TALLEST)
        return _raised_row(tag[0], needed, usual, is_fixed)

    remaining = len(heights)
    for chunk in rows:
        if remaining > 0:
            chunk, count = row_tags.subn(raised, chunk)
            remaining -= count
        yield chunk


def _raised_row(tag: bytes, needed: float, usual: float, is_fixed: bool) -> bytes:
    """Returns a row's start tag with the needed height. On a sheet that `is_fixed`, no row sizes itself."""
    stated = _HEIGHT.search(tag)
    height = as_number(stated[1].decode(errors="replace")) if stated else usual
    if height is None or height + _SPARE >= needed:
        return tag
    attributes = b' ht="%g"' % needed
    if stated:
        return _HEIGHT.sub(attributes, tag)
    if is_fixed and b"customHeight" not in tag:
        attributes += b' customHeight="1"'
    return re.sub(rb"(?=/?>$)", attributes, tag, count=1)
