"""The absolute limit lets a row pass whose gap is small, whatever its percentage."""

from __future__ import annotations

from pctdiff.pass_rule.interface import NO_GAP, Allowance, FormulaRow, LimitTerm, LimitTest, Names, Row, Run
from pctdiff.pass_rule.percent import PERCENT
from pctdiff.pass_rule.rounding import in_words

WITHIN_ABSOLUTE = "Within the absolute limit"


class AbsoluteLimit(LimitTest):
    key = "abs_limit"
    name = "absolute limit"
    table_header = "Abs limit"
    other_headers = r"abs(?:olute|\.)?[ _-]limit"
    title = "Abs limit"
    may_excuse = True

    def allowed(self, run: Run, so_far: list[float]) -> list[float]:
        if not so_far:
            return [limit or 0.0 for limit in run.limits[self.key]]
        rows = zip(so_far, run.limits[self.key], strict=True)
        return [other if limit is None else max(other, limit) for other, limit in rows]

    def formula(self, row: FormulaRow, so_far: Allowance) -> Allowance:
        limit = row.limits[self.key]
        if not row.by_percent:
            return Allowance(limit.times(limit.number))
        own = limit.or_if_blank(NO_GAP) if so_far.conditions else zero_if_blank(limit)
        return Allowance(f"MAX({row.by_percent},{own})")

    def words(self, names: Names, so_far: str) -> str:
        gap = names.percentage.gap
        word = gap.word if names.by_percent else gap.word_alone or gap.word
        own = f"{word} ≤ {names.limits[self.key]}"
        return f"{so_far} or {own}" if so_far else own

    def reason(self, row: Row) -> str:
        if self.key not in row.limits or row.has_percent_limit:
            return ""
        return self.how_far_over(row)

    def how_far_over(self, row: Row) -> str:
        """Returns the reason of a row that this limit alone has judged."""
        gap = f"{row.percentage.gap.statement} {in_words(abs(row.gap))}"
        return f"{gap}, over the absolute limit of {in_words(row.limits[self.key])}"

    def excuse(self, row: Row) -> str:
        return WITHIN_ABSOLUTE if self.key in row.limits else ""

    def excuse_formula(self, row: FormulaRow, otherwise: str) -> str:
        if otherwise and self.may_be_blank_alone(row):
            return f'IF(COUNT({row.limits[self.key].number}),"{WITHIN_ABSOLUTE}",{otherwise})'
        return f'"{WITHIN_ABSOLUTE}"'

    def may_be_blank_alone(self, row: FormulaRow) -> bool:
        """Returns whether it is a cell that no other optional limit reads too, as 2*RL and 5*RL do."""
        limit = row.limits[self.key]
        others = [term.number for key, term in row.limits.items() if key not in (self.key, PERCENT.key)]
        return limit.is_live and limit.number not in others


ABSOLUTE = AbsoluteLimit()


def zero_if_blank(limit: LimitTerm) -> str:
    """Returns a formula for a limit that may be left blank."""
    return limit.times(f"N({limit.number})" if limit.is_live else limit.number)
