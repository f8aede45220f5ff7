"""A real spreadsheet engine: one headless LibreOffice for each process, since it takes seconds to start."""

import atexit
import functools
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

from support import require
from support.calc_user import scratch_user

_running = ExitStack()
atexit.register(_running.close)


def soffice():
    program = shutil.which("soffice")
    require(program, "LibreOffice (soffice) is not installed")
    return program


def recalculate(paths, folder, to="xlsx"):
    """Opens, recalculates and saves each workbook into `folder`, and returns the new paths."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    return [edit(path, [], Path(folder, f"{Path(path).stem}.{to}")) for path in paths]


def edit(path, steps, output, recalculate=True):
    """Takes the steps of `support.edits` in a workbook, and returns `output`, whose suffix is its format."""
    user, ask = _calc()
    # LibreOffice runs as a user who may not enter pytest's folder, and edits nothing that is read-only.
    source = shutil.copyfile(path, user.home / Path(path).name)
    source.chmod(0o666)
    saved = user.home / f"saved as{Path(output).suffix}"
    try:
        ask("edit", path=str(source), steps=steps, output=str(saved), recalculate=recalculate)
    except BaseException:  # it has ended, so the next test gets a new one
        _calc.cache_clear()
        raise
    finally:
        source.unlink()
    shutil.copyfile(saved, output)
    return Path(output)


def pdf_text(path):
    """Returns the text of a PDF as it is laid out, with a form feed after each page."""
    require(shutil.which("pdftotext"), "poppler (pdftotext) is not installed")
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)


@functools.cache
def _calc():
    user = _running.enter_context(scratch_user())
    return user, _running.enter_context(user.calc())
