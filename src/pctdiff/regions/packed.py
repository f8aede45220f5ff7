"""Lists as long as a sheet, kept without an object for each row."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from typing import TypeAlias, cast, overload

from pctdiff.xlsx.model import DateSerial, Value

_FEWEST_TO_PACK = 64
_FEW_KINDS = 32  # a search for each is then quicker than a look at every row
_BETWEEN = "\0"
_MOST_DISTINCT = 256  # a byte tells them apart


class _Same:
    def __init__(self, value: Value) -> None:
        self.distinct = [value]

    def __getitem__(self, part: slice[int, int, None]) -> list[Value]:
        return self.distinct * (part.stop - part.start)


class _Repeated:
    def __init__(self, indexes: bytes, distinct: list[Value]) -> None:
        self._indexes, self.distinct = indexes, distinct

    def __getitem__(self, part: slice) -> list[Value]:
        return list(map(self.distinct.__getitem__, self._indexes[part]))


class _Texts:
    def __init__(self, texts: list[str]) -> None:
        self._joined = _BETWEEN.join(texts)
        self._lengths = array("I", accumulate(map(len, texts), initial=0))  # of the texts before each

    def __getitem__(self, part: slice[int, int, None]) -> list[Value]:
        start, stop = self._lengths[part.start] + part.start, self._lengths[part.stop] + part.stop
        return cast(list[Value], self._joined[start : stop - 1].split(_BETWEEN))


class _Dates:
    def __init__(self, dates: list[DateSerial]) -> None:
        self._serials = array("d", [date.serial for date in dates])

    def __getitem__(self, part: slice) -> list[Value]:
        return list(map(DateSerial, self._serials[part]))


_Block: TypeAlias = list[Value] | _Same | _Repeated | _Texts | _Dates


class PackedValues(Sequence[Value]):
    def __init__(self) -> None:
        self._blocks: list[_Block] = []
        self._edges = [0]

    def extend(self, values: list[Value]) -> None:
        if values:
            self._blocks.append(_packed(values))
            self._edges.append(len(self) + len(values))

    def between(self, start: int, stop: int) -> list[Value]:
        found: list[Value] = []
        block, stop = bisect_right(self._edges, start) - 1, min(stop, len(self))
        while start < stop:
            first, end = self._edges[block : block + 2]
            found += self._blocks[block][start - first : min(stop, end) - first]
            block, start = block + 1, end
        return found

    def __len__(self) -> int:
        return self._edges[-1]

    def __contains__(self, value: object) -> bool:
        sizes = (stop - start for start, stop in pairwise(self._edges))
        blocks = zip(self._blocks, sizes, strict=True)
        return any(
            value in (x.distinct if isinstance(x, _Same | _Repeated) else x[0:size]) for x, size in blocks
        )

    def __iter__(self) -> Iterator[Value]:
        return chain.from_iterable(self.between(start, stop) for start, stop in pairwise(self._edges))

    @overload
    def __getitem__(self, index: int) -> Value: ...

    @overload
    def __getitem__(self, index: slice) -> list[Value]: ...

    def __getitem__(self, index: int | slice) -> Value | list[Value]:
        if isinstance(index, slice):
            return list(self)[index]
        index = range(len(self))[index]
        block = bisect_right(self._edges, index) - 1
        offset = index - self._edges[block]
        return self._blocks[block][offset : offset + 1][0]

    def __setitem__(self, index: int, value: Value) -> None:
        block = bisect_right(self._edges, index) - 1
        start, stop = self._edges[block : block + 2]
        if not isinstance(values := self._blocks[block], list):
            values = self._blocks[block] = self.between(start, stop)
        values[index - start] = value


class FilledColumns(Sequence[frozenset[int]]):
    """For each row, the columns that hold something. Few rows differ."""

    def __init__(self) -> None:
        self.distinct: list[frozenset[int]] = []
        self._known: dict[frozenset[int], int] = {}
        self._indexes = array("B")

    def extend(self, rows: Sequence[frozenset[int]]) -> None:
        is_even = bool(rows) and rows[0] is rows[-1] and rows.count(rows[0]) == len(rows)
        for columns in [x for x in (rows[:1] if is_even else dict.fromkeys(rows)) if x not in self._known]:
            self._known[columns] = len(self.distinct)
            self.distinct.append(columns)
        indexes = [self._known[rows[0]]] * len(rows) if is_even else list(map(self._known.__getitem__, rows))
        self._indexes = extended(self._indexes, indexes)

    def counts(self, start: int, stop: int) -> dict[frozenset[int], int]:
        """How many of these rows there are of each kind."""
        indexes = self._indexes[start:stop]
        if len(self.distinct) > _FEW_KINDS:
            return {self.distinct[index]: count for index, count in Counter(indexes).items()}
        found = zip(self.distinct, map(indexes.tobytes().count, range(_FEW_KINDS)), strict=False)
        return {columns: count for columns, count in found if count}

    def __len__(self) -> int:
        return len(self._indexes)

    def __iter__(self) -> Iterator[frozenset[int]]:
        return map(self.distinct.__getitem__, self._indexes)

    @overload
    def __getitem__(self, index: int) -> frozenset[int]: ...

    @overload
    def __getitem__(self, index: slice) -> list[frozenset[int]]: ...

    def __getitem__(self, index: int | slice) -> frozenset[int] | list[frozenset[int]]:
        if isinstance(index, slice):
            return list(map(self.distinct.__getitem__, self._indexes[index]))
        return self.distinct[self._indexes[index]]


def extended(packed: array[int], numbers: Sequence[int]) -> array[int]:
    """An array of bytes, until a number needs more."""
    if packed.typecode == "B":
        with suppress(ValueError):
            packed.frombytes(bytearray(list(numbers)))
            return packed
        packed = array("I", packed)
    packed.extend(array("I", numbers))
    return packed


def _packed(values: list[Value]) -> _Block:
    if len(values) < _FEWEST_TO_PACK:
        return list(values)
    if values[-1] is values[0] and values.count(values[0]) == len(values):
        return _Same(values[0])
    if type(values[0]) is DateSerial and set(map(type, values)) == {DateSerial}:
        return _Dates(cast(list[DateSerial], values))
    distinct = list(dict.fromkeys(values))
    if len(distinct) <= _MOST_DISTINCT:
        indexes = {value: index for index, value in enumerate(distinct)}
        return _Repeated(bytes(map(indexes.__getitem__, values)), distinct)
    with suppress(TypeError):  # unless all are text
        if _BETWEEN not in "".join(texts := cast(list[str], values)):
            return _Texts(texts)
    return list(values)
