"""Spells the formulas of rows whose bare numbers are stored as text. Whole exports are so, hence in bulk."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

from pctdiff.comparing.inputs import Inputs
from pctdiff.functions import formulas
from pctdiff.output.columns.terms import LONGEST_CONVERTIBLE, Term, Terms, swapped
from pctdiff.xlsx.digits import digits, each_as_text
from pctdiff.xlsx.model import ROW

_OPEN, _CLOSE = "\1", "\2"  # no formula holds a control character, so these can mark gaps in one
_GAP = re.compile(f"({_OPEN}[0-9]+{_CLOSE}|{ROW})")
_NEEDS_NO_ESCAPE = re.compile("[-+0-9., ]*")


class TextNumbers:
    """A formula is spelt once from `terms`, which leave a gap for each operand. Each row then fills those."""

    def __init__(self, terms: Terms, inputs: Inputs, row_numbers: Sequence[int]) -> None:
        texts = [_unconverted_texts(terms, inputs, index) for index in range(len(terms.places))]
        self.offsets = sorted(set[int]().union(*texts))
        gaps = [f"{_OPEN}{index}{_CLOSE}" for index in range(len(texts))]
        self.terms: Sequence[Term] = terms.of_numbers(gaps)
        self._fills: dict[str, Sequence[str]] = {}
        if not self.offsets:
            return
        numbers = list(row_numbers[inputs.rows.start : inputs.rows.stop])
        self._fills[ROW] = rows = each_as_text([numbers[offset] for offset in self.offsets])
        for gap, place, cells, values in zip(gaps, terms.places, texts, inputs.numbers, strict=True):
            self._fills[gap] = _swapped_each(
                [place.replace(ROW, row) for row in rows],
                [cells.get(offset) for offset in self.offsets],
                literals([values[offset] for offset in self.offsets]),
            )

    def formulas(self, pattern: str) -> Iterable[tuple[int, str]]:
        """Returns each row's offset with its formula, from one that was spelt with `terms`."""
        return zip(self.offsets, _filled(pattern, self._fills, len(self.offsets)), strict=True)


def _filled(pattern: str, fills: Mapping[str, Sequence[str]], size: int) -> Iterable[str]:
    """Returns a formula for each row, with that row's texts in the pattern's gaps."""
    pieces = (fills.get(piece) or repeat(piece, size) for piece in _GAP.split(pattern))
    return map("".join, zip(*pieces, strict=True))


def literals(numbers: list[float]) -> Iterable[str]:
    """Returns `formulas.number` of each. That takes one call, unless one needs an exponent."""
    listed = digits(numbers)[1:-1].decode() + ","
    if not numbers or "e" in listed or "0.0000" in listed:
        return map(formulas.number, numbers)
    return listed.replace(".0,", ",").split(",")[:-1]


def _unconverted_texts(terms: Terms, inputs: Inputs, operand: int) -> dict[int, str]:
    """Returns an operand's texts that a formula cannot be left to convert, outside the odd rows."""
    return {
        offset: cell
        for offset, cell in inputs.others[operand].items()
        if isinstance(cell, str)
        and offset not in inputs.readings
        and not (cell.isdigit() and terms.converts(cell))
    }


def _swapped_each(places: list[str], texts: list[str | None], numbers: Iterable[str]) -> list[str]:
    """Returns `swapped` of each. A cell with no text stands for itself."""
    cells = zip(places, texts, numbers, strict=True)
    given = list(filter(None, texts))
    if _NEEDS_NO_ESCAPE.fullmatch("".join(given)) and max(map(len, given), default=0) <= LONGEST_CONVERTIBLE:
        return [at if text is None else f'IF({at}="{text}",{number},{at})' for at, text, number in cells]
    return [at if text is None else swapped(at, text, number) for at, text, number in cells]
