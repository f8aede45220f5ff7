"""The rows of a new sheet, which are asked of its content each time that they are read or written."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, compress, pairwise
from types import NoneType

from pctdiff.xlsx import formats, markup
from pctdiff.xlsx.cell_xml import CellWriter, WriterFor
from pctdiff.xlsx.digits import each_as_digits
from pctdiff.xlsx.drawn import FOOTER, MARGINS
from pctdiff.xlsx.layers import Layer, join_rows
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import (
    UNTOUCHED,
    CellStyle,
    ColumnCells,
    DateSerial,
    Patch,
    Patches,
    Row,
    StoredCell,
    Value,
)
from pctdiff.xlsx.new_sheet import Content
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.workbook import FileBook

_BODY_STYLE = 0  # of a new book
_HEADER_STYLE = 1
_BATCH_ROWS = 1000
_USUAL_CELL_BYTES = 40
_LOWEST_FROZEN_ROW = 9
# The table of shared strings stays in memory until the end, so past this size new texts go inline.
MOST_SHARED_STRINGS = 10_000
MOST_SHARED_CHARACTERS = 1_000_000
# For the columns' widths, in characters.
_MEASURED_ROWS = 500
_NARROWEST = 8
_WIDEST = 60
_MARGIN = 2
_FILTER_BUTTON = 2
_SMALLEST_SCALE = 75  # at which 11 points still print as 8
PAGE_WIDTH = 172  # at that scale, across the narrower of A4 and Letter when they are turned


class NewRows:
    def __init__(self, sheet: Content, book: FileBook) -> None:
        self._sheet = sheet
        self._book = book
        self._style_id = cache(book.styles.derive)
        self.extent = Area(1, 1, sheet.height or 1, sheet.width or 1)
        self.size = sheet.height * sheet.width * _USUAL_CELL_BYTES
        self.array_areas = set[Area]()

    @cached_property
    def frame(self) -> Element:
        """Gives the sheet without its rows."""
        widths = "".join(
            f'<col min="{column}" max="{column}" width="{width}" customWidth="1"/>'
            for column, width in enumerate(self._widths, 1)
        )
        top = self._sheet.header_row or 0
        pane = ""
        if 1 <= top <= _LOWEST_FROZEN_ROW:
            pane = f'<pane ySplit="{top}" topLeftCell="A{top + 1}" activePane="bottomLeft" state="frozen"/>'
        auto_filter = f'<autoFilter ref="{self.extent}"/>' if self._sheet.has_filter else ""
        fitting = '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>' if self.fits_one_page else ""
        scale = 'fitToHeight="0"' if self.fits_one_page else f'scale="{_SMALLEST_SCALE}"'
        footer = ""
        if self._sheet.has_filter:  # a list for readers, and no copy of the user's sheet
            words = markup.escape(f"&C{FOOTER}").decode()
            footer = f"<headerFooter><oddFooter>{words}</oddFooter></headerFooter>"
        margins = " ".join(f'{side}="{inches}"' for side, inches in MARGINS.items())
        text = (
            f'<worksheet xmlns="{markup.MAIN}">{fitting}'
            f'<dimension ref="{self.extent}"/><sheetViews><sheetView workbookViewId="0">'
            f"{pane}</sheetView></sheetViews><cols>{widths}</cols><sheetData/>"
            f"{auto_filter}<pageMargins {margins}/>"
            f'<pageSetup orientation="landscape" {scale}/>{footer}</worksheet>'
        )
        return markup.parse(text.encode(), self._sheet.title)

    @property
    def fits_one_page(self) -> bool:
        """Returns whether all columns print across one page, and can still be read."""
        return sum(self._widths) <= PAGE_WIDTH

    @property
    def label_columns(self) -> int:
        """Returns how many columns to repeat on each page: those that leave half of it to the others."""
        edges = accumulate(self._widths[: self._sheet.label_columns])
        return sum(edge <= PAGE_WIDTH / 2 for edge in edges)

    @cached_property
    def _widths(self) -> list[int]:
        return [self._sheet.wrapped.get(column) or self._width(column) for column in self.extent.columns]

    @property
    def opening(self) -> Element:
        return self.frame

    def read(self, only: Collection[int] | None = None) -> Iterator[NewBatch]:
        for batch in self._batches():
            if only is None or any(number in only for number in batch.row_numbers):
                yield batch

    def rewrite(self, patches: Patches, writer_for: WriterFor) -> Iterator[bytes]:
        """Yields the rows' XML, with the patches' cells over and beside the sheet's own."""
        inline_writer = CellWriter(b"", self._book.styles.derive, None)
        is_table_full = False
        for batch in self._batches():
            row_digits = each_as_digits(list(batch.row_numbers))
            layers: list[Layer] = [b'<row r="', row_digits, self._ends_of_tags(batch)]
            is_table_full = is_table_full or self._is_table_full()
            for patch in self._columns(batch, patches(batch.start, batch.stop)):
                writer = inline_writer if is_table_full and self._has_new_text(patch) else writer_for(b"")
                layers += writer.layers(patch, row_digits)
            yield join_rows([*layers, b"</row>"], len(row_digits))

    def _ends_of_tags(self, batch: NewBatch) -> Layer:
        """Returns what follows each row's number in its tag. Not every reader works out a height itself."""
        if not self._sheet.heights:
            return b'">'
        heights = map(self._sheet.heights.get, range(batch.start, batch.stop))
        return [b'" ht="%d">' % height if height else b'">' for height in heights]

    def _columns(self, batch: NewBatch, patches: list[Patch]) -> list[Patch]:
        """Returns all cells of a batch, by column from the left."""
        columns = {column: batch.patch(column) for column in self.extent.columns}
        for patch in patches:
            if patch.column in columns:
                columns[patch.column].overlay(0, patch)
            else:
                columns[patch.column] = patch
        return [columns[column] for column in sorted(columns)]

    def _batches(self) -> Iterator[NewBatch]:
        """Yields the rows in batches. The header is one of its own, so that the others' cells are alike."""
        sheet = self._sheet
        top = min(sheet.header_row or 0, sheet.height)
        numeric = {column for column in range(1, sheet.width + 1) if self._starts_with_number(column, top)}
        numeric.update(sheet.quantities)
        edges = sorted({0, max(top - 1, 0), top, *sheet.breaks, sheet.height})
        for first, end in pairwise(edges):
            for start in range(first, end, _BATCH_ROWS):
                rows = range(start, min(start + _BATCH_ROWS, end))
                self._book.on_read(self.size * len(rows) // sheet.height)
                yield NewBatch(sheet, rows, numeric, self._style_id)

    def _starts_with_number(self, column: int, top: int) -> bool:
        values = self._sheet.values(column, top, top + 1)
        return any(isinstance(value, float | DateSerial) for value in values)

    def _is_table_full(self) -> bool:
        table = self._book.new_strings
        if table is None:
            return False
        texts = table.indexes
        return len(texts) > MOST_SHARED_STRINGS or sum(map(len, texts)) > MOST_SHARED_CHARACTERS

    def _has_new_text(self, patch: Patch) -> bool:
        table = self._book.new_strings
        if table is None or str not in set(map(type, patch.values)):
            return False
        return any(type(value) is str and value not in table.indexes for value in set(patch.values))

    def _width(self, column: int) -> int:
        """Returns a width that fits the header and the first rows."""
        sheet = self._sheet
        width = _NARROWEST
        if sheet.width:
            top = sheet.header_row or 0
            place = column, max(top - 1, 0), top + _MEASURED_ROWS
            for value, code in zip(sheet.values(*place), sheet.codes(*place), strict=False):
                width = max(width, _shown_length(value, code))
        return min(width, _WIDEST) + _MARGIN + (_FILTER_BUTTON if sheet.has_filter else 0)


def _shown_length(value: Value, code: str) -> int:
    """Returns a guess at the number of characters that a cell shows."""
    if isinstance(value, DateSerial):
        length = 0  # its format says all
    elif isinstance(value, float):
        length = len(f"{value:.10g}")
    else:
        length = len(str(value))
    if code == formats.GENERAL:
        return length
    # Most of a long code is never shown: other sections, colours and gaps.
    return length + min(len(code), 16 - min(length, 12))


class NewBatch:
    """A new batch is some rows of a new sheet. `numeric` are the columns that are aligned as numbers."""

    def __init__(
        self, sheet: Content, rows: range, numeric: Collection[int], style_id: Callable[[CellStyle], int]
    ) -> None:
        self.start = rows.start
        self.stop = rows.stop
        self.row_numbers = range(rows.start + 1, rows.stop + 1)
        self._sheet = sheet
        self._numeric = numeric
        self._style_id = style_id
        self._values_by_column: dict[int, list[Value]] = {}

    @cached_property
    def filled(self) -> Sequence[frozenset[int]]:
        full_columns = []
        with_gaps = {}
        for column in range(1, self._sheet.width + 1):
            cells = self._sheet.contents(column, self.start, self.stop)
            if all(cells):
                full_columns.append(column)
            else:
                with_gaps[column] = map(bool, cells)
        if not with_gaps:
            return [frozenset(full_columns)] * len(self.row_numbers)

        @cache
        def columns_of(has_value: tuple[bool, ...]) -> frozenset[int]:
            return frozenset([*full_columns, *compress(with_gaps, has_value)])

        return [columns_of(row) for row in zip(*with_gaps.values(), strict=True)]

    def column(self, column: int) -> ColumnCells:
        values = self._values(column)
        styles = self._styles(column)
        if None not in values and styles.count(styles[0]) == len(styles):
            return ColumnCells(values, [self._style_id(styles[0])] * len(values), {})
        cells = zip(values, styles, strict=True)
        return ColumnCells(
            values, [0 if value is None else self._style_id(style) for value, style in cells], {}
        )

    def row(self, position: int) -> Row:
        return {
            column: StoredCell(self._values(column)[position]) for column in sorted(self.filled[position])
        }

    def patch(self, column: int) -> Patch:
        """Returns a column's cells for writing. A date is a number there: its format makes it one."""
        values = self._values(column)
        types = set(map(type, values))
        if DateSerial in types:
            values = [value.serial if type(value) is DateSerial else value for value in values]
        if NoneType in types:
            values = [UNTOUCHED if value is None else value for value in values]
        return Patch(column, values, self._styles(column), [None] * len(values))

    def _values(self, column: int) -> list[Value]:
        if column > self._sheet.width:
            return [None] * len(self.row_numbers)
        if column not in self._values_by_column:
            self._values_by_column[column] = self._sheet.values(column, self.start, self.stop)
        return self._values_by_column[column]

    def _styles(self, column: int) -> list[CellStyle]:
        size = len(self.row_numbers)
        if column > self._sheet.width:
            return [self._style(column, formats.GENERAL)] * size
        codes = self._sheet.codes(column, self.start, self.stop)
        if codes.count(codes[0]) == size:
            return [self._style(column, codes[0])] * size
        styles = {code: self._style(column, code) for code in set(codes)}
        return [styles[code] for code in codes]

    def _style(self, column: int, code: str) -> CellStyle:
        header_row = self._sheet.header_row or 0
        if self.stop < header_row:  # a title, above the table
            return CellStyle(_BODY_STYLE, code)
        is_header = self.row_numbers == range(header_row, header_row + 1)
        is_numeric = column in self._numeric
        follows_numbers = not is_numeric and column - 1 in self._numeric
        wraps = column in self._sheet.wrapped
        base = _HEADER_STYLE if is_header else _BODY_STYLE
        return CellStyle(base, code, as_number=is_numeric, as_text=follows_numbers, wraps=wraps)
