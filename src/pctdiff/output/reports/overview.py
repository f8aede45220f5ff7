"""Draws the report's first sheet: a row for each comparison, what those mean, and a line to sign."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import islice

from pctdiff.measures.verdicts import FAIL, REVIEW
from pctdiff.output.reports.digest import Digest, FileOutcome, Shown
from pctdiff.output.reports.drawing import Drawing, colour, count
from pctdiff.output.reports.explanations import definitions
from pctdiff.output.reports.summary_tables import CHANGE, measure_name, row_name, shown_result, shown_values
from pctdiff.output.reports.tallies import odd_rows, remainder, tally, tally_header
from pctdiff.version import VERSION
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import DrawnSheet
from pctdiff.xlsx.model import Value

_MOST_WARNINGS = 3
_MOST_TOTALS = 1000
_SAID_ELSEWHERE = ("unreadable", "uncached", "page-setup")  # warnings that the overview leaves out
_COUNTS = slice(3, 7)  # the overview's columns of `tally`
_SCREENFUL = 15  # of comparisons; with more, their header stays in sight
_TO_SIGN = f"Reviewed by {'_' * 32}      Signature {'_' * 32}      Date {'_' * 18}"


class _CountColumns:
    """These are the overview's counts. Where they would not add up to the rows, one more has the rest."""

    def __init__(self, digests: Sequence[Digest]) -> None:
        self.is_judged = any(digest.check for digest in digests)
        self._has_remainder = remainder(digests, self.is_judged) > 0
        self.header = tally_header(self.is_judged)
        if self._has_remainder:
            self.header.append("No verdict" if self.is_judged else "Other")

    def cells(self, digests: Sequence[Digest]) -> list[Shown]:
        """Returns the counts of some comparisons together."""
        cells = tally(digests, self.is_judged)
        if self._has_remainder:
            cells.append(count(remainder(digests, self.is_judged)))
        return cells


def overview_sheet(
    outcomes: Sequence[FileOutcome], names: Mapping[str | None, str], listed: int
) -> DrawnSheet:
    """Returns the sheet. `names` are those to show for the files. Findings has `listed` rows."""
    return _Overview(outcomes, names).draw(listed)


class _Overview:
    def __init__(self, outcomes: Sequence[FileOutcome], names: Mapping[str | None, str]) -> None:
        self._outcomes = outcomes
        self._names = names
        self._digests = [digest for outcome in outcomes for digest in outcome.digests]
        self._counts = _CountColumns(self._digests)
        # Turned, and on one page, these print 11 points as more than 8.
        widths = (18, 12, 24, 8, 9, 9, 11, *(11 for _ in self._gap), 31, 38)
        self._page = Drawing(widths, (1, 2, 3, len(widths) - 1, len(widths)), landscape=True)

    def draw(self, listed: int) -> DrawnSheet:
        page = self._page
        page.title("Comparison report")
        page.remark(f"{_facts(self._outcomes, listed)} Run on {date.today()} with pctdiff {VERSION}.")
        page.row += 1
        self._draw_counts()
        for sentence in definitions(self._digests):
            page.remark(sentence)
        self._draw_totals()
        self._draw_means()
        page.row += 2
        page.remark(_TO_SIGN)
        page.widen_for_numbers()
        return page.sheet

    def _by_file(self) -> Iterator[tuple[str, Digest]]:
        for outcome in self._outcomes:
            for digest in outcome.digests:
                yield self._names[outcome.report.input], digest

    def _draw_counts(self) -> None:
        page = self._page
        page.header(["File", "Sheet", "Comparison", *self._counts.header, "A row passes when", "Remarks"])
        if len(self._digests) > _SCREENFUL:
            page.sheet.frozen_rows = page.row
        for outcome in self._outcomes:
            report = outcome.report
            if report.error:
                cause = report.error.cause.removeprefix(f"{report.input}: ")
                gap = [None] * (len(page.sheet.widths) - 2)
                cells = page.cells([self._names.get(report.input, ""), *gap, f"Not checked: {cause}"])
                colour(cells[-1], palette.OPEN)
            for digest in outcome.digests:
                _comparison_row(page, self._names[report.input], digest, self._counts)
        if len(self._digests) > 1:
            page.cells(["All", None, None, *self._counts.cells(self._digests), None, None], bold=True)

    def _draw_totals(self) -> None:
        rows = ((file, digest, entry) for file, digest in self._by_file() for entry in digest.totals)
        totals = list(islice(rows, _MOST_TOTALS))
        if not totals:
            return
        digests = [digest for digest in self._digests if digest.totals]
        has_pairs = len({digest.title for digest in digests}) > 1
        page = self._page
        page.heading("Totals")
        if sum(digest.total_count for digest in digests) > len(totals):
            page.remark(f"{len(totals):,} are listed. The data's own sheets have them all.")
        names = ["First", "Second"] if has_pairs else digests[0].operands
        has_words = any(entry.effect or entry.verdict for _, _, entry in totals)
        last_headers = ["Result" if has_words else "", "Comparison" if has_pairs else ""]
        page.header(
            ["File", "Sheet", "Total", *names, CHANGE, measure_name(digests), *self._gap, *last_headers]
        )
        for file, digest, entry in totals:
            figures = [*shown_values(entry), entry.change, shown_result(digest, entry)]
            words = [
                ", ".join(filter(None, (entry.effect, entry.verdict))),
                digest.title if has_pairs else "",
            ]
            page.cells([file, digest.sheet, row_name(entry), *figures, *self._gap, *words])

    def _draw_means(self) -> None:
        means = [(file, digest, mean) for file, digest in self._by_file() for mean in digest.means]
        if not means:
            return
        page = self._page
        page.heading("Means, with their sign")
        page.header(
            ["File", "Sheet", "Measure", "Rows", "Mean", "Lowest", "Highest", *self._gap, "Comparison", ""]
        )
        for file, digest, mean in means:
            figures: list[Value | Shown] = [count(mean.rows), mean.mean, mean.lowest, mean.highest]
            page.cells([file, digest.sheet, mean.measure, *figures, *self._gap, digest.title, None])

    @property
    def _gap(self) -> list[str]:
        """Returns an empty cell for the column of the rows with no verdict, if the counts have one."""
        return [""] * (len(self._counts.header) - len(tally_header(is_judged=True)))


def _facts(outcomes: Sequence[FileOutcome], listed: int) -> str:
    digests = [digest for outcome in outcomes for digest in outcome.digests]
    refused = sum(bool(outcome.report.error) for outcome in outcomes)
    skipped = sum(not row.entry.verdict for outcome in outcomes for row in outcome.unpaired)
    total = sum(digest.doubt_count + len(digest.unpaired_to_review) for digest in digests)
    total += sum(digest.check.failed for digest in digests if digest.check)
    facts = [f"Files: {len(outcomes):,}."]
    if refused:
        facts.append(f"Not checked: {refused:,}.")
    facts.append(f"Findings: {total:,}.")
    if skipped:
        facts.append(f"Skipped with no partner, and listed after them: {skipped:,}.")
    if listed < total + skipped:
        facts.append(f"Only {listed:,} are listed.")
    return " ".join(facts)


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
