"""What a workbook remembers of a run, so that `refresh` can repeat it."""

from pctdiff.comparing.limits import Constant, Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.options.recipe import as_recipe
from pctdiff.output.columns.titles import full_rule
from pctdiff.output.ownership.markers import Stored
from pctdiff.regions.places import Location
from pctdiff.xlsx.references import Area, quoted


def stored(plan: ComparisonPlan) -> Stored:
    sheet, settings, places = plan.target.scan.sheet, plan.settings, {}
    for key, source in plan.limits.items():
        constant = source.default if isinstance(source, Lookup) else source
        if isinstance(constant, Constant) and constant.cell and not constant.cell.name:
            places[key] = constant.cell.seen_from(None)
    if settings.limits:
        places["limits"] = f"{quoted(settings.limits.sheet)}!$A:$XFD"
    if settings.range and Area.parse(settings.range.rpartition("!")[2]) == plan.resolved.found.top.area:
        places["range"] = Location(sheet, plan.resolved.found.top.area).seen_from(None)
    command = "annotate" if plan.operands[0].region is plan.target else "match"
    return Stored(as_recipe(settings), full_rule(plan), places, command)


def named_columns(plan: ComparisonPlan) -> dict[str, int]:
    """The columns that options name, besides the values. One of a list has its index after the option."""
    resolved = plan.resolved
    found = {key: limit.column for key, limit in resolved.limits.items()}
    found |= {f"where{index}": where.column for index, where in enumerate(resolved.filters)}
    if resolved.date:
        found["date"] = resolved.date
    if plan.settings.group:
        found |= {f"group{index}": column for index, column in enumerate(resolved.groups)}
    for index, (unit, qualifiers) in enumerate(resolved.companions):
        if plan.settings.unit and unit:
            found[f"unit{index}"] = unit
        if plan.settings.qualifier and qualifiers:
            found[f"qualifier{index}"] = qualifiers[0]
    return found
