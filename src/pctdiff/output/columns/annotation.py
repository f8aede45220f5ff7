"""Describes one comparison as it will stand on its sheet, and makes the cells that put it there."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.inputs import Inputs, read_inputs
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.output.columns.row_formulas import Formulas
from pctdiff.output.columns.series_formulas import other_rows
from pctdiff.output.columns.styles import CellStyles
from pctdiff.output.ownership.candidates import CellKind
from pctdiff.output.ownership.earlier_columns import EarlierColumn, UsersCells
from pctdiff.regions.region import RowKind
from pctdiff.values.uniform import is_uniform
from pctdiff.xlsx.model import UNTOUCHED, FilledDown, NewFormula, Patch, Value
from pctdiff.xlsx.references import Area

FEWEST_SHARING_ROWS = 1000  # below that, little is saved, and some libraries do not read shared formulas


class NewColumn(NamedTuple):
    """A new column is one that this run writes, in a free place or over an earlier one."""

    key: str
    column: int
    title: str
    header_cells: Collection[int]  # the positions that get the title
    earlier: EarlierColumn | None = None
    users_cells: UsersCells = UsersCells()
    kept: Collection[int] = ()  # the positions of those of the user's cells that stay


@dataclass(frozen=True)
class Annotation:
    """An annotation is one comparison in one table, with the columns that it gets."""

    evaluation: Evaluation
    columns: Sequence[NewColumn]
    formulas: Formulas
    styles: CellStyles
    waiting: Collection[int]  # the positions of rows that were emptied, and keep their formulas
    rows: range  # the numbers of the rows that get values
    added: Area | None
    recognised: Sequence[int] = ()  # the earlier columns that were known without a marker
    doubtful: Sequence[int] = ()  # the columns that have a header of ours, and were left to the user

    @property
    def plan(self) -> ComparisonPlan:
        return self.evaluation.plan

    @property
    def titles(self) -> Mapping[str, str]:
        return {column.key: column.title for column in self.columns}

    @cached_property
    def filled_down(self) -> Mapping[str, FilledDown]:
        """Returns the formulas to store once. Excel never does so in a table, or across sheets."""
        if len(self.rows) < FEWEST_SHARING_ROWS:
            return {}
        shared = {}
        for new in self.columns:
            area = Area(self.rows[0], min(*self.plan.columns, new.column), self.rows[-1], new.column)
            is_in_table = any(table.area.meets(area) for table in self.plan.target.scan.sheet.tables)
            formula = self.formulas.for_new_rows(new.key)
            if formula and "!" not in formula and not is_in_table:
                shared[new.key] = FilledDown(formula, self.rows[-1])
        return shared


def fill_cells(annotation: Annotation, start: int, stop: int) -> list[Patch]:
    """Returns a patch for each column, between two positions within the target's span."""
    rows = range(start, stop)
    if _is_idle(annotation, rows):
        return []
    inputs = read_inputs(annotation.plan, start, stop)
    formulas = annotation.formulas.by_row(inputs)
    pointed_at = other_rows(annotation.plan, inputs)
    patches = []
    for new in annotation.columns:
        values = _values(annotation, new.key, inputs, formulas[new.key])
        styles = annotation.styles.by_row(new.key, inputs)
        patch = Patch(
            new.column, values, styles, _sharing(annotation, new.key, formulas[new.key]), pointed_at
        )
        _mend_rows_without_values(patch, annotation, new, inputs)
        if new.kept:
            for position in rows:
                if position in new.kept:
                    patch.set(position - start, UNTOUCHED)
        for position in new.header_cells:
            if position in rows:
                patch.set(position - start, new.title)
                patch.styles[position - start] = annotation.styles.header(new.key, position)
        patches.append(patch)
    return patches


def _is_idle(annotation: Annotation, rows: range) -> bool:
    """Returns whether nothing changes in these rows. Formatting can run a million rows past the data."""
    if annotation.plan.target.kinds_in(rows.start, rows.stop).count(RowKind.IGNORED) < len(rows):
        return False
    for new in annotation.columns:
        if any(position in rows for position in new.header_cells):
            return False
        if new.earlier and any(new.earlier.kind_at(position) != CellKind.EMPTY for position in rows):
            return False
    return True


def _values(annotation: Annotation, key: str, inputs: Inputs, formulas: Sequence[str | None]) -> list[Value]:
    """Returns a column's values. An empty text is stored only as the result of a formula."""
    values = annotation.evaluation.values(key, inputs.rows.start, inputs.rows.stop)
    may_lack_formula: Iterable[int] = (*inputs.withheld, *inputs.kinds)
    if annotation.plan.settings.write == "values":
        may_lack_formula = range(len(values))
    for offset in may_lack_formula:
        if values[offset] == "" and not formulas[offset]:
            values[offset] = None
    return values


def _sharing(annotation: Annotation, key: str, formulas: Sequence[str | None]) -> list[NewFormula]:
    """Returns a column's formulas, with the usual one shared where that is allowed."""
    shared = annotation.filled_down.get(key)
    if not shared:
        return list(formulas)
    if formulas[0] == shared.text and is_uniform(formulas):
        return [shared] * len(formulas)
    return [shared if formula == shared.text else formula for formula in formulas]


def _mend_rows_without_values(patch: Patch, annotation: Annotation, new: NewColumn, inputs: Inputs) -> None:
    """Lets an emptied row keep its formula, and clears or leaves the cells of other rows that get none."""
    with_value = annotation.plan.kinds_with_value(new.key)
    for offset, kind in inputs.kinds.items():
        position = inputs.rows.start + offset
        formula = annotation.formulas.for_emptied_rows(new.key) if position in annotation.waiting else None
        if formula:
            patch.set(offset, "", formula)
        elif kind not in with_value:
            patch.set(offset, None if _is_cleared(new, position, kind) else UNTOUCHED)


def _is_cleared(new: NewColumn, position: int, kind: int) -> bool:
    """Returns whether a cell is emptied: our leftover goes, and a total's empty cell takes the row's look."""
    if new.earlier and new.earlier.kind_at(position) != CellKind.EMPTY:
        return new.earlier.is_ours(position)
    return kind == RowKind.TOTAL
