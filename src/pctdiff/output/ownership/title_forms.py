"""Reads the headers that any release has given to its columns: what a column is, and by which rule."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from pctdiff.measures.of_pair import MEASURES
from pctdiff.measures.of_several import SEVERAL_MEASURES
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.regions.resolved import is_number

RPD = "RPD (%)"
# These two have one form of header, and only the name in it tells them apart.
RATIO_TO_FIRST = "reldiff:first"
RATIO_TO_SECOND = "reldiff:second"
_FIXED_TITLES = {
    RPD: "pctdiff",
    "Limit (%)": "limit",
    "Abs limit": "abs_limit",
    "Level": "below",
    "Note": NOTE,
}
# People give such headers to columns of their own.
_EVERYDAY_KEYS = {
    "absdiff",
    "average",
    "count",
    "lowest",
    "highest",
    "rsd",
    "limit",
    "abs_limit",
    "below",
    NOTE,
}
_PLACES = {
    "{a}": "(?P<first>.+?)",
    "{b}": ".+?",
    "{lag}": r"(?P<first>previous|[0-9]+(?: ?[a-z]+)? before)",
    "{unit}": r"(?: \([^()]+\))?",
    "{rule}": "(?P<rule>.+?)",
}
# A header that would stand twice gets the names of its operands, and then a number.
_ENDING = r"(?:(?P<suffix>, .+? (?:vs|to) .+?)(?: [0-9]+)?)?"
_RULE = re.compile(
    r"(?P<subject>RPD|RSD|SD|spread|rise|fall|abs diff|highest − lowest|\|?pct (?:diff|change|error)\|?)"
    r" ≤ (?P<limit>.+?)"
    r"(?:; under (?P<level>.+), [^,]+ ≤ (?P<under>.+)"
    r"| or (?:both|all) under (?P<all_under>.+)"
    r"| or [^≤]+ ≤ (?P<either>.+))?"
)
_AMOUNTS = {"abs diff": None, "highest − lowest": "spread", "SD": "rsd"}  # with what they belong to
_DIRECTIONS = ("rise", "fall")


class Title(NamedTuple):
    """A title is a header of ours, taken apart."""

    text: str
    key: str
    suffix: str  # which names the operands, as in ", First vs Second"
    first: str  # the name of the first operand, where the header has it
    rule: str  # of a verdict column

    @property
    def is_telling(self) -> bool:
        """Returns whether hardly anyone but pctdiff would write this header."""
        if self.key == CHECK:
            return "≤" in self.rule
        return " vs " in self.suffix or not (self.key in _EVERYDAY_KEYS or self.text == RPD)

    def with_second(self, name: str) -> "Title":
        """Returns the title as it reads where the second operand has this name."""
        if self.key == RATIO_TO_FIRST and self.text.startswith(
            MEASURES[RATIO_TO_SECOND].header.format(b=name)
        ):
            return self._replace(key=RATIO_TO_SECOND)
        return self


@lru_cache(maxsize=4096)
def parse_title(text: str) -> Title | None:
    """Returns what a header says, or None if it has none of our forms."""
    for key, form in _forms(text[:2]):
        if parts := form.fullmatch(text):
            named = parts.groupdict()
            first = "" if key == RATIO_TO_FIRST else named.get("first") or ""
            return Title(text, key, named["suffix"] or "", first, named.get("rule") or "")
    return None


def rule_options(rule: str) -> dict[str, str]:
    """Returns the options that give the rule in a verdict's header, or none if it cannot be read."""
    parts = _RULE.fullmatch(rule)
    if not parts:
        return {}
    subject = parts["subject"]
    options: dict[str, str | None] = {}
    if subject in _AMOUNTS:
        options = {"abs_limit": parts["limit"], "limit_on": _AMOUNTS[subject]}
    elif subject in _DIRECTIONS and is_number(parts["limit"]) and not parts["limit"].endswith("%"):
        options = {"abs_limit": parts["limit"], "fail_on": subject}
    else:
        options = {
            "limit": parts["limit"],
            "abs_limit": parts["under"] or parts["either"],
            "below": parts["level"] or parts["all_under"],
        }
        if subject in _DIRECTIONS:
            options["fail_on"] = subject
        else:
            options["limit_on"] = subject.replace("RPD", "pctdiff").strip("|").replace(" ", "").lower()
    return {option: value for option, value in options.items() if value}


@cache
def _forms(start: str) -> list[tuple[str, re.Pattern[str]]]:
    """Returns the key and the pattern of each header that starts so."""
    templates = {measure.header: measure.key for measure in (*MEASURES.values(), *SEVERAL_MEASURES.values())}
    templates |= _FIXED_TITLES | {"Change from {lag}{unit}": "change", "Check ({rule})": CHECK}
    return [(key, _pattern(template)) for template, key in templates.items() if template[:2] == start]


def _pattern(template: str) -> re.Pattern[str]:
    pattern = re.escape(template)
    for place, stands_for in _PLACES.items():
        pattern = pattern.replace(re.escape(place), stands_for)
    return re.compile(pattern + _ENDING, re.DOTALL)
