"""Offers to judge the non-detects that state no limit of their own by the table's reporting limit."""

from dataclasses import replace

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column
from pctdiff.jobs.suggesting.roles import Role
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Suggestion
from pctdiff.regions import headers
from pctdiff.regions.contents import Kind
from pctdiff.values.qualifiers import Meaning, meaning


def with_detection_limit(table: Table, job: Suggestion) -> Suggestion | None:
    """Returns the job as it would also judge such rows. A lab must choose that, so it never comes first."""
    limits = table.having(Role.REPORTING_LIMIT)
    if job.options.get("preset") != "duplicates" or not limits:
        return None
    if any(limit.says(hints.DUPLICATE) for limit in limits):  # each result has its own
        return None
    limit = next((limit for limit in limits if limit.says({"rl", "reporting"})), limits[0])
    results = [value for value in table.values if value.number in job.columns] or table.values
    rows = [offset for offset, number in limit.numbers.items() if number > 0]
    if not any(_is_bare_nondetect(table, result, offset) for result in results for offset in rows):
        return None
    return replace(job, options=job.options | {"nondetect": "limit", "detection_limit": table.spec(limit)})


def _is_bare_nondetect(table: Table, result: Column, offset: int) -> bool:
    """Returns whether a result is ND, or is empty or not positive beside a qualifier such as U."""
    text = headers.label(result.cells[offset])
    if offset in result.quantity_rows and offset not in result.numbers:
        return bool(text) and not any(digit in text for digit in "123456789")
    if result.numbers.get(offset, 0.0) > 0:
        return False
    return any(
        meaning(headers.label(column.cells[offset]), column.name) is Meaning.NONDETECT
        for column in table.having(Role.COMPANION)
        if column.kind is not Kind.UNITS
    )
