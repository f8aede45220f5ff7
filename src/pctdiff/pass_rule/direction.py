"""A direction has the limits judge the change with its sign, so that a change the other way always passes."""

from __future__ import annotations

from pctdiff.pass_rule.amounts import Cells, Percentage, Values
from pctdiff.pass_rule.interface import FormulaRow, Row, RuleTest


class Direction(RuleTest):
    may_excuse = True

    def __init__(self, word: str, *, is_upward: bool) -> None:
        self.word = word
        self._is_upward = is_upward
        self._excuse = f"Only a {word} fails"

    def judged(self, percentage: Percentage) -> Percentage:
        gap = percentage.gap._replace(of=self._changes, formula=self._change_formula, word_alone=self.word)
        return percentage._replace(word=self.word, gap=gap)

    def _changes(self, values: Values) -> list[float]:
        sign = 1.0 if self._is_upward else -1.0
        return [sign * (new - old) for old, new in zip(values.first, values.last, strict=True)]

    def _change_formula(self, cells: Cells) -> str:
        return f"{cells.last}-{cells.first}" if self._is_upward else f"{cells.first}-{cells.last}"

    def excuse(self, row: Row) -> str:
        return self._excuse if row.gap < 0 else ""

    def excuse_formula(self, row: FormulaRow, otherwise: str) -> str:
        if not otherwise:
            return f'"{self._excuse}"'
        comparison = "<" if self._is_upward else ">"
        return f'IF({row.cells.last}{comparison}{row.cells.first},"{self._excuse}",{otherwise})'


EITHER_WAY = "both"
DIRECTIONS = {"rise": Direction("rise", is_upward=True), "fall": Direction("fall", is_upward=False)}
