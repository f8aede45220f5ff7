"""Writes a sheet of rows: inputs on the left, results on the right, and a band of figures above them.

The rows are a table that holds no empty ones, and the print area is whole columns, so the sheet prints what
is filled. (LibreOffice ignores a print area that is a formula, and prints every row that holds a formula.)

Working columns stand last, outside the print area. They are not hidden, because Excel's Document Inspector
deletes hidden columns before a file is sent out.

Formulas name cells in braces: {price} is that column's cell in the same row, {all_price} the whole
column, {head_price} its header, and {top_price} the figure or setting above it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.functions import formulas
from pctdiff.xlsx.references import Area
from tools.template_builder import look, table
from tools.template_builder.inputs import Accepts
from tools.template_builder.look import FIGURE_ROW, LABEL_ROW, NOTICE_ROW
from tools.template_builder.pair import first_of

HEADER_ROW = 7
FIRST_ROW = HEADER_ROW + 1
# How far down the figures look. LibreOffice does not grow a table, so they cannot go by its name.
LAST_ROW = 20_000
_ROW_HEIGHT = 18

_Sample: TypeAlias = Sequence[str | float | None]


@dataclass(frozen=True)
class Figure:
    """A count or a total in the band above a column."""

    # A label that starts with = is a formula.
    label: str
    formula: str
    shown: look.Format = look.COUNT


@dataclass(frozen=True)
class Setting:
    """A number that the user types in the band above a column."""

    label: str
    value: float
    accepts: Accepts


@dataclass(frozen=True)
class Column:
    """A column of inputs or of results. Formulas name it by its key."""

    key: str
    header: str
    width: float
    shown: look.Format
    # What may be typed into it, or its formula.
    content: Accepts | str
    top: Figure | Setting | None = None
    style: look.Style = look.RESULT
    # Excel puts an @ before a LAMBDA's name unless the cell is stored as a dynamic array.
    dynamic: bool = False
    # The user types a name over its header.
    renamed: bool = False

    @property
    def is_working(self) -> bool:
        return self.style == look.WORKING


def working(key: str, header: str, formula: str) -> Column:
    """Returns a column for a step on the way. Such columns come after all the others."""
    return Column(key, header, look.WORKING_WIDTH, look.NUMBER, formula, style=look.WORKING)


def notes(formula: str, width: float = 28, top: Figure | None = None) -> Column:
    return Column("note", "Note", width, look.WORDS, formula, top, look.NOTE)


def ranking(size: str) -> tuple[Column, Column]:
    """Returns columns that order the rows for the summary, largest `size` first, and ties from the top."""
    order = 'IF(ISNUMBER({size}),RANK({size},{all_size})+ROW()/10^7,"")'
    return working("size", "Size", size), working("order", "Order", order)


def header_height(columns: Iterable[Column]) -> float:
    return look.TALL_HEADER_HEIGHT if any(column.renamed for column in columns) else look.HEADER_HEIGHT


def letters(columns: Sequence[Column]) -> dict[str, str]:
    return {column.key: get_column_letter(number) for number, column in enumerate(columns, 1)}


def whole_columns(columns: Sequence[Column], sheet: str = "") -> dict[str, str]:
    """Returns the all_, head_ and top_ names, as seen from the same sheet or from another."""
    prefix = f"{sheet}!" if sheet else ""
    names = {}
    for key, letter in letters(columns).items():
        # From the header, so that a row inserted right under it is counted.
        names[f"all_{key}"] = f"{prefix}${letter}${HEADER_ROW}:${letter}${LAST_ROW}"
        names[f"head_{key}"] = f"{prefix}${letter}${HEADER_ROW}"
        names[f"top_{key}"] = f"{prefix}${letter}${FIGURE_ROW}"
    return names


@dataclass(frozen=True)
class Listing:
    """A list on a sheet of its own. A sample has a value for each input column."""

    name: str
    title: str
    instructions: str
    columns: Sequence[Column]
    samples: Sequence[_Sample]
    # Names for cells on other sheets.
    outside: Mapping[str, str] = field(default_factory=dict)

    @property
    def _input_count(self) -> int:
        return len(self.samples[0])

    @property
    def _inputs_name(self) -> str:
        return f"{self.name}_inputs"

    def add_to(self, book: Workbook) -> None:
        """Adds the sheet, with its samples, and a name for all its input cells."""
        sheet = look.new_sheet(book, self.name, self.title, self.instructions, landscape=True)
        look.set_widths(sheet, [column.width for column in self.columns])
        look.set_heights(sheet, look.BAND_HEIGHTS | {HEADER_ROW: header_height(self.columns)})
        sheet.sheet_format.defaultRowHeight = _ROW_HEIGHT
        sheet.sheet_format.customHeight = True

        names = {**self.outside, **whole_columns(self.columns)}
        printed = [column for column in self.columns if not column.is_working]
        look.put(sheet, NOTICE_ROW, 1, f"={self._notice().format_map(names)}", look.NOTICE)
        for number, column in enumerate(printed, 1):
            _write_top(sheet, number, column, names)
        for number, column in enumerate(self.columns, 1):
            _write_header(sheet, number, column)
            if isinstance(column.content, Accepts):
                _open_for_typing(sheet, number, column.content, column.shown)
        for row, sample in enumerate(self.samples, FIRST_ROW):
            self._write_row(sheet, row, sample, names)

        table.add(sheet, Area(HEADER_ROW, 1, HEADER_ROW + len(self.samples), len(self.columns)))
        look.colour_verdicts(sheet, str(Area(FIRST_ROW, self._input_count + 1, LAST_ROW, len(printed))))
        look.set_working_apart(sheet, len(printed))
        sheet.print_title_rows = f"{HEADER_ROW}:{HEADER_ROW}"
        look.freeze(sheet, HEADER_ROW, f"A{FIRST_ROW}")
        input_cells = f"{self.name}!$A${FIRST_ROW}:${get_column_letter(self._input_count)}${LAST_ROW}"
        book.defined_names.add(DefinedName(self._inputs_name, attr_text=input_cells))

    def _write_row(self, sheet: Worksheet, row: int, sample: _Sample, names: dict[str, str]) -> None:
        names = names | {key: f"{letter}{row}" for key, letter in letters(self.columns).items()}
        for number, column in enumerate(self.columns, 1):
            if isinstance(column.content, Accepts):
                look.put(sheet, row, number, sample[number - 1], look.INPUT, column.shown)
            else:
                formula = f"={column.content.format_map(names)}"
                value = ArrayFormula(names[column.key], formula) if column.dynamic else formula
                look.put(sheet, row, number, value, column.style, column.shown)
        look.set_heights(sheet, {row: _ROW_HEIGHT})

    def _notice(self) -> str:
        """Returns a warning of rows that the figures miss, and of the first or last sample."""
        last_input = get_column_letter(self._input_count)
        beyond = f"COUNTA($A${LAST_ROW + 1}:${last_input}${2 * LAST_ROW})>0"
        samples = f"{self._count(self.samples[0])}+{self._count(self.samples[-1])}"
        clear = f"To clear them, pick {self._inputs_name} in the Name Box (top left) and press Delete."
        mend = "Copy the white and grey cells of a complete row, and paste them into those rows."
        return first_of(
            (beyond, '"Warning: the list is too long, and its last rows are not counted."'),
            (self._lacks_formulas(), f'"Warning: rows with no formulas are not counted. {mend}"'),
            (f"{samples}>0", f'"The sample rows are invented. {clear} Add rows right under the last."'),
        )

    def _lacks_formulas(self) -> str:
        """Returns a test of whether a row was typed with no formulas beside it, or with only some."""
        spans = [f"{{all_{column.key}}}" for column in self.columns]
        inputs = self._input_count
        typed = "-".join([str(inputs), *(f"ISBLANK({span})" for span in spans[:inputs])])
        bare = f"SUMPRODUCT(({typed})*ISBLANK({spans[-1]}))>0"
        first, last = get_column_letter(inputs + 1), get_column_letter(len(spans))
        results = f"${first}${HEADER_ROW}:${last}${LAST_ROW}"
        return f"OR({bare},COUNTA({results})<COUNTA({spans[-1]})*COLUMNS({results}))"

    def _count(self, sample: _Sample) -> str:
        """Returns a formula that counts the rows which hold a sample."""
        criteria = (
            f"{{all_{column.key}}},{formulas.text(value) if isinstance(value, str) else value}"
            for column, value in zip(self.columns, sample, strict=False)
            if value is not None
        )
        return f"COUNTIFS({','.join(criteria)})"


def write_figure(sheet: Worksheet, number: int, figure: Figure | None, align: look.Align) -> None:
    """Writes one column of the band, which runs on where there is no figure."""
    label = figure.label if figure else None
    value = f"={figure.formula}" if figure else None
    code = figure.shown.code if figure else "0"
    look.put(sheet, LABEL_ROW, number, label, look.FIGURE_LABEL, look.Format(align=align))
    look.put(sheet, FIGURE_ROW, number, value, look.FIGURE, look.Format(code, align))


def _write_top(sheet: Worksheet, number: int, column: Column, names: dict[str, str]) -> None:
    top = column.top
    if isinstance(top, Setting):
        look.put(sheet, LABEL_ROW, number, top.label, look.FIGURE_LABEL, look.NUMBER)
        setting = look.put(sheet, FIGURE_ROW, number, top.value, look.INPUT, look.NUMBER)
        top.accepts.apply(sheet, setting.coordinate)
    else:
        figure = top and Figure(top.label.format_map(names), top.formula.format_map(names), top.shown)
        write_figure(sheet, number, figure, column.shown.align)


def _write_header(sheet: Worksheet, number: int, column: Column) -> None:
    as_typed = look.Format(look.NAME.code, column.shown.align)
    style = look.WORKING_HEADER if column.is_working else look.HEADER
    look.put(sheet, HEADER_ROW, number, column.header, style, as_typed)


def _open_for_typing(sheet: Worksheet, number: int, accepts: Accepts, shown: look.Format) -> None:
    """Makes the column yellow all the way down. Unlike a cell's look, a column's adds no pages."""
    letter = get_column_letter(number)
    accepts.apply(sheet, f"{letter}{FIRST_ROW}:{letter}{LAST_ROW}")
    look.dress(sheet.column_dimensions[letter], look.INPUT, shown)
    for row in range(1, HEADER_ROW):
        if not sheet.cell(row, number).has_style:
            look.put(sheet, row, number, None, look.PLAIN)
