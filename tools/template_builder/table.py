"""Makes a table of rows that are already written, so that Excel gives a new row their formulas and looks."""

from copy import deepcopy

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table, TableColumn, TableFormula
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.xlsx import markup
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.references import Area, letters
from pctdiff.xlsx.tables import stored_name


def add(sheet: Worksheet, area: Area) -> None:
    """Adds a table with the sheet's name. The top row of `area` holds the headers."""
    columns = []
    for number in range(area.left, area.right + 1):
        header = sheet.cell(area.top, number)
        first = sheet.cell(area.top + 1, number)
        column = TableColumn(number, name=stored_name(str(header.value)))
        if isinstance(first.value, ArrayFormula):
            column.calculatedColumnFormula = TableFormula(True, str(first.value.text).removeprefix("="))
        elif first.data_type == "f":
            column.calculatedColumnFormula = TableFormula(None, str(first.value).removeprefix("="))
        columns.append(column)
    cells = str(area)
    sheet.add_table(
        Table(displayName=sheet.title, ref=cells, autoFilter=AutoFilter(cells), tableColumns=columns)
    )


def store_looks(table: Element, sheet: Element, styles: Element) -> None:
    """Gives each column of a saved table the look of its first cell, which openpyxl has no way to do."""
    area = Area.parse(table.attrib["ref"])
    assert area is not None
    cells = {cell.attrib["r"]: cell for cell in markup.descendants(sheet, "c")}
    cell_styles = markup.find_all(styles, "cellXfs", "xf")
    (looks,) = markup.find_all(styles, "dxfs")
    for number, column in enumerate(markup.find_all(table, "tableColumns", "tableColumn"), area.left):
        first = cells[f"{letters(number)}{area.top + 1}"]
        column.set("dataDxfId", str(len(looks)))
        _copy_look(styles, cell_styles[int(first.attrib["s"])], markup.append(looks, "dxf"))
    looks.set("count", str(len(looks)))


def _copy_look(styles: Element, cell_style: Element, look: Element) -> None:
    """Fills a differential style with all that a cell's style refers to, in the schema's order."""

    def referred(name: str) -> Element:
        return deepcopy(markup.find_all(styles, f"{name}s", name)[int(cell_style.attrib[f"{name}Id"])])

    look.append(referred("font"))

    format_id = int(cell_style.attrib["numFmtId"])
    custom = markup.find_all(styles, "numFmts", "numFmt")
    codes = {int(entry.attrib["numFmtId"]): entry.attrib["formatCode"] for entry in custom}
    markup.append(look, "numFmt", numFmtId=format_id, formatCode={**BUILTIN_FORMATS, **codes}[format_id])

    fill = referred("fill")
    (pattern,) = fill
    colour = markup.find(pattern, "fgColor")
    if colour is not None:
        # A differential style takes a solid fill from its second colour.
        markup.append(pattern, "bgColor", rgb=colour.attrib["rgb"])
        look.append(fill)

    look.extend(deepcopy(markup.find_all(cell_style, "alignment")))
    look.append(referred("border"))
