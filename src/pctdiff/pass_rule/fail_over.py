"""A row whose gap is over this amount fails, whatever its percentage."""

from __future__ import annotations

from math import inf

from pctdiff.pass_rule.interface import Allowance, FormulaRow, LimitTest, Names, Row, Run
from pctdiff.pass_rule.rounding import in_words, is_at_most


class FailOver(LimitTest):
    key = "fail_over"
    name = "amount that fails"
    table_header = "Fail over"
    other_headers = r"fail[_-]?over"
    title = "Fail over"
    remark = "Over the amount that fails"

    def allowed(self, run: Run, so_far: list[float]) -> list[float]:
        amounts = [inf if amount is None else amount for amount in run.limits[self.key]]
        return list(map(min, so_far, amounts)) if so_far else amounts

    def formula(self, row: FormulaRow, so_far: Allowance) -> Allowance:
        amount = row.limits[self.key].or_if_blank(row.gap)
        return so_far._replace(most=f"MIN({so_far.most},{amount})" if so_far.most else amount)

    def words(self, names: Names, so_far: str) -> str:
        gap, amount = names.percentage.gap, names.limits[self.key]
        return f"{so_far}; fails over {amount}" if so_far else f"{gap.word_alone or gap.word} ≤ {amount}"

    def reason(self, row: Row) -> str:
        amount = row.limits.get(self.key)
        if amount is None or is_at_most(row.gap, amount, row.first, row.last):
            return ""
        return f"{row.percentage.gap.statement} {in_words(row.gap)}, and over {in_words(amount)} fails"


FAIL_OVER = FailOver()
