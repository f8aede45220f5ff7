"""Writes the Summary sheet: a listing's figures, and a chart and table of its ten largest rows.

Ten places keep the chart readable however long the list is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.xlsx.drawn import Chart, Plot
from pctdiff.xlsx.references import Area
from tools.template_builder import listing, look, pair
from tools.template_builder.listing import LAST_ROW, Figure, Listing, letters, whole_columns, write_figure
from tools.template_builder.look import FIGURE_ROW, LABEL_ROW, NOTICE_ROW

TITLE = "Summary"
PLACES = 10
CHART_ROW = 7
HEADER_ROW = 9
_FIRST_PLACE = HEADER_ROW + 1
_LAST_PLACE = HEADER_ROW + PLACES


@dataclass(frozen=True)
class Charted:
    """A working column for the chart: bars from a formula, or a dashed line at `level`."""

    name: str
    colour: str
    formula: str = ""
    level: float | None = None


@dataclass(frozen=True)
class Summary:
    """A listing's summary. Its formulas use the listing's names, which stand for the row in each place."""

    listing: Listing
    label_header: str
    label: str
    keys: Sequence[str]
    chart_title: str
    plots: Sequence[Charted]

    def add_to(self, book: Workbook) -> Chart:
        """Adds the sheet and returns its chart, which can be added only once the values are known."""
        source = self.listing
        about = f"Nothing to type here: this sheet follows every row of {source.name}."
        sheet = look.new_sheet(book, TITLE, f"{source.title}: summary", about, landscape=False)
        last_printed = 2 + len(self.keys)  # with the label and the row's number
        look.set_widths(sheet, [30, *[18] * len(self.keys), 11, *[look.WORKING_WIDTH] * len(self.plots)])
        look.set_heights(sheet, look.BAND_HEIGHTS | {CHART_ROW: 250, 8: 6})
        # The listing's notice up to its first full stop: the rest is advice for that sheet.
        notice = f"{source.name}!$A${NOTICE_ROW}"
        look.put(sheet, NOTICE_ROW, 1, f'=IF({notice}="","",LEFT({notice},FIND(".",{notice})))', look.NOTICE)
        self._write_figures(sheet, last_printed)
        self._write_headers(sheet)
        for place in range(1, PLACES + 1):
            self._write_place(sheet, place, last_printed)
        look.colour_verdicts(sheet, f"B{_FIRST_PLACE}:{get_column_letter(last_printed - 1)}{_LAST_PLACE}")
        look.hide_lines(sheet, str(Area(_FIRST_PLACE, 1, _LAST_PLACE, last_printed)), f'$A{_FIRST_PLACE}=""')
        plots = [
            Plot(number, plot.colour, plot.level is not None)
            for number, plot in enumerate(self.plots, last_printed + 1)
        ]
        rows = range(_FIRST_PLACE, _LAST_PLACE + 1)
        anchor = Area(CHART_ROW, 1, CHART_ROW, last_printed)
        look.set_working_apart(sheet, last_printed, _LAST_PLACE)
        look.freeze(sheet, 2, "A3")
        return Chart(self.chart_title, plots, rows, anchor)

    def _write_figures(self, sheet: Worksheet, last_printed: int) -> None:
        figures = []
        for number, column in enumerate(self.listing.columns, 1):
            if isinstance(column.top, Figure):
                source = f"{self.listing.name}!{get_column_letter(number)}"
                figures.append(Figure(f"={source}{LABEL_ROW}", f"{source}{FIGURE_ROW}", column.top.shown))
        for number in range(1, last_printed + 1):
            figure = figures[number - 1] if number <= len(figures) else None
            write_figure(sheet, number, figure, "left" if number == 1 else "right")

    def _write_headers(self, sheet: Worksheet) -> None:
        by_key = {column.key: column for column in self.listing.columns}
        columns = [by_key[key] for key in self.keys]
        headers = [(self.label_header, look.WORDS)]
        for column in columns:
            headers.append((f"={{head_{column.key}}}" if column.renamed else column.header, column.shown))
        headers.append(("Row", look.COUNT))
        names = whole_columns(self.listing.columns, self.listing.name)
        for number, (header, shown) in enumerate(headers, 1):
            text = header.format_map(names)
            look.put(sheet, HEADER_ROW, number, text, look.HEADER, look.Format(align=shown.align))
        for number, plot in enumerate(self.plots, len(headers) + 1):
            look.put(sheet, HEADER_ROW, number, plot.name.format_map(names), look.WORKING_HEADER, look.NUMBER)
        look.set_heights(sheet, {HEADER_ROW: listing.header_height(columns)})

    def _write_place(self, sheet: Worksheet, place: int, last_printed: int) -> None:
        source = self.listing
        row = HEADER_ROW + place
        source_row = f"${get_column_letter(last_printed)}{row}"
        spans = {
            key: f"{source.name}!${letter}$1:${letter}${LAST_ROW}"
            for key, letter in letters(source.columns).items()
        }
        names = {key: f"INDEX({span},{source_row})" for key, span in spans.items()}
        formats = {column.key: column.shown for column in source.columns}

        def write(number: int, formula: str, shown: look.Format, style: look.Style = look.RESULT) -> None:
            value = f'=IF({source_row}="","",{formula.format_map(names)})'
            look.put(sheet, row, number, value, style, shown)

        unnamed = f'"Row "&{source_row}'
        write(1, f'IFERROR(IF(TRIM({self.label})="",{unnamed},TRIM({self.label})),{unnamed})', look.WORDS)
        for number, key in enumerate(self.keys, 2):
            if formats[key] == look.DIFFERENCE:  # these columns are wide enough to show its residue
                write(number, pair.without_residue(f"{{{key}}}"), look.NUMBER)
            else:
                write(number, f"{{{key}}}", formats[key])
        order = spans["order"]
        position = f'=IF(COUNT({order})<{place},"",MATCH(SMALL({order},{place}),{order},0))'
        look.put(sheet, row, last_printed, position, look.NOTE, look.Format("0"))
        for number, plot in enumerate(self.plots, last_printed + 1):
            if plot.level is None:
                write(number, plot.formula, look.NUMBER, look.WORKING)
            else:
                look.put(sheet, row, number, plot.level, look.WORKING, look.NUMBER)
        look.set_heights(sheet, {row: 18})
