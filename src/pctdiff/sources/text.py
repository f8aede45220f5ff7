"""Gives a file's characters where they are wanted, and never holds them all."""

import codecs
import io
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from math import ceil
from typing import BinaryIO, NamedTuple

from pctdiff.errors import refusal

BLOCK_BYTES = 1 << 15
_BYTE_ORDER_MARKS = {
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
}


class _Block(NamedTuple):
    """Holds what it takes to decode a block of the file again."""

    start: int  # in characters
    state: tuple[bytes, int]  # the decoder's, which may hold the start of a character
    checksum: int


class Text:
    """Decodes a file once to check it, which may raise UnicodeError, and then any part of it on demand.

    `start` and `stop` leave out a byte order mark, and Ctrl-Z or padding at the end.
    """

    def __init__(self, file: BinaryIO, encoding: str) -> None:
        self._file = file
        self._block_count = ceil(file.seek(0, io.SEEK_END) / BLOCK_BYTES)
        self._decoder = self._new_decoder(encoding)
        self._blocks: list[_Block] = []
        self.start = 0
        self.stop = 0
        self._index_blocks()

    def read(self, start: int, stop: int) -> str:
        """Returns the characters from `start` up to `stop`, or up to the end."""
        stop = min(stop, self.stop)
        if start >= stop:
            return ""
        first = self._block_at(start)
        last = self._block_at(stop - 1)
        text = "".join(self._decode_again(index) for index in range(first, last + 1))
        offset = self._blocks[first].start
        return text[start - offset : stop - offset]

    def pieces(self, start: int, overlap: int = 0) -> Iterator[str]:
        """Yields the rest of the text in pieces, each of which reaches `overlap` characters into the next."""
        for offset in range(start, self.stop, BLOCK_BYTES):
            yield self.read(offset, offset + BLOCK_BYTES + overlap)

    def _new_decoder(self, encoding: str) -> codecs.IncrementalDecoder:
        name = codecs.lookup(encoding).name
        if name in _BYTE_ORDER_MARKS and not self._bytes(0).startswith(_BYTE_ORDER_MARKS[name]):
            name += "-le"  # as bytes.decode takes it; an incremental decoder insists on the mark
        return codecs.getincrementaldecoder(name)()

    def _index_blocks(self) -> None:
        length = 0
        for index in range(self._block_count):
            data = self._bytes(index)
            self._blocks.append(_Block(length, self._decoder.getstate(), zlib.crc32(data)))
            text = self._decode(index, data)
            if self.start == length:
                self.start += len(text) - len(text.lstrip("\ufeff"))
            unpadded = text.rstrip("\x1a\0")
            if unpadded:
                self.stop = length + len(unpadded)
            length += len(text)

    def _block_at(self, position: int) -> int:
        return bisect_right(self._blocks, position, key=lambda block: block.start) - 1

    def _decode_again(self, index: int) -> str:
        block = self._blocks[index]
        data = self._bytes(index)
        if zlib.crc32(data) != block.checksum:
            cause = "it changed while pctdiff was working, so nothing was written."
            raise refusal("changed", cause, "Run again.")
        self._decoder.setstate(block.state)
        return self._decode(index, data)

    def _bytes(self, index: int) -> bytes:
        self._file.seek(index * BLOCK_BYTES)
        return self._file.read(BLOCK_BYTES)

    def _decode(self, index: int, data: bytes) -> str:
        return self._decoder.decode(data, final=index == self._block_count - 1)
