"""XML in and out: safe parsing, text escapes, and editing in schema order."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import TypeAlias
from xml.etree import ElementTree

from pctdiff.errors import refusal
from pctdiff.xlsx import size_caps, trees

Element: TypeAlias = ElementTree.Element

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
STRICT_MAIN = "http://purl.oclc.org/ooxml/spreadsheetml/main"
DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_TAG = re.compile(rb"""<([^\s/>]+)(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")

_ENTITIES = ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")
_DOCTYPE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s+|<\?.*?\?>|<!--.*?-->)*+<!DOCTYPE", re.DOTALL)
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f])")


def as_utf8(chunks: Iterable[bytes], part: str) -> Iterator[bytes]:
    """The part in UTF-8, whatever it declares. Parsers are then told to ignore the declaration."""
    rest = iter(chunks)
    start = b""
    while len(start) < 200 and (more := next(rest, None)) is not None:
        start += more
    declared = _ENCODING.match(start)
    marks = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
    # A declaration that could be read as single bytes is not in UTF-16, whatever it says.
    named = declared[1].decode().lower().replace("16", "8") if declared else "utf-8"
    encoding = marks.get(start[:2], named)
    if encoding in ("utf-8", "utf8"):
        yield start
        yield from rest
        return
    try:
        b"\0\0".decode(encoding)  # turns away the codecs that are not text encodings
        decoder = codecs.getincrementaldecoder(encoding)()
        yield decoder.decode(start).encode()
        for chunk in rest:
            yield decoder.decode(chunk).encode()
    except (LookupError, ValueError):
        raise size_caps.damaged(f"{part} is not valid {encoding} text") from None


def refuse_doctype(data: bytes, part: str) -> None:
    if _DOCTYPE.match(data):
        cause = f"{part} declares a DTD, which no spreadsheet program writes and pctdiff never reads."
        raise refusal("damaged", cause, "Ask for a fresh copy of the workbook.")


def parse(data: bytes, part: str) -> Element:
    data = b"".join(as_utf8([data], part))
    refuse_doctype(data, part)
    try:
        if b"\0" in data[:4]:  # expat would take it for UTF-16, in which a DTD was not looked for
            raise size_caps.damaged(f"{part} is not well-formed XML at line 1")
        return trees.read(data.decode())
    except trees.TooDeepError:
        raise size_caps.exceeded(f"the XML of {part} is nested too deeply") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    except ElementTree.ParseError as error:
        line = error.position[0]
    raise size_caps.damaged(f"{part} is not well-formed XML at line {line}")


def serialize(root: Element) -> bytes:
    return DECLARATION + trees.write(root).encode()


def tag_at(data: bytes, offset: int) -> re.Match[bytes]:
    """The start tag that a parser has reported at `offset`. Group 1 is its name."""
    found = _TAG.match(data, offset)
    assert found
    return found


def decode_text(stored: str) -> str:
    """Undoes the _x000D_ escapes that workbooks use on top of XML's own."""
    if "_x" not in stored:
        return stored
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), stored)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encode_text(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def escape(text: str) -> bytes:
    for character, entity in _ENTITIES:
        if character in text:  # in a long text, far quicker than a replace that finds nothing
            text = text.replace(character, entity)
    return text.encode()


def escape_each(texts: Sequence[str]) -> list[bytes]:
    joined = "".join(texts)
    escaped: Iterable[str] = texts
    for character, entity in _ENTITIES:
        if character in joined:
            escaped = map(str.replace, escaped, repeat(character), repeat(entity))
    return list(map(str.encode, escaped))


def unescape(data: bytes) -> str:
    """For text known to hold none but the five named entities."""
    text = data.decode()
    if "&" in text:
        for entity, character in (("lt", "<"), ("gt", ">"), ("quot", '"'), ("apos", "'"), ("amp", "&")):
            text = text.replace(f"&{entity};", character)
    return text


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def tag_beside(element: Element, name: str) -> str:
    """`name` in the element's own namespace."""
    namespace, brace, _ = element.tag.rpartition("}")
    return namespace + brace + name


def find(parent: Element, name: str) -> Element | None:
    return parent.find(tag_beside(parent, name))


def find_all(parent: Element, *path: str) -> list[Element]:
    found = [parent]
    for name in path:
        found = [child for element in found for child in element.findall(tag_beside(parent, name))]
    return found


def descendants(root: Element, *names: str) -> list[Element]:
    """Those of these names, in any namespace."""
    return [element for element in root.iter() if local_name(element) in names]


def append(parent: Element, tag: str, /, **attributes: object) -> Element:
    texts = {key: str(value) for key, value in attributes.items()}
    return ElementTree.SubElement(parent, tag_beside(parent, tag), texts)


def insert(parent: Element, name: str, earlier: Sequence[str]) -> Element:
    """A new child, after those that the schema puts `earlier` and after others of its name."""
    before = [index for index, child in enumerate(parent) if _schema_name(child) in (*earlier, name)]
    child = ElementTree.Element(tag_beside(parent, name))
    parent.insert(before[-1] + 1 if before else 0, child)
    return child


def ensure(parent: Element, name: str, earlier: Sequence[str]) -> Element:
    found = find(parent, name)
    return insert(parent, name, earlier) if found is None else found


def _schema_name(element: Element) -> str:
    if local_name(element) == "AlternateContent":  # stands in the place of what it wraps
        element = next(element.iterfind("*/*"), element)
    return local_name(element)


def is_set(element: Element, attribute: str) -> bool:
    return element.get(attribute) in ("1", "true")


def integer(text: str | None, default: int = 0) -> int:
    digits = (text or "").strip()
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 19 else default
