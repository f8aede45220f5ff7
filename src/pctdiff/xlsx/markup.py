"""Parses XML safely, escapes text, and edits trees in schema order."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias
from xml.etree import ElementTree

from pctdiff.errors import refusal
from pctdiff.xlsx import size_caps, trees

Element: TypeAlias = ElementTree.Element

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
STRICT_MAIN = "http://purl.oclc.org/ooxml/spreadsheetml/main"
DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
MOST_DIGITS = 18  # of an index or a count

_TAG = re.compile(rb"""<([^\s/>]+)(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ENTITIES = ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")
_DOCTYPE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s+|<\?.*?\?>|<!--.*?-->)*+<!DOCTYPE", re.DOTALL)
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_DECLARATION_BYTES = 200
_UTF16_STARTS = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f])")


def as_utf8(chunks: Iterable[bytes], part: str) -> Iterator[bytes]:
    """Yields the part in UTF-8, whatever it declares. Parsers are then told to ignore the declaration."""
    rest = iter(chunks)
    start = b""
    for chunk in rest:
        start += chunk
        if len(start) >= _DECLARATION_BYTES:
            break
    encoding = _encoding_of(start)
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


def _encoding_of(start: bytes) -> str:
    """Returns the encoding that the first bytes of a document show or declare."""
    if start[:2] in _UTF16_STARTS:
        return _UTF16_STARTS[start[:2]]
    declared = _ENCODING.match(start)
    if not declared:
        return "utf-8"
    # A declaration that could be read as single bytes is not in UTF-16, whatever it says.
    return declared[1].decode().lower().replace("16", "8")


def refuse_doctype(data: bytes, part: str) -> None:
    if _DOCTYPE.match(data):
        cause = f"{part} declares a DTD, which no spreadsheet program writes and pctdiff never reads."
        raise refusal("damaged", cause, "Ask for a fresh copy of the workbook.")


def parse(data: bytes, part: str) -> Element:
    """Returns a part's tree, or refuses the workbook."""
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
    """Returns the start tag that a parser has reported at `offset`. Group 1 is its name."""
    tag = _TAG.match(data, offset)
    assert tag
    return tag


def decode_text(stored: str) -> str:
    """Undoes the _x000D_ escapes that workbooks use on top of XML's own."""
    if "_x" not in stored:
        return stored
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), stored)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogate pairs


def encode_text(text: str) -> str:
    """Writes as _x000D_ and the like what XML cannot hold, and what would be read as such an escape."""
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def stored_length(text: str) -> int:
    """Returns the text's length as Excel counts it, in UTF-16, where an emoji is two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def escape(text: str) -> bytes:
    """Returns the text as the content of an element."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").encode()


def escape_each(texts: Sequence[str]) -> list[bytes]:
    """Returns `escape` of each text, and skips the replacements that none of them needs."""
    joined = "".join(texts)
    for character, entity in _ENTITIES:
        if character in joined:
            texts = [text.replace(character, entity) for text in texts]
    return [text.encode() for text in texts]


def unescape(data: bytes) -> str:
    """Returns the text of an element that is known to hold none but the five named entities."""
    text = data.decode()
    if "&" in text:
        for entity, character in (("lt", "<"), ("gt", ">"), ("quot", '"'), ("apos", "'"), ("amp", "&")):
            text = text.replace(f"&{entity};", character)
    return text


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def tag_beside(element: Element, name: str) -> str:
    """Returns `name` in the element's own namespace."""
    namespace, brace, _ = element.tag.rpartition("}")
    return namespace + brace + name


def find(parent: Element, name: str) -> Element | None:
    """Returns the first child of that name, in the parent's namespace."""
    return parent.find(tag_beside(parent, name))


def find_all(parent: Element, *path: str) -> list[Element]:
    """Returns the elements at the end of a path of names, in the parent's namespace."""
    return parent.findall("/".join(tag_beside(parent, name) for name in path))


def descendants(root: Element, *names: str) -> list[Element]:
    """Returns the elements that have one of these names, at any depth and in any namespace."""
    return [element for element in root.iter() if local_name(element) in names]


def attribute_of(root: Element, name: str, attribute: str) -> str:
    """Returns an attribute of the first descendant of that name, or an empty text."""
    return next((element.get(attribute, "") for element in descendants(root, name)), "")


def append(parent: Element, tag: str, /, **attributes: object) -> Element:
    """Adds a last child in the parent's namespace, and returns it."""
    texts = {key: str(value) for key, value in attributes.items()}
    return ElementTree.SubElement(parent, tag_beside(parent, tag), texts)


def insert(parent: Element, name: str, earlier: Sequence[str]) -> Element:
    """Adds a child after those that the schema puts `earlier` and others of its name, and returns it."""
    before = [index for index, child in enumerate(parent) if _schema_name(child) in (*earlier, name)]
    child = ElementTree.Element(tag_beside(parent, name))
    parent.insert(before[-1] + 1 if before else 0, child)
    return child


def ensure(parent: Element, name: str, earlier: Sequence[str]) -> Element:
    """Returns the child of that name, which is inserted if there is none."""
    child = find(parent, name)
    return insert(parent, name, earlier) if child is None else child


def _schema_name(element: Element) -> str:
    if local_name(element) == "AlternateContent":  # stands in the place of what it wraps
        element = next(element.iterfind("*/*"), element)
    return local_name(element)


def is_set(element: Element, attribute: str) -> bool:
    return element.get(attribute) in ("1", "true")


def integer(text: str | None, default: int = 0) -> int:
    """Returns the number that a text of plain digits gives, and `default` for any other."""
    digits = (text or "").strip()
    if digits.isascii() and digits.isdigit() and len(digits) <= MOST_DIGITS:
        return int(digits)
    return default
