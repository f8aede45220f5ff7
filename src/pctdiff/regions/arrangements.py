"""Recognises how a sheet's values stand, and gives the options that compare them."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, pairwise
from typing import NamedTuple, TypeAlias

from pctdiff.errors import ignoring
from pctdiff.regions import headers
from pctdiff.regions.choices import MOST_AMONG, named, spelling
from pctdiff.regions.date_cells import read_dates
from pctdiff.regions.periods import older_first
from pctdiff.regions.top_rows import TopRows
from pctdiff.values.dates import period_in
from pctdiff.xlsx.model import EMPTY, Value

Options: TypeAlias = dict[str, str | list[str]]  # keywords of `annotate`; a list is a repeated option

_NUMBERED = re.compile(r"(.*?[^\W\d])[ #_-]*(?:\d\d?|(?<=[ _-])[A-Z])( ?[(\[].*)?")
_NAMES_A_YEAR = re.compile("year|fy|period|jahr", re.IGNORECASE)
_FEWEST_IN_A_ROW = 3
_FEWEST_PAIRS = 2
_MOST_VARIANTS = 20
_MOST_GROUP_COLUMNS = 2


class DatedSeries(NamedTuple):
    """Values that run down a column, with the options that compare each with the one before."""

    date_column: int
    options: Options


def side_by_side(top: TopRows, numeric_columns: Collection[int], ours: Collection[int]) -> Iterator[Options]:
    """Yields the options for each way in which three or more columns belong together, the likeliest first."""
    numeric = set(numeric_columns)
    names = {column: name for column, name in top.names(top.header).items() if name and column in numeric}

    periods = _range_of(top, _longest_run_of_periods(names), ours)
    if periods:
        yield {"across": periods}

    replicates = _range_of(top, _longest_run_of_replicates(names), ours)
    if replicates:
        yield {"among": [replicates]}

    patterns = _likeliest_patterns(top, names)
    if patterns:
        with ignoring("no-column", "several-columns"):
            if all(named(top, pattern, ours) for pattern in patterns):
                yield {"a": patterns[0], "b": patterns[1]}


def down_a_column(top: TopRows, numeric_columns: Sequence[int]) -> DatedSeries | None:
    """Returns the first column of dates that orders the rows, for the first of the numeric columns.

    Month    Region  Sales
    2024-01  North   100
    2024-01  South   80
    2024-02  North   110
    """
    numeric = set(numeric_columns)
    cells = _cells_of_data_rows(top, numeric)
    names = headers.column_names(top.rows, top.header)
    word_columns = [column for column, values in cells.items() if all(map(headers.is_words, values))]

    for date_column, values in cells.items():
        value_column = next((column for column in numeric_columns if column != date_column), None)
        if value_column is None:
            continue
        # Numbers such as 2024 are years only under a header that says so.
        if date_column in numeric and not _NAMES_A_YEAR.search(names.get(date_column, "")):
            continue
        dates = _dates_by_offset(values)
        if not dates:
            continue
        candidates = [column for column in word_columns[: _MOST_VARIANTS + 1] if column != date_column]
        groups = _group_columns(cells, candidates[:_MOST_VARIANTS], dates)
        if groups is not None:
            return DatedSeries(date_column, _lag_options(top, value_column, date_column, groups))
    return None


def _cells_of_data_rows(top: TopRows, numeric: set[int]) -> dict[int, list[Value]]:
    """Returns each column's values in the rows below the header that have a cell in a numeric column."""
    below = (row for number, row in top.rows.items() if number > (top.header or 0))
    rows = [row for row in below if not numeric.isdisjoint(row)]
    columns = sorted({column for row in rows for column in row})
    return {column: [row.get(column, EMPTY).value for row in rows] for column in columns}


def _dates_by_offset(values: Sequence[Value]) -> dict[int, Hashable]:
    """Returns the dates among the values, or none unless most are dates and all can be read for certain."""
    known, ambiguous = read_dates(set(values), False)
    dates: dict[int, Hashable] = {
        offset: known[value] for offset, value in enumerate(values) if value in known
    }
    if ambiguous or 2 * len(dates) <= len(values):
        return {}
    return dates


def _group_columns(
    cells: Mapping[int, Sequence[Value]], candidates: Sequence[int], dates: Mapping[int, Hashable]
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


def _lag_options(top: TopRows, value_column: int, date_column: int, groups: Sequence[int]) -> Options:
    options: Options = {
        "b": spelling(top, top.header, value_column),
        "date": spelling(top, top.header, date_column),
    }
    if groups:
        options["group"] = [spelling(top, top.header, group) for group in groups]
    options["lag"] = "1"
    return options


def _range_of(top: TopRows, run: Sequence[int], ours: Collection[int]) -> str | None:
    """Returns a range such as Jan:Dec, if the run is long enough and the range means just its columns."""
    if len(run) < _FEWEST_IN_A_ROW:
        return None
    first, last = (spelling(top, top.header, column).partition(":")[0] for column in (run[0], run[-1]))
    spec = f"{first}:{last}"
    with ignoring("no-column", "several-columns"):
        if len(named(top, spec, ours)) == len(run):
            return spec
    return None


def _longest_run_of_periods(names: Mapping[int, str]) -> list[int]:
    """Returns the columns of the longest run of months, quarters or years, the earliest first."""

    def direction_of(neighbours: tuple[int, int]) -> int:
        left, right = neighbours
        return _direction(names[left], names[right])

    longest: list[int] = []
    for direction, group in groupby(pairwise(names), direction_of):
        steps = list(group)
        run = [steps[0][0], *(right for _, right in steps)]
        if direction and len(run) > len(longest):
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


def _longest_run_of_replicates(names: Mapping[int, str]) -> list[int]:
    """Returns the columns of the longest run such as Rep 1, Rep 2, Rep 3, or Quote A to Quote C."""

    def stem_of(column: int) -> tuple[str, ...] | None:
        numbered = _NUMBERED.fullmatch(names[column])
        if numbered and not any(period_in(names[column])):
            return numbered.groups()
        return None

    runs = [list(run) for stem, run in groupby(names, stem_of) if stem]
    return max(runs, key=len, default=[])[:MOST_AMONG]


def _likeliest_patterns(top: TopRows, names: Mapping[int, str]) -> tuple[str, str] | None:
    """Returns the two patterns that pair the most headers, the older first.

    Sales 2023, Cost 2023, Sales 2024, Cost 2024     "* 2023" and "* 2024"
    Lead, Lead dup, Zinc, Zinc dup                   "*" and "* dup"
    """
    fits = _columns_by_pattern(names)
    commonest = sorted(fits, key=lambda pattern: -len(fits[pattern]))[:_MOST_VARIANTS]
    ranks: dict[tuple[str, str], tuple[bool, int]] = {}
    for first, second in combinations(commonest, 2):
        stems = fits[first].keys() & fits[second].keys()
        if len(stems) < _FEWEST_PAIRS:
            continue
        pattern_at = {fits[pattern][min(stems)]: pattern for pattern in (first, second)}
        left, right = min(pattern_at), max(pattern_at)
        older, newer = older_first(top, (left, right))
        headers_give_order = older_first(top, (right, left)) == (older, newer)
        ranks[pattern_at[older], pattern_at[newer]] = (headers_give_order, len(stems))
    return max(ranks, key=lambda patterns: ranks[patterns], default=None)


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
