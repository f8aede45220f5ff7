"""Keeps a sheet that printed one page wide from spilling its new columns onto a second."""

from pctdiff.errors import Message, message
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.xlsx.model import Edit, Fit, Page
from pctdiff.xlsx.references import Area, grow_named_areas

_INCHES_A_CHARACTER = 7 / 96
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
_MOST_COLUMNS = 200  # more were never meant for one page


def keep_one_page_wide(layout: SheetLayout) -> list[Message]:
    """Adds the fitting to the layout's edit if it is needed, or returns a warning that it was not.

    A page setup of the user's own is changed only for a sheet that is checked, and so goes to readers.
    """
    page = layout.sheet.page()
    width = _spilling_width(page, layout.edit, layout.annotations[0].plan.target.scan.used_columns)
    if width is None:
        return []
    comparisons = (annotation.plan.settings for annotation in layout.annotations)
    if page.has_own_setup and not any(settings.has_note or settings.preset for settings in comparisons):
        cause = "The new columns may print on a page of their own: the sheet's page setup was left as it is."
        return [message("page-setup", cause, "With --limit or --preset, it is set to one page wide.")]
    may_turn = page.orientation in (None, "default")
    layout.edit.fit = Fit(may_turn and _page_width(page, _A4) < _SMALLEST_UPRIGHT * width)
    return []


def _spilling_width(page: Page, edit: Edit, used: frozenset[int]) -> float | None:
    """Returns the sheet's width after the edit, if it fitted one page before and no longer does."""
    grown_area = page.area
    for added in edit.added:
        grown_area = grow_named_areas(grown_area, added)
    before = _printed_columns(page.area, used)
    after = _printed_columns(grown_area, used.union(edit.widths))
    if page.is_settled or not before or not after or before[-1] > _MOST_COLUMNS:
        return None
    old_width = sum(page.width_of(column) for column in before)
    new_width = sum(_new_width(page, edit, column) for column in after)
    # Where the paper is the printer's choice, it may be either of the two usual ones.
    if old_width > _page_width(page, _LETTER) or new_width <= max(old_width, _page_width(page, _A4)):
        return None
    return new_width


def _new_width(page: Page, edit: Edit, column: int) -> float:
    wanted = edit.widths.get(column, 0)
    return wanted if column in edit.narrowed else max(wanted, page.width_of(column))


def _printed_columns(print_area: str, used: frozenset[int]) -> range:
    area = Area.parse(print_area.rpartition("!")[2])
    return area.columns if area else range(1, max(used, default=0) + 1)


def _page_width(page: Page, usual_paper: int) -> float:
    """Returns the characters that fit across the page, on the usual paper unless it states its own."""
    short_side, long_side = _PAPER_INCHES.get(page.paper or usual_paper, _PAPER_INCHES[usual_paper])
    inches = long_side if page.orientation == "landscape" else short_side
    return (inches - page.margins) / page.scale / _INCHES_A_CHARACTER
