"""Reads the tables that `match` was given."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pctdiff.comparing.readings import NO_RESULT
from pctdiff.errors import WorkbookError, located, refusal
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.ownership import markers
from pctdiff.output.ownership.own_sheets import data_sheets
from pctdiff.regions.choices import named
from pctdiff.regions.find import RegionFinder, check_filters, check_quantities
from pctdiff.regions.region import Region
from pctdiff.regions.resolved import Filter, ResolvedColumns, companions_of, filters
from pctdiff.regions.sheets import Requests, Sheets, place
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import UNCACHED, DateSerial, Sheet


def read_table(
    source: Source, specs: Sequence[str], values: Comparisons, file: int, required_filters: Collection[str]
) -> MatchedTable:
    """Returns a file's table. `specs` name its keys, its roles, and the columns of each of `values`.

    The file may lack the column of any filter but the `required_filters`.
    """
    if header_rows := values[0].header_rows:
        values = [replace(settings, header_row=header_rows[file]) for settings in values]
    run = values[0]
    sheet, requests = _find_columns(source, specs, values, file)
    values = [settings for settings, _ in requests]
    columns = requests[0][1]
    keys = columns.columns[: -len(values)]
    with located(place(source, sheet)):
        where = _filters(columns, run, required_filters)
        of_sides = [file] * len(values)
        by_top_rows = companions_of(columns, columns.values, run, of_sides)
        asked = [
            ResolvedColumns(settings, columns, (column,), [around], list(where.values()), keys=keys)
            for settings, column, around in zip(values, columns.values, by_top_rows, strict=True)
        ]
        regions = RegionFinder(source, sheet, _refuse_block, _our_columns(source, sheet)).find(
            asked, whole=True
        )
        check_filters(regions)
        region = regions[asked[0]]
        check_quantities(region, columns.values)
        companions = companions_of(columns, columns.values, run, of_sides, region)
    _keep_only_values(region, columns.values)
    own_keys, roles = keys[: len(run.key)], keys[len(run.key) :]
    return MatchedTable(region, own_keys, roles, columns.values, values, companions, where)


def _find_columns(
    source: Source, specs: Sequence[str], values: Comparisons, file: int
) -> tuple[Sheet, Requests]:
    """Returns the sheet that has the columns, and a request for each column of values."""
    key_specs, value_specs = specs[: -len(values)], specs[-len(values) :]

    def look(sheet: Sheet, top: TopRows) -> Requests:
        ours = _our_columns(source, sheet)
        each = [
            (settings, name)
            for settings, spec in zip(values, value_specs, strict=True)
            for name in named(top, spec, ours).values()
        ]
        columns = top.find([*key_specs, *(name for _, name in each)], len(each))
        return [(settings, columns) for settings, _ in each]

    run = values[0]
    for_this_file = replace(run, sheet=run.sheet[file : file + 1] or run.sheet[:1], all_sheets=False)
    of_limits = {settings.limits for settings in values if isinstance(settings.limits, str)}
    searched = [sheet for sheet in data_sheets(source.book) if sheet.name not in of_limits]
    ((sheet, requests),) = Sheets(source, searched).find(specs, for_this_file, look).items()
    return sheet, requests


def _our_columns(source: Source, sheet: Sheet) -> frozenset[int]:
    return frozenset(marker.column for marker in markers.read(source.book, sheet))


def _filters(columns: ColumnMatch, run: Settings, required: Collection[str]) -> dict[str, Filter]:
    """Returns the filters whose columns the file has, by how they were typed."""
    present = {}
    for spec in run.where:
        try:
            (present[spec],) = filters(columns, replace(run, where=(spec,)))
        except WorkbookError as error:
            if spec in required or error.message.code != "no-column":
                raise
    return present


def _refuse_block(first: ResolvedColumns, block: ColumnMatch) -> ResolvedColumns:
    raise refusal("other-header", "match takes one table from a sheet.", "Give its area with --range.")


def _keep_only_values(region: Region, values: Sequence[int]) -> None:
    """Makes the scanned cells those of a new workbook, which takes no formulas and counts dates from 1900."""
    counts_from_1904 = region.scan.sheet.counts_from_1904
    for column, series in region.scan.columns.items():
        cells = series.non_numeric_values
        if not counts_from_1904 and UNCACHED not in cells:
            continue
        for index, value in enumerate(cells):
            if value is UNCACHED:
                cells[index] = NO_RESULT if column in values else None
            elif isinstance(value, DateSerial):
                cells[index] = value.from_1900(counts_from_1904)
