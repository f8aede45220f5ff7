"""Small inputs that the first release got wrong, each with its command and the right cells."""

import shlex

import pytest

from support import cli
from support.books import load, run_json
from support.cases import DATA
from support.judging import FAIL, PASS, REVIEW, recalculation_differences

FAULTS = DATA / "faults"
BY_PARENT = "--id Sample --parent Parent --key Analyte --value Result --limit 20"
UNITS, UNDETECTED, REJECTED = (
    "Different units (ug/L and mg/L)",
    "One value is not detected",
    "Rejected by the lab",
)

# The command, its exit status, and what its new columns hold from row 2 down.
RUNS = {
    "shifted": (
        "annotate shifted-table.xlsx -a Old -b New --write values --force",
        0,
        {"absdiff": [20, 10], "pctchange": [25, -20]},
    ),
    "placeholder": ("annotate placeholder.xlsx -a Prior -b Current --limit 10", 1, {"check": [None, None]}),
    "totals": (
        "annotate added-totals.xlsx -a Prior -b Current --limit 10",
        1,
        {"check": [FAIL, PASS, None, PASS, None], "absdiff": [50, 1, 51, 1, 50]},
    ),
    "nitrogen": (
        "annotate total-nitrogen.csv -a Sample -b Duplicate --limit Limit",
        1,
        {"check": [PASS, PASS, FAIL]},
    ),
    "credit": (
        "annotate credit.csv -a Opening -b Closing --limit 10",
        1,
        {"check": [PASS, REVIEW], "note": [None, "Only one value is marked Cr"]},
    ),
    "zero": (
        "annotate accounting-zero.csv -a Last -b This",
        0,
        {"absdiff": [8000, 80], "pctchange": [400, -100]},
    ),
    "durations": ("annotate durations.xlsx -a Planned -b Taken", 0, {"pctchange": [50, -20]}),
    "typed durations": ("annotate durations.csv -a Planned -b Taken", 0, {"pctchange": [50, -20]}),
    "margin": (
        "annotate margin.xlsx -a Budget -b Actual --limit 10 --abs-limit 5000",
        1,
        {"check": [PASS, FAIL, FAIL]},
    ),
    "budget": (
        "annotate budget.csv -a Budget -b Actual --limit 10",
        1,
        {"check": [PASS, FAIL], "pctchange": [10.4, -9.6]},
    ),
    "variance": (
        "annotate budget.csv -a Budget -b Actual --limit 10 --preset variance",
        1,
        {"check": [FAIL, PASS]},
    ),
    "blocks": (
        "annotate two-blocks.xlsx -a Old -b New",
        0,
        {"pctchange": ["Pct change (% of Old)", 25, 10, None, None, "Pct change (% of Old)", -20, 10]},
    ),
    "three rows": (
        "annotate three-row-header.xlsx -a B -b D",
        0,
        {"absdiff": [None, "Abs diff", 2, 5], "pctchange": [None, "Pct change (% of 2023 Q1)", 20, -25]},
    ),
    "header units": (
        "annotate header-units.csv -a B -b C --limit 20",
        1,
        {"check": [REVIEW], "note": [UNITS], "pctdiff": [None]},
    ),
    "flags": (
        "annotate flags.csv -a Sample -b Duplicate --limit 20",
        1,
        {
            "check": [PASS, *[REVIEW] * 4, PASS, PASS],
            "absdiff": [0.2, *[None] * 4, 0.2, 0.2],
            "note": [None, *[UNDETECTED] * 3, REJECTED, None, None],
        },
    ),
    "units": (f"match units.csv {BY_PARENT}", 1, {"check": [REVIEW] * 2, "note": [UNITS] * 2}),
    "qualifier": (
        f"match qualifier.csv {BY_PARENT}",
        1,
        {
            "check": [None, None, REVIEW, REVIEW],
            "note": [*["No value is detected"] * 2, UNDETECTED, REJECTED],
        },
    ),
    "keys": ("match keys-old.xlsx keys-new.csv --key Code --value Price", 0, {"absdiff": [1, 2, 3]}),
    "marks": (
        "match marks-old.csv marks-new.csv --key Item --value Mass --limit 5",
        1,
        {"check": [PASS, FAIL], "absdiff": [0, 1248.75]},
    ),
    "tabs": ("annotate tabs.xls -a 2023 -b 2024", 0, {"pctchange": [10, -25]}),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Each run's entry in the JSON report."""
    folder, found = tmp_path_factory.mktemp("faults"), {}
    for name, (command, status, _) in RUNS.items():
        words = [FAULTS / word if (FAULTS / word).is_file() else word for word in command.split()]
        (found[name],) = run_json(*words, "-o", folder / f"{name}.xlsx", status=status)["files"]
    return found


def cells(file, letter):
    return [cell.value for cell in load(file["output"])[letter][1:]]


@pytest.mark.parametrize("name", RUNS)
def test_the_new_cells_are_right(files, name):
    for key, expected in RUNS[name][2].items():
        assert cells(files[name], files[name]["sheets"][0]["columns"][key]) == pytest.approx(expected)


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(files, tmp_path):
    outputs = [file["output"] for name, file in files.items() if name != "placeholder"]
    assert recalculation_differences(outputs, tmp_path) == {}


@pytest.mark.engine
def test_a_spreadsheet_judges_the_rows_that_had_placeholders(files, tmp_path):
    found = recalculation_differences([files["placeholder"]["output"]], tmp_path)["placeholder"]
    assert [found["G2"], found["G3"]] == [(None, FAIL)] * 2


def test_the_comments_of_a_shifted_table_are_kept(files):
    assert list(files["shifted"]["sheets"][0]["columns"].values()) == ["E", "F", "G"]
    assert cells(files["shifted"], "D") == ["agreed", "ask again"]


def test_placeholders_count_as_uncached(files):
    (sheet,) = files["placeholder"]["sheets"]
    assert (sheet["rows"]["uncached"], sheet["check"]) == (2, {"passed": 0, "failed": 0, "review": 2})


def test_totals_are_not_counted(files):
    (sheet,) = files["totals"]["sheets"]
    assert sheet["rows"]["computed"] == 3
    assert any("rows 4, 6" in warning for warning in sheet["warnings"])


def test_a_budget_on_the_wrong_basis_gets_a_warning(files):
    assert "--preset variance" in files["budget"]["sheets"][0]["warnings"][0]
    assert files["variance"]["sheets"][0]["warnings"] == []


def test_each_block_has_its_entry(files):
    found = [(sheet["header_row"], sheet["a"], sheet["b"]) for sheet in files["blocks"]["sheets"]]
    assert found == [(2, "B", "C"), (7, "C", "B")]


def test_inspect_starts_from_the_older_date(tmp_path):
    (view,) = run_json("inspect", FAULTS / "date-header.xlsx")["sheets"]
    words = shlex.split(view["command"], posix=False)
    assert words[-6:] == ["-a", "2024-12-31", "-b", "2025-12-31", "--preset", "variance"]
    run = cli("annotate", FAULTS / "date-header.xlsx", *words[-6:-2], "-o", tmp_path / "o.xlsx")
    assert (run.returncode, "!" in run.stderr) == (0, False)
    assert cells({"output": tmp_path / "o.xlsx"}, "F") == ["Pct change (% of 2024-12-31)", 10, -20]
