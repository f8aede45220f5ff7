"""Pairs the rows of the tables that `match` was given, in the way that its options ask for."""

from collections.abc import Sequence

from pctdiff.matching import pairing
from pctdiff.matching.by_parent import by_parent, with_parents
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import Keys, Pairing
from pctdiff.matching.sums import summed
from pctdiff.options.settings import Settings
from pctdiff.regions.region import RowKind

_NOT_ADDED = "its key stands more than once, with values that cannot be added up"


def with_sums(tables: Sequence[MatchedTable], run: Settings) -> Sequence[MatchedTable]:
    """Returns the tables whose rows are paired. With --repeats sum, those are new ones."""
    if run.repeats != "sum":
        return tables
    summed_tables = []
    for table, keys in zip(tables, _picked(tables), strict=True):
        row_sets = [keys]
        if run.id:  # a parent may be a row that was filtered out
            row_sets.append(table.keys_of(RowKind.FILTERED))
        summed_tables.append(summed(table, row_sets))
    return summed_tables


def pair_rows(tables: Sequence[MatchedTable], run: Settings) -> Pairing:
    in_order = run.repeats == "order"
    keys = _picked(tables)
    if run.types:
        paired = pairing.by_type(keys[0], run.types, in_order)
    elif run.id:  # --where picks duplicates, and a parent may be any row
        rows: Keys = {**tables[0].keys_of(RowKind.FILTERED), **keys[0]}
        if run.suffix:
            rows = with_parents(rows, run.suffix)
        paired = by_parent(rows, keys[0], in_order)
    else:
        paired = pairing.by_key(keys, in_order)
    if run.repeats == "sum":
        for index, row in enumerate(paired.unmatched):
            if row.reason == pairing.SEVERAL:
                paired.unmatched[index] = row._replace(reason=_NOT_ADDED)
    return paired


def _picked(tables: Sequence[MatchedTable]) -> Sequence[Keys]:
    """Returns the keys of each table's rows. A file that lacks the column of --where follows the others."""
    keys = [table.keys_of(RowKind.DATA, RowKind.TOTAL) for table in tables]
    leading = [index for index, table in enumerate(tables) if table.is_filtered]
    unwanted = {key for index in leading for key in tables[index].keys_of(RowKind.FILTERED).values()}
    for index in leading:
        unwanted.difference_update(keys[index].values())
    if not unwanted:
        return keys
    return [{position: key for position, key in own.items() if key not in unwanted} for own in keys]
