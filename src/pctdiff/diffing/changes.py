"""Finds what differs between two sheets that have been lined up."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from operator import ne
from typing import NamedTuple

from pctdiff import diff_report as kinds
from pctdiff.diffing.amounts import amounts_in
from pctdiff.diffing.following import Following
from pctdiff.diffing.grid import Grid
from pctdiff.diffing.lineup import Lineup
from pctdiff.diffing.outline import Outline
from pctdiff.pass_rule.amounts import PERCENT_CHANGE, Values
from pctdiff.pass_rule.rule import Rule
from pctdiff.values.cells import CellError
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED

_NOISE = 1e-12  # of a number's size
_MILLISECOND = 1 / 86_400_000  # in days
_LINE_END = re.compile(r"\r\n?")


class Spot(NamedTuple):
    """A spot is a cell of a grid. For a whole row or column, it is the first that holds something."""

    row: int  # a position
    column: int


class Difference(NamedTuple):
    """A difference is a change as it is found. What a reader is told of it is worked out when needed."""

    kind: str
    old: Spot | None
    new: Spot | None
    numbers: tuple[float, float] | None = None  # the old one and the new one, if both are numbers


class SheetChanges(NamedTuple):
    """These are the differences of a sheet or a part of one. An added sheet has no old outline."""

    old: Outline | None
    new: Outline | None
    lineup: Lineup | None
    differences: Sequence[Difference]
    within: int = 0

    @property
    def name(self) -> str:
        outline = self.new or self.old
        assert outline
        return outline.grid.name


class Comparer(NamedTuple):
    """A comparer says what counts as a change."""

    following: Following | None  # None if a version has lost its formulas, as a text file has
    limits: Mapping[str, float]  # by their options' keys
    has_text_file: bool
    decimal: str | None

    def changes(self, lineup: Lineup) -> SheetChanges:
        """Returns all differences between the two versions of a sheet."""
        new_rows = sorted(lineup.rows.old_of)
        old_rows = [lineup.rows.old_of[row] for row in new_rows]
        cells: list[Difference] = []
        for old_column, new_column in lineup.columns.new_of.items():
            cells += self._of_column(lineup, old_column, new_column, old_rows, new_rows)
        listed = self._beyond_limits(cells)
        in_order = sorted([*listed, *_added_rows(lineup)], key=lambda difference: difference.new or ())
        differences = [*_whole_columns(lineup), *_removed_rows(lineup), *in_order]
        return SheetChanges(lineup.old, lineup.new, lineup, differences, len(cells) - len(listed))

    def _of_column(
        self, lineup: Lineup, old_column: int, new_column: int, old_rows: list[int], new_rows: list[int]
    ) -> Iterator[Difference]:
        old, new = lineup.old.grid, lineup.new.grid
        are_unequal = map(ne, old.columns[old_column].at(old_rows), new.columns[new_column].at(new_rows))
        rewritten = self._with_other_formula(lineup, old_column, new_column)
        for row in rewritten.union(compress(new_rows, are_unequal)):
            old_spot, new_spot = Spot(lineup.rows.old_of[row], old_column), Spot(row, new_column)
            numbers = amounts_in(old.value(*old_spot), new.value(*new_spot), self.decimal, self.has_text_file)
            if row in rewritten:
                yield Difference(kinds.FORMULA, old_spot, new_spot, numbers)
            elif _is_only_saved_otherwise(old, old_spot, new, new_spot):
                continue
            elif numbers and not _is_noise(*numbers):
                yield Difference(kinds.NUMBER, old_spot, new_spot, numbers)
            elif not (numbers and self.has_text_file):  # there, 1.50 is 1.5
                yield Difference(kinds.TEXT, old_spot, new_spot)

    def _with_other_formula(self, lineup: Lineup, old_column: int, new_column: int) -> set[int]:
        """Returns the new rows in which a column's formula changed, came or went."""
        if self.following is None:
            return set()
        old, new, rows = lineup.old.grid, lineup.new.grid, lineup.rows
        old_formulas, new_formulas = old.columns[old_column].formulas, new.columns[new_column].formulas
        had_one = {rows.new_of[row] for row in old_formulas if row in rows.new_of}
        has_one = new_formulas.keys() & rows.old_of.keys()
        changed = had_one ^ has_one
        for row in had_one & has_one:
            old_row = rows.old_of[row]
            old_place, new_place = (old.row_numbers[old_row], old_column), (new.row_numbers[row], new_column)
            if not self.following.is_same(
                lineup, old_formulas[old_row], old_place, new_formulas[row], new_place
            ):
                changed.add(row)
        return changed

    def _beyond_limits(self, differences: list[Difference]) -> list[Difference]:
        """Returns the differences without the numbers that are within the limits."""
        if not self.limits:
            return differences
        judged = [difference for difference in differences if difference.kind == kinds.NUMBER]
        pairs = [difference.numbers for difference in judged if difference.numbers]
        values = Values([old for old, _ in pairs], [new for _, new in pairs])
        limits = {key: [limit] * len(pairs) for key, limit in self.limits.items()}
        within = set(compress(judged, Rule(PERCENT_CHANGE, limits).passes(values, limits)))
        return [difference for difference in differences if difference not in within]


def whole_sheet(kind: str, grid: Grid) -> SheetChanges:
    """Returns the one change of a sheet that was added or removed."""
    outline = Outline(grid)
    old, new = (None, outline) if kind == kinds.SHEET_ADDED else (outline, None)
    return SheetChanges(old, new, None, [Difference(kind, None, None)])


def _is_only_saved_otherwise(old: Grid, old_spot: Spot, new: Grid, new_spot: Spot) -> bool:
    """Returns whether two cells differ only as one cell does that two programs have saved."""
    first = old.columns[old_spot.column].values[old_spot.row]
    second = new.columns[new_spot.column].values[new_spot.row]
    if isinstance(first, float) and isinstance(second, float):
        if abs(second - first) < _MILLISECOND:
            code = new.number_format(*new_spot)
            if formats.is_date(code) or formats.is_duration(code):
                return True
        return _is_noise(first, second)
    if isinstance(first, str) and isinstance(second, str):
        return _as_shown(first) == _as_shown(second)
    if CellError in (type(first), type(second)) and str(first) == str(second):
        return True
    if second is None and old.is_covered(*old_spot) and new.is_covered(*new_spot):
        return True
    return UNCACHED in (first, second)


def _as_shown(text: str) -> str:
    """Returns a text with one spelling of its line ends and its accents."""
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))


def _is_noise(old: float, new: float) -> bool:
    return abs(new - old) <= _NOISE * max(abs(old), abs(new))


def _added_rows(lineup: Lineup) -> Iterator[Difference]:
    for row in _rows_of_their_own(lineup.new.grid, lineup.rows.added, lineup.columns.added, lineup):
        yield Difference(kinds.ROW_ADDED, None, Spot(row, min(lineup.new.grid.filled[row])))


def _removed_rows(lineup: Lineup) -> Iterator[Difference]:
    for row in _rows_of_their_own(lineup.old.grid, lineup.rows.removed, lineup.columns.removed, lineup):
        yield Difference(kinds.ROW_REMOVED, Spot(row, min(lineup.old.grid.filled[row])), None)


def _rows_of_their_own(grid: Grid, rows: list[int], columns: list[int], lineup: Lineup) -> list[int]:
    """Returns the rows but those that lie wholly in columns that came or went, which have their own entry."""
    listed = set() if _has_an_empty_side(lineup) else set(columns)
    return [row for row in rows if not grid.filled[row] <= listed]


def _has_an_empty_side(lineup: Lineup) -> bool:
    return not (lineup.old.grid.height and lineup.new.grid.height)


def _whole_columns(lineup: Lineup) -> Iterator[Difference]:
    if _has_an_empty_side(lineup):  # then each row has its entry, and those say it all
        return
    for column in lineup.columns.removed:
        yield Difference(kinds.COLUMN_REMOVED, _top_of(lineup.old, column), None)
    for column in lineup.columns.added:
        yield Difference(kinds.COLUMN_ADDED, None, _top_of(lineup.new, column))


def _top_of(outline: Outline, column: int) -> Spot:
    """Returns a column's header, or else its first cell."""
    filled = outline.grid.filled
    if outline.main_header is not None and column in filled[outline.main_header]:
        return Spot(outline.main_header, column)
    return Spot(next(row for row, columns in enumerate(filled) if column in columns), column)
