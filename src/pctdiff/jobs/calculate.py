"""`calc`: two typed values, compared, with the working."""

from dataclasses import asdict, dataclass

from pctdiff import core
from pctdiff.comparing.readings import CellReader, State, Stated, reconcile
from pctdiff.errors import Message, refusal
from pctdiff.options.settings import Settings
from pctdiff.values import quantities, units

_CAUSES = {State.BLANK: "a missing value, which is never zero", State.NONDETECT: "a result below detection"}


@dataclass(frozen=True)
class Calculation:
    figures: dict[str, object]
    lines: list[list[str]]
    assumption: Message | None


def calculate(first: str, second: str, decimal: str | None) -> Calculation:
    style = quantities.DecimalStyle([first, second], decimal and Settings.read({"decimal": decimal}).decimal)
    x, y = reconcile(list(map(CellReader(style).read, (first, second))), [Stated()] * 2)
    for text, reading in ((first, x), (second, y)):
        if reading.state is not State.NUMBER:
            cause = _CAUSES.get(reading.state, reading.reason)
            way_out = "Give two numbers in one unit, such as 90 110."
            raise refusal("unreadable", f'"{text}" cannot be compared: {cause}.', way_out)
    a, b = x.number, y.number
    unit = units.shared_unit(x.unit, y.unit) or units.BARE
    try:
        found = core.compare(a, b)
        changes = core.pct_change(a, b, None), core.pct_change(b, a, None)
    except OverflowError:
        raise refusal("too-large", "a result is too large for a number.", "Use a larger unit.") from None

    def amount(value: float) -> str:
        if unit == units.DURATION:
            minutes, seconds = divmod(round(abs(value) * 86_400, 3), 60)
            return (
                "-" * (value < 0)
                + f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{'0' * (seconds < 10)}{seconds:.5g}"
            )
        decimals = max(x.decimals, y.decimals) if unit.currency else 0
        digits = _digits(abs(value) * (100 if unit.name == "%" else 1), decimals)
        return "-" * (value < 0) + unit.before + digits + unit.after

    def change(old: float, new: float, percent: float | None) -> list[str]:
        title = f"Percent change, {amount(old)} to {amount(new)}"
        if percent is None:
            return [title, "n/a: the starting value is zero"]
        return [title, ("+" if percent > 0 else "") + _percent(percent)]

    difference = "n/a: the average is zero, so there is nothing to divide by"
    if found.pct_diff is not None:
        working = f"{amount(found.abs_diff)} / {amount(abs(found.average))} × 100"
        difference = f"{_percent(found.pct_diff)}  = {working}"
        difference += " (over 200 because the signs differ)" * (a < 0 < b or b < 0 < a)
    lines = [
        ["Absolute difference", amount(found.abs_diff)],
        ["Average", amount(found.average)],
        ["Percent difference", difference],
        ["Larger", "neither: they are equal" if a == b else f"the {found.larger}, {amount(max(a, b))}"],
        change(a, b, changes[0]),
        change(b, a, changes[1]),
    ]
    return Calculation(asdict(found) | {"pct_change": changes[0]}, lines, style.assumption)


def _digits(value: float, decimals: int) -> str:
    fixed = f"{value:.{decimals}f}"
    return fixed if decimals and float(fixed) == float(f"{value:.12g}") else f"{value:.12g}"


def _percent(value: float) -> str:
    return f"{value:.2f}%" if not value or 0.005 <= abs(value) < 1e12 else f"{value:.3g}%"
