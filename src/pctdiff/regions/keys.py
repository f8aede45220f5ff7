"""Reads a cell as a key, which is the same however a program saved it."""

import re
import sys

from pctdiff.regions.headers import label, normalise_name
from pctdiff.regions.region import Region
from pctdiff.regions.series import Series, runs
from pctdiff.values.uniform import distinct
from pctdiff.xlsx.model import Book, Value

_PROTECTED = re.compile(r'="(.*)"|\'(\d+)', re.DOTALL)  # how exports keep a spreadsheet from dropping zeros
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))[.,]0{1,2}")  # how pandas saves a column with a gap
_MOMENT = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)[t ](?P<time>\d\d:\d\d)(?P<seconds>:\d\d)?(?:\.0+)?")
_HYPHENS = str.maketrans("‐–−", "---")  # as a word processor sets them
_SIMPLE = re.compile(r"[A-Za-z0-9_/#-]++(?: [A-Za-z0-9_/#-]++)*+")  # none of the above, and most keys
_PADDED_FORMAT = re.compile(r"00+")


def key_text(value: Value) -> str:
    """Returns the text by which keys are compared.

    1001, "1001" and "1001.0" are one key; 007 and 7 are two. A date matches its ISO spelling.
    """
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).casefold()
    if isinstance(value, str) and _SIMPLE.fullmatch(value):
        return value.lower()

    text = label(value).rstrip("\0 ")  # fixed-width exports pad with NUL
    wrapped = _PROTECTED.fullmatch(text) or _WHOLE.fullmatch(text)
    if wrapped:
        text = next(group for group in wrapped.groups() if group is not None)
    text = normalise_name(text)
    moment = _MOMENT.fullmatch(text)
    if moment:
        text = f"{moment['day']} {moment['time']}{moment['seconds'] or ':00'}"
    return text.translate(_HYPHENS).removesuffix(" 00:00:00")


def key_texts(book: Book, series: Series, rows: range) -> list[str]:
    """Returns the key of each of these rows. A 72 that is shown as 0072 is that."""
    values = series.values(rows.start, rows.stop)
    styles = series.styles[rows.start : rows.stop]
    texts = _each_key_text(values)
    formats = {style: book.number_format(style).removesuffix(";@") for style in distinct(styles)}
    widths = {style: len(code) for style, code in formats.items() if _PADDED_FORMAT.fullmatch(code)}
    if widths:
        for offset, (value, style) in enumerate(zip(values, styles, strict=True)):
            if style in widths and type(value) is float:
                texts[offset] = texts[offset].zfill(widths[style])
    return texts


def merged_keys(region: Region, column: int) -> list[str]:
    """Returns a column's keys over the region's span. A merged cell names all its rows."""
    scan, span = region.scan, region.span
    names: list[str] = []
    for run in runs(span):
        names += map(sys.intern, key_texts(region.source.book, scan.columns[column], run))  # each held once
    for area in scan.obstacles.merged:
        first = scan.position(area.top) - span.start
        stop = min(scan.position(area.bottom + 1), span.stop) - span.start
        if area.left == column and 0 <= first < stop:
            names[first:stop] = [names[first]] * (stop - first)
    return names


def _each_key_text(values: list[Value]) -> list[str]:
    """Works each distinct value out once. TRUE equals 1, so where there is a TRUE, none is remembered."""
    if bool in set(map(type, values)):
        return [key_text(value) for value in values]
    texts = {value: key_text(value) for value in set(values)}
    return [texts[value] for value in values]
