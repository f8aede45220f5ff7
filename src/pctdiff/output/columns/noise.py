"""Hides what binary arithmetic adds to a result: 7267438.11 − 7219113.35 is stored as 48324.7600000007.

The value stays what its formula gives. Only a column that would show such digits gets a number format.
"""

from collections.abc import Sequence
from itertools import islice
from math import floor, log10

from pctdiff.regions.series import Series, runs
from pctdiff.values.quantities import parse, quantity_in
from pctdiff.xlsx.formats import GENERAL

_SAMPLED_ROWS = 2000
_SOUND_DIGITS = 13  # of the largest input, after the first; the noise lies beyond them
_GAP = 3  # zeros or nines between a result's own digits and the noise
_MOST_DECIMALS = 9
_CENTS = 2
_THOUSANDS = 1000


def format_without_noise(results: Sequence[float], inputs: Sequence[Series]) -> str:
    """Returns a format that shows the results' own digits alone, or GENERAL if that does."""
    if all(map(float.is_integer, results)):
        return GENERAL
    sizes = [size for series in inputs for size in _extreme_sizes(series)]
    sound = min(_SOUND_DIGITS - floor(log10(max(sizes, default=1.0))), _MOST_DECIMALS + _GAP)
    if sound < _CENTS or min(sizes, default=1.0) < 10.0 ** (_GAP - max(sound, _CENTS + _GAP)):
        return GENERAL  # no one number of decimals suits them all
    step = len(results) // _SAMPLED_ROWS + 1
    sample = results[::step]
    needed = max(_decimals(result, sound) for result in sample)
    # Large amounts in cents may be clean by luck, and noisy after the next edit.
    has_cents = needed == _CENTS and 2 * sum(not result.is_integer() for result in sample) > len(sample)
    is_money = has_cents and max(sizes, default=0) >= _THOUSANDS
    if step == 1 and not is_money and not any(_is_noisy(result, sound) for result in sample):
        return GENERAL
    fixed = needed if needed <= _CENTS else 1
    # Rows that were not sampled may have more.
    most = min(needed if step == 1 else sound, _MOST_DECIMALS)
    return "0." + ("0" * max(fixed, 1)).ljust(most, "#")


def _extreme_sizes(series: Series) -> list[float]:
    """Returns the smallest and the largest size in a column, with those of its first typed numbers."""
    texts = (cell for _, cell in series.odd_cells(0, series.size) if isinstance(cell, str))
    typed = filter(None, (quantity_in(parse(text)) for text in islice(texts, _SAMPLED_ROWS)))
    sizes: list[float] = []
    for run in runs(range(series.size)):
        extremes = series.extremes(run)
        sizes += map(abs, extremes)
        if extremes and extremes[0] < 0 < extremes[-1]:  # then the smallest lies between them
            sizes.append(min(filter(None, map(abs, series.numbers[run.start : run.stop]))))
    sizes += filter(None, (abs(quantity.with_point or quantity.with_comma or 0) for quantity in typed))
    return [min(sizes), max(sizes)] if sizes else []


def _is_noisy(result: float, sound: int) -> bool:
    """Returns whether a result is a short number but for its last digits, of the 15 that a cell shows."""
    is_short = _decimals(result, sound) <= max(sound - _GAP, _CENTS)
    return is_short and f"{result:.15g}" != f"{round(result, sound):.15g}"


def _decimals(number: float, most: int) -> int:
    return len(f"{number:.{most}f}".rstrip("0").partition(".")[2])
