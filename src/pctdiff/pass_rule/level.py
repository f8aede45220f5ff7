"""The level keeps the percent limit from judging values so small that a percentage means little.

With an absolute limit    that alone judges a row with a value under the level, and no other row
Without one               a row passes if all its values are under the level
"""

from __future__ import annotations

from math import inf

from pctdiff.pass_rule.absolute import ABSOLUTE, zero_if_blank
from pctdiff.pass_rule.amounts import DIFFERENCE
from pctdiff.pass_rule.interface import Allowance, FormulaRow, Given, LimitTest, Names, Row, Run
from pctdiff.pass_rule.rounding import is_under

BOTH_LOW = "Both values are under the level"


class Level(LimitTest):
    key = "below"
    name = "level"
    table_header = "Below"
    title = "Level"
    may_excuse = True

    def objection(self, given: Given) -> tuple[str, str] | None:
        if any(test.is_percent for test in given.limits):
            return super().objection(given)
        if ABSOLUTE in given.limits:
            return "says where the absolute limit takes over.", "Add --limit."
        return "needs a limit.", "Add --limit."

    def allowed(self, run: Run, so_far: list[float]) -> list[float]:
        absolutes = run.limits.get(ABSOLUTE.key) or [None] * len(so_far)
        allowed = list(so_far)
        for index, level in enumerate(run.limits[self.key]):
            if level is None:
                continue
            sizes = abs(run.values.first[index]), abs(run.values.last[index])
            absolute = absolutes[index]
            if absolute is not None:
                allowed[index] = absolute if is_under(min(sizes), level) else run.by_percent[index]
            elif is_under(max(sizes), level):
                allowed[index] = inf
        return allowed

    def formula(self, row: FormulaRow, so_far: Allowance) -> Allowance:
        level = row.limits[self.key]
        by_percent = row.by_percent
        sizes = f"ABS({row.cells.first}),ABS({row.cells.last})"
        alone = f"IF(MAX({sizes})<{zero_if_blank(level)},{DIFFERENCE.formula(row.cells)},{by_percent})"
        absolute = row.limits.get(ABSOLUTE.key)
        if absolute is None:
            return Allowance(alone)
        together = f"IF(MIN({sizes})<{zero_if_blank(level)},{zero_if_blank(absolute)},{by_percent})"
        if level.is_live and level.number != absolute.number:
            together = f'IF({level.number}="",{so_far.most},{together})'
        if ABSOLUTE.may_be_blank_alone(row):
            together = f'IF({absolute.number}="",{alone},{together})'
        return Allowance(together)

    def words(self, names: Names, so_far: str) -> str:
        level = names.limits[self.key]
        if ABSOLUTE.key in names.limits:
            return f"{names.by_percent}; under {level}, {ABSOLUTE.words(names, '')}"
        return f"{so_far} or {names.every} under {level}"

    def reason(self, row: Row) -> str:
        is_low = is_under(min(abs(row.first), abs(row.last)), row.limits.get(self.key, 0.0))
        return ABSOLUTE.how_far_over(row) if is_low and ABSOLUTE.key in row.limits else ""

    def excuse(self, row: Row) -> str:
        return BOTH_LOW

    def excuse_formula(self, row: FormulaRow, otherwise: str) -> str:
        return f'"{BOTH_LOW}"'


LEVEL = Level()
