"""Finds where each limit is read, from what was given for it."""

from dataclasses import replace

from pctdiff.comparing.limits import Constant, PerRow, Unusable, read_limit, times
from pctdiff.comparing.looked_up import LimitSource, Lookup
from pctdiff.comparing.lookup import TableIndex, header_spellings, keys_of
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.readings import State, shown
from pctdiff.errors import bad_option, refusal
from pctdiff.options.combinations import check_limits
from pctdiff.options.limit_table import NONE
from pctdiff.pass_rule.level import LEVEL
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions import headers, places
from pctdiff.regions.limit_sheet import unit_in_format
from pctdiff.regions.region import Region
from pctdiff.regions.resolved import LimitColumn, ResolvedColumns, is_number, multiple
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.scales import scale_of
from pctdiff.values.units import BARE, Unit, clash, in_header, shared_unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED, Sheet
from pctdiff.xlsx.references import Area


def limit_sources(
    resolved: ResolvedColumns, region: Region, first: Operand, units: set[Unit]
) -> dict[str, LimitSource]:
    """Returns the source of each limit that was given, in the order of LIMITS.

    A limit has the decimal mark of the `first` value, and its cell is in that value's workbook.
    """
    settings = resolved.settings
    mark = first.decimal_style.mark
    listed = settings.limits_in_table
    keys = [key for key in LIMITS if key in listed or key in settings.given_limits]
    check_limits(settings, keys)
    sources: dict[str, LimitSource] = {}
    lookups: dict[str, Lookup] = {}
    for key in keys:
        if key in resolved.limits and key in listed:
            cause = f"{key} is given both as a column and in the table of limits."
            raise refusal("bad-limits", cause, "Keep one of them.")
        if key in resolved.limits:
            sources[key] = _column(key, resolved.limits[key], region, mark, units)
            continue
        spec = settings.given_limits.get(key)
        style = DecimalStyle([spec] if isinstance(spec, str) else [], default=mark)
        constant = _constant(key, style, resolved, region, first, units)
        if key in listed:
            index = next((lookup.index for lookup in lookups.values()), None) or _index(resolved)
            multiples = _multiples(key, resolved, region, mark, units)
            is_needed = key == keys[0] and not LIMITS[key].is_bound
            sources[key] = lookups[key] = Lookup(key, index, region, constant, style, multiples, is_needed)
        elif constant:
            sources[key] = constant
    if lookups and not settings.given_limits:
        sources[keys[0]] = _with_stand_ins(*lookups.values())
    return sources


def _index(resolved: ResolvedColumns) -> TableIndex:
    table = resolved.settings.limits
    return TableIndex(table, keys_of(table, resolved.match), header_spellings(resolved.match))


def _with_stand_ins(main: Lookup, *others: Lookup) -> Lookup:
    """Returns a table's main limit, which a line may leave blank if it has another to go by."""
    if not main.is_needed:
        return main
    level = next((limit for limit in others if limit.key == LEVEL.key), None)
    return replace(main, stand_ins=[limit for limit in others if limit is not level], level=level)


def _multiples(
    key: str, resolved: ResolvedColumns, region: Region, mark: str, units: set[Unit]
) -> dict[str, PerRow]:
    """Returns the limits that a table gives as multiples of the data's columns, by their text."""
    table = resolved.settings.limits
    multiples = {}
    for text in table.multiples(key):
        if text not in resolved.multiples:
            missing = resolved.match.top.missing(multiple(text)[1], resolved.match.header).cause
            cause = f'in the table of limits, {table.cells.get(text, key)} holds "{text}", and {missing}'
            raise refusal("bad-limits", cause, f"Type a number, {NONE}, or a multiple such as 2*RL.")
        multiples[text] = _column(key, resolved.multiples[text], region, mark, units)
    return multiples


def _constant(
    key: str, style: DecimalStyle, resolved: ResolvedColumns, region: Region, first: Operand, units: set[Unit]
) -> Constant | None:
    """Returns the one limit that was given for all rows, if one was."""
    spec = resolved.settings.given_limits.get(key)
    if isinstance(spec, float):
        return Constant(spec, style)
    if not spec:
        return None
    return _typed(key, spec, style, units) if is_number(spec) else _cell(key, spec, resolved, region, first)


def _column(key: str, where: LimitColumn, region: Region, mark: str, units: set[Unit]) -> PerRow:
    own_unit = headers.unit_in_header(region.top_rows, region.header, where.column).unit
    other_unit = next((unit for unit in units if clash(unit, own_unit)), None)
    if other_unit and not LIMITS[key].is_percent:
        cause = (
            f"cannot be used: {region.title(where.column)} is in {own_unit}, and the data in {other_unit}."
        )
        raise bad_option(key, cause, "Give limits in the data's unit.")
    cells = dict.fromkeys(region.scan.columns[where.column].non_numeric_values)
    style = DecimalStyle(
        (LIMITS[key].number_in(cell) for cell in cells if isinstance(cell, str)), default=mark
    )
    return PerRow(key, Operand(region.name(where.column), region, where.column, style), where.factor)


def _typed(key: str, spec: str, style: DecimalStyle, units: set[Unit]) -> Constant:
    reading = read_limit(key, spec, style)
    other_unit = next((unit for unit in units if shared_unit(unit, reading.unit) is None), None)
    if reading.state is not State.NUMBER or other_unit:
        cause = f"the data is in {other_unit}" if other_unit else reading.reason
        raise bad_option(key, f'"{spec}" cannot be used: {cause}.', "Give a plain number.")
    scaled = next((unit for unit in units if scale_of(unit) != scale_of(reading.unit)), None)
    if scaled and reading.unit != BARE:
        cause = f'"{spec}" cannot be used: it is in {reading.unit}, and the data in {scaled}.'
        in_scale = reading.number * scale_of(reading.unit) / scale_of(scaled)
        raise bad_option(key, cause, f"Give a plain number in the data's unit: {in_scale:.15g}.")
    return Constant(reading.number, style, reading.unit.name == "%", unit=reading.unit)


def _cell(key: str, spec: str, resolved: ResolvedColumns, region: Region, first: Operand) -> Constant:
    factor, name = multiple(spec)
    book = first.region.source.book
    home = first.region.scan.sheet
    place = places.defined(book, name, home) or places.reference(book, name)
    if not place or place.area[:2] != place.area[2:]:
        cause = resolved.match.top.missing(name, resolved.match.header).cause
        raise bad_option(key, f"takes a number, a column, one cell or its name, and {cause}")
    place = place._replace(sheet=place.sheet or home)
    value, style, _ = places.cell_at(place.sheet or home, place.area)
    is_percent = formats.is_percent(book.number_format(style))
    is_here = first.region is region  # the workbook that match writes has no such cell
    if value is UNCACHED and is_here:
        return Constant(Unusable.UNKNOWN, DecimalStyle([]), is_percent, place, factor)
    if not (isinstance(value, float) and LIMITS[key].accepts(value)):
        content = "is empty" if value is None else f"holds {shown(value)}"
        cause = f'"{spec}" cannot be used: it is no column, and that cell {content}.'
        raise bad_option(key, cause, "Type a plain number there, or name a column.")
    scale = 100 if is_percent and LIMITS[key].is_percent else 1
    unit = unit_in_format(book.number_format(style))
    if not is_percent:
        unit = _unit_in_label(place.sheet or home, place.area) or unit
    limit = times(factor * scale, value)
    return Constant(limit, DecimalStyle([]), is_percent, place if is_here else None, factor, unit)


def _unit_in_label(sheet: Sheet, cell: Area) -> Unit | None:
    """Returns the unit that a label left of a limit's cell names, as "Tolerance (EUR)" does."""
    if cell.left == 1:
        return None
    label = places.cell_at(sheet, cell._replace(left=cell.left - 1)).value
    unit = in_header(label) if isinstance(label, str) else BARE
    return None if unit == BARE else unit
