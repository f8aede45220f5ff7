"""A summary keeps the comparisons of earlier runs beside those of the last."""

import openpyxl
import pytest

import pctdiff
from support.books import load, make, rows
from support.ownership import codes

PAIR = {"a": "First", "b": "Second", "summary": True}
JANUARY = ["Jan: First against Second", 3, 1, 2, 0]
FEBRUARY = ["Feb: First against Second", 2, 2, 0, 0]


def with_february(book, _):
    sheet = book.add_worksheet("Feb")
    for number, row in enumerate([["ID", "First", "Second", "Third"], ["F1", 10, 12, 10], ["F2", 5, 5, 9]]):
        sheet.write_row(number, 0, row)


@pytest.fixture
def book(tmp_path):
    path = make(tmp_path / "q.xlsx", title="Jan", then=with_february)
    pctdiff.annotate(path, **PAIR, sheet="Jan", limit=10, in_place=True)
    return path


def counts(book):
    return [
        row[:5]
        for row in rows(book, "Summary")
        if " against " in str(row[0]) and type(row[1]) is not str and row[1]
    ]


@pytest.mark.parametrize("is_live", [False, True])
def test_a_second_sheet_joins_the_first_and_leaves_its_cells_alone(book, is_live):
    january = rows(book, "Jan", stored=False)
    given = openpyxl.load_workbook(book)["Feb"] if is_live else book
    place = {} if is_live else {"sheet": "Feb", "in_place": True}
    (file,) = pctdiff.annotate(given, **PAIR, **place, limit=50).files
    if is_live:
        given.parent.save(book)
    assert (counts(book), load(book).parent.sheetnames) == ([JANUARY, FEBRUARY], ["Jan", "Feb", "Summary"])
    assert ([sheet.sheet for sheet in file.sheets], codes(file)) == (["Feb"], [])
    assert rows(book, "Jan", stored=False) == january


def test_refreshing_one_sheet_keeps_the_other(book):
    pctdiff.annotate(book, **PAIR, sheet="Feb", limit=50, in_place=True)
    pctdiff.refresh(book, sheet="Feb", limit=1)
    assert counts(book) == [JANUARY, ["Feb: First against Second", 2, 1, 1, 0]]


def test_a_second_pair_joins_and_a_new_rule_replaces(book):
    pctdiff.annotate(book, **PAIR, sheet="Feb", limit=1, in_place=True)
    pctdiff.annotate(book, **PAIR | {"b": "Third"}, sheet="Feb", limit=1, in_place=True)
    pctdiff.annotate(book, **PAIR, sheet="Feb", limit=50, in_place=True)
    assert sorted(counts(book)) == [FEBRUARY, ["Feb: First against Third", 2, 1, 1, 0], JANUARY]


def test_a_sheet_that_cannot_be_read_again_is_named(book):
    workbook = openpyxl.load_workbook(book)
    for row in workbook["Jan"]["B2:C4"]:
        for cell in row:
            cell.value = None
    workbook.save(book)
    (file,) = pctdiff.annotate(book, **PAIR, sheet="Feb", limit=50, in_place=True).files
    assert (counts(book), codes(file)) == ([FEBRUARY], ["sheet-left-out"])
    assert 'the sheet "Jan"' in file.sheets[0].warnings[0]
