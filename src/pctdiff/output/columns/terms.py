"""How a formula names a cell. An odd cell gets a term that holds for as long as the cell stays as it is."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, repeat, starmap
from typing import NamedTuple, cast

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.operands import SameRow
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import Reading, State
from pctdiff.comparing.surroundings import Qualifier
from pctdiff.functions import formulas
from pctdiff.values import units
from pctdiff.values.cells import CellError
from pctdiff.xlsx.digits import digits, each_as_text
from pctdiff.xlsx.model import ROW, UNCACHED, DateSerial, Value
from pctdiff.xlsx.references import letters

NO_NUMBER = '"?"'  # text that no spreadsheet converts, unlike 1/2 or $90
PARTNER = "\3"  # stands for the number of the row that a row is compared with
_LONGEST_CONVERTIBLE = 120
_NEEDS_NO_ESCAPE = re.compile("[-+0-9., ]*")


class Term(NamedTuple):
    """A cell in a formula: as the test that it holds a value sees it, and as the arithmetic does."""

    guard: str
    value: str
    mark: str = ""  # true while it holds a text that stands for no value, such as n/a

    @property
    def argument(self) -> str:
        """One form for both uses."""
        return self.guard if self.guard.startswith("IF(") else self.value


class Typed(NamedTuple):
    """Some rows, and for each operand what stands for its cell in each."""

    offsets: Sequence[int]
    rows: Sequence[str]  # their numbers
    values: Sequence[Sequence[str]]

    def at(self, offset: int) -> list[str] | None:
        index = bisect_left(self.offsets, offset)
        return (
            [column[index] for column in self.values] if offset in self.offsets[index : index + 1] else None
        )


def reference(column: int) -> str:
    return letters(column) + ROW


def holds(place: str, cell: Value) -> str:
    """True while a cell is as it is now."""
    if isinstance(cell, CellError | bool):
        return f"{'ISLOGICAL' if isinstance(cell, bool) else 'ISERROR'}({place})"
    if isinstance(cell, float | DateSerial):
        return f"{place}={formulas.number(cell.serial if isinstance(cell, DateSerial) else cell)}"
    if len(text := str(cell or "")) > _LONGEST_CONVERTIBLE:  # padded, and formulas have a length limit
        tidy = " ".join(filter(None, text.split(" ")))
        is_short = len(tidy) <= _LONGEST_CONVERTIBLE
        return f"TRIM({place})={formulas.text(tidy)}" if is_short else f"ISTEXT({place})"
    return f"{place}={formulas.text(text)}"


def all_of(tests: list[str]) -> str:
    tests = list(dict.fromkeys(tests))
    return tests[0] if len(tests) == 1 else f"AND({','.join(tests)})"


def swapped(place: str, cell: Value, literal: str) -> str:
    """Free of the reader's locale while the cell stays as it is, and live once it is edited."""
    return f"IF({holds(place, cell)},{literal},{place})"


def _literals(numbers: list[float]) -> Iterable[str]:
    """`formulas.number` in bulk, unless one needs an exponent."""
    listed = digits(numbers)[1:-1].decode() + ","
    if not numbers or "e" in listed or "0.0000" in listed:
        return map(formulas.number, numbers)
    return listed.replace(".0,", ",").split(",")[:-1]


def _swapped_each(places: list[str], texts: list[str | None], literals: Iterable[str]) -> list[str]:
    """`swapped` in bulk. A cell with no text stands for itself."""
    rows, given = zip(places, texts, literals, strict=True), list(filter(None, texts))
    if _NEEDS_NO_ESCAPE.fullmatch("".join(given)) and max(map(len, given), default=0) <= _LONGEST_CONVERTIBLE:
        return [place if text is None else f'IF({place}="{text}",{x},{place})' for place, text, x in rows]
    return [place if text is None else swapped(place, text, x) for place, text, x in rows]


class Terms:
    """Beside a note, formulas count numbers. Without one they look for blanks, and text gives #VALUE!."""

    def __init__(self, plan: ComparisonPlan) -> None:
        self._plan, self._counts = plan, plan.settings.has_note or plan.settings.is_several
        self.cells = [self._place(index, column) for index, column in enumerate(plan.columns)]
        self.usual = [Term(cell, cell) for cell in self.cells]
        in_headers = combinations({around.header.unit for around in plan.surroundings}, 2)
        if any(starmap(units.differ, in_headers)):  # also in the rows that a table gains
            self.usual[-1] = self._hidden(self.usual[-1], all_of(self._header_tests()), NO_NUMBER)

    def typed(self, inputs: Inputs) -> Typed:
        """The rows of bare numbers that have some stored as text."""
        if not any(inputs.others):
            return Typed([], [], [])
        texts = [self._texts(cells, inputs) for cells in inputs.others]
        offsets = sorted(set[int]().union(*texts))
        numbers = list(self._plan.target.scan.row_numbers[inputs.rows.start : inputs.rows.stop])
        rows = each_as_text([numbers[x] for x in offsets])
        values = [
            _swapped_each(
                list(map(place.replace, repeat(ROW), rows)),
                list(map(cells.get, offsets)),
                _literals([column[x] for x in offsets]),
            )
            for place, cells, column in zip(self.cells, texts, inputs.numbers, strict=True)
        ]
        return Typed(offsets, rows, values)

    def _texts(self, cells: Mapping[int, Value], inputs: Inputs) -> Mapping[int, str]:
        """Outside the rows with readings, those that a formula cannot be left to convert."""
        texts = cast(Mapping[int, str], cells)
        if (
            inputs.readings
            or set(map(type, cells.values())) != {str}
            or any(map(str.isdigit, texts.values()))
        ):
            unread = ((offset, texts[offset]) for offset in texts.keys() - inputs.readings.keys())
            return {offset: cell for offset, cell in unread if type(cell) is str and not self._converts(cell)}
        return texts

    def of_numbers(self, values: list[str]) -> list[Term]:
        return list(map(Term, values if self._counts else self.cells, values))

    def of_row(self, inputs: Inputs, offset: int) -> list[Term]:
        found = [self._term(inputs, offset, index, x) for index, x in enumerate(inputs.readings[offset])]
        if offset in inputs.clashes:
            found[-1] = self._hidden(found[-1], self._clash_test(inputs, offset), NO_NUMBER)
        return found

    def as_it_is(self, inputs: Inputs, offset: int) -> str:
        """True while what leaves a row without a result is still there."""
        tests = [self._clash_test(inputs, offset)] if offset in inputs.clashes else []
        for index, (cells, qualifiers) in enumerate(zip(inputs.others, inputs.qualifiers, strict=True)):
            if offset in qualifiers:
                tests.append(self._stands(index, qualifiers[offset]))
            elif cells.get(offset, UNCACHED) is not UNCACHED:
                tests.append(holds(self.cells[index], cells[offset]))
        return all_of(tests)

    def _place(self, operand: int, column: int) -> str:
        return letters(column) + (
            ROW if isinstance(self._plan.surroundings[operand].row_map, SameRow) else PARTNER
        )

    def _stands(self, operand: int, qualifier: Qualifier) -> str:
        place, cell = self._place(operand, qualifier.column), qualifier.cell
        return f"{place}={str(cell).upper()}" if isinstance(cell, bool) else holds(place, cell)

    def _term(self, inputs: Inputs, offset: int, index: int, reading: Reading) -> Term:
        place, cell = self.cells[index], inputs.others[index].get(offset, UNCACHED)
        term, qualifier = Term(place, place), inputs.qualifiers[index].get(offset)
        if reading.state is State.NUMBER and cell is not UNCACHED:
            if reading.substituted or not self._converts(cell):
                value = swapped(place, cell, formulas.number(reading.number))
                return Term(value if self._counts or not str(cell or "").strip() else place, value)
            return term
        if qualifier:
            test = self._stands(index, qualifier)
            if reading.state in (State.NUMBER, State.UNCACHED):
                half = f"IF({test},{place}/2,{place})"
                return Term(place, half) if self._plan.settings.nondetect == "half" else term
            return self._hidden(term, test, '""' if reading.is_missing else NO_NUMBER)
        if self._plan.settings.is_several and reading.state is State.BLANK and isinstance(cell, str):
            return term._replace(mark=holds(place, cell))
        is_disguised = isinstance(cell, bool | DateSerial)
        if not self._counts and isinstance(cell, str) and cell:
            is_disguised = reading.is_missing or _may_convert(cell)
        if is_disguised:
            return self._hidden(term, holds(place, cell), '""' if reading.is_missing else NO_NUMBER)
        return term

    def _hidden(self, term: Term, test: str, literal: str) -> Term:
        if self._counts or literal != NO_NUMBER:
            return term._replace(guard=f"IF({test},{literal},{term.guard})")
        return term._replace(value=f"IF({test},{literal},{term.value})")

    def _converts(self, cell: Value) -> bool:
        """Whether these formulas read this text as the same number in every spreadsheet."""
        return (
            not self._counts
            and isinstance(cell, str)
            and cell.isdigit()
            and cell.isascii()
            and len(cell) < 16
            and int(cell) != 0  # a spreadsheet does not take the text 0 for equal to the number
        )

    def _clash_test(self, inputs: Inputs, offset: int) -> str:
        position, tests, columns = inputs.rows[offset], [], []
        for index, (around, stated) in enumerate(zip(self._plan.surroundings, inputs.stated, strict=True)):
            text = around.cells[around.unit_column][position] if around.unit_column else None
            if around.unit_column and isinstance(text, str) and units.stated(text) != units.BARE:
                columns.append(self._place(index, around.unit_column))
                tests.append(holds(columns[-1], text))
            elif stated[offset].unit == around.header.unit != units.BARE:
                tests += self._header_tests(around.column)
        if len(columns) == len(self.cells) == 2:
            return f"NOT(EXACT({','.join(columns)}))"
        return all_of(tests) if tests else f"ISNUMBER({self.cells[-1]})"  # no formula can see a format

    def _header_tests(self, only: int | None = None) -> list[str]:
        rows = self._plan.target.top_rows
        found = (x.header for x in self._plan.surroundings if only in (None, x.column))
        return [
            holds(f"${letters(column)}${row}", rows[row][column].value) for _, row, column in found if row
        ]


def _may_convert(text: str) -> bool:
    text = text.strip().lower()
    return text in ("true", "false") or (len(text) < _LONGEST_CONVERTIBLE and any(map(str.isdigit, text)))
