"""Builds .xlsb and .xls files record by record."""

import struct
import zipfile


def record(kind, body=b""):
    """Returns a record of an .xlsb, which LibreOffice does not write."""
    head = bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])
    return head + bytes([len(body)]) + body


def wide(text):
    return struct.pack("<L", len(text)) + text.encode("utf-16-le")


def cell(kind, column, value, style=0):
    return record(kind, struct.pack("<LL", column, style) + value)


def row(number):
    return record(0, struct.pack("<L13x", number))


def make_xlsb(path, more=b"", from_1904=False):
    def links(*targets):
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        items = "".join(f'<Relationship Id="{x}" Type="{kind}/{x}" Target="{to}"/>' for x, to in targets)
        return f"<Relationships>{items}</Relationships>"

    def real(number):
        return struct.pack("<d", number)

    no_formula = bytes(10)
    cells = [
        *(row(0), cell(7, 0, bytes(4)), cell(6, 1, wide("First")), cell(8, 2, wide("Second") + no_formula)),
        *(cell(62, 3, b"\0" + wide("Limit")), cell(6, 4, wide("Taken"))),
        *(row(1), cell(6, 0, wide("S1")), cell(5, 1, real(90)), record(16, bytes(4) + real(100))),
        *(cell(9, 3, real(0.2) + no_formula, 1), cell(2, 4, struct.pack("<L", 45000 << 2 | 2), 2)),
        *(row(2), cell(4, 0, b"\1"), cell(11, 1, b"\7" + no_formula), cell(3, 2, b"\x2a")),
    ]
    styles = [record(47, struct.pack("<HH12x", 0, number)) for number in (0, 9, 164)]
    sheet = record(156, bytes(8) + wide("worksheet") + wide("Data"))
    content = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": links(("officeDocument", "xl/workbook.bin")),
        "xl/_rels/workbook.bin.rels": links(
            ("worksheet", "sheet.bin"), ("styles", "styles.bin"), ("sharedStrings", "strings.bin")
        ),
        "xl/workbook.bin": record(153, bytes([from_1904]) + bytes(11)) + sheet,
        "xl/strings.bin": record(19, b"\0" + wide("ID")),
        "xl/styles.bin": b"".join([record(44, b"\xa4\0" + wide("d mmm yyyy")), record(617), *styles]),
        "xl/sheet.bin": b"".join([record(145), *cells, more, record(146)]),
    }
    with zipfile.ZipFile(path, "w") as package:
        for name, data in content.items():
            package.writestr(name, data)
    return path


def container(name, stream):
    """Returns a compound file of one stream: its sectors, then the directory's and the table's."""
    sector, end, free = 4096, 0xFFFFFFFE, 0xFFFFFFFF
    count = len(stream) // sector + 1

    def entry(name, kind, child, length):
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, free, child, 0, length
        return struct.pack("<64sHBB3L36xLL4x", *fields)

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 0x3E, 4, 0xFFFE, 12, 6)
    header += struct.pack("<10L", 1, 1, count, 0, sector, end, 0, end, 0, count + 1)
    directory = entry("Root Entry", 5, 1, 0) + entry(name, 2, free, count * sector)
    table = struct.pack(f"<{count + 1}L", *range(1, count), end, end)
    pieces = header.ljust(sector, b"\0"), stream.ljust(count * sector, b"\0"), directory.ljust(sector, b"\0")
    return b"".join(pieces) + table.ljust(sector, b"\xff")


def xls_record(kind, body=b""):
    return struct.pack("<HH", kind, len(body)) + body


def xls_cell(kind, row, value):
    return xls_record(kind, struct.pack("<HHH", row, 0, 0) + value)


def make_xls(path, cells, shared=b"", version=0x600):
    """Writes an .xls of one sheet from records, for what LibreOffice does not write."""
    begin, end = xls_record(0x809, struct.pack("<H14x", version)), xls_record(0x0A)
    name = b"\4\0Data" if version == 0x600 else b"\4Data"
    start = len(begin + shared + xls_record(0x85, bytes(6) + name) + end)
    listing = xls_record(0x85, struct.pack("<L2x", start) + name)
    path.write_bytes(container("Workbook", begin + shared + listing + end + begin + b"".join(cells) + end))
    return path
