import os
import re
import shlex
import subprocess
import sys

import pytest

from support import cli
from support.books import make, run_json
from support.cases import table

PAIR = ["-a", "First", "-b", "Second"]


def test_calc_shows_its_working():
    run = cli("calc", "90", "110")
    for line in (
        r"difference +20\n",
        r"Average +100\n",
        r"20.00% += 20 / 100 × 100",
        "the second, 110",
        r"\+22.22%",
        "-18.18%",
    ):
        assert re.search(line, run.stdout)
    assert "baseline" in run.stdout


def test_calc_takes_negative_values_and_explains_n_a():
    assert "n/a: the average is zero" in cli("calc", "5", "-5").stdout
    assert run_json("calc", "-40", "-3e1") == {
        "abs_diff": 10,
        "average": -35,
        "pct_diff": pytest.approx(200 / 7),
        "larger": "second",
        "pct_change": 25,
    }
    assert run_json("calc", "0", "0")["pct_diff"] is None


def test_calc_keeps_the_unit():
    assert "8.00%  = 4 kg / 50 kg" in cli("calc", "48 kg", "52").stdout
    assert "€0.40/L / €3.40/L" in cli("calc", "€3.20/L", "€3.60/L").stdout


@pytest.mark.parametrize(("first", "second", "reads_as", "note"), table("typed-numbers.tsv"))
def test_calc_reads_every_typed_form(first, second, reads_as, note):
    run = cli("calc", first, second, "--json")
    assert run.returncode == (2 if reads_as.isalpha() else 0)
    if not reads_as.isalpha():
        a, b = map(float, reads_as.split())
        assert f'"average": {(a + b) / 2!r}' in run.stdout
        assert ("--decimal" in run.stderr) == ("say so" in note)


def test_the_json_has_the_promised_keys(tmp_path):
    source = make(tmp_path / "q.xlsx")
    report = run_json("annotate", source, *PAIR, "--limit", "10", status=1)
    read = report["files"][0]["sheets"][0].pop("read")
    assert " ".join(read) == "header_row values limits totals passed_over guesses added_column costs"
    assert report == {
        "files": [
            {
                "input": str(source),
                "output": str(tmp_path / "q.annotated.xlsx"),
                "error": None,
                "sheets": [
                    {
                        "sheet": "Data",
                        "header_row": 1,
                        "a": "B",
                        "b": "C",
                        "columns": {
                            "absdiff": "D",
                            "pctdiff": "E",
                            "pctchange": "F",
                            "check": "G",
                            "note": "H",
                        },
                        "rows": {
                            "computed": 2,
                            "blank": 0,
                            "undefined": 1,
                            "unreadable": 0,
                            "nondetect": 0,
                            "uncached": 0,
                            "filtered": 0,
                            "no_earlier": 0,
                        },
                        "check": {"passed": 1, "failed": 2, "review": 0},
                        "no_verdict": 0,
                        "warnings": [],
                        "operands": ["B", "C"],
                        "title": "First against Second",
                        "findings": [
                            {"cell": "B2", "verdict": "FAIL", "reason": "20.0% is beyond the limit of 10%"},
                            {
                                "cell": "B4",
                                "verdict": "FAIL",
                                "reason": "The values differ, and their mean is zero",
                            },
                        ],
                    }
                ],
            }
        ]
    }


def test_a_dry_run_previews_the_first_rows(tmp_path):
    run = cli("annotate", make(tmp_path / "q.xlsx"), *PAIR, "--dry-run")
    assert run.stdout.splitlines()[2].split() == ["3", "48", "52", "4", "8", "8.333333333"]


@pytest.mark.skipif(os.name == "nt", reason="splits the command as a POSIX shell does")
def test_inspect_gives_a_command_that_runs(tmp_path):
    rows = [
        ["Title"],
        ["No", "Bob's price", "Their price", "Note"],
        [1001, "$90", 110, "x"],
        [1002, "$48", 52, "y"],
    ]
    source = make(tmp_path / "my quotes.xlsx", rows, then=lambda book, sheet: book.add_worksheet("Empty"))
    sheet, empty = run_json("inspect", source)["sheets"]
    assert (sheet["header_row"], [found["column"] for found in sheet["numeric_columns"]]) == (
        2,
        ["A", "B", "C"],
    )
    assert empty["command"] is None
    (done,) = run_json(*shlex.split(sheet["command"])[1:])["files"][0]["sheets"]
    assert (done["a"], done["b"]) == ("B", "C")


def test_annotate_without_columns_never_guesses(tmp_path):
    source = make(tmp_path / "q.xlsx")
    run = cli("annotate", source)
    assert (run.returncode, run.stdout) == (2, cli("inspect", source).stdout)
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("arguments", [["calc", "1", "2"], ["--help"], ["annotate", "--help"]])
def test_light_commands_import_no_heavy_library(arguments):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pctdiff", *arguments], capture_output=True
    )
    assert run.returncode == 0
    assert b"typer" in run.stderr
    assert not re.search(rb"\b(openpyxl|xlwings|lxml|pyopenvba)\b", run.stderr)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_long_work_on_a_terminal_gets_a_progress_bar():
    code = "import pctdiff.cli.progress as p; p._PATIENCE_SECONDS = -1\n"
    code += "with p.progress_bar('Working') as go: go(0.5)"
    screen, terminal = os.openpty()
    subprocess.run(
        [sys.executable, "-c", code], stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True
    )
    assert b"Working" in os.read(screen, 10_000)
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""
