"""Values as short text."""

from decimal import ROUND_HALF_UP, Decimal

from pctdiff.comparing.readings import shown
from pctdiff.output.reports.digest import Entry
from pctdiff.regions import headers
from pctdiff.values.dates import SECONDS_A_DAY
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import DateSerial, Value

_LONGEST = 80
_MOST_DAYS = 1e6
_SMALLEST_IN_FULL = 1e-4
_MOST_FOR_TEN_DIGITS = 1e6
_LARGEST_IN_FULL = 1e15


def cell_text(value: Value, number_format: str = formats.GENERAL) -> str:
    """Returns a cell roughly as its sheet shows it, with no digit lost and long text cut short."""
    if isinstance(value, str | DateSerial):
        return shortened(headers.label(value))
    if isinstance(value, float):
        return _number_text(value, number_format)
    return shown(value)


def shortened(text: str, longest: int = _LONGEST) -> str:
    """Returns a text, or its start with an ellipsis."""
    return text if len(text) <= longest else text[: longest - 1] + "…"


def label_of(entry: Entry) -> str:
    """Returns what a row is called."""
    return shortened(" · ".join(label for label in entry.labels.values() if label))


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
    """Returns a result with two decimals, or with three digits if it is under 1. A half is rounded up."""
    if not isinstance(value, float):
        return cell_text(value)
    size = abs(value)
    if size and not _SMALLEST_IN_FULL <= size < _LARGEST_IN_FULL:
        return f"{value:.3g}"
    # Ten digits leave out the residue by which 0.3 less 0.2 is under 0.1.
    number = Decimal(f"{value:.{10 if size < _MOST_FOR_TEN_DIGITS else 15}g}")
    decimals = 2 - number.adjusted() if 0 < size < 1 else 2
    rounded = number.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP).normalize() + 0
    return f"{rounded:,.2f}" if rounded == round(rounded, 2) else f"{rounded:f}"
