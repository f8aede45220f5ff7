"""Tries each link from the add-in to the core, the way Excel will."""

import ctypes
import struct
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

from pyopenvba.exceptions import PyOpenVBAError  # type: ignore[import-untyped]

from pctdiff.addin.excel import xlam
from pctdiff.addin.excel.launch import ARGUMENTS, FLAGS, SERVER, VARIABLE, Launch, dll_name, reinstall_xlwings
from pctdiff.addin.links import Link
from pctdiff.errors import WorkbookError
from pctdiff.functions import worksheet
from pctdiff.functions.catalog import FUNCTIONS

_INSTALL = "Close Excel and run: pctdiff addin install"
_IMPORT_SECONDS = 60


def check_installed(path: Path) -> list[Link]:
    """Returns the state of each link from an installed add-in on, as far as they can be tried."""
    if not path.is_file():
        return [Link("add-in", False, f"{path} does not exist", _INSTALL)]
    try:
        stored_launch = xlam.read_launch(path)
        is_current = xlam.is_current(path)
    except (OSError, KeyError, BadZipFile, ZlibError, WorkbookError, PyOpenVBAError) as error:
        return [Link("add-in", False, f"{path} cannot be read: {error}", _INSTALL)]
    if not is_current:
        return [Link("add-in", False, f"{path} was made by another version of pctdiff", _INSTALL)]
    add_in = Link("add-in", True, str(path))
    launch = stored_launch.in_effect()
    if not launch.python:
        cause = f"the add-in was built on another system, and {VARIABLE} is not set"
        return [add_in, Link("interpreter", False, cause, _INSTALL)]
    return [add_in, *check_launch(launch)]


def check_launch(launch: Launch) -> list[Link]:
    """Returns the state of the interpreter and the DLL, and of a trial call if those two work."""
    links = [_interpreter(launch.python), _dll(launch)]
    return [*links, _call(launch)] if all(link.ok for link in links) else links


def _interpreter(python: str) -> Link:
    if not Path(python).is_file():
        return Link("interpreter", False, f"{python} does not exist", _INSTALL)
    # Without pywin32, xlwings imports but has no server.
    command = [python, *FLAGS, "-X", "utf8", "-c", f"import {SERVER}, xlwings.com_server"]
    try:
        status, output = _run(command)
    except (OSError, subprocess.TimeoutExpired) as error:
        return Link("interpreter", False, f"{python} does not run: {error}", _INSTALL)
    if status == 0:
        return Link("interpreter", True, python)
    cause = _last_line(output) or f"exit status {status}"
    mend = (
        "Install pctdiff again in that Python with pip (PYTHONPATH is ignored), then: pctdiff addin install"
    )
    return Link("interpreter", False, f"{python} cannot load the functions: {cause}", mend)


def _run(command: list[str]) -> tuple[int, str]:
    """Runs a command, and returns its exit status and all that it printed."""
    # Not a pipe: a process that COM starts on the way can inherit one and hold it open, past any timeout.
    with tempfile.TemporaryFile() as log:
        done = subprocess.run(command, input=b"", stdout=log, stderr=log, timeout=_IMPORT_SECONDS)
        log.seek(0)
        return done.returncode, log.read().decode(errors="replace")


def _last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2]


def _dll(launch: Launch) -> Link:
    for bits in (64, 32):
        path = Path(launch.dll_folder, dll_name(bits))
        if not path.is_file():
            return Link("xlwings DLL", False, f"{path} does not exist", _how_to_get_dlls(launch.python))
    return Link("xlwings DLL", True, f"{dll_name(64)} and {dll_name(32)} in {launch.dll_folder}")


def _how_to_get_dlls(python: str) -> str:
    """Returns the advice of the add-in's Python, which may be of another kind than this one."""
    code = "from pctdiff.addin.excel import launch; print(launch.how_to_get_dlls())"
    try:
        status, output = _run([python, *FLAGS, "-X", "utf8", "-c", code])
    except (OSError, subprocess.TimeoutExpired):
        return _INSTALL
    return _last_line(output) if status == 0 else _INSTALL


def _call(launch: Launch) -> Link:
    if sysconfig.get_platform() == "win-arm64":
        cause = "an ARM64 Python cannot load xlwings' DLL to make the trial call"
        return Link("call", False, cause, "Run this command from a 64-bit (x64) Python that has pctdiff.")
    function = next(iter(FUNCTIONS.values()))
    arguments = ", ".join(str(argument) for argument in function.example)
    formula = f"{function.name}({arguments})"
    ((expected,),) = worksheet.call(function, *function.example)
    try:
        result = _through_dll(launch, function.name, function.example)
    except OSError as error:
        mend = f"Check that no security software blocks that Python. {reinstall_xlwings(launch.python)}"
        return Link("call", False, f"{formula} failed: {error}", mend)
    if result != expected:
        return Link("call", False, f"{formula} gave {result!r}, not {expected}", _INSTALL)
    return Link("call", True, f"{formula} = {result:g}")


class _Variant(ctypes.Structure):
    """The DLL hands back the server, or the text of an error, in this COM VARIANT."""

    _fields_ = (("header", ctypes.c_uint64), ("pointer", ctypes.c_void_p), ("record", ctypes.c_void_p))


def _through_dll(launch: Launch, name: str, arguments: tuple[object, ...]) -> object:
    """Starts the server as the add-in does, and returns the result of one call."""
    if sys.platform != "win32":
        raise OSError("xlwings' DLL needs Windows")
    try:
        import pythoncom
        import win32com.client.dynamic
    except ImportError as error:
        raise OSError(error) from None

    dll = ctypes.WinDLL(str(Path(launch.dll_folder, dll_name(struct.calcsize("P") * 8))))
    command = f'"{launch.python}" {ARGUMENTS}'.encode("mbcs", "replace")
    outcome = _Variant()
    try:
        if dll.XLPyDLLActivateAuto(ctypes.byref(outcome), command, 1):
            raise OSError(ctypes.wstring_at(outcome.pointer).partition("\nCommand:")[0].replace("\n", " "))
        server = pythoncom.ObjectFromAddress(outcome.pointer, pythoncom.IID_IDispatch)
        return win32com.client.dynamic.DumbDispatch(server).CallUDF(SERVER, name, arguments)
    except pythoncom.com_error as error:
        raise OSError(error.strerror) from None
    finally:
        server = None  # released while its process still runs
        dll.XLPyDLLActivateAuto(ctypes.byref(outcome), command, -1)
