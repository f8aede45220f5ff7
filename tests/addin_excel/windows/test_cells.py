"""The whole chain: the built add-in's VBA, xlwings' DLL, its COM server, the core, and back."""

from decimal import Decimal

import pytest

from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.values.cells import NA, NUM, VALUE, CellError
from support.cases import CASES, same


@pytest.fixture(autouse=True)
def empty_sheet(excel):
    excel.excel.add_workbook()
    excel.sheet = excel.excel.sheet().sheet


def assert_rows(result, expected):
    rows = result if isinstance(result, list) else [[result]]
    for row, wanted in zip(rows, expected, strict=True):
        assert all(same(got, want) for got, want in zip(row, wanted, strict=True)), (row, wanted)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_case_typed_into_the_formula(excel, case):
    assert_rows(excel.call(case.function, *case.arguments), [case.expected])


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_case_in_cells(excel, case):
    cells = [excel.range(f"A{row}", [[value]]) for row, value in enumerate(case.arguments, 1)]
    assert_rows(excel.call(case.function, *cells), [case.expected])


@pytest.mark.parametrize(("name", "count"), sorted({(case.function, len(case.arguments)) for case in CASES}))
def test_every_case_in_ranges_takes_one_call(excel, name, count):
    # Twice over, so that a lone case makes a range too.
    cases = [case for case in CASES if (case.function, len(case.arguments)) == (name, count)] * 2
    ranges = [
        excel.range(f"{column}1:{column}{len(cases)}", [[case.arguments[index]] for case in cases])
        for index, column in enumerate("ABCDE"[:count])
    ]
    excel.sent.clear()
    assert_rows(excel.call(name, *ranges), [case.expected for case in cases])
    assert len(excel.sent) == 1


def test_one_python_serves_every_function_and_workbook(excel):
    for function in FUNCTIONS.values():
        excel.excel.add_workbook()
        assert not isinstance(excel.call(function.name, *function.example), CellError)
    assert len(excel.starts) == 1


def test_a_result_has_the_shape_of_its_range(excel):
    block = excel.range("A1:C2", [[50.0, 0.0, 25.0], [None, "x", 200.0]])
    assert excel.call("PCTCHANGE", block, 100.0) == [[100.0, NA, 300.0], ["", VALUE, -50.0]]
    assert excel.call("PCTCHANGE", excel.range("A1:C1"), 100.0) == [[100.0, NA, 300.0]]


def test_array_constants(excel):
    assert excel.call("ABSDIFF", [1.0, NA], [[4.0, 4.0]]) == [[3.0, NA]]
    assert excel.call("ABSDIFF", [[1.0], [2.0]], 4.0) == [[3.0], [2.0]]
    assert excel.call("ABSDIFF", [[1.0], [2.0]], [1.0, 2.0]) == VALUE


@pytest.mark.parametrize(
    ("first", "second"),
    [("A1:A3", "B1:B2"), ("A1:A2", "B1:C1"), ("A:A", "B1:B3"), ("A:A", "B:C"), ("A1,A3", "B1")],
)
def test_ranges_that_do_not_pair_are_an_error(excel, first, second):
    excel.range("A1:C3", [[1.0] * 3] * 3)
    assert excel.call("ABSDIFF", excel.range(first), excel.range(second)) == VALUE


def test_whole_columns_end_at_their_last_value(excel):
    excel.range("A2:B4", [[1.0, 3.0], [1.0, 5.0], [None, 7.0]])
    excel.range("D40", [["further down, as the formula's own spill may be"]])
    assert excel.call("ABSDIFF", excel.range("A:A"), excel.range("B:B")) == [[""], [2.0], [4.0], [""]]
    assert excel.call("ABSDIFF", excel.range("A:A"), excel.range("B4")) == [[""], [6.0], [6.0]]
    assert excel.call("ABSDIFF", excel.range("F:F"), excel.range("G:G")) == ""


def test_whole_columns_of_two_sheets_pair_row_by_row(excel):
    other = excel.excel.workbook.vba_get("Worksheets").vba_get("Add")
    excel.range("A1", [[1.0]])
    excel.range("A1:A2", [[5.0], [9.0]], other)
    assert excel.call("ABSDIFF", excel.range("A:A"), excel.range("A:A", sheet=other)) == [[4.0], [""]]


@pytest.mark.parametrize("number_format", ["$#,##0.00", "yyyy-mm-dd"])
def test_a_cells_format_does_not_change_its_number(excel, number_format):
    cell = excel.range("A1", [[100.123456789]])
    cell.vba_set("NumberFormat", number_format)
    assert excel.call("ABSDIFF", cell, 0.0) == 100.123456789


def test_a_macro_may_pass_integers_and_currency(excel):
    assert excel.call("PCTDIFF", 90, Decimal(110)) == 20.0


@pytest.mark.parametrize("code", ["#NULL!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!"])
def test_other_errors_pass_through(excel, code):
    assert excel.call("PCTDIFF", 1.0, CellError(code)) == CellError(code)


def test_overflow_is_num(excel):
    assert excel.call("ABSDIFF", 1e308, -1e308) == NUM


@pytest.mark.parametrize("fallback", ["#N/A", 'n/a "–" 无', 2042.0, False, NUM])
def test_if_undefined_comes_back_as_it_went(excel, fallback):
    assert same(excel.call("PCTDIFF", 0.0, 0.0, fallback), fallback)


def test_text_spelt_like_an_error_is_text(excel):
    assert excel.call("PCTDIFF", "#REF!", 1.0) == VALUE


def test_an_omitted_argument_differs_from_a_blank_cell(excel):
    assert excel.call("PCTDIFF", 0.0, 0.0, ...) == NA
    assert excel.call("PCTDIFF", 0.0, 0.0, excel.range("A1")) == ""
    assert excel.call("PCTWITHIN", 0.01, 0.03, 20.0, ..., 0.25) is True
