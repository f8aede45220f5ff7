"""From what was given for each limit to where it is read."""

from pctdiff.comparing.limits import Constant, LimitSource, Lookup, PerRow, Unusable, read_limit, times
from pctdiff.comparing.lookup import TableIndex, key_columns
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.readings import State, shown
from pctdiff.errors import bad_option, refusal
from pctdiff.regions import headers, places
from pctdiff.regions.region import Region
from pctdiff.regions.resolved import LimitColumn, ResolvedColumns, is_number, multiple
from pctdiff.rules.limit_table import LIMITS
from pctdiff.values.quantities import DecimalStyle
from pctdiff.values.units import Unit, clash, shared_unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED


def limit_sources(
    resolved: ResolvedColumns, region: Region, first: Operand, units: set[Unit]
) -> dict[str, LimitSource]:
    """A limit has the decimal mark of the `first` value, and its cell is in that value's workbook."""
    settings, mark = resolved.settings, first.decimal_style.mark
    table = settings.limits
    index = TableIndex(table, key_columns(table, resolved.found)) if table else None
    listed = (
        {key for key in table.limits if any(table.limits[key] in x for x in table.rows.values())}
        if table
        else set()
    )
    found: dict[str, LimitSource] = {}
    for key in LIMITS:
        spec = settings.given_limits.get(key)
        if key in resolved.limits and key in listed:
            cause = f"{key} is given both as a column and in the table of limits."
            raise refusal("bad-limits", cause, "Keep one of them.")
        if key in resolved.limits:
            found[key] = _column(key, resolved.limits[key], region, mark, units)
            continue
        style = DecimalStyle([spec] if isinstance(spec, str) else [], default=mark)
        if not isinstance(spec, str):
            constant = None if spec is None else Constant(spec, style)
        elif is_number(spec):
            constant = _typed(key, spec, style, units)
        else:
            constant = _cell(key, spec, resolved, region, first)
        if index and key in listed:
            yields = (
                key == "limit"
                and not constant
                and "abs_limit" in listed
                and list(settings.given_limits) == []
            )
            found[key] = Lookup(key, index, region, constant, style, yields)
        elif constant:
            found[key] = constant
    if "below" in found and "limit" not in found:
        raise bad_option("below", "says where the absolute limit takes over.", "Add --limit.")
    return found


def _column(key: str, where: LimitColumn, region: Region, mark: str, units: set[Unit]) -> PerRow:
    own = headers.unit_in_header(region.top_rows, region.header, where.column).unit
    if key != "limit" and (other := next((unit for unit in units if clash(unit, own)), None)):
        cause = f"cannot be used: {region.title(where.column)} is in {own}, and the data in {other}."
        raise bad_option(key, cause, "Give limits in the data's unit.")
    cells = dict.fromkeys(region.scan.columns[where.column].non_numeric_values)
    style = DecimalStyle((x.lstrip("±") for x in cells if isinstance(x, str)), default=mark)
    return PerRow(key, Operand(region.name(where.column), region, where.column, style), where.factor)


def _typed(key: str, spec: str, style: DecimalStyle, units: set[Unit]) -> Constant:
    reading = read_limit(key, spec, style)
    other = next((unit for unit in units if shared_unit(unit, reading.unit) is None), None)
    if reading.state is not State.NUMBER or other:
        cause = f"the data is in {other}" if other else reading.reason
        raise bad_option(key, f'"{spec}" cannot be used: {cause}.', "Give a plain number.")
    return Constant(reading.number, style, reading.unit.name == "%")


def _cell(key: str, spec: str, resolved: ResolvedColumns, region: Region, first: Operand) -> Constant:
    (factor, name), book, home = multiple(spec), first.region.source.book, first.region.scan.sheet
    place = places.defined(book, name, home) or places.reference(book, name)
    if not place or place.area[:2] != place.area[2:]:
        cause = resolved.found.top.missing(name, resolved.found.header).cause
        raise bad_option(key, f"takes a number, a column, one cell or its name, and {cause}")
    place = place._replace(sheet=place.sheet or home)
    value, style, _ = places.cell_at(place.sheet or home, place.area)
    is_percent = formats.is_percent(book.number_format(style))
    is_here = first.region is region  # the workbook that match writes has no such cell
    if value is UNCACHED and is_here:
        return Constant(Unusable.UNKNOWN, DecimalStyle([]), is_percent, place, factor)
    if type(value) is not float or value < 0:
        content = "is empty" if value is None else f"holds {shown(value)}"
        cause = f'"{spec}" cannot be used: it is no column, and that cell {content}.'
        raise bad_option(key, cause, "Type a plain number there, or name a column.")
    value = times(factor * (100 if is_percent and key == "limit" else 1), value)
    return Constant(value, DecimalStyle([]), is_percent, place if is_here else None, factor)
