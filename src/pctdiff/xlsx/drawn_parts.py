"""Puts a drawn sheet, and its chart, into a package."""

from functools import cache

from pctdiff.xlsx import markup
from pctdiff.xlsx.cell_xml import CellWriter
from pctdiff.xlsx.chart import chart_xml, frame_xml
from pctdiff.xlsx.drawn import FOOTER, MARGINS, Chart, DrawnSheet, Look
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import CellStyle
from pctdiff.xlsx.package import SHEET_PART, SHEET_TYPE
from pctdiff.xlsx.references import Area, letters
from pctdiff.xlsx.shared_parts import SharedParts
from pctdiff.xlsx.sheet_settings import add_element

_TYPE = "application/vnd.openxmlformats-officedocument."
_REDRAWN = ("dimension", "sheetData", "mergeCells", "hyperlinks", "rowBreaks", "drawing")
_LAST_COLUMN_INDEX = 16383


def put_drawn(book: SharedParts, title: str, drawn: DrawnSheet, old: str | None) -> None:
    """Adds the sheet, or draws it over the one in the part `old`."""
    if old:
        part = old
        root = _emptied_sheet(book, old, drawn)
    else:
        part = book.package.free_name(SHEET_PART)
        root = new_sheet(book, part, drawn)
    widest = max(len(cells) for cells in drawn.rows.values())
    add_element(root, "dimension", ref=Area(1, 1, max(drawn.rows), widest))
    dress(book, root, part, title, drawn)
    _add_links(root, drawn)
    rows = b"<sheetData>%s</sheetData>" % rows_xml(book, drawn)
    content = markup.serialize(root).replace(b"<sheetData/>", rows)
    if old:
        book.package.put(part, content)
    else:
        book.package.put(part, content, SHEET_TYPE)
        book.list_sheet(title, part)


def dress(book: SharedParts, root: Element, part: str, title: str, drawn: DrawnSheet) -> None:
    """Gives a sheet the place for its rows, and its merged areas, page ends and chart."""
    add_element(root, "sheetData")
    _add_merged_areas(root, drawn)
    _add_page_ends(root, drawn)
    if drawn.chart:
        key = _put_chart(book, part, title, drawn, drawn.chart)
        add_element(root, "drawing").set(f"{{{book.relationships}}}id", key)


def new_sheet(book: SharedParts, part: str, drawn: DrawnSheet) -> Element:
    """Returns a sheet that has only its view, its widths and its page setup."""
    empty = f'<worksheet xmlns="{book.namespace}" xmlns:r="{book.relationships}"/>'
    root = markup.parse(empty.encode(), part)
    markup.append(add_element(root, "sheetPr"), "pageSetUpPr", fitToPage=1)
    view = markup.append(add_element(root, "sheetViews"), "sheetView", showGridLines=0, workbookViewId=0)
    if drawn.frozen_rows:
        corner = f"A{drawn.frozen_rows + 1}"
        markup.append(
            view,
            "pane",
            ySplit=drawn.frozen_rows,
            topLeftCell=corner,
            activePane="bottomLeft",
            state="frozen",
        )
    add_element(root, "sheetFormatPr", defaultRowHeight=15)
    add_element(root, "pageMargins", **MARGINS)
    add_element(root, "pageSetup", fitToHeight=0, orientation=drawn.orientation)
    _lay_out(root, drawn)
    return root


def _emptied_sheet(book: SharedParts, part: str, drawn: DrawnSheet) -> Element:
    """Returns an earlier sheet without what is drawn anew, and removes its chart from the package."""
    package = book.package
    for drawing in package.related(part, "drawing"):
        for chart in package.related(drawing, "chart"):
            package.unlink(chart, "chartStyle")
            package.unlink(chart, "chartColorStyle")
        package.unlink(drawing, "chart")
    package.unlink(part, "drawing")
    book.drop_calculation_chain()
    root = markup.parse(package.read(part), part)
    root[:] = [element for element in root if markup.local_name(element) not in _REDRAWN]
    root.attrib = {"xmlns": book.namespace} | root.attrib  # the rows are written without a prefix
    if drawn.has_new_layout:
        root[:] = [element for element in root if markup.local_name(element) != "cols"]
        _lay_out(root, drawn)
    return root


def _lay_out(root: Element, drawn: DrawnSheet) -> None:
    """Gives the sheet its widths, and our footer unless it has a header or footer."""
    columns = add_element(root, "cols")
    for column, width in enumerate(drawn.widths, 1):
        markup.append(columns, "col", min=column, max=column, width=width, customWidth=1)
    if markup.find(root, "headerFooter") is None:
        markup.append(add_element(root, "headerFooter"), "oddFooter").text = f"&C{FOOTER}"


def rows_xml(book: SharedParts, drawn: DrawnSheet) -> bytes:
    """Returns the XML of all rows, and adds the styles that they need to the book."""

    @cache
    def style(look: Look, number_format: str) -> CellStyle:
        return CellStyle(book.styles.of_look(look), number_format)

    writer = CellWriter(b"", book.styles.derive, book.new_strings)
    pieces = []
    for number, cells in drawn.rows.items():
        digits = b"%d" % number
        height = b' ht="%g" customHeight="1"' % drawn.heights[number] if number in drawn.heights else b""
        pieces.append(b'<row r="%s"%s>' % (digits, height))
        for column, cell in enumerate(cells, 1):
            pieces.append(writer.cell(column, digits, cell.value, style(cell.look, cell.number_format), None))
        pieces.append(b"</row>")
    return b"".join(pieces)


def _add_merged_areas(root: Element, drawn: DrawnSheet) -> None:
    if drawn.merged:
        listing = add_element(root, "mergeCells", count=len(drawn.merged))
        for area in drawn.merged:
            markup.append(listing, "mergeCell", ref=area)


def links_of(drawn: DrawnSheet) -> dict[str, str]:
    """Returns the place that each linked cell leads to, by the cell's address."""
    links = {}
    for number, cells in drawn.rows.items():
        for column, cell in enumerate(cells, 1):
            if cell.link:
                links[f"{letters(column)}{number}"] = cell.link
    return links


def _add_links(root: Element, drawn: DrawnSheet) -> None:
    if links := links_of(drawn):
        listing = add_element(root, "hyperlinks")
        for address, place in links.items():
            markup.append(listing, "hyperlink", ref=address, location=markup.encode_text(place))


def _add_page_ends(root: Element, drawn: DrawnSheet) -> None:
    if drawn.page_ends:
        count = len(drawn.page_ends)
        listing = add_element(root, "rowBreaks", count=count, manualBreakCount=count)
        for row in drawn.page_ends:
            markup.append(listing, "brk", id=row, max=_LAST_COLUMN_INDEX, man=1)


def _put_chart(book: SharedParts, sheet_part: str, title: str, drawn: DrawnSheet, chart: Chart) -> str:
    """Adds the chart and its drawing, and returns the key of the sheet's relationship to the drawing."""
    package = book.package
    drawing_part = package.free_name("drawings/drawing{}.xml")
    chart_part = package.free_name("charts/chart{}.xml")
    content = chart_xml(chart, title, drawn.value, strict=book.strict)
    package.put(chart_part, content, f"{_TYPE}drawingml.chart+xml")
    key = package.link(drawing_part, f"{book.relationships}/chart", chart_part)
    frame = frame_xml(chart.anchor, book.relationships, key, strict=book.strict)
    package.put(drawing_part, frame, f"{_TYPE}drawing+xml")
    return package.link(sheet_part, f"{book.relationships}/drawing", drawing_part)
