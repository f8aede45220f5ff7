"""A bound holds the judged measure, with its sign, to a lowest or a highest result."""

from __future__ import annotations

import re
from math import inf

from pctdiff.pass_rule.amounts import Amount, Percentage
from pctdiff.pass_rule.direction import EITHER_WAY
from pctdiff.pass_rule.interface import Allowance, FormulaRow, Given, LimitTest, Names, Row, Run
from pctdiff.pass_rule.percent import told_apart
from pctdiff.pass_rule.rounding import at_most_formula, is_at_most

# Both bounds in one cell, as in 75-125 or -5% to 10%.
_RANGE = r"(?i)\s*([-−+]?[0-9.,]+)\s*%?\s*(?:[-–—]|to)\s*([-−+]?[0-9.,]+)\s*%?\s*"


class Bound(LimitTest):
    is_percent = True
    is_bound = True
    is_upper: bool

    def allowed(self, run: Run, so_far: list[float]) -> list[float]:
        values = run.values
        allowed = list(so_far) or [inf] * len(values.first)
        amounts = _signed(run.percentage).of(values)
        rows = zip(run.limits[self.key], amounts, run.percentage.base.of(values), strict=True)
        for index, (bound, amount, base) in enumerate(rows):
            if bound is not None:
                share = bound / 100 * base
                smaller, larger = (amount, share) if self.is_upper else (share, amount)
                if not is_at_most(smaller, larger, values.first[index], values.last[index]):
                    allowed[index] = -inf
        return allowed

    def formula(self, row: FormulaRow, so_far: Allowance) -> Allowance:
        bound = row.limits[self.key]
        amount = _signed(row.percentage).formula(row.cells)
        share = bound.share_of(row.percentage.base.formula(row.cells))
        smaller, larger = (amount, share) if self.is_upper else (share, amount)
        holds = at_most_formula(smaller, larger, row.cells.first, row.cells.last)
        if bound.is_live:
            holds = f"IF(COUNT({bound.number}),{holds},1)"
        return so_far._replace(conditions=(*so_far.conditions, holds))

    def reason(self, row: Row) -> str:
        bound = row.limits.get(self.key)
        if bound is None:
            return ""
        if row.result is None:
            return row.percentage.without_base

        def is_outside(result: float) -> bool:
            return result > bound if self.is_upper else result < bound

        if not is_outside(row.result):
            return ""
        side = "over" if self.is_upper else "under"
        return f"{told_apart(row.result, is_outside)}% is {side} the {self.name} of {bound:.6g}%"

    def number_in(self, text: str) -> str:
        if both := re.fullmatch(_RANGE, text):
            return both[2] if self.is_upper else both[1]
        if self.is_upper:
            return super().number_in(text)
        if text.lstrip().startswith("±"):
            return f"-{super().number_in(text)}"
        return text.lstrip(">≥= ").strip().removesuffix("%")

    def objection(self, given: Given) -> tuple[str, str] | None:
        if given.fail_on != EITHER_WAY:
            return "says by itself which way fails.", "Leave out --fail-on."
        if not (self.is_upper or given.percentage.with_sign):
            fault = f"is for a measure with a sign, and {given.measure} has none."
            return fault, "Judge pctchange or recovery, with --limit-on."
        return None


class Low(Bound):
    key = "low"
    name = "low limit"
    table_header = "Low"
    other_headers = r"lcl|low(?:er)?(?: control)? limit"
    title = "Low (%)"
    is_upper = False

    def words(self, names: Names, so_far: str) -> str:
        word, low = _signed_word(names.percentage), names.limits[self.key]
        own = f"{low} ≤ {word}" if HIGH.key in names.limits else f"{word} ≥ {low}"
        return f"{so_far} and {own}" if so_far else own


class High(Bound):
    key = "high"
    name = "high limit"
    table_header = "High"
    other_headers = r"ucl|(?:high|upper)(?: control)? limit"
    title = "High (%)"
    is_upper = True

    def words(self, names: Names, so_far: str) -> str:
        if LOW.key in names.limits:
            return f"{so_far} ≤ {names.limits[self.key]}"
        own = f"{_signed_word(names.percentage)} ≤ {names.limits[self.key]}"
        return f"{so_far} and {own}" if so_far else own


LOW, HIGH = Low(), High()


def _signed(percentage: Percentage) -> Amount:
    return percentage.with_sign or percentage.gap


def _signed_word(percentage: Percentage) -> str:
    return percentage.with_sign.word if percentage.with_sign else percentage.word
