"""One job on whatever was given: a file object, paths and folders, or a live worksheet."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from pctdiff.errors import WorkbookError, refusal
from pctdiff.jobs.progress import Progress
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.report import Report
from pctdiff.run import commands, paths, planning, pool, report_file, streams
from pctdiff.run.planning import OptionFiles
from pctdiff.sources.source import Source


class Job(NamedTuple):
    on_file: pool.Job
    pairs_of: Callable[[Source], Comparisons]  # for a live worksheet
    is_refresh: bool = False


def run(
    source: Any, settings: Settings, job: Job, option_files: OptionFiles, progress: Progress | None
) -> Report:
    if isinstance(source, str | os.PathLike | list | tuple):
        return _on_paths(source, settings, job, option_files, progress)
    if streams.is_file_object(source):
        target = paths.target_for(source, settings)
        planning.check_single([source], target, settings, option_files)
        outcome = job.on_file(source, target, progress)
    else:
        planning.check_single([], None, settings, option_files)
        outcome = commands.edit_worksheet(source, settings, job.pairs_of, progress)
    report_file.write(settings, [outcome])
    return Report((outcome.report,))


def as_paths(source: Any) -> list[str]:
    given = source if isinstance(source, list | tuple) else [source]
    if any(map(streams.is_file_object, given)):
        raise refusal("bad-option", "a list of inputs holds paths.", "Give file objects one at a time.")
    return list(map(os.fspath, given))


def _on_paths(
    source: Any, settings: Settings, job: Job, option_files: OptionFiles, progress: Progress | None
) -> Report:
    work = planning.plan_work(as_paths(source), settings, option_files, job.is_refresh)
    with pool.made(None if settings.dry_run else work.folder):
        outcomes = pool.run(work.tasks, job.on_file, settings.jobs, progress)
        meant = [
            x for task, x in zip(work.tasks, outcomes, strict=True) if task.is_named or not _is_bystander(x)
        ]
        outcomes = meant or outcomes
        if not (isinstance(source, list | tuple) or work.is_batch) and outcomes[0].report.error:
            raise WorkbookError(outcomes[0].report.error)
        report_file.write(settings, outcomes)
    return Report(tuple(outcome.report for outcome in outcomes))


def _is_bystander(outcome: FileOutcome) -> bool:
    return outcome.report.error is not None and outcome.report.error.code == "not-annotated"
