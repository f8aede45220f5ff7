"""This is what each test of a rule can say, and what it is given to say it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pctdiff.pass_rule.amounts import Cells, Percentage, Values


class Run(NamedTuple):
    """A run is some rows that Python judges together."""

    values: Values
    limits: Mapping[str, Sequence[float | None]]  # by the test's key; None where a row's is blank
    percentage: Percentage


class Row(NamedTuple):
    """This is one row whose verdict needs explaining."""

    first: float
    last: float
    gap: float
    limits: Mapping[str, float]  # only those that are not blank
    percentage: Percentage
    result: float | None = None  # the judged measure, unless it is undefined


class LimitTerm(NamedTuple):
    """This stands for a limit in a formula."""

    number: str
    is_live: bool = False  # then it is a cell, which may be empty
    is_fraction: bool = False  # a percent limit in percent format
    factor: str = ""  # as the 5 of 5*RL

    def times(self, number: str) -> str:
        """Returns a formula for the number multiplied by this limit's factor."""
        return f"{self.factor}*{number}" if self.factor else number


class FormulaRow(NamedTuple):
    """This is a `Run` as a formula sees it."""

    cells: Cells
    limits: Mapping[str, LimitTerm]
    percentage: Percentage


class Names(NamedTuple):
    """These are the words of which a rule's sentence is made."""

    limits: Mapping[str, str]
    percentage: Percentage
    every: str  # "both" or "all"


class RuleTest:
    """A test changes the largest gap that passes, or what is judged. Each method's default changes nothing.

    The tests of a rule are asked in their order, and `so_far` is what those before this one have said.
    """

    def judged(self, percentage: Percentage) -> Percentage:
        """Returns what the limits are to judge."""
        return percentage

    def allowed(self, run: Run, so_far: list[float]) -> list[float]:
        """Returns the largest gap that passes in each row."""
        return so_far

    def formula(self, row: FormulaRow, so_far: str) -> str:
        """Returns `allowed` as a formula."""
        return so_far

    def words(self, names: Names, so_far: str) -> str:
        """Returns when a row passes, in words."""
        return so_far

    def reason(self, row: Row) -> str:
        """Returns why a row failed, or nothing if this test did not decide it."""
        return ""

    def excuse(self, row: Row) -> str:
        """Returns why a row passed though it is over the main limit, if this test let it."""
        return ""

    def excuse_formula(self, row: FormulaRow, otherwise: str) -> str:
        """Returns `excuse` as a formula. `otherwise` is that of the later tests, if they have one."""
        return otherwise


class LimitTest(RuleTest):
    """This is a test with a limit, which may be a number, a cell, a column or a table's."""

    key: str  # of its option, and of its column
    table_header: str  # in a table of limits
    title: str  # of the column that shows what was looked up
    is_percent: bool = False  # else it is in the data's own unit
