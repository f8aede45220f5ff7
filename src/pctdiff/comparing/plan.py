"""A plan says what is to be compared, by which rule, and for which rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pctdiff.comparing.bids import BidTotal, bid_totals
from pctdiff.comparing.earlier_rows import Partners, Withheld
from pctdiff.comparing.limit_sources import limit_sources
from pctdiff.comparing.limits import PerRow
from pctdiff.comparing.looked_up import LimitSource, Lookup
from pctdiff.comparing.operands import Operand, SameRow
from pctdiff.comparing.surroundings import Surroundings, doubt_warnings, unit_clash
from pctdiff.errors import Message
from pctdiff.measures.of_several import LOWEST, LOWEST_OF, is_measure
from pctdiff.measures.verdicts import NOTE
from pctdiff.options.settings import Settings
from pctdiff.pass_rule.rule import LIMITS, Rule
from pctdiff.regions.costs import Costs
from pctdiff.regions.headers import HeaderUnit, unit_in_header
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.regions.series import runs
from pctdiff.values.quantities import Quantity, parse
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats


@dataclass(frozen=True, eq=False)
class ComparisonPlan:
    """A plan holds all that is needed to work out one comparison in one table."""

    resolved: ResolvedColumns  # in the target's columns
    operands: Sequence[Operand]
    surroundings: Sequence[Surroundings]
    limits: Mapping[str, LimitSource]
    target: Region  # whose rows get the results
    units: set[Unit]  # that are typed in the cells
    withheld: Mapping[int, Withheld]  # by position
    warnings: Sequence[Message]

    @classmethod
    def of(
        cls,
        resolved: ResolvedColumns,
        target: Region,
        operands: Sequence[Operand],
        partners: Partners | None = None,
    ) -> ComparisonPlan:
        if operands[0].region is target:
            resolved = resolved.with_all_rows(target)
        if partners:
            operands = [replace(operands[0], row_map=partners.row_map), *operands[1:]]
        typed = {unit for operand in operands for unit in operand.decimal_style.units}
        surroundings = [
            _surroundings(resolved, target, index, operand, has_typed_units=bool(typed))
            for index, operand in enumerate(operands)
        ]
        in_headers = {around.header.unit for around in surroundings} - {BARE}
        limits = limit_sources(resolved, target, operands[0], typed or in_headers)
        withheld = partners.withheld if partners else {}
        warnings = [*(partners.warnings if partners else ()), *doubt_warnings(surroundings)]
        return cls(resolved, operands, surroundings, limits, target, typed, withheld, warnings)

    @property
    def settings(self) -> Settings:
        return self.resolved.settings

    @property
    def columns(self) -> Sequence[int]:
        """Returns where the operands' values stand in the target."""
        return self.resolved.values

    @property
    def labels(self) -> list[str]:
        return [operand.label for operand in self.operands]

    @property
    def labels_in_titles(self) -> list[str]:
        """Returns the labels with a series' own name first, as in "Sales against previous"."""
        return self.labels[::-1] if self.settings.lag else self.labels

    @property
    def title(self) -> str:
        return self.settings.shape.title(self.labels_in_titles)

    @cached_property
    def rule(self) -> Rule | None:
        """Returns what makes a row pass, or None where nothing is judged."""
        if not self.limits:
            return None
        percentage = self.settings.judged.percentage
        assert percentage, "the options offer only measures that can be judged"
        return Rule(percentage, self.limits, self.settings.fail_on)

    @cached_property
    def has_optional_bounds(self) -> bool:
        """Returns whether all limits are a table's, and a line may go without the bounds that lead them."""
        is_looked_up = all(isinstance(source, Lookup) for source in self.limits.values())
        return is_looked_up and bool(self.rule and self.rule.main.is_bound)

    @cached_property
    def costs(self) -> Costs | None:
        """Returns the rows in which a rise is adverse, if the settings say."""
        if not self.settings.costs:
            return None
        return Costs(self.target, self.columns, self.settings.costs, self.resolved.cost_filters)

    @cached_property
    def bid_totals(self) -> Mapping[int, BidTotal]:
        """Returns the totals by position, if the values are quotes, or the lowest of them is to be named."""
        are_quotes = self.settings.preset == "quotes" and not self.settings.lag
        if not are_quotes and {LOWEST, LOWEST_OF}.isdisjoint(self.settings.add):
            return {}
        return bid_totals(self.target, self.columns, is_paired=self.operands[0].region is not self.target)

    def kinds_with_value(self, key: str) -> tuple[RowKind, ...]:
        """Returns the kinds of row that get a cell in a column. Only a total of bids gets a note."""
        if is_measure(key) or (key == NOTE and self.bid_totals):
            return RowKind.DATA, RowKind.WAITING, RowKind.TOTAL
        return RowKind.DATA, RowKind.WAITING

    @cached_property
    def header_clash(self) -> str:
        """Returns how the units in the operands' headers differ, or nothing if they do not."""
        return unit_clash(around.header.unit for around in self.surroundings)

    @cached_property
    def limits_in_amounts(self) -> list[str]:
        """Returns the keys of the limits that are in the data's own unit."""
        return [key for key in self.limits if not LIMITS[key].is_percent]

    @cached_property
    def limit_columns(self) -> list[PerRow]:
        """Returns the limits that stand in the data's own columns, with those that a table refers to."""
        columns = [source for source in self.limits.values() if isinstance(source, PerRow)]
        lookups = [source for source in self.limits.values() if isinstance(source, Lookup)]
        return columns + [multiple for lookup in lookups for multiple in lookup.multiples.values()]

    @cached_property
    def percent_shares(self) -> set[bool]:
        """Returns a set that holds True if some value is a percentage, and False if some value is not."""
        operand = self.operands[-1 if self.settings.lag else 0]
        styles: set[int] = set()
        shares = set()
        for run in runs(self.target.span):
            others = operand.cells.non_numeric_in(run.start, run.stop)
            kinds = self.target.kinds_in(run.start, run.stop)
            offsets = [offset for offset, kind in enumerate(kinds) if kind == RowKind.DATA]
            styles.update(operand.cells.styles[run[offset]] for offset in offsets if offset not in others)
            for cell in {others.get(offset) for offset in offsets}:
                quantity = parse(cell) if isinstance(cell, str) else None
                if isinstance(quantity, Quantity):
                    shares.add(quantity.unit.name == "%")
        book = operand.region.source.book
        return shares | {formats.is_percent(book.number_format(style)) for style in styles}

    @cached_property
    def mixes_percentages(self) -> bool:
        """Returns whether percentages stand among amounts, and a limit in amounts could pass them."""
        return bool(self.limits_in_amounts) and len(self.percent_shares) > 1


def _surroundings(
    resolved: ResolvedColumns, target: Region, index: int, operand: Operand, *, has_typed_units: bool
) -> Surroundings:
    column = resolved.values[index]
    companions = resolved.companions[index]
    if not (resolved.needs_units or has_typed_units):
        companions = replace(companions, unit=None, side=None)
    target.scan.require(companions.columns)
    home = operand.region
    header = HeaderUnit()
    if (resolved.settings.unit or "").lower() != "none":
        header = unit_in_header(home.top_rows, home.header, operand.column)
    if home is target:
        return Surroundings(target, column, companions, header, operand.row_map)
    # Its cells were copied into the target's rows.
    header = header._replace(row=target.header or 0, column=column)
    return Surroundings(target, column, companions, header, SameRow())
