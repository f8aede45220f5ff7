"""The page stays offline, keeps text as text, survives what it is given, and can be used by all."""

import re
from pathlib import Path

import pytest

from page.visitor import NARROW, WIDE, example
from pctdiff.options.settings import options_of
from pctdiff.page.bridge.options import OF_THE_RUN
from support import ROOT, require
from support.books import make, parts

AXE = ROOT / "tools/page_checks/node_modules/axe-core/axe.min.js"
MARKUP = "a<img src=x onerror=alert(1)><b>"
# Without a policy this would succeed, since a data: address needs no network.
TRY_REQUEST = """() => new Promise((tell) => {
  const request = new XMLHttpRequest();
  request.onload = () => tell("allowed");
  request.onerror = () => tell("refused");
  request.open("GET", "data:,x");
  request.send();
})"""


def long_csv(rows):
    lines = (f"S{n},{n % 97 + 1}.5,{n % 89 + 1}.25\n" for n in range(rows))
    (path := Path("long.csv")).write_text("ID,First,Second\n" + "".join(lines))
    return path


def test_the_policy_forbids_requests_in_the_page_and_in_its_worker(visitor):
    policy = visitor.tab.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none';")
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert {x for x in sources if not x.startswith("'sha256-")} == {
        "'none'",
        "'wasm-unsafe-eval'",
        "blob:",
        "data:",
    }
    assert visitor.tab.evaluate(TRY_REQUEST) == "refused"
    assert visitor.tab.workers[-1].evaluate(TRY_REQUEST) == "refused"
    assert visitor.faults and all("Content Security Policy" in fault for fault in visitor.faults)
    visitor.faults.clear()


def test_text_from_a_file_or_its_name_stays_text(visitor):
    table = [
        [MARKUP, f"{MARKUP} 1", f"{MARKUP} 2"],
        [MARKUP, 90, 140],
        [f"{MARKUP}!", 1, MARKUP],
        ["x", 2, 3],
    ]
    book = make(Path("q.xlsx"), table, title="<i>", then=lambda book, _: book.add_worksheet("<b>"))
    visitor.drop({f"{MARKUP}.xlsx": book.read_bytes(), f"{MARKUP}2.xlsx": b"bad"})
    visitor.set("limit", "20")
    visitor.download()
    for place in ("#files", ".grid", ".chart", "#preview .warning", "#batch", "#previewed"):
        assert MARKUP in visitor.text(place)
    assert visitor.tab.locator("main :is(img, b, i)").count() == 0


def test_every_declared_option_is_offered_with_its_help_and_no_flag_is_named(visitor):
    visitor.try_example()
    for job, command in (("Two lists", "match"), ("Budget", "annotate")):
        visitor.choose_job(job)
        for key, option in options_of(command).items():
            if key not in {*OF_THE_RUN, "header_row", "preset"}:  # those two are the grid's and the job's
                assert option.help in visitor.tab.text_content(f"#option-{key}-help")
        assert not re.search(r"(?<![\w-])--?[a-z]", visitor.tab.text_content("main div[data-tool]"))
    visitor.set("limit", "")
    visitor.set("below", "5")
    assert visitor.text("#preview").endswith("“Low level” needs a limit. Add “Limit”.")


def test_a_long_run_shows_progress_and_can_be_cancelled(visitor):
    visitor.pick("Choose files", long_csv(200_000))
    visitor.tab.wait_for_selector("#progress[value]")
    visitor.tab.click("#cancel")
    visitor.settle()
    assert visitor.text("#preview").startswith("Cancelled.")
    visitor.start_over()
    visitor.try_example()
    assert visitor.counts.startswith("12 rows")


def test_a_file_too_large_for_the_browser_is_told_and_the_page_goes_on(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    visitor = launch("--js-flags=--wasm-max-mem-pages=1600")  # 100 MB
    with Path("huge.xlsx").open("wb") as file:
        file.truncate(300_000_000)
    visitor.pick("Choose files", "huge.xlsx")
    assert "huge.xlsx: it is too large for this browser" in visitor.text("#alert .bad")
    visitor.open(long_csv(900_000), example("duplicates.xlsx"))
    assert set(parts(visitor.download())) == {"report.xlsx", "duplicates.annotated.xlsx"}
    assert "long.csv: it is too large for this browser" in visitor.text("#batch")
    visitor.browser.close()


def test_memory_stops_short_of_where_pyodide_garbles_text(visitor):
    grow = """(pages) => {
      try { return new WebAssembly.Memory({ initial: 1 }).grow(pages); } catch (error) { return error.name; }
    }"""
    worker = visitor.tab.workers[-1]
    assert [worker.evaluate(grow, pages) for pages in (16, 2**15)] == [1, "RangeError"]


def test_the_keyboard_alone_gets_to_a_download(visitor):
    def tab_to(selector):
        for _ in range(40):
            if visitor.tab.locator(f"{selector}:focus").count():
                return
            visitor.tab.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {selector}")

    keyboard = visitor.tab.keyboard
    tab_to("#example")
    keyboard.press("Enter")
    visitor.wait_for_work()
    keyboard.press("ArrowDown")
    tab_to("#column-0-D")
    keyboard.press("Space")
    visitor.settle()
    assert visitor.roles == ["Budget or earlier Second", "Actual or later First"]
    assert visitor.tab.locator("#column-0-D:focus").count()
    tab_to("#option-limit")
    keyboard.type("12.5", delay=120)
    tab_to("#download")
    with visitor.tab.expect_download():
        keyboard.press("Enter")
    visitor.settle()
    assert "≤ 12.5%" in visitor.text(".rule")


def states(visitor):
    yield "welcome"
    visitor.try_example()
    visitor.tab.click("#more summary")
    yield "preview"
    visitor.drop({"bad.xlsx": b"bad"})
    visitor.tab.wait_for_selector("#file-1")
    visitor.choose_job("Budget")
    visitor.download()
    yield "many files"
    visitor.start_over()
    visitor.try_example("Two price lists")
    yield "two lists"
    visitor.go_to("Two values")
    visitor.tab.fill("#first", "90")
    visitor.tab.fill("#second", "110")
    visitor.tab.wait_for_selector("#working dl")
    yield "two values"
    for tool in ("Templates", "Functions", "Licences"):
        visitor.go_to(tool)
        yield tool


def test_each_state_passes_axe_and_fits_its_width(visitor):
    require(AXE.exists(), "axe-core is missing: run npm install in tools/page_checks")
    visitor.tab.evaluate(AXE.read_text(encoding="utf-8"))
    found = []
    for state in states(visitor):
        for scheme, size in (("light", NARROW), ("dark", WIDE)):
            visitor.tab.emulate_media(color_scheme=scheme)
            visitor.tab.set_viewport_size(size)
            violations = visitor.tab.evaluate("axe.run({ preload: false })")["violations"]
            found += [(state, scheme, x["id"], x["nodes"][0]["target"]) for x in violations]
            if visitor.tab.evaluate("document.documentElement.scrollWidth") > size["width"]:
                found.append((state, scheme, "too wide"))
    assert found == []


def test_the_licences_are_carried(visitor):
    visitor.go_to("Licences")
    sections = visitor.tab.locator("#notices details").all_text_contents()
    for name, words in {
        "Pyodide": "Mozilla Public License",
        "Python": "PSF LICENSE",
        "Emscripten": "Permission is hereby granted",
        "openpyxl": "Permission is hereby granted",
        "et_xmlfile": "Permission is hereby granted",
        "tomli_w": "Permission is hereby granted",
        "pctdiff": "Permission is hereby granted",
        "chardet": "Permission to use",
    }.items():
        assert any(text.startswith(name) and words in text for text in sections), name
