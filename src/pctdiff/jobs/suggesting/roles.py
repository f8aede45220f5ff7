"""Tells the columns that hold values from those that hold other numbers, or labels."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from itertools import pairwise

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import ALIKE, SAME_ORDER, Column
from pctdiff.regions import headers
from pctdiff.regions.contents import Kind
from pctdiff.xlsx.model import UNCACHED

_NEIGHBOURS = 6  # on each side, with which a column is compared
_MOST_LABELS = 12
_FEWEST_ROWS = 3  # from which a pattern in the numbers is more than chance
_LONG_RUN = 5
_YEARS = range(1900, 2101)
_SMALLEST_SERIAL = 1000
_NARROW = 1.2  # the largest serial number over the smallest
_COUNT_OF = re.compile(r"(?:\b(?:no|nr|num|number)\b\.?|#) ?of\b", re.IGNORECASE)
_PADDED = re.compile(r"0\d+")


class Role(Enum):
    LABEL = auto()  # words, dates and identifiers: what may tell rows apart
    COMPANION = auto()  # qualifiers or units
    VALUE = auto()
    CIRCUMSTANCE = auto()  # such as a quantity or a depth, which is compared only if nothing else can be
    REPORTING_LIMIT = auto()
    LIMIT = auto()
    OTHER = auto()  # such as a lead time, or a result of the user's own formulas


def roles_of(columns: Sequence[Column], identifiers: Collection[Column]) -> dict[Column, Role]:
    """Returns each column's role. `identifiers` are those that are known to be such."""
    roles = {column: Role.LABEL if column in identifiers else _own_role(column) for column in columns}

    values = [column for column in columns if roles[column] is Role.VALUE]
    labels = [column for column in columns if roles[column] is Role.LABEL][:_MOST_LABELS]
    for place, column in enumerate(values):
        if _is_named_as_value(column):
            continue
        neighbours = values[max(place - _NEIGHBOURS, 0) : place] + values[place + 1 : place + 1 + _NEIGHBOURS]
        if _is_identifier(column, neighbours, labels):
            roles[column] = Role.LABEL
            labels = [*labels, column][:_MOST_LABELS]
        elif _is_reporting_limit(
            column, [other for other in neighbours if roles[other] is Role.VALUE], labels
        ):
            roles[column] = Role.REPORTING_LIMIT
    return roles


def _own_role(column: Column) -> Role:
    """Returns the role that a column's cells and header give it, whatever the other columns hold."""
    if _is_companion(column):
        return Role.COMPANION
    if not column.is_numeric or _is_named_as_identifier(column) or _numbers_replicates(column):
        return Role.LABEL
    if column.says(hints.REPORTING_LIMIT) or (
        column.says(hints.DETECTION) and column.says(hints.LIMIT | {"level"})
    ):
        return Role.REPORTING_LIMIT
    if _is_named_as_limit(column):
        return Role.LIMIT
    if _is_lead_time(column) or _is_computed(column) or column.says(hints.BOUND):
        return Role.OTHER
    if column.says(hints.CIRCUMSTANCE) and not _is_named_as_value(column):
        return Role.CIRCUMSTANCE
    return Role.VALUE


def _is_named_as_value(column: Column) -> bool:
    return column.says(hints.OF_A_VALUE) or column.names_a_period


def _is_companion(column: Column) -> bool:
    """Returns whether a column holds qualifiers or units. A lone U reads as a non-detect, and is neither."""
    if column.says(hints.FLAG):
        return True
    if not column.is_numeric:
        return column.kind in (Kind.UNITS, Kind.QUALIFIERS, Kind.CODES)
    if not column.numbers:
        return not _holds_results(column)
    is_yes_or_no = set(column.numbers.values()) == {0, 1} and len(column.numbers) > _FEWEST_ROWS
    return is_yes_or_no and not _is_named_as_value(column)


def _holds_results(column: Column) -> bool:
    """Returns whether a column with no number has results: formulas, <0.5, or ND under "Result"."""
    has_digits = any(character.isdigit() for cell in column.filled for character in headers.label(cell))
    is_headed_so = bool(column.words) and column.words <= hints.OF_A_VALUE | hints.ORIGINAL
    return has_digits or is_headed_so or UNCACHED in column.filled


def _is_named_as_identifier(column: Column) -> bool:
    if any(isinstance(cell, str) and _PADDED.fullmatch(cell) for cell in column.filled):
        return True
    if column.says(hints.IDENTIFIER):
        return column.is_whole or not _is_named_as_value(column)
    if not column.is_whole:
        return False
    if column.says(hints.YEAR) and all(int(number) in _YEARS for number in column.numbers.values()):
        return True
    if column.words and column.words <= hints.THING | hints.PERIOD:
        return True
    is_a_count = _COUNT_OF.search(column.name) or column.says(hints.OF_A_TIME) or column.names_a_period
    is_a_number = column.says(hints.NUMBER) or column.name.endswith(("nr", "nr.", "nummer"))
    return is_a_number and not is_a_count


def _numbers_replicates(column: Column) -> bool:
    """Returns whether a column such as Rep counts 1, 2, 3 over and over."""
    numbers = set(column.numbers.values())
    counts_up = numbers == set(range(1, len(numbers) + 1))
    repeats = 2 * len(numbers) <= len(column.numbers)
    return len(numbers) > 1 and counts_up and repeats and column.words <= hints.ROUND and bool(column.words)


def _is_named_as_limit(column: Column) -> bool:
    is_largest_percentage = column.says(hints.PERCENT) and column.says({"max", "maximum", "allowed"})
    is_compared = column.says(hints.EARLIER | hints.LATER)  # "Old limit" and "New limit"
    return is_largest_percentage or (column.says(hints.LIMIT) and not is_compared)


def _is_lead_time(column: Column) -> bool:
    return column.says(hints.LEAD_TIME) or (column.says(hints.DELIVERY) and column.says(hints.DURATION))


def _is_computed(column: Column) -> bool:
    """Returns whether a header names a result of other columns. "Total" does, and "Total 2024" does not."""
    is_share = {"%", "of"} <= column.words
    is_variance = "var" in column.words and _is_named_as_value(column)  # but Var1 is a variable
    return (
        is_share
        or is_variance
        or column.says(hints.COMPUTED)
        or (bool(column.words) and column.words <= hints.SUMMARY)
    )


def _is_identifier(column: Column, neighbours: Sequence[Column], labels: Sequence[Column]) -> bool:
    """Returns whether whole numbers name their rows, and measure nothing."""
    if not column.is_whole or len(column.numbers) < len(column.filled):
        return False
    numbers = list(column.numbers.values())
    has_partner = any(column.gap_to(other) <= ALIKE for other in neighbours)
    if column.words == {"sample"} and not has_partner and len(neighbours) > 1:
        return True
    if len(numbers) < _FEWEST_ROWS or len(set(numbers)) < len(numbers):
        return False

    labels_before = [label for label in labels if label.number < column.number]
    is_first = not labels_before and all(other.number > column.number for other in neighbours)
    counts_rows = all(later == earlier + 1 for earlier, later in pairwise(numbers))
    if is_first and (counts_rows or (len(neighbours) > 1 and not has_partner)):
        return True
    # The only number beside a column of dates is a series, however evenly it grows.
    if has_partner or (not neighbours and any(label.holds_dates for label in labels)):
        return False
    if counts_rows and len(numbers) >= _LONG_RUN:
        return True
    is_narrow = min(numbers) >= _SMALLEST_SERIAL and max(numbers) <= _NARROW * min(numbers)
    return bool(neighbours) and is_narrow and any(number % 10 for number in numbers)


def _is_reporting_limit(column: Column, neighbours: Sequence[Column], labels: Sequence[Column]) -> bool:
    """Returns whether a column repeats within an analyte, or is round, and lies under a column of results."""
    distinct = set(column.numbers.values())
    if len(column.numbers) < _FEWEST_ROWS or len(column.numbers) < len(column.quantity_rows):
        return False
    above = [other for other in neighbours if _lies_under(column, other)]
    if not above:
        return False
    if len(distinct) == 1:
        return any(len(set(other.numbers.values())) > 1 for other in above)
    for label in labels:
        if column.repeats_within(label) and not all(other.repeats_within(label) for other in above):
            return True
    is_round = all(float(f"{number:.0e}") == number for number in distinct)
    return is_round and sum(column.gap_to(other) > SAME_ORDER for other in above) > 1


def _lies_under(column: Column, results: Column) -> bool:
    """Returns whether a column is mostly far below the results, or else meets them and is never above."""
    shared = column.numbers.keys() & results.numbers.keys()
    times_above = sum(column.numbers[offset] > results.numbers[offset] for offset in shared)
    if len(shared) < 2:
        return False
    if column.gap_to(results) > ALIKE:
        return 4 * times_above <= len(shared)
    # A non-detect is often given as its limit.
    return not times_above and any(column.numbers[offset] == results.numbers[offset] for offset in shared)
