"""Adds up the rows of a table that have one key. In the new table, the first of them stands for all."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import product
from math import fsum, isfinite

from pctdiff.comparing.readings import CellReader, Reading, State
from pctdiff.functions import formulas
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import Key, Keys
from pctdiff.regions.find import decimal_style
from pctdiff.regions.headers import label
from pctdiff.regions.series import Series
from pctdiff.values import units
from pctdiff.values.qualifiers import Meaning, meaning
from pctdiff.values.units import BARE, DURATION, Unit
from pctdiff.xlsx.model import Value


def summed(table: MatchedTable, row_sets: Iterable[Keys]) -> MatchedTable:
    """Returns the table with the repeated keys of each set of rows added up, if their values can be."""
    addends = [_Addend(table, index) for index in range(len(table.values))]
    source_rows = {}
    totals = {}
    for keys in row_sets:
        for positions in _repeated(keys):
            own = {addend.column: addend.total(positions) for addend in addends}
            if None not in own.values():
                source_rows[positions[0]] = positions
                totals[positions[0]] = own
    if not source_rows:
        return table
    scan = copy(table.region.scan)
    naming = {*table.keys, *table.roles, *(beside.unit for beside in table.companions if beside.unit)}
    scan.columns = {
        column: _summed_column(series, column, source_rows, totals, naming)
        for column, series in scan.columns.items()
    }
    return replace(table, region=replace(table.region, scan=scan), source_rows=source_rows)


def _repeated(keys: Keys) -> list[list[int]]:
    """Returns the positions of each key that stands more than once."""
    groups: dict[Key, list[int]] = defaultdict(list)
    for position, key in keys.items():
        groups[key].append(position)
    return [positions for key, positions in groups.items() if len(positions) > 1 and any(key)]


def _summed_column(
    series: Series,
    column: int,
    source_rows: Mapping[int, Sequence[int]],
    totals: Mapping[int, Mapping[int, Value]],
    naming: Collection[int],
) -> Series:
    """Returns a column in which a sum's row has its total, its name, or what its rows have in common."""
    cells = series.values(0, series.size)
    for first, positions in source_rows.items():
        own = [cells[position] for position in positions]
        if column in totals[first]:
            cells[first] = totals[first][column]
        elif column in naming:
            cells[first] = next(filter(label, own), own[0])
        elif len({label(cell).casefold() for cell in own}) > 1:
            cells[first] = None
    result = Series()
    result.extend(cells, series.styles)
    return result


class _Addend:
    """This is one of a table's columns of values, with what must agree for its cells to be added."""

    def __init__(self, table: MatchedTable, index: int) -> None:
        settings = table.settings[index]
        self.column = table.values[index]
        self._region = table.region
        self._companions = table.companions[index]
        style = decimal_style(table.region, [self.column], settings.decimal)
        self._reader = CellReader(style, settings.nondetect)
        self._passes_over_blanks = settings.missing != "review"

    def total(self, positions: Sequence[int]) -> Value:
        """Returns the sum, or None unless all are numbers of one unit. A typed unit is kept."""
        readings = [self._reader.read(cell) for cell in self._cells(self.column, positions)]
        if self._passes_over_blanks:
            readings = [reading for reading in readings if reading.state is not State.BLANK]
        if any(reading.state is not State.NUMBER for reading in readings) or self._is_qualified(positions):
            return None
        unit = self._one_unit(readings, positions)
        if unit is None or unit == DURATION or unit.name == "%":
            return None
        numbers = [reading.number for reading in readings]
        if not isfinite(sum(map(abs, numbers))):
            return None
        total = float(f"{fsum(numbers):.15g}")
        if unit == BARE:
            return total
        return unit.before + formulas.number(total).replace(".", self._reader.mark) + unit.after

    def _cells(self, column: int, positions: Sequence[int]) -> list[Value]:
        return [self._region.scan.columns[column][position] for position in positions]

    def _is_qualified(self, positions: Sequence[int]) -> bool:
        for column in self._companions.qualifiers:
            header = self._region.name(column)
            if any(
                meaning(str(cell), header) is not Meaning.USABLE for cell in self._cells(column, positions)
            ):
                return True
        return False

    def _one_unit(self, readings: Sequence[Reading], positions: Sequence[int]) -> Unit | None:
        """Returns the unit that is typed in the cells, or None if they or their column of units disagree."""
        typed = dict.fromkeys(reading.unit for reading in readings)
        stated = set()
        if self._companions.unit:
            stated = {units.stated(label(cell)) for cell in self._cells(self._companions.unit, positions)}
        if any(units.differ(a, b) for a, b in (*product(typed, typed), *product(stated, stated))):
            return None
        if any(units.clash(a, b) for a, b in product(typed, stated)):
            return None
        return next((unit for unit in typed if unit != BARE), BARE)
