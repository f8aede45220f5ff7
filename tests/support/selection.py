"""A pytest plugin that runs the quick set, unless --rest, --all or -m asks for more."""

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

NOT_QUICK = ("engine", "browser", "wine", "slow")
# A test that takes one of these fixtures, or stands in one of these files, needs no mark of its own.
MARK_OF_FIXTURE = {"built": "browser"}
MARK_OF_FILE = {
    "tests/addin_libreoffice/test_in_calc.py": "engine",
    "tests/templates/test_pictures.py": "engine",
    "tests/templates/test_printing.py": "engine",
    "tests/templates/test_typing.py": "engine",
}

settings.register_profile(
    "full", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", settings.get_profile("full"), max_examples=20)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every test, with all examples and seeds")
    parser.addoption("--rest", action="store_true", help="run what the quick set leaves out or cuts short")


def _is_quick_run(config):
    return not any(config.getoption(name) for name in ("all", "rest", "markexpr"))


def pytest_configure(config):
    settings.load_profile("full" if config.getoption("all") or config.getoption("rest") else "quick")


def pytest_itemcollected(item):
    marks = [MARK_OF_FIXTURE.get(name) for name in item.fixturenames]
    marks.append(MARK_OF_FILE.get(item.nodeid.partition("::")[0]))
    for mark in filter(None, marks):
        item.add_marker(mark)


def pytest_collection_modifyitems(config, items):
    kept, left_out = [], []
    for item in items:
        (kept if _is_wanted(item, config) else left_out).append(item)
    config.hook.pytest_deselected(items=left_out)
    # Wine's tests are the longest piece. Meanwhile another core builds the page, which all then use.
    items[:] = sorted(kept, key=lambda item: [not item.get_closest_marker(x) for x in ("wine", "browser")])


def _is_wanted(item, config):
    is_quick = not any(item.get_closest_marker(name) for name in NOT_QUICK)
    if config.getoption("rest"):
        return not is_quick or is_hypothesis_test(item.obj)
    return is_quick or not _is_quick_run(config)


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    if _is_quick_run(config):
        terminalreporter.write_line(
            "This was the quick set. Add --rest for the slow tests and those that need LibreOffice, Chromium "
            "or Wine, or --all for both. See docs/testing.md."
        )
