"""The bridge, without a browser."""

import io
import json
import re
import sys

import pytest

from pctdiff.page.bridge.calls import answer
from support import ROOT
from support.books import parts

CSV = b"ID,First,Second\nS1,90,110\nS2,100,121\n"
PAIR = {"a": "First", "b": "Second"}
FLAG = re.compile(r"(?<![\w-])--?[a-z]|`|\b[a-z]+_[a-z]+\b")


def ask(call, files, **request):
    contents = list(files.values())
    text, file = answer(call, json.dumps({"files": list(files), **request}), lambda _, n: contents[n], bool)
    return json.loads(text), file


def said(reply):
    value = reply.get("value") or {}
    warnings = [text for one in value.get("comparisons", ()) for text in one["warnings"]]
    return " ".join(filter(None, [reply.get("refusal"), value.get("error"), *warnings]))


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({}, "Click the columns in the sheet."),
        ({"b": "First", "lag": "1y"}, "“Rows or time back” 1y goes by the calendar. Add “Date column”, with"),
        ({**PAIR, "fail_on": "rise"}, "Add “Limit” and choose “Budget or period change”."),
        ({**PAIR, "limit": "20"}, "choose “Budget or period change”"),
        ({**PAIR, "limit_on": "pctdiff"}, "“Limit on” needs a limit."),
        ({**PAIR, "abs_limit": "-1"}, "“Absolute limit” takes a number"),
        ({"a": "First", "b": "First"}, "q.csv: “First column” and “Second column” are both column B."),
        ({**PAIR, "b": "Secnd"}, 'Did you mean "Second"?'),
    ],
)
def test_a_message_is_in_the_pages_words(choices, words):
    text = said(ask("preview", {"q.csv": CSV}, choices=choices)[0])
    assert words in text
    assert not FLAG.search(text)


@pytest.mark.parametrize("path", sorted((ROOT / "tests/data/faults").glob("*.*")), ids=lambda path: path.name)
def test_an_odd_sheet_gets_a_grid_and_a_preview_that_names_no_flag(path):
    files = {path.name: path.read_bytes()}
    (grid, *_) = ask("look", files)[0]["value"]
    assert {len(row["cells"]) for row in grid["rows"]} == {len(grid["columns"])}
    choices = dict(zip("ab", grid["likely"], strict=False), limit="10", sheet=grid["name"])
    reply, _ = ask("preview", files, choices=choices)
    assert said(reply) or reply["value"]["comparisons"]
    assert not FLAG.search(said(reply))


def test_a_sheet_is_a_place_and_not_the_option_at_fault():
    files = {"q.xlsx": (ROOT / "examples/duplicates.xlsx").read_bytes()}
    reply, _ = ask("preview", files, choices={**PAIR, "limit": "Nope"})
    assert said(reply).startswith('q.xlsx: sheet "Results": “Limit” takes a number')


def test_a_format_that_needs_a_compiled_reader_has_a_way_out(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    reply, _ = ask("look", {"old.xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"})
    assert reply["refusal"].startswith("old.xls: it is an .xls file, which this page cannot read. Open it")


def test_outputs_of_one_name_are_all_in_the_zip():
    files = {"q.csv": CSV, "Q.txt": CSV, "..\\up.csv": CSV}
    _, zipped = ask("save", files, choices=PAIR, with_report=True)
    names = ["report.xlsx", "q.annotated.xlsx", "Q (2).annotated.xlsx", ".._up.annotated.xlsx"]
    assert list(parts(io.BytesIO(zipped))) == names


def test_a_recipes_paths_are_not_followed(tmp_path):
    choices = {
        **PAIR,
        "output": str(tmp_path / "out.xlsx"),
        "report": str(tmp_path / "r.xlsx"),
        "dry_run": True,
    }
    _, file = ask("save", {"q.csv": CSV}, choices=choices)
    assert "xl/workbook.xml" in parts(io.BytesIO(file))
    assert list(tmp_path.iterdir()) == []


def test_no_script_makes_markup_from_text():
    scripts = [path.read_text(encoding="utf-8") for path in (ROOT / "src/pctdiff/page/web").glob("*.js")]
    assert scripts
    assert not re.search(r"HTML\b(?!\w)|document\.write|srcdoc|DOMParser", "".join(scripts))
