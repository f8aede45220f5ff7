"""Excel's own limits, which the schema lacks, so that neither the validator nor LibreOffice holds them.

`support.watching.plugin` holds every workbook that pctdiff writes in a test against them. The sources are:

- [MS-OI29500], Microsoft's notes on how Office departs from the standard, by section;
- "Excel specifications and limits", for what is marked "specifications";
- [MS-XLS] PtgStr, which stores a formula's text with a length of one byte;
- [MS-XLSB] BrtFmt, whose built-in ids 5 to 8 and 41 to 44 have no fixed code.
"""

import html
import io
import re
import struct
import zipfile
from typing import NamedTuple

from lxml import etree

LIMITS = {
    "characters in a formula": 8192,  # 2.1.1085, also for that of a name
    "characters in a string literal": 255,  # PtgStr
    "levels of nested functions": 64,  # specifications
    "arguments of a function": 255,  # specifications
    "characters in a cell": 32_767,  # specifications
    "characters in a name": 255,  # 2.1.568
    "characters in a name's comment": 255,  # 2.1.568
    "characters in a sheet's name": 31,  # 2.1.578
    "characters in a table column's name": 255,  # 2.1.681
    "characters in a number format": 254,  # 2.1.712
    "cell formats": 65_430,  # 2.1.700, with the named styles that are not built in
    "number formats": 200,  # specifications: 200 to 250, by Excel's language
    "width of a column": 255,  # specifications
    "height of a row": 409,  # specifications
}
LOCALE_BOUND_IDS = {"5", "6", "7", "8", "41", "42", "43", "44"}

# The parts with rows can be large, so they are searched and not parsed. No shorter formula can break a limit.
_FORMULA = re.compile(
    rb"<(?:\w+:)?(?:f|formula[12]?|definedName|calculatedColumnFormula)(?: [^>]*)?>([^<]{190,})"
)
_LONG_TEXT = re.compile(rb"<(?:\w+:)?[tv](?: [^>]*)?>([^<]{32768,})")
_WIDTH = re.compile(rb'<(?:\w+:)?col [^>]*\bwidth="([0-9]{3}[0-9.]*)"')
_HEIGHT = re.compile(rb' ht="([0-9]{3}[0-9.]*)"')
_LITERAL_OR_NAME = re.compile(r""""((?:[^"]|"")*)"|'(?:[^']|'')*'|\[(?:[^][']|'.|\[(?:[^]']|'.)*\])*\]""")
_BRACKET_OR_COMMA = re.compile(r"\w?\(|[){},]")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_ZIP64_FIELD, _SEE_ZIP64_FIELD = 1, 0xFFFFFFFF


class Breach(NamedTuple):
    rule: str
    part: str
    what: str

    def __str__(self):
        return f"{self.part}: {self.rule}: {self.what[:200]}"


def breaches(written, given=None):
    """Returns what Excel has against the bytes `written`, less what it had against the input `given`."""
    package = zipfile.ZipFile(io.BytesIO(written))
    original = zipfile.ZipFile(io.BytesIO(given)) if given else None
    checksums = {part.filename: part.CRC for part in original.infolist()} if original else {}
    result = list(_in_container(package, written))
    for part in package.infolist():
        name = part.filename
        if checksums.get(name) == part.CRC:
            continue
        in_part = dict.fromkeys(_in_part(name, package.read(part)))
        if in_part and name in checksums:
            for earlier in _in_part(name, original.read(name)):
                in_part.pop(earlier, None)
        result += in_part
    return result


def _in_part(name, xml):
    for rule, size, what in _measurements(xml):
        if size > LIMITS[rule]:
            yield Breach(rule, name, f"{size:,} in {what}")
    if _root_name(xml) == "styleSheet":
        used = {xf.get("numFmtId") for xf in _parse(xml).iterfind("{*}cellXfs/{*}xf")}
        for number in sorted(used & LOCALE_BOUND_IDS):
            yield Breach("a number format that follows the reader's locale", name, number)


def _measurements(xml):
    """Yields a rule, a size, and the thing that has that size."""
    for stored in set(_FORMULA.findall(xml)):
        yield from _of_formula(_text(stored))
    for stored in _LONG_TEXT.findall(xml):
        yield _length("characters in a cell", _text(stored))
    for width in _WIDTH.findall(xml):
        yield "width of a column", float(width), "characters"
    for height in _HEIGHT.findall(xml):
        yield "height of a row", float(height), "points"
    if measure := {"workbook": _of_workbook, "table": _of_table, "styleSheet": _of_styles}.get(
        _root_name(xml)
    ):
        yield from measure(_parse(xml))


def _of_formula(formula):
    yield _length("characters in a formula", formula)
    if len(formula) > 127:  # a character may count twice
        for literal in _LITERAL_OR_NAME.findall(formula):
            yield _length("characters in a string literal", literal.replace('""', '"'))
    if formula.count("(") > 64 or formula.count(",") > 254:
        depth, arguments = _depth_and_arguments(_LITERAL_OR_NAME.sub(" ", formula))
        yield "levels of nested functions", depth, formula
        yield "arguments of a function", arguments, formula


def _depth_and_arguments(formula):
    """Returns the deepest nesting of calls, and the most arguments of one, in a formula with no texts."""
    arguments = []  # so far, for each open bracket; None where it opens no call
    deepest = most = 0
    for token in _BRACKET_OR_COMMA.findall(formula):
        if token in ("(", "{"):
            arguments.append(None)
        elif token.endswith("("):
            arguments.append(1)
            deepest = max(deepest, len(arguments) - arguments.count(None))
        elif arguments and token != ",":
            most = max(most, arguments.pop() or 0)
        elif arguments and arguments[-1]:
            arguments[-1] += 1
    return deepest, most


def _of_workbook(root):
    for sheet in root.iterfind("{*}sheets/{*}sheet"):
        yield _length("characters in a sheet's name", _decoded(sheet.get("name", "")))
    for name in root.iterfind("{*}definedNames/{*}definedName"):
        yield _length("characters in a name", name.get("name", ""))
        yield _length("characters in a name's comment", _decoded(name.get("comment", "")))


def _of_table(root):
    for column in root.iterfind("{*}tableColumns/{*}tableColumn"):
        yield _length("characters in a table column's name", _decoded(column.get("name", "")))


def _of_styles(root):
    codes = [element.get("formatCode", "") for element in root.iterfind("{*}numFmts/{*}numFmt")]
    for code in codes:
        yield _length("characters in a number format", code)
    yield "number formats", len(codes), "the workbook"
    built_in = root.findall("{*}cellStyles/{*}cellStyle[@builtinId]")
    named = max(len(root.findall("{*}cellStyleXfs/{*}xf")) - len(built_in), 0)
    yield "cell formats", len(root.findall("{*}cellXfs/{*}xf")) + named, "the workbook"


def _in_container(package, written):
    for part in package.infolist():
        *local, name_length, extra_length = struct.unpack_from("<3L2H", written, part.header_offset + 14)
        start = part.header_offset + 30 + name_length
        zip64 = _extra_fields(written[start : start + extra_length]).get(_ZIP64_FIELD)
        if zip64 and local[1:] == [_SEE_ZIP64_FIELD] * 2:
            local[2], local[1] = struct.unpack_from("<2Q", zip64)
        # zipfile takes sizes for signed, as some readers do, and so turns to ZIP64 at 2 GB.
        is_large = max(part.file_size, part.compress_size) > zipfile.ZIP64_LIMIT
        in_directory = _ZIP64_FIELD in _extra_fields(part.extra) and part.header_offset <= zipfile.ZIP64_LIMIT
        if (zip64 is not None or in_directory) and not is_large:
            yield Breach("ZIP64 where it is not needed", part.filename, f"{part.file_size:,} bytes")
        if local != [part.CRC, part.compress_size, part.file_size] or (in_directory and zip64 is None):
            yield Breach("a local header that differs from the directory", part.filename, str(local))


def _extra_fields(extra):
    fields = {}
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<2H", extra)
        fields[kind] = extra[4 : 4 + length]
        extra = extra[4 + length :]
    return fields


def _root_name(xml):
    tag = re.search(rb"<(?:\w+:)?(\w+)", xml[:1000].replace(b"\0", b""))
    return tag and tag[1].decode()


def _parse(xml):
    return etree.fromstring(xml, etree.XMLParser(huge_tree=True))


def _length(rule, text):
    """Excel counts in UTF-16, where an emoji is two characters."""
    return rule, len(text.encode("utf-16-le", "surrogatepass")) // 2, text


def _text(stored):
    return _decoded(html.unescape(stored.decode(errors="replace")))


def _decoded(text):
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
