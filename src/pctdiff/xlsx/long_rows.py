"""Adds a drawn sheet that goes on with more rows than memory should hold. Those are made on saving."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from pctdiff.values.cells import Cell
from pctdiff.xlsx import drawn_parts, markup, sheet_settings
from pctdiff.xlsx.cell_xml import CellWriter
from pctdiff.xlsx.drawn import DrawnSheet, Look
from pctdiff.xlsx.model import CellStyle, Mark, Name
from pctdiff.xlsx.package import SHEET_PART, SHEET_TYPE
from pctdiff.xlsx.references import Area, letters, quoted
from pctdiff.xlsx.shared_parts import SharedParts

# A value, its look or a style that the book has, and its number format.
LongCell: TypeAlias = tuple[Cell, Look | CellStyle, str]

_MOST_LINKS = 65_000  # Excel takes 65,530 on a sheet
_BATCH_ROWS = 1000
_MANY_ROWS = 200_000  # so many may pass the 2 GB from which a part needs ZIP64
_LINKS_PLACE = b"<hyperlinks/>"


class LongRow(NamedTuple):
    """A long row has its cells by column, from the left, and the places that some of them link to."""

    cells: Mapping[int, LongCell]
    links: Mapping[int, str] = {}


class LongRows(NamedTuple):
    """These rows follow those of a drawn sheet. `rows` gives those from one index up to another."""

    numbers: Sequence[int]
    rows: Callable[[int, int], Iterable[LongRow]]
    filter: Area | None = None  # its first row is also printed on each page
    marks: Sequence[tuple[Mark, Area]] = ()


def put_long(book: SharedParts, title: str, drawn: DrawnSheet, long: LongRows) -> None:
    """Adds the sheet as the workbook's last."""
    part = book.package.free_name(SHEET_PART)
    root = drawn_parts.new_sheet(book, part, drawn)
    bottom = max([*drawn.rows, *long.numbers[-1:]])
    sheet_settings.add_element(root, "dimension", ref=Area(1, 1, bottom, len(drawn.widths)))
    drawn_parts.dress(book, root, part, title, drawn)
    sheet_settings.add_element(root, "hyperlinks")
    sheet_settings.mark(root, long.marks, book.styles.of_mark)
    book.package.put(part, b"", SHEET_TYPE)
    book.list_sheet(title, part)
    if long.filter:
        sheet_settings.add_element(root, "autoFilter", ref=long.filter)
        top, left, bottom, right = long.filter
        area = f"{quoted(title)}!${letters(left)}${top}:${letters(right)}${bottom}"
        book.define(Name("_xlnm._FilterDatabase", area, title, hidden=True))
        book.define(Name("_xlnm.Print_Titles", f"{quoted(title)}!${top}:${top}", title))
    chunks = _chunks(book, markup.serialize(root), drawn, long)
    book.package.stream(part, chunks, may_be_huge=len(long.numbers) > _MANY_ROWS)


def _chunks(book: SharedParts, frame: bytes, drawn: DrawnSheet, long: LongRows) -> Iterator[bytes]:
    """Yields the sheet. Its links stand after its rows, so they are gathered on the way."""
    before, _, after = frame.partition(b"<sheetData/>")
    links = drawn_parts.links_of(drawn)
    yield before + b"<sheetData>" + drawn_parts.rows_xml(book, drawn)
    yield from _rows_xml(book, long, links)
    yield b"</sheetData>" + after.replace(_LINKS_PLACE, _links_xml(links))


def _rows_xml(book: SharedParts, long: LongRows, links: dict[str, str]) -> Iterator[bytes]:
    @cache
    def style(look: Look | CellStyle, number_format: str) -> CellStyle:
        if isinstance(look, CellStyle):
            return look._replace(number_format=number_format)
        return CellStyle(book.styles.of_look(look), number_format)

    writer = CellWriter(b"", book.styles.derive, None)
    for start in range(0, len(long.numbers), _BATCH_ROWS):
        numbers = long.numbers[start : start + _BATCH_ROWS]
        pieces = []
        for number, row in zip(numbers, long.rows(start, start + len(numbers)), strict=True):
            digits = b"%d" % number
            pieces.append(b'<row r="%s">' % digits)
            for column, (value, look, code) in row.cells.items():
                pieces.append(writer.cell(column, digits, value, style(look, code), None))
            pieces.append(b"</row>")
            if len(links) < _MOST_LINKS:
                links.update((f"{letters(column)}{number}", place) for column, place in row.links.items())
        yield b"".join(pieces)


def _links_xml(links: Mapping[str, str]) -> bytes:
    if not links:
        return b""  # the schema allows no empty list
    pieces = []
    for address, place in links.items():
        location = markup.escape(markup.encode_text(place)).replace(b'"', b"&quot;")
        pieces.append(b'<hyperlink ref="%s" location="%s"/>' % (address.encode(), location))
    return b"<hyperlinks>%s</hyperlinks>" % b"".join(pieces)
