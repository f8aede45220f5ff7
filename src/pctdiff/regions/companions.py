"""Finds the columns beside a value that say more of it: its unit, and its lab qualifiers."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from pctdiff.regions import headers
from pctdiff.regions.top_rows import ColumnMatch
from pctdiff.values.qualifiers import is_codes
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Value

# The columns that may be companions, each with the words by which its header says whose it is.
_Candidates: TypeAlias = dict[int, set[str]]

_KIND_NAMES = {
    "unit": r"units? of measure(?:ment)?|units?|uom|currency|ccy|einheit|unité|dr cr|cr dr",
    "qualifier": r"(?:non ?)?detect(?:ed)?(?: flag| y n|$)|qualifiers?|quals?|flags?|^q$",
}
_HEADERS = {
    kind: re.compile(rf"(?P<before>.*?)\b(?:{names})\b(?P<after>.*)") for kind, names in _KIND_NAMES.items()
}
# "Result Unit" is about the values. "Business Unit" and "RL Unit" are not.
_OF_ANY_VALUE = {
    "result", "results", "lab", "laboratory", "report", "reported", "final", "data", "value", "conc", "code",
    "concentration", "validator", "validation", "interpreted", "qc", "qa", "measure", "the",
}  # fmt: skip
_OF_ONE_VALUE = {
    "sample", "primary", "parent", "original", "normal", "dup", "duplicate", "field", "replicate",
}  # fmt: skip
_FAVOURABLE_OR_NOT = {"F", "U"}  # an accountant's flags


class Companions(NamedTuple):
    """The columns that hold one value's unit and its qualifiers."""

    unit: int | None = None
    qualifiers: tuple[int, ...] = ()

    @property
    def columns(self) -> list[int]:
        return [self.unit, *self.qualifiers] if self.unit else list(self.qualifiers)


def companions(
    match: ColumnMatch, values: Sequence[int], specs: Mapping[str, Sequence[str] | None]
) -> list[Companions]:
    """Returns each value's companions.

    `specs` has, for "unit" and for "qualifier", a column's name for each value, or None to look for them.
    """
    units = _of_kind(match, values, "unit", specs["unit"])
    qualifiers = _of_kind(match, values, "qualifier", specs["qualifier"])
    return [
        Companions(own_units[0] if own_units else None, tuple(own_qualifiers))
        for own_units, own_qualifiers in zip(units, qualifiers, strict=True)
    ]


def is_companion(header: str) -> bool:
    """Returns whether a header alone marks a companion: Unit and Dup qualifier do, Unit price does not."""
    if header.casefold().startswith("units"):
        return False
    for kind in _HEADERS:
        parts = _split_at_kind(header, kind)
        if parts and len(parts["after"].strip()) < 2:
            return True
    return False


def _of_kind(
    match: ColumnMatch, values: Sequence[int], kind: str, specs: Sequence[str] | None
) -> list[list[int]]:
    """Returns each value's columns of one kind, as given or as found."""
    if specs is None:
        return _look_for(match, values, kind)
    return [[] if spec.lower() == "none" else [match.top.column(spec, match.header)] for spec in specs]


def _look_for(match: ColumnMatch, values: Sequence[int], kind: str) -> list[list[int]]:
    """Returns each value's columns of one kind: by their headers if those tell, and else by their places."""
    labels = match.top.labels(match.likely_header)
    value_words = [_telling_words(_words(labels.get(column, ""))) for column in values]
    candidates = _headed_candidates(match, values, value_words, kind)
    if kind == "qualifier":
        for column in _unheaded_codes(match, values):
            candidates[column] = {"unheaded"}

    by_header = _assigned_by_header(candidates, value_words)
    if by_header is not None:
        return by_header

    # A stem is a header without the letter or digit that tells it from its namesakes.
    stems = {column: re.sub(r" \w\b", "", _words(labels.get(column, ""))) for column in candidates}
    are_all_alike = len(set(stems.values())) == 1
    if len(candidates) > len(values) and are_all_alike and _stand_before(match, sorted(candidates), values):
        return [[value - 1] for value in values]

    by_place = _assigned_by_place(candidates, values, kind)
    return [_without_far_namesakes(by_place[value], value, stems) for value in values]


def _headed_candidates(
    match: ColumnMatch, values: Sequence[int], value_words: Sequence[set[str]], kind: str
) -> _Candidates:
    """Returns the columns whose headers name that kind, and speak of nothing but the values."""
    known_words = _OF_ONE_VALUE.union(*value_words)
    # In "Unit Price" beside "Old Price" and "New Price", the last word is what is measured.
    measured = set.intersection(*value_words) - _OF_ONE_VALUE
    candidates = {}
    for column, header in match.top.labels(match.likely_header).items():
        parts = _split_at_kind(header, kind)
        if not parts or column in values:
            continue
        before = _telling_words(parts["before"])
        after = {word for word in _telling_words(parts["after"]) if len(word) > 1}
        is_about_values = (before | after) <= known_words and after.isdisjoint(measured)
        if is_about_values and _could_describe(_cells(match, column)):
            candidates[column] = before | after
    return candidates


def _unheaded_codes(match: ColumnMatch, values: Sequence[int]) -> list[int]:
    """Returns the columns right of a value that have no header and hold only lab codes."""
    labels = match.top.labels(match.likely_header)
    columns = []
    for value in values:
        if value + 1 not in labels:
            cells = _cells(match, value + 1)
            if cells and all(type(cell) is str and is_codes(cell) for cell in cells):
                columns.append(value + 1)
    return columns


def _assigned_by_header(candidates: _Candidates, value_words: Sequence[set[str]]) -> list[list[int]] | None:
    """Returns each value's columns if each header names just one value, as "Budget Unit" does."""
    assigned = [
        [column for column, words in candidates.items() if words and words <= own] for own in value_words
    ]
    is_each_used_once = sorted(column for columns in assigned for column in columns) == sorted(candidates)
    return assigned if all(assigned) and is_each_used_once else None


def _stand_before(match: ColumnMatch, columns: Sequence[int], values: Sequence[int]) -> bool:
    """Returns whether each stands left of its value: Analyte, Flag, First, Flag, Second, Flag, Third."""
    first_follows_values = any(map(headers.is_quantity, _cells(match, columns[0] - 1)))
    return not first_follows_values and all(value - 1 in columns for value in values)


def _assigned_by_place(candidates: _Candidates, values: Sequence[int], kind: str) -> dict[int, list[int]]:
    """Gives each column to the value on its left, unless there is one for all, or they stand apart in order.

    Sample  Unit  Duplicate  Unit         each to its left
    Sample  Duplicate  Unit               one for all
    Sample  Duplicate  Unit 1  Unit 2     in order
    """
    columns = sorted(candidates)
    values = sorted(values)
    names_no_value = not any(candidates.values())

    to_the_left: dict[int, list[int]] = {value: [] for value in values}
    for column in columns:
        owner = max((value for value in values if value < column), default=values[0])
        to_the_left[owner].append(column)

    if len(columns) == 1:
        stands_between = values[0] < columns[0] < values[-1]
        if names_no_value and (kind == "unit" or not stands_between):
            return dict.fromkeys(values, columns)
    elif len(columns) == len(values) and (not all(to_the_left.values()) or columns[0] < values[0]):
        if kind == "qualifier" and names_no_value and columns[0] > values[-1]:
            return dict.fromkeys(values, columns)
        return {value: [column] for value, column in zip(values, columns, strict=True)}
    return to_the_left


def _without_far_namesakes(columns: Sequence[int], value: int, stems: Mapping[int, str]) -> list[int]:
    """Drops a namesake that belongs to a value which is not compared: Second, Qual, Third, Qual."""
    kept: list[int] = []
    for column in sorted(columns, key=lambda column: (column < value, abs(column - value))):
        is_namesake = any(stems[column] == stems[nearer] for nearer in kept)
        if not is_namesake or column - 1 in kept:
            kept.append(column)
    return kept


@lru_cache(maxsize=size_caps.COLUMNS)
def _split_at_kind(header: str, kind: str) -> re.Match[str] | None:
    """Returns the words before and after "unit" or "qualifier", however that is put."""
    return _HEADERS[kind].fullmatch(_words(header))


def _words(header: str) -> str:
    """Returns a header's words and numbers in lower case: ResultUnit_2 is "result unit 2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced)).casefold()


def _telling_words(words: str) -> set[str]:
    return set(words.split()) - _OF_ANY_VALUE


def _cells(match: ColumnMatch, column: int) -> list[Value]:
    """Returns what a column holds in the top rows under the header."""
    rows = match.top.rows
    header = match.likely_header or 0
    cells = (headers.value_at(rows, number, column) for number in rows if number > header)
    return [cell for cell in cells if cell not in (None, "")]


def _could_describe(cells: Sequence[Value]) -> bool:
    """Returns whether cells could be units or qualifiers. A column headed "Units" may count them."""
    numbers = [cell for cell in cells if headers.as_number(cell) is not None]
    if 2 * len(numbers) > len(cells):
        return False
    return {headers.label(cell) for cell in cells} != _FAVOURABLE_OR_NOT
