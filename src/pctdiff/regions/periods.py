"""Tells from their headers which columns hold the older values."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise, product

from pctdiff.errors import Message, message
from pctdiff.options.settings import Settings
from pctdiff.regions.date_cells import may_be_an_id, read_column, series_of
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.values import dates
from pctdiff.values.periods import DoubtError
from pctdiff.xlsx.references import letters

_EARLIER = (
    r"\b(?:prior|previous|prev|last|old|before|budget(?:ed)?|plan(?:ned)?|target|baseline|opening|py|ly"
    r"|expected|accepted|certified|true|reference|nominal|original|primary|forecast)\b"
)
_LATER = r"\b(?:current|this|new|after|actuals?|closing|cy|ty|measured|found|observed|dup(?:licate)?)\b"
_WITHOUT_YEAR = rf"(?P<month>{dates.MONTH_NAME})|(?P<unit>q|quarter|w|wk|week) ?(?P<number>\d\d?)"
_NOW_THEN_BEFORE = r"(?:current|this)(?: (\w+))?\|(?:prior|previous|last)(?(1) \1)"
_IN_A_YEAR = {"m": 12, "q": 4, "w": 52}
_SIGNED_MEASURES = ("change", "pctchange")
_MOST_SHARED_WORDS = 4  # of a period's own name, as "FY 2024" is of "FY 2024 Q1"
_HALF_A_YEAR = 6
_JANUARY = 1
_DECEMBER = 12


def older_first(top: TopRows, pair: tuple[int, int]) -> tuple[int, int]:
    """Returns the two columns with the older first, or as given if their headers do not tell.

    Reports often put this year left of last year, and Actual left of Budget.
    """
    starts = _starts(_words_of(top, top.header, pair))
    if starts and starts[0] != starts[1]:
        return pair if starts[0] < starts[1] else (pair[1], pair[0])
    stacked = top.stacked_labels(top.header) if top.header else {}
    first, second = (" ".join(stacked.get(column, ())).casefold().replace("_", " ") for column in pair)
    return (pair[1], pair[0]) if _is_later(first, second) else pair


def backwards_warnings(settings: Settings, matches: Sequence[ColumnMatch]) -> list[Message]:
    """Returns a warning if each of the pairs of --across has its older period second."""
    if not settings.across or not any(measure.key in _SIGNED_MEASURES for measure in settings.measures):
        return []
    top, header = matches[0].top, matches[0].likely_header
    columns = [matches[0].values[0], *(match.values[1] for match in matches)]
    if not _run_backwards(_words_of(top, header, columns)):
        return []
    first, last = columns[0], columns[-1]
    names = top.names(header)
    cause = (
        f'The columns run backwards in time, from "{names.get(first)}" to "{names.get(last)}", '
        "so a rise shows as a fall."
    )
    return [
        message("newest-first", cause, f"To go forwards, give --across {letters(last)}:{letters(first)}.")
    ]


def _words_of(top: TopRows, header: int | None, columns: Sequence[int]) -> list[list[str]]:
    """Returns the words of each column's header, from its top row down."""
    stacked = top.stacked_labels(header) if header else {}
    texts = (" ".join(reversed(stacked.get(column, ()))) for column in columns)
    return [re.findall(r"[^\s_,()]+", text.casefold()) for text in texts]


def _differing_parts(headers: Sequence[list[str]]) -> Iterator[list[str]]:
    """Yields the headers without the words at their ends that all share, at first keeping the nearest."""
    leading = _shared_words(headers)
    trailing = _shared_words([words[::-1] for words in headers])
    starts = range(max(leading - _MOST_SHARED_WORDS, 0), leading + 1)
    cuts = range(max(trailing - _MOST_SHARED_WORDS, 0), trailing + 1)
    for start, cut in product(starts, cuts):
        yield [" ".join(words[start : len(words) - cut]) for words in headers]


def _shared_words(headers: Sequence[list[str]]) -> int:
    """Returns how many words all the headers start with."""
    count = 0
    for words in zip(*headers, strict=False):
        if len(set(words)) > 1:
            break
        count += 1
    return count


def _starts(headers: Sequence[list[str]]) -> list[datetime]:
    """Returns when each header's period starts, if they differ only in that and all are of one length."""
    for texts in _differing_parts(headers):
        try:
            dated = read_column([text for text in texts if not may_be_an_id(text)], False)
        except DoubtError:
            return []
        if len(dated) == len(set(texts)) and len(set(map(series_of, dated.values()))) == 1:
            return [dated[text].start for text in texts]
    return []


def _run_backwards(headers: Sequence[list[str]]) -> bool:
    """Returns whether each header names a period before the last one's, beyond doubt."""
    starts = _starts(headers)
    if starts:
        return all(second < first for first, second in pairwise(starts))
    return any(
        _count_down(texts) or re.fullmatch(_NOW_THEN_BEFORE, "|".join(texts))
        for texts in _differing_parts(headers)
    )


def _count_down(texts: Sequence[str]) -> bool:
    """Returns whether periods with no year go back one at a time, as Feb, Jan, Dec do, but not Jan, Dec."""
    units = set()
    numbers = []
    for text in texts:
        period = re.fullmatch(_WITHOUT_YEAR, text)
        if not period:
            return False
        units.add("m" if period["month"] else period["unit"][0])
        numbers.append(dates.month_number(text) if period["month"] else int(period["number"]))
    if len(units) > 1:
        return False
    steps = {second - first for first, second in pairwise(numbers)}
    into_last_year = _IN_A_YEAR[units.pop()] - 1
    return steps - {into_last_year} == {-1}


def _is_later(header: str, other: str) -> bool:
    """Returns whether a header names a later time than another: by year, else by words, else by month."""
    is_month_first = dates.shows_month_first(f"{header} {other}")
    period = dates.period_in(header, is_month_first)
    other_period = dates.period_in(other, is_month_first)
    if period.year and other_period.year and period != other_period:
        return period > other_period
    if _lateness(header) != _lateness(other):
        return _lateness(header) > _lateness(other)
    if not (period.month and other_period.month):
        return False
    # With no year, Jan beside Dec is the next month, but Q1 beside Q4 is the same year's.
    months_later = period.month - other_period.month
    return 0 < months_later < _HALF_A_YEAR or months_later == _JANUARY - _DECEMBER


def _lateness(header: str) -> int:
    """Returns 1 for a word such as "actual", -1 for one such as "budget", and 0 for both or neither."""
    lateness = 0
    if re.search(_LATER, header):
        lateness += 1
    if re.search(_EARLIER, header):
        lateness -= 1
    return lateness
