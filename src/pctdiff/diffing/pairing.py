"""Pairs the lines of two versions, which are their rows or their columns. It knows nothing of cells."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

Keys: TypeAlias = Mapping[int, Hashable]  # by line
Features: TypeAlias = Mapping[int, Collection[Hashable]]  # by line

# These keep the search for similar lines linear.
_MOST_SHARERS = 8  # a feature that more lines have says little about any of them
_MOST_CANDIDATES = 4
_LARGEST_SEARCHED_GAP = 12


class Gap(NamedTuple):
    """A gap has the lines without a partner that lie between the same two lines that kept their order."""

    old: list[int]
    new: list[int]


class Pairing:
    """A pairing grows step by step, from the surest evidence to the weakest. No step undoes another."""

    def __init__(self, old: Sequence[int], new: Sequence[int]) -> None:
        self.old = old
        self.new = new
        self.new_of: dict[int, int] = {}
        self.old_of: dict[int, int] = {}
        self._in_order: tuple[int, list[int]] = (0, [])  # with the number of pairs that it was found for

    @property
    def removed(self) -> list[int]:
        """Gives the old lines that have no partner."""
        return [line for line in self.old if line not in self.new_of]

    @property
    def added(self) -> list[int]:
        """Gives the new lines that have no partner."""
        return [line for line in self.new if line not in self.old_of]

    @property
    def is_settled(self) -> bool:
        """Tells whether one version has no line left, so that no further step can find a pair."""
        return len(self.new_of) == min(len(self.old), len(self.new))

    @property
    def in_order(self) -> list[int]:
        """Gives the most old lines whose partners stand in the same order. The other pairs were moved."""
        if self._in_order[0] != len(self.new_of):
            rising = _longest_rising([self.new_of[line] for line in self.old if line in self.new_of])
            self._in_order = len(self.new_of), [self.old_of[line] for line in rising]
        return self._in_order[1]

    def add(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Takes in those pairs of which both lines are still free."""
        for old, new in pairs:
            if old not in self.new_of and new not in self.old_of:
                self.new_of[old] = new
                self.old_of[new] = old

    def gaps(self) -> list[Gap]:
        """Returns the gaps that have lines in both versions."""
        if self.is_settled:
            return []
        old_anchors = self.in_order
        new_anchors = [self.new_of[line] for line in old_anchors]
        gaps: dict[int, Gap] = defaultdict(lambda: Gap([], []))
        for line in self.removed:
            gaps[bisect_left(old_anchors, line)].old.append(line)
        for line in self.added:
            gaps[bisect_left(new_anchors, line)].new.append(line)
        return [gap for gap in gaps.values() if gap.old and gap.new]

    def add_most_similar(
        self, old: Features, new: Features, score: Callable[[int, int, bool], float | None]
    ) -> None:
        """Pairs free lines that share a rare feature or a gap, the highest score first.

        `score` is also told whether the two lie in one gap, and returns None for lines that are no pair.
        """
        gaps = self.gaps()
        old_gaps = {line: index for index, gap in enumerate(gaps) for line in gap.old}
        new_gaps = {line: index for index, gap in enumerate(gaps) for line in gap.new}
        candidates = {*_sharing_a_rare_feature(old, new), *(pair for gap in gaps for pair in _near(gap))}
        ranked = []
        for old_line, new_line in candidates:
            is_in_place = old_gaps.get(old_line, -1) == new_gaps.get(new_line)
            points = score(old_line, new_line, is_in_place)
            if points is not None:
                ranked.append((-points, not is_in_place, old_line, new_line))
        self.add((old_line, new_line) for _, _, old_line, new_line in sorted(ranked))


def with_unique_keys(old: Keys, new: Keys) -> list[tuple[int, int]]:
    """Returns the pairs of lines whose key stands once in each version. None is no key."""
    new_lines = _by_unique_key(new)
    old_lines = _by_unique_key(old)
    pairs = zip(old_lines.values(), map(new_lines.get, old_lines), strict=True)
    return [(old_line, new_line) for old_line, new_line in pairs if new_line is not None]


def with_equal_keys(old: Keys, new: Keys) -> Iterator[tuple[int, int]]:
    """Yields pairs of lines that have one key: the first with the first, the second with the second."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for line, key in new.items():
        waiting[key].append(line)
    for line, key in old.items():
        if waiting.get(key):
            yield line, waiting[key].popleft()


def with_equal_ends(gap: Gap, old: Keys, new: Keys) -> Iterator[tuple[int, int]]:
    """Yields the pairs with which both sides of a gap begin alike, and then those with which they end."""
    for direction in (1, -1):
        for old_line, new_line in zip(gap.old[::direction], gap.new[::direction], strict=False):
            if old[old_line] != new[new_line]:
                break
            yield old_line, new_line


def _by_unique_key(keys: Keys) -> dict[Hashable, int]:
    lines = dict(zip(keys.values(), keys, strict=True))
    if len(lines) < len(keys):
        counts = Counter(keys.values())
        lines = {key: line for key, line in lines.items() if counts[key] == 1}
    lines.pop(None, None)
    return lines


def _sharing_a_rare_feature(old: Features, new: Features) -> Iterator[tuple[int, int]]:
    """Yields each old line with the few new ones that share most of its rare features."""
    sharers = {feature: lines for feature, lines in _sharers(new).items() if len(lines) <= _MOST_SHARERS}
    for old_line, features in old.items():
        new_lines = [line for feature in features if feature in sharers for line in sharers[feature]]
        if new_lines:
            for new_line, _ in Counter(sorted(new_lines)).most_common(_MOST_CANDIDATES):
                yield old_line, new_line


def _sharers(features: Features) -> dict[Hashable, list[int]]:
    sharers = defaultdict(list)
    for line, own in features.items():
        for feature in own:
            sharers[feature].append(line)
    return sharers


def _near(gap: Gap) -> Iterable[tuple[int, int]]:
    """Returns all pairs of a small gap. Of a large one, it returns those equally far from an end."""
    if min(len(gap.old), len(gap.new)) <= _LARGEST_SEARCHED_GAP:
        return product(gap.old, gap.new)
    return [*zip(gap.old, gap.new, strict=False), *zip(gap.old[::-1], gap.new[::-1], strict=False)]


def _longest_rising(numbers: list[int]) -> list[int]:
    """Returns a longest rising subsequence, by patience sorting."""
    if numbers == sorted(numbers):
        return numbers
    tops: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        pile = bisect_left(tops, number)
        previous[number] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [number]
    rising = [tops[-1]]
    while (before := previous[rising[-1]]) is not None:
        rising.append(before)
    return rising[::-1]
