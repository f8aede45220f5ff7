"""Turns the names in the settings into the columns of one table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pctdiff.errors import bad_option, ignoring
from pctdiff.options.limit_table import LIMITS_IN_AMOUNTS, LimitTable
from pctdiff.options.settings import Settings, sides
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.companions import Companions, companions
from pctdiff.regions.contents import Kind
from pctdiff.regions.keys import key_text
from pctdiff.regions.region import Region
from pctdiff.regions.table_survey import surveyed
from pctdiff.regions.top_rows import ColumnMatch
from pctdiff.values import quantities
from pctdiff.xlsx.references import letters

_FACTOR_FIRST = re.compile(r"\s*(?P<factor>[0-9.,]+)\s*[*×x]\s*(?P<name>.+?)\s*", re.DOTALL)
_FACTOR_LAST = re.compile(r"\s*(?P<name>.+?)\s*[*×]\s*(?P<factor>[0-9.,]+)\s*", re.DOTALL)


class Filter(NamedTuple):
    """A filter is one `where`: the values that a column must hold, or must not."""

    column: int
    values: str  # as typed, with commas between
    is_negated: bool

    @property
    def keys(self) -> frozenset[str]:
        """Returns the values as keys are compared. One may itself hold commas."""
        return frozenset(key_text(value) for value in (self.values, *self.values.split(",")))

    def leaves_out(self, texts: Iterable[str]) -> list[int]:
        """Returns the offsets of the keys that do not meet it."""
        named = self.keys
        return [offset for offset, text in enumerate(texts) if (text in named) == self.is_negated]


class LimitColumn(NamedTuple):
    """This is the column that a limit is read from, and what it is multiplied by."""

    column: int
    factor: float = 1.0


@dataclass(frozen=True, eq=False)
class ResolvedColumns:
    """These are the columns of one comparison, or of one file's side of it."""

    settings: Settings
    match: ColumnMatch
    values: tuple[int, ...]
    companions: Sequence[Companions]  # for each value
    filters: Sequence[Filter] = ()
    limits: Mapping[str, LimitColumn] = field(default_factory=dict)
    keys: tuple[int, ...] = ()  # what rows are paired or looked up by: text stays text there
    labels: tuple[int, ...] = ()  # what names a row, where that is needed
    groups: tuple[int, ...] = ()
    date: int | None = None
    multiples: Mapping[str, LimitColumn] = field(default_factory=dict)  # by their text in a table of limits
    cost_filters: Mapping[int, Filter] = field(default_factory=dict)  # by their place among the --costs

    @property
    def needs_units(self) -> bool:
        """Returns whether the columns of units matter. A shared one does only beside typed units."""
        is_shared = len(set(self.values)) > 1 and len({(own.unit, own.side) for own in self.companions}) == 1
        return not is_shared or any(own.watched for own in self.companions)

    def with_all_rows(self, region: Region) -> "ResolvedColumns":
        """Returns the comparison with the companions that all its rows show, and not only the first."""
        values = self.match.values
        companions = companions_of(self.match, values, self.settings, range(len(values)), region)
        by_value = dict(zip(self.values, self.companions, strict=True))
        by_value.update(zip(values, companions, strict=True))
        return replace(self, companions=[by_value[value] for value in self.values])

    def with_spike(self) -> "ResolvedColumns":
        """Returns the comparison with the amount of its spike between its two values, if it has a spike."""
        if not self.settings.added:
            return self
        added = self.match.top.column(self.settings.added, self.match.header)
        if added in self.values:
            fault = f"names column {letters(added)}, which is one of the two values."
            raise bad_option("added", fault, "For a control sample against its true value, leave it out.")
        (unspiked, spiked), (before, after) = self.values, self.companions
        own = Companions(unit=None if after.limit_units else after.unit)
        return replace(self, values=(unspiked, added, spiked), companions=[before, own, after])

    @property
    def columns(self) -> list[int]:
        """Returns the columns that must be scanned."""
        columns = [*self.values, *self.keys, *self.labels, *self.groups]
        if self.date:
            columns.append(self.date)
        for own in self.companions:
            shows_units = self.settings.summary or self.settings.report
            columns += own.columns if self.needs_units or shows_units else own.qualifiers
            if own.detection_limit:
                columns.append(own.detection_limit)
        columns += [where.column for where in (*self.filters, *self.cost_filters.values())]
        columns += [limit.column for limit in (*self.limits.values(), *self.multiples.values())]
        return columns


def companions_of(
    match: ColumnMatch,
    values: Sequence[int],
    settings: Settings,
    of_sides: Sequence[int],
    region: Region | None = None,
) -> list[Companions]:
    """Returns each value's companions, as the top rows show them or, with a `region`, as all rows do.

    `of_sides` says for each value which side of a COL=COL2 is its own. The last serves the rest.
    """
    given = {}
    for kind, spec in ((Kind.UNITS, settings.unit), (Kind.QUALIFIERS, settings.qualifier)):
        if spec:
            given[kind] = _named_columns(match, spec, of_sides)
    detection_limits = _named_columns(match, settings.detection_limit or "none", of_sides)
    amounts = _columns_of_amounts(match, settings).union(filter(None, detection_limits))
    each = companions(surveyed(match, [*values, *amounts], region), values, given, amounts)
    each = [replace(own, detection_limit=column) for own, column in zip(each, detection_limits, strict=True)]
    if region:
        region.scan.require(column for own in each for column in (*own.qualifiers, *own.watched))
    return each


def _columns_of_amounts(match: ColumnMatch, settings: Settings) -> set[int]:
    """Returns the columns of the spike and of the limits in amounts, whose unit must be the values' own."""
    limits = limit_columns(match, settings)
    columns = {limit.column for key, limit in limits.items() if not LIMITS[key].is_percent}
    if isinstance(settings.limits, LimitTable):
        multiples = multiple_columns(match, settings.limits)
        kinds = set(settings.limits.kinds).intersection(LIMITS_IN_AMOUNTS)
        texts = {text for key in kinds for text in settings.limits.multiples(key)}
        columns.update(multiples[text].column for text in texts & multiples.keys())
    if settings.added:
        with ignoring("no-column"):  # of two files, one has it
            columns.add(match.top.column(settings.added, match.header))
    return columns


def _named_columns(match: ColumnMatch, spec: str, of_sides: Sequence[int]) -> list[int | None]:
    """Returns each value's column of a COL or a COL=COL2."""
    names = sides(spec, spec.count("=") + 1)
    return [_named_column(match, names[min(side, len(names) - 1)]) for side in of_sides]


def _named_column(match: ColumnMatch, name: str) -> int | None:
    return None if name.lower() == "none" else match.top.column(name, match.header)


def filters(match: ColumnMatch, settings: Settings) -> list[Filter]:
    """Returns a filter for each COL=VALUES and COL!=VALUES of `where`."""
    return [_filter(match, spec) for spec in settings.where]


def cost_filters(match: ColumnMatch, settings: Settings) -> dict[int, Filter]:
    """Returns a filter for each of the `costs` that names a column, by its place among them."""
    resolved = {}
    for index, spec in enumerate(settings.costs):
        if spec.partition("=")[0].strip("! ") and "=" in spec:
            with ignoring("no-column"):  # a label may hold that sign too
                resolved[index] = _filter(match, spec)
    return resolved


def _filter(match: ColumnMatch, spec: str) -> Filter:
    name, _, values = spec.partition("=")
    column = match.top.column(name.removesuffix("!"), match.header)
    return Filter(column, values, is_negated=name.endswith("!"))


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


def multiple_columns(match: ColumnMatch, table: LimitTable) -> dict[str, LimitColumn]:
    """Returns the columns of a table's multiples, by their text. Those that name no header are left out."""
    columns = {}
    for text in {text for key in table.limits for text in table.multiples(key)}:
        for factor, typed in (multiple(text), (1.0, text)):
            name = table.columns_meant.get(typed, typed)
            with ignoring("no-column"):
                if match.top.has_header(name, match.header):
                    columns[text] = LimitColumn(match.top.column(name, match.header), factor)
    return columns


def is_number(spec: str) -> bool:
    """Returns whether a limit is given as a quantity, and not as a multiple such as 5 x RL."""
    _, name = multiple(spec)
    return name == spec and isinstance(quantities.parse(spec), quantities.Quantity)
