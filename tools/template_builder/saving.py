"""Saves a workbook with the result of every formula in it, so that a preview shows numbers.

openpyxl stores no results, so IronCalc works them out and they are written into its sheets.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import ironcalc
from openpyxl import Workbook
from openpyxl.utils.cell import coordinate_to_tuple, rows_from_range

from pctdiff.functions import formulas
from pctdiff.values.cells import Cell, CellError
from pctdiff.xlsx import markup
from pctdiff.xlsx.drawn import Chart
from pctdiff.xlsx.live_drawn import add_chart
from pctdiff.xlsx.references import letters
from tools.template_builder import summary
from tools.template_builder.package import add_part, packaged, saved

# What cm="1" on a cell refers to: its array formula is of the kind that spills.
_METADATA = f"""<metadata xmlns="{markup.MAIN}"
 xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray">
<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1"
 pasteValues="1" merge="1" splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1"
 coerce="1" cellMeta="1"/></metadataTypes>
<futureMetadata name="XLDAPR" count="1"><bk><extLst><ext uri="{{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}}">
<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext></extLst></bk></futureMetadata>
<cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata>
</metadata>"""


class Results:
    """A workbook's cells, recalculated."""

    def __init__(self, book: Workbook) -> None:
        self._sheets = book.sheetnames
        with TemporaryDirectory() as folder:
            path = Path(folder, "draft.xlsx")
            path.write_bytes(saved(packaged(book)))
            self._model = ironcalc.load_from_xlsx(str(path))
        self._model.evaluate()

    def cell(self, sheet: str, coordinate: str) -> Cell:
        place = (self._sheets.index(sheet), *coordinate_to_tuple(coordinate))
        value = self._model.get_cell_value(*place)
        is_error = self._model.get_cell_type(*place) == ironcalc.CellType.ErrorValue
        return CellError(str(value)) if is_error else value


def finished(book: Workbook, chart: Chart) -> bytes:
    """Returns the .xlsx file. Every array formula in it becomes a dynamic one."""
    results = Results(book)
    charted = book[summary.TITLE]
    add_chart(charted, chart, lambda row, column: results.cell(charted.title, f"{letters(column)}{row}"))
    package = packaged(book)
    has_arrays = False
    for sheet in book.worksheets:
        has_arrays |= _store_results(package.edit(sheet.path), sheet.title, results)
    if has_arrays:
        metadata = markup.parse(_METADATA.replace(">\n<", "><").encode(), "metadata")
        add_part(package, "metadata.xml", "sheetMetadata", metadata)
    return saved(package)


def _store_results(root: markup.Element, sheet: str, results: Results) -> bool:
    """Writes each formula's result into its cells, and returns whether the sheet has an array formula."""
    spilled: set[str] = set()
    for cell in markup.descendants(root, "c"):
        coordinate = cell.attrib["r"]
        formula = markup.find(cell, "f")
        if formula is not None and formula.get("t") == "array":
            cell.set("cm", "1")
            spilled.update(*rows_from_range(formula.attrib["ref"]))
        if formula is not None or coordinate in spilled:
            cell[:] = [child for child in cell if markup.local_name(child) != "v"]
            cell_type, text = _spelt(results.cell(sheet, coordinate))
            cell.set("t", cell_type)
            markup.append(cell, "v").text = text
    return bool(spilled)


def _spelt(value: Cell) -> tuple[str, str]:
    """Returns the type and the text under which a sheet stores a formula's result."""
    if isinstance(value, bool):
        return "b", str(int(value))
    if isinstance(value, float):
        return "n", formulas.number(value)
    if isinstance(value, CellError):
        return "e", str(value)
    return "str", value or ""
