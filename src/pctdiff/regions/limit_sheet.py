"""Reads a table of limits from a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pctdiff.errors import WorkbookError, refusal
from pctdiff.options.limit_table import HEADERS, NONE, LimitTable, as_word
from pctdiff.pass_rule.interface import LimitTest
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions import headers
from pctdiff.regions.resolved import multiple
from pctdiff.regions.top_rows import WHOLE_SHEET
from pctdiff.values import units
from pctdiff.values.cells import is_blank
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.quantities import Quantity, parse
from pctdiff.values.scales import PERCENT_SIGN, scale_of
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED, Book, Row, Sheet, Value
from pctdiff.xlsx.references import letters

MOST_ROWS = 50_000
_MOST_WORDS_IN_A_KEY = 3
_HEADERS = {
    key: re.compile(rf"(?:{test.table_header.lower()}|{test.other_headers or '(?!)'}) ?(?:%|\(%\))?")
    for key, test in LIMITS.items()
}


def has_limits(sheet: Sheet) -> bool:
    """Returns whether one of a sheet's first rows is the header of a table of limits."""
    return any(_limit_columns(row) for row in headers.read_top(sheet, None, WHOLE_SHEET).values())


def read_limits(book: Book, sheet: Sheet, *, is_in_result: bool) -> LimitTable:
    """Returns the table of limits on a sheet.

    If the sheet `is_in_result`, formulas look its limits up there, and must be able to read them as we do.
    """
    header, rows = _header_and_rows(sheet)
    limit_columns = _limit_columns(header)
    labels = headers.row_labels(header)
    key_names = {column: name for column, name in labels.items() if column not in limit_columns.values()}

    reader = _LimitReader(book, _decimal_style(rows, limit_columns), is_in_result)
    entries: dict[int, dict[int, Value]] = {}
    for number, row in rows.items():
        keys = {column: cell.value for column, cell in row.items() if column in key_names}
        entry = {**keys, **reader.limits_in(number, row, limit_columns)}
        if entry:
            entries[number] = entry
    if is_in_result:
        reader.check_one_format()
    if any(UNCACHED in entry.values() for entry in entries.values()):
        raise _bad("a key is a formula with no stored result.", "Open the workbook and save it.")

    filled = {column for entry in entries.values() for column in entry}
    if filled.isdisjoint(limit_columns.values()):
        raise _bad("the table of limits has no limit in it.", "Add a row under its header.")
    table = LimitTable(
        key_names,
        limit_columns,
        entries,
        sheet.name,
        reader.in_percent_format,
        unheaded=_unheaded_columns(labels, [rows[number] for number in entries]),
        units={option: _shown_units(book, header, rows, column) for option, column in limit_columns.items()},
        marks=frozenset(reader.marks),
        cells=reader.places,
    )
    if is_in_result:  # where an empty column may be filled later
        return table
    used = {option: column for option, column in limit_columns.items() if column in filled}
    return replace(table, limits=used, sheet="")


def is_prose(cells: Sequence[Value]) -> bool:
    """Returns whether most of a column's cells are remarks, which have more words than a key."""
    remarks = [cell for cell in cells if isinstance(cell, str) and len(cell.split()) > _MOST_WORDS_IN_A_KEY]
    return 2 * len(remarks) > len(cells)


def unit_in_format(code: str) -> Unit:
    """Returns the unit that a number format shows. A scale is none: the format divides the number by it."""
    if formats.is_percent(code):
        return PERCENT_SIGN
    shown = formats.shown_unit(code)
    if not units.is_known(shown):
        return BARE
    unit = units.stated(shown)
    return Unit(unit.currency) if scale_of(unit) > 1 else unit


def _unheaded_columns(labels: Mapping[int, str], rows: Sequence[Row]) -> list[str]:
    """Returns the names of the columns with no header that hold more than remarks."""
    cells: dict[int, list[Value]] = defaultdict(list)
    for row in rows:
        for column in row.keys() - labels.keys():
            cells[column].append(row[column].value)
    return [f"column {letters(column)}" for column in sorted(cells) if not is_prose(cells[column])]


def _shown_units(book: Book, header: Row, rows: Mapping[int, Row], column: int) -> frozenset[Unit]:
    """Returns the units that a column of limits shows in its formats, and a percent sign in its texts."""
    cells = [row[column] for row in rows.values() if column in row]
    shown = {unit_in_format(book.number_format(style)) for style in {cell.style for cell in cells}}
    if any(isinstance(cell.value, str) and "%" in cell.value for cell in (header[column], *cells)):
        shown.add(PERCENT_SIGN)
    return frozenset(shown - {BARE})


class _LimitReader:
    """Reads the limits' cells, and notes the formats in which percent limits were typed."""

    def __init__(self, book: Book, style: DecimalStyle, is_in_result: bool) -> None:
        self._book = book
        self._style = style
        self._is_in_result = is_in_result
        self._first_in_percent_format: dict[str, str] = {}  # by the limit's option, as is the next
        self._first_in_other_format: dict[str, str] = {}
        self.marks: set[str] = set()
        self.places: dict[str, str] = {}  # where each limit that is no number first stands

    @property
    def in_percent_format(self) -> frozenset[str]:
        return frozenset(self._first_in_percent_format)

    def limits_in(self, number: int, row: Row, limit_columns: Mapping[str, int]) -> dict[int, float | str]:
        """Returns a row's limits by column. A percent limit that is shown as 20% comes back as 20."""
        limits: dict[int, float | str] = {}
        for option, column in limit_columns.items():
            if column not in row:
                continue
            cell = row[column]
            if _is_no_limit(cell.value):
                self.marks.add(str(cell.value))
                continue
            place = f"{letters(column)}{number}"
            limit = self._limit(LIMITS[option], cell.value, place)
            if isinstance(limit, str):
                self.places.setdefault(limit, place)
            elif LIMITS[option].is_percent:
                if type(cell.value) is float and formats.is_percent(self._book.number_format(cell.style)):
                    limit *= 100
                    self._first_in_percent_format.setdefault(option, place)
                else:
                    self._first_in_other_format.setdefault(option, place)
            limits[column] = limit
        return limits

    def check_one_format(self) -> None:
        """Refuses a column in which 20% and 20 mean the same, since no formula can tell them apart."""
        for option, percent in self._first_in_percent_format.items():
            if other := self._first_in_other_format.get(option):
                cause = f"{percent} is in percent format and {other} is not."
                raise _bad(cause, "Give all the limits of the column one format.")

    def _limit(self, test: LimitTest, cell: Value, place: str) -> float | str:
        limit: Value
        if not isinstance(cell, str):
            limit = cell
        elif multiple(cell)[1] == cell and isinstance(parse(test.number_in(cell)), Quantity):
            limit = self._number_in_text(test, cell)
        else:
            limit = as_word(cell)
        if isinstance(limit, str) or (type(limit) is float and test.accepts(limit)):
            return limit
        content = f'"{cell[:40]}"' if isinstance(cell, str) else "no usable limit"
        raise _bad(f"{place} holds {content}.", f"Type {test.kind_of_number} and nothing else, such as 20.")

    def _number_in_text(self, test: LimitTest, text: str) -> float | None:
        # Only whole numbers are read alike by a formula in every locale.
        if self._is_in_result and not (text.isascii() and text.isdigit()):
            return None
        quantity = parse(test.number_in(text))
        if isinstance(quantity, Quantity) and (quantity.unit == BARE or quantity.unit.name == "%"):
            return self._style.value(quantity)
        return None


def _header_and_rows(sheet: Sheet) -> tuple[Row, dict[int, Row]]:
    """Returns the first row that heads a column of limits, and the rows under it by their numbers."""
    rows = _filled_rows(sheet)
    for _, row in rows:
        if _limit_columns(row):
            return row, dict(rows)
    *some, last = HEADERS.values()
    raise _bad(f"no column is headed {', '.join(some)} or {last}.", "Give the table of limits such a header.")


def _filled_rows(sheet: Sheet) -> Iterator[tuple[int, Row]]:
    """Yields the number and the cells that are not blank, of each row that has some."""
    count = 0
    for batch in sheet.batches():
        for offset, number in enumerate(batch.row_numbers):
            if not batch.filled[offset]:
                continue
            row = {column: cell for column, cell in batch.row(offset).items() if not is_blank(cell.value)}
            if not row:
                continue
            count += 1
            if count > MOST_ROWS:
                raise refusal("too-large", f"the table of limits has over {MOST_ROWS:,} rows.", "Split it.")
            yield number, row


def _limit_columns(row: Row) -> dict[str, int]:
    """Returns the first column that a row heads for each limit, by the limit's option."""
    labels = {column: headers.normalise_name(text) for column, text in headers.row_labels(row).items()}
    columns = {}
    for option, header in _HEADERS.items():
        if headed := [column for column, text in labels.items() if header.fullmatch(text)]:
            columns[option] = headed[0]
    return columns


def _decimal_style(rows: Mapping[int, Row], limit_columns: Mapping[str, int]) -> DecimalStyle:
    texts = []
    for option, column in limit_columns.items():
        cells = (row[column].value for row in rows.values() if column in row)
        texts += [LIMITS[option].number_in(cell) for cell in cells if isinstance(cell, str)]
    return DecimalStyle(texts)


def _is_no_limit(cell: Value) -> bool:
    """Returns whether a cell holds a mark such as a dash or n/a."""
    return isinstance(cell, str) and parse(cell) is None and as_word(cell) != NONE


def _bad(cause: str, way_out: str) -> WorkbookError:
    return refusal("bad-limits", cause, way_out)
