"""`inspect` offers the command that fits how the values stand."""

import datetime
import shlex
from pathlib import Path

import pytest

import pctdiff
from pctdiff.jobs.inspect import inspect_sheets
from pctdiff.sources.source import open_source
from support import cli
from support.books import make, rows

DAYS = [(datetime.date(2024, month, 1), "mmm yy") for month in (1, 2, 3)]
SHAPES = {
    "-b Sales --date Month --lag 1 --preset variance": [
        ["Month", "Sales"],
        *zip(DAYS, (1, 2, 3), strict=True),
    ],
    "-b Sales --date Year --lag 1 --preset variance": [["Year", "Sales"], [2024, 5], [2023, 4], [2022, 3]],
    "-b Sales --date Month --group Site --lag 1 --preset variance": [
        ["Site", "Month", "Sales"],
        *([x, f"2024-0{n}", n] for n in (1, 2) for x in ("North", "South")),
    ],
    "--across Nov:Feb --preset variance": [
        ["Line", "Nov", "Dec", "Jan", "Feb", "Total"],
        ["Rent", 1, 2, 3, 4, 10],
    ],
    "--across 2022:2024 --preset variance": [
        ["Line", 2024, 2023, 2022],
        ["Rent", 1, 2, 3],
        ["Fees", 1, 2, 3],
    ],
    "--across 'Jan 24:Mar 24' --preset variance": [["Line", *DAYS], ["Rent", 1, 2, 3]],
    "--among 'Rep 1:Rep 3' --preset duplicates": [
        ["ID", "Mass", "Rep 1", "Rep 2", "Rep 3"],
        ["S", 9, 1, 2, 3],
    ],
    "-a '* 2023' -b '* 2024' --preset variance": [
        ["ID", "Sales 2024", "Sales 2023", "Cost 2024", "Cost 2023"],
        ["N", 1, 2, 3, 4],
    ],
    "-a '*' -b '* dup' --preset duplicates": [
        ["ID", "Lead", "Lead dup", "Zinc", "Zinc dup"],
        ["S", 1, 2, 3, 4],
    ],
    "-a First -b Second": [["Day", "First", "Second"], *([day, 1, 2] for day in DAYS)],
}


@pytest.mark.parametrize("flags", SHAPES)
def test_the_command_fits_and_runs_clean(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    (view,) = pctdiff.inspect(make("q.xlsx", SHAPES[flags])).sheets
    assert shlex.split(view.command) == shlex.split(f"pctdiff annotate q.xlsx {flags}")
    for command in (view.command, *view.other_commands):
        run = cli(*shlex.split(command)[1:], "--force")
        assert (run.returncode, "!" in run.stderr) == (0, False), run.stderr


@pytest.mark.parametrize("flags", SHAPES)
def test_a_suggestion_is_keywords_that_do_what_its_command_does(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    make("q.xlsx", SHAPES[flags])
    with Path("q.xlsx").open("rb") as file:
        source, _ = open_source(file, "q.xlsx", None)
        ((view, suggestions, _),) = inspect_sheets(source)
    assert [suggestion.command_line("q.xlsx") for suggestion in suggestions] == [
        view.command,
        *view.other_commands,
    ]
    assert suggestions[0].command == "annotate"
    pctdiff.annotate("q.xlsx", output="keywords.xlsx", **suggestions[0].options)
    assert cli(*shlex.split(view.command)[1:], "-o", "flags.xlsx").returncode == 0
    assert rows("keywords.xlsx") == rows("flags.xlsx")
