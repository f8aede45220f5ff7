"""These are the measures of two values. What the catalog says of a function is not said again."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import hypot, isfinite
from operator import truediv
from typing import Any

from pctdiff import core
from pctdiff.functions import cell_formulas, formulas
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.functions.formulas import Ratio
from pctdiff.measures.effect import EFFECT
from pctdiff.measures.measure import Measure, Numbers, References
from pctdiff.measures.recovery import RECOVERY
from pctdiff.pass_rule.amounts import PERCENT_CHANGE, PERCENT_DIFFERENCE, PERCENT_ERROR, Values
from pctdiff.pass_rule.rounding import are_equal
from pctdiff.values.cells import NUM, Cell


@dataclass(frozen=True, kw_only=True)
class PairMeasure(Measure):
    """This measure needs only a row's first and last value."""

    of_pair: Callable[[float, float], Cell]
    formula_of_pair: Callable[[str, str], str | Ratio]
    # The core's direct route, without a call for each row. It saves a tenth of a default run.
    in_bulk: Callable[[Values], list[Any]] | None = None

    def values(self, numbers: Numbers) -> list[Cell]:
        first, last = numbers.values.first, numbers.values.last
        if self.in_bulk and isfinite(hypot(*first) + hypot(*last)):
            with suppress(ZeroDivisionError):
                results = self.in_bulk(numbers.values)
                if isfinite(sum(results)):
                    return results
        return list(map(self._unless_too_large, first, last))

    def _unless_too_large(self, a: float, b: float) -> Cell:
        try:
            return self.of_pair(a, b)
        except OverflowError:
            return NUM

    def formula(self, row: References) -> str | Ratio:
        return self.formula_of_pair(row.cells.first, row.cells.last)


def _from_catalog(key: str, **facts: Any) -> PairMeasure:
    """Returns the measure that the worksheet function of this name gives."""
    function = FUNCTIONS[key.upper()]
    first, second, *_ = function.arguments
    definition = function.definition.replace(first.name, "a").replace(second.name, "b")
    measure = PairMeasure(key=key, definition=definition, function=function, of_pair=function.core, **facts)
    if not measure.base:
        return measure
    none_if_undefined = partial(function.core, if_undefined=None)
    return replace(measure, of_pair=none_if_undefined, is_percent=True, number_format="0.00")


def _ratios(tops: list[float], bottoms: list[float], factor: float) -> list[float]:
    return [ratio * factor for ratio in map(truediv, tops, bottoms)]


def _relative(base: str, words: str) -> PairMeasure:
    """Returns the relative difference over one base."""
    return PairMeasure(
        key=f"reldiff:{base}",
        header=f"Rel diff (ratio to {words})",
        definition=f"|a − b| / {words.format(a='|a|', b='|b|')}",
        of_pair=partial(core.rel_diff, base=base, if_undefined=None),
        formula_of_pair=partial(formulas.rel_diff, base=base),
        function=FUNCTIONS["RELDIFF"],
        function_arguments=(base,),
        base=base,
        number_format="0.0000",
    )


ABS_DIFF = _from_catalog(
    "absdiff",
    header="Abs diff{unit}",
    formula_of_pair=formulas.abs_diff,
    in_bulk=lambda values: values.differences,
)
PCT_DIFF = _from_catalog(
    "pctdiff",
    header="Pct diff (% of mean)",
    formula_of_pair=cell_formulas.pct_diff,
    in_bulk=lambda values: _ratios(values.differences, values.sizes_of_sum, 200.0),
    base="mean",
    percentage=PERCENT_DIFFERENCE,
)
RPD = replace(PCT_DIFF, header="RPD (%)", percentage=PERCENT_DIFFERENCE._replace(word="RPD"))
PCT_CHANGE = _from_catalog(
    "pctchange",
    header="Pct change (% of {a})",
    formula_of_pair=formulas.pct_change,
    in_bulk=lambda values: _ratios(values.changes, values.sizes_of_first, 100.0),
    base="first",
    percentage=PERCENT_CHANGE,
)
PCT_ERROR = _from_catalog(
    "pcterror",
    header="Pct error (% of {a})",
    formula_of_pair=formulas.pct_error,
    base="first",
    percentage=PERCENT_ERROR,
)
AVERAGE = PairMeasure(
    key="average",
    header="Average{unit}",
    definition="(a + b) / 2",
    of_pair=core.average,
    formula_of_pair=cell_formulas.average,
)
CHANGE = PairMeasure(
    key="change",
    header="Change, {b} − {a}{unit}",
    header_down_a_column="Change from {a}{unit}",
    definition="b − a",
    of_pair=core.change,
    formula_of_pair=formulas.change,
)
LARGER = PairMeasure(
    key="larger",
    header="Larger (first is {a})",
    definition='"first" if a > b, "second" if b > a, else "equal"',
    of_pair=lambda a, b: "equal" if are_equal(a, b) else core.larger(a, b),
    formula_of_pair=formulas.larger,
    number_format="General",
)
_RELATIVE = (
    _relative("mean", "mean"),
    _relative("meanabs", "mean magnitude"),
    _relative("max", "larger magnitude"),
    _relative("min", "smaller magnitude"),
    _relative("first", "{a}"),
    _relative("second", "{b}"),
)

_PLAIN = (ABS_DIFF, PCT_DIFF, PCT_CHANGE, PCT_ERROR, RECOVERY, AVERAGE, CHANGE, EFFECT, LARGER)
MEASURES: dict[str, Measure] = {measure.key: measure for measure in (*_PLAIN, *_RELATIVE)}
