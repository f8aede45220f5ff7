"""Spells the formula of a measure, a verdict or a note, from the terms of one row."""

from collections.abc import Mapping, Sequence
from functools import partial

from pctdiff.comparing.limits import PerRow
from pctdiff.comparing.looked_up import Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.results import LEFT_OUT
from pctdiff.comparing.verdicts import FOR_AMOUNTS
from pctdiff.functions import cell_formulas, formulas
from pctdiff.functions.cell_formulas import NO_LIMIT, NOT_A_NUMBER
from pctdiff.measures.measure import Measure, References
from pctdiff.measures.verdicts import CHECK, FAIL, NOTE, PASS, REVIEW
from pctdiff.options.limit_table import NONE
from pctdiff.output.columns.lookup_formulas import NEW_IN_TABLE
from pctdiff.output.columns.terms import Term, reference
from pctdiff.pass_rule.interface import LimitTerm, all_of
from pctdiff.pass_rule.rule import LIMITS, Rule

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
        is_cost: str,
        is_waived: bool = False,
    ) -> None:
        """`columns` are the new ones, by their key. `limits` may be fewer than the plan's.

        `is_waived` is as for `RunLimits`.
        """
        self._may_lack_main = is_waived or plan.has_optional_bounds
        self._with_limits = partial(Spelling, plan, columns, terms, is_cost=is_cost)
        self._settings = plan.settings
        self._shape = plan.settings.shape
        self._terms = terms
        self._limits = limits
        self._sources = plan.limits
        self._rule = plan.rule.with_limits(limits) if plan.rule and limits else None

        each, listed = self._arguments(plan.columns)
        others = {key: reference(column) for key, column in columns.items()}
        self._cells = self._shape.cells(each, listed)._replace(is_cost=is_cost)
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
        if key not in (CHECK, NOTE):
            return self._measure(self._settings.known_measures[key])
        formula = self._check() if key == CHECK else self._note()
        test = self._waiver_test(self._rule) if self._rule else ""
        other_rule = self._rule.without_main() if self._rule and test else None
        if not other_rule:
            return formula
        limits = {other.key: self._limits[other.key] for other in other_rule.limit_tests}
        return f"IF({test},{self._with_limits(limits, is_waived=True).formula(key)},{formula})"

    def _waiver_test(self, rule: Rule) -> str:
        """Returns a test of whether a table frees a row from the main limit, or nothing if it cannot."""
        needed = [self._limits[key] for key in rule.needed]
        if self._may_lack_main and all(term.is_live for term in needed):
            return "IFERROR(" + "&".join(term.number for term in needed) + '="",0)'
        source = self._sources[rule.main.key]
        return f'{needed[0].number}="{NONE}"' if isinstance(source, Lookup) and source.may_be_waived else ""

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
        arguments = measure.arguments([term.value if counts else term.argument for term in self._terms])
        arguments += map(formulas.text, measure.function_arguments)
        if measure.base:
            arguments.append(formulas.text(self._settings.if_undefined))
        call = f"{function}({','.join(arguments)})"
        if self._settings.fraction and measure.is_percent:
            call = f"IF(ISNUMBER({call}),{call}/100,{call})"
        if counts:
            return self._if_numbers(call)
        if len(self._terms) > 2:  # the function does not need them all
            return cell_formulas.unless_blank([term.guard for term in self._terms], call)
        return call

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
        for doubt in self._settings.doubts:
            verdict = f"IF({doubt.formula(self._cells)},{review},{verdict})"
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
        for doubt in self._settings.doubts:
            note = f'IF({doubt.formula(self._cells)},"{doubt.reason}",{note})'
        needed = 2 if self._shape.leaves_out_blanks else len(self._terms)
        count = f"MIN({self._count},{needed})" if len(self._terms) > needed else self._count
        too_few = [f'"{self._shape.lone_value}"'] * (needed - 1)
        note = f'CHOOSE({count}+1,"",{",".join(too_few)},{note})'
        return f'IF({self._entries}>{self._count},"{NEW_TEXT}",{note})'

    def _remarks(self) -> str:
        """Returns the note of a judged row: why its verdict is not the obvious one, and what was left out."""
        has_blanks = f"{self._count}<{len(self._terms)}"
        left_out = f'IF({has_blanks},"{LEFT_OUT}","")' if self._shape.leaves_out_blanks else '""'
        and_left_out = f'&IF({has_blanks},". {LEFT_OUT}","")' if self._shape.leaves_out_blanks else ""
        if not self._rule:
            return left_out
        verdict = self._row.columns[CHECK]
        note = left_out
        if self._rule.excusing:
            is_within = self._rule.at_a_glance().formula(self._cells, self._limits)
            excuse = self._rule.excuse_formula(self._cells, self._limits)
            if and_left_out:
                note = f'IF(AND({verdict}="{PASS}",NOT({is_within})),{excuse}{and_left_out},{note})'
            else:
                note = f'IF({verdict}="{PASS}",IF({is_within},"",{excuse}),"")'
        for test in self._rule.remarking:
            passes = self._rule.with_limits([test.key]).formula(self._cells, self._limits)
            note = f'IF({passes},{note},"{test.remark}"{and_left_out})'
        return note

    def _main_limit(self) -> str:
        """Returns what COUNT counts only if the main limit is usable, or nothing if that is no such cell."""
        if not self._rule or self._rule.main.is_bound or not self._limits[self._rule.main.key].is_live:
            return ""
        cell = self._limits[self._rule.main.key].number
        # MEDIAN fails on a blank or a text, and the root on a negative number.
        return f"MEDIAN({cell})^0.5"

    def _optional_cells(self) -> dict[str, str]:
        """Returns the cells of the limits that may be left blank, by their key."""
        if not self._rule:
            return {}
        keys = [test.key for test in self._rule.limit_tests if test.is_bound or test is not self._rule.main]
        return {key: self._limits[key].number for key in keys if self._limits[key].is_live}

    def _usable_limit_tests(self) -> list[str]:
        """Returns a test for each limit in a cell, after one that the row has a limit to go by."""
        needed = [self._limits[key] for key in self._rule.needed] if self._rule else []
        tests = []
        if needed and all(term.is_live for term in needed):
            tests.append(f"COUNT({self._main_limit() or ','.join(term.number for term in needed)})")
        for key, cell in self._optional_cells().items():
            is_usable = "1" if LIMITS[key].is_bound else f"{cell}>=0"
            tests.append(f'IF(ISNUMBER({cell}),{is_usable},IFERROR({cell}="",0))')
        return tests

    def _why_no_limit(self) -> str:
        tests = []
        optional = self._optional_cells()
        for key, term in self._limits.items():
            if isinstance(self._sources[key], PerRow):
                is_text = f"ISTEXT({term.number})"
                tests.append(f'IF({is_text},{term.number}<>"")' if key in optional else is_text)
            elif isinstance(self._sources[key], Lookup):
                tests.append(f'{term.number}="{NEW_IN_TABLE}"')
        if not tests:
            return f'"{NO_LIMIT}"'
        is_new_text = tests[0] if len(tests) == 1 else f"OR({','.join(tests)})"
        return f'IF({is_new_text},"{NEW_LIMIT_TEXT}","{NO_LIMIT}")'
