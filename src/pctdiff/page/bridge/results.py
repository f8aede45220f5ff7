"""What a run came to, as the page shows it."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from pctdiff.output.reports.digest import Digest, Entry, FileOutcome
from pctdiff.page.bridge.display import cell_text, result_text
from pctdiff.page.bridge.wording import worded
from pctdiff.report import ROW_WORDS, SheetReport
from pctdiff.rules.several_measures import LOWEST_OF, is_measure
from pctdiff.values.cells import as_number

_MOST_LISTED = 200
_ROW_WORDS = ROW_WORDS | {"computed": "compared"}
_AS_THEY_ARE = ("count", LOWEST_OF)  # a header may look like a number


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
    return {
        "sheet": sheet.sheet,
        "title": digest.title,
        "operands": list(digest.operands),
        "rule": digest.rule,
        "measure": digest.measure.value,
        "isNeutral": digest.is_neutral,
        "rows": asdict(sheet.rows),
        "rowCounts": [f"{count:,} {_ROW_WORDS[key]}" for key, count in asdict(sheet.rows).items() if count],
        "check": sheet.check and asdict(sheet.check),
        "median": result_text(digest.median),
        "warnings": [worded(warning) for warning in sheet.warnings],
        "firstRows": _first_rows(sheet),
        "worst": [_row(entry) for entry in digest.worst],
        "findings": [_row(entry) for entry in findings],
        "findingCount": digest.doubt_count + (sheet.check.failed if sheet.check else 0),
    }


def _first_rows(sheet: SheetReport) -> list[Sequence[str]]:
    """The added columns come last, and their results have all their digits."""
    table = [list(row) for row in sheet.preview]
    for row in table[1:]:
        for place, key in enumerate(sheet.columns, len(row) - len(sheet.columns)):
            if is_measure(key) and key not in _AS_THEY_ARE and (number := as_number(row[place])) is not None:
                row[place] = result_text(number)
    return list(table)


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
