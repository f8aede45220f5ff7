"""Sets out the counts of a comparison, for the summary, the report and the page.

A row of `match` that has no partner and needs review is one of the rows, and one of those to review.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple

from pctdiff.output.reports.digest import Digest, Shown
from pctdiff.output.reports.drawing import count
from pctdiff.report import ROW_WORDS, CheckCounts, RowCounts


def row_count(digests: Sequence[Digest]) -> int:
    """Returns how many rows some comparisons have, without those that the options left out."""
    rows = _rows(digests)
    return sum(astuple(rows)) - rows.filtered + _unpaired_to_review(digests)


def verdict_counts(digests: Sequence[Digest]) -> CheckCounts | None:
    """Returns the verdicts of some comparisons together, or None if none of them judges."""
    checks = [digest.check for digest in digests if digest.check]
    if not checks:
        return None
    return sum(checks, CheckCounts(review=_unpaired_to_review(digests)))


def tally_header(is_judged: bool) -> list[str]:
    if is_judged:
        return ["Rows", "Passed", "Failed", "To review"]
    return ["Rows", "Computed", "Missing", "Unreadable"]


def tally(digests: Sequence[Digest], is_judged: bool) -> list[Shown]:
    """Returns the cells under `tally_header`, for some comparisons together."""
    parts = [count(part) for part in _parts(digests, is_judged)] or [Shown(None)] * 3
    return [count(row_count(digests)), *parts]


def remainder(digests: Sequence[Digest], is_judged: bool) -> int:
    """Returns how many of the rows are in none of the other columns of `tally`."""
    return row_count(digests) - sum(_parts(digests, is_judged))


def odd_rows(digests: Sequence[Digest], row_words: Mapping[str, str] = ROW_WORDS) -> str:
    """Returns in words the counts of the rows that were not computed, and then of those left out."""
    counts = asdict(_rows(digests))
    del counts["computed"]
    filtered = counts.pop("filtered")
    to_review = _unpaired_to_review(digests)
    by_words = {row_words[key]: number for key, number in counts.items()}
    by_words["with no single partner"] = to_review
    by_words["filtered out beforehand"] = filtered
    by_words["more skipped with no partner"] = sum(len(digest.unpaired) for digest in digests) - to_review
    return ", ".join(f"{number:,} {words}" for words, number in by_words.items() if number)


def _parts(digests: Sequence[Digest], is_judged: bool) -> tuple[int, ...]:
    if not is_judged:
        rows = _rows(digests)
        return rows.computed, rows.blank, rows.unreadable
    verdicts = verdict_counts(digests)
    return astuple(verdicts) if verdicts else ()


def _rows(digests: Sequence[Digest]) -> RowCounts:
    return sum((digest.rows for digest in digests), RowCounts())


def _unpaired_to_review(digests: Sequence[Digest]) -> int:
    return sum(len(digest.unpaired_to_review) for digest in digests)
