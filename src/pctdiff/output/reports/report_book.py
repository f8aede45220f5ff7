"""The report is one workbook over a whole run, with an overview, every finding, and counts by group."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from pctdiff.measures.verdicts import FAIL, PASS, REVIEW
from pctdiff.output.columns.layout import highlights
from pctdiff.output.reports.digest import Digest, Entry, FileOutcome, Shown, limit_title
from pctdiff.output.reports.drawing import Drawing, colour, count
from pctdiff.output.reports.tallies import odd_rows, remainder, tally, tally_header
from pctdiff.regions.keys import key_text
from pctdiff.xlsx import formats, palette, size_caps
from pctdiff.xlsx.drawn import Chart, DrawnSheet, Plot
from pctdiff.xlsx.memory import NewSheet, add_new_sheet, new_book
from pctdiff.xlsx.model import Edit, Value
from pctdiff.xlsx.references import Area
from pctdiff.xlsx.workbook import FileBook

_MOST_LABEL_COLUMNS = 4
_MOST_GROUPS, _CHARTED_GROUPS, _CHART_ROWS = 1000, 15, 20
_MOST_WARNINGS = 3

_SAID_ELSEWHERE = ("unreadable", "uncached", "page-setup")  # warnings that the overview leaves out
_COUNTS = slice(3, 7)  # the overview's columns of `tally`


class _Finding(NamedTuple):
    file: str | None
    sheet: str
    digest: Digest
    entry: Entry


class _CountColumns:
    """These are the overview's counts. Where they would not add up to the rows, one more has the rest."""

    def __init__(self, digests: Sequence[Digest]) -> None:
        self.is_judged = any(digest.check for digest in digests)
        self._has_remainder = remainder(digests, self.is_judged) > 0
        self.header = tally_header(self.is_judged)
        self.widths = [8, 9, 9, 11]
        if self._has_remainder:
            self.header.append("No verdict" if self.is_judged else "Other")
            self.widths.append(11)

    def cells(self, digests: Sequence[Digest]) -> list[Shown]:
        """Returns the counts of some comparisons together."""
        cells = tally(digests, self.is_judged)
        if self._has_remainder:
            cells.append(count(remainder(digests, self.is_judged)))
        return cells


def report_book(outcomes: Sequence[FileOutcome]) -> FileBook:
    digests = [digest for outcome in outcomes for digest in outcome.digests]
    findings = list(islice(_findings(outcomes), size_caps.ROWS - 1))
    names = _short_names(outcomes)
    book = new_book([])
    book.draw_sheet("Overview", _overview(outcomes, names, len(findings)))
    table = _findings_sheet(findings, names)
    column = [cells[0] for cells in table.columns].index("Verdict") + 1
    rules = highlights(bool(digests) and all(digest.is_neutral for digest in digests))
    add_new_sheet(book, table).apply(Edit(highlights={Area(2, column, len(findings) + 2, column): rules}))
    book.draw_sheet("Groups", _groups(digests))
    return book


def _short_names(outcomes: Sequence[FileOutcome]) -> dict[str | None, str]:
    """Returns the files' paths without the folders that they share, which mean nothing to a reader."""
    paths = [outcome.report.input for outcome in outcomes]
    paths += [row.file for outcome in outcomes for row in outcome.unpaired]
    parts = {path: PurePath(path).parts for path in paths if path}
    shared = 0
    for folders in zip(*(own[:-1] for own in parts.values()), strict=False):
        if len(set(folders)) > 1:
            break
        shared += 1
    return {None: "", **{path: "/".join(own[shared:]) for path, own in parts.items()}}


def _findings(outcomes: Sequence[FileOutcome]) -> Iterator[_Finding]:
    for outcome in outcomes:
        for digest in outcome.digests:
            for entry in (*digest.failures, *digest.doubts):
                yield _Finding(outcome.report.input, digest.sheet, digest, entry)
        for row in outcome.unpaired:
            yield _Finding(row.file, row.sheet, outcome.digests[0], row.entry)


def _overview(outcomes: Sequence[FileOutcome], names: dict[str | None, str], listed: int) -> DrawnSheet:
    digests = [digest for outcome in outcomes for digest in outcome.digests]
    counts = _CountColumns(digests)
    widths = (20, 14, 24, *counts.widths, 40, 32)
    page = Drawing(widths, (1, 2, 3, len(widths) - 1, len(widths)), landscape=True)
    page.title("Comparison report")
    page.remark(_facts(outcomes, digests, listed))
    page.row += 1
    page.header(["File", "Sheet", "Comparison", *counts.header, "A row passes when", "Remarks"])
    page.sheet.frozen_rows = page.row
    for outcome in outcomes:
        report = outcome.report
        if report.error:
            cause = report.error.cause.removeprefix(f"{report.input}: ")
            gap = [None] * (len(widths) - 2)
            cells = page.cells([names.get(report.input, ""), *gap, f"Not checked: {cause}"])
            colour(cells[-1], palette.OPEN)
        for digest in outcome.digests:
            _comparison_row(page, names[report.input], digest, counts)
    if len(digests) > 1:
        page.cells(["All", None, None, *counts.cells(digests), None, None], bold=True)
    return page.sheet


def _facts(outcomes: Sequence[FileOutcome], digests: Sequence[Digest], listed: int) -> str:
    refused = sum(bool(outcome.report.error) for outcome in outcomes)
    total = sum(len(outcome.unpaired) for outcome in outcomes)
    total += sum(digest.doubt_count for digest in digests)
    total += sum(digest.check.failed for digest in digests if digest.check)
    facts = f"Files: {len(outcomes):,}."
    if refused:
        facts += f" Not checked: {refused:,}."
    if listed < total:
        return f"{facts} Findings: {total:,}, of which {listed:,} are listed."
    return f"{facts} Findings: {total:,}."


def _comparison_row(page: Drawing, file: str, digest: Digest, counts: _CountColumns) -> None:
    odd = odd_rows([digest])
    remarks = [f"{odd}."] if odd else []
    remarks += [warning.cause for warning in digest.warnings if warning.code not in _SAID_ELSEWHERE][
        :_MOST_WARNINGS
    ]
    if digest.read:
        remarks.append(digest.read)
    cells = page.cells(
        [file, digest.sheet, digest.title, *counts.cells([digest]), digest.rule, " ".join(remarks)]
    )
    _, _, failed, to_review = cells[_COUNTS]
    for cell, verdict in ((failed, FAIL), (to_review, REVIEW)):
        if counts.is_judged and cell.value:
            colour(cell, palette.verdicts(digest.is_neutral)[verdict])


class _FindingColumns:
    """What all findings have in common goes into the headers, and the rest gets columns."""

    def __init__(self, findings: Sequence[_Finding]) -> None:
        digests = list({id(finding.digest): finding.digest for finding in findings}.values())
        self._labels = list(dict.fromkeys(name for finding in findings for name in finding.entry.labels))
        self._joins_labels = len(self._labels) > _MOST_LABEL_COLUMNS
        self._has_one_title = len({digest.title for digest in digests}) == 1
        self._has_one_measure = len({digest.measure.value for digest in digests}) == 1
        self.header = ["File", "Sheet", "Cell"]
        self.header += ["Name"] if self._joins_labels else self._labels
        self.header += digests[0].operands if self._has_one_title else ["Comparison", "First", "Second"]
        self.numbers = [len(self.header) - 1, len(self.header)]  # counted from 1
        self.header += [str(digests[0].measure.value)] if self._has_one_measure else ["Measure", "Result"]
        self.numbers += range(len(self.header), len(self.header) + 3)  # it, the limit and the verdict
        self.header += [limit_title(digests), "Verdict", "Reason"]

    def row(self, file: str, finding: _Finding) -> list[Shown]:
        digest, entry = finding.digest, finding.entry
        texts: list[Value] = [file, finding.sheet, entry.cell]
        if self._joins_labels:
            texts.append(", ".join(entry.labels.values()))
        else:
            texts += [entry.labels.get(name) for name in self._labels]
        if not self._has_one_title:
            texts.append(digest.title)
        row = [*map(Shown, texts), *entry.values]
        if not self._has_one_measure:
            row.append(Shown(digest.measure.value))
        row.append(Shown(entry.measure, digest.measure.number_format))
        return [*row, Shown(entry.limit), Shown(entry.verdict), Shown(entry.reason)]


def _findings_sheet(findings: Sequence[_Finding], names: dict[str | None, str]) -> NewSheet:
    columns = _FindingColumns(findings)
    values: list[list[Value]] = [[title] for title in columns.header]
    codes = [[formats.GENERAL] for _ in columns.header]
    for finding in findings:
        for index, cell in enumerate(columns.row(names[finding.file], finding)):
            values[index].append(None if cell.value == "" else cell.value)
            codes[index].append(cell.number_format)
    return NewSheet("Findings", values, codes, 1, columns.numbers, has_filter=True)


def _ranked_groups(digests: Sequence[Digest]) -> list[tuple[str, Counter[Value]]]:
    """Returns the verdicts of the groups with the most findings, and then of all others together."""
    counts: dict[str, Counter[Value]] = defaultdict(Counter)
    uncounted = Counter[Value]()
    spellings: dict[str, str] = {}  # the first of each group's
    for digest in digests:
        nameless = "(blank)" if digest.group_title else digest.title
        unpaired = Counter((row.group, REVIEW) for row in digest.unpaired_to_review)
        for (group, verdict), number in (*digest.groups.items(), *unpaired.items()):
            name = group or nameless
            verdicts = uncounted if group is None else counts[spellings.setdefault(key_text(name), name)]
            verdicts[REVIEW if verdict is None else verdict] += number
    ranked = sorted(counts.items(), key=lambda item: _trouble(item[1]), reverse=True)
    others = [verdicts for _, verdicts in ranked[_MOST_GROUPS:]]
    if others or uncounted:
        name = "All others" if uncounted else f"{len(others):,} others"
        ranked[_MOST_GROUPS:] = [(name, sum(others, uncounted))]
    return ranked


def _trouble(verdicts: Counter[Value]) -> tuple[int, int, int]:
    return verdicts[FAIL] + verdicts[REVIEW], verdicts[FAIL], verdicts.total()


def _groups(digests: Sequence[Digest]) -> DrawnSheet:
    ranked = _ranked_groups(digests)
    is_judged = any(digest.check for digest in digests)
    counted = {FAIL: "Failed", REVIEW: "To review", PASS: "Passed", "": "No verdict"} if is_judged else {}
    name = next((digest.group_title for digest in digests if digest.group_title), "Comparison")
    page = Drawing((34, 11, 11, 11, 11, 11), (1,), landscape=False)
    page.title(f"By {name}")
    page.remark("Those with the most findings come first.")
    anchor = Area(page.row + 2, 1, page.row + _CHART_ROWS, 6)
    page.row += _CHART_ROWS + 1 if ranked else 1
    page.header([name, "Rows", *counted.values()])
    charted = range(page.row + 1, page.row + 1 + min(len(ranked), _CHARTED_GROUPS))
    for group, verdicts in ranked:
        page.cells([group, count(verdicts.total()), *(count(verdicts[verdict]) for verdict in counted)])
    if ranked:
        title = f"Rows by {name}"
        if len(ranked) > _CHARTED_GROUPS:
            title += f", the first {_CHARTED_GROUPS}"
        page.sheet.chart = Chart(title, _plots(digests) if is_judged else [Plot(2)], charted, anchor)
    return page.sheet


def _plots(digests: Sequence[Digest]) -> list[Plot]:
    failed = palette.NAVY if all(digest.is_neutral for digest in digests) else palette.RED
    return [Plot(3, failed), Plot(4, palette.GOLD), Plot(5, palette.PALE_TEAL)]
