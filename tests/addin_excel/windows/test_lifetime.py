"""How the add-in opens, starts Python, and gets on when Python fails."""

import os
import shutil
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from addin_excel.windows import com
from addin_excel.windows.host import Host
from pyopenvba.interpreter._objects import MemberSpec
from pyopenvba.interpreter._values import NOTHING, error

from pctdiff.addin.excel import launch, xlam
from pctdiff.functions.catalog import CATEGORY, FUNCTIONS
from pctdiff.values.cells import VALUE, CellError

NO_PYTHON = CellError("#NAME?")


@pytest.fixture
def open_addin(tmp_path):
    """Opens an add-in that is tied to this Python, but for the given changes."""

    def opened(**changes):
        xlam.write(tmp_path / "pctdiff.xlam", replace(launch.this_python(), **changes))
        return hosts.enter_context(closing(Host(tmp_path / "pctdiff.xlam")))

    with ExitStack() as hosts:
        yield opened


def test_a_python_that_has_ended_is_started_again(open_addin):
    host = open_addin()
    assert host.call("PCTDIFF", 90.0, 110.0) == 20.0
    with pytest.raises(com.ComError):
        host.server().call("Exec", "import os; os._exit(1)")
    assert host.call("PCTDIFF", 48.0, 52.0) == 8.0
    assert len(host.starts) == 2


def test_an_exception_is_an_error_value_and_costs_no_restart(open_addin):
    host = open_addin()
    assert host.call("ABSDIFF", 1.0, 3.0) == 2.0
    host.server().call("Exec", f"import {launch.SERVER} as server; del server.PCTDIFF")
    assert host.call("PCTDIFF", 90.0, 110.0) == VALUE
    assert host.call("ABSDIFF", 1.0, 4.0) == 3.0
    assert len(host.starts) == 1


def test_a_failed_start_is_tried_once_for_many_cells_and_again_later(open_addin, make_python):
    python = make_python()
    breakage = python.parents[1] / "Lib" / "site-packages" / "xlwings.py"
    breakage.write_text("raise ImportError")
    host = open_addin(python=str(python))
    start = datetime(2030, 1, 1, 23, 59, 50)
    for seconds in (0, 1, 29):
        host.excel.freeze_clock(start + timedelta(seconds=seconds))
        assert host.call("PCTDIFF", 90.0, 110.0) == NO_PYTHON
    assert len(host.starts) == 1
    breakage.unlink()
    host.excel.freeze_clock(start + timedelta(seconds=31))
    assert host.call("PCTDIFF", 90.0, 110.0) == 20.0


def test_a_python_that_is_gone(open_addin, tmp_path):
    assert open_addin(python=str(tmp_path / "gone.exe")).call("PCTDIFF", 90.0, 110.0) == NO_PYTHON


def test_a_dll_that_is_gone(open_addin, make_python, tmp_path):
    host = open_addin(python=str(make_python()), dll_folder=str(tmp_path))
    assert host.call("PCTDIFF", 90.0, 110.0) == NO_PYTHON
    assert host.starts == []


def test_an_awkward_path_stays_a_path(open_addin, make_python):
    python = make_python("Zoë's R&D %TEMP% (x) ^")
    host = open_addin(python=str(python))
    assert host.call("PCTDIFF", 90.0, 110.0) == 20.0
    assert host.starts[0].startswith(f'"{python}" ')


def test_workbooks_and_their_folders_do_not_choose_what_runs(open_addin, tmp_path, monkeypatch):
    (tmp_path / "xlwings.py").write_text("raise ImportError")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv(launch.VARIABLE, "other.exe")
    host = open_addin()
    host.sheet.vba_set("Name", "xlwings.conf")
    host.range("A1:B2", [["INTERPRETER_WIN", "other.exe"], ["INTERPRETER", "other.exe"]])
    assert host.call("PCTDIFF", 90.0, 110.0) == 20.0
    assert host.starts == [f'"{sys.executable}" {launch.ARGUMENTS} 0']


def test_an_addin_built_elsewhere_goes_by_the_variable(open_addin, make_python, monkeypatch):
    monkeypatch.delenv(launch.VARIABLE, raising=False)
    assert open_addin(python="", dll_folder="").call("PCTDIFF", 90.0, 110.0) == NO_PYTHON
    python = make_python()
    # Where pip puts it in a virtual environment.
    shutil.copy(launch.this_python().dll_folder + os.sep + launch.dll_name(64), python.parents[1])
    monkeypatch.setenv(launch.VARIABLE, f'"{python}"')
    assert open_addin(python="", dll_folder="").call("PCTDIFF", 90.0, 110.0) == 20.0


def test_help_is_offered_until_excel_takes_it(open_addin, monkeypatch):
    host = open_addin()
    described, workbook_is_showing = {}, False

    def macro_options(_, macro, description, category, arguments):
        if not workbook_is_showing:
            raise error(1004)
        described[macro] = (description, category, arguments.items)

    names = ("Macro", "Description", "Category", "ArgumentDescriptions")
    member = MemberSpec("MacroOptions", "method", macro_options, parameters=names)
    monkeypatch.setitem(host.excel.application._vba_members, "macrooptions", member)
    listening = host.excel.interpreter.module("ThisWorkbook").document.variables["host"]

    host.excel.run("ThisWorkbook.Workbook_Open")
    assert listening.get() is host.excel.application
    workbook_is_showing = True
    host.excel.run("ThisWorkbook.host_WorkbookActivate", host.excel.workbook)
    assert described == {
        f"'pctdiff.xlam'!{name}": (
            function.help,
            CATEGORY,
            [argument.help for argument in function.arguments],
        )
        for name, function in FUNCTIONS.items()
    }
    assert listening.get() is NOTHING
    assert host.starts == []
