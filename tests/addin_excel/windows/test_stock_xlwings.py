"""pctdiff.addin.udfs as the stock xlwings add-in imports and calls it."""

import io
from datetime import datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
from addin_excel.windows import com
from addin_excel.windows.host import NUMBERS
from pyopenvba.apps.excel import ExcelApplication
from xlwings.udfs import generate_vba_wrapper

from pctdiff.addin import udfs
from pctdiff.functions.catalog import CATEGORY, FUNCTIONS
from pctdiff.values.cells import CellError
from support.cases import CASES, same


@pytest.fixture(scope="module")
def call():
    def called(name, *arguments):
        given = [com.cverr(NUMBERS[x.code]) if isinstance(x, CellError) else x for x in arguments]
        given += [com.OMITTED] * (len(FUNCTIONS[name].arguments) - len(given))
        result = server.call("CallUDF", udfs.__name__, name, com.Array([(0, len(given) - 1)], given))
        return result.items if isinstance(result, com.Array) else [result]

    with com.xlwings_server() as server:
        yield called


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_case_with_errors_as_text(call, case):
    expected = [cell.code if isinstance(cell, CellError) else cell for cell in case.expected]
    result = call(case.function, *case.arguments)
    assert all(same(got, want) for got, want in zip(result, expected, strict=True)), result


def test_currency_and_date_cells_are_numbers(call):
    assert call("ABSDIFF", Decimal("1.25"), 1.0) == [0.25]
    assert call("ABSDIFF", datetime(2024, 1, 1, 12), 0.0) == [45292.5]


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=lambda function: function.name)
def test_the_import_finds_category_and_help(function):
    found = getattr(udfs, function.name).__xlfunc__
    assert (found["name"], found["category"], found["ret"]["doc"]) == (function.name, CATEGORY, function.help)
    assert [(argument["doc"], "optional" in argument) for argument in found["args"]] == [
        (argument.help, argument.optional) for argument in function.arguments
    ]


def test_the_wrappers_that_xlwings_writes_are_valid_vba():
    source = io.StringIO()
    generate_vba_wrapper(udfs.__name__, udfs, source, SimpleNamespace(Name="book.xlsm"))
    module = ExcelApplication().add_module(source.getvalue(), name="Imported")
    assert all(module.procedure(name) for name in FUNCTIONS)
    assert "PCTCHANGE(old, new_value, Optional if_undefined)" in source.getvalue()
