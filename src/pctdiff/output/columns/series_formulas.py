"""Points the formulas of a comparison down a column at each row's partner, for as long as it is that.

Sorting moves a formula, and leaves it pointing at whichever row is then as far away. So each has a guard:

    With --date    its own date and group, and its partner's, are what they were
    Without        it is still in its row and its group, and so is every row above it
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

from pctdiff.comparing.earlier_rows import Earlier, Withheld
from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.odd_rows import NO_EARLIER_ROW
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.measures.verdicts import CHECK, NOTE, REVIEW
from pctdiff.output.columns.guards import CHANGED, MOVED, guarded, same_test
from pctdiff.output.columns.terms import ABOVE, PARTNER, reference, unchanged_test
from pctdiff.pass_rule.interface import all_of
from pctdiff.regions.region import Region, RowKind
from pctdiff.values.uniform import for_each_row
from pctdiff.xlsx.digits import each_as_digits
from pctdiff.xlsx.model import ROW, UNCACHED
from pctdiff.xlsx.references import letters

_TO_REFRESH = "Not compared yet: refresh"
_NOTHING = '""'


def with_partners(
    plan: ComparisonPlan, inputs: Inputs, formulas: dict[str, list[str | None]], columns: Mapping[str, int]
) -> None:
    """Completes a run's formulas. `columns` are the new ones, by their key."""
    run = _SeriesRun(plan, inputs)
    for key, column in formulas.items():
        if plan.resolved.date:
            column[:] = run.by_date(key, column)
        else:
            column[:] = run.by_order(key, column, columns.get(NOTE, columns[key]))


def other_rows(plan: ComparisonPlan, inputs: Inputs) -> dict[str, list[bytes]]:
    """Returns the digits that PARTNER and ABOVE stand for in each row. Only a series has those marks."""
    if not plan.settings.lag:
        return {}
    numbers = plan.target.scan.row_numbers
    positions = {PARTNER: _partners(plan, inputs.rows), ABOVE: _data_rows_above(plan.target, inputs)}
    return {mark: each_as_digits([numbers[at] for at in each]) for mark, each in positions.items()}


def _row_map(plan: ComparisonPlan) -> Earlier:
    row_map = plan.operands[0].row_map
    assert isinstance(row_map, Earlier)
    return row_map


def _partners(plan: ComparisonPlan, rows: range) -> Sequence[int]:
    return _row_map(plan).positions[rows.start : rows.stop]


def _data_rows_above(region: Region, inputs: Inputs) -> Sequence[int]:
    """Returns the position of the data row above each row. The first has its own."""
    last = _data_row_before(region, inputs.rows.start)
    if last is not None and not inputs.kinds:
        return [last, *inputs.rows[:-1]]
    above = []
    for offset, position in enumerate(inputs.rows):
        above.append(position if last is None else last)
        if offset not in inputs.kinds:
            last = position
    return above


def _data_row_before(region: Region, position: int) -> int | None:
    offset = region.kinds.rfind(RowKind.DATA, 0, position - region.span.start)
    return region.span.start + offset if offset >= 0 else None


def withheld_forms(plan: ComparisonPlan, key: str) -> list[str]:
    """Returns the formulas that a row with no partner may have, without their guards."""
    kinds = Withheld(), Withheld(column=1)
    return [_NOTHING, *(_withheld_formula(plan, key, withheld) or _NOTHING for withheld in kinds)]


class _SeriesRun:
    def __init__(self, plan: ComparisonPlan, inputs: Inputs) -> None:
        self._plan = plan
        self._inputs = inputs

    def by_date(self, key: str, patterns: Sequence[str | None]) -> list[str | None]:
        rows = zip(self._date_tests, patterns, strict=True)
        column: list[str | None] = [
            guarded(self._plan, key, test, CHANGED, pattern) for test, pattern in rows
        ]
        for offset, withheld in self._inputs.withheld.items():
            formula = _withheld_formula(self._plan, key, withheld)
            if formula and not withheld.column:  # with another date or group, it may have an earlier row
                formula = guarded(self._plan, key, self._date_tests[offset], CHANGED, formula)
            column[offset] = None if offset in self._inputs.kinds else formula
        return column

    @cached_property
    def _date_tests(self) -> list[str]:
        """Returns for each row a test that it and its partner still have their dates and groups."""
        resolved = self._plan.resolved
        columns = [column for column in (resolved.date, *resolved.groups) if column]
        return [all_of(self._same_cells_tests(columns, position)) for position in self._inputs.rows]

    def by_order(self, key: str, patterns: Sequence[str | None], signal: int) -> list[str | None]:
        """Returns the formulas. In the column `signal`, a row says that it or one above it has moved."""
        in_place = f"ROW()=ROW(${letters(self._plan.columns[-1])}${ROW})"
        above = letters(signal) + ABOVE
        # The row above has a formula of ours, which does not say so.
        in_order = [in_place, f'COUNTA({above})>COUNTIF({above},"{MOVED}")']
        groups = self._plan.resolved.groups
        like_partner = [f"{reference(group)}={letters(group)}{PARTNER}" for group in groups]
        usual_test = all_of(in_order + like_partner)
        column: list[str | None] = [
            *for_each_row(partial(guarded, self._plan, key, usual_test, MOVED), patterns)
        ]
        for offset, in_its_group in self._own_group_tests.items():
            formula = patterns[offset]
            if offset in self._inputs.withheld:
                formula = _withheld_formula(self._plan, key, self._inputs.withheld[offset]) or _NOTHING
            is_first = _data_row_before(self._plan.target, self._inputs.rows[offset]) is None
            tests = [in_place] if is_first else in_order
            column[offset] = guarded(self._plan, key, all_of(tests + in_its_group), MOVED, formula)
        for offset in self._inputs.kinds:
            column[offset] = None
        return column

    @cached_property
    def _own_group_tests(self) -> dict[int, list[str]]:
        """Returns, by offset, tests that a row's group is as it was, where no partner spells it alike."""
        rows = self._inputs.rows
        respelt = [position - rows.start for position in _row_map(self._plan).respelt.intersection(rows)]
        offsets = (*self._inputs.withheld, *respelt)
        groups = self._plan.resolved.groups
        return {offset: self._same_cells_tests(groups, rows[offset]) for offset in offsets}

    def _same_cells_tests(self, columns: Sequence[int], position: int) -> list[str]:
        """Returns a test that each cell of a row and of its partner in these columns is as it is now."""
        partner = _row_map(self._plan).position(position)
        positions = {ROW: position} if partner == position else {ROW: position, PARTNER: partner}
        tests = []
        for column in columns:
            series = self._plan.target.scan.columns[column]
            for mark, at in positions.items():
                cell = series[at]
                tests.append("1" if cell is UNCACHED else same_test(letters(column) + mark, cell))
        return tests


def _withheld_formula(plan: ComparisonPlan, key: str, withheld: Withheld) -> str | None:
    """Returns the formula of a row whose partner is absent or in doubt. Only a refresh finds one."""
    has_value = f"COUNTA({reference(plan.columns[-1])})"
    if key == NOTE and not withheld.column:
        return f'IF({has_value},"{NO_EARLIER_ROW}","")'
    if key not in (CHECK, NOTE) or not withheld.column:
        return None
    if key == CHECK:
        return f'IF({has_value},"{REVIEW}","")'
    formula = f'IF({has_value},"{_TO_REFRESH}","")'
    scan = plan.target.scan
    tests = []
    for position in withheld.positions:
        cell = scan.columns[withheld.column][position]
        if cell is not UNCACHED:
            tests.append(unchanged_test(f"{letters(withheld.column)}{scan.row_numbers[position]}", cell))
    return f'IF({all_of(tests)},"{withheld.reason}",{formula})' if tests and withheld.reason else formula
