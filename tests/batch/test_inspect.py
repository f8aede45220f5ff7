"""The command that `inspect` suggests."""

import cProfile
import datetime
import os
import pstats
import shlex

import pytest

import pctdiff
from support import ROOT, SHARED, cli, require
from support.books import make


def options(view):
    words = shlex.split(view.command.replace("\\", "/"))[3:]
    return {flag.lstrip("-"): value for flag, value in zip(words[::2], words[1::2], strict=True)}


def suggested(folder, rows):
    """The report of the run that it suggests."""
    source = make(folder / "q.xlsx", rows)
    (view,) = pctdiff.inspect(source).sheets
    return pctdiff.annotate(source, dry_run=True, **options(view)).files[0].sheets[0]


def day(month, number):
    return datetime.date(2024, month, number), "d mmm yyyy"


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (2023, 2024), ("FY23", "FY24"), ("Dec-23", "Jan-24"), ("Q4 2023", "Q1 2024"), ("Q1", "Q2"),
        ("Dec", "Jan"), ("Prior", "Current"), ("Budget", "Actual"), ("Last year", "This year"),
        ("Budget 2024", "Actual 2024"), ("2023 Actual", "2024 Budget"), (day(3, 1), day(3, 8)),
        ("31/03/2024", "30/06/2024"), ("03/31/2024", "06/30/2024"), ("2022/23", "2023/24"),
        ("Sales", "Sales (new)"), ("Sample", "Duplicate"), ("Sales_2023", "Sales_2024"),
        ("prior_year", "current_year"), ("1 Mar 2024", "8 Mar 2024"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("is_reversed", [False, True])
def test_the_older_column_is_a(tmp_path, older, newer, is_reversed):
    names = [newer, older] if is_reversed else [older, newer]
    report = suggested(tmp_path, [["Line", *names], ["Rent", 10, 11], ["Power", 5, 4]])
    assert (report.a, report.rows) == ("C" if is_reversed else "B", pctdiff.RowCounts(computed=2))


@pytest.mark.parametrize(
    "header",
    [
        [["Line", "Mass (kg)", "Old (L)", "New (L)"]],
        [["Line", "Mass", "Old", "New"], [None, "kg", "L", "L"]],
    ],
)
def test_columns_in_different_units_are_not_suggested(tmp_path, header):
    report = suggested(tmp_path, [*header, ["Rent", 10, 10, 30], ["Power", 5, 5, 40]])
    assert (report.a, report.b, report.rows.computed) == ("C", "D", 2)


def test_a_name_that_would_lead_elsewhere_gives_way_to_a_letter(tmp_path):
    rows = [
        [None, "Cost", None, "Total"],
        ["Line", None, "Late", None],
        ["Rent", 10, 10, 900],
        ["Fees", 5, 5, 800],
    ]
    report = suggested(tmp_path, rows)
    assert (report.a, report.b, report.rows.computed) == ("B", "C", 2)


def test_columns_that_share_no_row_get_no_command(tmp_path):
    source = make(tmp_path / "q.xlsx", [["Line", "Debit", "Credit"], ["Rent", 10], ["Sales", None, 5]])
    assert pctdiff.inspect(source).sheets[0].command is None


@pytest.mark.slow
def test_no_command_for_a_public_workbook_is_refused():
    require((SHARED / "corpus").exists(), "the public corpus is not beside the checkout")
    commands = 0
    for path in sorted((SHARED / "corpus").glob("*.xl*")):
        for view in pctdiff.inspect(path).sheets:
            for command in filter(None, (view.command, *view.other_commands)):
                run = cli(
                    *shlex.split(command.replace("\\", "/") if os.name == "nt" else command)[1:], "--dry-run"
                )
                assert run.returncode in (0, 1), (command, run.stderr)
                commands += 1
    assert commands


@pytest.mark.slow
def test_a_sheet_of_1500_columns_gets_its_suggestion():
    (view,) = pctdiff.inspect(ROOT / "tests" / "data" / "faults" / "files" / "wide1500.xlsx").sheets
    assert view.command.endswith(" -a First -b Second")


WIDE_HEADERS = {
    "numbered": lambda column: f"c{column}",
    "days": lambda column: str(datetime.date(2000, 1, 1) + datetime.timedelta(column)),
    "repeated months": lambda column: ("Jan", "May", "Sep")[column % 3],
    "pairs": lambda column: f"Item{column // 2} {2023 + column % 2}",
}


@pytest.mark.slow
@pytest.mark.parametrize("headers", WIDE_HEADERS)
def test_ten_times_the_columns_take_at_most_twelve_times_the_calls(tmp_path, headers):
    def calls(width):
        header = ["Name", *map(WIDE_HEADERS[headers], range(width))]
        source = make(tmp_path / f"{width}.xlsx", [header, *([f"S{n}", *[n] * width] for n in range(1, 4))])
        with cProfile.Profile() as profile:
            pctdiff.inspect(source)
        return pstats.Stats(profile).total_calls

    calls(10)  # which imports what is needed
    assert calls(600) <= 12 * calls(60)


@pytest.mark.parametrize("limits", ["MDL,RL", "LOD,LOQ", "RL,mdl"])
def test_a_header_that_names_a_detection_limit_is_no_nondetect(tmp_path, limits):
    path = tmp_path / "q.csv"
    path.write_text(f"Analyte,Result,{limits}\nZinc,12,2,5\nLead,8,0.5,1\n", encoding="utf-8")
    assert pctdiff.inspect(path).sheets[0].header_row == 1
