"""Turns a cell's stored pieces into its value. Both row readers end here."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

from pctdiff.values.cells import NUM, PLAIN_NUMBER, CellError
from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.model import UNCACHED, DateSerial, Formula, StoredCell, Value
from pctdiff.xlsx.references import Area


class SharedText(NamedTuple):
    """This is a shared formula, and the cell that holds its text."""

    formula: Formula
    row: int
    column: int


class Decoder:
    """Decodes the cells of one sheet, in order, and remembers the formulas that cover several."""

    def __init__(self, strings: Callable[[list[int]], list[str]], is_date: Callable[[int], bool]) -> None:
        self.strings = strings
        self.is_date = lru_cache(maxsize=4096)(is_date)
        self.date = lru_cache(maxsize=4096)(DateSerial)  # not for 0, which a cache takes -0 for
        self.array_areas: set[Area] = set()
        self.shared: dict[str | None, SharedText] = {}
        self.without_text: set[str | None] = set()  # shared formulas whose first cell is gone
        self._cached_string = lru_cache(maxsize=4096)(self._shared_string)

    def note_range(self, attributes: Mapping[str, str], text: str, row: int, column: int) -> None:
        """Takes in a formula that covers other cells. They come later, and carry no text."""
        area = Area.parse(attributes.get("ref"))
        if area is None:
            return
        if attributes.get("t") == "shared":
            formula = Formula(text, area.left, shared=True, wide=area.left != area.right)
            self.shared[attributes.get("si")] = SharedText(formula, row, column)
        elif not area.is_one_cell:
            self.array_areas.add(area)

    def formula(self, attributes: Mapping[str, str], text: str, column: int) -> Formula:
        """Returns a cell's own formula, or the one that it shares."""
        if attributes.get("t") == "shared" and (not text or "ref" in attributes):
            number = attributes.get("si")
            if number in self.shared:
                return self.shared[number].formula
            self.without_text.add(number)
            return Formula(text, column, shared=True, wide=bool(text))
        area = Area.parse(attributes.get("ref"))
        return Formula(text, column, wide=area is not None and not area.is_one_cell)

    def entry(
        self, style: int, kind: str, stored: str | None, inline: str | None, formula: Formula | None
    ) -> StoredCell:
        """Returns the cell whose type is `kind`, with the texts of its <v> and its <is> if it has them."""
        value: Value = None
        if stored and not (kind == "inlineStr" and inline is not None):
            value = self._value(style, kind, stored)
        elif inline is not None:
            value = _text(inline)
        elif formula:
            value = "" if kind == "str" and stored is not None else UNCACHED
        return StoredCell(value, style, formula)

    def _value(self, style: int, kind: str, stored: str) -> Value:
        if kind in ("str", "inlineStr"):
            return _text(stored)
        stored = stored.strip()
        if kind == "s":
            return self._cached_string(stored) if stored else ""
        if kind == "b":
            return stored in ("1", "true")
        if kind == "e":
            return CellError(stored)
        if kind == "d":
            return _iso_date(stored)
        return self._number(style, stored)

    def _number(self, style: int, stored: str) -> Value:
        if not PLAIN_NUMBER.fullmatch(stored):
            return _text(stored)
        number = float(stored)
        if not isfinite(number):
            return NUM
        return DateSerial(number) if self.is_date(style) else number

    def _shared_string(self, index: str) -> str:
        return self.strings([markup.integer(index, -1)])[0]


def _text(stored: str) -> str:
    if len(stored) > size_caps.STRING_LENGTH:
        raise size_caps.exceeded(f"a string is over {size_caps.STRING_LENGTH:,} characters long")
    return markup.decode_text(stored)


def _iso_date(stored: str) -> Value:
    from openpyxl.utils.datetime import from_ISO8601, to_excel  # slow to import, and seldom needed

    try:
        return DateSerial(float(to_excel(from_ISO8601(stored))))  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, AttributeError, OverflowError):
        return _text(stored)
