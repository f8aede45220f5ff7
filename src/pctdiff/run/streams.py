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
from pctdiff.sources.source import Source, open_source
from pctdiff.xlsx.workbook import FileBook

NO_MEMORY = "there is not enough memory for it."


def is_file_object(thing: object) -> bool:
    """Returns whether something is an open file, and not a path."""
    return not isinstance(thing, str | os.PathLike) and (hasattr(thing, "read") or hasattr(thing, "write"))


def name_of(thing: Any) -> str | None:
    """Returns a path as text, or a file object's name if it has one."""
    name = getattr(thing, "name", None) if is_file_object(thing) else os.fspath(thing)
    return name if isinstance(name, str) else None


class Input:
    """An open input knows whether it has changed on the disk since it was opened."""

    def __init__(self, given: Any, file: BinaryIO) -> None:
        self.name = name_of(given)
        self.file = file
        self._path = None if is_file_object(given) else Path(given)
        self._version = _version_of(self._path) if self._path else None
        # The name of any other file object, such as an upload, is not a path on this computer.
        self._is_on_disk = self._path is not None or isinstance(getattr(given, "raw", given), io.FileIO)

    def mark(self) -> web_mark.Mark | None:
        """Returns the input's Mark of the Web, if it has one."""
        if not (self.name and self._is_on_disk):
            return None
        with reading(self.name):
            return web_mark.read(self.name)

    def release(self) -> None:
        """Closes the input, and refuses to go on if it has changed."""
        self.file.close()  # Windows cannot replace a file that is open
        if self._path and (not self._path.exists() or _version_of(self._path) != self._version):
            cause = "it changed while pctdiff was working, so nothing was written."
            raise refusal("changed", cause, "Run again.")


@contextmanager
def opened(given: Any) -> Iterator[Input]:
    """Opens an input. Refusals from inside the block get its name."""
    with held(given) as opened_input, reading(opened_input.name):
        yield opened_input


@contextmanager
def held(given: Any) -> Iterator[Input]:
    """Opens an input, and leaves refusals from inside the block as they are."""
    with reading(name_of(given)):
        opened_input = Input(given, _open(given))
    with opened_input.file:
        yield opened_input


@contextmanager
def reading(name: str | None) -> Iterator[None]:
    """Turns a failure to read into a refusal, and gives every refusal this name."""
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
            raise refusal("too-large", NO_MEMORY, way_out) from None


def read_source(given: Input, encoding: str | None) -> tuple[Source, FileBook]:
    """Returns the source and the book of one of several inputs, whose faults name it."""
    with reading(given.name):
        return open_source(given.file, given.name, encoding)


def save(book: FileBook, target: Any, sources: Sequence[Input], *, overwrite: bool) -> None:
    """Writes a workbook. The target gets the whole of it, or stays as it is."""
    if is_file_object(target):
        _save_to_file_object(book, target)
    else:
        _save_to_path(book, Path(target), sources, overwrite=overwrite)


def _save_to_path(book: FileBook, target: Path, sources: Sequence[Input], *, overwrite: bool) -> None:
    """Writes a workbook to a path, with the mark of its least trusted source."""

    def release_sources() -> None:
        for source in sources:
            with located(source.name):
                source.release()

    marks = [source.mark() for source in sources]
    least_trusted = max((mark for mark in marks if mark), default=None)
    with files.replacing(target, overwrite=overwrite, before_rename=release_sources) as file:
        if least_trusted:
            web_mark.put(least_trusted, file, target)
        book.save(file)


def _save_to_file_object(book: FileBook, target: Any) -> None:
    whole = io.BytesIO()
    book.save(whole)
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


def _version_of(path: Path) -> tuple[int, int, int]:
    """Returns what changes when a file is written or replaced."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ino
