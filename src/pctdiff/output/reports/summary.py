"""Draws the summary sheet: the counts, the totals, the worst rows with a chart, and every row to look at.

`ownership.summary_forms` must know each kind of row and each look that is drawn here.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from pctdiff.comparing.evaluation import MOST_FINDINGS
from pctdiff.comparing.ranking import FULL_RECOVERY, WORST_ROWS, Focus
from pctdiff.measures.effect import ADVERSE, EFFECT, FAVOURABLE
from pctdiff.output.ownership import summary_forms
from pctdiff.output.ownership.own_sheets import SummaryPlace, mark_summary
from pctdiff.output.reports.digest import Digest, Entry, Shown, Unpaired
from pctdiff.output.reports.drawing import Drawing, count
from pctdiff.output.reports.explanations import definitions, rules
from pctdiff.output.reports.summary_tables import PLOTTED_COLUMN, Listed, Table, measure_name
from pctdiff.output.reports.tallies import odd_rows, remainder, tally, tally_header
from pctdiff.xlsx import formats, palette
from pctdiff.xlsx.drawn import Chart, DrawnSheet, Plot
from pctdiff.xlsx.model import Book
from pctdiff.xlsx.references import Area

# Upright on one page, these print 11 points as more than 8.
_WIDTHS = (27, 7, 12, 12, 12, 11, 9, 32)
_USUAL_FONT_SIZE = 11
_RELEASED_WIDTH = 131  # of all columns together, at which the smallest text printed as 7 points
_EFFECT_COLOURS = {FAVOURABLE: palette.TEAL, ADVERSE: palette.RED}


def add_summary(book: Book, place: SummaryPlace, digests: Sequence[Digest]) -> None:
    """Draws the summary of these comparisons, and marks it as ours."""
    summary = _Summary(digests)
    sheet = summary.draw()
    # A column's width counts the digits of the workbook's own font.
    scale = min(_USUAL_FONT_SIZE / (book.font_size(0) or _USUAL_FONT_SIZE), 1)
    sheet.widths = [round(width * scale, 2) for width in sheet.widths]
    sheet.has_new_layout = place.has_new_layout or _has_outdated_widths(book, place.title, sheet.widths)
    book.draw_sheet(place.title, sheet)
    mark_summary(book, place.title, summary.page.values, charts=1 if sheet.chart else 0)


def _has_outdated_widths(book: Book, title: str, wanted: Sequence[float]) -> bool:
    """Returns whether an earlier summary has other widths, which are ours by their sum."""
    earlier = next((sheet for sheet in book.sheets if sheet.name == title), None)
    if earlier is None:
        return False
    width_of = earlier.page().width_of
    widths = [width_of(column) for column in range(1, len(wanted) + 1)]
    are_ours = any(abs(sum(widths) - total) < 0.2 for total in (sum(wanted), _RELEASED_WIDTH))
    return are_ours and any(abs(old - new) > 0.5 for old, new in zip(widths, wanted, strict=True))


class _Summary:
    def __init__(self, digests: Sequence[Digest]) -> None:
        self.page = Drawing(_WIDTHS, (1, len(_WIDTHS)), landscape=False)
        self._digests = digests
        self._is_judged = any(digest.check for digest in digests)
        self._has_sheets = len({digest.sheet for digest in digests}) > 1
        self._tables = [
            Table(alike, self._has_sheets, shows_amounts=alike[0].focus is Focus.AMOUNT)
            for alike in _by_kind(digests)
        ]

    def draw(self) -> DrawnSheet:
        """Returns the sheet with all its sections."""
        digests = self._digests
        self.page.title(summary_forms.HEADLINE)
        self.page.remark("Figures as of the last run of pctdiff, which redraws this sheet each time.")
        self._draw_counts()
        self._draw_explanations()
        total_count = sum(digest.total_count for digest in digests)
        if total_count:
            self._draw_list("Totals", _totals, total_count)
        else:
            self._draw_means()
        for table in self._tables:
            self._draw_worst_rows(table)
        if total_count:  # they say more than a mean does, and so had its place
            self._draw_means()
        self._draw_findings()
        self.page.widen_for_numbers()
        return self.page.sheet

    def _draw_findings(self) -> None:
        failed = sum(digest.check.failed for digest in self._digests if digest.check)
        doubts = sum(digest.doubt_count for digest in self._digests)
        unpaired = sum(len(digest.unpaired_to_review) for digest in self._digests)
        sections = [("Unreadable", _doubts, doubts), ("To review", _unpaired, unpaired)]
        if self._is_judged:
            sections = [("Failed", _failures, failed), ("To review", _doubts_and_unpaired, doubts + unpaired)]
        for heading, rows_of, total in sections:
            with self.page.on_one_page():
                self._draw_list(heading, rows_of, total)

    def _draw_counts(self) -> None:
        page = self.page
        page.row += 1
        page.header(["Comparison", *tally_header(self._is_judged), "Median", "Largest", "Of the rows"])
        for digest in self._digests:
            sizes = [
                Shown("n/a" if size is None else size, digest.measure.number_format)
                for size in (digest.median, digest.largest)
            ]
            page.cells([digest.name, *tally([digest], self._is_judged), *sizes, self._of_the_rows([digest])])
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
        for sentence in rules(self._digests):
            self.page.remark(sentence)
        for sheet, read in dict.fromkeys((digest.sheet, digest.read) for digest in self._digests):
            if read:
                self.page.remark(f"{sheet}. {read}" if self._has_sheets else read)
        names = " or ".join(dict.fromkeys(measure_name(table.digests) for table in self._tables))
        self.page.remark(f"Median and Largest refer to {names}, without its sign.")
        for sentence in definitions(self._digests):
            self.page.remark(sentence)

    def _draw_worst_rows(self, table: Table) -> None:
        """Draws the worst rows of like comparisons. The first that have something to plot get the chart."""
        rows = [Listed(digest, entry) for digest in table.digests for entry in digest.worst]
        worst = sorted(rows, key=lambda row: row.entry.badness, reverse=True)[:WORST_ROWS]
        if not worst:
            return
        focus = table.digests[0].focus
        if focus is Focus.SIZE and 2 * sum(row.entry.measure is None for row in worst) > len(worst):
            table = table._replace(shows_amounts=True)  # changes from zero have no percentage to plot
        is_judged = any(digest.check for digest in table.digests)
        name = summary_forms.LARGEST_CHANGES if focus is Focus.AMOUNT else summary_forms.WORST_ROWS
        with self.page.on_one_page():
            self.page.heading(f"{name}, failures first" if is_judged and focus is not Focus.AMOUNT else name)
            table.draw(self.page, worst, _note_header(worst))
        if not self.page.sheet.chart:
            self._draw_chart(table, worst, f"{name}: {table.plotted_name}")

    def _draw_chart(self, table: Table, worst: Sequence[Listed], title: str) -> None:
        """Draws the chart of the rows just above, unless it would have no bar."""
        page = self.page
        numbers = [number for row in worst if isinstance(number := table.plotted(row.entry), float)]
        if not any(numbers):
            return
        is_off_full = table.digests[0].focus is Focus.RECOVERY and set(numbers) != {FULL_RECOVERY}
        plotted = range(page.row + 1 - len(worst), page.row + 1)
        anchor = Area(page.row + 2, 1, page.row + 1 + summary_forms.CHART_HEIGHT, len(_WIDTHS))
        colours = _bar_colours([row.entry for row in worst])
        page.sheet.chart = Chart(
            f"{title} (red is adverse)" if colours else title,
            [Plot(PLOTTED_COLUMN, colours=colours)],
            plotted,
            anchor,
            font_size=_USUAL_FONT_SIZE,
            number_format="#,##0" if max(map(abs, numbers)) >= 1000 else formats.GENERAL,
            baseline=FULL_RECOVERY if is_off_full else 0.0,
        )
        with page.on_one_page():
            page.row = anchor.bottom

    def _draw_means(self) -> None:
        means = [(digest, mean) for digest in self._digests for mean in digest.means]
        if not means:
            return
        with self.page.on_one_page():
            self.page.heading(summary_forms.MEANS)
            self.page.header(["Measure", "Rows", "Mean", "Lowest", "Highest", "", "", ""])
            for digest, mean in means:
                whose = digest.name if len(self._digests) > 1 else None
                numbers = [count(mean.rows), mean.mean, mean.lowest, mean.highest]
                self.page.cells([mean.measure, *numbers, None, None, whose])

    def _draw_list(self, heading: str, rows_of: Callable[[Table], Iterable[Listed]], total: int) -> None:
        """Draws a section, with a table for each kind of comparison that has rows for it."""
        room = MOST_FINDINGS
        lists = []
        for table in self._tables:
            if rows := list(islice(rows_of(table), room)):
                lists.append((table, rows))
                room -= len(rows)
        if not lists:
            return
        self.page.heading(f"{heading}: {total:,}")
        if total > MOST_FINDINGS - room:
            self.page.remark(
                f"The first {MOST_FINDINGS - room:,} are listed. The data's own sheet has them all."
            )
        for table, rows in lists:
            table.draw(self.page, rows, _note_header(rows) if rows_of is _totals else "Reason")


def _by_kind(digests: Sequence[Digest]) -> list[list[Digest]]:
    """Returns the comparisons whose rows can be ranked together: percentages do not rank with amounts."""
    kinds = defaultdict(list)
    for digest in digests:
        kinds[digest.focus, digest.measure.number_format].append(digest)
    return list(kinds.values())


def _totals(table: Table) -> list[Listed]:
    return [Listed(digest, entry) for digest in table.digests for entry in digest.totals]


def _failures(table: Table) -> list[Listed]:
    """Returns the failures in their order on the sheets, or by amount where that counts."""
    rows = [Listed(digest, entry) for digest in table.digests for entry in digest.failures]
    return sorted(rows, key=lambda row: -row.entry.amount) if table.shows_amounts else rows


def _doubts(table: Table) -> list[Listed]:
    return [Listed(digest, entry) for digest in table.digests for entry in digest.doubts]


def _unpaired(table: Table) -> list[Listed]:
    return [_as_listed(digest, row) for digest in table.digests for row in digest.unpaired_to_review]


def _doubts_and_unpaired(table: Table) -> list[Listed]:
    return [*_doubts(table), *_unpaired(table)]


def _as_listed(digest: Digest, row: Unpaired) -> Listed:
    """Returns a row with no partner, with the place where this workbook lists it."""
    sheet, cell = row.listed_at
    return Listed(digest._replace(sheet=sheet), row.entry._replace(cell=cell))


def _note_header(rows: Sequence[Listed]) -> str:
    if any(row.entry.effect for row in rows):
        return EFFECT.header
    return "Note" if any(row.entry.verdict or row.entry.added.value is not None for row in rows) else ""


def _bar_colours(entries: Sequence[Entry]) -> list[str]:
    """Returns a colour for each bar if some change is known to be good or bad, and else none."""
    if not any(entry.effect for entry in entries):
        return []
    return [_EFFECT_COLOURS.get(entry.effect, palette.NAVY) for entry in entries]
