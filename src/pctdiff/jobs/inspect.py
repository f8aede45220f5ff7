"""`inspect`: what a workbook holds that could be compared."""

import os
import re
import shlex
from collections.abc import Sequence
from itertools import combinations
from math import log10
from statistics import median

from pctdiff.errors import ignoring
from pctdiff.output.ownership import markers, own_sheets
from pctdiff.output.ownership.candidates import Watch, places
from pctdiff.regions import headers
from pctdiff.regions.arrangements import down_a_column, side_by_side
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.periods import older_first
from pctdiff.regions.top_rows import TopRows, letter_column
from pctdiff.report import NumericColumn, SheetView
from pctdiff.sources.source import Source
from pctdiff.values import quantities, units
from pctdiff.xlsx.model import Sheet, Value
from pctdiff.xlsx.references import letters

_MOST_COLUMNS = 50
_NOT_A_MEASURE = re.compile(
    r"\b(?:id|no|nr|number|code|year|batch|limit|level|zip|sku|qty|quantity)\b|#", re.I
)


def inspect_book(source: Source) -> tuple[SheetView, ...]:
    return tuple(_view(source, sheet) for sheet in own_sheets.data_sheets(source.book))


def _view(source: Source, sheet: Sheet) -> SheetView:
    top = TopRows.of(sheet)
    ours = Watch(places(markers.read(source.book, sheet), top.rows)).ours
    cells: dict[int, list[Value]] = {}
    for number, row in top.rows.items():
        for column, entry in row.items() if number > (top.header or 0) else ():
            if entry.value not in (None, "") and column not in ours:
                cells.setdefault(column, []).append(entry.value)
    amounts = {column: list(filter(headers.is_quantity, cells[column])) for column in sorted(cells)}
    numeric = {column: found for column, found in amounts.items() if 2 * len(found) >= len(cells[column])}
    names = top.names(top.header)
    listed = [
        NumericColumn(letters(column), names.get(column) or None, tuple(map(_example, found[:3])))
        for column, found in numeric.items()
    ]
    pair = _likeliest_pair(top, numeric, names)
    measured = [column for column in numeric if not _NOT_A_MEASURE.search(names.get(column, ""))]
    found = list(side_by_side(top, list(numeric), ours))
    if pair:
        a, b = _specs(top, older_first(top, pair), names)
        found.append(["-a", a, "-b", b])
    if series := down_a_column(top, [*measured, *(column for column in numeric if column not in measured)]):
        date, flags = series
        if pair and date in pair:
            found.pop()
        found.insert(len(found) if len(set(measured) - {date}) > 1 else 0, flags)
    command, *others = [_command(source, sheet, flags) for flags in found] or [""]
    return SheetView(sheet.name, top.header, tuple(listed), command or None, tuple(others))


def _likeliest_pair(
    top: TopRows, numeric: dict[int, list[Value]], names: dict[int, str]
) -> tuple[int, int] | None:
    """Two columns that share rows and a unit; of those, near and readable ones of a like size."""
    sizes = {column: _magnitude(found) for column, found in list(numeric.items())[:_MOST_COLUMNS]}
    amounts, unreadable, stated = {}, {}, {}
    for column in sizes:
        header = top.header and headers.last_header_row(top.rows, top.header, [column], ())
        cells = {n: headers.value_at(top.rows, n, column) for n in top.rows if n > (header or 0)}
        amounts[column] = {number for number, cell in cells.items() if headers.is_quantity(cell)}
        unreadable[column] = any(_is_unreadable(cell) for cell in cells.values())
        stated[column] = headers.unit_in_header(top.rows, header, column).unit

    def unlikeness(pair: tuple[int, int]) -> tuple[bool, int, float]:
        a, b = pair
        doubts = sum(bool(_NOT_A_MEASURE.search(names.get(column, ""))) for column in pair)
        distance = abs(sizes[a] - sizes[b]) + 0.3 * (b - a) + 0.5 * (unreadable[a] + unreadable[b])
        return units.differ(stated[a], stated[b]), doubts, round(distance, 1)

    pairs = ((a, b) for a, b in combinations(sizes, 2) if amounts[a] & amounts[b])
    return min(pairs, key=unlikeness, default=None)


def _is_unreadable(cell: Value) -> bool:
    return headers.is_words(cell) or not (cell is None or isinstance(cell, str) or headers.is_quantity(cell))


def _command(source: Source, sheet: Sheet, flags: Sequence[str]) -> str:
    path = source.name or "FILE"
    words = [f".{os.sep}{path}" if path.startswith("-") else path]
    words += ["--sheet", sheet.name] if len(source.book.sheets) > 1 else []
    return " ".join(["pctdiff", "annotate", *map(_quote, [*words, *flags])])


def _specs(top: TopRows, pair: tuple[int, int], names: dict[int, str]) -> list[str]:
    """Names, if `annotate` would find these very columns by them."""
    specs = [_spec(column, names) for column in pair]
    with ignoring("no-column", "several-columns"):
        if top.find(specs).columns == pair:
            return specs
    return [f"{letters(column)}:{letters(column)}" for column in pair]


def _example(value: Value) -> str:
    return f"{value:.10g}" if isinstance(value, float) else headers.label(value) or "(formula)"


def _magnitude(values: list[Value]) -> float:
    typed = (quantities.quantity_in(quantities.parse(value)) for value in values if isinstance(value, str))
    numbers = [value for value in values if isinstance(value, float)]
    numbers += [quantity.with_point or quantity.with_comma or 0 for quantity in typed if quantity]
    return log10(median(map(abs, numbers or [1.0])) or 1)


def _spec(column: int, names: dict[int, str]) -> str:
    name = names.get(column, "")
    unique = [normalise_name(other) for other in names.values()].count(normalise_name(name)) == 1
    # No one way of quoting these works in both cmd and PowerShell.
    pasteable = name.isprintable() and not (os.name == "nt" and re.search(r'["$`%!]', name))
    is_usable = name and unique and pasteable and not (":" in name and letter_column(name))
    return name if is_usable else f"{letters(column)}:{letters(column)}"


def _quote(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:\\/-]+", word) else '"' + word.replace('"', '""') + '"'
