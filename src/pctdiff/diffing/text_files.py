"""Gives a text file's fields the types that a workbook would have, so that any two formats compare."""

import re

from pctdiff.diffing.grid import TYPED_DATE, Column, Content, Grid, Truth
from pctdiff.diffing.reading import ERRORS, read_grid
from pctdiff.sources.fields import Fields
from pctdiff.values import dates
from pctdiff.values.cells import CellError
from pctdiff.xlsx.model import Sheet

_TOP_ROWS = 30
# A number with a leading zero, or with more digits than a cell keeps, is an identifier.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,30})?(?:[eE][+-][0-9]{1,2})?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9:]+)?")
_AMOUNT = re.compile(r"\s*-?[0-9][0-9.,]*\s*")
_WORDS: dict[str, Content] = {
    "TRUE": Truth.TRUE,
    "FALSE": Truth.FALSE,
    "True": Truth.TRUE,
    "False": Truth.FALSE,
}
_WORDS |= {code: CellError(code) for code in ERRORS}


def convert_fields(fields: Fields, decimal: str | None) -> None:
    """Has the columns of amounts and of dates become numbers, as `annotate` would read them."""
    height = min(fields.height, _TOP_ROWS)
    columns = [fields.contents(column, 0, height) for column in range(1, fields.width + 1)]
    rows = [[str(field) for field in row if field] for row in zip(*columns, strict=True)]
    widest = max(map(len, rows), default=0)
    header = next((index for index, row in enumerate(rows) if 2 * len(row) > widest), None)
    if header is not None and not all(_AMOUNT.fullmatch(field) for field in rows[header][-1:]):
        fields.start_below(header + 1)
    amounts = [
        number
        for number, column in enumerate(columns, 1)
        if decimal and any(_AMOUNT.fullmatch(str(field)) and not str(field).isdigit() for field in column)
    ]
    fields.survey(compared=amounts)
    if amounts:
        fields.compare(amounts, decimal)
    fields.convert()


def read_typed(sheet: Sheet) -> Grid:
    """Returns a sheet's grid, in which text that spells a number, a date, TRUE or an error is that.

    A text file cannot tell "12" from 12, so neither may the version that it is compared with.
    """
    grid = read_grid(sheet)
    for column in grid.columns.values():
        _type_texts(column)
    return grid


def _type_texts(column: Column) -> None:
    texts = [value for value in set(column.values) if type(value) is str]
    moments = dates.read(filter(_ISO_DATE.fullmatch, texts)).moments
    typed: dict[Content, Content] = {text: dates.serial(moment) for text, moment in moments.items()}
    typed.update((text, float(text)) for text in filter(_NUMBER.fullmatch, texts))
    typed.update((text, _WORDS[text]) for text in _WORDS.keys() & texts)
    if moments:
        cells = zip(column.values, column.styles, strict=True)
        column.styles = [TYPED_DATE if value in moments else style for value, style in cells]
    if typed:
        column.values = [typed.get(value, value) for value in column.values]
