"""Says where the rows or the columns of a sheet went, and so which references only followed them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from pctdiff.diffing.formula_text import Span
from pctdiff.diffing.pairing import Pairing


class Axis:
    """An axis has the lines that hold something, by their numbers on the sheet. The others are empty."""

    def __init__(self, pairing: Pairing, old_numbers: Sequence[int], new_numbers: Sequence[int]) -> None:
        """The numbers are those of the pairing's lines, in its order."""
        old_number = dict(zip(pairing.old, old_numbers, strict=True))
        new_number = dict(zip(pairing.new, new_numbers, strict=True))
        self._new_of = {old_number[old]: new_number[new] for old, new in pairing.new_of.items()}
        self._old_of = {new: old for old, new in self._new_of.items()}
        self._removed = [old_number[line] for line in pairing.removed]
        self._added = [new_number[line] for line in pairing.added]
        self._old_anchors = [old_number[line] for line in pairing.in_order]
        self._moved = self._new_of.keys() - self._old_anchors
        # An empty line stands for the lines that came or went beside it.
        self._old_unsettled = {*self._removed, *self._moved}
        self._new_unsettled = {*self._added, *(self._new_of[line] for line in self._moved)}

    @cached_property
    def is_unchanged(self) -> bool:
        """Tells whether every line that has a partner has kept its number."""
        return all(old == new for old, new in self._new_of.items())

    def follows(self, old: Span, new: Span, shift: int | None) -> bool:
        """Returns whether a span changed only as inserting, deleting or sorting lines would change it.

        `shift` is how far the formula itself has moved, if it is on this sheet.
        """
        if (old.is_first_fixed, old.is_last_fixed) != (new.is_first_fixed, new.is_last_fixed):
            return False
        ends = [(old.first, new.first), (old.last, new.last)]
        if all(self._is_same_line(*end) for end in ends):
            return True
        if not all(self._is_same_line(*end) or self._is_unsettled(*end) for end in ends):
            return self._is_sorted(old, new, shift)
        # A range took in or lost a line at its end, or a formula was filled down over a new line.
        is_range = old.first != old.last or new.first != new.last
        if is_range and self._has_same_lines(old, new):
            return True
        is_filled = shift is not None and new == old.moved(shift)
        return is_filled or self._is_sorted(old, new, shift)

    def is_removed(self, span: Span) -> bool:
        """Returns whether lines were deleted and none of a span's is left, which makes a reference #REF!."""
        has_survivors = self._fingerprint(self._old_sums, span)[0] > 0
        return not has_survivors and not (self.is_unchanged and not self._removed)

    def _is_same_line(self, old: int, new: int) -> bool:
        if old in self._new_of:
            return self._new_of[old] == new
        if new in self._old_of:
            return False
        # The line is empty or gone, so all that is known is which two lines it lies between.
        index = bisect_left(self._old_anchors, old)
        before = self._old_anchors[index - 1] if index else 0
        new_before = self._new_of.get(before, 0)
        shifts = [new_before - before]
        if index < len(self._old_anchors):
            after = self._old_anchors[index]
            shifts.append(self._new_of[after] - after)
        gone = _count(self._removed, before, old)
        come = _count(self._added, new_before, new)
        return min(*shifts, shifts[0] - gone) <= new - old <= max(*shifts, shifts[0] + come)

    def _is_unsettled(self, old: int, new: int) -> bool:
        return old in self._old_unsettled or new in self._new_unsettled

    def _is_sorted(self, old: Span, new: Span, shift: int | None) -> bool:
        """Returns whether a sort explains a span. Its rows' formulas are copied, and all others stay."""
        if not self._moved:
            return False
        if shift is not None and self._is_among_moved(old, margin=1) and new == old.moved(shift):
            return True
        ends = [(old.first, new.first), (old.last, new.last)]
        return all(self._is_same_line(*end) or self._has_same_place(*end) for end in ends)

    def _is_among_moved(self, span: Span, margin: int) -> bool:
        old_lines, _ = self._sorted_lines
        return span.last >= old_lines[0] - margin and span.first <= old_lines[-1] + margin

    def _has_same_place(self, old: int, new: int) -> bool:
        """Returns whether two lines are at one place among those that changed their order."""
        old_lines, new_lines = self._sorted_lines
        if not (old_lines[0] <= old <= old_lines[-1] and new_lines[0] <= new <= new_lines[-1]):
            return False
        leeway = _count(self._removed, old_lines[0], old_lines[-1])
        leeway += _count(self._added, new_lines[0], new_lines[-1])
        return abs(bisect_left(old_lines, old) - bisect_left(new_lines, new)) <= leeway

    @cached_property
    def _sorted_lines(self) -> tuple[list[int], list[int]]:
        """Gives the lines of each version, from the first that changed its order to the last."""
        old_lines, new_lines = sorted(self._new_of), sorted(self._old_of)
        places = [place for place, line in enumerate(old_lines) if self._new_of[line] != new_lines[place]]
        changed = slice(places[0], places[-1] + 1)
        return old_lines[changed], new_lines[changed]

    def _has_same_lines(self, old: Span, new: Span) -> bool:
        """Returns whether two spans cover the same lines, of those that both versions have."""
        return self._fingerprint(self._old_sums, old) == self._fingerprint(self._new_sums, new)

    @cached_property
    def _old_sums(self) -> tuple[list[int], list[int]]:
        lines = sorted(self._new_of)
        return lines, _running_hashes([self._new_of[line] for line in lines])

    @cached_property
    def _new_sums(self) -> tuple[list[int], list[int]]:
        lines = sorted(self._old_of)
        return lines, _running_hashes(lines)

    @staticmethod
    def _fingerprint(sums: tuple[list[int], list[int]], span: Span) -> tuple[int, int]:
        """Returns how many paired lines a span covers, and the sum of their hashes, without visiting them."""
        lines, running = sums
        start, stop = bisect_left(lines, span.first), bisect_right(lines, span.last)
        return stop - start, running[stop] - running[start]


def _running_hashes(lines: Sequence[int]) -> list[int]:
    return list(accumulate((hash(str(line)) for line in lines), initial=0))


def _count(lines: Sequence[int], first: int, last: int) -> int:
    """Returns how many of some sorted lines lie from `first` to `last`."""
    return bisect_right(lines, last) - bisect_left(lines, first)
