"""Checks the options of `diff`, some of which take less than they do in other commands."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pctdiff.errors import bad_option
from pctdiff.functions import formulas
from pctdiff.measures.measure import Measure
from pctdiff.measures.of_pair import MEASURES, PairMeasure
from pctdiff.options.settings import Settings
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.values import quantities
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.quantities import Quantity


class Request(NamedTuple):
    """A request is what the user asks of a comparison of two versions."""

    sheets: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    limits: Mapping[str, float] = {}
    measures: tuple[Measure, ...] = ()
    decimal: str | None = None

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "Request":
        """Returns the request that some keywords make, or refuses them."""
        settings = Settings.read(given)
        limits = {key: _number(key, limit, settings.decimal) for key, limit in settings.given_limits.items()}
        measures = tuple(_measure(key) for key in settings.add) if given.get("add") else ()
        return cls(settings.sheet, settings.key, limits, measures, settings.decimal)

    @property
    def limits_in_words(self) -> str:
        """Gives the limits as in "5% or 100"."""
        return " or ".join(
            formulas.number(limit) + ("%" if LIMITS[key].is_percent else "")
            for key, limit in self.limits.items()
        )


def _number(key: str, limit: float | str, decimal: str | None) -> float:
    if isinstance(limit, float):
        return limit
    text = LIMITS[key].number_in(limit)
    quantity = quantities.parse(text)
    number = None
    if isinstance(quantity, Quantity) and not quantity.unit.name:
        number = DecimalStyle([text], decimal).value(quantity)
    if number is None or number < 0:
        raise bad_option(key, f'takes a number when two versions are compared, not "{limit}".')
    return number


def _measure(key: str) -> Measure:
    known = {key: measure for key, measure in MEASURES.items() if isinstance(measure, PairMeasure)}
    if key not in known:
        raise bad_option("add", f'has no measure "{key}" for two versions.', f"It takes {', '.join(known)}.")
    return MEASURES[key]
