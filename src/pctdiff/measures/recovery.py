"""A recovery says how much was found of a known amount: of a control sample's true value, or of a spike."""

from collections.abc import Sequence
from dataclasses import dataclass

from pctdiff import core
from pctdiff.functions import formulas
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.functions.formulas import Ratio
from pctdiff.measures.measure import Doubt, Measure, Numbers, References
from pctdiff.pass_rule.amounts import CHANGE, FIRST, Amount, Percentage, Values
from pctdiff.pass_rule.rounding import is_under
from pctdiff.values.cells import NUM, Cell

NO_TRUE_VALUE = "The true value is not above zero"
NOTHING_ADDED = "Nothing was added"
DWARFED = "Unspiked result is over 4 times the spike"
_MOST_TIMES_THE_SPIKE = 4

_MEASURED = Amount("recovery", lambda values: list(values.last), lambda cells: cells.last)
_FOUND = CHANGE._replace(word="recovery")
_ADDED = Amount("added", lambda values: list(values.added), lambda cells: cells.added)


@dataclass(frozen=True, kw_only=True)
class Recovery(Measure):
    """This is the recovery of a control sample, whose first value is the true one."""

    key: str = "recovery"
    header: str = "Recovery (%)"
    base: str = "first"
    is_percent: bool = True
    number_format: str = "0.00"

    def values(self, numbers: Numbers) -> list[Cell]:
        return [_recovery(*row) for row in self._rows(numbers.values)]

    def _rows(self, values: Values) -> list[tuple[float, ...]]:
        """Returns each row's arguments for `pct_recovery`."""
        return list(zip(values.last, values.first, strict=True))

    def formula(self, row: References) -> Ratio:
        return formulas.pct_recovery(row.cells.last, row.cells.first)

    def arguments(self, each: Sequence[str]) -> list[str]:
        true_value, measured = each
        return [measured, true_value, "0"]


class SpikeRecovery(Recovery):
    """This is the recovery of a spike, whose first value is the unspiked result."""

    def _rows(self, values: Values) -> list[tuple[float, ...]]:
        return list(zip(values.last, values.added, values.first, strict=True))

    def formula(self, row: References) -> Ratio:
        return formulas.pct_recovery(row.cells.last, row.cells.added, row.cells.first)

    def arguments(self, each: Sequence[str]) -> list[str]:
        return list(reversed(each))


def _recovery(measured: float, added: float, unspiked: float = 0.0) -> Cell:
    try:
        return core.pct_recovery(measured, added, unspiked, if_undefined=None)
    except OverflowError:
        return NUM


def _are_dwarfed(values: Values) -> list[bool]:
    rows = zip(values.added, values.first, strict=True)
    return [is_under(_MOST_TIMES_THE_SPIKE * added, unspiked) for added, unspiked in rows]


RECOVERY = Recovery(
    definition="b / a × 100",
    function=FUNCTIONS["PCTRECOVERY"],
    percentage=Percentage("recovery", _MEASURED, FIRST, NO_TRUE_VALUE, _MEASURED, is_a_difference=False),
    doubts=(
        Doubt(
            NO_TRUE_VALUE, lambda values: [a <= 0 for a in values.first], lambda cells: f"{cells.first}<=0"
        ),
    ),
)
SPIKE_RECOVERY = SpikeRecovery(
    definition="(b − a) / added × 100",
    function=FUNCTIONS["PCTRECOVERY"],
    percentage=Percentage("recovery", _FOUND, _ADDED, NOTHING_ADDED, _FOUND, is_a_difference=False),
    doubts=(
        Doubt(DWARFED, _are_dwarfed, lambda cells: f"{cells.first}>{_MOST_TIMES_THE_SPIKE}*{cells.added}"),
        Doubt(
            NOTHING_ADDED,
            lambda values: [added <= 0 for added in values.added],
            lambda cells: f"{cells.added}<=0",
        ),
    ),
)
