"""Holds the first rows of a sheet's table column by column, and measures how well two columns agree."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cached_property
from itertools import islice, pairwise
from math import inf, log
from statistics import median_low

from pctdiff.jobs.suggesting.hints import words_in
from pctdiff.regions import headers
from pctdiff.regions.contents import Kind, contents_of
from pctdiff.regions.keys import key_text
from pctdiff.values import quantities
from pctdiff.values.dates import period_in
from pctdiff.xlsx.model import EMPTY, DateSerial, Row, Value

# Gaps, as `gap` gives them.
CLOSE = log(1.25)
ALIKE = log(1.5)
SAME_ORDER = log(2.5)

_ROWS_FOR_A_GAP = 30
_ROWS_TO_FOLLOW = 3


class Column:
    """A column has a header, and a cell in each of the rows."""

    def __init__(self, number: int, name: str, rows: Sequence[Row]) -> None:
        self.number = number
        self.name = name
        self.words = words_in(name)
        self._rows = rows
        self._gaps: dict[int, float] = {}

    def says(self, words: Set[str]) -> bool:
        """Returns whether the header has one of these words."""
        return not self.words.isdisjoint(words)

    @cached_property
    def names_a_period(self) -> bool:
        return any(period_in(self.name))

    @cached_property
    def kind(self) -> Kind:
        """Returns what a run would take it for, such as units or debit and credit."""
        return contents_of(Counter(self.cells), self.name).kind

    @cached_property
    def cells(self) -> list[Value]:
        return [row.get(self.number, EMPTY).value for row in self._rows]

    @cached_property
    def filled(self) -> list[Value]:
        return [cell for cell in self.cells if cell not in (None, "")]

    @cached_property
    def keys(self) -> list[str]:
        """Returns each row's cell as `match` compares keys."""
        texts = {cell: key_text(cell) for cell in set(self.cells)}
        return [texts[cell] for cell in self.cells]

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Returns how each key is typed, in the order of their first rows."""
        return {key: headers.label(cell) for key, cell in zip(self.keys, self.cells, strict=True) if key}

    @cached_property
    def quantity_rows(self) -> set[int]:
        """Returns the offsets of the rows that hold a number in any form, or a non-detect."""
        return {offset for offset, cell in enumerate(self.cells) if headers.is_quantity(cell)}

    @cached_property
    def numbers(self) -> dict[int, float]:
        """Returns the numbers by their rows' offsets. A non-detect is none."""
        numbers = {offset: _number_in(cell) for offset, cell in enumerate(self.cells)}
        return {offset: number for offset, number in numbers.items() if number is not None}

    @cached_property
    def is_numeric(self) -> bool:
        """Returns whether at least half the filled cells hold a quantity."""
        return bool(self.quantity_rows) and 2 * len(self.quantity_rows) >= len(self.filled)

    @cached_property
    def is_whole(self) -> bool:
        """Returns whether it holds numbers, and none has a fraction or a minus sign."""
        numbers = self.numbers.values()
        return bool(numbers) and all(number >= 0 and number.is_integer() for number in numbers)

    @property
    def holds_dates(self) -> bool:
        """Returns whether its first cell is a date."""
        first = self.filled[0]
        return isinstance(first, DateSerial) or (
            isinstance(first, str) and quantities.parse(first) == quantities.DATE
        )

    @property
    def style(self) -> int:
        """Returns the style of its first quantity."""
        return self._rows[min(self.quantity_rows)][self.number].style

    def above(self, other: "Column") -> "Column":
        """Returns this column with the cells of another table's column under its own."""
        cells = [row.get(column.number, EMPTY) for column in (self, other) for row in column._rows]
        return Column(self.number, self.name, [{self.number: cell} for cell in cells])

    def gap_to(self, other: "Column") -> float:
        """Returns the gap between two columns in the first rows in which both have a number."""
        if other.number not in self._gaps:
            self._gaps[other.number] = other._gaps[self.number] = gap(self._beside(other))
        return self._gaps[other.number]

    def follows(self, other: "Column") -> bool:
        """Returns whether two columns rise and fall together by more than they differ."""
        pairs = self._beside(other)
        if len(pairs) < _ROWS_TO_FOLLOW:
            return False
        between_rows = gap((a, b) for (a, _), (_, b) in pairwise(pairs))
        return 2 * self.gap_to(other) < between_rows

    def gap_between(self, row_pairs: Iterable[tuple[int, int]]) -> float:
        """Returns the gap between the numbers of paired rows."""
        numbers = self.numbers
        return gap((numbers[a], numbers[b]) for a, b in row_pairs if a in numbers and b in numbers)

    def repeats_within(self, groups: "Column") -> bool:
        """Returns whether rows with one label mostly have one number, as an analyte has one limit."""
        numbers_by_group = defaultdict(list)
        for offset, number in self.numbers.items():
            numbers_by_group[groups.keys[offset]].append(number)
        later_rows = sum(len(numbers) - 1 for numbers in numbers_by_group.values())
        changes = sum(len(set(numbers)) - 1 for numbers in numbers_by_group.values())
        # A diluted sample has a higher limit.
        return later_rows >= 2 and 4 * changes <= later_rows

    def _beside(self, other: "Column") -> list[tuple[float, float]]:
        """Returns both columns' numbers in the first rows in which each has one."""
        shared = (offset for offset in self.numbers if offset in other.numbers)
        return [(self.numbers[offset], other.numbers[offset]) for offset in islice(shared, _ROWS_FOR_A_GAP)]


def columns_of(rows: Sequence[Row], names: dict[int, str], left_out: Collection[int]) -> list[Column]:
    """Returns the columns that hold something in these rows, from the left."""
    in_use = {number for row in rows for number in row if number not in left_out}
    columns = [Column(number, names.get(number, ""), rows) for number in sorted(in_use)]
    return [column for column in columns if column.filled]


def gap(pairs: Iterable[tuple[float, float]]) -> float:
    """Returns the median of |ln(a / b)|: 0 where pairs are equal, and infinity where none can tell."""
    logs = [abs(log(abs(a)) - log(abs(b))) for a, b in pairs if a and b]
    return median_low(logs) if logs else inf


def _number_in(cell: Value) -> float | None:
    if type(cell) is float:
        return cell
    if isinstance(cell, str):
        quantity = quantities.parse(cell)
        if isinstance(quantity, quantities.Quantity):
            return quantity.with_comma if quantity.with_point is None else quantity.with_point
    return None
