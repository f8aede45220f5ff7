"""Decodes the cells that the quick reader picked out of a column, many at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from math import isfinite
from typing import TypeAlias, cast

from pctdiff.values.uniform import distinct
from pctdiff.xlsx import markup
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.digits import floats
from pctdiff.xlsx.model import ColumnCells, DateSerial, Formula, StoredCell, Value

# A cell's attributes, its formula's tag and text, "v" and the value, "is" and the inline text.
Pieces: TypeAlias = Sequence[bytes]

_IN_A_NUMBER = b"0123456789.eE+-"
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


class QuickCells:
    """`one` is the rule. The others give the same, and leave to it whatever is in doubt."""

    def __init__(self, decoder: Decoder, column: int) -> None:
        self._decoder = decoder
        self._column = column

    def one(self, pieces: Pieces) -> StoredCell:
        attributes, formula_tag, formula_text, has_value, stored, has_inline, inline = pieces
        style, kind = _style_and_kind(attributes)
        return self._decoder.entry(
            style,
            kind,
            markup.unescape(stored) if has_value else None,
            markup.unescape(inline) if has_inline else None,
            self._formula(formula_tag, formula_text) if formula_tag else None,
        )

    def uniform(
        self, attributes: bytes, formula_tag: bytes, texts: Sequence[bytes], stored: Sequence[bytes]
    ) -> ColumnCells | None:
        """Returns cells with the same tags and a value, or None in doubt. `texts` are plain formulas."""
        style, kind = _style_and_kind(attributes)
        values = self._values(style, kind, stored) if stored else None
        if values is None:
            return None
        formulas: dict[int, Formula] = {}
        if texts:
            plain = markup.unescape(b"\0".join(texts)).split("\0")  # XML cannot hold that character
            formulas = dict(enumerate(_plain_formulas(plain, self._column)))
        elif formula_tag:
            formulas = dict.fromkeys(range(len(values)), self._formula(formula_tag, b""))
        return ColumnCells(values, [style] * len(values), formulas)

    def with_others(self, cells: ColumnCells, others: Mapping[int, Pieces]) -> ColumnCells:
        """Returns the cells with others put in, which are given by their positions."""
        values, styles, formulas = cells
        decoded = {pieces: self.one(pieces) for pieces in dict.fromkeys(others.values())}
        for position, pieces in others.items():
            values[position], styles[position], formula = decoded[pieces]
            if formula:
                formulas[position] = formula
        return ColumnCells(values, styles, dict(sorted(formulas.items())))

    def _formula(self, tag: bytes, text: bytes) -> Formula:
        return self._decoder.formula(attributes_of(tag), markup.unescape(text), self._column)

    def _values(self, style: int, kind: str, stored: Sequence[bytes]) -> list[Value] | None:
        if kind == "n":
            return self._numbers(style, stored)
        if kind == "s":
            return self._shared_strings(stored)
        if kind == "str":
            return self._result_texts(stored)
        return None

    def _numbers(self, style: int, stored: Sequence[bytes]) -> list[Value] | None:
        listed = b",".join(stored)
        if len(listed.translate(None, _IN_A_NUMBER)) != len(stored) - 1:  # more is left than our commas
            return None
        try:
            numbers = floats(listed)
        except ValueError:
            return None
        if not isfinite(sum(numbers)):
            return None
        if not self._decoder.is_date(style):
            return cast(list[Value], numbers)
        as_date = self._decoder.date if all(numbers) else DateSerial
        return list(map(as_date, numbers))

    def _shared_strings(self, stored: Sequence[bytes]) -> list[Value] | None:
        indexes = distinct(stored)
        if not b"".join(indexes).isdigit() or max(map(len, indexes)) > markup.MOST_DIGITS:
            return None
        texts: list[Value] = [*self._decoder.strings(list(map(int, indexes)))]
        if len(indexes) == len(stored):
            return texts
        return list(map(dict(zip(indexes, texts, strict=True)).__getitem__, stored))

    def _result_texts(self, stored: Sequence[bytes]) -> list[Value]:
        values = {
            text: self._decoder.entry(0, "str", markup.unescape(text), None, None).value
            for text in set(stored)
        }
        return [values[text] for text in stored]


def _plain_formulas(texts: list[str], column: int) -> Iterator[Formula]:
    """Yields `Formula(text, column)` for each text. Calling that would slow a sheet of formulas by 6%."""
    fields = zip(texts, repeat(column), repeat(False), repeat(False))
    return map(tuple.__new__, repeat(Formula), fields)


def empty_cells(size: int) -> ColumnCells:
    return ColumnCells([None] * size, [0] * size, {})


def spread(cells: ColumnCells, positions: Sequence[int], size: int) -> ColumnCells:
    """Returns a column of `size` that has these cells at these positions, and is otherwise empty."""
    values, styles, formulas = empty_cells(size)
    for position, value, style in zip(positions, cells.values, cells.styles, strict=True):
        values[position] = value
        styles[position] = style
    for index, formula in cells.formulas.items():
        formulas[positions[index]] = formula
    return ColumnCells(values, styles, formulas)


def attributes_of(tag: bytes) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag.decode()))


@lru_cache(maxsize=4096)
def _style_and_kind(tag: bytes) -> tuple[int, str]:
    attributes = attributes_of(tag)
    return markup.integer(attributes.get("s")), attributes.get("t", "n")
