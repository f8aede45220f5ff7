"""Suggests two columns to compare, or several such pairs."""

import re
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from pctdiff.errors import ignoring
from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import ALIKE, CLOSE, SAME_ORDER, Column
from pctdiff.jobs.suggesting.roles import Role
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, can_be_pasted, one_or_many
from pctdiff.regions import headers
from pctdiff.regions.arrangements import likeliest_patterns
from pctdiff.regions.header_rows import last_header_row
from pctdiff.regions.periods import older_first
from pctdiff.values import units
from pctdiff.values.dates import MONTH_NAME

_MOST_COLUMNS = 30  # of which every two are weighed as a pair
_MOST_SPELT_OUT = 24  # pairs, in a command that names each
_NUMBERING = re.compile(r"(?<!\d)[12](?!\d)|(?<![^\W_])[AB](?![^\W_])")
_OF_AN_ORDER = hints.OF_A_TIME | hints.TRUE_VALUE | hints.MEASURED | hints.DUPLICATE | {"original", "primary"}
_MAY_BE_A_PERIOD = re.compile(rf"\d\d|\b(?:q|h|w|wk|week|quarter) ?\d|{MONTH_NAME}", re.IGNORECASE)
_LARGEST_GAP = 10.0
_GAP_PER_COLUMN = 0.05  # what it counts against a pair that another column stands between

# How much two headers say for comparing their columns.
_NOTHING, _ONE_HEADER, _BOTH_HEADERS, _BUDGET_AND_ACTUAL = range(4)


class Pair(NamedTuple):
    """A pair is two columns, the older first, with what their headers make of them."""

    a: Column
    b: Column
    preset: str | None
    evidence: int

    @property
    def gap(self) -> float:
        return self.a.gap_to(self.b)

    @property
    def is_named(self) -> bool:
        """Returns whether the headers say that the two belong together."""
        return self.evidence > _NOTHING

    @property
    def is_named_by_both(self) -> bool:
        """Returns whether each header says its part, as Prior and Current do."""
        return self.evidence >= _BOTH_HEADERS


def likeliest_pair(table: Table, taken: Collection[int]) -> Pair | None:
    """Returns the best two columns by unit, headers and agreement, of those that no other job has `taken`."""
    pairs = _pairs_among(table, [value for value in table.values if value.number not in taken])
    if not pairs and not taken:
        # Such as the quantities ordered and received.
        pairs = _pairs_among(table, table.having(Role.CIRCUMSTANCE))
        pairs = [pair for pair in pairs if pair.a.words & pair.b.words & hints.CIRCUMSTANCE]
    unit_of = {column: _unit(table, column) for column in {column for pair in pairs for column in pair[:2]}}

    def unlikeness(pair: Pair) -> tuple[bool, int, float]:
        distance = _GAP_PER_COLUMN * abs(pair.a.number - pair.b.number)
        return (
            units.differ(unit_of[pair.a], unit_of[pair.b]),
            -pair.evidence,
            min(pair.gap, _LARGEST_GAP) + distance,
        )

    return min(pairs, key=unlikeness, default=None)


def one_pair(table: Table, pair: Pair) -> Suggestion:
    """Returns the suggestion to compare these two columns."""
    return _suggestion(table, [pair], spelt_out(table, [(pair.a, pair.b)]), _doubt(table, pair))


def many_pairs(table: Table) -> Suggestion | None:
    """Returns the suggestion to compare several pairs whose headers differ in the same way."""
    by_number = {column.number: column for column in table.values}
    patterns = likeliest_patterns(table.top, {column.number: column.name for column in table.values})
    by_pattern = [(by_number[a], by_number[b]) for a, b in patterns.pairs] if patterns else []
    by_duplicate_word = _with_their_duplicates(table.values)
    is_other_pairing = len(by_duplicate_word) >= len(by_pattern) and by_duplicate_word != by_pattern
    columns = by_duplicate_word if is_other_pairing else by_pattern
    if len(columns) < 2 or not all(a.quantity_rows & b.quantity_rows for a, b in columns):
        return None

    pairs = [_read_pair(table, a, b)._replace(a=a, b=b) for a, b in columns[:_MOST_SPELT_OUT]]
    are_named = all(pair.is_named for pair in pairs)
    if not are_named and any(pair.gap > ALIKE for pair in pairs):
        return None
    doubt = None if are_named else "The columns of each pair agree in size, but their headers do not say why."
    if patterns and columns is by_pattern and _mean_just(table, patterns.a, patterns.b, len(columns)):
        return _suggestion(table, pairs, {"a": patterns.a, "b": patterns.b}, doubt)
    if len(columns) > len(pairs):
        doubt = f"These are only the first {len(pairs)} of {len(columns)} pairs."
    return _suggestion(table, pairs, spelt_out(table, columns[: len(pairs)]), doubt)


def spelt_out(table: Table, pairs: Sequence[tuple[Column, Column]]) -> Options:
    """Returns the options that name each pair's columns."""
    specs = [table.specs(pair) for pair in pairs]
    return {"a": one_or_many([a for a, _ in specs]), "b": one_or_many([b for _, b in specs])}


def _suggestion(table: Table, pairs: Sequence[Pair], columns: Options, doubt: str | None) -> Suggestion:
    preset: Options = {"preset": pairs[0].preset} if pairs[0].preset else {}
    numbers = tuple(column.number for pair in pairs for column in (pair.a, pair.b))
    return Suggestion("annotate", columns | preset | table.limit, doubt, numbers)


def _pairs_among(table: Table, columns: Sequence[Column]) -> list[Pair]:
    every_two = combinations(columns[:_MOST_COLUMNS], 2)
    return [_read_pair(table, a, b) for a, b in every_two if not a.quantity_rows.isdisjoint(b.quantity_rows)]


def _read_pair(table: Table, left: Column, right: Column) -> Pair:
    """Returns two columns as a pair. Only the words that their headers do not share tell them apart."""
    a, b, has_order = _in_order(table, left, right)
    of_a = a.words - b.words
    of_b = b.words - a.words

    # A word in one header counts where the other header is the rest of it, or the numbers bear it out.
    is_plausible = bool(a.name and b.name) and (
        not of_a or not of_b or len(table.values) == 2 or a.gap_to(b) <= SAME_ORDER
    )
    one_sided = _ONE_HEADER if is_plausible else _NOTHING
    if of_b & hints.DUPLICATE:
        is_partner = a.name and of_a <= hints.ORIGINAL | hints.RESULT
        return Pair(a, b, "duplicates", _BOTH_HEADERS if is_partner else one_sided)
    if of_a & hints.TRUE_VALUE and not of_b & hints.ACTUAL:
        return Pair(a, b, "accuracy", _BOTH_HEADERS if of_b & (hints.MEASURED | hints.RESULT) else one_sided)
    if of_a & hints.BUDGET and of_b & hints.ACTUAL:
        return Pair(a, b, "variance", _BUDGET_AND_ACTUAL)
    if (has_order or of_a & hints.PLAN) and _names_a_time(a) and _names_a_time(b):
        return Pair(a, b, "variance", _BOTH_HEADERS)
    if has_order and is_plausible:
        is_checked_again = table.is_of_a_lab and of_a & hints.ORIGINAL  # as by another lab
        return Pair(a, b, "duplicates" if is_checked_again else "variance", _ONE_HEADER)
    return _unordered_pair(table, a, b)


def _in_order(table: Table, left: Column, right: Column) -> tuple[Column, Column, bool]:
    """Returns the older or the original first, and whether the headers tell which that is."""
    if not (_may_tell_order(table, left) or _may_tell_order(table, right)):
        return left, right, False
    numbers = older_first(table.top, (left.number, right.number))
    if numbers == older_first(table.top, (right.number, left.number)):
        return (left, right, True) if numbers[0] == left.number else (right, left, True)
    for a, b in ((left, right), (right, left)):
        if b.says(hints.DUPLICATE) and not a.says(hints.DUPLICATE):
            return a, b, True
        if a.says(hints.PLAN | hints.EARLIER) and b.says(hints.ACTUAL | hints.LATER):
            return a, b, True
    return left, right, False


def _may_tell_order(table: Table, column: Column) -> bool:
    """Returns whether a header has a period or a word that orders it. Asking is far slower than this."""
    stacked = table.top.stacked_labels(table.top.header) if table.top.header else {}
    header = " ".join(stacked.get(column.number, ()))
    return bool(hints.words_in(header) & _OF_AN_ORDER or _MAY_BE_A_PERIOD.search(header))


def _unordered_pair(table: Table, a: Column, b: Column) -> Pair:
    """Returns two columns of which neither is the older, such as two quotes or two runs."""
    shared = a.words & b.words
    agree = a.gap_to(b) <= ALIKE
    are_numbered = _are_numbered(table, a, b)
    if table.holds_prices(a) and table.holds_prices(b) and (agree or are_numbered):
        is_named = are_numbered or bool(shared & hints.MONEY)
        are_quotes = is_named or table.lists_goods
        return Pair(a, b, "quotes" if are_quotes else None, _ONE_HEADER if is_named else _NOTHING)

    are_replicates = are_numbered and bool(shared & hints.REPLICATE)
    evidence = _ONE_HEADER if are_replicates or (are_numbered and agree) else _NOTHING
    if a.says({"first", "1st"}) and b.says({"second", "2nd"}):
        evidence = _BOTH_HEADERS
    is_named = evidence > _NOTHING
    if are_replicates or (table.is_of_a_lab and (is_named or a.gap_to(b) <= CLOSE)):
        return Pair(a, b, "duplicates", evidence)
    return Pair(a, b, "quotes" if agree and table.lists_goods and not is_named else None, evidence)


def _are_numbered(table: Table, a: Column, b: Column) -> bool:
    """Returns whether two headers are the same, or differ only as Run 1 and Run 2, or Lab A and Lab B, do."""
    labels = table.top.labels(table.top.header)
    first, second = (labels.get(column.number, "") for column in (a, b))
    third = _NUMBERING.sub("3", first)
    if third != _NUMBERING.sub("3", second) or not any(map(str.isalpha, third)):
        return False
    if first == second:  # as also in two tables that stand side by side
        return not any(a.number < label.number < b.number for label in table.labels)
    return a.says(hints.REPLICATE) or third not in labels.values()


def _names_a_time(column: Column) -> bool:
    return column.says(hints.OF_A_TIME) or column.names_a_period


def _unit(table: Table, column: Column) -> units.Unit:
    top = table.top
    header = top.header and last_header_row(top.rows, top.header, [column.number], ())
    return headers.unit_in_header(top.rows, header, column.number).unit


def _doubt(table: Table, pair: Pair) -> str | None:
    if units.differ(_unit(table, pair.a), _unit(table, pair.b)):
        return "The two columns are in different units."
    if pair.is_named:
        return None
    if pair.gap > ALIKE:
        return "Neither the headers nor the numbers show that two columns belong together."
    is_only_pair = len(table.values) == 2 and pair.a.name and pair.b.name
    if is_only_pair and pair.gap <= CLOSE and pair.a.follows(pair.b):
        return None
    return "The two columns agree in size, but their headers do not say why."


def _with_their_duplicates(values: Sequence[Column]) -> list[tuple[Column, Column]]:
    """Returns the pairs whose headers differ only by a word for a duplicate: Au_ppm and Au_dup_ppm."""
    marks = hints.ORIGINAL | hints.DUPLICATE | hints.TAKEN_IN
    originals = {column.words - marks: column for column in values if not column.says(hints.DUPLICATE)}
    pairs = []
    for column in values:
        rest = column.words - marks
        if column.says(hints.DUPLICATE) and rest and rest in originals:
            pairs.append((originals[rest], column))
    return pairs


def _mean_just(table: Table, first: str, second: str, count: int) -> bool:
    """Returns whether two patterns pair that many columns, and so none that is hidden or is no value."""
    with ignoring("no-column", "several-columns"):
        stems = table.named(first).keys() & table.named(second).keys()
        return len(stems) == count and can_be_pasted(first + second)
    return False
