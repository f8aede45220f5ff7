"""Adds up the rows of a table that have one key. In the new table, the first of them stands for all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace

from pctdiff.errors import Message, message
from pctdiff.matching.addends import Addend, Sum
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import Key, Keys
from pctdiff.matching.subtotals import Subtotals
from pctdiff.regions.headers import label
from pctdiff.regions.region import RowKind
from pctdiff.regions.series import Series
from pctdiff.xlsx.model import Value

_NETTED = "net"  # in a column of sides, where it is neither


def summed(table: MatchedTable, row_sets: Iterable[Keys]) -> MatchedTable:
    """Returns the table with the rows of each key added up, if they can be, in each set of rows.

    Debits and credits are netted, also where a key has only one row.
    """
    sums = _Sums(table)
    for keys in row_sets:
        for positions in _by_key(keys):
            sums.add(positions)
    return sums.table()


def _by_key(keys: Keys) -> list[list[int]]:
    groups: dict[Key, list[int]] = defaultdict(list)
    for position, key in keys.items():
        groups[key].append(position)
    return [positions for key, positions in groups.items() if any(key)]


class _Sums:
    """Gathers the sums of a table, key by key, and then makes the new table."""

    def __init__(self, table: MatchedTable) -> None:
        self._table = table
        self._addends = [Addend(table, index) for index in range(len(table.values))]
        self._subtotals = Subtotals(table, self._addends)
        self._totals = set(table.region.positions(RowKind.TOTAL))
        self._source_rows: dict[int, Sequence[int]] = {}
        self._sums: dict[Addend, dict[int, Sum]] = {addend: {} for addend in self._addends}
        self._left_out: list[int] = []
        self._without_side: set[int] = set()

    def add(self, positions: Sequence[int]) -> None:
        """Takes the rows of one key."""
        if len(positions) == 1:
            self._net(positions[0])
            return
        totals = self._subtotals.among(positions)
        self._left_out += totals
        entries = [position for position in positions if position not in totals]
        if len(entries) == 1:
            self._source_rows[entries[0]] = entries
            self._net(entries[0])
            return
        sums = {addend: total for addend in self._addends if (total := addend.total(entries))}
        if len(sums) == len(self._addends):
            self._source_rows[entries[0]] = entries
            for addend, total in sums.items():
                self._sums[addend][entries[0]] = total

    def _net(self, position: int) -> None:
        for addend in self._addends:
            if not addend.is_netted(position):
                continue
            if total := addend.total([position]):
                self._sums[addend][position] = total
            elif addend.companions.side and position not in self._totals:
                self._without_side.add(position)

    def table(self) -> MatchedTable:
        """Returns the table of the sums."""
        table = self._table
        region = table.with_kind(self._left_out, RowKind.IGNORED).region
        scan = copy(region.scan)
        if self._source_rows or any(self._sums.values()):
            scan.columns = {column: self._column(column) for column in scan.columns}
        return replace(
            table,
            region=replace(region, scan=scan, warnings=[*region.warnings, *self._warnings()]),
            source_rows=self._source_rows,
            without_side=self._without_side,
        )

    def _column(self, column: int) -> Series:
        """Returns a column in which a sum's row has its total, its name, or what its rows have in common."""
        series = self._table.region.scan.columns[column]
        cells = series.values(0, series.size)
        styles = list(series.styles)
        if column not in self._table.values:
            self._merge(column, cells)
        for addend, sums in self._sums.items():
            for position, total in sums.items():
                if column == addend.column:
                    cells[position] = total.value
                    if addend.shows_side(position):
                        styles[position] = 0
                elif column == addend.companions.side:
                    cells[position] = _NETTED
                elif total.substituted and column in addend.companions.qualifiers:
                    cells[position] = None  # or it would be applied to the sum again
        result = Series()
        result.extend(cells, styles)
        return result

    def _merge(self, column: int, cells: list[Value]) -> None:
        table = self._table
        is_naming = column in (*table.keys, *table.roles, *(beside.unit for beside in table.companions))
        for first, positions in self._source_rows.items():
            own = [cells[position] for position in positions]
            if is_naming:
                cells[first] = next(filter(label, own), own[0])
            elif len({label(cell).casefold() for cell in own}) > 1:
                cells[first] = None

    def _warnings(self) -> Iterator[Message]:
        table = self._table
        if self._left_out:
            rows = table.rows_named(self._left_out)
            yield message("totals", f"Taken for totals, and so left out of the sums: {rows}.")
        for settings, sums in zip(table.settings, self._sums.values(), strict=True):
            if substituted := [position for total in sums.values() for position in total.substituted]:
                share = "half of it" if settings.nondetect == "half" else "it"
                rows = table.rows_named(substituted)
                cause = f"In a sum, a result under a detection limit was replaced by {share} in {rows}."
                yield message("substituted", cause)
