"""One comparison as it will stand on its sheet, with the cells and the markers that put it there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pctdiff.comparing.evaluation import Evaluation, kinds_with_value
from pctdiff.comparing.inputs import read_inputs
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.output.columns.row_formulas import Formulas
from pctdiff.output.columns.run_record import named_columns
from pctdiff.output.columns.styles import CellStyles
from pctdiff.output.ownership.candidates import Holds
from pctdiff.output.ownership.earlier_columns import EarlierColumn
from pctdiff.output.ownership.fingerprints import checksum, crc, fingerprint
from pctdiff.output.ownership.markers import VERSION, Marker
from pctdiff.regions.region import Region, RowKind
from pctdiff.xlsx.model import ROW, UNTOUCHED, FilledDown, NewFormula, Patch
from pctdiff.xlsx.references import Area

FEWEST_SHARING_ROWS = 1000  # below that, little is saved, and some libraries do not read shared formulas


class NewColumn(NamedTuple):
    key: str
    column: int
    title: str
    header_cells: Collection[int]  # the positions that get the title
    earlier: EarlierColumn | None
    kept: Collection[int]  # the positions of the user's cells in it


@dataclass(frozen=True)
class Annotation:
    evaluation: Evaluation
    columns: Sequence[NewColumn]
    formulas: Formulas
    styles: CellStyles
    waiting: Collection[int]  # the positions of rows that were emptied, and keep their formulas
    rows: range  # the numbers of the rows that get values
    added: Area | None

    @property
    def plan(self) -> ComparisonPlan:
        return self.evaluation.plan

    @property
    def titles(self) -> Mapping[str, str]:
        return {column.key: column.title for column in self.columns}

    @cached_property
    def filled_down(self) -> Mapping[str, FilledDown]:
        """The formulas to store once. Excel stores none so in a table, nor one that names another sheet."""
        rows, found = self.rows, {}
        for new in self.columns if len(rows) >= FEWEST_SHARING_ROWS else ():
            area = Area(rows[0], min(*self.plan.columns, new.column), rows[-1], new.column)
            is_in_table = any(table.area.meets(area) for table in self.plan.target.scan.sheet.tables)
            formula = self.formulas.for_new_rows(new.key)
            if formula and "!" not in formula and not is_in_table:
                found[new.key] = FilledDown(formula, rows[-1])
        return found


def marker_of(annotation: Annotation, new: NewColumn, settings: str) -> Marker:
    """What lets the next run know this column."""
    plan, region, old = annotation.plan, annotation.plan.target, new.earlier.marker if new.earlier else None
    forms = annotation.formulas.forms(new.key)
    constants = [] if forms else region.positions(*kinds_with_value(new.key))
    # It stops short of a cell that was there before we came, which no later --force may take for ours.
    foreign = (row for p in new.kept if old and (row := region.scan.row_numbers[p]) >= old.rows.stop)
    first = region.header or annotation.rows[0]
    return Marker(
        new.key,
        new.column,
        range(first, max(min(foreign, default=annotation.rows.stop), first + 1)),
        tuple(plan.columns),
        tuple(fingerprint(form.replace(ROW, "1")) for form in forms),
        crc(new.title),
        checksum(annotation.evaluation.value(new.key, position) for position in constants),
        settings,
        named_columns(plan),
        bool(region.header),
        name=old.name if old and old.version == VERSION and old.rows[0] == first else "",
    )


def fill_cells(annotation: Annotation, start: int, stop: int) -> list[Patch]:
    """A patch for each column, over some positions within the target's span."""
    plan, rows = annotation.plan, range(start, stop)
    if _is_idle(annotation, rows):
        return []
    inputs = read_inputs(plan, start, stop)
    formulas = annotation.formulas.by_row(inputs)
    patches = []
    for new in annotation.columns:
        values = annotation.evaluation.values(new.key, start, stop)
        for offset in range(len(values)) if plan.settings.write == "values" else inputs.withheld:
            if values[offset] == "" and not formulas[new.key][offset]:
                values[offset] = None
        own: list[NewFormula] = [*formulas[new.key]]
        if filled := annotation.filled_down.get(new.key):
            is_even = own.count(filled.text) == len(own)
            own = [filled] * len(own) if is_even else [filled if x == filled.text else x for x in own]
        patch = Patch(new.column, values, annotation.styles.by_row(new.key, inputs), own)
        for offset, kind in inputs.kinds.items():
            if start + offset in annotation.waiting and (usual := annotation.formulas.for_new_rows(new.key)):
                patch.set(offset, "", usual)
            elif kind not in kinds_with_value(new.key):
                patch.set(offset, None if _is_cleared(plan.target, new, start + offset, kind) else UNTOUCHED)
        for position in filter(new.kept.__contains__, rows) if new.kept else ():
            patch.set(position - start, UNTOUCHED)
        for position in filter(rows.__contains__, new.header_cells):
            patch.set(position - start, new.title)
            patch.styles[position - start] = annotation.styles.header(new.key, position)
        patches.append(patch)
    return patches


def _is_idle(annotation: Annotation, rows: range) -> bool:
    """Formatting can run a million rows past the data."""
    if annotation.plan.target.kinds_in(rows.start, rows.stop).count(RowKind.IGNORED) < len(rows):
        return False
    has_header = any(position in rows for new in annotation.columns for position in new.header_cells)
    has_leftover = any(any(map(new.earlier.holds, rows)) for new in annotation.columns if new.earlier)
    return not (has_header or has_leftover)


def _is_cleared(region: Region, new: NewColumn, position: int, kind: int) -> bool:
    """For a row that gets no value: our leftover goes, and a total's empty cell takes the row's look."""
    if new.earlier and new.earlier.holds(position) != Holds.NOTHING:
        return new.earlier.is_ours(position)
    return kind == RowKind.TOTAL
