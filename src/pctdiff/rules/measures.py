"""The columns that --add can name. What the catalog says of a function is not said again."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from math import hypot, isfinite
from typing import Any, NamedTuple

from pctdiff import core
from pctdiff.functions import cell_formulas, formulas
from pctdiff.functions.catalog import FUNCTIONS, Function
from pctdiff.values.cells import NUM, Cell

CHECK, NOTE = "check", "note"  # the keys of the two columns that are no measure
PASS, FAIL, REVIEW = "PASS", "FAIL", "REVIEW"

# The core's direct route without a call for each row. A zero or an overflow sends the run to the core.
_IN_BULK: dict[str, Callable[[Any], list[float]]] = {
    "absdiff": lambda rows: [abs(a - b) for a, b in rows],
    "pctdiff": lambda rows: [abs(a - b) / abs(a + b) * 200.0 for a, b in rows],
    "pctchange": lambda rows: [(b - a) / abs(a) * 100.0 for a, b in rows],
}


class Measure(NamedTuple):
    key: str
    header: str  # {a} and {b} are the names of the two columns, {unit} their unit
    definition: str
    core: Callable[..., Any]
    formula: Callable[[str, str], str | formulas.Ratio] | None = None  # of a pair
    function: Function | None = None
    base: str | None = None  # the denominator, a key of core.BASES; only such a measure can be undefined
    is_percent: bool = False
    number_format: str | None = None  # None: the source's own

    def values(self, numbers: Sequence[Sequence[float]], fraction: bool = False) -> list[Cell]:
        """From each operand's numbers. None where the measure is undefined."""
        values: list[Any] = []
        if self.key in _IN_BULK and isfinite(sum(hypot(*column) for column in numbers)):
            with suppress(ZeroDivisionError):
                values = _IN_BULK[self.key](zip(*numbers, strict=True))
        if not (values and isfinite(sum(values))):
            values = list(map(self._one, *numbers, *([repeat(None)] if self.base else [])))
        if fraction and self.is_percent:
            return [value / 100 if type(value) is float else value for value in values]
        return values

    def _one(self, *arguments: object) -> Any:
        try:
            return self.core(*arguments)
        except OverflowError:
            return NUM


def _listed(name: str, header: str, formula: Callable[..., Any], base: str | None = None) -> Measure:
    function = FUNCTIONS[name.upper()]
    definition, code = function.definition, "0.00" if base else None
    for argument, letter in zip(function.arguments, "ab", strict=False):
        definition = definition.replace(argument.name, letter)
    return Measure(name, header, definition, function.core, formula, function, base, bool(base), code)


def _relative(base: str, words: str) -> Measure:
    def compute(a: float, b: float, fallback: None) -> float | None:
        return core.rel_diff(a, b, base, fallback)

    header, definition = f"Rel diff (ratio to {words})", f"|a − b| / {words.format(a='|a|', b='|b|')}"
    formula, function = partial(formulas.rel_diff, base=base), FUNCTIONS["RELDIFF"]
    return Measure(f"reldiff:{base}", header, definition, compute, formula, function, base, False, "0.0000")


_BASE_WORDS = {
    "mean": "mean",
    "meanabs": "mean magnitude",
    "max": "larger magnitude",
    "min": "smaller magnitude",
    "first": "{a}",
    "second": "{b}",
}
_LARGER = "Larger (first is {a})", '"first" if a > b, "second" if b > a, else "equal"'
MEASURES = {
    measure.key: measure
    for measure in (
        _listed("absdiff", "Abs diff{unit}", formulas.abs_diff),
        _listed("pctdiff", "Pct diff (% of mean)", cell_formulas.pct_diff, "mean"),
        _listed("pctchange", "Pct change (% of {a})", formulas.pct_change, "first"),
        _listed("pcterror", "Pct error (% of {a})", formulas.pct_error, "first"),
        Measure("average", "Average{unit}", "(a + b) / 2", core.average, cell_formulas.average),
        Measure("change", "Change, {b} − {a}{unit}", "b − a", core.change, formulas.change),
        Measure("larger", *_LARGER, core.larger, formulas.larger, number_format="General"),
        *(_relative(base, _BASE_WORDS[base]) for base in core.BASES),
    )
}
JUDGED = ("pctdiff", "pctchange", "pcterror")
