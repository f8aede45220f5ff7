"""Turns the pieces of sheets that are read into a share of the whole job."""

import sys
from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]  # hears the share of the work that is done


class Meter:
    """Adds up the work that is done, and tells a listener its share after each piece."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._done = 0
        self._total = sys.maxsize  # the work's size is not known yet

    def expect(self, size: int) -> None:
        """Starts again from nothing, now that the size of all the work is known."""
        self._done = 0
        self._total = size or 1

    def advance(self, size: int) -> None:
        """Counts one more piece as done."""
        self._done += size
        if self._progress:
            self._progress(min(self._done / self._total, 1.0))

    def finish(self) -> None:
        """Reports that all is done."""
        self.advance(self._total)
