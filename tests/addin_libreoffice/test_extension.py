"""The .oxt file, and the copy of the core inside it."""

import ast
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from pctdiff import WorkbookError
from pctdiff.addin import libreoffice
from pctdiff.addin.libreoffice.bundle import PACKAGE
from pctdiff.functions import worksheet
from pctdiff.functions.catalog import FUNCTIONS
from support import require
from support.calls import cases_as_ranges, mixtures, single
from support.cases import CASES

RUN_CALLS = f"""
import sys
sys.path.insert(0, sys.argv[1])
from {PACKAGE}.addin.libreoffice.values import answer
from {PACKAGE}.functions.catalog import FUNCTIONS
from {PACKAGE}.values.cells import CellError
from {PACKAGE}.functions.worksheet import OMITTED, call
print(answer(FUNCTIONS["PCTDIFF"], [[["0,5"]], [["1,5"]], None], lambda: ","))
for line in sys.stdin:
    name, arguments = eval(line)
    print(call(FUNCTIONS[name], *arguments))
"""


@pytest.fixture
def unpacked(tmp_path):
    libreoffice.build(tmp_path / "pctdiff.oxt")
    shutil.unpack_archive(tmp_path / "pctdiff.oxt", tmp_path / "unpacked", "zip")
    return tmp_path / "unpacked"


def test_building_needs_no_program_and_always_gives_the_same_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for name in ("one.oxt", "two.oxt"):
        libreoffice.build(tmp_path / name)
    assert (tmp_path / "one.oxt").read_bytes() == (tmp_path / "two.oxt").read_bytes()
    assert b"Permission is hereby granted" in zipfile.ZipFile(tmp_path / "one.oxt").read("LICENSE")


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(WorkbookError, match="folder does not exist"):
        libreoffice.build(tmp_path / "missing" / "pctdiff.oxt")


def test_it_imports_only_the_standard_library_and_uno(unpacked):
    imported = set()
    for path in unpacked.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 8))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {PACKAGE, "uno", "unohelper"}


def test_the_copy_gives_the_same_answers_in_python_3_8(unpacked):
    python = shutil.which(os.environ.get("PCTDIFF_OLD_PYTHON", "python3.8"))
    runs = python and subprocess.run([python, "-V"], capture_output=True).stdout.startswith(b"Python 3.8")
    require(runs, "needs python3.8 on the PATH, or its path in PCTDIFF_OLD_PYTHON")
    calls = [*map(single, CASES), *cases_as_ranges()]
    calls += [call for name in FUNCTIONS for call in mixtures(name, 100, seed=3)]
    lines = "\n".join(repr(call[:2]).replace(repr(worksheet.OMITTED), "OMITTED") for call in calls)
    command = [python, "-I", "-S", "-c", RUN_CALLS, unpacked / "pythonpath"]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, timeout=300)
    expected = [repr(worksheet.call(FUNCTIONS[call.function], *call.arguments)) for call in calls]
    assert done.stdout.splitlines() == ["[[100.0]]", *expected], done.stderr
