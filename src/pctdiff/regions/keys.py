"""What a cell says as a key: the same, however a program saved it."""

import re

from pctdiff.regions.headers import label, normalise_name
from pctdiff.regions.scan import Series
from pctdiff.xlsx.model import Book, Value

_PROTECTED = re.compile(r'="(.*)"|\'(\d+)', re.DOTALL)  # how exports keep a spreadsheet from dropping zeros
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))[.,]0{1,2}")  # how pandas saves a column with a gap
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(:\d\d)?(?:\.0+)?")
_HYPHENS = str.maketrans("‐–−", "---")  # as a word processor sets them
_SIMPLE = re.compile(r"[A-Za-z0-9_/#-]++(?: [A-Za-z0-9_/#-]++)*+")  # none of the above, and most keys
_PADDED = re.compile(r"00+")


def key_text(value: Value) -> str:
    """1001, "1001" and "1001.0" are one key; 007 and 7 are two. A date matches its ISO spelling."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).casefold()
    if isinstance(value, str) and _SIMPLE.fullmatch(value):
        return value.lower()
    text = label(value).rstrip("\0 ")  # fixed-width exports pad with NUL
    if found := _PROTECTED.fullmatch(text) or _WHOLE.fullmatch(text):
        text = next(group for group in found.groups() if group is not None)
    text = normalise_name(text)
    if found := _MOMENT.fullmatch(text):
        text = f"{found[1]} {found[2]}{found[3] or ':00'}"
    return (text if text.isascii() else text.translate(_HYPHENS)).removesuffix(" 00:00:00")


def _texts(values: list[Value]) -> list[str]:
    """Each distinct value is worked out once. TRUE equals 1, so where there is one, none is remembered."""
    if bool in set(map(type, values)):
        return list(map(key_text, values))
    known = {value: key_text(value) for value in set(values)}
    return list(map(known.__getitem__, values))


def key_texts(book: Book, series: Series, rows: range) -> list[str]:
    """A 72 that is shown as 0072 is that."""
    values, styles = series.values(rows.start, rows.stop), series.styles[rows.start : rows.stop]
    texts = _texts(values)
    codes = {style: book.number_format(style).removesuffix(";@") for style in set(styles)}
    if widths := {style: len(code) for style, code in codes.items() if _PADDED.fullmatch(code)}:
        for offset, (value, style) in enumerate(zip(values, styles, strict=True)):
            if style in widths and type(value) is float:
                texts[offset] = texts[offset].zfill(widths[style])
    return texts
