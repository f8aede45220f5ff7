"""`inspect` suggests spikes, costs and detection limits, and each command runs as it is printed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import pctdiff
from support import ROOT, cli
from support.books import load

FAULTS = ROOT / "tests" / "data" / "faults" / "reading"
RECOVERY = "--preset recovery"
BOUNDS = f"{RECOVERY} --low LCL --high UCL"
BUDGET = "annotate -a Budget -b Actual --preset variance"
BY_PARENT = "match --id Sample --parent Parent --key Analyte --value Result"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def suggested(text):
    """Returns the commands for CSV text without their files, having run each, and the doubt."""
    Path("q.csv").write_text("\n".join(line.strip() for line in text.splitlines()), encoding="utf-8")
    (view,) = pctdiff.inspect("q.csv").sheets
    commands = []
    for command in filter(None, (view.command, *view.other_commands)):
        words = shlex.split(command)[1:]
        run = cli(*words, "--overwrite")
        assert run.returncode in (0, 1), run.stderr
        commands.append(shlex.join(word for word in words if word not in ("q.csv", "-o", "q.pairs.xlsx")))
    return commands, view.doubt


SPIKES = {
    "an export with parents, and control samples": (
        (FAULTS / "spikes.csv").read_text(encoding="utf-8"),
        f"{BY_PARENT} --where Type=MS,MSD --added Spike {BOUNDS}",
        f"annotate -a Spike -b Result --where Type=LCS,LCSD {BOUNDS}",
        "match --by Type=LCS,LCSD --by Type=MS,MSD --key Analyte --value Result --missing skip "
        "--preset duplicates --limit 'RPD limit'",
    ),
    "field duplicates beside spikes": (
        """Sample,Parent,Type,Analyte,Result,Spike added
        W1,,N,Lead,5,
        W1-A,W1,FD,Lead,5.5,
        W1-B,W1,MS,Lead,54,50""",
        f"{BY_PARENT} --where Type=FD --missing skip --preset duplicates",
        f"{BY_PARENT} --where Type=MS --added 'Spike added' {RECOVERY}",
    ),
    "suffixes": (
        """Sample,Analyte,Result,Spike amount
        W1,Lead,5,
        W1,Zinc,61,
        W2,Zinc,66,
        W1-MS,Lead,54,50
        W1-MS,Zinc,158,100
        W1-MSD,Lead,56,50
        W1-MSD,Zinc,166,100""",
        "match --id Sample --suffix -MS --suffix -MSD --key Analyte --value Result --missing skip "
        f"--added 'Spike amount' {RECOVERY}",
    ),
    "an export with columns of its own for spikes": (
        """Sample,Parent,Type,Analyte,Result,qc_original_conc,qc_spike_added,qc_spike_measured,qc_spike_lcl
        W1,,N,Lead,4,,,,
        W1,,N,Zinc,40,,,,
        W1MS,W1,MS,Lead,52,4,50,52,75
        B1,,BS,Lead,49,,50,49,80""",
        f"{BY_PARENT} --where Type=MS --added qc_spike_added {RECOVERY} --low qc_spike_lcl",
        f"annotate -a qc_spike_added -b qc_spike_measured --where Type=BS {RECOVERY} --low qc_spike_lcl",
    ),
    "all in one row": (
        """Analyte,Sample result,Spike added,Spiked result,% Rec,Lower limit,Upper limit
        Lead,ND,50,48,96,75,125
        Zinc,61,100,158,97,80,120""",
        f"annotate -a 'Sample result' -b 'Spiked result' --added 'Spike added' {RECOVERY} "
        "--low 'Lower limit' --high 'Upper limit'",
    ),
    "a spike and its duplicate in one row": (
        """Analyte,Native,Spike,MS,MSD,LCL,UCL
        Lead,4,50,52,55,75,125
        Zinc,61,100,158,166,75,125""",
        f"annotate -a Native -b MS -b MSD --added Spike {BOUNDS}",
        "annotate -a MS -b MSD --preset duplicates",
    ),
    "true values with bounds": (
        """Analyte,True value,Found,Low,High
        Lead,50,48,80,120
        Zinc,200,215,85,115""",
        f"annotate -a 'True value' -b Found {RECOVERY} --low Low --high High",
    ),
    "bounds in the data's unit are no recovery's": (
        """Standard,Certified,Found,Low,High
        A,5,4.8,4.5,5.5
        B,20,21,18,22""",
        "annotate -a Certified -b Found --preset accuracy",
    ),
}


@pytest.mark.parametrize("kind", SPIKES)
def test_spikes_get_their_jobs(kind):
    text, *expected = SPIKES[kind]
    assert suggested(text) == (expected, None)


def test_the_suggested_commands_give_the_recoveries_that_the_lab_reported():
    (view,) = pctdiff.inspect(shutil.copy(FAULTS / "spikes.csv", "q.csv")).sheets
    spikes, controls = (
        cli(*shlex.split(line)[1:], "--dry-run") for line in (view.command, view.other_commands[0])
    )
    assert re.findall(r"(\d+) +(PASS|FAIL|REVIEW)", spikes.stdout) == [("56", "FAIL"), ("64", "FAIL")]
    assert re.findall(r"(\d+) +(PASS|FAIL|REVIEW)", controls.stdout) == [("44", "PASS"), ("124", "FAIL")]


def test_a_spike_with_no_unspiked_result_is_in_doubt():
    commands, doubt = suggested("Sample,Analyte,Spike,Result\nW1,Lead,50,54\nW2,Lead,50,61")
    assert commands[0] == f"annotate -a Spike -b Result {RECOVERY}"
    assert "control sample only" in doubt


STATEMENTS = {
    "a column of types": (
        """Account,Type,Budget,Actual
        Sales,Revenue,900,850
        Parts,Cost of sales,200,210
        Wages,Expense,500,570""",
        "--costs 'Type=Cost of sales,Expense'",
    ),
    "sections within sections": (
        """Line,Budget,Actual
        Income,,
        Sales,900,850
        Total Income,900,850
        Expenses,,
        Rent,100,100
        Vehicles,,
        Fuel,20,30
        Total Vehicles,20,30
        Wages,500,570
        Total Expenses,620,700
        Income tax,50,30
        Net income,230,120""",
        "--costs Expenses --costs 'Income tax'",
    ),
    "lines that name their side": ("Line,Budget,Actual\nRevenue,900,850\nCosts,800,870", "--costs Costs"),
    "negative costs": (
        "Line,Budget,Actual\nSales,900,850\nWages,(400),(600)\nRent,(100),(50)",
        "--costs none",
    ),
    "negative income": (
        "Account,Class,Budget,Actual\nFees,Income,-900,-850\nWages,Expense,400,600",
        "--costs all",
    ),
    "one cost among other lines": ("Line,Budget,Actual\nSales,900,850\nPostage costs,8,9\nRent,90,90", ""),
    "departments": ("Line,Budget,Actual\nNorth,,\nDesks,9,8\nSouth,,\nDesks,7,9", ""),
}


@pytest.mark.parametrize("kind", STATEMENTS)
def test_a_budget_gets_its_costs(kind):
    text, costs = STATEMENTS[kind]
    assert suggested(text) == ([f"{BUDGET} {costs}".strip()], None)


def test_a_section_of_no_known_side_is_named_and_the_plain_job_follows():
    commands, doubt = suggested(
        "Line,Budget,Actual\nRevenue,,\nFees,90,80\nStaff costs,,\nWages,50,57\nPremises,,\nRent,9,9"
    )
    assert commands == [f"{BUDGET} --costs 'Staff costs'", BUDGET]
    assert '"Premises"' in doubt


def test_costs_are_in_doubt_where_rows_were_not_read():
    wages = "\n".join(f"Grade {number},{50 + number},{51 + number}" for number in range(150))
    _, doubt = suggested(f"Line,Prior,Current\nRevenue,,\nFees,90,80\nExpenses,,\n{wages}")
    assert "first rows" in doubt


@pytest.mark.parametrize(
    ("result", "qualifier", "is_offered"),
    [("ND", "", True), ("0", "U", True), ("", "U", True), ("<5", "", False), ("5", "U", False)],
)
def test_a_detection_limit_is_offered_where_a_nondetect_states_none(result, qualifier, is_offered):
    commands, _ = suggested(
        f"""Sample,Parent,Analyte,Result,Qualifier,MDL,RL
        W1,,Zinc,{result},{qualifier},2,5
        W1D,W1,Zinc,12,J,2,5
        W1,,Lead,8,,0.5,1
        W1D,W1,Lead,9,,0.5,1"""
    )
    offered = [f"{commands[0]} --nondetect limit --detection-limit RL"] if is_offered else []
    assert commands == [f"{BY_PARENT} --preset duplicates", *offered]


def test_the_suggested_costs_make_each_rise_in_a_cost_adverse():
    (command,), _ = suggested(STATEMENTS["sections within sections"][0])
    run = cli(*shlex.split(command), "q.csv", "-o", "out.xlsx")
    assert run.returncode == 0, run.stderr
    header, *lines = load("out.xlsx").values
    effect = next(place for place, title in enumerate(header) if title.startswith("Effect"))
    effects = {line[0]: line[effect] for line in lines}
    assert [effects[label] for label in ("Sales", "Fuel", "Wages", "Net income")] == ["Adverse"] * 4
    assert effects["Income tax"] == "Favourable"
