"""How a sheet of a package prints, and how high its rows are."""

import re
from collections.abc import Iterable, Iterator, Mapping

from pctdiff.values.cells import as_number
from pctdiff.xlsx import markup
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Fit, Page
from pctdiff.xlsx.sheet_settings import BEFORE_HIGHLIGHTS

USUAL_WIDTH, USUAL_MARGIN, USUAL_HEIGHT, _TALLEST = 9.14, 0.7, 15.0, 409.0
_SPARE = 3.0  # points by which a height errs on the safe side
_BEFORE_SETUP = (
    *BEFORE_HIGHLIGHTS,
    *("conditionalFormatting", "dataValidations", "hyperlinks", "printOptions", "pageMargins"),
)
_HEIGHT = re.compile(rb"""\sht\s*=\s*["']([^"']*)["']""")


def describe(root: Element, area: str) -> Page:
    def attribute(name: str, *path: str) -> str | None:
        return next((element.get(name) for element in markup.find_all(root, *path)), None)

    usual = as_number(attribute("defaultColWidth", "sheetFormatPr")) or USUAL_WIDTH
    columns = [
        (range(markup.integer(x.get("min")), markup.integer(x.get("max")) + 1), x)
        for x in markup.find_all(root, "cols", "col")
    ]

    def width_of(column: int) -> float:
        own = next((element for span, element in columns if column in span), None)
        if own is None:
            return usual
        return 0.0 if markup.is_set(own, "hidden") else as_number(own.get("width")) or usual

    margins = (as_number(attribute(side, "pageMargins")) for side in ("left", "right"))
    is_fitted = any(markup.is_set(x, "fitToPage") for x in markup.find_all(root, "sheetPr", "pageSetUpPr"))
    return Page(
        width_of,
        area,
        markup.integer(attribute("paperSize", "pageSetup")) or None,
        attribute("orientation", "pageSetup"),
        sum(USUAL_MARGIN if margin is None else margin for margin in margins),
        (as_number(attribute("scale", "pageSetup")) or 100) / 100,
        is_fitted or bool(markup.find_all(root, "colBreaks", "brk")),
        bool(markup.find_all(root, "pageSetup") or markup.find_all(root, "sheetPr")),
    )


def fit_to_width(root: Element, fit: Fit) -> None:
    markup.ensure(markup.ensure(root, "sheetPr", ()), "pageSetUpPr", ("tabColor", "outlinePr")).set(
        "fitToPage", "1"
    )
    setup = markup.ensure(root, "pageSetup", _BEFORE_SETUP)
    setup.attrib.update({"fitToWidth": "1", "fitToHeight": "0"})
    if fit.turns_to_landscape:
        setup.set("orientation", "landscape")


def with_heights(rows: Iterable[bytes], heights: Mapping[int, float], root: Element) -> Iterator[bytes]:
    """A row that sizes itself goes on doing so, but gets the height too: not every reader works it out."""
    settings = markup.find_all(root, "sheetFormatPr")
    usual = next((as_number(element.get("defaultRowHeight")) for element in settings), None) or USUAL_HEIGHT
    is_fixed = any(markup.is_set(element, "customHeight") for element in settings)
    numbers = b"|".join(b"%d" % number for number in heights)
    tags = re.compile(rb"""<(?:\w+:)?row\s(?=(?:[^>]*\s)?r=["'](%s)["'])[^>]*>""" % numbers)
    left = len(heights)

    def raised(tag: re.Match[bytes]) -> bytes:
        own, needed = _HEIGHT.search(tag[0]), min(round(heights[int(tag[1])] + 0.5), _TALLEST)
        now = as_number(own[1].decode(errors="replace")) if own else usual
        if now is None or now + _SPARE >= needed:
            return tag[0]
        if own:
            return _HEIGHT.sub(b' ht="%g"' % needed, tag[0])
        custom = b' customHeight="1"' if is_fixed and b"customHeight" not in tag[0] else b""
        return re.sub(rb"(?=/?>$)", b' ht="%g"%s' % (needed, custom), tag[0], count=1)

    for chunk in rows:
        if left > 0:
            chunk, count = tags.subn(raised, chunk)
            left -= count
        yield chunk
