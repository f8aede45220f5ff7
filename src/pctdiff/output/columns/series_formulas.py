"""Points the formulas of a comparison down a column at each row's partner."""

from typing import cast

from pctdiff.comparing.earlier_rows import Earlier, Withheld
from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.output.columns.terms import PARTNER, all_of, reference, unchanged_test
from pctdiff.output.columns.text_numbers import filled
from pctdiff.rules.measures import CHECK, NOTE, REVIEW
from pctdiff.xlsx.digits import each_as_text
from pctdiff.xlsx.model import ROW, UNCACHED
from pctdiff.xlsx.references import letters

_TO_REFRESH = "Not compared yet: refresh"


def with_partners(plan: ComparisonPlan, inputs: Inputs, columns: dict[str, list[str | None]]) -> None:
    """Puts the partners' row numbers into a run's formulas, and replaces those of the rows that have none."""
    row_map = plan.operands[0].row_map
    assert isinstance(row_map, Earlier)
    numbers = plan.target.scan.row_numbers
    run = slice(inputs.rows.start, inputs.rows.stop)
    partners = each_as_text([numbers[position] for position in row_map.positions[run]])
    fills = {ROW: each_as_text(list(numbers[run])), PARTNER: partners}
    for key, column in columns.items():
        patterns = cast(list[str], column)
        if patterns.count(patterns[0]) == len(patterns):
            column[:] = filled(patterns[0], fills, len(patterns))
        else:
            column[:] = [text.replace(PARTNER, row) for text, row in zip(patterns, partners, strict=True)]
        for offset, withheld in inputs.withheld.items():
            column[offset] = withheld_formula(plan, key, withheld)


def withheld_formula(plan: ComparisonPlan, key: str, withheld: Withheld) -> str | None:
    """Returns the formula of a row with no partner. Once it is mended, only a refresh finds one."""
    if key not in (CHECK, NOTE) or not withheld.reason:
        return None
    has_value = f"COUNTA({reference(plan.columns[-1])})"
    if key == CHECK:
        return f'IF({has_value},"{REVIEW}","")'
    formula = f'IF({has_value},"{_TO_REFRESH}","")'
    scan = plan.target.scan
    tests = []
    for position in withheld.positions:
        cell = scan.columns[withheld.column][position]
        if cell is not UNCACHED:
            tests.append(unchanged_test(f"{letters(withheld.column)}{scan.row_numbers[position]}", cell))
    return f'IF({all_of(tests)},"{withheld.reason}",{formula})' if tests else formula
