"""Each job, from the file to the download, beside the command line."""

import io
import tomllib
from pathlib import Path

import pytest

from page.visitor import example
from support import ROOT, cli
from support.books import make, parts, rows
from support.libreoffice import recalculate

PAIR = ["-a", "First", "-b", "Second"]


def from_the_command_line(*arguments, output="cli.xlsx"):
    run = cli(*arguments, "-o", output, "--force")
    assert run.returncode in (0, 1), run.stderr
    return Path(output)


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


@pytest.mark.engine
def test_an_xls_file_gives_what_the_command_line_gives(visitor):
    source = Path("old.xls")
    make(Path("old.xlsx"))
    (converted,) = recalculate([Path("old.xlsx")], Path("converted"), to="xls")
    converted.rename(source)
    visitor.open(source)
    assert visitor.roles == ["Sample First", "Duplicate Second"]
    expected = from_the_command_line("annotate", source, *PAIR, "--preset", "duplicates")
    assert rows(visitor.download()) == rows(expected)


def test_the_workbook_its_summary_and_the_report_equal_the_command_lines(visitor):
    visitor.open(source := example("duplicates.xlsx"))
    visitor.set("limit", "Limit")
    visitor.set("summary", True)
    flags = [*PAIR, "--preset", "duplicates", "--limit", "Limit", "--summary", "--report", "report.xlsx"]
    expected = parts(from_the_command_line("annotate", source, *flags))
    saved = visitor.download()
    assert (saved.name, parts(saved)) == ("duplicates.annotated.xlsx", expected)
    visitor.tab.check("#with-report")
    zipped = {name: parts(io.BytesIO(file)) for name, file in parts(visitor.download()).items()}
    assert zipped == {"report.xlsx": parts("report.xlsx"), saved.name: expected}


@pytest.mark.parametrize(
    ("job", "preset"), [("Budget or period", "variance"), ("Quotes", "quotes"), ("Accuracy", "accuracy")]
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
    flags = ["-a", "Erste Prüfung", "-b", "Zweite Prüfung", "--preset", "duplicates"]
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, *flags))


def test_the_sheet_the_header_and_the_columns_are_changed_by_clicking(visitor):
    def second_sheet(book, _):
        sheet = book.add_worksheet("Other")
        for number, row in enumerate([["ID", "X", "Y", "Y"], ["Part", "P", "Q", "R"], ["a", 1, 2, 4]]):
            sheet.write_row(number, 0, row)

    visitor.open(make(Path("q.xlsx"), then=second_sheet))
    visitor.tab.select_option("#sheet-0", "Other")
    visitor.settle()
    visitor.tab.get_by_role("rowheader", name="1").click()
    visitor.settle()
    assert visitor.text(".grid .header") == "1 ID X Y Y"
    visitor.click_column("D")
    visitor.click_column("B")
    saved = tomllib.loads(visitor.download("#save-recipe").read_text())
    assert saved == {
        "version": 1,
        "preset": "duplicates",
        "sheet": "Other",
        "header_row": 1,
        "a": "D:D",
        "b": "X",
    }


def test_three_or_more_quotes_are_clicked(visitor):
    table = [["Item", "Acme", "Bolt & Co", "Crest"], ["Nut", 0.1, 0.2, 0.3], ["Belt", 1800, 1850.5, None]]
    visitor.open(source := make(Path("q.xlsx"), table))
    visitor.choose_job("Quotes")
    for letter in "BCD":
        if visitor.tab.get_attribute(f"#column-0-{letter}", "aria-pressed") == "true":
            visitor.click_column(letter)
    assert "Click two columns" in visitor.text("#preview")
    for letter in "BCD":
        visitor.click_column(letter)
    visitor.set("limit", "10")
    visitor.set("summary", True)
    assert (visitor.roles, visitor.counts) == (
        ["Quotes Acme, Bolt & Co, Crest"],
        "2 rows: 1 passed, 1 failed, 0 to review.",
    )
    flags = [*(x for name in table[0][1:] for x in ("--among", name)), "--preset", "quotes", "--limit", "10"]
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, *flags, "--summary"))


@pytest.mark.parametrize(
    ("key", "value", "flags"),
    [("across", "Jan:Mar", ["--across", "Jan:Mar"]), ("lag", "1", ["-b", "Feb", "--lag", "1"])],
)
def test_a_rarer_way_to_compare_takes_the_place_of_the_clicked_pair(visitor, key, value, flags):
    visitor.open(
        source := make(Path("q.xlsx"), [["Line", "Jan", "Feb", "Mar"], ["a", 1, 2, 3], ["b", 4, 5, 7]])
    )
    visitor.choose_job("Budget")
    visitor.click_column("B")
    visitor.click_column("C")
    visitor.set(key, value)
    expected = from_the_command_line("annotate", source, *flags, "--preset", "variance")
    assert parts(visitor.download()) == parts(expected)


def test_three_lists_are_paired(visitor):
    sources = [
        make(Path(f"{n}.xlsx"), [["Part", f"Price {n}"], ["a", 10 + n], ["b", 20 * n]]) for n in (1, 2, 3)
    ]
    visitor.open(*sources)
    visitor.choose_job("Two lists")
    flags = ["--key", "Part", "--value", "Price 1=Price 2=Price 3"]
    assert parts(visitor.download()) == parts(from_the_command_line("match", *sources, *flags))


def test_one_sheet_or_all(visitor):
    visitor.open(source := example("budget.xlsx"))
    flags = ["annotate", source, "-a", "Budget", "-b", "Actual", "--preset", "duplicates"]
    assert parts(visitor.download()) == parts(from_the_command_line(*flags, "--sheet", "Q1"))
    visitor.set("all_sheets", True)
    assert parts(visitor.download()) == parts(from_the_command_line(*flags, "--all-sheets"))


def test_the_chosen_columns_outlast_a_change_of_file(visitor):
    visitor.try_example()
    visitor.click_column("E")
    visitor.press("Remove duplicates.xlsx")
    visitor.open(example("duplicates.xlsx"))
    assert visitor.roles == ["Sample Limit", "Duplicate Second"]
    visitor.press("Remove duplicates.xlsx")
    visitor.open(example("periods.xlsx"))
    assert visitor.roles == ["Sample 2024", "Duplicate 2025"]


def test_two_lists_are_paired(visitor):
    visitor.open(*(sources := [example("supplier-a.csv"), example("supplier-b.csv")]))
    visitor.choose_job("Two lists")
    assert visitor.roles == ["Match on Part", "Value Price", "Match on Part", "Value Quote"]
    assert [row[2] for row in visitor.table("Rows with no single partner")] == ["1003", "1004"]
    visitor.set("limit", "10")
    visitor.tab.check("#with-report")
    flags = ["--key", "Part", "--value", "Price=Quote", "--limit", "10", "--report", "report.xlsx"]
    expected = from_the_command_line("match", *sources, *flags, output="pairs.xlsx")
    zipped = {name: parts(io.BytesIO(file)) for name, file in parts(visitor.download()).items()}
    assert zipped == {"pairs.xlsx": parts(expected), "report.xlsx": parts("report.xlsx")}


def test_two_lists_may_be_two_sheets(visitor):
    def second_sheet(book, _):
        sheet = book.add_worksheet("New")
        for number, row in enumerate([["Part", "Price"], ["b", 22], ["a", 11]]):
            sheet.write_row(number, 0, row)

    visitor.open(make(Path("q.xlsx"), [["Part", "Price"], ["a", 10], ["b", 20]], then=second_sheet))
    visitor.choose_job("Two lists")
    assert [row[:3] for row in rows(visitor.download())[1:]] == [["a", 10, 11], ["b", 20, 22]]


def test_many_files_give_a_zip_with_the_report_and_a_bad_one_stops_nothing(visitor):
    Path("a-bad.xlsx").write_bytes(b"not a workbook")
    sources = [Path("a-bad.xlsx"), make(Path("b.xlsx")), example("duplicates.xlsx")]
    visitor.open(*sources)
    assert visitor.text("#previewed") == "of b.xlsx"
    visitor.set("limit", "20")
    zipped = {name: parts(io.BytesIO(file)) for name, file in parts(visitor.download()).items()}
    flags = [*PAIR, "--preset", "duplicates", "--limit", "20", "--report", "out/report.xlsx"]
    assert cli("annotate", *sources, *flags, "-o", "out/").returncode == 2
    assert zipped == {path.name: parts(path) for path in Path("out").iterdir()}
    assert len(zipped) == 3
    bad, good, _ = visitor.table("All files")
    assert "Not checked. a-bad.xlsx:" in bad[-1]
    assert good[:4] == ["b.xlsx", "3", "2", "✕ 1"]


def test_a_saved_recipe_gives_the_same_workbook_on_the_command_line(visitor):
    visitor.open(source := example("duplicates.xlsx"))
    for key, value in {
        "limit": "15",
        "nondetect": "half",
        "where": "Analyte!=Lead",
        "fraction": True,
    }.items():
        visitor.set(key, value)
    assert visitor.text("#more-count") == "3 set"
    recipe = visitor.download("#save-recipe")
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, "--recipe", recipe))


def test_the_command_lines_recipe_is_loaded_and_saved_again_whole(visitor):
    visitor.open(source := example("duplicates.xlsx"))
    visitor.load_recipe(recipe := example("qc.toml"))
    assert visitor.tab.input_value("#option-limit") == "25"
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, "--recipe", recipe))
    assert tomllib.loads(visitor.download("#save-recipe").read_text()) == tomllib.loads(recipe.read_text())
    Path("bad.toml").write_text("version = 1\nlimt = 2")
    visitor.load_recipe("bad.toml")
    assert 'bad.toml: unknown key "limt". Did you mean "limit"?' in visitor.text("#alert")


def test_a_recipe_asks_for_its_file_of_limits(visitor):
    Path("limits.csv").write_text("Analyte,Limit\nLead,50\n,5\n")
    Path("r.toml").write_text('version = 1\na = "First"\nb = "Second"\nlimits = "limits.csv"')
    visitor.open(source := example("duplicates.xlsx"))
    visitor.load_recipe("r.toml")
    assert "The limits are in limits.csv." in visitor.text("#preview")
    visitor.tab.click("#more summary")
    visitor.pick("Choose a file of limits", "limits.csv")
    visitor.tab.wait_for_selector(".tiles")
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, "--recipe", "r.toml"))


def test_a_recipe_its_limits_and_the_data_are_dropped_together(visitor):
    recipe = b'version = 1\na = "First"\nb = "Second"\nlimits = "qc/limits.csv"'
    data = example("duplicates.xlsx").read_bytes()
    visitor.drop({"limits.csv": b"Analyte,Limit\nLead,50\n,500\n", "q.xlsx": data, "r.toml": recipe})
    visitor.tab.wait_for_selector(".tiles .pass")
    assert (visitor.text("#files"), visitor.counts) == (
        "q.xlsx ×",
        "12 rows: 8 passed, 0 failed, 3 to review, 1 with no verdict.",
    )


def test_two_typed_values(visitor):
    visitor.go_to("Two values")
    visitor.tab.get_by_label("First value").fill("48 kg")
    visitor.tab.get_by_label("Second value").fill("52 kg")
    visitor.tab.get_by_text("8.00% = 4 kg / 50 kg × 100").wait_for()
    visitor.tab.get_by_label("Second value").fill("52 m")
    assert "cannot be compared" in visitor.text("#working .bad")


def test_a_template_is_downloaded(visitor):
    visitor.go_to("Templates")
    saved = visitor.download("[aria-label='Download Lab duplicates']")
    assert saved.read_bytes() == (ROOT / "workbook_templates" / "lab-duplicates.xlsx").read_bytes()


def test_the_functions_are_put_into_a_workbook(visitor):
    visitor.go_to("Functions")
    with visitor.tab.expect_download() as started:
        visitor.pick("Choose a workbook", source := example("periods.xlsx"))
    assert parts(started.value.path()) == parts(from_the_command_line("embed", source))
    assert "PCTDIFF" in visitor.text("#embedded")
