"""Decides for many texts together whether their decimal mark is a point or a comma."""

from collections.abc import Iterable

from pctdiff.errors import Message, message
from pctdiff.values.quantities import Quantity, parse, quantity_in
from pctdiff.values.units import BARE, Unit


class DecimalStyle:
    """Knows which decimal mark some texts use: as given, or as most of those that can tell say."""

    def __init__(
        self, texts: Iterable[str], given: str | None = None, default: str = ".", settled: str | None = None
    ) -> None:
        """A `given` mark binds every number; one `settled` earlier binds those that could go either way."""
        self._given = given
        self.units: set[Unit] = set()
        self._ambiguous: str | None = None
        points, commas = self._survey(texts)
        known = given or settled
        self._is_mixed = bool(points and commas and not known)
        self.is_decided = bool(known) or bool(points) != bool(commas)
        if known:
            self.mark = known
        elif points == commas:
            self.mark = default
        else:
            self.mark = "." if points > commas else ","

    def _survey(self, texts: Iterable[str]) -> tuple[int, int]:
        """Returns how many texts only a point explains, and how many only a comma.

        On the way it notes their units, and the first text that could go either way.
        """
        points = commas = 0
        for text in texts:
            quantity = quantity_in(parse(text))
            if quantity is None:
                continue
            if quantity.unit is not BARE:
                self.units.add(quantity.unit)
            if quantity.with_comma is None:
                points += 1
            elif quantity.with_point is None:
                commas += 1
            elif quantity.with_point != quantity.with_comma and self._ambiguous is None:
                self._ambiguous = text
        return points, commas

    def value(self, quantity: Quantity) -> float | None:
        """Returns the quantity's number, or None where it contradicts a mark that the user gave."""
        own = quantity.with_point if self.mark == "." else quantity.with_comma
        if own is not None or self._given:
            return own
        return quantity.with_comma if self.mark == "." else quantity.with_point

    @property
    def assumption(self) -> Message | None:
        """Returns what the user should be told, if anything had to be assumed."""
        sentences = []
        if self._is_mixed:
            sentences.append("Both . and , serve as the decimal mark; each number was read by its form.")
        ambiguous = quantity_in(parse(self._ambiguous or ""))
        if ambiguous and not self.is_decided:
            value = self.value(ambiguous)
            sentences.append(
                f'"{self._ambiguous}" could have either decimal mark; it was read as {value:.15g}.'
            )
        if not sentences:
            return None
        other_mark = "," if self.mark == "." else "."
        return message(
            "decimal-mark", " ".join(sentences), f"If that is wrong, add --decimal '{other_mark}'."
        )
