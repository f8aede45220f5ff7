"""The first pass over an .ods. Names are matched with their usual prefixes, as calamine matches them."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.parsers import expat

from pctdiff.errors import refusal
from pctdiff.sources.converted import ods_values
from pctdiff.sources.converted.survey import Note, SheetSurvey, Survey, error_named, long_text
from pctdiff.values.cells import NA
from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.archive import ZipReader, ZipWriter
from pctdiff.xlsx.package import SAVE_AS, encrypted
from pctdiff.xlsx.size_caps import damaged, exceeded

_SPREADSHEET = b"application/vnd.oasis.opendocument.spreadsheet"
_TYPE, _MANIFEST, _CONTENT = "mimetype", "META-INF/manifest.xml", "content.xml"
_CELLS = ("table:table-cell", "table:covered-table-cell")
_NUMBERS = {"office:value", "office:date-value", "office:time-value"}
_OTHER_VALUES = {"office:value-type", "office:string-value", "office:boolean-value", "table:formula"}
_ERROR = re.compile(r"#(?:NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A)|Err:[0-9]+")


def survey(file: BinaryIO) -> tuple[Survey, bytes]:
    """With a copy that holds only the part of the cells."""
    reader = ZipReader(file)
    members = {member.filename: member for member in reader.members}
    if _TYPE not in members or not next(reader.unpacked(members[_TYPE]), b"").startswith(_SPREADSHEET):
        raise refusal("not-a-workbook", "it is a document but not a spreadsheet.", "Give a workbook.")
    if _MANIFEST in members and any(b"encryption-data" in x for x in reader.unpacked(members[_MANIFEST])):
        raise encrypted()
    if _CONTENT not in members:
        raise damaged(f"{_CONTENT} is missing")
    found = _Content().read(reader.unpacked(members[_CONTENT]))
    writer = ZipWriter(copy := io.BytesIO())
    writer.add(_TYPE, [_SPREADSHEET])
    writer.add(_MANIFEST, [b"<manifest/>"])
    writer.copy(members[_CONTENT], reader.packed(members[_CONTENT]))
    writer.finish()
    return found, copy.getvalue()


class _Content:
    def __init__(self) -> None:
        self._survey = Survey()
        self._hidden_styles: set[str] = set()
        self._names: set[str] = set()
        self._style = ""
        self._depth = 0
        self._sheet: SheetSurvey | None = None
        self._row = self._column = 0
        self._down = 1
        self._cell: dict[str, str] | None = None
        self._cell_depth = 0
        self._is_in_paragraph = False  # of the cell itself, not of its comment or a drawing
        self._shown: str | None = None  # until it has a paragraph
        self._length = 0

    def read(self, chunks: Iterator[bytes]) -> Survey:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = lambda *_: markup.refuse_doctype(b"<!DOCTYPE", _CONTENT)
        fed = 0
        try:
            for chunk in chunks:
                parser.Parse(chunk, False)
                fed += len(chunk)
                if fed - parser.CurrentByteIndex > size_caps.RECORD_BYTES:
                    raise exceeded(f"a tag of {_CONTENT} is over {size_caps.RECORD_BYTES >> 20} MB")
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError):  # the last two for a declared encoding
            raise damaged(f"{_CONTENT} is not well-formed XML at line {parser.CurrentLineNumber}") from None
        return self._survey

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > size_caps.NESTING:
            raise exceeded(f"the XML of {_CONTENT} is nested over {size_caps.NESTING} deep")
        if self._cell is not None:
            if tag == "text:p" and self._depth == self._cell_depth + 1:
                self._is_in_paragraph, self._shown = True, ""
            elif tag == "text:s":
                self._text(" " * min(_count(attributes, "text:c"), size_caps.CELL_LENGTH + 1))
        elif tag in _CELLS:
            self._cell, self._cell_depth, self._shown, self._length = attributes, self._depth, None, 0
        elif tag == "table:table-row":
            self._column, self._down = 0, _count(attributes, "table:number-rows-repeated")
        elif tag == "table:table":
            self._start_sheet(attributes)
        elif tag == "style:style":
            self._style = attributes.get("style:name", "")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style)

    def _text(self, text: str) -> None:
        if self._cell is None:
            return
        self._length += len(text)
        if self._length > size_caps.CELL_LENGTH:
            raise long_text()
        if self._is_in_paragraph:
            self._shown = (self._shown or "") + text

    def _end(self, tag: str) -> None:
        self._depth -= 1
        if self._cell is not None:
            if self._depth == self._cell_depth:
                self._is_in_paragraph = False
            elif self._depth < self._cell_depth:
                self._end_cell(self._cell)
        elif tag == "table:table-row":
            self._row += self._down
        elif tag == "table:table":
            self._sheet = None

    def _start_sheet(self, attributes: dict[str, str]) -> None:
        if self._sheet:
            raise refusal("other-format", f'sheet "{self._sheet.name}" has a table drawn on it.', SAVE_AS)
        name = attributes.get("table:name")
        if name is None:  # the stored result of a link to another program
            return
        if name in self._names:
            raise damaged(f'two sheets are named "{name}"')
        self._names.add(name)
        is_hidden = attributes.get("table:style-name") in self._hidden_styles
        self._sheet, self._row = self._survey.add_sheet(name, is_hidden), 0

    def _end_cell(self, cell: dict[str, str]) -> None:
        across = _count(cell, "table:number-columns-repeated")
        if self._sheet and not (_NUMBERS.isdisjoint(cell) and _OTHER_VALUES.isdisjoint(cell)):
            # calamine keeps a copy of the formula and of the stored text for each repeat.
            length = max(self._length, *map(len, cell.values()))
            self._sheet.add(self._row, self._column, self._note(cell), length, self._down, across)
        self._column += across
        self._cell = None

    def _note(self, cell: dict[str, str]) -> Note:
        shown, is_formula = self._shown or "", "table:formula" in cell
        # Excel marks an error in the standard attribute, LibreOffice in its own, and OpenOffice not at all.
        is_marked = "error" in (cell.get("calcext:value-type"), cell.get("office:value-type"))
        if is_marked or (is_formula and _ERROR.fullmatch(shown)):
            return error_named(shown)
        if not _NUMBERS.isdisjoint(cell):
            return ods_values.number_format(cell, shown)
        is_uncached = is_formula and "office:value-type" not in cell and self._shown is None
        return NA if is_uncached else None


def _count(attributes: dict[str, str], name: str) -> int:
    if name not in attributes:
        return 1
    if (count := markup.integer(attributes[name], -1)) < 0 or (count == 0 and name != "text:c"):
        raise damaged(f"{name} is not a count")
    return count
