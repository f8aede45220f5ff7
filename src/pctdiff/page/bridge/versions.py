"""Compares two versions for the page, which lists changes where the other jobs have verdicts."""

from typing import Any

from pctdiff.diff_report import COUNT_WORDS, WITHIN, Change, DiffReport, kind_in_words
from pctdiff.errors import refusal
from pctdiff.jobs.progress import Progress
from pctdiff.page.bridge.display import cell_text, result_text, shortened
from pctdiff.page.bridge.runs import NamedFile, Run
from pctdiff.page.bridge.wording import worded
from pctdiff.run import paths
from pctdiff.run.versions import diff_files

_MOST_LISTED = 200


def compare(run: Run, progress: Progress, *, dry_run: bool) -> tuple[dict[str, Any], NamedFile]:
    """Returns the outcome as the page's scripts take it, and the marked workbook."""
    if run.obstacle:
        raise refusal("refused", run.obstacle)
    old, new = run.uploads
    output = NamedFile(paths.diff_name(new.path, paths.output_suffix(new.path)))
    new_file = new.open()
    old_file = new_file if old is new else old.open()
    report = diff_files(
        old_file, new_file, {**run.offered_choices, "output": output, "dry_run": dry_run}, progress
    )
    nothing_else: dict[str, Any] = {"comparisons": [], "unpaired": [], "unpairedCount": 0, "readings": []}
    return {"name": new.name, "error": None, "changes": _changes(report), **nothing_else}, output


def _changes(report: DiffReport) -> dict[str, Any]:
    counts = {kind: count for kind, count in report.counts.items() if count and kind != WITHIN}
    return {
        "counts": [{"count": count, "words": COUNT_WORDS[kind][count > 1]} for kind, count in counts.items()],
        "total": report.total,
        "within": report.counts[WITHIN],
        "read": report.read,
        "warnings": [worded(warning) for warning in report.warnings],
        "listed": [_line(change) for change in report.changes[:_MOST_LISTED]],
    }


def _line(change: Change) -> list[str]:
    return [
        kind_in_words(change.kind, change.old_formula, change.new_formula, change.new),
        change.sheet,
        change.cell or f"was {change.old_cell}",
        shortened(change.row_label),
        shortened(change.column_header),
        _version(change.old, change.old_formula),
        _version(change.new, change.new_formula),
        result_text(change.pct_change),
    ]


def _version(value: float | str | bool | None, formula: str | None) -> str:
    text = cell_text(value)
    return f"{text} (={shortened(formula.removeprefix('='))})".strip() if formula else text
