"""Pairs each duplicate with the row whose ID it names as its parent."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from pctdiff.matching.pairing import FILTERED_PARTNER, NO_KEY, NO_PARTNER, Key, Keys, Pairing, Unmatched
from pctdiff.regions.keys import key_text

_PARENT, _DUPLICATE = 0, 1  # the two sides
_NO_PARENT = "no partner: its parent is not there"
_IN_A_CHAIN = "part of a chain of duplicates"


def with_parents(rows: Keys, suffixes: Iterable[str]) -> Keys:
    """Returns keys that end in an ID with its parent's added: MW-1 for MW-1-DUP, with or without the dash."""
    endings = sorted(filter(None, map(key_text, suffixes)), key=len, reverse=True)
    ids = {key[-1] for key in rows.values()}

    def parent(own: str) -> str:
        rest = next((own.removesuffix(ending) for ending in endings if own.endswith(ending)), "")
        return rest if rest in ids else rest.rstrip(" -_./")

    return {position: (*key, parent(key[-1])) for position, key in rows.items()}


def by_parent(rows: Keys, picked: Collection[int], in_order: bool) -> Pairing:
    """Returns the pairs of rows whose keys end in their own ID and their parent's.

    Only the `picked` rows are duplicates, or are listed as left over.
    """
    attempt = _with_their_parents(rows, picked, in_order)
    aside = _set_aside(attempt)
    pairs = _without_chains(attempt, aside)
    # The ID and the key of the parents whose duplicates were filtered out.
    of_filtered = {(key[-1], *key[:-2]) for position, key in rows.items() if position not in picked}
    for position in set(picked) - aside.keys():
        *rest, own, _ = rows[position]
        reason = FILTERED_PARTNER if (own, *rest) in of_filtered else NO_PARTNER
        aside[position] = Unmatched(_PARENT, position, reason if own else NO_KEY)
    paired = {position for pair in pairs for position in pair}
    return Pairing(pairs, [row for position, row in aside.items() if position not in paired])


def _with_their_parents(rows: Keys, picked: Collection[int], in_order: bool) -> Pairing:
    by_id: dict[Key, list[int]] = defaultdict(list)
    duplicates: dict[tuple[Key, str], list[int]] = defaultdict(list)
    for position, (*rest, own, parent) in rows.items():
        if own:
            by_id[own, *rest].append(position)
        if parent not in ("", own) and position in picked:
            duplicates[(parent, *rest), own].append(position)
    attempt = Pairing()
    last_duplicate = dict(duplicates.keys())
    for (parent_key, own), positions in duplicates.items():
        # Where many rows have the parent's ID, one of its duplicates is enough to set them all aside.
        most = None if own == last_duplicate[parent_key] else len(positions) + 1
        attempt.add([by_id.get(parent_key, [])[:most], positions], in_order)
    return attempt


def _set_aside(attempt: Pairing) -> dict[int, Unmatched]:
    """Returns the rows that were left over, but not a parent that another duplicate has paired."""
    aside = {}
    for row in attempt.unmatched:
        is_orphan = row.side == _DUPLICATE and row.reason == NO_PARTNER
        aside[row.position] = row._replace(reason=_NO_PARENT) if is_orphan else row
    paired = {position for pair in attempt.pairs for position in pair}
    return {at: row for at, row in aside.items() if row.side == _DUPLICATE or at not in paired}


def _without_chains(attempt: Pairing, aside: dict[int, Unmatched]) -> list[tuple[int | None, ...]]:
    """Returns the pairs, less those that go `aside` as a row of them is a duplicate and also has one.

    Which two of such a chain were meant is not guessed.
    """
    duplicates = {pair[_DUPLICATE] for pair in attempt.pairs}
    duplicates |= {position for position, row in aside.items() if row.side == _DUPLICATE}
    links = duplicates & {pair[_PARENT] for pair in attempt.pairs}
    pairs = []
    for pair in attempt.pairs:
        if links.isdisjoint(pair):
            pairs.append(pair)
        else:
            for position in pair:
                if position is not None:
                    side = _DUPLICATE if position in duplicates else _PARENT
                    aside[position] = Unmatched(side, position, _IN_A_CHAIN)
    return pairs
