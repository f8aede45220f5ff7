"""Reads the table of a sheet as far as a suggestion needs it."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import PurePath
from statistics import median

from pctdiff.errors import ignoring
from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column, columns_of
from pctdiff.jobs.suggesting.links import link_in
from pctdiff.jobs.suggesting.roles import Role, roles_of
from pctdiff.jobs.suggesting.sections import Section, is_data, sections_in
from pctdiff.jobs.suggestions import Options, can_be_pasted
from pctdiff.regions import headers
from pctdiff.regions.choices import Names, named, spelling
from pctdiff.regions.top_rows import TopRows, whole_column
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Row, Sheet

# A long table may have its first duplicate, its second period or its costs far down.
_OF_A_LONG_TABLE = (
    hints.OF_A_LAB | hints.ACCOUNT | hints.BUDGET | {"parent", "scenario", "supplier", "vendor"}
)
_MOST_ROWS = 5000
_MOST_CELLS = 100_000
_CURRENCY = re.compile("[$£€¥₹]")
_LOCALE = re.compile(r"\[\$-[^\]]*\]")
_SMALLEST_BARE_LIMIT = (
    5  # under a header that does not say "percent", a smaller one may be in the data's unit
)
_LARGEST_LIMIT = 100


class Table:
    """A table has the columns of a sheet that the user made and sees, each with its role."""

    def __init__(self, source: Source, sheet: Sheet, top: TopRows, ours: Collection[int]) -> None:
        """`ours` are the columns of earlier runs."""
        self.file_name = PurePath(source.name or "").name
        self.sheet = sheet
        self.top = top
        self._ours = ours
        self._book = source.book
        left_out = {*ours, *sheet.hidden_columns()}
        self._rows, self.is_read_in_full = _first_rows(sheet, top)
        self.columns = columns_of(
            [row for row in self._rows if is_data(row)], top.names(top.header), left_out
        )
        self.link = link_in(self.columns)
        identifiers = [self.link.ids, self.link.parents] if self.link else []
        self.roles = roles_of(self.columns, [column for column in identifiers if column])
        self.values = self.having(Role.VALUE)
        self.labels = self.having(Role.LABEL)

    def having(self, role: Role) -> list[Column]:
        """Returns the columns of one role, from the left."""
        return [column for column in self.columns if self.roles[column] is role]

    @cached_property
    def sections(self) -> list[Section]:
        return sections_in(self._rows)

    @property
    def headings(self) -> list[str]:
        """Returns the headings of its outermost sections, each once."""
        return list(dict.fromkeys(section.name for section in self.sections if section.has_heading))

    @cached_property
    def is_of_a_lab(self) -> bool:
        """Returns whether it has samples or analytes, reporting limits, or non-detects."""
        if any(column.says(hints.OF_A_LAB) for column in self.labels):
            return True
        if any(column.says(hints.REPORTING_LIMIT | hints.DETECTION | {"rpd"}) for column in self.columns):
            return True
        return any(_has_nondetects(column) for column in self.values)

    @cached_property
    def lists_goods(self) -> bool:
        """Returns whether its rows are things that one buys."""
        return any(label.says(hints.GOODS) for label in self.labels) and not self.is_of_a_lab

    def holds_prices(self, column: Column) -> bool:
        """Returns whether a column's header, cells or format speak of money."""
        first = headers.label(column.cells[min(column.quantity_rows)])
        code = _LOCALE.sub("", self._book.number_format(column.style))
        return column.says(hints.MONEY) or bool(_CURRENCY.search(column.name + first + code))

    def has_percent_format(self, column: Column) -> bool:
        return "%" in self._book.number_format(column.style)

    @cached_property
    def limit(self) -> Options:
        """Returns the option for the one column that evidently holds percent limits, or none."""
        columns = [column for column in self.having(Role.LIMIT) if self._holds_percent_limits(column)]
        return {"limit": self.spec(columns[0])} if len(columns) == 1 else {}

    def spec(self, column: Column) -> str:
        """Returns a column's header if it can be pasted and names nothing else, and else its letter."""
        spec = spelling(self.top, self.top.header, column.number)
        # To `match`, = parts one file's column from the next.
        return spec if can_be_pasted(spec) and "=" not in spec else whole_column(column.number)

    def specs(self, columns: Sequence[Column]) -> list[str]:
        """Returns the headers if a run would find these very columns by them, and else letters."""
        specs = [self.spec(column) for column in columns]
        numbers = tuple(column.number for column in columns)
        with ignoring("no-column", "several-columns"):
            if self.top.find(specs).columns == numbers:
                return specs
        return [whole_column(number) for number in numbers]

    def named(self, spec: str) -> Names:
        """Returns the columns of a range or a pattern, as a run would."""
        return named(self._below_header, spec, self._ours)

    @cached_property
    def _below_header(self) -> TopRows:
        """Returns the top rows with their header settled, so that no name is looked for in the data."""
        return TopRows(self.top.rows, [self.top.header]) if self.top.header else self.top

    def _holds_percent_limits(self, column: Column) -> bool:
        numbers = column.numbers.values()
        if (
            not numbers
            or column.says(hints.BOUND | {"credit"})
            or min(numbers) <= 0
            or max(numbers) > _LARGEST_LIMIT
        ):
            return False
        first = headers.label(column.cells[min(column.quantity_rows)])
        if "%" in first or self.has_percent_format(column):
            return True
        if column.says(hints.PERCENT):
            return max(numbers) >= 1
        is_only_a_limit = column.words <= hints.LIMIT | {"qc", "control", "max"}
        return is_only_a_limit and column.is_whole and median(numbers) >= _SMALLEST_BARE_LIMIT


def _has_nondetects(column: Column) -> bool:
    return any(
        isinstance(column.cells[offset], str) for offset in column.quantity_rows - column.numbers.keys()
    )


def _first_rows(sheet: Sheet, top: TopRows) -> tuple[list[Row], bool]:
    """Returns the first rows below the header, and whether they are all."""
    rows = [row for number, row in top.rows.items() if number > (top.header or 0)]
    names = top.names(top.header).values()
    if len(top.rows) < headers.TOP_ROWS:
        return rows, True
    if not any(hints.words_in(name) & _OF_A_LONG_TABLE for name in names):
        return rows, False
    most = max(min(_MOST_ROWS, _MOST_CELLS // len(names)), len(rows))
    rows = list(islice(_rows_below(sheet, top.header or 0), most))
    return rows, len(rows) < most


def _rows_below(sheet: Sheet, header: int) -> Iterator[Row]:
    for batch in sheet.batches():
        for position, number in enumerate(batch.row_numbers):
            if number > header:
                yield headers.with_usual_dates(sheet, batch.row(position))
