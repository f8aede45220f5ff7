"""Runs many files, in parallel processes, and carries on past a bad one."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from pctdiff.errors import Message, WorkbookError, message, refusal
from pctdiff.jobs.progress import Progress
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.report import FileReport
from pctdiff.run.planning import Task

Job: TypeAlias = Callable[[Any, Any, Progress | None], FileOutcome]  # from a source to a target
_WINDOWS_MOST_WORKERS = 61


class _Cancelled(BaseException):
    pass


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(tasks: Sequence[Task], job: Job, jobs: int | None, listener: Progress | None) -> list[FileOutcome]:
    progress = listener or (lambda share: None)
    if (workers := min(jobs or 1, len(tasks), _WINDOWS_MOST_WORKERS)) > 1:
        return _in_parallel(tasks, job, workers, progress)

    def overall(done: int, share: float) -> None:
        progress((done + share) / len(tasks))

    return [_attempt(task, job, partial(overall, done)) for done, task in enumerate(tasks)]


def _attempt(task: Task, job: Job, progress: Progress) -> FileOutcome:
    if task.refusal:
        return _refused(task, task.refusal)
    try:
        return job(task.source, task.target, progress)
    except WorkbookError as error:
        return _refused(task, error.message)


def _refused(task: Task, why: Message) -> FileOutcome:
    return FileOutcome(FileReport(str(task.source), None, why, ()))


@contextmanager
def made(folder: Path | None) -> Iterator[None]:
    """The output folder, which goes again if nothing was put in it."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()] if folder else []
    try:
        for path in reversed(missing):
            path.mkdir()
    except OSError as error:
        cause = f"{folder}: the folder cannot be made: {error.strerror}."
        raise refusal("unwritable", cause, "Choose another.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            for path in missing:
                path.rmdir()


def _in_parallel(tasks: Sequence[Task], job: Job, workers: int, progress: Progress) -> list[FileOutcome]:
    import multiprocessing
    from concurrent.futures import as_completed
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    stop = multiprocessing.RawValue("b", 0)  # no lock, which a killed worker could take with it
    pool = ProcessPoolExecutor(workers, initializer=_Worker.start, initargs=(stop,))
    try:
        futures = [pool.submit(_Worker.attempt, task, job) for task in tasks]
        for done, _ in enumerate(as_completed(futures), 1):
            progress(done / len(tasks))
    finally:
        stop.value = 1
        pool.shutdown(cancel_futures=True)
    cause = "its process was ended, perhaps for lack of memory."
    lost = message("too-large", cause, "Run again with --jobs 1.")
    return [
        _refused(task, lost.at(task.source))
        if isinstance(future.exception(), BrokenProcessPool | _Cancelled)
        else future.result()
        for task, future in zip(tasks, futures, strict=True)
    ]


class _Worker:
    """A worker is told to stop rather than killed, so that it removes its temporary file."""

    stop: Any = None
    busy = threading.Lock()

    @classmethod
    def start(cls, stop: Any) -> None:
        cls.stop = stop
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, cls._on_signal)
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as nohup asks
            signal.signal(signal.SIGHUP, cls._on_signal)
        threading.Thread(target=cls._outlive_no_parent, daemon=True).start()

    @classmethod
    def attempt(cls, task: Task, job: Job) -> FileOutcome:
        with cls.busy:
            cls._check(0)
            return _attempt(task, job, cls._check)

    @classmethod
    def _on_signal(cls, _number: int, _frame: object) -> None:
        threading.Thread(target=cls._leave).start()

    @classmethod
    def _check(cls, share: float) -> None:
        if cls.stop.value:
            raise _Cancelled

    @classmethod
    def _outlive_no_parent(cls) -> None:
        import multiprocessing

        if parent := multiprocessing.parent_process():
            parent.join()
            cls._leave()

    @classmethod
    def _leave(cls) -> None:
        cls.stop.value = 1
        with cls.busy:
            os._exit(1)
