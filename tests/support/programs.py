"""A pytest plugin that keeps a test from starting a large program unless it has the mark for it."""

import os
import sys
from pathlib import Path

import pytest

MARK_OF_PROGRAM = {
    **dict.fromkeys(["soffice", "libreoffice", "unopkg"], "engine"),
    **dict.fromkeys(["chromium", "chromium-browser", "node", "npm", "npx"], "browser"),
    **dict.fromkeys(["wine", "wine64"], "wine"),
}
_forbidden = {}  # the programs that the running test may not start, each with the mark that it lacks


def _complaint(program, mark):
    return f"A test that starts {program} needs @pytest.mark.{mark}."


def _watch(event, arguments):
    if event == "subprocess.Popen" and arguments[0]:
        program = Path(os.fsdecode(arguments[0])).stem
        if program in _forbidden:
            pytest.fail(_complaint(program, _forbidden[program]))


sys.addaudithook(_watch)


@pytest.fixture(scope="session")
def _stand_ins(tmp_path_factory):
    """Returns, for each mark, a folder of scripts that have its programs' names and only complain."""
    folders = {mark: tmp_path_factory.mktemp(f"no-{mark}") for mark in set(MARK_OF_PROGRAM.values())}
    for program, mark in MARK_OF_PROGRAM.items():
        script = folders[mark] / program
        script.write_text(f"#!/bin/sh\necho '{_complaint(program, mark)}' >&2\nexit 126\n")
        script.chmod(0o755)
    return folders


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Watches this process while a test and its fixtures run, whatever their scope."""
    _forbidden.update({x: mark for x, mark in MARK_OF_PROGRAM.items() if not item.get_closest_marker(mark)})
    try:
        return (yield)
    finally:
        _forbidden.clear()


@pytest.fixture(autouse=True)
def _guard_child_processes(_stand_ins):
    """A child process is not watched, so it finds the stand-ins first on its PATH."""
    folders = [str(_stand_ins[mark]) for mark in sorted(set(_forbidden.values()))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))
        yield
