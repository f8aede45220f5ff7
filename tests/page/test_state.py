"""The page's state, under Node.js with the real engine and no browser."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, require


@pytest.mark.browser
@pytest.mark.parametrize("name", ["choices", "walk"])
def test_the_state(name):
    require(shutil.which("node"), "Node.js is not on PATH")
    script = Path(__file__).parent / "state" / f"{name}.test.mjs"
    environment = {**os.environ, "PYTHON": sys.executable}
    done = subprocess.run(
        ["node", script], env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_state_knows_nothing_of_the_drawing():
    scripts = [path.read_text("utf-8") for path in (ROOT / "src/pctdiff/page/web/state").glob("*.js")]
    assert scripts
    assert not [word for word in ("#view/", "#engine/", "document.", "window.") if word in "".join(scripts)]
