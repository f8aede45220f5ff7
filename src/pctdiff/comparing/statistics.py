"""What a run of rows comes to. Statistics add up across runs, sheets and files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from pctdiff import core
from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import NO_RESULT
from pctdiff.comparing.results import Results, verdicts_of
from pctdiff.regions.region import RowKind
from pctdiff.report import CheckCounts, RowCounts
from pctdiff.rules.measures import CHECK, FAIL, PASS, REVIEW

_MOST_UNREADABLE = 50
_NAMED = 10
_RESIDUE = 1e-14
_SAMPLE_SIZE = 200


@dataclass(frozen=True)
class CellList:
    """A count of rows or cells, and the first few of them."""

    count: int = 0
    first: tuple[str, ...] = ()

    @classmethod
    def of(cls, places: Collection[object]) -> CellList:
        return cls(len(places), tuple(map(str, list(places)[:_NAMED])))

    def __add__(self, other: CellList) -> CellList:
        return CellList(self.count + other.count, (self.first + other.first)[:_NAMED])

    def __str__(self) -> str:
        more = self.count - len(self.first)
        return ", ".join(self.first) + (f" and {more:,} more" if more else "")

    @property
    def rows(self) -> str:
        return f"row{'s' * (self.count > 1)} {self}"


class UnreadableCell(NamedTuple):
    operand: Operand
    position: int
    reason: str


@dataclass(frozen=True)
class Statistics:
    rows: RowCounts = field(default_factory=RowCounts)
    check: CheckCounts = field(default_factory=CheckCounts)
    unreadable: tuple[UnreadableCell, ...] = ()  # the first few
    unreadable_count: int = 0
    noted: Mapping[str, CellList] = field(default_factory=dict)  # rows to tell of, by the warning's code

    def __add__(self, other: Statistics) -> Statistics:
        unreadable = (self.unreadable + other.unreadable)[:_MOST_UNREADABLE]
        noted = dict(self.noted)
        noted |= {code: noted.get(code, CellList()) + rows for code, rows in other.noted.items()}
        total = self.unreadable_count + other.unreadable_count
        return Statistics(self.rows + other.rows, self.check + other.check, unreadable, total, noted)


def statistics_of(plan: ComparisonPlan, results: Results) -> Statistics:
    inputs = results.inputs
    start, numbers = inputs.rows.start, plan.target.scan.row_numbers
    states = dict.fromkeys(results.undefined, "undefined")
    states |= {offset: outcome.state.value for offset, outcome in inputs.outcomes.items()}
    states |= {
        offset: "uncached" for offset, outcome in inputs.outcomes.items() if outcome.reason == NO_RESULT
    }
    states |= {offset: "no_earlier" for offset, why in inputs.withheld.items() if not why.reason}
    rows = Counter(state for offset, state in states.items() if offset not in inputs.kinds)
    rows["computed"] = len(inputs.rows) - len(inputs.kinds) - rows.total()
    rows["filtered"] = sum(kind == RowKind.FILTERED for kind in inputs.kinds.values())
    verdicts = Counter(results.columns.get(CHECK, ()))
    verdicts.subtract(results.columns[CHECK][offset] for offset in inputs.kinds if plan.limits)
    own = inputs.readings.keys() - inputs.twins.keys()
    at_fault = {offset for offset in own if any(reading.reason for reading in inputs.readings[offset])}
    unreadable = [
        UnreadableCell(operand, start + offset, reading.reason)
        for offset, row in inputs.readings.items()
        if inputs.twins.get(offset, offset) in at_fault
        for operand, reading in zip(plan.operands, row, strict=True)
        if reading.reason not in ("", NO_RESULT)
    ]
    for reason, column, positions in inputs.withheld.values():
        if reason:
            operand = replace(plan.operands[-1], column=column)
            unreadable.append(UnreadableCell(operand, positions[-1], reason[0].lower() + reason[1:]))
    computed = (item for item in inputs.readings.items() if item[0] not in inputs.outcomes)
    noted = _doubtful_arithmetic(plan, inputs) | {
        "substituted": [offset for offset, row in computed if any(reading.substituted for reading in row)],
        "totals": [offset for offset, kind in inputs.kinds.items() if kind == RowKind.TOTAL],
        "zero": [offset for offset in results.shape.doubts if offset not in inputs.kinds],
        "basis": _contradicted(plan, results),
    }
    check = CheckCounts(verdicts[PASS], verdicts[FAIL], verdicts[REVIEW] + verdicts[None])
    lists = {code: CellList.of([numbers[start + x] for x in found]) for code, found in noted.items() if found}
    return Statistics(RowCounts(**rows), check, tuple(unreadable), len(unreadable), lists)


def _contradicted(plan: ComparisonPlan, results: Results) -> list[int]:
    """Rows whose percent change, which is shown, would give the other verdict."""
    settings, inputs = plan.settings, results.inputs
    is_in_doubt = (
        not settings.chosen_basis and "pctchange" in settings.add and settings.judged.base != "first"
    )
    if not is_in_doubt or "limit" not in plan.limits:
        return []
    own, other = results.columns[CHECK], verdicts_of(plan, results.shape, results.limits, of_first=True)
    differing = (offset for offset in compress(count(), map(ne, own, other)) if own[offset] in (PASS, FAIL))
    return [x for x in differing if x not in inputs.kinds and type(results.columns["pctchange"][x]) is float]


def _doubtful_arithmetic(plan: ComparisonPlan, inputs: Inputs) -> dict[str, list[int]]:
    """Rows with opposite signs, and those whose denominator is what rounding left of a zero."""
    if plan.settings.is_several:
        return {}
    span = plan.target.span
    step = len(span) // _SAMPLE_SIZE + 1
    sampled = (operand.cells.numbers[span.start : span.stop : step] for operand in plan.operands)
    sample = sorted(abs(number) for numbers in sampled for number in numbers if number)
    typical = sample[len(sample) // 2] if sample else 0.0
    if min(map(min, inputs.numbers)) > 2 * _RESIDUE * max(typical, *map(max, inputs.numbers)):
        return {}  # all are positive, and of a kind
    measures = [*plan.settings.measures, *([plan.settings.judged] if plan.limits else [])]
    bases = {core.BASES[measure.base][0] for measure in measures if measure.base}
    has_pct_diff = any(measure.key == "pctdiff" for measure in measures)
    found: dict[str, list[int]] = {"opposite-signs": [], "residue": []}
    for offset, (a, b) in enumerate(zip(*inputs.numbers, strict=True)):
        if has_pct_diff and (a < 0 < b or b < 0 < a) and a != -b:
            found["opposite-signs"].append(offset)
        floor = _RESIDUE * max(abs(a), abs(b), typical)
        if min(abs(a), abs(b), abs(a + b)) < floor and any(0 < base(a, b) < floor for base in bases):
            found["residue"].append(offset)
    return found
