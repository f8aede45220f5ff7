"""Pairs rows by their keys. A row with no partner, or with several, is set aside with the reason."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, zip_longest
from typing import NamedTuple, TypeAlias

from pctdiff.regions.keys import key_text, key_texts
from pctdiff.regions.region import Region, RowKind

Key: TypeAlias = tuple[str, ...]
Keys: TypeAlias = Mapping[int, Key]  # by the row's position
Partners: TypeAlias = tuple[int | None, ...]  # a position for each side that has the row

NO_KEY, NO_PARTNER, SEVERAL = "no key", "no partner", "more than one row has this key"
NO_PARENT, OTHER_TYPE = "no partner: its parent is not there", "neither "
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
        """The rows that each side has of one key."""
        if in_order or max(map(len, sides)) == 1:
            for row in zip_longest(*sides):
                if len(row) - row.count(None) > 1:
                    self.pairs.append(row)
                else:
                    self.set_aside([[] if x is None else [x] for x in row], NO_PARTNER)
        else:
            self.set_aside(sides, SEVERAL if sum(map(bool, sides)) > 1 else NO_PARTNER)

    def set_aside(self, sides: Iterable[Iterable[int]], reason: str) -> None:
        self.unmatched += (
            Unmatched(side, p, reason) for side, positions in enumerate(sides) for p in positions
        )


def keys_of(region: Region, columns: Sequence[int], *kinds: RowKind) -> dict[int, Key]:
    texts = (key_texts(region.source.book, region.scan.columns[column], region.span) for column in columns)
    rows = zip(region.span, zip(*texts, strict=True), strict=True)
    return dict(compress(rows, map(set(map(int, kinds)).__contains__, region.kinds)))


def by_key(sides: Sequence[Keys], in_order: bool) -> Pairing:
    """In the order in which the keys first appear."""
    last = [dict(zip(keys.values(), keys, strict=True)) for keys in sides]
    repeated = _repeated(sides, last)
    every, found = dict.fromkeys(chain.from_iterable(last)), Pairing()
    for key, row in zip(every, zip(*(map(own.get, every) for own in last), strict=True), strict=True):
        if None not in row and key not in repeated and any(key):
            found.pairs.append(row)
            continue
        rows = repeated.get(key) or [[] if position is None else [position] for position in row]
        if any(key):
            found.add(rows, in_order)
        else:
            found.set_aside(rows, NO_KEY)
    return found


def _repeated(sides: Sequence[Keys], last: Sequence[Mapping[Key, int]]) -> dict[Key, list[list[int]]]:
    """Each side's rows of the keys that some side has twice. `last` has each side's last row of a key."""
    groups: dict[Key, list[list[int]]] = {}
    for keys, own in zip(sides, last, strict=True):
        for position, key in keys.items() if len(own) < len(keys) else ():
            if own[key] != position and key not in groups:
                groups[key] = [[] for _ in sides]
    for side, keys in enumerate(sides) if groups else ():
        for position, key in keys.items():
            if key in groups:
                groups[key][side].append(position)
    return groups


def by_type(rows: Keys, types: Sequence[str], in_order: bool) -> Pairing:
    """The last part of each key is the row's type."""
    sides = [{p: key[:-1] for p, key in rows.items() if key[-1] == wanted} for wanted in map(key_text, types)]
    found = by_key(sides, in_order)
    found.set_aside([sorted(set(rows).difference(*sides))], OTHER_TYPE + " nor ".join(types))
    return found


def with_parents(rows: Keys, suffixes: Iterable[str]) -> Keys:
    """Each key ends in an ID, and gains that of its parent: MW-1 for MW-1-DUP, with or without the dash."""
    endings, ids = (
        sorted(filter(None, map(key_text, suffixes)), key=len, reverse=True),
        {x[-1] for x in rows.values()},
    )

    def parent(own: str) -> str:
        rest = next((own.removesuffix(ending) for ending in endings if own.endswith(ending)), "")
        return rest if rest in ids else rest.rstrip(" -_./")

    return {position: (*key, parent(key[-1])) for position, key in rows.items()}


def by_parent(rows: Keys, picked: Collection[int], in_order: bool) -> Pairing:
    """Each key ends in the row's own ID and its parent's. Only `picked` rows are duplicates or left over."""
    by_id: dict[Key, list[int]] = defaultdict(list)
    duplicates: dict[tuple[Key, str], list[int]] = defaultdict(list)
    for position, (*rest, own, parent) in rows.items():
        if own:
            by_id[own, *rest].append(position)
        if parent not in ("", own) and position in picked:
            duplicates[(parent, *rest), own].append(position)
    found, last_of = Pairing(), dict(duplicates.keys())
    for (parent_key, own), positions in duplicates.items():
        # Where many rows have the parent's ID, one of its duplicates is enough to set them all aside.
        most = None if own == last_of[parent_key] else len(positions) + 1
        found.add([by_id.get(parent_key, [])[:most], positions], in_order)
    parents, children = ({pair[side] for pair in found.pairs} for side in (0, 1))
    aside = {
        x.position: x._replace(reason=NO_PARENT) if x.side and x.reason == NO_PARTNER else x
        for x in found.unmatched
    }
    aside = {
        position: row for position, row in aside.items() if row.side or position not in parents | children
    }
    # In a chain, a row is a duplicate and also has one. Which two were meant is not guessed.
    links = parents & (children | {position for position, row in aside.items() if row.side})
    for position in (p for pair in found.pairs if not links.isdisjoint(pair) for p in pair if p is not None):
        aside[position] = Unmatched(1, position, "part of a chain of duplicates")
    pairs = [pair for pair in found.pairs if links.isdisjoint(pair)]
    paired = {position for pair in pairs for position in pair}
    of_others = {(key[-1], *key[:-2]) for position, key in rows.items() if position not in picked}
    for position in set(picked) - aside.keys():
        *rest, own, _ = rows[position]
        reason = FILTERED_PARTNER if (own, *rest) in of_others else NO_PARTNER
        aside[position] = Unmatched(0, position, reason if own else NO_KEY)
    return Pairing(pairs, [row for position, row in aside.items() if position not in paired])
