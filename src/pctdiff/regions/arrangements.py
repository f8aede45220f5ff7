"""Recognises how a sheet's values stand: in a run of periods or replicates, in pairs, or down a column."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from itertools import combinations, groupby, pairwise
from statistics import median
from typing import NamedTuple

from pctdiff.regions import headers
from pctdiff.regions.choices import MOST_AMONG
from pctdiff.regions.date_cells import read_dates
from pctdiff.regions.periods import older_first
from pctdiff.regions.top_rows import TopRows
from pctdiff.values.dates import period_in
from pctdiff.xlsx.model import EMPTY, Value

_NUMBERED = re.compile(r"(.*?[^\W\d])[ #_-]*(?:\d\d?|(?<=[ _-])[A-Z])( ?[(\[].*)?")
_NAMES_A_YEAR = re.compile("year|fy|period|jahr", re.IGNORECASE)
_ENDS_IN_A_PERIOD = re.compile(r"\b(?:w|wk|week|kw|day|month|period|year|yr)$", re.IGNORECASE)
_FEWEST_PAIRS = 2
_MOST_VARIANTS = 20
_MOST_GROUP_COLUMNS = 2
_USUAL_STEP = 0.15  # by how much a step may differ from the median, as February does


class DatedSeries(NamedTuple):
    """A dated series has a column of dates that orders the rows, and others that split them."""

    date_column: int
    groups: tuple[int, ...]
    is_regular: bool  # most steps from one date to the next are alike


class Patterns(NamedTuple):
    """These are two patterns with the older first, and the columns that they pair."""

    a: str
    b: str
    pairs: list[tuple[int, int]]


def down_a_column(top: TopRows, values: Collection[int], labels: Collection[int]) -> DatedSeries | None:
    """Returns the first of the `labels` that holds dates which order the rows with `values`.

    Month    Region  Sales
    2024-01  North   100
    2024-01  South   80
    2024-02  North   110
    """
    cells = _cells_of_data_rows(top, set(values), labels)
    names = top.names(top.header)
    word_columns = [column for column, own in cells.items() if all(map(headers.is_words, own))]

    for date_column, own in cells.items():
        # Numbers such as 2024 are years only under a header that says so.
        is_numeric = 2 * sum(map(headers.is_quantity, own)) >= len(own)
        if is_numeric and not _NAMES_A_YEAR.search(names.get(date_column, "")):
            continue
        dates = _dates_by_offset(own)
        if not dates:
            continue
        candidates = [column for column in word_columns[: _MOST_VARIANTS + 1] if column != date_column]
        groups = _group_columns(cells, candidates[:_MOST_VARIANTS], dates)
        if groups is not None:
            return DatedSeries(date_column, groups, _is_regular(cells, groups, dates))
    return None


def _cells_of_data_rows(top: TopRows, values: set[int], columns: Collection[int]) -> dict[int, list[Value]]:
    """Returns the columns' cells in the rows below the header that have a cell in a column of values."""
    below = (row for number, row in top.rows.items() if number > (top.header or 0))
    rows = [row for row in below if not values.isdisjoint(row)]
    return {column: [row.get(column, EMPTY).value for row in rows] for column in columns}


def _dates_by_offset(values: Sequence[Value]) -> dict[int, datetime]:
    """Returns the dates among the values, or none unless most are dates and all can be read for certain."""
    known, ambiguous = read_dates(set(values), False)
    dates = {offset: known[value] for offset, value in enumerate(values) if value in known}
    if ambiguous or 2 * len(dates) <= len(values):
        return {}
    return dates


def _group_columns(
    cells: Mapping[int, Sequence[Value]], candidates: Sequence[int], dates: Mapping[int, datetime]
) -> tuple[int, ...] | None:
    """Returns the fewest columns that split the rows into series in which no date repeats."""
    for size in range(_MOST_GROUP_COLUMNS + 1):
        for groups in combinations(candidates, size):
            keys = [tuple(cells[group][offset] for group in groups) for offset in dates]
            no_date_repeats = len(set(zip(keys, dates.values(), strict=True))) == len(dates)
            series_have_two_rows = 2 * len(set(keys)) <= len(dates)
            if no_date_repeats and series_have_two_rows:
                return groups
    return None


def _is_regular(
    cells: Mapping[int, Sequence[Value]], groups: Sequence[int], dates: Mapping[int, datetime]
) -> bool:
    """Returns whether most steps within the series are of one length, which those of postings are not."""
    series = defaultdict(list)
    for offset, date in dates.items():
        series[tuple(cells[group][offset] for group in groups)].append(date)
    steps = [
        (later - earlier).total_seconds()
        for own in series.values()
        for earlier, later in pairwise(sorted(own))
    ]
    usual = median(steps)
    return 3 * sum(abs(step - usual) <= _USUAL_STEP * usual for step in steps) >= 2 * len(steps)


def longest_run_of_periods(names: Mapping[int, str]) -> list[int]:
    """Returns the columns of the longest run of weeks, months, quarters or years, the earliest first."""

    def direction_of(neighbours: tuple[int, int]) -> int:
        left, right = neighbours
        return _direction(names[left], names[right])

    numbered = (run for stem, run in _numbered_runs(names) if _ENDS_IN_A_PERIOD.search(stem))
    longest = max((run for run in numbered if _count_up(names, run)), key=len, default=[])
    for direction, group in groupby(pairwise(names), direction_of):
        steps = list(group)
        run = [steps[0][0], *(right for _, right in steps)]
        if direction and len(run) >= len(longest):
            longest = run[::direction]
    return longest


def _direction(left: str, right: str) -> int:
    """Returns 1 if the right header is the later period, -1 if the earlier, and 0 if they are no such two."""
    first, second = period_in(left), period_in(right)
    name_the_same_parts = [bool(part) for part in first] == [bool(part) for part in second]
    if first == second or not name_the_same_parts:
        return 0
    # With no year, the shorter way round the calendar counts.
    is_forward = first < second if first.year else (second.month - first.month) % 12 <= 6
    return 1 if is_forward else -1


def longest_run_of_replicates(names: Mapping[int, str]) -> list[int]:
    """Returns the columns of the longest run such as Rep 1, Rep 2, Rep 3, or Quote A to Quote C."""
    runs = [run for stem, run in _numbered_runs(names) if not _ENDS_IN_A_PERIOD.search(stem)]
    return max(runs, key=len, default=[])[:MOST_AMONG]


def _numbered_runs(names: Mapping[int, str]) -> list[tuple[str, list[int]]]:
    """Returns each run of headers that differ only in a number or a letter, with what stands before that."""

    def stem_of(column: int) -> tuple[str, ...] | None:
        numbered = _NUMBERED.fullmatch(names[column])
        if numbered and not any(period_in(names[column])):
            return numbered.groups()
        return None

    return [(stem[0], list(run)) for stem, run in groupby(names, stem_of) if stem]


def _count_up(names: Mapping[int, str], run: Sequence[int]) -> bool:
    """Returns whether the numbers in a run of headers rise from left to right."""
    numbers = [[int(digits) for digits in re.findall(r"\d+", names[column])] for column in run]
    return all(earlier < later for earlier, later in pairwise(numbers))


def likeliest_patterns(top: TopRows, names: Mapping[int, str]) -> Patterns | None:
    """Returns the two patterns that pair the most headers, the older first.

    Sales 2023, Cost 2023, Sales 2024, Cost 2024     "* 2023" and "* 2024"
    Lead, Lead dup, Zinc, Zinc dup                   "*" and "* dup"
    """
    fits = _columns_by_pattern(names)
    commonest = sorted(fits, key=lambda pattern: -len(fits[pattern]))[:_MOST_VARIANTS]
    ranks: dict[tuple[str, str], tuple[bool, bool, int]] = {}
    for first, second in combinations(commonest, 2):
        stems = fits[first].keys() & fits[second].keys()
        if len(stems) < _FEWEST_PAIRS:
            continue
        pattern_at = {fits[pattern][min(stems)]: pattern for pattern in (first, second)}
        left, right = min(pattern_at), max(pattern_at)
        older, newer = older_first(top, (left, right))
        headers_give_order = older_first(top, (right, left)) == (older, newer)
        # Q1 Budget goes with Q1 Actual before it goes with Q2 Budget.
        names_a_period = any(period_in(first)) or any(map(str.isdigit, first + second))
        is_by_words = headers_give_order and not names_a_period
        ranks[pattern_at[older], pattern_at[newer]] = (is_by_words, headers_give_order, len(stems))
    if not ranks:
        return None
    a, b = max(ranks, key=lambda patterns: ranks[patterns])
    return Patterns(a, b, [(column, fits[b][stem]) for stem, column in fits[a].items() if stem in fits[b]])


def _columns_by_pattern(names: Mapping[int, str]) -> dict[str, dict[str, int]]:
    """Returns, for each pattern that a header fits, the columns by the text that its * stands for."""
    fits: dict[str, dict[str, int]] = defaultdict(dict)
    for column, name in names.items():
        fits["*"][name] = column
        if " " in name:
            start, last_word = name.rsplit(" ", 1)
            fits[f"* {last_word}"][start] = column
            first_word, rest = name.split(" ", 1)
            fits[f"{first_word} *"][rest] = column
    return fits
