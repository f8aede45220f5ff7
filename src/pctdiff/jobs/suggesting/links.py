"""Finds the columns by which a duplicate's row names its parent's."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column

_MOST_COLUMNS = 40
_LONGEST_SUFFIX = 16
_SUFFIX = re.compile(r"[-_ ./]*\(?[a-z]+(?:[-_ ][a-z]+)?\d?\)?")
_SHORT_SUFFIX = re.compile(r"[-_ ./]*[a-z]{1,2}")


class Link(NamedTuple):
    """A link finds each duplicate's parent among the IDs, by a column of parents or by suffixes."""

    ids: Column
    parent_of: dict[str, str]  # by the duplicate's ID
    parents: Column | None = None
    suffixes: tuple[str, ...] = ()

    @property
    def is_named(self) -> bool:
        """Returns whether the header or the suffix says that the rows are duplicates."""
        if self.parents:
            return self.parents.says(hints.PARENT)
        return all(hints.words_in(suffix) & hints.DUPLICATE for suffix in self.suffixes)


def link_in(columns: Sequence[Column]) -> Link | None:
    """Returns the likeliest link, if the table has one."""
    candidates = [column for column in columns[:_MOST_COLUMNS] if _may_hold_ids(column)]
    links = [*_by_parent(candidates), *_by_suffix(candidates)]
    return max(links, key=lambda link: link.is_named, default=None)


def spike_link_in(columns: Sequence[Column], link: Link | None) -> Link | None:
    """Returns the table's link if it has a column of parents, and else one by suffixes such as -MS."""
    if link and link.parents:
        return link
    for ids in filter(_may_hold_ids, columns[:_MOST_COLUMNS]):
        endings = ((own, ending) for own in ids.spellings for ending in _endings(own, ids))
        spiked = {own: ending for own, ending in endings if hints.words_in(ending) & hints.SPIKE}
        if spiked and not ids.says(hints.ANALYTE):
            return _with_suffixes(ids, spiked)
    return None


def _may_hold_ids(column: Column) -> bool:
    if column.says(hints.FLAG) or column.holds_dates:
        return False
    if column.is_numeric and column.says(hints.OF_A_VALUE - hints.REPLICATE | hints.RESULT):
        return False
    return not column.numbers or all(number.is_integer() for number in column.numbers.values())


def _by_parent(columns: Sequence[Column]) -> Iterator[Link]:
    """Yields a link for each column that holds other rows' IDs, and is empty or its own ID elsewhere."""
    for ids, parents in permutations(columns, 2):
        known = parents.spellings.keys() & ids.spellings.keys()
        if not known or 10 * len(ids.filled) < 9 * len(ids.cells):
            continue
        rows = set(zip(ids.keys, parents.keys, strict=True))
        named = {(own, parent) for own, parent in rows if parent not in ("", own)}
        parent_of = {own: parent for own, parent in named if parent in known}
        has_one_parent_each = len({own for own, _ in named}) == len(named)
        has_chains = 2 * sum(parent in parent_of for parent in parent_of.values()) > len(parent_of)
        if not parent_of or not has_one_parent_each or has_chains or len(named) == len(rows):
            continue
        link = Link(ids, parent_of, parents)
        if parents.is_numeric:
            is_link = len(parent_of) == len(named) and _numbers_are_ids(ids, parents, parent_of)
        else:
            is_link = link.is_named or 2 * len(parent_of) > len(named)
        if is_link:
            yield link


def _numbers_are_ids(ids: Column, parents: Column, parent_of: dict[str, str]) -> bool:
    """Returns whether whole numbers name parents. Two columns of results share numbers too, by chance."""
    if parents.says({"parent", "of"}) and ids.says(hints.IDENTIFIER | hints.NUMBER | {"sample"}):
        return True
    is_sparse = 2 * len(parents.filled) <= len(ids.filled)
    has_several_parents = len(set(parent_of.values())) > max(1, len(parent_of) / 2)
    return is_sparse and has_several_parents and not parents.says(hints.DUPLICATE)


def _by_suffix(columns: Sequence[Column]) -> Iterator[Link]:
    """Yields a link for each column in which some IDs are others with letters added, as MW-1-DUP is."""
    for ids in columns:
        if ids.says(hints.ANALYTE):
            continue
        endings = {own: next(_endings(own, ids), "") for own in ids.spellings}
        named = {own: ending for own, ending in endings.items() if _names_a_duplicate(ending)}
        short = {own: ending for own, ending in endings.items() if _is_short_mark(own, ending)}
        chosen = named or short
        if chosen:
            yield _with_suffixes(ids, chosen)


def _with_suffixes(ids: Column, endings: dict[str, str]) -> Link:
    parent_of = {own: own.removesuffix(ending) for own, ending in endings.items()}
    typed = {ending: ids.spellings[own][-len(ending) :] for own, ending in endings.items()}
    return Link(ids, parent_of, suffixes=tuple(typed.values()))


def _endings(own: str, ids: Column) -> Iterator[str]:
    """Yields the suffixes without which an ID is another row's, the shortest first."""
    for length in range(1, min(len(own), _LONGEST_SUFFIX)):
        if own[:-length] in ids.spellings and _SUFFIX.fullmatch(own[-length:]):
            yield own[-length:]


def _names_a_duplicate(ending: str) -> bool:
    """Returns whether a suffix is that of a sample's duplicate. -MSD is that of its spike."""
    words = hints.words_in(ending)
    return bool(words & hints.DUPLICATE) and not words & hints.SPIKE


def _is_short_mark(own: str, ending: str) -> bool:
    """Returns whether a suffix is a letter or two after a numbered ID, as in BH1-D, and names no spike."""
    is_numbered = own.removesuffix(ending)[-1].isdigit()
    return is_numbered and bool(_SHORT_SUFFIX.fullmatch(ending)) and not hints.words_in(ending) & hints.SPIKE
