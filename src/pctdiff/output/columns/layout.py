"""Lays comparisons out on one sheet: which columns, under which headers, and what else has to grow."""

from collections.abc import Sequence

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.output.columns import placement
from pctdiff.output.columns.annotation import Annotation, NewColumn, fill_cells
from pctdiff.output.columns.row_formulas import Formulas
from pctdiff.output.columns.styles import CellStyles
from pctdiff.output.columns.titles import titles
from pctdiff.output.ownership.candidates import Candidates, Holds
from pctdiff.output.ownership.earlier_columns import EarlierColumn, claim
from pctdiff.output.ownership.markers import Marker
from pctdiff.regions import headers
from pctdiff.regions.region import RowKind
from pctdiff.rules.measures import CHECK
from pctdiff.values.cells import is_blank
from pctdiff.xlsx import palette
from pctdiff.xlsx.model import ROW, Edit, Highlight, Patch, Sheet, Table, TableColumn
from pctdiff.xlsx.references import Area


class SheetLayout:
    """Nothing is written until the sheet is given `edit`."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.annotations: list[Annotation] = []
        self.outdated: list[Marker] = []  # those whose place the new ones take
        self.edit = Edit(self._patches)
        self._tables = list(sheet.tables)

    def add(self, evaluation: Evaluation, candidates: Candidates) -> None:
        plan, region, edit = evaluation.plan, evaluation.plan.target, self.edit
        earlier = self._claim(evaluation, candidates)
        waiting = _emptied_rows(plan, list(earlier.values()))
        ends = [region.scan.row_numbers[p] for p in (region.body[0], region.body[-1], *waiting)]
        rows = range(min(ends), max(ends) + 1)
        missing = len(evaluation.columns) - len(earlier)
        added = self._make_room(plan, rows, missing) if missing else None
        free = iter(added.columns if added else ())
        places = {key: earlier[key].column if key in earlier else next(free) for key in evaluation.columns}
        formulas, styles, columns = Formulas(evaluation, places), CellStyles(evaluation), []
        for key, title in titles(plan, places, self._names_in_use(plan, set(places.values()))).items():
            own = earlier.get(key)
            kept = dict.fromkeys(own.kept(earlier.values()) if own else ())
            header_cells = [p for p in self._header_rows(plan, places[key]) if p not in kept]
            columns.append(NewColumn(key, places[key], title, header_cells, own, kept))
            self._enter_in_tables(plan, columns[-1], formulas.for_new_rows(key))
            self._size(plan, columns[-1], styles)
        if CHECK in places:
            self._highlight(places[CHECK], rows, highlights(plan.settings.is_neutral))
        edit.replaces_cells |= bool(earlier)
        edit.needs_calculation |= any(None in x.non_numeric_values for x in evaluation.columns.values())
        self.annotations.append(Annotation(evaluation, columns, formulas, styles, waiting, rows, added))

    def _highlight(self, column: int, rows: range, rules: list[Highlight]) -> None:
        """Blocks share one set of rules, or a sheet could get thousands."""
        found = self.edit.highlights
        same = [area for area in found if area.left == column and found[area] == rules]
        for area in same:
            del found[area]
        top, bottom = min([rows[0], *(x.top for x in same)]), max([rows[-1], *(x.bottom for x in same)])
        found[Area(top, column, bottom, column)] = rules

    def _size(self, plan: ComparisonPlan, new: NewColumn, styles: CellStyles) -> None:
        widths, heights = self.edit.widths, self.edit.heights
        width = styles.width(new.key, new.title, max(new.header_cells, default=None))
        widths[new.column] = max(width, widths.get(new.column, 0))
        # The first release made columns as wide as their headers. A width that the user has set since stays.
        if new.header_cells and (not new.earlier or new.earlier.marker.version == 1):
            self.edit.narrowed.add(new.column)
        for position in new.header_cells:
            number = plan.target.scan.row_numbers[position]
            heights[number] = max(
                styles.header_height(new.key, new.title, position, width), heights.get(number, 0)
            )

    def _beside(self, plan: ComparisonPlan) -> list[NewColumn]:
        """The columns of the comparisons so far that share rows with this one."""
        own, spans = plan.target.span, ((x, x.plan.target.span) for x in self._others(plan))
        return [
            new for x, span in spans if span.start < own.stop and own.start < span.stop for new in x.columns
        ]

    def _others(self, plan: ComparisonPlan) -> list[Annotation]:
        """The blocks of one comparison are added in a run, and share no rows."""
        return (
            []
            if self.annotations and self.annotations[0].plan.settings is plan.settings
            else self.annotations
        )

    def _claim(self, evaluation: Evaluation, candidates: Candidates) -> dict[str, EarlierColumn]:
        plan, found = evaluation.plan, dict[str, EarlierColumn]()
        taken = {new.column for new in self._beside(plan)}
        for places in candidates:
            marker = places[0].marker
            if marker.key not in evaluation.columns or marker.key in found:
                continue
            own = claim(
                *(EarlierColumn(x, evaluation, self._header_rows(plan, x.watched.column)) for x in places)
            )
            if own and own.column not in taken:
                found[marker.key] = own
                taken.add(own.column)
            if places[0].fits or marker.key in found:
                self.outdated.append(marker)
        return found

    def _make_room(self, plan: ComparisonPlan, rows: range, count: int) -> Area:
        region, tables, found = plan.target, self._tables, plan.target.scan.obstacles
        obstacles = [*found.merged, *found.reserved, *(table.area for table in tables)]
        obstacles += filter(None, (x.added for x in self._others(plan)))
        home = headers.table_at(tables, rows[0], plan.columns)
        band = range(region.header or rows[0], max(rows[-1], home.area.bottom if home else 0) + 1)
        area = placement.free_area(region.extent, home, band, count, obstacles)
        for table in placement.growing(tables, plan.columns, area, obstacles):
            tables[tables.index(table)] = table._replace(area=table.area._replace(right=area.right))
        self.edit.added.append(area)
        return area

    def _tables_at(self, plan: ComparisonPlan, column: int) -> list[Table]:
        """Those that hold both the operands and the column."""
        numbers, body = plan.target.scan.row_numbers, plan.target.body
        cells, left = Area(numbers[body[0]], column, numbers[body[-1]], column), min(plan.columns)
        return [x for x in self._tables if x.growable and x.area.left <= left and x.area.meets(cells)]

    def _header_rows(self, plan: ComparisonPlan, column: int) -> list[int]:
        """As positions."""
        scan = plan.target.scan
        numbers = {plan.target.header, *(x.area.top for x in self._tables_at(plan, column) if x.has_header)}
        positions = (scan.position(number) for number in numbers if number and scan.has_row(number))
        return sorted(position for position in positions if position in plan.target.span)

    def _names_in_use(self, plan: ComparisonPlan, own: set[int]) -> list[str]:
        names = list(headers.labels(plan.target.top_rows, plan.target.header).items())
        for table in {table for column in own for table in self._tables_at(plan, column)}:
            names += zip(table.area.columns, table.headers, strict=False)
        names += [(new.column, new.title) for new in self._beside(plan)]
        return [name for column, name in names if column not in own]

    def _enter_in_tables(self, plan: ComparisonPlan, new: NewColumn, formula: str | None) -> None:
        for table in self._tables_at(plan, new.column):
            top, name = plan.target.scan.position(table.area.top), None
            if new.earlier and table.has_header and top in new.kept:
                name = new.earlier.renamed(top)
            first = formula and formula.replace(ROW, str(table.area.top + table.has_header))
            self.edit.table_columns.append(TableColumn(table.name, new.column, name or new.title, first))

    def _patches(self, start: int, stop: int) -> list[Patch]:
        patches: dict[int, Patch] = {}
        for annotation in self.annotations:
            span = annotation.plan.target.span
            first, last = max(start, span.start), min(stop, span.stop)
            for patch in fill_cells(annotation, first, last) if first < last else ():
                if (first, last) == (start, stop):
                    patches[patch.column] = patch
                    continue
                if patch.column not in patches:
                    patches[patch.column] = Patch.untouched(patch.column, stop - start)
                patches[patch.column].overlay(first - start, patch)
        return list(patches.values())


def highlights(is_neutral: bool) -> list[Highlight]:
    return [Highlight(verdict, *pair) for verdict, pair in palette.verdicts(is_neutral).items()]


def _emptied_rows(plan: ComparisonPlan, earlier: Sequence[EarlierColumn]) -> set[int]:
    ignored = plan.target.positions(RowKind.IGNORED) if earlier else []
    with_formula = {p for column in earlier for p in ignored if column.holds(p) == Holds.OUR_FORMULA}
    return {p for p in with_formula if all(is_blank(operand[p]) for operand in plan.operands)}
