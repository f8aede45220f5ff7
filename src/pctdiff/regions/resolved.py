"""Turns the names in the settings into the columns of one table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pctdiff.errors import ignoring
from pctdiff.options.settings import Settings, sides
from pctdiff.regions.companions import Companions, companions
from pctdiff.regions.top_rows import ColumnMatch
from pctdiff.values import quantities

_FACTOR_FIRST = re.compile(r"\s*(?P<factor>[0-9.,]+)\s*[*×x]\s*(?P<name>.+?)\s*", re.DOTALL)
_FACTOR_LAST = re.compile(r"\s*(?P<name>.+?)\s*[*×]\s*(?P<factor>[0-9.,]+)\s*", re.DOTALL)


class Filter(NamedTuple):
    """One `where`: the values that a column must hold, or must not."""

    column: int
    values: str  # as typed, with commas between
    is_negated: bool


class LimitColumn(NamedTuple):
    """The column that a limit is read from, and what it is multiplied by."""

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
        """Whether all the values have one column of units, which then matters only beside typed units."""
        return len(set(self.values)) > 1 and len({own.unit for own in self.companions}) == 1

    @property
    def columns(self) -> list[int]:
        """The columns that must be scanned."""
        columns = [*self.values, *self.keys, *self.labels, *self.groups]
        if self.date:
            columns.append(self.date)
        for own in self.companions:
            columns += own.qualifiers if self.shares_units else own.columns
        columns += [where.column for where in self.filters]
        columns += [limit.column for limit in self.limits.values()]
        return columns


def beside(
    match: ColumnMatch, values: Sequence[int], settings: Settings, of_sides: Sequence[int]
) -> list[Companions]:
    """Returns each value's unit and qualifier columns.

    `of_sides` says for each value which side of a COL=COL2 is its own. The last serves the rest.
    """
    specs = {
        "unit": _name_for_each(settings.unit, of_sides),
        "qualifier": _name_for_each(settings.qualifier, of_sides),
    }
    return companions(match, values, specs)


def _name_for_each(spec: str | None, of_sides: Sequence[int]) -> list[str] | None:
    if not spec:
        return None
    names = sides(spec, spec.count("=") + 1)
    return [names[min(side, len(names) - 1)] for side in of_sides]


def filters(match: ColumnMatch, settings: Settings) -> list[Filter]:
    """Returns a filter for each COL=VALUES and COL!=VALUES of `where`."""
    resolved = []
    for spec in settings.where:
        name, _, values = spec.partition("=")
        column = match.top.column(name.removesuffix("!"), match.header)
        resolved.append(Filter(column, values, is_negated=name.endswith("!")))
    return resolved


def multiple(spec: str) -> tuple[float, str]:
    """Returns the factor and the name of a text such as 5*RL, and 1 with the whole text for any other."""
    parts = _FACTOR_FIRST.fullmatch(spec) or _FACTOR_LAST.fullmatch(spec)
    if parts:
        factor = quantities.parse(parts["factor"])
        if isinstance(factor, quantities.Quantity):
            return factor.with_point or factor.with_comma or 0.0, parts["name"]
    return 1.0, spec


def limit_columns(match: ColumnMatch, settings: Settings) -> dict[str, LimitColumn]:
    """Returns the columns that limits are read from. A header wins, even "5 day limit" or "5*RL"."""
    columns = {}
    for option, spec in settings.given_limits.items():
        if not isinstance(spec, str):
            continue
        if is_number(spec) and not any(character.isalpha() for character in spec):
            continue
        for factor, name in (multiple(spec), (1.0, spec)):  # the later one replaces the earlier
            with ignoring("no-column"):
                columns[option] = LimitColumn(match.top.column(name, match.header), factor)
    return columns


def is_number(spec: str) -> bool:
    """Returns whether a limit is given as a quantity, and not as a multiple such as 5 x RL."""
    _, name = multiple(spec)
    return name == spec and isinstance(quantities.parse(spec), quantities.Quantity)
