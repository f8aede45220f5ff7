"""Makes an xlwings function of each catalog entry."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import xlwings as xw

from pctdiff.addin.excel import values
from pctdiff.addin.excel.vba import parameter_name
from pctdiff.functions import worksheet
from pctdiff.functions.catalog import CATEGORY, FUNCTIONS, Argument, Function
from pctdiff.values.cells import CellError

WriteError = Callable[[CellError], object]


def xlwings_functions(write_error: WriteError) -> dict[str, Callable[..., Any]]:
    """Returns the functions by their worksheet names.

    `write_error` gives what stands for an error, which COM cannot carry back.
    """
    return {name: _xlwings_function(function, write_error) for name, function in FUNCTIONS.items()}


def _parameter(argument: Argument) -> Parameter:
    default = worksheet.OMITTED if argument.optional else Parameter.empty
    return Parameter(parameter_name(argument), Parameter.POSITIONAL_OR_KEYWORD, default=default)


def _xlwings_function(function: Function, write_error: WriteError) -> Callable[..., Any]:
    def udf(*arguments: object) -> Any:
        rows = worksheet.call(function, *(values.read(argument) for argument in arguments))
        return values.converted(rows, (CellError,), write_error)

    udf.__name__ = udf.__qualname__ = function.name
    udf.__doc__ = function.help
    parameters = [_parameter(argument) for argument in function.arguments]
    udf.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    # xlwings' own converters take an error for a blank, and lose a column's direction.
    for argument in function.arguments:
        xw.arg(parameter_name(argument), "raw", doc=argument.help)(udf)
    xw.ret("raw")(udf)
    # Last, because each of the others resets the category.
    xw.func(category=CATEGORY)(udf)
    return udf
