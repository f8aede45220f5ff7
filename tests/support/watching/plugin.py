"""The pytest plugin that fails a test in which pctdiff wrote a workbook past one of Excel's limits.

It sees files and file objects, child processes, and a live worksheet's workbook as the test leaves it.
What comes from further away, such as a browser's download, is handed to `saved_workbooks.keep`.
"""

import io
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from openpyxl.reader.excel import ExcelReader

from pctdiff.xlsx.live import LiveBook
from pctdiff.xlsx.package import Package
from support import excel_limits
from support.watching import saved_workbooks

_cleanup = ExitStack()
_live_workbooks = []


def pytest_configure():
    patch = _cleanup.enter_context(pytest.MonkeyPatch.context())
    patch.setenv(saved_workbooks.FOLDER_VARIABLE, _cleanup.enter_context(tempfile.TemporaryDirectory()))
    here = str(Path(__file__).parent)
    others = [folder for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if folder]
    patch.setenv("PYTHONPATH", os.pathsep.join(dict.fromkeys([here, *others])))
    if Package.save.__name__ == "save":  # a worker of xdist is a child process, and is watched already
        saved_workbooks.watch(Package)
    _watch_live_workbooks(patch)


def pytest_unconfigure():
    _cleanup.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    result = yield
    _fail_on_breaches()
    return result


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown():
    result = yield
    _fail_on_breaches()
    return result


def take_breaches():
    """Returns the breaches in the workbooks that were written since the last call."""
    result = []
    for path in Path(os.environ[saved_workbooks.FOLDER_VARIABLE]).glob("*.written"):
        written, given = _take(path), _take(path.with_suffix(".given"))
        result += excel_limits.breaches(written, given)
    while _live_workbooks:
        workbook = _live_workbooks.pop()
        workbook.save(file := io.BytesIO())
        breaches = excel_limits.breaches(file.getvalue(), getattr(workbook, "watched_input", None))
        result += [breach for breach in breaches if "locale" not in breach.rule]  # openpyxl picks the ids
    return result


def _fail_on_breaches():
    if breaches := take_breaches():
        lines = ["pctdiff wrote a workbook past Excel's limits:", *map(str, breaches[:10])]
        pytest.fail("\n".join(lines), pytrace=False)


def _take(path):
    content = path.read_bytes()
    path.unlink()
    return content


def _watch_live_workbooks(patch):
    read, start = ExcelReader.read, LiveBook.__init__

    def read_and_remember(reader):
        content = saved_workbooks.content_of(reader.archive.fp)
        read(reader)
        reader.wb.watched_input = content

    def start_and_remember(book, worksheet):
        start(book, worksheet)
        if worksheet.parent not in _live_workbooks:
            _live_workbooks.append(worksheet.parent)

    patch.setattr(ExcelReader, "read", read_and_remember)
    patch.setattr(LiveBook, "__init__", start_and_remember)
