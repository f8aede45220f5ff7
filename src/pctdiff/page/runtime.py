"""Fetches the pinned Pyodide with npm, checks it against its hash, and caches it."""

import hashlib
import io
import os
import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from pctdiff.errors import refusal
from pctdiff.run.files import replacing

VERSION = "314.0.8"
SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
_ARCHIVE = f"pyodide-{VERSION}.tgz"
_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
_LONGEST_SECONDS = 600
_LONGEST_REASON = 200


def files() -> dict[str, bytes]:
    """Returns the files of Pyodide that the page needs, by name."""
    contents = {}
    with tarfile.open(fileobj=io.BytesIO(_cached_archive())) as package:
        for name in _FILES:
            member = package.extractfile(f"package/{name}")
            assert member, "the archive is pinned, and has it"
            contents[name] = member.read()
    return contents


def run(program: str, *arguments: str, folder: str, purpose: str, way_out: str) -> None:
    """Runs node or npm in a folder. If that fails, the refusal names the `purpose` and the `way_out`."""
    path = shutil.which(program)
    if path is None:
        cause = f"{program} is needed to {purpose}, and was not found."
        raise refusal("no-node", cause, "Install Node.js 20 or later, which brings npm, and run again.")
    try:
        done = subprocess.run(
            [path, *arguments], cwd=folder, capture_output=True, timeout=_LONGEST_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise refusal("node-failed", f"{program} took too long to {purpose}.", way_out) from None
    if done.returncode:
        reason = _reason(done.stderr.decode(errors="replace"))
        raise refusal("node-failed", f"{program} could not {purpose} ({reason}).", way_out)


def _reason(stderr: str) -> str:
    """Returns the first short line that speaks of an error."""
    for line in map(str.strip, stderr.splitlines()):
        if "err" in line.lower() and len(line) < _LONGEST_REASON:
            return line
    return "no reason given"


def _cached_archive() -> bytes:
    """Returns Pyodide's archive, and fetches it first if the cache lacks the pinned one."""
    cached = Path(os.environ.get("PCTDIFF_CACHE") or user_cache_path("pctdiff"), _ARCHIVE)
    archive = cached.read_bytes() if cached.is_file() else b""
    if not _is_pinned(archive):
        archive = _fetch()
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached, overwrite=True) as file:
            file.write(archive)
    return archive


def _fetch() -> bytes:
    way_out = "Check the connection and npm's registry setting, and run again."
    with TemporaryDirectory() as folder:
        arguments = "pack", f"pyodide@{VERSION}", "--ignore-scripts"
        run("npm", *arguments, folder=folder, purpose=f"fetch Pyodide {VERSION}", way_out=way_out)
        archive = b"".join(path.read_bytes() for path in Path(folder).glob(_ARCHIVE))
    if not _is_pinned(archive):
        cause = f"the {_ARCHIVE} that npm fetched does not have the expected SHA-256, so it was not used."
        raise refusal("wrong-hash", cause, way_out)
    return archive


def _is_pinned(archive: bytes) -> bool:
    return hashlib.sha256(archive).hexdigest() == SHA256
