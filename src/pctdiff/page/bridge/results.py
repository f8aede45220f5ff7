"""What a run came to, as the page shows it."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from pctdiff.output.reports.digest import Digest, Entry, FileOutcome
from pctdiff.output.reports.tallies import odd_rows, row_count, verdict_counts
from pctdiff.page.bridge.chart import chart_of
from pctdiff.page.bridge.display import cell_text, label_of, result_text, shortened
from pctdiff.page.bridge.wording import worded
from pctdiff.report import ROW_WORDS, SheetRead, SheetReport

_MOST_LISTED = 200
_ROW_WORDS = ROW_WORDS | {"undefined": "with a zero to divide by"}
_PREVIEWED_LENGTH = 39  # a dry run cuts a text just past this, and leaves no mark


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
        "unpaired": [_row(row.entry) | {"file": row.file, "sheet": row.sheet} for row in unpaired],
        "unpairedCount": len(outcome.unpaired),
        "readings": [_reading(read) for read in outcome.inputs_read],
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
        "reading": _reading(sheet.read) if sheet.read else None,
        "isNeutral": digest.is_neutral,
        "computed": sheet.rows.computed,
        "rowCount": row_count([digest]),
        "rowCounts": [words for words in (compared, odd_rows([digest], _ROW_WORDS)) if words],
        "check": verdicts and asdict(verdicts),
        "warnings": [worded(warning) for warning in sheet.warnings],
        "firstRows": _first_rows(sheet, digest),
        "chart": chart_of(digest),
        "findings": [_row(entry) for entry in findings],
        "findingCount": digest.doubt_count + (sheet.check.failed if sheet.check else 0),
    }


def _reading(read: SheetRead) -> dict[str, Any]:
    return {
        "header": read.header_row,
        "values": [
            {
                "column": value.column,
                "unitInHeader": value.unit_in_header,
                "unit": [value.unit_column] if value.unit_column else [],
                "qualifier": value.qualifier_columns,
                "side": [value.side_column] if value.side_column else [],
            }
            for value in read.values
        ],
        "limitColumns": [limit.column for limit in read.limits if limit.column],
        "limitKeys": next((limit.keys for limit in read.limits if limit.keys), ()),
        "totals": read.totals,
        "passedOver": [f"{item.what}: {item.why}" for item in read.passed_over],
    }


def _first_rows(sheet: SheetReport, digest: Digest) -> list[list[str]]:
    """Returns the preview with results rounded and cut texts marked. The added columns come last."""
    header, *rows = sheet.preview or [()]
    table = [list(header)]
    for row, results in zip(rows, digest.first_results, strict=True):
        given = [shortened(text, _PREVIEWED_LENGTH) for text in row[: len(row) - len(results)]]
        added = [
            cell_text(result) if key == "count" else result_text(result) for key, result in results.items()
        ]
        table.append([*given, *added])
    return table


def _row(entry: Entry) -> dict[str, Any]:
    return {
        "cell": entry.cell,
        "label": label_of(entry),
        "values": [cell_text(*value) for value in entry.values],
        "verdict": entry.verdict,
        "reason": entry.reason,
    }
