"""New cells as XML."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from operator import is_not, ne, or_
from typing import TypeAlias, cast

from pctdiff.values.cells import CellError
from pctdiff.xlsx import markup
from pctdiff.xlsx.digits import digits
from pctdiff.xlsx.model import ROW, UNTOUCHED, CellStyle, DateSerial, NewFormula, Patch, SharedFormula, Value
from pctdiff.xlsx.references import letters
from pctdiff.xlsx.strings import NewStrings

_ROW = ROW.encode()
_LONGEST_REMEMBERED = 200  # thousands of long notes would fill the memory
Layer: TypeAlias = bytes | list[bytes]  # a piece of each row: the same for all, or one for each


def each_as_digits(numbers: Sequence[object]) -> list[bytes]:
    return digits(numbers)[1:-1].split(b",")


def fused(layers: Iterable[Layer]) -> list[Layer]:
    """With neighbours that are the same for all rows made one."""
    found: list[Layer] = []
    for layer in layers:
        if found and isinstance(found[-1], bytes) and isinstance(layer, bytes):
            found[-1] += layer
        else:
            found.append(layer)
    return found


def woven(layers: Sequence[Layer], size: int) -> bytes:
    """All rows, each made of its piece of each layer."""
    *layers, last = fused(layers)
    if size and layers and isinstance(first := layers[0], bytes) and isinstance(last, bytes):
        pieces = _in_turns([last + first, *layers[1:]], size)  # one piece ends a row and opens the next
        pieces[0] = first
        pieces.append(last)
        return b"".join(pieces)
    return b"".join(_in_turns([*layers, last], size))


def _in_turns(layers: Sequence[Layer], size: int) -> list[bytes]:
    pieces = [layer if isinstance(layer, bytes) else b"" for layer in layers] * size
    for offset, layer in enumerate(layers):
        if not isinstance(layer, bytes):
            pieces[offset :: len(layers)] = layer
    return pieces


class CellWriter:
    def __init__(self, prefix: bytes, style_of: Callable[[CellStyle], int], table: NewStrings | None) -> None:
        """Without `table`, text is written inline, so that an existing table of strings keeps its bytes."""
        self.prefix, self._shared = prefix, table
        self._style_of = lru_cache(maxsize=None)(style_of)
        self._c, self._f, self._v, self._is, self._t = (
            prefix + tag for tag in (b"c", b"f", b"v", b"is", b"t")
        )
        self._value_end = b"</%s></%s>" % (self._v, self._c)
        self._start = lru_cache(maxsize=4096)(self._start_tag)
        self._formula = lru_cache(maxsize=256)(self._formula_element)
        self._remembered = lru_cache(maxsize=4096, typed=True)(self._typed_content)

    def render(self, patch: Patch, numbers: Sequence[bytes]) -> list[list[bytes]]:
        """Lists whose items, joined across, give each row's cell. A cell left alone is empty."""
        return [[x] * len(numbers) if isinstance(x, bytes) else x for x in self.layers(patch, numbers)]

    def layers(self, patch: Patch, numbers: Sequence[bytes]) -> list[Layer]:
        """As `render`, with what all rows have in common given once."""
        kinds, style = set(map(type, patch.values)), patch.styles[0]
        if patch.styles.count(style) == len(numbers) and kinds in ({float}, {str}):
            if kinds == {float} or all(patch.formulas) or not any(patch.formulas):
                return self._alike(patch, numbers)
        elif usual := _usual_cell(patch, kinds):
            return self._mostly_alike(patch, numbers, *usual)
        cells = zip(numbers, patch.values, patch.styles, patch.formulas, strict=True)
        return [[self.cell(patch.column, *cell) for cell in cells]]

    def cell(self, column: int, number: bytes, value: Value, style: CellStyle, formula: NewFormula) -> bytes:
        if value is UNTOUCHED:
            return b""
        if type(value) is float:
            kind, content = b"", b"<%s>%s%s" % (self._v, digits(value), self._value_end)
        else:
            kind, content = self._content(value, bool(formula))
        return (self._start(column, style, kind) + self._formula(formula)).replace(_ROW, number) + content

    def _alike(self, patch: Patch, numbers: Sequence[bytes]) -> list[Layer]:
        """Cells of one style and one type."""
        values, is_result = patch.values, bool(patch.formulas[0])
        kind = b"" if type(values[0]) is float else self._content(values[0], is_result)[0]
        before, after = self._start(patch.column, patch.styles[0], kind).split(_ROW)
        value_start = b"<%s>" % self._v if type(values[0]) is float else b""
        start: list[Layer] = [
            before,
            list(numbers),
            *self._formulas(after, patch.formulas, value_start, numbers),
        ]
        if value_start:
            return [*start, each_as_digits(values), self._value_end]
        # In order, so that new strings get the same numbers in every run.
        contents = {text: self._content(text, is_result)[1] for text in dict.fromkeys(values)}
        return [*start, list(map(contents.__getitem__, values))]

    def _mostly_alike(
        self, patch: Patch, numbers: Sequence[bytes], usual: int, odd: list[int]
    ) -> list[Layer]:
        """The odd cells are rendered as copies of the usual one, and then put right."""
        even = Patch(patch.column, [*patch.values], [patch.styles[usual]], [*patch.formulas])
        for offset in odd:
            even.set(offset, patch.values[usual], patch.formulas[usual])
        layers = [
            [x] * len(numbers) if isinstance(x, bytes) else x for x in fused(self._alike(even, numbers))
        ]
        for layer in layers[1:]:
            for offset in odd:
                layer[offset] = b""
        for x in odd:
            layers[0][x] = self.cell(
                patch.column, numbers[x], patch.values[x], patch.styles[x], patch.formulas[x]
            )
        return [*layers]

    def _formulas(
        self, before: bytes, formulas: list[NewFormula], after: bytes, numbers: Sequence[bytes]
    ) -> list[Layer]:
        """With what stands on either side, since each layer costs time."""
        if formulas.count(formulas[0]) == len(formulas):
            pieces = (before + self._formula(formulas[0]) + after).split(_ROW)
            return [pieces[0] if len(pieces) == 1 else list(map(bytes.join, numbers, repeat(pieces)))]
        if set(map(type, formulas)) != {str} or not all(formulas):
            known = {formula: before + self._formula(formula) + after for formula in set(formulas)}
            elements = list(map(known.__getitem__, formulas))
            has_rows = any(_ROW in element for element in known.values())
            return [list(map(bytes.replace, elements, repeat(_ROW), numbers)) if has_rows else elements]
        texts = markup.escape_each(plain := cast(list[str], formulas))
        if ROW in "".join(plain):
            texts = list(map(bytes.replace, texts, repeat(_ROW), numbers))
        return [b"%s<%s>" % (before, self._f), texts, b"</%s>%s" % (self._f, after)]

    def _start_tag(self, column: int, style: CellStyle, kind: bytes) -> bytes:
        index = self._style_of(style)
        start = b'<%s r="%s%s"' % (self._c, letters(column).encode(), _ROW)
        return start + (b' s="%d"' % index if index else b"") + (b' t="%s">' % kind if kind else b">")

    def _formula_element(self, formula: NewFormula) -> bytes:
        if not formula:
            return b""
        text, attributes = formula if isinstance(formula, str) else formula.text, b""
        if isinstance(formula, SharedFormula):
            area = b' ref="%s"' % formula.area.encode() if formula.area else b""
            attributes = b' t="shared"%s si="%d"' % (area, formula.number)
        if not text:
            return b"<%s%s/>" % (self._f, attributes)
        return b"<%s%s>%s</%s>" % (self._f, attributes, markup.escape(text), self._f)

    def _content(self, value: Value, is_result: bool) -> tuple[bytes, bytes]:
        is_long = type(value) is str and len(value) > _LONGEST_REMEMBERED
        return (self._typed_content if is_long else self._remembered)(value, is_result)

    def _typed_content(self, value: Value, is_result: bool) -> tuple[bytes, bytes]:
        if isinstance(value, str) and self._shared and not is_result:
            kind, stored = b"s", b"%d" % self._shared.index(value)
        elif isinstance(value, str):
            kind, stored = b"str", markup.escape(markup.encode_text(value))
            if not is_result:
                text = b'<%s xml:space="preserve">%s</%s>' % (self._t, stored, self._t)
                return b"inlineStr", b"<%s>%s</%s></%s>" % (self._is, text, self._is, self._c)
        elif isinstance(value, bool):
            kind, stored = b"b", b"%d" % value
        elif isinstance(value, CellError):
            kind, stored = b"e", markup.escape(markup.encode_text(value.code))
        elif isinstance(value, float | DateSerial):
            kind, stored = b"", digits(value.serial if isinstance(value, DateSerial) else value)
        else:
            return b"", b"</%s>" % self._c
        return kind, b"<%s>%s%s" % (self._v, stored, self._value_end)


def _usual_cell(patch: Patch, kinds: set[type]) -> tuple[int, list[int]] | None:
    """Where most cells are numbers of one style: the offset of one of them, and those of all the others."""
    if float not in kinds:
        return None
    types, size = list(map(type, patch.values)), len(patch.values)
    usual = types.index(float, size // 2 if float in types[size // 2 :] else 0)
    is_odd: Iterable[bool] = map(is_not, types, repeat(float))
    if patch.styles.count(patch.styles[usual]) < size:
        is_odd = map(or_, is_odd, map(ne, patch.styles, repeat(patch.styles[usual])))
    odd = list(compress(count(), is_odd))
    return (usual, odd) if 2 * len(odd) < size else None


WriterFor = Callable[[bytes], CellWriter]  # by the prefix of the tags
