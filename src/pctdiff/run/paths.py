"""From the paths, folders and wildcards that a user gave to the inputs, and from an input to its output."""

import glob
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pctdiff.errors import Message, bad_option, message, refusal
from pctdiff.options.settings import Settings
from pctdiff.run.claims import stored_identity
from pctdiff.run.streams import is_file_object
from pctdiff.sources.kinds import CONVERTED_SUFFIXES, WORKBOOK_SUFFIXES

_OUTPUT_MARK = ".annotated"
_DIFF_MARK = ".diff"
_DATA_SUFFIXES = (*WORKBOOK_SUFFIXES, *CONVERTED_SUFFIXES, ".csv", ".tsv")
_LOCK_AND_SIDECAR_PREFIXES = ("~$", "._", ".~")


class InputPath(NamedTuple):
    """This is a file to work on, or a folder or wildcard that gave none."""

    path: Path
    refusal: Message | None = None


class Listing(NamedTuple):
    """A listing holds all that the user's paths, folders and wildcards point at."""

    inputs: list[InputPath]
    passed_over: list[Path]
    is_batch: bool


def list_inputs(specs: Sequence[str], aside: Iterable[Any] = (), is_refresh: bool = False) -> Listing:
    """Returns the files to work on, each once, and the files that are passed over.

    `aside` are the run's other files, such as its limits, which a folder may hold beside the data.
    """
    aside_identities = {stored_identity(file) for file in aside} - {None}

    def is_wanted(path: Path) -> bool:
        return not _is_passed_over(path, is_refresh) and stored_identity(path) not in aside_identities

    inputs: list[InputPath] = []
    seen: list[Path] = []
    is_batch = len(specs) > 1
    for spec in specs:
        files = _files_of(spec)
        if files is None:
            seen.append(Path(spec))
            inputs.append(InputPath(Path(spec)))
            continue
        is_batch = True
        seen += files
        wanted = [InputPath(file) for file in files if _is_data(file, spec) and is_wanted(file)]
        inputs += wanted or [_nothing_found(spec)]

    if len(specs) > 1:  # a shell may have expanded the wildcard
        inputs = [entry for entry in inputs if entry.refusal or is_wanted(entry.path)] or inputs

    distinct: dict[str, InputPath] = {}
    for entry in inputs:
        distinct.setdefault(os.path.realpath(entry.path), entry)
    taken = {entry.path for entry in inputs}
    return Listing(list(distinct.values()), [path for path in seen if path not in taken], is_batch)


def target_for(source: Any, settings: Settings, folder: Path | None = None) -> Any:
    """Returns where a source's result goes: a path, a file object, or None if a file object has no output."""
    if settings.in_place:
        return source
    output = settings.output
    if is_file_object(source) or is_file_object(output):
        return output
    if output is not None and not folder and not Path(output).is_dir():
        return Path(output)
    path = Path(source)
    if folder or output:
        return Path(folder or output, output_name(path))
    return path.parent / f"{path.stem}{_OUTPUT_MARK}{output_suffix(path)}"


def output_name(source: Path) -> str:
    """Returns the name that a source's result has in a folder of outputs."""
    return f"{source.stem.removesuffix(_OUTPUT_MARK)}{_OUTPUT_MARK}{output_suffix(source)}"


def diff_name(new: Path, suffix: str) -> str:
    """Returns the name of the result of comparing an earlier version with this one."""
    return f"{new.stem}{_DIFF_MARK}{suffix}"


def output_suffix(source: Path) -> str:
    """Returns the suffix of a source's result: its own for a workbook, and else .xlsx."""
    return source.suffix if source.suffix.lower() in WORKBOOK_SUFFIXES else ".xlsx"


def output_folder(output: Any, listing: Listing) -> Path | None:
    """Returns the folder that the outputs go in, which may not exist yet, or None if `output` names none."""
    if output is None:
        return None
    if _names_a_file(output):
        if len(listing.inputs) > 1:
            raise bad_option("output", f"takes a folder, since there are {len(listing.inputs)} inputs.")
        return None
    if listing.is_batch or str(output).endswith(("/", os.sep)):
        return Path(output)
    return None


def _names_a_file(output: Any) -> bool:
    if is_file_object(output):
        return True
    path = Path(output)
    return path.is_file() or (path.suffix.lower() in WORKBOOK_SUFFIXES and not path.is_dir())


def _files_of(spec: str) -> list[Path] | None:
    """Returns every file of a folder or a wildcard, or None for a plain path."""
    path = Path(spec)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        try:
            entries = list(path.iterdir())
        except OSError as error:
            cause = f"{spec}: the folder cannot be read: {error.strerror}."
            raise refusal("unreadable-file", cause, "Check its permissions.") from None
    elif not os.path.lexists(path) and any(character in spec for character in "*?["):
        # Windows shells leave wildcards to us. A bracket may also be part of a folder's name.
        matches = glob.glob(spec, recursive=True) or glob.glob(spec.replace("[", "[[]"), recursive=True)  # noqa: PTH207
        entries = [Path(match) for match in matches]
    else:
        return None
    return sorted(entry for entry in entries if os.path.isfile(entry))  # noqa: PTH113 (never raises)


def _is_data(file: Path, spec: str) -> bool:
    """Returns whether a file is of a kind to compare. A .txt file is, only if a wildcard asks for those."""
    asks_for_text = spec.lower().endswith(".txt") and not os.path.isdir(spec)  # noqa: PTH112
    return asks_for_text or file.suffix.lower() in _DATA_SUFFIXES


def _is_passed_over(path: Path, is_refresh: bool) -> bool:
    if path.name.startswith(_LOCK_AND_SIDECAR_PREFIXES):
        return True
    if is_refresh:
        return path.suffix.lower() not in WORKBOOK_SUFFIXES
    return path.stem.lower().endswith((_OUTPUT_MARK, _DIFF_MARK))


def _nothing_found(spec: str) -> InputPath:
    cause = f"{spec}: no workbook or CSV file was found there."
    return InputPath(Path(spec), message("no-file", cause, "Check the path."))
