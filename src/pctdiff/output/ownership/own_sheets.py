"""Which sheet is our summary. It is redrawn only while it holds nothing but what we drew."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from pctdiff.output.ownership.fingerprints import checksum
from pctdiff.output.ownership.markers import PREFIX, SUMMARY, our_names
from pctdiff.regions.headers import label
from pctdiff.xlsx.model import EMPTY, Book, Name, Sheet, Value
from pctdiff.xlsx.references import quoted

_TITLE = "Summary"
_MARKER = re.compile(r"""CHOOSE\(1,(?:'((?:[^']|'')+)'|([^'!]+))![^,]+,"v=([0-9a-f]+)"\)""")
# Format 1 has no checksum, so its summary is known by its title and by the form of each row.
_FIRST_TITLE = re.compile(rf"{_TITLE}(?: \d+)?")
_FIRST_ROW = re.compile(
    r"Comparison summary|Figures as of [^\t]*time\.|[^\t]*: [^\t]* against [^\t]*|[ab]\tcolumn [^\t]*"
    r"|(?:Column [A-Z]+|Passes when)\t[^\t]* [=≤] [^\t]*|Worst rows(?:, failures first)?"
    r"|(?:Rows computed|With [a-z ]+|Un[a-z]+|Not detected|Passed|Failed|To review)\t#"
    r"|(?:Median|Largest) [a-z (%)]+\t(?:#|n/a)|Row(?:\t[^\t]*){4}(?:\tCheck)?"
    r"|Row \d+\t[^\t]*\t#\t#\t(?:#|n/a)(?:\t(?:PASS|FAIL|REVIEW))?"
    r"|Unreadable cells|Cell\tHolds\tReason|[A-Z]+\d+\t[^\t]*\t[^\t]*|and [\d,]+ more"
)


def data_sheets(book: Book) -> list[Sheet]:
    """All but the summaries and their copies."""
    marked = {_marked(name)[0] or name.sheet for name, _, key in our_names(book) if key == SUMMARY}
    return [sheet for sheet in book.sheets if sheet.name not in marked]


def summary_title(book: Book) -> tuple[str, str | None]:
    """The title to draw under, and that of a summary which the user has changed and so keeps."""
    sheets, changed = {sheet.name: sheet for sheet in book.sheets}, None
    for name, version, key in sorted(our_names(book), key=lambda item: (-item[1], item[0].sheet or "")):
        # Copying a sheet copies a name too, but scopes that to the copy.
        title, drawn = _marked(name) if name.sheet is None else (name.sheet if version == 1 else None, None)
        if key == SUMMARY and title in sheets:
            if _is_as_drawn(sheets[title], drawn):
                return title, None
            changed = title
            if version > 1:
                break
    taken = {name.casefold() for name in book.sheet_names}
    titles = (f"{_TITLE} {number}" if number > 1 else _TITLE for number in count(1))
    return next(title for title in titles if title.casefold() not in taken), changed


def mark_summary(book: Book, title: str, values: Iterable[Value], charts: int) -> None:
    for name, version, key in our_names(book):
        if key == SUMMARY and version == 1 and name.sheet == title:
            book.undefine(name)
        elif key == SUMMARY and name.sheet is None and _marked(name)[0] not in (title, None):
            book.define(name._replace(sheet=_marked(name)[0]))  # the user's now, like a copy
    formula = f'CHOOSE(1,{quoted(title)}!$A$1,"v={checksum([*values, str(charts)]):x}")'
    book.define(Name(PREFIX + SUMMARY, formula, hidden=True))


def _marked(name: Name) -> tuple[str | None, int | None]:
    found = _MARKER.fullmatch(name.formula)
    return (found[2] or found[1].replace("''", "'"), int(found[3], 16)) if found else (None, None)


def _rows(sheet: Sheet) -> Iterator[list[Value]]:
    """Those that hold something, up to their last cell. A formula stands as its text."""
    for batch in sheet.batches():
        for offset, filled in enumerate(batch.filled):
            cells = (batch.row(offset).get(column, EMPTY) for column in range(1, max(filled, default=0) + 1))
            if filled:
                yield [cell.formula.text if cell.formula else cell.value for cell in cells]


def _is_as_drawn(sheet: Sheet, drawn: int | None) -> bool:
    if drawn is None:
        rows = ("\t".join("#" if type(x) is float else label(x) for x in row) for row in _rows(sheet))
        return bool(_FIRST_TITLE.fullmatch(sheet.name)) and all(map(_FIRST_ROW.fullmatch, rows))
    values = [value for row in _rows(sheet) for value in row]
    return checksum([*values, str(len(sheet.obstacles().floating))]) == drawn
