"""The Excel tables of a live openpyxl worksheet."""

from typing import Any

from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import TableColumn, TableFormula

from pctdiff.xlsx import live_insides, markup, model, tables
from pctdiff.xlsx.references import Area


def describe(sheet: Any, table: Any) -> model.Table:
    area = Area.parse(table.ref)
    assert area
    headers = [markup.decode_text(column.name) for column in table.tableColumns]
    if not headers:  # a table made in this process learns its columns only when it is saved
        cells = [live_insides.existing_cells(sheet).get((area.top, column)) for column in area.columns]
        headers = [str(cell and cell.value) for cell in cells]
    return model.Table(
        table.displayName,
        area,
        tuple(headers),
        has_header=table.headerRowCount != 0,
        has_totals=bool(table.totalsRowCount),
        growable=table.tableType in (None, "worksheet"),
    )


def put_column(sheet: Any, new: model.TableColumn) -> None:
    """Updates a column of a table, or adds the one right after its last."""
    table = next(table for table in sheet.tables.values() if table.displayName == new.table)
    described = describe(sheet, table)
    if not table.tableColumns:
        _list_columns(table, described)
    if new.column > described.area.right:
        last_id = max(column.id for column in table.tableColumns)
        table.tableColumns.append(TableColumn(id=last_id + 1, name=new.name))
        table.ref = tables.widened(table.ref, described.area, new.column)
        if table.autoFilter:
            table.autoFilter.ref = tables.widened(table.autoFilter.ref, described.area, new.column)
    column = table.tableColumns[new.column - described.area.left]
    column.name = tables.stored_name(new.name)
    column.calculatedColumnFormula = TableFormula(attr_text=new.formula) if new.formula else None


def _list_columns(table: Any, described: model.Table) -> None:
    """Gives a new table the columns and the filter that openpyxl would give it on saving."""
    for column, header in zip(described.area.columns, described.headers, strict=True):
        name = header if described.has_header else f"Column{column}"
        table.tableColumns.append(TableColumn(id=column, name=name))
    if table.headerRowCount and not table.autoFilter:
        table.autoFilter = AutoFilter(ref=table.ref)
