"""Pairs the rows of the tables that `match` was given, in the way that its options ask for."""

from collections.abc import Sequence

from pctdiff.errors import Message, message
from pctdiff.matching import pairing
from pctdiff.matching.by_parent import by_parent, with_parents
from pctdiff.matching.filtering import filtered_parents
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import Keys, Pairing, Unmatched
from pctdiff.matching.sums import summed
from pctdiff.options.settings import Settings
from pctdiff.regions.region import RowKind

FOR_REPEATS = "Add another --key to tell them apart, or set --repeats to sum or order."
_NOT_ADDED = "its key stands more than once, with values that cannot be added up"
_NO_SIDE = "an amount of its key is marked neither debit nor credit"


def with_sums(tables: Sequence[MatchedTable], run: Settings) -> Sequence[MatchedTable]:
    """Returns the tables whose rows are paired. With --repeats sum, those are new ones."""
    if run.repeats != "sum":
        return tables
    summed_tables = []
    for table in tables:
        row_sets = [_picked(table)]
        if run.id:  # a parent may be a row that was filtered out
            row_sets.append(table.keys_of(RowKind.FILTERED))
        summed_tables.append(summed(table, row_sets))
    return summed_tables


def pair_rows(tables: Sequence[MatchedTable], run: Settings) -> tuple[Pairing, list[Message]]:
    """Returns the pairing, and the warnings about it."""
    in_order = run.repeats == "order"
    keys = [_picked(table) for table in tables]
    warnings: list[Message] = []
    if run.types:
        paired = pairing.by_type(keys[0], run.types, in_order)
    elif run.id:  # --where picks duplicates, and a parent may be any row
        rows: Keys = {**tables[0].keys_of(RowKind.FILTERED), **keys[0]}
        if run.suffix:
            rows = with_parents(rows, run.suffix)
        paired = by_parent(rows, keys[0], in_order)
        warnings += filtered_parents(tables[0], rows, paired.pairs)
    else:
        paired = pairing.by_key(keys, in_order)
    if run.repeats == "sum":
        return _without_unsummed(tables, paired), warnings
    if repeated := sum(row.reason == pairing.SEVERAL for row in paired.unmatched):
        cause = f"Rows set aside because a key stands more than once: {repeated:,}."
        warnings.append(message("repeats", cause, FOR_REPEATS))
    return paired, warnings


def _picked(table: MatchedTable) -> Keys:
    return table.keys_of(RowKind.DATA, RowKind.TOTAL)


def _without_unsummed(tables: Sequence[MatchedTable], paired: Pairing) -> Pairing:
    """Returns the pairing with the rows set aside that could not be added up or netted, and says so."""

    def lacks_side(side: int, position: int | None) -> bool:
        return position in tables[side % len(tables)].without_side

    pairs = []
    unmatched = []
    for row in paired.unmatched:
        if row.reason == pairing.SEVERAL:
            unmatched.append(row._replace(reason=_NOT_ADDED))
        else:
            unmatched.append(row._replace(reason=_NO_SIDE) if lacks_side(row.side, row.position) else row)
    for pair in paired.pairs:
        if any(lacks_side(side, position) for side, position in enumerate(pair)):
            unmatched += (Unmatched(side, at, _NO_SIDE) for side, at in enumerate(pair) if at is not None)
        else:
            pairs.append(pair)
    return Pairing(pairs, list(dict.fromkeys(unmatched)))
