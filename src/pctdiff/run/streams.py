"""Inputs and outputs, each a path or a binary file object."""

import io
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from pctdiff.errors import located, refusal
from pctdiff.run import files, web_mark
from pctdiff.xlsx.workbook import FileBook


def is_file_object(thing: object) -> bool:
    return not isinstance(thing, str | os.PathLike) and (hasattr(thing, "read") or hasattr(thing, "write"))


def name_of(thing: Any) -> str | None:
    name = getattr(thing, "name", None) if is_file_object(thing) else os.fspath(thing)
    return name if isinstance(name, str) else None


class Input:
    def __init__(self, given: Any, file: BinaryIO) -> None:
        self.name, self.file = name_of(given), file
        self._path = None if is_file_object(given) else Path(given)
        self._identity = self._path and _identity(self._path)
        # The name of any other file object, such as an upload, is not a path on this computer.
        self._is_on_disk = self._path is not None or isinstance(getattr(given, "raw", given), io.FileIO)

    def mark(self) -> web_mark.Mark | None:
        with reading(self.name):
            return web_mark.read(self.name) if self.name and self._is_on_disk else None

    def release(self) -> None:
        self.file.close()  # Windows cannot replace a file that is open
        if self._path and (not self._path.exists() or _identity(self._path) != self._identity):
            cause = "it changed while pctdiff was working, so nothing was written."
            raise refusal("changed", cause, "Run again.")


@contextmanager
def opened(given: Any) -> Iterator[Input]:
    """Refusals from inside the block get the input's name."""
    with held(given) as found, reading(found.name):
        yield found


@contextmanager
def held(given: Any) -> Iterator[Input]:
    with reading(name_of(given)):
        found = Input(given, _open(given))
    with found.file:
        yield found


@contextmanager
def reading(name: str | None) -> Iterator[None]:
    with located(name):
        try:
            yield
        except FileNotFoundError:
            raise refusal("no-file", "there is no such file.", "Check the name and the folder.") from None
        except OSError as error:
            way_out = "Close it if it is open, and check its permissions."
            raise refusal("unreadable-file", f"it cannot be read: {error.strerror}.", way_out) from None
        except MemoryError:
            way_out = "Close other programs, or split the data."
            raise refusal("too-large", "there is not enough memory for it.", way_out) from None


def save(book: FileBook, target: Any, sources: Sequence[Input], *, overwrite: bool) -> None:
    """The target gets the whole workbook, or stays as it is. A path gets its least trusted source's mark."""

    def release() -> None:
        for source in sources:
            with located(source.name):
                source.release()

    if not is_file_object(target):
        mark = max(filter(None, (source.mark() for source in sources)), default=None)
        with files.replacing(Path(target), overwrite=overwrite, before_rename=release) as file:
            if mark:
                web_mark.put(mark, file, Path(target))
            book.save(file)
        return
    book.save(whole := io.BytesIO())
    try:
        if target.seekable():
            target.seek(0)
            target.truncate()
        target.write(whole.getvalue())
    except (OSError, TypeError, ValueError) as error:
        raise refusal("unwritable", f"the output cannot be written: {error}.", 'Open it "wb".') from None


def _open(given: Any) -> BinaryIO:
    if not is_file_object(given):
        if not stat.S_ISREG(Path(given).stat().st_mode):
            raise refusal("no-file", "it is not a file.", "Give the path of a workbook.")
        return Path(given).open("rb")
    if isinstance(given, io.TextIOBase) or getattr(given, "closed", False):
        raise refusal("unreadable-file", "it is closed, or open as text.", 'Open it with "rb".')
    if given.seekable():
        given.seek(0)
    return io.BytesIO(given.read())


def _identity(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ino
