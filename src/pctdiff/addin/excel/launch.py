"""Which Python the add-in starts, and how."""

from __future__ import annotations

import ctypes
import os
import sys
import sysconfig
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from pctdiff.errors import WorkbookError, refusal

SERVER = "pctdiff.addin.excel.server"
# Excel's environment and current folder, often that of a workbook, must not decide what is imported.
FLAGS = ("-E", "-P")
# xlwings' DLL fills in $(CLSID). With no cmd.exe in between, it notices at once if Python exits.
ARGUMENTS = f"{' '.join(FLAGS)} -c \"from {SERVER} import serve; serve('$(CLSID)')\""
# Names the Python for an add-in that was built on another system.
VARIABLE = "PCTDIFF_PYTHON"
# The pinned xlwings has its DLLs only in its wheels for x64, which end at this Python.
_NEWEST_WITH_DLLS = (3, 15)


@dataclass(frozen=True)
class Launch:
    """A launch has the Windows paths of a Python and its DLLs, unless the add-in goes by `VARIABLE`."""

    python: str = ""
    dll_folder: str = ""

    def in_effect(self) -> Launch:
        """Returns the paths that the VBA will use, once it has read `VARIABLE` and looked for the DLL."""
        python = self.python or os.environ.get(VARIABLE, "").replace('"', "")
        folders = [str(parent) for parent in Path(python).parents[:2]]
        if self.dll_folder:
            folders.insert(0, self.dll_folder)
        for folder in folders:
            if Path(folder, dll_name(64)).is_file():
                return Launch(python, folder)
        return Launch(python, folders[0] if folders else "")


def dll_name(bits: int) -> str:
    """Returns the name of xlwings' DLL, which has Excel's bitness, whatever Python's is."""
    return f"xlwings{bits}-{metadata.version('xlwings')}.dll"


def this_python() -> Launch:
    """Returns the launch of the Python that is running, or an empty one off Windows."""
    if sys.platform != "win32":
        return Launch()
    return Launch(_startable(sys.executable), _dll_folder())


def _dll_folder() -> str:
    # Its place differs between a plain install, a virtual environment and pip's --user.
    recorded = [Path(file.locate()) for file in metadata.files("xlwings") or ()]
    for path in (*recorded, Path(sys.prefix, dll_name(64))):
        if path.name == dll_name(64) and path.is_file():
            return str(path.resolve().parent)
    raise refusal("no-dll", f"{dll_name(64)} is missing from {sys.prefix}.", how_to_get_dlls())


def how_to_get_dlls() -> str:
    """Returns the advice on getting xlwings' DLLs for the Python that is running."""
    kind = _kind_without_dlls()
    if not kind:
        return reinstall_xlwings(sys.executable)
    newest = ".".join(str(number) for number in _NEWEST_WITH_DLLS)
    return (
        f"xlwings has no DLL for {kind}. Install pctdiff in the ordinary 64-bit (x64) Python from "
        f"python.org, {newest} or older, and run 'pctdiff addin install' there: it also serves 32-bit "
        "Excel, and runs on Windows 11 on Arm. Or do without the add-in: 'pctdiff embed BOOK.xlsx'."
    )


def _kind_without_dlls() -> str | None:
    """Returns the words for this kind of Python if xlwings has no DLL for it, and else None."""
    # Not platform.machine(), which names the computer's processor whatever Python was built for.
    if sysconfig.get_platform() == "win32":
        return "a 32-bit Python"
    if sysconfig.get_platform() == "win-arm64":
        return "an ARM64 Python"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "a free-threaded Python"
    if sys.version_info[:2] > _NEWEST_WITH_DLLS:
        return "a Python this new"
    return None


def reinstall_xlwings(python: str) -> str:
    """Returns the advice to install xlwings again in that Python."""
    return f'Run "{python}" -m pip install --force-reinstall xlwings=={metadata.version("xlwings")}'


def _startable(path: str) -> str:
    """Returns the path in a spelling that survives the DLL, which takes ANSI text and expands $(...)."""
    short = ctypes.create_unicode_buffer(32768)
    if sys.platform == "win32":
        ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short))
    for spelling in (path, short.value):
        is_ansi = spelling.encode("mbcs", "replace").decode("mbcs") == spelling
        if spelling and is_ansi and "$(" not in spelling:
            return spelling
    raise WorkbookError(
        f"xlwings cannot start {path}: the path holds $( or a letter outside the Windows code page. "
        r"Install pctdiff in a virtual environment with a plainer path, such as C:\pctdiff."
    )
