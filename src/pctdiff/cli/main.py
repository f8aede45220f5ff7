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
COMMANDS = ("calc", "inspect", "annotate", "refresh", "match", "embed", "page", "template", "addin")
_WITH_FEW_OPTIONS = ("calc", "page")


def app_with(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for name in commands:
        module = vars(import_module(f"pctdiff.cli.{name}"))
        if "app" in module:
            app.add_typer(module["app"], name=name)
        else:
            kind = None if name in _WITH_FEW_OPTIONS else GroupedHelp
            app.command(cls=kind, context_settings=module.get("SETTINGS"))(module[name])
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"pctdiff {version('pctdiff')}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, help="Show the version.")


def _root(version: Annotated[bool, _VERSION] = False) -> None:
    """Compare two numbers correctly, in a cell or across whole workbooks."""


def _exit_on_signal(number: int, _frame: object) -> None:
    """Ends through an exception, so that temporary files are removed, as they are after Ctrl-C."""
    if number != signal.SIGTERM:
        # A closing terminal and its shell each send a hang-up, and the second must not cut the tidying short.
        signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows pipe cannot take every character
    signal.signal(signal.SIGTERM, _exit_on_signal)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as nohup asks
        signal.signal(signal.SIGHUP, _exit_on_signal)
    gc.set_threshold(100_000)  # rows make many objects and few cycles
    sys.setswitchinterval(2e-5)  # the thread that packs would wait 5 ms for each of its short turns
    bytes(2 << 20)  # once glibc has freed a large block, it keeps memory between batches of rows
    if sys.argv[1:2] != ["addin"]:
        # openpyxl loads these if it finds them, which doubles its start-up. No command needs them.
        for unused in ("numpy", "PIL", "lxml"):
            sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
    try:
        app = app_with([x for x in COMMANDS if x in sys.argv[1:2]] or COMMANDS)  # the others cost time
        app(prog_name="pctdiff", windows_expand_args=False)
    except WorkbookError as error:
        tell(f"pctdiff: {error}")
        sys.exit(2)
    except OSError as error:
        tell(f"pctdiff: {error.filename or 'a file'}: {error.strerror}. Check the path and its permissions.")
        sys.exit(2)
    finally:
        gc.freeze()  # nothing is worth collecting on the way out
