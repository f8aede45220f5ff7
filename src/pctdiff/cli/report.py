"""The closing report of a run, and its exit status."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple
from typing import Any

from pctdiff.cli.terminal import show, show_json, show_table, tell
from pctdiff.report import ROW_WORDS, CheckCounts, FileReport, MatchReport, Report, RowCounts, SheetReport

# A terminal's line and a table's header have little room, so "blank" stays as it is.
_WORDS = ROW_WORDS | {"blank": "blank", "passed": "passed", "failed": "failed", "review": "to review"}
_WORDS |= {"unmatched": "unmatched", "no_verdict": "with no verdict"}
_MOST_WARNINGS = 12
_MOST_WARNINGS_AMONG_FILES = 2
_MOST_TABLE_ROWS = 60
_MOST_READINGS = 3


def close(result: Report, flags: Mapping[str, Any], *, as_json: bool) -> int:
    """Tells what the run did, and returns the exit status.

    With --json, only refusals are told: stdout has the rest.
    """
    unpaired = result.unmatched_to_review if isinstance(result, MatchReport) else 0
    if as_json:
        show_json(result)
    for file in result.files:
        if file.error:
            tell(f"pctdiff: {file.error}")
        elif as_json:
            continue
        elif len(result.files) > 1 and file.output:
            _tell_in_short(file)
        else:
            _tell_in_full(file, unpaired)
    if not as_json:
        _tell_last_lines(result, flags)
    return _exit_status(result.files, unpaired)


def _exit_status(files: Sequence[FileReport], unpaired: int) -> int:
    if any(file.error for file in files):
        return 2
    checks = [sheet.check for file in files for sheet in file.sheets if sheet.check]
    if unpaired or any(check.failed or check.review for check in checks):
        return 1
    return 0


def _tell_last_lines(result: Report, flags: Mapping[str, Any]) -> None:
    files = result.files
    if isinstance(result, MatchReport):
        where = ' (see the sheet "Unmatched")' if result.unmatched and files[0].output else ""
        tell(f"Pairs: {result.pairs:,}. Rows without a single partner: {result.unmatched:,}{where}.")
    if len(files) > 1:
        done = [file for file in files if not file.error]
        line = f"{len(done)} of {len(files)} files done"
        if done:
            sheets = [sheet for file in done for sheet in file.sheets]
            line += f": {_counts(sheets, is_whole=len(done) == len(files))}"
        tell(f"{line}.")
        _tell_readings([sheet for file in done if file.output for sheet in file.sheets])
    if flags["report"] and not flags["dry_run"]:
        tell(f"Wrote the report, {flags['report']}")


def _tell_in_short(file: FileReport) -> None:
    warning_count = sum(len(sheet.warnings) for sheet in file.sheets)
    to_note = f"; {warning_count} to note" if warning_count else ""
    arrow = "" if file.input == file.output else f" -> {file.output}"
    tell(f"{file.input}{arrow}: {_counts(file.sheets)}{to_note}")
    for sheet in file.sheets:
        _tell_warnings(sheet.warnings, _MOST_WARNINGS_AMONG_FILES)


def _tell_in_full(file: FileReport, unpaired: int) -> None:
    tell(f"Wrote {file.output}" if file.output else f"Dry run of {file.input}: nothing was written.")
    if len(file.sheets) > 1 and not file.sheets[0].preview:
        _tell_as_table(file.sheets, unpaired)
        return
    for sheet in file.sheets:
        block = f" under row {sheet.header_row}" if sheet.header_row and len(file.sheets) > 1 else ""
        added = ", ".join(f"{key} in {column}" for key, column in sheet.columns.items())
        tell(f'Sheet "{sheet.sheet}"{block}, {_compared(sheet)}: {added}')
        if sheet.preview:
            show_table(sheet.preview)
            show()
        tell(f"  {_counts([sheet], unpaired)}")
        _tell_readings([sheet])
        _tell_warnings(sheet.warnings, _MOST_WARNINGS)


def _tell_as_table(sheets: Sequence[SheetReport], unpaired: int) -> None:
    show_table(_table(sheets), say=tell)
    if len(sheets) > _MOST_TABLE_ROWS:
        tell(f"  {len(sheets) - _MOST_TABLE_ROWS:,} more; --json lists them.")
    tell(f"  In all, {_counts(sheets, unpaired)}")
    _tell_readings(sheets)

    has_several_sheets = len({sheet.sheet for sheet in sheets}) > 1
    warnings = []
    for sheet in sheets:
        prefix = f"{sheet.sheet}: " if has_several_sheets else ""
        for warning in sheet.warnings:
            names_its_sheet = warning.code == "sheet-left-out"
            warnings.append(warning if names_its_sheet else prefix + warning)
    _tell_warnings(list(dict.fromkeys(warnings)), _MOST_WARNINGS)


def _table(sheets: Sequence[SheetReport]) -> list[list[str]]:
    """Returns a header and a row for each comparison, with the counts that are not zero throughout."""
    all_counts = [_counts_by_key(sheet) for sheet in sheets]
    keys = [key for key in _WORDS if any(counts.get(key) for counts in all_counts)]
    blocks = {(sheet.sheet, sheet.header_row) for sheet in sheets}
    has_blocks = len(blocks) > len({sheet.sheet for sheet in sheets})

    table = [["Sheet", "Compared", "Results in", *(_WORDS[key].capitalize() for key in keys)]]
    for sheet, counts in zip(sheets[:_MOST_TABLE_ROWS], all_counts, strict=False):
        name = sheet.sheet
        if has_blocks and sheet.header_row:
            name += f", under row {sheet.header_row}"
        figures = [f"{counts[key]:,}" if key in counts else "" for key in keys]
        table.append([name, sheet.title, _added_columns(sheet), *figures])
    return table


def _counts_by_key(sheet: SheetReport) -> dict[str, int]:
    counts = asdict(sheet.rows)
    if sheet.check:
        counts |= asdict(sheet.check)
        counts["no_verdict"] = _without_verdict([sheet])
    return counts


def _without_verdict(sheets: Sequence[SheetReport]) -> int:
    """Returns how many rows have no verdict, though no filter left them out."""
    rows = sum(sum(astuple(sheet.rows)) - sheet.rows.filtered for sheet in sheets)
    return rows - sum(sum(astuple(sheet.check)) for sheet in sheets if sheet.check)


def _added_columns(sheet: SheetReport) -> str:
    """Returns the span of the added columns, such as D:F."""
    columns = sorted(sheet.columns.values(), key=lambda letters: (len(letters), letters))
    return columns[0] if len(columns) == 1 else f"{columns[0]}:{columns[-1]}"


def _compared(sheet: SheetReport) -> str:
    if len(sheet.operands) > 2:
        return f"among {', '.join(sheet.operands)}"
    return f"down {sheet.b}" if sheet.a == sheet.b else f"{sheet.a} against {sheet.b}"


def _tell_readings(sheets: Sequence[SheetReport]) -> None:
    """Tells each distinct way in which the sheets were read, where something was guessed."""
    sentences = list(dict.fromkeys(filter(None, (str(sheet.read or "") for sheet in sheets))))
    for sentence in sentences[:_MOST_READINGS]:
        tell(f"  {sentence}".replace("\n", " "))
    if len(sentences) > _MOST_READINGS:
        tell(f"  {len(sentences) - _MOST_READINGS} more; --json lists them.")


def _tell_warnings(warnings: Sequence[str], most: int) -> None:
    for warning in warnings[:most]:
        tell(f"  ! {warning}".replace("\n", " "))
    if len(warnings) > most:
        tell(f"  ! {len(warnings) - most} more; --json lists them.")


def _counts(sheets: Sequence[SheetReport], unpaired: int = 0, *, is_whole: bool = True) -> str:
    """Returns the counts of rows and of verdicts in words, with "0 failed" only if nothing is open.

    The `unpaired` rows of `match` are among the rows, and are to review.
    """
    rows = sum((sheet.rows for sheet in sheets), RowCounts())
    total = sum(astuple(rows)) + unpaired
    text = "1 row" if total == 1 else f"{total:,} rows"
    if total:
        text += f": {_listed(asdict(rows) | {'unmatched': unpaired})}"

    checks = [sheet.check for sheet in sheets if sheet.check]
    if not checks:
        return f"{text}; {unpaired:,} to review" if unpaired else text
    verdicts = sum(checks, CheckCounts(review=unpaired))
    if verdicts == CheckCounts():
        return f"{text}; none judged"
    is_open = verdicts.review > 0 or rows.unreadable > 0 or rows.uncached > 0
    is_settled = is_whole and verdicts.passed > 0 and not is_open
    text += f"; {_listed(asdict(verdicts), with_zeros=is_settled)}"
    unjudged = _without_verdict(sheets)
    return f"{text}, {_listed({'no_verdict': unjudged})}" if unjudged else text


def _listed(counts: Mapping[str, int], *, with_zeros: bool = False) -> str:
    return ", ".join(f"{count:,} {_WORDS[key]}" for key, count in counts.items() if count or with_zeros)
