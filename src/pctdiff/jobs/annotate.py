"""Annotates a book: a file, a text file's table, or a live worksheet's."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeAlias

from pctdiff.comparing.earlier_rows import earlier_rows
from pctdiff.comparing.evaluation import Evaluation, evaluate_all
from pctdiff.comparing.lookup import key_columns
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import Message, WorkbookError, bad_option, ignoring, located, message, refusal
from pctdiff.jobs.cost_checks import cost_warnings
from pctdiff.jobs.earlier_output import EarlierOutput
from pctdiff.jobs.finishing import Finished, finish
from pctdiff.jobs.idle_options import idle_options, keys_of_other_commands, recipe_warnings
from pctdiff.jobs.limit_tables import with_limit_sheets, with_tables
from pctdiff.jobs.new_columns import as_a_range, newcomer_warnings, with_columns_left_aside
from pctdiff.jobs.progress import Meter
from pctdiff.options.combinations import check_rule
from pctdiff.options.recipe import NAMING_OPTIONS
from pctdiff.options.settings import OPTIONS, Comparisons, Settings
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.columns.named_inputs import check_not_empty
from pctdiff.output.ownership import own_sheets
from pctdiff.output.ownership.title_forms import rule_options
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.choices import comparisons, left_over
from pctdiff.regions.find import RegionFinder, check_filters, check_quantities, decimal_style
from pctdiff.regions.headers import is_quantity
from pctdiff.regions.labels import label_columns
from pctdiff.regions.periods import backwards_warnings
from pctdiff.regions.region import Region
from pctdiff.regions.resolved import (
    ResolvedColumns,
    companions_of,
    cost_filters,
    filters,
    limit_columns,
    multiple_columns,
)
from pctdiff.regions.sheets import Requests, Sheets, place
from pctdiff.regions.top_rows import ColumnMatch, TopRows, letter_column
from pctdiff.sources.source import Source
from pctdiff.values.dates import Lag
from pctdiff.xlsx.model import Sheet
from pctdiff.xlsx.references import letters

_Blocks: TypeAlias = Mapping[ResolvedColumns, Region]  # the tables of one comparison, from the top down


def annotate_book(
    source: Source, pairs: Comparisons, meter: Meter, changed: Collection[str] | None = None
) -> Finished:
    """Adds the comparisons' columns. Everything is checked and worked out before the book is changed.

    In a refresh, `changed` are the options that the user gave. The workbook remembered the others.
    """
    layouts = _layouts(source, pairs, meter, changed)
    earlier: list[Annotation] = []
    if any(pair.summary for pair in pairs):
        from pctdiff.jobs.joining import earlier_annotations

        earlier += earlier_annotations(source, layouts, partial(_layouts, meter=Meter(None), changed=()))
        source.book.on_read = meter.advance
    return finish(source.book, layouts, source.warnings, earlier=earlier)


def _layouts(
    source: Source, pairs: Comparisons, meter: Meter, changed: Collection[str] | None
) -> list[SheetLayout]:
    """Returns the layout of each sheet that has something to compare. The book is not changed."""
    book = source.book
    pairs = with_limit_sheets(book, with_tables(source, pairs, is_in_result=True))
    limit_sheets = {pair.limits.sheet for pair in pairs if pair.limits}
    sheets = Sheets(
        source, [sheet for sheet in own_sheets.data_sheets(book) if sheet.name not in limit_sheets]
    )
    book.on_read = meter.advance
    earlier_output = cache(partial(EarlierOutput, source))

    def look(pair: Settings, sheet: Sheet, top: TopRows) -> Requests:
        return _requests(source, pair, top, earlier_output(sheet, top).columns)

    targets: dict[Sheet, Requests] = {}
    for pair in pairs:
        for sheet, requests in sheets.find(pair.columns, pair, partial(look, pair)).items():
            targets.setdefault(sheet, []).extend(requests)
    passes = 1 if pairs[0].dry_run else 2
    meter.expect(passes * sum(sheet.size for sheet in targets))
    are_columns_named = changed is None or not NAMING_OPTIONS.isdisjoint(changed)
    layouts = []
    for sheet, requests in targets.items():
        _, first_match = requests[0]
        earlier = earlier_output(sheet, first_match.top)
        with located(place(source, sheet)):
            if are_columns_named:
                requests = with_columns_left_aside(requests, earlier.columns)
            else:
                source.warnings.extend(newcomer_warnings(sheet, requests, earlier.columns))
            layout = _lay_out(source, sheet, requests, earlier, meter)
        if layout.annotations:
            layouts.append(layout)
        elif any(settings.all_sheets for settings, _ in requests):
            sheets.left_out.append((sheet.name, "these columns hold no numbers."))
    if not layouts:
        raise refusal("no-data", "no sheet has data in these columns.", "`pctdiff inspect` lists them.")
    plans = [annotation.plan for layout in layouts for annotation in layout.annotations]
    source.warnings.extend(_left_out_warnings(sheets.left_out, {layout.sheet.name for layout in layouts}))
    source.warnings.extend(cost_warnings([plan.costs for plan in plans if plan.costs]))
    source.warnings.extend(idle_options(source, plans, OPTIONS if changed is None else changed))
    source.warnings.extend(recipe_warnings("annotate", keys_of_other_commands(pairs)))
    return layouts


def _left_out_warnings(left_out: Iterable[tuple[str, str]], annotated: Collection[str]) -> Iterator[Message]:
    """Yields a warning for each sheet that was left out, whole or for some of its comparisons."""
    for name, reason in left_out:
        extent = "left out of one comparison" if name in annotated else "left out"
        yield message("sheet-left-out", f'The sheet "{name}" was {extent}: {reason}')


def with_other_columns(resolved: ResolvedColumns, ours: frozenset[int] = frozenset()) -> ResolvedColumns:
    """Returns a comparison with the columns of its limits, and those that name a row to a reader."""
    settings = resolved.settings
    match = resolved.match
    keys = key_columns(settings.limits, match) if settings.limits else ()
    groups = tuple(match.top.column(name, match.header) for name in settings.group)
    date = match.top.column(settings.date, match.header) if settings.date else None
    resolved = replace(resolved, limits=limit_columns(match, settings), keys=keys, groups=groups, date=date)
    resolved = replace(resolved, cost_filters=cost_filters(match, settings))
    if settings.limits:
        resolved = replace(resolved, multiples=multiple_columns(match, settings.limits))
    if not (settings.summary or settings.report):
        return resolved
    if date:
        return replace(resolved, labels=(date,))
    used = {column for companions in resolved.companions for column in companions.columns}
    used.update(resolved.values)
    used.update(limit.column for limit in resolved.limits.values())
    return replace(resolved, labels=label_columns(match, used | ours))


def _requests(source: Source, asked: Settings, top: TopRows, ours: frozenset[int]) -> Requests:
    """Returns the single comparisons that ranges and patterns stand for, each with its columns."""
    requests = [
        (settings, top.find(settings.columns, len(settings.columns)))
        for settings in comparisons(top, asked, ours)
    ]
    if asked.across and len(requests) == 1:
        requests = [as_a_range(*requests[0])]
    if names := left_over(top, asked, ours):
        source.warnings.append(message("no-column", f"Not compared, for want of a partner: {names}."))
    source.warnings.extend(backwards_warnings(asked, [match for _, match in requests]))
    return requests


def _lay_out(
    source: Source, sheet: Sheet, requests: Requests, earlier: EarlierOutput, meter: Meter
) -> SheetLayout:
    """Scans a sheet, evaluates its comparisons, and returns their layout."""
    _check_distinct(requests)

    def resolve_again(resolved: ResolvedColumns, match: ColumnMatch) -> ResolvedColumns:
        return _resolve(resolved.settings, match, earlier.columns)

    asked = [_resolve(settings, match, earlier.columns) for settings, match in requests]
    observers = earlier.observers(asked)
    regions = RegionFinder(source, sheet, resolve_again, earlier.columns).find(asked, observers)
    unmarked = earlier.unmarked()
    layout = SheetLayout(sheet)
    for settings, _ in requests:
        blocks = {resolved: region for resolved, region in regions.items() if resolved.settings is settings}
        check_filters(blocks)
        plans = {resolved: _plan(resolved, blocks[resolved]) for resolved in _with_data(blocks)}
        if not plans and settings.is_one_of_many:
            cause = f"Passed over, with no data: {' against '.join(settings.columns)}."
            source.warnings.append(message("no-data", cause))
        if plans:
            check_not_empty(list(plans.values()))
        candidates = earlier.candidates([(blocks[block], block.values) for block in blocks], settings.lag)
        for resolved, own in zip(blocks, candidates, strict=True):
            if plan := plans.get(resolved):
                evaluation = evaluate_all(plan, meter.advance)
                layout.add(evaluation, own, unmarked._replace(by_rule=partial(_by_another_rule, plan)))
    return layout


def _resolve(settings: Settings, match: ColumnMatch, ours: frozenset[int]) -> ResolvedColumns:
    """Returns all the columns that a comparison reads in one table."""
    values = match.values
    companions = companions_of(match, values, settings, range(len(values)))
    if settings.lag:  # down a column, that one serves both sides
        values = (*values, *values)
        companions = [*companions, *companions]
    resolved = ResolvedColumns(settings, match, values, companions, filters(match, settings))
    return with_other_columns(resolved.with_spike(), ours)


def _plan(resolved: ResolvedColumns, region: Region) -> ComparisonPlan:
    style = decimal_style(region, resolved.values, resolved.settings.decimal)
    operands = [Operand(region.name(column), region, column, style) for column in resolved.values]
    lag = Lag.parse(resolved.settings.lag or "")
    if not lag:
        return ComparisonPlan.of(resolved, region, operands)
    operands[0] = replace(operands[0], label="previous" if lag == (1, "") else f"{lag} before")
    return ComparisonPlan.of(resolved, region, operands, earlier_rows(resolved, region))


def _by_another_rule(plan: ComparisonPlan, rule: str) -> Evaluation | None:
    """Returns what a comparison comes to by the rule in a verdict's header, or None if that is unusable."""
    options = rule_options(rule)
    if not options:
        return None
    unset = {**dict.fromkeys(LIMITS), "limits": None, "limit_on": None, "fail_on": "both"}
    changes: dict[str, Any] = unset | options | {"summary": False, "report": None}
    if "limit_on" in options and options["limit_on"] not in plan.settings.known_measures:
        return None
    try:
        settings = replace(plan.settings, **changes)
        check_rule(settings)
        resolved = _resolve(settings, plan.resolved.match, frozenset())
        plan.target.scan.require(resolved.columns)
        return evaluate_all(_plan(resolved, plan.target), lambda size: None)
    except WorkbookError:  # it names a column or a cell that is gone, or needs another option
        return None


def _check_distinct(requests: Requests) -> None:
    """Refuses a comparison that is asked for twice, or that has one column twice."""
    asked = [(match.columns, match.top.area, settings.where, settings.lag) for settings, match in requests]
    if len(set(asked)) < len(asked):
        raise refusal("bad-recipe", "one pair of columns is asked for twice.", "List it once.")
    for settings, match in requests:
        twice = next((column for column in match.columns if match.columns.count(column) > 1), None)
        if twice and settings.among:
            raise bad_option("among", f"has column {letters(twice)} twice.", "Give each once.")
        if twice:
            raise bad_option("a b", f"are both column {letters(twice)}.", "Give two different columns.")


def _with_data(blocks: _Blocks) -> list[ResolvedColumns]:
    """Returns the blocks that have data, and refuses a comparison that was meant but has none in any.

    Among all sheets or many pairs, one without data is passed over.
    """
    first = next(iter(blocks))
    may_lack_data = first.settings.all_sheets or first.settings.is_one_of_many
    with_data: list[ResolvedColumns] = []
    for resolved, region in reversed(list(blocks.items())):
        if resolved is first and not (with_data or may_lack_data):
            check_quantities(region, resolved.values)
            with_data.append(resolved)
        elif _has_data(resolved, region):
            with_data.append(resolved)
    return with_data[::-1]


def _has_data(resolved: ResolvedColumns, region: Region) -> bool:
    """Returns whether a block has data. Letters on all sheets are a guess, and need numbers in each."""
    settings = resolved.settings
    by_letter = {letter_column(spec) for spec in settings.columns}
    if not (settings.all_sheets and by_letter == set(resolved.values)):
        with ignoring("no-data"):
            check_quantities(region, resolved.values)
            return True
        return False
    with ignoring("no-data", "dates"):
        check_quantities(region, resolved.values)
        columns = [region.scan.columns[column].values(0, region.span.stop) for column in resolved.values]
        return all(any(is_quantity(cell) for cell in cells) for cells in columns)
    return False
