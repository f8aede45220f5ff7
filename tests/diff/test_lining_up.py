"""Rows, columns and sheets are paired as a person would pair them."""

import datetime
from random import Random

import pytest

from support.compared import changes, compare

HEADER = ["Line", "Jan", "Feb"]


def test_an_inserted_section_is_its_rows_and_nothing_else(tmp_path):
    old = "Line,FY27\nUK,\nProduct,100\nOther,5\nUS,\nProduct,200\nOther,90\n"
    new = old.replace("UK,", "Ireland,\nProduct,30\nOther,1\nUK,")
    report = compare(tmp_path, old, new)
    assert changes(report) == [("row-added", None, f"A{row}") for row in (2, 3, 4)]
    assert report.changes[2].row_label == "Ireland › Other"
    assert report.warnings == ()


def test_two_sections_that_trade_their_figures_have_changed(tmp_path):
    def model(first, second):
        return [
            HEADER,
            ["UK"],
            ["Sales", 1, 2],
            ["Other", *first],
            ["US"],
            ["Sales", 3, 4],
            ["Other", *second],
        ]

    report = compare(tmp_path, model([5, 6], [7, 8]), model([7, 8], [5, 6]))
    assert changes(report) == [("number", cell, cell) for cell in ("B4", "C4", "B7", "C7")]


def test_sections_may_be_closed_by_totals_alone(tmp_path):
    def block(name, other):
        return [["Sales", 10, 20], ["Other", *other], [f"Total {name}", 10 + other[0], 20 + other[1]]]

    old = [HEADER, *block("UK", [1, 2]), *block("US", [3, 4])]
    new = [HEADER, *block("Spain", [5, 6]), *block("UK", [3, 4]), *block("US", [1, 2])]
    report = compare(tmp_path, old, new)
    assert [change.cell for change in report.changes if change.kind == "row-added"] == ["A2", "A3", "A4"]
    assert report.counts["number"] == 8 and report.total == 11


def test_sections_may_be_named_beside_their_first_row(tmp_path):
    def block(name, sales, other):
        return [[name, "Sales", sales], [None, "Fees", 2], [None, "Other", other]]

    old = [["Region", "Line", "Amount"], *block("UK", 10, 1), *block("US", 20, 3)]
    new = [old[0], *block("Spain", 30, 1), *block("UK", 10, 3), *block("US", 20, 1)]
    added = [("row-added", None, cell) for cell in ("A2", "B3", "B4")]
    assert changes(compare(tmp_path, old, new)) == [*added, ("number", "C4", "C7"), ("number", "C7", "C10")]


def test_a_heading_may_repeat_under_others(tmp_path):
    def region(name, income, cost):
        return [[name], ["Income"], ["Other", income, 1], ["Costs"], ["Other", cost, 1]]

    old = [HEADER, *region("UK", 1, 2), *region("US", 3, 4)]
    new = [HEADER, *region("US", 3, 2), *region("UK", 1, 2)]
    assert changes(compare(tmp_path, old, new)) == [("number", "B11", "B6")]


def test_a_reworded_heading_or_label_is_one_change(tmp_path):
    old = [HEADER, ["UK"], ["Sales", 1, 2], ["Other", 5, 6], ["US"], ["Sales", 3, 4], ["Other", 7, 8]]
    new = [HEADER, ["Britain"], ["Sales", 11, 12], ["Other", 5, 6], ["US"], ["Sales", 3, 4], ["Misc", 7, 8]]
    numbers = [("number", "B3", "B3"), ("number", "C3", "C3")]
    assert changes(compare(tmp_path, old, new)) == [("text", "A2", "A2"), *numbers, ("text", "A7", "A7")]


def test_another_row_in_the_same_place_is_no_changed_row(tmp_path):
    old = [HEADER, ["Rent", 1, 2], ["Travel", 3, 4], ["Post", 5, 6]]
    new = [HEADER, ["Rent", 1, 2], ["Legal", 30, 40], ["Post", 5, 6]]
    assert changes(compare(tmp_path, old, new)) == [("row-removed", "A3", None), ("row-added", None, "A3")]


def test_a_key_of_several_columns_is_found_though_every_amount_changed(tmp_path):
    keys = [[year, store, item] for year in (2025, 2026) for store in (1, 2, 3) for item in ("Tea", "Jam")]
    old = [[*key, number] for number, key in enumerate(keys, 10)]
    new = [[*key, number + 1] for *key, number in reversed(old)]
    header = ["Year", "Store", "Item", "Units"]
    report = compare(tmp_path, [header, *old], [header, *new])
    assert [change.new - change.old for change in report.changes] == [1] * 12
    assert report.read == (
        'The rows of "Data" were lined up by the columns A (Year), B (Store) and C (Item).',
    )


def test_a_key_may_be_the_last_column(tmp_path):
    old = [[number % 3 + 0.5, "Open", f"INV-{number}"] for number in range(20)]
    new = [[amount + 1, "Paid", invoice] for amount, _, invoice in reversed(old)]
    header = ["Amount", "Status", "Invoice"]
    report = compare(tmp_path, [header, *old], [header, *new])
    assert (report.counts["number"], report.counts["text"], report.total) == (20, 20, 40)


def test_running_numbers_are_no_key(tmp_path):
    def numbered(rows):
        return [["No.", "Name", "Amount"], *([number, *row] for number, row in enumerate(rows, 1))]

    old = [[f"Name {number}", number * 1.5] for number in range(100)]
    report = compare(tmp_path, numbered(old), numbered([*old[:96], ["New", 7.25], *old[96:]]))
    assert changes(report) == [("row-added", None, "A98")] + [
        ("number", f"A{row}", f"A{row + 1}") for row in range(98, 102)
    ]


def test_a_given_key_overrules_the_contents(tmp_path):
    old = [["Name", "Code", "Jan", "Feb", "Mar"], ["Tea", "x1", 1, 2, 3], ["Jam", "x2", 4, 5, 6]]
    new = [old[0], ["Tea", "x9", 1, 2, 3], old[2]]
    assert changes(compare(tmp_path, old, new)) == [("text", "B2", "B2")]
    for key in ("code", "B"):
        assert changes(compare(tmp_path, old, new, key=key)) == [
            ("row-removed", "A2", None),
            ("row-added", None, "A2"),
        ]


def test_rows_without_labels_or_headers_go_by_their_contents(tmp_path):
    random = Random(1)
    old = [[random.random() for _ in range(4)] for _ in range(50)]
    new = [[row[2], row[0], row[1], row[3]] for row in reversed(old)]
    new[10][3] = 7.5
    new.insert(20, [0.25] * 4)
    assert changes(compare(tmp_path, old, new)) == [("number", "D40", "D11"), ("row-added", None, "A21")]


def test_among_equal_rows_the_neighbours_tell_which_went(tmp_path):
    random = Random(2)
    old = [["Side", "Size"], *([random.choice("LR"), random.choice([1.5, 2.5])] for _ in range(300))]
    new = [*old[:50], ["L", 9.5], *old[50:200], [old[200][0], 8.5], *old[201:]]
    assert changes(compare(tmp_path, old, new)) == [("row-added", None, "A51"), ("number", "B201", "B202")]


def test_rows_that_only_their_order_pairs_get_a_warning(tmp_path):
    old = [["X", "Y"], *([number + 0.5, number + 0.25] for number in range(9))]
    new = [["X", "Y"], *([number + 0.75, number + 0.125] for number in range(9))]
    report = compare(tmp_path, old, new)
    assert report.counts["number"] == report.total == 18
    assert [warning.code for warning in report.warnings] == ["rows-unsure"]


def test_a_rolling_forecast_loses_a_month_and_gains_one(tmp_path):
    def forecast(months):
        days = [(datetime.date(2027, month, 1), "mmm yy") for month in months]
        return [["Line", *days], ["Rent", 5, 5, 5], ["Sales", *(100 + month for month in months)]]

    report = compare(tmp_path, forecast([1, 2, 3]), forecast([2, 3, 4]))
    assert changes(report) == [("column-removed", "B1", None), ("column-added", None, "D1")]
    assert [change.column_header for change in report.changes] == ["Jan 27", "Apr 27"]


def test_headers_that_repeat_go_by_the_label_above(tmp_path):
    old = [[None, "Jan", None, "Feb", None], ["Line", *["Plan", "Actual"] * 2], ["Rent", 1, 2, 3, 4]]
    new = [[None, "Feb", None, "Jan", None], old[1], ["Rent", 3, 9, 1, 2]]
    report = compare(tmp_path, old, new)
    assert changes(report) == [("number", "E3", "C3")]
    assert report.changes[0].column_header == "Feb Actual"


def test_a_reworded_header_is_one_change(tmp_path):
    rows = [["Rent", 1, 2], ["Post", 3, 4]]
    assert changes(compare(tmp_path, [HEADER, *rows], [["Line", "Jan", "February"], *rows])) == [
        ("text", "C1", "C1")
    ]


def test_a_column_that_only_the_second_table_gained_shifts_nothing(tmp_path):
    first = [["Line", "Jan", "Feb", "Mar"], ["Rent", 1, 2, 3], ["Post", 4, 5, 6], []]
    old = [*first, ["Team", "Heads", "Cost"], ["Sales", 7, 70], ["Support", 8, 80]]
    new = [*first, ["Team", "Grade", "Heads", "Cost"], ["Sales", 2, 7, 70], ["Support", 3, 8, 85]]
    assert changes(compare(tmp_path, old, new)) == [("column-added", None, "B5"), ("number", "C7", "D7")]


def test_a_row_that_only_one_of_two_tables_side_by_side_gained_shifts_nothing(tmp_path):
    def side_by_side(left, right):
        return [
            [*(left[row : row + 1] or [[None, None]])[0], None, *cells] for row, cells in enumerate(right)
        ]

    left = [["Line", "Amount"], ["Rent", 1], ["Post", 2], ["Fuel", 3]]
    right = [["Team", "Heads"], ["Sales", 7], ["Support", 8], ["Legal", 9]]
    report = compare(
        tmp_path, side_by_side(left, right), side_by_side(left, [right[0], ["Audit", 6], *right[1:]])
    )
    assert changes(report) == [("row-added", None, "D2")]


def test_sheets_go_by_name_and_then_by_contents(tmp_path):
    costs, staff = [HEADER, ["Rent", 1, 2], ["Post", 3, 4]], [["Team", "Heads"], ["Sales", 7]]
    old = {"Costs": costs, "Staff": staff, "Notes": [["Draft"]]}
    new = {"STAFF": staff, "Chart data": [["x", "y"], [1, 2]], "Outgoings": [*costs, ["Fuel", 5, 6]]}
    report = compare(tmp_path, old, new)
    listed = [(change.kind, change.sheet) for change in report.changes]
    assert listed == [("sheet-removed", "Notes"), ("sheet-added", "Chart data"), ("row-added", "Outgoings")]
    assert 'The sheet "Outgoings" was compared with "Costs".' in report.read


@pytest.mark.parametrize("has_one_name", [True, False])
def test_unrelated_workbooks_get_a_warning(tmp_path, has_one_name):
    old = [HEADER, *([f"Line {number}", number, number * 2] for number in range(50))]
    new = [["Sample", "Result"], *([f"S{number}", number + 0.5] for number in range(40))]
    report = compare(tmp_path, {"Data": old}, {"Data" if has_one_name else "Lab": new})
    assert [warning.code for warning in report.warnings] == ["unrelated"]


def test_a_sheet_that_was_empty_gains_its_rows(tmp_path):
    report = compare(tmp_path, [], [HEADER, ["Rent", 1, 2]])
    assert changes(report) == [("row-added", None, "A1"), ("row-added", None, "A2")]
    assert report.warnings == ()


def test_sorted_rows_that_nothing_names_get_a_warning_if_they_changed_too_much(tmp_path):
    old = [[number + 0.5, number + 0.25, number + 0.75] for number in range(30)]
    new = [[-a, -b, c] if 10 < a < 13 else [a, b, c] for a, b, c in reversed(old)]
    new.insert(5, new.pop(18))
    report = compare(tmp_path, [["X", "Y", "Z"], *old], [["X", "Y", "Z"], *new])
    (warning,) = report.warnings
    assert warning.code == "rows-unsure" and "may have been changed instead" in warning


def test_headers_and_labels_in_another_letter_case_or_spacing_are_changed_texts(tmp_path):
    old = "Part,Price\nBolt,5\nNut,7\nCafé,9\n"
    new = "PART,Price \nnut ,8\nBolt,5\nCafe\u0301,9\n"
    texts = [("text", "A1", "A1"), ("text", "B1", "B1"), ("text", "A3", "A2")]
    assert changes(compare(tmp_path, old, new)) == [*texts, ("number", "B3", "B2")]
