"""Marks a table's totals: those that a formula or a word shows, and those that only their arithmetic does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.regions.scan import SheetScan
from pctdiff.regions.statements import label_columns, may_be_statement, totals_by_arithmetic
from pctdiff.regions.totals import TotalLabels, find_totals
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.quantities import Quantity, parse
from pctdiff.xlsx.model import ColumnCells, RowBatch, Value

_PRESETS_OF_A_LAB = ("duplicates", "recovery")


class TotalRows:
    """Watches the scan for labels, and then finds the totals in each table of some columns."""

    def __init__(self, columns: Sequence[int], ignored: frozenset[int]) -> None:
        """`columns` are the compared ones. Neither they nor the `ignored` hold labels."""
        self._with_the_word = TotalLabels(columns, ignored)
        self._columns = columns
        self._ignored = ignored

    def observe(self, batch: RowBatch, start: int, columns: Mapping[int, ColumnCells]) -> None:
        """Notes the labels in one batch of rows, whose first has the position `start`."""
        self._with_the_word.observe(batch, start, columns)

    def columns_to_scan(self, scan: SheetScan, comparison: ResolvedColumns, first_table: range) -> set[int]:
        """Returns the further columns that `marked_in` will read, going by the first of the tables."""
        columns = self._with_the_word.columns_to_scan(scan)
        if _may_add_up(comparison, first_table):
            return columns.union(self._label_columns(scan))
        return columns

    def marked_in(
        self,
        region: Region,
        comparison: ResolvedColumns,
        columns: Sequence[int],
        style: Callable[[], DecimalStyle],
    ) -> Region:
        """Returns the region with its totals marked, and without the headings that they name."""
        start = region.span.start

        def numbers_at(position: int) -> list[float] | None:
            if region.kinds[position - start] != RowKind.DATA:
                return None
            return [amount_in(region.scan.columns[column][position], style) for column in columns]

        totals, headings = find_totals(region.scan, self._with_the_word, region.span, columns, numbers_at)
        if _may_add_up(comparison, region.span):
            totals = totals_by_arithmetic(self._label_cells(region), region.body, totals, numbers_at)
        kinds = bytearray(region.kinds)
        for position in totals | headings:
            if kinds[position - start] == RowKind.DATA:
                kinds[position - start] = RowKind.TOTAL if position in totals else RowKind.IGNORED
        return replace(region, kinds=bytes(kinds))

    def _label_columns(self, scan: SheetScan) -> list[int]:
        return label_columns(scan.used_columns - self._ignored, self._columns)

    def _label_cells(self, region: Region) -> list[list[Value]]:
        columns = self._label_columns(region.scan)
        region.scan.require(columns)
        return [region.scan.columns[column].values(region.body.start, region.body.stop) for column in columns]


def amount_in(cell: Value, style: Callable[[], DecimalStyle]) -> float:
    """Returns a cell's number, or 0 if it has none. The `style` is worked out only for a text."""
    parsed = parse(cell) if isinstance(cell, str) else cell
    number = style().value(parsed) if isinstance(parsed, Quantity) else parsed
    return number if type(number) is float else 0.0


def _may_add_up(comparison: ResolvedColumns, rows: range) -> bool:
    """Returns whether arithmetic alone can show a total among these rows."""
    return may_be_statement(rows) and not _is_a_labs(comparison)


def _is_a_labs(comparison: ResolvedColumns) -> bool:
    """Returns whether the rows are a lab's results, of which one may well be the sum of others."""
    has_qualifiers = any(companions.qualifiers for companions in comparison.companions)
    return has_qualifiers or comparison.settings.preset in _PRESETS_OF_A_LAB
