"""Compares two typed values and shows the working: the `calc` command."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal, localcontext

from pctdiff import core
from pctdiff.comparing.readings import CellReader, Reading, State, Stated, reconcile
from pctdiff.errors import Message, refusal
from pctdiff.measures.recovery import SPIKE_RECOVERY
from pctdiff.options.settings import Settings
from pctdiff.pass_rule.amounts import Values
from pctdiff.values import quantities, units
from pctdiff.values.decimal_style import DecimalStyle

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
    style = _style([first, second], decimal)
    (a, b), as_typed, notation = _read([first, second], style)
    with _exactly():
        figures = asdict(core.compare(a, b)) | {"pct_change": core.pct_change(a, b, None)}
        return Calculation(figures, _lines(as_typed[0], as_typed[1], notation), style.assumption)


def calculate_recovery(unspiked: str, spiked: str, added: str, decimal: str | None) -> Calculation:
    """Returns the recovery of a spike, with the doubts that would make its row one to review."""
    style = _style([unspiked, spiked, added], decimal)
    is_nondetect = CellReader(style).read(unspiked).state is State.NONDETECT
    (a, b, spike), as_typed, notation = _read(["0" if is_nondetect else unspiked, spiked, added], style)
    values = Values([a], [b], added=[spike])
    doubts = [doubt.reason for doubt in SPIKE_RECOVERY.doubts if any(doubt.of(values))]
    with _exactly():
        figures: dict[str, object] = {"pct_recovery": core.pct_recovery(b, spike, a, None)}
        lines = _recovery_lines(as_typed[0], as_typed[1], as_typed[2], notation)
    if is_nondetect:
        lines.append(["Note", "The non-detect counts as 0"])
    if doubts:
        lines.append(["To review", doubts[-1]])
    return Calculation(figures | {"review": doubts[-1] if doubts else None}, lines, style.assumption)


def _style(texts: list[str], decimal: str | None) -> DecimalStyle:
    given_mark = Settings.read({"decimal": decimal}).decimal if decimal else None
    return DecimalStyle(texts, given_mark)


def _read(texts: list[str], style: DecimalStyle) -> tuple[list[float], list[Decimal], _Notation]:
    """Returns the numbers, the same with their typed digits, and the way to write amounts like them."""
    readings = _readings(texts, style)
    numbers = [reading.number for reading in readings]
    as_typed = [quantities.as_typed(text, number) for text, number in zip(texts, numbers, strict=True)]
    unit = units.BARE
    for reading in readings:
        unit = units.shared_unit(unit, reading.unit) or units.BARE
    notation = _Notation(
        unit,
        fewest_decimals=max(map(_decimals, as_typed)) if unit.currency else 0,
        has_exponent=any(_EXPONENT.search(text) for text in texts),
    )
    return numbers, as_typed, notation


@contextmanager
def _exactly() -> Iterator[None]:
    """Works in decimal without rounding, so that no binary residue shows, and refuses an overflow."""
    try:
        with localcontext(_EXACT):
            yield
    except OverflowError:
        raise refusal("too-large", "a result is too large for a number.", "Use a larger unit.") from None


def _readings(texts: list[str], style: DecimalStyle) -> list[Reading]:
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


def _recovery_lines(
    unspiked: Decimal, spiked: Decimal, added: Decimal, notation: _Notation
) -> list[list[str]]:
    found = notation.amount(spiked - unspiked)
    percent = core.pct_recovery(spiked, added, unspiked, None)
    if percent is None:
        recovery = "n/a: the spike is zero, so there is nothing to divide by"
    else:
        recovery = f"{_percent(percent)}  = {found} / {notation.amount(added)} × 100"
    taken_off = f"({notation.amount(unspiked)})" if unspiked < 0 else notation.amount(unspiked)
    return [["Found", f"{found}  = {notation.amount(spiked)} − {taken_off}"], ["Recovery", recovery]]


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
