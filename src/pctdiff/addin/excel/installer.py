"""Builds, installs and removes the add-in. Excel opens and trusts whatever is in the user's XLSTART."""

import os
import sys
from pathlib import Path

from pctdiff.addin.excel import checks, launch, xlam
from pctdiff.addin.links import Link
from pctdiff.errors import WorkbookError

_OTHER_ROUTES = (
    "Run 'pctdiff embed BOOK.xlsx' to put the functions into a workbook for any current Excel, "
    "or 'pctdiff addin install --app libreoffice' for LibreOffice."
)
_WINDOWS_ONLY = "the Excel add-in needs Windows, the only system where xlwings has worksheet functions"


def build(target: Path) -> None:
    """Writes the add-in to a file."""
    if target.suffix.lower() != ".xlam":
        raise WorkbookError(f"{target}: Excel takes an add-in only by the ending .xlam. Choose such a name.")
    xlam.write(target, launch.this_python())


def install() -> list[str]:
    """Tries this Python, installs an add-in that starts it, and returns the lines to show."""
    target = _installed_path()
    if "WindowsApps" in Path(sys.base_prefix).parts:
        raise WorkbookError(
            "Windows hides what a Microsoft Store Python writes to AppData, so Excel would not find the "
            "add-in. Install pctdiff in a Python from python.org, and run this again from there."
        )
    own_launch = launch.this_python()
    for link in checks.check_launch(own_launch):
        if not link.ok:
            raise WorkbookError(f"nothing was installed, because {link.detail}. {link.mend}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.open("ab").close()  # Excel locks an add-in without leaving a lock file
    except OSError as error:
        raise _locked(target, "written", error) from None
    xlam.write(target, own_launch)
    return [
        f"Installed {target}",
        f"It runs {own_launch.python}",
        "Start Excel anew, and type =PCTDIFF(90,110).",
    ]


def uninstall() -> list[str]:
    """Removes the add-in, and returns the lines to show."""
    target = _installed_path()
    try:
        target.unlink()
    except FileNotFoundError:
        return [f"Nothing to remove: {target} does not exist."]
    except OSError as error:
        raise _locked(target, "removed", error) from None
    return [f"Removed {target}"]


def status() -> list[Link]:
    """Returns the state of each link from Excel to the functions."""
    if sys.platform != "win32":
        return [Link("add-in", False, _WINDOWS_ONLY, _OTHER_ROUTES)]
    return checks.check_installed(_installed_path())


def _installed_path() -> Path:
    if sys.platform != "win32":
        raise WorkbookError(f"{_WINDOWS_ONLY}. {_OTHER_ROUTES}")
    if not os.environ.get("APPDATA"):
        raise WorkbookError("APPDATA is not set, so Excel's folder is unknown. Run this in a new terminal.")
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", "pctdiff.xlam")


def _locked(target: Path, verb: str, error: OSError) -> WorkbookError:
    way_out = "Close Excel, check that you may write to that folder, and run again."
    return WorkbookError(f"{target} could not be {verb}: {error.strerror}. {way_out}")
