"""Wherever counts are shown they add up to the rows, and a row with no partner is to review there too."""

import shutil

import pytest

import pctdiff
from pctdiff.page.bridge import results, runs
from support import cli
from support.books import load, make, rows
from support.matched import BY_PARENT, DUPLICATES, READING, Match
from support.ownership import delete_hidden_names

FLAGS = "--id Sample --parent Parent --key Analyte --value Result --dry-run"
NO_PARENT = "No partner: its parent is not there"
# A pair that passes, one of non-detects, an orphan, a parent with no duplicate, and a row to filter out.
MIXED = (
    "Sample,Parent,Analyte,Result,Site|W1,,Lead,5,N|W1D,W1,Lead,5.2,N|W1,,Zinc,ND,N|W1D,W1,Zinc,ND,N"
    "|W2D,W2,LEAD,88,S|W3,,Iron,4,S|W4,,Iron,4,X"
)


def table_of(path, sheet, first_header):
    """Returns the lines of a table on a drawn sheet, each by its headers."""
    lines = rows(path, sheet)
    start = next(index for index, line in enumerate(lines) if line[0] == first_header and "Rows" in line)
    return [dict(zip(lines[start], line, strict=True)) for line in lines[start + 1 :]]


def counts_of(line):
    return [line.get(header) for header in ("Rows", "Passed", "Failed", "To review", "No verdict")]


def reported(folder, *tables, **options):
    report = folder / "report.xlsx"
    return Match(folder, *tables, summary=True, report=report, **options), report


def test_an_orphan_is_to_review_everywhere(tmp_path):
    match, report = reported(tmp_path, READING / "orphan.csv", **BY_PARENT, **DUPLICATES)
    assert match.report.unmatched_to_review == 1
    assert counts_of(table_of(match.output, "Summary", "Comparison")[0]) == [2, 1, 0, 1, None]
    assert counts_of(table_of(report, "Overview", "File")[0]) == [2, 1, 0, 1, None]
    groups = table_of(report, "Groups", rows(report, "Groups")[0][0].removeprefix("By "))
    assert [sum(column) for column in zip(*map(counts_of, groups), strict=True)] == [2, 1, 0, 1, 0]
    closing = cli("match", READING / "orphan.csv", *FLAGS.split(), "--limit", 30).stderr
    assert "2 rows: 1 computed, 1 unmatched; 1 passed, 1 to review\n" in closing


def test_an_orphans_value_stands_under_its_own_side(tmp_path):
    match, report = reported(tmp_path, READING / "orphan.csv", **BY_PARENT, **DUPLICATES)
    finding = dict(zip(*rows(report, "Findings"), strict=True))
    assert (finding["Result (parent)"], finding["Result (duplicate)"]) == (None, 88)
    summary = load(match.output, "Summary")
    listed = summary[summary.max_row]
    assert [cell.value for cell in listed] == ["W2D, Lead", "A2", None, 88, None, None, "REVIEW", NO_PARENT]
    assert listed[1].hyperlink.location.replace("'", "") == "Unmatched!A2"


def test_a_lone_row_of_each_type_stands_under_its_side(tmp_path):
    table = "Key,Type,Value|j,A,1|j,B,1|k,A,2|l,B,3|m,C,4"
    _, report = reported(tmp_path, table, key="Key", by="Type=A,B", value="Value", limit=5)
    header, *findings = rows(report, "Findings")
    first = header.index("Value (A)")
    assert [row[first : first + 2] for row in findings] == [[2, None], [None, 3], [None, None]]


@pytest.mark.parametrize(
    ("missing", "counts", "words"),
    [
        ("review", [4, 1, 0, 2, 1], "2 with no single partner, 1 filtered out beforehand"),
        (
            "skip",
            [3, 1, 0, 1, 1],
            "1 with no single partner, 1 filtered out beforehand, 1 more skipped with no partner",
        ),
    ],
)
def test_rows_with_no_verdict_make_up_the_rest(tmp_path, missing, counts, words):
    options = {"where": "Site!=X", "group": "Analyte", "missing": missing, **BY_PARENT, **DUPLICATES}
    match, report = reported(tmp_path, MIXED, **options)
    assert counts_of(table_of(report, "Overview", "File")[0]) == counts
    summary = table_of(match.output, "Summary", "Comparison")[0]
    assert counts_of(summary)[:4] == counts[:4]
    assert summary["Of the rows"] == f"1 with no verdict; 1 not detected, {words}"
    groups = {line["Analyte"]: counts_of(line) for line in table_of(report, "Groups", "Analyte")}
    assert groups["Lead"] == [2, 1, 0, 1, 0]
    assert [sum(column) for column in zip(*groups.values(), strict=True)] == counts


def test_with_several_values_a_row_with_no_partner_counts_once(tmp_path):
    tables = "Key,X,Y|j,1,1|k,2,2", "Key,X,Y|j,1,9"
    match, report = reported(tmp_path, *tables, key="Key", value=["X", "Y"], limit=5)
    assert counts_of(table_of(report, "Overview", "File")[2]) == [3, 1, 1, 1, None]
    assert counts_of(table_of(match.output, "Summary", "Comparison")[2]) == [3, 1, 1, 1, None]


def test_without_a_limit_the_summary_still_lists_the_orphan(tmp_path):
    match, report = reported(tmp_path, READING / "orphan.csv", **BY_PARENT)
    overview = table_of(report, "Overview", "File")[0]
    assert [overview[key] for key in ("Rows", "Computed", "Missing", "Unreadable", "Other")] == [
        2,
        1,
        0,
        0,
        1,
    ]
    assert "To review: 1" in [row[0] for row in rows(match.output, "Summary")]


def test_the_closing_lines_of_annotate_count_rows_with_no_verdict(tmp_path):
    book = make(tmp_path / "q.xlsx", [["ID", "A", "B", "C"], ["x", 5, 5, 5], ["y", "ND", "ND", 5]])
    one = cli("annotate", book, "-a", "A", "-b", "B", "--limit", 5, "--dry-run").stderr
    assert "1 not detected; 1 passed, 0 failed, 0 to review, 1 with no verdict\n" in one
    two = cli("annotate", book, "-a", "A", "-b", "B", "-b", "C", "--limit", 5).stderr
    assert "With no verdict" in two
    assert "2 passed, 1 to review, 1 with no verdict\n" in two


def test_a_summary_with_such_counts_is_known_without_its_name(tmp_path):
    book = make(tmp_path / "q.xlsx", [["ID", "A", "B", "C"], ["x", 5, 5, 5], ["y", "ND", "ND", 5]])
    options = {"a": "A", "b": ["B", "C"], "limit": 5, "summary": True, "in_place": True}
    pctdiff.annotate(book, **options)
    pctdiff.annotate(delete_hidden_names(book), **options)
    assert load(book).parent.sheetnames == ["Data", "Summary"]


def on_the_page(run):
    """Returns what the page's preview is told of a run's one comparison."""
    (done,) = runs.Runner([], report=True, dry_run=True).make([run], lambda _: None)
    (comparison,) = results.shown(done.outcome)["comparisons"]
    return comparison


def test_the_page_gets_the_same_counts():
    upload = runs.Upload("lab.csv", MIXED.replace("|", "\n").encode)
    choices = {"where": "Site!=X", **BY_PARENT, **DUPLICATES}
    shown = on_the_page(runs.Run("match", [upload], choices))
    assert (shown["rowCount"], shown["check"]) == (4, {"passed": 1, "failed": 0, "review": 2})


def test_the_reading_is_shown_wherever_the_counts_are(tmp_path):
    book = make(tmp_path / "q.xlsx", [["ID", "A", "Flag", "B"], ["x", 5, None, 5], ["y", 5, "<", 5]])
    options = {"a": "A", "b": "B", "limit": 5, "summary": True}
    report = tmp_path / "report.xlsx"
    (file,) = pctdiff.annotate(book, report=report, **options).files
    sentence = str(file.sheets[0].read)
    assert "Flag" in sentence
    assert sentence in [row[0] for row in rows(file.output, "Summary")]
    assert sentence in table_of(report, "Overview", "File")[0]["Remarks"]

    flags = ["-a", "A", "-b", "B", "--overwrite"]
    copy = shutil.copyfile(book, tmp_path / "copy.xlsx")
    for books in ([book], [book, copy]):
        assert (
            cli("annotate", *books, *flags, "--jobs", 1, "-o", f"{tmp_path}/out/").stderr.count(sentence) == 1
        )

    upload = runs.Upload("q.xlsx", book.read_bytes)
    values = on_the_page(runs.Run("annotate", [upload], options))["reading"]["values"]
    assert [value["qualifier"] for value in values] == [("C",), ()]

    pctdiff.annotate(delete_hidden_names(file.output), in_place=True, **options)
    assert load(file.output).parent.sheetnames == ["Data", "Summary"]
