"""Keeps row numbers in little memory."""

from array import array
from collections.abc import Sequence


def continued(numbers: Sequence[int], more: Sequence[int]) -> Sequence[int]:
    """Returns the ascending numbers followed by more: as a range, or once they have a gap as an array."""
    if not more:
        return numbers
    first = numbers[0] if numbers else more[0]
    if more[-1] + 1 - first == len(numbers) + len(more):
        return range(first, more[-1] + 1)
    packed = numbers if isinstance(numbers, array) else array("I", numbers)
    packed.extend(more)
    return packed
