"""Spells the formula of a measure, a verdict or a note, from the terms of one row."""

from collections.abc import Mapping, Sequence

from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.results import LEFT_OUT
from pctdiff.comparing.verdicts import FOR_AMOUNTS
from pctdiff.functions import cell_formulas, formulas
from pctdiff.functions.cell_formulas import NO_LIMIT, NOT_A_NUMBER
from pctdiff.output.columns.terms import Term, reference
from pctdiff.pass_rule.rule_test import LimitTerm
from pctdiff.rules.measure import Measure, References
from pctdiff.rules.measures import CHECK, FAIL, NOTE, PASS, REVIEW


class Spelling:
    def __init__(
        self,
        plan: ComparisonPlan,
        columns: Mapping[str, int],
        terms: Sequence[Term],
        limits: Mapping[str, LimitTerm],
    ) -> None:
        """`columns` are the new ones, by their key. `limits` may be fewer than the plan's."""
        self._settings = plan.settings
        self._shape = plan.settings.shape
        self._terms = terms
        self._limits = limits
        self._is_judged = bool(plan.rule)
        self._rule = plan.rule.with_limits(limits) if plan.rule and limits else None

        each, listed = self._arguments(plan.columns)
        others = {key: reference(column) for key, column in columns.items()}
        self._cells = self._shape.cells(each, listed)
        self._row = References(self._cells, plan.labels, each, others)
        self._count = f"COUNT({listed})"
        self._entries = f"COUNTA({listed})" + "".join(f"-({term.mark})" for term in terms if term.mark)

    def _arguments(self, columns: Sequence[int]) -> tuple[list[str], str]:
        """Returns what the arithmetic takes for each operand, and the arguments by which they are counted."""
        if not self._shape.leaves_out_blanks:
            return [term.value for term in self._terms], ",".join(term.guard for term in self._terms)
        # Functions such as AVERAGE count and calculate from the same arguments.
        each = [term.argument for term in self._terms]
        side_by_side = [reference(column) for column in range(columns[0], columns[0] + len(columns))]
        return each, f"{each[0]}:{each[-1]}" if each == side_by_side else ",".join(each)

    def formula(self, key: str) -> str:
        if key == CHECK:
            return self._check()
        if key == NOTE:
            return self._note()
        return self._measure(self._settings.known_measures[key])

    def _if_numbers(self, body: str, otherwise: str = '""') -> str:
        needed = f"MAX(2,{self._entries})" if self._shape.leaves_out_blanks else len(self._terms)
        return f"IF({self._count}<{needed},{otherwise},{body})"

    def _measure(self, measure: Measure) -> str:
        if self._settings.write == "functions" and measure.function:
            return self._call(measure, measure.function.name)
        body = measure.formula(self._row)
        if isinstance(body, formulas.Ratio):
            scale = "*100" if measure.is_percent and not self._settings.fraction else ""
            body = body.in_cell(formulas.text(self._settings.if_undefined), scale)
        if self._settings.counts_numbers:
            return self._if_numbers(body)
        return cell_formulas.unless_blank([term.guard for term in self._terms], body)

    def _call(self, measure: Measure, function: str) -> str:
        """Returns a call of the worksheet function, which by itself gives nothing for a blank."""
        counts = self._settings.counts_numbers
        arguments = [term.value if counts else term.argument for term in self._terms]
        arguments += map(formulas.text, measure.function_arguments)
        if measure.base:
            arguments.append(formulas.text(self._settings.if_undefined))
        call = f"{function}({','.join(arguments)})"
        if self._settings.fraction and measure.is_percent:
            call = f"IF(ISNUMBER({call}),{call}/100,{call})"
        return self._if_numbers(call) if counts else call

    def _check(self) -> str:
        review = f'"{REVIEW}"'
        skips = self._settings.missing == "skip"
        is_open = f"{self._entries}>{self._count}" if skips else self._entries
        without_numbers = f'IF({is_open},{review},"")'
        verdict = review
        if self._rule:
            verdict = f'IF({self._rule.formula(self._cells, self._limits)},"{PASS}","{FAIL}")'
        if main := self._main_limit_cell():
            if not (skips or self._shape.leaves_out_blanks):  # one count serves the values and the limit
                count = f"COUNT({self._cells.listed},{main})"
                return f"IF({count}<{len(self._terms) + 1},{without_numbers},{verdict})"
            verdict = f"IF(COUNT({main}),{verdict},{review})"
        for test in self._shape.doubt_formulas(self._cells).values():
            verdict = f"IF({test},{review},{verdict})"
        return self._if_numbers(verdict, without_numbers)

    def _note(self) -> str:
        note = self._remarks()
        if self._is_judged and not self._rule:
            note = f'"{FOR_AMOUNTS}"'
        if main := self._main_limit_cell():
            note = f'IF(COUNT({main}),{note},"{NO_LIMIT}")'
        for reason, test in self._shape.doubt_formulas(self._cells).items():
            note = f'IF({test},"{reason}",{note})'
        lone = f'IF({self._count},"{self._shape.lone_value}","")'
        if self._settings.missing == "skip":
            lone = '""'
        return self._if_numbers(note, f'IF({self._entries}>{self._count},"{NOT_A_NUMBER}",{lone})')

    def _remarks(self) -> str:
        """Returns the note of a judged row: why it passed though over its limit, and what was left out."""
        has_blanks = f"{self._count}<{len(self._terms)}"
        left_out = f'IF({has_blanks},"{LEFT_OUT}","")' if self._shape.leaves_out_blanks else '""'
        if not (self._rule and self._rule.has_excuses):
            return left_out
        has_passed = f'{self._row.columns[CHECK]}="{PASS}"'
        is_within = self._rule.main_limit_alone().formula(self._cells, self._limits)
        excuse = self._rule.excuse_formula(self._cells, self._limits)
        if not self._shape.leaves_out_blanks:
            return f'IF({has_passed},IF({is_within},"",{excuse}),"")'
        both = f'{excuse}&IF({has_blanks},". {LEFT_OUT}","")'
        return f"IF(AND({has_passed},NOT({is_within})),{both},{left_out})"

    def _main_limit_cell(self) -> str | None:
        """Returns the cell without which a row cannot be judged, if there is one."""
        term = self._limits[self._rule.main.key] if self._rule else None
        return term.number if term and term.is_live else None
