"""Keeps lists as long as a sheet without an object for each row.

Values are stored in blocks, one for each batch of rows, and each block takes the form that suits it:

    Block       Holds                          Bytes a cell     In a plain list
    _Repeated   up to 256 distinct values      1                8
    _Dates      dates, as their serials        8                about 110
    _Texts      texts, joined into one         4 + its length   about 60 + its length
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias, cast, overload

from pctdiff.values.uniform import are_all, distinct, for_each_row, is_uniform
from pctdiff.xlsx.model import DateSerial, Value

_FEWEST_TO_PACK = 64
_SEPARATOR = "\0"
_BYTE_VALUES = 256

SmallNumbers: TypeAlias = "bytearray | array[int]"


class _Repeated:
    """Values of which few differ, each stored as its index among those."""

    def __init__(self, values: list[Value], each_once: list[Value]) -> None:
        self.distinct = each_once
        index_of = {value: index for index, value in enumerate(each_once)}
        self._indexes = bytes(map(index_of.__getitem__, values) if len(each_once) > 1 else len(values))

    def __getitem__(self, part: slice) -> list[Value]:
        each_once = self.distinct
        if len(each_once) == 1:
            return each_once * len(self._indexes[part])
        return [each_once[index] for index in self._indexes[part]]


class _Texts:
    """Texts that are stored as one, with a separator between them."""

    def __init__(self, texts: list[str]) -> None:
        self._joined = _SEPARATOR.join(texts)
        self._lengths_before = array("I", accumulate(map(len, texts), initial=0))

    def __getitem__(self, part: slice[int, int, None]) -> list[Value]:
        start = self._start_of(part.start)
        end = self._start_of(part.stop) - len(_SEPARATOR)
        return cast(list[Value], self._joined[start:end].split(_SEPARATOR))

    def _start_of(self, index: int) -> int:
        return self._lengths_before[index] + index * len(_SEPARATOR)


class _Dates:
    """Dates that are stored as their serial numbers."""

    def __init__(self, dates: list[DateSerial]) -> None:
        self._serials = array("d", [date.serial for date in dates])

    def __getitem__(self, part: slice) -> list[Value]:
        return [DateSerial(serial) for serial in self._serials[part]]


_Block: TypeAlias = list[Value] | _Repeated | _Texts | _Dates


def _packed(values: list[Value]) -> _Block:
    """Returns the values in the block that suits them."""
    if len(values) < _FEWEST_TO_PACK:
        return list(values)
    if type(values[0]) is DateSerial and are_all(DateSerial, values):
        return _Dates(cast(list[DateSerial], values))
    each_once = distinct(values)
    if len(each_once) <= _BYTE_VALUES:
        return _Repeated(values, each_once)
    if are_all(str, each_once):
        texts = cast(list[str], values)
        if _SEPARATOR not in "".join(texts):
            return _Texts(texts)
    return list(values)


class PackedValues(Sequence[Value]):
    """This list of values other than numbers grows by whole blocks."""

    def __init__(self) -> None:
        self._blocks: list[_Block] = []
        self._edges = [0]  # the index at which each block starts, and then the length

    def extend(self, values: list[Value]) -> None:
        """Adds the values as one block."""
        if values:
            self._blocks.append(_packed(values))
            self._edges.append(len(self) + len(values))

    def between(self, start: int, stop: int) -> list[Value]:
        """Returns the values from `start` up to `stop`, and unpacks no others."""
        values: list[Value] = []
        stop = min(stop, len(self))
        block = self._block_at(start)
        while start < stop:
            block_start, block_stop = self._edges[block : block + 2]
            values += self._blocks[block][start - block_start : min(stop, block_stop) - block_start]
            start = block_stop
            block += 1
        return values

    def _block_at(self, index: int) -> int:
        return bisect_right(self._edges, index) - 1

    def __len__(self) -> int:
        return self._edges[-1]

    def __contains__(self, value: object) -> bool:
        for block, (start, stop) in zip(self._blocks, pairwise(self._edges), strict=True):
            if isinstance(block, _Dates) and not isinstance(value, DateSerial):
                continue
            held = block.distinct if isinstance(block, _Repeated) else self.between(start, stop)
            if value in held:
                return True
        return False

    def __iter__(self) -> Iterator[Value]:
        for start, stop in pairwise(self._edges):
            yield from self.between(start, stop)

    @overload
    def __getitem__(self, index: int) -> Value: ...

    @overload
    def __getitem__(self, index: slice) -> list[Value]: ...

    def __getitem__(self, index: int | slice) -> Value | list[Value]:
        if isinstance(index, slice):
            return list(self)[index]
        index = range(len(self))[index]  # which counts from the end, and raises IndexError, as a list does
        block = self._block_at(index)
        offset = index - self._edges[block]
        return self._blocks[block][offset : offset + 1][0]

    def __setitem__(self, index: int, value: Value) -> None:
        """Replaces one value. Its block stays unpacked from then on."""
        block = self._block_at(index)
        start, stop = self._edges[block : block + 2]
        values = self._blocks[block]
        if not isinstance(values, list):
            values = self.between(start, stop)
            self._blocks[block] = values
        values[index - start] = value


class FilledColumns(Sequence[frozenset[int]]):
    """Says which columns hold something in each row. Few rows differ, so each keeps only an index."""

    def __init__(self) -> None:
        self.distinct: list[frozenset[int]] = []
        self._index_of: dict[frozenset[int], int] = {}
        self._indexes: SmallNumbers = bytearray()

    def extend(self, rows: Sequence[frozenset[int]]) -> None:
        """Adds the filled columns of some more rows."""
        index_of = self._index_of
        for columns in distinct(rows):
            if columns not in index_of:
                index_of[columns] = len(self.distinct)
                self.distinct.append(columns)
        self._indexes = extended(self._indexes, for_each_row(index_of.__getitem__, rows))

    def counts(self, start: int, stop: int) -> dict[frozenset[int], int]:
        """Returns how many of the rows between two positions have each set of filled columns."""
        indexes = self._indexes[start:stop]
        counts = {indexes[0]: len(indexes)} if indexes and is_uniform(indexes) else Counter(indexes)
        return {self.distinct[index]: count for index, count in counts.items()}

    def __len__(self) -> int:
        return len(self._indexes)

    def __iter__(self) -> Iterator[frozenset[int]]:
        return (self.distinct[index] for index in self._indexes)

    @overload
    def __getitem__(self, index: int) -> frozenset[int]: ...

    @overload
    def __getitem__(self, index: slice) -> list[frozenset[int]]: ...

    def __getitem__(self, index: int | slice) -> frozenset[int] | list[frozenset[int]]:
        if isinstance(index, slice):
            return [self.distinct[each] for each in self._indexes[index]]
        return self.distinct[self._indexes[index]]


def extended(packed: SmallNumbers, numbers: Sequence[int]) -> SmallNumbers:
    """Returns the array with the numbers added. An array of bytes is widened once a number needs more."""
    if isinstance(packed, bytearray):
        try:
            packed.extend(list(numbers))
            return packed
        except ValueError:
            packed = array("I", list(packed))
    packed.extend(array("I", numbers))  # made first, so that nothing is added if a number is too large
    return packed
