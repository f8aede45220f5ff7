"""Installs the extension for the current user, removes it, and checks it."""

import os
import re
import sys
import tempfile
from pathlib import Path

from pctdiff.addin.libreoffice import extension
from pctdiff.addin.libreoffice.identity import EXTENSION, SERVICE
from pctdiff.addin.libreoffice.office import Finished, Office, find
from pctdiff.addin.links import Link
from pctdiff.errors import WorkbookError

_INSTALL = "Run: pctdiff addin install --app libreoffice"
_BY_HAND = (
    "run 'pctdiff addin build --app libreoffice' and add pctdiff.oxt in LibreOffice under Tools > Extensions"
)
_NOT_FOUND = f"Install it, or put its program folder on the PATH. For a Snap or Flatpak, {_BY_HAND}."
_NEEDS_PYTHON = (
    "LibreOffice needs its Python support (python3-uno on Debian and Ubuntu, libreoffice-pyuno on Fedora)."
)
_TRIAL = f"""<office:document office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.spreadsheet"
 xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2">
<office:body><office:spreadsheet><table:table><table:table-row>
<table:table-cell table:formula="of:={SERVICE.upper()}.PCTDIFF(90;110)"/>
</table:table-row></table:table></office:spreadsheet></office:body></office:document>"""


def install() -> list[str]:
    """Installs the extension, and returns the lines to show."""
    office = _office()
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "pctdiff.oxt")
        extension.build(package)
        _check(office, "install", office.run("unopkg", "add", "--force", package))
    return [
        f"Installed the extension for the LibreOffice in {office.folder}.",
        "Restart LibreOffice if it is open, then try =PCTDIFF(90;110) in a cell.",
    ]


def uninstall() -> list[str]:
    """Removes the extension, and returns the lines to show."""
    office = _office()
    if _listing(office) is None:
        return ["The extension is not installed for this user."]
    _check(office, "remove", office.run("unopkg", "remove", EXTENSION))
    return ["Removed the extension. Restart LibreOffice if it is open."]


def status() -> list[Link]:
    """Returns the state of each link from LibreOffice to the functions."""
    office = find()
    if office is None:
        return [Link("LibreOffice", False, "not found", _NOT_FOUND)]
    try:
        links = _extension_links(office)
    except WorkbookError as error:
        links = [Link("extension", False, "could not be checked", str(error))]
    return [Link("LibreOffice", True, str(office.folder)), *links]


def _extension_links(office: Office) -> list[Link]:
    listing = _listing(office)
    if listing is None:
        return [Link("extension", False, "not installed for this user", _INSTALL)]
    if "is registered: no" in listing:
        # An installation that failed for want of Python leaves it in this state too.
        mend = f"Enable it in LibreOffice under Tools > Extensions. For that, {_NEEDS_PYTHON}"
        return [Link("extension", False, "disabled", mend)]
    version_line = re.search(r"Version: (\S+)", listing)
    installed = version_line[1] if version_line else "unknown"
    current = extension.version()
    if installed != current:
        return [Link("extension", False, f"version {installed}, not {current}", _INSTALL), _trial(office)]
    return [Link("extension", True, f"version {installed}"), _trial(office)]


def _trial(office: Office) -> Link:
    """Has Calc work out one call, and returns how that went."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "trial.fods")
        result = Path(folder, "trial.csv")
        source.write_text(f'<?xml version="1.0"?>\n{_TRIAL}', encoding="utf-8")
        office.run("soffice", "--headless", "--convert-to", "csv", "--outdir", folder, source)
        if not result.exists():
            mend = "Close LibreOffice and run this again. Check that Calc is installed."
            return Link("call", False, "Calc did not open a trial sheet", mend)
        shown = result.read_text(encoding="utf-8", errors="replace").strip()
    mend = f"Close LibreOffice and install again. {_NEEDS_PYTHON}"
    return Link("call", shown == "20", f"PCTDIFF(90;110) gave {shown}", "" if shown == "20" else mend)


def _office() -> Office:
    office = find()
    if office is None:
        raise WorkbookError(f"LibreOffice was not found. {_NOT_FOUND}")
    return office


def _listing(office: Office) -> str | None:
    """Returns what LibreOffice says of our extension, or None if it is not installed."""
    finished = office.run("unopkg", "list")
    _check(office, "look for", finished)
    entries = re.split(r"^Identifier: ", finished.output, flags=re.MULTILINE)
    return next((entry for entry in entries if entry.split()[:1] == [EXTENSION]), None)


def _check(office: Office, action: str, finished: Finished) -> None:
    """Refuses to go on if unopkg failed at that action."""
    if finished.ok:
        return
    if sys.platform != "win32" and os.geteuid() == 0 and "as root" in finished.output:
        way_out = "Run this without sudo, as the user who will open Calc."
        raise WorkbookError(f"LibreOffice does not manage extensions for root. {way_out}")
    said = " ".join(finished.output.split())[:400] or "nothing"
    way_out = (
        _NEEDS_PYTHON if "python" in finished.output.lower() else "Close LibreOffice and run this again."
    )
    cause = f"{office.program('unopkg')} could not {action} the extension."
    raise WorkbookError(f"{cause} {way_out} It said: {said}")
