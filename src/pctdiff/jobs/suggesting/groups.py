"""Suggests three or more columns that belong together: periods, replicates or quotes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import isclose
from statistics import fmean, median

from pctdiff.errors import ignoring
from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import ALIKE, CLOSE, SAME_ORDER, Column
from pctdiff.jobs.suggesting.pairs import spelt_out
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, can_be_pasted
from pctdiff.regions.arrangements import longest_run_of_periods, longest_run_of_replicates
from pctdiff.regions.choices import MOST_AMONG

_FEWEST = 3
_MOST_SPELT_OUT = 24
_ROUNDING = 0.002
_AS_REPLICATES_DO = 0.03  # a gap
_OF_A_WHOLE_LINE = frozenset({"total", "extended", "ext"})


def periods(table: Table) -> Suggestion | None:
    """Returns the suggestion to compare each of three or more periods with the one before."""
    run = _columns(table, longest_run_of_periods(_names(table)))
    if len(run) < _FEWEST:
        return None
    spec = _range_of(table, run)
    if spec:
        columns: Options = {"across": spec}
    elif len(run) <= _MOST_SPELT_OUT:
        columns = spelt_out(table, list(pairwise(run)))
    else:
        return None
    return Suggestion("annotate", columns | {"preset": "variance"} | table.limit, None, _numbers(run))


def several(table: Table) -> Suggestion | None:
    """Returns the suggestion to compare all of a row's replicates or quotes."""
    numbered = _columns(table, longest_run_of_replicates(_names(table)))
    alike = _best_group(table)
    # Rep 1 to Rep 3 are a group even beside a column of their size, and even if one is far out.
    is_numbered = len(numbered) >= _FEWEST and (
        numbered[0].says(hints.REPLICATE | hints.MONEY) or not alike or not set(numbered).isdisjoint(alike)
    )
    group = numbered if is_numbered else alike
    if not group:
        return None

    preset, doubt = _job_of(table, group, is_numbered)
    spec = _range_of(table, group)
    options: Options = {"among": [spec] if spec else table.specs(group)}
    if preset:
        options["preset"] = preset
    return Suggestion("annotate", options | table.limit, doubt, _numbers(group))


def _job_of(table: Table, group: Sequence[Column], is_numbered: bool) -> tuple[str | None, str | None]:
    """Returns the preset for a group of columns, and the doubt about it."""
    if all(column.says(hints.MONEY) for column in group):
        return "quotes", None
    if sum(column.says(hints.REPLICATE | hints.ORDINAL) for column in group) >= len(group) - 1:
        return "duplicates", None
    if is_numbered and _typical_gap(group) > ALIKE:
        return None, "The headers are numbered, but the columns do not agree in size."
    are_most_values = 2 * len(group) >= len(table.values) and all(column.name for column in group)
    if table.lists_goods and are_most_values and _typical_gap(group) > 0:
        return "quotes", None
    if is_numbered and table.is_of_a_lab:
        return "duplicates", None
    are_replicates = is_numbered or table.is_of_a_lab or _typical_gap(group) <= _AS_REPLICATES_DO
    preset = "duplicates" if are_replicates and not table.holds_prices(group[0]) else "quotes"
    return (
        preset,
        "The columns agree in size, but their headers do not say that they are quotes or replicates.",
    )


def _best_group(table: Table) -> list[Column]:
    """Returns three or more columns that agree row by row, or none. Prices win, and then the closest."""
    candidates = table.values[:MOST_AMONG]
    groups = _headed_as_prices(candidates) or [_without_summaries(group) for group in _alike(candidates)]

    def unlikeness(group: Sequence[Column]) -> tuple[bool, bool, float]:
        is_total = group[0].says(_OF_A_WHOLE_LINE)
        return not table.holds_prices(group[0]), is_total, _typical_gap(group)

    return min((group for group in groups if len(group) >= _FEWEST), key=unlikeness, default=[])


def _typical_gap(group: Sequence[Column]) -> float:
    return median(left.gap_to(right) for left, right in pairwise(group))


def _headed_as_prices(columns: Sequence[Column]) -> list[list[Column]]:
    """Returns the groups such as Acme price, Bolton price and Crane price, however far one bid is out."""
    by_words = defaultdict(list)
    for column in columns:
        if column.says(hints.MONEY):
            by_words[column.words & (hints.MONEY | hints.DELIVERY | _OF_A_WHOLE_LINE)].append(column)
    groups = [group for group in by_words.values() if len(group) >= _FEWEST]
    return [
        group for group in groups if _typical_gap(group) <= SAME_ORDER and not group[0].says(hints.DELIVERY)
    ]


def _alike(columns: Sequence[Column]) -> list[list[Column]]:
    """Puts each column in the first group that it agrees with."""
    groups: list[list[Column]] = []
    for column in columns:
        if len(column.numbers) < 2:
            continue
        group = next((group for group in groups if _belongs(column, group)), None)
        if group:
            group.append(column)
        else:
            groups.append([column])
    return groups


def _belongs(column: Column, group: Sequence[Column]) -> bool:
    """Returns whether a column is close to a group's first members, or is steadily above or below them."""
    for member in group[:_FEWEST]:
        gap = column.gap_to(member)
        if gap <= CLOSE or (gap <= SAME_ORDER and column.follows(member)):
            return True
    return all(column.gap_to(member) <= ALIKE for member in group[:_FEWEST])


def _without_summaries(group: Sequence[Column]) -> list[Column]:
    """Returns a group without the last columns, if those are the mean, lowest or highest of the others."""
    for size in range(2, len(group)):
        if _summarises(group[size], group[:size]):
            return list(group[:size])
    return list(group)


def _summarises(column: Column, others: Sequence[Column]) -> bool:
    rows = {
        offset: [other.numbers[offset] for other in others if offset in other.numbers]
        for offset in column.numbers
    }
    telling = {offset: row for offset, row in rows.items() if len(set(row)) > 1}
    if len(telling) < _FEWEST:
        return False
    for summary in (fmean, min, max):
        if all(isclose(column.numbers[at], summary(row), rel_tol=_ROUNDING) for at, row in telling.items()):
            return True
    return False


def _range_of(table: Table, run: Sequence[Column]) -> str | None:
    """Returns a range such as Jan:Dec, if it means just these columns."""
    first, last = (end.partition(":")[0] for end in table.specs([run[0], run[-1]]))
    spec = f"{first}:{last}"
    if not table.top.header:
        return spec if run[-1].number - run[0].number == len(run) - 1 else None
    with ignoring("no-column", "several-columns"):
        names = table.named(spec).values()
        if tuple(table.top.column(name, table.top.header) for name in names) == _numbers(run):
            return spec if can_be_pasted(spec) else None
    return None


def _names(table: Table) -> dict[int, str]:
    return {column.number: column.name for column in table.values if column.name}


def _columns(table: Table, numbers: Sequence[int]) -> list[Column]:
    by_number = {column.number: column for column in table.values}
    return [by_number[number] for number in numbers]


def _numbers(columns: Sequence[Column]) -> tuple[int, ...]:
    return tuple(column.number for column in columns)
