"""The definitions, loaded from an .xlsx file and run in IronCalc."""

from itertools import count, takewhile

import pytest

from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.functions.worksheet import OMITTED
from pctdiff.values.cells import NA, NUM, VALUE, CellError
from support import iron
from support.calls import call_of, cases_as_ranges, depth, disagreements, lay_out, mixtures, single
from support.cases import CASES

RESULT_COLUMN = 40


@pytest.fixture
def model(tmp_path):
    iron.workbook_with_lambdas().save(tmp_path / "book.xlsx")
    return iron.evaluated(tmp_path / "book.xlsx")


def put(model, row, column, cell):
    if isinstance(cell, CellError):
        model.set_user_input(0, row, column, cell.code)
    elif isinstance(cell, str):
        model.update_cell_with_formula(0, row, column, f'="{cell}"')
    elif isinstance(cell, bool):
        model.update_cell_with_bool(0, row, column, cell)
    elif cell is not None:
        model.update_cell_with_number(0, row, column, cell)


def spill(model, top):
    def row(number):
        cells = (iron.read(model, number, column) for column in count(RESULT_COLUMN))
        return list(takewhile(lambda cell: cell is not None, cells))

    return list(takewhile(bool, map(row, count(top))))


def results(model, calls):
    tops, top = [], 1
    for call in calls:
        cells, references = lay_out(call, top)
        for place, cell in cells.items():
            put(model, *place, cell)
        model.set_user_input(0, top, RESULT_COLUMN, f"={call.function}({','.join(references)})")
        tops.append(top)
        top += depth(call) + 1
    model.evaluate()
    return [spill(model, top) for top in tops]


def test_every_case_on_single_cells(model):
    calls = [single(case) for case in CASES]
    assert disagreements(calls, results(model, calls)) == []


def test_every_case_on_ranges(model):
    calls = cases_as_ranges()
    assert disagreements(calls, results(model, calls)) == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_mixed_cells_and_shapes_agree_with_the_core(model, name):
    calls = list(mixtures(name, 400, seed=1))
    assert disagreements(calls, results(model, calls)) == []


def test_a_range_in_any_argument_sets_the_shape(model):
    calls = [
        call_of("PCTWITHIN", None, 5.0, [[10.0], [20.0]]),
        call_of("PCTWITHIN", 1.0, 2.0, 20.0, OMITTED, [[1.5, 3.0]]),
        call_of("PCTDIFF", 90.0, 110.0, [["x"], ["y"]]),
        call_of("PCTCOMPARE", [[1.0, 2.0], [3.0, 4.0]], 2.0),
    ]
    assert disagreements(calls, results(model, calls)) == []


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("PCTDIFF(90,110)", [[20]]),
        ("PCTDIFF(90,110)%", [[0.2]]),
        ("PCTDIFF(90,110,NA())", [[20]]),
        ("PCTDIFF(0,0,)", [[NA]]),
        ("PCTDIFF(1/0,5)", [[CellError("#DIV/0!")]]),
        ("ABSDIFF({1;2},{3;7})", [[2], [5]]),
        ("ABSDIFF({1;2},{3,7})", [[VALUE]]),
        ("ABSDIFF({1;2},{3;7;9})", [[VALUE]]),
        ("SUM(ABSDIFF({1;2}*2,ABSDIFF(1,2)))", [[4]]),
    ],
)
def test_constants_and_expressions_as_arguments(model, formula, expected):
    model.set_user_input(0, 1, RESULT_COLUMN, f"={formula}")
    model.evaluate()
    assert spill(model, 1) == expected


def test_a_gap_too_large_for_a_float_overflows_where_the_core_does_not(model):
    call = call_of("PCTDIFF", 1.5e308, -1e308)
    assert (call.expected, results(model, [call])) == ([[1000.0]], [[[NUM]]])


@pytest.mark.parametrize(
    ("call", "core", "engine"),
    [
        (call_of("ABSDIFF", "5%", 0.0), VALUE, 0.05),
        (call_of("PCTCOMPARE", 0.1 + 0.2, 0.3), "first", "equal"),
    ],
)
def test_the_engine_decides_how_text_is_read_and_what_is_equal(model, call, core, engine):
    assert (call.expected[0][-1], results(model, [call])[0][0][-1]) == (core, engine)
