"""Reads the tables that `match` was given, and pairs their rows."""

from collections.abc import Sequence
from dataclasses import replace

from pctdiff.comparing.readings import NO_RESULT, CellReader
from pctdiff.errors import ignoring, located, refusal
from pctdiff.matching import pairing
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import Keys, Pairing
from pctdiff.matching.sums import Addend, added_up
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.ownership import markers
from pctdiff.output.ownership.own_sheets import data_sheets
from pctdiff.regions.choices import named
from pctdiff.regions.find import RegionFinder, check_filters, check_quantities, decimal_style
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import Filter, ResolvedColumns, beside, filters
from pctdiff.regions.sheets import Requests, Sheets, place
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import UNCACHED, DateSerial, Sheet

_NOT_ADDED = "its key stands more than once, with values that cannot be added up"


def read_table(
    source: Source, specs: Sequence[str], values: Comparisons, file: int, may_lack_filters: bool
) -> MatchedTable:
    """`specs` name its keys, its roles, and a column or a range for each of `values`."""
    run, book, first_value = values[0], source.book, len(specs) - len(values)

    def look(sheet: Sheet, top: TopRows) -> Requests:
        ours = {marker.column for marker in markers.read(book, sheet)}
        ranges = zip(values, (named(top, spec, ours).values() for spec in specs[first_value:]), strict=True)
        each = [(settings, name) for settings, names in ranges for name in names]
        found = top.find([*specs[:first_value], *(name for _, name in each)], len(each))
        return [(settings, found) for settings, _ in each]

    own = replace(run, sheet=run.sheet[file : file + 1] or run.sheet[:1], all_sheets=False)
    of_limits = {x.limits for x in values if isinstance(x.limits, str)}
    searched = [sheet for sheet in data_sheets(book) if sheet.name not in of_limits]
    ((sheet, requests),) = Sheets(source, searched).find(specs, own, look).items()
    values, found = [settings for settings, _ in requests], requests[0][1]
    keys, asked = found.columns[:first_value], []
    with located(place(source, sheet)):
        where = _filters(found, run, may_lack_filters)
        for settings, column, around in zip(
            values, found.values, beside(found, found.values, run, [file] * len(values)), strict=True
        ):
            asked.append(ResolvedColumns(settings, found, (column,), [around], where, keys=keys))
        ours = frozenset(marker.column for marker in markers.read(book, sheet))
        regions = RegionFinder(source, sheet, _refuse_block, ours).find(asked, whole=True)
        check_filters(regions)
        check_quantities(region := regions[asked[0]], found.values)
    _keep_only_values(region, found.values)
    companions = [one.companions[0] for one in asked]
    return MatchedTable(
        region, keys[: len(run.key)], keys[len(run.key) :], found.values, values, companions, bool(where)
    )


def pair_rows(tables: Sequence[MatchedTable], values: Comparisons, types: Sequence[str]) -> Pairing:
    run, in_order = values[0], values[0].repeats == "order"
    keys = [_summed(table, own, values) for table, own in zip(tables, _picked(tables), strict=True)]
    if types:
        found = pairing.by_type(keys[0], types, in_order)
    elif run.id:  # --where picks duplicates, and a parent may be any row
        rows = {**_summed(tables[0], tables[0].keys_of(RowKind.FILTERED), values), **keys[0]}
        found = pairing.by_parent(
            pairing.with_parents(rows, run.suffix) if run.suffix else rows, keys[0], in_order
        )
    else:
        found = pairing.by_key(keys, in_order)
    if run.repeats == "sum":
        left = [x._replace(reason=_NOT_ADDED) if x.reason == pairing.SEVERAL else x for x in found.unmatched]
        return Pairing(found.pairs, left)
    return found


def _picked(tables: Sequence[MatchedTable]) -> list[Keys]:
    """A file that lacks the column of --where follows the others."""
    keys: list[Keys] = [table.keys_of(RowKind.DATA, RowKind.TOTAL) for table in tables]
    leading = [(table, own) for table, own in zip(tables, keys, strict=True) if table.is_filtered]
    unwanted = {key for table, _ in leading for key in table.keys_of(RowKind.FILTERED).values()}
    unwanted.difference_update(*(own.values() for _, own in leading))
    if not unwanted:
        return keys
    return [{position: key for position, key in own.items() if key not in unwanted} for own in keys]


def _summed(table: MatchedTable, keys: Keys, values: Comparisons) -> Keys:
    if values[0].repeats != "sum":
        return keys
    kept = [*table.keys, *table.roles, *(x.unit for x in table.companions if x.unit)]
    left, sizes = added_up(table.region, keys, _addends(table, values), kept)
    table.added.update(sizes)
    return left


def _addends(table: MatchedTable, values: Comparisons) -> list[Addend]:
    found = []
    for settings, column, around in zip(values, table.values, table.companions, strict=True):
        reader = CellReader(decimal_style(table.region, [column], settings.decimal), settings.nondetect)
        found.append(Addend(table.region, column, around, reader, settings.missing != "review"))
    return found


def _filters(found: ColumnMatch, run: Settings, may_lack: bool) -> list[Filter]:
    with ignoring("no-column" if may_lack else ""):
        return filters(found, run)
    return []


def _refuse_block(one: ResolvedColumns, found: ColumnMatch) -> ResolvedColumns:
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
