"""What the new columns are called."""

import re
from collections.abc import Iterable

from pctdiff.comparing.limits import Constant, LimitSource, Lookup, PerRow
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.regions import headers
from pctdiff.regions.headers import normalise_name
from pctdiff.rules.limit_table import LIMITS
from pctdiff.rules.measures import CHECK, NOTE, Measure

_OWN_TITLES = {"limit": "Limit (%)", "abs_limit": "Abs limit", "below": "Level", NOTE: "Note"}
_UNIT_IN_HEADER = re.compile(r"[(\[]([^()\[\]]{1,16})[)\]]$")
_LONGEST_NAME = 40
_GAPS = {"spread": "highest − lowest", "rsd": "SD"}
_ASSUMED = {
    ("nondetect", "limit"): "a non-detect counts as its limit",
    ("nondetect", "half"): "a non-detect counts as half its limit",
    ("missing", "skip"): "a row with one value is not judged",
    ("missing", "zero"): "a missing value counts as 0",
}


def titles(plan: ComparisonPlan, keys: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """A header for each key, unlike each other and those that are `taken`."""
    used = set(map(normalise_name, taken))
    found: dict[str, str] = {}
    for key in keys:
        if measure := plan.settings.known_measures.get(key):
            title = measure_title(plan, measure)
        else:
            title = f"Check ({rule(plan)})" if key == CHECK else _OWN_TITLES[key]
        names_both = key == "change" and not plan.settings.lag
        if normalise_name(title) in used or (plan.settings.is_one_of_many and not names_both):
            title += pair_suffix(plan)
        found[key], number = title, 1
        while normalise_name(found[key]) in used:
            number += 1
            found[key] = f"{title} {number}"
        used.add(normalise_name(found[key]))
    return found


def pair_suffix(plan: ComparisonPlan) -> str:
    first, *_, last = (_short(operand.label) for operand in plan.operands)
    if plan.settings.is_several:
        return f", {first} to {last}"
    return f", {last} vs {first}" if plan.settings.lag else f", {first} vs {last}"


def measure_title(plan: ComparisonPlan, measure: Measure) -> str:
    if _is_rpd(plan, measure):
        return "RPD (%)"
    if plan.settings.lag and measure.key == "change":
        return f"Change from {plan.operands[0].label}{_unit(plan)}"
    a, *_, b = (_short(operand.label) for operand in plan.operands)
    return measure.header.format(a=a, b=b, unit=_unit(plan))


def rule(plan: ComparisonPlan) -> str:
    """When a row passes, in words."""
    limit, absolute, below = (
        _limit_name(plan, key, plan.limits[key]) if key in plan.limits else None for key in LIMITS
    )
    settings, measure = plan.settings, plan.settings.judged.key.replace("pct", "pct ").replace("rsd", "RSD")
    if measure == "pct change":
        measure = "|pct change|" if settings.fail_on == "both" else settings.fail_on
    percent = f"{'RPD' if _is_rpd(plan, settings.judged) else measure} ≤ {limit}"
    gap = _GAPS.get(settings.judged.key, "abs diff")
    if not limit:
        return f"{gap if settings.fail_on == 'both' else settings.fail_on} ≤ {absolute}"
    if absolute and below:
        return f"{percent}; under {below}, {gap} ≤ {absolute}"
    if absolute:
        return f"{percent} or {gap} ≤ {absolute}"
    return f"{percent} or {'all' if settings.is_several else 'both'} under {below}" if below else percent


def rule_in(header: str) -> str:
    """Of a verdict column."""
    found = re.fullmatch(r"Check \((.*)\)(?:, .* vs .*)?", header)
    return found[1] if found else ""


def full_rule(plan: ComparisonPlan) -> str:
    """With all that bears on the verdicts. Empty where nothing is judged."""
    if not plan.limits:
        return ""
    settings, parts = plan.settings, [rule(plan)]
    for key, source in plan.limits.items():
        if isinstance(source, Constant) and source.cell and isinstance(source.value, float):
            held = source.value / source.factor if source.factor else 0
            parts.append(f"{_cell_name(plan, source)} is {held:.10g}{'%' if key == 'limit' else ''}")
        elif isinstance(source, Lookup):
            table, keys = source.index.table, source.index.keys
            by = f" by {' and '.join(table.names[column] for column in keys)}" if keys else ""
            parts.append(f'limits{by} from the sheet "{table.sheet}"')
    parts += [words for (key, value), words in _ASSUMED.items() if getattr(settings, key) == value]
    parts += [f"only rows with {where}" for where in settings.where]
    return "; ".join(dict.fromkeys(parts))


def _is_rpd(plan: ComparisonPlan, measure: Measure) -> bool:
    return plan.settings.preset == "duplicates" and measure.key == "pctdiff"


def _limit_name(plan: ComparisonPlan, key: str, source: LimitSource) -> str:
    if isinstance(source, Lookup):
        return _OWN_TITLES[key]
    if isinstance(source, Constant) and not source.cell and isinstance(source.value, float):
        if key != "limit" and source.is_percentage:
            return f"{source.value * 100:.15g}%"
        return f"{source.value:.15g}" + ("%" if key == "limit" else "")
    name = _short(source.operand.label if isinstance(source, PerRow) else _cell_name(plan, source))
    return name if source.factor == 1 else f"{source.factor:g}×{name}"


def _cell_name(plan: ComparisonPlan, source: Constant) -> str:
    return source.cell.seen_from(plan.target.scan.sheet).replace("$", "") if source.cell else ""


def _unit(plan: ComparisonPlan) -> str:
    """The one that is typed in the cells, or that both headers end in."""
    region, units = plan.target, {str(unit) for unit in plan.units}
    if not units:
        cells = (headers.value_at(region.top_rows, region.header, column) for column in plan.columns)
        tails = map(_UNIT_IN_HEADER.search, map(headers.label, cells))
        units = {tail[1] if tail else "" for tail in tails}
    return f" ({_short(unit)})" if len(units) == 1 and (unit := units.pop()) else ""


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
