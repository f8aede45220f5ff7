"""Finds where another table starts on a sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from pctdiff.errors import ignoring
from pctdiff.regions import headers
from pctdiff.regions.header_rows import last_header_row
from pctdiff.regions.scan import SheetScan
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.xlsx.model import EMPTY, Row

_FEWEST_HEADER_CELLS = 2
# What is read around a row that may start a header.
_ROWS_BEFORE = 3
_ROWS_FROM = 6


class Block(NamedTuple):
    """A block is one of the tables that stand under each other on a sheet."""

    start: int  # the position of its header's first row
    header: int | None  # the number of its last
    top: TopRows
    matches: Sequence[ColumnMatch | None]  # for each that was asked for; None where the block lacks it


def blocks(scan: SheetScan, first: Block, stop: int, ours: frozenset[int]) -> list[Block]:
    """Returns the first block, and those below it that end before the position `stop`.

    Item  Old  New
    Bolt  80   100
    Item  Old  New      repeats, and so continues the table
    Nut   10   11

    Item  New  Old      another block: the columns are found by name again
    Bolt  80   100

    Depot Area Staff    another block, which lacks them. Columns given by letter go on.

    What earlier runs wrote in the columns `ours` does not count, so that a second run finds the same blocks.
    """
    asked = [match for match in first.matches if match]
    columns = sorted({column for match in asked for column in match.values})
    candidates = _candidates(scan, first, columns, stop, ours)
    scan.fetch(near for position in candidates for near in _around(position))

    stacked = [first]
    for position in candidates:
        current = stacked[-1]
        number = scan.row_numbers[position]
        if number <= (current.header or 0) or _has_amounts(scan.row(position), columns):
            continue
        rows = scan.filled_rows(near for near in _around(position) if 0 <= near < stop)
        last = _last_row_of_header(scan, rows, number, columns, current)
        top = TopRows({below: row for below, row in rows.items() if below >= number}, range(number, last + 1))
        block = Block(position, last, top, [_match_again(top, match) for match in asked])
        has_the_names = any(match and not match.is_by_letter for match in block.matches)
        is_header = has_the_names or _looks_like_header(scan, block, columns, ours)
        if is_header and not _repeats(block, current, columns, ours):
            stacked.append(block)
    return stacked


def _around(position: int) -> range:
    return range(position - _ROWS_BEFORE, position + _ROWS_FROM)


def _candidates(
    scan: SheetScan, first: Block, columns: Sequence[int], stop: int, ours: frozenset[int]
) -> list[int]:
    """Returns the positions of the rows that could be a header, going by the compared columns alone."""
    candidates = []
    for position in sorted(_without_amounts(scan, first, columns, stop)):
        if len(scan.filled[position] - ours) < _FEWEST_HEADER_CELLS:
            continue
        cells = [scan.columns[column][position] for column in columns]
        if not all(cell is None or headers.could_head(cell) for cell in cells):
            continue
        are_distinct = None not in cells and len(set(cells)) == len(cells)
        are_names = are_distinct and not any(map(headers.is_remark, cells))
        if are_names or _follows_break(scan, position, ours):
            candidates.append(position)
    return candidates


def _without_amounts(scan: SheetScan, first: Block, columns: Sequence[int], stop: int) -> set[int]:
    """Returns the positions at which the first column has no quantity or, under a numeric header, a year."""
    start = scan.position(first.header + 1) if first.header else scan.position(1) + 1
    series = scan.columns[columns[0]]
    odd_cells = series.odd_cells(start, stop)
    positions = {start + offset for offset, cell in odd_cells if not headers.is_quantity(cell)}
    header_cells = [headers.value_at(first.top.rows, first.header, column) for column in columns]
    if any(map(headers.is_quantity, header_cells)):
        cells = series.values(start, stop)
        positions.update(position for position, cell in enumerate(cells, start) if headers.year(cell))
    return positions


def _has_amounts(row: Row, columns: Sequence[int]) -> bool:
    """Returns whether a row has numbers. Those past an empty column may be another table's."""
    if any(headers.is_quantity(row[column].value) for column in columns if column in row):
        return headers.has_numbers(row)
    gap = columns[-1] + 1
    while row.get(gap, EMPTY).value is not None:
        gap += 1
    return headers.has_numbers({column: cell for column, cell in row.items() if column < gap})


def _last_row_of_header(
    scan: SheetScan, rows: headers.Rows, number: int, columns: Sequence[int], current: Block
) -> int:
    """Returns where a header that starts in that row ends. It takes in a repeat of the current one's end."""
    last = last_header_row(rows, number, columns, scan.merged_near(number))
    next_labels = _labels_in(rows, last + 1, columns)
    if next_labels and next_labels == _labels_in(current.top.rows, current.header, columns):
        return last + 1
    return last


def _labels_in(rows: headers.Rows, number: int | None, columns: Sequence[int]) -> dict[int, str]:
    return {column: text for column, text in headers.labels(rows, number).items() if column in columns}


def _follows_break(scan: SheetScan, position: int, ours: frozenset[int]) -> bool:
    """Returns whether the row above is empty or a heading."""
    is_adjacent = scan.row_numbers[position - 1] == scan.row_numbers[position] - 1
    return not is_adjacent or len(scan.filled[position - 1] - ours) < _FEWEST_HEADER_CELLS


def _match_again(top: TopRows, match: ColumnMatch) -> ColumnMatch | None:
    """Returns the same columns in another block, or None if it lacks their names."""
    if match.is_by_letter:
        return match._replace(top=top, header=top.header)
    with ignoring("no-column", "several-columns"):
        again = top.find(match.specs, match.value_count)
        if not again.is_by_letter:
            return again
    return None


def _looks_like_header(scan: SheetScan, block: Block, columns: Sequence[int], ours: frozenset[int]) -> bool:
    """Returns whether other names head the columns. In doubt, "S9, broken, lost" is data and gets REVIEW."""
    rows = block.top.rows
    first, last = block.top.header_rows[0], block.top.header_rows[-1]
    for table in scan.sheet.tables:
        if table.has_header and table.area.top == first and columns[0] in table.area.columns:
            return True

    first_column = min(scan.filled[block.start])
    row_name = headers.label(rows[first][first_column].value)
    if first_column < columns[0] and any(character.isdigit() for character in row_name):  # an ID
        return False
    cells = [headers.value_at(rows, last, column) for column in columns]
    if any(map(headers.is_remark, cells)) or not all(map(headers.could_head, cells)):
        return False
    has_values = any(headers.is_quantity(headers.value_at(rows, last + 1, column)) for column in columns)
    tells_columns_apart = len(set(cells)) == len(cells) or last > first
    return has_values and tells_columns_apart and _follows_break(scan, block.start, ours)


def _repeats(block: Block, current: Block, columns: Sequence[int], ours: frozenset[int]) -> bool:
    """Returns whether a header only repeats the current one.

    The columns on the left may differ: they often hold the group's name.
    """
    depth = len(block.top.header_rows)

    def names(rows: headers.Rows, last: int) -> set[tuple[int, int, str]]:
        return {
            (up, column, headers.normalise_name(text))
            for up in range(depth)
            for column, text in headers.labels(rows, last - up).items()
            if column >= columns[0] and column not in ours
        }

    own = names(block.top.rows, block.header or 0)
    # A row of units may not be repeated.
    ends = [(current.header or 0) - up for up in range(headers.MOST_HEADER_ROWS)]
    return any(own <= names(current.top.rows, last) for last in ends)
