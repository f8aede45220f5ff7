"""A measure is a column that --add can name. It knows its own header, result, formula and look."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pctdiff.functions.catalog import Function
from pctdiff.functions.formulas import Ratio
from pctdiff.pass_rule.amounts import Cells, Percentage, Values
from pctdiff.values.cells import Cell


class Numbers(NamedTuple):
    """These are the numbers of a run of rows, and whose they are."""

    values: Values
    labels: Sequence[str]  # of the operands
    present: Mapping[int, Sequence[int]]  # the operands that a row has, for the rows that lack some


class References(NamedTuple):
    """These stand for one row's `Numbers` in a formula."""

    cells: Cells
    labels: Sequence[str]
    each: Sequence[str]  # a term for each operand
    columns: Mapping[str, str]  # the row's cells in the other new columns, by their key


class Doubt(NamedTuple):
    """A doubt is a reason to review a row though it has results."""

    reason: str
    of: Callable[[Values], list[bool]]
    formula: Callable[[Cells], str]


@dataclass(frozen=True, kw_only=True)
class Measure:
    """A measure is a column that --add can name, with its results and its formula."""

    key: str
    header: str  # {a} and {b} are the names of the two columns, {unit} their unit
    definition: str
    header_down_a_column: str | None = None  # where `header` would read badly under --lag
    function: Function | None = None  # the worksheet function that gives it
    function_arguments: tuple[str, ...] = ()  # the texts that it takes after the two values
    base: str | None = None  # the denominator, a key of core.BASES; only such a measure can be undefined
    is_percent: bool = False
    percentage: Percentage | None = None  # what a limit judges; without it, none can
    doubts: tuple[Doubt, ...] = ()  # where it is the one that is judged; a later one outweighs an earlier
    number_format: str | None = None  # None: the source's own
    adds_a_decimal: bool = False  # a mean of many would else show ten digits

    def values(self, numbers: Numbers) -> list[Cell]:
        """Returns each row's result, which is None where the measure is undefined."""
        raise NotImplementedError

    def formula(self, row: References) -> str | Ratio:
        """Returns the formula of a row that holds numbers."""
        raise NotImplementedError

    def arguments(self, each: Sequence[str]) -> list[str]:
        """Returns the first arguments of its worksheet function, from a term for each operand."""
        return [each[0], each[-1]]
