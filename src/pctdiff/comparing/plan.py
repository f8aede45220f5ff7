"""What is to be compared, and for which rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pctdiff.comparing.earlier_rows import Earlier, Partners, Withheld
from pctdiff.comparing.limit_sources import limit_sources
from pctdiff.comparing.limits import LimitSource
from pctdiff.comparing.operands import Operand, SameRow
from pctdiff.comparing.surroundings import Surroundings
from pctdiff.errors import Message
from pctdiff.options.settings import Settings
from pctdiff.regions.headers import HeaderUnit, unit_in_header
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.regions.scan import runs
from pctdiff.values.quantities import Quantity, parse
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats


@dataclass(frozen=True, eq=False)
class ComparisonPlan:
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
        if partners:
            operands = [replace(operands[0], row_map=Earlier(partners.positions)), *operands[1:]]
        typed = {unit for operand in operands for unit in operand.decimal_style.units}
        reads_headers, surroundings = (resolved.settings.unit or "").lower() != "none", []
        for column, operand, (unit, qualifiers) in zip(
            resolved.values, operands, resolved.companions, strict=True
        ):
            unit = None if resolved.shares_units and not typed else unit
            target.scan.require([unit] if unit else [])
            home, rows = operand.region, operand.row_map
            header = (
                unit_in_header(home.top_rows, home.header, operand.column) if reads_headers else HeaderUnit()
            )
            if home is not target:  # its cells were copied into the target's rows
                header, rows = header._replace(row=target.header or 0, column=column), SameRow()
            surroundings.append(Surroundings(target, column, unit, qualifiers, header, rows))
        in_headers = {around.header.unit for around in surroundings} - {BARE}
        limits = limit_sources(resolved, target, operands[0], typed or in_headers)
        _, withheld, warnings = partners or Partners((), {}, ())
        return cls(resolved, operands, surroundings, limits, target, typed, withheld, warnings)

    @property
    def settings(self) -> Settings:
        return self.resolved.settings

    @property
    def columns(self) -> Sequence[int]:
        """Where the operands' values stand in the target."""
        return self.resolved.values

    @property
    def title(self) -> str:
        labels = [operand.label for operand in self.operands]
        return (
            ", ".join(labels)
            if self.settings.is_several
            else " against ".join(labels[:: -1 if self.settings.lag else 1])
        )

    @property
    def required_limit(self) -> str:
        """The limit without which a row cannot be judged."""
        return "limit" if "limit" in self.limits else "abs_limit"

    @cached_property
    def percent_shares(self) -> set[bool]:
        """Holds True if some value is a percentage, and False if some value is not."""
        own = self.operands[-1 if self.settings.lag else 0]
        cells, book, found = own.cells, own.region.source.book, set()
        for run in runs(self.target.span):
            others = cells.non_numeric_in(run.start, run.stop)
            rows = [
                x for x, kind in enumerate(self.target.kinds_in(run.start, run.stop)) if kind == RowKind.DATA
            ]
            for style in {cells.styles[run.start + offset] for offset in rows if offset not in others}:
                found.add(formats.is_percent(book.number_format(style)))
            for cell in set(map(others.get, rows)):
                if isinstance(cell, str) and isinstance(quantity := parse(cell), Quantity):
                    found.add(quantity.unit.name == "%")
        return found

    @cached_property
    def mixes_percentages(self) -> bool:
        """Whether percentages stand among amounts, and there is a limit in amounts that could pass them."""
        return bool(self.limits.keys() - {"limit"}) and len(self.percent_shares) > 1
