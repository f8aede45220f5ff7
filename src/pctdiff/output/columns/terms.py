"""A term is how a formula names a cell. That of an odd cell gives way as soon as the cell is edited."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.odd_rows import is_like_zero
from pctdiff.comparing.operands import SameRow
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import Reading, State
from pctdiff.comparing.surroundings import Qualifier
from pctdiff.functions import formulas
from pctdiff.pass_rule.interface import all_of
from pctdiff.values import units
from pctdiff.values.cells import CellError
from pctdiff.xlsx.model import ROW, UNCACHED, DateSerial, Value
from pctdiff.xlsx.references import letters

NO_NUMBER = '"?"'  # text that no spreadsheet converts, unlike 1/2 or $90
PARTNER = "\3"  # stands for the number of the row that a row is compared with
ABOVE = "\4"  # and for that of the data row above it
LONGEST_CONVERTIBLE = 120


class Term(NamedTuple):
    guard: str  # the cell as the test that it holds a value sees it
    value: str  # the cell as the arithmetic sees it
    mark: str = ""  # true while it holds a text that stands for no value, such as n/a

    @property
    def argument(self) -> str:
        """Returns one form for both uses."""
        return self.guard if self.guard.startswith("IF(") else self.value


def reference(column: int) -> str:
    return letters(column) + ROW


def unchanged_test(place: str, cell: Value) -> str:
    """Returns a test that is true while a cell is as it is now."""
    if isinstance(cell, bool):
        return f"ISLOGICAL({place})"
    if isinstance(cell, CellError):
        return f"ISERROR({place})"
    if isinstance(cell, DateSerial):
        cell = cell.serial
    if isinstance(cell, float):
        return f"{place}={formulas.number(cell)}"
    text = str(cell or "")
    if len(text) <= LONGEST_CONVERTIBLE:
        return f"{place}={formulas.text(text)}"
    # Formulas have a length limit. A long text that is a number is only padded.
    tidy = " ".join(filter(None, text.split(" ")))
    return f"TRIM({place})={formulas.text(tidy)}" if len(tidy) <= LONGEST_CONVERTIBLE else f"ISTEXT({place})"


def swapped(place: str, cell: Value, literal: str, otherwise: str = "") -> str:
    """Returns a term that is free of the reader's locale while the cell stays as it is, and live after."""
    return f"IF({unchanged_test(place, cell)},{literal},{otherwise or place})"


class Terms:
    """These are the terms of one comparison's operands."""

    def __init__(self, plan: ComparisonPlan) -> None:
        self._plan = plan
        self._counts = plan.settings.counts_numbers
        self.places = [self.place(index, column) for index, column in enumerate(plan.columns)]
        self.fills_zeros = plan.settings.missing == "zero"
        usual = [Term(live, live) for live in self._live_cells([Term(place, place) for place in self.places])]
        if plan.header_clash:  # also in the rows that a table gains
            usual[-1] = self._hidden(usual[-1], all_of(self._header_tests()), NO_NUMBER)
        self.usual = tuple(usual)

    def place(self, operand: int, column: int) -> str:
        """Returns the reference to a column's cell in the row that serves an operand."""
        is_own_row = isinstance(self._plan.surroundings[operand].row_map, SameRow)
        return letters(column) + (ROW if is_own_row else PARTNER)

    def of_numbers(self, values: Sequence[str]) -> tuple[Term, ...]:
        """Returns the terms of a row whose cells stand for these numbers."""
        return tuple(map(Term, values if self._counts else self.places, values))

    def of_row(self, inputs: Inputs, offset: int) -> tuple[Term, ...]:
        operands = range(len(self.places))
        readings = inputs.readings.get(offset)
        if readings is None:
            readings = [Reading(State.NUMBER, numbers[offset]) for numbers in inputs.numbers]
        terms = [self._term(inputs, offset, index, self.places[index], readings) for index in operands]
        if self.fills_zeros:
            live = self._live_cells(terms, inputs.cells(offset))
            terms = [self._term(inputs, offset, index, live[index], readings) for index in operands]
        if offset in inputs.clashes:
            # A term with a mark is not counted, so hiding that one would not keep the others apart.
            last = max((index for index, term in enumerate(terms) if not term.mark), default=-1)
            terms[last] = self._hidden(terms[last], self._clash_test(inputs, offset), NO_NUMBER)
        return tuple(terms)

    def no_result_test(self, inputs: Inputs, offset: int) -> str:
        """Returns a test that is true while what leaves a row without a result is still there."""
        tests = []
        if offset in inputs.clashes:
            tests.append(self._clash_test(inputs, offset))
        for index, (cells, qualifiers) in enumerate(zip(inputs.others, inputs.qualifiers, strict=True)):
            if offset in qualifiers:
                tests.append(self._qualifier_test(index, qualifiers[offset]))
            elif offset not in cells:
                tests.append(f"ISNUMBER({self.places[index]})")
            elif cells[offset] is not UNCACHED:
                tests.append(unchanged_test(self.places[index], cells[offset]))
        return all_of(tests)

    def converts(self, cell: Value) -> bool:
        """Returns whether these formulas read a text as the same number in every spreadsheet."""
        if self._counts or self.fills_zeros:
            return False
        if not (isinstance(cell, str) and cell.isdigit() and cell.isascii()):
            return False
        return len(cell) < 16 and int(cell) != 0  # to a spreadsheet, the text 0 is not equal to the number

    def _qualifier_test(self, operand: int, qualifier: Qualifier) -> str:
        place = self.place(operand, qualifier.column)
        if isinstance(qualifier.cell, bool):
            return f"{place}={str(qualifier.cell).upper()}"
        return unchanged_test(place, qualifier.cell)

    def _live_cells(self, terms: Sequence[Term], cells: Sequence[Value] = ()) -> list[str]:
        """Returns how each operand is read once it is edited. A blank may then be 0 beside a number."""
        if not self.fills_zeros:
            return self.places
        live = []
        for index, (place, cell) in enumerate(zip_longest(self.places, cells)):
            partners = ",".join(term.argument for other, term in enumerate(terms) if other != index)
            tests = [unchanged_test(place, None)]
            if cell and is_like_zero(cell):
                tests.append(unchanged_test(place, cell))
            term = place
            for test in tests:
                term = f"IF(AND({test},COUNT({partners})),0,{term})"
            live.append(term)
        return live

    def _term(
        self, inputs: Inputs, offset: int, operand: int, live: str, readings: Sequence[Reading]
    ) -> Term:
        """Returns an operand's term, which falls back on `live` when the cell is edited."""
        place = self.places[operand]
        reading = readings[operand]
        cell = inputs.others[operand].get(offset, UNCACHED)  # a number is live, as a formula's result is
        qualifier = inputs.qualifiers[operand].get(offset)
        if reading.is_stand_in:
            test = self._qualifier_test(operand, qualifier) if qualifier else unchanged_test(place, cell)
            value = f"IF({test},{formulas.number(reading.number)},{live})"
            return Term(value, value)
        if reading.state is State.NUMBER and is_like_zero(cell):
            return Term(live, live)
        if reading.state is State.NUMBER and cell is not UNCACHED:
            if self.converts(cell) and not reading.substituted:
                return Term(live, live)
            value = swapped(place, cell, formulas.number(reading.number), live)
            return Term(value if self._counts or self.fills_zeros else place, value)
        if qualifier:
            term = self._qualified(place, live, self._qualifier_test(operand, qualifier), reading)
            is_rejected_blank = cell is None and not reading.is_missing  # which must not pass for a blank
            return term._replace(guard=term.value) if is_rejected_blank and not self._counts else term
        return self._no_number(place, Term(live, live), cell, reading)

    def _qualified(self, place: str, live: str, test: str, reading: Reading) -> Term:
        if not reading.may_be_number:
            return self._hidden(Term(live, live), test, '""' if reading.is_missing else NO_NUMBER)
        if self._plan.settings.nondetect == "half":
            half = f"IF({test},{place}/2,{live})"
            return Term(half if self.fills_zeros else live, half)
        return Term(live, live)

    def _no_number(self, place: str, term: Term, cell: Value, reading: Reading) -> Term:
        """Returns the term of any other cell, which hides it where a formula would take it for a number."""
        is_left_out = self._plan.settings.shape.leaves_out_blanks and reading.state is State.BLANK
        if is_left_out and isinstance(cell, str):
            return term._replace(mark=unchanged_test(place, cell))
        is_disguised = isinstance(cell, bool | DateSerial)
        if not self._counts and isinstance(cell, str) and cell:
            is_disguised = reading.is_missing or _may_convert(cell)
        if is_disguised:
            return self._hidden(term, unchanged_test(place, cell), '""' if reading.is_missing else NO_NUMBER)
        return term

    def _hidden(self, term: Term, test: str, literal: str) -> Term:
        if self._counts or literal != NO_NUMBER:
            return term._replace(guard=f"IF({test},{literal},{term.guard})")
        return term._replace(value=f"IF({test},{literal},{term.value})")

    def _clash_test(self, inputs: Inputs, offset: int) -> str:
        """Returns a test that is true while a row's stated units differ."""
        if self._plan.header_clash:
            return all_of(self._header_tests())
        tests = []
        unit_cells = []
        for index, around in enumerate(self._plan.surroundings):
            cells = {
                column: around.cells[column][inputs.rows[offset]] for column in around.companions.unit_columns
            }
            texts = {column: cell for column, cell in cells.items() if isinstance(cell, str)}
            texts = {column: text for column, text in texts.items() if units.stated(text) != units.BARE}
            tests += [unchanged_test(self.place(index, column), text) for column, text in texts.items()]
            if len(cells) == len(texts) == 1:
                unit_cells += [self.place(index, column) for column in texts]
            elif not texts and inputs.stated[index][offset].unit == around.header.unit != units.BARE:
                tests += self._header_tests(around.column)
        if len(unit_cells) == len(self.places) == 2:
            return f"NOT(EXACT({','.join(unit_cells)}))"
        return all_of(tests) if tests else f"ISNUMBER({self.places[-1]})"  # no formula can see a format

    def _header_tests(self, only_column: int | None = None) -> list[str]:
        """Returns tests that the headers which state a unit are unchanged."""
        tests = []
        for around in self._plan.surroundings:
            _, row, column = around.header
            if row and only_column in (None, around.column):
                header = self._plan.target.top_rows[row][column].value
                tests.append(unchanged_test(f"${letters(column)}${row}", header))
        return tests


def _may_convert(text: str) -> bool:
    text = text.strip().lower()
    return text in ("true", "false") or (len(text) < LONGEST_CONVERTIBLE and any(map(str.isdigit, text)))
