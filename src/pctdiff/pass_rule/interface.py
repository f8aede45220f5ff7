"""This is what each test of a rule can say, and what it is given to say it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pctdiff.pass_rule.amounts import Cells, Percentage, Values

NO_GAP = "-1"  # as the largest gap that passes, where none does
_AT_MOST = "<≤=± "


class Run(NamedTuple):
    """A run is some rows that Python judges together."""

    values: Values
    limits: Mapping[str, Sequence[float | None]]  # by the test's key; None where a row's is blank
    percentage: Percentage
    by_percent: Sequence[float] = ()  # what the limits in percent allow, once they have been asked


class Row(NamedTuple):
    """This is one row whose verdict needs explaining."""

    first: float
    last: float
    gap: float
    limits: Mapping[str, float]  # only those that are not blank
    percentage: Percentage
    result: float | None = None  # the judged measure, unless it is undefined
    has_percent_limit: bool = False


class LimitTerm(NamedTuple):
    """This stands for a limit in a formula."""

    number: str
    is_live: bool = False  # then it is a cell, which may be empty
    is_fraction: bool = False  # a percent limit in percent format
    factor: str = ""  # as the 5 of 5*RL

    def times(self, number: str) -> str:
        """Returns a formula for the number multiplied by this limit's factor."""
        return f"{self.factor}*{number}" if self.factor else number

    def share_of(self, base: str) -> str:
        """Returns a formula for so many percent of the base."""
        share = self.number if self.is_fraction else f"{self.number}%"
        return f"{self.times(share)}*{base}"

    def or_if_blank(self, otherwise: str) -> str:
        """Returns a formula for the limit, or for something else where it is left blank."""
        limit = self.times(self.number)
        return f"IF(COUNT({self.number}),{limit},{otherwise})" if self.is_live else limit


class Allowance(NamedTuple):
    """An allowance says in a formula which gaps pass: those up to `most`, where the conditions hold."""

    most: str = ""  # empty for any gap
    conditions: tuple[str, ...] = ()

    def as_gap(self, gap: str) -> str:
        """Returns one formula for the largest gap that passes. `gap` is the row's own."""
        if not self.conditions:
            return self.most
        return f"IF({all_of(self.conditions)},{self.most or gap},{NO_GAP})"


class FormulaRow(NamedTuple):
    """This is a `Run` as a formula sees it."""

    cells: Cells
    limits: Mapping[str, LimitTerm]
    percentage: Percentage
    by_percent: str = ""

    @property
    def gap(self) -> str:
        return self.percentage.gap.formula(self.cells)


class Names(NamedTuple):
    """These are the words of which a rule's sentence is made."""

    limits: Mapping[str, str]
    percentage: Percentage
    every: str  # "both" or "all"
    by_percent: str = ""


class Given(NamedTuple):
    """This is what a rule is asked to be made of."""

    limits: Sequence[LimitTest]
    measure: str  # the key of the one that is judged
    percentage: Percentage
    fail_on: str


class RuleTest:
    """A test changes the largest gap that passes, or what is judged. Each method's default changes nothing.

    The tests of a rule are asked in their order, and `so_far` is what those before this one have said.
    For the first it is empty.
    """

    may_excuse = False  # whether it lets rows pass that are over the main limit

    def judged(self, percentage: Percentage) -> Percentage:
        """Returns what the limits are to judge."""
        return percentage

    def allowed(self, run: Run, so_far: list[float]) -> list[float]:
        """Returns the largest gap that passes in each row."""
        return so_far

    def formula(self, row: FormulaRow, so_far: Allowance) -> Allowance:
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
    name: str  # in a message
    table_header: str  # in a table of limits
    other_headers: str = ""  # a pattern for those that people also write there, in lower case
    title: str  # of the column that shows what was looked up
    is_percent: bool = False  # else it is in the data's own unit
    is_bound: bool = False  # it may be negative, and a row needs only one of its bounds
    remark: str = ""  # the note of a row that it fails, where a reader might wonder why

    @property
    def kind_of_number(self) -> str:
        return "a number" if self.is_bound else "a number that is not negative"

    def suits(self, percentage: Percentage) -> bool:
        """Returns whether such a limit is usual for this measure."""
        return percentage.with_sign is not None if self.is_bound else percentage.is_a_difference

    def objection(self, given: Given) -> tuple[str, str] | None:
        """Returns why it makes no rule with the rest, and the way out. Both follow its option's name."""
        if self.is_percent or given.percentage.is_a_difference:
            return None
        return f"is for a difference, and not for a {given.percentage.word}.", "Use --preset accuracy."

    def accepts(self, limit: float) -> bool:
        return self.is_bound or limit >= 0

    def number_in(self, text: str) -> str:
        """Returns the number of a limit as people write it: 20, 20% or ≤20. As a percentage, 20% is 20."""
        number = text.lstrip(_AT_MOST).strip()
        return number.removesuffix("%") if self.is_percent else number


def all_of(tests: Iterable[str]) -> str:
    """Returns a formula that is true if all these are."""
    distinct = list(dict.fromkeys(tests))
    return distinct[0] if len(distinct) == 1 else f"AND({','.join(distinct)})"
