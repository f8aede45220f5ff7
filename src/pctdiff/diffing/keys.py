"""Finds the columns that name a row, where nobody has said which they are.

Each likely choice is tried on a sample. The one wins whose pairs of rows agree most in their other cells.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import islice, pairwise
from typing import TypeAlias

from pctdiff.diffing.grid import Grid
from pctdiff.diffing.outline import Outline
from pctdiff.diffing.pairing import with_unique_keys
from pctdiff.xlsx.model import UNCACHED, DateSerial

ColumnPairs: TypeAlias = Mapping[int, int]  # the new column of each old one

_SAMPLED_ROWS = 200
_MOST_CANDIDATES = 20  # columns, from the left
_NEARLY_ALL = 0.98
_MOSTLY = 0.8
_CLEARLY_BETTER = 1.05


class _Holds(Enum):
    NAMES = "texts or dates"
    WHOLE_NUMBERS = "what may be identifiers or amounts"
    AMOUNTS = "anything else"


def labels(grid: Grid, columns: Sequence[int], rows: Sequence[int] | None = None) -> list[Hashable]:
    """Returns the label of each row, or of some. It is None for a row that has nothing in these columns."""
    cells = [grid.columns[column].values for column in columns]
    if rows is not None:
        cells = [[values[row] for row in rows] for values in cells]
    if not cells:
        return [None] * (grid.height if rows is None else len(rows))
    if len(cells) == 1:
        return list(cells[0])
    blank = (None,) * len(cells)
    return [None if label == blank else label for label in zip(*cells, strict=True)]


def find_key(old: Outline, new: Outline, columns: ColumnPairs) -> list[int]:
    """Returns the old version's columns that name its rows, which may be none."""
    best: list[int] = []
    best_score = 0.0
    for key in _candidates(old, new, columns):
        if not key or key == best:
            continue
        score = _agreement(old, new, columns, key)
        if not best or score > best_score * _CLEARLY_BETTER:
            best, best_score = key, score
        if best_score * _CLEARLY_BETTER >= 1:
            break
    return best


def _candidates(old: Outline, new: Outline, columns: ColumnPairs) -> Iterator[list[int]]:
    """Yields the likely keys, the most natural first. Some may be empty, or come twice."""
    names = []
    numbers = []
    for column in sorted(columns)[:_MOST_CANDIDATES]:
        kinds = {_holds(old, column), _holds(new, columns[column])}
        if kinds == {_Holds.NAMES}:
            names.append(column)
        elif _Holds.AMOUNTS not in kinds and column != max(columns):  # the last is what the table is about
            numbers.append(column)
    numbers = [column for column in numbers if not _was_renumbered(old, new, columns, column)]
    leading = [column for column in numbers if not names or column < names[0]]

    yield from ([column] for column in [*leading[:1], *names] if _is_unique(old, [column]))
    yield _fewest(old, names)
    if names and (old.sections or _is_unique(old, names)):  # then the numbers that follow are amounts
        numbers = [column for column in numbers if column < names[-1]]
    yield from ([column] for column in numbers if _is_unique(old, [column]))
    if numbers and _is_unique(old, [*names, *numbers]):
        yield _fewest(old, sorted([*names, *numbers]))


def _was_renumbered(old: Outline, new: Outline, columns: ColumnPairs, column: int) -> bool:
    """Returns whether a column only counts the rows, and has counted them anew."""
    if not (_counts_up(new, columns[column]) and _counts_up(old, column)):
        return False
    others = [other for other in columns if other != column]
    old_rests = dict(enumerate(labels(old.grid, others)))
    new_rests = dict(enumerate(labels(new.grid, [columns[other] for other in others])))
    old_numbers, new_numbers = old.grid.columns[column].values, new.grid.columns[columns[column]].values
    twins = with_unique_keys(old_rests, new_rests)
    return sum(old_numbers[a] != new_numbers[b] for a, b in twins) > 2  # two may have traded places


def _counts_up(outline: Outline, column: int) -> bool:
    values = outline.grid.columns[column].values
    numbers = (value for value in islice(values, outline.body.start, None) if isinstance(value, float))
    return all(later == earlier + 1 for earlier, later in pairwise(numbers))


def _fewest(outline: Outline, columns: list[int]) -> list[int]:
    """Returns the first of some columns that tell the rows apart about as well as all of them do."""
    if len(columns) < 2 or _is_unique(outline, columns[:1]):
        return columns[:1]
    enough = _NEARLY_ALL * _distinct(outline, columns, outline.body)
    size = next(
        size
        for size in range(1, len(columns) + 1)
        if _distinct(outline, columns[:size], outline.body) >= enough
    )
    key = columns[:size]
    for column in reversed(key[1:-1]):  # such as a status, which may change
        without = [other for other in key if other != column]
        if _distinct(outline, without, outline.body) >= enough:
            key = without
    return key


def _is_unique(outline: Outline, columns: list[int]) -> bool:
    """Returns whether nearly all rows have a label of their own. A sample rules most columns out."""
    for rows in (_sample(outline), outline.body):
        if not columns or _distinct(outline, columns, rows) < _NEARLY_ALL * len(rows):
            return False
    return True


def _distinct(outline: Outline, columns: list[int], rows: range) -> int:
    """Returns the number of different labels. The same label in two sections counts twice."""
    cells: list[Sequence[Hashable]] = [
        outline.grid.columns[column].values[rows.start : rows.stop : rows.step] for column in columns
    ]
    if outline.sections:
        cells.append([outline.sections.heading_of(row) or -row for row in rows])
    return len(set(cells[0] if len(cells) == 1 else zip(*cells, strict=True)))


def _sample(outline: Outline) -> range:
    return outline.body[:: len(outline.body) // _SAMPLED_ROWS + 1]


def _holds(outline: Outline, column: int) -> _Holds:
    """Returns what most of a column's cells are. A formula may give a name, but no identifying number."""
    grid = outline.grid
    counts = Counter[_Holds]()
    for row in _sample(outline):
        value = grid.value(row, column)
        if value is None or row in outline.header_rows:
            continue
        if isinstance(value, str | DateSerial):
            counts[_Holds.NAMES] += 1
        elif type(value) is float and value.is_integer() and row not in grid.columns[column].formulas:
            counts[_Holds.WHOLE_NUMBERS] += 1
        else:
            counts[_Holds.AMOUNTS] += 1
    if not counts or counts[_Holds.AMOUNTS] > (1 - _MOSTLY) * counts.total():
        return _Holds.AMOUNTS
    return _Holds.NAMES if 2 * counts[_Holds.NAMES] > counts.total() else _Holds.WHOLE_NUMBERS


def _agreement(old: Outline, new: Outline, columns: ColumnPairs, key: list[int]) -> float:
    """Returns the share of the sample's cells that are unchanged, if this key pairs the rows."""
    rows = _sample(old)
    sampled = labels(old.grid, key, rows)
    wanted = set(sampled) - {None}
    partners: dict[Hashable, list[int]] = {}
    for row, label in enumerate(labels(new.grid, [columns[column] for column in key])):
        if label in wanted:
            partners.setdefault(label, []).append(row)

    cells = [(old.grid.columns[a].values, new.grid.columns[b].values) for a, b in columns.items()]
    equal = 0
    for row, label in zip(rows, sampled, strict=True):
        others = partners.get(label, [])
        if len(others) > 1:
            others = [
                other
                for other in others[:_SAMPLED_ROWS]
                if new.sections.path(other) == old.sections.path(row)
            ]
        if len(others) == 1:
            equal += sum(a[row] == b[others[0]] or UNCACHED in (a[row], b[others[0]]) for a, b in cells)
    return equal / (len(rows) * len(cells) or 1)
