"""Holds all that a run would write against all that it reads or was pointed at, before any work.

| Written | May replace |
|---|---|
| A result, in place | Its own input |
| Any other result | No file of the run, but for the result of the same name that an earlier run left |
| The report | No file of the run, and no other file but an earlier report |

Whether an existing file may be replaced at all is for `files.check_writable`.
"""

import os
import stat
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pctdiff.errors import WorkbookError, refusal
from pctdiff.run.streams import is_file_object, name_of

INPUT = "an input"
LIMITS = "the table of limits"
RECIPE = "the recipe"
PASSED_OVER = "one of the files that were given"


class OptionFiles(NamedTuple):
    """These are the files that a run's options name for reading, as paths or file objects."""

    recipe: Any
    limits: Sequence[Any]


class Claims:
    """Holds the files that a run has a use for, each with the words for that use."""

    def __init__(self) -> None:
        self._uses: dict[Hashable, str] = {}

    def protect(self, files: Iterable[Any], use: str) -> None:
        """Notes files that nothing may replace. A file keeps the first use that it is given."""
        for file in files:
            for identity in _identities(file):
                self._uses.setdefault(identity, use)

    def claim_output(self, target: Any, source: object = None) -> None:
        """Takes the target for the result of `source`, or refuses it if it has another use."""
        if use := self._use_of(target):
            cause = f"its output, {_shown(target)}, is {use}."
            if source is None:
                cause = f"{_shown(target)} is {use}, and the result would replace it."
            way_out = "Choose another output with -o."
            if use == INPUT and _is_same(target, source):
                way_out = "Choose another output with -o, or give --in-place instead."
            raise refusal("output-name", cause, way_out)
        self.protect([target], f"also that of {source}")

    def claim_report(self, target: Any) -> None:
        """Refuses a target for the report that has another use."""
        if self._use_of(target):
            cause = f"{_shown(target)} is an input or an output, and the report would replace it."
            raise report_refusal(cause)

    def _use_of(self, file: Any) -> str | None:
        for identity in _identities(file):
            if identity in self._uses:
                return self._uses[identity]
        return None


def report_refusal(cause: str) -> WorkbookError:
    """Returns the refusal of a place for the report."""
    return refusal("output-name", cause, "Give the report a name of its own.")


def status_of(file: Any) -> os.stat_result | None:
    """Returns the status of the regular file behind a path or a file object, or None if there is none."""
    # A file in memory has no descriptor, a closed one has lost it, and a path may lead nowhere.
    with suppress(OSError, ValueError, AttributeError, TypeError):
        status = os.fstat(file.fileno()) if is_file_object(file) else os.stat(os.fspath(file))  # noqa: PTH116
        if stat.S_ISREG(status.st_mode):
            return status
    return None


def stored_identity(file: Any) -> Hashable | None:
    """Returns what all names of an existing file share, or None if the file does not exist."""
    status = status_of(file)
    if status is None:
        return None
    if status.st_ino:
        return status.st_dev, status.st_ino
    # Some network drives number no files.
    return folded(os.path.realpath(name_of(file) or ""))


def folded(name: str) -> str:
    """Returns a name as Windows and macOS compare it: without letter case, and with accents composed."""
    return unicodedata.normalize("NFC", name).casefold()


def _identities(file: Any) -> list[Hashable]:
    """Returns the keys of a file. Two files that share a key count as one.

    A path has its name for a key too, since it may not exist yet. That name is folded on every system,
    because the folder may be on a drive that folds names, or be copied to one.
    """
    identities: list[Hashable] = []
    if identity := stored_identity(file):
        identities.append(identity)
    if isinstance(file, str | os.PathLike):
        identities.append(folded(os.path.realpath(file)))
    return identities


def _is_same(first: Any, second: Any) -> bool:
    return not set(_identities(first)).isdisjoint(_identities(second))


def _shown(target: Any) -> str:
    return name_of(target) or "the open file"
