"""A progress bar that appears only on a terminal, and only once the work proves long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE_SECONDS = 0.7


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Yields the function that hears the share of the work that is done."""
    due = time.monotonic() + _PATIENCE_SECONDS if sys.stderr.isatty() else float("inf")
    bar: Progress | None = None

    def advance(share: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() > due:
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True)
            bar.add_task(title, total=1)
            bar.start()
        if bar is not None:
            bar.update(bar.task_ids[0], completed=share)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()
