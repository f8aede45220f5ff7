"""Says where new columns go: into the first free ones right of the data."""

from collections.abc import Sequence
from itertools import chain

from pctdiff.errors import refusal
from pctdiff.regions.region import Extent
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Table
from pctdiff.xlsx.references import Area


def free_area(extent: Extent, table: Table | None, rows: range, count: int, taken: list[Area]) -> Area:
    """Returns the area of `count` free columns in these rows, right beside the Excel table if possible."""
    band = Area(rows[0], 1, rows[-1], size_caps.COLUMNS)
    blocked = set(extent.used)
    for columns in {area.columns for area in taken if area.meets(band)}:
        blocked.update(columns)
    beside_table = [table.area.right + 1] if table and table.growable else []
    for left in chain(beside_table, range(extent.right + 1, size_caps.COLUMNS + 1)):
        right = left + count - 1
        if right <= size_caps.COLUMNS and blocked.isdisjoint(range(left, right + 1)):
            return Area(rows[0], left, rows[-1], right)
    noun = "column" if count == 1 else "columns"
    raise refusal(
        "no-room",
        f"there is no room for {count} more {noun} between the data and column XFD.",
        "Clear the cells or merged areas at the far right, or add fewer columns with --add.",
    )


def growing(tables: Sequence[Table], operands: Sequence[int], new: Area, taken: list[Area]) -> list[Table]:
    """Returns the tables that hold the operands, end right beside the new columns, and are free to grow."""
    beside = [table for table in tables if table.growable and _ends_beside(table.area, new)]
    return [
        table
        for table in beside
        if table.area.left <= min(operands)
        and _is_free(table.area._replace(left=new.left, right=new.right), taken)
    ]


def _ends_beside(table: Area, new: Area) -> bool:
    return table.right + 1 == new.left and new.top <= table.top <= new.bottom


def _is_free(wanted: Area, taken: Sequence[Area]) -> bool:
    return not any(area.meets(wanted) for area in taken)
