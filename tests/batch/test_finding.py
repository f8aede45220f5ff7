"""However a sheet is laid out, it gives the result of a clean one."""

import pytest

import pctdiff
from pctdiff import CheckCounts, RowCounts, WorkbookError
from support.books import CLEAN, annotate, load, make, times_read
from support.layouts import BODY, HEADER, LAYOUTS, merged


@pytest.mark.parametrize("by_letter", [False, True])
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_the_clean_result(tmp_path, name, by_letter):
    rows, how, header = LAYOUTS[name]
    columns = {"a": "B", "b": "C"} if by_letter else {}
    output, report = annotate(make(tmp_path / "q.xlsx", rows, **how), limit=10, **columns)
    assert report.header_row == (header or 2)
    assert report.columns == {"absdiff": "D", "pctdiff": "E", "pctchange": "F", "check": "G", "note": "H"}
    assert (report.rows, report.check) == (RowCounts(computed=2, undefined=1), CheckCounts(1, 2, 0))
    verdicts = {row[0]: row[6] for row in load(output, stored=False).values if row[6]}
    assert [key for key, cell in verdicts.items() if cell.startswith("=")] == ["S1", "S2", "S3"]


def test_a_column_is_named_by_its_header_not_its_unit(tmp_path):
    output, _ = annotate(make(tmp_path / "q.xlsx", LAYOUTS["units under the header"][0]))
    assert load(output)["F2"].value == "Pct change (% of First)"


def test_a_total_gets_the_measures(tmp_path):
    output, _ = annotate(make(tmp_path / "q.xlsx", LAYOUTS["total"][0]), limit=10)
    assert (load(output)["D5"].value, load(output)["G5"].value) == (14, None)


@pytest.mark.parametrize("label", ["Total nitrogen", "Boron- total", "Mean cell volume"])
def test_an_analyte_called_total_is_judged(tmp_path, label):
    _, report = annotate(make(tmp_path / "q.xlsx", [*CLEAN, [label, 1, 2]]), limit=10)
    assert report.check.failed == 3


def test_total_as_a_category_is_judged(tmp_path):
    rows = [HEADER, ["Total", 1, 2], ["Dissolved", 3, 4], ["Dissolved", 3, 4], ["Total", 5, 9]]
    assert annotate(make(tmp_path / "q.xlsx", rows), limit=1)[1].check.failed == 4


def test_a_block_without_the_columns_gets_nothing_and_is_reported(tmp_path):
    _, report = annotate(make(tmp_path / "q.xlsx", [*CLEAN, [], ["ID", "Old", "New"], BODY[0]]))
    assert (report.rows.computed, report.rows.unreadable) == (2, 0)
    assert "Rows 6 to 7 are another table" in report.warnings[0]


def test_the_empty_rows_of_a_table_wait_with_formulas(tmp_path):
    def as_table(book, sheet):
        sheet.add_table("A1:C5", {"columns": [{"header": name} for name in HEADER]})
        sheet.write_blank("B5", None, book.add_format({"border": 1}))

    output, report = annotate(make(tmp_path / "q.xlsx", then=as_table))
    assert (report.rows.blank, load(output, stored=False)["D5"].data_type) == (0, "f")


def test_data_away_from_a1(tmp_path):
    _, report = annotate(make(tmp_path / "q.xlsx", at=(300, 4)))
    assert (report.header_row, report.a, report.columns["absdiff"]) == (301, "F", "H")


@pytest.mark.parametrize("columns", [(2023, "2024"), ("B", "C")])
def test_years_as_headers(tmp_path, columns):
    years = ["Line", 2023, 2024]
    source = make(tmp_path / "q.xlsx", [["Sales"], years, *BODY[:2], years, BODY[2]])
    output, report = annotate(source, a=columns[0], b=columns[1])
    assert (report.header_row, report.rows) == (2, RowCounts(computed=2, undefined=1))
    assert load(output)["F2"].value == "Pct change (% of 2023)"


@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, ["S1", 2000, 2001], *BODY],
        [HEADER, ["S1", "1.2k", "1.5k"], *BODY],
        [HEADER, ["S1", "TBD", "TBD"], *BODY],
    ],
)
def test_a_first_row_that_could_pass_for_a_header_is_data(tmp_path, rows):
    source = make(tmp_path / "q.xlsx", rows)
    assert annotate(source, a="B", b="C")[1].header_row == annotate(source, dry_run=True)[1].header_row == 1


def test_no_header(tmp_path):
    output, report = annotate(make(tmp_path / "q.xlsx", BODY), a="B", b="C")
    assert (report.header_row, load(output)["D1"].value) == (None, 20)


def test_two_columns_with_one_header(tmp_path):
    rows = [[], ["ID", "Q1", "Q2", "Q1", "Q2"], ["x", 1, 2, 3, 4]]
    source = make(tmp_path / "q.xlsx", rows, **merged(("B1:C1", "2023"), ("D1:E1", "2024")))
    with pytest.raises(WorkbookError, match='columns B and D are each headed "Q1"'):
        annotate(source, a="Q1", b="E")
    output, report = annotate(source, a="2023 Q2", b="2024 q2")
    assert (report.a, report.b, load(output)["H2"].value) == ("C", "E", "Pct change (% of 2023 Q2)")


def test_a_header_wins_over_a_letter_but_a_value_does_not(tmp_path):
    source = make(tmp_path / "q.xlsx", [["Group", "A", "B", "x"], ["C", 1, 2, 3], ["D", 1, 2, 3]])
    found = [annotate(source, a=a, b=b, dry_run=True)[1] for a, b in (("a", "B"), ("B:B", "D:D"), ("C", "D"))]
    assert [(report.a, report.b) for report in found] == [("B", "C"), ("B", "D"), ("C", "D")]


@pytest.mark.parametrize("wrong", ["Frist", "Fst"])
def test_a_miss_lists_the_headers_and_the_nearest(tmp_path, wrong):
    with pytest.raises(
        WorkbookError, match=r'Did you mean "First"\? The headers are "ID", "First", "Second"'
    ):
        annotate(make(tmp_path / "q.xlsx"), a=wrong)


def test_choosing_sheets(tmp_path):
    def more(book, sheet):
        book.add_worksheet("Notes").write_row("A1", ["some", "more", "words"])
        second = book.add_worksheet("April")
        for number, row in enumerate(CLEAN):
            second.write_row(number, 0, row)
        second.activate()

    source = make(tmp_path / "q.xlsx", then=more)

    def sheets(**options):
        report = pctdiff.annotate(source, **{"a": "First", "b": "Second", "dry_run": True, **options})
        return [sheet.sheet for sheet in report.files[0].sheets]

    with pytest.raises(WorkbookError, match='"Data", "April"'):
        sheets()
    with pytest.raises(WorkbookError, match='Did you mean "April"'):
        sheets(sheet="Apri")
    assert sheets(sheet="april") == sheets(a="B", b="C") == ["April"]
    assert sheets(all_sheets=True) == sheets(a="B", b="C", all_sheets=True) == ["Data", "April"]


def test_a_header_of_years_that_repeats_costs_no_pass_for_each_repeat(tmp_path):
    table = [["Line", 2023, 2024], *([f"L{n}", n, n + 1] for n in range(1, 50))] * 40
    (report,), times = times_read(make(tmp_path / "q.xlsx", table), a=2023, b=2024)
    assert report.rows == RowCounts(computed=49 * 40)
    assert times < 6  # not once for each of the 40 repeats
