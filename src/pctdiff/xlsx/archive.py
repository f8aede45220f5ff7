"""The ZIP container: reading within limits, copying without unpacking, and packing on a second core."""

import copy
import io
import struct
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, BinaryIO

from pctdiff.errors import refusal
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.size_caps import damaged, exceeded

deflate: Any
new_inflater: Callable[[], Any]
_RAW = -15  # the window bits of a stream with no header, as ZIP has it
try:
    from isal import igzip_lib, isal_zlib

    deflate = isal_zlib
    new_inflater = igzip_lib.IgzipDecompressor
except ImportError:
    import zlib

    deflate = zlib
    new_inflater = partial(zlib.decompressobj, _RAW)

CHUNK = 1 << 18
_LEVEL = 2  # both pack about as tightly here, and zlib's higher levels are far slower
_WORTH_A_THREAD = 1 << 19  # bytes of a part
_READ_BYTES = 1 << 21
_HANDED_OVER_BYTES = 1 << 20  # each piece handed to the packing thread holds the main one up
_MOST_WAITING_CHUNKS = 2

_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_LOCAL_HEADER = struct.Struct("<4s22xHH")  # the signature, and the lengths of the name and the extra fields
_END_RECORD = b"PK\5\6"
_ZIP64_END_RECORD = b"PK\6\6"
_ZIP64_LOCATOR = b"PK\6\7"
_ZIP64_LOCATOR_BYTES = 20
_MOST_END_BYTES = 66_000  # those records, and the longest comment
_DIRECTORY_BYTES_PER_PART = 200
# Padding as long as a local header's ZIP64 field. It is the "growth hint" that Excel writes in its own files.
_ROOM_FOR_ZIP64 = struct.pack("<4H12x", 0xA220, 16, 0xA028, 12)


class ZipReader:
    """Gives a member's bytes a chunk at a time, packed or unpacked. zipfile reads only the directory."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        size = file.seek(0, io.SEEK_END)
        try:
            _check_directory_size(file, size)
            self.members = zipfile.ZipFile(file).infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError, struct.error):
            raise damaged("it is cut short, or its ZIP directory is broken") from None
        _check_totals(self.members, size)
        for member in self.members:
            _check_member(member, size)

    def packed(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        """Yields the member's bytes as they stand in the file."""
        self._file.seek(member.header_offset)
        header = self._file.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size)
        signature, name_length, extra_length = _LOCAL_HEADER.unpack(header)
        if signature != b"PK\3\4":
            raise damaged(f"{member.filename} is not where the ZIP directory says")
        position = member.header_offset + _LOCAL_HEADER.size + name_length + extra_length
        end = position + member.compress_size
        while position < end:
            self._file.seek(position)  # other parts are read in between
            piece = self._file.read(min(_READ_BYTES, end - position))
            if not piece:
                raise damaged(f"{member.filename} is cut short")
            position += len(piece)
            yield piece

    def unpacked(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        """Yields the member's content, and refuses it if that is not what the directory promised."""
        is_stored = member.compress_type == zipfile.ZIP_STORED
        chunks = self.packed(member) if is_stored else self._inflated(member)
        size = 0
        checksum = 0
        for chunk in chunks:
            size += len(chunk)
            if size > member.file_size:
                break
            checksum = deflate.crc32(chunk, checksum)
            yield chunk
        if size != member.file_size or checksum != member.CRC:
            raise damaged(f"{member.filename} fails its checksum")

    def _inflated(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        """Yields chunks of one size: isal and zlib pause in different places, which no result may show."""
        inflater = new_inflater()
        chunk = b""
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


def _check_directory_size(file: BinaryIO, file_size: int) -> None:
    """Refuses a huge directory before zipfile builds an object for each of its millions of entries."""
    file.seek(max(0, file_size - _MOST_END_BYTES))
    tail = file.read()
    record = tail.rindex(_END_RECORD)
    (directory_size,) = struct.unpack_from("<L", tail, record + 12)
    zip64_record = tail.rfind(_ZIP64_END_RECORD)
    if zip64_record >= 0 and _ZIP64_LOCATOR in tail[:record][-_ZIP64_LOCATOR_BYTES:]:
        (directory_size,) = struct.unpack_from("<Q", tail, zip64_record + 40)
    if directory_size > size_caps.PARTS * _DIRECTORY_BYTES_PER_PART:
        raise exceeded(f"it has more than {size_caps.PARTS:,} parts")


def _check_totals(members: list[zipfile.ZipInfo], file_size: int) -> None:
    if len(members) > size_caps.PARTS:
        raise exceeded(f"it has more than {size_caps.PARTS:,} parts")
    unpacked = sum(member.file_size for member in members)
    if unpacked > size_caps.UNPACKED_BYTES:
        raise exceeded(f"it unpacks to {unpacked // size_caps.MB:,} MB")
    if sum(member.compress_size for member in members) > file_size:
        raise damaged("its parts overlap or are cut short")


def _check_member(member: zipfile.ZipInfo, file_size: int) -> None:
    if member.file_size > max(size_caps.RATIO_FLOOR, size_caps.RATIO * member.compress_size):
        raise exceeded(f"{member.filename} unpacks to more than {size_caps.RATIO} times its size")
    if not 0 <= member.header_offset < file_size:
        raise damaged(f"{member.filename} lies outside the file")
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise refusal("encrypted", "it is an encrypted ZIP file.", "Unpack it with its password first.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise damaged(f"{member.filename} is packed in a way that workbooks do not use")


def _gathered(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yields the same bytes in pieces that are worth handing to a thread."""
    waiting = []
    size = 0
    for chunk in chunks:
        waiting.append(chunk)
        size += len(chunk)
        if size >= _HANDED_OVER_BYTES:
            yield b"".join(waiting)
            waiting.clear()
            size = 0
    yield b"".join(waiting)


class ZipWriter:
    """Writes members' data itself, since zipfile takes no packed bytes. zipfile spells the headers."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._members: list[zipfile.ZipInfo] = []

    def copy(self, original: zipfile.ZipInfo, packed: Iterable[bytes]) -> None:
        """Adds a member of another archive, without unpacking it."""
        member = copy.copy(original)
        member.flag_bits &= _UTF8_NAME_FLAG
        member.extra = b""
        member.header_offset = self._file.tell()
        self._file.write(member.FileHeader())
        self._file.writelines(packed)
        self._members.append(member)

    def add(self, name: str, chunks: Iterable[bytes], *, may_be_huge: bool = False) -> None:
        """Packs a new member. Only one that `may_be_huge` can pass 2 GB, and only then does it get ZIP64."""
        member = zipfile.ZipInfo(name)
        member.compress_type = zipfile.ZIP_DEFLATED
        member.header_offset = self._file.tell()
        member.CRC = 0
        member.extra = _ROOM_FOR_ZIP64 if may_be_huge else b""
        self._file.write(member.FileHeader(zip64=False))  # it is written again when the sizes are known
        self._pack(member, chunks)

        needs_zip64 = max(member.file_size, member.compress_size) > zipfile.ZIP64_LIMIT
        if needs_zip64 and not may_be_huge:
            raise exceeded(f"{name} would grow to {member.file_size // size_caps.MB:,} MB")
        if needs_zip64:
            member.extra = b""
        end = self._file.tell()
        self._file.seek(member.header_offset)
        self._file.write(member.FileHeader(zip64=needs_zip64))
        self._file.seek(end)
        member.extra = b""  # the directory has no padding
        self._members.append(member)

    def finish(self) -> None:
        """Writes the directory."""
        with zipfile.ZipFile(self._file, "w") as directory:
            directory.filelist.extend(self._members)

    def _pack(self, member: zipfile.ZipInfo, chunks: Iterable[bytes]) -> None:
        """Writes the packed chunks, and gives the member their sizes and checksum."""
        packer = deflate.compressobj(_LEVEL, deflate.DEFLATED, _RAW)

        def pack(chunk: bytes) -> bytes:
            member.file_size += len(chunk)
            member.CRC = deflate.crc32(chunk, member.CRC)
            packed: bytes = packer.compress(chunk)
            return packed

        start = self._file.tell()
        remaining = iter(chunks)
        for chunk in remaining:
            self._file.write(pack(chunk))
            if member.file_size >= _WORTH_A_THREAD:
                self._write_from_thread(pack, _gathered(remaining))
        self._file.write(packer.flush())
        member.compress_size = self._file.tell() - start

    def _write_from_thread(self, pack: Callable[[bytes], bytes], chunks: Iterator[bytes]) -> None:
        """Writes the chunks, each packed in a thread while the next are made."""
        from concurrent.futures import Future, ThreadPoolExecutor  # brings in logging

        with ThreadPoolExecutor(max_workers=1) as pool:
            try:
                pool.submit(lambda: None)
            except RuntimeError:  # a browser's Python can start no thread
                self._file.writelines(pack(chunk) for chunk in chunks)
                return
            waiting: deque[Future[bytes]] = deque()
            for chunk in chunks:
                waiting.append(pool.submit(pack, chunk))
                if len(waiting) > _MOST_WAITING_CHUNKS:
                    self._file.write(waiting.popleft().result())
            self._file.writelines(future.result() for future in waiting)
