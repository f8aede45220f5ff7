"""Sets out the counts of a comparison, for the summary and the report."""

from collections.abc import Sequence
from dataclasses import asdict, astuple

from pctdiff.output.reports.digest import Digest, Shown
from pctdiff.output.reports.drawing import count
from pctdiff.report import ROW_WORDS, CheckCounts, RowCounts


def tally_header(is_judged: bool) -> list[str]:
    if is_judged:
        return ["Rows", "Passed", "Failed", "To review"]
    return ["Rows", "Computed", "Missing", "Unreadable"]


def tally(digests: Sequence[Digest], is_judged: bool) -> list[Shown]:
    """Returns the cells under `tally_header`, for some comparisons together."""
    rows = sum((digest.rows for digest in digests), RowCounts())
    total = count(sum(astuple(rows)) - rows.filtered)
    if not is_judged:
        return [total, count(rows.computed), count(rows.blank), count(rows.unreadable)]
    checks = [digest.check for digest in digests if digest.check]
    if not checks:
        return [total, Shown(None), Shown(None), Shown(None)]
    verdicts = sum(checks, CheckCounts())
    return [total, count(verdicts.passed), count(verdicts.failed), count(verdicts.review)]


def odd_rows(rows: RowCounts) -> str:
    """Returns the counts of the rows that were not computed, in words."""
    counts = asdict(rows)
    del counts["computed"]
    return ", ".join(f"{number:,} {ROW_WORDS[key]}" for key, number in counts.items() if number)
