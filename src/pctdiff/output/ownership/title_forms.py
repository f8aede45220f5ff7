"""Knows the forms of the headers that any release has given to its columns, and reads them back.

The forms follow from the measures and the limits, so a new one of either needs no entry here.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from pctdiff.measures.measure import Measure
from pctdiff.measures.of_pair import MEASURES
from pctdiff.measures.shapes import PAIR, SEVERAL, SPIKE, Shape
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.pass_rule.amounts import DIFFERENCE, Percentage
from pctdiff.pass_rule.direction import DIRECTIONS, EITHER_WAY
from pctdiff.pass_rule.rule import LIMITS, Rule
from pctdiff.regions.resolved import is_number

RPD = "RPD (%)"
CHECK_FORM, BRIEF_CHECK_FORM, NOTE_FORM = "Check ({rule})", "Check", "Note"
WITHIN_LIMITS = " within limits"  # ends a rule that is too long for a header
# These two have one form of header, and only the name in it tells them apart.
RATIO_TO_FIRST = "reldiff:first"
RATIO_TO_SECOND = "reldiff:second"
_SHAPES = (PAIR, SPIKE, SEVERAL)
_PLACES = {
    "{a}": "(?P<first>.+?)",
    "{b}": ".+?",
    "{lag}": r"(?P<first>previous|[0-9]+(?: ?[a-z]+)? before)",
    "{unit}": r"(?: \([^()]+\))?",
    "{rule}": "(?P<rule>.+?)",
}
# A header that would stand twice gets the names of its operands, and then a number.
_ENDING = r"(?:(?P<suffix>, .+? (?:vs|to) .+?)(?: [0-9]+)?)"
_BRACKETS = re.compile(r" \(.*\)|, .*(?=\{unit\})")
# People give such headers to columns of their own: "Average", "RSD (%)", "Abs diff (g)".
_EVERYDAY = re.compile(r"\w+(?: \(%\))?|[\w ]+\{unit\}")
_LIMIT_PLACE = re.compile(r"\{(\w+)\}")


class Title(NamedTuple):
    """A title is a header of ours, taken apart."""

    text: str
    key: str
    suffix: str  # which names the operands, as in ", First vs Second"
    first: str  # the name of the first operand, where the header has it
    rule: str  # of a verdict column
    is_telling: bool  # hardly anyone but pctdiff would write it

    def with_second(self, name: str) -> "Title":
        """Returns the title as it reads where the second operand has this name."""
        if self.key == RATIO_TO_FIRST and self.text.startswith(
            MEASURES[RATIO_TO_SECOND].header.format(b=name)
        ):
            return self._replace(key=RATIO_TO_SECOND)
        return self


class _Form(NamedTuple):
    """A form is the template of some headers."""

    key: str
    template: str
    is_everyday: bool = False
    is_brief: bool = False  # then it is only used with the names of the operands


class _RuleForm(NamedTuple):
    """A rule's form is its words, with {key} for each limit, and the options that it takes besides."""

    template: str
    options: Mapping[str, str]


def brief_form(measure: Measure) -> str:
    """Returns a measure's header without what stands in its brackets, unless only that tells it apart."""
    word = _BRACKETS.sub("", measure.header)
    keys = {other.key for other in _measures() if _BRACKETS.sub("", other.header) == word}
    if len(keys) > 1:
        return measure.header
    return f"{word} (%)" if measure.is_percent and not word.startswith("Pct") else word


def form_with_one_name(measure: Measure) -> str:
    """Returns a header that names both operands, with the first alone."""
    return measure.header.replace("{b} − {a}", "from {a}")


def abbreviations(rule: str, implied_subject: str) -> list[str]:
    """Returns a rule's words, and then shorter ones that say as much: "≤ 10% or ±5"."""
    with_sign = rule.replace(f" {DIFFERENCE.word} ≤ ", " ±")
    wordings = [rule, with_sign]
    if implied_subject:
        wordings.append(with_sign.removeprefix(f"{implied_subject} "))
    return list(dict.fromkeys(wordings))


def parse_title(text: str) -> Title | None:
    """Returns what a header says, or None if it has none of our forms."""
    for form, pattern in _patterns(text[:2]):
        if parts := pattern.fullmatch(text):
            named = parts.groupdict("")
            first = "" if form.key == RATIO_TO_FIRST else named.get("first", "")
            suffix, rule = named["suffix"], named.get("rule", "")
            return Title(text, form.key, suffix, first, rule, _is_telling(form, suffix, rule))
    return None


def _is_telling(form: _Form, suffix: str, rule: str) -> bool:
    if rule:
        return "≤" in rule or rule.endswith(WITHIN_LIMITS) or bool(rule_options(rule))
    return not form.is_brief and (" vs " in suffix or not form.is_everyday)


@cache
def _patterns(start: str) -> list[tuple[_Form, re.Pattern[str]]]:
    """Returns each form that starts so, with its pattern."""
    return [(form, _pattern(form)) for form in _forms() if form.template[:2] == start]


def _pattern(form: _Form) -> re.Pattern[str]:
    pattern = re.escape(form.template)
    for place, stands_for in _PLACES.items():
        pattern = pattern.replace(re.escape(place), stands_for)
    return re.compile(pattern + _ENDING + ("" if form.is_brief else "?"), re.DOTALL)


@cache
def _forms() -> list[_Form]:
    """Returns the forms of all headers, the brief ones last."""
    forms = [_Form(CHECK, CHECK_FORM), _Form(NOTE, NOTE_FORM, is_everyday=True)]
    forms += [_Form(key, limit.title, is_everyday=True) for key, limit in LIMITS.items()]
    for measure in _measures():
        forms.append(_Form(measure.key, measure.header, bool(_EVERYDAY.fullmatch(measure.header))))
        if form_with_one_name(measure) != measure.header:
            forms.append(_Form(measure.key, form_with_one_name(measure)))
        if measure.header_down_a_column:
            forms.append(_Form(measure.key, measure.header_down_a_column.replace("{a}", "{lag}")))
    forms += [_Form(measure.key, brief_form(measure), is_brief=True) for measure in _measures()]
    return [*forms, _Form(CHECK, BRIEF_CHECK_FORM, is_brief=True)]


def _measures() -> list[Measure]:
    return [measure for shape in _SHAPES for measure in _measures_of(shape)]


def _measures_of(shape: Shape) -> list[Measure]:
    renamed = [measure for preset in shape.presets.values() for measure in preset.renamed]
    return [*shape.measures.values(), *renamed]


def rule_options(rule: str) -> dict[str, str]:
    """Returns the options that give the rule in a verdict's header, or none if it cannot be read."""
    readings = [(form, limits) for form in _rule_forms() if (limits := _limits_in(rule, form.template))]
    if not readings:
        return {}
    # A name may be any text, so the form that leaves the least of the words to names is the one.
    _, limits = min(readings, key=lambda reading: sum(map(len, reading[1].values())))
    alike = [form.options for form, own in readings if own == limits]
    # Words that several measures or directions share say nothing of either.
    votes = Counter(option for options in alike for option in options.items())
    return limits | {option: value for (option, value), count in votes.items() if count == len(alike)}


def _limits_in(rule: str, template: str) -> dict[str, str]:
    """Returns the limits that words of this form give, or none if they have another form."""
    pieces = _LIMIT_PLACE.split(template)
    texts, keys = pieces[::2], pieces[1::2]
    if not all(text in rule for text in texts):
        return {}
    names = re.fullmatch("([^≤≥]+?)".join(map(re.escape, texts)), rule)
    limits = dict(zip(keys, names.groups(), strict=True)) if names else {}
    for key, name in limits.items():
        if LIMITS[key].is_percent and is_number(name) and not name.endswith("%"):
            return {}
    return limits


@cache
def _rule_forms() -> list[_RuleForm]:
    """Returns the words of every rule that there can be, as the rules themselves give them."""
    forms = []
    for shape in _SHAPES:
        judgeable = [(each.key, each.percentage) for each in _measures_of(shape) if each.percentage]
        directions = [way for way in (EITHER_WAY, *DIRECTIONS) if ("fail_on", way) not in shape.refused]
        for (key, percentage), direction in product(judgeable, directions):
            options = {"limit_on": key} if direction == EITHER_WAY else {"fail_on": direction}
            forms += [_RuleForm(template, options) for template in _templates(shape, percentage, direction)]
    return forms


def _templates(shape: Shape, percentage: Percentage, direction: str) -> Iterator[str]:
    for count in range(1, len(LIMITS) + 1):
        for keys in combinations(LIMITS, count):
            with suppress(KeyError):  # a limit that cannot stand without another
                words = Rule(percentage, keys, direction).words(
                    {key: f"{{{key}}}" for key in keys}, shape.every
                )
                yield from abbreviations(words, percentage.word)
