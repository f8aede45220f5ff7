"""Notes, during the scan, what a column that may be ours holds."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pctdiff.output.ownership.fingerprints import columns_read, fingerprint
from pctdiff.regions.packed import SmallNumbers, extended
from pctdiff.regions.series import Series
from pctdiff.xlsx.model import UNCACHED, ColumnCells, Formula, RowBatch
from pctdiff.xlsx.quick_batch import QuickBatch

NOTHING, CONSTANT, FIRST_FORM = range(3)  # what `WatchedColumn.contents` has for a cell
_REMEMBERED_FORMULAS = 10_000
_ROW_NUMBER = re.compile(r"(?<=[A-Z])[0-9]+")
_TYPED_NUMBER = re.compile(r'IF\(([A-Z]{1,3}\0)="[-0-9.,]+",-?[0-9.]+,\1\)')


class Form(NamedTuple):
    """A form is what tells whether a formula is ours. Many rows have the same."""

    fingerprint: str | None  # None for a shared formula whose text is gone, with the cell that held it
    reads: frozenset[int] | None  # None if it has lost a reference
    is_shared: bool
    is_wide: bool


class WatchedColumn:
    """A watched column keeps its values, and the form of each of its formulas."""

    def __init__(self, column: int) -> None:
        self.column = column
        self.cells = Series()
        self.forms: dict[Form, int] = {}  # numbered from FIRST_FORM on
        self.examples: dict[Form, str] = {}  # the shortest formula that was seen of each form
        self.contents: SmallNumbers = bytearray()  # for each position, NOTHING, CONSTANT or a form's number
        self._numbers_by_text: dict[tuple[str, bool, bool], int] = {}

    def observe(self, batch: RowBatch, start: int, columns: Mapping[int, ColumnCells]) -> None:
        """Takes in the column's cells in the next batch of rows."""
        if isinstance(batch, QuickBatch) and (shared := batch.shared_by_all(self.column)):
            size = len(batch.row_numbers)
            self.cells.extend([UNCACHED] * size)  # only constants are told by their values
            self.contents = extended(self.contents, [self._form_number(shared, batch.row_numbers[0])] * size)
            return
        cells = batch.column(self.column)
        self.cells.extend(cells.values)
        if len(self._numbers_by_text) > _REMEMBERED_FORMULAS:
            self._numbers_by_text.clear()
        contents = [NOTHING if value is None else CONSTANT for value in cells.values]
        previous = None
        number = NOTHING
        for offset, formula in cells.formulas.items():
            if formula is not previous:  # the cells of a shared formula have one object
                number = self._form_number(formula, batch.row_numbers[offset])
                previous = formula
            contents[offset] = number
        self.contents = extended(self.contents, contents)

    def _form_number(self, formula: Formula, row: int) -> int:
        """Returns the number of a formula's form.

        A fingerprint is slow to take, so formulas that must share one are first told by their text.
        """
        text = formula.text if formula.shared else formula.text.replace(str(row), "\0")
        key = text, formula.shared, formula.wide
        if key not in self._numbers_by_text:  # it may read another row, or a number stored as text
            key = _TYPED_NUMBER.sub(r"\1", _ROW_NUMBER.sub("\0", text)), formula.shared, formula.wide
        if key not in self._numbers_by_text:
            form = _form_of(formula)
            self._numbers_by_text[key] = self.forms.setdefault(form, FIRST_FORM + len(self.forms))
            self.examples[form] = min(self.examples.get(form, formula.text), formula.text, key=len)
        return self._numbers_by_text[key]


def _form_of(formula: Formula) -> Form:
    has_lost_text = formula.shared and not formula.text
    return Form(
        fingerprint=None if has_lost_text else fingerprint(formula.text),
        reads=None if "#REF!" in formula.text else frozenset(columns_read(formula.text)),
        is_shared=formula.shared,
        is_wide=formula.wide,
    )
