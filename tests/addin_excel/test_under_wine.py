"""Runs the tests that need Windows, and the batch tests, under Windows Python."""

import sys
from xml.etree import ElementTree

import pytest

from support import ROOT, wine

pytestmark = [
    pytest.mark.wine,
    pytest.mark.skipif(sys.platform == "win32", reason="on Windows these tests run directly"),
]

WINDOWS_TESTS = sorted(path.name for path in (ROOT / "tests/addin_excel/windows").glob("test_*.py"))


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return wine.python_with_project(tmp_path_factory.mktemp("wine") / "venv")


def run_pytest(python, folder, *arguments):
    """The report's totals, once all has passed."""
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
    totals = ElementTree.parse(report).find("testsuite")
    return int(totals.get("tests")), int(totals.get("skipped"))


@pytest.mark.parametrize("name", WINDOWS_TESTS)
def test_the_addin(python, tmp_path, name):
    tests, skipped = run_pytest(python, tmp_path, f"tests/addin_excel/windows/{name}")
    assert tests > skipped == 0


def test_install_as_the_first_program_to_use_com(python, tmp_path):
    """Under pytest, COM's own processes are already running."""
    code = "import os, sys; os.environ['APPDATA'] = sys.argv.pop(); from pctdiff.cli.main import run; run()"
    done = wine.run(python, "-c", code, "addin", "install", wine.windows_path(tmp_path), timeout=120)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "Microsoft/Excel/XLSTART/pctdiff.xlam").is_file()


def test_batch_mode(python, tmp_path):
    tests, skipped = run_pytest(
        python, tmp_path, "tests/batch", "tests/xlsx", "-m", "not engine and not slow"
    )
    assert skipped < tests / 2
