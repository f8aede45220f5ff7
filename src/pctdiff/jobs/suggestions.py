"""Suggests what to compare on a sheet, as data from which a command is printed or a form is filled."""

import os
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from math import log10
from statistics import median
from typing import NamedTuple

from pctdiff.errors import flag, ignoring
from pctdiff.regions import headers
from pctdiff.regions.arrangements import Options, down_a_column, side_by_side
from pctdiff.regions.header_rows import last_header_row
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.periods import older_first
from pctdiff.regions.top_rows import TopRows, letter_column, whole_column
from pctdiff.values import quantities, units
from pctdiff.xlsx.model import Value

_MOST_COLUMNS = 50  # of which every two are weighed as a pair
_NOT_A_MEASURE = re.compile(
    r"\b(?:id|no|nr|number|code|year|batch|limit|level|zip|sku|qty|quantity)\b|#", re.IGNORECASE
)


@dataclass(frozen=True)
class Suggestion:
    """A command, and its options by their Python keywords."""

    command: str
    options: Options

    def command_line(self, path: str) -> str:
        """Returns the command for that file, quoted for this system's shell."""
        if path.startswith("-"):
            path = f".{os.sep}{path}"
        words = ["pctdiff", self.command, path]
        for option, given in self.options.items():
            values = [given] if isinstance(given, str) else given
            for value in values:
                words += [flag(option), value]
        return " ".join(_quoted(word) for word in words)


def likely_options(
    top: TopRows, amounts: Mapping[int, Sequence[Value]], ours: Collection[int]
) -> list[Options]:
    """Returns the options of each comparison that suits a sheet, the likeliest first.

    `amounts` has the quantities of each numeric column, and `ours` the columns of earlier runs.
    """
    names = top.names(top.header)
    measured = [column for column in amounts if _is_measure(names.get(column, ""))]
    others = [column for column in amounts if not _is_measure(names.get(column, ""))]
    series = down_a_column(top, measured + others)
    pair = _likeliest_pair(top, amounts)

    likely = list(side_by_side(top, amounts, ours))
    if pair and not (series and series.date_column in pair):
        a, b = _pair_specs(top, older_first(top, pair))
        likely.append({"a": a, "b": b})
    if series:
        has_several_measures = len(set(measured) - {series.date_column}) > 1
        if has_several_measures:
            likely.append(series.options)
        else:
            likely.insert(0, series.options)
    return likely


def _is_measure(header: str) -> bool:
    return not _NOT_A_MEASURE.search(header)


class _Candidate(NamedTuple):
    """What decides whether a numeric column makes a pair with another."""

    column: int
    rows: set[int]  # the numbers of those that hold a quantity
    unit: units.Unit
    magnitude: float
    is_measure: bool
    has_unreadable: bool


def _likeliest_pair(top: TopRows, amounts: Mapping[int, Sequence[Value]]) -> tuple[int, int] | None:
    """Returns two columns that share rows and a unit; of those, near and readable ones of a like size."""
    candidates = [_candidate(top, column, amounts[column]) for column in islice(amounts, _MOST_COLUMNS)]
    pairs = [(left, right) for left, right in combinations(candidates, 2) if left.rows & right.rows]
    if not pairs:
        return None
    left, right = min(pairs, key=lambda pair: _unlikeness(*pair))
    return left.column, right.column


def _candidate(top: TopRows, column: int, amounts: Sequence[Value]) -> _Candidate:
    header = top.header and last_header_row(top.rows, top.header, [column], ())
    below = [number for number in top.rows if number > (header or 0)]
    cells = {number: headers.value_at(top.rows, number, column) for number in below}
    return _Candidate(
        column=column,
        rows={number for number, cell in cells.items() if headers.is_quantity(cell)},
        unit=headers.unit_in_header(top.rows, header, column).unit,
        magnitude=_magnitude(amounts),
        is_measure=_is_measure(top.names(top.header).get(column, "")),
        has_unreadable=any(_is_unreadable(cell) for cell in cells.values()),
    )


def _unlikeness(left: _Candidate, right: _Candidate) -> tuple[bool, int, float]:
    """Returns what speaks against a pair, the weightiest first."""
    doubtful_headers = [left.is_measure, right.is_measure].count(False)
    unreadable_columns = [left.has_unreadable, right.has_unreadable].count(True)
    distance = (
        abs(left.magnitude - right.magnitude) + 0.3 * (right.column - left.column) + 0.5 * unreadable_columns
    )
    return units.differ(left.unit, right.unit), doubtful_headers, round(distance, 1)


def _is_unreadable(cell: Value) -> bool:
    if isinstance(cell, str):
        return headers.is_words(cell)
    return cell is not None and not headers.is_quantity(cell)


def _magnitude(amounts: Sequence[Value]) -> float:
    """Returns the power of ten of a column's median size."""
    sizes = []
    for amount in amounts:
        if isinstance(amount, float):
            sizes.append(abs(amount))
        elif isinstance(amount, str):
            quantity = quantities.quantity_in(quantities.parse(amount))
            if quantity:
                sizes.append(abs(quantity.with_point or quantity.with_comma or 0.0))
    typical = median(sizes) if sizes else 0.0
    return log10(typical) if typical else 0.0


def _pair_specs(top: TopRows, pair: tuple[int, int]) -> list[str]:
    """Returns the two headers if `annotate` would find these very columns by them, and else letters."""
    specs = [_spec(column, top.names(top.header)) for column in pair]
    with ignoring("no-column", "several-columns"):
        if top.find(specs).columns == pair:
            return specs
    return [whole_column(column) for column in pair]


def _spec(column: int, names: Mapping[int, str]) -> str:
    """Returns a column's header if it can be pasted and names nothing else, and else its letter."""
    name = names.get(column, "")
    is_unique = [normalise_name(other) for other in names.values()].count(normalise_name(name)) == 1
    looks_like_letter = ":" in name and letter_column(name)
    if name and is_unique and _can_be_pasted(name) and not looks_like_letter:
        return name
    return whole_column(column)


def _can_be_pasted(name: str) -> bool:
    # No one way of quoting these works in both cmd and PowerShell.
    if os.name == "nt" and re.search(r'["$`%!]', name):
        return False
    return name.isprintable()


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:\\/-]+", word):
        return word
    return '"' + word.replace('"', '""') + '"'
