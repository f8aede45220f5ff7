"""Finds the totals among the rows of one key, which a sum must leave out.

A ledger's total often has its account's key, and as many cells as an entry:

    6100  Travel  Flight          600
    6100  Travel  Total Wine      400    an entry: it neither names the account nor adds up
    6100  Travel  Subtotal       1000    a total: nothing but the word
    6100  Travel  Total Travel   1000    a total: it names the account
    6100  Travel  Total March    1000    a total: it has the word, and adds up
    6100                         1000    a total: it adds up, and lacks what every entry has
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import isclose

from pctdiff.matching.addends import Addend
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.regions.headers import label, normalise_name
from pctdiff.regions.region import RowKind
from pctdiff.regions.totals import can_only_be_total, says_total, subject_of

# Besides what any table may call a total, a ledger has these.
_OF_A_LEDGER = re.compile(r"\b(?:closing|ending) balance\b|^net (?:movement|change|activity)$", re.IGNORECASE)
_ACCOUNT_TOTAL = re.compile(r"\baccount total", re.IGNORECASE)
# A total of rounded amounts may be off by a cent, if that is no more than this share of it.
_CENT, _ROUNDING = 0.0101, 0.001


class Subtotals:
    def __init__(self, table: MatchedTable, addends: Sequence[Addend]) -> None:
        self._scan = table.region.scan
        self._addends = addends
        self._known = set(table.region.positions(RowKind.TOTAL))
        self._label_columns = [column for column in table.names if column not in table.values]
        self._subjects: dict[int, dict[int, str]] = defaultdict(dict)  # by position and column
        cached_subject = cache(_subject)
        for column in self._label_columns:
            series = self._scan.columns[column]
            for position, cell in series.odd_cells(0, series.size):
                subject = cached_subject(cell) if isinstance(cell, str) else None
                if subject is not None:
                    self._subjects[position][column] = subject

    def among(self, positions: Sequence[int]) -> set[int]:
        """Returns the totals among the rows of one key, unless they all are."""
        patterns = {self._scan.filled[position] for position in positions}
        if len(patterns) == 1 and not any(at in self._known or at in self._subjects for at in positions):
            return set()
        totals = self._known.intersection(positions)
        subjects = self._telling_subjects(positions)
        if subjects:
            names = self._names(set(positions) - subjects.keys())
            totals.update(
                at for at, own in subjects.items() if any(not text or text in names for text in own)
            )
        totals |= self._adding_up(positions, totals, set(subjects))
        return totals if len(totals) < len(positions) else set()

    def _telling_subjects(self, positions: Sequence[int]) -> dict[int, list[str]]:
        """Returns what rows are totals of by their labels, but for a column that says so of them all."""
        each = [self._subjects.get(position, {}) for position in positions]
        common = set(each[0]).intersection(*each)
        subjects = {}
        for position, own in zip(positions, each, strict=True):
            if own.keys() - common:
                subjects[position] = [own[column] for column in own.keys() - common]
        return subjects

    def _names(self, entries: set[int]) -> set[str]:
        """Returns what all these rows are called, each name alone and two together: 6100 Travel."""
        shared: list[str] = []
        for column in self._label_columns:
            texts = {_plain(label(self._scan.columns[column][position])) for position in entries}
            if len(texts) == 1:
                shared += texts
        return {*shared, *(f"{first} {second}" for first in shared for second in shared)}

    def _adding_up(self, positions: Sequence[int], totals: set[int], labelled: set[int]) -> set[int]:
        """Returns the rows that add up other rows, and have a total's label or its empty cells."""
        numbers = {at: [addend.number(at) for addend in self._addends] for at in positions}
        unlabelled = _Entries()
        if labelled:
            for position in set(positions) - totals - labelled:
                unlabelled.add(numbers[position], self._scan.filled[position])

        adding_up = set()
        since_total, since_top = _Entries(), _Entries()
        for position in positions:
            own, filled = numbers[position], self._scan.filled[position]
            if position in labelled:
                is_total = any(entries.add_up_to(own) for entries in (since_total, since_top, unlabelled))
            else:
                fuller = [entries for entries in (since_total, since_top) if entries.filled > filled]
                is_total = any(entries.add_up_to(own) for entries in fuller)
            if is_total or position in totals:
                adding_up.add(position)
                since_total = _Entries()
            else:
                since_total.add(own, filled)
                since_top.add(own, filled)
        return adding_up


class _Entries:
    """These are some rows that are no totals, with their sums and the columns that they all fill."""

    def __init__(self) -> None:
        self.filled = frozenset[int]()
        self._sums: list[float] = []
        self._count = 0

    def add(self, numbers: Sequence[float], filled: frozenset[int]) -> None:
        if not any(numbers):
            return
        if self._count:
            numbers = [total + number for total, number in zip(self._sums, numbers, strict=True)]
            filled &= self.filled
        self._sums = list(numbers)
        self.filled = filled
        self._count += 1

    def add_up_to(self, numbers: Sequence[float]) -> bool:
        """Returns whether they are several, and have these sums."""
        if self._count < 2 or not any(numbers):
            return False
        pairs = zip(numbers, self._sums, strict=True)
        return all(_is_total(number, total) for number, total in pairs)


def _is_total(number: float, total: float) -> bool:
    """Returns whether a number is that total. That of credits may be written without its side."""
    if number > 0:
        total = abs(total)
    return isclose(number, total, abs_tol=min(_CENT, abs(total) * _ROUNDING))


def _subject(text: str) -> str | None:
    """Returns what a label is the total of: nothing if it can only be a total, and None if it is none."""
    if can_only_be_total(text) or _OF_A_LEDGER.search(text):
        return ""
    if not says_total(text):
        return None
    return _plain(subject_of(_ACCOUNT_TOTAL.sub("total", text)))


def _plain(text: str) -> str:
    return normalise_name(" ".join(re.findall(r"\w+", text)))
