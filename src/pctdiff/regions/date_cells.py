"""The dates in a column, whether real ones, text or years."""

import re
from datetime import datetime, timedelta

from pctdiff.regions import headers
from pctdiff.values import dates
from pctdiff.xlsx.model import DateSerial, Value

_LAST_DAY = 2_958_465
_SERIALS = range(20_000, 80_000)  # 1954 to 2119
_RUN_TOGETHER = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)?")


def as_date(cell: Value) -> Value:
    """In a column that is known to hold dates, 45322, 202401 and 20240131 are dates too."""
    if found := _RUN_TOGETHER.fullmatch(headers.label(cell)):
        return "-".join(filter(None, found.groups()))
    return DateSerial(cell) if type(cell) is float and _SERIALS.start <= cell < _SERIALS.stop else cell


def read_dates(cells: set[Value], counts_from_1904: bool) -> tuple[dict[Value, datetime], str | None]:
    """Those that are dates or years, and one that cannot be read for certain."""
    texts = {cell: headers.label(cell) for cell in cells if isinstance(cell, str | float)}
    typed = dates.read(sorted(texts.values()), periods=True)
    known: dict[Value, datetime] = {
        cell: typed.moments[text] for cell, text in texts.items() if text in typed.moments
    }
    for cell in cells:
        if (
            isinstance(cell, DateSerial)
            and 0 <= (days := cell.from_1900(counts_from_1904).serial) <= _LAST_DAY
        ):
            known[cell] = dates.DAY_ZERO + timedelta(seconds=round(days * 86_400))
    return known, typed.ambiguous
