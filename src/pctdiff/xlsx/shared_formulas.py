"""One text for many cells, which is how Excel saves a filled column.

    <c r="D2"><f t="shared" ref="D2:D9" si="0">B2-C2</f></c>     holds the text
    <c r="D3"><f t="shared" si="0"/></c>                         means B3-C3

A cell within `ref` may have a formula of its own.
"""

import re
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from itertools import count

from pctdiff.xlsx import markup
from pctdiff.xlsx.decoding import SharedText
from pctdiff.xlsx.model import ROW, UNTOUCHED, FilledDown, Patch, SharedFormula
from pctdiff.xlsx.parsed_rows import ParsedRow
from pctdiff.xlsx.references import letters

_INDEX = re.compile(rb' si="([^"]*)"')


class Sharing:
    """Gives each `FilledDown` a number that the sheet does not use, and its text to its first cell."""

    def __init__(self, taken: Container[int]) -> None:
        self._free = (index for index in count() if index not in taken)
        self._known: dict[FilledDown, SharedFormula] = {}

    def share(self, patch: Patch) -> Patch:
        first, size = patch.formulas[0], len(patch.formulas)
        if isinstance(first, FilledDown) and first in self._known and patch.formulas.count(first) == size:
            patch.formulas = [self._known[first]] * size
            return patch
        for filled in dict.fromkeys([x for x in patch.formulas if type(x) is FilledDown]):
            offset, is_new = patch.formulas.index(filled), filled not in self._known
            if is_new:
                self._known[filled] = SharedFormula(next(self._free))
            shared = self._known[filled]
            patch.formulas = [shared if x is filled else x for x in patch.formulas]
            if is_new:
                name = letters(patch.column)
                area = f"{name}{ROW}:{name}{filled.last_row}"
                patch.formulas[offset] = SharedFormula(shared.number, area, filled.text)
        return patch


class LostTexts:
    """Where the cell that holds a shared text is replaced, those that stay get formulas of their own."""

    def __init__(self, existing: Mapping[str | None, SharedText]) -> None:
        self._ahead = sorted(existing.items(), key=lambda item: item[1].row, reverse=True)
        self._lost: dict[str | None, SharedText] = {}

    def note(self, numbers: Sequence[int], patches: Sequence[Patch]) -> None:
        """Takes each batch in turn."""
        values = {patch.column: patch.values for patch in patches}
        while self._ahead and numbers and self._ahead[-1][1].row <= numbers[-1]:
            index, text = self._ahead.pop()
            if text.column in values and values[text.column][numbers.index(text.row)] is not UNTOUCHED:
                self._lost[index] = text

    def may_be_needed(self, data: bytes, patches: Sequence[Patch], is_usual_spelling: bool) -> bool:
        if not self._lost:
            return False
        replaced = {patch.column for patch in patches if UNTOUCHED not in patch.values}
        if replaced.issuperset(text.column for text in self._lost.values()):
            return False
        return not is_usual_spelling or any(x.decode() in self._lost for x in set(_INDEX.findall(data)))

    def spelt_out(self, data: bytes, rows: Sequence[ParsedRow]) -> bytes:
        pieces, done = [], 0
        for row in rows:
            for cell in row.cells:
                attributes = cell.formula_attributes or {}
                text = self._lost.get(attributes.get("si")) if attributes.get("t") == "shared" else None
                if text and not cell.formula_text:
                    name = markup.tag_at(data, cell.formula_start)[1]
                    own = markup.escape(_moved(text, row.number, cell.column))
                    pieces += [data[done : cell.formula_start], b"<%s>%s</%s>" % (name, own, name)]
                    done = cell.formula_end(data)
        return b"".join([*pieces, data[done:]])


def _moved(text: SharedText, row: int, column: int) -> str:
    from openpyxl.formula.tokenizer import TokenizerError  # slow to import, and seldom needed
    from openpyxl.formula.translate import Translator, TranslatorError

    with suppress(TokenizerError, TranslatorError):
        translator = Translator(f"={text.formula.text}", f"{letters(text.column)}{text.row}")
        return str(translator.translate_formula(f"{letters(column)}{row}"))[1:]
    return "#REF!"
