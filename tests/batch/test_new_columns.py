"""`refresh` names a column that has joined a range, and takes it in when asked."""

import pytest

import pctdiff
from support.books import edit, load, make
from support.told import fault, warnings_of

ROWS = [["Sales", 100, 110, 150, 900], ["Wages", 50, 51, 52, 400], ["Rent", 10, 10, 14, 14]]


def titles(report):
    return [sheet.title for sheet in report.files[0].sheets]


def annotated(folder, headers, **options):
    path = make(folder / "q.xlsx", [["Line", *headers], *(row[: len(headers) + 1] for row in ROWS)])
    pctdiff.annotate(path, in_place=True, **options)
    return path


def insert(path, column, header, numbers=(120, 55)):
    def change(sheet):
        sheet.insert_cols(column)
        for row, value in enumerate([header, *numbers], 1):
            sheet.cell(row, column, value)

    edit(path, change)


def test_april_is_named_until_it_is_taken_in(tmp_path):
    path = fault(tmp_path, "reading/roll_ed.xlsx")
    for _ in range(2):
        (warning,) = warnings_of(pctdiff.refresh(path))
        assert warning.code == "not-compared"
        assert '"Apr"' in warning
        assert '--across "Jan:Apr"' in warning
    report = pctdiff.refresh(path, across="Jan:Apr")
    assert titles(report) == ["Jan against Feb", "Feb against Mar", "Mar against Apr"]
    assert report.files[0].sheets[2].check.failed == 1
    assert load(path).max_column == 5 + 3 * 4
    again = pctdiff.refresh(path)
    assert (titles(again), warnings_of(again)) == (titles(report), [])


@pytest.mark.parametrize(
    ("headers", "options", "column", "header", "numbers"),
    [
        (["Jan", "Feb", "Mar"], {"across": "Jan:Mar"}, 5, "April (est)", (120, 55)),
        (["Jan", "Feb", "Mar"], {"across": "Jan:Mar"}, 4, "Interim", (1, 2)),
        (["Jan", "Feb"], {"across": "Jan:Feb"}, 4, "Mar", (120, 55)),
        (["W1", "W2", "W3", "Total"], {"across": "B:D"}, 5, "W4", (1, 2)),
        (["Alder", "Birch", "Cedar"], {"among": "Alder:Cedar"}, 5, "Dogwood", (120, 55)),
        (["Alder", "Birch", "Cedar"], {"among": "Alder:Cedar"}, 3, "Aspen", (120, 55)),
        (["Budget", "Jan", "Feb"], {"a": "Budget", "b": "Jan:Feb"}, 5, "Mar", (1, 2)),
    ],
)
def test_an_inserted_column_is_named(tmp_path, headers, options, column, header, numbers):
    path = annotated(tmp_path, headers, **options)
    assert warnings_of(pctdiff.refresh(path)) == []
    insert(path, column, header, numbers)
    (warning,) = warnings_of(pctdiff.refresh(path), "not-compared")
    assert f': "{header}".' in warning


@pytest.mark.parametrize(
    ("header", "cells"),
    [("Total", (360, 153)), ("Comment", ("late", "fine")), ("Apr", (None, None)), ("Lead days", (3, 2))],
)
def test_a_column_of_another_kind_is_not(tmp_path, header, cells):
    path = annotated(tmp_path, ["Jan", "Feb", "Mar"], across="Jan:Mar")
    insert(path, 5, header, cells)
    assert warnings_of(pctdiff.refresh(path), "not-compared") == []


def test_a_column_that_was_left_out_from_the_start_is_not(tmp_path):
    path = annotated(tmp_path, ["Jan", "Feb", "Mar", "Apr"], across="Jan:Mar")
    for _ in range(2):
        assert warnings_of(pctdiff.refresh(path)) == []


@pytest.mark.parametrize(
    ("first", "then", "added"),
    [
        ({"a": "Jan", "b": "Feb"}, {"b": ["Feb", "Mar"]}, "Jan against Mar"),
        ({"a": "Jan", "b": "Feb"}, {"among": "Jan:Mar"}, "Jan, Feb, Mar"),
        ({"among": "Jan:Mar"}, {"among": "Jan:Apr"}, "Jan, Feb, Mar, Apr"),
        ({"b": "Jan", "lag": 1}, {"b": "Feb"}, "Feb against previous"),
        ({"b": "Jan", "lag": 1}, {"lag": 2}, "Jan against 2 rows before"),
    ],
)
def test_columns_named_to_refresh_are_added_under_the_same_rule(tmp_path, first, then, added):
    path = annotated(tmp_path, ["Jan", "Feb", "Mar", "Apr"], limit=10, **first)
    (before,) = titles(pctdiff.refresh(path))
    report = pctdiff.refresh(path, **then)
    assert titles(report) == [before, added]
    assert all(sheet.check for sheet in report.files[0].sheets)


@pytest.mark.parametrize(
    ("options", "cause"), [({"across": "Jan:Dek"}, 'no column "Dek"'), ({"date": "Line"}, "Add --lag")]
)
def test_columns_that_cannot_be_used_are_refused(tmp_path, options, cause):
    path = annotated(tmp_path, ["Jan", "Feb", "Mar"], across="Jan:Mar")
    with pytest.raises(pctdiff.WorkbookError, match=cause):
        pctdiff.refresh(path, **options)
