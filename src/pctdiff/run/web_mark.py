"""The Mark of the Web: a stream in which Windows notes where a file came from.

Office goes by it to open a download in Protected View, and to block its macros.
"""

import os
import re
import sys
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pctdiff.errors import refusal

# Zones 0 to 2 are this computer, the intranet and trusted sites; 4 is restricted sites.
_INTERNET = 3
_ZONE = re.compile(rb"ZoneId\s*=\s*(\d{1,9})", re.IGNORECASE)
_MACRO_FREE = (".xlsx", ".xltx")
_FILE_NAMED_STREAMS = 0x40000


class Mark(NamedTuple):
    """A mark says where a file came from. Of two marks, the greater is the less trusted."""

    zone: int
    content: bytes


def read(path: str) -> Mark | None:
    """Returns the mark of a file, or None if it has none."""
    if sys.platform != "win32":
        return None
    stream = _stream_of(path)
    try:
        content = stream.read_bytes()
    except OSError as error:
        # Volumes without streams answer with all sorts of errors. A mark that is locked is still a mark.
        if isinstance(error, PermissionError) and stream.exists():
            raise
        return None
    if not content:
        return None
    zones = _ZONE.findall(content.replace(b"\0", b""))  # it may be UTF-16
    return Mark(max((int(zone) for zone in zones), default=0), content)


def put(mark: Mark, file: BinaryIO, target: Path) -> None:
    """Marks the open file that will become `target`. A stream follows its file through a rename."""
    if not lacks_streams(file):
        with _stream_of(file.name).open("wb") as stream:
            stream.write(mark.content)
            stream.flush()
            os.fsync(stream.fileno())
    elif mark.zone >= _INTERNET and target.suffix.lower() not in _MACRO_FREE:
        cause = (
            f"Windows marks it as a download, and the drive of {target} cannot keep that mark, "
            "so Excel would no longer block its macros."
        )
        way_out = "Write to an NTFS drive with -o. Or, if you trust the file, tick Unblock in its Properties."
        raise refusal("web-mark", cause, way_out)


def lacks_streams(file: BinaryIO) -> bool:
    """Returns whether the volume of an open file keeps no streams.

    Trying would not tell: some volumes take a stream's name for that of a second file.
    """
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt

    handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
    flags = ctypes.c_ulong()
    ask = ctypes.windll.kernel32.GetVolumeInformationByHandleW
    answered = ask(handle, None, 0, None, None, ctypes.byref(flags), None, 0)
    return bool(answered) and not flags.value & _FILE_NAMED_STREAMS


def _stream_of(path: str) -> Path:
    # In full, or a file named C would be taken for a drive.
    return Path(f"{os.path.realpath(path)}:Zone.Identifier")
