"""An afternoon's work: files come and go, jobs change, runs are stopped, and results are brought back."""

import io
from pathlib import Path

import openpyxl

from page.visitor import fault, from_the_command_line, long_csv
from support.books import column, parts, rows


def test_one_lists_header_row_leaves_the_others_alone(visitor):
    visitor.open(fault("page/plain.xlsx"), fault("page/h1.xlsx"))
    visitor.choose_job("Lists to pair")
    visitor.click_row(5, table=1)
    assert [visitor.tab.input_value(f"#header-{table}") for table in (0, 1)] == ["1", "5"]
    assert visitor.counts == "6 rows: 6 compared."
    assert len(rows(visitor.download())) == 7


def test_a_header_row_that_cannot_be_is_told_at_its_box(visitor):
    visitor.open(fault("page/good.xlsx"))
    counts = visitor.counts
    visitor.tab.fill("#header-0", "-1")
    visitor.tab.keyboard.press("Enter")
    assert (visitor.text("#header-0-fault"), visitor.counts) == ("Type a row’s number, from 1.", counts)
    for text in ("900", ""):
        visitor.tab.fill("#header-0", text)
        visitor.tab.keyboard.press("Enter")
        visitor.settle()
    assert (visitor.text("#header-0-fault"), visitor.counts, visitor.focus) == ("", counts, "header-0")


def test_the_baseline_is_named_and_outlasts_stray_clicks_and_other_jobs(visitor):
    visitor.open(fault("page/budget.xlsx"))
    for cell in visitor.tab.locator(".header + tr td").all():
        cell.click()
    assert visitor.text("#baseline strong") == "Budget"
    visitor.press("Swap")
    for job in ("Replicates", "A series down a column", "Budget or period change"):
        visitor.choose_job(job)
    assert visitor.text("#baseline strong") == "Actual"


def test_the_earlier_list_is_the_baseline_until_it_is_swapped(visitor):
    visitor.open(february := fault("page/price-feb.xlsx"), january := fault("page/price-jan.xlsx"))
    flags = ["--key", "Part", "--value", "Price", "--preset", "variance"]
    assert (visitor.job, visitor.text("#baseline strong")) == ("Lists to pair", "price-jan.xlsx")
    assert parts(visitor.download()) == parts(from_the_command_line("match", january, february, *flags))
    visitor.press("Swap")
    assert parts(visitor.download()) == parts(from_the_command_line("match", february, january, *flags))


def test_lists_are_matched_on_what_names_a_row_and_lone_rows_name_their_sheet(visitor):
    visitor.open(fault("page/n1.csv"), fault("page/n2.csv"))
    assert visitor.roles == ["Match on Part", "Value Price"] * 2
    visitor.start_over()
    visitor.open(fault("page/two.xlsx"))
    assert {row[1] for row in visitor.table("Rows with no single partner")} == {"Jan", "Feb"}


def test_the_examples_guesses_go_with_it(visitor):
    visitor.try_example("Two price lists")
    assert "passed" in visitor.counts
    visitor.press("Remove supplier-a.csv")
    visitor.press("Remove supplier-b.csv")
    visitor.try_example()
    visitor.press("Remove duplicates.xlsx")
    assert visitor.focus == "choose"
    visitor.open(fault("page/budget.xlsx"))
    assert (visitor.job, visitor.tab.input_value("#option-limit")) == ("Budget or period change", "")
    assert visitor.counts.endswith("compared.")


def test_two_files_of_one_name_are_both_checked_by_their_own_headers(visitor):
    visitor.drop({"q.xlsx": fault("page/same-a.xlsx").read_bytes()})
    visitor.drop({"q.xlsx": fault("page/same-b.xlsx").read_bytes()})
    visitor.set("limit", "20")
    zipped = parts(visitor.download())
    assert list(zipped) == ["report.xlsx", "q.annotated.xlsx", "q (2).annotated.xlsx"]
    assert column(io.BytesIO(zipped["q (2).annotated.xlsx"]), "E") == [50, 90]


def test_a_sheet_that_all_sheets_leaves_out_is_named(visitor):
    visitor.open(fault("page/months.xlsx"))
    assert "“Feb” and “Mar”" in visitor.text("#notes")
    visitor.set("all_sheets", True)
    assert 'The sheet "Feb" was left out' in visitor.text("#preview")


def test_an_unsure_sheet_asks_before_anything_is_judged(visitor):
    visitor.drop({"q.csv": b"Name,P,Q\na,100,180\nb,50,20\nc,70,99\nd,7,7\n"})
    visitor.set("limit", "10")
    assert (visitor.job, visitor.counts) == ("Choose the job…", "No result yet.")
    visitor.press("P, Q", "#question")
    assert visitor.counts == "4 rows: 1 passed, 3 failed, 0 to review."


def test_the_reading_is_shown_and_overruled_by_clicking(visitor):
    table = "Sample,Result,Flag,Duplicate,Unit\na,10,,11,mg/L\nb,5,U,9,mg/L\nc,7,,7,mg/L\nTotal,22,,27,\n"
    (source := Path("lab.csv")).write_text(table)
    visitor.open(source)
    visitor.set("limit", "20")
    reading = visitor.text("#reading-0")
    assert all(part in reading for part in ("Units: Unit", "Qualifiers: Flag", "Totals: row 5"))
    visitor.tab.click("#qualifier-0 summary")
    visitor.select("#qualifier-0-0", "none")
    visitor.tick("Judge totals too")
    assert visitor.counts == "4 rows: 2 passed, 2 failed, 0 to review."
    flags = ["-a", "Result", "-b", "Duplicate", "--preset", "duplicates", "--limit", "20"]
    expected = from_the_command_line("annotate", source, *flags, "--qualifier", "none", "--totals", "judge")
    assert parts(visitor.download()) == parts(expected)


def test_a_result_that_is_brought_back_is_refreshed_with_its_settings(visitor):
    visitor.open(fault("page/good.xlsx"))
    visitor.set("limit", "25")
    visitor.set("summary", True)
    book = openpyxl.load_workbook(visitor.download())
    book["Data"]["C3"] = 10
    book["Data"].append(["new", 1, 9])
    book.save(edited := Path("edited.xlsx"))
    visitor.start_over()
    visitor.open(edited)
    assert visitor.tab.input_value("#option-limit") == "25"
    assert visitor.text("#option-limit-field .origin") == "from the workbook"
    assert visitor.counts.startswith("4 rows")
    refreshed = visitor.download()
    assert parts(refreshed) == parts(from_the_command_line("refresh", edited))
    assert len([title for title in rows(refreshed)[0] if title.startswith("Check")]) == 1
    visitor.set("limit", "5")
    assert parts(visitor.download()) == parts(from_the_command_line("refresh", edited, "--limit", "5"))


def test_a_long_preview_shows_progress_and_can_be_cancelled(visitor):
    visitor.pick("Choose files", long_csv(200_000))
    visitor.tab.wait_for_selector("#progress[value]")
    visitor.tab.click("#cancel")
    visitor.settle()
    assert (visitor.text("#preview").split()[0], visitor.focus) == ("Cancelled.", "download")
    visitor.start_over()
    visitor.try_example()
    assert visitor.counts.startswith("12 rows")


def test_a_change_or_starting_over_stops_a_download(visitor):
    downloads = []
    visitor.tab.on("download", note := lambda download: downloads.append(download))
    visitor.open(long_csv(40_000))
    visitor.press("Download")
    visitor.tab.get_by_text("Writing the workbook").wait_for()
    visitor.set("limit", "5")
    assert "stopped, because the choices changed" in visitor.text("#saved")
    visitor.press("Download")
    visitor.tab.get_by_text("Writing the workbook").wait_for()
    visitor.press("Start over")
    visitor.try_example()
    visitor.tab.remove_listener("download", note)
    assert (downloads, visitor.tab.text_content("#saved")) == ([], "")
