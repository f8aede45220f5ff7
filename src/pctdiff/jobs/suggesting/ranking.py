"""Puts the jobs that fit a sheet in the order in which a person would think of them."""

from collections.abc import Sequence
from dataclasses import replace

from pctdiff.jobs.suggesting import groups, hints, ledgers, paired_rows, pairs, recoveries, two_tables
from pctdiff.jobs.suggesting.costs import with_costs
from pctdiff.jobs.suggesting.nondetects import with_detection_limit
from pctdiff.jobs.suggesting.roles import Role
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, one_or_many
from pctdiff.regions.arrangements import down_a_column

_MOST_SHEETS = 12  # among which a sheet's partner is looked for
_MOST_SERIES = 6
_MOST_GUESSES = 3


def suggestions_for(table: Table, tables: Sequence[Table]) -> list[Suggestion]:
    """Returns the sure jobs for one of a workbook's tables, or else some guesses, the likeliest first."""
    visible = [other for other in tables[:_MOST_SHEETS] if not other.sheet.is_hidden]
    fitting = [suggestion for suggestion in _every_job(table, visible) if suggestion]
    fitting = _with_recoveries(table, fitting)
    chosen = [suggestion for suggestion in fitting if not suggestion.doubt] or fitting[:_MOST_GUESSES]
    chosen = [variant for job in chosen for variant in _variants(table, job)]
    if table.sheet.is_hidden:
        return [replace(suggestion, doubt="The sheet is hidden.") for suggestion in chosen]
    return chosen


def _with_recoveries(table: Table, jobs: list[Suggestion]) -> list[Suggestion]:
    """Returns the jobs with those for spikes. Only the duplicates of samples come before them."""
    spikes = recoveries.spikes_in(table)
    if not spikes:
        return jobs
    others = [job for job in jobs if not spikes.rules_out(job)]
    of_samples = [job for job in others if "id" in job.options]
    return [
        *of_samples,
        *recoveries.jobs_for(table, spikes),
        *(job for job in others if job not in of_samples),
    ]


def _variants(table: Table, job: Suggestion) -> list[Suggestion]:
    """Returns a job with what the table adds to it."""
    with_limit = with_detection_limit(table, job)
    return [job, with_limit] if with_limit else with_costs(table, job)


def _every_job(table: Table, tables: Sequence[Table]) -> list[Suggestion | None]:
    """Returns the jobs in order. Once the values are known to be side by side, no other reading is tried."""
    side_by_side = _side_by_side(table)
    by_link = paired_rows.by_link(table)
    # Two analytes may agree by chance, but no row names its parent by chance.
    if _is_sure(by_link) and not any(_is_named_in_headers(table, job) for job in side_by_side):
        return [by_link]
    if any(map(_is_sure, side_by_side)):
        return [*side_by_side, by_link]
    if _is_sure(by_link):
        return [by_link]

    by_type = paired_rows.by_type(table)
    if _is_sure(by_type):
        return [by_type]
    series = _series(table)
    with_another_sheet = two_tables.with_another_sheet(table, tables)
    ledger = ledgers.ledger_in(table)
    if not ledger:
        return [by_link, by_type, series, *side_by_side, with_another_sheet]
    summed = [with_another_sheet, ledgers.within_a_ledger(table, ledger)]
    if any(summed):
        return summed
    if _is_sure(series) and ledgers.holds_balances(table, ledger):
        return [series]
    return [ledgers.lone_ledger(table, ledger)]


def _is_sure(suggestion: Suggestion | None) -> bool:
    return suggestion is not None and not suggestion.doubt


def _side_by_side(table: Table) -> list[Suggestion]:
    """Returns the jobs for values in one row, the sure ones first. No two have a column in common."""
    periods = groups.periods(table)
    several = groups.several(table)
    many = pairs.many_pairs(table)
    taken = {column for job in (periods, many) if job and not job.doubt for column in job.columns}
    pair = pairs.likeliest_pair(table, taken)
    if several and pair and _rules_out(pair, several):
        several = None

    jobs = [periods, several, many]
    if many and many.options.get("preset") in ("variance", "duplicates"):
        # Budget Jan to Actual Dec are twelve pairs, before they are two runs of months.
        rivals = [job for job in (periods, several) if job and not job.doubt]
        if all(len(many.columns) >= 2 * len(rival.columns) for rival in rivals):
            jobs = [many, periods, several]
        elif several and set(many.columns) >= set(several.columns) and not periods:
            jobs = [many]
    if pair:
        jobs.append(pairs.one_pair(table, pair))

    suggestions: list[Suggestion] = []
    for job in filter(None, jobs):
        if all(set(job.columns).isdisjoint(earlier.columns) for earlier in suggestions):
            suggestions.append(job)
    return sorted(suggestions, key=_is_sure, reverse=True)


def _rules_out(pair: pairs.Pair, several: Suggestion) -> bool:
    """Returns whether two headers say more than the sizes do: Budget, Forecast and Actual are no quotes."""
    if not pair.is_named or {pair.a.number, pair.b.number}.isdisjoint(several.columns):
        return False
    if pair.preset in ("variance", "accuracy"):
        return pair.is_named_by_both  # a supplier may be called New Horizon
    return bool(several.doubt) and (pair.is_named_by_both or pair.b.says(hints.DUPLICATE))


def _is_named_in_headers(table: Table, suggestion: Suggestion) -> bool:
    compared = [column for column in table.values if column.number in suggestion.columns]
    return any(column.says(hints.OF_A_VALUE) for column in compared)


def _series(table: Table) -> Suggestion | None:
    """Returns the suggestion to compare each row with that of the date before."""
    values = table.values or table.having(Role.CIRCUMSTANCE)
    labels = {label.number: label for label in table.labels}
    series = down_a_column(table.top, [value.number for value in values], labels)
    if not series:
        return None
    options: Options = {
        "b": one_or_many([table.spec(value) for value in values[:_MOST_SERIES]]),
        "date": table.spec(labels[series.date_column]),
    }
    if series.groups:
        options["group"] = [table.spec(labels[group]) for group in series.groups]
    options |= {"lag": "1", "preset": "variance"}

    doubt = None
    if not series.is_regular:
        doubt = "The rows have dates, but at no regular steps, so they may be no series."
    elif not all(value.name for value in values):
        doubt = "The rows have dates, but no header says what the numbers are."
    elif len(values) > _MOST_SERIES:
        doubt = f"These are only the first {_MOST_SERIES} of {len(values)} columns of values."
    return Suggestion("annotate", options, doubt)
