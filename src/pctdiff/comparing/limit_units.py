"""Warns of a unit on a limit that has no effect. Nothing is converted, so a limit is always a bare number."""

from collections.abc import Iterator
from functools import cached_property

from pctdiff.comparing.limits import Constant, PerRow
from pctdiff.comparing.looked_up import LimitSource, Lookup
from pctdiff.comparing.misleading import typical_size
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import Message, flag, message
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.headers import unit_in_header
from pctdiff.regions.limit_sheet import unit_in_format
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import is_number
from pctdiff.regions.series import runs
from pctdiff.values import units
from pctdiff.values.scales import PERCENT_SIGN, currency_of, scale_of
from pctdiff.values.units import BARE, Unit


class LimitUnits:
    """Compares the units that a comparison's limits show with those of its data."""

    def __init__(self, plan: ComparisonPlan) -> None:
        self._plan = plan

    @cached_property
    def of_data(self) -> set[Unit]:
        """Returns the values' units: those of their cells, headers or unit columns, or else formats."""
        plan = self._plan
        stated = {*plan.units, *(around.header.unit for around in plan.surroundings)}
        for companions in plan.resolved.companions:
            if companions.unit:
                stated |= _units_in_column(plan.target, companions.unit)
        if stated <= {BARE}:
            stated = {unit for column in plan.columns for unit in _units_in_formats(plan.target, column)}
        return {unit for unit in _plain(stated) if not units.ledger_side(unit)}

    def warnings(self) -> Iterator[Message]:
        """Yields a warning for each limit whose unit is not the one that it is taken in."""
        for key, source in self._plan.limits.items():
            shown = _plain(_shown_units(key, source))
            if not shown:
                continue
            if LIMITS[key].is_percent:
                yield from _amounts_as_percentages(key, shown - {PERCENT_SIGN})
            elif shown == {PERCENT_SIGN}:
                yield from self._percentages_as_amounts(key, source)
            else:
                yield from self._other_units(key, source, shown - {PERCENT_SIGN})

    def _percentages_as_amounts(self, key: str, source: LimitSource) -> Iterator[Message]:
        """Yields a warning for a limit such as 5% on values that are neither percentages nor fractions."""
        plan = self._plan
        if True in plan.percent_shares or typical_size(plan) <= 1:
            return
        is_a_fraction = isinstance(source, Constant) and source.is_percentage
        if PERCENT_SIGN in self.of_data and not is_a_fraction:  # both are headed %, and count points
            return
        cause = f"The {LIMITS[key].name} is shown as a percentage, but it was taken as a plain amount"
        if isinstance(source, Constant) and isinstance(source.value, float):
            cause += f", {source.value:.15g}"
        way_out = f"Give {flag(key)} in the data's unit. For a percentage of the values, use --limit."
        yield message("limit-unit", f"{cause}.", way_out)

    def _other_units(self, key: str, source: LimitSource, shown: set[Unit]) -> Iterator[Message]:
        if self._plan.header_clash:  # no row is judged
            return
        if not self.of_data:
            spec = self._plan.settings.given_limits.get(key)
            if isinstance(spec, str) and is_number(spec) and not isinstance(source, PerRow):
                cause = f'The data shows no unit, so that of the {LIMITS[key].name}, "{spec}", had no effect.'
                yield message("limit-unit", cause, "If the data is in that unit, give a plain number.")
            return
        # Limits in several units each belong to some of the rows.
        must_fit = all if len(shown) == 1 else any
        for unit in sorted(shown):
            if not must_fit(_fits(unit, own) for own in self.of_data):
                others = " and ".join(sorted({str(own) for own in self.of_data if not _fits(unit, own)}))
                cause = f"The {LIMITS[key].name} is in {unit}, and data in {others}. Nothing was converted."
                yield message("limit-unit", cause, "Give limits in the data's unit.")


def _plain(stated: set[Unit]) -> set[Unit]:
    """Returns the units that say something, without the spacing that they were typed with."""
    return {Unit(unit.currency, unit.name) for unit in stated} - {BARE}


def _amounts_as_percentages(key: str, shown: set[Unit]) -> Iterator[Message]:
    if shown:
        cause = f"The {LIMITS[key].name} is shown in {min(shown)}, but it was taken as a percentage."
        yield message("limit-unit", cause, "For an amount, use --abs-limit.")


def _shown_units(key: str, source: LimitSource) -> set[Unit]:
    """Returns the units that a limit has where it stands."""
    if isinstance(source, Constant):
        return {source.unit}
    if isinstance(source, Lookup):
        return {*source.index.table.units.get(key, ()), source.default.unit if source.default else BARE}
    region = source.operand.region
    column = source.operand.column
    stated = {unit_in_header(region.top_rows, region.header, column).unit, *source.decimal_style.units}
    return stated - {BARE} or _units_in_formats(region, column)


def _units_in_formats(region: Region, column: int) -> set[Unit]:
    styles = set(region.scan.columns[column].styles[region.body.start : region.body.stop])
    return {unit_in_format(region.source.book.number_format(style)) for style in styles}


def _units_in_column(region: Region, column: int) -> set[Unit]:
    """Returns the units that a column names in the data rows."""
    region.scan.require([column])
    texts: set[str] = set()
    for run in runs(region.span):
        kinds = region.kinds_in(run.start, run.stop)
        cells = region.scan.columns[column].non_numeric_in(run.start, run.stop).items()
        texts.update(cell for at, cell in cells if isinstance(cell, str) and kinds[at] == RowKind.DATA)
    return {units.stated(text) for text in texts}


def _fits(limit: Unit, data: Unit) -> bool:
    """Returns whether a limit's unit can be the data's. A percentage among amounts is judged without it."""
    if data == PERCENT_SIGN:
        return True
    if scale_of(limit) != scale_of(data):
        return False
    currencies = {units.same_currency(currency_of(unit)) for unit in (limit, data)}
    if "" in currencies and len(currencies) > 1:
        return scale_of(limit) > 1
    is_one_dollar = "$" in currencies and all(own.endswith(("$", "D")) for own in currencies)
    if len(currencies) > 1 and not is_one_dollar:
        return False
    return scale_of(limit) > 1 or not units.clash(Unit(name=limit.name), Unit(name=data.name))
