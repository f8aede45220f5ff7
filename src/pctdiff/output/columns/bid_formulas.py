"""Spells the formulas of a row of bids' totals, which leave out the bids that are incomplete.

They follow every change of a price. Once a line gains or loses one, they say to refresh.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.functions import formulas
from pctdiff.measures.verdicts import CHECK, NOTE, REVIEW
from pctdiff.output.columns.spelling import Spelling
from pctdiff.output.columns.terms import Term
from pctdiff.pass_rule.direction import NEVER
from pctdiff.pass_rule.interface import LimitTerm, all_of
from pctdiff.xlsx.model import UNCACHED, DateSerial
from pctdiff.xlsx.references import letters


def total_formulas(
    plan: ComparisonPlan,
    position: int,
    columns: Mapping[str, int],
    terms: Sequence[Term],
    limits: Mapping[str, LimitTerm],
) -> dict[str, str]:
    """Returns, by key, those formulas of a total's row that are not the usual ones. An empty one is none."""
    total = plan.bid_totals[position]
    # With no lines there is no guard, and a formula that reads no cell could not be known as ours.
    text = formulas.text(total.note(plan.labels)) if total.lines else ""
    note = {NOTE: text} if NOTE in columns else {}
    if not total.gaps:
        return {} if position in plan.target.judged_totals else note
    keys = [key for key in columns if key == CHECK or key in plan.settings.known_measures]
    complete = [operand for operand in range(len(terms)) if operand not in total.gaps]
    if len(complete) < 2:
        return {key: formulas.text(REVIEW if key == CHECK else "") for key in keys} | note
    of_complete = replace(plan, operands=[plan.operands[operand] for operand in complete])
    spelling = Spelling(of_complete, columns, [terms[operand] for operand in complete], limits, is_cost=NEVER)
    return {key: spelling.formula(key) for key in keys} | note


def same_lines_test(plan: ComparisonPlan, position: int) -> str:
    """Returns a test that each bid prices as many lines as now. Complete ones may gain or lose one alike."""
    total = plan.bid_totals[position]
    if not total.lines:
        return ""
    # With the total's own row, the range grows over a line that is inserted right above it.
    rows = range(total.lines.start, max(total.lines.stop, position + 1))
    counts = [_count(plan, column, rows) for column in plan.columns]
    if total.gaps:
        return all_of(f"{formula}={number}" for formula, number in counts)
    (first, first_number), *others = counts
    return all_of(f"{formula}-{first}={number - first_number}" for formula, number in others)


def _count(plan: ComparisonPlan, column: int, rows: range) -> tuple[str, int]:
    """Returns a formula that counts a column's numbers in these rows, and what it gives now."""
    scan = plan.target.scan
    others = scan.columns[column].non_numeric_in(rows.start, rows.stop).values()
    uncounted = sum(cell is not UNCACHED and not isinstance(cell, DateSerial) for cell in others)
    top, bottom = (f"{letters(column)}${scan.row_numbers[row]}" for row in (rows[0], rows[-1]))
    return f"COUNT({top}:{bottom})", len(rows) - uncounted
