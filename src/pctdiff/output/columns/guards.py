"""A guard keeps a formula from answering once a cell has changed that only a run can read.

Such cells are qualifiers, units and dates, and values whose meaning depends on those beside them. The row is
then REVIEW and says to refresh. A plain pair has no such cell, and so no guard.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import State
from pctdiff.comparing.surroundings import typed_unit
from pctdiff.functions import formulas
from pctdiff.measures.verdicts import CHECK, NOTE, REVIEW
from pctdiff.output.columns.terms import LONGEST_CONVERTIBLE, Terms, unchanged_test
from pctdiff.pass_rule.interface import all_of
from pctdiff.values import units
from pctdiff.values.cells import PLAIN_NUMBER
from pctdiff.values.qualifiers import Meaning, meaning
from pctdiff.values.quantities import depends_on_case
from pctdiff.values.uniform import for_each_row
from pctdiff.values.units import BARE, DURATION, Unit
from pctdiff.xlsx.model import UNCACHED, DateSerial, Value

CHANGED, MOVED = "Changed: refresh", "Moved: refresh"
_ALWAYS_USABLE = ("", "J", "J+", "J-")  # what a data validator adds most often
_MOST_USABLE_CODES = 12
_SAME_NUMBER = 1e-12  # as a share: a spreadsheet keeps only 15 digits of a number in a formula


def guarded(plan: ComparisonPlan, key: str, test: str, note: str, formula: str | None) -> str:
    """Returns a formula that holds while the test is true. Where there is no note, a measure says `note`."""
    if not test:
        return formula or ""
    shown = note
    if key == CHECK:
        shown = REVIEW
    elif key != NOTE and plan.settings.has_note:
        shown = ""
    return f'IF(IFERROR(NOT({test}),1),"{shown}",{formula})'


def same_test(place: str, cell: Value) -> str:
    """Returns a test that a cell is just as it is now, letter case and all."""
    if isinstance(cell, DateSerial):
        cell = cell.serial
    if cell is UNCACHED:
        return f"ISNUMBER({place})"
    if isinstance(cell, bool):
        return f"{place}={str(cell).upper()}"
    if isinstance(cell, float) and not cell.is_integer():
        return f"ABS({place}/{formulas.number(cell)}-1)<{formulas.number(_SAME_NUMBER)}"
    if isinstance(cell, str) and 0 < len(cell) <= LONGEST_CONVERTIBLE and not _spells_a_value(cell):
        return f"EXACT({place},{formulas.text(cell)})"
    return unchanged_test(place, cell)


def _spells_a_value(text: str) -> bool:
    """Returns whether EXACT could miss that a text was converted to a number, or to TRUE or FALSE."""
    return text in ("TRUE", "FALSE") or bool(PLAIN_NUMBER.fullmatch(text.replace(",", ".")))


class Guards:
    """These are the tests on a row's qualifiers, units and values."""

    def __init__(self, plan: ComparisonPlan, terms: Terms) -> None:
        self._plan = plan
        self._terms = terms
        each = list(enumerate(around.companions for around in plan.surroundings))
        self._qualifiers = [(operand, column) for operand, own in each for column in own.qualifiers]
        self._qualifiers += [(operand, column) for operand, own in each for column in own.doubtful_qualifiers]
        self._units = [(operand, column) for operand, own in each for column in own.unit_columns]
        watched = [
            (operand, column) for operand, own in each for column in (*own.limit_units, *own.doubtful_units)
        ]
        # If each value has one column of units and no other counts, a row is sound while they are alike.
        self._units_may_change = not watched and all(len(own.unit_columns) == 1 for _, own in each)
        self._units += watched
        self._usable_codes = {column: self._codes_in(operand, column) for operand, column in self._qualifiers}
        self._of_sides = cache(self._side_tests)
        blanks = (None,) * len(self._qualifiers), (None,) * len(self._units)
        self.usual = self._of_sides(*blanks)

    def of_rows(self, inputs: Inputs) -> list[str]:
        """Returns each row's test, which is empty if it needs none."""
        qualifiers = self._cells(self._qualifiers, inputs.rows)
        unit_cells = self._cells(self._units, inputs.rows)
        tests = for_each_row(self._of_sides, qualifiers, unit_cells)
        for offset in inputs.readings.keys() - inputs.repeats.keys():
            typed = [unit for unit in map(typed_unit, inputs.cells(offset)) if unit != BARE]
            has_bound_qualifier = self._has_bound_qualifier(inputs, offset)
            is_strict = bool(typed) or has_bound_qualifier or _has_unread_value(inputs, offset)
            own = [self._of_sides(qualifiers[offset], unit_cells[offset], is_strict)]
            own += self._value_tests(inputs, offset, every=self._binds_its_row(typed, inputs, offset))
            own += self._detection_limit_tests(inputs, offset)
            tests[offset] = all_of(filter(None, own)) if any(own) else ""
        return tests

    def _cells(self, columns: Sequence[tuple[int, int]], rows: range) -> list[tuple[Value, ...]]:
        """Returns for each row what these columns hold beside their operands."""
        each = [
            self._plan.surroundings[operand].cells[column].values(rows.start, rows.stop)
            for operand, column in columns
        ]
        return list(zip(*each, strict=True)) if each else [()] * len(rows)

    def _codes_in(self, operand: int, column: int) -> list[str | bool]:
        """Returns qualifiers under which a number stands: the common ones, and some that a column has."""
        cells = dict.fromkeys(self._plan.surroundings[operand].cells[column].non_numeric_values)
        header = self._plan.target.name(column)
        codes: list[str | bool] = [*_ALWAYS_USABLE]
        for cell in cells:
            if len(codes) == _MOST_USABLE_CODES:
                break
            if not isinstance(cell, str | bool) or cell in (header, *codes):
                continue
            if _is_short(str(cell)) and meaning(str(cell), header) is Meaning.USABLE:
                codes.append(cell)
        return codes

    def _side_tests(
        self, qualifiers: tuple[Value, ...], unit_cells: tuple[Value, ...], is_strict: bool = False
    ) -> str:
        """Returns the test of a row that has these cells beside its values.

        Unless it is strict, it lets them become harmless, for the terms of a qualifier or a clash give way.
        """
        tests = []
        for (operand, column), cell in zip(self._qualifiers, qualifiers, strict=True):
            place = self._terms.place(operand, column)
            codes = self._usable_codes[column]
            is_usable = f"OR({place}={{{','.join(map(_literal, codes))}}})"
            if cell is None or cell is UNCACHED or cell in codes:
                tests.append(is_usable)
            elif is_strict:
                tests.append(same_test(place, cell))
            else:
                tests.append(f"IF({same_test(place, cell)},1,{is_usable})")
        if self._units:
            tests.append(self._unit_test(unit_cells, is_strict))
        return all_of(tests) if tests else ""

    def _unit_test(self, cells: Sequence[Value], is_strict: bool) -> str:
        places = [self._terms.place(operand, column) for operand, column in self._units]
        known = [None if cell is UNCACHED else cell for cell in cells]
        unchanged = all_of(map(same_test, places, known))
        if is_strict or not self._units_may_change:
            return unchanged
        first, *others = dict.fromkeys(places)
        alike = all_of(f"EXACT({first},{other})" for other in others or [first])
        are_alike = len(set(known)) == 1 and isinstance(known[0], str | None)
        return alike if are_alike else f"IF({unchanged},1,{alike})"

    def _has_bound_qualifier(self, inputs: Inputs, offset: int) -> bool:
        """Returns whether a row has a qualifier that counts, and whose going its term would not notice."""
        for operand, around in enumerate(self._plan.surroundings):
            is_simple = len(around.companions.qualifiers) == 1 and not around.companions.watched
            is_simple = is_simple and offset not in inputs.others[operand]
            if offset in inputs.qualifiers[operand] and not is_simple:
                return True
        return False

    def _binds_its_row(self, typed: Sequence[Unit], inputs: Inputs, offset: int) -> bool:
        """Returns whether a row's typed units decide what its other values or its limits are worth."""
        if not typed:
            return False
        stated = [column[offset].unit for column in inputs.stated]
        if any(_binds_its_partner(unit, stated) for unit in typed):
            return True
        of_limits = [limit.unit_at(inputs.rows[offset]) for limit in self._plan.limit_columns]
        return any(units.shared_unit(*pair) is None for pair in product(of_limits, typed))

    def _value_tests(self, inputs: Inputs, offset: int, *, every: bool) -> list[str]:
        """Returns tests on the values with a qualifier or a telling letter case, or else on `every` one."""
        tests = []
        for operand, place in enumerate(self._terms.places):
            cell = self._plan.operands[operand][inputs.rows[offset]]
            if every:
                tests.append(same_test(place, cell))
            elif offset in inputs.qualifiers[operand]:
                tests.append(self._qualified_value_test(place, cell))
            elif isinstance(cell, str) and len(cell) <= LONGEST_CONVERTIBLE and depends_on_case(cell):
                # A term gives way at any edit but one of letter case, which = does not see.
                tests.append(f"{same_test(place, cell)}=({unchanged_test(place, cell)})")
        return tests

    def _qualified_value_test(self, place: str, cell: Value) -> str:
        """Returns a test that a value still is what its qualifier was read with."""
        if not isinstance(cell, float):
            return same_test(place, cell)
        if self._plan.settings.nondetect == "skip":
            return f"ISNUMBER({place})"
        return f"N({place})>0" if cell > 0 else same_test(place, cell)  # only a positive number is a limit

    def _detection_limit_tests(self, inputs: Inputs, offset: int) -> list[str]:
        """Returns tests on the detection limits that a row has taken, or has lacked."""
        tests = []
        for operand, reading in enumerate(inputs.readings[offset]):
            column = self._plan.surroundings[operand].companions.detection_limit
            if column and (reading.state is State.NONDETECT or (reading.is_stand_in and reading.substituted)):
                cell = inputs.detection_limits[operand][offset]
                tests.append(same_test(self._terms.place(operand, column), cell))
        return tests


def _has_unread_value(inputs: Inputs, offset: int) -> bool:
    """Returns whether a row's units differ, and making them alike would leave more than numbers to read."""
    if offset not in inputs.clashes:
        return False
    has_qualifier = any(offset in qualifiers for qualifiers in inputs.qualifiers)
    return has_qualifier or any(isinstance(cell, str) for cell in inputs.cells(offset))


def _literal(code: str | bool) -> str:
    return str(code).upper() if isinstance(code, bool) else formulas.text(code)


def _is_short(code: str) -> bool:
    """Returns whether a code can stand in an array, which takes only plain literals."""
    return len(code) <= 20 and formulas.text(code) == f'"{code}"'


def _binds_its_partner(unit: Unit, stated: Sequence[Unit]) -> bool:
    """Returns whether a bare number beside this typed unit does not simply take it over."""
    if any(units.clash(unit, other) for other in stated):
        return True
    return unit == DURATION or unit.name.lower() in ("%", "u", "uj") or bool(units.ledger_side(unit))
