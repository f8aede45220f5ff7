"""The report: one workbook over a whole run, with an overview, every finding, and counts by group."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, takewhile
from pathlib import PurePath
from typing import TypeAlias

from pctdiff.output.columns.layout import highlights
from pctdiff.output.reports.digest import Digest, Entry, FileOutcome, Shown, limit_title
from pctdiff.output.reports.drawing import Drawing, colour, count
from pctdiff.output.reports.tallies import odd_rows, tally, tally_header
from pctdiff.rules.measures import FAIL, PASS, REVIEW
from pctdiff.xlsx import formats, palette, size_caps
from pctdiff.xlsx.drawn import Chart, DrawnSheet, Plot
from pctdiff.xlsx.memory import NewSheet, add_new_sheet, new_book
from pctdiff.xlsx.model import Edit, Value
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.workbook import FileBook

_MOST_LABEL_COLUMNS = 4
_MOST_GROUPS, _CHARTED_GROUPS, _CHART_ROWS = 1000, 15, 20
_MOST_WARNINGS = 3


_Finding: TypeAlias = tuple[str | None, str, Digest, Entry]  # its file and sheet first


def report_book(outcomes: Sequence[FileOutcome]) -> FileBook:
    digests = [digest for outcome in outcomes for digest in outcome.digests]
    findings = list(islice((x for outcome in outcomes for x in _findings(outcome)), size_caps.ROWS - 1))
    paths = [*(x.report.input for x in outcomes), *(x.file for outcome in outcomes for x in outcome.unpaired)]
    names, book = _short_names(paths), new_book([])
    book.draw_sheet("Overview", _overview(outcomes, names, len(findings)))
    table = _findings_sheet(findings, names)
    column = [cells[0] for cells in table.columns].index("Verdict") + 1
    rules = highlights(bool(digests) and all(digest.is_neutral for digest in digests))
    add_new_sheet(book, table).apply(Edit(highlights={Area(2, column, len(findings) + 2, column): rules}))
    book.draw_sheet("Groups", _groups(digests))
    return book


def _short_names(paths: Sequence[str | None]) -> dict[str | None, str]:
    """Without the folders that they share, which mean nothing to a reader."""
    parts = {path: PurePath(path).parts for path in paths if path}
    levels = zip(*(x[:-1] for x in parts.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {None: "", **{path: "/".join(x[shared:]) for path, x in parts.items()}}


def _findings(outcome: FileOutcome) -> list[_Finding]:
    found = [
        (outcome.report.input, x.sheet, x, entry)
        for x in outcome.digests
        for entry in (*x.failures, *x.doubts)
    ]
    return found + [(file, sheet, outcome.digests[0], entry) for file, sheet, entry in outcome.unpaired]


def _overview(outcomes: Sequence[FileOutcome], names: dict[str | None, str], listed: int) -> DrawnSheet:
    page = Drawing((20, 14, 24, 8, 9, 9, 11, 40, 32), (1, 2, 3, 8, 9), landscape=True)
    digests = [digest for outcome in outcomes for digest in outcome.digests]
    is_judged = any(digest.check for digest in digests)
    refused, unpaired = sum(bool(x.report.error) for x in outcomes), sum(len(x.unpaired) for x in outcomes)
    total = unpaired + sum(x.doubt_count + (x.check.failed if x.check else 0) for x in digests)
    page.title("Comparison report")
    facts = f"Files: {len(outcomes):,}." + (f" Not checked: {refused:,}." if refused else "")
    page.remark(
        f"{facts} Findings: {total:,}" + (f", of which {listed:,} are listed." if listed < total else ".")
    )
    page.row += 1
    page.header(["File", "Sheet", "Comparison", *tally_header(is_judged), "A row passes when", "Remarks"])
    page.sheet.frozen_rows = page.row
    for report, own, alone in outcomes:
        if report.error:
            cause = report.error.cause.removeprefix(f"{report.input}: ")
            cells = page.cells([names.get(report.input, ""), *[None] * 7, f"Not checked: {cause}"])
            colour(cells[-1], palette.OPEN)
        for digest in own:
            remarks = [odd_rows(digest.rows), f"{len(alone):,} with no single partner" if alone else ""]
            warnings = [
                x.cause for x in digest.warnings if x.code not in ("unreadable", "uncached", "page-setup")
            ]
            words = " ".join(
                filter(None, [_sentence(", ".join(filter(None, remarks))), *warnings[:_MOST_WARNINGS]])
            )
            counts = tally([digest], is_judged)
            cells = page.cells([names[report.input], digest.sheet, digest.title, *counts, digest.rule, words])
            for cell, verdict in zip(cells[5:7], (FAIL, REVIEW), strict=True):
                if is_judged and cell.value:
                    colour(cell, palette.verdicts(digest.is_neutral)[verdict])
    if len(digests) > 1:
        page.cells(["All", None, None, *tally(digests, is_judged), None, None], bold=True)
    return page.sheet


def _sentence(words: str) -> str:
    return f"{words}." if words else ""


def _findings_sheet(findings: Sequence[_Finding], names: dict[str | None, str]) -> NewSheet:
    labels = list(dict.fromkeys(name for *_, entry in findings for name in entry.labels))
    is_joined = len(labels) > _MOST_LABEL_COLUMNS
    digests = {id(digest): digest for _, _, digest, _ in findings}.values()
    titles, measures = {x.title for x in digests}, {str(x.measure.value) for x in digests}
    pair = list(next(iter(digests)).operands) if len(titles) == 1 else ["Comparison", "First", "Second"]
    measure = list(measures) if len(measures) == 1 else ["Measure", "Result"]
    header = [
        "File",
        "Sheet",
        "Cell",
        *(["Name"] if is_joined else labels),
        *pair,
        *measure,
        limit_title(digests),
        "Verdict",
        "Reason",
    ]
    values: list[list[Value]] = [[title] for title in header]
    codes = [[formats.GENERAL] for _ in header]
    for file, sheet, digest, entry in findings:
        named = [", ".join(entry.labels.values())] if is_joined else [entry.labels.get(x) for x in labels]
        before: list[Value] = [
            names[file],
            sheet,
            entry.cell,
            *named,
            *([digest.title] if len(titles) > 1 else []),
        ]
        size = [
            *([Shown(digest.measure.value)] if len(measures) > 1 else []),
            digest.measure._replace(value=entry.measure),
        ]
        after = map(Shown, (entry.limit, entry.verdict, entry.reason))
        row = [*map(Shown, before), *entry.values, *size, *after]
        for cell, own_values, own_codes in zip(row, values, codes, strict=True):
            own_values.append(None if cell.value == "" else cell.value)
            own_codes.append(cell.number_format)
    numbers = [len(header) - 2 - back for back in (-1, 0, 1, len(measure) + 1, len(measure) + 2)]
    return NewSheet("Findings", values, codes, 1, numbers, has_filter=True)


def _ranked_groups(digests: Sequence[Digest]) -> list[tuple[str, Counter[Value]]]:
    """The verdicts of those with the most findings, and then of all others together."""
    counts: dict[str, Counter[Value]] = defaultdict(Counter)
    unnamed = Counter[Value]()
    for digest in digests:
        nameless = "(blank)" if digest.group_title else digest.title
        for (group, verdict), number in digest.groups.items():
            verdicts = unnamed if group is None else counts[group or nameless]
            verdicts[REVIEW if verdict is None else verdict] += number
    ordered = sorted(counts.items(), key=lambda x: (-x[1][FAIL] - x[1][REVIEW], -x[1][FAIL], -x[1].total()))
    if (others := ordered[_MOST_GROUPS:]) or unnamed:
        name = "All others" if unnamed else f"{len(others):,} others"
        ordered[_MOST_GROUPS:] = [(name, sum((verdicts for _, verdicts in others), unnamed))]
    return ordered


def _groups(digests: Sequence[Digest]) -> DrawnSheet:
    ordered = _ranked_groups(digests)
    is_judged = any(digest.check for digest in digests)
    name = next((digest.group_title for digest in digests if digest.group_title), "Comparison")
    page = Drawing((34, 11, 11, 11, 11, 11), (1,), landscape=False)
    page.title(f"By {name}")
    page.remark("Those with the most findings come first.")
    anchor = Area(page.row + 2, 1, page.row + _CHART_ROWS, 6)
    page.row += _CHART_ROWS + 1 if ordered else 1
    page.header([name, "Rows", *(["Failed", "To review", "Passed", "No verdict"] if is_judged else [])])
    for group, verdicts in ordered:
        page.cells(
            [
                group,
                count(verdicts.total()),
                *(count(verdicts[x]) for x in (FAIL, REVIEW, PASS, "") if is_judged),
            ]
        )
    if ordered:
        first = page.row + 1 - len(ordered)
        failed = palette.NAVY if all(digest.is_neutral for digest in digests) else palette.RED
        plots = [Plot(3, failed), Plot(4, palette.GOLD), Plot(5, palette.PALE_TEAL)]
        title = f"Rows by {name}" + (
            f", the first {_CHARTED_GROUPS}" if len(ordered) > _CHARTED_GROUPS else ""
        )
        rows = range(first, first + min(len(ordered), _CHARTED_GROUPS))
        page.sheet.chart = Chart(title, plots if is_judged else [Plot(2)], rows, anchor)
    return page.sheet
