"""Reads XML into ElementTree's elements and writes it back, with each namespace declared where it was.

ElementTree's own writer renames prefixes, and drops those that only mc:Ignorable mentions, which makes
Excel repair the file. So here a declaration is an attribute of its element, and is written like one.
Comments and processing instructions are not kept.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import Any
from xml.etree.ElementTree import Element, XMLPullParser

_DEEPEST = 256
_PIECE = 1 << 16  # characters read between two looks at the depth
_XML = "http://www.w3.org/XML/1998/namespace"
_OFFICE = "http://schemas.openxmlformats.org"
_USUAL_PREFIXES = {
    f"{_OFFICE}/officeDocument/2006/relationships": "r",
    "http://purl.oclc.org/ooxml/officeDocument/relationships": "r",
    f"{_OFFICE}/drawingml/2006/main": "a",
    f"{_OFFICE}/drawingml/2006/chart": "c",
}
_IN_TEXT = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_TEXT_ESCAPES = str.maketrans(_IN_TEXT)
_VALUE_ESCAPES = str.maketrans(_IN_TEXT | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class TooDeepError(Exception):
    """The elements are nested too deeply to be written by recursion."""


def read(text: str) -> Element:
    """Returns the root, or raises ParseError or TooDeepError. The caller has ruled out a DTD."""
    declared: dict[str, str] = {}
    open_elements: list[Element] = []
    for event, item in _events(text):
        if event == "start-ns":
            prefix, namespace = item
            declared[_declaration(prefix)] = namespace
        elif event == "start":
            if declared:
                item.attrib = declared | item.attrib
                declared = {}
            open_elements.append(item)
            if len(open_elements) > _DEEPEST:
                raise TooDeepError
        else:
            closed = open_elements.pop()
    return closed


def write(root: Element) -> str:
    pieces: list[str] = []
    _write(root, _Scope({"xml": _XML}), pieces)
    text = "".join(pieces)
    if illegal := _NOT_XML.search(text):
        raise ValueError(f"XML cannot hold {illegal[0]!r}")
    return text


class _Scope:
    """A scope has the prefixes in force, "" being the default, and the names spelt with them so far."""

    def __init__(self, namespaces: Mapping[str, str]) -> None:
        self.namespaces = {"": "", **namespaces}
        self.tags: dict[str, str] = {}
        self.keys: dict[str, str] = {}

    def entered(self, element: Element) -> tuple["_Scope", dict[str, str]]:
        """Returns the scope inside an element, and its attributes with any declaration that it lacks."""
        attributes = dict(element.attrib)
        own = {key.partition(":")[2]: value for key, value in attributes.items() if _is_declaration(key)}
        scope = _Scope(self.namespaces | own) if own else self
        for position, name in enumerate([element.tag, *element.attrib]):
            if scope._spelt(name, is_tag=position == 0) is None:
                namespace = _split(name)[0]
                prefix = _free_prefix(namespace, scope.namespaces) if namespace else ""
                attributes = {_declaration(prefix): namespace} | attributes
                scope = _Scope(scope.namespaces | {prefix: namespace})
        scope.tags[element.tag] = scope._spelt(element.tag, is_tag=True) or ""
        return scope, attributes

    def key(self, name: str) -> str:
        """Returns an attribute's name with its prefix."""
        spelt = self._spelt(name, is_tag=False) or name
        if not _is_declaration(name):  # which must always open a scope
            self.keys[name] = spelt
        return spelt

    def _spelt(self, name: str, *, is_tag: bool) -> str | None:
        """Returns the name with its prefix, or None if its namespace has none here."""
        namespace, local = _split(name)
        if namespace == (self.namespaces[""] if is_tag else ""):
            return local
        prefixes = (prefix for prefix, known in self.namespaces.items() if prefix and known == namespace)
        return next((f"{prefix}:{local}" for prefix in prefixes), None)


def _write(element: Element, scope: _Scope, pieces: list[str]) -> None:
    attributes = element.attrib
    if element.tag not in scope.tags or not attributes.keys() <= scope.keys.keys():
        scope, attributes = scope.entered(element)
    tag = scope.tags[element.tag]
    pieces.append(f"<{tag}")
    for name, value in attributes.items():
        escaped = value.translate(_VALUE_ESCAPES)
        pieces.append(f' {scope.keys.get(name) or scope.key(name)}="{escaped}"')
    if element.text is None and not len(element):
        pieces.append("/>")
        return
    pieces.append(f">{element.text.translate(_TEXT_ESCAPES)}" if element.text else ">")
    for child in element:
        _write(child, scope, pieces)
        if child.tail:
            pieces.append(child.tail.translate(_TEXT_ESCAPES))
    pieces.append(f"</{tag}>")


def _events(text: str) -> Iterator[Any]:
    parser: Any = XMLPullParser(("start-ns", "start", "end"))
    for start in range(0, len(text), _PIECE):
        parser.feed(text[start : start + _PIECE])
        yield from parser.read_events()
    parser.close()
    yield from parser.read_events()


def _split(name: str) -> tuple[str, str]:
    """Returns the namespace and the local name of {namespace}name."""
    namespace, _, local = name.rpartition("}")
    return namespace[1:], local


def _declaration(prefix: str) -> str:
    return f"xmlns:{prefix}" if prefix else "xmlns"


def _is_declaration(key: str) -> bool:
    return key == "xmlns" or key.startswith("xmlns:")


def _free_prefix(namespace: str, taken: Mapping[str, str]) -> str:
    usual = _USUAL_PREFIXES.get(namespace, "ns")
    candidates = chain([usual], (f"{usual}{number}" for number in count(1)))
    return next(prefix for prefix in candidates if prefix not in taken)
