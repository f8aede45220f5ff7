"""Scans a sheet, and finds the tables that hold the columns that were asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from pctdiff.errors import Message, located, message, refusal
from pctdiff.regions import headers
from pctdiff.regions.blocks import Block, blocks
from pctdiff.regions.keys import key_text, key_texts
from pctdiff.regions.region import Extent, Region, RowKind
from pctdiff.regions.resolved import Filter, ResolvedColumns
from pctdiff.regions.rows import Classifier
from pctdiff.regions.scan import Observer, SheetScan
from pctdiff.regions.top_rows import ColumnMatch, listed
from pctdiff.regions.totals import TotalLabels, totals
from pctdiff.sources.source import Source
from pctdiff.values.quantities import DecimalStyle, Quantity, parse
from pctdiff.xlsx.model import DateSerial, Sheet
from pctdiff.xlsx.references import Area

if TYPE_CHECKING:
    from pctdiff.sources.fields import Fields

# What a comparison needs of a table in which its columns were found.
Resolve: TypeAlias = Callable[[ResolvedColumns, ColumnMatch], ResolvedColumns]

_FEWEST_NUMBERS = 3  # among dates, fewer than this are strays
_ROWS_ABOVE, _ROWS_BELOW = 30, 10  # what is looked at around a header that lies far down


class RegionFinder:
    """`ours` are the columns of earlier runs, which are no part of the data."""

    def __init__(self, source: Source, sheet: Sheet, resolve: Resolve, ours: frozenset[int]) -> None:
        self._source, self._sheet, self._resolve, self._ours = source, sheet, resolve, ours

    def find(
        self, wanted: Sequence[ResolvedColumns], observers: Sequence[Observer] = (), whole: bool = False
    ) -> dict[ResolvedColumns, Region]:
        """A comparison comes back once for each block that has its columns.

        With `whole`, all the columns that hold something are scanned, and they are one table.
        """
        if self._source.fields:
            _convert(self._source.fields, wanted)
        tables: dict[object, list[ResolvedColumns]] = {}
        for one in wanted:
            tables.setdefault(whole or _table_key(one), []).append(one)
        labels = [TotalLabels(_values(group), self._ours) for group in tables.values()]
        columns = {column for one in wanted for column in one.columns}
        scan = SheetScan(self._source.book, self._sheet, columns, [*observers, *labels], whole)
        found: dict[ResolvedColumns, Region] = {}
        for group, total_labels in zip(tables.values(), labels, strict=True):
            found |= self._stacked(scan, group, total_labels)
        return found

    def _stacked(
        self, scan: SheetScan, wanted: Sequence[ResolvedColumns], labels: TotalLabels
    ) -> dict[ResolvedColumns, Region]:
        """The regions of columns that start under one header."""
        top = wanted[0].found.top
        header, stop = _header(scan, wanted), scan.position(top.area.bottom + 1)
        first = Block(scan.position(header or top.area.top), header, top, [one.found for one in wanted])
        found = blocks(scan, first, stop)
        each = [wanted, *(self._in_block(wanted, block) for block in found[1:])]
        scan.require(
            {c for group in each for one in group for c in one.columns} | labels.columns_to_scan(scan)
        )
        ends = [*(block.start for block in found[1:]), stop]
        spans = [
            range(scan.position(x.header) if x.header else x.start, end)
            for x, end in zip(found, ends, strict=True)
        ]
        extent = Extent(
            scan.filled.counts(first.start, stop),
            _values(wanted) + list(wanted[0].keys),
            self._ours.difference(_values(wanted)),
            top.area,
        )
        compared = [
            (block, span, group) for block, span, group in zip(found, spans, each, strict=True) if group
        ]
        classifiers = [
            Classifier(scan, _values(group), x.header, x.top.rows, extent.data_columns, span)
            for x, span, group in compared
        ]
        scan.fetch(position for classifier in classifiers for position in classifier.rows_to_read)
        left_out = [_left_out(scan, span) for span, group in zip(spans, each, strict=True) if not group]
        regions: dict[ResolvedColumns, Region] = {}
        for (block, span, group), classifier in zip(compared, classifiers, strict=True):
            region = Region(
                self._source,
                scan,
                block.top.rows,
                block.header,
                span,
                classifier.classify(),
                extent,
                left_out,
            )
            regions |= dict.fromkeys(group, _with_totals_and_filters(region, group, labels))
            left_out = []
        return regions

    def _in_block(self, wanted: Sequence[ResolvedColumns], block: Block) -> list[ResolvedColumns]:
        with located(f"the table under row {block.header}"):
            return [
                self._resolve(one, match) for one, match in zip(wanted, block.matches, strict=True) if match
            ]


def decimal_style(region: Region, columns: Sequence[int], decimal: str | None) -> DecimalStyle:
    """In a text file it was settled when the fields became numbers, and those are text no longer."""
    settled = region.source.fields and region.source.fields.decimal_styles.get(columns[0])
    return DecimalStyle(region.texts(columns), decimal, settled=settled.mark if settled else None)


def check_quantities(region: Region, columns: Sequence[int]) -> None:
    rows = zip(region.kinds, map(region.scan.filled.__getitem__, region.span), strict=True)
    is_filled = any(kind < RowKind.IGNORED and not shape.isdisjoint(columns) for kind, shape in rows)
    if not is_filled and RowKind.WAITING not in region.kinds:
        titles = list(dict.fromkeys(map(region.title, columns)))
        cause = f"{' and '.join(titles)} hold{'s' if len(titles) == 1 else ''} no data."
        raise refusal("no-data", cause, "`pctdiff inspect` lists the columns that do.")
    first, stop = region.span.start + bool(region.header), region.span.stop
    for column in columns:
        series = region.scan.columns[column]
        dates = sum(type(cell) is DateSerial for _, cell in series.odd_cells(first, stop))
        others = (not headers.is_quantity(cell) for _, cell in series.odd_cells(first, stop))
        if dates and stop - first - sum(others) < min(dates, _FEWEST_NUMBERS):
            cause = f"{region.title(column)} holds dates, and a percentage of a date means nothing."
            way_out = "Pick a column of quantities, or give this one a number format if it holds them."
            raise refusal("dates", cause, way_out)


def check_filters(found: dict[ResolvedColumns, Region]) -> None:
    """A filter that leaves nothing is most likely mistyped, and must not read as all clear."""
    one, region = next(iter(found.items()))
    if one.filters and not any(RowKind.DATA in x.kinds for x in found.values()):
        columns = [region.scan.columns[x.column] for x in one.filters]
        held = dict.fromkeys(headers.label(x[p]) for x in columns for p in region.positions(RowKind.FILTERED))
        cause = f"no row is left by {' and '.join(one.settings.where)}. The rows have {listed([*held])}."
        raise refusal("no-rows", cause, "Check --where.")


def _values(wanted: Sequence[ResolvedColumns]) -> list[int]:
    return list(dict.fromkeys(column for one in wanted for column in one.values))


def _convert(fields: Fields, wanted: Sequence[ResolvedColumns]) -> None:
    fields.start_below(wanted[0].found.header or wanted[0].found.top.header)
    fields.survey(
        compared={c for one in wanted for c in (*one.values, *(x.column for x in one.limits.values()))},
        keys={column for one in wanted for column in one.keys},
        filtered={where.column for one in wanted for where in one.filters},  # named as the file has them
        periods={one.date for one in wanted if one.date},
    )
    for one in wanted:
        style = fields.compare(one.values, one.settings.decimal)
        for limit in one.limits.values():
            fields.compare([limit.column], None, style)
    fields.convert()


def _table_key(one: ResolvedColumns) -> object:
    """Columns are in one table if they have one header row, with no gap in it between them."""
    header, left = one.found.header or one.found.top.header, min(one.values)
    names = one.found.top.labels(header)
    while left - 1 in names:
        left -= 1
    return header, left, one.settings.where, one.settings.range


def _left_out(scan: SheetScan, span: range) -> Message:
    first, last = scan.row_numbers[span.start], max(scan.row_numbers[p] for p in span if scan.filled[p])
    cause = f"Rows {first} to {last} are another table, without these columns, and were not compared."
    return message("other-header", cause, "To compare it, name its columns in another run.")


def _header(scan: SheetScan, wanted: Sequence[ResolvedColumns]) -> int | None:
    """The header's last row."""
    found, given, columns = wanted[0].found, wanted[0].settings.header_row, _values(wanted)
    rows, tables, header, start = found.top.rows, scan.sheet.tables, found.header, None
    if given and not scan.has_row(given):
        raise refusal(
            "header-row", f"row {given} is empty, so it cannot be the header.", "Check --header-row."
        )
    if given:
        return given
    if not header:
        if (start := _first_values(scan, columns, found.top.area)) is None:
            return found.top.header
        if start + 5 > max(rows) and len(rows) >= headers.TOP_ROWS:
            near = range(
                scan.position(max(start - _ROWS_ABOVE, found.top.area.top)),
                scan.position(start + _ROWS_BELOW),
            )
            scan.fetch(near)
            rows.update({scan.row_numbers[p]: scan.row(p) for p in near if scan.filled[p]})
        header = headers.header_above(rows, columns, start, tables)
    if header and not headers.table_at(tables, header, columns):
        last = headers.last_header_row(rows, header, columns, scan.merged_near(header))
        header = min(last, start - 1) if start and start > header else last
    if header and (header < found.top.area.top or not scan.has_row(header)):
        return max((number for number in rows if number < header), default=None)
    return header


def _first_values(scan: SheetScan, columns: Sequence[int], area: Area) -> int | None:
    """The first row with all the values, or failing that with one."""
    series, tables = [scan.columns[column] for column in columns], scan.sheet.tables
    within = range(scan.position(area.top), scan.position(area.bottom + 1))

    def filled() -> Iterator[int]:
        return (position for position in within if not scan.filled[position].isdisjoint(columns))

    plain = (scan.row_numbers[p] for p in filled() if all(type(x[p]) is float for x in series))
    if tables and (number := next(plain, None)) and headers.table_at(tables, number, columns):
        return number
    complete = next((p for p in filled() if all(headers.is_quantity(x[p]) for x in series)), None)
    if complete is None:
        complete = next((p for p in filled() if any(headers.is_quantity(x[p]) for x in series)), None)
    return None if complete is None else scan.row_numbers[complete]


def _with_totals_and_filters(
    region: Region, wanted: Sequence[ResolvedColumns], labels: TotalLabels
) -> Region:
    columns, span, kinds = _values(wanted), region.span, bytearray(region.kinds)
    style = cache(lambda: decimal_style(region, columns, wanted[0].settings.decimal))

    def number(cell: object) -> float:
        found = parse(cell) if isinstance(cell, str) else cell
        value = style().value(found) if isinstance(found, Quantity) else found
        return value if type(value) is float else 0.0

    def numbers(position: int) -> list[float] | None:
        is_data = region.kinds[position - span.start] == RowKind.DATA
        return [number(region.scan.columns[column][position]) for column in columns] if is_data else None

    found = totals(region.scan, labels, span, columns, numbers)
    for kind, positions in zip((RowKind.TOTAL, RowKind.IGNORED), found, strict=True):
        for position in (p for p in positions if kinds[p - span.start] == RowKind.DATA):
            kinds[position - span.start] = kind
    for offset in (offset for one in wanted[0].filters for offset in _unwanted(region, one)):
        if kinds[offset] != RowKind.IGNORED:
            kinds[offset] = (
                RowKind.FILTERED if kinds[offset] in (RowKind.DATA, RowKind.FILTERED) else RowKind.IGNORED
            )
    return replace(region, kinds=bytes(kinds))


def _unwanted(region: Region, where: Filter) -> list[int]:
    listed = {key_text(value) for value in (where.values, *where.values.split(","))}
    texts = key_texts(region.source.book, region.scan.columns[where.column], region.span)
    return [offset for offset, text in enumerate(texts) if (text in listed) == where.is_negated]
