"""The ZIP container: reading within limits, copying without unpacking, and packing on a second core."""

import copy
import io
import struct
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, BinaryIO

from pctdiff.errors import refusal
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.aside import map_aside
from pctdiff.xlsx.size_caps import damaged, exceeded

deflate: Any
new_inflater: Callable[[], Any]
_RAW = -15
try:
    from isal import igzip_lib, isal_zlib

    deflate, new_inflater = isal_zlib, igzip_lib.IgzipDecompressor
except ImportError:
    import zlib

    deflate, new_inflater = zlib, partial(zlib.decompressobj, _RAW)

_LEVEL = 2  # both pack about as tightly here, and zlib's higher levels are far slower
CHUNK = 1 << 18
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_DIRECTORY_BYTES_PER_PART = 200


class ZipReader:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        size = file.seek(0, io.SEEK_END)
        try:
            _check_directory_size(file)
            self.members = zipfile.ZipFile(file).infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError, struct.error):
            raise damaged("it is cut short, or its ZIP directory is broken") from None
        _check_members(self.members, size)

    def packed(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        self._file.seek(member.header_offset)
        signature, name, extra = _LOCAL_HEADER.unpack(self._file.read(30).ljust(30))
        if signature != b"PK\3\4":
            raise damaged(f"{member.filename} is not where the ZIP directory says")
        position = member.header_offset + 30 + name + extra
        end = position + member.compress_size
        while position < end:
            self._file.seek(position)  # other parts are read in between
            piece = self._file.read(min(CHUNK // 4, end - position))
            if not piece:
                raise damaged(f"{member.filename} is cut short")
            position += len(piece)
            yield piece

    def unpacked(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        stored = member.compress_type == zipfile.ZIP_STORED
        size = checksum = 0
        for chunk in self.packed(member) if stored else self._inflated(member):
            size += len(chunk)
            if size > member.file_size:
                break
            checksum = deflate.crc32(chunk, checksum)
            yield chunk
        if (size, checksum) != (member.file_size, member.CRC):
            raise damaged(f"{member.filename} fails its checksum")

    def _inflated(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        """In chunks of one size: isal and zlib pause in different places, which no result may show."""
        inflater, chunk = new_inflater(), b""
        try:
            for piece in self.packed(member):
                while not inflater.eof and (more := inflater.decompress(piece, CHUNK - len(chunk))):
                    chunk += more
                    piece = getattr(inflater, "unconsumed_tail", b"")  # isal keeps what is left
                    if len(chunk) == CHUNK:
                        yield chunk
                        chunk = b""
            if chunk:
                yield chunk
        except deflate.error:
            raise damaged(f"{member.filename} cannot be unpacked") from None


def _check_directory_size(file: BinaryIO) -> None:
    """Before zipfile builds an object for each of millions of entries."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - 66_000))
    end = file.read()
    record = end[end.rindex(b"PK\5\6") :]
    (size,) = struct.unpack_from("<L", record, 12)
    if (extended := end.rfind(b"PK\6\6")) >= 0 and b"PK\6\7" in end[-len(record) - 20 : -len(record)]:
        (size,) = struct.unpack_from("<Q", end, extended + 40)
    if size > size_caps.PARTS * _DIRECTORY_BYTES_PER_PART:
        raise exceeded(f"it has more than {size_caps.PARTS:,} parts")


def _check_members(members: list[zipfile.ZipInfo], size: int) -> None:
    if len(members) > size_caps.PARTS:
        raise exceeded(f"it has more than {size_caps.PARTS:,} parts")
    unpacked = sum(member.file_size for member in members)
    if unpacked > size_caps.UNPACKED_BYTES:
        raise exceeded(f"it unpacks to {unpacked // size_caps.MB:,} MB")
    if sum(member.compress_size for member in members) > size:
        raise damaged("its parts overlap or are cut short")
    for member in members:
        if member.file_size > max(size_caps.RATIO_FLOOR, size_caps.RATIO * member.compress_size):
            raise exceeded(f"{member.filename} unpacks to more than {size_caps.RATIO} times its size")
        if not 0 <= member.header_offset < size:
            raise damaged(f"{member.filename} lies outside the file")
        if member.flag_bits & _ENCRYPTED:
            raise refusal("encrypted", "it is an encrypted ZIP file.", "Unpack it with its password first.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(f"{member.filename} is packed in a way that workbooks do not use")


class ZipWriter:
    """zipfile writes the headers and the directory; the data goes past it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._members: list[zipfile.ZipInfo] = []

    def copy(self, original: zipfile.ZipInfo, packed: Iterable[bytes]) -> None:
        member = copy.copy(original)
        member.flag_bits &= _UTF8_NAME
        member.extra = b""
        member.header_offset = self._file.tell()
        self._file.write(member.FileHeader())
        self._file.writelines(packed)
        self._members.append(member)

    def add(self, name: str, chunks: Iterable[bytes], *, huge: bool = False) -> None:
        """`huge` reserves room for sizes past 2 GB, in a form that old readers do not know."""
        member = zipfile.ZipInfo(name)
        member.compress_type = zipfile.ZIP_DEFLATED
        member.header_offset, member.CRC = self._file.tell(), 0
        self._file.write(member.FileHeader(huge))
        start = self._file.tell()
        self._pack(member, chunks)
        end = self._file.tell()
        member.compress_size = end - start
        if member.file_size > zipfile.ZIP64_LIMIT and not huge:
            raise exceeded(f"{name} would grow to {member.file_size // size_caps.MB:,} MB")
        self._file.seek(member.header_offset)
        self._file.write(member.FileHeader(huge))
        self._file.seek(end)
        self._members.append(member)

    def finish(self) -> None:
        with zipfile.ZipFile(self._file, "w") as directory:
            directory.filelist.extend(self._members)

    def _pack(self, member: zipfile.ZipInfo, chunks: Iterable[bytes]) -> None:
        packer = deflate.compressobj(_LEVEL, deflate.DEFLATED, _RAW)

        def pack(chunk: bytes) -> bytes:
            member.file_size += len(chunk)
            member.CRC = deflate.crc32(chunk, member.CRC)
            packed: bytes = packer.compress(chunk)
            return packed

        self._file.writelines(map_aside(pack, chunks))
        self._file.write(packer.flush())
