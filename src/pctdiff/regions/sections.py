"""Finds the sections of a statement, and what its totals add up.

Expenses                      a heading: its section runs to the total that names it,
Staff                         a heading within it
Wages           500
Total Staff     500
Rent            100
Total Expenses  600           or else to the last total that is the sum of its rows,
Other income                  or else to the next heading, total, profit or empty row
Interest         10
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple, TypeAlias

from pctdiff.regions.find import decimal_style
from pctdiff.regions.headers import label
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.statements import is_ratio, names_profit
from pctdiff.regions.total_rows import amount_in
from pctdiff.regions.totals import heading_name, is_near, says_total, subject_of
from pctdiff.values.cells import is_blank
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx.model import UNCACHED, Value

Amounts: TypeAlias = tuple[float, ...]  # one for each compared column

_TITLE_ROWS = 2  # a heading may stand this far above the header
_MOST_TOTALS_TRIED = 200  # as the end of one section, or as the start of one sum


class Heading(NamedTuple):
    position: int
    column: int
    text: str


class Outline:
    """An outline is a table seen as lines, the headings over them, and their totals."""

    def __init__(self, region: Region, values: Sequence[int]) -> None:
        """`values` are the compared columns."""
        self.region = region
        self._values = list(dict.fromkeys(values))
        self.totals: Sequence[int] = region.totals
        self._totals = set(self.totals)
        others = sorted(region.extent.data_columns.difference(values))
        self.label_columns = [column for column in others if column < min(values)] or others
        region.scan.require(self.label_columns)

    @cached_property
    def lines(self) -> list[int]:
        """Returns the positions of the rows that hold a value and are no total, filtered or not."""
        scan = self.region.scan
        rows = self.region.each_position(RowKind.DATA, RowKind.FILTERED)
        return [row for row in rows if row not in self._totals and not scan.look_empty(row, self._values)]

    @cached_property
    def headings(self) -> list[Heading]:
        """Returns the labels of the rows that hold no value, of the header, and of the titles over it."""
        scan, span = self.region.scan, self.region.span
        first = scan.position(scan.row_numbers[span.start] - _TITLE_ROWS)
        with_values = {*self.lines, *self.totals}
        headings = []
        for position in range(first, span.stop):
            is_title = position >= span.start or scan.look_empty(position, self._values)
            if is_title and position not in with_values:
                headings += [Heading(position, *named) for named in self.labels(position).items()]
        return headings

    @cached_property
    def section_headings(self) -> list[Heading]:
        """Returns the headings under the header that have lines."""
        header = self.region.header or 0
        below = [own for own in self.headings if self.region.scan.row_numbers[own.position] > header]
        return [heading for heading in below if self.lines_in(self.section(heading))]

    def labels(self, position: int) -> dict[int, str]:
        """Returns what names a row, by column."""
        cells = {column: self.region.scan.columns[column][position] for column in self.label_columns}
        return {column: label(cell) for column, cell in cells.items() if label(cell)}

    def name(self, position: int) -> str:
        """Returns a row's labels as one text, or else its number."""
        return " ".join(self.labels(position).values()) or f"row {self.region.scan.row_numbers[position]}"

    def is_ratio(self, position: int) -> bool:
        """Returns whether a line is a percentage of the total right above it, and so in no sum."""
        return position - 1 in self._totals and is_ratio(
            self.amounts(position), self.labels(position).values()
        )

    def lines_in(self, rows: range) -> list[int]:
        return self.lines[bisect_left(self.lines, rows.start) : bisect_left(self.lines, rows.stop)]

    def section(self, heading: Heading) -> range:
        """Returns the positions under a heading, with its total if it has one."""
        start = heading.position + 1
        first = bisect_left(self.totals, start)
        totals = self.totals[first : first + _MOST_TOTALS_TRIED]
        total = self._total_that_names(heading, totals)
        if total is None:
            sums = [total for total in totals if self.is_sum(total, range(start, total))]
            total = max(sums, default=None)
        return range(start, self._end_of_lines(start) if total is None else total + 1)

    def lines_under_label(self, position: int, column: int) -> range:
        """Returns the rows that a line's label also speaks for, as when it is merged down or is their sum."""
        rows = range(position + 1, self._next_break(position))
        lines = self.lines_in(rows)
        cells = self.region.scan.columns[column]
        unlabelled = list(takewhile(lambda line: is_blank(cells[line]), lines))
        if unlabelled:
            return range(rows.start, unlabelled[-1] + 1)
        for line in lines[1:_MOST_TOTALS_TRIED]:
            if self.is_sum(position, range(rows.start, line + 1)):
                return range(rows.start, line + 1)
        return range(0)

    def summed_by(self, total: int) -> range | None:
        """Returns the rows right above a total of whose lines it is the plain sum, if there are such."""
        index = bisect_left(self._breaks, total)
        starts = reversed(self._breaks[max(0, index - _MOST_TOTALS_TRIED) : index])
        above = bisect_left(self.lines, total)
        nearest_lines = reversed(self.lines[max(0, above - _MOST_TOTALS_TRIED) : above])
        for start in (*starts, self.region.span.start, *nearest_lines):
            if self.is_sum(total, range(start, total)):
                return range(start, total)
        return None

    def is_sum(self, total: int, rows: range) -> bool:
        """Returns whether a row's values are the sums of the lines in these rows, and not all zero."""
        count = len(self.lines_in(rows))
        return bool(count) and agree(self.amounts(total), self.sums(rows), count)

    def sums(self, rows: range) -> Amounts:
        """Returns the sums of the lines in these rows."""
        first, stop = bisect_left(self.lines, rows.start), bisect_left(self.lines, rows.stop)
        return tuple(running[stop] - running[first] for running in self._running_sums)

    def amounts(self, position: int) -> Amounts:
        """Returns a row's values, with 0 for what is no number."""
        return tuple(self._number(self.region.scan.columns[column][position]) for column in self._values)

    def is_uncalculated(self, position: int) -> bool:
        """Returns whether a row's values are formulas with no stored result."""
        return any(self.region.scan.columns[column][position] is UNCACHED for column in self._values)

    @cached_property
    def _running_sums(self) -> list[list[float]]:
        columns = [self.region.scan.columns[column] for column in self._values]
        return [
            list(accumulate((self._number(cells[line]) for line in self.lines), initial=0.0))
            for cells in columns
        ]

    @cached_property
    def _breaks(self) -> list[int]:
        """Returns the positions of the headings and the totals."""
        return sorted({*self.totals, *(heading.position for heading in self.headings)})

    @cached_property
    def _style(self) -> DecimalStyle:
        return decimal_style(self.region, self._values, None)

    def _number(self, cell: Value) -> float:
        return amount_in(cell, lambda: self._style)

    def _total_that_names(self, heading: Heading, totals: Sequence[int]) -> int | None:
        name = heading_name(heading.text)
        for total in totals:
            if any(says_total(text) and subject_of(text) == name for text in self.labels(total).values()):
                return total
        return None

    def _end_of_lines(self, start: int) -> int:
        """Returns the position after the unbroken lines that come first from `start` on."""
        first = bisect_left(self.lines, start)
        if first == len(self.lines):
            return start
        numbers = self.region.scan.row_numbers
        lines = self.lines_in(range(start, self._next_break(self.lines[first])))
        for line, following in pairwise(lines):
            # A profit that does not add up is taken for a line, but is in no section.
            if numbers[following] > numbers[line] + 1 or names_profit(self.name(following)):
                return line + 1
        return lines[-1] + 1

    def _next_break(self, position: int) -> int:
        """Returns the position of the first heading or total after a row, or else the table's end."""
        index = bisect_right(self._breaks, position)
        return self._breaks[index] if index < len(self._breaks) else self.region.span.stop


def agree(amounts: Amounts, sums: Amounts, count: int) -> bool:
    """Returns whether amounts that are not all zero are these sums of so many lines, but for rounding."""
    return any(amounts) and all(is_near(a, b, count) for a, b in zip(amounts, sums, strict=True))
