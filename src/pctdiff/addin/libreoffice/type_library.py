"""A UNO type library with one interface, so that nobody needs the LibreOffice SDK.

The binary format is specified in unoidl/README.md of LibreOffice's source.
"""

import struct
from collections.abc import Mapping, Sequence

_MAGIC = b"UNOIDL\xff\x00"
_HEADER_SIZE = len(_MAGIC) + 8
_MODULE = b"\x00"
_INTERFACE = b"\x05"
_IN = b"\x00"  # a parameter's direction


def type_library(interface: str, methods: Mapping[str, Sequence[tuple[str, str]]]) -> bytes:
    """Returns the library's bytes.

    `methods` gives the name and type of each method's parameters. Every method returns rows of `any`.
    """
    bases = _list([_text("com.sun.star.uno.XInterface")])
    optional_bases = attributes = _list([])
    declared = _list([_method(name, parameters) for name, parameters in methods.items()])
    payload = _INTERFACE + bases + optional_bases + attributes + declared
    body = entry = b""
    # From the interface outwards, each name is the only entry of the module around it.
    for name in reversed(interface.split(".")):
        start = _HEADER_SIZE + len(body)
        body += payload + name.encode("ascii") + b"\x00"
        entry = struct.pack("<II", start + len(payload), start)
        payload = _MODULE + _list([entry])
    return _MAGIC + struct.pack("<II", _HEADER_SIZE + len(body), 1) + body + entry


def _method(name: str, parameters: Sequence[tuple[str, str]]) -> bytes:
    inputs = _list([_IN + _text(parameter) + _text(kind) for parameter, kind in parameters])
    exceptions = _list([])
    return _text(name) + _text("[][]any") + inputs + exceptions


def _list(items: Sequence[bytes]) -> bytes:
    return struct.pack("<I", len(items)) + b"".join(items)


def _text(text: str) -> bytes:
    return struct.pack("<I", len(text)) + text.encode("ascii")
