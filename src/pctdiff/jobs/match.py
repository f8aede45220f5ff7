"""The job of `match` pairs the rows of tables, and compares them side by side in a new workbook."""

from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import PurePath

from pctdiff.comparing.evaluation import Evaluation, evaluate_all
from pctdiff.comparing.operands import Indexed, Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import Message, WorkbookError, bad_option, located, message, refusal
from pctdiff.jobs.annotate import with_other_columns
from pctdiff.jobs.cost_checks import cost_warnings
from pctdiff.jobs.finishing import finish
from pctdiff.jobs.idle_options import idle_options
from pctdiff.jobs.limit_tables import with_limit_sheets, with_tables
from pctdiff.jobs.progress import Meter
from pctdiff.matching import pairing
from pctdiff.matching.cost_rows import CostRows
from pctdiff.matching.filtering import with_filters_followed
from pctdiff.matching.matched_table import MatchedTable, Sides
from pctdiff.matching.options import check_pairing, role_columns, side_count
from pctdiff.matching.pair_tables import FOR_REPEATS, pair_rows, with_sums
from pctdiff.matching.pairing import Pairing, Partners, Unmatched
from pctdiff.matching.pairs_sheet import PairsSheet
from pctdiff.matching.reading import read_table
from pctdiff.matching.spiked_side import with_spiked_side
from pctdiff.matching.unmatched import LeftOver, unmatched_sheet, unpaired
from pctdiff.matching.unused import ABOUT_RESULTS, unused_options
from pctdiff.options.settings import Settings, sides
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.reports.digest import FileOutcome, Unpaired
from pctdiff.output.reports.reading import reading_of_input
from pctdiff.regions.find import decimal_style
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.region import Extent, Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns, cost_filters
from pctdiff.regions.scan import SheetScan
from pctdiff.regions.top_rows import WHOLE_SHEET, ColumnMatch, TopRows
from pctdiff.report import FileReport, MatchReport, RowCounts
from pctdiff.sources.source import Source
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx.memory import new_book
from pctdiff.xlsx.workbook import FileBook


class Matching:
    """`values` has the settings of each compared value. They are checked before any file is opened."""

    def __init__(self, values: Sequence[Settings], files: int) -> None:
        check_pairing(values, files)
        self._values = values
        self._run = run = values[0]
        self._files = files
        self._roles = role_columns(run)
        self._sides = side_count(run, files)

    def specs(self, file: int) -> list[str]:
        """Returns the columns wanted of a file: its keys, roles and values."""
        keys = [sides(spec, self._files)[file] for spec in self._run.key]
        values = [sides(settings.value[0], self._files)[file] for settings in self._values]
        return [*keys, *self._roles, *values]

    def run(
        self, sources: list[Source], output: str | None, meter: Meter
    ) -> tuple[FileBook, MatchReport, FileOutcome]:
        tables = with_sums(with_filters_followed(self._tables(sources)), self._run)
        paired, of_pairing = pair_rows(tables, self._run)
        warnings = [*unused_options(self._values, tables), *_warnings_of(tables), *of_pairing]
        pairs, left_over = self._settled(tables, paired, warnings)
        # The first place in a row map is the header's.
        rows = [
            (tables[side % len(tables)], Indexed([0, *(pair[side] for pair in pairs)]))
            for side in range(self._sides)
        ]
        labels = self._labels(sources)
        comparisons = self._comparisons(tables[0])
        costs = CostRows(rows, comparisons)
        warnings += cost_warnings(costs.of_files)
        sheet = PairsSheet(
            rows, labels, [costs.on_pairs(settings) for settings in comparisons], costs.columns
        )
        book = new_book([sheet.sheet, unmatched_sheet(tables, left_over)])
        resolved = _resolved(book, sheet, tables[0], labels)
        book.on_read = meter.advance
        meter.expect(2 * book.sheets[0].size + book.sheets[1].size)
        filtered = sum(len(table.region.positions(RowKind.FILTERED)) for table in tables)
        layout = _laid_out(
            _pairs_region(Source(None, book), resolved, rows), resolved, rows, labels, filtered, meter
        )
        warnings += idle_options(sources[0], [added.plan for added in layout.annotations], ABOUT_RESULTS)
        sheets, digests = finish(book, [layout], warnings, _listed(tables, left_over, sheet, resolved[0]))

        file = FileReport(sources[0].name, output, None, sheets)
        report = MatchReport((file,), len(pairs), len(left_over), sum(row.needs_review for row in left_over))
        read = [reading_of_input(table.region, table.values, table.companions) for table in tables]
        return book, report, FileOutcome(replace(file, input=output or file.input), digests, read)

    def _tables(self, sources: Sequence[Source]) -> list[MatchedTable]:
        tables: list[MatchedTable] = []
        for file, source in enumerate(sources):
            # The last file must have the columns of the filters that no other has.
            unmet = set(self._run.where).difference(*(table.filters for table in tables))
            required = unmet if file + 1 == len(sources) else set()
            with located(source.name):
                tables.append(read_table(source, self.specs(file), self._values, file, required))
        if len({len(table.values) for table in tables}) > 1:
            counts = " and ".join(str(len(table.values)) for table in tables)
            raise bad_option(
                "value", f"stands for {counts} columns of the files.", "Name the columns one by one."
            )
        return tables

    def _comparisons(self, first: MatchedTable) -> list[Settings]:
        """Returns the settings of each column of values. A range gives several, and each needs its own."""
        with located(first.region.source.name):
            values = with_tables(first.region.source, first.settings, is_in_result=False)
        return [replace(settings, is_one_of_many=len(values) > len(self._values)) for settings in values]

    def _settled(
        self, tables: Sequence[MatchedTable], paired: Pairing, warnings: list[Message]
    ) -> tuple[list[Partners], list[LeftOver]]:
        """Returns the pairs, with the zeros of --missing, and the other rows that are no totals."""
        if not paired.pairs:
            raise _nothing_paired(tables, paired)
        pairs = list(paired.pairs)
        left_over = []
        for row in sorted(paired.unmatched):
            file = row.side % len(tables)
            region = tables[file].region
            if region.kinds_in(row.position, row.position + 1)[0] == RowKind.TOTAL:
                number = region.scan.row_numbers[row.position]
                cause = f"Row {number} was taken for a total, and has no partner."
                warnings.append(message("totals", cause).at(region.source.name))
            elif row.reason == pairing.NO_PARTNER and self._run.missing == "zero":
                pairs.append((row.position, None) if row.side == 0 else (None, row.position))
            else:
                left_over.append(LeftOver(file, row.position, row.side, row.reason, self._is_open(row)))
        return _in_order(pairs, self._sides), sorted(left_over)

    def _is_open(self, row: Unmatched) -> bool:
        """Returns whether a row that was left over needs review."""
        is_alone = row.reason in (pairing.NO_PARTNER, pairing.FILTERED_PARTNER)
        return self._run.missing != "skip" or not (is_alone or row.reason.startswith(pairing.OTHER_TYPE))

    def _labels(self, sources: Sequence[Source]) -> list[str]:
        """Returns what each side is called."""
        labels = [PurePath(source.name or "").stem for source in sources]
        if self._run.by:
            labels = ["/".join(dict.fromkeys(names)) for names in zip(*self._run.types, strict=True)]
        elif self._run.id:
            labels = ["parent", "spiked" if self._run.added else "duplicate"]
        if all(labels) and len(set(map(normalise_name, labels))) == len(labels):
            return labels
        if self._sides == 2:
            return ["first", "second"]
        if len(self._run.sheet) == len(set(self._run.sheet)) == self._sides:
            return list(self._run.sheet)
        return [f"file {number + 1}" for number in range(self._sides)]


def _warnings_of(tables: Sequence[MatchedTable]) -> list[Message]:
    """Returns the warnings from reading the files. No file is changed, so none loses its signature."""
    warnings = []
    for table in tables:
        source = table.region.source
        own = (*source.warnings, *table.region.warnings)
        warnings += [warning.at(source.name) for warning in own if warning.code != "signed"]
    return warnings


def _in_order(pairs: Sequence[Partners], sides: int) -> list[Partners]:
    """Returns the pairs in the first table's order, then those that it lacks in the second's, and so on."""
    ordered: list[Partners] = []
    for side in range(sides):
        ordered += sorted((pair for pair in pairs if pair[side] is not None), key=itemgetter(side))
        pairs = [pair for pair in pairs if pair[side] is None]
    return ordered


def _resolved(
    book: FileBook, sheet: PairsSheet, first: MatchedTable, labels: Sequence[str]
) -> list[ResolvedColumns]:
    """Returns the columns of each comparison on the sheet of pairs."""
    top = TopRows.of(book.sheets[0], 1)
    resolved = []
    for index, settings in enumerate(with_limit_sheets(book, sheet.settings)):
        values = sheet.values(index)
        match = ColumnMatch(top, 1, values, value_count=len(values))
        own = with_spiked_side(settings, top, labels[-1])
        comparison = ResolvedColumns(own, match, values, sheet.companions(index)).with_spike()
        ours = sheet.row_lists | {where.column for where in cost_filters(match, own).values()}
        comparison = with_other_columns(comparison, frozenset(ours))
        if settings.summary or settings.report:
            comparison = _with_names_of_pairs(comparison, sheet, first)
        resolved.append(comparison)
    return resolved


def _with_names_of_pairs(
    comparison: ResolvedColumns, sheet: PairsSheet, first: MatchedTable
) -> ResolvedColumns:
    """Returns the comparison with the columns that name a pair: its rows' IDs if it has any, and its keys."""
    keys = tuple(range(1, len(first.keys) + 1))
    labels = tuple(sorted({*keys, *comparison.labels}))
    if comparison.settings.id:
        others = range(len(keys) + 1, min(comparison.match.values))
        ids = [column for column in others if sheet.name(column) == first.names[first.roles[0]]]
        labels = (*ids, *keys)
    return replace(comparison, labels=labels, groups=comparison.groups or keys[:1])


def _listed(
    tables: Sequence[MatchedTable], rows: Sequence[LeftOver], sheet: PairsSheet, first: ResolvedColumns
) -> list[Unpaired]:
    """Returns the rows that were left over, if a summary or a report is to show them."""
    settings = first.settings
    if not (settings.summary or settings.report):
        return []
    grouped_by = [sheet.name(column) for column in first.groups or first.labels[:1]]
    return unpaired(tables, rows, grouped_by, has_order=settings.shape.has_order)


def _pairs_region(source: Source, resolved: Sequence[ResolvedColumns], partners: Sides) -> Region:
    """Returns the region of the pairs. Their rows were classified in their own tables."""
    columns = {column for comparison in resolved for column in comparison.columns}
    scan = SheetScan(source.book, source.book.sheets[0], columns)
    # A pair is a total if all its rows are.
    kinds = bytearray([RowKind.TOTAL]) * len(partners[0][1].positions)
    for table, rows in partners:
        totals = {None, *table.region.positions(RowKind.TOTAL)}
        for index, position in enumerate(rows.positions):
            if position not in totals:
                kinds[index] = RowKind.DATA
    kinds[0] = RowKind.IGNORED
    extent = Extent(scan.filled.counts(0, len(scan.filled)), resolved[-1].values, frozenset(), WHOLE_SHEET)
    region = Region(source, scan, resolved[0].match.top.rows, 1, range(len(kinds)), bytes(kinds), extent)
    return region.with_totals_judged() if resolved[0].settings.totals == "judge" else region


def _laid_out(
    target: Region,
    resolved: Sequence[ResolvedColumns],
    partners: Sides,
    labels: Sequence[str],
    filtered: int,
    meter: Meter,
) -> SheetLayout:
    """Returns the layout of all comparisons. `filtered` rows were left out before the pairing."""
    layout = SheetLayout(target.scan.sheet)
    for index, comparison in enumerate(resolved):
        settings = comparison.settings
        values = comparison.match.values
        names = [target.name(column) for column in values] if settings.shape.has_order else labels
        operands = [
            _operand(name, table, rows, index, settings.decimal)
            for name, (table, rows) in zip(names, partners, strict=True)
        ]
        if settings.added:
            added = comparison.values[1]
            style = decimal_style(target, [added], settings.decimal)
            operands.insert(1, Operand(target.name(added), target, added, style))
        evaluation = evaluate_all(ComparisonPlan.of(comparison, target, operands), meter.advance)
        evaluation = _with_skipped_pairs(evaluation)
        counts = evaluation.statistics.rows + RowCounts(filtered=filtered)
        layout.add(evaluation._replace(statistics=replace(evaluation.statistics, rows=counts)), ())
    return layout


def _with_skipped_pairs(evaluation: Evaluation) -> Evaluation:
    """Returns it with a warning of empty results, as --missing skip is mostly meant for lone rows."""
    skipped = evaluation.statistics.noted.get("skipped")
    if not skipped:
        return evaluation
    plan = evaluation.plan
    cause = f"Pairs not compared, as a result is empty: {skipped.count:,} ({plan.title}, {skipped.rows})."
    warning = message("skipped", cause, "Without --missing, a result beside an empty one is to review.")
    return evaluation._replace(plan=replace(plan, warnings=[*plan.warnings, warning]))


def _operand(label: str, table: MatchedTable, rows: Indexed, index: int, decimal: str | None) -> Operand:
    """Returns one side of a value. Its column decides its decimal mark, and the paired rows its units."""
    style = decimal_style(table.region, [table.values[index]], decimal)
    operand = Operand(label, table.region, table.values[index], style, rows)
    if style.units:
        paired = operand.cells.non_numeric_in(1, len(rows.positions)).values()
        style.units = DecimalStyle(cell for cell in paired if isinstance(cell, str)).units
    return operand


def _nothing_paired(tables: Sequence[MatchedTable], paired: Pairing) -> WorkbookError:
    names = [table.region.source.name or f"file {number}" for number, table in enumerate(tables, 1)]
    example = ""
    if paired.unmatched:
        side, position, reason = paired.unmatched[0]
        file = side % len(tables)
        number = tables[file].region.scan.row_numbers[position]
        example = f" (row {number} of {PurePath(names[file]).name}: {reason})"
    way_out = "Check the keys, or add another --key if one is not enough to tell rows apart."
    if any(row.reason == pairing.SEVERAL for row in paired.unmatched):
        way_out = f"Some keys stand more than once. {FOR_REPEATS}"
    cause = f"{' and '.join(names)}: no row found a single partner{example}."
    return refusal("nothing-paired", cause, way_out)
