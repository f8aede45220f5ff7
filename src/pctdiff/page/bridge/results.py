"""What a run came to, as the page shows it."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from pctdiff.output.reports.digest import Digest, Entry, FileOutcome
from pctdiff.output.reports.tallies import odd_rows, row_count, verdict_counts
from pctdiff.page.bridge.display import cell_text, result_text
from pctdiff.page.bridge.wording import worded
from pctdiff.report import SheetReport

_MOST_LISTED = 200


def shown(outcome: FileOutcome) -> dict[str, Any]:
    """Returns one file's outcome as the page's scripts take it."""
    report = outcome.report
    unpaired = outcome.unpaired[:_MOST_LISTED]
    return {
        "name": report.input,
        "error": report.error and worded(report.error),
        "comparisons": [
            _comparison(sheet, digest) for sheet, digest in zip(report.sheets, outcome.digests, strict=False)
        ],
        "unpaired": [_row(row.entry) | {"file": row.file} for row in unpaired],
        "unpairedCount": len(outcome.unpaired),
    }


def _comparison(sheet: SheetReport, digest: Digest) -> dict[str, Any]:
    # Neither kind crowds the other out of the list.
    findings = [*islice(digest.failures, _MOST_LISTED), *islice(digest.doubts, _MOST_LISTED)]
    verdicts = verdict_counts([digest])
    compared = f"{sheet.rows.computed:,} compared" if sheet.rows.computed else ""
    return {
        "sheet": sheet.sheet,
        "title": digest.title,
        "operands": list(digest.operands),
        "rule": digest.rule,
        "read": digest.read,
        "measure": digest.measure.value,
        "isNeutral": digest.is_neutral,
        "rows": asdict(sheet.rows),
        "rowCount": row_count([digest]),
        "rowCounts": [words for words in (compared, odd_rows([digest])) if words],
        "check": verdicts and asdict(verdicts),
        "median": result_text(digest.median),
        "warnings": [worded(warning) for warning in sheet.warnings],
        "firstRows": _first_rows(sheet, digest),
        "worst": [_row(entry) for entry in digest.worst],
        "findings": [_row(entry) for entry in findings],
        "findingCount": digest.doubt_count + (sheet.check.failed if sheet.check else 0),
    }


def _first_rows(sheet: SheetReport, digest: Digest) -> list[list[str]]:
    """Returns the preview with its results rounded. The added columns come last."""
    table = [list(row) for row in sheet.preview]
    for row, results in zip(table[1:], digest.first_results, strict=True):
        first_added = len(row) - len(results)
        for place, (key, result) in enumerate(results.items(), first_added):
            if isinstance(result, float) and key != "count":
                row[place] = result_text(_without_residue(result))
    return table


def _without_residue(number: float) -> float:
    """Returns a number to ten digits, so that 0.3 less 0.2 is shown as 0.1 is."""
    return float(f"{number:.10g}")


def _row(entry: Entry) -> dict[str, Any]:
    return {
        "cell": entry.cell,
        "label": cell_text(" · ".join(label for label in entry.labels.values() if label)),
        "values": [cell_text(*value) for value in entry.values],
        "result": result_text(entry.measure),
        "size": abs(entry.measure) if isinstance(entry.measure, float) else None,
        "limit": entry.limit,
        "verdict": entry.verdict,
        "reason": entry.reason,
    }
