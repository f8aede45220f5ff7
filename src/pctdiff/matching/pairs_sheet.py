"""Builds the sheet on which `match` puts each pair of rows side by side."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, islice
from math import inf
from typing import Any, NamedTuple

from pctdiff.comparing.limits import as_limit, read_limit
from pctdiff.comparing.operands import Indexed
from pctdiff.functions import formulas
from pctdiff.matching.matched_table import Cells, MatchedTable, Sides
from pctdiff.options.limit_table import LIMITS_IN_AMOUNTS, LimitTable
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions import headers
from pctdiff.regions.companions import Companions
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.resolved import multiple
from pctdiff.values import units
from pctdiff.values.cells import is_blank
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx import formats
from pctdiff.xlsx.memory import NewSheet
from pctdiff.xlsx.model import Value

PAIRS = "Pairs"
_MOST_RUNS = 1000  # so many runs of row numbers always fit in a cell


class _Column(NamedTuple):
    name: str
    side: int
    values: list[Value]  # the first is the header
    codes: list[str]


class _Overlap(NamedTuple):
    """This says which of a side's rows an earlier side has too."""

    new: list[int]
    shared: list[int]


class PairsSheet:
    """The sheet has the keys, then each other column that says something new, then the values.

    The first place of a row map is the header's. Columns count from 1, and `settings` name this sheet's.
    """

    def __init__(
        self,
        sides: Sides,
        labels: Sequence[str],
        values: Comparisons,
        extra: Mapping[str, list[Value]] | None = None,
    ) -> None:
        """`extra` are further columns by their headers, each with a first place for that."""
        self._sides = sides
        self._overlaps = list(_overlaps(sides))
        self._columns: list[_Column] = []
        self._places: dict[tuple[int, int], int] = {}  # by side and source column
        self._of_one_side: set[str] = set()  # the names of columns that only some sides have filled
        self.row_lists: set[int] = set()  # the columns that name the rows of sums

        for index in range(len(sides[0][0].keys)):
            self._add_key(index)
        self._add_others(shows_first_role=bool(values[0].id) or len(values[0].by) > 1)
        self._drop_empty_columns({normalise_name(name) for settings in values for name in _named(settings)})
        for (table, rows), label in zip(sides, labels, strict=True):
            if table.source_rows:
                self._add(f"Rows added ({label})", 0, _rows_added(table, rows))
                self.row_lists.add(self._add(f"From rows ({label})", 0, _row_lists(table, rows)))
        for name, given in (extra or {}).items():
            self._add(name, 0, (list(given), [formats.GENERAL] * len(given)))
        tables = {settings.limits: self._table_with_larger_limits(settings.limits) for settings in values}
        self.settings = [
            replace(self._with_larger_limits(settings), limits=tables[settings.limits]) for settings in values
        ]
        first_value = len(self._columns) + 1
        self._values = [self._add_values(index) for index in range(len(values))]

        self._head(labels, first_value, names_sides=not values[0].shape.has_order)
        for index in range(len(values)):
            self._name_units(index)
        cells = [column.values for column in self._columns]
        codes = [column.codes for column in self._columns]
        self.sheet = NewSheet(
            PAIRS, cells, codes, 1, range(first_value, len(cells) + 1), label_columns=len(sides[0][0].keys)
        )

    def values(self, index: int) -> tuple[int, ...]:
        """Returns the columns of one compared value, for each side."""
        return self._values[index]

    def companions(self, index: int) -> list[Companions]:
        """Returns the columns that say more of one compared value, for each side."""
        return [
            table.companions[index].moved(partial(self._place, side))
            for side, (table, _) in enumerate(self._sides)
        ]

    def name(self, place: int) -> str:
        """Returns what a column is called in its own file."""
        return self._columns[place - 1].name

    def _place(self, side: int, column: int) -> int | None:
        return self._places.get((side, column))

    def _add(self, name: str, side: int, cells: Cells) -> int:
        """Adds a column, and returns its place."""
        self._columns.append(_Column(name, side, *cells))
        return len(self._columns)

    def _copy(self, side: int, column: int) -> int:
        table, rows = self._sides[side]
        return self._add(table.names[column], side, table.cells(column, rows))

    def _share(self, place: int, side: int, column: int) -> None:
        """Lets a column serve one more side, and fills it in for the rows that no earlier side has."""
        self._places[side, column] = place
        table, rows = self._sides[side]
        new = self._overlaps[side].new
        shared = self._columns[place - 1]
        values, codes = table.cells(column, Indexed([rows.positions[row] for row in new]))
        for row, value, code in zip(new, values, codes, strict=True):
            shared.values[row] = value
            shared.codes[row] = code

    def _add_key(self, index: int) -> None:
        first_key = self._sides[0][0].keys[index]
        self._places[0, first_key] = place = self._copy(0, first_key)
        for side, (table, _) in enumerate(self._sides[1:], 1):
            self._share(place, side, table.keys[index])

    def _add_others(self, *, shows_first_role: bool) -> None:
        """Adds the columns that say something new. An ID does, and a type unless the headers have it."""
        for side, (table, _) in enumerate(self._sides):
            types_and_parents = table.roles[1:] if shows_first_role else table.roles
            for column in table.names:
                if column in (*table.keys, *table.values, *types_and_parents):
                    continue
                if place := self._agreeing_namesake(side, column):
                    self._share(place, side, column)
                else:
                    self._places[side, column] = self._copy(side, column)

    def _drop_empty_columns(self, named: Collection[str]) -> None:
        """Removes the columns that no pair has filled, but leaves one for each name that an option has."""
        are_filled = [not all(map(is_blank, islice(column.values, 1, None))) for column in self._columns]
        names = {normalise_name(column.name) for column in compress(self._columns, are_filled)}
        kept = {}  # by their old places
        for place, column in enumerate(self._columns, 1):
            name = normalise_name(column.name)
            is_key = place <= len(self._sides[0][0].keys)
            if is_key or are_filled[place - 1] or (name in named and name not in names):
                kept[place] = column
                names.add(name)
            elif name not in named:
                self._of_one_side.add(name)
        new_places = {old: new for new, old in enumerate(kept, 1)}
        self._columns = list(kept.values())
        self._places = {source: new_places[old] for source, old in self._places.items() if old in kept}

    def _agreeing_namesake(self, side: int, column: int) -> int | None:
        """Returns the place of an earlier side's column that has the same name and contents."""
        table, rows = self._sides[side]
        name = normalise_name(table.names[column])
        for place, other in enumerate(self._columns, 1):
            if other.side < side and normalise_name(other.name) == name:
                own = table.values_in(column, rows)
                if all(own[row] == other.values[row] for row in self._overlaps[side].shared):
                    return place
        return None

    def _add_values(self, index: int) -> tuple[int, ...]:
        return tuple(self._copy(side, table.values[index]) for side, (table, _) in enumerate(self._sides))

    def _head(self, labels: Sequence[str], first_value: int, *, names_sides: bool) -> None:
        """Writes the headers. The first file's columns keep their names, so that --limit can name them."""
        uses = Counter(normalise_name(column.name) for column in self._columns)
        uses.update(self._of_one_side)
        for place, column in enumerate(self._columns, 1):
            is_repeated = uses[normalise_name(column.name)] > 1
            if place >= first_value:
                needs_label = is_repeated or names_sides
            else:
                needs_label = is_repeated and column.side > 0
            column.values[0] = f"{column.name} ({labels[column.side]})" if needs_label else column.name
            column.codes[0] = formats.GENERAL

    def _name_units(self, index: int) -> None:
        """Adds the files' units to the headers if they differ, to show why nothing is compared."""
        stated = [
            headers.unit_in_header(table.region.top_rows, table.region.header, table.values[index]).unit
            for table, _ in self._sides
        ]
        for place, unit in zip(self.values(index), stated, strict=True):
            cells = self._columns[place - 1].values
            if any(units.differ(unit, other) for other in stated) and units.in_header(str(cells[0])) != unit:
                cells[0] = f"{cells[0]} ({unit})"

    def _with_larger_limits(self, settings: Settings) -> Settings:
        """Returns settings in which a limit in amounts is the larger of those that a pair's rows have."""
        changes: dict[str, Any] = {}
        for key, spec in settings.given_limits.items():
            if LIMITS[key].is_percent or not isinstance(spec, str):
                continue
            factor, typed = multiple(spec)
            if name := self._add_larger(key, typed):
                changes[key] = name if factor == 1 else f"{formulas.number(factor)}*{name}"
        return replace(settings, **changes)

    def _table_with_larger_limits(self, table: LimitTable | None) -> LimitTable | None:
        """Returns the table, in whose multiples a name likewise stands for the larger of a pair's cells."""
        if table is None:
            return None
        meant = {}
        for key in [key for key in table.kinds if key in LIMITS_IN_AMOUNTS]:
            for _, typed in map(multiple, table.multiples(key)):
                if name := self._add_larger(key, typed):
                    meant[typed] = name
        return replace(table, columns_meant=meant) if meant else table

    def _add_larger(self, key: str, typed: str) -> str:
        """Returns the header of a column with the larger cell of those of one name, if there are several."""
        namesakes = [
            column for column in self._columns if normalise_name(column.name) == normalise_name(typed)
        ]
        if len(namesakes) < 2:
            return ""
        name = f"{namesakes[0].name} (larger)"
        if all(column.name != name for column in self._columns):
            self._add(name, 0, _larger(key, namesakes))
        return name


def _named(settings: Settings) -> Iterable[str]:
    """Returns all that the options may be naming a column of the pairs by."""
    limits = [str(spec) for spec in settings.given_limits.values()]
    names = [*settings.group, settings.added or ""]
    names += [spec.partition("=")[0].removesuffix("!") for spec in settings.costs]
    if table := settings.limits:
        names += table.names.values()
        limits += [word for key in table.kinds for word in table.multiples(key)]
    return [*names, *limits, *(multiple(limit)[1] for limit in limits)]


def _overlaps(sides: Sides) -> Iterator[_Overlap]:
    earlier: set[int] = set()
    for _, rows in sides:
        own = [row for row, position in enumerate(rows.positions) if row and position is not None]
        yield _Overlap([row for row in own if row not in earlier], [row for row in own if row in earlier])
        earlier.update(own)


def _rows_added(table: MatchedTable, rows: Indexed) -> Cells:
    counts: list[Value] = [
        None if position is None else float(len(table.source_rows.get(position, [position])))
        for position in rows.positions
    ]
    return counts, [formats.GENERAL] * len(counts)


def _row_lists(table: MatchedTable, rows: Indexed) -> Cells:
    """Returns for each sum the numbers that its rows have in their own file."""
    numbers = table.region.scan.row_numbers
    lists: list[Value] = []
    for position in rows.positions:
        sources = [] if position is None else table.source_rows.get(position, [position])
        lists.append(_in_runs([numbers[source] for source in sources]) or None)
    return lists, [formats.GENERAL] * len(lists)


def _in_runs(numbers: Sequence[int]) -> str:
    """Returns ascending numbers as in "2 to 5, 8, 9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    texts = [
        f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs[:_MOST_RUNS]
    ]
    more = sum(map(len, runs[_MOST_RUNS:]))
    return ", ".join(texts) + (f" and {more:,} more" if more else "")


def _larger(key: str, columns: Sequence[_Column]) -> Cells:
    style = DecimalStyle({cell for column in columns for cell in column.values if isinstance(cell, str)})

    def size(cell: Value) -> float:
        limit = as_limit(key, read_limit(key, cell, style))
        if isinstance(limit, float):
            return limit
        return -1.0 if limit is None else inf  # one that cannot be read must reach the verdict

    values, codes = [], []
    for row in range(len(columns[0].values)):
        sizes = [size(column.values[row]) for column in columns]
        largest = columns[sizes.index(max(sizes))]
        values.append(largest.values[row])
        codes.append(largest.codes[row])
    return values, codes
