"""Tells totals and subtotals from data.

Adding up is not enough, nor is a word: "Total nitrogen" is an analyte, and taking it for a total would
leave a row unjudged.

    Revenue                       a heading
    Sales           100
    Fees             50
    Total Revenue   150           a total: it names the heading
    Rent             40
    Net income      =B4-B5        a total: it only adds and subtracts its own column
    Total           190           a total: nothing but the word
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from math import isclose
from operator import add

from pctdiff.regions.headers import label, normalise_name
from pctdiff.regions.scan import SheetScan
from pctdiff.values import units
from pctdiff.xlsx.model import ColumnCells, RowBatch

_WORDS = r"totals?|totale|totaal|sum|summe|gesamt|suma|average|mean|合计|合計"
_CERTAIN = r"(?:sub|grand)[ -]?totals?|zwischensumme|gesamtsumme|sous-total"
_WORD = re.compile(rf"\b(?:(?P<certain>{_CERTAIN})|{_WORDS})\b(?: (?:for|of)\b)?", re.IGNORECASE)
# Also under a heading of that name, these are results of their own.
_ANALYTES = re.compile(
    r"nitrogen|phosph\w+|solids|hardness|alkalinity|carbon|chlorine|coliforms?|protein|bilirubin|cholesterol"
)
_MOST_LABELS = 2  # a totals row leaves most of a row's other columns empty
_ROUNDING, _WHOLE_ROUNDING = 0.002, 0.01
_TITLE_ROWS = 2  # a heading may stand this far above the header


class TotalLabels:
    """Watches the scan for the rows whose labels hold such a word."""

    def __init__(self, columns: Sequence[int], ignored: frozenset[int]) -> None:
        self._right, self._ignored = max(columns), ignored.union(columns)
        self.texts: dict[int, str] = {}  # by position
        self._columns_to_scan: set[int] | None = None

    def observe(self, batch: RowBatch, start: int, columns: Mapping[int, ColumnCells]) -> None:
        sparse = {shape: beside for shape in set(batch.filled) if (beside := self.label_columns(shape))}
        for column in {column for beside in sparse.values() for column in beside}:
            positions = [p for p, shape in enumerate(batch.filled) if column in sparse.get(shape, ())]
            if len(positions) * 20 < len(batch.row_numbers):
                texts = [batch.row(position)[column].value for position in positions]
            else:
                texts = list(map(batch.column(column).values.__getitem__, positions))
            worded = {text for text in set(texts) if isinstance(text, str) and _WORD.search(text)}
            for position, text in zip(positions, texts, strict=True) if worded else ():
                if text in worded:
                    self.texts[start + position] = label(text)

    def label_columns(self, shape: frozenset[int]) -> list[int]:
        beside = shape - self._ignored
        columns = [column for column in beside if column < self._right] or list(beside)
        return columns if len(columns) <= _MOST_LABELS else []

    def columns_to_scan(self, scan: SheetScan) -> set[int]:
        """Headings and groups are looked up only if some row may name one."""
        if self._columns_to_scan is None:
            shapes = set(scan.filled) if any(map(_rest, self.texts.values())) else set()
            self._columns_to_scan = {c for shape in shapes for c in shape - self._ignored if c < self._right}
        return self._columns_to_scan


def totals(
    scan: SheetScan,
    labels: TotalLabels,
    span: range,
    columns: Sequence[int],
    numbers: Callable[[int], Sequence[float] | None],
) -> tuple[set[int], set[int]]:
    """The positions of the totals, and of the headings that they name. `numbers` gives a data row's."""
    found = {p for column in columns for p in _within(scan.sums[column], span)}
    found.update(p for column in columns for p in _within(scan.copies[column], span) if p in labels.texts)
    worded = {position: labels.texts[position] for position in _among(labels.texts, span)}
    if not worded:
        return found, set()
    names = [scan.columns[c] for c in labels.columns_to_scan(scan) if any(map(_rest, worded.values()))]
    headings, groups = dict[str, int](), Counter[str]()
    group, whole, last = _Sums(), _Sums(), list[int]()
    for position in range(scan.position(scan.row_numbers[span.start] - _TITLE_ROWS), span.stop):
        texts = [normalise_name(label(series[position])).rstrip(":") for series in names]
        row, text = numbers(position) if position in span else None, worded.get(position)
        has_one_label = len(labels.label_columns(scan.filled[position])) == 1
        if row is None or (has_one_label and scan.filled[position].isdisjoint(columns)):
            headings.update(dict.fromkeys(texts, position))
        if row is None:
            continue
        # "Iron, Total" may well equal the "Iron, Dissolved" above it, and so may "Total Iron" the "Iron".
        is_subtotal = has_one_label and not (text and _rest(text) and text.casefold().startswith("total"))
        adds_up = text and (group.explains(row, 1 if is_subtotal else 2) or whole.explains(row, 2))
        if position in found or (text and _is_named(text, bool(adds_up), headings, groups)):
            found.add(position)
            group = _Sums()
        elif text and not _rest(text) and whole.count > 1 and has_one_label:
            last.append(position)
        else:
            last.clear()
            groups.update(texts)
            group.add(row)
            whole.add(row)
    # A bare "Total" under all the data is one even if it does not add up, unless data rows say that too.
    of_data = {worded[position].casefold() for position in worded.keys() - found - set(last)}
    found.update(position for position in last if worded[position].casefold() not in of_data)
    named = {_rest(worded[position]) for position in found.intersection(worded)} - {""}
    return found, {position for text, position in headings.items() if text in named and position in span}


def _among(positions: Collection[int], span: range) -> list[int]:
    """In order, by the shorter way."""
    if len(positions) < len(span):
        return sorted(filter(span.__contains__, positions))
    return list(filter(positions.__contains__, span))


def _within(positions: Sequence[int], span: range) -> Sequence[int]:
    return positions[bisect_left(positions, span.start) : bisect_left(positions, span.stop)]


def _rest(text: str) -> str:
    """What a label says besides the word and a currency."""
    rest = _WORD.sub("", text).strip(" :-–,()")
    return "" if units.is_known(rest) and units.stated(rest).currency else normalise_name(rest)


def _is_named(text: str, adds_up: bool, headings: Container[str], groups: Counter[str]) -> bool:
    rest, is_certain = _rest(text), any(word["certain"] for word in _WORD.finditer(text))
    if not rest:
        return is_certain or adds_up
    if _ANALYTES.fullmatch(rest) and not is_certain:
        return False
    return rest in headings or (rest in groups and (is_certain or adds_up))


class _Sums:
    def __init__(self) -> None:
        self.count = 0
        self._sums: list[float] = []

    def add(self, numbers: Sequence[float]) -> None:
        self.count += 1
        self._sums = list(map(add, self._sums, numbers)) if self._sums else list(numbers)

    def explains(self, numbers: Sequence[float], fewest: int) -> bool:
        return self.count >= fewest and any(numbers) and all(map(self._is_near, numbers, self._sums))

    def _is_near(self, number: float, total: float) -> bool:
        """Each of several whole numbers may have been rounded by a half."""
        are_whole = number.is_integer() and total.is_integer() and abs(number - total) <= self.count / 2
        return isclose(number, total, rel_tol=_WHOLE_ROUNDING if are_whole else _ROUNDING)
