"""Works out the measures, verdicts and notes of a run of rows."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import countOf
from typing import Any, NamedTuple

from pctdiff.comparing.inputs import Inputs, read_inputs
from pctdiff.comparing.limits import Constant, Limit, Lookup, Unusable
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import NO_RESULT, State
from pctdiff.comparing.shapes import Shape, shape_of
from pctdiff.functions.cell_formulas import BOTH_LOW, NO_LIMIT, WITHIN_ABSOLUTE
from pctdiff.rules.limit_table import LIMITS
from pctdiff.rules.measures import CHECK, FAIL, NOTE, PASS, REVIEW
from pctdiff.xlsx.model import Value

FOR_AMOUNTS = "The limit is for amounts"


class Results(NamedTuple):
    inputs: Inputs
    shape: Shape
    columns: Mapping[str, list[Value]]  # by the measure's key, the limit's, CHECK or NOTE
    undefined: frozenset[int]
    limits: Mapping[str, Sequence[Limit]]


def one_way(fail_on: str) -> str:
    return f"Only a {fail_on} fails"


def evaluate(plan: ComparisonPlan, start: int, stop: int) -> Results:
    inputs, settings = read_inputs(plan, start, stop), plan.settings
    shape = shape_of(plan, inputs)
    columns: dict[str, list[Value]] = {}
    undefined = set()
    for measure in settings.measures:
        columns[measure.key] = values = shape.values(measure, settings.fraction)
        if countOf(map(type, values), float) < len(values) and not set(map(type, values)) <= {float, str}:
            for offset, value in enumerate(values):
                if type(value) is not float:
                    undefined.add(offset)
                    values[offset] = settings.if_undefined if value is None else value
        for offset, outcome in inputs.outcomes.items():
            values[offset] = outcome.shown
    columns |= {key: x.cells(inputs.rows) for key, x in plan.limits.items() if isinstance(x, Lookup)}
    limits = {key: limit.limits(inputs.rows, inputs.units) for key, limit in plan.limits.items()}
    exempt = without_amounts(plan, inputs)
    for offset in exempt:
        for key in limits.keys() - {"limit"}:
            limits[key][offset] = None
    if settings.has_note:
        verdicts = verdicts_of(plan, shape, limits, settings.judged.base == "first")
        for offset in shape.doubts:
            verdicts[offset] = REVIEW
        notes = _notes(plan, shape, limits, verdicts, exempt)
        for offset, outcome in inputs.outcomes.items():
            is_known = outcome.state is not State.UNCACHED
            verdicts[offset] = (REVIEW if outcome.reason else "") if is_known else None
            notes[offset] = outcome.reason if is_known else None
        if settings.write == "values":  # no spreadsheet will fill these in
            notes = [NO_RESULT if note is None else note for note in notes]
            verdicts = [REVIEW if verdict is None else verdict for verdict in verdicts]
        columns |= {CHECK: verdicts, NOTE: notes} if limits else {NOTE: notes}
    return Results(inputs, shape, columns, frozenset(undefined), limits)


def without_amounts(plan: ComparisonPlan, inputs: Inputs) -> set[int]:
    """The percentages among amounts, unless their limits are evidently meant for them."""
    found = set[int]()
    for key, source in plan.limits.items() if plan.mixes_percentages else ():
        if key != "limit" and not (isinstance(source, Constant) and source.is_percentage):
            limits = source.limits(inputs.rows, inputs.units)
            for offset in inputs.percentages:
                if isinstance(source, Constant) or (type(limit := limits[offset]) is float and limit >= 1):
                    found.add(offset)
    return found


def verdicts_of(
    plan: ComparisonPlan, shape: Shape, found: Mapping[str, Sequence[Limit]], of_first: bool
) -> list[Value]:
    """As if each row held numbers. None where a limit is a formula with no stored result."""
    if not found:
        return [""] * len(shape.ends[0])
    limits: list[Any] = [found.get(key, repeat(None)) for key in LIMITS]
    required = LIMITS.index(plan.required_limit)

    def verdict(row: Sequence[Any], *limits: Limit) -> Value:
        if Unusable.BAD in limits or limits[required] is None:
            return REVIEW
        if Unusable.UNKNOWN in limits:
            return None
        limit, absolute, below = (value if isinstance(value, float) else None for value in limits)
        return PASS if shape.passes(*row, limit, absolute, below, of_first) else FAIL

    verdicts: list[Value]
    if all(countOf(map(type, values), float) == len(values) for values in found.values()):
        passed = shape.each_passes(limits, list(found) == ["limit"], of_first)
        verdicts = [PASS if passes else FAIL for passes in passed]
    else:
        verdicts = list(map(verdict, zip(*shape.tested, strict=True), *limits))
    for offset in _the_other_way(plan, shape):
        if verdicts[offset] == FAIL:
            verdicts[offset] = PASS
    return verdicts


def _the_other_way(plan: ComparisonPlan, shape: Shape) -> set[int]:
    if plan.settings.fail_on == "both":
        return set()
    old, new = shape.ends if plan.settings.fail_on == "rise" else shape.ends[::-1]
    return {offset for offset, (a, b) in enumerate(zip(old, new, strict=True)) if b < a}


def _notes(
    plan: ComparisonPlan,
    shape: Shape,
    limits: Mapping[str, Sequence[Any]],
    verdicts: Sequence[Value],
    exempt: set[int],
) -> list[Value]:
    """As if each row held numbers."""
    words: dict[Value, Value] = {REVIEW: NO_LIMIT, None: None}
    notes = list(map(words.get, verdicts, repeat("")))
    for offset in exempt if "limit" not in limits else ():
        notes[offset] = FOR_AMOUNTS
    other_way = _the_other_way(plan, shape)
    of_first = plan.settings.judged.base == "first"
    for offset in range(len(notes)) if len(limits) > 1 else other_way:
        if verdicts[offset] != PASS:
            continue
        percent, absolute = (limits[key][offset] if key in limits else None for key in LIMITS[:2])
        row = (column[offset] for column in shape.tested)
        if not shape.passes(*row, percent, absolute if percent is None else None, None, of_first):
            excuse = BOTH_LOW if absolute is None else WITHIN_ABSOLUTE
            notes[offset] = one_way(plan.settings.fail_on) if offset in other_way else excuse
    for offset, remark in shape.remarks.items():
        if verdicts[offset] in (PASS, FAIL, ""):
            notes[offset] = f"{notes[offset]}. {remark}" if notes[offset] else remark
    for offset, reason in shape.doubts.items():
        notes[offset] = reason
    return notes
