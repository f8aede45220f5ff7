"""Does many files at a time, each in a process of its own."""

import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import Any

from pctdiff.errors import message
from pctdiff.jobs.progress import Progress
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.run import attempts
from pctdiff.run.attempts import FileJob
from pctdiff.run.planning import Task

_WINDOWS_MOST_WORKERS = 61
_LOST = message("too-large", "its process was ended, perhaps for lack of memory.", "Run again with --jobs 1.")


class _Cancelled(BaseException):
    """Ends a worker's task once the run has been told to stop."""


def all_cores() -> int:
    """Returns the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run(
    tasks: Sequence[Task], job: FileJob, jobs: int | None, progress: Progress | None
) -> list[FileOutcome]:
    """Does up to `jobs` tasks at a time, and returns their outcomes in the tasks' order."""
    workers = min(jobs or 1, len(tasks), _WINDOWS_MOST_WORKERS)
    if workers > 1:
        return _in_parallel(tasks, job, workers, progress)
    return attempts.in_turn(tasks, job, progress)


def _in_parallel(
    tasks: Sequence[Task], job: FileJob, workers: int, progress: Progress | None
) -> list[FileOutcome]:
    # The page's Python has no processes.
    import multiprocessing
    from concurrent.futures import as_completed
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    stop = multiprocessing.RawValue("b", 0)  # no lock, which a killed worker could take with it
    pool = ProcessPoolExecutor(workers, initializer=_Worker.start, initargs=(stop,))
    try:
        futures = [pool.submit(_Worker.attempt, task, job) for task in tasks]
        for tasks_done, _ in enumerate(as_completed(futures), 1):
            if progress:
                progress(tasks_done / len(tasks))
    finally:
        stop.value = 1
        pool.shutdown(cancel_futures=True)

    outcomes = []
    for task, future in zip(tasks, futures, strict=True):
        if isinstance(future.exception(), BrokenProcessPool | _Cancelled):
            outcomes.append(attempts.refused(task, _LOST.at(task.source)))
        else:
            outcomes.append(future.result())
    return outcomes


class _Worker:
    """A worker is told to stop rather than killed, so that it removes its temporary file."""

    stop: Any = None  # the flag that all processes of the run share
    busy = threading.Lock()

    @classmethod
    def start(cls, stop: Any) -> None:
        """Sets a new process up to end tidily on a signal, or when its parent is gone."""
        cls.stop = stop
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets Ctrl-C too, and sets the flag
        signal.signal(signal.SIGTERM, cls._on_signal)
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as nohup asks
            signal.signal(signal.SIGHUP, cls._on_signal)
        threading.Thread(target=cls._leave_after_parent, daemon=True).start()

    @classmethod
    def attempt(cls, task: Task, job: FileJob) -> FileOutcome:
        """Does one task, and looks at the flag whenever that makes progress."""
        with cls.busy:
            cls._cancel_if_stopped(0)
            return attempts.attempt(task, job, cls._cancel_if_stopped)

    @classmethod
    def _cancel_if_stopped(cls, _share: float) -> None:
        if cls.stop.value:
            raise _Cancelled

    @classmethod
    def _on_signal(cls, _number: int, _frame: object) -> None:
        # The interrupted thread may hold the lock, so another must wait for it.
        threading.Thread(target=cls._leave).start()

    @classmethod
    def _leave_after_parent(cls) -> None:
        import multiprocessing

        parent = multiprocessing.parent_process()
        if parent:
            parent.join()
            cls._leave()

    @classmethod
    def _leave(cls) -> None:
        """Stops the run, and ends this process once its task has tidied up."""
        cls.stop.value = 1
        with cls.busy:
            os._exit(1)
