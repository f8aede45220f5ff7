"""Suggests `match` for a table whose values stand in different rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import ALIKE, CLOSE, SAME_ORDER, Column
from pctdiff.jobs.suggesting.links import Link
from pctdiff.jobs.suggesting.row_keys import Bucket, Keyed, rows_by_key, with_keys
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, can_be_pasted, one_or_many

_MOST_LABELS = 25
_MOST_TYPES = 12
_MOST_UNNAMED_TYPES = 6
_MOST_TRIED = 4  # columns whose values have no known meaning
_MOST_VALUES = 50
_FEWEST_PAIRS = 3

_NORMAL_CODES = {"n", "sa", "reg", "fs", "p", "o"}
_DUPLICATE_CODES = {"d", "lr", "ld", "du", "fr"}
_SPIKED_PAIRS = (("lcs", "lcsd"), ("ms", "msd"), ("bs", "bsd"), ("ms", "sd"), ("bs", "bd"))
_NO_SAMPLE = hints.SPIKE | {"blank", "control", "lcs", "lcsd", "standard"}
_REPEATED_KEYS = "Some rows share their key, and would be set aside. Another --key may tell them apart."


class Types(NamedTuple):
    """A column of types tells a key's rows apart. The sets of types to compare are given as keys."""

    column: Column
    sets: list[tuple[str, ...]]
    preset: str | None
    is_named: bool


def by_link(table: Table) -> Suggestion | None:
    """Returns the suggestion to pair each duplicate with the parent that it names."""
    link = table.link
    if not link or not table.values:
        return None
    duplicates, where = _without_spikes(table, link)
    keyed = keyed_by_link(table, link, duplicates)
    if not keyed.pairs:
        return None

    values = _values(table, keyed)
    gap = median(value.gap_between(keyed.pairs) for value in values)
    if not link.is_named and gap > SAME_ORDER and not table.is_of_a_lab:
        return None
    evidence = [link.is_named, table.is_of_a_lab, gap <= ALIKE, bool(keyed.keys) and gap <= CLOSE]
    is_sure = evidence.count(True) > 1
    doubt = None if is_sure else "Some rows name others, but nothing shows that they are duplicates."

    options = options_by_link(table, link, keyed, values) | where
    if leaves_rows(keyed, link.ids):
        options["missing"] = "skip"
    options |= {"preset": "duplicates"} | table.limit
    return Suggestion("match", options, _REPEATED_KEYS if keyed.repeats else doubt)


def keyed_by_link(table: Table, link: Link, own_ids: Sequence[str]) -> Keyed:
    """Returns the rows of these IDs, each with its parent's."""
    rows = rows_by_key(link.ids, range(len(link.ids.cells)))
    buckets = [Bucket(rows[link.parent_of[own]], rows[own]) for own in own_ids]
    return with_keys(buckets, [label for label in table.labels if label not in (link.ids, link.parents)])


def options_by_link(table: Table, link: Link, keyed: Keyed, values: Sequence[Column]) -> Options:
    """Returns the options that pair each row with its parent's."""
    options: Options = {"id": table.spec(link.ids)}
    if link.parents:
        options["parent"] = table.spec(link.parents)
    else:
        options["suffix"] = one_or_many(list(link.suffixes))
    return options | _keys_and_values(table, keyed, values)


def by_type(table: Table) -> Suggestion | None:
    """Returns the suggestion to pair rows by a column such as Type, Scenario or Supplier."""
    if not table.values:
        return None
    suggestions = (_by_these_types(table, types) for types in _possible_types(table))
    return next(filter(None, suggestions), None)


def types_option(table: Table, column: Column, keys: Sequence[str]) -> str | None:
    """Returns the value of --by, if it can be written."""
    names = [column.spellings[key] for key in keys]
    if any("," in name or not can_be_pasted(name) for name in names):
        return None
    return f"{table.spec(column)}={','.join(names)}"


def plan_and_actual(column: Column) -> tuple[str, str] | None:
    """Returns a column's values for the budget and the actual, or for before and after, if it has such."""
    for earlier, later in (
        (hints.BUDGET, hints.ACTUAL),
        (hints.PLAN, hints.ACTUAL),
        (hints.EARLIER, hints.LATER),
    ):
        firsts = [key for key in column.spellings if hints.words_in(key) & earlier]
        seconds = [key for key in column.spellings if hints.words_in(key) & later]
        if (
            len(firsts) == len(seconds) == 1
            and firsts != seconds
            and len(column.spellings) <= _MOST_UNNAMED_TYPES
        ):
            return firsts[0], seconds[0]
    return None


def _by_these_types(table: Table, types: Types) -> Suggestion | None:
    rows = rows_by_key(types.column, range(len(types.column.cells)))
    buckets = [Bucket(rows[keys[0]], rows[keys[1]]) for keys in types.sets]
    keyed = with_keys(buckets, [label for label in table.labels if label is not types.column])
    by = [spec for keys in types.sets if (spec := types_option(table, types.column, keys))]
    if len(by) < len(types.sets) or not _finds_a_partner(keyed, types):
        return None

    values = _values(table, keyed)
    doubt = _REPEATED_KEYS if keyed.repeats else None
    if not types.is_named:
        agree = all(value.gap_between(keyed.pairs) <= CLOSE for value in values)
        if keyed.repeats or len(keyed.pairs) < _FEWEST_PAIRS or not agree:
            return None
        doubt = f'The rows pair up by "{types.column.name}", but nothing says that they should be compared.'

    options: Options = {"by": one_or_many(by)} | _keys_and_values(table, keyed, values)
    if types.preset == "duplicates" and len(types.sets[0]) == 2 and leaves_rows(keyed, types.column):
        options["missing"] = "skip"
    if types.preset:
        options["preset"] = types.preset
    return Suggestion("match", options | table.limit, doubt)


def _finds_a_partner(keyed: Keyed, types: Types) -> bool:
    """Returns whether some pair has a key that is not empty, and that no third type has twice."""
    keys = list(zip(*(column.keys for column in keyed.keys), strict=True))
    if not keys:
        return False
    counts = Counter(zip(keys, types.column.keys, strict=True))
    compared = {key for own in types.sets for key in own}
    paired = {keys[first] for first, _ in keyed.pairs}
    return any(any(key) and all(counts[key, own] <= 1 for own in compared) for key in paired)


def _possible_types(table: Table) -> Iterator[Types]:
    """Yields the columns of few values: first those whose values or header say what they are."""
    columns = [label for label in table.labels[:_MOST_LABELS] if 1 < len(label.spellings) <= _MOST_TYPES]
    for column in columns:
        for sets in _duplicate_types(column):
            yield Types(column, sets, "duplicates", is_named=True)
        scenarios = plan_and_actual(column)
        if scenarios:
            yield Types(column, [scenarios], "variance", is_named=True)

    repeating = [
        column for column in columns if column.name and 2 * len(column.spellings) <= len(column.filled)
    ]
    for column in repeating:
        if column.says(hints.MONEY):
            yield Types(column, [tuple(column.spellings)], "quotes", is_named=True)
        elif column.says(hints.DUPLICATE | hints.ROUND):
            yield Types(column, [tuple(column.spellings)], "duplicates", is_named=True)

    few = [column for column in repeating if len(column.spellings) <= _MOST_UNNAMED_TYPES]
    few = [column for column in few if not column.holds_dates and not column.says(hints.ANALYTE)]
    for column in sorted(few, key=lambda column: len(column.spellings))[:_MOST_TRIED]:
        yield Types(column, [tuple(column.spellings)], "duplicates" if table.is_of_a_lab else None, False)


def _duplicate_types(column: Column) -> Iterator[list[tuple[str, ...]]]:
    """Yields the types of a sample and its duplicate, and then those of the spiked pairs."""
    duplicates = [key for key in column.spellings if _is_duplicate(key)]
    others = [
        key for key in column.spellings if key not in duplicates and not hints.words_in(key) & _NO_SAMPLE
    ]
    normals = [key for key in others if key in _NORMAL_CODES or hints.words_in(key) & hints.ORIGINAL]
    is_one_letter = duplicates == ["d"]  # which may be a debit, a grade or "dissolved"
    if not normals and len(others) == 1 and not is_one_letter:
        normals = others
    if normals and duplicates:
        yield [(normals[0], duplicates[0])]
    spiked: list[tuple[str, ...]] = [pair for pair in _SPIKED_PAIRS if column.spellings.keys() >= set(pair)]
    if spiked:
        yield spiked


def _is_duplicate(key: str) -> bool:
    words = hints.words_in(key)
    return key in _DUPLICATE_CODES or bool(words & hints.DUPLICATE and not words & (hints.SPIKE | {"lcsd"}))


def _without_spikes(table: Table, link: Link) -> tuple[list[str], Options]:
    """Returns the IDs of the duplicates, and the filter that leaves out spikes, which have parents too."""
    for column in table.labels[:_MOST_LABELS]:
        if column in (link.ids, link.parents) or len(column.spellings) > _MOST_TYPES:
            continue
        type_of = {
            own: key for own, key in zip(link.ids.keys, column.keys, strict=True) if own in link.parent_of
        }
        spikes = {key for key in type_of.values() if hints.words_in(key) & hints.SPIKE}
        if spikes and not column.says(hints.ANALYTE | {"method", "matrix"}):
            kept = [key for key in dict.fromkeys(type_of.values()) if key and key not in spikes]
            where = types_option(table, column, kept)
            return [own for own, key in type_of.items() if key in kept], {"where": where} if where else {}
    return list(link.parent_of), {}


def _values(table: Table, keyed: Keyed) -> list[Column]:
    """Returns the column of results, or where each analyte has a column, all of them."""
    candidates = table.values[:_MOST_VALUES]
    results = [column for column in candidates if column.says(hints.RESULT | hints.AMOUNT | hints.MONEY)]
    is_long = any(key.says(hints.ANALYTE) for key in keyed.keys)
    if is_long and results:
        return results[:1]
    if is_long:
        return [max(candidates, key=lambda column: len(set(column.numbers.values())))]
    return results if len(results) == 1 else candidates


def _keys_and_values(table: Table, keyed: Keyed, values: Sequence[Column]) -> Options:
    options: Options = {"key": one_or_many([table.spec(key) for key in keyed.keys])} if keyed.keys else {}
    return options | {"value": one_or_many([table.spec(value) for value in values])}


def leaves_rows(keyed: Keyed, column: Column) -> bool:
    """Returns whether some of a column's rows have no partner, as most samples have no duplicate."""
    return len({offset for pair in keyed.pairs for offset in pair}) < len(column.filled)
