"""Finds the sections that a statement's own profits show to be costs, by taking them off."""

from collections.abc import Container, Mapping, Sequence
from itertools import combinations

from pctdiff.regions.sections import Amounts, Heading, Outline, agree

_MOST_SECTIONS = 12  # that are tried as costs, alone and in twos and threes
_MOST_TOTALS = 50


def sections_taken_off(outline: Outline, costs: Container[int]) -> list[Heading]:
    """Returns the sections that have none of these costs, though a profit subtracts them like those."""
    sections = {}
    for heading in outline.section_headings[:_MOST_TOTALS]:
        rows = outline.section(heading)
        if not any(line in costs for line in outline.lines_in(rows)):
            sections[heading] = rows
    taken_off: list[Heading] = []
    for total in outline.totals[:_MOST_TOTALS]:
        if sections and total not in costs and not outline.summed_by(total):
            above = [(heading, rows) for heading, rows in sections.items() if rows.stop <= total]
            taken_off += _taken_off(outline, costs, total, dict(above[:_MOST_SECTIONS]))
    return list(dict.fromkeys(taken_off))


def _taken_off(
    outline: Outline, costs: Container[int], total: int, sections: Mapping[Heading, range]
) -> tuple[Heading, ...]:
    """Returns the fewest sections that a total subtracts besides the costs, if that is what explains it."""
    above = range(outline.region.span.start, total)
    lines = outline.lines_in(above)
    profit = _less_twice(outline.sums(above), [outline.amounts(line) for line in lines if line in costs])
    for count in range(4):
        for headings in combinations(sections, count):
            sums = [outline.sums(sections[heading]) for heading in headings]
            if agree(outline.amounts(total), _less_twice(profit, sums), len(lines)):
                return headings
    return ()


def _less_twice(sums: Amounts, parts: Sequence[Amounts]) -> Amounts:
    """Returns the sums with these parts subtracted instead of added."""
    return tuple(total - 2 * sum(part[index] for part in parts) for index, total in enumerate(sums))
