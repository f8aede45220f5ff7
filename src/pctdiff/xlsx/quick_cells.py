"""Decodes the cells that the quick reader picked out of a column, many at a time."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from math import isfinite
from typing import TypeAlias, cast

from pctdiff.xlsx import markup
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.digits import floats
from pctdiff.xlsx.model import ColumnCells, DateSerial, Formula, StoredCell, Value

# A cell's attributes, its formula's tag and text, "v" and the value, "is" and the inline text.
Pieces: TypeAlias = Sequence[bytes]

_DIGITS = b"0123456789"
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


class QuickCells:
    """`one` is the rule. The others give the same, and leave to it whatever is in doubt."""

    def __init__(self, decoder: Decoder, column: int) -> None:
        self._decoder, self._column = decoder, column

    def one(self, pieces: Pieces) -> StoredCell:
        attributes, formula_tag, formula_text, has_value, stored, has_inline, inline = pieces
        return self._decoder.entry(
            *_style_and_kind(attributes),
            markup.unescape(stored) if has_value else None,
            markup.unescape(inline) if has_inline else None,
            self._formula(formula_tag, formula_text) if formula_tag else None,
        )

    def uniform(
        self, attributes: bytes, formula_tag: bytes, texts: Sequence[bytes], stored: Sequence[bytes]
    ) -> ColumnCells | None:
        """Cells with the same attributes and a value. `texts` are those of plain formulas."""
        style, kind = _style_and_kind(attributes)
        if not stored or (values := self._values(style, kind, stored)) is None:
            return None
        formulas: dict[int, Formula] = {}
        if texts:
            plain = markup.unescape(b"\0".join(texts)).split("\0")
            fields = zip(plain, repeat(self._column), repeat(False), repeat(False))
            formulas = dict(enumerate(map(tuple.__new__, repeat(Formula), fields)))
        elif formula_tag:
            formulas = dict.fromkeys(range(len(values)), self._formula(formula_tag, b""))
        return ColumnCells(values, [style] * len(values), formulas)

    def with_others(self, cells: ColumnCells, others: Mapping[int, Pieces]) -> ColumnCells:
        """`others` are by their offsets."""
        values, styles, formulas = cells
        known = {pieces: self.one(pieces) for pieces in dict.fromkeys(others.values())}
        for offset, pieces in others.items():
            values[offset], styles[offset], formula = known[pieces]
            if formula:
                formulas[offset] = formula
        return ColumnCells(values, styles, dict(sorted(formulas.items())))

    def _formula(self, tag: bytes, text: bytes) -> Formula:
        return self._decoder.formula(attributes_of(tag), markup.unescape(text), self._column)

    def _values(self, style: int, kind: str, stored: Sequence[bytes]) -> list[Value] | None:
        if len(stored) > 1 and stored[0] == stored[-1] and stored.count(stored[0]) == len(stored):
            only = self._values(style, kind, stored[:1])  # a unit, say, or a limit
            return only and only * len(stored)
        if kind == "str":
            known = {
                x: self._decoder.entry(0, kind, markup.unescape(x), None, None).value for x in set(stored)
            }
            return list(map(known.__getitem__, stored))
        listed = b",".join(stored)
        others = listed.translate(None, _DIGITS).replace(b",", b"", len(stored) - 1)
        if kind == "s" and not others and max(map(len, stored)) < 19:
            return cast(list[Value], self._decoder.strings(list(map(int, stored))))
        if kind != "n" or others.translate(None, b".eE+-"):
            return None
        try:
            numbers = floats(listed)
        except ValueError:
            return None
        if not isfinite(sum(numbers)):
            return None
        if not self._decoder.is_date(style):
            return cast(list[Value], numbers)
        return list(map(self._decoder.date, numbers)) if all(numbers) else list(map(DateSerial, numbers))


def spread(cells: ColumnCells, places: Iterable[int], size: int) -> ColumnCells:
    """These cells at these offsets, among empty ones."""
    offsets = list(places)
    values: list[Value] = [None] * size
    styles = [0] * size
    for offset, value, style in zip(offsets, cells.values, cells.styles, strict=True):
        values[offset], styles[offset] = value, style
    return ColumnCells(values, styles, {offsets[index]: x for index, x in cells.formulas.items()})


@lru_cache(maxsize=4096)
def attributes_of(tag: bytes) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag.decode()))


@lru_cache(maxsize=4096)
def _style_and_kind(tag: bytes) -> tuple[int, str]:
    attributes = attributes_of(tag)
    return markup.integer(attributes.get("s")), attributes.get("t", "n")
