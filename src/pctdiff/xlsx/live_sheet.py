"""A live openpyxl worksheet behind the same face as a sheet in a file."""

import datetime
import math
from collections.abc import Collection, Iterator
from decimal import Decimal
from numbers import Real
from typing import Any

from openpyxl.utils.datetime import to_excel

from pctdiff.values.cells import NUM, CellError
from pctdiff.xlsx import formats, live_edits, live_insides, live_tables, markup, model, page_setup
from pctdiff.xlsx.references import Area, letters, parse_areas


class LiveSheet:
    def __init__(self, worksheet: Any) -> None:
        self._sheet = worksheet
        self._cells = live_insides.existing_cells(worksheet)
        self._row_numbers = sorted({row for row, _ in self._cells})
        self.name: str = worksheet.title
        self.size = 0
        self.counts_from_1904 = worksheet.parent is not None and worksheet.parent.epoch.year == 1904
        self.tables = [live_tables.describe(worksheet, table) for table in worksheet.tables.values()]

    def batches(self, only: Collection[int] | None = None) -> Iterator[model.RowBatch]:
        rows: dict[int, model.Row] = {number: {} for number in self._row_numbers}
        for (number, column), cell in sorted(self._cells.items()):
            rows[number][column] = _stored_cell(cell)
        if rows:
            yield model.ListedBatch(rows)

    def number_format(self, style: int) -> str:
        return str(live_insides.cell_with_style(self._sheet, style).number_format)

    def obstacles(self) -> model.Obstacles:
        formulas = [cell.value for cell in self._cells.values() if cell.data_type == "f"]
        array_references = [getattr(formula, "ref", None) for formula in formulas]
        reserved = parse_areas([*array_references, *live_insides.pivot_references(self._sheet)])
        floating = [_covered(anchor) for anchor in live_insides.anchors(self._sheet)]
        return model.Obstacles(
            merged=parse_areas(merge.coord for merge in self._sheet.merged_cells.ranges),
            reserved=[area for area in reserved if not area.is_one_cell],
            floating=[area for area in floating if area],
            protected=bool(self._sheet.protection.sheet),
        )

    @property
    def is_hidden(self) -> bool:
        return bool(self._sheet.sheet_state != "visible")

    def hidden_columns(self) -> set[int]:
        return {column for column in {column for _, column in self._cells} if not self._width_of(column)}

    def page(self) -> model.Page:
        sheet = self._sheet
        setup = sheet.page_setup
        fitting = sheet.sheet_properties.pageSetUpPr
        pages_across = 1 if setup.fitToWidth is None else setup.fitToWidth
        return model.Page(
            width_of=self._width_of,
            area=sheet.print_area or "",
            paper=setup.paperSize and int(setup.paperSize),
            orientation=setup.orientation,
            margins=sheet.page_margins.left + sheet.page_margins.right,
            scale=(setup.scale or 100) / 100,
            pages_across=pages_across if fitting and fitting.fitToPage else None,
            has_column_breaks=bool(sheet.col_breaks.brk),
            has_own_setup=bool(dict(setup)),
        )

    def apply(self, edit: model.Edit) -> None:
        live_edits.apply(self._sheet, self._row_numbers, edit)

    def _width_of(self, column: int) -> float:
        for letter, dimension in self._sheet.column_dimensions.items():
            if (dimension.min or 0) <= column <= (dimension.max or 0) or letter == letters(column):
                return 0.0 if dimension.hidden else float(dimension.width)
        return page_setup.USUAL_WIDTH


def _stored_cell(cell: Any) -> model.StoredCell:
    if cell.data_type != "f":
        return model.StoredCell(_constant(cell), cell.style_id)
    # An array formula or a data table is an object, and a data table has no text.
    text = cell.value if isinstance(cell.value, str) else getattr(cell.value, "text", None) or ""
    area = Area.parse(getattr(cell.value, "ref", None))
    formula = model.Formula(text.removeprefix("="), cell.column, wide=bool(area and not area.is_one_cell))
    return model.StoredCell(model.UNCACHED, cell.style_id, formula)


def _constant(cell: Any) -> model.Value:
    """Returns the value that the cell would have in a saved file."""
    value = cell.value
    if cell.data_type == "e":
        return CellError(value)
    if isinstance(value, datetime.timedelta):
        return value / datetime.timedelta(days=1)
    if isinstance(value, datetime.date | datetime.time):
        serial = float(to_excel(value, cell.parent.parent.epoch))  # type: ignore[no-untyped-call]
        return serial if formats.is_duration(cell.number_format) else model.DateSerial(serial)
    if value is None or isinstance(value, bool):
        return value
    if not isinstance(value, Real | Decimal):
        return markup.decode_text(str(value))
    number = float(value)
    if math.isnan(number):  # pandas marks a missing value so
        return None
    if math.isinf(number):
        return NUM
    return model.DateSerial(number) if formats.is_date(cell.number_format) else number


def _covered(anchor: tuple[Any, Any] | str) -> Area | None:
    """Returns the cells under a chart or picture."""
    if isinstance(anchor, str):
        return Area.parse(anchor)
    start, end = anchor
    return Area(start.row + 1, start.col + 1, end.row + 1, end.col + 1)
