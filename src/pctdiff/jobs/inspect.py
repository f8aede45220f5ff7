"""Says what a workbook holds that could be compared: the `inspect` command."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from pctdiff.jobs.suggestions import Suggestion, likely_options
from pctdiff.output.ownership import markers, own_sheets
from pctdiff.output.ownership.candidates import Watch, places
from pctdiff.regions import headers
from pctdiff.regions.arrangements import Options
from pctdiff.regions.top_rows import TopRows
from pctdiff.report import NumericColumn, SheetView
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet, Value
from pctdiff.xlsx.references import letters

_EXAMPLES = 3


class Inspection(NamedTuple):
    """One sheet's view, and the suggestions from which its commands were made, the likeliest first."""

    view: SheetView
    suggestions: tuple[Suggestion, ...]


def inspect_book(source: Source) -> tuple[SheetView, ...]:
    """Returns a view of each sheet that holds the user's data."""
    return tuple(inspection.view for inspection in inspect_sheets(source))


def inspect_sheets(source: Source) -> list[Inspection]:
    """Returns the view and the suggestions of each sheet that holds the user's data."""
    return [_inspect(source, sheet) for sheet in own_sheets.data_sheets(source.book)]


def _inspect(source: Source, sheet: Sheet) -> Inspection:
    top = TopRows.of(sheet)
    ours = Watch(places(markers.read(source.book, sheet), top.rows)).ours
    amounts = _amounts_by_column(top, ours)

    on_sheet: Options = {"sheet": sheet.name} if len(source.book.sheets) > 1 else {}
    suggestions = [
        Suggestion("annotate", on_sheet | options) for options in likely_options(top, amounts, ours)
    ]
    commands = [suggestion.command_line(source.name or "FILE") for suggestion in suggestions]

    names = top.names(top.header)
    numeric_columns = []
    for column, values in amounts.items():
        examples = tuple(_example(value) for value in values[:_EXAMPLES])
        numeric_columns.append(NumericColumn(letters(column), names.get(column) or None, examples))

    view = SheetView(
        sheet=sheet.name,
        header_row=top.header,
        numeric_columns=tuple(numeric_columns),
        command=commands[0] if commands else None,
        other_commands=tuple(commands[1:]),
    )
    return Inspection(view, tuple(suggestions))


def _amounts_by_column(top: TopRows, ours: Collection[int]) -> dict[int, list[Value]]:
    """Returns the quantities of each of the user's columns in which at least half the cells hold one."""
    cells: dict[int, list[Value]] = defaultdict(list)
    for number, row in top.rows.items():
        if number > (top.header or 0):
            for column, cell in row.items():
                if cell.value not in (None, "") and column not in ours:
                    cells[column].append(cell.value)

    numeric = {}
    for column in sorted(cells):
        amounts = [value for value in cells[column] if headers.is_quantity(value)]
        if 2 * len(amounts) >= len(cells[column]):
            numeric[column] = amounts
    return numeric


def _example(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return headers.label(value) or "(formula)"
