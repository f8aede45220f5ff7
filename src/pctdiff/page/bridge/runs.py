"""Makes the runs that the page has planned, on files in memory."""

import gc
import io
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from pctdiff.errors import message, refusal
from pctdiff.jobs.progress import Progress
from pctdiff.options import recipe
from pctdiff.options.settings import Settings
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
        with streams.reading(self.name):
            return NamedFile(self.name, self.read())

    @property
    def path(self) -> Path:
        """Returns its name as a path with no folder."""
        return Path(self.name.replace("\\", "_"))


@dataclass(frozen=True)
class Run:
    """A run is one command on its files. Its choices are the keys of a recipe."""

    command: str
    uploads: Sequence[Upload]
    choices: Mapping[str, Any] = field(default_factory=dict)
    header_rows: Sequence[int | None] | None = None  # for each of several tables
    obstacle: str | None = None  # why the page knows that it cannot be made

    @property
    def offered_choices(self) -> dict[str, Any]:
        """Returns a copy of the choices, without the paths and the like that a recipe may have brought."""
        return {key: value for key, value in deepcopy(self.choices).items() if key not in OF_THE_RUN}

    @property
    def output_name(self) -> str:
        if self.command != "match":
            return paths.output_name(self.uploads[0].path)
        is_of_one_file = len({upload.name for upload in self.uploads}) == 1
        return f"{self.uploads[0].path.stem}.pairs.xlsx" if is_of_one_file else "pairs.xlsx"


class Done(NamedTuple):
    """This is what came of one run. One that was refused has no output."""

    outcome: FileOutcome
    output: NamedFile | None


class Runner:
    """A runner makes runs with one file of limits, and with the options that the page settles itself."""

    def __init__(self, limits: Sequence[Upload], **run_options: Any) -> None:
        self._limits = limits
        self._run_options = run_options

    def make(self, runs: Sequence[Run], progress: Progress) -> list[Done]:
        """Makes each run, and returns what came of each. One that fails does not stop the others."""
        tasks = [_task(run) for run in runs]
        run_of = {task.target: run for task, run in zip(tasks, runs, strict=True)}

        def make_one(_: Upload, output: NamedFile, advance: Progress | None) -> FileOutcome:
            return self._make_one(run_of[output], output, advance)

        outcomes = attempts.in_turn(tasks, make_one, progress)
        gc.collect()  # the report and the download need room too
        return [
            Done(outcome, None if outcome.report.error else task.target)
            for task, outcome in zip(tasks, outcomes, strict=True)
        ]

    def _make_one(self, run: Run, output: NamedFile, progress: Progress | None) -> FileOutcome:
        gc.collect()  # the last file's book is full of cycles, and this one needs its room
        stored = recipe.checked({"version": recipe.VERSION, **run.offered_choices})
        command = {"annotate": self._annotate, "refresh": self._refresh, "match": self._match}[run.command]
        return command(run, stored, output, progress)

    def _annotate(
        self, run: Run, stored: dict[str, Any], output: NamedFile, progress: Progress | None
    ) -> FileOutcome:
        comparisons = preparing.prepare("annotate", stored, dict(self._run_options), locate=self._locate)
        return commands.annotate_file(comparisons, run.uploads[0].open(), output, progress)

    def _refresh(
        self, run: Run, changes: dict[str, Any], output: NamedFile, progress: Progress | None
    ) -> FileOutcome:
        preparing.load_limits({}, changes, self._locate)
        changes |= self._run_options
        return commands.refresh_file(changes, (), run.uploads[0].open(), output, progress)

    def _match(
        self, run: Run, stored: dict[str, Any], output: NamedFile, progress: Progress | None
    ) -> FileOutcome:
        given = {**self._run_options, "header_rows": run.header_rows}
        comparisons = preparing.prepare("match", stored, given, len(run.uploads), self._locate)
        comparisons = [replace(comparison, output=output) for comparison in comparisons]
        _, outcome = commands.match_files([upload.open() for upload in run.uploads], comparisons, progress)
        return outcome

    def _locate(self, name: str) -> NamedFile:
        """Returns the file of limits that the choices name, if the user has given it."""
        if not (self._limits and self._limits[0].name == PureWindowsPath(name).name):
            raise refusal("no-file", f"The limits are in {name}.", "Add that file.")
        return self._limits[0].open()


def _task(run: Run) -> Task:
    obstacle = message("refused", run.obstacle).at(run.uploads[0].name) if run.obstacle else None
    return Task(run.uploads[0], NamedFile(run.output_name), obstacle)


def report(results: Sequence[Done]) -> NamedFile:
    """Returns the report over all runs."""
    file = NamedFile("report.xlsx")
    report_file.write(Settings(report=file), [done.outcome for done in results])
    return file
