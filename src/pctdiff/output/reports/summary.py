"""Draws the summary sheet: the counts, the worst rows with a chart, and every row that needs a look.

`ownership.summary_forms` must know each kind of row and each look that is drawn here.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from string import ascii_uppercase
from typing import NamedTuple

from pctdiff.comparing.evaluation import MOST_FINDINGS
from pctdiff.comparing.ranking import WORST_ROWS
from pctdiff.measures.verdicts import FAIL
from pctdiff.output.ownership.own_sheets import SummaryPlace, mark_summary
from pctdiff.output.ownership.summary_forms import CHART_HEIGHT, HEADLINE
from pctdiff.output.reports.digest import Digest, Entry, Shown, Unpaired, limit_title
from pctdiff.output.reports.drawing import Drawing, colour, link
from pctdiff.output.reports.tallies import odd_rows, remainder, tally, tally_header
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart, DrawnSheet, Plot
from pctdiff.xlsx.model import Book, Value
from pctdiff.xlsx.references import Area

_WIDTHS = (30, 8, 13, 13, 13, 11, 11, 32)
_ADDRESS_COLUMN = 2
_MEASURE_COLUMN = 5
_VERDICT_COLUMN = 7
_ROWS_BEFORE_CHART = 16  # with more, the worst rows and their chart start a page
_LONGEST_LABEL = 120


class _Listed(NamedTuple):
    """A listed row has its entry, and the digest of the comparison that it is from."""

    digest: Digest
    entry: Entry


def add_summary(book: Book, place: SummaryPlace, digests: Sequence[Digest]) -> None:
    """Draws the summary of these comparisons, and marks it as ours."""
    summary = _Summary(digests)
    sheet = summary.draw()
    sheet.has_new_layout = place.has_new_layout
    book.draw_sheet(place.title, sheet)
    mark_summary(book, place.title, summary.page.values, charts=1 if sheet.chart else 0)


class _Summary:
    def __init__(self, digests: Sequence[Digest]) -> None:
        self.page = Drawing(_WIDTHS, (1, len(_WIDTHS)), landscape=False)
        self._digests = digests
        self._is_judged = any(digest.check for digest in digests)
        self._has_sheets = len({digest.sheet for digest in digests}) > 1
        self._has_pairs = len({digest.title for digest in digests}) > 1

    def draw(self) -> DrawnSheet:
        """Returns the sheet with all its sections."""
        digests = self._digests
        self.page.title(HEADLINE)
        self.page.remark("Figures as of the last run of pctdiff, which redraws this sheet each time.")
        self._draw_counts()
        self._draw_explanations()
        if worst := _worst_rows(digests):
            self._draw_worst_rows(worst)
        failures = (_Listed(digest, entry) for digest in digests for entry in digest.failures)
        self._draw_list("Failed", failures, sum(digest.check.failed for digest in digests if digest.check))
        self._draw_doubts()
        return self.page.sheet

    def _draw_doubts(self) -> None:
        doubts = (_Listed(digest, entry) for digest in self._digests for entry in digest.doubts)
        doubt_count = sum(digest.doubt_count for digest in self._digests)
        unpaired = [_unpaired(digest, row) for digest in self._digests for row in digest.unpaired_to_review]
        if self._is_judged:
            self._draw_list("To review", chain(doubts, unpaired), doubt_count + len(unpaired))
        else:
            self._draw_list("Unreadable", doubts, doubt_count)
            self._draw_list("To review", unpaired, len(unpaired))

    def _draw_counts(self) -> None:
        page = self.page
        page.row += 1
        page.header(["Comparison", *tally_header(self._is_judged), "Median", "Largest", "Of the rows"])
        for digest in self._digests:
            sizes = [
                Shown("n/a" if size is None else size, digest.measure.number_format)
                for size in (digest.median, digest.largest)
            ]
            page.cells(
                [_name(digest), *tally([digest], self._is_judged), *sizes, self._of_the_rows([digest])]
            )
        if len(self._digests) > 1:
            rest = self._of_the_rows(self._digests) if remainder(self._digests, self._is_judged) else None
            page.cells(["All", *tally(self._digests, self._is_judged), None, None, rest], bold=True)

    def _of_the_rows(self, digests: Sequence[Digest]) -> str:
        """Returns in words what the counts leave open."""
        unjudged = remainder(digests, is_judged=True) if self._is_judged else 0
        clauses = [f"{unjudged:,} with no verdict" if unjudged else "", odd_rows(digests)]
        return "; ".join(filter(None, clauses))

    def _draw_explanations(self) -> None:
        """Says when a row passes, how the sheets were read, and what the measures are."""
        names_by_rule: dict[str, list[str]] = {}
        for digest in self._digests:
            if digest.rule:
                names_by_rule.setdefault(digest.rule, []).append(_name(digest))
        for rule, names in names_by_rule.items():
            whose = f"{'; '.join(names)}. " if len(names_by_rule) > 1 else ""
            self.page.remark(f"{whose}A row passes when {rule}.")
        for sheet, read in dict.fromkeys((digest.sheet, digest.read) for digest in self._digests):
            if read:
                self.page.remark(f"{sheet}. {read}" if self._has_sheets else read)
        self.page.remark(f"Median and Largest refer to {_measure_name(self._digests)}, without its sign.")
        first = self._digests[0]
        if not self._has_pairs and first.definitions:
            clauses = [f"{name} = {definition}" for name, definition in first.definitions.items()]
            if first.legend:
                clauses.append(f"where {first.legend}")
            self.page.remark("; ".join(clauses) + ".")

    def _draw_worst_rows(self, worst: Sequence[_Listed]) -> None:
        page = self.page
        if page.row > _ROWS_BEFORE_CHART:
            page.new_page()
        page.heading("Worst rows, failures first" if self._is_judged else "Worst rows")
        self._draw_table(worst, "Note" if self._is_judged else "")
        title = f"Worst rows: {_measure_name([row.digest for row in worst])}"
        plotted = range(page.row + 1 - len(worst), page.row + 1)
        anchor = Area(page.row + 2, 1, page.row + 1 + CHART_HEIGHT, len(_WIDTHS))
        page.sheet.chart = Chart(title, [Plot(_MEASURE_COLUMN)], plotted, anchor)
        page.row = anchor.bottom

    def _draw_list(self, heading: str, rows: Iterable[_Listed], total: int) -> None:
        listed = list(islice(rows, MOST_FINDINGS))
        if not listed:
            return
        self.page.heading(f"{heading}: {total:,}")
        if total > len(listed):
            self.page.remark(f"The first {len(listed):,} are listed. The data's own sheet has them all.")
        self._draw_table(listed, "Reason")

    def _draw_table(self, rows: Sequence[_Listed], last_header: str) -> None:
        digests = [row.digest for row in rows]
        label_header = ", ".join(rows[0].entry.labels) or "Row"
        names = ["First", "Second"] if self._has_pairs else list(digests[0].operands)
        judged = [limit_title(digests), "Check"] if self._is_judged else ["", ""]
        self.page.header([label_header, "Cell", *names, _measure_name(digests), *judged, last_header])
        for digest, entry in rows:
            self._draw_entry(digest, entry)

    def _draw_entry(self, digest: Digest, entry: Entry) -> None:
        is_undefined = entry.measure is None and entry.verdict == FAIL
        measure = Shown("n/a" if is_undefined else entry.measure, digest.measure.number_format)
        row: list[Value | Shown] = [self._label(digest, entry), entry.cell, *entry.values, measure]
        cells = self.page.cells([*row, entry.limit, entry.verdict, entry.reason])
        link(cells[_ADDRESS_COLUMN - 1], digest.sheet, entry.cell)
        if colours := palette.verdicts(digest.is_neutral).get(entry.verdict or ""):
            colour(cells[_VERDICT_COLUMN - 1], colours)

    def _label(self, digest: Digest, entry: Entry) -> str:
        """Returns what names a row, with its sheet and its comparison where there are several."""
        label = ", ".join(text for text in entry.labels.values() if text)[:_LONGEST_LABEL]
        if not label:
            label = f"Row {entry.cell.lstrip(ascii_uppercase)}"
        if self._has_sheets:
            label = f"{digest.sheet}: {label}"
        if self._has_pairs:
            label = f"{label} ({digest.title})"
        return label


def _unpaired(digest: Digest, row: Unpaired) -> _Listed:
    """Returns a row with no partner, with the place where this workbook lists it."""
    sheet, cell = row.listed_at
    return _Listed(digest._replace(sheet=sheet), row.entry._replace(cell=cell))


def _name(digest: Digest) -> str:
    return f"{digest.sheet}: {digest.title}"


def _measure_name(digests: Sequence[Digest]) -> str:
    """Returns what the measures of these comparisons are all called."""
    names = {str(digest.measure.value) for digest in digests}
    if len(names) > 1:
        names = {name.partition(" (")[0] for name in names}
    return names.pop() if len(names) == 1 else "Difference"


def _worst_rows(digests: Sequence[Digest]) -> list[_Listed]:
    """Returns the worst rows of the comparisons like the first: percentages do not rank with amounts."""
    alike = [digest for digest in digests if digest.measure.number_format == digests[0].measure.number_format]
    rows = [_Listed(digest, entry) for digest in alike for entry in digest.worst]
    return sorted(rows, key=lambda row: row.entry.badness, reverse=True)[:WORST_ROWS]
