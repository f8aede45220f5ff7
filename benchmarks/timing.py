"""Times whole processes. Needs a POSIX system."""

import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float
    status: int  # negative for one that was stopped

    def __str__(self) -> str:
        stopped = "stopped at " if self.status < 0 else ""
        return f"{stopped}{self.seconds:.2f} s | {self.processor_seconds:.2f} s | {self.megabytes:.0f} MB"


def measure(
    command: list[object], patience: float, most_megabytes: int | None = None, folder: Path | None = None
) -> Cost:
    """Returns the cost of one run, which is stopped after `patience` seconds.

    A child's peak memory starts from its parent's, so call this from a small process.
    """

    def cap() -> None:
        if most_megabytes:
            resource.setrlimit(resource.RLIMIT_AS, (most_megabytes << 20,) * 2)

    quiet = subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=quiet, stderr=quiet, preexec_fn=cap, cwd=folder
    )
    timer = threading.Timer(patience, process.kill)
    timer.start()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, process.returncode)


def fastest(costs: Sequence[Cost]) -> Cost:
    """Returns the fastest run, with the most memory of any. On a shared machine, noise only adds time."""
    best = min(costs, key=lambda cost: cost.seconds)
    return replace(best, megabytes=max(cost.megabytes for cost in costs))


def in_turns(commands: list[list[object]], rounds: int, patience: float) -> list[Cost]:
    """Returns the fastest run of each command. They take turns, to share any noise."""
    runs = [[measure(command, patience) for command in commands] for _ in range(rounds)]
    best = []
    for command, costs in zip(commands, zip(*runs, strict=True), strict=True):
        highest_status = 1 if "--limit" in command else 0  # with a limit, rows may fail
        if any(cost.status > highest_status for cost in costs):
            sys.exit(f"{command} failed")
        best.append(fastest(costs))
    return best
