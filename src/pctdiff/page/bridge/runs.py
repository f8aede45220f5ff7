"""Runs the page's choices, which are a recipe, on files in memory."""

import gc
import io
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from pctdiff.errors import refusal
from pctdiff.jobs.progress import Progress
from pctdiff.options import recipe
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.page.bridge.options import OF_THE_RUN
from pctdiff.run import attempts, commands, paths, preparing, report_file, streams
from pctdiff.run.planning import Task


class NamedFile(io.BytesIO):
    """This is a file in memory, with the name that the user knows it by."""

    def __init__(self, name: str, content: bytes = b"") -> None:
        super().__init__(content)
        self.name = name


class Upload(NamedTuple):
    """An upload is a file that the user chose. It is read only when its turn comes."""

    name: str
    read: Callable[[], bytes]

    def open(self) -> NamedFile:
        """Returns the file, with its content."""
        return NamedFile(self.name, self.read())

    def output(self) -> NamedFile:
        """Returns an empty file with the name of this one's result."""
        return NamedFile(paths.output_name(Path(self.name.replace("\\", "_"))))


class Done(NamedTuple):
    """This is what came of one file. A file that was refused has no output."""

    outcome: FileOutcome
    output: NamedFile | None


def comparisons_of(
    command: str,
    choices: Mapping[str, Any],
    run_options: dict[str, Any],
    file_count: int,
    limits: Sequence[Upload],
) -> Comparisons:
    """Returns the checked comparisons of the choices. The page settles the options of the run itself."""

    def locate(name: str) -> NamedFile:
        if not (limits and limits[0].name == PureWindowsPath(name).name):
            way_out = "Choose that file at “Table of limits”, under More options."
            raise refusal("no-file", f"The limits are in {name}.", way_out)
        return limits[0].open()

    offered = {key: value for key, value in deepcopy(choices).items() if key not in OF_THE_RUN}
    stored = recipe.checked({"version": recipe.VERSION, **offered})
    return preparing.prepare(command, stored, run_options, file_count, locate)


def annotate(uploads: Sequence[Upload], comparisons: Comparisons, progress: Progress) -> list[Done]:
    """Annotates each file, and returns what came of each."""

    def annotate_upload(upload: Upload, output: NamedFile, advance: Progress | None) -> FileOutcome:
        gc.collect()  # the last file's book is full of cycles, and this one needs its room
        with streams.reading(upload.name):
            return commands.annotate_file(comparisons, upload.open(), output, advance)

    tasks = [Task(upload, upload.output()) for upload in uploads]
    outcomes = attempts.in_turn(tasks, annotate_upload, progress)
    gc.collect()  # the report and the download need room too
    return [
        Done(outcome, None if outcome.report.error else task.target)
        for task, outcome in zip(tasks, outcomes, strict=True)
    ]


def match(uploads: Sequence[Upload], comparisons: Comparisons, progress: Progress) -> list[Done]:
    """Pairs the rows of the files, and returns what came of that as the one item of a list."""
    output = NamedFile("pairs.xlsx")
    comparisons = [replace(comparison, output=output) for comparison in comparisons]
    _, outcome = commands.match_files([upload.open() for upload in uploads], comparisons, progress)
    return [Done(outcome, output)]


def report(results: Sequence[Done]) -> NamedFile:
    """Returns the report over all files."""
    file = NamedFile("report.xlsx")
    report_file.write(Settings(report=file), [done.outcome for done in results])
    return file
