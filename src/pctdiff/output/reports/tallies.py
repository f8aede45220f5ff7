"""The counts of a comparison, as the summary and the report set them out."""

from collections.abc import Sequence
from dataclasses import asdict, astuple

from pctdiff.output.reports.digest import Digest, Shown
from pctdiff.output.reports.drawing import count
from pctdiff.report import CheckCounts, RowCounts

_ROW_WORDS = {
    "blank": "with a value missing",
    "undefined": "undefined",
    "unreadable": "unreadable",
    "nondetect": "not detected",
    "uncached": "with no stored result",
    "filtered": "filtered out",
    "no_earlier": "with no earlier row",
}


def tally_header(is_judged: bool) -> list[str]:
    return [
        "Rows",
        *(["Passed", "Failed", "To review"] if is_judged else ["Computed", "Missing", "Unreadable"]),
    ]


def tally(digests: Sequence[Digest], is_judged: bool) -> list[Shown]:
    rows, checks = sum((x.rows for x in digests), RowCounts()), [x.check for x in digests if x.check]
    total = count(sum(astuple(rows)) - rows.filtered)
    if not is_judged:
        return [total, *map(count, (rows.computed, rows.blank, rows.unreadable))]
    return [total, *(map(count, astuple(sum(checks, CheckCounts()))) if checks else [Shown(None)] * 3)]


def odd_rows(rows: RowCounts) -> str:
    return ", ".join(f"{n:,} {_ROW_WORDS[key]}" for key, n in asdict(rows).items() if n and key in _ROW_WORDS)
