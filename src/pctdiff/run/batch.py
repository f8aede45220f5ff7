"""Does one job on whatever was given: paths and folders, a file object, or a live worksheet."""

import os
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from pctdiff.errors import WorkbookError, refusal
from pctdiff.jobs.progress import Progress
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.report import Report
from pctdiff.run import commands, files, paths, planning, pool, report_file, streams
from pctdiff.run.attempts import FileJob
from pctdiff.run.claims import OptionFiles
from pctdiff.run.planning import Task
from pctdiff.sources.source import Source


class Job(NamedTuple):
    """A job says what `annotate` or `refresh` does with each kind of source."""

    on_file: FileJob
    comparisons_of: Callable[[Source], Comparisons]  # for a live worksheet
    changed: Collection[str] | None = None  # the options that a refresh was given

    @property
    def is_refresh(self) -> bool:
        return self.changed is not None


def run(
    source: Any, settings: Settings, job: Job, option_files: OptionFiles, progress: Progress | None
) -> Report:
    """Does the job, writes the report if one was asked for, and returns what was done."""
    if isinstance(source, str | os.PathLike | list | tuple):
        return _on_paths(source, settings, job, option_files, progress)
    if streams.is_file_object(source):
        target = paths.target_for(source, settings)
        planning.check_single([source], target, settings, option_files)
        outcome = job.on_file(source, target, progress)
    else:
        planning.check_single([], None, settings, option_files)
        outcome = commands.edit_worksheet(source, settings, job.comparisons_of, progress, job.changed)
    report_file.write(settings, [outcome])
    return Report((outcome.report,))


def as_paths(source: Any) -> list[str]:
    """Returns one path or a list of them as a list of strings."""
    given = source if isinstance(source, list | tuple) else [source]
    if any(streams.is_file_object(path) for path in given):
        raise refusal("bad-option", "a list of inputs holds paths.", "Give file objects one at a time.")
    return [os.fspath(path) for path in given]


def _on_paths(
    source: Any, settings: Settings, job: Job, option_files: OptionFiles, progress: Progress | None
) -> Report:
    work = planning.plan_work(as_paths(source), settings, option_files, job.is_refresh)
    with files.new_folder(None if settings.dry_run else work.folder):
        if work.is_batch or isinstance(source, list | tuple):
            outcomes = pool.run(work.tasks, job.on_file, settings.jobs, progress)
            outcomes = _without_bystanders(work.tasks, outcomes)
        else:
            outcomes = [_done_or_raised(work.tasks[0], job, progress)]
        report_file.write(settings, outcomes)
    return Report(tuple(outcome.report for outcome in outcomes))


def _done_or_raised(task: Task, job: Job, progress: Progress | None) -> FileOutcome:
    if task.refusal:
        raise WorkbookError(task.refusal)
    return job.on_file(task.source, task.target, progress)


def _without_bystanders(tasks: Sequence[Task], outcomes: list[FileOutcome]) -> list[FileOutcome]:
    """Returns the outcomes but those of a folder's unannotated workbooks, unless there are no others."""
    meant = []
    for task, outcome in zip(tasks, outcomes, strict=True):
        error = outcome.report.error
        if task.is_named or error is None or error.code != "not-annotated":
            meant.append(outcome)
    return meant or outcomes
