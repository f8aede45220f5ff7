"""Chooses the columns by which the rows of two sides find each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column

_MOST_CANDIDATES = 25
_MOST_KEYS = 6
_COST_OF_A_LOST_ROW = 2  # against that of a row which shares its key


class Bucket(NamedTuple):
    """A bucket holds the offsets of the rows that have one key, on each side."""

    first: list[int]
    second: list[int]


class Keyed(NamedTuple):
    """These are some key columns, with the rows that have a partner by them."""

    keys: list[Column]
    buckets: list[Bucket]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Returns the rows whose key stands once on each side."""
        return [(first[0], second[0]) for first, second in self.buckets if len(first) == len(second) == 1]

    @property
    def repeats(self) -> int:
        """Returns how many rows have the key of an earlier row of their side."""
        return sum(len(first) + len(second) - 2 for first, second in self.buckets)

    @property
    def second_rows(self) -> int:
        """Returns how many rows of the second side have a partner."""
        return sum(len(second) for _, second in self.buckets)

    def by(self, column: Column) -> "Keyed":
        """Returns the rows as they pair with one more key."""
        buckets = []
        for bucket in self.buckets:
            first = rows_by_key(column, bucket.first)
            second = rows_by_key(column, bucket.second)
            buckets += [Bucket(first[key], rows) for key, rows in second.items() if key in first]
        return Keyed([*self.keys, column], buckets)


def rows_by_key(column: Column, offsets: Sequence[int]) -> Mapping[str, list[int]]:
    """Returns these rows by what they hold in a column."""
    rows = defaultdict(list)
    for offset in offsets:
        rows[column.keys[offset]].append(offset)
    return rows


def with_keys(buckets: list[Bucket], labels: Sequence[Column]) -> Keyed:
    """Returns the fewest keys that leave each row one partner, as far as any do.

    A column that differs between partners, as a lab's own number does, loses rows and is no key.
    """
    keyed = Keyed([], buckets)
    candidates = list(labels[:_MOST_CANDIDATES])
    # Rows further down may have other analytes, even if these have only one.
    analyte = next(
        (label for label in candidates if label.says(hints.ANALYTE) and not label.is_numeric), None
    )
    if analyte and _keeps_most(keyed, keyed.by(analyte)):
        keyed = keyed.by(analyte)

    while keyed.repeats and len(keyed.keys) < _MOST_KEYS:
        attempts = [keyed.by(label) for label in candidates if label not in keyed.keys]
        better = [attempt for attempt in attempts if _keeps_most(keyed, attempt)]
        better = [attempt for attempt in better if attempt.repeats < keyed.repeats]
        if not better:
            break
        keyed = min(better, key=_cost)
    return keyed._replace(keys=sorted(keyed.keys, key=lambda column: column.number))


def _keeps_most(before: Keyed, after: Keyed) -> bool:
    return 3 * after.second_rows >= 2 * before.second_rows


def _cost(keyed: Keyed) -> int:
    return keyed.repeats - _COST_OF_A_LOST_ROW * keyed.second_rows
