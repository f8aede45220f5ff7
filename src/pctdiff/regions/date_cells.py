"""Reads the dates in a column, whether they are real ones, text or the names of periods."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime

from pctdiff.regions import headers
from pctdiff.values import dates, periods
from pctdiff.values.period_forms import Grain
from pctdiff.values.periods import Dated, DoubtError
from pctdiff.xlsx.model import DateSerial, Value

_LIKELY_SERIALS = range(20_000, 80_000)  # 1954 to 2119
_RUN_TOGETHER = r"((?:19|20)\d\d)(\d\d)(\d\d)?"

_ID = r"(?i)[a-z]\d+|[a-pr-z]?\d\d?\W\d\d|\d\d?[-.]\d\d?[-.]\d\d|\d+[a-z]"

_SHORT_YEAR = (
    rf"(?i)(?P<day>\d\d?(?:[-/.]\d\d?[-/.]|[- ]{dates.MONTH_NAME}[- ]))(?P<year>\d\d)(?P<time>(?: [\d:]+)?)"
)
_MAY_START_WITH_YEAR = r"\d\d[-/](?:0?[1-9]|1[0-2])[-/](?:0[1-9]|[12]\d|3[01])"
_WRITE_IN_FULL = "Make them real dates, or write them as 2024-03-31."


def as_date(cell: Value) -> Value:
    """Returns a cell of a column that is known to hold dates, where 45322, 202401 and 20240131 are too."""
    run_together = re.fullmatch(_RUN_TOGETHER, headers.label(cell))
    if run_together:
        return "-".join(part for part in run_together.groups() if part)
    if type(cell) is float and _LIKELY_SERIALS.start <= cell < _LIKELY_SERIALS.stop:
        return DateSerial(cell)
    return cell


def read_dates(cells: set[Value], counts_from_1904: bool) -> tuple[dict[Value, datetime], str | None]:
    """Returns the dates and periods in a column that may hold anything, and any doubt about them."""
    no_ids = [cell for cell in cells if not may_be_an_id(cell)]
    try:
        dated = read_column(no_ids, counts_from_1904)
    except DoubtError as doubt:
        likely = dates.read(cell for cell in cells if isinstance(cell, str)).moments
        return {cell: likely[cell] for cell in cells if isinstance(cell, str) and cell in likely}, doubt.cause
    return {cell: period.start for cell, period in dated.items()}, None


def may_be_an_id(cell: Value) -> bool:
    """Returns whether a cell is like S101, P1-10 or 2024A, which are periods only under --date."""
    return bool(re.fullmatch(_ID, headers.label(cell)))


def read_column(cells: Collection[Value], counts_from_1904: bool) -> dict[Value, Dated]:
    """Returns when each cell is that holds a date or names a period. May raise DoubtError."""
    texts = _with_centuries({cell: headers.label(cell) for cell in cells if isinstance(cell, str | float)})
    in_order = sorted(texts.values())
    typed = dates.read(in_order)
    if typed.ambiguous:
        cause = f'holds "{typed.ambiguous}", which may have its day first or its month.'
        raise DoubtError(cause, _WRITE_IN_FULL)
    days = _real_dates(cells, counts_from_1904)
    days |= {cell: typed.moments[text] for cell, text in texts.items() if text in typed.moments}

    others = [text for text in in_order if text not in typed.moments]
    named = periods.read_periods(others, days.values())
    dated: dict[Value, Dated] = {cell: named[text] for cell, text in texts.items() if text in named}
    # A spreadsheet leaves a typed 2012-13 as it is, but makes November 2010 of 2010-11.
    if any(map(periods.is_split_year, named)) and all(map(periods.may_be_split_year, days.values())):
        return dated | {cell: Dated(datetime(day.year, 1, 1), Grain.YEAR) for cell, day in days.items()}
    return dated | {cell: Dated(day) for cell, day in days.items()}


def series_of(period: Dated) -> Grain | None:
    """Returns what the periods of one series share. Months go with days, as spreadsheets store them alike."""
    return None if period.grain is Grain.MONTH else period.grain


def without_strays(dated: Mapping[Value, Dated]) -> dict[Value, Dated]:
    """Returns the dates without any that is alone of its length, such as one year among months."""
    counts = Counter(map(series_of, set(dated.values())))
    if len(counts) < 2:
        return dict(dated)
    return {cell: period for cell, period in dated.items() if counts[series_of(period)] > 1} or dict(dated)


def _with_centuries(texts: Mapping[Value, str]) -> dict[Value, str]:
    """Returns the texts with the year of 31-Jan-24 and 1/31/24 in full. 24/01/31 may have its year first."""
    forms = {cell: re.fullmatch(_SHORT_YEAR, text) for cell, text in texts.items()}
    short = {cell: form for cell, form in forms.items() if form}
    if short and all(re.match(_MAY_START_WITH_YEAR, form[0]) for form in short.values()):
        cause = f'holds "{min(form[0] for form in short.values())}", which may have its year first or last.'
        raise DoubtError(cause, _WRITE_IN_FULL)
    years = periods.full_years({int(form["year"]) for form in short.values()})
    in_full = {cell: f"{form['day']}{years[int(form['year'])]}{form['time']}" for cell, form in short.items()}
    return {**texts, **in_full}


def _real_dates(cells: Collection[Value], counts_from_1904: bool) -> dict[Value, datetime]:
    moments: dict[Value, datetime] = {}
    for cell in cells:
        if isinstance(cell, DateSerial):
            days = cell.from_1900(counts_from_1904).serial
            if 0 <= days <= dates.LAST_SERIAL:
                moments[cell] = dates.from_serial(days)
    return moments
