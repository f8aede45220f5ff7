"""How the measures, the verdict and the note of two values are spelt."""

from collections.abc import Mapping, Sequence

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import State
from pctdiff.comparing.results import FOR_AMOUNTS, one_way
from pctdiff.functions import cell_formulas, formulas
from pctdiff.functions.cell_formulas import MISSING, NO_LIMIT, NOT_A_NUMBER, Limits
from pctdiff.output.columns.limit_terms import LimitTerm, as_limits, excuse, required_cell
from pctdiff.output.columns.terms import Term, reference
from pctdiff.rules.measures import CHECK, FAIL, NOTE, PASS, REVIEW, Measure


class PairFormulas:
    def __init__(self, plan: ComparisonPlan, columns: Mapping[str, int]) -> None:
        self._plan, self._settings, self._columns = plan, plan.settings, columns

    def formula(self, key: str, terms: Sequence[Term], limits: Mapping[str, LimitTerm]) -> str:
        a, b = terms
        if key in (CHECK, NOTE):
            return self._check(a, b, limits) if key == CHECK else self._note(a, b, limits)
        return self._measure(self._settings.known_measures[key], a, b)

    def variants(self, terms: Sequence[Term]) -> list[Sequence[Term]]:
        return [terms]

    def unaided_note(self, inputs: Inputs, offset: int) -> str:
        """What the formula says of a row that has no result, going by COUNT and COUNTA."""
        empty = [others.get(offset, 0.0) is None for others in inputs.others]
        numbers = [reading.state is State.NUMBER for reading in inputs.readings[offset]]
        is_hidden = offset in inputs.clashes or any(offset in x for x in inputs.qualifiers)
        if sum(empty) + sum(numbers) < len(empty) or (is_hidden and any(empty)):
            return NOT_A_NUMBER
        return MISSING if any(numbers) and self._settings.missing != "skip" else ""

    def _measure(self, measure: Measure, a: Term, b: Term) -> str:
        fallback = formulas.text(self._settings.if_undefined)
        is_fraction = self._settings.fraction and measure.is_percent
        if self._settings.write == "functions" and measure.function:
            values = [a.value, b.value] if self._settings.has_note else [a.argument, b.argument]
            base = [formulas.text(measure.key.partition(":")[2])] if ":" in measure.key else []
            arguments = [*values, *base, *([fallback] if measure.base else [])]
            call = f"{measure.function.name}({','.join(arguments)})"
            call = f"IF(ISNUMBER({call}),{call}/100,{call})" if is_fraction else call
            return cell_formulas.if_numbers(a.guard, b.guard, call) if self._settings.has_note else call
        assert measure.formula
        body = measure.formula(a.value, b.value)
        if isinstance(body, formulas.Ratio):
            body = body.in_cell(fallback, "*100" if measure.is_percent and not is_fraction else "")
        guarded = cell_formulas.if_numbers if self._settings.has_note else cell_formulas.unless_blank
        return guarded(a.guard, b.guard, body)

    def _check(self, a: Term, b: Term, limits: Mapping[str, LimitTerm]) -> str:
        values, judged = f"{a.guard},{b.guard}", f'"{REVIEW}"'
        if limits:
            judged = f'IF({self._within(a, b, as_limits(limits), self._settings.fail_on)},"{PASS}","{FAIL}")'
        skips, cell = self._settings.missing == "skip", required_cell(self._plan, limits)
        otherwise = f'IF(COUNTA({values}){f">COUNT({values})" if skips else ""},"{REVIEW}","")'
        if cell and not skips:
            return f"IF(COUNT({values},{cell})<3,{otherwise},{judged})"
        judged = f'IF(COUNT({cell}),{judged},"{REVIEW}")' if cell else judged
        return cell_formulas.if_numbers(a.guard, b.guard, judged, otherwise)

    def _note(self, a: Term, b: Term, limits: Mapping[str, LimitTerm]) -> str:
        body = f'"{FOR_AMOUNTS}"' if self._plan.limits and not limits else self._excuse(a, b, limits)
        if cell := required_cell(self._plan, limits):
            body = f'IF(COUNT({cell}),{body},"{NO_LIMIT}")'
        why = cell_formulas.why_not_numbers(a.guard, b.guard)
        if self._settings.missing == "skip":
            why = f'IF(COUNTA({a.guard},{b.guard})>COUNT({a.guard},{b.guard}),"{NOT_A_NUMBER}","")'
        return cell_formulas.if_numbers(a.guard, b.guard, body, why)

    def _excuse(self, a: Term, b: Term, limits: Mapping[str, LimitTerm]) -> str:
        """Why a row passed though it is over its limit."""
        fail_on = self._settings.fail_on
        if not limits or (len(limits) == 1 and fail_on == "both"):
            return '""'
        words = excuse(limits)
        if fail_on != "both":
            is_other_way = f"{b.value}{'<' if fail_on == 'rise' else '>'}{a.value}"
            words = (
                f'IF({is_other_way},"{one_way(fail_on)}",{words})'
                if len(limits) > 1
                else f'"{one_way(fail_on)}"'
            )
        alone = as_limits({self._plan.required_limit: limits[self._plan.required_limit]})
        unless_within = f'IF({self._within(a, b, alone, "both")},"",{words})'
        return f'IF({reference(self._columns[CHECK])}="{PASS}",{unless_within},"")'

    def _within(self, a: Term, b: Term, limits: Limits, fail_on: str) -> str:
        return cell_formulas.within(a.value, b.value, limits, self._settings.judged.base == "first", fail_on)
