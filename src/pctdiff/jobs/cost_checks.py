"""Checks the rows that `costs` names against the table, since a cost that is missed gets the wrong effect."""

from collections.abc import Iterator, Sequence

from pctdiff.comparing.statistics import CellList
from pctdiff.errors import Message, bad_option, message
from pctdiff.regions.costs import Costs
from pctdiff.regions.profits import parts_taken_off
from pctdiff.regions.top_rows import listed
from pctdiff.values.cells import is_blank


def cost_warnings(tables: Sequence[Costs]) -> list[Message]:
    """Returns the warnings on the costs of a file's tables, and refuses `costs` if it names no row in any."""
    specs = list(dict.fromkeys(spec for costs in tables for spec in costs.specs))
    unused = [spec for spec in specs if not any(spec in costs.used for costs in tables)]
    if unused and not any(costs.used or costs.has_rows for costs in tables):
        raise bad_option("costs", f"names no row: {listed(unused)}.", _what_there_is(tables), "no-rows")
    warnings = []
    if unused:
        fault = f"had no effect in part: no row or heading fits {listed(unused)}."
        warnings.append(bad_option("costs", fault, "Check the spelling.", "no-effect").message)
    for costs in tables:
        if costs.has_rows:
            warnings += [*_negative(costs), *_without_type(costs), *_missed_sections(costs)]
    return list(dict.fromkeys(warnings))


def _what_there_is(tables: Sequence[Costs]) -> str:
    """Returns the way out for a name that is not there."""
    for costs in tables:
        for column in costs.named_columns:
            cells = costs.region.scan.columns[column]
            held = dict.fromkeys(str(cells[line]) for line in costs.outline.lines if cells[line] is not None)
            return f"The rows have {listed(list(held))}."
    headings = [heading.text for costs in tables for heading in costs.outline.section_headings]
    if headings:
        return f"The headings are {listed(list(dict.fromkeys(headings)))}."
    return "Give a row's label, or a column and its values, as in Type=Expense."


def _negative(costs: Costs) -> Iterator[Message]:
    """Yields a warning if the costs are written as negative numbers, in which a rise is a saving."""
    outline = costs.outline
    amounts = [
        amount for line in outline.lines if line in costs for amount in outline.amounts(line) if amount
    ]
    if 2 * sum(amount < 0 for amount in amounts) > len(amounts):
        cause = "The costs are negative numbers, so a saving counts as a rise, and as adverse."
        yield message("costs", cause, "Where costs are negative, give --costs none.")


def _without_type(costs: Costs) -> Iterator[Message]:
    """Yields a warning of the lines that say nothing in a column which is to tell the costs."""
    region = costs.region
    for column in set(costs.named_columns):
        cells = region.scan.columns[column]
        blank = [line for line in costs.outline.lines if line not in costs and is_blank(cells[line])]
        if blank and len(costs.specs) == len(costs.named_columns):
            rows = CellList.of([region.scan.row_numbers[line] for line in blank]).rows
            cause = (
                f"There is nothing in {region.title(column)} in {rows}, so a fall counts as adverse there."
            )
            yield message("costs", cause, "Fill it in, or name such a row with another --costs.")


def _missed_sections(costs: Costs) -> Iterator[Message]:
    """Yields a warning of the sections and lines that are no costs, though a profit takes them off."""
    if missed := parts_taken_off(costs.outline, costs):
        names = list(dict.fromkeys(part.name for part in missed))
        cause = f"A profit takes off {listed(names)} like a cost, but a fall there counts as adverse."
        yield message("costs", cause, "Name each with a --costs of its own.")
