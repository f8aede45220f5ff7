"""A real spreadsheet engine: headless LibreOffice, told to recalculate everything on loading."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import require

ALWAYS_RECALCULATE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item>
</oor:items>"""


def soffice():
    program = shutil.which("soffice")
    require(program, "LibreOffice (soffice) is not installed")
    return program


def recalculate(paths, folder, to="xlsx"):
    """Opens, recalculates and saves each workbook into `folder`. One start-up serves them all."""
    command = [soffice(), f"-env:UserInstallation={Path(_profile().name).as_uri()}", "--headless"]
    command += ["--convert-to", to, "--outdir", folder, *paths]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=600, check=True)
    return [Path(folder, f"{Path(path).stem}.{to}") for path in paths]


@functools.cache
def _profile():
    """Returns this process's profile. LibreOffice takes seconds to fill a new one."""
    profile = tempfile.TemporaryDirectory()
    settings = Path(profile.name, "user", "registrymodifications.xcu")
    settings.parent.mkdir()
    settings.write_text(ALWAYS_RECALCULATE)
    return profile
