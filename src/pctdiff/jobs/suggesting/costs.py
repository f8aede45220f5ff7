"""Suggests which rows of a budget are costs, in which a rise is adverse."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column
from pctdiff.jobs.suggesting.paired_rows import types_option
from pctdiff.jobs.suggesting.row_keys import rows_by_key
from pctdiff.jobs.suggesting.sections import Section
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Suggestion, can_be_pasted, one_or_many

_MOST_TYPES = 12
_MOST_LABELS = 12
_MOST_COSTS = 8  # that a command names one by one
_MOST_NAMED = 3  # in a doubt


class Side(Enum):
    COST = auto()
    INCOME = auto()
    RESULT = auto()  # such as a profit
    UNKNOWN = auto()


def with_costs(table: Table, job: Suggestion) -> list[Suggestion]:
    """Returns a variance with its costs, if the table shows them. After a guess comes the job as it was."""
    if job.options.get("preset") != "variance" or not job.columns:
        return [job]
    types = next((label for label in table.labels[:_MOST_LABELS] if _holds_types(label)), None)
    sections = _sections_by(types) if types else table.sections
    amounts = next(column for column in table.columns if column.number == job.columns[0])

    costs = _by_signs(sections, amounts)
    doubt = None
    if not costs:
        costs = _by_types(table, types) if types else _by_names(sections)
        doubt = _doubt(table, sections)
    if not costs:
        return [job]
    suggestion = replace(job, options=job.options | {"costs": one_or_many(costs)}, doubt=job.doubt or doubt)
    return [suggestion, job] if doubt else [suggestion]


def _side_of(name: str) -> Side:
    """Returns what an account's name says: "Cost of sales" is a cost, "Income and expenses" is not."""
    words = hints.words_in(name)
    if words & hints.PROFIT:
        return Side.RESULT
    if words & hints.COST:
        is_mixed = words & (hints.INCOME - {"sales"}) and not words & {"of", "tax", "taxes"}
        return Side.UNKNOWN if is_mixed else Side.COST
    return Side.INCOME if words & hints.INCOME else Side.UNKNOWN


def _holds_types(column: Column) -> bool:
    """Returns whether a column sorts the rows into a few kinds, of which some are costs."""
    if not 1 < len(column.spellings) <= _MOST_TYPES:
        return False
    sides = {_side_of(name) for name in column.spellings.values()}
    is_headed_so = column.says(hints.TYPE)
    repeats = len(column.spellings) < len(column.filled)
    return Side.COST in sides and (is_headed_so or (repeats and sides == {Side.COST, Side.INCOME}))


def _sections_by(types: Column) -> list[Section]:
    rows = rows_by_key(types, range(len(types.cells)))
    return [Section(name, rows[key]) for key, name in types.spellings.items()]


def _by_signs(sections: Sequence[Section], amounts: Column) -> list[str]:
    """Returns "none" where costs are negative, and "all" where income is, as in a trial balance."""

    def signs(*sides: Side) -> set[bool]:
        own = (section for section in sections if _side_of(section.name) in sides)
        totals = (sum(amounts.numbers.get(offset, 0.0) for offset in section.offsets) for section in own)
        return {total > 0 for total in totals if total}

    income = signs(Side.INCOME)
    costs = signs(Side.COST) or signs(Side.UNKNOWN)
    if len(income) == len(costs) == 1 and income != costs:
        return ["none" if True in income else "all"]
    return []


def _by_types(table: Table, types: Column) -> list[str]:
    keys = [key for key, name in types.spellings.items() if _side_of(name) is Side.COST]
    option = types_option(table, types, keys)
    return [option] if option else []


def _by_names(sections: Sequence[Section]) -> list[str]:
    """Returns the names of the costs. With no headings, that takes a known side for every line."""
    sides = [_side_of(section.name) for section in sections]
    has_headings = any(section.has_heading for section in sections)
    if not has_headings and (Side.UNKNOWN in sides or Side.INCOME not in sides):
        return []
    names = [section.name for section, side in zip(sections, sides, strict=True) if side is Side.COST]
    names = list(dict.fromkeys(names))
    can_be_given = all(can_be_pasted(name) and "=" not in name for name in names)
    return names if can_be_given and len(names) <= _MOST_COSTS else []


def _doubt(table: Table, sections: Sequence[Section]) -> str | None:
    unknown = [
        section.name for section in sections if section.name and _side_of(section.name) is Side.UNKNOWN
    ]
    if unknown:
        listed = ", ".join(f'"{name}"' for name in unknown[:_MOST_NAMED])
        more = " and others" if len(unknown) > _MOST_NAMED else ""
        return f"A rise counts as favourable in {listed}{more}. Add to --costs whatever is a cost."
    if not table.is_read_in_full:
        return "Only the first rows were read, so --costs may lack some costs further down."
    return None
