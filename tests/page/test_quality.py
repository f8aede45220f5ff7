"""The page stays offline, keeps text as text, survives what it is given, and can be used by all."""

import io
import re
from pathlib import Path

import pytest

from page.visitor import NARROW, WIDE, example, fault, long_csv
from pctdiff.page.bridge.options import OFFERED
from support import ROOT, require
from support.books import make, parts, rows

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
    visitor.choose_job("Duplicates")
    visitor.set("limit", "20")
    visitor.download()
    for place in ("#files", ".grid", ".chart", "#preview .warning", "#batch", "#previewed"):
        assert MARKUP in visitor.text(place)
    assert visitor.tab.locator("main :is(img, b, i)").count() == 0


def test_every_declared_option_is_offered_and_no_flag_is_named(visitor):
    visitor.try_example()
    offered = set()
    for job in visitor.tab.locator("#job optgroup option").all_text_contents():
        visitor.choose_job(job)
        offered.update(
            visitor.tab.eval_on_selector_all("[id^=option-][id$=-help]", "(all) => all.map((x) => x.id)")
        )
        assert not re.search(
            r"(?<![\w-])--?[a-z]|undefined\b(?<!if undefined)", visitor.tab.text_content("#work")
        )
    roles = {"across", "added", "date", "id", "parent", "value"}
    reading = {"header_row", "qualifier", "sheet", "unit"}
    assert {key for key in OFFERED if f"option-{key}-help" not in offered} == roles | reading
    visitor.select("#option-limit-column", "")
    visitor.set("below", "5")
    assert visitor.text("#preview").endswith("“Low level” needs a limit. Add “Limit”.")


def test_a_file_too_large_for_the_browser_is_told_and_the_page_goes_on(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    visitor = launch("--js-flags=--wasm-max-mem-pages=1600")  # 100 MB
    with Path("huge.xlsx").open("wb") as file:
        file.truncate(300_000_000)
    visitor.open("huge.xlsx")
    assert "huge.xlsx: it is too large for this browser" in visitor.text("#sheets .bad")
    visitor.open(long_csv(900_000), example("duplicates.xlsx"))
    zipped = parts(visitor.download())
    assert set(zipped) == {"report.xlsx", "duplicates.annotated.xlsx"}
    assert "huge.xlsx" in [row[0] for row in rows(io.BytesIO(zipped["report.xlsx"]))]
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
    visitor.tab.wait_for_selector(".tiles")
    assert visitor.focus == "job"
    keyboard.type("Bud")
    tab_to("#option-limit")
    keyboard.type("12.5", delay=120)
    tab_to("#column-0-D")
    keyboard.press("Space")
    tab_to("#pointer-0 button")
    keyboard.press("Enter")
    visitor.settle()
    assert visitor.roles == ["Budget or earlier Second", "Actual or later First"]
    assert visitor.focus == "column-0-D"
    tab_to("#header-0")
    keyboard.type("3")
    keyboard.press("Enter")
    visitor.settle()
    assert visitor.focus == "header-0"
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
    visitor.choose_job("Budget or period change")
    visitor.download()
    yield "many files"
    visitor.start_over()
    visitor.try_example("Two price lists")
    yield "two lists"
    visitor.choose_job("Two versions of a workbook")
    yield "two versions"
    visitor.start_over()
    visitor.open(fault("page/h1.xlsx"))
    yield "a question"
    visitor.start_over()
    visitor.open(fault("reading/xero.csv"))
    visitor.set("costs", "some")
    visitor.click_column("A")
    visitor.tab.click("#unit-0 summary")
    yield "a budget"
    visitor.start_over()
    visitor.open(fault("reading/spikes.csv"))
    visitor.choose_job("Spike recovery by parent ID")
    yield "spikes"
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


@pytest.mark.parametrize(
    "name", ["reading/xero.csv", "reading/equis.csv", "page/two.xlsx", "page/year-apr.xlsx"]
)
def test_on_a_small_laptop_the_limit_and_the_counts_are_above_the_bar(visitor, name):
    visitor.open(fault(name))
    visitor.set("limit", "10")
    visitor.tab.evaluate("scrollTo(0, 0)")
    bar = visitor.tab.locator(".bar").bounding_box()
    for selector in ("#option-limit", ".tiles"):
        box = visitor.tab.locator(selector).bounding_box()
        assert box["y"] + box["height"] <= bar["y"]


def style_of(visitor, selector, name):
    return visitor.tab.eval_on_selector_all(
        selector, "(all, name) => all.map((x) => getComputedStyle(x)[name])", name
    )


def test_high_contrast_marks_the_current_tab_and_print_keeps_the_bars(visitor):
    visitor.try_example()
    visitor.tab.emulate_media(forced_colors="active")
    assert style_of(visitor, "nav a", "borderBottomWidth") == ["3px", "0px", "0px", "0px"]
    visitor.tab.emulate_media(forced_colors="none", media="print")
    assert set(style_of(visitor, ".chart .length", "printColorAdjust")) == {"exact"}
    assert not visitor.tab.is_visible(".bar")
