"""A page that cannot start says why, and what to do."""

import pytest


def test_with_webassembly_blocked(launch):
    visitor = launch("--js-flags=--jitless", waits=False)
    assert "blocks WebAssembly" in visitor.text("#not-started .bad")
    assert visitor.text("#engine") == "Could not start"
    visitor.browser.close()


@pytest.mark.parametrize(
    ("mark", "selector"),
    [(b'id="asset:engine.zip"', "#not-started .bad"), (b'type="importmap"', "#never-ran")],
    ids=["in what it carries", "in its scripts"],
)
def test_with_its_file_cut_short(launch, built, tmp_path, mark, selector):
    content = built.read_bytes()
    (path := tmp_path / "short.html").write_bytes(content[: content.index(mark) + 1000])
    visitor = launch(path=path, waits=False)
    visitor.tab.wait_for_selector(selector)
    assert "incomplete" in visitor.text(selector)
    visitor.browser.close()


def test_with_its_file_damaged(launch, built, tmp_path):
    content = built.read_bytes()
    place = content.index(b'id="asset:pyodide.asm.wasm"') + 100_000
    (path := tmp_path / "damaged.html").write_bytes(content[:place] + b"A" * 400 + content[place + 400 :])
    visitor = launch(path=path, waits=False)
    assert "copy it again" in visitor.text("#not-started .bad")
    visitor.browser.close()
