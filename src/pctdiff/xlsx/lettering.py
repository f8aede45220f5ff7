"""How text wraps in a column, going by the letters of the usual spreadsheet fonts."""

import unicodedata
from functools import lru_cache

# In widths of a digit, as columns are measured.
_WIDTHS = {
    **dict.fromkeys("iljI.,;:|' ", 0.5),
    **dict.fromkeys("frt!()[]-/", 0.7),
    **dict.fromkeys("mwMW%@", 1.6),
}
_CAPITAL, _EAST_ASIAN, BOLD = 1.2, 2.0, 1.05


@lru_cache(maxsize=4096)
def width(text: str) -> float:
    return sum(_WIDTHS.get(letter) or _of_other(letter) for letter in text)


@lru_cache(maxsize=4096)
def lines(text: str, room: float) -> int:
    count, used = 1, 0.0
    for word in text.split():
        size = width(word)
        if used and used + size > room:
            count, used = count + 1, 0.0
        more, used = divmod(used + size, max(room, 1.0)) if size > room else (0, used + size)
        count, used = count + int(more), used + _WIDTHS[" "]
    return count


def _of_other(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return _EAST_ASIAN
    return _CAPITAL if letter.isupper() else 1.0
