"""Keeps a sheet readable in print once it has its new columns.

A sheet that fitted one page across is shrunk to one page, for as long as its letters keep 8 points.
Past that it is turned, and then it goes over several pages, each with the header and the rows' labels.
"""

from collections.abc import Callable
from math import ceil, inf

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import Message, message
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.regions.labels import label_columns
from pctdiff.xlsx.model import Edit, Fit, Page, PrintTitles
from pctdiff.xlsx.references import Area, grow_named_areas

_INCHES_A_CHARACTER = 7 / 96
_WIDEST_RENDERING = 1.07  # LibreOffice prints a column so much wider
_USUAL_POINTS = 11
_FEWEST_POINTS = 8
_LETTER = 1
_A4 = 9
_PAPER_INCHES = {
    _LETTER: (8.5, 11.0),
    3: (11.0, 17.0),
    5: (8.5, 14.0),
    8: (11.69, 16.54),
    _A4: (8.27, 11.69),
    11: (5.83, 8.27),
}
_SMALLEST_UPRIGHT = 0.75  # a page that would shrink further is turned, unless the user has chosen its way
_SHARE_FOR_LABELS = 0.4  # of each page


def prepare_for_print(layout: SheetLayout) -> list[Message]:
    """Adds to the layout's edit what printing needs, or returns a warning that it was left out.

    A page setup of the user's own is changed only for a sheet that is checked, and so goes to readers.
    """
    page, edit, plan = layout.sheet.page(), layout.edit, layout.annotations[0].plan
    old_width, new_width = _widths(page, edit, plan.target.scan.used_columns)
    if page.has_column_breaks or new_width <= old_width:
        return []
    comparisons = (annotation.plan.settings for annotation in layout.annotations)
    is_for_readers = _is_our_sheet(plan) or any(
        settings.has_note or settings.preset for settings in comparisons
    )
    paper = _Paper(page, plan)
    fit = paper.fit(old_width, new_width)
    if fit and page.has_own_setup and not is_for_readers:
        cause = "The new columns may print on a page of their own: the sheet's page setup was left as it is."
        way_out = "With --limit or --preset, it is set to suit them."
        return [message("page-setup", cause, way_out)] if page.pages_across is None else []
    edit.fit = fit
    takes_several_pages = bool(fit.scale) if fit else paper.is_too_narrow(new_width)
    if takes_several_pages and (fit or is_for_readers):
        edit.print_titles = _titles(layout, page.width_of, paper.characters(fit) * _SHARE_FOR_LABELS)
    return []


class _Paper:
    """Knows how many characters go across a sheet's page, and how far they may shrink."""

    def __init__(self, page: Page, plan: ComparisonPlan) -> None:
        self._page = page
        self._is_ours = _is_our_sheet(plan)
        book, target = plan.target.source.book, plan.target
        style = target.scan.columns[plan.columns[-1]].styles[target.body.start]
        self._smallest_scale = min(
            ceil(100 * _FEWEST_POINTS / min(book.font_size(0), book.font_size(style))), 100
        )
        # Widths count in characters of the book's usual font, which is taken for Calibri 11 at the least.
        self._most_growth = _WIDEST_RENDERING * max(book.font_size(0) / _USUAL_POINTS, 1.0)

    def fit(self, old_width: float, new_width: float) -> Fit | None:
        """Returns how the sheet is to print now, or None if it can stay as it is."""
        page = self._page
        is_turned = page.orientation == "landscape"
        may_turn = page.orientation in (None, "default")
        if page.pages_across is None:
            # Where the paper is the printer's choice, it may be either of the two usual ones.
            fitted = old_width * page.scale <= _page_width(page, _LETTER, is_turned)
            if not fitted or not self.is_too_narrow(new_width):
                return None
        else:
            most = (page.pages_across or inf) * self._most_characters(is_turned)
            # Letters that were too small before are the user's own choice.
            if new_width <= most or (old_width > most * self._most_growth and not self._is_ours):
                return None
        would_be_split = not is_turned and new_width > self._most_characters(False)
        turns = would_be_split or (may_turn and _SMALLEST_UPRIGHT * new_width > _page_width(page, _A4, False))
        if new_width <= self._most_characters(is_turned or turns):
            return Fit(turns)
        return Fit(turns, self._smallest_scale)

    def is_too_narrow(self, width: float) -> bool:
        """Returns whether so many characters take more than one page across, as the sheet is set."""
        return not self._page.pages_across and width > self.characters(None)

    def characters(self, fit: Fit | None) -> float:
        """Returns how many go across one page, after a fit at a scale or else as the sheet is set."""
        is_turned = self._page.orientation == "landscape" or bool(fit and fit.turns_to_landscape)
        scale = fit.scale / 100 if fit and fit.scale else self._page.scale
        return _page_width(self._page, _A4, is_turned) / scale

    def _most_characters(self, is_turned: bool) -> float:
        narrowest = min(_page_width(self._page, usual, is_turned) for usual in (_LETTER, _A4))
        return narrowest / self._most_growth / (self._smallest_scale / 100)


def _is_our_sheet(plan: ComparisonPlan) -> bool:
    """Returns whether the run itself has made the sheet, from another format or as the pairs of `match`."""
    is_of_values_alone = not plan.target.source.has_formulas
    return is_of_values_alone or plan.operands[0].region is not plan.target


def _titles(layout: SheetLayout, width_of: Callable[[int], float], room: float) -> PrintTitles | None:
    """Returns the header, if the sheet has just one, and as many columns of labels as have room."""
    headers = {annotation.plan.target.header for annotation in layout.annotations}
    header = headers.pop() if len(headers) == 1 else None
    rows = range(header, header + 1) if header else range(0)

    plans = [annotation.plan for annotation in layout.annotations]
    values = {column for plan in plans for column in plan.columns}
    labels = [column for column in label_columns(plans[0].resolved.match, values) if column < min(values)]
    spans = (range(labels[0], last + 1) for last in reversed(labels))
    columns = next((span for span in spans if sum(map(width_of, span)) <= room), range(0))
    return PrintTitles(rows, columns) if rows or columns else None


def _widths(page: Page, edit: Edit, used: frozenset[int]) -> tuple[float, float]:
    """Returns how many characters wide the sheet prints before the edit, and after it."""
    grown_area = page.area
    for added in edit.added:
        grown_area = grow_named_areas(grown_area, added)
    before = _printed_columns(page.area, used)
    after = _printed_columns(grown_area, used.union(edit.widths))
    return sum(map(page.width_of, before)), sum(_new_width(page, edit, column) for column in after)


def _new_width(page: Page, edit: Edit, column: int) -> float:
    wanted = edit.widths.get(column, 0)
    return wanted if column in edit.narrowed else max(wanted, page.width_of(column))


def _printed_columns(print_area: str, used: frozenset[int]) -> range:
    area = Area.parse(print_area.rpartition("!")[2])
    return area.columns if area else range(1, max(used, default=0) + 1)


def _page_width(page: Page, usual_paper: int, is_turned: bool) -> float:
    """Returns the characters that go across at full size, on the usual paper if the page states none."""
    short_side, long_side = _PAPER_INCHES.get(page.paper or usual_paper, _PAPER_INCHES[usual_paper])
    return ((long_side if is_turned else short_side) - page.margins) / _INCHES_A_CHARACTER
