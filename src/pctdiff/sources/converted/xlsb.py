"""Reads an .xlsb. The records are those of [MS-XLSB]."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO, TypeAlias

from pctdiff.sources.converted.cell_values import error_of, format_codes, rk_number
from pctdiff.sources.converted.stored import LARGEST_BYTES, StoredBook, StoredSheet, too_large
from pctdiff.values.cells import Cell
from pctdiff.xlsx.formats import GENERAL
from pctdiff.xlsx.package import Package
from pctdiff.xlsx.size_caps import damaged

# The records of the workbook, its strings and its styles.
_PROPERTIES = 153
_SHEET = 156
_STRING = 19
_FORMAT = 44
_XF = 47
_BEGIN_CELL_XFS = 617
_END_CELL_XFS = 618

# The records of a sheet.
_BEGIN_DATA = 145
_END_DATA = 146
_ROW, _BLANK, _RK, _ERROR, _BOOLEAN, _REAL, _TEXT, _SHARED_TEXT = range(8)
_RICH_TEXT = 62
_FORMULA_RESULTS = {8: _TEXT, 9: _REAL, 10: _BOOLEAN, 11: _ERROR}
# These leave out their column, which is the one after the last cell's.
_SHORT_CELLS = {12: _BLANK, 13: _RK, 14: _ERROR, 15: _BOOLEAN, 16: _REAL, 17: _TEXT, 18: _SHARED_TEXT}

_LEAST_VALUE_BYTES = {_RK: 4, _ERROR: 1, _BOOLEAN: 1, _REAL: 8, _TEXT: 4, _SHARED_TEXT: 4}
_CELL_HEAD = struct.Struct("<LH2x")  # column and style
_LONG = struct.Struct("<L")
_NO_STRING = b"\xff\xff\xff\xff"

_Records: TypeAlias = Iterator[tuple[int, bytes]]  # each has a kind and a body


def read(file: BinaryIO) -> StoredBook:
    """Returns the values and number formats of the file's worksheets."""
    package = Package(file, binary=True)
    links = {link.id: link for link in package.links(package.main)}
    strings = _shared_strings(package)
    formats = _formats(package)
    book = StoredBook()
    for kind, body in _records(package, package.main):
        if kind == _PROPERTIES:
            book.counts_from_1904 = bool(body[0] & 1)
        elif kind == _SHEET and body[8:12] != _NO_STRING:  # a sheet of macros has no relationship
            link_id = _string(body, 8)
            name = _string(body, _string_end(body, 8))
            if link_id not in links:
                raise damaged(f'sheet "{name}" is missing')
            if links[link_id].kind == "worksheet":
                sheet = book.add_sheet(name, is_hidden=body[0] != 0)
                _read_sheet(_records(package, links[link_id].part), strings, formats, sheet)
    return book


def _shared_strings(package: Package) -> list[str]:
    records = _records_of_related(package, "sharedStrings")
    return [_string(body, 1) for kind, body in records if kind == _STRING]


def _formats(package: Package) -> Mapping[int, str]:
    """Returns the number format of each style that a cell can have."""
    custom = {}
    format_ids = []
    is_in_cell_styles = False  # named styles have records of the same kind
    for kind, body in _records_of_related(package, "styles"):
        if kind == _FORMAT:
            (format_id,) = struct.unpack_from("<H", body)
            custom[format_id] = _string(body, 2)
        elif kind in (_BEGIN_CELL_XFS, _END_CELL_XFS):
            is_in_cell_styles = kind == _BEGIN_CELL_XFS
        elif kind == _XF and is_in_cell_styles:
            (format_id,) = struct.unpack_from("<H", body, 2)
            format_ids.append(format_id)
    return format_codes(format_ids, custom)


def _read_sheet(
    records: _Records, strings: Sequence[str], formats: Mapping[int, str], sheet: StoredSheet
) -> None:
    """Adds each cell that has a value to the sheet."""
    row = 0
    column = -1
    for kind, body in _cell_data(records, sheet.name):
        if kind == _ROW:
            (row,) = _LONG.unpack_from(body)
            column = -1
            continue
        kind, body = _as_plain_cell(kind, body, column + 1)
        if kind == _BLANK:
            column, _ = _CELL_HEAD.unpack_from(body)
        elif kind in _LEAST_VALUE_BYTES:
            content = body[_CELL_HEAD.size :]
            if len(content) < _LEAST_VALUE_BYTES[kind]:
                raise damaged(f'a cell of sheet "{sheet.name}" is cut short')
            column, style = _CELL_HEAD.unpack_from(body)
            code = formats[style] if kind in (_RK, _REAL) else GENERAL
            sheet.add(row, column, _value(kind, content, strings), code)


def _cell_data(records: _Records, sheet_name: str) -> _Records:
    """Yields the records between the start and the end of a sheet's cells."""
    has_begun = False
    for kind, body in records:
        if not has_begun:
            has_begun = kind == _BEGIN_DATA
        elif kind == _END_DATA:
            return
        else:
            yield kind, body
    raise damaged(f'sheet "{sheet_name}" is cut short')


def _as_plain_cell(kind: int, body: bytes, next_column: int) -> tuple[int, bytes]:
    """Returns a short cell, a rich text or a formula as the plain record of its value."""
    if kind in _SHORT_CELLS:
        return _SHORT_CELLS[kind], _LONG.pack(next_column) + body
    if kind == _RICH_TEXT:  # a byte of flags comes before its text
        return _TEXT, body[: _CELL_HEAD.size] + body[_CELL_HEAD.size + 1 :]
    return _FORMULA_RESULTS.get(kind, kind), body


def _value(kind: int, content: bytes, strings: Sequence[str]) -> Cell:
    if kind == _RK:
        return rk_number(struct.unpack_from("<l", content)[0])
    if kind == _REAL:
        return float(struct.unpack_from("<d", content)[0])
    if kind == _SHARED_TEXT:
        index: int = _LONG.unpack_from(content)[0]
        return strings[index]
    if kind == _TEXT:
        return _string(content, 0)
    if kind == _ERROR:
        return error_of(content[0])
    return bool(content[0])


def _records_of_related(package: Package, kind: str) -> _Records:
    """Yields the records of the workbook's part of some kind, if it has one."""
    parts = package.related(package.main, kind)
    if parts:
        yield from _records(package, parts[0])


def _records(package: Package, part: str) -> _Records:
    if package.size(part) > LARGEST_BYTES:
        raise too_large(f"{part} is over {LARGEST_BYTES >> 20} MB")
    data = package.read(part)
    offset = 0
    while offset < len(data):
        kind, offset = _seven_bit_number(data, offset)
        length, offset = _seven_bit_number(data, offset)
        offset += length
        if offset > len(data):
            raise damaged(f"{part} is cut short")
        yield kind, data[offset - length : offset]


def _seven_bit_number(data: bytes, start: int) -> tuple[int, int]:
    """Returns a number of up to four bytes, and where it ends. Each byte's top bit says that more follow."""
    if data[start] < 0x80:
        return data[start], start + 1
    number = 0
    for index in range(4):
        byte = data[start + index]
        number |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return number, start + index + 1
    raise damaged("a record has no valid length")


def _string(body: bytes, start: int) -> str:
    """Returns the string at an offset, which holds the count of its characters and then those in UTF-16."""
    return body[start + _LONG.size : _string_end(body, start)].decode("utf-16-le", "replace")


def _string_end(body: bytes, start: int) -> int:
    length: int = _LONG.unpack_from(body, start)[0]
    end = start + _LONG.size + 2 * length
    if end > len(body):
        raise damaged("a string is cut short")
    return end
