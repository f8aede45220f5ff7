"""One text for many cells, which is how Excel saves a filled column.

    <c r="D2"><f t="shared" ref="D2:D9" si="0">B2-C2</f></c>     holds the text
    <c r="D3"><f t="shared" si="0"/></c>                         means B3-C3

A cell within `ref` may have a formula of its own.
"""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import count

from pctdiff.xlsx import markup
from pctdiff.xlsx.decoding import SharedText
from pctdiff.xlsx.model import ROW, UNTOUCHED, FilledDown, Patch, SharedFormula
from pctdiff.xlsx.parsed_rows import ParsedCell, ParsedRow
from pctdiff.xlsx.references import column_number, letters

# In the usual spelling: the letters of a cell that shares a formula, and that formula's number.
_SHARING_CELL = re.compile(rb' r="([A-Z]++)[0-9]++"[^>]*+><[^>]*? si="([^"]*+)"')


class Sharing:
    """Gives each `FilledDown` a number that the sheet does not use, and its text to its first cell."""

    def __init__(self, taken: Container[int]) -> None:
        self._free_numbers = (number for number in count() if number not in taken)
        self._shared: dict[FilledDown, SharedFormula] = {}

    def share(self, patch: Patch) -> Patch:
        """Returns the patch, with each `FilledDown` in it replaced by what the file stores."""
        first = patch.formulas[0]
        size = len(patch.formulas)
        if isinstance(first, FilledDown) and first in self._shared and patch.formulas.count(first) == size:
            patch.formulas = [self._shared[first]] * size
            return patch
        for filled in dict.fromkeys([formula for formula in patch.formulas if type(formula) is FilledDown]):
            if filled not in self._shared:
                self._begin(filled, patch)
            shared = self._shared[filled]
            patch.formulas = [shared if formula is filled else formula for formula in patch.formulas]
        return patch

    def _begin(self, filled: FilledDown, patch: Patch) -> None:
        """Numbers a formula, and puts its text into the first cell that has it."""
        number = next(self._free_numbers)
        self._shared[filled] = SharedFormula(number)
        name = letters(patch.column)
        area = f"{name}{ROW}:{name}{filled.last_row}"
        patch.formulas[patch.formulas.index(filled)] = SharedFormula(number, area, filled.text)


class LostTexts:
    """Where the cell that holds a shared text is replaced, those that stay get formulas of their own."""

    def __init__(self, existing: Mapping[str | None, SharedText]) -> None:
        self._ahead = sorted(existing.items(), key=lambda item: item[1].row, reverse=True)
        self._lost: dict[str | None, SharedText] = {}

    def note(self, row_numbers: Sequence[int], patches: Sequence[Patch]) -> None:
        """Notes the texts that these patches replace. It takes each batch in turn."""
        while self._ahead and row_numbers and self._ahead[-1][1].row <= row_numbers[-1]:
            number, text = self._ahead.pop()
            if _is_replaced(patches, row_numbers.index(text.row), text.column):
                self._lost[number] = text

    def may_be_needed(self, patches: Sequence[Patch]) -> bool:
        """Tells whether these patches leave any cell in the column of a lost text."""
        columns = {text.column for text in self._lost.values()}
        in_those = [patch for patch in patches if patch.column in columns]
        return len(in_those) < len(columns) or any(UNTOUCHED in patch.values for patch in in_those)

    def is_needed_in(self, rows: Sequence[bytes], patches: Sequence[Patch]) -> bool:
        """Tells whether a cell that stays, in rows of the usual spelling, shares a lost text."""
        columns = {text.column for text in self._lost.values()}
        values = [patch.values for patch in patches if patch.column in columns]
        for position, row in enumerate(rows):
            if len(values) == len(columns) and all(column[position] is not UNTOUCHED for column in values):
                continue
            for name, number in _SHARING_CELL.findall(row):
                column = column_number(name.decode())
                if number.decode() in self._lost and not _is_replaced(patches, position, column):
                    return True
        return False

    def spelt_out(self, data: bytes, rows: Sequence[ParsedRow], patches: Sequence[Patch]) -> bytes:
        """Returns the rows, with a formula of its own in each cell that stays and has lost its text."""
        pieces = []
        done = 0
        for position, row in enumerate(rows):
            for cell in row.cells:
                text = self._lost_text(cell)
                if text and not _is_replaced(patches, position, cell.column):
                    tag = markup.tag_at(data, cell.formula_start)[1]
                    formula = markup.escape(_moved(text, row.number, cell.column))
                    pieces += [data[done : cell.formula_start], b"<%s>%s</%s>" % (tag, formula, tag)]
                    done = cell.formula_end(data)
        return b"".join([*pieces, data[done:]])

    def _lost_text(self, cell: ParsedCell) -> SharedText | None:
        attributes = cell.formula_attributes or {}
        if attributes.get("t") != "shared" or cell.formula_text:
            return None
        return self._lost.get(attributes.get("si"))


def _is_replaced(patches: Sequence[Patch], position: int, column: int) -> bool:
    return any(patch.column == column and patch.values[position] is not UNTOUCHED for patch in patches)


def _moved(text: SharedText, row: int, column: int) -> str:
    """Returns the shared formula as it reads in another cell."""
    from openpyxl.formula.tokenizer import TokenizerError  # slow to import, and seldom needed
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        translator = Translator(f"={text.formula.text}", f"{letters(text.column)}{text.row}")
        return str(translator.translate_formula(f"{letters(column)}{row}"))[1:]
    except (TokenizerError, TranslatorError):
        return "#REF!"
