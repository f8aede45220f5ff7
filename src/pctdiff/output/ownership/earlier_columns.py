"""Decides which column of an earlier run is still ours, and which of its cells.

A marker says where to look. Its references can be wrong, since not every edit keeps them current, so a
column is ours only if its header or its cells show it. --force plays no part in that.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import compress
from math import isclose
from typing import NamedTuple

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.output.ownership.candidates import Candidate, CellKind
from pctdiff.output.ownership.fingerprints import crc
from pctdiff.output.ownership.watched_columns import FIRST_FORM
from pctdiff.regions.headers import label
from pctdiff.regions.region import Region
from pctdiff.xlsx.model import Value

_IS_IN_QUESTION = bytes(kind not in (CellKind.EMPTY, CellKind.OUR_FORMULA) for kind in range(256))


class UsersCells(NamedTuple):
    """These are the positions of the user's cells in a column of ours."""

    typed_over: Sequence[int] = ()  # where ours once stood, and --force puts it back
    foreign: Sequence[int] = ()  # where that cannot be shown


class EarlierColumn:
    """An earlier column is a candidate within one region, beside the values that it would get now."""

    def __init__(self, candidate: Candidate, evaluation: Evaluation, headers: Collection[int]) -> None:
        """`headers` are the positions of the rows that get its header."""
        self.marker = candidate.marker
        self.column = candidate.watched.column
        self.fits = candidate.fits
        self._watched = candidate.watched
        self._cells = candidate.watched.cells
        self._evaluation = evaluation
        self._headers = headers
        self._region = evaluation.plan.target
        self._kinds = _with_bound_cells(candidate, self._region)
        self.has_our_header = any(self._is_our_header(position) for position in headers)
        # These cells below the header hold something other than our formula.
        in_question = compress(self._region.span, self._kinds.translate(_IS_IN_QUESTION))
        self._in_question = [position for position in in_question if position not in headers]
        self._our_constants = set(candidate.our_constants) or self._intact_constants()

    def kind_at(self, position: int) -> int:
        """Returns the CellKind of a cell."""
        return self._kinds[position - self._region.span.start]

    def is_ours(self, position: int) -> bool:
        """Returns whether a cell is as an earlier run wrote it."""
        return self.kind_at(position) == CellKind.OUR_FORMULA or position in self._our_constants

    def value_at(self, position: int) -> Value:
        """Returns a cell's constant, or the stored result of its formula."""
        return self._cells[position]

    def digest_at(self, position: int) -> str:
        """Returns a digest of a cell, which stays the same when the rows are sorted."""
        number = self._watched.contents[position]
        if number >= FIRST_FORM:
            return list(self._watched.forms)[number - FIRST_FORM].fingerprint or ""
        cell = self._cells[position]
        return crc(label(cell) or str(cell))

    @property
    def header(self) -> str:
        return next((label(self._cells[position]) for position in self._headers), "")

    @property
    def is_empty(self) -> bool:
        return not any(self._kinds)

    @property
    def is_mostly_ours(self) -> bool:
        """Returns whether at least half of the cells below the header are ours."""
        formulas = self._kinds.count(CellKind.OUR_FORMULA)
        ours = formulas + len(self._our_constants)
        # With no header, or with a moved one, only its values can tell.
        if not ours and not self.marker.formulas and (not self._headers or self.marker.has_moved):
            ours = len(self._agreeing)
        return 2 * ours >= max(formulas + len(self._in_question), 1)

    @property
    def is_wholly_ours(self) -> bool:
        is_untouched = all(self.is_ours(position) for position in self._in_question)
        return self.has_our_header and self.is_mostly_ours and is_untouched

    @property
    def has_no_body(self) -> bool:
        """Returns whether nothing stands below the header."""
        return not self._in_question and CellKind.OUR_FORMULA not in self._kinds

    def renamed(self, position: int) -> str | None:
        """Returns the header in a row if the user has changed it, and otherwise None."""
        if (
            self.kind_at(position) == CellKind.EMPTY
            or self.is_ours(position)
            or self._is_our_header(position)
        ):
            return None
        cell = self._cells[position]
        return cell if isinstance(cell, str) else label(cell)

    def users_cells(self, siblings: Sequence[EarlierColumn]) -> UsersCells:
        """Returns the cells in our way that cannot be shown to be ours.

        `siblings` are the comparison's other earlier columns.
        """
        typed_over = []
        foreign = []
        renamed = [position for position in self._headers if self.renamed(position) is not None]
        for position in [*renamed, *sorted(self._unexplained(siblings))]:
            if self._was_ours(position, siblings):
                typed_over.append(position)
            else:
                foreign.append(position)
        return UsersCells(typed_over, foreign)

    def _intact_constants(self) -> set[int]:
        """Returns the positions of the constants that add up to the marker's checksum, or none."""
        if self.marker.formulas:
            return set()
        numbers = self._region.scan.row_numbers
        constants = [
            position for position in self._in_question if self.kind_at(position) == CellKind.CONSTANT
        ]
        marked = [position for position in constants if numbers[position] in self.marker.rows]
        for positions in (constants, marked):
            if positions and self.marker.adds_up(self._cells[position] for position in positions):
                return set(positions)
        return set()

    def _unexplained(self, siblings: Sequence[EarlierColumn]) -> set[int]:
        """Returns the positions that get a value, and hold something that is not ours."""
        kinds = self._evaluation.plan.kinds_with_value(self.marker.key)
        start = self._region.span.start
        positions = {
            position
            for position in self._in_question
            if not self.is_ours(position) and self._region.kinds[position - start] in kinds
        }
        if positions and not self.marker.formulas:
            positions -= self._agreeing
            positions -= self._outdated(positions, [column for column in siblings if column._our_constants])
        return positions

    def _outdated(self, differing: set[int], intact: Sequence[EarlierColumn]) -> set[int]:
        """Returns the rows where `intact` columns show new inputs, if the checksum proves them unedited."""
        written = self._region.positions(*self._evaluation.plan.kinds_with_value(self.marker.key))
        changed = {position for column in intact for position in written if not column._agrees(position)}
        cleared = {position for position in written if self.kind_at(position) == CellKind.EMPTY}
        edited = (differing | cleared) - changed
        as_written = (
            self._fresh(position) if position in edited else self._cells[position] for position in written
        )
        return changed if changed and self.marker.adds_up(as_written) else set()

    def _was_ours(self, position: int, siblings: Sequence[EarlierColumn]) -> bool:
        """Returns whether a cell of the user's stands where one of ours stood."""
        scan = self._region.scan
        if self.kind_at(position) == CellKind.BOUND or scan.row_numbers[position] not in self.marker.rows:
            return False
        header = min(self._headers, default=position)
        is_pushed_right = max(scan.filled[position]) > max([*scan.filled[header], self.column])
        if is_pushed_right:
            return False
        if position in self._headers:
            return True
        if self.marker.foreign and self.digest_at(position) in self.marker.foreign:
            return False
        # A row that was added since may have been sorted in among ours, so its place proves nothing.
        if any(column._has_written(position) for column in siblings):
            return True
        if any(column._has_left_out(position) for column in siblings):
            return False
        return self._has_lost_cells

    def _has_written(self, position: int) -> bool:
        return self.is_ours(position) or (not self.marker.formulas and position in self._agreeing)

    def _has_left_out(self, position: int) -> bool:
        return self.kind_at(position) == CellKind.EMPTY and self._fresh(position) not in (None, "")

    @cached_property
    def _has_lost_cells(self) -> bool:
        """Returns whether some of what was written is gone. If not, the user's cells replaced nothing."""
        if not self.marker.name:  # there is no record of what was written
            return False
        if not self.marker.formulas:
            return not self.marker.adds_up(self._cells[position] for position in self._agreeing)
        if self.marker.values:
            return self._kinds.count(CellKind.OUR_FORMULA) < self.marker.values
        # This marker has no count. A formula of ours below its rows shows that others have taken their place.
        below = self._region.scan.position(self.marker.rows.stop) - self._region.span.start
        return CellKind.OUR_FORMULA not in self._kinds[max(below, 0) :]

    @cached_property
    def _agreeing(self) -> set[int]:
        """Returns the positions of the constants that are what they would be now."""
        constants = (
            position for position in self._in_question if self.kind_at(position) == CellKind.CONSTANT
        )
        return {position for position in constants if self._agrees(position)}

    def _agrees(self, position: int) -> bool:
        return is_same_value(self._cells[position], self._fresh(position))

    def _fresh(self, position: int) -> Value:
        return self._evaluation.value(self.marker.key, position)

    def _is_our_header(self, position: int) -> bool:
        cell = self._cells[position]
        return isinstance(cell, str) and crc(cell) == self.marker.header


def is_same_value(stored: Value, fresh: Value) -> bool:
    """Returns whether a cell holds a value, but for the digits that a spreadsheet drops when it saves."""
    if type(stored) is float and type(fresh) is float:
        return isclose(stored, fresh, rel_tol=1e-13)
    return stored == fresh or (stored is None and fresh == "")


def claim(home: EarlierColumn, *elsewhere: EarlierColumn) -> EarlierColumn | None:
    """Returns the marker's column, among the one that it points at and those that have its header.

    In doubt there is none.
    """
    marker = home.marker
    if home.fits and _is_in_place(home):
        return home
    # Constants look the same as a copy that the user keeps, and format 2 would have followed a move.
    may_have_moved = (marker.formulas or marker.version == 1) and not home.is_mostly_ours
    if may_have_moved and len(elsewhere) == 1 and elsewhere[0].fits and elsewhere[0].is_wholly_ours:
        return elsewhere[0]
    is_renamed = home.is_mostly_ours and not elsewhere
    if home.fits and not marker.is_torn and (home.is_empty or is_renamed):
        return home
    return None


def _is_in_place(home: EarlierColumn) -> bool:
    """Returns whether the column at a marker shows enough. The less sure the marker, the more that takes."""
    if home.marker.is_torn:
        return home.is_wholly_ours
    if home.marker.has_moved:
        return home.has_our_header and (home.is_mostly_ours or home.has_no_body)
    return home.has_our_header


def _with_bound_cells(candidate: Candidate, region: Region) -> bytearray:
    """Returns the kinds of a candidate's cells, with those in merged and reserved areas as BOUND."""
    scan = region.scan
    span = region.span
    kinds = candidate.cell_kinds(span)
    for area in (*scan.obstacles.merged, *scan.obstacles.reserved):
        if candidate.watched.column in area.columns:
            first = max(scan.position(area.top), span.start)
            for position in range(first, min(scan.position(area.bottom + 1), span.stop)):
                kinds[position - span.start] = CellKind.BOUND
    return kinds
