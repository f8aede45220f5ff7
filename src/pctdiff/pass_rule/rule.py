"""A rule is the tests that apply to a comparison, and the percentage that they judge."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from math import hypot, inf
from operator import le

from pctdiff.pass_rule.absolute import ABSOLUTE
from pctdiff.pass_rule.amounts import Cells, Percentage, Values
from pctdiff.pass_rule.bounds import HIGH, LOW
from pctdiff.pass_rule.direction import DIRECTIONS, EITHER_WAY
from pctdiff.pass_rule.fail_over import FAIL_OVER
from pctdiff.pass_rule.interface import (
    Allowance,
    FormulaRow,
    LimitTerm,
    LimitTest,
    Names,
    Row,
    RuleTest,
    Run,
    all_of,
)
from pctdiff.pass_rule.level import LEVEL
from pctdiff.pass_rule.percent import PERCENT
from pctdiff.pass_rule.rounding import at_most_formula, is_at_most

# Every kind of limit, by its option's key, in the order in which they are asked: those in percent first.
LIMITS: Mapping[str, LimitTest] = {
    test.key: test for test in (PERCENT, LOW, HIGH, ABSOLUTE, LEVEL, FAIL_OVER)
}


class Rule:
    """A row passes if its gap is at most what the tests allow.

    The first of its limits is the main one: a row that lacks it cannot be judged. The others may be blank.
    Bounds stand in for each other there.
    """

    def __init__(self, percentage: Percentage, limits: Collection[str], fail_on: str = EITHER_WAY) -> None:
        """`limits` are keys of LIMITS, and there must be at least one."""
        self._as_given = percentage
        self._fail_on = fail_on
        self.limit_tests = [test for key, test in LIMITS.items() if key in limits]
        self.main = self.limit_tests[0]
        self._in_percent = [test for test in self.limit_tests if test.is_percent]
        self._tests: list[RuleTest] = [*self.limit_tests]
        if fail_on != EITHER_WAY:
            self._tests.insert(0, DIRECTIONS[fail_on])
        for test in self._tests:
            percentage = test.judged(percentage)
        self.percentage = percentage

    @property
    def needed(self) -> list[str]:
        """Returns the keys of the limits of which a row needs one."""
        if self.main.is_bound:
            return [test.key for test in self.limit_tests if test.is_bound]
        return [self.main.key]

    def with_limits(self, limits: Collection[str]) -> Rule:
        """Returns the same rule with only these of its limits."""
        return Rule(self._as_given, limits, self._fail_on)

    def without_main(self) -> Rule | None:
        """Returns the rule of a row that is said to have no main limit, or None if nothing else judges."""
        others = [test for test in self.limit_tests if test.key not in self.needed]
        has_percent = any(test.is_percent for test in others)
        keys = [test.key for test in others if has_percent or test is not LEVEL]
        return self.with_limits(keys) if keys else None

    def at_a_glance(self) -> Rule:
        """Returns the rule that a reader takes at a glance. A row that passes against it needs an excuse."""
        return Rule(self._as_given, [test.key for test in self._in_percent or [self.main]])

    @property
    def excusing(self) -> list[RuleTest]:
        """Returns the tests that may let such a row pass."""
        return [test for test in self._tests if test.may_excuse and test is not self.main]

    @property
    def remarking(self) -> list[LimitTest]:
        """Returns the tests that leave a note in each row that they fail."""
        return [test for test in self.limit_tests if test.remark and test is not self.main]

    def passes(self, values: Values, limits: Mapping[str, Sequence[float | None]]) -> list[bool]:
        """Returns for each row whether it passes."""
        run = _within_range(Run(values, limits, self.percentage))
        allowed: list[float] = []
        for test in self._tests:
            allowed = test.allowed(run, allowed)
            if test in self._in_percent:
                run = run._replace(by_percent=allowed)
        gaps = self.percentage.gap.of(run.values)
        passes = list(map(le, gaps, allowed))
        for row in [row for row, is_within in enumerate(passes) if not is_within]:
            passes[row] = is_at_most(gaps[row], allowed[row], run.values.first[row], run.values.last[row])
        return passes

    def formula(self, cells: Cells, limits: Mapping[str, LimitTerm]) -> str:
        """Returns `passes` as a formula."""
        most, conditions = self._allowance(cells, limits)
        if not most:
            return all_of(conditions)
        gap = self.percentage.gap.formula(cells)
        return all_of([*conditions, at_most_formula(gap, most, cells.first, cells.last)])

    def allowed_formula(self, cells: Cells, limits: Mapping[str, LimitTerm]) -> str:
        """Returns a formula for the largest gap that passes."""
        return self._allowance(cells, limits).as_gap(self.percentage.gap.formula(cells))

    def _allowance(self, cells: Cells, limits: Mapping[str, LimitTerm]) -> Allowance:
        row = FormulaRow(cells, limits, self.percentage)
        allowance = Allowance()
        for test in self._tests:
            allowance = test.formula(row, allowance)
            if test in self._in_percent:
                row = row._replace(by_percent=allowance.as_gap(row.gap))
        return allowance

    def words(self, limits: Mapping[str, str], every: str) -> str:
        """Returns when a row passes. `limits` are their names, and `every` is "both" or "all"."""
        names = Names(limits, self.percentage, every)
        words = ""
        for test in self._tests:
            words = test.words(names, words)
            if test in self._in_percent:
                names = names._replace(by_percent=words)
        return words

    def reason(self, row: Row) -> str:
        """Returns why a row failed. A later test overrules an earlier one, so it is asked first."""
        # A percent limit of 0 is how a table says that only the absolute limit counts.
        in_percent = [test for test in self._in_percent if test.key in row.limits]
        row = row._replace(
            has_percent_limit=any(test.is_bound or row.limits[test.key] for test in in_percent)
        )
        return next(filter(None, (test.reason(row) for test in reversed(self._tests))))

    def excuse(self, row: Row) -> str:
        """Returns why a row passed though it is over the main limit."""
        return next(filter(None, (test.excuse(row) for test in self.excusing)), "")

    def excuse_formula(self, cells: Cells, limits: Mapping[str, LimitTerm]) -> str:
        """Returns `excuse` as a formula."""
        row = FormulaRow(cells, limits, self.percentage)
        excuse = ""
        for test in reversed(self.excusing):
            excuse = test.excuse_formula(row, excuse)
        return excuse


def _within_range(run: Run) -> Run:
    """Returns the run with those rows halved whose sum would overflow. That changes no verdict."""
    first, last = run.values.first, run.values.last
    if hypot(*first) + hypot(*last) < inf:
        return run
    scales = [0.5 if abs(a) + abs(b) == inf else 1.0 for a, b in zip(first, last, strict=True)]
    limits = dict(run.limits)
    for key, column in run.limits.items():
        if not LIMITS[key].is_percent:
            limits[key] = [limit and limit * scale for limit, scale in zip(column, scales, strict=True)]
    return run._replace(values=run.values.times(scales), limits=limits)
