"""Reads an .ods. Names are matched with their usual prefixes, such as table: and office:."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO
from xml.parsers import expat

from pctdiff.errors import refusal
from pctdiff.sources.converted import ods_values
from pctdiff.sources.converted.stored import StoredBook, StoredSheet, long_text
from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.archive import ZipReader
from pctdiff.xlsx.package import SAVE_AS, encrypted
from pctdiff.xlsx.size_caps import damaged, exceeded

_SPREADSHEET = b"application/vnd.oasis.opendocument.spreadsheet"
_TYPE = "mimetype"
_MANIFEST = "META-INF/manifest.xml"
_CONTENT = "content.xml"
_CELL_TAGS = ("table:table-cell", "table:covered-table-cell")
_PARAGRAPH_TAGS = ("text:p", "text:h")
_WHITE_SPACE = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}


def read(file: BinaryIO) -> StoredBook:
    """Returns the values and number formats of the file's sheets."""
    archive = ZipReader(file)
    members = {member.filename: member for member in archive.members}

    def chunks_of(name: str) -> Iterator[bytes]:
        if name in members:
            yield from archive.unpacked(members[name])

    if not next(chunks_of(_TYPE), b"").startswith(_SPREADSHEET):
        raise refusal("not-a-workbook", "it is a document but not a spreadsheet.", "Give a workbook.")
    if any(b"encryption-data" in chunk for chunk in chunks_of(_MANIFEST)):
        raise encrypted()
    if _CONTENT not in members:
        raise damaged(f"{_CONTENT} is missing")
    return _ContentReader().read(chunks_of(_CONTENT))


@dataclass
class _OpenCell:
    """Gathers the text of a cell whose end tag is still to come."""

    attributes: dict[str, str]
    depth: int
    paragraphs: list[str] = field(default_factory=list)
    paragraph_is_open: bool = False
    length: int = 0

    def start_element(self, tag: str, attributes: dict[str, str], depth: int) -> None:
        """Takes note of an element inside the cell. Deeper paragraphs are a comment's or a drawing's."""
        if tag in _PARAGRAPH_TAGS and depth == self.depth + 1:
            self.paragraphs.append("")
            self.paragraph_is_open = True
            if len(self.paragraphs) > size_caps.CELL_LENGTH:
                raise long_text()
        elif tag in _WHITE_SPACE:
            count = min(_count(attributes, "text:c", least=0), size_caps.CELL_LENGTH + 1)
            self.add_text(_WHITE_SPACE[tag] * count)

    def add_text(self, text: str) -> None:
        """Adds text to the open paragraph, if there is one."""
        if not self.paragraph_is_open:
            return
        self.length += len(text)
        if self.length > size_caps.CELL_LENGTH:
            raise long_text()
        self.paragraphs[-1] += text


class _ContentReader:
    """Fills a book from the events of the XML parser."""

    def __init__(self) -> None:
        self._book = StoredBook()
        self._hidden_styles: set[str] = set()
        self._style_name = ""
        self._depth = 0
        self._sheet: StoredSheet | None = None
        self._row = 0
        self._row_repeats = 1
        self._column = 0
        self._cell: _OpenCell | None = None

    def read(self, chunks: Iterator[bytes]) -> StoredBook:
        """Returns the book that content.xml describes."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = lambda *_: markup.refuse_doctype(b"<!DOCTYPE", _CONTENT)
        bytes_fed = 0
        try:
            for chunk in chunks:
                parser.Parse(chunk, False)
                bytes_fed += len(chunk)
                if bytes_fed - parser.CurrentByteIndex > size_caps.RECORD_BYTES:
                    raise exceeded(f"a tag of {_CONTENT} is over {size_caps.RECORD_BYTES >> 20} MB")
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError):  # the last two for a declared encoding
            raise damaged(f"{_CONTENT} is not well-formed XML at line {parser.CurrentLineNumber}") from None
        return self._book

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > size_caps.NESTING:
            raise exceeded(f"the XML of {_CONTENT} is nested over {size_caps.NESTING} deep")
        if self._cell:
            self._cell.start_element(tag, attributes, self._depth)
        elif tag in _CELL_TAGS:
            self._cell = _OpenCell(attributes, self._depth)
        elif tag == "table:table-row":
            self._column = 0
            self._row_repeats = _count(attributes, "table:number-rows-repeated")
        elif tag == "table:table":
            self._start_sheet(attributes)
        elif tag == "style:style":
            self._style_name = attributes.get("style:name", "")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style_name)

    def _text(self, text: str) -> None:
        if self._cell:
            self._cell.add_text(text)

    def _end(self, tag: str) -> None:
        if self._cell:
            if self._depth == self._cell.depth + 1:
                self._cell.paragraph_is_open = False
            elif self._depth == self._cell.depth:
                self._end_cell(self._cell)
        elif tag == "table:table-row":
            self._row += self._row_repeats
        elif tag == "table:table":
            self._sheet = None
        self._depth -= 1

    def _start_sheet(self, attributes: dict[str, str]) -> None:
        if self._sheet:
            raise refusal("other-format", f'sheet "{self._sheet.name}" has a table drawn on it.', SAVE_AS)
        name = attributes.get("table:name")
        if name is None:  # the stored result of a link to another program
            return
        if any(sheet.name == name for sheet in self._book.sheets):
            raise damaged(f'two sheets are named "{name}"')
        is_hidden = attributes.get("table:style-name") in self._hidden_styles
        self._sheet = self._book.add_sheet(name, is_hidden)
        self._row = 0

    def _end_cell(self, cell: _OpenCell) -> None:
        across = _count(cell.attributes, "table:number-columns-repeated")
        if self._sheet and ods_values.has_content(cell.attributes):
            try:
                value, code = ods_values.value_and_format(cell.attributes, cell.paragraphs)
            except ValueError:
                raise damaged(f'a number in sheet "{self._sheet.name}" cannot be read') from None
            self._sheet.add(self._row, self._column, value, code, self._row_repeats, across)
        self._column += across
        self._cell = None


def _count(attributes: dict[str, str], name: str, least: int = 1) -> int:
    """Returns how often an attribute says that its element is repeated."""
    if name not in attributes:
        return 1
    count = markup.integer(attributes[name], -1)
    if count < least:
        raise damaged(f"{name} is not a count")
    return count
