"""Lines up the columns of two versions of a sheet: by their headers, their contents, and their place."""

from collections.abc import Hashable, Mapping

from pctdiff.diffing.features import cell_feature, column_features
from pctdiff.diffing.grid import Column
from pctdiff.diffing.outline import Outline
from pctdiff.diffing.pairing import Keys, Pairing, with_equal_keys, with_unique_keys
from pctdiff.regions.headers import normalise_name

_SOME = 0.25  # of their values, for a first guess
_HALF = 0.5
_SAMPLED_ROWS = 2000


def guess_columns(old: Outline, new: Outline) -> Pairing:
    """Returns the columns that seem to belong together, before anything is known of the rows."""
    pairing = _beyond_doubt(old, new)
    if not pairing.is_settled:
        old_features = {column: column_features(old.grid.columns[column]) for column in pairing.removed}
        new_features = {column: column_features(new.grid.columns[column]) for column in pairing.added}

        def score(old_column: int, new_column: int, _is_in_place: bool) -> float | None:
            first, second = old_features[old_column], new_features[new_column]
            shared = len(first & second)
            return shared / len(first | second) if shared > _SOME * min(len(first), len(second)) else None

        # Among columns that look alike, the best match may be a neighbour. It is likelier that none moved.
        for gap in pairing.gaps():
            in_place = list(zip(gap.old, gap.new, strict=False))
            if len(gap.old) == len(gap.new) and all((score(*pair, True) or 0) >= _HALF for pair in in_place):
                pairing.add(in_place)
        pairing.add_most_similar(old_features, new_features, score)
        _add_by_place(pairing, old, new)
    return pairing


def settle_columns(old: Outline, new: Outline, rows: Mapping[int, int]) -> Pairing:
    """Returns the columns that belong together, now that their cells can be held side by side."""
    pairing = _beyond_doubt(old, new)
    if not pairing.is_settled:
        pairs = [(a, b) for a, b in rows.items() if a != old.main_header or not _is_named(old, new)]
        pairs = pairs[:: len(pairs) // _SAMPLED_ROWS + 1]
        old_rows, new_rows = [a for a, _ in pairs], [b for _, b in pairs]
        old_cells = {column: _cells(old.grid.columns[column], old_rows) for column in pairing.removed}
        new_cells = {column: _cells(new.grid.columns[column], new_rows) for column in pairing.added}
        _add_by_cells(pairing, old_cells, new_cells)
        _add_by_place(pairing, old, new)
    return pairing


def _is_named(old: Outline, new: Outline) -> bool:
    return old.main_header is not None and new.main_header is not None


def _beyond_doubt(old: Outline, new: Outline) -> Pairing:
    """Returns the columns that have one header, or are the same from top to bottom."""
    pairing = Pairing(list(old.grid.columns), list(new.grid.columns))
    old_headers, new_headers = _headers(old), _headers(new)
    pairing.add(with_unique_keys(old_headers, new_headers))
    pairing.add(with_unique_keys(_with_groups(old, old_headers), _with_groups(new, new_headers)))
    if not pairing.is_settled:
        pairing.add(with_unique_keys(_values(old, pairing.removed), _values(new, pairing.added)))
    return pairing


def _values(outline: Outline, columns: list[int]) -> Keys:
    return {column: tuple(outline.grid.columns[column].values) for column in columns}


def _headers(outline: Outline) -> Keys:
    """Returns the header of each column that has one. A date is its number, whatever its format."""
    row = outline.main_header
    if row is None:
        return {}
    values = {column: outline.grid.columns[column].values[row] for column in sorted(outline.grid.filled[row])}
    return {
        column: normalise_name(value) if isinstance(value, str) else value
        for column, value in values.items()
        if isinstance(value, str | float)
    }


def _with_groups(outline: Outline, headers: Keys) -> Keys:
    groups = {} if outline.main_header is None else outline.groups(outline.main_header)
    return {column: (groups.get(column), header) for column, header in headers.items()}


def _cells(column: Column, rows: list[int]) -> set[tuple[int, Hashable]]:
    """Returns a column's typed cells, each with its place among `rows`, or else its formulas."""
    filled = {place: row for place, row in enumerate(rows) if column.values[row] is not None}
    typed = {place: row for place, row in filled.items() if row not in column.formulas}
    return {(place, cell_feature(column, row)) for place, row in (typed or filled).items()}


def _add_by_cells(
    pairing: Pairing,
    old: Mapping[int, set[tuple[int, Hashable]]],
    new: Mapping[int, set[tuple[int, Hashable]]],
) -> None:
    def score(old_column: int, new_column: int, is_in_place: bool) -> float | None:
        first, second = old[old_column], new[new_column]
        shared = first & second
        # Formulas and zeros are alike in many columns, so they speak only for a column that has stayed.
        if not is_in_place and len({cell for _, cell in shared if not isinstance(cell, tuple)}) < 2:
            return None
        share = len(shared) / (len({place for place, _ in first | second}) or 1)
        return share if share >= _HALF else None

    pairing.add_most_similar(old, new, score)


def _add_by_place(pairing: Pairing, old: Outline, new: Outline) -> None:
    """Pairs the columns of a gap that has the same headers, or none, in both versions."""
    old_headers, new_headers = _with_groups(old, _headers(old)), _with_groups(new, _headers(new))
    if not _is_named(old, new):
        old_headers = new_headers = {}
    for gap in pairing.gaps():
        old_keys = {column: old_headers.get(column) for column in gap.old}
        new_keys = {column: new_headers.get(column) for column in gap.new}
        pairing.add(with_equal_keys(old_keys, new_keys))
