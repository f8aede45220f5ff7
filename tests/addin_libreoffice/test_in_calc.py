"""The installed extension, in a real headless Calc."""

import json
import zipfile
from dataclasses import asdict

import pytest

from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.values.cells import NA, NUM, VALUE, CellError
from support.calc_user import scratch_user
from support.calls import agrees, call_of, cases_as_ranges, depth, disagreements, lay_out, mixtures, single
from support.cases import CASES

RESULT_COLUMN = 40
BAD_PARAMETER = CellError("Err:504")


@pytest.fixture(scope="module")
def user():
    with scratch_user() as user:
        installed = user.addin("install")
        assert installed.returncode == 0, installed.stderr
        yield user


@pytest.fixture(scope="module")
def calc(user):
    with user.calc() as ask:
        ask("set_locale", tag="en-US")
        yield ask


def enter(calc, cells, formulas, **details):
    listed = [[*place, asdict(x) if isinstance(x, CellError) else x] for place, x in cells.items()]
    answers = calc("enter", cells=listed, formulas=formulas, **details)
    return json.loads(json.dumps(answers), object_hook=lambda error: CellError(**error))


def results(calc, calls):
    cells, formulas, top = {}, [], 1
    for call in calls:
        own, references = lay_out(call, top)
        cells |= own
        size = len(call.expected), len(call.expected[0])
        text = f"={call.function}({';'.join(references)})"
        formulas.append([top, RESULT_COLUMN, text, None if size == (1, 1) else size])
        top += depth(call)
    return enter(calc, cells, formulas)


def in_calc(call):
    """Calc has no booleans: TRUE is 1, as an argument and as a result."""

    def numeric(grid):
        return [[float(x) if isinstance(x, bool) else x for x in row] for row in grid]

    if any(isinstance(x, bool) for grid in call.arguments if isinstance(grid, list) for x in grid[0]):
        call = call_of(call.function, *map(numeric, call.arguments))
    return call._replace(expected=numeric(call.expected))


def kinds(case, kind):
    return sum(isinstance(cell, kind) for cell in case.arguments)


def test_every_case_on_single_cells(calc):
    calls = [in_calc(single(case)) for case in CASES if kinds(case, CellError) < 2]
    assert disagreements(calls, results(calc, calls)) == []


def test_of_two_errors_the_last_wins(calc):
    cases = [case for case in CASES if kinds(case, CellError) == 2]
    assert cases
    assert results(calc, map(single, cases)) == [[[case.arguments[1]]] for case in cases]


def test_every_case_on_ranges(calc):
    plain = [case for case in CASES if not kinds(case, CellError)]
    numeric = [case._replace(expected=in_calc(single(case)).expected[0]) for case in plain]
    calls = cases_as_ranges(numeric)
    assert disagreements(calls, results(calc, calls)) == []


def test_an_error_in_a_range_fails_the_whole_array(calc):
    calls = cases_as_ranges([case for case in CASES if kinds(case, CellError)])
    assert {cell for grid in results(calc, calls) for row in grid for cell in row} == {BAD_PARAMETER}


def is_lone_zero_or_blank(call):
    """Whether an optional argument is one that Calc passes in the same way for 0 and for empty."""
    given = zip(FUNCTIONS[call.function].arguments, call.arguments, strict=False)
    return any(x.optional and grid == [[0.0 if x.role == "limit" else None]] for x, grid in given)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_mixed_cells_and_shapes_agree_with_the_core(calc, name):
    mixed = mixtures(name, 60, seed=2, keep=lambda cell: not isinstance(cell, bool | CellError))
    calls = [in_calc(call) for call in mixed if not is_lone_zero_or_blank(call)]
    assert disagreements(calls, results(calc, calls)) == []


# A1 is empty. Below it: 90, TRUE, #N/A.
COLUMN = {(2, 1): 90.0, (3, 1): True, (4, 1): NA}


def shown(calc, formula, size=None, cells=COLUMN, **details):
    return enter(calc, cells, [[1, RESULT_COLUMN, f"={formula}", size]], **details)[0]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("PCTDIFF(90;110)", 20.0),
        ("PCTDIFF(A2;100+10)%", 0.2),
        ("PCTDIFF(A1;110)", ""),
        ("ISNA(PCTDIFF(0;0))", 1.0),
        ('IF(PCTWITHIN(48;52;10);"in";"out")', "in"),
        ("ABSDIFF(PCTDIFF(80;100);2)", 200 / 9 - 2),
        ("SUMPRODUCT(ABSDIFF({1;2};5))", 7.0),
        ("PCTWITHIN(1;2;20;;3)", 1.0),
        ("PCTRECOVERY(108;50;80)", 56.0),
        ("PCTRECOVERY(A2;100;A1)", 90.0),
        ('PCTRECOVERY(A2;0;;"n/a")', "n/a"),
        ("PCTCHANGE(1E-300;1E300)", NUM),
        ('PCTDIFF("1,5";1)', VALUE),
    ],
)
def test_constants_and_nested_calls(calc, formula, expected):
    assert agrees(shown(calc, formula), [[expected]])


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("ABSDIFF(A3;5)", 4.0),
        ("ISLOGICAL(PCTWITHIN(1;1;5))", 0.0),
        ("PCTDIFF(90;110;NA())", NA),
        ("PCTDIFF(A1;110;NA())", NA),
        ("PCTDIFF(0;0;A1)", 0.0),
        ('PCTDIFF(0;0;A1&"")', ""),
        ("PCTWITHIN(0.01;0.03;20;0;0.25)", 1.0),
        ('PCTWITHIN(0.01;0.03;20;"0";0.25)', 0.0),
        ("PCTWITHIN(1;2;20;5;0)", 1.0),
        ("ABSDIFF(1/3;0)", 0.333333333333333),
        ("ABSDIFF(A2:A3;0)", 90.0),
    ],
)
def test_differences_that_calc_forces(calc, formula, expected):
    assert shown(calc, formula) == [[expected]]


def test_a_tiny_value_keeps_at_least_20_decimal_places(calc):
    assert shown(calc, "ABSDIFF(1.23456789E-14;0)") in ([[1.234568e-14]], [[1.23456789e-14]])


def test_iferror_keeps_an_error_from_failing_the_array(calc):
    assert shown(calc, 'ABSDIFF(IFERROR(A2:A4;"");0)', (3, 1)) == [[90.0], [1.0], [""]]


def test_limited_decimals_round_a_computed_array_but_not_a_cell(calc):
    details = {"cells": {(1, 1): 0.126, (2, 1): 0.5}, "options": {"StandardDecimals": 2}}
    assert shown(calc, "ABSDIFF(A1:A2;0)", (2, 1), **details) == [[0.126], [0.5]]
    assert shown(calc, "ABSDIFF(A1:A2*1;0)", (2, 1), **details) == [[0.13], [0.5]]
    assert shown(calc, "ABSDIFF(ABSDIFF(A1;0);0)", **details) == [[0.13]]


@pytest.mark.parametrize("locale", ["de-DE", "fr-FR", "fa-IR"])
def test_the_locale_changes_no_result(calc, locale):
    calls = [
        call_of("PCTCOMPARE", [[1234.5], [1.5e-30], [-0.25]], 1234567.125),
        call_of("ABSDIFF", "1.5", 1.0),
    ]
    calc("set_locale", tag=locale)
    try:
        assert disagreements(calls, results(calc, calls)) == []
    finally:
        calc("set_locale", tag="en-US")


def test_the_function_wizard_has_the_help(calc):
    listed = calc("wizard")
    for name, function in FUNCTIONS.items():
        assert listed[name] == [function.help, [[x.name, x.help, x.optional] for x in function.arguments]]


def test_a_saved_document_calculates_again(calc, user):
    path = user.home / "saved.ods"
    shown(calc, "PCTDIFF(A2;110)", save=[str(path), "calc8"])
    # Documents keep this spelling, so every release must answer to it.
    assert b"PCTDIFF.CALC.FUNCTIONS.PCTDIFF(" in zipfile.ZipFile(path).read("content.xml")
    assert calc("recalculate", path=str(path), address="AN1") == 20


def test_status_works_while_calc_is_open(calc, user):
    status = user.addin("status")
    assert (status.returncode, status.stdout.count("ok  ")) == (0, 3), status.stdout
