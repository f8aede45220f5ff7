"""Says what a workbook holds that could be compared: the `inspect` command."""

from dataclasses import replace
from typing import NamedTuple

from pctdiff.jobs.suggesting.columns import Column
from pctdiff.jobs.suggesting.ranking import suggestions_for
from pctdiff.jobs.suggesting.roles import Role
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggesting.two_tables import for_two_tables
from pctdiff.jobs.suggestions import Suggestion
from pctdiff.output.ownership import markers, own_sheets
from pctdiff.output.ownership.candidates import Watch, places
from pctdiff.regions import headers
from pctdiff.regions.top_rows import TopRows
from pctdiff.report import NumericColumn, SheetView
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet, Value
from pctdiff.xlsx.references import letters

_EXAMPLES = 3


class Inspection(NamedTuple):
    """An inspection has one sheet's view, and the suggestions behind its commands, the likeliest first."""

    view: SheetView
    suggestions: tuple[Suggestion, ...]
    table: Table


def inspect_book(source: Source) -> tuple[SheetView, ...]:
    """Returns a view of each sheet that holds the user's data."""
    return tuple(inspection.view for inspection in inspect_sheets(source))


def inspect_sheets(source: Source) -> list[Inspection]:
    """Returns the view and the suggestions of each sheet that holds the user's data."""
    tables = [_table(source, sheet) for sheet in own_sheets.data_sheets(source.book)]
    return [_inspection(source, table, suggestions_for(table, tables)) for table in tables]


def inspect_sheet(source: Source, sheet: Sheet, header_row: int | None = None) -> Inspection:
    """Returns the view and the suggestions of one sheet on its own, with the header that the user chose."""
    table = _table(source, sheet, header_row)
    return _inspection(source, table, suggestions_for(table, [table]))


def suggestions_for_two(first: Inspection, second: Inspection) -> list[Suggestion]:
    """Returns the jobs that compare two sheets, the likeliest first. Their sources must still be open."""
    return for_two_tables(first.table, second.table)


def _table(source: Source, sheet: Sheet, header_row: int | None = None) -> Table:
    top = TopRows.of(sheet, header_row)
    ours = Watch(places(markers.read(source.book, sheet), top.rows)).ours
    return Table(source, sheet, top, ours)


def _inspection(source: Source, table: Table, suggestions: list[Suggestion]) -> Inspection:
    if len(source.book.sheets) > 1:
        on_sheet = {"sheet": table.sheet.name}
        suggestions = [replace(job, options={**on_sheet, **job.options}) for job in suggestions]
    commands = [suggestion.command_line(source.name or "FILE") for suggestion in suggestions]

    numeric = [column for column in table.columns if column.is_numeric]
    view = SheetView(
        sheet=table.sheet.name,
        header_row=table.top.header,
        numeric_columns=tuple(
            _view(column) for column in numeric if table.roles[column] is not Role.COMPANION
        ),
        command=commands[0] if commands else None,
        other_commands=tuple(commands[1:]),
        doubt=suggestions[0].doubt if suggestions else None,
    )
    return Inspection(view, tuple(suggestions), table)


def _view(column: Column) -> NumericColumn:
    examples = tuple(_example(column.cells[offset]) for offset in sorted(column.quantity_rows)[:_EXAMPLES])
    return NumericColumn(letters(column.number), column.name or None, examples)


def _example(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return headers.label(value) or "(formula)"
