"""How the measures, the verdict and the note of three or more values are spelt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import ONLY_ONE, State
from pctdiff.comparing.results import FOR_AMOUNTS
from pctdiff.comparing.shapes import LEFT_OUT, ZERO
from pctdiff.functions import cell_formulas, formulas
from pctdiff.functions.cell_formulas import NO_LIMIT, NOT_A_NUMBER
from pctdiff.output.columns.limit_terms import LimitTerm, as_limits, excuse, required_cell
from pctdiff.output.columns.terms import Term, reference
from pctdiff.rules.measures import CHECK, FAIL, NOTE, PASS, REVIEW
from pctdiff.rules.several_measures import LOWEST, LOWEST_OF

_FUNCTIONS = {"count": "COUNT", "average": "AVERAGE", LOWEST: "MIN", "highest": "MAX"}
_LONGEST_TEXT = 32767


class _Row(NamedTuple):
    each: Sequence[str]
    cells: str  # all, as arguments
    entries: str  # how many are not blank

    def of(self, function: str) -> str:
        return f"{function}({self.cells})"

    def gap(self, key: str) -> str:
        return self.of("STDEV") if key == "rsd" else f"({self.of('MAX')}-{self.of('MIN')})"

    def if_numbers(self, body: str, otherwise: str = '""') -> str:
        """Two or more, and nothing else."""
        return f"IF({self.of('COUNT')}<MAX(2,{self.entries}),{otherwise},{body})"

    def unless_zero(self, body: str, otherwise: str) -> str:
        return f'IF(AND({self.of("MIN")}=0,{self.of("MAX")}>0),"{otherwise}",{body})'


class SeveralFormulas:
    def __init__(self, plan: ComparisonPlan, columns: Mapping[str, int]) -> None:
        self._plan, self._settings, self._columns = plan, plan.settings, columns

    def formula(self, key: str, terms: Sequence[Term], limits: Mapping[str, LimitTerm]) -> str:
        row = self._row(terms)
        if key in (CHECK, NOTE):
            return self._check(row, limits) if key == CHECK else self._note(row, limits)
        if key == LOWEST_OF:
            return row.if_numbers(self._lowest_of(row))
        if key in _FUNCTIONS:
            return row.if_numbers(row.of(_FUNCTIONS[key]))
        ratio = formulas.Ratio(row.gap(key), f"ABS({row.of('AVERAGE')})", f"{row.of('AVERAGE')}=0")
        fallback = formulas.text(self._settings.if_undefined)
        return row.if_numbers(ratio.in_cell(fallback, "" if self._settings.fraction else "*100"))

    def variants(self, terms: Sequence[Term]) -> list[Sequence[Term]]:
        """A row with an odd cell lists its cells, where the others have a range."""
        return [terms, [Term(*[f"IF({terms[0].value}=0,0,{terms[0].value})"] * 2), *terms[1:]]]

    def unaided_note(self, inputs: Inputs, offset: int) -> str:
        """What the formula says of a row that has no result."""
        states = [reading.state for reading in inputs.readings[offset]]
        if offset in inputs.clashes or {*states} - {State.NUMBER, State.BLANK}:
            return NOT_A_NUMBER
        return ONLY_ONE if State.NUMBER in states and self._settings.missing != "skip" else ""

    def _row(self, terms: Sequence[Term]) -> _Row:
        each, columns = [term.argument for term in terms], self._plan.columns
        is_range = each == list(map(reference, range(columns[0], columns[0] + len(columns))))
        cells = f"{each[0]}:{each[-1]}" if is_range else ",".join(each)
        return _Row(
            each, cells, f"COUNTA({cells})" + "".join(f"-({term.mark})" for term in terms if term.mark)
        )

    def _lowest_of(self, row: _Row) -> str:
        lowest = reference(self._columns[LOWEST]) if LOWEST in self._columns else row.of("MIN")
        names = (formulas.text(f", {operand.label}") for operand in self._plan.operands)
        tests = (
            f'IF(COUNT({x}),IF({x}={lowest},{name},""),"")' for x, name in zip(row.each, names, strict=True)
        )
        return f"MID({'&'.join(tests)},3,{_LONGEST_TEXT})"

    def _check(self, row: _Row, limits: Mapping[str, LimitTerm]) -> str:
        judged = f'IF({self._within(row, limits)},"{PASS}","{FAIL}")' if limits else f'"{REVIEW}"'
        if cell := required_cell(self._plan, limits):
            judged = f'IF(COUNT({cell}),{judged},"{REVIEW}")'
        is_open = row.entries + (f">{row.of('COUNT')}" if self._settings.missing == "skip" else "")
        return row.if_numbers(row.unless_zero(judged, REVIEW), f'IF({is_open},"{REVIEW}","")')

    def _note(self, row: _Row, limits: Mapping[str, LimitTerm]) -> str:
        has_blanks = f"{row.of('COUNT')}<{len(row.each)}"
        body = f'IF({has_blanks},"{LEFT_OUT}","")'
        if len(limits) > 1:
            alone = {self._plan.required_limit: limits[self._plan.required_limit]}
            is_excused = f'AND({reference(self._columns[CHECK])}="{PASS}",NOT({self._within(row, alone)}))'
            body = f'IF({is_excused},{excuse(limits)}&IF({has_blanks},". {LEFT_OUT}",""),{body})'
        if cell := required_cell(self._plan, limits):
            body = f'IF(COUNT({cell}),{body},"{NO_LIMIT}")'
        body = f'"{FOR_AMOUNTS}"' if self._plan.limits and not limits else body
        alone_is = '""' if self._settings.missing == "skip" else f'IF({row.of("COUNT")},"{ONLY_ONE}","")'
        why = f'IF({row.entries}>{row.of("COUNT")},"{NOT_A_NUMBER}",{alone_is})'
        return row.if_numbers(row.unless_zero(body, ZERO), why)

    def _within(self, row: _Row, limits: Mapping[str, LimitTerm]) -> str:
        gap, ends = row.gap(self._settings.judged.key), (row.of("MIN"), row.of("MAX"))
        return cell_formulas.gap_within(gap, *ends, row.of("AVERAGE"), as_limits(limits))
