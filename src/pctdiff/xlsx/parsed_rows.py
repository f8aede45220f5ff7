"""Reads rows in any legal spelling, through a real XML parser."""

from dataclasses import dataclass, field

from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.model import ListedBatch, Row, StoredCell
from pctdiff.xlsx.records import Records, element_end
from pctdiff.xlsx.references import column_number
from pctdiff.xlsx.size_caps import damaged

_CELL = ["row", "c"]
_INLINE_TEXT = (["row", "c", "is", "t"], ["row", "c", "is", "r", "t"])


@dataclass(slots=True)
class ParsedCell:
    """A parsed cell has its texts, and the offsets of its start and end tags and of its formula's."""

    column: int
    attributes: dict[str, str]
    start: int
    closing: int = 0
    stored: str | None = None
    inline: str | None = None
    formula_attributes: dict[str, str] | None = None
    formula_text: str = ""
    formula_start: int = 0
    formula_closing: int = 0

    def end(self, data: bytes) -> int:
        return element_end(data, self.start, self.closing)

    def formula_end(self, data: bytes) -> int:
        return element_end(data, self.formula_start, self.formula_closing)


@dataclass(slots=True)
class ParsedRow:
    """A parsed row has its cells, and the offset of its start tag."""

    number: int
    start: int
    cells: list[ParsedCell] = field(default_factory=list)


def parse_rows(records: Records, data: bytes, previous: int) -> tuple[list[ParsedRow], int]:
    """Returns the whole rows in `data`, which follow row number `previous`, and where they end."""
    handler = _RowHandler(records.part, previous)
    return handler.rows, records.walk(data, handler)


def decode_rows(rows: list[ParsedRow], decoder: Decoder) -> ListedBatch:
    decoded: dict[int, Row] = {}
    for row in rows:
        decoded[row.number] = {cell.column: _decode(cell, row.number, decoder) for cell in row.cells}
    return ListedBatch(decoded)


def _decode(cell: ParsedCell, row_number: int, decoder: Decoder) -> StoredCell:
    formula = None
    if cell.formula_attributes is not None:
        decoder.note_range(cell.formula_attributes, cell.formula_text, row_number, cell.column)
        formula = decoder.formula(cell.formula_attributes, cell.formula_text, cell.column)
    style = markup.integer(cell.attributes.get("s"))
    return decoder.entry(style, cell.attributes.get("t", "n"), cell.stored, cell.inline, formula)


class _RowHandler:
    """Gathers rows from the elements that `Records.walk` reports."""

    def __init__(self, part: str, previous: int) -> None:
        self.rows: list[ParsedRow] = []
        self._part = part
        self._row = ParsedRow(previous, 0)

    def open(self, path: list[str], attributes: dict[str, str], offset: int) -> None:
        if path == _CELL:
            self._row.cells.append(ParsedCell(self._column(attributes.get("r")), attributes, offset))
        elif path == ["row"]:
            previous = self._row.number
            number = markup.integer(attributes["r"]) if "r" in attributes else previous + 1
            if not previous < number <= size_caps.ROWS:
                raise damaged(f"in {self._part}, the row after row {previous} is out of order or range")
            self._row = ParsedRow(number, offset)
        elif path == ["row", "c", "f"]:
            self._row.cells[-1].formula_attributes = attributes
            self._row.cells[-1].formula_start = offset
        elif path == ["row", "c", "is"]:
            self._row.cells[-1].inline = ""

    def close(self, path: list[str], text: str, offset: int) -> None:
        if path == _CELL:
            self._row.cells[-1].closing = offset
        elif path == ["row", "c", "v"]:
            self._row.cells[-1].stored = text
        elif path == ["row"]:
            self.rows.append(self._row)
        elif path == ["row", "c", "f"]:
            self._row.cells[-1].formula_text = text
            self._row.cells[-1].formula_closing = offset
        elif path in _INLINE_TEXT:
            cell = self._row.cells[-1]
            cell.inline = (cell.inline or "") + text

    def _column(self, reference: str | None) -> int:
        """Returns a cell's column: with no reference, the one after the last."""
        previous = self._row.cells[-1].column if self._row.cells else 0
        column = previous + 1
        if reference is not None:
            name = reference.replace("$", "").rstrip("0123456789")
            is_letters = len(name) <= 3 and name.isascii() and name.isalpha()
            column = column_number(name) if is_letters else 0
        if not previous < column <= size_caps.COLUMNS:
            raise damaged(f"in {self._part}, a cell of row {self._row.number} is out of order or range")
        return column
