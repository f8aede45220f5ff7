"""Applies the rule to a run of rows, of which some may lack a usable limit."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import cast

from pctdiff.comparing.inputs import Inputs
from pctdiff.comparing.limits import Constant, Limit, Unusable
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.functions.cell_formulas import NO_LIMIT
from pctdiff.measures.verdicts import FAIL, PASS, REVIEW
from pctdiff.pass_rule.amounts import Values
from pctdiff.pass_rule.interface import Row
from pctdiff.pass_rule.rule import Rule
from pctdiff.values.uniform import are_all
from pctdiff.xlsx.model import Value

FOR_AMOUNTS = "The limit is for amounts"
LEAST_AMOUNT = 1  # beside a percentage, this would be 100 points


class RunLimits:
    """These are the limits of a run of rows, each by its offset."""

    def __init__(
        self, plan: ComparisonPlan, inputs: Inputs, rule: Rule | None, *, is_waived: bool = False
    ) -> None:
        """`is_waived` says that the rows lack the plan's main limit, and go by any other that they have."""
        self._rule = rule
        self._is_waived = is_waived
        self._exempt = exempt_from_amounts(plan, inputs)
        self._usable: dict[str, Sequence[float | None]] = {}
        self._unjudged: dict[int, Value] = {}  # REVIEW, or None for a limit that has no stored result
        self._waived: list[int] = []  # the rows that a table frees from the main limit
        self._for_waived: RunLimits | None = None
        if not rule:
            return
        each = {}
        for test in rule.limit_tests:
            each[test.key] = limits = plan.limits[test.key].limits(inputs.rows, inputs.units)
            if test.key in plan.limits_in_amounts:
                for offset in self._exempt:
                    limits[offset] = None
            self._usable[test.key] = self._without_unusable(limits)
        lacking = _rows_without([each[key] for key in rule.needed])
        self._unjudged |= dict.fromkeys(lacking, REVIEW)
        if is_waived or plan.has_optional_bounds:
            self._waived += lacking
        if self._waived and (other_rule := rule.without_main()):
            self._for_waived = RunLimits(plan, inputs, other_rule, is_waived=True)

    def _without_unusable(self, limits: list[Limit]) -> list[float | None]:
        """Returns the limits with None for what is no number, and notes the rows that go unjudged."""
        if are_all(float, limits):
            return cast(list[float | None], limits)
        for offset, limit in enumerate(limits):
            if limit is Unusable.WAIVED:
                self._waived.append(offset)
            if limit in (Unusable.BAD, Unusable.WAIVED):
                self._unjudged[offset] = REVIEW
            elif limit is Unusable.UNKNOWN:
                self._unjudged.setdefault(offset, None)
        return [limit if isinstance(limit, float) else None for limit in limits]

    def under(self, rule: Rule) -> "RunLimits":
        """Returns these limits under another rule that has the same kinds of limit."""
        limits = copy(self)
        limits._rule = rule
        if self._for_waived and (other_rule := rule.without_main()):
            limits._for_waived = self._for_waived.under(other_rule)
        return limits

    def of_row(self, offset: int) -> dict[str, float]:
        """Returns the limits that a row has."""
        limits = {key: column[offset] for key, column in self._usable.items()}
        return {key: limit for key, limit in limits.items() if limit is not None}

    def verdicts(self, values: Values) -> list[Value]:
        """Returns each row's verdict, as if each held numbers."""
        assert self._rule, "only a rule gives verdicts"
        passes = self._rule.passes(values, self._usable)
        verdicts: list[Value] = [PASS if is_passed else FAIL for is_passed in passes]
        for offset, verdict in self._unjudged.items():
            verdicts[offset] = verdict
        if self._for_waived:
            self._take_waived(verdicts, self._for_waived.verdicts(values))
        return verdicts

    def notes(self, values: Values, verdicts: Sequence[Value]) -> list[Value]:
        """Returns each row's note, as if each held numbers."""
        assert self._rule, "only a rule gives verdicts"
        notes: list[Value] = [""] * len(verdicts)
        for offset, verdict in self._unjudged.items():
            notes[offset] = NO_LIMIT if verdict else None
        if not (self._rule.main.is_percent or self._is_waived):
            for offset in self._exempt:
                notes[offset] = FOR_AMOUNTS
        for offset, note in self._remarks(self._rule, values, verdicts):
            notes[offset] = note
        if self._for_waived:
            self._take_waived(notes, self._for_waived.notes(values, verdicts))
        return notes

    def _remarks(self, rule: Rule, values: Values, verdicts: Sequence[Value]) -> Iterator[tuple[int, str]]:
        """Yields why a row passed though it is over its limit, or failed though it may be within."""
        if rule.excusing:
            is_within = rule.at_a_glance().passes(values, self._usable)
            gaps = rule.percentage.gap.of(values)
            for offset, verdict in enumerate(verdicts):
                if verdict == PASS and not is_within[offset]:
                    ends = values.first[offset], values.last[offset]
                    yield offset, rule.excuse(Row(*ends, gaps[offset], self.of_row(offset), rule.percentage))
        for test in rule.remarking:
            for offset, passes in enumerate(rule.with_limits([test.key]).passes(values, self._usable)):
                if not passes and verdicts[offset] == FAIL:
                    yield offset, test.remark

    def _take_waived(self, cells: list[Value], by_other_rule: Sequence[Value]) -> None:
        for offset in self._waived:
            cells[offset] = by_other_rule[offset]


def _rows_without(needed: Sequence[list[Limit]]) -> list[int]:
    """Returns the offsets of the rows in which all these limits are blank."""
    if not all(None in limits for limits in needed):
        return []
    return [offset for offset, limits in enumerate(zip(*needed, strict=True)) if set(limits) == {None}]


def exempt_from_amounts(plan: ComparisonPlan, inputs: Inputs) -> set[int]:
    """Returns the percentages that stand among amounts, unless their limits are evidently meant for them."""
    exempt: set[int] = set()
    if not plan.mixes_percentages:
        return exempt
    for key in plan.limits_in_amounts:
        source = plan.limits[key]
        if not isinstance(source, Constant):
            limits = source.limits(inputs.rows, inputs.units)
            exempt.update(offset for offset in inputs.percentages if is_an_amount(limits[offset]))
        elif not source.is_percentage:
            exempt.update(inputs.percentages)
    return exempt


def is_an_amount(limit: Limit) -> bool:
    return isinstance(limit, float) and limit >= LEAST_AMOUNT
