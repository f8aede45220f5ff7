"""Each option, and each sheet under --all-sheets, has its effect or is named."""

import openpyxl
import pytest

import pctdiff
from support import cli
from support.books import CLEAN, annotate, make
from support.told import fault, text_file, told, warnings_of

PAIR = {"a": "First", "b": "Second"}


@pytest.fixture
def book(tmp_path):
    return make(
        tmp_path / "q.xlsx", [["ID", "First", "Second", "Third"], ["a", 10, 11, 12], ["a", 20, 21, 22]]
    )


@pytest.mark.parametrize(
    ("flag", "options"),
    [
        ("--group", {"group": "ID"}),
        ("--encoding", {"encoding": "cp1252"}),
        ("--decimal", {"decimal": ","}),
        ("--fraction", {"fraction": True, "add": "absdiff"}),
        ("--if-undefined", {"if_undefined": "-", "add": "change"}),
        ("--limit-on", {"limit_on": "pctchange", "abs_limit": 5}),
        ("--write", {"write": "functions", "add": "average"}),
        ("--missing", {"missing": "skip"}),
        ("--unit", {"unit": "none=none=ID"}),
    ],
)
def test_an_option_with_nothing_to_act_on_is_named(book, flag, options):
    (warning,) = told(book, **PAIR | options)
    assert warning.code == "no-effect"
    assert warning.startswith(flag)


@pytest.mark.parametrize(
    "options",
    [
        {"group": "ID", "summary": True},
        {"group": "ID", "a": None, "lag": 1},
        {"fraction": True, "if_undefined": "-", "write": "functions"},
        {"if_undefined": "-", "add": "reldiff:max"},
        {"limit_on": "pctchange", "limit": 20, "abs_limit": 5, "missing": "skip"},
        {"a": None, "b": None, "among": "B:D", "limit_on": "rsd", "abs_limit": 5},
        {"nondetect": "half", "missing": "zero", "write": "values", "all_sheets": True},
    ],
)
def test_an_option_at_work_raises_nothing(book, options):
    assert told(book, **PAIR | options) == []


def test_the_options_of_text(tmp_path):
    data = text_file(tmp_path, "ID,First,Second | a,10,11")
    assert told(data, encoding="cp1252", decimal=".", sheet="data", **PAIR) == []
    (warning,) = told(data, sheet="Results", **PAIR)
    assert warning.startswith("--sheet had no effect")
    assert told(make(tmp_path / "t.xlsx", [CLEAN[0], ["a", "1,5", 2]]), decimal=",", **PAIR) == []


def test_refresh_names_only_the_idle_options_that_it_was_given(book):
    output, _ = annotate(book, add="absdiff", fraction=True)
    assert warnings_of(pctdiff.refresh(output)) == []
    (warning,) = warnings_of(pctdiff.refresh(output, if_undefined="-"))
    assert warning.startswith("--if-undefined")
    (warning,) = warnings_of(pctdiff.refresh(output, sheet=["Data", "Dta"]))
    assert '"Dta"' in warning


def test_a_recipes_keys_that_the_command_does_not_take_are_named(book, tmp_path):
    lines = 'version = 1 | key = "ID" | limit = 20 | [[pairs]] | a = "First" | b = "Second" | limit = 1'
    recipe = text_file(tmp_path, lines, "r.toml")
    report = pctdiff.annotate(book, recipe=recipe)
    assert [warning.cause for warning in warnings_of(report)] == [
        'In the recipe, "key" had no effect on annotate.'
    ]
    (warning,) = warnings_of(pctdiff.refresh(report.files[0].output, recipe=recipe), "no-effect")
    assert '"key", "pairs"' in warning


def test_a_flag_that_is_given_twice_is_named(book):
    flags = ["-a", "First", "-b", "Second", "-b", "Third", "--dry-run", "--dry-run", "--limit", "1"]
    assert "takes one value" not in cli("annotate", book, *flags).stderr
    run = cli("annotate", book, *flags, "--limit", "50")
    assert '--limit takes one value, so only the last, "50", is used.' in run.stderr
    assert run.returncode == 0


def test_a_sheet_that_lacks_a_column_is_named_with_why(tmp_path):
    (warning,) = told(fault(tmp_path, "page/months.xlsx"), all_sheets=True, **PAIR)
    assert warning.code == "sheet-left-out"
    assert warning.startswith('The sheet "Feb" was left out: there is no column "Second".')


def test_every_other_sheet_is_named_but_ours_and_the_limits(tmp_path):
    def add_sheets(book, _):
        book.add_worksheet("Blank")
        book.add_worksheet("Waiting").write_row(0, 0, CLEAN[0])
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$B$2:$B$3"})
        book.add_chartsheet("Plot").set_chart(chart)

    limits = text_file(tmp_path, "Limit | 20")
    output, _ = annotate(
        make(tmp_path / "q.xlsx", then=add_sheets), limits=limits, summary=True, sheet="Data"
    )
    warnings = told(output, "sheet-left-out", all_sheets=True, **PAIR)
    assert sorted(warning.split('"')[1] for warning in warnings) == ["Blank", "Plot", "Waiting"]


def test_a_live_worksheets_neighbours_are_named(tmp_path):
    workbook = openpyxl.load_workbook(fault(tmp_path, "page/months.xlsx"))
    warnings = warnings_of(pctdiff.annotate(workbook["Jan"], all_sheets=True, **PAIR))
    assert [warning.split('"')[1] for warning in warnings] == ["Feb", "Mar"]
