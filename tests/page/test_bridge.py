"""The bridge, without a browser."""

import io
import json
import re
from dataclasses import asdict

import pytest

import pctdiff
from pctdiff.errors import bad_option, message
from pctdiff.page.bridge.calls import answer
from pctdiff.page.bridge.wording import worded
from support import ROOT
from support.books import parts

CSV = b"ID,First,Second\nS1,90,110\nS2,100,121\n"
PAIR = {"a": "First", "b": "Second"}
WITHOUT_A_PAIR = (
    "keys-new.csv", "keys-old.xlsx", "marks-new.csv", "marks-old.csv", "qualifier.csv", "units.csv",
)  # fmt: skip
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
        ({**PAIR, "limit": "1y"}, '“Limit” "1y" cannot be used: not a percentage. Give a plain number.'),
        ({**PAIR, "b": "Secnd"}, 'Did you mean "Second"?'),
    ],
)
def test_a_message_is_in_the_pages_words(choices, words):
    text = said(ask("preview", {"q.csv": CSV}, choices=choices)[0])
    assert words in text
    assert not FLAG.search(text)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted((ROOT / "tests/data/faults").glob("*.*")), ids=lambda path: path.name)
def test_an_odd_sheet_gets_a_grid_and_a_preview_that_names_no_flag(path):
    files = {path.name: path.read_bytes()}
    (grid, *_) = ask("look", files)[0]["value"]
    assert {len(row["cells"]) for row in grid["rows"]} == {len(grid["columns"])}
    choices = dict(zip("ab", grid["likely"], strict=False), limit="10", sheet=grid["name"])
    reply, _ = ask("preview", files, choices=choices)
    assert not FLAG.search(said(reply))
    if path.name in WITHOUT_A_PAIR:
        assert reply["refusal"].endswith("Click the columns in the sheet.")
        return
    expected = pctdiff.annotate(path, **choices, dry_run=True).files[0].sheets
    shown = reply["value"]["comparisons"]
    assert [comparison["check"] for comparison in shown] == [asdict(sheet.check) for sheet in expected]
    assert sum(shown[0]["check"].values()) > 0


def test_a_sheet_is_a_place_and_not_the_option_at_fault():
    files = {"q.xlsx": (ROOT / "examples/duplicates.xlsx").read_bytes()}
    reply, _ = ask("preview", files, choices={**PAIR, "limit": "Nope"})
    assert said(reply).startswith('q.xlsx: sheet "Results": “Limit” takes a number')


@pytest.mark.parametrize(
    ("engines", "pages"),
    [
        (message("no-rows", "none is left.", "Check --where."), "none is left. Check “Filter”."),
        (message("no-rows", "none is left:", "add --jobs 1."), "none is left."),
        (message("no-rows", "none is left.", "`pctdiff inspect` lists them."), "none is left."),
        (message("no-rows", 'B2 holds "--limit".', "Clear it."), 'B2 holds "--limit". Clear it.'),
        (message("bad-option", "limit is a header.").at("limit"), "limit is a header."),
        (
            bad_option("a b", "clash.").message.at("key and value"),
            "key and value: “First column” and “Second column” clash.",
        ),
    ],
)
def test_only_what_a_message_gives_as_an_option_gets_a_label(engines, pages):
    assert worded(engines) == pages


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (MemoryError(), "bad.csv: it is too large for this browser. Split the data"),
        (KeyError("x"), "bad.csv: pctdiff failed on it (KeyError('x'))."),
    ],
)
def test_a_file_that_breaks_the_engine_does_not_cost_the_others(error, words):
    def read(_, index):
        if index == 0:
            raise error
        return CSV

    request = {"files": ["bad.csv", "q.csv"], "choices": PAIR, "with_report": True}
    text, zipped = answer("save", json.dumps(request), read, bool)
    assert json.loads(text)["value"][0]["error"].startswith(words)
    assert list(parts(io.BytesIO(zipped))) == ["report.xlsx", "q.annotated.xlsx"]


def test_a_preview_rounds_its_results_and_counts_its_rows_in_words():
    files = {"q.csv": b"ID,First,Second\nS1,1.23456,2000\nS2,0.3,0.2\nS3,1,1.001\nS4,5,\n"}
    (comparison,) = ask("preview", files, choices={**PAIR, "add": "absdiff"})[0]["value"]["comparisons"]
    assert [row[1:] for row in comparison["firstRows"][1:]] == [
        ["1.23456", "2000", "1,998.77"],
        ["0.3", "0.2", "0.10"],
        ["1", "1.001", "0.001"],
        ["5", "", ""],
    ]
    assert comparison["rowCounts"] == ["3 compared", "1 with a value missing"]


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
