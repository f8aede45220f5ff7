"""Windows Python under Wine, as .ci/wine sets it up."""

import os
import shutil
import subprocess
from importlib import metadata
from pathlib import Path

from support import ROOT, require

CACHE = Path(os.environ.get("PCTDIFF_WINE") or Path.home() / ".cache" / "pctdiff-wine").resolve()
PYTHON = CACHE / "python" / "python.exe"


def is_ready():
    return shutil.which("wine") and (CACHE / "ready").exists()


def windows_path(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


def run(python, *arguments, timeout=1800):
    """Runs in the checkout. The streams are pipes, or Windows Python would not start."""
    # Linux's Python and pytest settings mean nothing there, and CI would demand LibreOffice.
    environment = {
        k: v for k, v in os.environ.items() if k != "CI" and not k.startswith(("PYTHON", "PYTEST"))
    }
    environment |= {
        "WINEPREFIX": str(CACHE / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=",
        "LC_ALL": "C.UTF-8",
    }
    return subprocess.run(
        ["wine", python, *arguments],
        cwd=ROOT,
        env=environment,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )


def python_with_project(folder):
    """A virtual environment that imports this checkout, so that one cache serves any checkout."""
    require(is_ready(), "Wine with Windows Python is not set up: run .ci/wine")
    made = run(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", windows_path(folder))
    assert made.returncode == 0, made.stderr
    add_project(folder, windows_path(ROOT / "src"))
    # The LibreOffice extension takes its version from the installed project.
    description = folder / "Lib" / "site-packages" / "pctdiff.dist-info"
    description.mkdir()
    (description / "METADATA").write_bytes(metadata.distribution("pctdiff").read_text("METADATA").encode())
    return folder / "Scripts" / "python.exe"


def add_project(environment, source):
    link = environment / "Lib" / "site-packages" / "project.pth"
    link.write_text(f"import sys; sys.path.append({str(source)!a})\n")
