"""Annotates a book: a file, a text file's table, or a live worksheet's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pctdiff.comparing.earlier_rows import earlier_rows
from pctdiff.comparing.evaluation import evaluate_all
from pctdiff.comparing.lookup import key_columns
from pctdiff.comparing.operands import Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import bad_option, ignoring, located, message, refusal
from pctdiff.jobs.finishing import Finished, finish
from pctdiff.jobs.limit_tables import with_limit_sheets, with_tables
from pctdiff.jobs.progress import Meter
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.ownership import markers, own_sheets
from pctdiff.output.ownership.candidates import Watch, places
from pctdiff.regions.choices import comparisons, left_over
from pctdiff.regions.find import RegionFinder, check_filters, check_quantities, decimal_style
from pctdiff.regions.headers import is_quantity
from pctdiff.regions.labels import label_columns
from pctdiff.regions.region import Region
from pctdiff.regions.resolved import ResolvedColumns, beside, filters, limit_columns
from pctdiff.regions.sheets import Requests, Sheets, place
from pctdiff.regions.top_rows import ColumnMatch, TopRows, letter_column
from pctdiff.sources.source import Source
from pctdiff.values.dates import Lag
from pctdiff.xlsx.model import Sheet
from pctdiff.xlsx.references import letters


def annotate_book(source: Source, pairs: Comparisons, meter: Meter) -> Finished:
    """Everything is checked and worked out before the book is changed."""
    book = source.book
    pairs = with_limit_sheets(book, with_tables(source, pairs, is_in_result=True))
    book.on_read = meter.advance
    of_limits = {pair.limits.sheet for pair in pairs if pair.limits}
    sheets = Sheets(source, [sheet for sheet in own_sheets.data_sheets(book) if sheet.name not in of_limits])
    targets: dict[Sheet, Requests] = {}
    for pair in pairs:
        for sheet, requests in sheets.find(pair.columns, pair, partial(_requests, source, pair)).items():
            targets.setdefault(sheet, []).extend(requests)
    meter.expect(sum(sheet.size for sheet in targets) * (1 if pairs[0].dry_run else 2))
    layouts = []
    for sheet, requests in targets.items():
        with located(place(source, sheet)):
            layouts.append(_lay_out(source, sheet, requests, meter))
    if not (layouts := [layout for layout in layouts if layout.annotations]):
        raise refusal("no-data", "no sheet has data in these columns.", "`pctdiff inspect` lists them.")
    return finish(book, layouts, source.warnings)


def _requests(source: Source, asked: Settings, sheet: Sheet, top: TopRows) -> Requests:
    ours = Watch(places(markers.read(source.book, sheet), top.rows)).ours
    found = [(x, top.find(x.columns, len(x.columns))) for x in comparisons(top, asked, ours)]
    if names := left_over(top, asked, ours):
        source.warnings.append(message("no-column", f"Not compared, for want of a partner: {names}."))
    return found


def with_other_columns(one: ResolvedColumns, ours: frozenset[int] = frozenset()) -> ResolvedColumns:
    """Those of its limits, and those that name a row to a reader."""
    settings, found = one.settings, one.found
    keys = tuple(key_columns(settings.limits, found).values()) if settings.limits else ()
    groups = tuple(found.top.column(name, found.header) for name in settings.group)
    date = found.top.column(settings.date, found.header) if settings.date else None
    one = replace(one, limits=limit_columns(found, settings), keys=keys, groups=groups, date=date)
    if not (settings.summary or settings.report):
        return one
    used = {column for x in one.companions for column in x.columns} | {x.column for x in one.limits.values()}
    return replace(one, labels=(date,) if date else label_columns(found, used | ours))


def _lay_out(source: Source, sheet: Sheet, requests: Requests, meter: Meter) -> SheetLayout:
    _check_distinct(requests)
    watch = Watch(places(markers.read(source.book, sheet), requests[0][1].top.rows))
    lags = {key: x.options.get("lag") for key, x in markers.stored_settings(source.book, sheet).items()}

    def resolve(settings: Settings, found: ColumnMatch) -> ResolvedColumns:
        around = beside(found, found.values, settings, range(len(found.values)))
        both = 2 if settings.lag else 1  # down a column, it serves both sides
        one = ResolvedColumns(settings, found, found.values * both, around * both, filters(found, settings))
        return with_other_columns(one, watch.ours)

    asked = [resolve(*request) for request in requests]
    finder = RegionFinder(source, sheet, lambda one, found: resolve(one.settings, found), watch.ours)
    regions = finder.find(asked, list(watch.columns.values()))
    layout = SheetLayout(sheet)
    for settings, _ in requests:
        blocks = {one: region for one, region in regions.items() if one.settings is settings}
        check_filters(blocks)
        others = {key for key, lag in lags.items() if lag != settings.lag}
        candidates = watch.candidates([(region, one.values) for one, region in blocks.items()], others)
        with_data = set(_with_data(blocks))
        if not with_data and settings.is_one_of_many:
            source.warnings.append(
                message("no-data", f"Passed over, with no data: {' against '.join(settings.columns)}.")
            )
        for (one, region), own in zip(blocks.items(), candidates, strict=True):
            if one in with_data:
                layout.add(evaluate_all(_plan(one, region), meter.advance), own)
    return layout


def _plan(one: ResolvedColumns, region: Region) -> ComparisonPlan:
    style = decimal_style(region, one.values, one.settings.decimal)
    operands = [Operand(region.name(column), region, column, style) for column in one.values]
    if not (lag := Lag.parse(one.settings.lag or "")):
        return ComparisonPlan.of(one, region, operands)
    partners = earlier_rows(one, region)
    label = "previous" if lag == (1, "") else f"{lag} before"
    operands[0] = replace(operands[0], label=label)
    return ComparisonPlan.of(one, region, operands, partners)


def _check_distinct(requests: Requests) -> None:
    asked = [(found.columns, found.top.area, settings.where, settings.lag) for settings, found in requests]
    if len(set(asked)) < len(asked):
        raise refusal("bad-recipe", "one pair of columns is asked for twice.", "List it once.")
    for settings, found in requests:
        if same := next((column for column in found.columns if found.columns.count(column) > 1), None):
            if settings.among:
                raise bad_option("among", f"has column {letters(same)} twice.", "Give each once.")
            raise bad_option("a b", f"are both column {letters(same)}.", "Give two different columns.")


def _with_data(blocks: dict[ResolvedColumns, Region]) -> Sequence[ResolvedColumns]:
    """Among all sheets or several blocks, one without data is passed over. One that was meant is refused."""
    found: list[ResolvedColumns] = []
    for index, (one, region) in enumerate(reversed(blocks.items()), 1):
        every, columns = one.settings.all_sheets, (region.scan.columns[column] for column in one.values)
        is_guess = every and set(map(letter_column, one.settings.columns)) == set(one.values)
        may_be_empty = every or one.settings.is_one_of_many or bool(found) or index < len(blocks)
        with ignoring("no-data" if may_be_empty else "", "dates" if is_guess else ""):
            check_quantities(region, one.values)
            if not is_guess or all(any(map(is_quantity, x.values(0, region.span.stop))) for x in columns):
                found.append(one)
    return found
