"""A direction has the limits judge the change with its sign, so that a change the other way always passes."""

from __future__ import annotations

from pctdiff.pass_rule.amounts import Cells, Percentage, Values
from pctdiff.pass_rule.interface import FormulaRow, Row, RuleTest

ALWAYS, NEVER = "TRUE", "FALSE"  # as `Cells.is_cost`, where no cell of the row says it


class Direction(RuleTest):
    may_excuse = True

    def __init__(self, word: str, excuse: str) -> None:
        self.word = word
        self._excuse = excuse

    def rises_fail(self, values: Values) -> list[bool]:
        """Returns for each row whether it is a rise that can fail there, and not a fall."""
        raise NotImplementedError

    def rise_fails(self, cells: Cells) -> str:
        """Returns `rises_fail` as a formula."""
        raise NotImplementedError

    def judged(self, percentage: Percentage) -> Percentage:
        gap = percentage.gap._replace(of=self._changes, formula=self._change_formula, word_alone=self.word)
        return percentage._replace(word=self.word, gap=gap)

    def _changes(self, values: Values) -> list[float]:
        rows = zip(values.first, values.last, self.rises_fail(values), strict=True)
        return [new - old if rise_fails else old - new for old, new, rise_fails in rows]

    def _change_formula(self, cells: Cells) -> str:
        return either(self.rise_fails(cells), f"{cells.last}-{cells.first}", f"{cells.first}-{cells.last}")

    def excuse(self, row: Row) -> str:
        return self._excuse if row.gap < 0 else ""

    def excuse_formula(self, row: FormulaRow, otherwise: str) -> str:
        if not otherwise:
            return f'"{self._excuse}"'
        new, old = row.cells.last, row.cells.first
        is_the_other_way = either(self.rise_fails(row.cells), f"{new}<{old}", f"{new}>{old}")
        return f'IF({is_the_other_way},"{self._excuse}",{otherwise})'


class OneWay(Direction):
    """The same direction fails in every row."""

    def __init__(self, word: str, *, is_upward: bool) -> None:
        super().__init__(word, f"Only a {word} fails")
        self._is_upward = is_upward

    def rises_fail(self, values: Values) -> list[bool]:
        return [self._is_upward] * len(values.first)

    def rise_fails(self, cells: Cells) -> str:
        return ALWAYS if self._is_upward else NEVER


class Adverse(Direction):
    """A rise fails in a cost, and a fall in any other row."""

    def rises_fail(self, values: Values) -> list[bool]:
        return list(values.is_cost)

    def rise_fails(self, cells: Cells) -> str:
        return cells.is_cost


def either(test: str, if_true: str, if_false: str) -> str:
    """Returns a formula that chooses by a test, or the choice itself if the test is ALWAYS or NEVER."""
    if test in (ALWAYS, NEVER):
        return if_true if test == ALWAYS else if_false
    return f"IF({test},{if_true},{if_false})"


EITHER_WAY, ADVERSE = "both", "adverse"
DIRECTIONS: dict[str, Direction] = {
    "rise": OneWay("rise", is_upward=True),
    "fall": OneWay("fall", is_upward=False),
    ADVERSE: Adverse("adverse change", "Only an adverse change fails"),
}
