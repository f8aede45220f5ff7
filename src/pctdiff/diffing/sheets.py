"""Says which sheets of two workbooks belong together: by their names, and then by their contents."""

from collections.abc import Hashable, Sequence

from pctdiff.diffing.features import column_features
from pctdiff.diffing.grid import Grid
from pctdiff.diffing.pairing import Pairing, with_unique_keys

_HALF = 0.5


def pair_sheets(old: Sequence[Grid], new: Sequence[Grid]) -> Pairing:
    """Returns the pairs, by their places in the two lists. Two only sheets are one, whatever their names."""
    pairing = Pairing(range(len(old)), range(len(new)))
    old_names = {place: grid.name.casefold() for place, grid in enumerate(old)}
    new_names = {place: grid.name.casefold() for place, grid in enumerate(new)}
    pairing.add(with_unique_keys(old_names, new_names))
    if len(old) == len(new) == 1:
        pairing.add([(0, 0)])
    if pairing.is_settled:
        return pairing

    old_features = {place: _features(old[place]) for place in pairing.removed}
    new_features = {place: _features(new[place]) for place in pairing.added}

    def score(old_place: int, new_place: int, _is_in_place: bool) -> float | None:
        first, second = old_features[old_place], new_features[new_place]
        share = len(first & second) / max(len(first), len(second)) if first or second else 1.0
        return share if share >= _HALF else None

    pairing.add_most_similar(old_features, new_features, score)
    return pairing


def _features(grid: Grid) -> set[Hashable]:
    return set[Hashable]().union(*map(column_features, grid.columns.values()))
