"""Reads the first rows of a sheet, and says what their cells are and what each column is called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from pctdiff.functions import formulas
from pctdiff.regions import shown_dates
from pctdiff.values import cells, dates, quantities, units
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import EMPTY, UNCACHED, DateSerial, Row, Sheet, Table, Value
from pctdiff.xlsx.references import Area

Rows: TypeAlias = Mapping[int, Row]  # by row number

TOP_ROWS = 100
MOST_HEADER_ROWS = 4
# What is looked at around a header that lies below the top rows.
ROWS_ABOVE_HEADER = 30
ROWS_BELOW_HEADER = 10
BRACKETED = re.compile(r"[(\[].*[)\]]")
_REMARK = (
    r"(?i)\b(?:tb[acd]|pending|lost|broken|spil+(?:t|ed)|missing|not?|none|dry|error|failed|rejected|void|see|"
    r"cancell?ed|insufficient|tntc|n[rst]|await\w+|re-?run|leaked|damaged|unknown)\b|\?"
)
_YEAR = r"(?:19|20)\d\d(?![\d.,])"

_ISO_DAY = r"\d{4}-\d\d-\d\d"


def read_top(sheet: Sheet, around: int | None, area: Area) -> dict[int, Row]:
    """Returns the first rows of an area that hold something, and those near the row `around`."""
    rows: dict[int, Row] = {}
    near = range(around - ROWS_ABOVE_HEADER, around + ROWS_BELOW_HEADER) if around else range(0)
    columns = area.columns
    for batch in sheet.batches():
        for offset, number in enumerate(batch.row_numbers):
            if number > area.bottom or (len(rows) >= TOP_ROWS and number >= near.stop):
                return rows
            is_wanted = number >= area.top and (len(rows) < TOP_ROWS or number in near)
            if is_wanted and any(column in columns for column in batch.filled[offset]):
                row = with_usual_dates(sheet, batch.row(offset))
                rows[number] = {column: cell for column, cell in row.items() if column in columns}
    return rows


def with_usual_dates(sheet: Sheet, row: Row) -> Row:
    """Returns a copy of the row with its dates counted from 1900, and knowing how they are shown."""
    usual = dict(row)
    for column, cell in row.items():
        if isinstance(cell.value, DateSerial):
            date = cell.value.from_1900(sheet.counts_from_1904)
            moment = moment_in(date)
            shown = shown_dates.shown(moment, sheet.number_format(cell.style)) if moment else ""
            usual[column] = cell._replace(value=DateSerial(date.serial, shown))
    return usual


def moment_in(value: Value) -> datetime | None:
    """Returns the moment in a cell that holds a real date, counted from 1900."""
    if isinstance(value, DateSerial) and 0 <= value.serial < dates.LAST_SERIAL + 1:
        return dates.from_serial(value.serial)
    return None


def value_at(rows: Rows, number: int | None, column: int) -> Value:
    """Returns a cell's value, or None where there is no such row or cell."""
    return rows.get(number or 0, {}).get(column, EMPTY).value


def table_at(tables: Iterable[Table], number: int, columns: Sequence[int]) -> Table | None:
    """Returns the first Excel table that has one of these columns in that row."""
    for table in tables:
        if any(table.area.contains(number, column) for column in columns):
            return table
    return None


def looks_empty(cell: Value) -> bool:
    """Returns whether a cell shows nothing. Tables from the web have a no-break space in each such cell."""
    return cell is None or (isinstance(cell, str) and not cell.strip())


def label(value: Value) -> str:
    """Returns a cell as one line of text, which is empty unless it holds text, a number or a date."""
    if isinstance(value, str):
        return " ".join(value.replace("\ufeff", "").replace("\u200b", "").split())
    if isinstance(value, float):
        return formulas.number(value)
    moment = moment_in(value)
    return moment.isoformat(" ").removesuffix(" 00:00:00") if moment else ""


@lru_cache(maxsize=size_caps.COLUMNS)
def normalise_name(text: str) -> str:
    """Returns the form in which names are compared: spacing, letter case and character width aside."""
    return unicodedata.normalize("NFKC", label(text)).casefold()


def as_number(value: Value) -> float | None:
    """Returns the number in a cell or in plain numeric text, else None."""
    return cells.as_number(value) if isinstance(value, float | str) else None


def is_quantity(value: Value) -> bool:
    """Returns whether a cell holds a number in any form, a non-detect, or a formula with no result yet."""
    if isinstance(value, str):
        return isinstance(quantities.parse(value), quantities.Quantity | quantities.Nondetect)
    return type(value) is float or value is UNCACHED


def is_words(value: Value) -> bool:
    """Returns whether a cell holds text that is neither a result nor a mark for a missing one."""
    return type(value) is str and type(quantities.parse(value)) is quantities.Unreadable


def is_remark(value: Value) -> bool:
    """Returns whether a cell holds what people write in place of a result, such as "TBD" or "lost"."""
    return isinstance(value, str) and bool(re.search(_REMARK, value))


def could_head(value: Value) -> bool:
    """Returns whether a cell could be a header: words, a date or a year."""
    return is_words(value) or isinstance(value, DateSerial) or year(value) is not None


def year(value: Value) -> int | None:
    """Returns the year that a cell starts with, if any."""
    digits = re.match(_YEAR, label(value))
    return int(digits[0]) if digits else None


def has_numbers(row: Row) -> bool:
    """Returns whether a row holds a plain number that is no year."""
    return any(as_number(cell.value) is not None and year(cell.value) is None for cell in row.values())


def row_labels(row: Row) -> dict[int, str]:
    """Returns the label of each cell that has one, by column."""
    texts = {column: label(cell.value) for column, cell in row.items()}
    return {column: text for column, text in texts.items() if text}


def labels(rows: Rows, number: int | None) -> dict[int, str]:
    """Returns the labels of the row of that number, or none if there is no such row."""
    return row_labels(rows.get(number or 0, {}))


def stacked_labels(rows: Rows, number: int) -> dict[int, list[str]]:
    """Returns each column's own label, then those above it or above its group, the nearest first."""
    own = labels(rows, number)
    upper_rows = _group_labels(rows, number)
    groups = ["" for _ in upper_rows]
    stacked = {}
    for column in sorted(set(own).union(*upper_rows)):
        # A group's label stands over its first column, and holds until the next.
        groups = [row.get(column, group) for row, group in zip(upper_rows, groups, strict=True)]
        stacked[column] = [own.get(column, ""), *groups]
    return stacked


def as_shown(rows: Rows, header: int, *, keeps_dates_apart: bool = True) -> Rows:
    """Returns the rows of a header with its dates as the text that they show.

    With `keeps_dates_apart`, a row stays as it is if two of its dates look alike, as Jan of two years does.
    """
    shown_rows = {}
    for number in range(header - MOST_HEADER_ROWS + 1, header + 1):
        row = rows.get(number, {})
        shown = {
            column: cell._replace(value=cell.value.shown)
            for column, cell in row.items()
            if isinstance(cell.value, DateSerial) and cell.value.shown
        }
        if shown and keeps_dates_apart and _distinct_values(row | shown) < _distinct_values(row):
            shown = {}
        shown_rows[number] = row | shown
    return shown_rows


def with_dates_as_shown(title: str, rows: Rows, header: int) -> str:
    """Returns a title with a header's dates as they are shown, where an older release spelt them in ISO."""
    if not re.search(_ISO_DAY, title):
        return title
    for number, row in as_shown(rows, header).items():
        for column, cell in row.items():
            stored = value_at(rows, number, column)
            if isinstance(stored, DateSerial) and isinstance(cell.value, str):
                title = title.replace(label(stored), cell.value)
    return title


def _distinct_values(row: Row) -> int:
    return len({cell.value for cell in row.values()})


def _group_labels(rows: Rows, header: int) -> list[dict[int, str]]:
    """Returns the labels of the row above the header, and of the header's rows above that."""
    nearest = labels(rows, header - 1)
    upper_rows = [nearest]
    for up in range(2, MOST_HEADER_ROWS):
        higher = labels(rows, header - up)
        if not nearest or len(higher) < 2:  # a gap, or a title
            break
        upper_rows.append(higher)
    return upper_rows


def spellings(stacked: Sequence[str]) -> list[str]:
    """Returns the ways to name a column by its own label and some above it, the shortest first."""
    own, *groups = stacked
    names = []
    for size in range(1, len(groups) + 1):
        for chosen in combinations(groups, size):
            names.append(" ".join(text for text in [*reversed(chosen), own] if text))
    return names


def column_name(rows: Rows, header: int | None, column: int) -> str:
    """Returns one column's name. It takes as long as `column_names` does for all."""
    return column_names(rows, header).get(column, "")


def column_names(rows: Rows, header: int | None) -> dict[int, str]:
    """Returns for each column the shortest name that tells it from the others, which may be empty."""
    if not header:
        return {}
    rows = as_shown(rows, header)
    stacked = stacked_labels(rows, header)
    has_units = _is_row_of_units(labels(rows, header), labels(rows, header - 1))
    label_counts = Counter(texts[0].casefold() for texts in stacked.values())
    spelling_counts: Counter[str] = Counter()
    for texts in stacked.values():
        if label_counts[texts[0].casefold()] > 1:
            spelling_counts.update(set(spellings(texts)))

    def name(texts: list[str]) -> str:
        own, *groups = texts
        is_unit = has_units or (groups[0] and (own == "-" or BRACKETED.fullmatch(own)))
        if not own or is_unit:
            return next((group for group in groups if group), "")
        if label_counts[own.casefold()] == 1:
            return own
        longer = spellings(texts)
        return next((spelling for spelling in longer if spelling_counts[spelling] == 1), longer[0])

    return {column: name(texts) for column, texts in stacked.items()}


def _is_row_of_units(lower: Mapping[int, str], upper: Mapping[int, str]) -> bool:
    """Returns whether the upper row alone names every column, so that the lower one holds units."""
    names_every_column = len(set(upper.values())) == len(upper) and upper.keys() > lower.keys()
    return names_every_column and min(upper) not in lower


class HeaderUnit(NamedTuple):
    """This is a unit that a header names, and the cell that names it."""

    unit: units.Unit = units.BARE
    row: int = 0
    column: int = 0


def unit_in_header(rows: Rows, header: int | None, column: int) -> HeaderUnit:
    """Returns the unit in a column's label, or else in the nearest label of a group above it."""
    if not header:
        return HeaderUnit()
    stack = [{column: label(value_at(rows, header, column))}, *_group_labels(rows, header)]
    # A title above the header may name a unit too, but for all columns alike.
    if not any(texts.get(column) for texts in stack):
        return HeaderUnit()
    for up, texts in enumerate(stack):
        group_start = max((start for start in texts if start <= column), default=0)
        unit = units.in_header(texts.get(group_start, ""))
        if unit != units.BARE and not _is_numbered(texts[group_start], rows, header - up):
            return HeaderUnit(unit, header - up, group_start)
    return HeaderUnit()


def _is_numbered(text: str, rows: Rows, number: int) -> bool:
    """Returns whether a label's last digit counts columns, as in "Sales m2" beside "Sales m1"."""
    if not text.endswith(("2", "3")):
        return False
    neighbours = {text[:-1] + "1", text[:-1] + "4"}
    return not neighbours.isdisjoint(labels(rows, number).values())
