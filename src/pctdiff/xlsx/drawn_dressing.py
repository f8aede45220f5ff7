"""Reads the dressing of a small sheet in a package."""

from collections.abc import Iterable
from functools import cache

from pctdiff.values.cells import as_number
from pctdiff.xlsx import markup
from pctdiff.xlsx.chart_fonts import fonts_of
from pctdiff.xlsx.drawn import Appearance, ChartOutline, Dressing
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.package import Package
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.shared_parts import SharedParts

_ATTACHMENTS = {"comments", "threadedComment", "table", "pivotTable", "control", "ctrlProp", "oleObject"}
_ANCHORS = ("twoCellAnchor", "oneCellAnchor", "absoluteAnchor")


def read_dressing(book: SharedParts, part: str) -> Dressing:
    """Returns the dressing of the sheet in a part."""
    package = book.package
    root = markup.parse(package.read(part), part)
    rows = markup.find_all(root, "sheetData", "row")
    drawings = package.related(part, "drawing")
    charts = [outline for drawing in drawings for outline in _chart_outlines(package, drawing)]
    floating = sum(len(markup.descendants(package.tree(drawing), *_ANCHORS)) for drawing in drawings)
    kinds_linked = {link.kind for link in package.links(part)}
    return Dressing(
        appearances=_appearances(book, markup.find_all(root, "sheetData", "row", "c")),
        heights={
            markup.integer(row.get("r")): as_number(row.get("ht")) or 0.0
            for row in rows
            if markup.is_set(row, "customHeight")
        },
        has_hidden_rows=any(
            markup.is_set(row, "hidden") or markup.integer(row.get("outlineLevel")) for row in rows
        ),
        merged=_areas(markup.find_all(root, "mergeCells", "mergeCell")),
        links=_areas(markup.find_all(root, "hyperlinks", "hyperlink")),
        page_ends=[markup.integer(end.get("id")) for end in markup.find_all(root, "rowBreaks", "brk")],
        charts=charts,
        has_attachments=floating > len(charts) or not kinds_linked.isdisjoint(_ATTACHMENTS),
    )


def _areas(elements: Iterable[Element]) -> list[Area]:
    areas = (Area.parse(element.get("ref")) for element in elements)
    return [area for area in areas if area]


def _appearances(book: SharedParts, cells: Iterable[Element]) -> dict[tuple[int, int], Appearance]:
    """Returns the appearance of each cell, by its row and column."""
    parts = book.package.related(book.package.main, "styles")
    if not parts:
        return {}
    styles = book.package.tree(parts[0])

    @cache
    def appearance(style: int) -> Appearance:
        return _appearance(styles, style, book.number_format(style))

    appearances = {}
    for cell in cells:
        if place := Area.parse(cell.get("r")):
            appearances[place.top, place.left] = appearance(markup.integer(cell.get("s")))
    return appearances


def _appearance(styles: Element, style: int, number_format: str) -> Appearance:
    def item(group: str, index: int) -> Element:
        items = styles.findall(f"{{*}}{group}/*")
        return items[index] if index < len(items) else Element(group)

    cell_format = item("cellXfs", style)
    font = item("fonts", markup.integer(cell_format.get("fontId")))
    fill = item("fills", markup.integer(cell_format.get("fillId")))
    border = item("borders", markup.integer(cell_format.get("borderId")))
    is_filled = markup.attribute_of(fill, "patternFill", "patternType") not in ("", "none")
    return Appearance(
        font=markup.attribute_of(font, "name", "val"),
        size=as_number(markup.attribute_of(font, "sz", "val")) or 0.0,
        colour=markup.attribute_of(font, "color", "rgb")[-6:].upper(),
        fill=markup.attribute_of(fill, "fgColor", "rgb")[-6:].upper() if is_filled else None,
        bold=_is_on(font, "b"),
        underlined=_is_on(font, "u"),
        is_slanted_or_struck=_is_on(font, "i") or _is_on(font, "strike"),
        is_boxed=any(
            markup.attribute_of(border, side, "style") not in ("", "none")
            for side in ("left", "right", "top")
        ),
        horizontal=markup.attribute_of(cell_format, "alignment", "horizontal"),
        number_format=number_format,
    )


def _is_on(font: Element, name: str) -> bool:
    """Returns whether a font has a property such as bold, which is on unless its value says otherwise."""
    return any(element.get("val") not in ("0", "false", "none") for element in markup.find_all(font, name))


def _chart_outlines(package: Package, drawing: str) -> list[ChartOutline]:
    anchor = _first_anchor(package.tree(drawing))
    outlines = []
    for part in package.related(drawing, "chart"):
        chart = package.tree(part)
        title = "".join(text.text or "" for text in chart.iterfind("{*}chart/{*}title//{*}t"))
        bars = chart.iterfind(".//{*}barChart/{*}ser")
        colours = [markup.attribute_of(bar, "srgbClr", "val").upper() for bar in bars]
        fonts = fonts_of(markup.descendants(chart, "title", "catAx", "valAx"))
        outlines.append(ChartOutline(title, colours, anchor, _has_extras(chart), fonts))
    return outlines


def _has_extras(chart: Element) -> bool:
    has_labels = any(markup.is_set(switch, "val") for switch in markup.descendants(chart, "showVal"))
    has_axis_title = len(markup.descendants(chart, "title")) > 1
    return (
        has_labels or has_axis_title or bool(markup.descendants(chart, "legend", "trendline", "min", "max"))
    )


def _first_anchor(drawing: Element) -> Area | None:
    """Returns the cells in which the corners of the drawing's first object lie."""
    rows = [markup.integer(index.text) + 1 for index in markup.descendants(drawing, "row")[:2]]
    columns = [markup.integer(index.text) + 1 for index in markup.descendants(drawing, "col")[:2]]
    if not (rows and columns):
        return None
    return Area(rows[0], columns[0], rows[-1], columns[-1])
