"""Lays comparisons out on one sheet: which columns, under which headers, and what else has to grow."""

from collections.abc import Collection, Mapping
from functools import partial

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.measures.verdicts import CHECK
from pctdiff.output.columns import placement
from pctdiff.output.columns.annotation import Annotation, NewColumn, fill_cells
from pctdiff.output.columns.claims import claim_columns
from pctdiff.output.columns.named_inputs import check_not_empty
from pctdiff.output.columns.recognition import Unmarked
from pctdiff.output.columns.row_formulas import Formulas
from pctdiff.output.columns.styles import CellStyles
from pctdiff.output.columns.titles import titles
from pctdiff.output.ownership.candidates import Candidates, CellKind
from pctdiff.output.ownership.earlier_columns import EarlierColumn
from pctdiff.output.ownership.markers import Marker
from pctdiff.regions import headers
from pctdiff.regions.region import RowKind
from pctdiff.values.cells import is_blank
from pctdiff.xlsx import palette
from pctdiff.xlsx.model import ROW, Edit, Highlight, Patch, Sheet, Table, TableColumn
from pctdiff.xlsx.references import Area


class SheetLayout:
    """A layout gathers all changes to one sheet. Nothing is written until the sheet is given `edit`."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.annotations: list[Annotation] = []
        self.outdated: list[Marker] = []  # those whose place the new ones take
        self.edit = Edit(self._patches)
        self._tables = list(sheet.tables)

    def add(self, evaluation: Evaluation, candidates: Candidates, unmarked: Unmarked | None = None) -> None:
        """Gives a comparison its columns: those of an earlier run where they are ours, and else new ones."""
        plan = evaluation.plan
        if plan.operands[0].region is not plan.target:  # the sheet of `match`, which has one block
            check_not_empty([plan])
        taken = {new.column for new in self._columns_beside(plan)}
        header_rows = partial(self._header_rows, plan)
        claims = claim_columns(evaluation, candidates, unmarked or Unmarked(), taken, header_rows)
        self.outdated += claims.outdated
        waiting = _emptied_rows(plan, claims.columns.values())
        rows = _rows_with_values(plan, waiting)

        places = {key: earlier.column for key, earlier in claims.columns.items()}
        missing = [key for key in evaluation.columns if key not in places]
        added = None
        if missing:
            added = self._make_room(plan, rows, len(missing))
            places.update(zip(missing, added.columns, strict=True))
        places = {key: places[key] for key in evaluation.columns}

        formulas = Formulas(evaluation, places)
        styles = CellStyles(evaluation)
        columns = self._new_columns(plan, places, claims.columns)
        for new in columns:
            self._enter_in_tables(plan, new, formulas.for_new_rows(new.key))
            self._size(plan, new, styles)
        if CHECK in places:
            self._highlight(places[CHECK], rows, highlights(plan.settings.is_neutral))
        if claims.columns:
            self.edit.replaces_cells = True
        if any(None in series.non_numeric_values for series in evaluation.columns.values()):
            self.edit.needs_calculation = True
        doubtful = [column for column, key in claims.doubtful.items() if key in missing]
        self.annotations.append(
            Annotation(
                evaluation, columns, formulas, styles, waiting, rows, added, claims.recognised, doubtful
            )
        )

    def _new_columns(
        self, plan: ComparisonPlan, places: Mapping[str, int], earlier: Mapping[str, EarlierColumn]
    ) -> list[NewColumn]:
        """Returns the columns with their titles, and with what becomes of the user's cells in them."""
        columns = []
        taken = self._names_in_use(plan, set(places.values()))
        existing = {key: column.header for key, column in earlier.items() if column.has_our_header}
        for key, title in titles(plan, places, taken, existing).items():
            header_rows = self._header_rows(plan, places[key])
            if key not in earlier:
                columns.append(NewColumn(key, places[key], title, header_rows))
                continue
            siblings = [column for column in earlier.values() if column is not earlier[key]]
            cells = earlier[key].users_cells(siblings)
            replaced = cells.typed_over if plan.settings.force else ()
            kept = {*cells.typed_over, *cells.foreign}.difference(replaced)
            header_cells = [position for position in header_rows if position not in kept]
            columns.append(NewColumn(key, places[key], title, header_cells, earlier[key], cells, kept))
        return columns

    def _highlight(self, column: int, rows: range, rules: list[Highlight]) -> None:
        """Colours a column's verdicts. Blocks share one set of rules, or a sheet could get thousands."""
        top = rows[0]
        bottom = rows[-1]
        for area, own_rules in list(self.edit.highlights.items()):
            if area.left == column and own_rules == rules:
                del self.edit.highlights[area]
                top = min(top, area.top)
                bottom = max(bottom, area.bottom)
        self.edit.highlights[Area(top, column, bottom, column)] = rules

    def _size(self, plan: ComparisonPlan, new: NewColumn, styles: CellStyles) -> None:
        """Makes the column wide enough, and its header rows high enough."""
        edit = self.edit
        width = styles.width(new.key, new.title, max(new.header_cells, default=None))
        edit.widths[new.column] = max(width, edit.widths.get(new.column, 0))
        # The first release made columns as wide as their headers. A width that the user has set since stays.
        if new.header_cells and (not new.earlier or new.earlier.marker.version == 1):
            edit.narrowed.add(new.column)
        for position in new.header_cells:
            number = plan.target.scan.row_numbers[position]
            height = styles.header_height(new.key, new.title, position, width)
            edit.heights[number] = max(height, edit.heights.get(number, 0))

    def _columns_beside(self, plan: ComparisonPlan) -> list[NewColumn]:
        """Returns the columns of the comparisons so far that share rows with this one."""
        own = plan.target.span
        columns: list[NewColumn] = []
        for annotation in self._other_comparisons(plan):
            span = annotation.plan.target.span
            if span.start < own.stop and own.start < span.stop:
                columns += annotation.columns
        return columns

    def _other_comparisons(self, plan: ComparisonPlan) -> list[Annotation]:
        """Returns the annotations that may be in the way. The first comparison's blocks share no rows."""
        if self.annotations and self.annotations[0].plan.settings is plan.settings:
            return []
        return self.annotations

    def _make_room(self, plan: ComparisonPlan, rows: range, count: int) -> Area:
        """Returns the area of that many new columns, and lets the tables beside it grow over it."""
        region = plan.target
        tables = self._tables
        obstacles = [*region.scan.obstacles.merged, *region.scan.obstacles.reserved]
        obstacles += [table.area for table in tables]
        obstacles += [other.added for other in self._other_comparisons(plan) if other.added]
        home = headers.table_at(tables, rows[0], plan.columns)
        bottom = max(rows[-1], home.area.bottom) if home else rows[-1]
        band = range(region.header or rows[0], bottom + 1)
        area = placement.free_area(region.extent, home, band, count, obstacles)
        for table in placement.growing(tables, plan.columns, area, obstacles):
            tables[tables.index(table)] = table._replace(area=table.area._replace(right=area.right))
        self.edit.added.append(area)
        return area

    def _tables_at(self, plan: ComparisonPlan, column: int) -> list[Table]:
        """Returns the Excel tables that hold both the operands and the column."""
        numbers = plan.target.scan.row_numbers
        body = plan.target.body
        cells = Area(numbers[body[0]], column, numbers[body[-1]], column)
        return [
            table
            for table in self._tables
            if table.growable and table.area.left <= min(plan.columns) and table.area.meets(cells)
        ]

    def _header_rows(self, plan: ComparisonPlan, column: int) -> list[int]:
        """Returns the positions of the rows in which the column gets its header."""
        scan = plan.target.scan
        numbers = {table.area.top for table in self._tables_at(plan, column) if table.has_header}
        if plan.target.header:
            numbers.add(plan.target.header)
        positions = [scan.position(number) for number in sorted(numbers) if scan.has_row(number)]
        return [position for position in positions if position in plan.target.span]

    def _names_in_use(self, plan: ComparisonPlan, own: set[int]) -> list[str]:
        """Returns the headers that stand, or will stand, beside the `own` columns."""
        names = list(headers.labels(plan.target.top_rows, plan.target.header).items())
        for table in {table for column in own for table in self._tables_at(plan, column)}:
            names += zip(table.area.columns, table.headers, strict=False)
        names += [(new.column, new.title) for new in self._columns_beside(plan)]
        return [name for column, name in names if column not in own]

    def _enter_in_tables(self, plan: ComparisonPlan, new: NewColumn, formula: str | None) -> None:
        """Gives the column its name and its formula for new rows in each Excel table that holds it."""
        for table in self._tables_at(plan, new.column):
            top = plan.target.scan.position(table.area.top)
            name = new.title
            if new.earlier and table.has_header and top in new.kept:
                name = new.earlier.renamed(top) or name
            first_row = table.area.top + 1 if table.has_header else table.area.top
            in_first_row = formula.replace(ROW, str(first_row)) if formula else None
            self.edit.table_columns.append(TableColumn(table.name, new.column, name, in_first_row))

    def _patches(self, start: int, stop: int) -> list[Patch]:
        """Returns the new cells of all comparisons between two positions, a patch for each column."""
        patches: dict[int, Patch] = {}
        for annotation in self.annotations:
            span = annotation.plan.target.span
            first = max(start, span.start)
            last = min(stop, span.stop)
            if first >= last:
                continue
            for patch in fill_cells(annotation, first, last):
                if (first, last) == (start, stop):
                    patches[patch.column] = patch
                    continue
                if patch.column not in patches:
                    patches[patch.column] = Patch.untouched(patch.column, stop - start)
                patches[patch.column].overlay(first - start, patch)
        return list(patches.values())


def highlights(is_neutral: bool) -> list[Highlight]:
    """Returns the colours of each verdict."""
    return [Highlight(verdict, *colours) for verdict, colours in palette.verdicts(is_neutral).items()]


def _rows_with_values(plan: ComparisonPlan, waiting: Collection[int]) -> range:
    """Returns the row numbers from the first that gets a value or a formula to the last."""
    region = plan.target
    positions = [region.body[0], region.body[-1], *waiting]
    return range(region.scan.row_numbers[min(positions)], region.scan.row_numbers[max(positions)] + 1)


def _emptied_rows(plan: ComparisonPlan, earlier: Collection[EarlierColumn]) -> set[int]:
    """Returns the positions of the rows whose values were cleared, and that still have our formulas."""
    if not earlier:
        return set()
    emptied = set()
    for position in plan.target.positions(RowKind.IGNORED):
        has_formula = any(column.kind_at(position) == CellKind.OUR_FORMULA for column in earlier)
        if has_formula and all(is_blank(operand[position]) for operand in plan.operands):
            emptied.add(position)
    return emptied
