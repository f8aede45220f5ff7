"""Says what --where does where rows are paired: across files, and to the parents of duplicates."""

import re
from collections.abc import Iterator, Sequence

from pctdiff.errors import Message, message
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import Keys, Partners
from pctdiff.regions.keys import key_texts
from pctdiff.regions.region import RowKind
from pctdiff.regions.resolved import Filter

_NO = {"no", "n", "false", "0"}
_YES = {"yes", "y", "true", "1"}
_OF_DUPLICATES = re.compile(r"dup|repl|\brep\b|qc|qa\b|split|blind|spike|type", re.IGNORECASE)


def with_filters_followed(tables: Sequence[MatchedTable]) -> list[MatchedTable]:
    """Returns the tables, of which one that lacks a filter's column loses the keys that the others lost."""
    followed = []
    for table in tables:
        leaders = [other for other in tables if other.filters.keys() - table.filters.keys()]
        unwanted = {key for leader in leaders for key in leader.keys_of(RowKind.FILTERED).values()}
        for leader in leaders:
            unwanted.difference_update(leader.keys_of(RowKind.DATA, RowKind.TOTAL).values())
        followed.append(_without(table, unwanted) if unwanted else table)
    return followed


def _without(table: MatchedTable, unwanted: set[tuple[str, ...]]) -> MatchedTable:
    for kind, new_kind in ((RowKind.DATA, RowKind.FILTERED), (RowKind.TOTAL, RowKind.IGNORED)):
        table = table.with_kind([at for at, key in table.keys_of(kind).items() if key in unwanted], new_kind)
    return table


def filtered_parents(table: MatchedTable, rows: Keys, pairs: Sequence[Partners]) -> Iterator[Message]:
    """Yields a warning for each filter that a paired parent fails, if it seems meant for parents too.

    The keys of `rows` end in a row's own ID and its parent's. Type=FD is met by no parent, and only picks
    duplicates. Reportable=Yes is met by some.
    """
    if not table.filters:
        return
    named = {key[-1] for key in rows.values()} - {""}
    parents = [at for at, (*_, own, parent) in rows.items() if own in named and parent in ("", own)]
    used = {pair[0] for pair in pairs if pair[0] is not None}
    region = table.region
    for spec, where in table.filters.items():
        cells = key_texts(region.source.book, region.scan.columns[where.column], region.span)
        texts = dict(zip(region.span, cells, strict=True))
        meeting = rows.keys() - {region.span[offset] for offset in where.leaves_out(texts.values())}
        failing = used - meeting
        answers = {texts[position] for position in failing | meeting}
        if failing and (meeting.intersection(parents) or _is_yes_or_no(table, where, answers)):
            cause = f"Used as a parent, though not meeting {spec}: {table.rows_named(failing)}."
            way_out = "--where only picks duplicates. Remove such a row if it is not to be used."
            yield message("filtered-parent", cause, way_out).at(region.source.name)


def _is_yes_or_no(table: MatchedTable, where: Filter, answers: set[str]) -> bool:
    """Returns whether a filter asks a yes or no of each row, and not whether it is a duplicate."""
    is_yes_or_no = answers <= _YES | _NO and not answers.isdisjoint(_YES)
    return is_yes_or_no and not _OF_DUPLICATES.search(table.names.get(where.column, ""))
