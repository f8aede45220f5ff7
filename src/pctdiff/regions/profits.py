"""Finds the sections and lines that a statement's own profits show to be costs, by taking them off.

Revenue         1000
Cost of sales    600    taken off, since
Gross profit     400    is 1000 − 600
Tax               90    taken off, since
Net profit       310    is the profit before it, less 90
"""

from collections.abc import Container, Iterator, Sequence
from itertools import chain, combinations
from math import isclose
from typing import NamedTuple

from pctdiff.regions.sections import Amounts, Outline, agree

_MOST_TOTALS = 50
_MOST_LINES = 2000  # a longer table is a list, and no statement
_MOST_PARTS = 12  # that are tried as costs, alone and in twos and threes
_HALF_A_CENT = 0.005


class Part(NamedTuple):
    """A part of a statement is a section with its total, or one line."""

    name: str
    rows: range


def parts_taken_off(outline: Outline, costs: Container[int]) -> list[Part]:
    """Returns the parts that have none of these costs, though a profit subtracts them like those."""
    return _walked(outline, costs).taken_off if _is_statement(outline) else []


def all_costs(outline: Outline) -> list[Part]:
    """Returns all the parts that profits subtract, or none unless they explain every line."""
    if not _is_statement(outline):
        return []
    walk = _walked(outline, ())
    return walk.taken_off if walk.explains_all else []


def _is_statement(outline: Outline) -> bool:
    return bool(outline.totals) and len(outline.lines) <= _MOST_LINES


def _walked(outline: Outline, costs: Container[int]) -> "_Walk":
    walk = _Walk(outline, costs)
    for total in outline.totals[:_MOST_TOTALS]:
        if total not in costs and any(outline.amounts(total)) and not outline.summed_by(total):
            walk.add_profit(total)
    return walk


class _Walk:
    """Goes down the profits of a statement, and explains each by the lines since the one before it."""

    def __init__(self, outline: Outline, costs: Container[int]) -> None:
        self._outline = outline
        self._amounts = {line: outline.amounts(line) for line in outline.lines if not outline.is_ratio(line)}
        self._costs = {line for line in self._amounts if line in costs}
        self._sections = [
            Part(heading.text, outline.section(heading))
            for heading in outline.section_headings[:_MOST_TOTALS]
        ]
        self._previous: int | None = None
        self._is_any_unexplained = False
        self.taken_off: list[Part] = []

    @property
    def explains_all(self) -> bool:
        """Tells whether each profit was explained, and no line follows the last."""
        return not self._is_any_unexplained and max(self._amounts, default=0) < (self._previous or 0)

    def add_profit(self, total: int) -> None:
        """Notes the fewest parts that explain a profit. An exact sum goes before a rounded one."""
        profit = self._outline.amounts(total)
        fitting = []
        for parts, result, count in self._readings(total):
            if agree(profit, result, count):
                fitting.append((not _are_equal(profit, result), len(parts), parts))
        if fitting:
            *_, parts = min(fitting, key=lambda fit: fit[:2])
            self.taken_off += parts
            self._costs.update(line for part in parts for line in self._lines_in(part.rows))
        else:
            self._is_any_unexplained = True
        self._previous = total

    def _readings(self, total: int) -> Iterator[tuple[Sequence[Part], Amounts, int]]:
        """Yields each choice of further costs, with the profit that it gives, and of how many lines."""
        outline = self._outline
        top = outline.region.span.start
        rows = range(top if self._previous is None else self._previous + 1, total)
        starts = [self._net(rows)]
        if self._previous is not None:  # it builds on that profit, stands alone, or starts from the top
            carried = _plus(outline.amounts(self._previous), starts[0])
            starts += [carried, self._net(range(top, total))]
        count = len(self._lines_in(range(top, total)))
        for parts in (self._parts_in(rows), self._single_lines(rows)):
            sums = {part: self._net(part.rows) for part in parts}
            for choice in _choices(parts):
                for result in starts:
                    for part in choice:
                        result = _plus(result, sums[part], times=-2)
                    yield choice, result, count

    def _parts_in(self, rows: range) -> list[Part]:
        """Returns the outermost sections that have no costs, and the other lines that are none."""
        parts: list[Part] = []
        covered: set[int] = set()
        for section in self._sections:
            lines = self._lines_in(section.rows)
            is_inside = bool(lines) and lines[0] in rows and lines[-1] in rows
            if is_inside and covered.isdisjoint(lines) and self._costs.isdisjoint(lines):
                parts.append(section)
                covered.update(lines)
        parts += [line for line in self._single_lines(rows) if line.rows.start not in covered]
        return sorted(parts, key=lambda part: part.rows.start)

    def _single_lines(self, rows: range) -> list[Part]:
        lines = [line for line in self._lines_in(rows) if line not in self._costs]
        return [Part(self._outline.name(line), range(line, line + 1)) for line in lines]

    def _lines_in(self, rows: range) -> list[int]:
        return [line for line in self._outline.lines_in(rows) if line in self._amounts]

    def _net(self, rows: range) -> Amounts:
        """Returns the sums of the lines in these rows, with the costs subtracted."""
        net = self._outline.sums(range(0))
        for line in self._lines_in(rows):
            net = _plus(net, self._amounts[line], times=-1 if line in self._costs else 1)
        return net


def _choices(parts: Sequence[Part]) -> Iterator[Sequence[Part]]:
    """Returns the sets of parts that may be the costs: any few, or all from some part on."""
    few = (choice for count in range(4) for choice in combinations(parts[-_MOST_PARTS:], count))
    return chain(few, (parts[first:] for first in range(max(len(parts) - _MOST_TOTALS, 0), len(parts) - 3)))


def _plus(amounts: Amounts, others: Amounts, times: int = 1) -> Amounts:
    return tuple(amount + times * other for amount, other in zip(amounts, others, strict=True))


def _are_equal(amounts: Amounts, others: Amounts) -> bool:
    return all(isclose(a, b, abs_tol=_HALF_A_CENT) for a, b in zip(amounts, others, strict=True))
