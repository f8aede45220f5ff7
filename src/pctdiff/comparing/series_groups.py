"""Sorts the rows of a series into their groups, and warns of a series that looks wrong."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from pctdiff.errors import Message, message
from pctdiff.regions.date_cells import read_dates
from pctdiff.regions.keys import key_text, merged_keys
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.xlsx.model import Row

_NAMED_ROWS = 10
_SHARE_OF_LONE_GROUPS = 0.1  # more than this are no misspellings, but things that were measured once
_SHARE_OF_STEPS_BACK = 0.8


def grouped_rows(region: Region, columns: Sequence[int]) -> tuple[list[Sequence[int]], Sequence[int]]:
    """Returns the positions of each group's rows, and of those that have no group."""
    if not columns:
        return [array("I", region.each_position(RowKind.DATA))], []
    keys = zip(*(merged_keys(region, column) for column in columns), strict=True)
    groups: dict[tuple[str, ...], array[int]] = defaultdict(lambda: array("I"))
    data = int(RowKind.DATA)
    for position, kind, key in zip(region.span, region.kinds, keys, strict=True):
        if kind == data:
            groups[key].append(position)
    ungrouped = groups.pop(("",) * len(columns), array("I"))
    return list(groups.values()), ungrouped


def lone_groups(region: Region, groups: Sequence[Sequence[int]]) -> list[Message]:
    """Returns a warning of the groups of one row, since a misspelt group takes its row out of the series."""
    numbers = [str(region.scan.row_numbers[rows[0]]) for rows in groups if len(rows) == 1]
    are_common = len(numbers) > max(_NAMED_ROWS, _SHARE_OF_LONE_GROUPS * len(groups))
    if not numbers or are_common:
        return []
    rows = f"row {numbers[0]}" if len(numbers) == 1 else f"rows {', '.join(numbers[:_NAMED_ROWS])}"
    if len(numbers) > _NAMED_ROWS:
        rows += f" and {len(numbers) - _NAMED_ROWS:,} more"
    return [message("lone-group", f"No other row has the group of {rows}.", "Check its spelling.")]


def newest_first(region: Region, resolved: ResolvedColumns) -> list[Message]:
    """Returns a warning if the rows go by their order, and the dates of the first ones run backwards."""
    if resolved.date:
        return []
    rows = [row for number, row in sorted(region.top_rows.items()) if number > (region.header or 0)]
    for column in sorted({column for row in rows for column in row}.difference(resolved.values)):
        if _runs_backwards(rows, column, resolved.groups):
            title = region.title(column)
            cause = f"The dates in {title} run newest first, so each row is compared with a later one."
            return [message("newest-first", cause, "Name that column with --date.")]
    return []


def _runs_backwards(rows: Sequence[Row], column: int, group_columns: Sequence[int]) -> bool:
    known, _ = read_dates({row[column].value for row in rows if column in row}, False)
    dated = [row for row in rows if column in row and row[column].value in known]
    series = defaultdict(list)
    for row in dated:
        group = tuple(key_text(row[other].value) if other in row else "" for other in group_columns)
        series[group].append(known[row[column].value])
    steps_back = [new < old for moments in series.values() for old, new in pairwise(moments) if new != old]
    if 2 * len(dated) <= len(rows) or not steps_back:
        return False
    return sum(steps_back) >= _SHARE_OF_STEPS_BACK * len(steps_back)
