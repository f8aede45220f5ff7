"""Gathers how a comparison's sheet was read, for every place that shows its result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PurePath

from pctdiff.comparing.limits import Constant, PerRow
from pctdiff.comparing.looked_up import Lookup
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.statistics import CellList
from pctdiff.comparing.table_use import table_use
from pctdiff.output.columns.titles import rule
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.companions import Companions
from pctdiff.regions.contents import Kind
from pctdiff.regions.costs import Costs
from pctdiff.regions.headers import unit_in_header
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.table_survey import surveyed
from pctdiff.regions.top_rows import listed
from pctdiff.report import LimitRead, PassedOver, SheetRead, ValueRead
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx.references import letters

_MOST_ROWS = 1000
_MOST_RUNS = 6  # of rows, in a sentence
RULE_CLAUSE = "a row passes when "


def reading_of(plan: ComparisonPlan, *, states_rule: bool = False) -> SheetRead:
    """Returns the reading. It `states_rule` where the header of the verdicts has no room for that."""
    region = plan.target
    operands = list(zip(plan.columns, plan.resolved.companions, plan.surroundings, strict=True))
    if plan.settings.added:
        del operands[1]
    passed_over = (*_columns_passed_over(plan), *_rows_passed_over(region))
    guesses = [*_guessed_headers(plan), *_guessed_companions(plan), *_further_inputs(plan)]
    guesses += _guessed_limits(plan)
    costs = _cost_rows(plan)
    if plan.costs:
        guesses.append(_costs_in_words(plan.costs, costs))
    guesses += [f"passed over {item.what} ({item.why})" for item in passed_over]
    if states_rule:
        guesses.append(f"{RULE_CLAUSE}{rule(plan)}")
    return SheetRead(
        header_row=region.header,
        values=tuple(_value(region, column, own, around.header.unit) for column, own, around in operands),
        limits=tuple(_limit(plan, key) for key in plan.limits),
        totals=_totals(region),
        passed_over=(*passed_over, *_limits_passed_over(plan)),  # a warning names those that matter
        guesses=tuple(guesses),
        added_column=letters(plan.columns[1]) if plan.settings.added else None,
        costs=tuple(costs[:_MOST_ROWS]),
    )


def reading_of_input(region: Region, values: Sequence[int], companions: Sequence[Companions]) -> SheetRead:
    """Returns how one of the tables of `match` was read, before its rows were paired."""
    read = [
        _value(region, column, own, unit_in_header(region.top_rows, region.header, column).unit)
        for column, own in zip(values, companions, strict=True)
    ]
    passed_over = (*_columns_in_doubt(region, companions), *_rows_passed_over(region))
    return SheetRead(region.header, tuple(read), (), _totals(region), passed_over, ())


def _totals(region: Region) -> tuple[int, ...]:
    return tuple(region.scan.row_numbers[position] for position in region.totals[:_MOST_ROWS])


def _value(region: Region, column: int, companions: Companions, in_header: Unit) -> ValueRead:
    return ValueRead(
        column=letters(column),
        header=region.names.get(column) or None,
        unit_in_header=None if in_header == BARE else str(in_header),
        unit_column=letters(companions.unit) if companions.unit else None,
        qualifier_columns=_letters(companions.qualifiers),
        side_column=letters(companions.side) if companions.side else None,
        detection_limit_column=letters(companions.detection_limit) if companions.detection_limit else None,
    )


def _limit(plan: ComparisonPlan, key: str) -> LimitRead:
    source = plan.limits[key]
    if isinstance(source, PerRow):
        unit_columns = () if LIMITS[key].is_percent else _letters(_limit_units(plan))
        return LimitRead(key, column=letters(source.operand.column), unit_columns=unit_columns)
    if isinstance(source, Lookup):
        return LimitRead(key, table=source.index.table.sheet, keys=_key_names(source))
    assert isinstance(source, Constant)
    return LimitRead(key, cell=source.cell.seen_from(None) if source.cell else None)


def _limit_units(plan: ComparisonPlan) -> list[int]:
    return sorted({column for own in plan.resolved.companions for column in own.limit_units})


def _key_names(source: Lookup) -> tuple[str, ...]:
    return tuple(source.index.table.names[column] for column in source.index.keys)


def _keys_in_words(source: Lookup) -> Iterator[str]:
    for name, key in zip(_key_names(source), source.index.keys.values(), strict=True):
        yield f"{name} (the compared column's header)" if isinstance(key, str) else name


def _letters(columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(map(letters, columns))


def _named(region: Region, columns: Sequence[int]) -> str:
    """Returns some columns as a reader finds them: C ("Qual") and E."""
    names = []
    for column in sorted(set(columns)):
        header = region.names.get(column)
        names.append(f'{letters(column)} ("{header}")' if header else letters(column))
    return " and ".join(names)


def _guessed_headers(plan: ComparisonPlan) -> Iterator[str]:
    """Yields where each header was found, unless it was given or is the first row."""
    if plan.settings.header_row:
        return
    for region in dict.fromkeys(operand.region for operand in plan.operands):
        of_file = "" if region is plan.target else f" of {PurePath(region.source.name or 'a file').name}"
        if not region.header:
            yield f"no header{of_file}"
        elif region.header > 1:
            yield f"header in row {region.header}{of_file}"


def _guessed_companions(plan: ComparisonPlan) -> Iterator[str]:
    """Yields the columns of units, sides and qualifiers that were found."""
    region, each = plan.target, plan.resolved.companions
    if not plan.settings.unit:
        if units := [own.unit for own in each if own.unit]:
            yield f"units in {_named(region, units)}"
        if sides := [own.side for own in each if own.side]:
            yield f"debit and credit in {_named(region, sides)}"
    if plan.settings.qualifier:
        return
    compared = list(zip(plan.columns, each, strict=True))
    if plan.settings.added:
        del compared[1]
    if len({own.qualifiers for _, own in compared}) == 1:
        if each[0].qualifiers:
            yield f"qualifiers in {_named(region, each[0].qualifiers)}"
        return
    for column, own in compared:
        if own.qualifiers:
            yield f"qualifiers of {letters(column)} in {_named(region, own.qualifiers)}"


def _further_inputs(plan: ComparisonPlan) -> Iterator[str]:
    """Yields the columns of a spike and of detection limits, which no new header names."""
    if plan.settings.added:
        yield f"the amount added in {_named(plan.target, [plan.columns[1]])}"
    if columns := [own.detection_limit for own in plan.resolved.companions if own.detection_limit]:
        yield f"detection limits in {_named(plan.target, columns)}"


def _guessed_limits(plan: ComparisonPlan) -> Iterator[str]:
    if columns := _limit_units(plan):
        yield f"the limits' units in {_named(plan.target, columns)}"
    for source in plan.limits.values():
        if isinstance(source, Lookup) and source.index.keys and not source.index.table.is_from_recipe:
            yield f"limits by {' and '.join(_keys_in_words(source))}"
            return


def _cost_rows(plan: ComparisonPlan) -> list[int]:
    """Returns the numbers of the rows that hold a value and were taken for costs."""
    if plan.costs is None:
        return []
    costs, scan = plan.costs, plan.target.scan
    positions = (
        position for position in plan.target.each_position(RowKind.DATA, RowKind.TOTAL) if position in costs
    )
    return [
        scan.row_numbers[position]
        for position in positions
        if not scan.filled[position].isdisjoint(plan.columns)
    ]


def _costs_in_words(costs: Costs, rows: Sequence[int]) -> str:
    if costs.are_all:
        return "every row is a cost"
    if not rows:
        return "no row is a cost"
    words = f"costs in {_in_runs(rows)}"
    if costs.taken_off:
        words += f", among them {listed([part.name for part in costs.taken_off])}, which a profit takes off"
    return words


def _in_runs(rows: Sequence[int]) -> str:
    """Returns ascending rows as in "rows 2 to 5, 8 and 40 more"."""
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    named = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RUNS])
    more = sum(map(len, runs[_MOST_RUNS:]))
    return f"{'rows' if len(rows) > 1 else 'row'} {named}" + (f" and {more:,} more" if more else "")


def _columns_in_doubt(region: Region, companions: Sequence[Companions]) -> list[PassedOver]:
    doubtful = {column for own in companions for column in (*own.doubtful_qualifiers, *own.doubtful_units)}
    return [PassedOver(f"column {_named(region, [column])}", "in doubt") for column in sorted(doubtful)]


def _columns_passed_over(plan: ComparisonPlan) -> list[PassedOver]:
    """Returns the columns that look as if they could change a value, and were not taken for a value's."""
    region, resolved = plan.target, plan.resolved
    is_own_table = plan.operands[0].region is region
    table = surveyed(resolved.match, resolved.values, region if is_own_table else None)
    passed_over = _columns_in_doubt(region, resolved.companions)
    if plan.settings.is_one_of_many:  # the other pairs have theirs
        return passed_over
    used = {*resolved.columns, *(column for own in resolved.companions for column in own.columns)}
    lacks_units = not all(own.unit_columns for own in resolved.companions)
    others = defaultdict(list)
    for column in sorted(table.beside_numbers - used):
        contents = table.contents[column]
        if contents.changes_results:
            others["qualifiers"].append(column)
        elif contents.kind in (Kind.UNITS, Kind.SIDES) and lacks_units and not contents.is_empty:
            others[contents.kind.value].append(column)
    for kind, columns in others.items():
        what = "column" if len(columns) == 1 else "columns"
        passed_over.append(
            PassedOver(f"{what} {CellList.of(_letters(columns))}", f"{kind}, but of no compared value")
        )
    return passed_over


def _limits_passed_over(plan: ComparisonPlan) -> Iterator[PassedOver]:
    """Yields the columns and the rows of a table of limits that had no effect."""
    table = table_use(plan.limits)
    if table is None:
        return
    if table.unused_columns:
        yield PassedOver(f"the limits' {listed(table.unused_columns)}", "no key, and no limit")
    if table.unused_kinds:
        yield PassedOver(f"the limits' {listed(table.unused_kinds)}", "for another measure")
    if table.unused_rows:
        yield PassedOver(f"the limits for {listed(table.unused_rows)}", "the closest match of no row")


def _rows_passed_over(region: Region) -> list[PassedOver]:
    """Returns the rows under the header that hold something, and are neither data nor totals."""
    numbers = []
    for position in region.each_position(RowKind.IGNORED):
        if not region.scan.filled[position].isdisjoint(region.extent.data_columns):
            numbers.append(region.scan.row_numbers[position])
    rows = CellList.of([number for number in numbers if number != region.header])
    return [PassedOver(rows.rows, "no data, but headings or notes")] if rows.count else []
