"""Which column of an earlier run is still ours, and which of its cells.

A marker says where to look. Its references can be wrong, since not every edit keeps them current, so a
column is ours only if its header or its cells show it. --force plays no part in that.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress
from math import isclose

from pctdiff.comparing.evaluation import Evaluation, kinds_with_value
from pctdiff.output.ownership.candidates import Candidate, Holds
from pctdiff.output.ownership.fingerprints import crc
from pctdiff.regions.headers import label
from pctdiff.regions.region import Region
from pctdiff.xlsx.model import Value

_IS_ANOTHERS = bytes(x not in (Holds.NOTHING, Holds.OUR_FORMULA) for x in range(256))


class EarlierColumn:
    """A watched column within one region, beside the values that it would get now."""

    def __init__(self, candidate: Candidate, evaluation: Evaluation, headers: Collection[int]) -> None:
        """`headers` are the positions of the rows that get its header."""
        self.marker, self.column, self.fits = candidate.marker, candidate.watched.column, candidate.fits
        self._cells, self._evaluation, self._headers = candidate.watched.cells, evaluation, headers
        self._region = region = evaluation.plan.target
        self._holds = _with_bound_cells(candidate, region)
        self.has_our_header = any(self._is_our_header(position) for position in headers)
        others = compress(region.span, self._holds.translate(_IS_ANOTHERS))
        self._others = [position for position in others if position not in headers]
        constants = [p for p in self._others if self.holds(p) == Holds.CONSTANT and not self.marker.formulas]
        marked = [p for p in constants if region.scan.row_numbers[p] in self.marker.rows]
        intact = (x for x in (constants, marked) if x and self.marker.adds_up(self._cells[p] for p in x))
        self._our_constants = set(next(intact, ()))

    @cached_property
    def _written(self) -> list[int]:
        return self._region.positions(*kinds_with_value(self.marker.key))

    def holds(self, position: int) -> int:
        return self._holds[position - self._region.span.start]

    def is_ours(self, position: int) -> bool:
        return self.holds(position) == Holds.OUR_FORMULA or position in self._our_constants

    @property
    def header(self) -> str:
        return next((label(self._cells[position]) for position in self._headers), "")

    @property
    def is_empty(self) -> bool:
        return not any(self._holds)

    @property
    def is_mostly_ours(self) -> bool:
        ours = self._holds.count(Holds.OUR_FORMULA) + len(self._our_constants)
        if not (ours or self._headers or self.marker.formulas):  # with no header, only its values can tell
            ours = len(self._agreeing())
        return 2 * ours >= max(self._holds.count(Holds.OUR_FORMULA) + len(self._others), 1)

    @property
    def is_wholly_ours(self) -> bool:
        return self.has_our_header and self.is_mostly_ours and all(map(self.is_ours, self._others))

    def renamed(self, position: int) -> str | None:
        """The header in a row, if the user has changed it."""
        if self.holds(position) == Holds.NOTHING or self.is_ours(position) or self._is_our_header(position):
            return None
        cell = self._cells[position]
        return cell if isinstance(cell, str) else label(cell)

    def kept(self, siblings: Iterable[EarlierColumn]) -> list[int]:
        """The cells in our way that cannot be shown to be ours, less those that --force replaces."""
        kinds, start = kinds_with_value(self.marker.key), self._region.span.start
        others = {p for p in self._others if not self.is_ours(p) and self._region.kinds[p - start] in kinds}
        if others and not self.marker.formulas:
            others -= self._agreeing()
            others -= self._outdated(others, [x for x in siblings if x._our_constants])
        found = [*(p for p in self._headers if self.renamed(p) is not None), *sorted(others)]
        return [p for p in found if not (self._evaluation.plan.settings.force and self.can_be_forced(p))]

    def can_be_forced(self, position: int) -> bool:
        """Only where ours was typed over: not in a row added since, nor in one pushed to the right."""
        scan, header = self._region.scan, min(self._headers, default=position)
        if self.holds(position) == Holds.BOUND or scan.row_numbers[position] not in self.marker.rows:
            return False
        return max(scan.filled[position]) <= max([*scan.filled[header], self.column])

    def _is_our_header(self, position: int) -> bool:
        return isinstance(cell := self._cells[position], str) and crc(cell) == self.marker.header

    def _fresh(self, position: int) -> Value:
        return self._evaluation.value(self.marker.key, position)

    def _agrees(self, position: int) -> bool:
        old, fresh = self._cells[position], self._fresh(position)
        if type(old) is float and type(fresh) is float:
            return isclose(old, fresh, rel_tol=1e-13)
        return old == fresh or (old is None and fresh == "")

    def _agreeing(self) -> set[int]:
        """The constants that are what they would be now."""
        return {p for p in self._others if self.holds(p) == Holds.CONSTANT and self._agrees(p)}

    def _outdated(self, others: set[int], intact: Sequence[EarlierColumn]) -> set[int]:
        """The rows whose inputs changed, as an intact column shows, if the checksum proves them unedited."""
        changed = {p for column in intact for p in self._written if not column._agrees(p)}
        edited = {p for p in self._written if p in others or not self.holds(p)} - changed
        as_written = (self._fresh(p) if p in edited else self._cells[p] for p in self._written)
        return changed if changed and self.marker.adds_up(as_written) else set()


def claim(home: EarlierColumn, *elsewhere: EarlierColumn) -> EarlierColumn | None:
    """The marker's column, among the one that it points at and those that have its header. In doubt, none."""
    marker = home.marker
    if home.fits and (home.is_wholly_ours if marker.is_torn else home.has_our_header):
        return home
    # Constants look the same as a copy that the user keeps, and format 2 would have followed a move.
    may_have_moved = (marker.formulas or marker.version == 1) and not home.is_mostly_ours
    if may_have_moved and len(elsewhere) == 1 and elsewhere[0].fits and elsewhere[0].is_wholly_ours:
        return elsewhere[0]
    is_renamed = home.is_mostly_ours and not elsewhere
    return home if home.fits and not marker.is_torn and (home.is_empty or is_renamed) else None


def _with_bound_cells(candidate: Candidate, region: Region) -> bytearray:
    scan, span, watched = region.scan, region.span, candidate.watched
    holds = candidate.holds(span)
    areas = [x for x in (*scan.obstacles.merged, *scan.obstacles.reserved) if watched.column in x.columns]
    bound: list[Sequence[int]] = [range(scan.position(x.top), scan.position(x.bottom + 1)) for x in areas]
    for position in (p for positions in bound for p in positions if p in span):
        holds[position - span.start] = Holds.BOUND
    return holds
