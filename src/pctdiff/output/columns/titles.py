"""Names the new columns, and puts the rule into words."""

import re
from collections.abc import Iterable

from pctdiff.comparing.limits import Constant, LimitSource, Lookup, PerRow
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.measures.measure import Measure
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions import headers
from pctdiff.regions.headers import normalise_name
from pctdiff.xlsx.markup import stored_length

_UNIT_IN_HEADER = re.compile(r"[(\[]([^()\[\]]{1,16})[)\]]$")
_LONGEST_NAME = 40
_LONGEST_HEADER = 249  # Excel takes 255 UTF-16 units in a table, and a number may follow
_ASSUMED = {
    ("nondetect", "limit"): "a non-detect counts as its limit",
    ("nondetect", "half"): "a non-detect counts as half its limit",
    ("missing", "skip"): "a row with one value is not judged",
    ("missing", "zero"): "a missing value counts as 0",
}


def titles(plan: ComparisonPlan, keys: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """Returns a header for each key, unlike each other and those that are `taken`."""
    used = set(map(normalise_name, taken))
    headers_by_key = {}
    for key in keys:
        title = _title(plan, key)
        if normalise_name(title) in used or (plan.settings.is_one_of_many and not _names_both(plan, key)):
            title += pair_suffix(plan)
        header = title = _within_the_cap(title)
        number = 1
        while normalise_name(header) in used:
            number += 1
            header = f"{title} {number}"
        used.add(normalise_name(header))
        headers_by_key[key] = header
    return headers_by_key


def _within_the_cap(title: str) -> str:
    """Returns the title, without its middle if a table's column could not bear it. Its end tells it apart."""
    half = _LONGEST_HEADER // 2
    shortened = title
    while stored_length(shortened) > _LONGEST_HEADER:
        half -= 1
        shortened = f"{title[:half]}…{title[-half:]}"
    return shortened


def _title(plan: ComparisonPlan, key: str) -> str:
    if key == CHECK:
        return f"Check ({rule(plan)})"
    if key == NOTE:
        return "Note"
    if key in LIMITS:
        return LIMITS[key].title
    return measure_title(plan, plan.settings.known_measures[key])


def _names_both(plan: ComparisonPlan, key: str) -> bool:
    measure = plan.settings.known_measures.get(key)
    template = _template(plan, measure) if measure else ""
    return "{a}" in template and "{b}" in template


def _template(plan: ComparisonPlan, measure: Measure) -> str:
    if plan.settings.lag and measure.header_down_a_column:
        return measure.header_down_a_column
    return measure.header


def pair_suffix(plan: ComparisonPlan) -> str:
    """Returns what tells a header from that of another comparison."""
    return f", {plan.settings.shape.short_title([_short(label) for label in plan.labels_in_titles])}"


def measure_title(plan: ComparisonPlan, measure: Measure) -> str:
    return _template(plan, measure).format(
        a=_short(plan.labels[0]), b=_short(plan.labels[-1]), unit=_unit(plan)
    )


def rule(plan: ComparisonPlan) -> str:
    """Returns when a row passes, in words. It is empty where nothing is judged."""
    if not plan.rule:
        return ""
    names = {key: _limit_name(plan, key, source) for key, source in plan.limits.items()}
    return plan.rule.words(names, plan.settings.shape.every)


def rule_in(header: str) -> str:
    """Returns the rule that the header of a verdict column states."""
    parts = re.fullmatch(r"Check \((.*)\)(?:, .* vs .*)?", header)
    return parts[1] if parts else ""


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
    parts += [f"only rows with {where}" for where in plan.settings.where]
    return "; ".join(dict.fromkeys(parts))


def _limit_name(plan: ComparisonPlan, key: str, source: LimitSource) -> str:
    if isinstance(source, Lookup):
        return LIMITS[key].title
    if isinstance(source, Constant) and not source.cell and isinstance(source.value, float):
        if LIMITS[key].is_percent:
            return f"{source.value:.15g}%"
        return f"{source.value * 100:.15g}%" if source.is_percentage else f"{source.value:.15g}"
    name = _short(source.operand.label if isinstance(source, PerRow) else _cell_name(plan, source))
    return name if source.factor == 1 else f"{source.factor:g}×{name}"


def _cell_name(plan: ComparisonPlan, source: Constant) -> str:
    return source.cell.seen_from(plan.target.scan.sheet).replace("$", "") if source.cell else ""


def _unit(plan: ComparisonPlan) -> str:
    """Returns, in brackets, the one unit that is typed in the cells or that all headers end in."""
    units = {str(unit) for unit in plan.units} or {_unit_in_header(plan, column) for column in plan.columns}
    unit = units.pop()
    return f" ({_short(unit)})" if unit and not units else ""


def _unit_in_header(plan: ComparisonPlan, column: int) -> str:
    header = headers.value_at(plan.target.top_rows, plan.target.header, column)
    tail = _UNIT_IN_HEADER.search(headers.label(header))
    return tail[1] if tail else ""


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
