"""Runs the tests that need Windows, and those of what is different there, under Windows Python."""

import sys
from xml.etree import ElementTree

import pytest

from support import wine

pytestmark = [
    pytest.mark.wine,
    pytest.mark.skipif(sys.platform == "win32", reason="on Windows these tests run directly"),
]

DIFFERENT_ON_WINDOWS = [
    "tests/batch/test_safety.py",  # locks and read-only files
    "tests/batch/test_replacing.py",  # which paths are one file
    "tests/batch/test_many.py",  # wildcards and the pool
    "tests/batch/test_web_mark.py",
    "tests/batch/test_library.py",  # open files
    "tests/cli",  # pipes, and commands to paste
    "tests/batch/test_csv.py",  # encodings and line ends
    "tests/test_encodings.py",
]
# Any other reason to skip fails.
NOT_ON_WINDOWS = {
    "needs POSIX signals, modes or limits",
    "symlinks cannot be made here",
    "needs a pseudo-terminal",
    "splits the command as a POSIX shell does",
}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return wine.python_with_project(tmp_path_factory.mktemp("wine") / "venv")


def run_pytest(python, folder, *arguments):
    """Returns how many tests passed, and the reasons for which others were skipped. None may fail."""
    report = folder / "report.xml"
    # faulthandler would report each exception that COM raises and handles itself.
    options = [
        "-q",
        "--tb=short",
        "-p",
        "no:cacheprovider",
        "-p",
        "no:faulthandler",
        f"--junitxml={wine.windows_path(report)}",
    ]
    done = wine.run(
        python, "-m", "pytest", *options, f"--basetemp={wine.windows_path(folder / 't')}", *arguments
    )
    if done.returncode:
        pytest.fail(done.stdout[-20_000:] + done.stderr[-2_000:], pytrace=False)
    results = ElementTree.parse(report)
    skips = results.findall(".//skipped")
    return len(results.findall(".//testcase")) - len(skips), {skip.get("message") for skip in skips}


def test_install_as_the_first_program_to_use_com(python, tmp_path):
    """Under pytest, COM's own processes are already running."""
    code = "import os, sys; os.environ['APPDATA'] = sys.argv.pop(); from pctdiff.cli.main import run; run()"
    done = wine.run(python, "-c", code, "addin", "install", wine.windows_path(tmp_path), timeout=120)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "Microsoft/Excel/XLSTART/pctdiff.xlam").is_file()


def test_the_addin(python, tmp_path):
    passed, reasons_to_skip = run_pytest(python, tmp_path, "--all", "tests/addin_excel/windows")
    assert passed
    assert not reasons_to_skip


def test_what_windows_does_differently(python, tmp_path):
    passed, reasons_to_skip = run_pytest(python, tmp_path, *DIFFERENT_ON_WINDOWS)
    assert passed
    assert reasons_to_skip <= NOT_ON_WINDOWS
