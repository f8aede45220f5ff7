"""Knows the sheets that pctdiff made, which are no part of a comparison."""

from pctdiff.diffing.changes_sheet import HEADLINE
from pctdiff.output.ownership.own_sheets import data_sheets
from pctdiff.xlsx.model import Book, Name, Sheet
from pctdiff.xlsx.references import quoted

TITLE = "Changes"
SIGNATURE = "Compared by pctdiff."
_NAME = "_pctdiff.diff"


def users_sheets(book: Book) -> list[Sheet]:
    """Returns all sheets but our summaries, lists of changes and sheets of a measure."""
    marked = {name.sheet for name in book.names() if name.name == _NAME}
    return [sheet for sheet in data_sheets(book) if sheet.name not in marked and not _lists_changes(sheet)]


def mark_as_ours(book: Book, title: str) -> None:
    """Gives a sheet the hidden name by which a later comparison leaves it out."""
    book.define(Name(_NAME, f"{quoted(title)}!$A$1", title, hidden=True))


def _lists_changes(sheet: Sheet) -> bool:
    """Returns whether a sheet is called and begins as ours, since some programs drop hidden names."""
    if not sheet.name.startswith(TITLE):
        return False
    batch = next(sheet.batches(), None)
    first_cells = batch.column(1).values[:2] if batch else []
    return len(first_cells) == 2 and first_cells[0] == HEADLINE and str(first_cells[1]).endswith(SIGNATURE)
