"""Says what a workbook remembers of a run, so that `refresh` can repeat it."""

from pctdiff.comparing.limits import Constant
from pctdiff.comparing.looked_up import Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.options.recipe import as_recipe
from pctdiff.output.columns.titles import full_rule
from pctdiff.output.ownership import roles
from pctdiff.output.ownership.stored_runs import StoredRun
from pctdiff.regions.places import Location
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.xlsx.references import Area, quoted


def stored_run(plan: ComparisonPlan) -> StoredRun:
    """Returns the settings to store for a comparison."""
    command = "annotate" if plan.operands[0].region is plan.target else "match"
    return StoredRun(as_recipe(plan.settings), full_rule(plan), _places(plan), command)


def named_columns(plan: ComparisonPlan) -> dict[str, int]:
    """Returns, by role, the columns that options name besides the values."""
    resolved = plan.resolved
    columns = {key: limit.column for key, limit in resolved.limits.items()}
    columns |= {f"where{index}": where.column for index, where in enumerate(resolved.filters)}
    columns |= {f"costs{index}": where.column for index, where in resolved.cost_filters.items()}
    if resolved.date:
        columns["date"] = resolved.date
    if plan.settings.group:
        columns |= {f"group{index}": column for index, column in enumerate(resolved.groups)}
    return columns | _named_companions(resolved)


def limit_cells(plan: ComparisonPlan) -> dict[str, Location]:
    """Returns, by option, the single cells that limits are read from."""
    cells = {}
    for option, source in plan.limits.items():
        constant = source.default if isinstance(source, Lookup) else source
        if isinstance(constant, Constant) and constant.cell:
            cells[option] = constant.cell
    return cells


def headers_to_remember(plan: ComparisonPlan, run: StoredRun) -> dict[str, str]:
    """Returns, by role, the headers of the columns that were given by letter.

    A script may move such a column and leave the marker as it was. Then only its header can find it.
    """
    if run.command != "annotate":
        return {}
    operand_roles = roles.operand_roles(run.options, len(plan.columns))
    columns = dict(zip(operand_roles, plan.columns, strict=True)) | named_columns(plan)
    top = plan.resolved.match.top
    headers = {}
    for role, column in columns.items():
        header = plan.target.names.get(column)
        if header and not top.has_header(roles.column_name(run.options, role), plan.target.header):
            headers[role] = header
    if plan.settings.left_aside:
        headers[roles.LEFT_ASIDE] = "\n".join(plan.settings.left_aside)
    return headers


def _places(plan: ComparisonPlan) -> dict[str, str]:
    """Returns, by option, the references that a spreadsheet is to keep current."""
    settings = plan.settings
    places = {option: cell.seen_from(None) for option, cell in limit_cells(plan).items() if not cell.name}
    if settings.limits:
        places["limits"] = f"{quoted(settings.limits.sheet)}!$A:$XFD"
    area = plan.resolved.match.top.area
    if settings.range and Area.parse(settings.range.rpartition("!")[2]) == area:
        places["range"] = Location(plan.target.scan.sheet, area).seen_from(None)
    return places


def _named_companions(resolved: ResolvedColumns) -> dict[str, int]:
    """Returns a role for each name in an option such as --unit. One name that serves all values has one."""
    by_value = dict(zip(resolved.values, resolved.companions, strict=True))
    columns = {}
    for index, value in enumerate(resolved.match.values):
        own = by_value[value]
        qualifier = own.qualifiers[0] if own.qualifiers else None
        named = {"unit": own.unit, "qualifier": qualifier, "detection_limit": own.detection_limit}
        for option, column in named.items():
            if column and index < _side_count(getattr(resolved.settings, option)):
                columns[f"{option}{index}"] = column
    return columns


def _side_count(spec: str | None) -> int:
    return len(spec.split("=")) if spec else 0
