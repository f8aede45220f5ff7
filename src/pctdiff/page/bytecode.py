"""Turns the sources in a ZIP file into bytecode. It runs in Pyodide, since bytecode fits one Python only."""

import io
import py_compile
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

# The page has no console, no debugger, no tests, no processes and no server.
_NEVER_USED = (
    "_pyrepl/", "bdb.py", "doctest.py", "multiprocessing/", "pdb.py", "pydoc.py",
    "unittest/", "wsgiref/", "xmlrpc/",
)  # fmt: skip


def compile_zip(sources: bytes) -> bytes:
    """Returns the ZIP file with a .pyc for each .py. It is not deflated, as the page packs it tighter."""
    result = io.BytesIO()
    with ZipFile(io.BytesIO(sources)) as old, ZipFile(result, "w") as new, TemporaryDirectory() as folder:
        source = Path(folder, "module.py")
        target = Path(folder, "module.pyc")
        for name in old.namelist():
            if name.startswith(_NEVER_USED):
                continue
            if name.endswith(".py"):
                source.write_bytes(old.read(name))
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile(str(source), str(target), name, doraise=True, invalidation_mode=mode)
                new.writestr(ZipInfo(f"{name}c"), target.read_bytes())
            else:
                new.writestr(ZipInfo(name), old.read(name))
    return result.getvalue()
