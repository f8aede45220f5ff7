"""Scans a sheet, and finds the tables that hold the columns that were asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from pctdiff.errors import Message, located, message, refusal
from pctdiff.regions import header_rows, headers
from pctdiff.regions.blocks import Block, blocks
from pctdiff.regions.keys import key_texts
from pctdiff.regions.region import Extent, Region, RowKind
from pctdiff.regions.resolved import Filter, ResolvedColumns
from pctdiff.regions.rows import Classifier
from pctdiff.regions.scan import Observer, SheetScan
from pctdiff.regions.table_survey import open_columns
from pctdiff.regions.top_rows import ColumnMatch, TopRows, listed
from pctdiff.regions.total_rows import TotalRows
from pctdiff.sources.source import Source
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx.model import DateSerial, Sheet, Value
from pctdiff.xlsx.references import Area

if TYPE_CHECKING:
    from pctdiff.sources.fields import Fields

# Gives what a comparison needs of a table in which its columns were found.
Resolve: TypeAlias = Callable[[ResolvedColumns, ColumnMatch], ResolvedColumns]

_FEWEST_NUMBERS = 3  # among dates, fewer than this are strays
_ROWS_OF_EVIDENCE = 5  # under the first values, which help to tell the header


class _Table(NamedTuple):
    """A table is a block with the positions of its rows, and the comparisons whose columns it has."""

    block: Block
    span: range
    comparisons: Sequence[ResolvedColumns]


class RegionFinder:
    """Finds the regions of one sheet."""

    def __init__(self, source: Source, sheet: Sheet, resolve: Resolve, ours: frozenset[int]) -> None:
        """`ours` are the columns of earlier runs, which are no part of the data."""
        self._source = source
        self._sheet = sheet
        self._resolve = resolve
        self._ours = ours

    def find(
        self, wanted: Sequence[ResolvedColumns], observers: Sequence[Observer] = (), whole: bool = False
    ) -> dict[ResolvedColumns, Region]:
        """Returns each comparison with its region, once for each block that has its columns.

        With `whole`, all the columns that hold something are scanned, and they are one table. Its
        totals then stay totals, since its rows are yet to be paired or added up.
        """
        if self._source.fields:
            _convert(self._source.fields, wanted)
        groups = [wanted] if whole else _by_table(wanted)
        finders = [TotalRows(_value_columns(group), self._ours) for group in groups]
        columns = _scanned_columns(wanted) | (open_columns(wanted[0].match) - self._ours)
        scan = SheetScan(self._source.book, self._sheet, columns, [*observers, *finders], whole)
        regions: dict[ResolvedColumns, Region] = {}
        for group, totals in zip(groups, finders, strict=True):
            regions |= self._regions(scan, group, totals)
        return regions if whole else _with_totals_judged(regions)

    def _regions(
        self, scan: SheetScan, comparisons: Sequence[ResolvedColumns], totals: TotalRows
    ) -> dict[ResolvedColumns, Region]:
        """Returns the regions of comparisons that start under one header."""
        tables = self._stacked_tables(scan, comparisons)
        compared = [table for table in tables if table.comparisons]
        in_all_blocks = [comparison for table in compared for comparison in table.comparisons]
        for_totals = totals.columns_to_scan(scan, comparisons[0], tables[0].span)
        scan.require(_scanned_columns(in_all_blocks) | for_totals)

        values = _value_columns(comparisons)
        extent = Extent(
            filled=scan.filled.counts(tables[0].block.start, tables[-1].span.stop),
            asked=[*values, *comparisons[0].keys],
            ours=self._ours.difference(values),
            area=tables[0].block.top.area,
        )
        classifiers = [
            Classifier(scan, _value_columns(own), block.header, block.top.rows, extent.data_columns, span)
            for block, span, own in compared
        ]
        scan.fetch(position for classifier in classifiers for position in classifier.rows_to_read)

        warnings = [_left_out(scan, table.span) for table in tables if not table.comparisons]
        regions: dict[ResolvedColumns, Region] = {}
        for (block, span, own), classifier in zip(compared, classifiers, strict=True):
            kinds = classifier.classify()
            region = Region(self._source, scan, block.top.rows, block.header, span, kinds, extent, warnings)
            columns = _value_columns(own)
            style = partial(decimal_style, region, columns, own[0].settings.decimal)
            region = totals.marked_in(region, own[0], columns, cache(style))
            region = _with_filters(region, own[0].filters)
            regions |= dict.fromkeys(own, region)
            warnings = []  # the first region gives them
        return regions

    def _stacked_tables(self, scan: SheetScan, comparisons: Sequence[ResolvedColumns]) -> list[_Table]:
        """Returns the table in which the columns were found, and those under it."""
        top = comparisons[0].match.top
        header = _header(scan, comparisons)
        matches = [comparison.match for comparison in comparisons]
        first = Block(scan.position(header or top.area.top), header, top, matches)
        stop = scan.position(top.area.bottom + 1)
        stacked = blocks(scan, first, stop, self._ours.difference(_value_columns(comparisons)))
        ends = [*(block.start for block in stacked[1:]), stop]

        tables = []
        for block, end in zip(stacked, ends, strict=True):
            start = scan.position(block.header) if block.header else block.start
            own = comparisons if block is first else self._resolved_in(block, comparisons)
            tables.append(_Table(block, range(start, end), own))
        return tables

    def _resolved_in(self, block: Block, comparisons: Sequence[ResolvedColumns]) -> list[ResolvedColumns]:
        """Returns the comparisons whose columns a later block has, with their places there."""
        matches = zip(comparisons, block.matches, strict=True)
        with located(f"the table under row {block.header}"):
            return [self._resolve(comparison, match) for comparison, match in matches if match]


def decimal_style(region: Region, columns: Sequence[int], decimal: str | None) -> DecimalStyle:
    """Returns the decimal mark of some columns' texts."""
    # In a text file it was settled when the fields became numbers, and those are text no longer.
    fields = region.source.fields
    settled = fields.decimal_styles.get(columns[0]) if fields else None
    return DecimalStyle(region.texts(columns), decimal, settled=settled.mark if settled else None)


def check_quantities(region: Region, columns: Sequence[int]) -> None:
    """Refuses columns that hold no data, or dates."""
    if not _has_data(region, columns) and RowKind.WAITING not in region.kinds:
        titles = list(dict.fromkeys(region.title(column) for column in columns))
        verb = "holds" if len(titles) == 1 else "hold"
        cause = f"{' and '.join(titles)} {verb} no data."
        raise refusal("no-data", cause, "`pctdiff inspect` lists the columns that do.")
    for column in columns:
        if _holds_dates(region, column):
            cause = f"{region.title(column)} holds dates, and a percentage of a date means nothing."
            way_out = "Pick a column of quantities, or give this one a number format if it holds them."
            raise refusal("dates", cause, way_out)


def check_filters(regions: dict[ResolvedColumns, Region]) -> None:
    """Refuses a filter that leaves no row: it is most likely mistyped, and must not read as all clear."""
    comparison, first = next(iter(regions.items()))
    if not comparison.filters or any(RowKind.DATA in region.kinds for region in regions.values()):
        return
    if not any(RowKind.FILTERED in region.kinds for region in regions.values()):
        return  # there are no rows at all, which is told later
    positions = first.positions(RowKind.FILTERED)
    columns = [first.scan.columns[where.column] for where in comparison.filters]
    held = list(
        dict.fromkeys(headers.label(series[position]) for series in columns for position in positions)
    )
    cause = f"no row is left by {' and '.join(comparison.settings.where)}. The rows have {listed(held)}."
    raise refusal("no-rows", cause, "Check --where.")


def _has_data(region: Region, columns: Sequence[int]) -> bool:
    return any(
        kind < RowKind.IGNORED and not region.scan.filled[position].isdisjoint(columns)
        for position, kind in zip(region.span, region.kinds, strict=True)
    )


def _holds_dates(region: Region, column: int) -> bool:
    """Returns whether a column has dates, and hardly a quantity."""
    start = region.span.start + 1 if region.header else region.span.start
    stop = region.span.stop
    series = region.scan.columns[column]
    dates = sum(type(cell) is DateSerial for _, cell in series.odd_cells(start, stop))
    if not dates:
        return False
    others = sum(not headers.is_quantity(cell) for _, cell in series.odd_cells(start, stop))
    return stop - start - others < min(dates, _FEWEST_NUMBERS)


def _value_columns(comparisons: Sequence[ResolvedColumns]) -> list[int]:
    return list(dict.fromkeys(column for comparison in comparisons for column in comparison.values))


def _scanned_columns(comparisons: Sequence[ResolvedColumns]) -> set[int]:
    return {column for comparison in comparisons for column in comparison.columns}


def _convert(fields: Fields, comparisons: Sequence[ResolvedColumns]) -> None:
    """Has a text file's fields become numbers and dates, now that it is known what each column is for."""
    limit_columns = {limit.column for comparison in comparisons for limit in comparison.limits.values()}
    fields.start_below(comparisons[0].match.likely_header)
    fields.survey(
        compared=limit_columns.union(_value_columns(comparisons)),
        keys={column for comparison in comparisons for column in comparison.keys},
        # A filter names its values as the file has them.
        filtered={where.column for comparison in comparisons for where in comparison.filters},
        periods={comparison.date for comparison in comparisons if comparison.date},
    )
    for comparison in comparisons:
        style = fields.compare(comparison.values, comparison.settings.decimal)
        for limit in comparison.limits.values():
            fields.compare([limit.column], None, style)
    fields.convert()


def _by_table(comparisons: Sequence[ResolvedColumns]) -> list[Sequence[ResolvedColumns]]:
    """Groups comparisons that have one header row, with no gap in it between them, and the same rows."""
    groups: dict[object, list[ResolvedColumns]] = {}
    for comparison in comparisons:
        header = comparison.match.likely_header
        labels = comparison.match.top.labels(header)
        left_edge = min(comparison.values)
        while left_edge - 1 in labels:
            left_edge -= 1
        table = (header, left_edge, comparison.settings.where, comparison.settings.range)
        groups.setdefault(table, []).append(comparison)
    return list(groups.values())


def _left_out(scan: SheetScan, span: range) -> Message:
    first = scan.row_numbers[span.start]
    last = max(scan.row_numbers[position] for position in span if scan.filled[position])
    cause = f"Rows {first} to {last} are another table, without these columns, and were not compared."
    return message("other-header", cause, "To compare it, name its columns in another run.")


def _header(scan: SheetScan, comparisons: Sequence[ResolvedColumns]) -> int | None:
    """Returns the header's last row: as given, where the names were found, or above the first values."""
    given = comparisons[0].settings.header_row
    if given:
        if not scan.has_row(given):
            cause = f"row {given} is empty, so it cannot be the header."
            raise refusal("header-row", cause, "Check --header-row.")
        return given

    match = comparisons[0].match
    top = match.top
    columns = _value_columns(comparisons)
    header = match.header
    first_values = None
    if not header:
        first_values = _first_values(scan, columns, top.area)
        if first_values is None:
            return top.header
        _read_down_to(scan, top, first_values)
        header = header_rows.header_above(top.rows, columns, first_values, scan.sheet.tables)
    if not header:
        return None

    if not headers.table_at(scan.sheet.tables, header, columns):
        last = header_rows.last_header_row(top.rows, header, columns, scan.merged_near(header))
        header = min(last, first_values - 1) if first_values and first_values > header else last
    if header < top.area.top or not scan.has_row(header):
        return max((number for number in top.rows if number < header), default=None)
    return header


def _read_down_to(scan: SheetScan, top: TopRows, number: int) -> None:
    """Adds the rows around the first values to the top rows, if they lie further down."""
    if number + _ROWS_OF_EVIDENCE > max(top.rows) and len(top.rows) >= headers.TOP_ROWS:
        start = scan.position(max(number - headers.ROWS_ABOVE_HEADER, top.area.top))
        near = range(start, scan.position(number + headers.ROWS_BELOW_HEADER))
        scan.fetch(near)
        top.rows.update(scan.filled_rows(near))


def _first_values(scan: SheetScan, columns: Sequence[int], area: Area) -> int | None:
    """Returns the number of the first row that has all the values, or failing that one of them."""
    series = [scan.columns[column] for column in columns]

    def filled_rows() -> Iterator[tuple[int, list[Value]]]:
        for position in range(scan.position(area.top), scan.position(area.bottom + 1)):
            if not scan.filled[position].isdisjoint(columns):
                yield scan.row_numbers[position], [column[position] for column in series]

    if scan.sheet.tables:
        # An Excel table's header is always text, also where it reads as a number.
        numeric = (number for number, cells in filled_rows() if all(type(cell) is float for cell in cells))
        first_numeric = next(numeric, None)
        if first_numeric and headers.table_at(scan.sheet.tables, first_numeric, columns):
            return first_numeric
    complete = (number for number, cells in filled_rows() if all(map(headers.is_quantity, cells)))
    partial = (number for number, cells in filled_rows() if any(map(headers.is_quantity, cells)))
    return next(complete, None) or next(partial, None)


def _with_totals_judged(regions: dict[ResolvedColumns, Region]) -> dict[ResolvedColumns, Region]:
    """Returns the regions, with totals as data where that was asked for. A total is no step of a series."""
    judged = cache(Region.with_totals_judged)  # comparisons that share a region go on sharing one
    return {
        comparison: judged(region) if _judges_totals(comparison) else region
        for comparison, region in regions.items()
    }


def _judges_totals(comparison: ResolvedColumns) -> bool:
    return comparison.settings.totals == "judge" and not comparison.settings.lag


def _with_filters(region: Region, filters: Sequence[Filter]) -> Region:
    """Returns the region without the rows that fail a filter. Only data rows count as filtered."""
    kinds = bytearray(region.kinds)
    for where in filters:
        texts = key_texts(region.source.book, region.scan.columns[where.column], region.span)
        for offset in where.leaves_out(texts):
            is_data = region.kinds[offset] == RowKind.DATA
            kinds[offset] = RowKind.FILTERED if is_data else RowKind.IGNORED
    return replace(region, kinds=bytes(kinds))
