"""Names the new columns, and puts the rule into words.

A header has several forms, all of them true. A new column gets the fullest one that is short enough:

    Check (|pct change| ≤ 10% or abs diff ≤ 500), Jan Budget vs Jan Actual
    Check (|pct change| ≤ 10% or ±500), Jan Budget vs Actual
    Check, Jan Budget vs Jan Actual
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from pctdiff.comparing.limits import Constant, PerRow
from pctdiff.comparing.looked_up import LimitSource, Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.measures.measure import Measure
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.output.columns.short_names import (
    capped,
    unit_at_end,
    with_shared_words_once,
    without_shared_words,
    without_unit,
)
from pctdiff.output.ownership.title_forms import (
    BRIEF_CHECK_FORM,
    CHECK_FORM,
    NOTE_FORM,
    WITHIN_LIMITS,
    abbreviations,
    brief_form,
    form_with_one_name,
)
from pctdiff.pass_rule.direction import ADVERSE, EITHER_WAY
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions import headers
from pctdiff.regions.headers import normalise_name
from pctdiff.xlsx.markup import stored_length

_LONGEST_NEW_HEADER = 40  # where the columns' own names allow it
_REPEATED_UNIT = re.compile(r"[(\[]([^()\[\]]+)[)\]].*[(\[]\1[)\]]")
_NUMBER_AT_END = re.compile(r" [0-9]+$")
_LONGEST_HEADER = 249  # Excel takes 255 UTF-16 units in a table, and a number may follow
_ASSUMED = {
    ("nondetect", "limit"): "a non-detect counts as its limit",
    ("nondetect", "half"): "a non-detect counts as half its limit",
    ("missing", "skip"): "a row with one value is not judged",
    ("missing", "zero"): "a missing value counts as 0",
}


def titles(
    plan: ComparisonPlan, keys: Iterable[str], taken: Iterable[str], existing: Mapping[str, str]
) -> dict[str, str]:
    """Returns a header for each key, unlike each other and those that are `taken`.

    An `existing` header stays for as long as it is true.
    """
    used = set(map(normalise_name, taken))
    headers_by_key = {}
    for key in keys:
        header = existing.get(key, "")
        if normalise_name(header) in used or not _is_true(plan, key, header):
            header = _new_header(plan, key, used)
        used.add(normalise_name(header))
        headers_by_key[key] = header
    return headers_by_key


def _new_header(plan: ComparisonPlan, key: str, used: Collection[str]) -> str:
    title = _fullest_that_fits(_forms(plan, key))
    if normalise_name(title) in used or _needs_suffix(plan, key):
        title = _fullest_that_fits(_forms_with_suffix(plan, key))
    header = title = _within_the_cap(title)
    number = 1
    while normalise_name(header) in used:
        number += 1
        header = f"{title} {number}"
    return header


def _is_true(plan: ComparisonPlan, key: str, header: str) -> bool:
    """Returns whether a header says what the column holds, in any form that a release has written."""
    if not header:
        return False
    forms = _forms_with_suffix(plan, key)
    if not _needs_suffix(plan, key):
        forms += _forms(plan, key)
    text = headers.with_dates_as_shown(header, plan.target.top_rows, plan.target.header or 0)
    spellings = {text, _NUMBER_AT_END.sub("", text)}
    if (suffix := pair_suffix(plan)) in text:  # the first release put it after each limit's name
        spellings.add(text.replace(suffix, "") + suffix)
    return not spellings.isdisjoint(map(_within_the_cap, forms))


def _fullest_that_fits(forms: Sequence[str]) -> str:
    """Returns the first form that is short and says its unit once, or else the shortest."""
    fitting = (form for form in forms if len(form) <= _LONGEST_NEW_HEADER and not _REPEATED_UNIT.search(form))
    return next(fitting, min(forms, key=len))


def _within_the_cap(title: str) -> str:
    """Returns the title, without its middle if a table's column could not bear it. Its end tells it apart."""
    half = _LONGEST_HEADER // 2
    shortened = title
    while stored_length(shortened) > _LONGEST_HEADER:
        half -= 1
        shortened = f"{title[:half]}…{title[-half:]}"
    return shortened


def _forms(plan: ComparisonPlan, key: str) -> list[str]:
    """Returns the ways to head a column, from the fullest to the shortest."""
    if key == CHECK:
        return [CHECK_FORM.format(rule=wording) for wording in rule_wordings(plan)]
    if key == NOTE:
        return [NOTE_FORM]
    if key in LIMITS:
        return [LIMITS[key].title]
    return _measure_forms(plan, plan.settings.known_measures[key])


def _measure_forms(plan: ComparisonPlan, measure: Measure) -> list[str]:
    template = _template(plan, measure)
    a, *_, b = bare = without_unit(plan.labels)
    forms = [_filled(plan, template, plan.labels), _filled(plan, template, bare)]
    if _names_both(template):
        forms.append(_filled(plan, template, with_shared_words_once(b, a)[::-1]))
    if not plan.settings.is_one_of_many:  # among many, the shared words tell the pairs apart
        forms.append(_filled(plan, template, without_shared_words(a, b)))
    if _names_both(template):
        forms.append(_filled(plan, form_with_one_name(measure), bare))
    return forms


def _forms_with_suffix(plan: ComparisonPlan, key: str) -> list[str]:
    """Returns `_forms` with the names of the operands, beside which a mere word may do."""
    forms = _forms(plan, key)
    if key == CHECK:
        forms.append(BRIEF_CHECK_FORM)
    elif key in plan.settings.known_measures:
        forms.append(_filled(plan, brief_form(plan.settings.known_measures[key]), plan.labels))
    suffixes = pair_suffixes(plan)
    return [form + suffix for form in forms for suffix in suffixes]


def _needs_suffix(plan: ComparisonPlan, key: str) -> bool:
    measure = plan.settings.known_measures.get(key)
    return plan.settings.is_one_of_many and not (measure and _names_both(_template(plan, measure)))


def _names_both(template: str) -> bool:
    return "{a}" in template and "{b}" in template


def _template(plan: ComparisonPlan, measure: Measure) -> str:
    if plan.settings.lag and measure.header_down_a_column:
        return measure.header_down_a_column
    return measure.header


def _filled(plan: ComparisonPlan, template: str, names: Sequence[str]) -> str:
    return template.format(a=capped(names[0]), b=capped(names[-1]), unit=_unit(plan))


def pair_suffixes(plan: ComparisonPlan) -> list[str]:
    """Returns the endings that tell a header from that of another comparison, the fullest first."""
    first = plan.operands[0]
    if first.region is not plan.target and plan.settings.is_one_of_many:  # all of a match have the same sides
        name = first.region.name(first.column)
        return [f", {capped(name)}", f", {capped(without_unit([name])[0])}"]
    labels = plan.labels_in_titles
    bare = without_unit(labels)
    if plan.settings.lag:  # "previous" has no unit
        bare[:1] = without_unit(labels[:1])
    namings = labels, bare, with_shared_words_once(bare[0], bare[-1])
    return [f", {plan.settings.shape.short_title([capped(name) for name in names])}" for names in namings]


def pair_suffix(plan: ComparisonPlan) -> str:
    """Returns the fullest of those endings."""
    return pair_suffixes(plan)[0]


def measure_title(plan: ComparisonPlan, measure: Measure) -> str:
    """Returns what a measure is called where it needs no such ending."""
    return _fullest_that_fits(_measure_forms(plan, measure))


def rule(plan: ComparisonPlan) -> str:
    """Returns when a row passes, in words. It is empty where nothing is judged."""
    if not plan.rule:
        return ""
    names = {key: _limit_name(plan, key, source) for key, source in plan.limits.items()}
    return plan.rule.words(names, plan.settings.shape.every)


def rule_wordings(plan: ComparisonPlan) -> list[str]:
    """Returns `rule`, and the ever shorter ways in which a header may put it."""
    if not plan.rule:
        return []
    settings = plan.settings
    subject = plan.rule.percentage.word
    is_implied = settings.fail_on == EITHER_WAY and settings.judged.key == settings.shape.usual_basis(
        settings.add
    )
    wordings = abbreviations(rule(plan), subject if is_implied else "")
    if not plan.rule.main.is_percent:
        subject = plan.rule.percentage.gap.word_alone or plan.rule.percentage.gap.word
    return [*wordings, subject + WITHIN_LIMITS]


def is_rule_left_out(plan: ComparisonPlan, header: str) -> bool:
    """Returns whether a verdict's header is too short to state its limits, which must then be told."""
    return bool(plan.rule) and not any(f"({wording})" in header for wording in rule_wordings(plan)[:-1])


def rule_in(header: str) -> str:
    """Returns the rule that the header of a verdict column states."""
    parts = re.fullmatch(r"Check \((.*)\)(?:, .* vs .*)?", header)
    return parts[1] if parts and not parts[1].endswith(WITHIN_LIMITS) else ""


def full_rule(plan: ComparisonPlan) -> str:
    """Returns `rule`, with all else that bears on the verdicts."""
    if not plan.rule:
        return ""
    parts = [rule(plan)]
    for key, source in plan.limits.items():
        if isinstance(source, Constant) and source.cell and isinstance(source.value, float):
            held = source.value / source.factor if source.factor else 0
            sign = "%" if LIMITS[key].is_percent else ""
            parts.append(f"{_cell_name(plan, source)} is {held:.10g}{sign}")
        elif isinstance(source, Lookup):
            table = source.index.table
            keys = " and ".join(table.names[column] for column in source.index.keys)
            by = f" by {keys}" if keys else ""
            parts.append(f'limits{by} from the sheet "{table.sheet}"')
    parts += [words for (option, value), words in _ASSUMED.items() if getattr(plan.settings, option) == value]
    if plan.settings.fail_on == ADVERSE:
        parts.append(f"costs are {', '.join(plan.settings.costs)}")
    if plan.settings.added:
        parts.append("an unspiked non-detect counts as 0")
    if plan.settings.detection_limit and plan.settings.nondetect != "skip":
        parts.append(f"one that states no limit takes that in {plan.settings.detection_limit}")
    parts += [f"only rows with {where}" for where in plan.settings.where]
    return "; ".join(dict.fromkeys(parts))


def _limit_name(plan: ComparisonPlan, key: str, source: LimitSource) -> str:
    if isinstance(source, Lookup):
        return LIMITS[key].title
    if isinstance(source, Constant) and not source.cell and isinstance(source.value, float):
        if LIMITS[key].is_percent:
            return f"{source.value:.15g}%"
        return f"{source.value * 100:.15g}%" if source.is_percentage else f"{source.value:.15g}"
    name = capped(source.operand.label if isinstance(source, PerRow) else _cell_name(plan, source))
    return name if source.factor == 1 else f"{source.factor:g}×{name}"


def _cell_name(plan: ComparisonPlan, source: Constant) -> str:
    return source.cell.seen_from(plan.target.scan.sheet).replace("$", "") if source.cell else ""


def _unit(plan: ComparisonPlan) -> str:
    """Returns, in brackets, the one unit that is typed in the cells or that all headers end in."""
    units = {str(unit) for unit in plan.units} or {_unit_in_header(plan, column) for column in plan.columns}
    unit = units.pop()
    return f" ({capped(unit)})" if unit and not units else ""


def _unit_in_header(plan: ComparisonPlan, column: int) -> str:
    return unit_at_end(headers.label(headers.value_at(plan.target.top_rows, plan.target.header, column)))
