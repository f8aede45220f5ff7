"""Finds numbers that stand for no value, as -999 does, or for "below detection", as an assay's -0.01 does.

A ledger has a refund of -999 too. So such a number counts only where the other numbers make it a stranger.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from pctdiff.comparing.operands import Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.statistics import CellList
from pctdiff.errors import Message, message
from pctdiff.regions.region import RowKind
from pctdiff.regions.series import runs
from pctdiff.values.quantities import Quantity, parse
from pctdiff.xlsx import formats

_NINES = [float("9" * digits + decimals) for digits in range(3, 10) for decimals in ("", ".9", ".99", ".999")]
_USUAL = frozenset([*(-nines for nines in _NINES), -999.25, -32767.0, -32768.0])
# These are everyday amounts too, and need more to speak against them.
_RARER = frozenset([*_NINES, -99.0, -99.9, -99.99, -888.0, -8888.0, -777.0, -7777.0, -6999.0, -7999.0])
_CODES = _USUAL | _RARER
_APART = 3  # times the size of any other negative number
_FAR_APART = 10  # times the size of any other number
_MOST_LEVELS = 3  # of detection, in one pair of columns
_CONCENTRATION = re.compile(
    r"(?<![a-z])(?:pp[mbt]|[mµμun]?g ?[/_] ?(?:t|l|kg|g)|gpt)(?![a-z])", re.IGNORECASE
)


def code_warnings(plan: ComparisonPlan) -> Iterator[Message]:
    """Yields a warning for the codes for no value in the data, and one for the negative detection limits."""
    operands = _own_operands(plan)
    is_assay = plan.settings.preset == "duplicates" or any(map(_CONCENTRATION.search, plan.labels))
    if not any(_may_hold_codes(plan, operand, is_assay) for operand in operands):
        return
    counts = Counter(number for operand in operands for _, number in _numbers(plan, operand))
    is_money = _is_money(plan)
    codes = _codes(counts, is_money)
    if codes:
        yield message("no-value-code", _cause(plan, codes, "no value"), "If so, clear those cells.")
    others = {number: count for number, count in counts.items() if number not in codes}
    levels = _detection_limits(others) if is_assay and not is_money else []
    if levels:
        cause = _cause(plan, levels, "a result below detection")
        yield message("no-value-code", cause, f"If so, write <{-levels[0]:g} for {levels[0]:g}.")


def _own_operands(plan: ComparisonPlan) -> Sequence[Operand]:
    """Returns the operands but the earlier row's, whose cells are the same column's once more."""
    return plan.operands[-1:] if plan.settings.lag else plan.operands


def _may_hold_codes(plan: ComparisonPlan, operand: Operand, is_assay: bool) -> bool:
    """Returns whether a column deserves a closer look. This is all that most columns cost.

    A code stands apart, so it is the lowest or the highest number, and no ordinary one comes near it.
    """
    lowest = highest = 0.0
    negatives: set[float] = set()
    for run in runs(plan.target.span):
        numbers = operand.cells.extremes(run)
        if _typed_numbers(operand, run) or not _is_all_data(plan, run):
            numbers = _data_numbers(plan, operand, run)
        lowest_of_run = min(numbers, default=0.0)
        lowest = min(lowest, lowest_of_run)
        highest = max(highest, max(numbers, default=0.0))
        if is_assay and lowest_of_run < 0 and len(negatives) <= _MOST_LEVELS:
            negatives.update(number for number in _data_numbers(plan, operand, run) if number < 0)
    if 0 < len(negatives) <= _MOST_LEVELS:
        return True
    if lowest in _CODES and not _has_number_between(plan, operand, lowest, lowest / _APART):
        return True
    return highest in _CODES and not _has_number_between(plan, operand, highest / _FAR_APART, highest)


def _has_number_between(plan: ComparisonPlan, operand: Operand, low: float, high: float) -> bool:
    """Returns whether a number that is no code lies between the two."""
    for run in runs(plan.target.span):
        if any(low < number < high and number not in _CODES for number in _data_numbers(plan, operand, run)):
            return True
    return False


def _is_all_data(plan: ComparisonPlan, run: range) -> bool:
    return plan.target.kinds_in(run.start, run.stop).count(RowKind.DATA) == len(run)


def _data_numbers(plan: ComparisonPlan, operand: Operand, run: range) -> list[float]:
    """Returns a number for each data row of a run. It is 0 where a row has none."""
    numbers = operand.cells.numbers[run.start : run.stop].tolist()
    for offset, number in _typed_numbers(operand, run).items():
        numbers[offset] = number
    kinds = plan.target.kinds_in(run.start, run.stop)
    return [number for number, kind in zip(numbers, kinds, strict=True) if kind == RowKind.DATA]


def _typed_numbers(operand: Operand, rows: range) -> dict[int, float]:
    """Returns the numbers of the texts that may be codes, by offset. The scan has read the usual texts."""
    numbers = {}
    for offset, cell in operand.cells.odd_cells(rows.start, rows.stop):
        if isinstance(cell, str) and isinstance(quantity := parse(cell), Quantity):
            number = operand.decimal_style.value(quantity)
            if number is not None:
                numbers[offset] = number
    return numbers


def _numbers(plan: ComparisonPlan, operand: Operand) -> Iterator[tuple[int, float]]:
    """Yields the position and the number of each data row that has one."""
    for run in runs(plan.target.span):
        numbers = dict(enumerate(operand.cells.numbers[run.start : run.stop]))
        for offset, _ in operand.cells.odd_cells(run.start, run.stop):
            del numbers[offset]
        numbers |= _typed_numbers(operand, run)
        kinds = plan.target.kinds_in(run.start, run.stop)
        for offset, number in numbers.items():
            if kinds[offset] == RowKind.DATA:
                yield run[offset], number


def _is_money(plan: ComparisonPlan) -> bool:
    stated = [*plan.units, *(around.header.unit for around in plan.surroundings)]
    if plan.settings.preset in ("variance", "quotes") or any(unit.currency for unit in stated):
        return True
    operand = plan.operands[-1]
    number_formats = map(operand.region.source.book.number_format, set(operand.cells.styles))
    return any(set(formats.shown_unit(code)) & set("$€£¥") for code in number_formats)


def _codes(counts: Mapping[float, int], is_money: bool) -> list[float]:
    """Returns the numbers that have the form of a code, and stand apart from the others."""
    others = [number for number in counts if number not in _CODES]
    most_negative = -min([*others, 0.0])
    largest = max(map(abs, others), default=0.0)
    codes = []
    for number in sorted(_CODES.intersection(counts)):
        is_repeated = counts[number] > 1
        is_far_apart = abs(number) > _FAR_APART * largest > 0
        if number in _USUAL:
            is_code = -number > _APART * most_negative and (is_repeated or is_far_apart or not is_money)
        elif is_money:
            is_code = is_repeated and is_far_apart and abs(number) >= 9999
        elif number < 0:
            is_code = -number > _APART * most_negative and (is_repeated or is_far_apart)
        else:
            is_code = is_far_apart and (is_repeated or number >= 9999)
        if is_code:
            codes.append(number)
    return codes


def _detection_limits(counts: Mapping[float, int]) -> list[float]:
    """Returns the negative numbers if they are a few round ones, with a gap where zero would be."""
    negatives = sorted(number for number in counts if number < 0)
    positives = [number for number in counts if number > 0]
    if not (positives and 0 < len(negatives) <= _MOST_LEVELS) or 0.0 in counts:
        return []
    are_round = all(float(f"{number:.0e}") == number for number in negatives)
    is_repeated = any(counts[number] > 1 for number in negatives)
    return negatives if are_round and is_repeated and -negatives[-1] <= min(positives) else []


def _cause(plan: ComparisonPlan, codes: Collection[float], meaning: str) -> str:
    operands = _own_operands(plan)
    positions = {at for operand in operands for at, number in _numbers(plan, operand) if number in codes}
    rows = CellList.of([plan.target.scan.row_numbers[position] for position in sorted(positions)]).rows
    numbers = " and ".join(f"{number:.15g}" for number in codes)
    if len(codes) > 1:
        return f"{numbers} look like codes for {meaning}, but were taken for numbers in {rows}."
    return f"{numbers} looks like a code for {meaning}, but was taken for a number in {rows}."
