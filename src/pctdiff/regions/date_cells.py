"""Reads the dates in a column, whether they are real ones, text or years."""

import re
from datetime import datetime

from pctdiff.regions import headers
from pctdiff.values import dates
from pctdiff.xlsx.model import DateSerial, Value

_LIKELY_SERIALS = range(20_000, 80_000)  # 1954 to 2119
_RUN_TOGETHER = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)?")


def as_date(cell: Value) -> Value:
    """Returns a cell of a column that is known to hold dates, where 45322, 202401 and 20240131 are too."""
    run_together = _RUN_TOGETHER.fullmatch(headers.label(cell))
    if run_together:
        return "-".join(part for part in run_together.groups() if part)
    if type(cell) is float and _LIKELY_SERIALS.start <= cell < _LIKELY_SERIALS.stop:
        return DateSerial(cell)
    return cell


def read_dates(cells: set[Value], counts_from_1904: bool) -> tuple[dict[Value, datetime], str | None]:
    """Returns the moment of each cell that is a date or a year, and a text that may be read two ways."""
    texts = {cell: headers.label(cell) for cell in cells if isinstance(cell, str | float)}
    typed = dates.read(sorted(texts.values()), periods=True)
    moments: dict[Value, datetime] = {
        cell: typed.moments[text] for cell, text in texts.items() if text in typed.moments
    }
    for cell in cells:
        if isinstance(cell, DateSerial):
            days = cell.from_1900(counts_from_1904).serial
            if 0 <= days <= dates.LAST_SERIAL:
                moments[cell] = dates.from_serial(days)
    return moments, typed.ambiguous
