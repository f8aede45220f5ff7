"""Lines up the rows of two versions of a sheet. Each step pairs some of the rows that are left.

| Step | Pairs rows with |
|---|---|
| 1 | A label that stands once on the sheet |
| 2 | A label that stands once in its section |
| 3 | The same contents, in the same section |
| 4 | The same label but for letter case and spaces |
| 5 | Mostly the same contents |
| 6 | The same place, unless their labels differ |
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from pctdiff.diffing import keys
from pctdiff.diffing.features import cell_feature, constant_features
from pctdiff.diffing.keys import ColumnPairs
from pctdiff.diffing.outline import Outline
from pctdiff.diffing.pairing import Gap, Keys, Pairing, with_equal_ends, with_equal_keys, with_unique_keys
from pctdiff.regions.headers import normalise_name

_HALF = 0.5
_NEARLY_ALL = 0.75  # of its other cells, for a row whose label changed
_FEWEST_CELLS_OF_A_MOVED_ROW = 3  # likewise
_RUN = 6  # rows, of which each may repeat while their sequence does not


class RowLineup(NamedTuple):
    """A line-up pairs rows by their positions."""

    pairing: Pairing
    guessed: int  # the pairs that only their place speaks for, where it could have been another
    ambiguous: int  # the rows without a partner that one of several others may have been changed into


class _Version:
    """A version has what identifies the rows of one of the two sheets."""

    def __init__(self, outline: Outline, columns: Sequence[int], key: Sequence[int]) -> None:
        self.outline = outline
        self.grid = outline.grid
        self.columns = columns
        self.other_columns = [column for column in columns if column not in key]
        self.labels = keys.labels(self.grid, key)
        self.has_sections = bool(outline.sections)

    def heading_of(self, row: int) -> int | None:
        return self.outline.sections.heading_of(row) if self.has_sections else None

    def section(self, row: int) -> Hashable:
        return self.outline.sections.path(row) if self.has_sections else None

    def identity(self, row: int) -> Hashable:
        """Returns a row's label with its section."""
        return self.section(row), self.labels[row]

    def contents(self, rows: Iterable[int], *, with_results: bool) -> Keys:
        """Returns all that each row holds."""
        columns = [self.grid.columns[column] for column in self.columns]
        return {row: tuple(cell_feature(column, row, with_results) for column in columns) for row in rows}


def line_up_rows(
    old: Outline, new: Outline, columns: ColumnPairs, key: Sequence[int], is_given: bool
) -> RowLineup:
    """Returns the rows that belong together. Two rows with different keys never do if the key `is_given`."""
    return _RowPairer(old, new, columns, key, is_given).run()


class _RowPairer:
    def __init__(
        self, old: Outline, new: Outline, columns: ColumnPairs, key: Sequence[int], is_given: bool
    ) -> None:
        self._old = _Version(old, list(columns), key)
        self._new = _Version(new, list(columns.values()), [columns[column] for column in key])
        self._is_key_given = is_given
        self._pairing = Pairing(range(old.grid.height), range(new.grid.height))
        self._guessed = 0

    def run(self) -> RowLineup:
        exact_steps = self._by_label, self._by_section, self._by_contents
        for step in (*exact_steps, self._by_respelt_label, self._by_likeness, self._by_place):
            if self._old.columns and not self._pairing.is_settled:
                step()
        return RowLineup(self._pairing, self._guessed, self._count_ambiguous())

    def _count_ambiguous(self) -> int:
        """Returns how many rows went while others came that have their label and may have their place."""
        pairing = self._pairing
        if pairing.is_settled or not pairing.new_of:
            return 0
        was_sorted = len(pairing.in_order) < _NEARLY_ALL * len(pairing.new_of)
        gaps = [Gap(pairing.removed, pairing.added)] if was_sorted else pairing.gaps()
        count = 0
        for gap in gaps:
            shared = Counter(map(self._old.identity, gap.old)) & Counter(map(self._new.identity, gap.new))
            count += shared.total()
        return count

    def _by_label(self) -> None:
        old, new = self._old, self._new
        pairs = with_unique_keys(dict(enumerate(old.labels)), dict(enumerate(new.labels)))
        if (old.has_sections and new.has_sections) and not self._is_key_given:
            pairs = self._within_sections(pairs)
        else:
            old.has_sections = new.has_sections = False
        self._pairing.add(pairs)
        if old.outline.main_header is not None and new.outline.main_header is not None:
            self._pair_headers(old.outline.main_header, new.outline.main_header)

    def _pair_headers(self, old_row: int, new_row: int) -> None:
        """Pairs the main headers, unless they are so unlike that they may be rows of data."""
        old_cells = self._old.contents([old_row], with_results=True)[old_row]
        new_cells = self._new.contents([new_row], with_results=True)[new_row]
        if _plainly_spelt(old_cells) == _plainly_spelt(new_cells):
            self._pairing.add([(old_row, new_row)])

    def _within_sections(self, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Returns the pairs but those of which one row left a section and the other joined another."""
        old, new = self._old, self._new
        paired = dict(pairs)
        taken = set(paired.values())
        strays = {a for a, b in pairs if old.section(a) != new.section(b)}
        settled = {a for a, b in pairs if old.heading_of(a) in paired and new.heading_of(b) in taken}
        if len(strays & settled) > max(len(settled) * _HALF, 1):
            # This is a list that was sorted, in which some rows hold only a name.
            old.has_sections = new.has_sections = False
            return pairs
        old_contents = old.contents(strays, with_results=False)
        new_contents = new.contents([paired[row] for row in strays], with_results=False)
        return [(a, b) for a, b in pairs if a not in strays or old_contents[a] == new_contents[b]]

    def _by_section(self) -> None:
        if self._old.has_sections:
            self._pairing.add(with_unique_keys(_identities(self._old), _identities(self._new)))

    def _by_contents(self) -> None:
        if self._old.grid.formula_count > self._old.grid.uncached:
            self._pair_equal_rows(with_results=True)
        self._pair_equal_rows(with_results=False)

    def _pair_equal_rows(self, *, with_results: bool) -> None:
        pairing = self._pairing
        old = _in_sections(self._old, self._old.contents(pairing.removed, with_results=with_results))
        new = _in_sections(self._new, self._new.contents(pairing.added, with_results=with_results))
        pairing.add(with_unique_keys(old, new))
        if pairing.is_settled:
            return
        # Which of several equal rows is which shows in their neighbours.
        for old_row, new_row in with_unique_keys(_runs(old), _runs(new)):
            pairing.add((old_row + step, new_row + step) for step in range(_RUN))
        for gap in pairing.gaps():
            pairing.add(with_equal_ends(gap, old, new))
        for gap in pairing.gaps():
            pairing.add(with_equal_keys(_only(old, gap.old), _only(new, gap.new)))
        pairing.add(with_equal_keys(_only(old, pairing.removed), _only(new, pairing.added)))

    def _by_respelt_label(self) -> None:
        old = _plain_identities(self._old, self._pairing.removed)
        new = _plain_identities(self._new, self._pairing.added)
        self._pairing.add(with_unique_keys(old, new))

    def _by_likeness(self) -> None:
        old, new, pairing = self._old, self._new, self._pairing
        old_features = {row: constant_features(old.grid, row, old.other_columns) for row in pairing.removed}
        new_features = {row: constant_features(new.grid, row, new.other_columns) for row in pairing.added}

        def score(old_row: int, new_row: int, is_in_place: bool) -> float | None:
            first, second = old_features[old_row], new_features[new_row]
            shared = len(first & second)
            cells = len({place for place, _ in first | second})
            share = shared / cells if cells else 0.0
            label = old.labels[old_row]
            if label == new.labels[new_row]:
                if not is_in_place and old.section(old_row) != new.section(new_row):
                    return None
                if label is not None and old.section(old_row) == new.section(new_row):
                    share = (shared + 1) / (cells + 1)
                return 1 + share if share >= _HALF else None
            if self._is_key_given and None not in (label, new.labels[new_row]):
                return None
            if is_in_place:
                return share if share >= _NEARLY_ALL else None
            return share if share == 1 and shared >= _FEWEST_CELLS_OF_A_MOVED_ROW else None

        pairing.add_most_similar(
            {row: {*features, old.identity(row)} for row, features in old_features.items()},
            {row: {*features, new.identity(row)} for row, features in new_features.items()},
            score,
        )

    def _by_place(self) -> None:
        pairing = self._pairing
        self._pair_reworded_headings()  # first, as the rows under them need it
        for gap in pairing.gaps():
            self._pair_lone_texts(gap)
        for gap in pairing.gaps():
            self._pair_equal_labels(gap)
        for gap in pairing.gaps():
            self._pair_lone_texts(gap)

    def _pair_reworded_headings(self) -> None:
        """Pairs the headings that stand in one place, over a row that both versions have."""
        if not self._old.has_sections or self._is_key_given:
            return
        rows = self._pairing.new_of.items()
        over_one_row = {(self._old.heading_of(a), self._new.heading_of(b)) for a, b in rows}
        for gap in self._pairing.gaps():
            old_headings = [row for row in gap.old if self._old.heading_of(row) is None]
            new_headings = [row for row in gap.new if self._new.heading_of(row) is None]
            if len(old_headings) == len(new_headings):
                pairs = zip(old_headings, new_headings, strict=True)
                self._pairing.add(pair for pair in pairs if pair in over_one_row)

    def _pair_lone_texts(self, gap: Gap) -> None:
        """Pairs the titles, headings and notes that were reworded where they stand."""
        if len(gap.old) == len(gap.new) and not self._is_key_given:
            pairs = list(zip(gap.old, gap.new, strict=True))
            if all(self._old.outline.is_lone_text(a) and self._new.outline.is_lone_text(b) for a, b in pairs):
                self._pairing.add(pairs)

    def _pair_equal_labels(self, gap: Gap) -> None:
        """Pairs the rows of a gap that have one label, or none, if both versions have equally many."""
        old = {row: self._old.labels[row] for row in gap.old}
        new = {row: self._new.labels[row] for row in gap.new}
        old_counts, new_counts = Counter(old.values()), Counter(new.values())
        for old_row, new_row in with_equal_keys(old, new):
            count = old_counts[old[old_row]]
            if count == new_counts[old[old_row]] and not self._are_in_other_sections(old_row, new_row):
                self._pairing.add([(old_row, new_row)])
                self._guessed += count > 1

    def _are_in_other_sections(self, old_row: int, new_row: int) -> bool:
        """Returns whether one row's section went, and the other's came."""
        old_heading, new_heading = self._old.heading_of(old_row), self._new.heading_of(new_row)
        if old_heading is None or new_heading is None:
            return False
        return old_heading not in self._pairing.new_of and new_heading not in self._pairing.old_of


def _identities(version: _Version) -> Keys:
    return {row: version.identity(row) for row, label in enumerate(version.labels) if label is not None}


def _plain_identities(version: _Version, rows: Iterable[int]) -> Keys:
    """Returns the plainly spelt identities of those rows whose label no other row has."""
    counts = Counter(version.labels)
    labels = {row: version.labels[row] for row in rows}
    own = {row: label for row, label in labels.items() if label is not None and counts[label] == 1}
    return {row: (version.section(row), _plainly_spelt(label)) for row, label in own.items()}


def _plainly_spelt(cells: Hashable) -> Hashable:
    """Returns a cell, or a tuple of cells, in one letter case and spacing."""
    if isinstance(cells, tuple):
        return tuple(map(_plainly_spelt, cells))
    return normalise_name(cells) if isinstance(cells, str) else cells


def _in_sections(version: _Version, contents: Keys) -> Keys:
    return {row: (version.section(row), cells) for row, cells in contents.items()}


def _runs(contents: Keys) -> Keys:
    """Returns for each row what it and the next few hold, if they all are among these."""
    rows = [row for row in contents if all(row + step in contents for step in range(_RUN))]
    return {row: tuple(contents[row + step] for step in range(_RUN)) for row in rows}


def _only(contents: Keys, rows: Iterable[int]) -> Keys:
    return {row: contents[row] for row in rows}
