"""`pctdiff page`, and how it gets Pyodide."""

import os
from pathlib import Path

import pytest

from pctdiff import WorkbookError
from pctdiff.page import runtime
from support import cli


def test_without_npm_it_says_what_to_install(tmp_path):
    run = cli("page", cwd=tmp_path, env={"PATH": str(tmp_path), "PCTDIFF_CACHE": str(tmp_path / "cache")})
    assert (run.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "npm is needed" in run.stderr
    assert "Install Node.js" in run.stderr


@pytest.mark.parametrize(
    ("name", "words"), [("kept.html", "Add --overwrite"), ("kept.xlsx", "End its name in .html")]
)
def test_an_existing_file_is_kept(tmp_path, name, words):
    (tmp_path / name).write_text("mine")
    run = cli("page", "-o", tmp_path / name)
    assert (run.returncode, (tmp_path / name).read_text()) == (2, "mine")
    assert words in run.stderr


def test_another_archive_than_the_pinned_one_is_used_neither_from_the_cache_nor_from_npm(
    tmp_path, monkeypatch
):
    name = f"pyodide-{runtime.VERSION}.tgz"
    (tmp_path / name).write_bytes(b"cached")
    monkeypatch.setenv("PCTDIFF_CACHE", str(tmp_path))
    monkeypatch.setattr(runtime, "run", lambda *_, folder, **__: Path(folder, name).write_bytes(b"fetched"))
    with pytest.raises(WorkbookError, match="expected SHA-256"):
        runtime.files()
    assert (tmp_path / name).read_bytes() == b"cached"


def test_once_cached_it_needs_no_npm(built, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert runtime.files()["pyodide.asm.wasm"].startswith(b"\0asm")
