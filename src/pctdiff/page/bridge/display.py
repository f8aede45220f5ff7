"""Values as short text."""

from pctdiff.comparing.readings import shown
from pctdiff.regions import headers
from pctdiff.values.dates import SECONDS_A_DAY
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import DateSerial, Value

_LONGEST = 80
_MOST_DAYS = 1e6


def cell_text(value: Value, number_format: str = formats.GENERAL) -> str:
    """Returns a cell roughly as its sheet shows it, with no digit lost and long text cut short."""
    if isinstance(value, str | DateSerial):
        text = headers.label(value)
        return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
    if isinstance(value, float):
        return _number_text(value, number_format)
    return shown(value)


def _number_text(number: float, number_format: str) -> str:
    if formats.is_percent(number_format):
        return f"{shown(number * 100)}%"
    if formats.is_duration(number_format) and 0 <= number < _MOST_DAYS:
        minutes, seconds = divmod(round(number * SECONDS_A_DAY), 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours}:{minutes:02}:{seconds:02}"
    decimals = formats.decimals(number_format)
    if "#,#" in number_format and round(number, decimals) == number:
        return f"{number:,.{decimals}f}"
    return shown(number)


def result_text(value: Value) -> str:
    """Returns a result with two decimals, or with three digits where those would hide a small result."""
    if not isinstance(value, float):
        return cell_text(value)
    if value == 0 or 0.1 <= abs(value) < 1e15:
        return f"{value:,.2f}"
    return f"{value:.3g}"
