"""Tells a formula that was changed from one whose references only followed their cells."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from pctdiff.diffing.axis import Axis
from pctdiff.diffing.formula_text import Reference, Span, parsed_at
from pctdiff.diffing.grid import PlacedFormula
from pctdiff.diffing.lineup import Lineup

Place = tuple[int, int]  # a row's number and a column's


class Following:
    """Knows where the cells of all sheets went."""

    def __init__(self, parts: Mapping[Lineup, Sequence[Lineup]], removed_sheets: Collection[str]) -> None:
        """`parts` has those of each whole sheet."""
        self._parts = parts
        self._by_old_name = {lineup.old.grid.name.casefold(): lineup for lineup in parts}
        self._removed_sheets = {name.casefold() for name in removed_sheets}

    @cached_property
    def _has_nothing_moved(self) -> bool:
        parts = [part for parts in self._parts.values() for part in parts]
        return all(part.row_axis.is_unchanged and part.column_axis.is_unchanged for part in parts)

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
        is_home = target.old.grid.sheet is home.old.grid.sheet
        if not new.is_broken and new_sheet != target.new.grid.name.casefold():
            return is_home and old.sheet is not None and old == new  # one of two sheets of a file
        own_shift = shift if is_home else None
        return any(_follows_in(part, old, new, own_shift) for part in self._holding(target, old))

    def _holding(self, sheet: Lineup, reference: Reference) -> Iterator[Lineup]:
        """Yields the whole sheet, and then the part of it in which a reference begins."""
        yield sheet
        if reference.rows and reference.columns:
            corner = reference.rows.first, reference.columns.first
            yield from (
                part for part in self._parts[sheet] if part is not sheet and part.old.grid.spans(*corner)
            )

    def _renamed(self, sheets: str) -> str:
        """Returns a range of sheets, such as jan:mar, with the names that they have now."""
        names = sheets.split(":")
        lineups = [self._by_old_name.get(name) for name in names]
        return ":".join(
            lineup.new.grid.name.casefold() if lineup else name
            for name, lineup in zip(names, lineups, strict=True)
        )


def _follows_in(lineup: Lineup, old: Reference, new: Reference, shift: Place | None) -> bool:
    if new.is_broken:
        return _is_removed(lineup.row_axis, old.rows) or _is_removed(lineup.column_axis, old.columns)
    down, right = shift or (None, None)
    rows_follow = _span_follows(lineup.row_axis, old.rows, new.rows, down)
    return rows_follow and _span_follows(lineup.column_axis, old.columns, new.columns, right)


def _is_removed(axis: Axis, span: Span | None) -> bool:
    return span is not None and axis.is_removed(span)


def _span_follows(axis: Axis, old: Span | None, new: Span | None, shift: int | None) -> bool:
    if old is None or new is None:
        return old is new
    return axis.follows(old, new, shift)
