"""The summary sheet: the counts, the worst rows with a chart, and every row that needs a look."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeAlias

from pctdiff.comparing.evaluation import MOST_FINDINGS
from pctdiff.comparing.findings import WORST_ROWS
from pctdiff.output.ownership.own_sheets import mark_summary
from pctdiff.output.reports.digest import Digest, Entry, Shown, limit_title
from pctdiff.output.reports.drawing import Drawing, colour, link
from pctdiff.output.reports.tallies import odd_rows, tally, tally_header
from pctdiff.rules.measures import FAIL
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart, DrawnSheet, Plot
from pctdiff.xlsx.model import Book, Value
from pctdiff.xlsx.references import Area

_Rows: TypeAlias = Sequence[tuple[Digest, Entry]]
_WIDTHS = (30, 8, 13, 13, 13, 11, 11, 32)
_MEASURE_COLUMN, _VERDICT_COLUMN = 5, 7
_CHART_ROWS = 17
_ROWS_BEFORE_CHART = 16  # with more, the worst rows and their chart start a page
_LONGEST_LABEL = 120


def add_summary(book: Book, title: str, digests: Sequence[Digest]) -> None:
    summary = _Summary(digests)
    book.draw_sheet(title, summary.draw())
    mark_summary(book, title, summary.page.values, int(bool(summary.worst)))


class _Summary:
    def __init__(self, digests: Sequence[Digest]) -> None:
        self._digests, self._is_judged = digests, any(x.check for x in digests)
        self.page = Drawing(_WIDTHS, (1, len(_WIDTHS)), landscape=False)
        self._has_sheets = len({x.sheet for x in digests}) > 1
        self._has_pairs = len({x.title for x in digests}) > 1
        # Percentages and amounts do not rank together.
        alike = [x for x in digests if x.measure.number_format == digests[0].measure.number_format]
        self.worst = sorted(((x, entry) for x in alike for entry in x.worst), key=_badness, reverse=True)[
            :WORST_ROWS
        ]

    def draw(self) -> DrawnSheet:
        page, digests = self.page, self._digests
        page.title("Comparison summary")
        page.remark("Figures as of the last run of pctdiff, which redraws this sheet each time.")
        self._counts()
        if self.worst:
            self._worst_rows()
        failed = sum(x.check.failed for x in digests if x.check)
        self._list("Failed", ((x, entry) for x in digests for entry in x.failures), failed)
        doubts = ((x, entry) for x in digests for entry in x.doubts)
        self._list(
            "To review" if self._is_judged else "Unreadable", doubts, sum(x.doubt_count for x in digests)
        )
        return page.sheet

    def _counts(self) -> None:
        page, digests = self.page, self._digests
        measure = _measure_name(digests)
        page.row += 1
        page.header(["Comparison", *tally_header(self._is_judged), "Median", "Largest", "Of the rows"])
        for one in digests:
            sizes = (
                Shown("n/a" if x is None else x, one.measure.number_format) for x in (one.median, one.largest)
            )
            page.cells(
                [f"{one.sheet}: {one.title}", *tally([one], self._is_judged), *sizes, odd_rows(one.rows)]
            )
        if len(digests) > 1:
            page.cells(["All", *tally(digests, self._is_judged), None, None, None], bold=True)
        rules: dict[str, list[str]] = {}
        for one in (x for x in digests if x.rule):
            rules.setdefault(one.rule, []).append(f"{one.sheet}: {one.title}")
        for rule, titles in rules.items():
            page.remark(f"{'; '.join(titles) + '. ' if len(rules) > 1 else ''}A row passes when {rule}.")
        page.remark(f"Median and Largest refer to {measure}, without its sign.")
        if not self._has_pairs and digests[0].definitions:
            named = ", ".join(
                f"{letter} is {name}" for letter, name in zip("ab", digests[0].operands, strict=False)
            )
            page.remark(
                "; ".join(digests[0].definitions) + ("." if digests[0].is_several else f"; where {named}.")
            )

    def _worst_rows(self) -> None:
        page = self.page
        if page.row > _ROWS_BEFORE_CHART:
            page.new_page()
        page.heading("Worst rows, failures first" if self._is_judged else "Worst rows")
        self._table(self.worst, "Note" if self._is_judged else "")
        anchor = Area(page.row + 2, 1, page.row + _CHART_ROWS - 1, len(_WIDTHS))
        title, rows = (
            _measure_name([x for x, _ in self.worst]),
            range(page.row + 1 - len(self.worst), page.row + 1),
        )
        page.sheet.chart = Chart(f"Worst rows: {title}", [Plot(_MEASURE_COLUMN)], rows, anchor)
        page.row += _CHART_ROWS - 1

    def _list(self, title: str, rows: Iterable[tuple[Digest, Entry]], total: int) -> None:
        if listed := list(islice(rows, MOST_FINDINGS)):
            self.page.heading(f"{title}: {total:,}")
            if total > len(listed):
                self.page.remark(f"The first {len(listed):,} are listed. The data's own sheet has them all.")
            self._table(listed, "Reason")

    def _table(self, rows: _Rows, last_header: str) -> None:
        first, measure = rows[0], _measure_name([x for x, _ in rows])
        names = ["First", "Second"] if self._has_pairs else list(first[0].operands)
        judged = [limit_title(x for x, _ in rows), "Check"] if self._is_judged else ["", ""]
        self.page.header([", ".join(first[1].labels) or "Row", "Cell", *names, measure, *judged, last_header])
        for digest, entry in rows:
            size = Shown(
                "n/a" if entry.measure is None and entry.verdict == FAIL else entry.measure,
                digest.measure.number_format,
            )
            row: list[Value | Shown] = [self._label(digest, entry), entry.cell, *entry.values, size]
            cells = self.page.cells([*row, entry.limit, entry.verdict, entry.reason])
            link(cells[1], digest.sheet, entry.cell)
            if colours := palette.verdicts(digest.is_neutral).get(entry.verdict or ""):
                colour(cells[_VERDICT_COLUMN - 1], colours)

    def _label(self, digest: Digest, entry: Entry) -> str:
        label = ", ".join(filter(None, entry.labels.values()))[:_LONGEST_LABEL]
        label = label or f"Row {entry.cell.lstrip('ABCDEFGHIJKLMNOPQRSTUVWXYZ')}"
        label = f"{digest.sheet}: {label}" if self._has_sheets else label
        return f"{label} ({digest.title})" if self._has_pairs else label


def _measure_name(digests: Sequence[Digest]) -> str:
    """What their measures are all called."""
    for names in (
        {str(x.measure.value) for x in digests},
        {str(x.measure.value).partition(" (")[0] for x in digests},
    ):
        if len(names) == 1:
            return names.pop()
    return "Difference"


def _badness(row: tuple[Digest, Entry]) -> tuple[bool, float]:
    measure = row[1].measure
    return row[1].verdict == FAIL, abs(measure) if type(measure) is float else float("inf")
