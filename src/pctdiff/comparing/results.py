"""Works out the measures, verdicts and notes of a run of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pctdiff.comparing.inputs import Inputs, bid_totals_in, read_inputs
from pctdiff.comparing.looked_up import Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import NO_RESULT, State
from pctdiff.comparing.verdicts import RunLimits
from pctdiff.measures.measure import Measure, Numbers
from pctdiff.measures.verdicts import CHECK, FAIL, NOTE, PASS, REVIEW
from pctdiff.options.settings import Settings
from pctdiff.values.cells import Cell
from pctdiff.xlsx.model import Value

LEFT_OUT = "Blanks are left out"


class Results(NamedTuple):
    inputs: Inputs
    numbers: Numbers
    limits: RunLimits
    columns: Mapping[str, list[Value]]  # by the measure's key, the limit's, CHECK or NOTE
    undefined: set[int]
    doubts: Mapping[int, str]  # the rows to review though they have results, with the reason
    measured: Mapping[str, Sequence[Cell]]  # by the measure's key, before they are made fit for a column

    def values_of(self, measure: Measure) -> Sequence[Cell]:
        """Returns a measure's plain results, whether or not it has a column."""
        return self.measured.get(measure.key) or measure.values(self.numbers)


def evaluate(plan: ComparisonPlan, start: int, stop: int) -> Results:
    """Returns the results of the rows between two positions."""
    settings = plan.settings
    inputs = read_inputs(plan, start, stop)
    numbers = _numbers(plan, inputs)
    limits = RunLimits(plan, inputs, plan.rule)
    doubts = _doubts(settings, numbers)

    columns: dict[str, list[Value]] = {}
    undefined: set[int] = set()
    measured = {measure.key: measure.values(numbers) for measure in settings.measures}
    for measure in settings.measures:
        columns[measure.key], not_defined = _as_column(measure, measured[measure.key], inputs, settings)
        undefined.update(not_defined)
    for key, source in plan.limits.items():
        if isinstance(source, Lookup):
            columns[key] = source.cells(inputs.rows)
    if settings.has_note:
        verdicts, notes = _verdicts_and_notes(plan, inputs, numbers, limits, doubts)
        if plan.rule:
            columns[CHECK] = verdicts
        columns[NOTE] = notes
    return Results(inputs, numbers, limits, columns, undefined, doubts, measured)


def _numbers(plan: ComparisonPlan, inputs: Inputs) -> Numbers:
    present = {}
    for offset, readings in inputs.odd_results.items():
        operands = [index for index, reading in enumerate(readings) if reading.state is State.NUMBER]
        if len(operands) < len(readings):
            present[offset] = operands
    values = plan.settings.shape.values(inputs.numbers, present)
    if plan.costs:
        values = replace(values, is_cost=plan.costs.in_rows(inputs.rows))
    return Numbers(values, plan.labels, present)


def _doubts(settings: Settings, numbers: Numbers) -> dict[int, str]:
    reasons: dict[int, str] = {}
    for doubt in settings.doubts:
        reasons |= {offset: doubt.reason for offset, holds in enumerate(doubt.of(numbers.values)) if holds}
    return reasons


def _as_column(
    measure: Measure, results: Sequence[Cell], inputs: Inputs, settings: Settings
) -> tuple[list[Value], list[int]]:
    """Returns a measure's cells, and the rows in which it is undefined or too large."""
    cells: list[Value] = [*results]
    if settings.fraction and measure.is_percent:
        cells = [cell / 100 if isinstance(cell, float) else cell for cell in cells]
    undefined = []
    if not set(map(type, cells)) <= {float, str}:
        undefined = [offset for offset, cell in enumerate(cells) if not isinstance(cell, float)]
    for offset in undefined:
        if cells[offset] is None:
            cells[offset] = settings.if_undefined
    for offset, no_result in inputs.no_results.items():
        cells[offset] = no_result.shown
    return cells, undefined


def _verdicts_and_notes(
    plan: ComparisonPlan, inputs: Inputs, numbers: Numbers, limits: RunLimits, doubts: Mapping[int, str]
) -> tuple[list[Value], list[Value]]:
    """Returns both columns. None is what only a spreadsheet can fill in, as an input has no stored result."""
    verdicts: list[Value] = [""] * len(inputs.rows)
    notes: list[Value] = [""] * len(inputs.rows)
    if plan.rule:
        verdicts = limits.verdicts(numbers.values)
        notes = limits.notes(numbers.values, verdicts)
    for offset in numbers.present:
        if verdicts[offset] in (PASS, FAIL, ""):
            notes[offset] = f"{notes[offset]}. {LEFT_OUT}" if notes[offset] else LEFT_OUT
    for offset, reason in doubts.items():
        verdicts[offset] = REVIEW
        notes[offset] = reason
    for offset, no_result in inputs.no_results.items():
        if no_result.state is State.UNCACHED:
            verdicts[offset] = notes[offset] = None
        else:
            verdicts[offset] = REVIEW if no_result.reason else ""
            notes[offset] = no_result.note
    for offset, total in bid_totals_in(plan, inputs).items():
        if total.gaps or offset in inputs.kinds:
            notes[offset] = total.note(plan.labels)
    if plan.settings.write == "values":  # no spreadsheet will fill these in
        verdicts = [REVIEW if verdict is None else verdict for verdict in verdicts]
        notes = [NO_RESULT if note is None else note for note in notes]
    return verdicts, notes
