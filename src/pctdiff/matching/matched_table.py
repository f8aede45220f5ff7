"""One of the tables whose rows `match` pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count
from typing import TypeAlias

from pctdiff.comparing.operands import Indexed
from pctdiff.matching.pairing import Key, keys_of
from pctdiff.options.settings import Settings
from pctdiff.regions import headers
from pctdiff.regions.companions import Companions
from pctdiff.regions.region import Region, RowKind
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
    is_filtered: bool
    added: dict[int, int] = field(default_factory=dict)  # for each sum, how many rows it stands for

    def keys_of(self, *kinds: RowKind) -> dict[int, Key]:
        return keys_of(self.region, [*self.keys, *self.roles], *kinds)

    @cached_property
    def names(self) -> dict[int, str]:
        """Of every column that holds something."""
        region = self.region
        listed = map({RowKind.DATA, RowKind.TOTAL, RowKind.FILTERED}.__contains__, region.kinds)
        shapes = set(compress(region.scan.filled[region.span.start : region.span.stop], listed))
        used = sorted(
            {*self.keys, *self.roles, *self.values}.union(*shapes, *(x.columns for x in self.companions))
        )
        names = {column: headers.column_name(region.top_rows, region.header, column) for column in used}
        return {column: name or f"Column {letters(column)}" for column, name in names.items()}

    def cells(self, column: int, rows: Indexed) -> Cells:
        """Values, and their number formats."""
        series, number_format = self.region.scan.columns[column], self.region.source.book.number_format
        values, styles = rows.values(series), rows.pick(series.styles, 0)
        known = {style: number_format(style) for style in set(styles)}
        codes = list(map(known.__getitem__, styles))
        if DateSerial in set(map(type, values)):
            others = {code for code in known.values() if not formats.is_date(code)}
            for position in compress(count(), map(others.__contains__, codes)):
                if isinstance(values[position], DateSerial):
                    codes[position] = "yyyy-mm-dd"
        return values, codes

    def values_in(self, column: int, rows: Indexed) -> list[Value]:
        return rows.values(self.region.scan.columns[column])


Sides: TypeAlias = Sequence[tuple[MatchedTable, Indexed]]
