"""The loop over files, which carries on past a bad one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from pctdiff.errors import Message, WorkbookError, message
from pctdiff.jobs.progress import Progress
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.report import FileReport
from pctdiff.run.planning import Task
from pctdiff.run.streams import name_of

FileJob: TypeAlias = Callable[[Any, Any, Progress | None], FileOutcome]  # from a source to a target


class _ListenerRaised(BaseException):
    """Carries an exception of the progress listener, which cancels the run, past the catch of each file."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def in_turn(tasks: Sequence[Task], job: FileJob, progress: Progress | None) -> list[FileOutcome]:
    """Does the tasks one after another, and returns the outcome of each."""

    def advance(tasks_done: int, share: float) -> None:
        try:
            if progress:
                progress((tasks_done + share) / len(tasks))
        except Exception as error:
            raise _ListenerRaised(error) from None

    try:
        return [attempt(task, job, partial(advance, index)) for index, task in enumerate(tasks)]
    except _ListenerRaised as raised:
        raise raised.error from None


def attempt(task: Task, job: FileJob, progress: Progress) -> FileOutcome:
    """Does one task, and returns its outcome. Whatever goes wrong becomes that file's error."""
    if task.refusal:
        return refused(task, task.refusal)
    try:
        return job(task.source, task.target, progress)
    except WorkbookError as error:
        return refused(task, error.message)
    except Exception as error:  # a fault of ours on one file must not cost the others
        fault = message("internal", f"pctdiff failed on it ({error!r}).")
        return refused(task, fault.at(name_of(task.source)))


def refused(task: Task, reason: Message) -> FileOutcome:
    """Returns the outcome of a task that was not done."""
    return FileOutcome(FileReport(name_of(task.source), None, reason, ()))
