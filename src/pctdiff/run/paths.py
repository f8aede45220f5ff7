"""From the paths, folders and wildcards that a user gave to inputs, each with an output of its own."""

import glob
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pctdiff.errors import Message, bad_option, message, refusal
from pctdiff.options.settings import Settings
from pctdiff.run.streams import is_file_object
from pctdiff.sources.kinds import CONVERTED_SUFFIXES, WORKBOOK_SUFFIXES

_OUTPUT_MARK = ".annotated"
_IN_FOLDERS = (*WORKBOOK_SUFFIXES, *CONVERTED_SUFFIXES, ".csv", ".tsv")


class Task(NamedTuple):
    source: Path
    target: Any
    refusal: Message | None = None
    is_named: bool = True  # and not just found in a folder or by a wildcard


class Work(NamedTuple):
    tasks: list[Task]
    is_batch: bool
    folder: Path | None  # for the outputs


def expand(spec: str, is_refresh: bool = False) -> list[Path] | None:
    """The files of a folder or a wildcard; None for a plain path. Windows shells leave wildcards to us."""
    path = Path(spec)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        try:
            found = [file for file in path.iterdir() if file.suffix.lower() in _IN_FOLDERS]
        except OSError as error:
            cause = f"{spec}: the folder cannot be read: {error.strerror}."
            raise refusal("unreadable-file", cause, "Check its permissions.") from None
    elif not os.path.lexists(path) and any(character in spec for character in "*?["):
        matches = glob.glob(spec, recursive=True) or glob.glob(spec.replace("[", "[[]"), recursive=True)  # noqa: PTH207
        named = spec.lower().endswith(".txt")
        found = [file for file in map(Path, matches) if named or file.suffix.lower() in _IN_FOLDERS]
    else:
        return None
    return sorted(file for file in found if file.is_file() and not _is_passed_over(file, is_refresh))


def plan_work(
    specs: Sequence[str], run: Settings, aside: Iterable[Any] = (), is_refresh: bool = False
) -> Work:
    """`aside` are the run's other files, such as its limits, which a folder may hold beside the data."""
    others = {_identity(Path(x)) for x in aside if isinstance(x, str | os.PathLike)}
    inputs: list[tuple[Path, Message | None]] = []
    is_batch = len(specs) > 1
    for spec in specs:
        found = expand(spec, is_refresh)
        found = found and [path for path in found if _identity(path) not in others]
        is_batch |= found is not None
        if found == []:
            cause = f"{spec}: no workbook or CSV file was found there."
            inputs.append((Path(spec), message("no-file", cause, "Check the path.")))
        inputs += [(path, None) for path in ([Path(spec)] if found is None else found)]
    if len(specs) > 1:  # a shell may have expanded the wildcard
        inputs = [
            (path, fault)
            for path, fault in inputs
            if fault or not (_is_passed_over(path, is_refresh) or _identity(path) in others)
        ] or inputs
    distinct: dict[str, tuple[Path, Message | None]] = {}
    for item in inputs:
        distinct.setdefault(os.path.realpath(item[0]), item)
    folder = _output_folder(run.output, is_batch, len(distinct))
    owners = {_identity(path): path for path, _ in distinct.values()}
    tasks, named = {}, {str(Path(spec)) for spec in specs}
    # Of q.xls and the q.xlsx that was saved from it, the one that keeps its formulas gets the output.
    for path, fault in sorted(distinct.values(), key=lambda x: x[0].suffix.lower() in CONVERTED_SUFFIXES):
        target = target_for(path, run, folder)
        is_own = fault or run.in_place or is_file_object(target)
        if not is_own and (owner := owners.setdefault(_identity(target), path)) != path:
            cause = f"{path}: its output, {target}, is also that of {owner}, or is an input."
            fault = message("output-name", cause, "Rename one of them.")
        tasks[path] = Task(path, target, fault, str(path) in named)
    return Work([tasks[path] for path, _ in distinct.values()], is_batch, folder)


def target_for(source: Any, run: Settings, folder: Path | None = None) -> Any:
    """A path or a file object; None for a file object with no output."""
    if run.in_place:
        return source
    if is_file_object(source) or is_file_object(run.output):
        return run.output
    if run.output is not None and not folder and not Path(run.output).is_dir():
        return Path(run.output)
    path = Path(source)
    stem = path.stem.removesuffix(_OUTPUT_MARK) if folder or run.output else path.stem
    return Path(folder or run.output or path.parent, f"{stem}{_OUTPUT_MARK}{output_suffix(path)}")


def output_suffix(source: Path) -> str:
    return source.suffix if source.suffix.lower() in WORKBOOK_SUFFIXES else ".xlsx"


def _output_folder(output: Any, is_batch: bool, count: int) -> Path | None:
    if output is None:
        return None
    path = None if is_file_object(output) else Path(output)
    if not path or path.is_file() or (path.suffix.lower() in WORKBOOK_SUFFIXES and not path.is_dir()):
        if count > 1:
            raise bad_option("output", f"takes a folder, since there are {count} inputs.")
        return None
    return path if is_batch or str(output).endswith(("/", os.sep)) else None


def _is_passed_over(path: Path, is_refresh: bool) -> bool:
    if path.name.startswith(("~$", "._", ".~")):
        return True
    return (
        path.suffix.lower() not in WORKBOOK_SUFFIXES
        if is_refresh
        else path.stem.lower().endswith(_OUTPUT_MARK)
    )


def _identity(path: Path) -> str:
    return os.path.realpath(path).casefold()  # as on Windows and macOS
