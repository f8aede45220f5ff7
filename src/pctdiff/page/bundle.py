"""Compiles the Python that the page runs, both packages and standard library, to Pyodide's bytecode."""

from collections.abc import Iterator, Mapping
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from pctdiff.page import runtime

LIBRARIES = ("chardet", "et_xmlfile", "openpyxl", "tomli_w")
_SUFFIXES = (".py", ".bin")  # chardet's models are .bin; its compiled modules each have a .py beside them
_LEFT_OUT = ("pctdiff/addin/", "pctdiff/cli/")
_ARCHIVES = ("python_stdlib.zip", "engine.zip")


def compiled(pyodide: Mapping[str, bytes]) -> dict[str, bytes]:
    """Returns python_stdlib.zip and engine.zip. Compiling here spares each start of the page some seconds."""
    with TemporaryDirectory() as folder:
        for name, content in pyodide.items():
            Path(folder, name).write_bytes(content)
        with ZipFile(Path(folder, "engine.zip"), "w") as engine:
            for name, path in _sources():
                engine.writestr(name, path.read_bytes())
        for name in ("compile.mjs", "bytecode.py"):
            Path(folder, name).write_bytes((files("pctdiff.page") / name).read_bytes())
        way_out = "Install Node.js 20 or later, and run again."
        runtime.run(
            "node", "compile.mjs", *_ARCHIVES, folder=folder, purpose="compile the engine", way_out=way_out
        )
        return {name: Path(folder, name).read_bytes() for name in _ARCHIVES}


def _sources() -> Iterator[tuple[str, Path]]:
    """Yields each installed file that the page needs, with its name in engine.zip."""
    for package in ("pctdiff", *LIBRARIES):
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent).as_posix()
            if path.suffix in _SUFFIXES and not name.startswith(_LEFT_OUT):
                yield name, path
