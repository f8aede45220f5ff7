"""Which rows below the header are data, and which are notes, repeated headers or nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pctdiff.regions import headers
from pctdiff.regions.headers import label, normalise_name
from pctdiff.regions.region import RowKind
from pctdiff.regions.scan import SheetScan, runs
from pctdiff.values import quantities
from pctdiff.values.cells import is_blank
from pctdiff.xlsx.model import Value

_NOTE_START = re.compile(
    r"[*†‡¹²³]|#\s|\(\w\)\s|(?:notes?|sources?|n\.?b\.?|key)\s*[:.]|.*:$|[\w ]+:\s", re.I
)
_MOST_NOTE_CELLS = 2
_FEWEST_SENTENCE_WORDS = 4
_NARROW_TABLE = 3  # in a wider one, a row with a single cell is a heading and not data with gaps


@dataclass
class Classifier:
    """Judges each row by all the compared columns together.

    Sample  First  Second
    North                   a heading: ignored
    S1      90     110
    S2      TBD             data, though it has no value
    Sample  First  Second   a repeated header: ignored
    * run twice             a note: ignored
    """

    scan: SheetScan
    columns: Sequence[int]
    header: int | None
    top_rows: headers.Rows
    data_columns: frozenset[int]
    span: range

    def __post_init__(self) -> None:
        scan, span, data = self.scan, self.span, RowKind.DATA
        self._first = span.start + bool(self.header)
        self._kinds = bytearray([RowKind.IGNORED] * bool(self.header))
        for run in runs(range(self._first, span.stop)):
            shapes = scan.filled.counts(run.start, run.stop)
            by_shape = {x: RowKind.IGNORED if x.isdisjoint(self.data_columns) else data for x in shapes}
            if RowKind.IGNORED in by_shape.values():
                self._kinds.extend(map(by_shape.__getitem__, scan.filled[run.start : run.stop]))
            else:
                self._kinds += bytes([data]) * len(run)
        in_tables = self._mark_tables()
        self._no_value = no_value = self._without_values()

        def has_value(position: int) -> bool:
            return self._kinds[position - span.start] == data and position not in no_value

        begin = self._first if self.header else next(filter(has_value, span), self._first)
        self._body = range(begin, self._run_end(next(filter(has_value, reversed(span)), self._first - 1)) + 1)
        self._doubtful = [p for p in no_value if not any(p in body for body in in_tables)]
        self._sparse = {
            p for p in self._doubtful if p in self._body and len(self._filled(p)) <= _MOST_NOTE_CELLS
        }
        self._like_header = self._like_numeric_header()
        self.rows_to_read = [*self._sparse, *self._like_header]

    def classify(self) -> bytes:
        """A RowKind for each position of the span, once the scan has fetched `rows_to_read`."""
        ignored = [p for p in self._doubtful if not (p in self._body and self._is_data(p, self._no_value[p]))]
        for position in self._like_header:
            texts = headers.labels({1: self.scan.row(position)}, 1).items()
            own = [(column, text) for column, text in texts if column <= max(self.columns)]
            if any(row.items() >= set(own) for row in self._header_labels):
                ignored.append(position)
        kinds = self._kinds.copy()
        for position in ignored:
            kinds[position - self.span.start] = RowKind.IGNORED
        return bytes(kinds)

    def _without_values(self) -> dict[int, list[Value]]:
        first, *others = series = [self.scan.columns[column] for column in self.columns]
        start = self.span.start
        cells = first.odd_cells(start, self.span.stop)
        found = [start + offset for offset, cell in cells if not _is_value(cell) and not self._kinds[offset]]
        return {p: [x[p] for x in series] for p in found if not any(_is_value(x[p]) for x in others)}

    def _mark_tables(self) -> list[range]:
        """Returns the positions of the Excel tables that hold a compared column."""
        bodies, scan, kinds, span = [], self.scan, self._kinds, self.span
        for table in scan.sheet.tables:
            top, _, bottom, _ = table.area
            body = range(max(self._first, scan.position(top)), min(span.stop, scan.position(bottom + 1)))
            if not body or not any(column in table.area.columns for column in self.columns):
                continue
            part = slice(body.start - span.start, body.stop - span.start)
            kinds[part] = kinds[part].replace(bytes([RowKind.IGNORED]), bytes([RowKind.WAITING]))
            for number, applies in ((top, table.has_header), (bottom, table.has_totals)):
                if applies and scan.has_row(number) and scan.position(number) in span:
                    kinds[scan.position(number) - span.start] = RowKind.IGNORED
            bodies.append(body)
        return bodies

    def _filled(self, position: int) -> frozenset[int]:
        return self.scan.filled[position] & self.data_columns

    def _follows_gap(self, position: int) -> bool:
        numbers = self.scan.row_numbers
        if not position:
            return False
        return numbers[position - 1] != numbers[position] - 1 or not self._filled(position - 1)

    def _run_end(self, position: int) -> int:
        """The last row before the first empty one after `position`."""
        stop = self.span.stop
        return next((p - 1 for p in range(position + 1, stop) if self._follows_gap(p)), stop - 1)

    def _is_data(self, position: int, cells: list[Value]) -> bool:
        texts = [normalise_name(label(cell)) for cell in cells]
        if any(texts) and texts in self._header_texts:
            return False
        if position not in self._sparse:
            return True
        filled, number = self._filled(position), self.scan.row_numbers[position]
        text, is_alone = label(self.scan.row(position)[min(filled)].value), len(filled) == 1
        if _NOTE_START.match(text) or (is_alone and len(text.split()) >= _FEWEST_SENTENCE_WORDS):
            return False
        is_merged = any(x.top == number and x.right > x.left for x in self.scan.merged_near(number))
        return not is_alone or not (is_merged or len(self.data_columns) > _NARROW_TABLE)

    @cached_property
    def _header_labels(self) -> list[dict[int, str]]:
        ups = range(headers.MOST_HEADER_ROWS)
        return [headers.labels(self.top_rows, self.header - up) for up in ups if self.header]

    @cached_property
    def _header_texts(self) -> list[list[str]]:
        return [[normalise_name(row.get(c, "")) for c in self.columns] for row in self._header_labels]

    def _like_numeric_header(self) -> list[int]:
        """Under a header with years or dates, the rows that hold the same ones."""
        found = []
        for up in range(len(self._header_labels)):
            heads = [headers.value_at(self.top_rows, (self.header or 0) - up, c) for c in self.columns]
            if any(_is_value(head) for head in heads):
                spellings = [
                    {head, headers.as_number(head) or head} for head in heads
                ]  # a text file's stay text
                columns = (self.scan.columns[c].values(self._first, self.span.stop) for c in self.columns)
                rows = enumerate(zip(*columns, strict=True), self._first)
                found += [position for position, row in rows if all(map(set.__contains__, spellings, row))]
        return found


def _is_value(cell: Value) -> bool:
    """Anything but words and blanks. A mark such as n/a is a value too: somebody entered it."""
    if type(cell) is not str:
        return cell is not None
    found = quantities.parse(cell)
    return not is_blank(cell) if found is None else type(found) is not quantities.Unreadable
