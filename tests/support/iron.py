"""IronCalc, a spreadsheet engine that evaluates LAMBDA names and spills."""

import ironcalc
import openpyxl
from openpyxl.workbook.defined_name import DefinedName

from pctdiff.functions import lambdas
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.values.cells import CellError


def workbook_with_lambdas():
    book = openpyxl.Workbook()
    for name, function in FUNCTIONS.items():
        book.defined_names[name] = DefinedName(
            name, attr_text=lambdas.definition(function), comment=lambdas.comment(function)
        )
    return book


def evaluated(path):
    model = ironcalc.load_from_xlsx(str(path), "en", "UTC")
    model.evaluate()
    return model


def read(model, row, column, sheet=0):
    """A cell's value; None where nothing was written or spilled."""
    if model.is_empty_cell(sheet, row, column):
        return None
    value = model.get_cell_value(sheet, row, column)
    is_error = model.get_cell_type(sheet, row, column) == ironcalc.CellType.ErrorValue
    return CellError(value) if is_error else value
