"""The shared strings, read only as far as they are asked for and kept without an object each."""

import re
from array import array
from collections.abc import Iterator
from itertools import accumulate

from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.records import PLAIN_TEXT, Records

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"


class NewStrings:
    """These are shared strings to add, after the `known` ones of an existing table."""

    def __init__(self, known: int = 0) -> None:
        self.known = known
        self.indexes: dict[str, int] = {}

    def index(self, text: str) -> int:
        """Returns the text's index in the table, which gains it if it is new."""
        return self.indexes.setdefault(text, self.known + len(self.indexes))

    def xml(self, namespace: str) -> bytes:
        texts = (markup.escape(markup.encode_text(text)) for text in self.indexes)
        items = b"".join(b'<si><t xml:space="preserve">%s</t></si>' % text for text in texts)
        return b'%s<sst xmlns="%s">%s</sst>' % (markup.DECLARATION, namespace.encode(), items)


class SharedStrings:
    """Holds the table's texts, in one buffer of UTF-8."""

    def __init__(self, batches: Iterator[list[bytes]]) -> None:
        self._batches = batches
        self._text = bytearray()
        self._edges = array("I", [0])  # where each string starts, and where the last one ends

    def at(self, indexes: list[int]) -> list[str]:
        """Returns the strings at these indexes."""
        if not (self.has(min(indexes)) and self.has(max(indexes))):
            raise size_caps.damaged("a cell refers to a shared string that does not exist")
        pieces = [self._text[self._edges[index] : self._edges[index + 1]] for index in indexes]
        joined = b"\0".join(pieces).decode()  # XML cannot hold that character
        texts = joined.split("\0")
        if "_x" in joined:
            return [markup.decode_text(text) for text in texts]
        return texts

    def has(self, index: int) -> bool:
        """Tells whether there is a string at this index, and reads on as far as that."""
        while not 0 <= index < len(self._edges) - 1:
            batch = next(self._batches, None)
            if batch is None:
                return False
            self._append(batch)
        return True

    def _append(self, batch: list[bytes]) -> None:
        lengths = list(map(len, batch))
        if max(lengths, default=0) > size_caps.STRING_LENGTH:
            raise size_caps.exceeded(f"a string is over {size_caps.STRING_LENGTH:,} characters long")
        last_edge = self._edges.pop()
        self._edges.extend(accumulate(lengths, initial=last_edge))
        self._text += b"".join(batch)
        if len(self._text) > size_caps.SHARED_STRING_BYTES:
            raise size_caps.exceeded(f"its text is over {size_caps.SHARED_STRING_BYTES >> 20:,} MB")


def read(records: Records, *, quick: bool = True) -> Iterator[list[bytes]]:
    """Yields the table's texts in batches, with their _x000D_ escapes still in them."""
    usual = rb'<~si><~t(?: xml:space="preserve")?>(' + PLAIN_TEXT + rb")</~t></~si>"
    item = re.compile(usual.replace(b"~", re.escape(records.prefix)))

    def read_quickly(data: bytes) -> list[bytes] | None:
        if not quick:
            return None
        pieces = item.split(data)
        between_items = pieces[::2]
        if any(between_items) or not records.is_well_formed(data):
            return None
        texts = pieces[1::2]
        if b"&" in data:
            return [markup.unescape(text).encode() for text in texts]
        return texts

    def parse(data: bytes) -> tuple[list[bytes], int]:
        handler = _ItemHandler()
        return handler.items, records.walk(data, handler)

    for batch, _ in records.batches(b"si", read_quickly, parse):
        yield batch
    markup.parse(records.head + records.tail(), records.part)  # the rest must be well-formed too


class _ItemHandler:
    """Gathers texts from the elements that `Records.walk` reports."""

    def __init__(self) -> None:
        self.items: list[bytes] = []
        self._runs: list[str] = []

    def open(self, path: list[str], attributes: dict[str, str], offset: int) -> None:
        pass

    def close(self, path: list[str], text: str, offset: int) -> None:
        if path in (["si", "t"], ["si", "r", "t"]):  # not the phonetic guide
            self._runs.append(text)
        elif path == ["si"]:
            self.items.append("".join(self._runs).encode())
            self._runs.clear()
