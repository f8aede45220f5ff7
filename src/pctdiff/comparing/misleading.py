"""Finds the rows whose results are right, and may yet mislead a reader."""

import re
from itertools import compress, count
from math import hypot
from operator import ne

from pctdiff import core
from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Constant, PerRow
from pctdiff.comparing.looked_up import LimitSource, Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.results import Results
from pctdiff.measures.of_pair import PCT_CHANGE, PCT_DIFF
from pctdiff.measures.verdicts import CHECK, FAIL, NOTE, PASS
from pctdiff.pass_rule.absolute import ABSOLUTE, WITHIN_ABSOLUTE
from pctdiff.pass_rule.amounts import PERCENT_CHANGE
from pctdiff.pass_rule.level import LEVEL
from pctdiff.pass_rule.percent import PERCENT
from pctdiff.pass_rule.rule import Rule

_RESIDUE = 1e-14  # a number that is this small a share of the others is what rounding left of a zero
_SAMPLE_SIZE = 200
_MANY_TIMES = 10
_REPORTING_LIMIT = r"(?i)(?<![a-z])(?:m?[rd]l|lo[dqr]|[pe]ql|detect|report|quanti[tf][ai][tc])"


def contradicted(plan: ComparisonPlan, results: Results) -> list[int]:
    """Returns the rows whose percent change, which is shown but not judged, would give the other verdict."""
    settings = plan.settings
    if settings.chosen_basis or PCT_CHANGE.key not in settings.add or settings.judged.base == PCT_CHANGE.base:
        return []
    if not (plan.rule and plan.rule.main.is_percent):
        return []
    limits = results.limits.under(Rule(PERCENT_CHANGE, plan.limits))
    on_the_change = limits.verdicts(results.numbers.values)
    changes = results.columns[PCT_CHANGE.key]
    verdicts = results.columns[CHECK]
    return [
        offset
        for offset in compress(count(), map(ne, verdicts, on_the_change))
        if verdicts[offset] in (PASS, FAIL)
        and offset not in results.inputs.kinds
        and isinstance(changes[offset], float)
    ]


def swamped(plan: ComparisonPlan, results: Results) -> list[int]:
    """Returns the rows that pass only by an absolute limit many times their own size.

    A row with a zero has no size to go by. With no percent limit, the whole table must be that small.
    """
    if not plan.rule or ABSOLUTE.key not in plan.limits or _is_meant_for_small_values(plan):
        return []
    values = results.numbers.values
    has_percent_limit = PERCENT.key in plan.limits
    least_size = 0.0 if has_percent_limit else typical_size(plan)
    if not has_percent_limit and _is_small_beside(plan.limits[ABSOLUTE.key], least_size):
        return []
    notes = results.columns[NOTE]
    offsets = []
    for offset, verdict in enumerate(results.columns[CHECK]):
        if verdict != PASS or offset in results.inputs.kinds:
            continue
        if not has_percent_limit or str(notes[offset]).startswith(WITHIN_ABSOLUTE):
            first, last = values.first[offset], values.last[offset]
            size = max(abs(first), abs(last), least_size)
            limit = results.limits.of_row(offset).get(ABSOLUTE.key, 0.0)
            if first and last and first != last and limit >= _MANY_TIMES * size:
                offsets.append(offset)
    return offsets


def _is_small_beside(limit: LimitSource, size: float) -> bool:
    """Returns whether one limit serves all rows, and is not many times that size."""
    return isinstance(limit, Constant) and isinstance(limit.value, float) and limit.value < _MANY_TIMES * size


def _is_meant_for_small_values(plan: ComparisonPlan) -> bool:
    """Returns whether the absolute limit is a lab's allowance for results near its reporting limit."""
    limit = plan.limits[ABSOLUTE.key]
    if limit.multiples if isinstance(limit, Lookup) else limit.factor != 1:
        return True
    if isinstance(limit, PerRow) and re.search(_REPORTING_LIMIT, limit.operand.label):
        return True
    if LEVEL.key in plan.limits:
        return plan.settings.judged.key != PCT_CHANGE.key
    return plan.settings.preset == "duplicates" and not isinstance(limit, Constant)


def doubtful_arithmetic(plan: ComparisonPlan, inputs: Inputs) -> dict[str, list[int]]:
    """Returns the rows with opposite signs, and those whose denominator is rounding residue."""
    if not plan.settings.shape.has_order:
        return {}
    typical = typical_size(plan)
    smallest = min(map(min, inputs.numbers))
    at_most = max(typical, *(hypot(*numbers) for numbers in inputs.numbers))
    if smallest > 2 * _RESIDUE * at_most:  # all are positive, and of a kind
        return {}
    measures = list(plan.settings.measures)
    if plan.rule:
        measures.append(plan.settings.judged)
    bases = {core.BASES[measure.base][0] for measure in measures if measure.base}
    has_pct_diff = any(measure.key == PCT_DIFF.key for measure in measures)
    opposite, residue = [], []
    for offset, (a, b) in enumerate(zip(inputs.numbers[0], inputs.numbers[-1], strict=True)):
        if has_pct_diff and (a < 0 < b or b < 0 < a) and a != -b:
            opposite.append(offset)
        floor = _RESIDUE * max(abs(a), abs(b), typical)
        if min(abs(a), abs(b), abs(a + b)) < floor and any(0 < base(a, b) < floor for base in bases):
            residue.append(offset)
    return {"opposite-signs": opposite, "residue": residue}


def typical_size(plan: ComparisonPlan) -> float:
    """Returns the median size of a sample of the values that are not zero."""
    span = plan.target.span
    step = len(span) // _SAMPLE_SIZE + 1
    columns = [operand.cells.numbers[span.start : span.stop : step] for operand in plan.operands]
    sample = sorted(abs(number) for numbers in columns for number in numbers if number)
    return sample[len(sample) // 2] if sample else 0.0
