"""The bridge, without a browser."""

import io
import json
import re
from dataclasses import asdict

import pytest

import pctdiff
from pctdiff.errors import bad_option, message
from pctdiff.page.bridge.calls import answer
from pctdiff.page.bridge.display import result_text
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


def run(call, files, choices, **request):
    """Asks for one run of `annotate` on each file."""
    runs = [{"command": "annotate", "files": [place], "choices": choices} for place in range(len(files))]
    return ask(call, files, runs=runs, **request)


def said(reply):
    value = reply.get("value") or {}
    warnings = [text for one in value.get("comparisons", ()) for text in one["warnings"]]
    return " ".join(filter(None, [reply.get("refusal"), value.get("error"), *warnings]))


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({}, "Click the columns in the sheet."),
        ({"b": "First", "lag": "1y"}, "“Compare with” 1y goes by the calendar. Add “Date column”, with"),
        ({**PAIR, "fail_on": "rise"}, "It takes the job “Budget or period change” with a limit"),
        ({**PAIR, "limit": "20"}, "choose “Budget or period change”"),
        ({**PAIR, "limit_on": "pctdiff"}, "“Limit on” needs a limit."),
        ({**PAIR, "abs_limit": "-1"}, "“Absolute limit” takes a number"),
        ({"a": "First", "b": "First"}, "q.csv: “First column” and “Second column” are both column B."),
        ({**PAIR, "limit": "1y"}, '“Limit” "1y" cannot be used: not a percentage. Give a plain number.'),
        ({**PAIR, "b": "Secnd"}, 'Did you mean "Second"?'),
    ],
)
def test_a_message_is_in_the_pages_words(choices, words):
    text = said(run("preview", {"q.csv": CSV}, choices)[0])
    assert words in text
    assert not FLAG.search(text)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted((ROOT / "tests/data/faults").glob("*.*")), ids=lambda path: path.name)
def test_an_odd_sheet_gets_a_grid_and_a_preview_that_names_no_flag(path):
    files = {path.name: path.read_bytes()}
    (sheet, *_) = ask("look", files, readings=[{}])[0]["value"]["sheets"]
    assert {len(row["cells"]) for row in sheet["rows"]} == {len(sheet["columns"])}
    suggested = [job["options"] for job in sheet["suggestions"] if job["command"] == "annotate"]
    choices = {**next(iter(suggested), {}), "limit": "10", "sheet": sheet["name"]}
    reply, _ = run("preview", files, choices)
    assert not FLAG.search(said(reply))
    if path.name in WITHOUT_A_PAIR:
        assert said(reply).endswith("Click the columns in the sheet.")
        return
    expected = pctdiff.annotate(path, **choices, dry_run=True).files[0].sheets
    shown = reply["value"]["comparisons"]
    assert [comparison["check"] for comparison in shown] == [asdict(sheet.check) for sheet in expected]
    assert sum(shown[0]["check"].values()) > 0


def test_a_sheet_is_a_place_and_not_the_option_at_fault():
    files = {"q.xlsx": (ROOT / "examples/duplicates.xlsx").read_bytes()}
    reply, _ = run("preview", files, {**PAIR, "limit": "Nope"})
    assert said(reply).startswith('q.xlsx: sheet "Results": “Limit” takes a number')


@pytest.mark.parametrize(
    ("engines", "pages"),
    [
        (message("no-rows", "none is left.", "Check --where."), "none is left. Check “Only these rows”."),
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

    runs = [{"command": "annotate", "files": [place], "choices": PAIR} for place in (0, 1)]
    request = {"files": ["bad.csv", "q.csv"], "runs": runs, "with_report": True}
    text, zipped = answer("save", json.dumps(request), read, bool)
    assert json.loads(text)["value"][0]["error"].startswith(words)
    assert list(parts(io.BytesIO(zipped))) == ["report.xlsx", "q.annotated.xlsx"]


def test_a_preview_rounds_its_results_and_counts_its_rows_in_words():
    files = {"q.csv": b"ID,First,Second\nS1,1.23456,2000\nS2,0.3,0.2\nS3,1,1.001\nS4,5,\n"}
    (comparison,) = run("preview", files, {**PAIR, "add": "absdiff"})[0]["value"]["comparisons"]
    assert [row[1:] for row in comparison["firstRows"][1:]] == [
        ["1.23456", "2000", "1,998.77"],
        ["0.3", "0.2", "0.10"],
        ["1", "1.001", "0.001"],
        ["5", "", ""],
    ]
    assert comparison["rowCounts"] == ["3 compared", "1 with a value missing"]


def test_outputs_of_one_name_are_all_in_the_zip():
    files = {"q.csv": CSV, "Q.txt": CSV, "..\\up.csv": CSV}
    _, zipped = run("save", files, PAIR, with_report=True)
    names = ["report.xlsx", "q.annotated.xlsx", "Q (2).annotated.xlsx", ".._up.annotated.xlsx"]
    assert list(parts(io.BytesIO(zipped))) == names


def test_a_recipes_paths_are_not_followed(tmp_path):
    choices = {
        **PAIR,
        "output": str(tmp_path / "out.xlsx"),
        "report": str(tmp_path / "r.xlsx"),
        "dry_run": True,
    }
    _, file = run("save", {"q.csv": CSV}, choices)
    assert "xl/workbook.xml" in parts(io.BytesIO(file))
    assert list(tmp_path.iterdir()) == []


def test_no_script_makes_markup_from_text():
    scripts = [path.read_text(encoding="utf-8") for path in (ROOT / "src/pctdiff/page/web").rglob("*.js")]
    assert scripts
    assert not re.search(r"HTML\b(?!\w)|document\.write|srcdoc|DOMParser", "".join(scripts))


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.125, "0.125"),
        (1.125, "1.13"),
        (2.675, "2.68"),
        (0.3 - 0.2, "0.10"),
        (-0.0, "0.00"),
        (0.99999, "1.00"),
        (-0.012345, "-0.0123"),
        (123456789012.345, "123,456,789,012.35"),
        (1e-9, "1e-09"),
    ],
)
def test_a_result_is_rounded_as_a_spreadsheet_rounds_it(number, text):
    assert result_text(number) == text


def test_a_text_that_is_cut_says_so():
    files = {"q.csv": f"ID,First,Second\nS1,1,2\nS2,3,{'long ' * 30}\n".encode()}
    (comparison,) = run("preview", files, {**PAIR, "limit": "5"})[0]["value"]["comparisons"]
    assert comparison["firstRows"][2][2].endswith("…")


def test_each_list_is_read_under_its_own_header_row():
    files = {"a.csv": b"Part,Price\nx,10\ny,20\n", "b.csv": b"Part,Price\nz,1\nPart,Price\nx,11\ny,22\n"}
    match = {"command": "match", "files": [0, 1], "choices": {"key": "Part", "value": "Price"}}
    outcome = ask("preview", files, runs=[{**match, "header_rows": [None, 3]}])[0]["value"]
    assert [reading["header"] for reading in outcome["readings"]] == [1, 3]
    assert (outcome["comparisons"][0]["rowCount"], outcome["unpairedCount"]) == (2, 0)
