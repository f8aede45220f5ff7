"""A rule is the tests that apply to a comparison, and the percentage that they judge."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from math import hypot, inf

from pctdiff.pass_rule.absolute import ABSOLUTE
from pctdiff.pass_rule.amounts import Cells, Percentage, Values
from pctdiff.pass_rule.direction import DIRECTIONS, EITHER_WAY
from pctdiff.pass_rule.interface import FormulaRow, LimitTerm, LimitTest, Names, Row, RuleTest, Run
from pctdiff.pass_rule.level import LEVEL
from pctdiff.pass_rule.percent import PERCENT
from pctdiff.pass_rule.rounding import SLACK, SLACK_IN_A_FORMULA, are_equal

# Every kind of limit, by its option's key, in the order in which they are asked.
LIMITS: Mapping[str, LimitTest] = {test.key: test for test in (PERCENT, ABSOLUTE, LEVEL)}


class Rule:
    """A row passes if its gap is at most what the tests allow.

    The first of its limits is the main one: a row that lacks it cannot be judged. The others may be blank.
    """

    def __init__(self, percentage: Percentage, limits: Collection[str], fail_on: str = EITHER_WAY) -> None:
        """`limits` are keys of LIMITS, and there must be at least one."""
        self._as_given = percentage
        self._fail_on = fail_on
        self.limit_tests = [test for key, test in LIMITS.items() if key in limits]
        self.main = self.limit_tests[0]
        self._tests: list[RuleTest] = [*self.limit_tests]
        if fail_on != EITHER_WAY:
            self._tests.insert(0, DIRECTIONS[fail_on])
        for test in self._tests:
            percentage = test.judged(percentage)
        self.percentage = percentage

    def with_limits(self, limits: Collection[str]) -> Rule:
        """Returns the same rule with only these of its limits."""
        return Rule(self._as_given, limits, self._fail_on)

    def main_limit_alone(self) -> Rule:
        """Returns the rule that a reader takes at a glance. A row that passes against it needs an excuse."""
        return Rule(self._as_given, [self.main.key])

    @property
    def has_excuses(self) -> bool:
        return len(self._tests) > 1

    def passes(self, values: Values, limits: Mapping[str, Sequence[float | None]]) -> list[bool]:
        """Returns for each row whether it passes."""
        run = _within_range(Run(values, limits, self.percentage))
        allowed = [0.0] * len(values.first)
        for test in self._tests:
            allowed = test.allowed(run, allowed)
        rows = zip(
            self.percentage.gap.of(run.values), allowed, run.values.first, run.values.last, strict=True
        )
        return [
            gap <= most or _is_on_the_limit(gap, most + SLACK * (abs(a) + abs(b))) for gap, most, a, b in rows
        ]

    def formula(self, cells: Cells, limits: Mapping[str, LimitTerm]) -> str:
        """Returns `passes` as a formula."""
        slack = f"{SLACK_IN_A_FORMULA}*(ABS({cells.first})+ABS({cells.last}))"
        return f"{self.percentage.gap.formula(cells)}<={self.allowed_formula(cells, limits)}+{slack}"

    def allowed_formula(self, cells: Cells, limits: Mapping[str, LimitTerm]) -> str:
        """Returns a formula for the largest gap that passes."""
        row = FormulaRow(cells, limits, self.percentage)
        allowed = ""
        for test in self._tests:
            allowed = test.formula(row, allowed)
        return allowed

    def words(self, limits: Mapping[str, str], every: str) -> str:
        """Returns when a row passes. `limits` are their names, and `every` is "both" or "all"."""
        names = Names(limits, self.percentage, every)
        words = ""
        for test in self._tests:
            words = test.words(names, words)
        return words

    def reason(self, row: Row) -> str:
        """Returns why a row failed. A later test overrules an earlier one, so it is asked first."""
        return next(filter(None, (test.reason(row) for test in reversed(self._tests))))

    def excuse(self, row: Row) -> str:
        """Returns why a row passed though it is over the main limit."""
        return next(filter(None, (test.excuse(row) for test in self._tests if test is not self.main)), "")

    def excuse_formula(self, cells: Cells, limits: Mapping[str, LimitTerm]) -> str:
        """Returns `excuse` as a formula."""
        row = FormulaRow(cells, limits, self.percentage)
        excuse = ""
        for test in reversed(self._tests):
            if test is not self.main:
                excuse = test.excuse_formula(row, excuse)
        return excuse


def _is_on_the_limit(gap: float, with_slack: float) -> bool:
    return gap <= with_slack or are_equal(gap, with_slack)


def _within_range(run: Run) -> Run:
    """Returns the run with those rows halved whose sum would overflow. That changes no verdict."""
    first, last, _ = run.values
    if hypot(*first) + hypot(*last) < inf:
        return run
    scales = [0.5 if abs(a) + abs(b) == inf else 1.0 for a, b in zip(first, last, strict=True)]
    limits = dict(run.limits)
    for key, column in run.limits.items():
        if not LIMITS[key].is_percent:
            limits[key] = [limit and limit * scale for limit, scale in zip(column, scales, strict=True)]
    return Run(run.values.times(scales), limits, run.percentage)
