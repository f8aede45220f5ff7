"""Finds a sheet's sections, within which a label such as "Other" may stand again.

| A section is named by | As in |
|---|---|
| A heading above it: one text alone, or the header of one of several tables | UK / Sales / Other |
| Else a name beside its first row | UK, Sales / (empty), Other |
| Else the total below it | Sales / Other / Total UK |
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from pctdiff.diffing.grid import Grid
from pctdiff.regions.totals import says_total

_MOST_ROWS_WITH_TOTALS = 10_000  # a longer sheet is a list, and its labels are not searched for totals


class Sections:
    """Sections are known by the positions of the rows that name them, which are all called headings here."""

    def __init__(self, grid: Grid, header_rows: Sequence[int], lone_texts: Sequence[int]) -> None:
        self._grid = grid
        self._shown: Sequence[int] = []  # the headings that a reader would put before a label
        self._are_totals = False
        self.headings: Sequence[int] = []
        if len(grid.columns) < 2:
            return
        start = header_rows[0] + 1 if header_rows else 0
        self._shown = _without_titles(lone_texts, header_rows) or self._names_beside(start)
        tables = [row for row in header_rows if self._is_named(row)] if len(header_rows) > 1 else []
        self.headings = sorted({*self._shown, *tables})
        if not self.headings:
            self.headings = self._totals(start)
            self._are_totals = True

    def __bool__(self) -> bool:
        return bool(self.headings)

    def heading_of(self, row: int) -> int | None:
        """Returns the heading that a row belongs to. A heading belongs to none."""
        index = bisect_left(self.headings, row)
        if index < len(self.headings) and self.headings[index] == row:
            return None
        if not self._are_totals:
            index -= 1
        return self.headings[index] if 0 <= index < len(self.headings) else None

    def path(self, row: int) -> tuple[str, ...]:
        """Returns what names a row's section. That of a heading is the section that encloses it."""
        heading = self.heading_of(row)
        return self._paths.get(row, ())[:-1] if heading is None else self._paths[heading]

    def shown_name(self, row: int) -> str:
        """Returns the name that a reader needs beside a row's label, which may be empty."""
        index = bisect_right(self._shown, row) - 1
        return self._grid.first_text(self._shown[index]) if index >= 0 else ""

    @cached_property
    def _paths(self) -> dict[int, tuple[str, ...]]:
        """Gives each heading's text. One that repeats comes after the last that does not, as UK, Revenue."""
        texts = {row: self._grid.first_text(row) for row in self.headings}
        counts = Counter(texts.values())
        paths: dict[int, tuple[str, ...]] = {}
        enclosing: tuple[str, ...] = ()
        for row, text in texts.items():
            if counts[text] == 1:
                paths[row] = enclosing = (text,)
            else:
                paths[row] = (*enclosing, text)
        return paths

    def _is_named(self, row: int) -> bool:
        """Returns whether a row has text in the sheet's first column."""
        return isinstance(next(iter(self._grid.columns.values())).values[row], str)

    def _names_beside(self, start: int) -> list[int]:
        """Returns the rows that have a name in the first column, if the labels stand in the second."""
        first, second, *_ = (column.values for column in self._grid.columns.values())
        if start >= len(first) or first[start] is None or 2 * first.count(None) < len(first) - start:
            return []
        rows = range(start, len(first))
        if not all(isinstance(second[row], str) for row in rows if first[row] is None):
            return []
        return [row for row in rows if self._is_named(row)]

    def _totals(self, start: int) -> list[int]:
        if self._grid.height > _MOST_ROWS_WITH_TOTALS:
            return []
        named = filter(self._is_named, range(start, self._grid.height))
        totals = [row for row in named if says_total(self._grid.first_text(row))]
        return totals if len(totals) > 1 else []


def _without_titles(lone_texts: Sequence[int], header_rows: Sequence[int]) -> Sequence[int]:
    """Returns the lone texts below the first header, and the last above it if further tables have one too."""
    if not header_rows:
        return lone_texts
    below = bisect_left(lone_texts, header_rows[0])
    has_caption = below > 0 and any(row - 1 in lone_texts for row in header_rows[1:2])
    return lone_texts[below - has_caption :]
