"""Holds one column of a sheet in little memory."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import countOf
from typing import cast

from pctdiff.regions.packed import PackedValues, SmallNumbers, extended
from pctdiff.values.quantities import are_usual
from pctdiff.xlsx.digits import floats
from pctdiff.xlsx.model import Value

_RUN_ROWS = 4096


class Series:
    """A series has a column's values by position. Numbers stand in an array, and the other values are listed.

    Cells                    5    None    "1,234.50"    "TBD"
    numbers                  5    0       1234.5        0
    non_numeric                   1       2             3
    non_numeric_values            None    "1,234.50"    "TBD"
    odd_cells                     None                  "TBD"
    """

    def __init__(self) -> None:
        self.size = 0
        self.styles: SmallNumbers = bytearray()
        self.non_numeric_values = PackedValues()
        self._has_numbers = False
        self._numbers = array("d")
        self._positions = array("I")  # of the listed values; they take no room until there is a number
        self._is_odd = bytearray()  # for each listed value, once that was asked
        self._extremes: dict[range, list[float]] = {}

    @property
    def non_numeric(self) -> Sequence[int]:
        """Returns the positions of the cells that hold no number."""
        return self._positions if self._has_numbers else range(self.size)

    @property
    def numbers(self) -> array[float]:
        """Returns a number for each cell. Usual text, such as 1,234.50, is its number, and all else 0."""
        self._read_new_texts()
        return self._padded_numbers()

    def extremes(self, run: range) -> list[float]:
        """Returns the lowest and the highest of a run's `numbers` other than 0, if it has any."""
        if run not in self._extremes:
            numbers = list(filter(None, self.numbers[run.start : run.stop]))
            self._extremes[run] = [min(numbers), max(numbers)] if numbers else []
        return self._extremes[run]

    def extend(self, values: list[Value], styles: Sequence[int] = ()) -> None:
        """Adds the cells of some more rows."""
        self._extremes.clear()
        number_count = countOf(map(type, values), float)
        if number_count:
            self._add_with_numbers(values, are_all_numbers=number_count == len(values))
        else:
            if self._has_numbers:
                self._positions.extend(range(self.size, self.size + len(values)))
            self.non_numeric_values.extend(values)
        self.size += len(values)
        try:
            self.styles = extended(self.styles, styles)
        except OverflowError:  # no workbook has such a style
            self.styles = extended(self.styles, [0] * len(styles))

    def with_value(self, positions: Sequence[int], value: Value) -> Series:
        """Returns the series with one value at some ascending positions, and leaves this one as it is."""
        if not positions:
            return self
        changed = Series()
        for run in runs(range(self.size)):
            values = self.values(run.start, run.stop)
            for position in positions[bisect_left(positions, run.start) : bisect_left(positions, run.stop)]:
                values[position - run.start] = value
            changed.extend(values, self.styles[run.start : run.stop])
        return changed

    def __getitem__(self, position: int) -> Value:
        if not self._has_numbers:
            return self.non_numeric_values[position]
        index = bisect_left(self._positions, position)
        if index < len(self._positions) and self._positions[index] == position:
            return self.non_numeric_values[index]
        return self._numbers[position]

    def values(self, start: int, stop: int) -> list[Value]:
        """Returns the values between two positions."""
        listed = self._listed_between(start, stop)
        others = self.non_numeric_values.between(listed.start, listed.stop)
        if len(others) == min(stop, self.size) - start:
            return others
        values = cast(list[Value], self._padded_numbers()[start:stop].tolist())
        for position, value in zip(self.non_numeric[listed.start : listed.stop], others, strict=True):
            values[position - start] = value
        return values

    def non_numeric_in(self, start: int, stop: int) -> dict[int, Value]:
        """Returns the cells between two positions that hold no number, by offset from `start`."""
        listed = self._listed_between(start, stop)
        values = self.non_numeric_values.between(listed.start, listed.stop)
        if len(values) == stop - start:
            return dict(enumerate(values))
        offsets = [position - start for position in self.non_numeric[listed.start : listed.stop]]
        return dict(zip(offsets, values, strict=True))

    def odd_cells(self, start: int, stop: int) -> Iterator[tuple[int, Value]]:
        """Yields the cells that hold no number, not even as usual text, by offset from `start`."""
        self._read_new_texts()
        for run in runs(self._listed_between(start, stop)):
            is_odd = self._is_odd[run.start : run.stop]
            if True in is_odd:
                offsets = [position - start for position in self.non_numeric[run.start : run.stop]]
                values = self.non_numeric_values.between(run.start, run.stop)
                yield from compress(zip(offsets, values, strict=True), is_odd)

    def _listed_between(self, start: int, stop: int) -> range:
        """Returns the indexes, among the listed values, of those between two positions."""
        return range(bisect_left(self.non_numeric, start), bisect_left(self.non_numeric, stop))

    def _add_with_numbers(self, values: list[Value], *, are_all_numbers: bool) -> None:
        if not self._has_numbers:
            self._has_numbers = True
            self._positions.extend(range(self.size))
        numbers = cast(list[float], values.copy())
        if not are_all_numbers:
            offsets = [offset for offset, value in enumerate(values) if type(value) is not float]
            self._positions.extend([self.size + offset for offset in offsets])
            self.non_numeric_values.extend([values[offset] for offset in offsets])
            for offset in offsets:
                numbers[offset] = 0.0
        self._padded_numbers().fromlist(numbers)

    def _padded_numbers(self) -> array[float]:
        """Returns the array at its full length. A column of text takes no room in it until then."""
        missing = self.size - len(self._numbers)
        if missing:
            self._numbers.frombytes(bytes(missing * self._numbers.itemsize))
        return self._numbers

    def _read_new_texts(self) -> None:
        """Notes which of the newly listed values are odd, and puts the numbers of the others in the array."""
        for run in runs(range(len(self._is_odd), len(self.non_numeric_values))):
            cells = self.non_numeric_values.between(run.start, run.stop)
            usual = are_usual(cells)
            self._is_odd.extend([not is_usual for is_usual in usual])
            texts = cast(list[str], list(compress(cells, usual)))
            if texts:
                numbers = self._padded_numbers()
                positions = compress(self.non_numeric[run.start : run.stop], usual)
                for position, number in zip(positions, _numbers_in(texts), strict=True):
                    numbers[position] = number


def runs(positions: range) -> Iterator[range]:
    """Yields the positions in pieces that are short enough to unpack."""
    for start in range(0, len(positions), _RUN_ROWS):
        yield positions[start : start + _RUN_ROWS]


def _numbers_in(texts: list[str]) -> list[float]:
    """Reads texts such as 1,234.50, all in one call."""
    without_grouping = " ".join(texts).replace(",", "")
    return floats(without_grouping.replace(" ", ",").encode())
