"""The command `pctdiff diff`."""

from functools import partial
from typing import Annotated, Any

import typer

import pctdiff
from pctdiff.cli.options import Json, given, with_flags
from pctdiff.cli.progress import progress_bar
from pctdiff.cli.terminal import show_json, show_table, tell
from pctdiff.diff_report import COUNT_WORDS, Change, DiffReport

_OLD = typer.Argument(metavar="OLD", help="The earlier version.")
_NEW = typer.Argument(metavar="NEW", help="The later version. The result is a marked copy of it.")
_HELPS = {
    "key": "A column that identifies a row, if it is not found. May be repeated.",
    "limit": "A percent change up to which a number is only counted.",
    "abs_limit": "An absolute difference up to which a number is only counted.",
    "sheet": "Only this sheet. With one file given twice, two of them are compared with each other.",
    "add": "Measures, such as pctchange or change. Each adds a sheet in the layout of each changed one.",
    "output": "Where to write the result; else NEW.diff.xlsx.",
    "overwrite": "Replace an existing output.",
    "dry_run": "Show the changes; write nothing.",
}
_MOST_CHANGES = 10
_MOST_REMARKS = 12
_LONGEST_TEXT = 32


@partial(with_flags, helps=_HELPS)
def diff(old: Annotated[str, _OLD], new: Annotated[str, _NEW], as_json: Json = False, **flags: Any) -> None:
    """List what changed between two versions of a workbook."""
    with progress_bar("Comparing") as progress:
        report = pctdiff.diff(old, new, progress=progress, **given(flags))
    if as_json:
        show_json(report)
    else:
        _tell_report(report)
    raise typer.Exit(1 if report.total else 0)


def _tell_report(report: DiffReport) -> None:
    tell(f"Wrote {report.output}" if report.output else "Dry run: nothing was written.")
    counts = [f"{count:,} {COUNT_WORDS[kind][count > 1]}" for kind, count in report.counts.items() if count]
    tell(", ".join(counts if report.total else ["No change", *counts]) + ".")
    if report.changes:
        show_table([_line(change) for change in report.changes[:_MOST_CHANGES]], say=tell)
    if report.total > _MOST_CHANGES:
        where = 'the sheet "Changes" lists them' if report.output else "--json lists the first 1,000"
        tell(f"  {report.total - _MOST_CHANGES:,} more; {where}.")
    remarks = [*(f"! {warning}" for warning in report.warnings), *report.read]
    for remark in remarks[:_MOST_REMARKS]:
        tell(f"  {remark}".replace("\n", " "))
    if len(remarks) > _MOST_REMARKS:
        tell(f"  {len(remarks) - _MOST_REMARKS} more remarks; --json lists them.")


def _line(change: Change) -> list[str]:
    place = f"{change.sheet}!{change.cell or change.old_cell}"
    labels = ", ".join(filter(None, [change.row_label, change.column_header]))
    values = ""
    if change.cell and change.old_cell:
        values = f"{_shown(change.old_formula or change.old)} -> {_shown(change.new_formula or change.new)}"
    percent = f"{change.pct_change:+,.2f}%" if change.pct_change else ""
    return [change.kind, place, _shown(labels) if labels else "", values, percent]


def _shown(value: float | str | bool | None) -> str:
    if value is None:
        return "(empty)"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.12g}"
    return value if len(value) <= _LONGEST_TEXT else value[: _LONGEST_TEXT - 3] + "..."
