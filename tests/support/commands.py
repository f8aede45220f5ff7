"""Two ways to run the command line. Both return a CompletedProcess with text streams."""

import contextlib
import io
import os
import signal
import subprocess
import sys
from unittest import mock

from pctdiff.cli import main


def cli(*arguments, cwd=".", **options):
    """Runs a command in this process, unless `env` or another option of subprocess.run calls for its own."""
    if options:
        return cli_process(*arguments, cwd=cwd, **options)
    argv = ["pctdiff", *map(str, arguments)]
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="") for _ in range(2))
    status = 0
    with (
        _signal_handlers_restored(),
        contextlib.chdir(cwd),
        mock.patch.multiple(sys, argv=argv, stdin=io.StringIO(), stdout=stdout, stderr=stderr),
    ):
        try:
            main.run()
        except SystemExit as ending:
            status = ending.code or 0
    return subprocess.CompletedProcess(argv, status, _written(stdout), _written(stderr))


def cli_process(*arguments, env=None, **options):
    """Runs a command in a process of its own, for tests of start-up, streams, signals and limits."""
    command = [sys.executable, "-m", "pctdiff", *map(str, arguments)]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {})
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=300, input="", env=environment, **options
    )


def _written(stream):
    return stream.detach().getvalue().decode()


@contextlib.contextmanager
def _signal_handlers_restored():
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) is not handler:
                signal.signal(number, handler)
