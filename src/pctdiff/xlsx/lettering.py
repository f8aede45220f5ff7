"""Estimates how text wraps in a column, going by the letters of the usual spreadsheet fonts."""

import unicodedata
from functools import lru_cache

# In widths of a digit, as columns are measured.
_WIDTHS = {
    **dict.fromkeys("iljI.,;:|' ", 0.5),
    **dict.fromkeys("frt!()[]-/", 0.7),
    **dict.fromkeys("mwMW%@", 1.6),
}
_DIGITS_AS_ZEROS = str.maketrans("123456789", "0" * 9)  # then most rows of a list have the same texts
_CAPITAL = 1.2
_EAST_ASIAN = 2.0
BOLD = 1.05  # how much wider bold text is


def width(text: str) -> float:
    """Returns the width of the text on one line."""
    return sum(map(_letter_width, text))


def lines(text: str, room: float) -> int:
    """Returns the number of lines that the text takes in a column of that width."""
    return _lines(text.translate(_DIGITS_AS_ZEROS), room)


@lru_cache(maxsize=4096)
def _lines(text: str, room: float) -> int:
    count = 1
    used = 0.0
    for word in text.split():
        size = width(word)
        if used and used + size > room:
            count += 1
            used = 0.0
        used += size
        if size > room:  # the word itself is broken
            full_lines, used = divmod(used, max(room, 1.0))
            count += int(full_lines)
        used += _WIDTHS[" "]
    return count


@lru_cache(maxsize=4096)
def _letter_width(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return _EAST_ASIAN
    return _CAPITAL if letter.isupper() else 1.0
