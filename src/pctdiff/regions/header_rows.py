"""Finds the header's rows among titles, rows of units and data."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from pctdiff.regions.headers import (
    BRACKETED,
    MOST_HEADER_ROWS,
    Rows,
    could_head,
    has_numbers,
    is_quantity,
    is_remark,
    is_words,
    label,
    labels,
    table_at,
    value_at,
    year,
)
from pctdiff.values import quantities, units
from pctdiff.xlsx.model import EMPTY, Row, Table
from pctdiff.xlsx.references import Area

_UNIT_SIGNS = r"[/%°$€£]"
_UNITS_ROW_STARTS = ("", "-", "unit", "units")
_NAMES_OF_LIMITS = ("mdl", "lod", "loq")
_LONGEST_UNIT = 15
_MOST_VOTING_COLUMNS = 20
_ROWS_UNDER_YEARS = 5  # that are looked at, to see whether the columns simply hold years
_MOST_YEARS_APART = 50


def guess_header(rows: Rows, tables: Sequence[Table]) -> int | None:
    """Returns the header's last row, when no columns have been named.

    Each two neighbours among the numeric columns vote for the row above their first values.
    """
    columns = _numeric_columns(rows)
    voters: list[tuple[int, ...]] = [(columns[0],)] if len(columns) == 1 else list(pairwise(columns))
    votes: Counter[int | None] = Counter()
    for voter in voters:
        start = _first_row_of_values(rows, voter)
        if start:
            votes[header_above(rows, voter, start, tables)] += 1
    if not votes:
        return max(rows, key=lambda number: len(labels(rows, number)), default=None)

    candidates = [number for number in votes if number is not None]
    if not candidates:
        return None
    header = max(candidates, key=lambda number: (votes[number], number))
    if table_at(tables, header, columns):
        return header
    return last_header_row(rows, header, columns, ())


def header_above(rows: Rows, columns: Sequence[int], start: int, tables: Sequence[Table]) -> int | None:
    """Returns the header of some columns whose values start at row `start`."""
    table = table_at(tables, start, columns)
    if table and table.has_header:
        return table.area.top

    above = sorted((number for number in rows if number < start), reverse=True)
    complete = [number for number in above if _could_head_all(rows, number, columns)]
    if _is_year_row(rows, start, columns, complete[0] if complete else None):
        return start
    for number, higher in pairwise(complete):
        if not _looks_like_data(rows[number], rows[higher], columns):
            return number
    if complete:
        return complete[-1]

    # No row heads all the columns, so one that heads some will do.
    for number in above:
        values = [value_at(rows, number, column) for column in columns]
        if any(map(is_words, values)) and not any(map(is_quantity, values)) and len(labels(rows, number)) > 1:
            return number
    return None


def last_header_row(rows: Rows, header: int, columns: Sequence[int], merged: Iterable[Area]) -> int:
    """Returns the row in which a header ends, with its merged cells, further rows and row of units."""
    last = header
    for area in merged:
        if any(area.contains(header, column) for column in columns):
            last = max(last, area.bottom)
    other_columns = labels(rows, header).keys() - set(columns)
    while last - header < MOST_HEADER_ROWS - 1 and last + 1 in rows:
        is_units = _is_units_row(rows[last + 1], columns, other_columns)
        if not is_units and not _continues_header(rows, header, last + 1, columns):
            break
        last += 1
    return last


def _could_head_all(rows: Rows, number: int, columns: Sequence[int]) -> bool:
    """Returns whether a row above the values could head these columns. There, MDL is no non-detect."""
    values = (value_at(rows, number, column) for column in columns)
    return all(could_head(value) or label(value).casefold() in _NAMES_OF_LIMITS for value in values)


def _numeric_columns(rows: Rows) -> list[int]:
    """Returns the columns that hold at least half as many quantities as the one with the most."""
    counts = Counter(
        column for row in rows.values() for column, cell in row.items() if is_quantity(cell.value)
    )
    most = max(counts.values(), default=0)
    return sorted(column for column, count in counts.most_common(_MOST_VOTING_COLUMNS) if 2 * count >= most)


def _first_row_of_values(rows: Rows, columns: Sequence[int]) -> int | None:
    for number in rows:
        if all(is_quantity(value_at(rows, number, column)) for column in columns):
            return number
    return None


def _continues_header(rows: Rows, header: int, number: int, columns: Sequence[int]) -> bool:
    """Returns whether a row is part of the header above it. Their first column has one title in all.

    Team  2023        2024
          Cost        Cost
          Q1    Q2    Q1    Q2
    Red   10    400   12    500
    """
    row = rows[number]
    values = [row[column].value for column in columns if row.get(column, EMPTY).value is not None]
    if not values or has_numbers(row) or any(map(is_remark, values)) or not all(map(could_head, values)):
        return False
    corner = _first_column_of_data(rows, number)
    if corner is None or corner >= min(columns):
        return False
    titled = [above for above in range(header, number + 1) if label(value_at(rows, above, corner))]
    if number not in titled:
        return len(titled) < 2
    is_finer = len(labels(rows, number)) > len(labels(rows, number - 1)) + 1
    return len(titled) == 1 and is_finer


def _first_column_of_data(rows: Rows, below: int) -> int | None:
    """Returns the first filled column of the first row with numbers under the row `below`."""
    for number in sorted(rows):
        if number > below and has_numbers(rows[number]):
            return min(column for column, cell in rows[number].items() if cell.value is not None)
    return None


def _is_units_row(row: Row, columns: Sequence[int], other_columns: Collection[int]) -> bool:
    """Returns whether a row holds the columns' units. In doubt it is data: "S1, TBD, TBD" must get REVIEW."""
    if any(is_quantity(cell.value) for cell in row.values()):
        return False
    texts = [label(row.get(column, EMPTY).value) for column in columns]
    if all(BRACKETED.fullmatch(text) for text in texts):
        return all(map(is_words, texts))
    if any(map(is_remark, texts)) and not texts[0].lower().startswith("no"):  # "No." and "no unit"
        return False
    if all(map(units.is_known, texts)):
        return True

    # A unit that is not known must be the same in all the columns.
    unit = texts[0]
    if len(set(texts)) > 1 or not (is_words(unit) or unit == "-") or unit[0].isdigit():
        return False
    if not other_columns:
        return bool(re.search(_UNIT_SIGNS, unit))
    row_name = label(row.get(min(other_columns), EMPTY).value)
    return len(unit) <= _LONGEST_UNIT and row_name.lower() in _UNITS_ROW_STARTS


def _looks_like_data(row: Row, higher: Row, columns: Sequence[int]) -> bool:
    """Returns whether a row with words in these columns is data all the same, under the header `higher`."""
    texts = [label(row[column].value) for column in columns]
    nearly_numbers = [text for text in texts if is_words(text) and quantities.parse(text) != quantities.WORDS]
    if has_numbers(row) or not all(map(year, nearly_numbers)):
        return True

    first_column = min(higher)
    if first_column >= min(columns) or not label(higher[first_column].value):
        return False
    row_name = label(row.get(first_column, EMPTY).value)
    if row_name.lower() in _UNITS_ROW_STARTS:
        return False
    # A header would not say the same twice, and a row of units would not have an ID such as S1.
    return len(set(texts)) < len(texts) or any(character.isdigit() for character in row_name)


def _is_year_row(rows: Rows, number: int, columns: Sequence[int], words_above: int | None) -> bool:
    """Returns whether what seem the first values are years that head the columns.

    `words_above` is the nearest row above that could head them too.
    """
    cells = [year(value_at(rows, number, column)) for column in columns]
    years = [cell for cell in cells if cell]
    if len(years) < len(columns) or has_numbers(rows[number]):
        return False
    under = range(number + 1, number + _ROWS_UNDER_YEARS + 1)
    later_values = [value_at(rows, later, column) for later in under if later in rows for column in columns]
    if all(map(year, later_values)):
        return False

    years_apart = max(years) - min(years)
    if words_above is None:
        return years_apart <= _MOST_YEARS_APART
    if words_above < number - 1:
        return years_apart <= 1
    # Right under a row of words, years are a second header row only if one of the two rows has gaps.
    return years_apart <= 1 and labels(rows, number).keys() != labels(rows, number - 1).keys()
