"""Spells the formula of a measure, a verdict or a note, from the terms of one row."""

from collections.abc import Mapping, Sequence

from pctdiff.comparing.limits import PerRow
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.results import LEFT_OUT
from pctdiff.comparing.verdicts import FOR_AMOUNTS
from pctdiff.functions import cell_formulas, formulas
from pctdiff.functions.cell_formulas import NO_LIMIT, NOT_A_NUMBER
from pctdiff.measures.measure import Measure, References
from pctdiff.measures.verdicts import CHECK, FAIL, NOTE, PASS, REVIEW
from pctdiff.output.columns.terms import Term, all_of, reference
from pctdiff.pass_rule.interface import LimitTerm

# A formula cannot read a text that was typed after the run, and a refresh may make a number of it.
NEW_TEXT = f"{NOT_A_NUMBER}: refresh"
NEW_LIMIT_TEXT = f"{NO_LIMIT}: refresh"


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
        self._sources = plan.limits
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
        usable = self._usable_limit_tests()
        is_in_count = bool(self._main_limit()) and not (skips or self._shape.leaves_out_blanks)
        if is_in_count:  # one count serves the values and the main limit
            usable = usable[1:]
        if usable:
            verdict = f"IF({all_of(usable)},{verdict},{review})"
        for test in self._shape.doubt_formulas(self._cells).values():
            verdict = f"IF({test},{review},{verdict})"
        if is_in_count:
            count = f"COUNT({self._cells.listed},{self._main_limit()})"
            return f"IF({count}<{len(self._terms) + 1},{without_numbers},{verdict})"
        return self._if_numbers(verdict, without_numbers)

    def _note(self) -> str:
        note = self._remarks()
        if self._sources and not self._rule:
            note = f'"{FOR_AMOUNTS}"'
        if usable := self._usable_limit_tests():
            note = f"IF({all_of(usable)},{note},{self._why_no_limit()})"
        for reason, test in self._shape.doubt_formulas(self._cells).items():
            note = f'IF({test},"{reason}",{note})'
        count = f"MIN({self._count},2)" if len(self._terms) > 2 else self._count
        note = f'CHOOSE({count}+1,"","{self._shape.lone_value}",{note})'
        return f'IF({self._entries}>{self._count},"{NEW_TEXT}",{note})'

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

    def _main_limit(self) -> str:
        """Returns what COUNT counts only if the main limit is usable, or nothing if that is no cell."""
        if not self._rule or not self._limits[self._rule.main.key].is_live:
            return ""
        cell = self._limits[self._rule.main.key].number
        # MEDIAN fails on a blank or a text, and the root on a negative number.
        return f"MEDIAN({cell})^0.5"

    def _optional_cells(self) -> dict[str, str]:
        """Returns the cells of the limits that may be left blank, by their key."""
        tests = self._rule.limit_tests[1:] if self._rule else []
        return {test.key: self._limits[test.key].number for test in tests if self._limits[test.key].is_live}

    def _usable_limit_tests(self) -> list[str]:
        """Returns a test for each limit in a cell, the main one first."""
        tests = [f"COUNT({self._main_limit()})"] if self._main_limit() else []
        for cell in self._optional_cells().values():
            tests.append(f'IF(ISNUMBER({cell}),{cell}>=0,IFERROR({cell}="",0))')
        return tests

    def _why_no_limit(self) -> str:
        tests = []
        optional = self._optional_cells()
        for key, term in self._limits.items():
            if isinstance(self._sources[key], PerRow):
                is_text = f"ISTEXT({term.number})"
                tests.append(f'IF({is_text},{term.number}<>"")' if key in optional else is_text)
        if not tests:
            return f'"{NO_LIMIT}"'
        is_new_text = tests[0] if len(tests) == 1 else f"OR({','.join(tests)})"
        return f'IF({is_new_text},"{NEW_LIMIT_TEXT}","{NO_LIMIT}")'
