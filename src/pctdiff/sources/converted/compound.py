"""Reads the container of an .xls, a small file system whose streams are chains of sectors: [MS-CFB]."""

import struct
from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple

from pctdiff.xlsx.size_caps import damaged

_END_OF_CHAIN = 0xFFFFFFFE
_STREAM = 2  # the kind of an entry that is no folder
_SMALL_SECTOR_BYTES = 64
_SMALL_STREAM_BYTES = 4096  # a shorter stream lies in small sectors, inside the root's stream


class _Header(NamedTuple):
    """Says where the directory is, and the tables that give the successor of each sector."""

    sector_shift: int
    table_sector_count: int
    directory_start: int
    small_table_start: int
    listing_start: int  # where the list of the table's sectors goes on, if the header has no room for it
    listed_sectors: bytes


class _Entry(NamedTuple):
    """Describes a stream or a folder. The entries of one folder form a binary tree."""

    name: bytes
    kind: int
    left: int
    right: int
    child: int
    start: int
    length: int


_HEADER = struct.Struct("<30xH12xLL8xL4xL4x436s")
_ENTRY = struct.Struct("<64s2xBx3L36xLL4x")


class Compound:
    """Gives the streams at the top of a container. A read past any end raises IndexError or struct.error."""

    def __init__(self, data: bytes) -> None:
        header = _Header(*_HEADER.unpack_from(data))
        if header.sector_shift not in (9, 12) or header.table_sector_count << header.sector_shift > len(data):
            raise damaged("it is cut short, or its header is broken")
        self._sector_bytes = 1 << header.sector_shift
        self._body = memoryview(data)[self._sector_bytes :]
        self._table = self._read_table(header)
        self._small_table_start = header.small_table_start
        directory = self._whole_chain(header.directory_start)
        entries = [_Entry(*fields) for fields in _ENTRY.iter_unpack(directory)]
        self._root = entries[0]
        self._streams = _top_streams(entries)

    def has(self, name: str) -> bool:
        """Returns whether there is a stream of this name, in any letter case."""
        return name.lower() in self._streams

    def stream(self, name: str) -> bytes:
        """Returns the content of a stream."""
        entry = self._streams[name.lower()]
        if entry.length >= _SMALL_STREAM_BYTES:
            return _content(entry, self._body, self._table, self._sector_bytes)
        small_sectors = memoryview(self._whole_chain(self._root.start))
        small_table = _numbers(self._whole_chain(self._small_table_start))
        return _content(entry, small_sectors, small_table, _SMALL_SECTOR_BYTES)

    def _read_table(self, header: _Header) -> Sequence[int]:
        """Returns the successor of each sector."""
        listed = list(_numbers(header.listed_sectors))
        next_listing = header.listing_start
        while len(listed) < header.table_sector_count:
            *further, next_listing = _numbers(self._sector(next_listing))
            listed += further
        return _numbers(b"".join(self._sector(number) for number in listed[: header.table_sector_count]))

    def _sector(self, number: int) -> memoryview:
        start = number * self._sector_bytes
        if start >= len(self._body):
            raise damaged("it is cut short")
        return self._body[start : start + self._sector_bytes]

    def _whole_chain(self, start: int) -> bytes:
        return b"".join(self._sector(number) for number in _chain(start, self._table))


def _content(entry: _Entry, body: memoryview, table: Sequence[int], sector_bytes: int) -> bytes:
    sectors = islice(_chain(entry.start, table), ceil(entry.length / sector_bytes))
    data = b"".join(body[number * sector_bytes : (number + 1) * sector_bytes] for number in sectors)
    if len(data) < entry.length:
        raise damaged("it is cut short")
    return data[: entry.length]


def _top_streams(entries: Sequence[_Entry]) -> dict[str, _Entry]:
    """Returns the root's streams by name. Deeper ones belong to embedded objects, which may be workbooks."""
    streams = {}
    waiting = [entries[0].child]
    seen = set()
    while waiting:
        index = waiting.pop()
        if index >= len(entries) or index in seen:
            continue
        seen.add(index)
        entry = entries[index]
        waiting += [entry.left, entry.right]
        if entry.kind == _STREAM:
            name = entry.name.decode("utf-16-le", "replace").partition("\0")[0]
            streams[name.lower()] = entry
    return streams


def _chain(sector: int, table: Sequence[int]) -> Iterator[int]:
    """Yields the numbers of a chain's sectors, from its first."""
    seen = set()
    while sector != _END_OF_CHAIN:
        if sector in seen:
            raise damaged("its sectors run in a circle")
        seen.add(sector)
        yield sector
        sector = table[sector]


def _numbers(data: bytes | memoryview) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}L", data)
