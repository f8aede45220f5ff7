"""Where another table starts on a sheet."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from pctdiff.errors import ignoring
from pctdiff.regions import headers
from pctdiff.regions.scan import SheetScan
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.xlsx.model import EMPTY, Row

_FEWEST_HEADER_CELLS = 2


class Block(NamedTuple):
    start: int  # the position of its header's first row
    header: int | None  # the number of its last
    top: TopRows
    matches: Sequence[ColumnMatch | None]  # for each that was asked for; None where the block lacks it


def blocks(scan: SheetScan, first: Block, stop: int) -> list[Block]:
    """The first block, and those below it that end before the position `stop`.

    Item  Old  New
    Bolt  80   100
    Item  Old  New      repeats, and so continues the table
    Nut   10   11

    Item  New  Old      another block: the columns are found by name again
    Bolt  80   100

    Depot Area Staff    another block, which lacks them. Columns given by letter go on.
    """
    found, asked = [first], [match for match in first.matches if match]
    columns = sorted({column for match in asked for column in match.values})
    candidates = _candidates(scan, first, columns, stop)
    scan.fetch(p for position in candidates for p in range(position - 3, position + 6))
    for position in candidates:
        number, current = scan.row_numbers[position], found[-1]
        near = range(max(position - 3, 0), min(position + 6, stop))
        rows = {scan.row_numbers[p]: scan.row(p) for p in near if scan.filled[p]}
        if number <= (current.header or 0) or _has_amounts(rows[number], columns):
            continue
        last = headers.last_header_row(rows, number, columns, scan.merged_near(number))
        if _texts(rows, last + 1, columns) == _texts(current.top.rows, current.header, columns) != {}:
            last += 1
        top = TopRows({n: row for n, row in rows.items() if n >= number}, range(number, last + 1))
        matches = [_again(top, match) for match in asked]
        if any(match and not match.is_by_letter for match in matches) or _looks_like_header(
            scan, position, rows, last, current, columns
        ):
            block = Block(position, last, top, matches)
            if not _repeats(block, current, columns):
                found.append(block)
    return found


def _candidates(scan: SheetScan, first: Block, columns: Sequence[int], stop: int) -> list[int]:
    """The rows with no quantity in the columns, or with years, that follow a gap or differ in their words."""
    start, series = scan.position((first.header or 0) + 1), [scan.columns[column] for column in columns]
    start = start if first.header else start + 1
    cells = series[0].odd_cells(start, stop)
    positions = {start + offset for offset, cell in cells if not headers.is_quantity(cell)}
    if any(headers.is_quantity(headers.value_at(first.top.rows, first.header, c)) for c in columns):
        years = {cell for cell in series[0].values(start, stop) if headers.year(cell)}
        positions.update(p for p, cell in enumerate(series[0].values(start, stop), start) if cell in years)
    found = []
    for position in sorted(positions):
        row = [column[position] for column in series]
        if len(scan.filled[position]) >= _FEWEST_HEADER_CELLS and all(
            x is None or headers.could_head(x) for x in row
        ):
            are_names = None not in row and len(set(row)) == len(row) and not any(map(headers.is_remark, row))
            if are_names or _follows_break(scan, position):
                found.append(position)
    return found


def _has_amounts(row: Row, columns: Sequence[int]) -> bool:
    """Those on the right may be another table's, unless the row's own cells could be amounts too."""
    if not any(headers.is_quantity(row[column].value) for column in columns if column in row):
        gap = next(column for column in count(columns[-1] + 1) if row.get(column, EMPTY).value is None)
        row = {column: cell for column, cell in row.items() if column < gap}
    return headers.has_numbers(row)


def _texts(rows: headers.Rows, number: int | None, columns: Sequence[int]) -> dict[int, str]:
    return {column: text for column, text in headers.labels(rows, number).items() if column in columns}


def _follows_break(scan: SheetScan, position: int) -> bool:
    """An empty row, or a heading."""
    is_adjacent = scan.row_numbers[position - 1] == scan.row_numbers[position] - 1
    return not is_adjacent or len(scan.filled[position - 1]) < _FEWEST_HEADER_CELLS


def _again(top: TopRows, match: ColumnMatch) -> ColumnMatch | None:
    if match.is_by_letter:
        return match._replace(top=top, header=top.header)
    with ignoring("no-column", "several-columns"):
        found = top.find(match.specs, match.value_count)
        return None if found.is_by_letter else found
    return None


def _looks_like_header(
    scan: SheetScan, position: int, rows: headers.Rows, last: int, current: Block, columns: Sequence[int]
) -> bool:
    """In doubt it is data: "S9, broken, lost" after an empty row must get its REVIEW."""
    number = scan.row_numbers[position]
    if any(x.has_header and x.area.top == number and columns[0] in x.area.columns for x in scan.sheet.tables):
        return True
    cells = [headers.value_at(rows, last, column) for column in columns]
    first = headers.label(rows[number][min(scan.filled[position])].value)
    is_id = min(scan.filled[position]) < columns[0] and any(map(str.isdigit, first))
    if is_id or any(map(headers.is_remark, cells)) or not all(map(headers.could_head, cells)):
        return False
    has_values = any(headers.is_quantity(headers.value_at(rows, last + 1, column)) for column in columns)
    return has_values and _follows_break(scan, position) and (len(set(cells)) == len(cells) or last > number)


def _repeats(block: Block, current: Block, columns: Sequence[int]) -> bool:
    """The first column may differ: it often holds the group's name."""

    def names(of: Block, depth: int) -> list[dict[int, str]]:
        rows = [headers.labels(of.top.rows, (of.header or 0) - up) for up in range(depth)]
        return [{c: headers.normalise_name(x) for c, x in row.items() if c >= columns[0]} for row in rows]

    depth = len(block.top.header_rows)
    own = names(block, depth)
    # Our own headers stand only in the first of them, and a row of units may not be repeated.
    earlier = (
        names(current._replace(header=(current.header or 0) - up), depth)
        for up in range(headers.MOST_HEADER_ROWS)
    )
    return any(
        all(new.items() <= old.items() for new, old in zip(own, rows, strict=True)) for rows in earlier
    )
