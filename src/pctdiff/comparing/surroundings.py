"""Surroundings are what a sheet says of a value outside its cell: beside it, in its header or its format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from pctdiff.comparing.operands import Indexed, SameRow
from pctdiff.comparing.readings import Objection, Stated, different_units
from pctdiff.errors import Message, message
from pctdiff.regions.companions import Companions
from pctdiff.regions.headers import HeaderUnit
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.series import Series, runs
from pctdiff.values import units
from pctdiff.values.qualifiers import Meaning, meaning
from pctdiff.values.quantities import parse, quantity_in
from pctdiff.values.sides import side_of
from pctdiff.values.uniform import for_each_row, is_uniform
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value

IN_DOUBT = "in doubt"  # starts the reason of a row that a doubtful column would change


class Qualifier(NamedTuple):
    """This is a cell beside a value that changes what it is worth, or keeps it from being judged."""

    column: int
    cell: str | bool
    meaning: Meaning | Objection


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Columns are those of the region that gets the results. Keys are offsets from the first of `rows`."""

    region: Region
    column: int
    companions: Companions
    header: HeaderUnit
    row_map: SameRow | Indexed

    @cached_property
    def cells(self) -> dict[int, Series]:
        """Returns the cells of these columns, by the positions of the result's rows."""
        columns = (self.column, *self.companions.columns)
        return {column: self.row_map.take(self.region.scan.columns[column]) for column in columns}

    def qualifiers(self, rows: range) -> dict[int, Qualifier]:
        """Returns those that change what a value is worth. A rejection or an objection outweighs others."""
        qualifiers: dict[int, Qualifier] = {}
        for column in self.companions.qualifiers:
            for offset, cell, said in self._telling_codes(column, rows):
                if said is Meaning.REJECTED or offset not in qualifiers:
                    qualifiers[offset] = Qualifier(column, cell, said)
        return qualifiers | self.objections(rows)

    def objections(self, rows: range) -> dict[int, Qualifier]:
        """Returns the cells of doubtful columns that would change a value, and limits in another unit."""
        objections = {}
        for column in self.companions.limit_units:
            for offset, text, own in self._other_units(column, rows):
                objection = Objection(f"the limit is in {text}, and the value in {own}")
                objections[offset] = Qualifier(column, text, objection)
        for column in self.companions.doubtful_units:
            for offset, text, _ in self._other_units(column, rows):
                objection = Objection(f"{IN_DOUBT}: {text} may be its unit")
                objections[offset] = Qualifier(column, text, objection)
        for column in self.companions.doubtful_qualifiers:
            for offset, cell, _ in self._telling_codes(column, rows):
                objection = Objection(f"{IN_DOUBT}: {str(cell)[:40]} may qualify it")
                objections[offset] = Qualifier(column, cell, objection)
        return objections

    def _telling_codes(self, column: int, rows: range) -> Iterator[tuple[int, str | bool, Meaning]]:
        """Yields the cells under which a number does not stand, each with its offset and meaning."""
        header = self.region.name(column)
        for offset, cell in self.cells[column].non_numeric_in(rows.start, rows.stop).items():
            if isinstance(cell, str | bool):
                said = meaning(str(cell), header)
                if said is not Meaning.USABLE:
                    yield offset, cell, said

    def _other_units(self, column: int, rows: range) -> Iterator[tuple[int, str, Unit]]:
        """Yields the cells of a column of units that are not the value's, each with its offset and that."""
        values = self.cells[self.column].values(rows.start, rows.stop)
        stated = self.stated(rows)
        for offset, cell in self.cells[column].non_numeric_in(rows.start, rows.stop).items():
            if isinstance(cell, str) and values[offset] is not None:
                own = typed_unit(values[offset])
                own = stated[offset].unit if own == BARE else own
                if units.clash(own, units.stated(cell)):
                    yield offset, cell, own

    def detection_limits(self, rows: range) -> list[Value]:
        """Returns the cells of its column of detection limits, or none if it has no such column."""
        column = self.companions.detection_limit
        return self.cells[column].values(rows.start, rows.stop) if column else []

    def stated(self, rows: range) -> list[Stated]:
        """Returns the unit and the number format that the sheet gives each row's value."""
        styles = self.cells[self.column].styles[rows.start : rows.stop]
        texts = self._texts(self.companions.unit, rows)
        if self.companions.side:
            sides = map(side_of, self._texts(self.companions.side, rows))
            texts = [f"{unit} {side}" for unit, side in zip(texts, sides, strict=True)]
        return for_each_row(self._stated, texts, styles)

    def _texts(self, column: int | None, rows: range) -> list[str]:
        if not column:
            return [""] * len(rows)
        cells = self.cells[column].values(rows.start, rows.stop)
        if isinstance(cells[0], str) and is_uniform(cells):
            return [cells[0]] * len(cells)
        return [cell if isinstance(cell, str) else "" for cell in cells]

    def _stated(self, text: str, style: int) -> Stated:
        code = self.region.source.book.number_format(style)
        if units.stated(text) != BARE:
            return Stated(units.stated(text), code)
        in_format = Unit("", formats.shown_unit(code))
        if units.ledger_side(in_format):  # some ledgers show Cr and Dr only through the format
            return Stated(in_format, code)
        return Stated(self.header.unit, code)


def typed_unit(cell: Value) -> Unit:
    quantity = quantity_in(parse(cell)) if isinstance(cell, str) else None
    return quantity.unit if quantity else BARE


def doubt_warnings(surroundings: Sequence[Surroundings]) -> list[Message]:
    """Returns a warning for each doubtful column that leaves some row to review."""
    warnings = {}
    for around in surroundings:
        doubtful = dict.fromkeys(around.companions.doubtful_qualifiers, ("lab qualifiers", "--qualifier"))
        doubtful |= dict.fromkeys(around.companions.doubtful_units, ("units", "--unit"))
        for column in doubtful.keys() & _objecting_columns(around):
            what, flag = doubtful[column]
            cause = (
                f"It cannot be told whether {around.region.title(column)} holds a value's {what}, or whose."
            )
            cause += " The rows that it would change are to review."
            way_out = f"Name each value's column with {flag}, or give {flag} none."
            warnings[column] = message("doubtful-column", cause, way_out)
    return [warnings[column] for column in sorted(warnings)]


def _objecting_columns(around: Surroundings) -> set[int]:
    columns: set[int] = set()
    if not around.companions.watched:
        return columns
    for run in runs(around.region.span):
        kinds = around.region.kinds_in(run.start, run.stop)
        objections = around.objections(run).items()
        columns.update(objection.column for offset, objection in objections if kinds[offset] == RowKind.DATA)
    return columns


def clashes(stated: Sequence[Sequence[Stated]], in_headers: str) -> dict[int, str]:
    """Returns the rows whose stated units differ, each with the reason. All do if the headers' units do."""
    if all(map(is_uniform, stated)):
        reason = unit_clash(column[0].unit for column in stated) or in_headers
        return dict.fromkeys(range(len(stated[0])), reason) if reason else {}
    rows = list(zip(*stated, strict=True))
    reasons = {row: unit_clash(cell.unit for cell in row) or in_headers for row in set(rows)}
    return {offset: reasons[row] for offset, row in enumerate(rows) if reasons[row]}


def unit_clash(stated: Iterable[Unit]) -> str:
    """Returns how some units differ, or nothing if they do not."""
    pairs = combinations(dict.fromkeys(stated), 2)
    return next((different_units(a, b) for a, b in pairs if units.differ(a, b)), "")
