"""From a cell's stored pieces to its value. Both row readers end here."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

from pctdiff.values.cells import NUM, PLAIN_NUMBER, CellError
from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.model import UNCACHED, DateSerial, Formula, StoredCell, Value
from pctdiff.xlsx.references import Area


class SharedText(NamedTuple):
    """A shared formula, and the cell that holds its text."""

    formula: Formula
    row: int
    column: int


class Decoder:
    def __init__(self, strings: Callable[[list[int]], list[str]], is_date: Callable[[int], bool]) -> None:
        self.strings = strings
        self._string = lru_cache(maxsize=4096)(lambda stored: strings([markup.integer(stored, -1)])[0])
        self.is_date = lru_cache(maxsize=4096)(is_date)
        self.date = lru_cache(maxsize=4096)(DateSerial)  # not for 0, which a cache takes -0 for
        self.array_areas: set[Area] = set()
        self.shared: dict[str | None, SharedText] = {}
        self.without_text: set[str | None] = set()  # shared formulas whose first cell is gone

    def note_range(self, attributes: Mapping[str, str], text: str, row: int, column: int) -> None:
        """Takes in a formula that covers other cells. They come later, and carry no text."""
        area = Area.parse(attributes.get("ref"))
        if area and attributes.get("t") == "shared":
            formula = Formula(text, area.left, True, area.left != area.right)
            self.shared[attributes.get("si")] = SharedText(formula, row, column)
        elif area and area[:2] != area[2:]:
            self.array_areas.add(area)

    def formula(self, attributes: Mapping[str, str], text: str, column: int) -> Formula:
        if attributes.get("t") == "shared" and (not text or "ref" in attributes):
            if known := self.shared.get(attributes.get("si")):
                return known.formula
            self.without_text.add(attributes.get("si"))
            return Formula(text, column, True, bool(text))
        area = Area.parse(attributes.get("ref"))
        return Formula(text, column, False, area is not None and area[:2] != area[2:])

    def entry(
        self, style: int, kind: str, stored: str | None, inline: str | None, formula: Formula | None
    ) -> StoredCell:
        value = self._value(style, kind, stored, inline)
        if value is None and inline is not None:
            value = _text(inline)
        if value is None and formula:
            value = "" if kind == "str" and stored is not None else UNCACHED
        return StoredCell(value, style, formula)

    def _value(self, style: int, kind: str, stored: str | None, inline: str | None) -> Value:
        if not stored or (kind == "inlineStr" and inline is not None):
            return None
        if kind in ("str", "inlineStr"):
            return _text(stored)
        stored = stored.strip()
        if kind == "s":
            return self._string(stored) if stored else ""
        if kind == "b":
            return stored in ("1", "true")
        if kind == "e":
            return CellError(stored)
        if kind == "d":
            return _iso_moment(stored)
        if not PLAIN_NUMBER.fullmatch(stored):
            return _text(stored)
        number = float(stored)
        return NUM if not isfinite(number) else DateSerial(number) if self.is_date(style) else number


def _text(stored: str) -> str:
    if len(stored) > size_caps.STRING_LENGTH:
        raise size_caps.exceeded(f"a string is over {size_caps.STRING_LENGTH:,} characters long")
    return markup.decode_text(stored)


def _iso_moment(stored: str) -> Value:
    from openpyxl.utils.datetime import from_ISO8601, to_excel

    try:
        return DateSerial(float(to_excel(from_ISO8601(stored))))  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, AttributeError, OverflowError):
        return _text(stored)
