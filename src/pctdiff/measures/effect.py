"""The effect of a change says whether it is good or bad, which depends on whether its row is a cost."""

from pctdiff.measures.measure import Measure, Numbers, References
from pctdiff.pass_rule.direction import either
from pctdiff.pass_rule.rounding import are_equal
from pctdiff.values.cells import Cell

FAVOURABLE, ADVERSE = "Favourable", "Adverse"


def effect(old: float, new: float, is_cost: bool) -> str:
    """Returns FAVOURABLE or ADVERSE, or nothing for no change."""
    if are_equal(old, new):
        return ""
    return ADVERSE if (new > old) == is_cost else FAVOURABLE


class Effect(Measure):
    def values(self, numbers: Numbers) -> list[Cell]:
        values = numbers.values
        return list(map(effect, values.first, values.last, values.is_cost))

    def formula(self, row: References) -> str:
        old, new = row.cells.first, row.cells.last
        # As in the arithmetic, a text is then an error, where a bare comparison would take it for the larger.
        is_adverse = either(row.cells.is_cost, f"{new}-{old}>0", f"{new}-{old}<0")
        return f'IF({new}+0={old}+0,"",IF({is_adverse},"{ADVERSE}","{FAVOURABLE}"))'


EFFECT = Effect(
    key="effect",
    header="Effect",
    definition="Adverse if a cost rose or another line fell, Favourable for the reverse",
    number_format="General",
)
