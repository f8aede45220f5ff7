"""The percent limit lets a row pass whose gap is at most a share of its base."""

from __future__ import annotations

from collections.abc import Callable

from pctdiff.pass_rule.interface import Allowance, FormulaRow, LimitTest, Names, Row, Run

_LARGEST_IN_DECIMALS = 1e12


class PercentLimit(LimitTest):
    key = "limit"
    name = "percent limit"
    table_header = "Limit"
    other_headers = r"(?:rpd |percent |pct |% ?)limit"
    title = "Limit (%)"
    is_percent = True

    def allowed(self, run: Run, so_far: list[float]) -> list[float]:
        bases = run.percentage.base.of(run.values)
        return [(limit or 0.0) / 100 * base for limit, base in zip(run.limits[self.key], bases, strict=True)]

    def formula(self, row: FormulaRow, so_far: Allowance) -> Allowance:
        return Allowance(row.limits[self.key].share_of(row.percentage.base.formula(row.cells)))

    def words(self, names: Names, so_far: str) -> str:
        return f"{names.percentage.word} ≤ {names.limits[self.key]}"

    def reason(self, row: Row) -> str:
        if row.result is None:
            return row.percentage.without_base
        limit = row.limits[self.key]
        return (
            f"{told_apart(row.result, lambda shown: abs(shown) > limit)}% is beyond the limit of {limit:.6g}%"
        )


PERCENT = PercentLimit()


def told_apart(result: float, fails: Callable[[float], bool]) -> str:
    """Returns the result with enough decimals to show that it fails."""
    if abs(result) < _LARGEST_IN_DECIMALS:
        for decimals in range(1, 15):
            text = f"{result:.{decimals}f}"
            if fails(float(text)):
                return text
    return f"{result:.15g}"
