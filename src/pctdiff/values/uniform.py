"""Spares a step for each row where all rows are alike, as most are in their units, styles and formulas."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from operator import countOf
from typing import TypeVar

_Item = TypeVar("_Item", bound=Hashable)
_Result = TypeVar("_Result")


def is_uniform(column: Sequence[object]) -> bool:
    """Returns whether all items of a column, which has at least one, are equal."""
    return column.count(column[0]) == len(column)


def are_all(kind: type, column: Sequence[object]) -> bool:
    """Returns whether all items of a column are of just that type."""
    return countOf(map(type, column), kind) == len(column)


def distinct(column: Sequence[_Item]) -> list[_Item]:
    """Returns each of a column's items once, in the order in which they come."""
    return [column[0]] if column and is_uniform(column) else list(dict.fromkeys(column))


def for_each_row(function: Callable[..., _Result], *columns: Sequence[Hashable]) -> list[_Result]:
    """Returns the function's result for each row of the columns, and calls it once for like rows."""
    if columns[0] and all(map(is_uniform, columns)):
        return [function(*(column[0] for column in columns))] * len(columns[0])
    return list(map(cache(function), *columns))
