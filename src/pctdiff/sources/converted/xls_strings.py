"""Reads the strings of Excel 97 and later, which may run on from one record into the next."""

import struct
from collections.abc import Sequence

from pctdiff.xlsx.size_caps import damaged

_IS_WIDE = 0x1
_HAS_PHONETICS = 0x4
_HAS_FONTS = 0x8
_FONT_RUN_BYTES = 4
_TABLE_COUNTS_BYTES = 8


def shared_strings(bodies: Sequence[bytes]) -> list[str]:
    """Returns the table of strings, from the bodies of its record and of that record's continuations."""
    cursor = _Cursor(bodies)
    cursor.skip(_TABLE_COUNTS_BYTES)
    strings = []
    while cursor.has_more():
        length = cursor.number("<H")
        flags = cursor.number("B")
        font_runs = cursor.number("<H") if flags & _HAS_FONTS else 0
        phonetic_bytes = cursor.number("<L") if flags & _HAS_PHONETICS else 0
        strings.append(cursor.characters(length, flags))
        cursor.skip(font_runs * _FONT_RUN_BYTES + phonetic_bytes)
    return strings


def plain_string(bodies: Sequence[bytes], length: int) -> str:
    """Returns a string of a known length, from bodies that start with its flags."""
    if not length:  # some programs then leave out the flags
        return ""
    cursor = _Cursor(bodies)
    return cursor.characters(length, flags=cursor.number("B"))


class _Cursor:
    """Moves through the bodies of a record and its continuations."""

    def __init__(self, bodies: Sequence[bytes]) -> None:
        self._later_bodies = (body for body in bodies if body)
        self._body = next(self._later_bodies, b"")
        self._offset = 0

    def has_more(self) -> bool:
        """Returns whether any bytes are left. At the end of a body it moves on to the next."""
        if self._offset == len(self._body):
            self._body = next(self._later_bodies, b"")
            self._offset = 0
        return bool(self._body)

    def number(self, layout: str) -> int:
        """Returns the next number. None is ever split between two bodies."""
        number: int = struct.unpack_from(layout, self._body, self._offset)[0]
        self._offset += struct.calcsize(layout)
        return number

    def skip(self, count: int) -> None:
        """Passes over some bytes."""
        while count:
            count -= len(self._take(count, 1))
            if count:
                self._enter_next_body()

    def characters(self, count: int, flags: int) -> str:
        """Returns the next characters. Each body says anew whether they take one byte or two."""
        utf_16 = b""  # decoded as a whole, since a body may end inside a surrogate pair
        while True:
            missing = count - len(utf_16) // 2
            if flags & _IS_WIDE:
                utf_16 += self._take(missing, 2)
            else:
                utf_16 += self._take(missing, 1).decode("latin-1").encode("utf-16-le")
            if len(utf_16) == 2 * count:
                return utf_16.decode("utf-16-le", "replace")
            self._enter_next_body()
            flags = self.number("B")

    def _take(self, count: int, unit_bytes: int) -> bytes:
        """Returns as many of `count` units as this body still has."""
        start = self._offset
        available = (len(self._body) - start) // unit_bytes
        self._offset += min(count, available) * unit_bytes
        return self._body[start : self._offset]

    def _enter_next_body(self) -> None:
        if self._offset < len(self._body) or not self.has_more():
            raise damaged("a string is cut short")
