"""Runs the page's choices, which are a recipe, on files in memory."""

import gc
import io
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from pctdiff import FileReport, WorkbookError
from pctdiff.errors import message, refusal
from pctdiff.jobs.progress import Progress
from pctdiff.options import recipe
from pctdiff.options.combinations import check_columns, check_rule
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.page.bridge.options import OF_THE_RUN
from pctdiff.run import commands, paths, report_file, streams


class NamedFile(io.BytesIO):
    def __init__(self, name: str, content: bytes = b"") -> None:
        super().__init__(content)
        self.name = name


class Upload(NamedTuple):
    """It is read only when its turn comes."""

    name: str
    read: Callable[[], bytes]

    def open(self) -> NamedFile:
        return NamedFile(self.name, self.read())

    def output(self) -> NamedFile:
        return NamedFile(paths.target_for(self.name.replace("\\", "_"), Settings(), Path()).name)


class Done(NamedTuple):
    outcome: FileOutcome
    output: NamedFile | None


def settings_of(
    command: str, choices: Mapping[str, Any], limits: Sequence[Upload], **run: Any
) -> Comparisons:
    own = {key: value for key, value in deepcopy(choices).items() if key not in OF_THE_RUN}
    stored = recipe.checked({"version": recipe.VERSION, **own})
    for table in (stored, *stored.get("pairs", ())):
        if isinstance(name := table.get("limits"), str) and name.lower().endswith(recipe.TABLE_SUFFIXES):
            if not (limits and limits[0].name == PureWindowsPath(name).name):
                way_out = "Choose that file at “Table of limits”, under More options."
                raise refusal("no-file", f"The limits are in {name}.", way_out)
            table["limits"] = commands.load_limits(limits[0].open())
    pairs = recipe.for_match(stored, run) if command == "match" else recipe.for_annotate(stored, run)
    for pair in pairs:
        if command == "annotate":
            check_columns(pair)
        check_rule(pair)
    return pairs


def annotate(uploads: Sequence[Upload], pairs: Comparisons, progress: Progress) -> list[Done]:
    def advance(index: int, share: float) -> None:
        progress((index + share) / len(uploads))

    done = []
    for index, upload in enumerate(uploads):
        done.append(_annotate_one(upload, pairs, partial(advance, index)))
        gc.collect()  # a book is full of cycles, and the next file needs its room
    return done


def _annotate_one(upload: Upload, pairs: Comparisons, progress: Progress) -> Done:
    output = upload.output()
    try:
        with streams.reading(upload.name):
            return Done(commands.annotate_file(pairs, upload.open(), output, progress), output)
    except WorkbookError as error:
        fault = error.message
    except Exception as error:  # a fault of ours on one file must not cost the others
        fault = message("internal", f"{upload.name}: pctdiff failed on it ({error!r}).")
    return Done(FileOutcome(FileReport(upload.name, None, fault, ())), None)


def match(uploads: Sequence[Upload], values: Comparisons, progress: Progress) -> list[Done]:
    output = NamedFile("pairs.xlsx")
    values = [replace(value, output=output) for value in values]
    return [Done(commands.match_files([x.open() for x in uploads], values, progress)[1], output)]


def report(done: Sequence[Done]) -> NamedFile:
    file = NamedFile("report.xlsx")
    report_file.write(Settings(report=file), [one.outcome for one in done])
    return file
