"""Recognises how a sheet's values stand, and gives the options that compare them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, groupby, pairwise
from typing import TypeAlias

from pctdiff.errors import ignoring
from pctdiff.regions import headers
from pctdiff.regions.choices import MOST_AMONG, named, spelling
from pctdiff.regions.date_cells import read_dates
from pctdiff.regions.periods import older_first, period
from pctdiff.regions.top_rows import TopRows

Flags: TypeAlias = list[str]
_NUMBERED = re.compile(r"(.*?[^\W\d])[ #_-]*(?:\d\d?|(?<=[ _-])[A-Z])( ?[(\[].*)?")
_FEWEST_IN_A_ROW, _FEWEST_PAIRS, _MOST_VARIANTS = 3, 2, 20


def side_by_side(top: TopRows, columns: Sequence[int], ours: Collection[int]) -> Iterator[Flags]:
    """The likeliest first. `columns` hold quantities."""
    names = {column: name for column, name in top.names(top.header).items() if column in columns and name}
    for flag, run in (("--across", _periods(names)), ("--among", _replicates(names))):
        spec = ":".join(spelling(top, top.header, column).partition(":")[0] for column in run[:1] + run[-1:])
        with ignoring("no-column", "several-columns"):
            if len(run) >= _FEWEST_IN_A_ROW and len(named(top, spec, ours)) == len(run):
                yield [flag, spec]
    if patterns := _patterns(top, names):
        with ignoring("no-column", "several-columns"):
            if all(named(top, pattern, ours) for pattern in patterns):
                yield ["-a", patterns[0], "-b", patterns[1]]


def down_a_column(top: TopRows, columns: Sequence[int]) -> tuple[int, Flags] | None:
    """The column of dates, and the flags for the first value beside it.

    Month    Region  Sales
    2024-01  North   100
    2024-01  South   80
    2024-02  North   110
    """
    rows = [row for number, row in top.rows.items() if number > (top.header or 0) and row.keys() & columns]
    cells = {c: [row[c].value if c in row else None for row in rows] for c in sorted(set[int]().union(*rows))}
    words = [c for c, values in cells.items() if all(map(headers.is_words, values))]
    for column, values in cells.items():
        known, ambiguous = read_dates(set(values), False)
        dated = [offset for offset, value in enumerate(values) if value in known]
        is_named = re.search(
            "year|fy|period|jahr", headers.column_name(top.rows, top.header, column), re.IGNORECASE
        )
        value = next((other for other in columns if other != column), None)
        if ambiguous or not value or 2 * len(dated) <= len(rows) or (column in columns and not is_named):
            continue
        others = [other for other in words if other != column][:_MOST_VARIANTS]
        for groups in (x for size in range(3) for x in combinations(others, size)):
            keys = [tuple(cells[group][offset] for group in groups) for offset in dated]
            is_unique = len({(key, known[values[x]]) for key, x in zip(keys, dated, strict=True)}) == len(
                dated
            )
            if is_unique and 2 * len(set(keys)) <= len(dated):
                flags = [("-b", value), ("--date", column), *(("--group", group) for group in groups)]
                return column, [
                    *(x for flag, c in flags for x in (flag, spelling(top, top.header, c))),
                    "--lag",
                    "1",
                ]
    return None


def _periods(names: Mapping[int, str]) -> list[int]:
    """The longest run of months, quarters or years, the earliest first."""

    def step(pair: tuple[int, int]) -> int:
        first, second = (period(names[column]) for column in pair)
        if not (any(first) and any(second)) or [*map(bool, first)] != [*map(bool, second)] or first == second:
            return 0
        is_forward = first < second if first[0] else (second[1] - first[1]) % 12 <= 6
        return 1 if is_forward else -1

    runs = [
        [*pairs[0][:1], *(pair[1] for pair in pairs)][::way]
        for way, group in groupby(pairwise(names), step)
        if way and (pairs := list(group))
    ]
    return max(runs, key=len, default=[])


def _replicates(names: Mapping[int, str]) -> list[int]:
    """Rep 1, Rep 2, Rep 3, or Quote A to C."""

    def stem(column: int) -> object:
        found = _NUMBERED.fullmatch(names[column])
        return found.groups() if found and not any(period(names[column])) else None

    return max((list(run) for key, run in groupby(names, stem) if key), key=len, default=[])[:MOST_AMONG]


def _patterns(top: TopRows, names: Mapping[int, str]) -> tuple[str, str] | None:
    """Sales 2023, Cost 2023, Sales 2024, Cost 2024; or Lead, Lead dup, Zinc, Zinc dup."""
    fits: dict[str, dict[str, int]] = defaultdict(dict)
    for column, name in names.items():
        fits["*"][name] = column
        if " " in name:
            (first, rest), (start, last) = name.split(" ", 1), name.rsplit(" ", 1)
            fits[f"* {last}"][start] = fits[f"{first} *"][rest] = column
    usual = sorted(fits, key=lambda pattern: -len(fits[pattern]))[:_MOST_VARIANTS]
    found = []
    for pair in combinations(usual, 2):
        if len(stems := sorted(fits[pair[0]].keys() & fits[pair[1]].keys())) >= _FEWEST_PAIRS:
            columns = {fits[pattern][stems[0]]: pattern for pattern in pair}
            left, right = min(columns), max(columns)
            has_order = older_first(top, (left, right)) == older_first(top, (right, left))
            found.append(
                ((has_order, len(stems)), [columns[column] for column in older_first(top, (left, right))])
            )
    best = max(found, key=lambda item: item[0], default=None)
    return (best[1][0], best[1][1]) if best else None
