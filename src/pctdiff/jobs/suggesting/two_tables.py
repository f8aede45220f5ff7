"""Suggests how to compare two tables: two sheets of a workbook, or two files that the user has brought."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import ALIKE, Column, gap
from pctdiff.jobs.suggesting.counterparts import (
    Counterparts,
    Matching,
    have_the_same_headers,
    matching_of,
    same_key,
    values_of,
)
from pctdiff.jobs.suggesting.ledgers import SUMMED, Ledger, ledger_in
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, one_or_many
from pctdiff.values.dates import period_in

_VERSION = re.compile(r"(?<![a-z])(?:v|ver|version|rev)[ _.-]?(\d{1,4})(?!\d)", re.IGNORECASE)
_MOST_VALUES = 6
_FEWEST_IN_A_MODEL = 3  # columns of values


def with_another_sheet(table: Table, others: Sequence[Table]) -> Suggestion | None:
    """Returns the suggestion to compare a ledger with its budget, or a list with the sheet before."""
    ledger = ledger_in(table)
    if ledger:
        for other in others:
            suggestion = None if other is table else _against_budget(other, table, ledger)
            if suggestion:
                return _on_sheets(suggestion, other, table)
        return None
    if table in others[1:]:
        return _against_earlier_list(others[others.index(table) - 1], table)
    return None


def for_two_tables(first: Table, second: Table) -> list[Suggestion]:
    """Returns the jobs for two tables that the user means to compare, the likeliest first."""
    is_swapped = _is_baseline(second, first) and not _is_baseline(first, second)
    old, new = (second, first) if is_swapped else (first, second)
    return [replace(job, is_swapped=is_swapped) for job in _jobs(old, new) if job]


def are_numbered_versions(name: str, other: str) -> bool:
    """Returns whether two files' names both have a version's number, as plan-v1 and plan-v2 do."""
    return bool(_VERSION.search(name) and _VERSION.search(other))


def _jobs(old: Table, new: Table) -> list[Suggestion | None]:
    diff = Suggestion("diff", {}, files=2) if have_the_same_headers(old, new) else None
    ledger = ledger_in(new)
    summed = ledger and (_against_budget(old, new, ledger) or _against_ledger(old, new, ledger))
    if summed:
        return [summed, diff]

    matching = matching_of(old, new)
    if not matching:
        return [diff]
    match = _as_lists(old, new, matching)
    is_a_model = len(matching.values) >= _FEWEST_IN_A_MODEL and matching.is_mostly_unchanged
    return [diff, match] if is_a_model or not matching.names_each_row else [match, diff]


def _is_baseline(table: Table, other: Table) -> bool:
    """Returns whether a table is evidently the earlier one, or the budget."""
    if _is_later(other, table) or _is_later(table, other):
        return _is_later(other, table)
    if bool(ledger_in(table)) != bool(ledger_in(other)):
        return not ledger_in(table)
    return bool(table.values) and all(value.says(hints.PLAN | hints.EARLIER) for value in table.values)


def _against_budget(budget: Table, table: Table, ledger: Ledger) -> Suggestion | None:
    key = same_key(budget, ledger.account)
    if not key or len(ledger.amounts) > 1:
        return None
    planned = [value for value in budget.values if value.says(hints.PLAN)]
    values = planned or budget.values
    if len(values) != 1 or (not planned and ledger_in(budget) and _is_later(budget, table)):
        return None
    is_named_so = any(hints.words_in(name) & hints.PLAN for name in _names_apart(budget, table))
    is_sure = planned or is_named_so or _is_later(table, budget)
    doubt = None if is_sure else f"{_called(budget, table)} has the same accounts, but may be no budget."
    options = _columns(budget, table, [(key, ledger.account)], [(values[0], ledger.amounts[0])])
    return Suggestion("match", options | SUMMED, doubt, files=2)


def _against_ledger(old: Table, new: Table, ledger: Ledger) -> Suggestion | None:
    """Returns the suggestion to compare the sums of two ledgers. A posting leaves one of its sides empty."""
    key = same_key(old, ledger.account)
    amounts = [values for values in values_of(old, new) if values[1] in ledger.amounts]
    if not key or not amounts:
        return None
    options = _columns(old, new, [(key, ledger.account)], amounts)
    if len(amounts) > 1:
        options["missing"] = "zero"
    return Suggestion("match", options | SUMMED, files=2)


def _against_earlier_list(before: Table, table: Table) -> Suggestion | None:
    """Returns the suggestion for two sheets only if much speaks for it, since nobody has asked."""
    if not len(table.values) == len(before.values) == 1:
        return None
    old, new = (table, before) if _is_later(before, table) else (before, table)
    matching = matching_of(old, new)
    if not matching or not matching.names_each_row or gap(matching.numbers) > ALIKE:
        return None
    suggestion = _on_sheets(_as_lists(old, new, matching), old, new)
    if _is_later(new, old):
        return suggestion
    doubt = f'Sheet "{before.sheet.name}" lists the same things, but nothing says which is the older.'
    return replace(suggestion, doubt=doubt)


def _as_lists(old: Table, new: Table, matching: Matching) -> Suggestion:
    options = _columns(old, new, matching.keys, matching.values[:_MOST_VALUES])
    if _is_baseline(old, new) and not _is_baseline(new, old):
        options["preset"] = "variance"
    elif old.is_of_a_lab and new.is_of_a_lab:
        options["preset"] = "duplicates"

    doubt = None
    if not matching.names_each_row:
        doubt = "Some rows share their key, and would be set aside."
    elif not matching.numbers:
        doubt = "The headers agree, but the first rows of the two have no key in common."
    elif len(matching.values) > _MOST_VALUES:
        doubt = f"These are only the first {_MOST_VALUES} of {len(matching.values)} columns of values."
    return Suggestion("match", options, doubt, files=2)


def _columns(old: Table, new: Table, keys: Sequence[Counterparts], values: Sequence[Counterparts]) -> Options:
    def both(in_old: Column, in_new: Column) -> str:
        return "=".join(dict.fromkeys([old.spec(in_old), new.spec(in_new)]))

    return {
        "key": one_or_many([both(*columns) for columns in keys]),
        "value": one_or_many([both(*columns) for columns in values]),
    }


def _on_sheets(suggestion: Suggestion, old: Table, new: Table) -> Suggestion:
    return replace(suggestion, options={"sheet": [old.sheet.name, new.sheet.name], **suggestion.options})


def _called(table: Table, other: Table) -> str:
    """Returns what a message calls one of two tables."""
    return f'Sheet "{table.sheet.name}"' if table.file_name == other.file_name else f'"{table.file_name}"'


def _names_apart(table: Table, other: Table) -> list[str]:
    """Returns the name of a table's file, if the other is in another, and that of its sheet."""
    if table.file_name == other.file_name:
        return [table.sheet.name]
    return [PurePath(table.file_name).stem.replace("_", " "), table.sheet.name]


def _is_later(table: Table, other: Table) -> bool:
    """Returns whether a table is the later one, by the first of its names that tells."""
    for name, other_name in zip(_names_apart(table, other), _names_apart(other, table), strict=True):
        if _names_a_later_one(name, other_name) != _names_a_later_one(other_name, name):
            return _names_a_later_one(name, other_name)
    return False


def _names_a_later_one(name: str, other: str) -> bool:
    """Returns whether a name is that of a later period or version than another, or of the actuals."""
    period, other_period = period_in(name), period_in(other)
    if any(period) and any(other_period) and period != other_period:
        is_new_year = not period.year and {period.month, other_period.month} == {1, 12}
        return (period > other_period) != is_new_year
    version, other_version = _VERSION.search(name), _VERSION.search(other)
    if version and other_version:
        return int(version[1]) > int(other_version[1])
    is_late = hints.words_in(name) & (hints.ACTUAL | hints.LATER)
    return bool(is_late and hints.words_in(other) & (hints.PLAN | hints.EARLIER))
