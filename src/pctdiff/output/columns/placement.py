"""Where new columns go: the first free ones right of the data."""

from collections.abc import Sequence

from pctdiff.errors import refusal
from pctdiff.regions.region import Extent
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Table
from pctdiff.xlsx.references import Area


def free_area(extent: Extent, table: Table | None, rows: range, count: int, taken: list[Area]) -> Area:
    band = Area(rows[0], 1, rows[-1], size_caps.COLUMNS)
    blocked = set(extent.used).union(*{area.columns for area in taken if area.meets(band)})
    beside_table = [table.area.right + 1] if table and table.growable else []
    for left in (*beside_table, *range(extent.right + 1, size_caps.COLUMNS + 1)):
        if left + count - 1 <= size_caps.COLUMNS and blocked.isdisjoint(range(left, left + count)):
            return Area(rows[0], left, rows[-1], left + count - 1)
    raise refusal(
        "no-room",
        f"there is no room for {count} more column{'s' * (count > 1)} between the data and column XFD.",
        "Clear the cells or merged areas at the far right, or add fewer columns with --add.",
    )


def growing(tables: Sequence[Table], operands: Sequence[int], new: Area, taken: list[Area]) -> list[Table]:
    """The tables that hold the operands, end right beside the new columns and have nothing in their way."""
    return [
        table
        for table in tables
        if table.growable
        and table.area.right + 1 == new.left
        and table.area.left <= min(operands)
        and table.area.top >= new.top
        and table.area.meets(new._replace(left=table.area.right))
        and not any(area.meets(table.area._replace(left=new.left, right=new.right)) for area in taken)
    ]
