"""Compares two typed values and shows the working: the `calc` command."""

import re
from dataclasses import asdict, dataclass
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal, localcontext

from pctdiff import core
from pctdiff.comparing.readings import CellReader, Reading, State, Stated, reconcile
from pctdiff.errors import Message, refusal
from pctdiff.options.settings import Settings
from pctdiff.values import quantities, units

_CAUSES = {State.BLANK: "a missing value, which is never zero", State.NONDETECT: "a result below detection"}
_EXPONENT = re.compile(r"[\d.][eE][+−-]?\d")
_EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)  # half up, as a spreadsheet rounds
_AS_A_SPREADSHEET = Context(prec=15, rounding=ROUND_HALF_UP)
_PLAIN_POWERS = range(-4, 12)  # of ten; a number typed with an exponent is shown with one outside these


@dataclass(frozen=True)
class Calculation:
    """A calculation has the figures that the Python functions give, and the lines that a person reads."""

    figures: dict[str, object]
    lines: list[list[str]]
    assumption: Message | None


@dataclass(frozen=True)
class _Notation:
    """Writes amounts in the way that the two values were typed."""

    unit: units.Unit
    fewest_decimals: int
    has_exponent: bool

    def amount(self, value: Decimal) -> str:
        sign = "-" if value < 0 else ""
        if self.unit == units.DURATION:
            return sign + _clock(abs(value))
        size = abs(value).scaleb(2) if self.unit.name == "%" else abs(value)
        return sign + self.unit.before + self._digits(size) + self.unit.after

    def _digits(self, size: Decimal) -> str:
        if self.has_exponent:
            size = _AS_A_SPREADSHEET.plus(size)
            if not size:
                return "0"
            if size.adjusted() not in _PLAIN_POWERS:
                return f"{size.normalize():e}"
        return f"{size:.{max(_decimals(size), self.fewest_decimals)}f}"


def calculate(first: str, second: str, decimal: str | None) -> Calculation:
    """Returns every measure between two values, or refuses if they cannot be compared."""
    given_mark = Settings.read({"decimal": decimal}).decimal if decimal else None
    style = quantities.DecimalStyle([first, second], given_mark)
    a, b = _readings([first, second], style)

    # The lines are worked out in decimal from the typed digits, so that no binary residue shows.
    typed_a = quantities.as_typed(first, a.number)
    typed_b = quantities.as_typed(second, b.number)
    unit = units.shared_unit(a.unit, b.unit) or units.BARE
    notation = _Notation(
        unit,
        fewest_decimals=max(_decimals(typed_a), _decimals(typed_b)) if unit.currency else 0,
        has_exponent=any(_EXPONENT.search(text) for text in (first, second)),
    )
    try:
        figures = asdict(core.compare(a.number, b.number))
        figures["pct_change"] = core.pct_change(a.number, b.number, None)
        with localcontext(_EXACT):
            lines = _lines(typed_a, typed_b, notation)
    except OverflowError:
        raise refusal("too-large", "a result is too large for a number.", "Use a larger unit.") from None
    return Calculation(figures, lines, style.assumption)


def _readings(texts: list[str], style: quantities.DecimalStyle) -> list[Reading]:
    """Returns the texts as numbers whose units go together, or refuses the first that is none."""
    reader = CellReader(style)
    readings = reconcile([reader.read(text) for text in texts], [Stated() for _ in texts])
    for text, reading in zip(texts, readings, strict=True):
        if reading.state is not State.NUMBER:
            cause = _CAUSES.get(reading.state, reading.reason)
            way_out = "Give two numbers in one unit, such as 90 110."
            raise refusal("unreadable", f'"{text}" cannot be compared: {cause}.', way_out)
    return readings


def _lines(a: Decimal, b: Decimal, notation: _Notation) -> list[list[str]]:
    gap = abs(a - b)
    average = (a + b) / 2

    percent = core.pct_diff(a, b, None)
    if percent is None:
        difference = "n/a: the average is zero, so there is nothing to divide by"
    else:
        difference = f"{_percent(percent)}  = {notation.amount(gap)} / {notation.amount(abs(average))} × 100"
        if a * b < 0:
            difference += " (over 200 because the signs differ)"

    larger = "neither: they are equal" if a == b else f"the {core.larger(a, b)}, {notation.amount(max(a, b))}"
    return [
        ["Absolute difference", notation.amount(gap)],
        ["Average", notation.amount(average)],
        ["Percent difference", difference],
        ["Larger", larger],
        _change_line(a, b, notation),
        _change_line(b, a, notation),
    ]


def _change_line(old: Decimal, new: Decimal, notation: _Notation) -> list[str]:
    title = f"Percent change, {notation.amount(old)} to {notation.amount(new)}"
    percent = core.pct_change(old, new, None)
    if percent is None:
        return [title, "n/a: the starting value is zero"]
    sign = "+" if percent > 0 else ""
    return [title, sign + _percent(percent)]


def _percent(value: float) -> str:
    if value and not 0.005 <= abs(value) < 1e12:
        return f"{value:.3g}%"
    return f"{Decimal(repr(value)):.2f}%"


def _decimals(value: Decimal) -> int:
    return max(-int(value.as_tuple().exponent), 0)


def _clock(seconds: Decimal) -> str:
    """Returns a duration as h:mm:ss, with the decimals that its seconds have."""
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    padding = "0" if seconds < 10 else ""
    return f"{hours:f}:{minutes:02f}:{padding}{seconds:f}"
