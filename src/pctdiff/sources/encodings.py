"""Guesses the encoding of a text file, with chardet."""

from typing import BinaryIO

# Rarer code pages are left out, since chardet takes Western files for them: µg/L for Thai, € for DOS Russian.
_CANDIDATES = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256",
    "cp932", "euc_jis_2004", "euc_kr", "gb18030",
)  # fmt: skip
_HEAD_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 12
_SAMPLE_BYTES = 1 << 23
_CHARACTER_BYTES = 4


def sample_of(file: BinaryIO) -> bytes:
    """Returns a file's start, and its later blocks that are not ASCII. All of it might not fit in memory."""
    file.seek(0)
    sample = bytearray(file.read(_HEAD_BYTES))
    while len(sample) < _SAMPLE_BYTES and (block := file.read(_BLOCK_BYTES)):
        sample += block[:_CHARACTER_BYTES] if block.isascii() else block  # a character may reach into it
    return bytes(sample)


def guess(data: bytes) -> str | None:
    """Returns the name of a codec, or None if the data is not text."""
    import chardet

    length = len(data.rstrip(b"\x1a\0")) or 1  # Ctrl-Z and padding at the end are no part of the text
    return chardet.detect(data, max_bytes=length, include_encodings=_CANDIDATES, compat_names=False)[
        "encoding"
    ]
