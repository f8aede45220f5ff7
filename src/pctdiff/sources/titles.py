"""Sheet titles that an .xlsx allows."""

import re
from collections.abc import Sequence
from itertools import count

_LENGTH = 31  # in units of UTF-16
_FORBIDDEN = re.compile(r"[\\/?*\[\]:\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def allowed(name: str) -> str:
    title = _cut(_FORBIDDEN.sub("_", name), _LENGTH).strip("'")
    return title if title.strip() and title.lower() != "history" else "Data"


def distinct(names: Sequence[str]) -> list[str]:
    """A title for each name. One that is allowed as it stands is never given to another."""
    kept = {
        name.casefold(): index for index, name in reversed(list(enumerate(names))) if allowed(name) == name
    }
    taken, titles = set(kept), []
    for index, name in enumerate(names):
        title, numbers = allowed(name), count(2)
        while title.casefold() in taken and kept.get(title.casefold()) != index:
            ending = f" ({next(numbers)})"
            title = _cut(allowed(name), _LENGTH - len(ending)) + ending
        taken.add(title.casefold())
        titles.append(title)
    return titles


def _cut(text: str, length: int) -> str:
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
