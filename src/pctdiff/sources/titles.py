"""Turns names into sheet titles that an .xlsx allows."""

import re
from collections.abc import Collection, Sequence

LENGTH = 31  # in units of UTF-16
_FORBIDDEN = r"[\\/?*\[\]:\x00-\x1f\ud800-\udfff\ufffe\uffff]"


def allowed(name: str) -> str:
    """Returns the name as a title, or "Data" if nothing of it is left. Excel reserves "History"."""
    title = _cut(re.sub(_FORBIDDEN, "_", name), LENGTH).strip("'")
    return title if title.strip() and title.lower() != "history" else "Data"


def distinct(names: Sequence[str]) -> list[str]:
    """Returns a title for each name. A name that is allowed as it stands is never given to another sheet."""
    titles: dict[int, str] = {}
    taken: set[str] = set()
    for index, name in enumerate(names):
        if allowed(name) == name and name.casefold() not in taken:
            titles[index] = name
            taken.add(name.casefold())
    for index, name in enumerate(names):
        if index not in titles:
            titles[index] = _numbered_if_taken(allowed(name), taken)
            taken.add(titles[index].casefold())
    return [titles[index] for index in range(len(names))]


def _numbered_if_taken(title: str, taken: Collection[str]) -> str:
    candidate = title
    number = 1
    while candidate.casefold() in taken:
        number += 1
        ending = f" ({number})"
        candidate = _cut(title, LENGTH - len(ending)) + ending
    return candidate


def _cut(text: str, length: int) -> str:
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
