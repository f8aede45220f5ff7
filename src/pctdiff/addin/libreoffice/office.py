"""Finds LibreOffice and runs its programs."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pctdiff.errors import WorkbookError

_PATIENCE_SECONDS = 180


@dataclass(frozen=True)
class Finished:
    """A finished program has succeeded or not, and has printed something."""

    ok: bool
    output: str


@dataclass(frozen=True)
class Office:
    """An office is an installed LibreOffice."""

    folder: Path

    def program(self, name: str) -> Path:
        """Returns the path of one of its programs."""
        # On Windows the .exe returns at once and prints nothing.
        return self.folder / (f"{name}.com" if sys.platform == "win32" else name)

    def run(self, name: str, *arguments: str | Path) -> Finished:
        """Runs one of its programs to the end."""
        command = [self.program(name), *arguments]
        # A file, because a helper process that outlives the program would hold a pipe open.
        with tempfile.TemporaryFile() as log:
            try:
                done = subprocess.run(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=_environment(),
                    timeout=_PATIENCE_SECONDS,
                )
            except subprocess.TimeoutExpired:
                way_out = "Close LibreOffice and run this again."
                raise WorkbookError(f"{command[0]} did not finish. {way_out}") from None
            except OSError as error:
                cause = f"{command[0]} could not be started: {error.strerror}."
                raise WorkbookError(f"{cause} Reinstall LibreOffice.") from None
            log.seek(0)
            # On Windows unopkg may write UTF-16; without its zero bytes the ASCII in that is readable.
            return Finished(done.returncode == 0, log.read().replace(b"\0", b"").decode(errors="replace"))


def find() -> Office | None:
    """Returns the first whole LibreOffice that is found, or None."""
    for folder in _folders():
        office = Office(folder)
        if office.program("soffice").is_file() and office.program("unopkg").is_file():
            return office
    return None


def _folders() -> Iterator[Path]:
    """Yields the folders where LibreOffice's programs may be, first those on the PATH."""
    for command in ("soffice", "libreoffice"):
        program = shutil.which(command)
        if program:
            yield Path(program).resolve().parent
    yield from _usual_folders()


def _usual_folders() -> Iterator[Path]:
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError):
                yield Path(winreg.QueryValue(hive, r"SOFTWARE\LibreOffice\UNO\InstallPath"))
        for variable in ("PROGRAMW6432", "PROGRAMFILES", "PROGRAMFILES(X86)"):
            if variable in os.environ:
                yield Path(os.environ[variable], "LibreOffice", "program")
    elif sys.platform == "darwin":
        for applications in (Path("/Applications"), Path.home() / "Applications"):
            yield applications / "LibreOffice.app/Contents/MacOS"
    else:
        for parent in ("/usr/lib", "/usr/lib64", "/opt"):
            yield from sorted(Path(parent).glob("libreoffice*/program"), reverse=True)


def _environment() -> dict[str, str]:
    """Returns our environment, less what would make LibreOffice's Python load another Python's library."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    if sys.platform != "win32":
        # An embedded Python takes its library from beside the first python3 on the PATH.
        environment["PATH"] = os.pathsep.join(["/usr/bin", os.environ.get("PATH", os.defpath)])
    return environment
