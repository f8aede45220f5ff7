"""Finds the columns of earlier runs that a comparison takes over."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.output.columns.named_inputs import check_not_ours, input_columns
from pctdiff.output.columns.recognition import Unmarked, recognise
from pctdiff.output.ownership.candidates import Candidate, Candidates
from pctdiff.output.ownership.earlier_columns import EarlierColumn, claim
from pctdiff.output.ownership.markers import Marker

HeaderRows: TypeAlias = Callable[[int], Sequence[int]]  # for a column, the positions that get its header


@dataclass
class Claims:
    """These are the earlier columns of one comparison in one table."""

    columns: dict[str, EarlierColumn] = field(default_factory=dict)  # by key
    outdated: list[Marker] = field(default_factory=list)  # the markers whose place new ones take
    recognised: list[int] = field(default_factory=list)  # the columns that were known without a marker
    doubtful: dict[int, str] = field(default_factory=dict)  # the keys of those that only have our header


def claim_columns(
    evaluation: Evaluation,
    candidates: Candidates,
    unmarked: Unmarked,
    taken: Collection[int],
    header_rows: HeaderRows,
) -> Claims:
    """Returns the columns that markers lead to, and for keys without a marker those that are recognised.

    `taken` are the columns of the comparisons beside this one.
    """

    def examined(candidate: Candidate) -> EarlierColumn:
        return EarlierColumn(candidate, evaluation, header_rows(candidate.watched.column))

    claims = Claims()
    unavailable = {*taken, *evaluation.plan.columns}
    for places in candidates:
        marker = places[0].marker
        if marker.key not in evaluation.columns or marker.key in claims.columns:
            continue
        column = claim(*(examined(candidate) for candidate in places))
        if column and column.column not in unavailable:
            claims.columns[marker.key] = column
            unavailable.add(column.column)
        if places[0].fits or marker.key in claims.columns:
            claims.outdated.append(marker)
    named = input_columns(evaluation.plan)
    check_not_ours(evaluation.plan, {earlier.column for earlier in claims.columns.values()})
    if unmarked.columns and len(claims.columns) < len(evaluation.columns):
        # While a marker is true, a column elsewhere that looks like ours is the user's copy.
        marked = {*claims.columns, *(marker.key for marker in claims.outdated if not marker.is_stale)}
        keys = [key for key in evaluation.columns if key not in marked]
        claimed = [earlier.column for earlier in claims.columns.values()]
        recognition = recognise(evaluation, unmarked, keys, {*unavailable, *named.values()}, claimed)
        claims.doubtful = dict(recognition.doubtful)
        for candidate in recognition.candidates:
            _add_recognised(claims, examined(candidate), unmarked.stale_markers)
    return claims


def _add_recognised(claims: Claims, column: EarlierColumn, stale_markers: Sequence[Marker]) -> None:
    claims.columns[column.marker.key] = column
    claims.recognised.append(column.column)
    for marker in stale_markers:
        if marker.header == column.marker.header and marker.rows[0] in column.marker.rows:
            claims.outdated.append(marker)
