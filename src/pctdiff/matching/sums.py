"""Adds up the rows of a table that have one key, into the first of them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import fsum, isfinite

from pctdiff.comparing.readings import CellReader, State
from pctdiff.functions import formulas
from pctdiff.matching.pairing import Key, Keys
from pctdiff.regions.companions import Companions
from pctdiff.regions.headers import label
from pctdiff.regions.region import Region
from pctdiff.regions.scan import Series
from pctdiff.values import units
from pctdiff.values.qualifiers import Meaning, meaning
from pctdiff.xlsx.model import Value


class Addend:
    """A column of values, and what must agree for its cells to be added."""

    def __init__(
        self, region: Region, column: int, companions: Companions, reader: CellReader, blank_is_zero: bool
    ) -> None:
        self.column, self._columns = column, region.scan.columns
        self._qualifiers = {column: region.name(column) for column in companions.qualifiers}
        self._companions, self._reader, self._blank_is_zero = companions, reader, blank_is_zero

    def total(self, positions: Sequence[int]) -> Value:
        """None unless all are numbers of one unit. A typed unit is kept."""
        columns, unit = self._columns, self._companions.unit
        readings = [self._reader.read(columns[self.column][position]) for position in positions]
        readings = [x for x in readings if not (self._blank_is_zero and x.state is State.BLANK)]
        stated = [units.stated(label(columns[unit][position])) for position in positions] if unit else []
        said = {meaning(str(columns[c][p]), name) for c, name in self._qualifiers.items() for p in positions}
        if any(x.state is not State.NUMBER for x in readings) or said - {Meaning.USABLE}:
            return None
        typed = [reading.unit for reading in readings] or [units.BARE]
        if any(units.differ(x, y) for found in (typed, stated) for x in set(found) for y in set(found)):
            return None
        if any(units.clash(x, y) for x in set(typed) for y in set(stated)):
            return None
        own = next((x for x in typed if x != units.BARE), units.BARE)
        if not isfinite(sum(abs(x.number) for x in readings)) or own == units.DURATION or own.name == "%":
            return None
        total = float(f"{fsum(x.number for x in readings):.15g}")
        if own == units.BARE:
            return total
        return own.before + formulas.number(total).replace(".", self._reader.mark) + own.after


def added_up(
    region: Region, keys: Keys, addends: Sequence[Addend], kept: Collection[int]
) -> tuple[dict[int, Key], dict[int, int]]:
    """The keys that are left, and how many rows each sum stands for. What cannot be added stays as it is.

    The region's cells change: a sum's row keeps the `kept` columns, and what its rows have in common.
    """
    groups: dict[Key, list[int]] = defaultdict(list)
    for position, key in keys.items():
        groups[key].append(position)
    cells = {column: series.values(0, series.size) for column, series in region.scan.columns.items()}
    left, sizes = dict(keys), {}
    for key, positions in groups.items():
        if len(positions) == 1 or not any(key):
            continue
        totals = {addend.column: addend.total(positions) for addend in addends}
        if None in totals.values():
            continue
        for position in positions[1:]:
            del left[position]
        sizes[positions[0]] = len(positions)
        for column, values in cells.items():
            own = [values[position] for position in positions]
            if column in totals:
                values[positions[0]] = totals[column]
            elif column in kept:
                values[positions[0]] = next(filter(label, own), own[0])
            elif len({label(cell).casefold() for cell in own}) > 1:
                values[positions[0]] = None
    for column, values in cells.items() if sizes else ():
        region.scan.columns[column], styles = Series(), region.scan.columns[column].styles
        region.scan.columns[column].extend(values, styles)
    return left, sizes
