import io

import pytest

import pctdiff
from pctdiff import WorkbookError
from support import cli, findings
from support.books import load, make, pairs, rows

HEADER = ["Sample", "Analyte", "First", "Second"]
PAIR = {"a": "First", "b": "Second"}


@pytest.fixture
def month(tmp_path):
    (folder := tmp_path / "month").mkdir()
    make(
        folder / "a.xlsx",
        [HEADER, ["=W1", "Lead", 90, 110], ["W2", "Zinc", 50, 51], ["W2", "Lead", "spilt", 1]],
    )
    (folder / "b.csv").write_text("Sample,Analyte,First,Second\nW3,Zinc,1,3\nW4,Iron,ND,ND\n")
    (folder / "c.xlsx").write_bytes(b"PK not a workbook")
    return folder


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_workbook_has_every_file_and_finding(month, jobs):
    report = month / "report.xlsx"
    for again in ([], ["--overwrite"]):  # the second run finds the report among the inputs
        run = cli(
            "annotate",
            month,
            "-a",
            "First",
            "-b",
            "Second",
            "--limit",
            10,
            "--group",
            "Analyte",
            "--report",
            report,
            "--jobs",
            jobs,
            *again,
        )
        assert (run.returncode, "2 of 3 files done" in run.stderr) == (2, True)
    assert load(report).parent.sheetnames == ["Overview", "Findings", "Groups"]
    first, second, refused, everything = rows(report, "Overview")[4:8]
    assert first[:9] == ["a.xlsx", "Data", "First against Second", 3, 1, 1, 1, 0, "pct diff ≤ 10%"]
    assert (second[3:8], everything[3:8]) == ([2, 0, 1, 0, 1], [5, 1, 2, 1, 1])
    assert (refused[0], refused[-1][:12]) == ("c.xlsx", "Not checked:")
    assert rows(report, "Findings", stored=False) == [
        ["File", "Sheet", "Cell", *HEADER, "Pct diff (% of mean)", "Limit (%)", "Verdict", "Reason"],
        ["a.xlsx", "Data", "C2", "=W1", "Lead", 90, 110, 20, 10, "FAIL", "20.0% is beyond the limit of 10%"],
        ["a.xlsx", "Data", "C4", "W2", "Lead", "spilt", 1, None, None, "REVIEW", "Not a number"],
        ["b.csv", "b", "C2", "W3", "Zinc", 1, 3, 100, 10, "FAIL", "100.0% is beyond the limit of 10%"],
    ]
    assert (load(report, "Findings").auto_filter.ref, load(report, "Findings", False)["D2"].data_type) == (
        "A1:K4",
        "s",
    )
    groups = [row for row in rows(report, "Groups") if row[1] is not None]
    assert groups[1:] == [["Lead", 2, 1, 1, 0, 0], ["Zinc", 2, 1, 0, 1, 0], ["Iron", 1, 0, 0, 0, 1]]
    assert len(load(report, "Groups")._charts) == 1
    assert not findings(report)


def test_it_has_more_findings_than_the_json(tmp_path):
    source, report = pairs(tmp_path / "q.xlsx", [(1, 2)] * 1200), io.BytesIO()
    pctdiff.annotate(source, **PAIR, limit=10, report=report)
    assert len(rows(report, "Findings")) == 1201
    assert rows(report, "Groups")[-1][:3] == ["200 others", 200, 200]


def test_rows_of_groups_past_the_most_are_still_counted(tmp_path, monkeypatch):
    monkeypatch.setattr("pctdiff.output.reports.digesting.MOST_COUNTED_GROUPS", 2)
    body = [["W", name, 1, 2 if name != "Tin" else 1] for name in ("Lead", "Zinc", "Iron", "Lead", "Tin")]
    source, report = make(tmp_path / "q.xlsx", [HEADER, *body]), io.BytesIO()
    pctdiff.annotate(source, **PAIR, limit=10, group="Analyte", report=report)
    assert [row[:5] for row in rows(report, "Groups")[-3:]] == [
        ["Lead", 2, 2, 0, 0],
        ["Zinc", 1, 1, 0, 0],
        ["All others", 2, 1, 0, 1],
    ]


def test_with_no_limit_it_lists_what_is_unreadable(month, tmp_path):
    pctdiff.annotate(month / "a.xlsx", **PAIR, report=tmp_path / "r.xlsx")
    assert [row[2:5] + row[-1:] for row in rows(tmp_path / "r.xlsx", "Findings")[1:]] == [
        ["C4", "W2", "Lead", "Not a number"]
    ]


@pytest.mark.parametrize("name", ["clean", "c"])
def test_a_run_with_no_findings_has_a_report_too(month, tmp_path, name):
    make(month / "clean.xlsx")
    pctdiff.annotate([month / f"{name}.xlsx"], **PAIR, abs_limit=99, report=tmp_path / "r.xlsx")
    assert len(rows(tmp_path / "r.xlsx", "Findings")) == 1
    assert not findings(tmp_path / "r.xlsx")


def test_rows_with_no_partner_are_findings(tmp_path):
    old = make(tmp_path / "old.xlsx", [["Part", "Price"], ["P1", 1], ["P2", 5]])
    new = make(tmp_path / "new.xlsx", [["Part", "Price"], ["P3", 7], ["P1", 2]])
    pctdiff.match(
        old, new, key="Part", value="Price", limit=10, output=tmp_path / "p.xlsx", report=tmp_path / "r.xlsx"
    )
    assert [row[:6] + row[-2:-1] for row in rows(tmp_path / "r.xlsx", "Findings")[1:]] == [
        ["p.xlsx", "Pairs", "B2", "P1", 1, 2, "FAIL"],
        ["old.xlsx", "Data", "B3", "P2", 5, None, "REVIEW"],
        ["new.xlsx", "Data", "B2", "P3", None, 7, "REVIEW"],
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.xlsx", "is an input or an output"),
        ("a.annotated.xlsx", "is an input or"),
        ("c.xlsx", "already exists"),
        ("r.csv", "End it in .xlsx"),
        ("no/r.xlsx", "folder does not exist"),
    ],
)
def test_a_bad_place_is_refused_before_any_work(month, name, words):
    with pytest.raises(WorkbookError, match=words):
        pctdiff.annotate(month / "a.xlsx", **PAIR, report=month / name)
    assert len(list(month.iterdir())) == 3


def test_a_dry_run_writes_none(month):
    pctdiff.annotate(month, **PAIR, report=month / "r.xlsx", dry_run=True)
    assert len(list(month.iterdir())) == 3
