"""The sheet on which `match` puts each pair of rows side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, count, repeat
from operator import and_, gt, is_not, ne, or_

from pctdiff.comparing.limits import as_limit, read_limit
from pctdiff.comparing.operands import Indexed
from pctdiff.functions import formulas
from pctdiff.matching.matched_table import Cells, MatchedTable, Sides
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.regions import headers
from pctdiff.regions.companions import Companions
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.resolved import multiple
from pctdiff.values import units
from pctdiff.values.quantities import DecimalStyle
from pctdiff.xlsx import formats
from pctdiff.xlsx.memory import NewSheet
from pctdiff.xlsx.model import Value

PAIRS = "Pairs"


class PairsSheet:
    """Keys, then every other column that says something new, then the values side by side.

    The first place of a row map is the header's. `settings` name the columns of this sheet.
    """

    def __init__(self, sides: Sides, labels: Sequence[str], values: Comparisons) -> None:
        self._sides, first = sides, sides[0][0]
        self._first_in, self._shared = zip(*_new_and_shared(sides), strict=True)
        self._columns: list[tuple[str, int, Cells]] = []  # each with its name and its side
        self._places: dict[tuple[int, int], int] = {}  # by side and source column; counted from 1
        for index in range(len(first.keys)):
            self._add_key(index)
        for side, (table, _) in enumerate(sides):
            used_up = (*table.keys, *table.values, *table.roles[bool(values[0].id) :])  # a type or a parent
            for column in table.names:
                if column not in used_up:
                    self._add_other(side, column)
        for (table, rows), label in zip(sides, labels, strict=True):
            if table.added:
                self._columns.append((f"Rows added ({label})", 0, _rows_added(table, rows)))
        self.settings = [self._with_larger(settings) for settings in values]
        others = len(self._columns)
        for index in range(len(values)):
            for side in range(len(sides)):
                table = sides[side][0]
                self._add(
                    side, -index - 1, table.names[table.values[index]], self._cells(side, table.values[index])
                )
        uses = Counter(normalise_name(name) for name, _, _ in self._columns)
        for place, (name, side, (cells, codes)) in enumerate(self._columns):
            # The first file's own columns keep their names, so that --limit can name them.
            is_told_apart = uses[normalise_name(name)] > 1 and (side or place >= others)
            is_told_apart = is_told_apart or (place >= others and values[0].is_several)
            cells[0], codes[0] = f"{name} ({labels[side]})" if is_told_apart else name, formats.GENERAL
        for index in range(len(values)):
            self._name_units(index)
        content = [cells for _, _, cells in self._columns]
        quantities = range(others + 1, len(content) + 1)
        self.sheet = NewSheet(PAIRS, [x for x, _ in content], [x for _, x in content], 1, quantities)

    def values(self, index: int) -> tuple[int, ...]:
        return tuple(self._places[side, -index - 1] for side in range(len(self._sides)))

    def companions(self, index: int) -> list[Companions]:
        found = []
        for side, (table, _) in enumerate(self._sides):
            unit, qualifiers = table.companions[index]
            own = (self._places.get((side, column)) for column in qualifiers)
            found.append(Companions(self._places.get((side, unit or 0)), tuple(filter(None, own))))
        return found

    def _cells(self, side: int, column: int) -> Cells:
        table, rows = self._sides[side]
        return table.cells(column, rows)

    def _add(self, side: int, source: int, name: str, cells: Cells) -> None:
        self._columns.append((name, side, cells))
        self._places[side, source] = len(self._columns)

    def _fill(self, place: int, side: int, column: int) -> None:
        """The rows that no earlier side has."""
        (table, rows), new = self._sides[side], self._first_in[side]
        cells = table.cells(column, Indexed([rows.positions[row] for row in new])) if new else ([], [])
        values, codes = self._columns[place - 1][2]
        for row, value, code in zip(new, *cells, strict=True):
            values[row], codes[row] = value, code

    def _add_key(self, index: int) -> None:
        first = self._sides[0][0]
        self._add(0, first.keys[index], first.names[first.keys[index]], self._cells(0, first.keys[index]))
        for side, (table, _) in list(enumerate(self._sides))[1:]:
            self._places[side, table.keys[index]] = len(self._columns)
            self._fill(len(self._columns), side, table.keys[index])

    def _add_other(self, side: int, column: int) -> None:
        table, rows = self._sides[side]
        for place, (name, of_side, (values, _)) in enumerate(self._columns if side else (), 1):
            if of_side < side and normalise_name(name) == normalise_name(table.names[column]):
                differs = map(ne, values, table.values_in(column, rows))
                if not any(compress(differs, self._shared[side])):
                    self._places[side, column] = place
                    self._fill(place, side, column)
                    return
        self._add(side, column, table.names[column], self._cells(side, column))

    def _name_units(self, index: int) -> None:
        """Where the files' headers state different units, this sheet's must show why nothing is compared."""
        stated = [
            headers.unit_in_header(table.region.top_rows, table.region.header, table.values[index]).unit
            for table, _ in self._sides
        ]
        for place, unit in zip(self.values(index), stated, strict=True):
            cells = self._columns[place - 1][2][0]
            if any(units.differ(unit, other) for other in stated) and units.in_header(str(cells[0])) != unit:
                cells[0] = f"{cells[0]} ({unit})"

    def _with_larger(self, settings: Settings) -> Settings:
        """A limit in amounts is the larger of those that the rows have."""
        for key in ("abs_limit", "below"):
            factor, wanted = multiple(spec) if isinstance(spec := getattr(settings, key), str) else (1.0, "")
            namesakes = [x for x in self._columns if normalise_name(x[0]) == normalise_name(wanted)]
            if len(namesakes) < 2:
                continue
            name = f"{namesakes[0][0]} (larger)"
            if not any(name == other for other, _, _ in self._columns):
                self._columns.append((name, 0, _larger(key, [cells for _, _, cells in namesakes])))
            multiplied = name if factor == 1 else f"{formulas.number(factor)}*{name}"
            settings = replace(settings, **{key: multiplied})  # type: ignore[arg-type]
        return settings


def _new_and_shared(sides: Sides) -> Iterator[tuple[list[int], list[bool]]]:
    """For each side, the rows that no earlier side has, and for each row whether one has it too."""
    earlier = [False] * len(sides[0][1].positions)
    for side, (_, rows) in enumerate(sides):
        has = [False, *map(is_not, rows.positions[1:], repeat(None))]
        new = list(compress(count(), map(gt, has, earlier))) if side else []
        yield new, list(map(and_, has, earlier))
        earlier = list(map(or_, has, earlier))


def _rows_added(table: MatchedTable, rows: Indexed) -> Cells:
    counts: list[Value] = [None if p is None else float(table.added.get(p, 1)) for p in rows.positions]
    return counts, [formats.GENERAL] * len(counts)


def _larger(key: str, columns: Sequence[Cells]) -> Cells:
    style = DecimalStyle({cell for cells, _ in columns for cell in cells if isinstance(cell, str)})

    def size(cell: tuple[Value, str]) -> float:
        """One that cannot be read must reach the verdict."""
        limit = as_limit(read_limit(key, cell[0], style))
        return limit if isinstance(limit, float) else -1.0 if limit is None else float("inf")

    rows = [max(row, key=size) for row in zip(*(zip(*cells, strict=True) for cells in columns), strict=True)]
    return [cell for cell, _ in rows], [code for _, code in rows]
