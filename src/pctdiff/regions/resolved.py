"""From the names in the settings to the columns of one table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pctdiff.errors import ignoring
from pctdiff.options.settings import Settings, sides
from pctdiff.regions.companions import Companions, companions
from pctdiff.regions.top_rows import ColumnMatch
from pctdiff.values import quantities

_MULTIPLE = re.compile(r"\s*(?:([0-9.,]+)\s*[*×x]\s*(.+?)|(.+?)\s*[*×]\s*([0-9.,]+))\s*", re.DOTALL)


class Filter(NamedTuple):
    column: int
    values: str  # as typed, with commas between
    is_negated: bool


class LimitColumn(NamedTuple):
    column: int
    factor: float = 1.0


@dataclass(frozen=True, eq=False)
class ResolvedColumns:
    """The columns of one comparison, or of one file's side of it."""

    settings: Settings
    found: ColumnMatch
    values: tuple[int, ...]
    companions: Sequence[Companions]  # for each value
    filters: Sequence[Filter] = ()
    limits: Mapping[str, LimitColumn] = field(default_factory=dict)
    keys: tuple[int, ...] = ()  # what rows are paired or looked up by: text stays text there
    labels: tuple[int, ...] = ()  # what names a row, where that is needed
    groups: tuple[int, ...] = ()
    date: int | None = None

    @property
    def shares_units(self) -> bool:
        """Such a column matters only beside typed units."""
        return len(set(self.values)) > 1 and len({x.unit for x in self.companions}) == 1

    @property
    def columns(self) -> list[int]:
        """Those that must be scanned."""
        found = [*self.values, *self.keys, *self.labels, *self.groups, *filter(None, [self.date])]
        for beside in self.companions:
            found += beside.qualifiers if self.shares_units else beside.columns
        return found + [x.column for x in self.filters] + [x.column for x in self.limits.values()]


def beside(
    found: ColumnMatch, values: Sequence[int], settings: Settings, of_sides: Sequence[int]
) -> list[Companions]:
    """`of_sides` says for each value which side of a COL=COL2 is its own. The last serves the rest."""
    given = {"unit": settings.unit, "qualifier": settings.qualifier}
    specs = {
        kind: [_of_side(spec, side) for side in of_sides] if spec else None for kind, spec in given.items()
    }
    return companions(found, values, specs)


def _of_side(spec: str, side: int) -> str:
    names = sides(spec, spec.count("=") + 1)
    return names[min(side, len(names) - 1)]


def filters(found: ColumnMatch, settings: Settings) -> list[Filter]:
    parts = (spec.partition("=") for spec in settings.where)
    return [
        Filter(found.top.column(name.removesuffix("!"), found.header), values, name.endswith("!"))
        for name, _, values in parts
    ]


def multiple(spec: str) -> tuple[float, str]:
    """5 and RL of 5*RL. What is no multiple is once itself."""
    parts = _MULTIPLE.fullmatch(spec)
    factor = quantities.parse(parts[1] or parts[4]) if parts else None
    if parts and isinstance(factor, quantities.Quantity):
        return factor.with_point or factor.with_comma or 0.0, parts[2] or parts[3]
    return 1.0, spec


def limit_columns(found: ColumnMatch, settings: Settings) -> dict[str, LimitColumn]:
    """The columns that limits are read from. A header wins, even one such as "5 day limit" or "5*RL"."""
    columns = {}
    for key, spec in settings.given_limits.items():
        if isinstance(spec, str) and (any(map(str.isalpha, spec)) or not is_number(spec)):
            for factor, name in (multiple(spec), (1.0, spec)):
                with ignoring("no-column"):
                    columns[key] = LimitColumn(found.top.column(name, found.header), factor)
    return columns


def is_number(spec: str) -> bool:
    return isinstance(quantities.parse(spec), quantities.Quantity) and multiple(spec)[1] == spec
