"""Writes new cells as XML."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import TypeAlias, cast

from pctdiff.errors import refusal
from pctdiff.values.cells import CellError
from pctdiff.values.uniform import are_all, is_uniform
from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.digits import digits, each_as_digits
from pctdiff.xlsx.layers import Layer, as_lists
from pctdiff.xlsx.model import ROW, UNTOUCHED, CellStyle, DateSerial, NewFormula, Patch, SharedFormula, Value
from pctdiff.xlsx.references import letters
from pctdiff.xlsx.strings import NewStrings

_Fills: TypeAlias = Mapping[bytes, list[bytes]]  # by a mark, the digits that it stands for in each row

_ROW = ROW.encode()
_LONGEST_REMEMBERED = 200  # thousands of long notes would fill the memory


class CellWriter:
    """`cell` is the rule. `layers` gives the same bytes for a column, and is several times quicker.

    Rows' numbers come as their digits.
    """

    def __init__(self, prefix: bytes, style_of: Callable[[CellStyle], int], table: NewStrings | None) -> None:
        """Without `table`, text is written inline, so that an existing table of strings keeps its bytes."""
        self.prefix = prefix
        self._table = table
        self._value_start = b"<%sv>" % prefix
        self._cell_end = b"</%sc>" % prefix
        self._value_end = b"</%sv>%s" % (prefix, self._cell_end)
        self._style_of = cache(style_of)
        # To remember the three pieces of a cell saves 8% where one row in ten has a gap.
        self._start_tag = lru_cache(maxsize=4096)(self._make_start_tag)
        self._formula = lru_cache(maxsize=256)(self._make_formula)
        self._short_content = lru_cache(maxsize=4096, typed=True)(self._make_content)

    def cell(self, column: int, number: bytes, value: Value, style: CellStyle, formula: NewFormula) -> bytes:
        """Returns one cell, or nothing for one that is left alone."""
        if value is UNTOUCHED:
            return b""
        kind, content = self._content(value, bool(formula))
        start = self._start_tag(column, style, kind) + self._formula(formula)
        return start.replace(_ROW, number) + content

    def cells(self, patch: Patch, numbers: list[bytes]) -> list[bytes]:
        """Returns `cell` of each of the patch's rows."""
        layers = as_lists(self.layers(patch, numbers), len(numbers))
        return [b"".join(pieces) for pieces in zip(*layers, strict=True)]

    def layers(self, patch: Patch, numbers: list[bytes]) -> list[Layer]:
        """Returns the patch's cells as layers, in which what all have in common stands once."""
        if _is_uniform(patch):
            return self._uniform_layers(patch, numbers)
        if (usual := _a_number(patch.values)) is not None:
            odd = _unlike(patch, patch.styles[usual])
            if 2 * len(odd) < len(numbers):
                return self._mostly_uniform_layers(patch, numbers, usual, odd)
        cells = zip(numbers, patch.values, patch.styles, patch.each_formula(), strict=True)
        return [[self.cell(patch.column, *cell) for cell in cells]]

    def _uniform_layers(self, patch: Patch, numbers: list[bytes]) -> list[Layer]:
        """Returns the layers of cells of one style and one type."""
        values = patch.values
        is_result = bool(patch.formulas[0])
        kind, _ = self._content(values[0], is_result)
        before, after = self._start_tag(patch.column, patch.styles[0], kind).split(_ROW)
        if type(values[0]) is float:
            formulas = self._formula_layers(after, patch, self._value_start, numbers)
            return [before, numbers, *formulas, each_as_digits(values), self._value_end]
        # In order, so that new strings get the same numbers in every run.
        contents = {text: self._content(text, is_result)[1] for text in dict.fromkeys(values)}
        formulas = self._formula_layers(after, patch, b"", numbers)
        return [before, numbers, *formulas, [contents[text] for text in values]]

    def _mostly_uniform_layers(
        self, patch: Patch, numbers: list[bytes], usual: int, odd: list[int]
    ) -> list[Layer]:
        """Returns the layers of numbers with a few `odd` cells, which start as copies of the `usual` one."""
        uniform = replace(
            patch, values=list(patch.values), styles=[patch.styles[usual]], formulas=list(patch.formulas)
        )
        for position in odd:
            uniform.set(position, patch.values[usual], patch.formulas[usual])
        first, *others = as_lists(self._uniform_layers(uniform, numbers), len(numbers))
        for position in odd:
            content = patch.values[position], patch.styles[position], patch.formula_at(position)
            first[position] = self.cell(patch.column, numbers[position], *content)
            for layer in others:
                layer[position] = b""
        return [first, *others]

    def _formula_layers(self, before: bytes, patch: Patch, after: bytes, numbers: list[bytes]) -> list[Layer]:
        """Returns the formulas together with what stands on either side, since each layer costs time."""
        formulas = patch.formulas
        fills = {mark.encode(): rows for mark, rows in patch.other_rows.items()} | {_ROW: numbers}
        if is_uniform(formulas):
            return _with_gaps_filled(before + self._formula(formulas[0]) + after, fills)
        if are_all(str, formulas) and all(formulas):  # these may differ in every row
            texts = _with_numbers(markup.escape_each(cast(list[str], formulas)), fills)
            return [b"%s<%sf>" % (before, self.prefix), texts, b"</%sf>%s" % (self.prefix, after)]
        elements = {formula: before + self._formula(formula) + after for formula in set(formulas)}
        return [_with_numbers([elements[formula] for formula in formulas], fills)]

    def _make_start_tag(self, column: int, style: CellStyle, kind: bytes) -> bytes:
        tag = b'<%sc r="%s%s"' % (self.prefix, letters(column).encode(), _ROW)
        if index := self._style_of(style):
            tag += b' s="%d"' % index
        if kind:
            tag += b' t="%s"' % kind
        return tag + b">"

    def _make_formula(self, formula: NewFormula) -> bytes:
        if not formula:
            return b""
        attributes = b""
        if isinstance(formula, SharedFormula):
            area = b' ref="%s"' % formula.area.encode() if formula.area else b""
            attributes = b' t="shared"%s si="%d"' % (area, formula.number)
        text = formula if isinstance(formula, str) else formula.text
        if not text:
            return b"<%sf%s/>" % (self.prefix, attributes)
        return b"<%sf%s>%s</%sf>" % (self.prefix, attributes, markup.escape(text), self.prefix)

    def _content(self, value: Value, is_result: bool) -> tuple[bytes, bytes]:
        """Returns a cell's type, and its XML from the value on. `is_result` says that it has a formula."""
        if type(value) is float:
            return b"", self._value(digits(value))
        if type(value) is str and len(value) > _LONGEST_REMEMBERED:
            _check_length(value)
            return self._make_content(value, is_result)
        return self._short_content(value, is_result)

    def _make_content(self, value: Value, is_result: bool) -> tuple[bytes, bytes]:
        if isinstance(value, str):
            return self._text_content(value, is_result)
        if isinstance(value, bool):
            return b"b", self._value(b"%d" % value)
        if isinstance(value, CellError):
            return b"e", self._value(_escaped(value.code))
        if isinstance(value, DateSerial):
            return b"", self._value(digits(value.serial))
        if isinstance(value, float):
            return b"", self._value(digits(value))
        return b"", self._cell_end

    def _text_content(self, text: str, is_result: bool) -> tuple[bytes, bytes]:
        if is_result:
            return b"str", self._value(_escaped(text))
        if self._table:
            return b"s", self._value(b"%d" % self._table.index(text))
        inline = b'<%st xml:space="preserve">%s</%st>' % (self.prefix, _escaped(text), self.prefix)
        return b"inlineStr", b"<%sis>%s</%sis>%s" % (self.prefix, inline, self.prefix, self._cell_end)

    def _value(self, stored: bytes) -> bytes:
        return self._value_start + stored + self._value_end


WriterFor: TypeAlias = Callable[[bytes], CellWriter]  # by the prefix of the tags


def _is_uniform(patch: Patch) -> bool:
    """Tells whether the cells have one style, and are all numbers, all texts, or all texts of formulas."""
    if not is_uniform(patch.styles):
        return False
    if type(patch.values[0]) is str:
        return are_all(str, patch.values) and (all(patch.formulas) or not any(patch.formulas))
    return are_all(float, patch.values)


def _a_number(values: list[Value]) -> int | None:
    """Returns the position of a number from the middle on, which is clear of any header."""
    positions = range(len(values) // 2, len(values))
    return next((position for position in positions if type(values[position]) is float), None)


def _unlike(patch: Patch, style: CellStyle) -> list[int]:
    """Returns the positions of the cells that are not numbers of that style."""
    odd = [position for position, value in enumerate(patch.values) if type(value) is not float]
    if patch.styles.count(style) == len(patch.styles):
        return odd
    return sorted({*odd, *(position for position, own in enumerate(patch.styles) if own != style)})


def _with_gaps_filled(piece: bytes, fills: _Fills) -> list[Layer]:
    """Returns the layers of a piece that is the same in all rows but for the numbers at its marks."""
    parts = re.split(b"(%s)" % b"|".join(map(re.escape, fills)), piece)
    return [fills.get(part, part) for part in parts]


def _with_numbers(pieces: list[bytes], fills: _Fills) -> list[bytes]:
    """Returns the pieces, each with its row's numbers at the marks."""
    joined = b"".join(pieces)
    for mark, numbers in fills.items():
        if mark in joined:
            pieces = [piece.replace(mark, number) for piece, number in zip(pieces, numbers, strict=True)]
    return pieces


def _check_length(text: str) -> None:
    if markup.stored_length(text) > size_caps.CELL_LENGTH:
        limit = f"the {size_caps.CELL_LENGTH:,} characters that fit in a cell"
        raise refusal(
            "too-large", f"the text that starts {text[:20]!r} has more than {limit}.", "Shorten it."
        )


def _escaped(text: str) -> bytes:
    return markup.escape(markup.encode_text(text))
