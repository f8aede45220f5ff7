"""Keeps a sheet that printed one page wide from spilling its new columns onto a second."""

from functools import reduce

from pctdiff.errors import Message, message
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.xlsx.model import Fit, Page
from pctdiff.xlsx.references import Area, grow_named_areas

_INCHES_A_CHARACTER = 7 / 96
_LETTER, _A4 = 1, 9
_PAPER_INCHES = {
    _LETTER: (8.5, 11.0),
    3: (11.0, 17.0),
    5: (8.5, 14.0),
    8: (11.69, 16.54),
    _A4: (8.27, 11.69),
    11: (5.83, 8.27),
}
_SMALLEST_UPRIGHT = 0.75  # a page that would shrink further is turned, unless the user has chosen its way


def keep_one_page_wide(layout: SheetLayout) -> list[Message]:
    """A page setup of the user's own is changed only for a sheet that is checked, and so goes to readers."""
    page, edit, plan = layout.sheet.page(), layout.edit, layout.annotations[0].plan
    used = plan.target.scan.used_columns
    before = _printed(page.area, used)
    after = _printed(reduce(grow_named_areas, edit.added, page.area), used.union(edit.widths))
    if page.is_settled or not before or not after or before[-1] > 200:
        return []
    old = sum(map(page.width_of, before))
    new = sum(max(edit.widths.get(c, 0), 0 if c in edit.narrowed else page.width_of(c)) for c in after)
    # Where the paper is the printer's choice, it may be either of the two usual ones.
    if old > _characters(page, _LETTER) or new <= max(old, _characters(page, _A4)):
        return []
    if page.has_own_setup and not any(
        x.plan.settings.has_note or x.plan.settings.preset for x in layout.annotations
    ):
        cause = "The new columns may print on a page of their own: the sheet's page setup was left as it is."
        return [message("page-setup", cause, "With --limit or --preset, it is set to one page wide.")]
    edit.fit = Fit(page.orientation in (None, "default") and _characters(page, _A4) < _SMALLEST_UPRIGHT * new)
    return []


def _printed(print_area: str, used: frozenset[int]) -> range:
    area = Area.parse(print_area.rpartition("!")[2])
    return area.columns if area else range(1, max(used, default=0) + 1)


def _characters(page: Page, unless_stated: int) -> float:
    sides = _PAPER_INCHES.get(page.paper or unless_stated, _PAPER_INCHES[unless_stated])
    return (sides[page.orientation == "landscape"] - page.margins) / page.scale / _INCHES_A_CHARACTER
