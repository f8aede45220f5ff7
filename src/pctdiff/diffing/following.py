"""Tells a formula that was changed from one whose references only followed their cells."""

from collections.abc import Collection, Sequence

from pctdiff.diffing.axis import Axis
from pctdiff.diffing.formula_text import Reference, Span, parsed_at
from pctdiff.diffing.grid import PlacedFormula
from pctdiff.diffing.lineup import Lineup

Place = tuple[int, int]  # a row's number and a column's


class Following:
    """Knows where the cells of all sheets went."""

    def __init__(self, lineups: Sequence[Lineup], removed_sheets: Collection[str]) -> None:
        self._by_old_name = {lineup.old.grid.name.casefold(): lineup for lineup in lineups}
        self._removed_sheets = {name.casefold() for name in removed_sheets}
        self._has_nothing_moved = all(map(_has_stayed, lineups)) if _have_formulas(lineups) else True

    def is_same(
        self, home: Lineup, old: PlacedFormula, old_place: Place, new: PlacedFormula, new_place: Place
    ) -> bool:
        """Returns whether two formulas on the sheet `home` say the same."""
        if self._has_nothing_moved and old == new:
            return True
        first, second = parsed_at(old, *old_place), parsed_at(new, *new_place)
        if first.shape != second.shape:
            return False
        shift = new_place[0] - old_place[0], new_place[1] - old_place[1]
        references = zip(first.references, second.references, strict=True)
        return all(self._follows(home, before, after, shift) for before, after in references)

    def _follows(self, home: Lineup, old: Reference, new: Reference, shift: Place) -> bool:
        if old.is_broken:
            return new.is_broken
        old_sheet = (old.sheet or home.old.grid.name).casefold()
        new_sheet = (new.sheet or home.new.grid.name).casefold()
        target = self._by_old_name.get(old_sheet)
        if target is None:  # a sheet that is gone, another workbook's, or a range of sheets
            if new.is_broken:
                return old_sheet in self._removed_sheets
            return self._renamed(old_sheet) == new_sheet and old[1:] == new[1:]
        if new.is_broken:
            return _is_removed(target.row_axis, old.rows) or _is_removed(target.column_axis, old.columns)
        if new_sheet != target.new.grid.name.casefold():
            return old.sheet is not None and old == new and target is home  # one of two sheets of a file
        down, right = shift if target is home else (None, None)
        rows_follow = _span_follows(target.row_axis, old.rows, new.rows, down)
        return rows_follow and _span_follows(target.column_axis, old.columns, new.columns, right)

    def _renamed(self, sheets: str) -> str:
        """Returns a range of sheets, such as jan:mar, with the names that they have now."""
        names = sheets.split(":")
        lineups = [self._by_old_name.get(name) for name in names]
        return ":".join(
            lineup.new.grid.name.casefold() if lineup else name
            for name, lineup in zip(names, lineups, strict=True)
        )


def _have_formulas(lineups: Sequence[Lineup]) -> bool:
    return any(lineup.old.grid.formula_count for lineup in lineups)


def _has_stayed(lineup: Lineup) -> bool:
    return lineup.row_axis.is_unchanged and lineup.column_axis.is_unchanged


def _is_removed(axis: Axis, span: Span | None) -> bool:
    return span is not None and axis.is_removed(span)


def _span_follows(axis: Axis, old: Span | None, new: Span | None, shift: int | None) -> bool:
    if old is None or new is None:
        return old is new
    return axis.follows(old, new, shift)
