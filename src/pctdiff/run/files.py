"""Writes a file whole or not at all."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pctdiff.errors import flag, refusal

_WAY_OUT = {
    errno.ENOSPC: "Free some space, or write to another disk.",
    errno.ENOENT: "Create the folder first, or choose another output.",
}
_ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_writable(target: Path, *, overwrite: bool, option: str = "output") -> None:
    """Refuses a target that exists unasked, is read-only, or is open in a spreadsheet program.

    `option` is the one that names the target.
    """
    real = Path(os.path.realpath(target))
    if not real.parent.is_dir():
        raise refusal("no-folder", f"{target}: its folder does not exist.", _WAY_OUT[errno.ENOENT])
    if not real.exists():
        return
    if not real.is_file():
        raise refusal("unwritable", f"{target} is not a file.", "Choose another output.")
    if not overwrite:
        way_out = f"Add --overwrite to replace it, or choose another name with {flag(option)}."
        raise refusal("output-exists", f"{target} already exists.", way_out)
    # The mode is read too, because os.access lets an administrator write anything.
    if not (real.stat().st_mode & _ANYONE_WRITES and os.access(real, os.W_OK)):
        way_out = f"Allow writing to it, or choose another output with {flag(option)}."
        raise refusal("unwritable", f"{target} is read-only.", way_out)
    lock = _lock_beside(target) or _lock_beside(real)
    if lock:
        way_out = f"Close it and run again. If it is not open, delete the lock file {lock} beside it."
        raise refusal("output-open", f"{target} is open in Excel or LibreOffice.", way_out)


def _lock_beside(path: Path) -> str | None:
    """Returns the name of Excel's or LibreOffice's lock file for a path, if there is one."""
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if os.path.lexists(path.with_name(lock)):
            return lock
    return None


@contextmanager
def new_folder(folder: Path | None) -> Iterator[None]:
    """Makes a folder for outputs, and removes what it made if nothing was put there."""
    missing = []
    if folder:
        missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        for path in reversed(missing):
            path.mkdir()
    except OSError as error:
        cause = f"{folder}: the folder cannot be made: {error.strerror}."
        raise refusal("unwritable", cause, "Choose another.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            for path in missing:
                path.rmdir()


@contextmanager
def replacing(
    target: Path, *, overwrite: bool, before_rename: Callable[[], None] | None = None
) -> Iterator[BinaryIO]:
    """Yields a file that takes the target's place once complete. Symlinks and permissions are kept."""
    real = Path(os.path.realpath(target))
    scratch = real.with_name(f".pctdiff-{os.urandom(6).hex()}.tmp")
    try:
        check_writable(target, overwrite=overwrite)
        with scratch.open("xb") as file:
            if real.exists():
                _copy_permissions(real, scratch)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if before_rename:
            before_rename()
        check_writable(target, overwrite=overwrite)
        scratch.replace(real)
    except OSError as error:
        way_out = _WAY_OUT.get(error.errno or 0, "Close it if it is open, or choose another output with -o.")
        cause = f"{target} could not be written: {error.strerror or error}."
        raise refusal("unwritable", cause, way_out) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def _copy_permissions(source: Path, copy: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        for owner in (-1, status.st_uid):  # anyone may set a group of their own; few may set the owner
            with suppress(OSError):
                os.chown(copy, owner, status.st_gid)
    with suppress(OSError):  # some file systems have no modes
        copy.chmod(stat.S_IMODE(status.st_mode))
    if hasattr(os, "listxattr"):  # access control lists live here
        with suppress(OSError):
            for name in os.listxattr(source):
                os.setxattr(copy, name, os.getxattr(source, name))
