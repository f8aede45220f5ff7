"""Statistics say what a run of rows comes to. They add up across runs, sheets and files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.misleading import contradicted, doubtful_arithmetic, swamped
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import NO_RESULT, State
from pctdiff.comparing.results import Results
from pctdiff.comparing.surroundings import IN_DOUBT
from pctdiff.measures.shapes import ZERO
from pctdiff.measures.verdicts import CHECK, FAIL, PASS, REVIEW
from pctdiff.regions.region import RowKind
from pctdiff.report import CheckCounts, RowCounts

_MOST_UNREADABLE = 50
_NAMED = 10


@dataclass(frozen=True)
class CellList:
    """This is a count of rows or cells, and the first few of them."""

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
        return f"rows {self}" if self.count > 1 else f"row {self}"


class UnreadableCell(NamedTuple):
    operand: Operand
    position: int
    reason: str


@dataclass(frozen=True)
class Statistics:
    """These are the counts of some rows, and the first few that need a word."""

    rows: RowCounts = field(default_factory=RowCounts)
    check: CheckCounts = field(default_factory=CheckCounts)
    unreadable: tuple[UnreadableCell, ...] = ()  # the first few
    unreadable_count: int = 0
    noted: Mapping[str, CellList] = field(default_factory=dict)  # rows to tell of, by the warning's code

    def __add__(self, other: Statistics) -> Statistics:
        unreadable = (self.unreadable + other.unreadable)[:_MOST_UNREADABLE]
        noted = dict(self.noted)
        for code, rows in other.noted.items():
            noted[code] = noted.get(code, CellList()) + rows
        total = self.unreadable_count + other.unreadable_count
        return Statistics(self.rows + other.rows, self.check + other.check, unreadable, total, noted)


def statistics_of(plan: ComparisonPlan, results: Results) -> Statistics:
    unreadable = _unreadable_cells(plan, results.inputs)
    noted = {}
    for code, offsets in _noteworthy_rows(plan, results).items():
        if offsets:
            positions = (results.inputs.rows[offset] for offset in offsets)
            noted[code] = CellList.of([plan.target.scan.row_numbers[position] for position in positions])
    return Statistics(_row_counts(results), _check_counts(results), tuple(unreadable), len(unreadable), noted)


def _row_counts(results: Results) -> RowCounts:
    inputs = results.inputs
    states = dict.fromkeys(results.undefined, "undefined")
    for offset, no_result in inputs.no_results.items():
        states[offset] = "uncached" if no_result.reason == NO_RESULT else no_result.state.value
    for offset, withheld in inputs.withheld.items():
        if not withheld.reason:
            states[offset] = "no_earlier"
    counts = Counter(state for offset, state in states.items() if offset not in inputs.kinds)
    counts["computed"] = len(inputs.rows) - len(inputs.kinds) - counts.total()
    counts["filtered"] = sum(kind == RowKind.FILTERED for kind in inputs.kinds.values())
    return RowCounts(**counts)


def _check_counts(results: Results) -> CheckCounts:
    if CHECK not in results.columns:
        return CheckCounts()
    verdicts = results.columns[CHECK]
    counts = Counter(verdicts)
    counts.subtract(verdicts[offset] for offset in results.inputs.kinds)
    return CheckCounts(counts[PASS], counts[FAIL], counts[REVIEW] + counts[None])


def _unreadable_cells(plan: ComparisonPlan, inputs: Inputs) -> list[UnreadableCell]:
    cells = []
    for offset, readings in inputs.readings.items():
        for operand, reading in zip(plan.operands, readings, strict=True):
            if reading.reason not in ("", NO_RESULT) and not reading.reason.startswith(IN_DOUBT):
                cells.append(UnreadableCell(operand, inputs.rows[offset], reading.reason))
    for reason, column, positions in inputs.withheld.values():
        if reason:
            operand = replace(plan.operands[-1], column=column)
            cells.append(UnreadableCell(operand, positions[-1], reason[0].lower() + reason[1:]))
    return cells


def _skipped_rows(plan: ComparisonPlan, inputs: Inputs) -> list[int]:
    """Returns the offsets of the rows that have an empty value, and that --missing skip passes over."""
    if plan.settings.missing != "skip":
        return []
    return [
        offset
        for offset, readings in inputs.readings.items()
        if offset in inputs.no_results
        and not (inputs.no_results[offset].reason or offset in inputs.kinds)
        and any(reading.state is State.BLANK for reading in readings)
    ]


def _noteworthy_rows(plan: ComparisonPlan, results: Results) -> dict[str, list[int]]:
    """Returns the offsets of the rows to warn of, by the warning's code."""
    inputs = results.inputs
    odd_rows = inputs.odd_results.items()
    return doubtful_arithmetic(plan, inputs) | {
        "substituted": [offset for offset, row in odd_rows if any(reading.substituted for reading in row)],
        "totals": [offset for offset, kind in inputs.kinds.items() if kind == RowKind.TOTAL],
        "zero": [
            offset for offset, why in results.doubts.items() if why == ZERO and offset not in inputs.kinds
        ],
        "skipped": _skipped_rows(plan, inputs),
        "basis": contradicted(plan, results),
        "swamped": swamped(plan, results),
    }
