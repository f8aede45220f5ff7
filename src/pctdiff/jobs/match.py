"""`match`: pairs the rows of tables, and compares them side by side in a new workbook."""

from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import PurePath

from pctdiff.comparing.evaluation import evaluate_all
from pctdiff.comparing.operands import Indexed, Operand
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import Message, WorkbookError, bad_option, located, message, refusal
from pctdiff.jobs.annotate import with_other_columns
from pctdiff.jobs.finishing import finish
from pctdiff.jobs.limit_tables import with_limit_sheets, with_tables
from pctdiff.jobs.progress import Meter
from pctdiff.matching import pairing
from pctdiff.matching.matched_table import MatchedTable, Sides
from pctdiff.matching.pairing import Pairing, Partners, Unmatched
from pctdiff.matching.pairs_sheet import PairsSheet
from pctdiff.matching.reading import pair_rows, read_table
from pctdiff.matching.unmatched import unmatched_sheet, unpaired
from pctdiff.options.settings import Settings, sides
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.regions.choices import MOST_AMONG
from pctdiff.regions.find import decimal_style
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.region import Extent, Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.regions.scan import SheetScan
from pctdiff.regions.top_rows import WHOLE_SHEET, ColumnMatch, TopRows
from pctdiff.report import FileReport, MatchReport, RowCounts
from pctdiff.sources.source import Source
from pctdiff.values.quantities import DecimalStyle
from pctdiff.xlsx.memory import new_book
from pctdiff.xlsx.workbook import FileBook

_EXAMPLE_OF_BY = "as in --by Type=Primary,Duplicate."


class Matching:
    """`values` has the settings of each compared value. They are checked before any file is opened."""

    def __init__(self, values: Sequence[Settings], files: int) -> None:
        self._values, self._run, self._files = values, values[0], files
        run = self._run
        column, _, types = (run.by or "").partition("=")
        self._types = [name.strip() for name in types.split(",")] if run.by else []
        self._roles = [column] if run.by else [name for name in (run.id, run.parent) if name]
        if run.suffix and (run.parent or not run.id):
            raise bad_option(
                "suffix", "finds a duplicate's parent from its ID.", "Give --id, and no --parent."
            )
        if files > 1 and self._roles:
            way_out = "Give one file, or only --key."
            raise bad_option("by" if run.by else "id parent", "can only pair one file's rows.", way_out)
        if files == 1 and bool(run.by) == bool(run.id or run.parent):
            way_out = "give either --by COL=FIRST,SECOND or --id and --parent."
            raise refusal("bad-option", "to pair the rows of one file,", way_out)
        if run.by and not 1 < len(self._types) == len(set(map(normalise_name, self._types))):
            raise bad_option("by", "takes a column and two of its values,", _EXAMPLE_OF_BY)
        if bool(run.id) != bool(run.parent or run.suffix):
            raise bad_option("id parent", "go together, one column each.", "Give both, or --id and --suffix.")
        self._sides = max(files, len(self._types), 2)
        if self._sides > MOST_AMONG:
            raise refusal("too-large", f"match compares up to {MOST_AMONG} values of a key.", "Give fewer.")
        if not (run.key or run.id):
            cause = "match needs the column that says which rows belong together."
            raise refusal("no-columns", cause, "Add --key.")
        if len({(value.sheet, value.header_row, value.range, value.where) for value in values}) > 1:
            raise bad_option("sheet header_row range where", "must be the same in all the recipe's pairs.")

    def specs(self, file: int) -> list[str]:
        """The columns wanted of a file: its keys, roles and values."""

        def own(spec: str) -> str:
            return sides(spec, self._files)[file]

        return [*map(own, self._run.key), *self._roles, *(own(x.value[0]) for x in self._values)]

    def run(
        self, sources: list[Source], output: str | None, meter: Meter
    ) -> tuple[FileBook, MatchReport, FileOutcome]:
        tables, labels = self._tables(sources), self._labels(sources)
        warnings = [
            x.at(s.name)
            for s, t in zip(sources, tables, strict=True)
            for x in (*s.warnings, *t.region.warnings)
        ]
        warnings = [warning for warning in warnings if warning.code != "signed"]
        found = self._settled(tables, pair_rows(tables, tables[0].settings, self._types), warnings)
        # The first place in a row map is the header's.
        rows = [
            (tables[side % len(tables)], Indexed([0, *(pair[side] for pair in found.pairs)]))
            for side in range(self._sides)
        ]
        with located(sources[0].name):
            values = with_tables(sources[0], tables[0].settings, is_in_result=False)
        # A range gives several comparisons the same settings, and each needs its own.
        values = [replace(x, is_one_of_many=len(values) > len(self._values)) for x in values]
        sheet = PairsSheet(rows, labels, values)
        book = new_book([sheet.sheet, unmatched_sheet(tables, found.unmatched)])
        top, asked = TopRows.of(book.sheets[0], 1), []
        for index, settings in enumerate(with_limit_sheets(book, sheet.settings)):
            match = ColumnMatch(top, 1, sheet.values(index), value_count=self._sides)
            asked.append(
                with_other_columns(ResolvedColumns(settings, match, match.values, sheet.companions(index)))
            )
        book.on_read = meter.advance
        meter.expect(2 * book.sheets[0].size + book.sheets[1].size)
        target, layout = _pairs_region(Source(None, book), asked, rows), SheetLayout(book.sheets[0])
        filtered = RowCounts(filtered=sum(len(table.region.positions(RowKind.FILTERED)) for table in tables))
        for index, one in enumerate(asked):
            named = zip(
                labels if one.settings.is_several else map(target.name, one.values), rows, strict=True
            )
            operands = [_operand(name, *side, index, one.settings.decimal) for name, side in named]
            evaluation = evaluate_all(ComparisonPlan.of(one, target, operands), meter.advance)
            statistics = replace(evaluation.statistics, rows=evaluation.statistics.rows + filtered)
            layout.add(evaluation._replace(statistics=statistics), ())
        sheets, digests = finish(book, [layout], warnings)
        file, is_open = (
            FileReport(sources[0].name, output, None, sheets),
            list(map(self._is_open, found.unmatched)),
        )
        report = MatchReport((file,), len(found.pairs), len(found.unmatched), sum(is_open))
        listed = unpaired(tables, found.unmatched, is_open) if self._run.report else []
        return book, report, FileOutcome(replace(file, input=output or file.input), digests, listed)

    def _tables(self, sources: Sequence[Source]) -> list[MatchedTable]:
        tables: list[MatchedTable] = []
        for file, source in enumerate(sources):
            may_lack_filters = file + 1 < len(sources) or any(table.is_filtered for table in tables)
            with located(source.name):
                tables.append(read_table(source, self.specs(file), self._values, file, may_lack_filters))
        if len({len(table.values) for table in tables}) > 1:
            counts = " and ".join(str(len(table.values)) for table in tables)
            raise bad_option(
                "value", f"stands for {counts} columns of the files.", "Name the columns one by one."
            )
        return tables

    def _settled(self, tables: Sequence[MatchedTable], found: Pairing, warnings: list[Message]) -> Pairing:
        """Without the totals that found no partner, and with the zeros that --missing asks for."""
        if not found.pairs:
            raise _nothing_paired(tables, found)
        pairs, unmatched = list[Partners](found.pairs), []
        for row in sorted(found.unmatched):
            region = tables[row.side % len(tables)].region
            if region.kinds_in(row.position, row.position + 1)[0] == RowKind.TOTAL:
                cause = (
                    f"Row {region.scan.row_numbers[row.position]} was taken for a total, and has no partner."
                )
                warnings.append(message("totals", cause).at(region.source.name))
            elif row.reason == pairing.NO_PARTNER and self._run.missing == "zero":
                pairs.append(tuple(row.position if side == row.side else None for side in (0, 1)))
            else:
                unmatched.append(row._replace(side=row.side % len(tables)))
        return Pairing(_in_order(pairs, self._sides), unmatched)

    def _is_open(self, row: Unmatched) -> bool:
        is_alone = row.reason in (pairing.NO_PARTNER, pairing.FILTERED_PARTNER)
        return self._run.missing != "skip" or not (is_alone or row.reason.startswith(pairing.OTHER_TYPE))

    def _labels(self, sources: Sequence[Source]) -> list[str]:
        stems = [PurePath(source.name or "").stem for source in sources]
        labels = self._types or (["parent", "duplicate"] if self._roles else stems)
        if all(labels) and len(set(map(normalise_name, labels))) == len(labels):
            return labels
        if len(sheets := self._run.sheet) == len(set(sheets)) == self._sides > 2:
            return list(sheets)
        return (
            [f"file {number + 1}" for number in range(self._sides)]
            if self._sides > 2
            else ["first", "second"]
        )


def _in_order(pairs: Sequence[Partners], sides: int) -> list[Partners]:
    """That of the first table, then that of the second for the pairs which the first lacks, and so on."""
    ordered: list[Partners] = []
    for side in range(sides):
        ordered += sorted((pair for pair in pairs if pair[side] is not None), key=itemgetter(side))
        pairs = [pair for pair in pairs if pair[side] is None]
    return ordered


def _pairs_region(source: Source, asked: Sequence[ResolvedColumns], partners: Sides) -> Region:
    """Its rows were classified in their own tables. A pair is a total if all its rows are."""
    scan = SheetScan(source.book, source.book.sheets[0], {column for one in asked for column in one.columns})
    totals = [{None, *table.region.positions(RowKind.TOTAL)} for table, _ in partners]
    are_totals = (
        map(own.__contains__, rows.positions[1:]) for own, (_, rows) in zip(totals, partners, strict=True)
    )
    total, data = RowKind.TOTAL, RowKind.DATA
    kinds = [RowKind.IGNORED, *(total if all(pair) else data for pair in zip(*are_totals, strict=True))]
    extent = Extent(scan.filled.counts(0, len(scan.filled)), asked[-1].values, frozenset(), WHOLE_SHEET)
    return Region(source, scan, asked[0].found.top.rows, 1, range(len(kinds)), bytes(kinds), extent)


def _operand(label: str, table: MatchedTable, rows: Indexed, index: int, decimal: str | None) -> Operand:
    """Each file's whole column decides its decimal mark. The units are those of the paired rows."""
    style = decimal_style(table.region, [table.values[index]], decimal)
    operand = Operand(label, table.region, table.values[index], style, rows)
    paired = operand.cells.non_numeric_in(1, len(rows.positions)).values() if style.units else ()
    style.units = DecimalStyle(cell for cell in paired if isinstance(cell, str)).units
    return operand


def _nothing_paired(tables: Sequence[MatchedTable], found: pairing.Pairing) -> WorkbookError:
    names = [table.region.source.name or f"file {number}" for number, table in enumerate(tables, 1)]
    example = ""
    for side, position, reason in found.unmatched[:1]:
        file = side % len(tables)
        number = tables[file].region.scan.row_numbers[position]
        example = f" (row {number} of {PurePath(names[file]).name}: {reason})"
    way_out = "Check the keys, or add another --key if one is not enough to tell rows apart."
    cause = f"{' and '.join(names)}: no row found a single partner{example}."
    return refusal("nothing-paired", cause, way_out)
