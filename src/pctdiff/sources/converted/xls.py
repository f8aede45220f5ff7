"""Reads an .xls of Excel 5 to 2003. The records are those of [MS-XLS]."""

import codecs
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

from pctdiff.errors import WorkbookError, refusal
from pctdiff.sources.converted import xls_strings
from pctdiff.sources.converted.cell_values import error_of, format_codes, rk_number
from pctdiff.sources.converted.compound import Compound
from pctdiff.sources.converted.stored import LARGEST_BYTES, StoredBook, StoredSheet, too_large
from pctdiff.xlsx.package import COMPOUND_SIGNATURE, SAVE_AS, encrypted
from pctdiff.xlsx.size_caps import damaged

# The records that frame others.
_BOF = 0x0809
_EOF = 0x000A
_CONTINUE = 0x003C

# The records of the whole workbook.
_FILE_PASS = 0x002F
_CODE_PAGE = 0x0042
_DATE_1904 = 0x0022
_BOUND_SHEET = 0x0085
_FORMAT = 0x041E
_XF = 0x00E0
_SST = 0x00FC

# The records of cells.
_NUMBER = 0x0203
_RK = 0x027E
_MUL_RK = 0x00BD
_BOOL_ERR = 0x0205
_LABEL = 0x0204
_RICH_LABEL = 0x00D6
_LABEL_SST = 0x00FD
_FORMULA = 0x0006
_STRING = 0x0207
_LEAST_CELL_BYTES = {
    _NUMBER: 14, _RK: 10, _MUL_RK: 12, _BOOL_ERR: 8, _LABEL: 8, _RICH_LABEL: 8, _LABEL_SST: 10, _FORMULA: 20,
}  # fmt: skip

_EXCEL_5 = 0x0500
_EXCEL_97 = 0x0600
_WORKSHEET = 0  # the other types of sheet are charts and macros
_TEXT_RESULT, _BOOLEAN_RESULT, _ERROR_RESULT = range(3)
_MAC_ROMAN = 10000
_WESTERN = "cp1252"
_RECORD_HEAD = struct.Struct("<HH")  # kind and length
_CELL_HEAD = struct.Struct("<HHH")  # row, column and style


class _Record(NamedTuple):
    kind: int
    body: bytes
    continuations: list[bytes]


class _ListedSheet(NamedTuple):
    start: int
    name: str
    is_hidden: bool


def read(file: BinaryIO) -> StoredBook:
    """Returns the values and number formats of the file's worksheets."""
    stream = _workbook_stream(file.read(LARGEST_BYTES + 1))
    shared = _Globals(stream)
    starts = sorted(listed.start for listed in shared.sheets)
    ends = dict(pairwise([*starts, len(stream)]))
    if len(ends) < len(starts):
        raise damaged("two sheets start at one place")
    book = StoredBook(counts_from_1904=shared.counts_from_1904)
    for listed in shared.sheets:
        sheet = book.add_sheet(listed.name, listed.is_hidden)
        _SheetReader(shared, sheet).read(stream[listed.start : ends[listed.start]])
    return book


class _Globals:
    """Holds what the records before the first sheet say."""

    def __init__(self, stream: bytes) -> None:
        kind, self._version = struct.unpack_from("<H2xH", stream)
        if kind != _BOF or self._version not in (_EXCEL_5, _EXCEL_97):
            raise refusal("other-format", "it is in a format older than Excel 5.", SAVE_AS)
        self.counts_from_1904 = False
        self.sheets: list[_ListedSheet] = []
        self.strings: list[str] = []
        self._codec = _WESTERN
        self._format_ids: list[int] = []
        self._custom_formats: dict[int, str] = {}
        for record in _records(stream):
            self._read(record)
        self.formats = format_codes(self._format_ids, self._custom_formats)

    def text(self, record: _Record, offset: int, length_bytes: int = 2) -> str:
        """Returns the string whose length stands at an offset of the record."""
        start = offset + length_bytes
        length = int.from_bytes(record.body[offset:start], "little")
        bodies = [record.body[start:], *record.continuations]
        if self._version == _EXCEL_97:
            return xls_strings.plain_string(bodies, length)
        return b"".join(bodies)[:length].decode(self._codec, "replace")

    def _read(self, record: _Record) -> None:
        kind, body, continuations = record
        if kind == _FILE_PASS:
            raise _encrypted_or_protected()
        if kind == _SST:
            self.strings = xls_strings.shared_strings([body, *continuations])
        elif kind == _CODE_PAGE:
            self._codec = _codec_of(_word(body))
        elif kind == _DATE_1904:
            self.counts_from_1904 = _word(body) == 1
        elif kind == _XF:
            self._format_ids.append(_word(body, 2))
        elif kind == _FORMAT:
            length_bytes = 2 if self._version == _EXCEL_97 else 1
            self._custom_formats[_word(body)] = self.text(record, 2, length_bytes)
        elif kind == _BOUND_SHEET:
            start, visibility, sheet_type = struct.unpack_from("<LBB", body)
            if sheet_type == _WORKSHEET:
                name = self.text(record, 6, length_bytes=1)
                self.sheets.append(_ListedSheet(start, name, is_hidden=bool(visibility & 0b11)))


class _SheetReader:
    """Fills a sheet from its records."""

    def __init__(self, shared: _Globals, sheet: StoredSheet) -> None:
        self._shared = shared
        self._sheet = sheet
        # A formula's text result follows in a record of its own, which does not repeat the place.
        self._awaiting_text: tuple[int, int] | None = None

    def read(self, data: bytes) -> None:
        """Adds each cell that has a value."""
        for record in _records(data):
            if record.kind in _LEAST_CELL_BYTES:
                if len(record.body) < _LEAST_CELL_BYTES[record.kind] or self._awaiting_text:
                    raise self._cut_short("cell")
                self._add_cells(record)
            elif record.kind == _STRING and self._awaiting_text:
                row, column = self._awaiting_text
                self._sheet.add(row, column, self._shared.text(record, 0))
                self._awaiting_text = None
        if self._awaiting_text:
            raise self._cut_short("cell")

    def _add_cells(self, record: _Record) -> None:
        row, column, style = _CELL_HEAD.unpack_from(record.body)
        content = record.body[_CELL_HEAD.size :]
        if record.kind == _NUMBER:
            self._add_number(row, column, struct.unpack_from("<d", content)[0], style)
        elif record.kind == _RK:
            self._add_number(row, column, rk_number(struct.unpack_from("<l", content)[0]), style)
        elif record.kind == _MUL_RK:
            self._add_row_of_numbers(row, column, record.body)
        elif record.kind == _LABEL_SST:
            (index,) = struct.unpack_from("<L", content)
            self._sheet.add(row, column, self._shared.strings[index])
        elif record.kind == _BOOL_ERR:
            value, is_error = content[:2]
            self._sheet.add(row, column, error_of(value) if is_error else bool(value))
        elif record.kind == _FORMULA:
            self._add_formula_result(row, column, content[:8], style)
        else:
            self._sheet.add(row, column, self._shared.text(record, _CELL_HEAD.size))

    def _add_number(self, row: int, column: int, number: float, style: int) -> None:
        self._sheet.add(row, column, number, self._shared.formats[style])

    def _add_row_of_numbers(self, row: int, first_column: int, body: bytes) -> None:
        last_column = _word(body, len(body) - 2)
        cells = list(struct.iter_unpack("<Hl", body[4:-2]))
        if first_column + len(cells) != last_column + 1:
            raise self._cut_short("row")
        for column, (style, packed) in enumerate(cells, first_column):
            self._add_number(row, column, rk_number(packed), style)

    def _add_formula_result(self, row: int, column: int, result: bytes, style: int) -> None:
        """Adds what the eight bytes hold: a double, or else a kind of result and its value."""
        if not result.endswith(b"\xff\xff"):
            self._add_number(row, column, struct.unpack("<d", result)[0], style)
        elif result[0] == _BOOLEAN_RESULT:
            self._sheet.add(row, column, bool(result[2]))
        elif result[0] == _ERROR_RESULT:
            self._sheet.add(row, column, error_of(result[2]))
        elif result[0] == _TEXT_RESULT:
            self._awaiting_text = (row, column)

    def _cut_short(self, what: str) -> WorkbookError:
        return damaged(f'a {what} of sheet "{self._sheet.name}" is cut short')


def _workbook_stream(data: bytes) -> bytes:
    """Returns the workbook's records, which most files keep in a container."""
    if len(data) > LARGEST_BYTES:
        raise too_large(f"it is over {LARGEST_BYTES >> 20} MB")
    if not data.startswith(COMPOUND_SIGNATURE):
        return data
    container = Compound(data)
    if container.has("EncryptedPackage"):
        raise encrypted()
    for name in ("Workbook", "Book"):
        if container.has(name):
            return container.stream(name)
    cause = "it is an Office file that holds no workbook, or a damaged one."
    raise refusal("not-a-workbook", cause, "If a spreadsheet program opens it, save it as .xlsx.")


def _records(data: bytes) -> Iterator[_Record]:
    """Yields the records from a BOF to its EOF, without those of the charts inside."""
    if _word(data) != _BOF:
        raise damaged("a sheet is not where the list of sheets says")
    offset = 0
    depth = 0
    record = None  # held back until its continuations have been seen
    while offset + _RECORD_HEAD.size <= len(data):
        kind, length = _RECORD_HEAD.unpack_from(data, offset)
        offset += _RECORD_HEAD.size + length
        body = data[offset - length : offset]
        if record and kind == _CONTINUE:
            record.continuations.append(body)
            continue
        if record:
            yield record
        if kind == _BOF:
            depth += 1
        elif kind == _EOF:
            depth -= 1
        if depth == 0:
            return
        record = _Record(kind, body, []) if depth == 1 else None
    raise damaged("a sheet or the list of sheets is cut short")


def _encrypted_or_protected() -> WorkbookError:
    # Excel also encrypts an .xls whose structure is protected, under a default password that nobody types.
    way_out = (
        "Open it and save a copy without the password. "
        "If Excel asks for none, turn off Review > Protect Workbook and save it again."
    )
    return refusal("encrypted", "it is encrypted with a password.", way_out)


def _word(data: bytes, offset: int = 0) -> int:
    """Returns the unsigned 16-bit number at an offset."""
    return data[offset] | data[offset + 1] << 8


def _codec_of(code_page: int) -> str:
    """Returns the codec for the text of Excel 5. An unknown code page is read as the Western one."""
    try:
        return codecs.lookup("mac-roman" if code_page == _MAC_ROMAN else f"cp{code_page}").name
    except LookupError:
        return _WESTERN
