"""A matched table is one of those whose rows `match` pairs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from pctdiff.comparing.operands import Indexed
from pctdiff.comparing.statistics import CellList
from pctdiff.matching.pairing import Key, keys_of
from pctdiff.options.settings import Settings
from pctdiff.regions import headers
from pctdiff.regions.companions import Companions
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import Filter
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.references import letters

Cells: TypeAlias = tuple[list[Value], list[str]]


@dataclass(frozen=True)
class MatchedTable:
    region: Region
    keys: Sequence[int]
    roles: Sequence[int]  # the type column, or the ID and perhaps the parent
    values: Sequence[int]
    settings: Sequence[Settings]  # for each value, as are the next
    companions: Sequence[Companions]
    filters: Mapping[str, Filter]  # those of --where whose columns it has, by how they were typed
    source_rows: Mapping[int, Sequence[int]] = field(default_factory=dict)  # of each sum
    without_side: Collection[int] = ()  # the rows that could not be netted

    def with_kind(self, positions: Iterable[int], kind: RowKind) -> "MatchedTable":
        """Returns the table with these rows as another kind."""
        kinds = bytearray(self.region.kinds)
        for position in positions:
            kinds[position - self.region.span.start] = kind
        return replace(self, region=replace(self.region, kinds=bytes(kinds)))

    def rows_named(self, positions: Iterable[int]) -> str:
        """Returns the first of some rows for a message, as in "rows 4, 7"."""
        return CellList.of([self.region.scan.row_numbers[position] for position in sorted(positions)]).rows

    def keys_of(self, *kinds: RowKind) -> dict[int, Key]:
        """Returns the key of each row of these kinds, without the rows that went into a sum."""
        keys = keys_of(self.region, [*self.keys, *self.roles], *kinds)
        for _, *others in self.source_rows.values():
            for position in others:
                keys.pop(position, None)
        return keys

    @cached_property
    def names(self) -> dict[int, str]:
        """Returns the name of every column that holds something."""
        region = self.region
        listed = {int(RowKind.DATA), int(RowKind.TOTAL), int(RowKind.FILTERED)}
        rows = zip(region.kinds, region.scan.filled[region.span.start : region.span.stop], strict=True)
        used = {*self.keys, *self.roles, *self.values}
        used.update(*{filled for kind, filled in rows if kind in listed})
        used.update(*(beside.columns for beside in self.companions))
        return {
            column: headers.column_name(region.top_rows, region.header, column) or f"Column {letters(column)}"
            for column in sorted(used)
        }

    def cells(self, column: int, rows: Indexed) -> Cells:
        """Returns a column's values in some rows, and their number formats."""
        series = self.region.scan.columns[column]
        values = rows.values(series)
        styles = rows.pick(series.styles, 0)
        by_style = {style: self.region.source.book.number_format(style) for style in set(styles)}
        codes = [by_style[style] for style in styles]
        not_for_dates = {code for code in by_style.values() if not formats.is_date(code)}
        if DateSerial in set(map(type, values)):
            for position, code in enumerate(codes):
                if code in not_for_dates and isinstance(values[position], DateSerial):
                    codes[position] = "yyyy-mm-dd"
        return values, codes

    def values_in(self, column: int, rows: Indexed) -> list[Value]:
        return rows.values(self.region.scan.columns[column])


Sides: TypeAlias = Sequence[tuple[MatchedTable, Indexed]]
