"""Suggests the recovery of spikes and of control samples."""

from collections.abc import Callable, Collection, Sequence, Set
from typing import NamedTuple

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column
from pctdiff.jobs.suggesting.links import Link, spike_link_in
from pctdiff.jobs.suggesting.paired_rows import keyed_by_link, leaves_rows, options_by_link, types_option
from pctdiff.jobs.suggesting.roles import Role
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, one_or_many

_MOST_TYPES = 12
_MOST_LABELS = 25
_IN_FULL = 100  # percent
_TAKEN_FOR_CONTROLS = (
    "Nothing gives the result without the spike, so all that was found counts as recovered. "
    "That holds for a control sample only."
)


class Spikes(NamedTuple):
    """These are the columns of a table of spikes."""

    added: Column
    measured: list[Column]
    unspiked: Column | None
    low: Column | None
    high: Column | None

    def rules_out(self, job: Suggestion) -> bool:
        """Returns whether a job compares an amount added or a bound, or a spike with what is none."""
        compared = set(job.columns)
        if any(column and column.number in compared for column in (self.added, self.low, self.high)):
            return True
        spiked = {column.number for column in self.measured if self.unspiked or column.says(hints.SPIKE)}
        return bool(compared & spiked and compared - spiked)


def spikes_in(table: Table) -> Spikes | None:
    """Returns the columns of spikes, or those of true values if the table speaks of their recovery."""
    no_amounts = (Role.LABEL, Role.COMPANION)
    numeric = [column for column in table.columns if column.numbers and table.roles[column] not in no_amounts]
    low = _bound(table, numeric, hints.LOW, lambda percent: 0 <= percent <= _IN_FULL)
    high = _bound(table, numeric, hints.HIGH, lambda percent: _IN_FULL <= percent <= 3 * _IN_FULL)
    amounts = [column for column in numeric if not column.says(hints.LOW | hints.HIGH | hints.OF_A_RECOVERY)]

    added = next(filter(_is_amount_added, amounts), None)
    is_about_recovery = bool(low and high) or any(column.says(hints.RECOVERY) for column in table.columns)
    if not added and (is_about_recovery or any(map(_marks_controls, table.labels[:_MOST_LABELS]))):
        added = next((column for column in amounts if column.says(hints.TRUE_VALUE)), None)
    if not added or not (table.is_of_a_lab or is_about_recovery or added.says(hints.SPIKE)):
        return None

    results = [column for column in amounts if column is not added and _may_be_a_result(table, column)]
    measured, unspiked = _with_and_without(results)
    return Spikes(added, measured, unspiked, low, high) if measured else None


def jobs_for(table: Table, spikes: Spikes) -> list[Suggestion]:
    """Returns the job for the spikes of samples, and that for the control samples, as the table has them."""
    with_amount = {offset for offset, amount in spikes.added.numbers.items() if amount > 0}
    link = spike_link_in(table.columns, table.link)
    with_parent = {offset for offset in with_amount if link and link.ids.keys[offset] in link.parent_of}
    with_unspiked = with_amount & spikes.unspiked.quantity_rows if spikes.unspiked else set()

    # A parent's row comes first, since a lab may copy its result only to some of the spikes.
    by_parent = link and with_parent and _by_parent(table, spikes, link, with_parent)
    of_samples = with_parent if by_parent else with_unspiked
    jobs = [
        by_parent or _beside_unspiked(table, spikes, with_unspiked, with_amount),
        _of_controls(table, spikes, with_amount - of_samples, has_samples=bool(of_samples)),
    ]
    return [job for job in jobs if job]


def _by_parent(table: Table, spikes: Spikes, link: Link, rows: Set[int]) -> Suggestion | None:
    own_ids = list(dict.fromkeys(link.ids.keys[offset] for offset in sorted(rows)))
    keyed = keyed_by_link(table, link, own_ids)
    # A column such as "Spike measured" is empty in the parent's row.
    in_both = [
        column
        for column in (*spikes.measured, *table.values)
        if column is not spikes.added and any(column.quantity_rows.issuperset(pair) for pair in keyed.pairs)
    ]
    if not in_both:
        return None

    options = options_by_link(table, link, keyed, in_both[:1])
    doubt = None
    if leaves_rows(keyed, link.ids):
        where = _where(table, rows)
        options |= where or {"missing": "skip"}
        if not where and link.parent_of.keys() - own_ids:
            doubt = "Some rows name a parent and have no spike. --where can leave them out."
    options["added"] = table.spec(spikes.added)
    return Suggestion("match", options | _judged(table, spikes), doubt)


def _beside_unspiked(
    table: Table, spikes: Spikes, rows: Set[int], with_amount: Set[int]
) -> Suggestion | None:
    if not spikes.unspiked or not rows:
        return None
    options = _columns(table, spikes.unspiked, spikes.measured) | {"added": table.spec(spikes.added)}
    if rows != with_amount or len(rows) < len(spikes.added.cells):
        options |= _where(table, rows)
    columns = (spikes.unspiked.number, spikes.measured[0].number)
    return Suggestion("annotate", options | _judged(table, spikes), None, columns)


def _of_controls(table: Table, spikes: Spikes, rows: Set[int], has_samples: bool) -> Suggestion | None:
    where = _where(table, rows) if len(rows) < len(spikes.added.cells) else {}
    if not rows or (has_samples and not where):
        return None
    labels = table.labels[:_MOST_LABELS]
    are_controls = spikes.added.says(hints.TRUE_VALUE) or any(
        all(hints.words_in(label.keys[offset]) & hints.CONTROL for offset in rows) for label in labels
    )
    options = _columns(table, spikes.added, spikes.measured) | where | _judged(table, spikes)
    columns = (spikes.added.number, spikes.measured[0].number)
    return Suggestion("annotate", options, None if are_controls else _TAKEN_FOR_CONTROLS, columns)


def _columns(table: Table, first: Column, measured: Sequence[Column]) -> Options:
    return {"a": table.spec(first), "b": one_or_many([table.spec(column) for column in measured])}


def _judged(table: Table, spikes: Spikes) -> Options:
    bounds = {"low": spikes.low, "high": spikes.high}
    return {"preset": "recovery", **{key: table.spec(column) for key, column in bounds.items() if column}}


def _where(table: Table, rows: Set[int]) -> Options:
    """Returns the filter for these rows' types, if a column has a few that set them apart from the rest."""
    for column in table.labels[:_MOST_LABELS]:
        if len(column.spellings) > _MOST_TYPES or column.says(hints.ANALYTE):
            continue
        own = {column.keys[offset] for offset in rows}
        keys = [key for key in column.spellings if key in own]
        is_a_type = len(keys) == len(own) and not any(map(str.isdigit, "".join(keys)))
        if is_a_type and all(hints.words_in(key) & (hints.SPIKE | hints.CONTROL) for key in keys):
            where = types_option(table, column, keys)
            return {"where": where} if where else {}
    return {}


def _bound(
    table: Table, columns: Collection[Column], words: Set[str], is_likely: Callable[[float], bool]
) -> Column | None:
    """Returns the first column that is headed as such a bound, and whose numbers are those of a recovery."""
    for column in columns:
        scale = _IN_FULL if table.has_percent_format(column) else 1
        is_headed_so = column.says(words) and not column.says({"rpd", "rsd"})
        if is_headed_so and all(is_likely(number * scale) for number in column.numbers.values()):
            return column
    return None


def _is_amount_added(column: Column) -> bool:
    """Returns whether a header names the spike itself, as "Spike level" does and "Spiked result" does not."""
    if column.says({"added", "addition"}):
        return True
    return column.says({"spike", "spk"}) and not column.says(hints.MEASURED | {"result", "sample", "matrix"})


def _marks_controls(label: Column) -> bool:
    return any(hints.words_in(key) & {"lcs", "lfb"} for key in label.spellings)


def _may_be_a_result(table: Table, column: Column) -> bool:
    if _is_amount_added(column) or column.says(hints.TRUE_VALUE):
        return False
    is_named_so = column.says(hints.SPIKE | hints.UNSPIKED) and table.roles[column] is not Role.LIMIT
    return is_named_so or column in table.values


def _with_and_without(results: Sequence[Column]) -> tuple[list[Column], Column | None]:
    """Returns the columns of the results with the spike, and that of the result without it."""
    spiked = [column for column in results if column.says(hints.SPIKE | {"lcs", "lcsd"})]
    others = [column for column in results if column not in spiked]
    unspiked = next((column for column in others if column.says(hints.UNSPIKED)), None)
    others = [column for column in others if column is not unspiked]
    named = [column for column in others if column.says(hints.RESULT | hints.MEASURED)]
    if spiked:
        return spiked, unspiked or next(iter(named), None)
    return named[:1] or (others if len(others) == 1 else []), unspiked
