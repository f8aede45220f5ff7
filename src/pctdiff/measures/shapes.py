"""A shape is how many values a row compares. It knows all that follows from that."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pctdiff.functions.cell_formulas import MISSING
from pctdiff.measures.measure import Doubt, Measure
from pctdiff.measures.of_pair import ABS_DIFF, MEASURES, RPD
from pctdiff.measures.of_several import RANGE, SEVERAL_MEASURES
from pctdiff.measures.recovery import SPIKE_RECOVERY
from pctdiff.pass_rule.amounts import Cells, Values
from pctdiff.pass_rule.direction import DIRECTIONS

ONLY_ONE = "Only one value"
ZERO = "A zero among positive values"


class Preset(NamedTuple):
    add: tuple[str, ...]
    limit_on: str
    renamed: tuple[Measure, ...] = ()  # measures that its trade calls otherwise


class Shape(ABC):
    measures: Mapping[str, Measure]
    presets: Mapping[str, Preset]
    usual_measures: tuple[str, ...]
    difference: Measure  # what rows are ranked by where there is no percentage
    refused: Sequence[tuple[str, str]] = ()  # options, with the value that makes no sense here
    doubts: Sequence[Doubt] = ()

    not_for_it: str  # ends a sentence about something that is for the other shape
    every: str  # its word for all the values of a row
    lone_value: str  # the note of a row with only one
    leaves_out_blanks: bool  # else a row needs every value
    has_order: bool  # so that a is the old value and b the new one, and each may have its own sign

    @property
    def judgeable(self) -> list[str]:
        """Returns the keys of the measures that a limit can judge."""
        return [key for key, measure in self.measures.items() if measure.percentage]

    @abstractmethod
    def usual_basis(self, added: Sequence[str]) -> str:
        """Returns the key of the measure to judge when none was chosen."""

    def signed_basis(self, added: Sequence[str]) -> str | None:
        """Returns `usual_basis` among the measures that have a sign, or None if none has."""
        percentages = {key: measure.percentage for key, measure in self.measures.items()}
        signed = [key for key, percentage in percentages.items() if percentage and percentage.with_sign]
        asked = [key for key in signed if key in added]
        return asked[-1] if asked else next(iter(signed), None)

    @abstractmethod
    def how_to_add_measures(self, flag: str) -> str:
        """Returns the way out for someone who asked for a measure of the other shape."""

    @abstractmethod
    def values(self, columns: Sequence[Sequence[float]], present: Mapping[int, Sequence[int]]) -> Values:
        """Returns the rows' values, from each operand's column. `present` is as in `Numbers`."""

    @abstractmethod
    def cells(self, each: Sequence[str], listed: str) -> Cells:
        """Returns `values` for a formula, from each operand's term and from all of them as arguments."""

    @abstractmethod
    def title(self, labels: Sequence[str]) -> str:
        """Returns what a comparison of these operands is called."""

    @abstractmethod
    def short_title(self, labels: Sequence[str]) -> str:
        """Returns `title` for a header."""

    @abstractmethod
    def names_of_values(self, labels: Sequence[str]) -> list[str]:
        """Returns the headers under which a report shows a row's first and last value."""


class Pair(Shape):
    measures: Mapping[str, Measure] = MEASURES
    presets: Mapping[str, Preset] = {
        "duplicates": Preset(("absdiff", "pctdiff"), "pctdiff", renamed=(RPD,)),
        "variance": Preset(("change", "pctchange"), "pctchange"),
        "accuracy": Preset(("change", "pcterror"), "pcterror"),
        "quotes": Preset(("absdiff", "pctdiff", "larger"), "pctdiff"),
        "recovery": Preset(("recovery",), "recovery"),
    }
    usual_measures: tuple[str, ...] = ("absdiff", "pctdiff", "pctchange")
    difference = ABS_DIFF

    not_for_it = "is for three or more values."
    every = "both"
    lone_value = MISSING
    leaves_out_blanks = False
    has_order = True

    def usual_basis(self, added: Sequence[str]) -> str:
        return next((key for key in self.judgeable if key in added), self.judgeable[0])

    def how_to_add_measures(self, flag: str) -> str:
        return "Add --among."

    def values(self, columns: Sequence[Sequence[float]], present: Mapping[int, Sequence[int]]) -> Values:
        a, b = columns
        return Values(a, b)

    def cells(self, each: Sequence[str], listed: str) -> Cells:
        a, b = each
        return Cells(a, b, listed)

    def title(self, labels: Sequence[str]) -> str:
        return " against ".join(labels)

    def short_title(self, labels: Sequence[str]) -> str:
        return " vs ".join(labels)

    def names_of_values(self, labels: Sequence[str]) -> list[str]:
        return [labels[0], labels[-1]]


class Spike(Pair):
    """A spike is a pair with the amount that was added. That is its middle operand."""

    measures: Mapping[str, Measure] = {**MEASURES, SPIKE_RECOVERY.key: SPIKE_RECOVERY}
    usual_measures = (SPIKE_RECOVERY.key,)
    lone_value = "A value is missing"

    def usual_basis(self, added: Sequence[str]) -> str:
        return SPIKE_RECOVERY.key

    def values(self, columns: Sequence[Sequence[float]], present: Mapping[int, Sequence[int]]) -> Values:
        unspiked, added, spiked = columns
        return Values(unspiked, spiked, added=added)

    def cells(self, each: Sequence[str], listed: str) -> Cells:
        unspiked, added, spiked = each
        return Cells(unspiked, spiked, listed, added)

    def title(self, labels: Sequence[str]) -> str:
        return super().title([labels[0], labels[-1]])

    def short_title(self, labels: Sequence[str]) -> str:
        return super().short_title([labels[0], labels[-1]])


def _have_zero_among_positives(values: Values) -> list[bool]:
    return [lowest == 0 < highest for lowest, highest in zip(values.first, values.last, strict=True)]


class Several(Shape):
    measures = SEVERAL_MEASURES
    usual_measures = ("lowest", "lowest_of", "average", "spread")
    presets: Mapping[str, Preset] = {
        "quotes": Preset(usual_measures, "spread"),
        "duplicates": Preset(("average", "rsd"), "rsd"),
    }
    difference = RANGE
    refused = (("missing", "zero"), *(("fail_on", way) for way in DIRECTIONS))
    doubts = (Doubt(ZERO, _have_zero_among_positives, lambda cells: f"AND({cells.first}=0,{cells.last}>0)"),)

    not_for_it = "is for two values, not for three or more."
    every = "all"
    lone_value = ONLY_ONE
    leaves_out_blanks = True
    has_order = False

    def usual_basis(self, added: Sequence[str]) -> str:
        return "spread"

    def how_to_add_measures(self, flag: str) -> str:
        return f"Here {flag} takes {', '.join(self.measures)}."

    def values(self, columns: Sequence[Sequence[float]], present: Mapping[int, Sequence[int]]) -> Values:
        rows: list[Sequence[float]] = list(zip(*columns, strict=True))
        for offset, operands in present.items():
            rows[offset] = [rows[offset][index] for index in operands]
        return Values([min(row) for row in rows], [max(row) for row in rows], rows)

    def cells(self, each: Sequence[str], listed: str) -> Cells:
        return Cells(f"MIN({listed})", f"MAX({listed})", listed)

    def title(self, labels: Sequence[str]) -> str:
        return ", ".join(labels)

    def short_title(self, labels: Sequence[str]) -> str:
        return f"{labels[0]} to {labels[-1]}"

    def names_of_values(self, labels: Sequence[str]) -> list[str]:
        return ["Lowest", "Highest"]


PAIR, SPIKE, SEVERAL = Pair(), Spike(), Several()
