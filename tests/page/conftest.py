"""The page is built once, and used from file:// in Chromium, with the network off."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from page.visitor import Visitor
from support import cli, require

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    require(shutil.which("node") and shutil.which("npm"), "building the page needs Node.js and npm")
    folder = tmp_path_factory.getbasetemp()
    path = (folder if worker_id == "master" else folder.parent) / "pctdiff.html"  # for all of a run's workers
    if not path.exists():
        run = cli("page", "-o", path, "--overwrite")
        require("could not fetch" not in run.stderr, run.stderr)
        assert run.returncode == 0, run.stderr
    return path


@pytest.fixture(scope="package")
def launch(built):
    """Opens the page in a new Chromium, which takes the flags that are given."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "chromium is not on PATH")
    with sync_playwright() as playwright:

        def visitor(*flags, path=built, waits=True):
            browser = playwright.chromium.launch(executable_path=chromium, args=[*QUIET, *flags])
            return Visitor(browser, path, waits=waits)

        yield visitor


@pytest.fixture(scope="package")
def shared_visitor(launch):
    return launch()


@pytest.fixture
def visitor(shared_visitor, tmp_path, monkeypatch):
    """Starting takes seconds, so one tab serves most tests. Files are named as the page sees them."""
    monkeypatch.chdir(tmp_path)
    shared_visitor.start_over()
    yield shared_visitor
    assert shared_visitor.faults == []
    assert shared_visitor.requests == []
