"""How formulas name the limits, and look them up in a table."""

from collections.abc import Mapping
from typing import NamedTuple

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Constant, Lookup, PerRow
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import State
from pctdiff.functions import formulas
from pctdiff.functions.cell_formulas import BOTH_LOW, WITHIN_ABSOLUTE, Limits
from pctdiff.output.columns.terms import holds, reference, swapped
from pctdiff.xlsx.model import UNCACHED
from pctdiff.xlsx.references import letters, sheet_prefix


class LimitTerm(NamedTuple):
    number: str
    is_live: bool = False  # then it is a cell, which may be empty
    is_fraction: bool = False  # a percent limit in percent format
    factor: float = 1.0

    def times(self, number: str) -> str:
        return number if self.factor == 1 else f"{formulas.number(self.factor)}*{number}"


class LimitTerms:
    def __init__(self, plan: ComparisonPlan, columns: Mapping[str, int]) -> None:
        """`columns` are the new ones, by their key."""
        self._plan, self._columns = plan, columns
        self.usual = {key: self._usual(key) for key in plan.limits}

    def unusual(self, inputs: Inputs) -> tuple[dict[int, dict[str, LimitTerm]], dict[int, str]]:
        """The rows whose limits differ in form, and for a bad limit a test that it is still there."""
        found: dict[int, dict[str, LimitTerm]] = {}
        bad: dict[int, str] = {}
        for key, limit in self._plan.limits.items():
            if not isinstance(limit, PerRow):
                continue
            usual, in_percent = self.usual[key], limit.in_percent_format(inputs.rows)
            for offset in set(range(len(inputs.rows))) - in_percent if usual.is_fraction else in_percent:
                found.setdefault(offset, {})[key] = usual._replace(is_fraction=not usual.is_fraction)
            for offset, reading in limit.readings(inputs.rows, inputs.units).items():
                cell = limit.operand[inputs.rows[offset]]
                if cell is not None and cell is not UNCACHED and reading.state in (State.NUMBER, State.BLANK):
                    literal = formulas.number(reading.number) if reading.state is State.NUMBER else '""'
                    number = swapped(usual.number, cell, literal)
                    found.setdefault(offset, {})[key] = usual._replace(number=number, is_fraction=False)
            for offset in limit.bad(inputs.rows, inputs.units):
                bad[offset] = holds(usual.number, limit.operand[inputs.rows[offset]])
        return found, bad

    def lookup(self, limit: Lookup) -> str:
        """LOOKUP finds the line whose keys agree: for any other, the division fails."""
        index, table = limit.index, limit.index.table

        def cells(column: int) -> str:
            first, last = (f"${letters(column)}${pick(table.rows)}" for pick in (min, max))
            return f"{sheet_prefix(table.sheet)}{first}:{last}"

        filled = "TRIM(" + "&".join(map(cells, [*index.keys, *table.limits.values()])) + ')<>""'
        found = ""
        for pattern in reversed(index.patterns):
            keys = zip(index.keys.items(), pattern, strict=True)
            tests = [
                f"TRIM({cells(own)})=" + (f"TRIM({reference(x)})" if is_given else '""')
                for (own, x), is_given in keys
            ]
            tests += [filled] if index.has_gaps or not tests else []
            agrees = f"({tests[0]})" if len(tests) == 1 else "((" + ")*(".join(tests) + "))"
            line = f'LOOKUP(2,1/{agrees},{cells(table.limits[limit.key])}&"")'
            found = f"IFERROR({line},{found})" if found else line
        scale = "*100" if limit.key == "limit" and table.in_percent_format else ""
        formula = f"IFERROR(VALUE({found}){scale},{self._unlisted(limit)})"
        if index.keys and (limit.default or limit.yields_to_absolute or not all(map(all, index.patterns))):
            return f'IF(ISERROR({"&".join(map(reference, index.keys.values()))}),"",{formula})'
        return formula

    def _unlisted(self, limit: Lookup) -> str:
        if limit.default:
            term = self._constant(limit.default)
            scale = "*100" if term.is_fraction and limit.key == "limit" else ""
            return (
                f'IF(COUNT({term.number}),{term.times(term.number)}{scale},"")'
                if term.is_live
                else term.number
            )
        if not limit.yields_to_absolute:
            return '""'
        absolute, below = (
            reference(self._columns[key]) if key in self._columns else "" for key in ("abs_limit", "below")
        )
        return f'IF(COUNT({absolute}){f">COUNT({below})" if below else ""},0,"")'

    def _usual(self, key: str) -> LimitTerm:
        limit = self._plan.limits[key]
        if isinstance(limit, Constant):
            return self._constant(limit)
        if isinstance(limit, Lookup):
            return LimitTerm(reference(self._columns[key]), True)
        # A table has one formula for its new rows, so the usual one follows the usual format.
        middle = self._plan.target.body[len(self._plan.target.body) // 2]
        is_fraction = bool(limit.in_percent_format(range(middle, middle + 1)))
        return LimitTerm(reference(limit.operand.column), True, is_fraction, limit.factor)

    def _constant(self, limit: Constant) -> LimitTerm:
        if limit.cell is None and isinstance(limit.value, float):
            return LimitTerm(formulas.number(limit.value))
        assert limit.cell
        return LimitTerm(
            limit.cell.seen_from(self._plan.target.scan.sheet), True, limit.is_percentage, limit.factor
        )


def as_limits(terms: Mapping[str, LimitTerm]) -> Limits:
    percent, absolute, below = (terms.get(key) for key in ("limit", "abs_limit", "below"))

    def amount(term: LimitTerm | None) -> str | None:
        return term and term.times(f"N({term.number})" if term.is_live and percent else term.number)

    cells = [term.number if term and term.is_live else None for term in (absolute, below)]
    share = percent and percent.times(percent.number if percent.is_fraction else f"{percent.number}%")
    # Where one cell gives both, a blank there leaves the percent limit alone as it is.
    return Limits(share, amount(absolute), amount(below), *(cells if cells[0] != cells[1] else ()))


def required_cell(plan: ComparisonPlan, limits: Mapping[str, LimitTerm]) -> str | None:
    """The cell without which a row cannot be judged."""
    term = limits.get(plan.required_limit)
    return term.number if term and term.is_live else None


def excuse(limits: Mapping[str, LimitTerm]) -> str:
    """Which of the other limits let a row pass."""
    absolute, below = limits.get("abs_limit"), limits.get("below")
    if absolute and absolute.is_live and below and absolute.number != below.number:
        return f'IF(COUNT({absolute.number}),"{WITHIN_ABSOLUTE}","{BOTH_LOW}")'
    return f'"{WITHIN_ABSOLUTE if absolute else BOTH_LOW}"'
