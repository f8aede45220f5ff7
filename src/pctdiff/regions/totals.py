"""Tells totals and subtotals from data.

Adding up is not enough, nor is a word: "Total nitrogen" is an analyte, and taking it for a total would
leave a row unjudged.

    Revenue                       a heading
    Sales           100
    Fees             50
    Total Revenue   150           a total: it names the heading
    Rent             40
    Net income      =B4-B5        a total: it only adds and subtracts its own column
    Net other       =(0)-(B5)     a total: an accounting export's way to write the same
    Total           190           a total: nothing but the word
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from math import isclose
from typing import NamedTuple

from pctdiff.regions.headers import label, normalise_name
from pctdiff.regions.scan import SheetScan
from pctdiff.values import units
from pctdiff.values.uniform import distinct
from pctdiff.xlsx.model import ColumnCells, RowBatch, Value

_WORDS = r"totals?|totale|totaal|sum|summe|gesamt|suma|average|mean|合计|合計"
_CERTAIN = r"(?:sub|grand)[ -]?totals?|zwischensumme|gesamtsumme|sous-total"
_WORD = rf"(?i)\b(?:(?P<certain>{_CERTAIN})|{_WORDS})\b(?: (?:for|of)\b)?"
# Also under a heading of that name, these are results of their own.
_ANALYTES = (
    r"nitrogen|phosph\w+|solids|hardness|alkalinity|carbon|chlorine|coliforms?|protein|bilirubin|cholesterol"
)
_SIGN_IN_WORDS = r"^(?:less|plus|add):? "
_MOST_LABELS = 2  # a totals row leaves most of a row's other columns empty
_ROUNDING = 0.002
_WHOLE_ROUNDING = 0.01
_TITLE_ROWS = 2  # a heading may stand this far above the header
_ROWS_FOR_ONE_LOOKUP = 20  # reading one whole row costs as much as reading so many of a column's cells


class TotalLabels:
    """Watches the scan for the rows whose labels hold a word such as "Total"."""

    def __init__(self, columns: Sequence[int], ignored: frozenset[int]) -> None:
        """`columns` are the compared ones. Neither they nor the `ignored` hold labels."""
        self.texts: dict[int, str] = {}  # by position
        self._last_compared = max(columns)
        self._ignored = ignored.union(columns)
        self._columns_to_scan: set[int] | None = None

    def observe(self, batch: RowBatch, start: int, columns: Mapping[int, ColumnCells]) -> None:
        """Notes such labels in one batch of rows, whose first has the position `start`."""
        label_columns = {filled: self.label_columns(filled) for filled in distinct(batch.filled)}
        for column in {column for own in label_columns.values() for column in own}:
            offsets = [
                offset for offset, filled in enumerate(batch.filled) if column in label_columns[filled]
            ]
            cells = _cells_at(batch, column, offsets)
            with_word = {cell for cell in set(cells) if isinstance(cell, str) and says_total(cell)}
            if with_word:
                for offset, cell in zip(offsets, cells, strict=True):
                    if cell in with_word:
                        self.texts[start + offset] = label(cell)

    def label_columns(self, filled: frozenset[int]) -> list[int]:
        """Returns the columns that label a row filled so, or none if it is too full for a total."""
        others = filled - self._ignored
        on_the_left = [column for column in others if column < self._last_compared]
        columns = on_the_left or list(others)
        return columns if len(columns) <= _MOST_LABELS else []

    def columns_to_scan(self, scan: SheetScan) -> set[int]:
        """Returns the columns of headings and groups, which are needed only if some label may name one."""
        if self._columns_to_scan is None:
            self._columns_to_scan = set()
            if any(subject_of(text) for text in self.texts.values()):
                others = scan.used_columns - self._ignored
                self._columns_to_scan = {column for column in others if column < self._last_compared}
        return self._columns_to_scan

    def texts_in(self, span: range) -> dict[int, str]:
        """Returns the labels at these positions. A sheet may have thousands of spans, or of labels."""
        if len(self.texts) < len(span):
            return {position: text for position, text in self.texts.items() if position in span}
        return {position: self.texts[position] for position in span if position in self.texts}


class Totals(NamedTuple):
    """These are the positions of a table's totals, and of the headings that they name."""

    totals: set[int]
    headings: set[int]


def find_totals(
    scan: SheetScan,
    labels: TotalLabels,
    span: range,
    columns: Sequence[int],
    numbers_at: Callable[[int], Sequence[float] | None],
) -> Totals:
    """Returns the totals in a span of rows. `numbers_at` gives a data row's values, and else None."""
    texts = labels.texts_in(span)
    by_formula: set[int] = set()
    for column in columns:
        by_formula.update(_within(scan.sums[column], span))
        by_formula.update(position for position in _within(scan.copies[column], span) if position in texts)
    if not texts:
        return Totals(by_formula, set())

    name_columns = labels.columns_to_scan(scan) if any(map(subject_of, texts.values())) else set()
    walk = _Walk(by_formula, texts)
    for position in range(scan.position(scan.row_numbers[span.start] - _TITLE_ROWS), span.stop):
        names = [heading_name(label(scan.columns[column][position])) for column in name_columns]
        numbers = numbers_at(position) if position in span else None
        has_one_label = len(labels.label_columns(scan.filled[position])) == 1
        if numbers is None or (has_one_label and scan.look_empty(position, columns)):
            walk.add_heading(position, names)
        if numbers is not None:
            walk.add_row(position, names, numbers, has_one_label)
    return walk.finish(span)


class _Walk:
    """Goes down a table, and judges each row that has such a word by the rows above it."""

    def __init__(self, by_formula: set[int], texts: Mapping[int, str]) -> None:
        self._totals = set(by_formula)
        self._texts = texts
        self._headings: dict[str, int] = {}  # their positions, by name
        self._group_names: set[str] = set()  # all that data rows are labelled with
        self._since_last_total = _Sums()
        self._since_top = _Sums()
        self._bare_at_end: list[int] = []  # rows that say only "Total", with no data under them so far

    def add_heading(self, position: int, names: Sequence[str]) -> None:
        for name in names:
            self._headings[name] = position

    def add_row(
        self, position: int, names: Sequence[str], numbers: Sequence[float], has_one_label: bool
    ) -> None:
        text = self._texts.get(position)
        if position in self._totals or (text and self._is_total(text, numbers, has_one_label)):
            self._totals.add(position)
            self._since_last_total = _Sums()
        elif text and not subject_of(text) and has_one_label and self._since_top.count > 1:
            self._bare_at_end.append(position)
        else:
            self._bare_at_end.clear()
            self._group_names.update(names)
            self._since_last_total.add(numbers)
            self._since_top.add(numbers)

    def finish(self, span: range) -> Totals:
        # A bare "Total" under all the data is one even if it does not add up, unless data rows say that too.
        data_rows = self._texts.keys() - self._totals - set(self._bare_at_end)
        said_by_data = {self._texts[position].casefold() for position in data_rows}
        for position in self._bare_at_end:
            if self._texts[position].casefold() not in said_by_data:
                self._totals.add(position)

        subjects = {subject_of(text) for position, text in self._texts.items() if position in self._totals}
        headings = {position for name, position in self._headings.items() if name and name in subjects}
        return Totals(self._totals, {position for position in headings if position in span})

    def _is_total(self, text: str, numbers: Sequence[float], has_one_label: bool) -> bool:
        subject = subject_of(text)
        is_certain = can_only_be_total(text)
        if subject and re.fullmatch(_ANALYTES, subject) and not is_certain:
            return False
        if subject and subject in self._headings:
            return True
        if subject and subject not in self._group_names:
            return False
        return is_certain or self._adds_up(text, numbers, has_one_label)

    def _adds_up(self, text: str, numbers: Sequence[float], has_one_label: bool) -> bool:
        # "Iron, Total" may well equal the "Iron, Dissolved" above it, and so may "Total Iron" the "Iron".
        may_be_analyte = not has_one_label or (subject_of(text) and text.casefold().startswith("total"))
        fewest_rows = 2 if may_be_analyte else 1
        return self._since_last_total.explain(numbers, fewest_rows) or self._since_top.explain(numbers, 2)


class _Sums:
    """Holds the sum of each compared column over some rows."""

    def __init__(self) -> None:
        self.count = 0
        self._sums: list[float] = []

    def add(self, numbers: Sequence[float]) -> None:
        if self.count:
            self._sums = [total + number for total, number in zip(self._sums, numbers, strict=True)]
        else:
            self._sums = list(numbers)
        self.count += 1

    def explain(self, numbers: Sequence[float], fewest_rows: int) -> bool:
        """Returns whether the numbers are these sums, of enough rows, and not all zero."""
        if self.count < fewest_rows or not any(numbers):
            return False
        pairs = zip(numbers, self._sums, strict=True)
        return all(is_near(number, total, self.count) for number, total in pairs)


def is_near(number: float, total: float, count: int) -> bool:
    """Returns whether a number is the total of so many others, but for their rounding."""
    # Each of several whole numbers may have been rounded by a half.
    are_whole = number.is_integer() and total.is_integer() and abs(number - total) <= count / 2
    return isclose(number, total, rel_tol=_WHOLE_ROUNDING if are_whole else _ROUNDING)


def _cells_at(batch: RowBatch, column: int, offsets: Sequence[int]) -> list[Value]:
    if len(offsets) * _ROWS_FOR_ONE_LOOKUP < len(batch.row_numbers):
        return [batch.row(offset)[column].value for offset in offsets]
    values = batch.column(column).values
    return [values[offset] for offset in offsets]


def _within(positions: Sequence[int], span: range) -> Sequence[int]:
    """Returns those of some ascending positions that lie in the span."""
    return positions[bisect_left(positions, span.start) : bisect_left(positions, span.stop)]


def says_total(text: str) -> bool:
    """Returns whether a label holds a word such as "Total"."""
    return re.search(_WORD, text) is not None


def can_only_be_total(text: str) -> bool:
    """Returns whether a label holds a word such as "Subtotal", which no line of data has."""
    return any(word["certain"] for word in re.finditer(_WORD, text))


def names_analyte(text: str) -> bool:
    """Returns whether a label names what a lab reports as a result, also where that is a sum."""
    return re.search(_ANALYTES, text.casefold()) is not None


def heading_name(text: str) -> str:
    """Returns what the total of a heading calls it: "expenses" of "Less Expenses:"."""
    return re.sub(_SIGN_IN_WORDS, "", normalise_name(text)).rstrip(":")


def subject_of(text: str) -> str:
    """Returns what a label says besides the word and a currency: "revenue" of "Total Revenue"."""
    rest = re.sub(_WORD, "", text).strip(" :-–,()")
    is_currency = units.is_known(rest) and units.stated(rest).currency
    return "" if is_currency else heading_name(rest)
