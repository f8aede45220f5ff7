"""Finds the rows that `costs` names, in which a rise is adverse.

Type=Expense    the rows that hold this in that column
Wages           the rows with this label
Expenses        the section under this heading, and under one such as "Other Expenses"
all, none       every row, or no row

A total is a cost if it is named itself, or is the plain sum of costs. So a profit is none. A name as wide as
"Expenses" also takes in "Cost of Sales", and any other section or line that a profit takes off.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from pctdiff.errors import refusal
from pctdiff.regions.keys import key_text, merged_keys
from pctdiff.regions.profits import Part, all_costs, parts_taken_off
from pctdiff.regions.region import Region
from pctdiff.regions.resolved import Filter
from pctdiff.regions.sections import Heading, Outline
from pctdiff.regions.totals import says_total
from pctdiff.xlsx.model import UNCACHED

ALL, NONE = "all", "none"
_WIDE_NAMES = ("expenses", "costs")
_COST_OF = re.compile(r"costs? of ", re.IGNORECASE)
_JOINED = re.compile(r"[/&,+]|\band\b")  # as in "Income and Expenses", which are not all costs


class CostColumn(NamedTuple):
    """This is a column whose cells say which rows are costs, so that a formula can ask them too."""

    column: int
    keys: frozenset[str]
    is_negated: bool = False


class Costs:
    """These are the costs of one table."""

    def __init__(
        self, region: Region, values: Sequence[int], specs: Sequence[str], filters: Mapping[int, Filter]
    ) -> None:
        """`filters` are the specs that name a column, by their place among all."""
        self.region = region
        self.specs = specs
        self.columns: list[CostColumn] = []
        self.named_columns = [where.column for where in filters.values()]
        self.sections: list[Heading] = []
        self.taken_off: list[Part] = []  # what only a profit shows to be costs
        self.used: set[str] = set()  # the specs that name something here
        self.are_all = ALL in map(key_text, specs)
        self._values = values
        self._positions: set[int] = set()
        for index, spec in enumerate(specs):
            if self._add_by_column(filters[index]) if index in filters else self._add(spec):
                self.used.add(spec)
        if wide_names := [spec for spec in specs if key_text(spec) in _WIDE_NAMES]:
            self._add_other_costs()
            if self.taken_off:
                self.used.update(wide_names)
        if self._positions and region.totals:
            self._add_totals()

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.region, self._values)

    @property
    def has_rows(self) -> bool:
        """Returns whether some rows, but not simply all, are costs."""
        return bool(self._positions)

    def __contains__(self, position: object) -> bool:
        return self.are_all or position in self._positions

    def in_rows(self, rows: range) -> list[bool]:
        """Returns for each position whether its row is a cost."""
        return [position in self for position in rows]

    def _add(self, spec: str) -> bool:
        """Adds the rows that a label or a heading names, and returns whether there are any."""
        if key_text(spec) in (ALL, NONE):
            return True
        for names in ([spec], spec.split(",")):  # a name may itself hold commas
            results = [self._add_by_name(key_text(name)) for name in names if name.strip()]
            if any(results):
                return all(results)
        return False

    def _add_other_costs(self) -> None:
        """Adds what a name as wide as "Expenses" takes in besides the rows that have it."""
        if self._positions:
            # An export's totals may have no stored results, and then only its name shows such a section.
            self._add_sections([own for own in self.outline.headings if _COST_OF.match(own.text)])
            self.taken_off = parts_taken_off(self.outline, self)
        else:
            self.taken_off = all_costs(self.outline)
        self._positions.update(position for part in self.taken_off for position in part.rows)

    def _add_by_column(self, where: Filter) -> bool:
        self.region.scan.require([where.column])
        rows = self._rows_with(CostColumn(where.column, where.keys, where.is_negated))
        if where.is_negated:  # a total mostly has nothing there, and that must not make a cost of a profit
            rows = sorted(set(rows).difference(self.region.totals))
        self._positions.update(rows)
        return bool(rows)

    def _add_by_name(self, name: str) -> bool:
        outline = self.outline
        with_values = {*outline.lines, *outline.totals}
        labelled = []
        for column in outline.label_columns:
            rows = [
                row for row in self._rows_with(CostColumn(column, frozenset([name]))) if row in with_values
            ]
            labelled += rows
            self._positions.update(rows)
            if len(rows) == 1:
                self._positions.update(outline.lines_under_label(rows[0], column))
        headings = list(self._headings_called(name, or_ending_so=not labelled))
        self._add_sections(headings)
        return bool(labelled or headings)

    def _add_sections(self, headings: Sequence[Heading]) -> None:
        for heading in headings:
            self._positions.update(self.outline.section(heading))
        self.sections += headings

    def _rows_with(self, cost_column: CostColumn) -> list[int]:
        """Returns the positions that a column marks as costs, and keeps the column if there are any."""
        region = self.region
        cells = region.scan.columns[cost_column.column]
        texts = merged_keys(region, cost_column.column)
        rows = [
            position
            for position, text in zip(region.span, texts, strict=True)
            if (text in cost_column.keys) != cost_column.is_negated
        ]
        is_named = cost_column.column in self.named_columns
        if is_named and UNCACHED in cells.values(region.body.start, region.body.stop):
            title = region.title(cost_column.column)
            cause = f"{title} names the costs, but its formulas have no stored results."
            raise refusal("uncached", cause, "Open the workbook and save it.")
        if is_named or not set(rows).isdisjoint(self.outline.lines):
            self.columns.append(cost_column)
        return rows

    def _headings_called(self, name: str, *, or_ending_so: bool) -> Iterator[Heading]:
        name = name.rstrip(":").removesuffix("s")
        for heading in self.outline.headings:
            text = key_text(heading.text).rstrip(":").removesuffix("s")
            ends_so = text.endswith(f" {name}") and not _JOINED.search(text)
            if text == name or (or_ending_so and ends_so):
                yield heading

    def _add_totals(self) -> None:
        outline = self.outline
        previous = self.region.span.start
        for total in outline.totals:
            rows = outline.summed_by(total)
            if outline.is_uncalculated(total) and any(map(says_total, outline.labels(total).values())):
                rows = range(previous, total)
            lines = outline.lines_in(rows) if rows else []
            if lines and all(line in self._positions for line in lines):
                self._positions.add(total)
            previous = total
