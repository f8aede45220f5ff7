"""Each job, from the file to the download, beside the command line."""

import io
import shlex
from pathlib import Path

import pytest

from page.visitor import example, fault, from_the_command_line
from support import cli
from support.books import make, parts, rows
from support.libreoffice import recalculate

PAIR = ["-a", "First", "-b", "Second"]


def test_the_example_shows_its_sheet_counts_findings_and_chart(visitor):
    visitor.try_example()
    assert visitor.roles == ["Sample First", "Duplicate Second"]
    assert visitor.text(".grid .header") == "3 Sample Analyte First Second Limit"
    assert visitor.counts == "12 rows: 6 passed, 2 failed, 3 to review, 1 with no verdict."
    assert 'D15 holds "spilt": not a number.' in visitor.text("#preview")
    verdict, cell, name, *rest = visitor.table("Rows that fail or need review")[0]
    assert (verdict, cell, name.split()[0]) == ("✕ FAIL", "C7", "W-104")
    assert rest == ["0.012", "0.019", "45.2% is beyond the limit of 25%"]
    assert visitor.table("The first rows")[2][:6] == ["6", "90", "110", "20.00", "20.00", "✓ PASS"]
    first, second = (bar.bounding_box()["width"] for bar in visitor.tab.locator(".chart .length").all()[:2])
    assert second / first == pytest.approx(45.16 / 200, abs=0.01)
    visitor.set("limit", "50")
    assert visitor.counts == "12 rows: 7 passed, 1 failed, 3 to review, 1 with no verdict."


def test_values_with_their_units_are_aligned_as_numbers(visitor):
    visitor.drop({"lab.csv": b"Sample,First,Second\nS1,12.5 mg/L,13.1 mg/L\nS2,4.2 mg/L,4.4 mg/L\n"})
    cell = visitor.tab.get_by_role("group", name="The first rows").get_by_role("cell", name="13.1 mg/L")
    assert cell.evaluate("cell => getComputedStyle(cell).textAlign") in ("right", "end")


@pytest.mark.engine
def test_an_xls_file_gives_what_the_command_line_gives(visitor):
    source = Path("old.xls")
    make(Path("old.xlsx"))
    (converted,) = recalculate([Path("old.xlsx")], Path("converted"), to="xls")
    converted.rename(source)
    visitor.open(source)
    visitor.choose_job("Duplicates")
    assert visitor.roles == ["Sample First", "Duplicate Second"]
    expected = from_the_command_line("annotate", source, *PAIR, "--preset", "duplicates")
    assert rows(visitor.download()) == rows(expected)


def test_the_workbook_its_summary_and_the_report_equal_the_command_lines(visitor):
    visitor.open(source := example("duplicates.xlsx"))
    assert visitor.tab.input_value("#option-limit") == ""
    assert visitor.text("#option-limit-column option:checked") == "Column “Limit”"
    visitor.set("summary", True)
    flags = [*PAIR, "--preset", "duplicates", "--limit", "Limit", "--summary", "--report", "report.xlsx"]
    expected = parts(from_the_command_line("annotate", source, *flags))
    saved = visitor.download()
    assert (saved.name, parts(saved)) == ("duplicates.annotated.xlsx", expected)
    visitor.tab.check("#with-report")
    zipped = {name: parts(io.BytesIO(file)) for name, file in parts(visitor.download()).items()}
    assert zipped == {"report.xlsx": parts("report.xlsx"), saved.name: expected}


@pytest.mark.parametrize(
    ("job", "preset"), [("Duplicates", "duplicates"), ("Quotes", "quotes"), ("Accuracy", "accuracy")]
)
def test_a_job_is_its_preset(visitor, job, preset):
    visitor.open(source := example("periods.xlsx"))
    visitor.choose_job(job)
    visitor.set("limit", "10")
    flags = ["-a", "2024", "-b", "2025", "--preset", preset, "--limit", "10"]
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, *flags))


def test_a_dropped_csv_file_in_an_old_encoding(visitor):
    text = "Größe;Erste Prüfung;Zweite Prüfung\nMüller Straße;1,5;1,7\nKöln Süd;0,00001;0,00003\n"
    (source := Path("Prüfung.csv")).write_bytes(text.encode("cp1252"))
    visitor.drop({source.name: source.read_bytes()})
    assert "Müller Straße" in visitor.text(".grid")
    visitor.choose_job("Duplicates")
    flags = ["-a", "Erste Prüfung", "-b", "Zweite Prüfung", "--preset", "duplicates"]
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, *flags))


def test_three_lists_are_paired(visitor):
    sources = [
        make(Path(f"{n}.xlsx"), [["Part", f"Price {n}"], ["a", 10 + n], ["b", 20 * n]]) for n in (1, 2, 3)
    ]
    visitor.open(*sources)
    visitor.choose_job("Lists to pair")
    flags = ["--key", "Part", "--value", "Price 1=Price 2=Price 3", "--preset", "quotes"]
    visitor.set("preset", "quotes")
    assert parts(visitor.download()) == parts(from_the_command_line("match", *sources, *flags))


def test_one_sheet_or_all(visitor):
    visitor.open(source := example("budget.xlsx"))
    flags = ["annotate", source, "-a", "Budget", "-b", "Actual", "--preset", "variance", "--costs", "Costs"]
    assert parts(visitor.download()) == parts(from_the_command_line(*flags, "--sheet", "Q1"))
    visitor.set("all_sheets", True)
    assert parts(visitor.download()) == parts(from_the_command_line(*flags, "--all-sheets"))


def test_two_lists_are_paired(visitor):
    visitor.open(*(sources := [example("supplier-a.csv"), example("supplier-b.csv")]))
    visitor.choose_job("Lists to pair")
    assert visitor.roles == ["Match on Part", "Value Price", "Match on Part", "Value Quote"]
    assert [row[3] for row in visitor.table("Rows with no single partner")] == ["1003", "1004"]
    visitor.set("limit", "10")
    visitor.tab.check("#with-report")
    visitor.set("preset", "quotes")
    flags = ["--key", "Part", "--value", "Price=Quote", "--preset", "quotes", "--limit", "10"]
    flags += ["--report", "report.xlsx"]
    expected = from_the_command_line("match", *sources, *flags, output="pairs.xlsx")
    zipped = {name: parts(io.BytesIO(file)) for name, file in parts(visitor.download()).items()}
    assert zipped == {"pairs.xlsx": parts(expected), "report.xlsx": parts("report.xlsx")}


def test_two_lists_may_be_two_sheets(visitor):
    def second_sheet(book, _):
        sheet = book.add_worksheet("New")
        for number, row in enumerate([["Part", "Price"], ["b", 22], ["a", 11]]):
            sheet.write_row(number, 0, row)

    visitor.open(make(Path("q.xlsx"), [["Part", "Price"], ["a", 10], ["b", 20]], then=second_sheet))
    visitor.choose_job("Lists to pair")
    assert [row[:3] for row in rows(visitor.download())[1:]] == [["a", 10, 11], ["b", 20, 22]]


def test_many_files_give_a_zip_with_the_report_and_a_bad_one_stops_nothing(visitor):
    Path("a-bad.xlsx").write_bytes(b"not a workbook")
    sources = [Path("a-bad.xlsx"), make(Path("b.xlsx")), example("duplicates.xlsx")]
    visitor.open(*sources)
    assert visitor.text("#previewed") == "of b.xlsx"
    assert visitor.text("#files .faulty") == "Not checkeda-bad.xlsx ×"
    assert visitor.text("#left-out").startswith("Not checked: a-bad.xlsx:")
    visitor.choose_job("Duplicates")
    visitor.set("limit", "20")
    zipped = {name: parts(io.BytesIO(file)) for name, file in parts(visitor.download()).items()}
    flags = [*PAIR, "--preset", "duplicates", "--limit", "20", "--report", "out/report.xlsx"]
    assert cli("annotate", *sources, *flags, "-o", "out/").returncode == 2
    assert zipped.keys() == {path.name for path in Path("out").iterdir()}
    for name in ("b.annotated.xlsx", "duplicates.annotated.xlsx"):
        assert zipped[name] == parts(Path("out", name))
    bad, good, _ = visitor.table("All files")
    assert "Not checked. a-bad.xlsx:" in bad[-1]
    assert good[:4] == ["b.xlsx", "3", "2", "✕ 1"]


@pytest.mark.parametrize(
    ("name", "job", "flags"),
    [
        ("budget.xlsx", "Budget or period change", "-a Budget -b Actual --preset variance"),
        (
            "series.xlsx",
            "A series down a column",
            "-b Sales --date Month --group Shop --lag 1 --preset variance",
        ),
        ("series_wide.xlsx", "Months across", "--across Jan:Apr --preset variance"),
        ("trip.csv", "Replicates", "--among 'Rep 1:Rep 3' --preset duplicates"),
    ],
)
def test_the_job_is_suggested_from_the_file(visitor, name, job, flags):
    visitor.open(source := fault(f"page/{name}"))
    visitor.set("limit", "10")
    assert (visitor.job, visitor.text("#job-field .origin")) == (job, "suggested")
    expected = from_the_command_line("annotate", source, *shlex.split(flags), "--limit", "10")
    assert parts(visitor.download()) == parts(expected)


def test_files_that_are_numbered_as_versions_are_compared_as_such(visitor):
    visitor.try_example("Two versions")
    assert visitor.job == "Two versions of a workbook"
    expected = from_the_command_line("diff", example("forecast-v1.xlsx"), example("forecast-v2.xlsx"))
    assert parts(visitor.download()) == parts(expected)


def test_a_sheet_with_several_jobs_offers_the_others(visitor):
    visitor.open(fault("reading/spikes.csv"))
    assert visitor.job == "Spike recovery by parent ID"
    visitor.press("Spike recovery: Spike, Result")
    assert (visitor.job, visitor.roles[0]) == ("Spike recovery", "Unspiked or true Spike")
