"""Makes the entries of a comparison's rows: their names, and their values with units and qualifiers."""

from collections.abc import Sequence
from itertools import islice

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.findings import Bounds, Flagged, ranked_by
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.ranking import Focus
from pctdiff.comparing.readings import shown
from pctdiff.measures.effect import effect
from pctdiff.output.reports import figures
from pctdiff.output.reports.digest import Entry, Shown
from pctdiff.output.reports.row_texts import LONGEST_TEXT, RowTexts
from pctdiff.output.reports.sections import Sections
from pctdiff.regions import headers
from pctdiff.regions.region import RowKind
from pctdiff.values.units import BARE, Unit
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.references import letters

_SAMPLED_ROWS = 1000


def cell_of(plan: ComparisonPlan, row: Flagged) -> str:
    return f"{letters(plan.columns[row.operand])}{plan.target.scan.row_numbers[row.position]}"


class Entries:
    """Makes the entries of one comparison."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._plan = plan = evaluation.plan
        self._measure = ranked_by(plan)
        columns = (*plan.resolved.labels, *plan.resolved.groups)
        self.names = {column: plan.target.names.get(column) or "Name" for column in columns}
        self._header_units = [_unit_not_in(plan.title, around.header.unit) for around in plan.surroundings]
        self.texts = RowTexts(plan.target)
        self.sections = Sections(plan)
        plan.target.scan.require(column for own in plan.resolved.companions for column in own.columns)
        self._plain_format = (
            self._amount_format() if evaluation.ranking.focus is Focus.AMOUNT else formats.GENERAL
        )

    def of(self, row: Flagged) -> Entry:
        plan, position = self._plan, row.position
        cells = [self._value(index, position) for index in range(len(plan.operands))]
        first, last = (
            (0, len(cells) - 1) if plan.settings.shape.has_order else _lowest_and_highest(cells, row)
        )
        values = [
            cells[index] if index is not None else Shown(end)
            for index, end in zip((first, last), row.ends or (None, None), strict=True)
        ]
        change = self._change(row, values)
        return Entry(
            cell=cell_of(plan, row),
            labels={name: self.texts.text(column, position) for column, name in self.names.items()},
            values=values,
            measure=self._result(row, change),
            limit=_without_noise(row.limit),
            verdict=row.verdict,
            reason=row.reason,
            bounds=Bounds(*map(_without_noise, row.bounds)),
            units=(self._unit(first, values[0], position), self._unit(last, values[1], position)),
            qualifiers=(self._qualifiers(first, position), self._qualifiers(last, position)),
            change=change,
            effect=self._effect(row),
            section=self.sections.headings.get(position, ""),
            has_namesake=position in self.sections.namesakes,
            added=cells[1] if plan.settings.added else Shown(None),
        )

    def _amount_format(self) -> str:
        """Returns the format for amounts that have none, by the first rows."""
        positions = list(islice(self._plan.target.each_position(RowKind.DATA), _SAMPLED_ROWS))
        numbers = (operand.cells.numbers[at] for operand in self._plan.operands for at in positions)
        return figures.amount_format(map(figures.without_noise, numbers))

    def _format_for(self, number: float) -> str:
        """Returns the format of a number that has none. A variance's amounts share one, if it suits."""
        if self._plain_format == formats.GENERAL:
            return formats.GENERAL
        own = figures.amount_format([figures.without_noise(number)])
        return own if own == formats.GENERAL else max(self._plain_format, own, key=formats.decimals)

    def _value(self, index: int, position: int) -> Shown:
        operand = self._plan.operands[index]
        cell = operand[position]
        if isinstance(cell, DateSerial):
            return Shown(headers.label(cell.from_1900(operand.region.scan.sheet.counts_from_1904)))
        if isinstance(cell, float):
            code = operand.region.source.book.number_format(operand.cells.styles[position])
            return figures.given(cell, self._format_for(cell) if code in ("@", formats.GENERAL) else code)
        return Shown(headers.label(cell)[:LONGEST_TEXT] if isinstance(cell, str) else shown(cell))

    def _change(self, row: Flagged, values: Sequence[Shown]) -> Shown:
        """Returns the change, in the format of the values where that can show one."""
        if not row.ends:
            return Shown(None)
        change = figures.difference(*row.ends)
        codes = [code for value, code in values if isinstance(value, float) and code != formats.GENERAL]
        codes = [code for code in reversed(codes) if not formats.is_duration(code)]
        return figures.given(change, max(codes, key=formats.decimals) if codes else self._format_for(change))

    def _result(self, row: Flagged, change: Shown) -> Value:
        if not self._measure.is_percent and isinstance(change.value, float):
            return abs(change.value)
        if change.value == 0 and row.measure and self._evaluation.ranking.focus is not Focus.RECOVERY:
            return 0.0  # the values differ only by noise
        return row.measure

    def _effect(self, row: Flagged) -> str:
        costs = self._plan.costs
        if costs is None or not row.ends:
            return ""
        old, new = row.ends
        return effect(old, new, row.position in costs)

    def _unit(self, index: int | None, value: Shown, position: int) -> str:
        if index is None or value.value in (None, ""):
            return ""
        companions = self._plan.resolved.companions[index]
        return self.texts.unit(companions, self._own_row(index, position)) or self._header_units[index]

    def _qualifiers(self, index: int | None, position: int) -> str:
        if index is None:
            return ""
        return self.texts.qualifiers(self._plan.resolved.companions[index], self._own_row(index, position))

    def _own_row(self, index: int, position: int) -> int:
        """Returns the position of the row that holds a value, which down a column is an earlier one."""
        return self._plan.surroundings[index].row_map.position(position)


def _unit_not_in(title: str, unit: Unit) -> str:
    """Returns a header's unit, unless the names of the columns show it already."""
    return "" if unit == BARE or str(unit) in title else str(unit)


def _lowest_and_highest(cells: Sequence[Shown], row: Flagged) -> tuple[int | None, int | None]:
    """Returns which those two of a row's values are, or else which is at fault. None is one typed as text."""
    if row.ends:
        numbers = [cell.value for cell in cells]
        ends = [figures.without_noise(end) for end in row.ends]
        lowest, highest = (numbers.index(end) if end in numbers else None for end in ends)
        return lowest, highest
    by_size = sorted((cell.value, at) for at, cell in enumerate(cells) if isinstance(cell.value, float))
    at_fault = cells[row.operand].value
    if not by_size or (at_fault and not isinstance(at_fault, float)):
        return row.operand, None
    return by_size[0][1], by_size[-1][1]


def _without_noise(limit: float | None) -> float | None:
    return None if limit is None else figures.without_noise(limit)
