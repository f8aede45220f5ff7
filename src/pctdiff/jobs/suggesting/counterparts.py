"""Finds the columns of two tables that answer to each other: their keys, and their values."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column
from pctdiff.jobs.suggesting.roles import Role
from pctdiff.jobs.suggesting.row_keys import Bucket, Keyed, with_keys
from pctdiff.jobs.suggesting.table import Table

_MOST_LABELS = 12

Counterparts: TypeAlias = tuple[Column, Column]  # in the old table, and in the new


class Matching(NamedTuple):
    """A matching has the keys and values of two tables, and the numbers of the rows that they pair."""

    keys: list[Counterparts]
    values: list[Counterparts]
    numbers: list[tuple[float, float]]
    names_each_row: bool

    @property
    def is_mostly_unchanged(self) -> bool:
        return 2 * sum(old == new for old, new in self.numbers) > len(self.numbers)


def matching_of(old: Table, new: Table) -> Matching | None:
    """Returns how the rows of two tables find each other, and what they compare, if both can be told."""
    values = values_of(old, new)
    labels = _labels_of(old, new)
    if not values or not labels:
        return None

    # With one table under the other, keys are chosen as for the two sides of one table.
    stacked = {in_old.above(in_new): (in_old, in_new) for in_old, in_new in labels}
    old_rows, new_rows = (len(column.cells) for column in labels[0])
    every_row = [Bucket(list(range(old_rows)), list(range(old_rows, old_rows + new_rows)))]
    lone_key = next((key for key, both in stacked.items() if all(map(_names_each_row, both))), None)
    keyed = with_keys(every_row, list(stacked))
    by_one_key = Keyed([], every_row).by(lone_key or next(iter(stacked)))
    if not keyed.keys or (lone_key and by_one_key.repeats <= keyed.repeats):
        keyed = by_one_key

    numbers = []
    for in_old, in_new in values:
        both = in_old.above(in_new).numbers
        numbers += [(both[a], both[b]) for a, b in keyed.pairs if a in both and b in both]
    keys = [stacked[key] for key in keyed.keys]
    return Matching(keys, values, numbers, names_each_row=bool(lone_key) or not keyed.repeats)


def values_of(old: Table, new: Table) -> list[Counterparts]:
    """Returns the values that both tables head alike, or else the only one of each, or else quantities."""
    values = _headed_alike(old.values, new.values)
    if not values and len(old.values) == len(new.values) == 1:
        return [(old.values[0], new.values[0])]
    results = [both for both in values if both[1].says(hints.RESULT | hints.AMOUNT | hints.MONEY)]
    if len(results) == 1:
        return results
    return values or _headed_alike(old.having(Role.CIRCUMSTANCE), new.having(Role.CIRCUMSTANCE))


def same_key(table: Table, key: Column) -> Column | None:
    """Returns the column of another table that has the most of these keys, if that is half of either."""

    def shared(label: Column) -> int:
        return len(label.spellings.keys() & key.spellings.keys())

    best = max((label for label in table.labels[:_MOST_LABELS] if label.name), key=shared, default=None)
    if best and shared(best) and 2 * shared(best) >= min(len(best.spellings), len(key.spellings)):
        return best
    return None


def have_the_same_headers(old: Table, new: Table) -> bool:
    """Returns whether most columns of each table are in the other, as in two versions of one."""
    return 2 * len(_headed_alike(old.columns, new.columns)) > max(len(old.columns), len(new.columns))


def _labels_of(old: Table, new: Table) -> list[Counterparts]:
    """Returns the labels that hold the same keys, or else those that are headed alike.

    Line numbers come only where there is no other label, since they agree however the rows were sorted.
    """
    own = [label for label in new.labels[:_MOST_LABELS] if label.name]
    own = [label for label in own if not _numbers_the_lines(label)] or own
    by_contents = [(other, label) for label in own if (other := same_key(old, label))]
    # Two long lists in different orders may share no key in their first rows.
    return by_contents or _headed_alike(old.labels, own)


def _headed_alike(old: Sequence[Column], new: Sequence[Column]) -> list[Counterparts]:
    by_name = {column.name.casefold(): column for column in old if column.name}
    return [(by_name[column.name.casefold()], column) for column in new if column.name.casefold() in by_name]


def _numbers_the_lines(label: Column) -> bool:
    return list(label.numbers.values()) == list(range(1, len(label.filled) + 1))


def _names_each_row(label: Column) -> bool:
    """Returns whether nearly every row has a key of its own in a column."""
    return len(label.spellings) > 1 and 4 * len(label.spellings) >= 3 * len(label.cells)
