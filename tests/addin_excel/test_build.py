"""The .xlam as a file, and the command line on any system."""

import subprocess
import sys
from zipfile import ZipFile

import pytest
from pyopenvba import ExcelFile

from pctdiff.addin.excel import vba, xlam
from pctdiff.addin.excel.functions import xlwings_functions
from pctdiff.addin.excel.launch import Launch
from pctdiff.functions.catalog import FUNCTIONS, Argument
from support import cli, findings

off_windows = pytest.mark.skipif(sys.platform == "win32", reason="is about other systems")


def test_build_writes_a_valid_addin(tmp_path):
    done = cli("addin", "build", cwd=tmp_path)
    addin = tmp_path / "pctdiff.xlam"
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, "", [addin])
    assert findings(addin) == set()
    assert xlam.is_current(addin)
    with ExcelFile(addin) as book:
        assert book.validate() == []
    with ZipFile(addin) as package:
        assert b"creator" not in package.read("docProps/core.xml")


def test_an_existing_file_needs_overwrite(tmp_path):
    target = tmp_path / "mine.xlam"
    target.write_text("mine")
    done = cli("addin", "build", "-o", target)
    assert (done.returncode, target.read_text()) == (2, "mine") and "--overwrite" in done.stderr
    assert cli("addin", "build", "-o", target, "--overwrite").returncode == 0
    assert xlam.is_current(target)


@pytest.mark.parametrize(
    ("name", "cause"), [("a.xlsx", "ending .xlam"), ("no/a.xlam", "folder does not exist")]
)
def test_a_bad_output_is_refused(tmp_path, name, cause):
    done = cli("addin", "build", "-o", tmp_path / name)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr
    assert list(tmp_path.iterdir()) == []


@off_windows
@pytest.mark.parametrize(("command", "status"), [("install", 2), ("uninstall", 2), ("status", 1)])
def test_other_systems_are_pointed_to_the_other_routes(command, status):
    done = cli("addin", command)
    assert done.returncode == status
    assert all(
        words in done.stdout + done.stderr for words in ("needs Windows", "embed", "--app libreoffice")
    )


def test_paths_are_kept_as_text_outside_the_vba(tmp_path):
    tied = Launch("C:\\Zoë's <R&D> _x0041_\\python.exe", "=C:\\百分比")
    xlam.write(tmp_path / "a.xlam", tied)
    assert xlam.read_launch(tmp_path / "a.xlam") == tied
    with ZipFile(tmp_path / "a.xlam") as package:
        assert b"&lt;R&amp;D&gt; _x005F_x0041_" in package.read("xl/worksheets/sheet1.xml")
    assert xlam.is_current(tmp_path / "a.xlam")


def test_the_vba_keeps_within_excels_limits():
    modules = vba.modules()
    assert not {name.upper() for name in modules} & set(FUNCTIONS)
    for source in modules.values():
        assert source.isascii() and max(map(len, source.splitlines())) < 1024
    for function in FUNCTIONS.values():
        assert all(len(described.help) <= 255 for described in (function, *function.arguments))


def test_a_new_catalog_entry_needs_no_other_change(monkeypatch):
    arguments = (Argument("next", 'The "next" value.'), Argument("b", "At most ±1."))
    entry = FUNCTIONS["ABSDIFF"]._replace(name="TOTAL", arguments=arguments, core=lambda a, b: a + b)
    monkeypatch.setitem(FUNCTIONS, entry.name, entry)
    modules = vba.modules()
    assert "Function TOTAL(next_value As Variant, b As Variant)" in modules["CellFunctions"]
    assert '"The ""next"" value."' in modules["ThisWorkbook"]
    assert '"At most " & ChrW(177) & "1."' in modules["ThisWorkbook"]
    assert xlwings_functions(str)["TOTAL"](1.0, 2.0) == [[3.0]]


def test_the_command_loads_no_heavy_library_until_it_runs():
    code = "import sys, pctdiff.cli.addin; print({'openpyxl', 'pyopenvba', 'xlwings'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
