"""Finds the columns that look as if they belonged to a range or a pattern, and are not compared.

Line    Jan    Feb    Mar    Apr    Total       Apr, once it is inserted after --across Jan:Mar
"""

import re
from collections.abc import Collection, Sequence
from statistics import median

from pctdiff.regions import headers
from pctdiff.regions.companions import is_companion
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.values.dates import MONTH_NAME
from pctdiff.xlsx.model import Value

_DERIVED = (
    r"\b(?:(?:sub)?totals?|sum|average|avg|mean|median|min|max|lowest|highest|ytd|diff|difference|"
    r"var|variance|change)\b"
)
_WHAT_COUNTS_ON = rf"\d+|\b{MONTH_NAME}\b|\b(?:mon|tues?|wed|thur?s?|fri|sat|sun)[a-z]*\b|(?<= )[a-z]$"
_MOST_RATIO = 3  # between a column's numbers and its neighbour's, if they are of a kind


def uncompared(matches: Sequence[ColumnMatch], others: Collection[int]) -> dict[int, str]:
    """Returns the header of each column of numbers that is like those of these comparisons, but in none.

    The comparisons are of one table. `others` are the columns that have another use.
    """
    top = matches[0].top
    header = matches[0].likely_header
    names = top.names(header)
    compared = {column for match in matches for column in match.columns}
    forms = _shared_forms([names.get(column, "") for column in compared])
    is_chain = is_a_chain(matches)
    columns: dict[int, str] = {}
    for column, name in names.items():
        if column in compared or column in others or column not in top.area.columns:
            continue
        if not name or is_companion(name) or _is_derived(name) or not _has_numbers(top, header, column):
            continue
        is_inside = is_chain and min(compared) < column < max(compared)
        neighbours = [other for other in (column - 1, column + 1) if other in compared or other in columns]
        is_as_large = any(_are_of_a_size(top, header, column, neighbour) for neighbour in neighbours)
        if is_as_large or is_inside or forms & _forms(name):
            columns[column] = name
    return columns


def _forms(name: str) -> set[str]:
    """Returns what a header may share with its kind: all but its count or month, or a word at one end."""
    name = headers.normalise_name(name)
    words = name.split()
    forms = {re.sub(_WHAT_COUNTS_ON, "#", name)}
    if len(words) > 1:
        forms |= {f"{words[0]} *", f"* {words[-1]}"}
    return forms


def _shared_forms(names: Sequence[str]) -> set[str]:
    """Returns the forms that two or more of the headers have."""
    seen: set[str] = set()
    shared: set[str] = set()
    for name in names:
        shared |= seen & _forms(name)
        seen |= _forms(name)
    return shared


def _is_derived(name: str) -> bool:
    return bool(re.search(_DERIVED, headers.normalise_name(name)))


def is_a_chain(matches: Sequence[ColumnMatch]) -> bool:
    """Returns whether the comparisons run across a range: there is one pair, or one starts where one ends."""
    pairs = [match.columns for match in matches if len(match.columns) == 2]
    if len(pairs) == len(matches) == 1:
        return True
    return not {first for first, _ in pairs}.isdisjoint(second for _, second in pairs)


def _cells(top: TopRows, header: int | None, column: int) -> list[Value]:
    return [headers.value_at(top.rows, number, column) for number in top.rows if number > (header or 0)]


def _has_numbers(top: TopRows, header: int | None, column: int) -> bool:
    cells = _cells(top, header, column)
    return sum(map(headers.is_quantity, cells)) > sum(map(headers.is_words, cells))


def _are_of_a_size(top: TopRows, header: int | None, column: int, other: int) -> bool:
    rows = zip(_cells(top, header, column), _cells(top, header, other), strict=True)
    ratios = [a / b for a, b in rows if type(a) is float and type(b) is float and a and b]
    return bool(ratios) and 1 / _MOST_RATIO < median(ratios) < _MOST_RATIO
