"""Applies the rule to a run of rows, of which some may lack a usable limit."""

from collections.abc import Sequence
from typing import cast

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Constant, Limit, Unusable
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.functions.cell_formulas import NO_LIMIT
from pctdiff.measures.verdicts import FAIL, PASS, REVIEW
from pctdiff.pass_rule.amounts import Values
from pctdiff.pass_rule.interface import Row
from pctdiff.pass_rule.rule import Rule
from pctdiff.xlsx.model import Value

FOR_AMOUNTS = "The limit is for amounts"


class RunLimits:
    """These are the limits of a run of rows, each by its offset."""

    def __init__(self, plan: ComparisonPlan, inputs: Inputs) -> None:
        self._exempt = exempt_from_amounts(plan, inputs)
        self._usable: dict[str, Sequence[float | None]] = {}
        self._unjudged: dict[int, Value] = {}  # REVIEW, or None for a limit that has no stored result
        for key, source in plan.limits.items():
            limits = source.limits(inputs.rows, inputs.units)
            if key in plan.limits_in_amounts:
                for offset in self._exempt:
                    limits[offset] = None
            self._usable[key] = self._without_unusable(limits, is_main=not self._usable)

    def _without_unusable(self, limits: list[Limit], *, is_main: bool) -> list[float | None]:
        """Returns the limits with None for what is no number, and notes the rows that go unjudged."""
        if set(map(type, limits)) == {float}:
            return cast(list[float | None], limits)
        for offset, limit in enumerate(limits):
            if limit is Unusable.BAD or (limit is None and is_main):
                self._unjudged[offset] = REVIEW
            elif limit is Unusable.UNKNOWN:
                self._unjudged.setdefault(offset, None)
        return [limit if isinstance(limit, float) else None for limit in limits]

    def of_row(self, offset: int) -> dict[str, float]:
        """Returns the limits that a row has."""
        limits = {key: column[offset] for key, column in self._usable.items()}
        return {key: limit for key, limit in limits.items() if limit is not None}

    def verdicts(self, rule: Rule, values: Values) -> list[Value]:
        """Returns each row's verdict, as if each held numbers."""
        verdicts: list[Value] = [PASS if passes else FAIL for passes in rule.passes(values, self._usable)]
        for offset, verdict in self._unjudged.items():
            verdicts[offset] = verdict
        return verdicts

    def notes(self, rule: Rule, values: Values, verdicts: Sequence[Value]) -> list[Value]:
        """Returns each row's note, as if each held numbers."""
        notes: list[Value] = [""] * len(verdicts)
        for offset, verdict in self._unjudged.items():
            notes[offset] = NO_LIMIT if verdict else None
        if not rule.main.is_percent:
            for offset in self._exempt:
                notes[offset] = FOR_AMOUNTS
        if rule.has_excuses:
            within_main = rule.main_limit_alone().passes(values, self._usable)
            gaps = rule.percentage.gap.of(values)
            for offset, verdict in enumerate(verdicts):
                if verdict == PASS and not within_main[offset]:
                    ends = values.first[offset], values.last[offset]
                    notes[offset] = rule.excuse(
                        Row(*ends, gaps[offset], self.of_row(offset), rule.percentage)
                    )
        return notes


def exempt_from_amounts(plan: ComparisonPlan, inputs: Inputs) -> set[int]:
    """Returns the percentages that stand among amounts, unless their limits are evidently meant for them."""
    exempt: set[int] = set()
    if not plan.mixes_percentages:
        return exempt
    for key in plan.limits_in_amounts:
        source = plan.limits[key]
        if not isinstance(source, Constant):
            limits = source.limits(inputs.rows, inputs.units)
            exempt.update(offset for offset in inputs.percentages if _is_an_amount(limits[offset]))
        elif not source.is_percentage:
            exempt.update(inputs.percentages)
    return exempt


def _is_an_amount(limit: Limit) -> bool:
    return isinstance(limit, float) and limit >= 1
