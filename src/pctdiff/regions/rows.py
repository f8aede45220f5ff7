"""Tells the data rows below a header from notes, headings, repeated headers and empty rows."""

import re
from collections.abc import Sequence

from pctdiff.regions import headers
from pctdiff.regions.headers import label, normalise_name
from pctdiff.regions.region import RowKind
from pctdiff.regions.scan import SheetScan
from pctdiff.regions.series import runs
from pctdiff.values import quantities
from pctdiff.values.cells import is_blank
from pctdiff.xlsx.model import Value

_NOTE_START = r"(?i)[*†‡¹²³]|#\s|\(\w\)\s|(?:notes?|sources?|n\.?b\.?|key)\s*[:.]|.*:$|[\w ]+:\s"
_MOST_NOTE_CELLS = 2
_FEWEST_SENTENCE_WORDS = 4
_NARROW_TABLE = 3  # in a wider one, a row with a single cell is a heading and not data with gaps


class Classifier:
    """Judges each row by all the compared columns together.

    Sample  First  Second
    North                   a heading: ignored
    S1      90     110
    S2      TBD             data, though it has no value
    Sample  First  Second   a repeated header: ignored
    * run twice             a note: ignored

    Most rows are told by the scanned columns alone. The others are listed in `rows_to_read`, so that those
    of all a sheet's tables can be fetched in one pass before `classify` is called.
    """

    def __init__(
        self,
        scan: SheetScan,
        columns: Sequence[int],
        header: int | None,
        top_rows: headers.Rows,
        data_columns: frozenset[int],
        span: range,
    ) -> None:
        self._scan = scan
        self._columns = columns
        self._data_columns = data_columns
        self._span = span
        self._below_header = range(span.start + 1, span.stop) if header else span
        header_numbers = [header - up for up in range(headers.MOST_HEADER_ROWS)] if header else []
        self._header_labels = [headers.labels(top_rows, number) for number in header_numbers]
        self._header_names = [
            [normalise_name(labels.get(column, "")) for column in columns] for labels in self._header_labels
        ]

        self._kinds = self._kinds_by_filled_columns()  # by offset from the span's start
        excel_tables = self._mark_excel_tables()
        self._without_value = self._rows_without_value()
        self._body = self._find_body(has_header=bool(header))
        # A row of an Excel table is data whatever it holds.
        self._doubtful = [
            position for position in self._without_value if not any(position in rows for rows in excel_tables)
        ]
        self._sparse = {
            position
            for position in self._doubtful
            if position in self._body and len(self._filled(position)) <= _MOST_NOTE_CELLS
        }
        self._like_header = [
            position
            for number in header_numbers
            for position in self._rows_like(
                [headers.value_at(top_rows, number, column) for column in columns]
            )
        ]
        self.rows_to_read = [*self._sparse, *self._like_header]

    def classify(self) -> bytes:
        """Returns a RowKind for each position of the span, once the scan has fetched `rows_to_read`."""
        ignored = [position for position in self._doubtful if not self._is_data(position)]
        ignored += [position for position in self._like_header if self._repeats_header(position)]
        kinds = self._kinds.copy()
        for position in ignored:
            kinds[position - self._span.start] = RowKind.IGNORED
        return bytes(kinds)

    def _kinds_by_filled_columns(self) -> bytearray:
        """Returns DATA for each row under the header that has something in the table's columns."""
        kinds = bytearray()
        if self._below_header.start > self._span.start:
            kinds.append(RowKind.IGNORED)
        for run in runs(self._below_header):
            patterns = self._scan.filled.counts(run.start, run.stop)
            empty = {filled for filled in patterns if filled.isdisjoint(self._data_columns)}
            if empty:
                rows = self._scan.filled[run.start : run.stop]
                kinds.extend(RowKind.IGNORED if filled in empty else RowKind.DATA for filled in rows)
            else:
                kinds += bytes([RowKind.DATA]) * len(run)
        return kinds

    def _mark_excel_tables(self) -> list[range]:
        """Marks the empty rows, headers and totals of Excel tables that hold a compared column.

        Returns the positions of those tables.
        """
        scan = self._scan
        tables = []
        for table in scan.sheet.tables:
            start = max(self._below_header.start, scan.position(table.area.top))
            stop = min(self._span.stop, scan.position(table.area.bottom + 1))
            if start >= stop or not any(column in table.area.columns for column in self._columns):
                continue
            part = slice(start - self._span.start, stop - self._span.start)
            self._kinds[part] = self._kinds[part].replace(bytes([RowKind.IGNORED]), bytes([RowKind.WAITING]))
            if table.has_header:
                self._ignore_row(table.area.top)
            if table.has_totals:
                self._ignore_row(table.area.bottom)
            tables.append(range(start, stop))
        return tables

    def _ignore_row(self, number: int) -> None:
        position = self._scan.position(number)
        if self._scan.has_row(number) and position in self._span:
            self._kinds[position - self._span.start] = RowKind.IGNORED

    def _rows_without_value(self) -> dict[int, list[Value]]:
        """Returns, by position, the compared cells of the filled rows in which none of them is a value."""
        first, *others = [self._scan.columns[column] for column in self._columns]
        rows = {}
        for offset, cell in first.odd_cells(self._span.start, self._span.stop):
            if not _is_value(cell) and self._kinds[offset] == RowKind.DATA:
                position = self._span.start + offset
                other_cells = [series[position] for series in others]
                if not any(map(_is_value, other_cells)):
                    rows[position] = [cell, *other_cells]
        return rows

    def _find_body(self, has_header: bool) -> range:
        """Returns the positions from the header or the first value, to the first gap after the last value."""
        top = self._below_header.start
        first_value = top if has_header else next(filter(self._has_value, self._span), top)
        last_value = next(filter(self._has_value, reversed(self._span)), top - 1)
        after_values = range(last_value + 1, self._span.stop)
        return range(first_value, next(filter(self._follows_gap, after_values), self._span.stop))

    def _has_value(self, position: int) -> bool:
        return (
            self._kinds[position - self._span.start] == RowKind.DATA and position not in self._without_value
        )

    def _follows_gap(self, position: int) -> bool:
        if position == 0:
            return False
        numbers = self._scan.row_numbers
        return numbers[position - 1] != numbers[position] - 1 or not self._filled(position - 1)

    def _filled(self, position: int) -> frozenset[int]:
        return self._scan.filled[position] & self._data_columns

    def _rows_like(self, header_cells: Sequence[Value]) -> list[int]:
        """Returns the positions of the rows that hold the same years or dates as one row of the header."""
        if not any(map(_is_value, header_cells)):
            return []
        # In a text file, the header's years stayed text where those below it became numbers.
        spellings = [{cell, headers.as_number(cell) or cell} for cell in header_cells]
        below = self._below_header
        columns = [self._scan.columns[column].values(below.start, below.stop) for column in self._columns]
        return [
            position
            for position, cells in zip(below, zip(*columns, strict=True), strict=True)
            if cells[0] in spellings[0]
            and all(cell in own for cell, own in zip(cells, spellings, strict=True))
        ]

    def _is_data(self, position: int) -> bool:
        """Returns whether a row without a value is data all the same."""
        if position not in self._body:
            return False
        names = [normalise_name(label(cell)) for cell in self._without_value[position]]
        if any(names) and names in self._header_names:
            return False
        return position not in self._sparse or not self._is_note_or_heading(position)

    def _is_note_or_heading(self, position: int) -> bool:
        filled = self._filled(position)
        text = label(self._scan.row(position)[min(filled)].value)
        if re.match(_NOTE_START, text):
            return True
        if len(filled) > 1:
            return False
        number = self._scan.row_numbers[position]
        is_merged = any(
            area.top == number and area.right > area.left for area in self._scan.merged_near(number)
        )
        is_sentence = len(text.split()) >= _FEWEST_SENTENCE_WORDS
        return is_sentence or is_merged or len(self._data_columns) > _NARROW_TABLE

    def _repeats_header(self, position: int) -> bool:
        """Returns whether a row of the header has all this row's labels, up to the last compared column."""
        labels = headers.row_labels(self._scan.row(position))
        own = {column: text for column, text in labels.items() if column <= max(self._columns)}
        return any(own.items() <= header.items() for header in self._header_labels)


def _is_value(cell: Value) -> bool:
    """Returns whether a cell holds anything but words and blanks. An n/a counts: somebody entered it."""
    if type(cell) is not str:
        return cell is not None
    parsed = quantities.parse(cell)
    if parsed is None:
        return not is_blank(cell)
    return type(parsed) is not quantities.Unreadable
