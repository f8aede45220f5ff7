"""Settles, before any work, what a run reads and where each thing that it writes goes."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pctdiff.errors import Message, WorkbookError
from pctdiff.options.settings import Settings
from pctdiff.run import claims, paths, report_file
from pctdiff.run.claims import Claims, OptionFiles
from pctdiff.sources.kinds import CONVERTED_SUFFIXES


class Task(NamedTuple):
    """A task is one input and the place of its result."""

    source: Any
    target: Any
    refusal: Message | None = None
    is_named: bool = True  # and not just found in a folder or by a wildcard


class Work(NamedTuple):
    """The work is the tasks of a run over paths."""

    tasks: list[Task]
    is_batch: bool
    folder: Path | None  # for the outputs


def check_single(sources: Sequence[Any], target: Any, settings: Settings, option_files: OptionFiles) -> None:
    """Refuses a run with one result if that result, or the report, would replace a file of the run."""
    run_claims = _claims_of(sources, option_files)
    if not settings.in_place:
        run_claims.claim_output(target)
    report_file.check(settings, run_claims)


def plan_work(specs: Sequence[str], settings: Settings, option_files: OptionFiles, is_refresh: bool) -> Work:
    """Returns a task for each input. One whose result would replace a file of the run has a refusal."""
    aside = [settings.report, option_files.recipe, *option_files.limits]
    listing = paths.list_inputs(specs, aside, is_refresh)
    folder = paths.output_folder(settings.output, listing)
    named = {Path(spec) for spec in specs}
    tasks = [
        Task(path, paths.target_for(path, settings, folder), refusal, path in named)
        for path, refusal in listing.inputs
    ]

    run_claims = _claims_of([task.source for task in tasks], option_files)
    run_claims.protect(_not_renewed(listing.passed_over, tasks, settings.report), claims.PASSED_OVER)
    if not settings.in_place:
        tasks = _with_outputs_claimed(tasks, run_claims)
    run_claims.protect([folder], "the folder of the outputs")
    report_file.check(settings, run_claims, folder)
    return Work(tasks, listing.is_batch, folder)


def _claims_of(sources: Sequence[Any], option_files: OptionFiles) -> Claims:
    run_claims = Claims()
    run_claims.protect(sources, claims.INPUT)
    run_claims.protect(option_files.limits, claims.LIMITS)
    run_claims.protect([option_files.recipe], claims.RECIPE)
    return run_claims


def _not_renewed(passed_over: Sequence[Path], tasks: Sequence[Task], report: Any) -> list[Path]:
    """Returns the passed-over files but those that an earlier run wrote where this one writes again.

    That the file in the report's place is an earlier report is checked with the report.
    """
    renewed = set()
    for task in tasks:
        if isinstance(task.target, Path) and task.target.name == paths.output_name(task.source):
            renewed.add(_entry(task.target))
    old_report = claims.stored_identity(report)

    def is_renewed(path: Path) -> bool:
        if old_report and claims.stored_identity(path) == old_report:
            return True
        return _entry(path) in renewed or _entry(Path(os.path.realpath(path))) in renewed

    return [path for path in passed_over if not is_renewed(path)]


def _entry(path: Path) -> str:
    """Returns the key of a name in its folder. A symlink has its own, and not that of its file."""
    return claims.folded(str(Path(os.path.realpath(path.parent), path.name)))


def _with_outputs_claimed(tasks: Sequence[Task], run_claims: Claims) -> list[Task]:
    """Returns the tasks, with a refusal for each whose target has another use."""
    checked = {task.source: task for task in tasks}
    # Of q.xls and the q.xlsx that was saved from it, the one that keeps its formulas gets the output.
    for task in sorted(tasks, key=lambda task: task.source.suffix.lower() in CONVERTED_SUFFIXES):
        if task.refusal:
            continue
        try:
            run_claims.claim_output(task.target, task.source)
        except WorkbookError as error:
            checked[task.source] = task._replace(refusal=error.message.at(task.source))
    return list(checked.values())
