"""Shortens the names of compared columns, without losing what tells them apart.

Jan Budget (EUR)  Jan Actual (EUR)    as they are
Jan Budget        Jan Actual          without the unit
Jan Budget        Actual              with the shared words said once
Budget            Actual              without them
"""

import re
from collections.abc import Sequence
from itertools import takewhile

_UNIT_AT_END = re.compile(r"[(\[]([^()\[\]]{1,16})[)\]]$")
_IN_BRACKETS = re.compile(r"^\(([^()]+)\)$")  # as the side is in "Result (parent)"
_LONGEST_NAME = 40


def capped(name: str) -> str:
    """Returns the name, or its start if it is very long."""
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def unit_at_end(name: str) -> str:
    """Returns what stands in brackets at the end of a name."""
    brackets = _UNIT_AT_END.search(name)
    return brackets[1] if brackets else ""


def without_unit(names: Sequence[str]) -> list[str]:
    """Returns the names without the unit that they all end in."""
    bare = [_UNIT_AT_END.sub("", name).strip() for name in names]
    return bare if len(set(map(unit_at_end, names))) == 1 and all(bare) else list(names)


def with_shared_words_once(first: str, last: str) -> list[str]:
    """Returns two names of which only the first has their shared start, and only the last their end."""
    start, own_first, own_last, end = _split(first, last)
    return [f"{start} {own_first}".strip(), f"{own_last} {end}".strip()]


def without_shared_words(first: str, last: str) -> list[str]:
    """Returns two names without the words that both start or end with."""
    _, own_first, own_last, _ = _split(first, last)
    return [_IN_BRACKETS.sub(r"\1", own) for own in (own_first, own_last)]


def _split(first: str, last: str) -> tuple[str, str, str, str]:
    """Returns the shared start, each name's own words, and the shared end. "Rep 1" keeps its word."""
    words, others = first.split(), last.split()
    start = _count_shared(words, others)
    end = _count_shared(words[start:][::-1], others[start:][::-1])
    own_first, own_last = (" ".join(each[start : len(each) - end]) for each in (words, others))
    if not (_can_stand_alone(own_first) and _can_stand_alone(own_last)):
        return "", first, last, ""
    return " ".join(words[:start]), own_first, own_last, " ".join(words[len(words) - end :])


def _count_shared(words: Sequence[str], others: Sequence[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(words, others, strict=False))))


def _can_stand_alone(part: str) -> bool:
    return len(part) > 1 and part.lstrip("(")[:1].isalnum() and part.count("(") == part.count(")")
