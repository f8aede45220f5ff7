"""Gathers the commands, and turns a refusal into a message and exit status 2."""

import gc
import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from pctdiff.cli.options import GroupedHelp
from pctdiff.cli.terminal import show, tell
from pctdiff.errors import WorkbookError

# Each is a module here, with a function of its own name or, for one with commands of its own, an `app`.
COMMANDS = ("calc", "inspect", "annotate", "refresh", "match", "diff", "embed", "page", "template", "addin")
_WITH_FEW_OPTIONS = ("calc", "page")


def app_with(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    """Returns the application with these commands."""
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for name in commands:
        module = vars(import_module(f"pctdiff.cli.{name}"))
        if "app" in module:
            app.add_typer(module["app"], name=name)
        else:
            command_class = None if name in _WITH_FEW_OPTIONS else GroupedHelp
            app.command(cls=command_class, context_settings=module.get("SETTINGS"))(module[name])
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"pctdiff {version('pctdiff')}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, help="Show the version.")


def _root(version: Annotated[bool, _VERSION] = False) -> None:
    """Compare two numbers correctly, in a cell or across whole workbooks.

    \b
    Two numbers
      pctdiff calc 90 110
    Lab duplicates
      pctdiff annotate duplicates.xlsx -a First -b Second --limit 20
    Spike recoveries
      pctdiff annotate lab.xlsx -a Sample -b Spiked --added Spike --low 75 --high 125
    Budget against actual
      pctdiff annotate budget.xlsx -a Budget -b Actual --preset variance --limit 10
    Each month against the one before
      pctdiff annotate sales.csv -b Sales --lag 1 --group Region
    Suppliers' quotes
      pctdiff match a.csv b.csv --key Part --value Price -o quotes.xlsx
    Two versions of a workbook
      pctdiff diff old.xlsx new.xlsx
    Not sure what to compare
      pctdiff inspect data.xlsx
    """


def _exit_on_signal(number: int, _frame: object) -> None:
    """Ends through an exception, so that temporary files are removed, as they are after Ctrl-C."""
    if number != signal.SIGTERM:
        # A closing terminal and its shell each send a hang-up, and the second must not cut the tidying short.
        signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)


def _handle_signals() -> None:
    signal.signal(signal.SIGTERM, _exit_on_signal)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as nohup asks
        signal.signal(signal.SIGHUP, _exit_on_signal)


def _needed_commands(arguments: Sequence[str]) -> Sequence[str]:
    """Returns the command that the arguments name, or else all. Each costs time to import and set up."""
    if arguments and arguments[0] in COMMANDS:
        return [arguments[0]]
    return COMMANDS


def run() -> None:
    """Runs the command line, and ends the process with its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows pipe cannot take every character
    _handle_signals()
    # Modules and rows make many objects and few cycles. To look for those as seldom as this, and not at all
    # at the exit, saves 7% of a run on 100,000 rows and 17% on a small file.
    gc.set_threshold(100_000)
    try:
        app = app_with(_needed_commands(sys.argv[1:]))
        app(prog_name="pctdiff", windows_expand_args=False)
    except WorkbookError as error:
        tell(f"pctdiff: {error}")
        sys.exit(2)
    except OSError as error:
        tell(f"pctdiff: {error.filename or 'a file'}: {error.strerror}. Check the path and its permissions.")
        sys.exit(2)
    finally:
        gc.freeze()
