"""The columns beside a value that say more of it: its unit, and its lab qualifiers."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from pctdiff.regions import headers
from pctdiff.regions.top_rows import ColumnMatch
from pctdiff.values.qualifiers import is_codes
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Value

_NAMES = {
    "unit": r"units? of measure(?:ment)?|units?|uom|currency|ccy|einheit|unité|dr cr|cr dr",
    "qualifier": r"(?:non ?)?detect(?:ed)?(?: flag| y n|$)|qualifiers?|quals?|flags?|^q$",
}
_HEADERS = {kind: re.compile(rf"(.*?)\b(?:{names})\b(.*)") for kind, names in _NAMES.items()}
# "Result Unit" is about the values. "Business Unit" and "RL Unit" are not.
_OF_ANY_VALUE = {
    "result", "results", "lab", "laboratory", "report", "reported", "final", "data", "value", "conc", "code",
    "concentration", "validator", "validation", "interpreted", "qc", "qa", "measure", "the",
}  # fmt: skip
_OF_ONE_VALUE = {
    "sample",
    "primary",
    "parent",
    "original",
    "normal",
    "dup",
    "duplicate",
    "field",
    "replicate",
}
_FAVOURABLE_OR_NOT = {"F", "U"}  # an accountant's flags


class Companions(NamedTuple):
    unit: int | None = None
    qualifiers: tuple[int, ...] = ()

    @property
    def columns(self) -> list[int]:
        return [*filter(None, [self.unit]), *self.qualifiers]


def companions(
    found: ColumnMatch, values: Sequence[int], specs: Mapping[str, Sequence[str] | None]
) -> list[Companions]:
    """For each value. `specs` has, for "unit" and "qualifier", a column for each value, or None to look."""
    each: dict[str, list[list[int]]] = {}
    for kind, named in specs.items():
        if named is None:
            each[kind] = _found(found, values, kind)
        else:
            each[kind] = [[] if x.lower() == "none" else [found.top.column(x, found.header)] for x in named]
    both = zip(each["unit"], each["qualifier"], strict=True)
    return [Companions(next(iter(units), None), tuple(qualifiers)) for units, qualifiers in both]


def is_companion(header: str) -> bool:
    """By its header alone: Unit and Dup qualifier are, Unit price is not."""
    found = (_around_name(header, kind) for kind in _HEADERS)
    return any(
        parts and len(parts[2].strip()) < 2 and not header.casefold().startswith("units") for parts in found
    )


@lru_cache(maxsize=size_caps.COLUMNS)
def _around_name(header: str, kind: str) -> re.Match[str] | None:
    """The words before and after "unit" or "qualifier", however that is put."""
    return _HEADERS[kind].fullmatch(_words(header))


def _words(header: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header))).casefold()


def _found(found: ColumnMatch, values: Sequence[int], kind: str) -> list[list[int]]:
    """For each value. A header that names a value, as "Budget Unit" does, settles whose it is."""
    names = found.top.labels(found.header or found.top.header)
    own = [set(_words(names.get(column, "")).split()) - _OF_ANY_VALUE for column in values]
    candidates = {}
    for column, name in names.items():
        if (parts := _around_name(name, kind)) and column not in values:
            before, after = (set(part.split()) - _OF_ANY_VALUE for part in parts.groups())
            after = {word for word in after if len(word) > 1}
            # In "Unit Price" beside "Old Price" and "New Price", the last word is what is measured.
            is_about = before | after <= _OF_ONE_VALUE.union(*own) and after.isdisjoint(
                set.intersection(*own) - _OF_ONE_VALUE
            )
            if is_about and _could_describe(_cells(found, column)):
                candidates[column] = before | after
    for column in (value + 1 for value in values if kind == "qualifier" and value + 1 not in names):
        if (cells := _cells(found, column)) and all(type(x) is str and is_codes(x) for x in cells):
            candidates[column] = {"unheaded"}
    named = [[c for c, words in candidates.items() if words and words <= mine] for mine in own]
    if all(named) and sorted(column for columns in named for column in columns) == sorted(candidates):
        return named
    stems = {column: re.sub(r" \w\b", "", _words(names.get(column, ""))) for column in candidates}
    if (
        len(stems) > len(values)
        and len(set(stems.values())) == 1
        and _stand_before(found, sorted(stems), values)
    ):
        return [[value - 1] for value in values]
    assigned = _assigned({column: bool(words) for column, words in candidates.items()}, values, kind)
    return [_nearest(columns, value, stems) for columns, value in zip(assigned, values, strict=True)]


def _stand_before(found: ColumnMatch, columns: Sequence[int], values: Sequence[int]) -> bool:
    """As in Analyte, Flag, First, Flag, Second, Flag, Third."""
    follows_values = any(map(headers.is_quantity, _cells(found, columns[0] - 1)))
    return not follows_values and all(value - 1 in columns for value in values)


def _nearest(columns: Sequence[int], value: int, stems: Mapping[int, str]) -> list[int]:
    """A namesake further off belongs to a value that is not compared: Second, Qual, Third, Qual."""
    kept: list[int] = []
    for column in sorted(columns, key=lambda column: (column < value, abs(column - value))):
        if column - 1 in kept or stems[column] not in map(stems.get, kept):
            kept.append(column)
    return kept


def _cells(found: ColumnMatch, column: int) -> list[Value]:
    header = found.header or found.top.header or 0
    cells = (headers.value_at(found.top.rows, number, column) for number in found.top.rows if number > header)
    return [cell for cell in cells if cell not in (None, "")]


def _could_describe(cells: Sequence[Value]) -> bool:
    """A column headed "Units" may count them."""
    are_amounts = 2 * sum(headers.as_number(cell) is not None for cell in cells) > len(cells)
    return not are_amounts and set(map(headers.label, cells)) != _FAVOURABLE_OR_NOT


def _assigned(candidates: Mapping[int, bool], values: Sequence[int], kind: str) -> list[list[int]]:
    """Each belongs to the value on its left, unless there is one for all, or they stand apart in order.

    Sample  Unit  Duplicate  Unit         each to its left
    Sample  Duplicate  Unit               one for all
    Sample  Duplicate  Unit 1  Unit 2     in order

    `candidates` says of each column whether its header speaks of just one value.
    """
    columns, ordered = sorted(candidates), sorted(values)
    by_left = {value: list[int]() for value in ordered}
    for column in columns:
        by_left[max((value for value in ordered if value < column), default=ordered[0])].append(column)
    if len(columns) == 1:
        stands_apart = not ordered[0] < columns[0] < ordered[-1]
        if not candidates[columns[0]] and (stands_apart or kind == "unit"):
            return [columns for _ in values]
    elif len(columns) == len(ordered) and (not all(by_left.values()) or columns[0] < ordered[0]):
        is_for_all = kind == "qualifier" and columns[0] > ordered[-1] and not any(candidates.values())
        by_left = {value: columns if is_for_all else [x] for value, x in zip(ordered, columns, strict=True)}
    return [by_left[value] for value in values]
