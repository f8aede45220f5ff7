"""Pairs rows by their keys. A row with no partner, or with several, is set aside with the reason."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import NamedTuple, TypeAlias

from pctdiff.regions.keys import key_text, key_texts
from pctdiff.regions.region import Region, RowKind

Key: TypeAlias = tuple[str, ...]
Keys: TypeAlias = Mapping[int, Key]  # by the row's position
Partners: TypeAlias = tuple[int | None, ...]  # a position for each side that has the row

NO_KEY, NO_PARTNER, SEVERAL = "no key", "no partner", "more than one row has this key"
OTHER_TYPE = "neither "
FILTERED_PARTNER = "no partner: its duplicate was filtered out"


class Unmatched(NamedTuple):
    side: int  # 0 for the first
    position: int
    reason: str


@dataclass
class Pairing:
    pairs: list[Partners] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)

    def add(self, sides: Sequence[Sequence[int]], in_order: bool) -> None:
        """Pairs the rows that each side has of one key, or sets them aside."""
        if not in_order and max(map(len, sides)) > 1:
            is_on_several_sides = sum(map(bool, sides)) > 1
            self.set_aside(sides, SEVERAL if is_on_several_sides else NO_PARTNER)
            return
        for row in zip_longest(*sides):
            if len(row) - row.count(None) > 1:
                self.pairs.append(row)
            else:
                self.set_aside(_as_sides(row), NO_PARTNER)

    def set_aside(self, sides: Iterable[Iterable[int]], reason: str) -> None:
        for side, positions in enumerate(sides):
            self.unmatched += (Unmatched(side, position, reason) for position in positions)


def _as_sides(row: Partners) -> list[list[int]]:
    return [[] if position is None else [position] for position in row]


def keys_of(region: Region, columns: Sequence[int], *kinds: RowKind) -> dict[int, Key]:
    """Returns the key of each row of these kinds, by its position."""
    texts = (key_texts(region.source.book, region.scan.columns[column], region.span) for column in columns)
    rows = zip(region.span, region.kinds, zip(*texts, strict=True), strict=True)
    wanted = set(map(int, kinds))
    return {position: key for position, kind, key in rows if kind in wanted}


def by_key(sides: Sequence[Keys], in_order: bool) -> Pairing:
    """Returns the pairs in the order in which their keys first appear."""
    last_rows = [dict(zip(keys.values(), keys, strict=True)) for keys in sides]
    repeated = _repeated(sides, last_rows)
    every_key = dict.fromkeys(chain.from_iterable(last_rows))
    each_side = [map(own.get, every_key) for own in last_rows]
    paired = Pairing()
    for key, row in zip(every_key, zip(*each_side, strict=True), strict=True):
        if not any(key):
            paired.set_aside(repeated.get(key) or _as_sides(row), NO_KEY)
        elif None in row or key in repeated:
            paired.add(repeated.get(key) or _as_sides(row), in_order)
        else:
            paired.pairs.append(row)
    return paired


def _repeated(sides: Sequence[Keys], last_rows: Sequence[Mapping[Key, int]]) -> dict[Key, list[list[int]]]:
    """Returns each side's rows of the keys that some side has twice."""
    groups: dict[Key, list[list[int]]] = {}
    for keys, last_row in zip(sides, last_rows, strict=True):
        if len(last_row) < len(keys):
            groups |= {
                key: [[] for _ in sides] for position, key in keys.items() if last_row[key] != position
            }
    if not groups:
        return groups
    for side, keys in enumerate(sides):
        for position, key in keys.items():
            if key in groups:
                groups[key][side].append(position)
    return groups


def by_type(rows: Keys, type_lists: Sequence[Sequence[str]], in_order: bool) -> Pairing:
    """Returns the pairs of rows whose keys end in their type, for each list of types that go together.

    A type may be in several lists. Its row lacks a partner only if no list gives it one.
    """
    pairs: dict[Partners, None] = {}
    left_over: dict[int, Unmatched] = {}
    for types in type_lists:
        sides = [
            {position: key[:-1] for position, key in rows.items() if key[-1] == wanted}
            for wanted in map(key_text, types)
        ]
        attempt = by_key(sides, in_order)
        pairs |= dict.fromkeys(attempt.pairs)
        for row in attempt.unmatched:
            if row.position not in left_over or row.reason != NO_PARTNER:
                left_over[row.position] = row
    in_a_pair = set(chain.from_iterable(pairs))
    paired = Pairing(list(pairs), [row for row in left_over.values() if row.position not in in_a_pair])
    reason = OTHER_TYPE + " nor ".join(dict.fromkeys(chain.from_iterable(type_lists)))
    paired.set_aside([sorted(rows.keys() - in_a_pair - left_over.keys())], reason)
    return paired
