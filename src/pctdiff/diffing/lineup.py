"""Lines up two versions of one sheet: its columns, then its rows, and then the doubtful columns again."""

from collections.abc import Sequence
from functools import cached_property

from pctdiff.diffing.axis import Axis
from pctdiff.diffing.columns import guess_columns, settle_columns
from pctdiff.diffing.grid import Grid
from pctdiff.diffing.keys import find_key
from pctdiff.diffing.outline import Outline
from pctdiff.diffing.rows import line_up_rows
from pctdiff.regions.headers import normalise_name
from pctdiff.xlsx.references import letters

_FEWEST_DOUBTFUL_ROWS = 5


class Lineup:
    """A line-up pairs rows by their positions, and columns by their numbers."""

    def __init__(self, old: Grid, new: Grid, key_names: Sequence[str] = ()) -> None:
        """`key_names` are headers or letters. They count only if the sheet has them all."""
        self.old = Outline(old)
        self.new = Outline(new)
        self._key_names = key_names
        outlines = self.old, self.new
        if _lacks_results(old, new) or _lacks_results(new, old):
            outlines = Outline(old.without_results()), Outline(new.without_results())
        self.columns = guess_columns(*outlines)
        self._line_up_rows(*outlines)
        if self.rows.new_of:
            guessed, self.columns = self.columns, settle_columns(*outlines, self.rows.new_of)
            if self.columns.new_of != guessed.new_of:
                self._line_up_rows(*outlines)

    @cached_property
    def new_key(self) -> list[int]:
        """Gives the columns that name a row in the new version."""
        return [self.columns.new_of[column] for column in self.key]

    @cached_property
    def row_axis(self) -> Axis:
        return Axis(self.rows, self.old.grid.row_numbers, self.new.grid.row_numbers)

    @cached_property
    def column_axis(self) -> Axis:
        return Axis(self.columns, self.columns.old, self.columns.new)

    @property
    def unmatched(self) -> int:
        """Gives the number of rows that went while others came, if that is most of them, and else 0."""
        smaller = min(len(self.old.body), len(self.new.body))
        left = min(len(self.rows.old), len(self.rows.new)) - len(self.rows.new_of)
        return left if left >= _FEWEST_DOUBTFUL_ROWS and 2 * left > smaller else 0

    def _line_up_rows(self, old: Outline, new: Outline) -> None:
        columns = dict(sorted(self.columns.new_of.items()))
        given = [self._column_named(name) for name in self._key_names]
        self.is_key_given = bool(given) and None not in given
        if self.is_key_given:
            self.key = [column for column in given if column]
        else:
            self.key = find_key(old, new, columns)
        self.rows, self.guessed, self.ambiguous = line_up_rows(old, new, columns, self.key, self.is_key_given)

    def _column_named(self, name: str) -> int | None:
        """Returns the old column that has this header in either version, or this letter in the new one."""
        wanted = normalise_name(name)
        for old, new in sorted(self.columns.new_of.items()):
            if wanted in map(normalise_name, (self.old.column_name(old), self.new.column_name(new))):
                return old
        by_letter = {letters(new): old for old, new in self.columns.new_of.items()}
        return by_letter.get(name.strip().upper())


def _lacks_results(grid: Grid, other: Grid) -> bool:
    """Returns whether most formulas of one version have no result to hold against those of the other."""
    return 2 * grid.uncached > grid.formula_count and other.formula_count > 0
