"""Lists the rows that `match` left over, on a sheet and for a report."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from pctdiff.comparing.operands import Indexed
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import OTHER_TYPE
from pctdiff.measures.verdicts import REVIEW
from pctdiff.output.reports import figures
from pctdiff.output.reports.digest import Entry, Shown, Unpaired
from pctdiff.output.reports.row_texts import RowTexts
from pctdiff.regions import headers
from pctdiff.regions.headers import normalise_name
from pctdiff.xlsx import formats
from pctdiff.xlsx.memory import NewSheet
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.references import letters

UNMATCHED = "Unmatched"
_FIRST_ROW = 2  # under its header


class LeftOver(NamedTuple):
    """This is a row that is in no pair. Such rows are listed by file and position."""

    file: int
    position: int
    side: int
    reason: str
    needs_review: bool


def unpaired(
    tables: Sequence[MatchedTable], rows: Sequence[LeftOver], grouped_by: Sequence[str], *, has_order: bool
) -> list[Unpaired]:
    """Returns the rows as a summary or a report lists them.

    `grouped_by` names the columns by which a report counts. Without `has_order`, sides have no columns there.
    """
    group_columns = [_columns_named(table, grouped_by) for table in tables]
    texts = [RowTexts(table.region) for table in tables]
    entries = []
    for number, row in enumerate(rows, _FIRST_ROW):
        table = tables[row.file]
        scan = table.region.scan
        names = (headers.label(scan.columns[column][row.position]) for column in group_columns[row.file])
        group = ", ".join(filter(None, names))
        entry = _entry(table, texts[row.file], row, row.side if has_order else 0)
        listed_at = UNMATCHED, f"A{number}"
        entries.append(Unpaired(table.region.source.name, scan.sheet.name, entry, group, listed_at))
    return entries


def _columns_named(table: MatchedTable, names: Sequence[str]) -> list[int]:
    by_name = {normalise_name(name): column for column, name in reversed(table.names.items())}
    return [by_name[name] for name in map(normalise_name, names) if name in by_name]


def _entry(table: MatchedTable, texts: RowTexts, row: LeftOver, side: int) -> Entry:
    """Returns a row with its value under its side. A row of another type belongs to neither."""
    scan = table.region.scan
    naming = (*table.roles[:1], *table.keys)
    labels = {table.names[column]: texts.text(column, row.position) for column in naming}
    value = scan.columns[table.values[0]][row.position]
    values, units, qualifiers = [Shown(None), Shown(None)], ["", ""], ["", ""]
    if not row.reason.startswith(OTHER_TYPE):
        values[side] = Shown(headers.label(value) if isinstance(value, DateSerial) else value)
        if isinstance(value, float):
            style = scan.columns[table.values[0]].styles[row.position]
            values[side] = figures.given(value, table.region.source.book.number_format(style))
        units[side] = texts.unit(table.companions[0], row.position)
        qualifiers[side] = texts.qualifiers(table.companions[0], row.position)
    cell = f"{letters(table.values[0])}{scan.row_numbers[row.position]}"
    verdict = REVIEW if row.needs_review else None
    reason = row.reason[0].upper() + row.reason[1:]
    return Entry(cell, labels, values, verdict=verdict, reason=reason, units=units, qualifiers=qualifiers)


def unmatched_sheet(tables: Sequence[MatchedTable], rows: Sequence[LeftOver]) -> NewSheet:
    """Returns the sheet of these rows. Columns of one name in different files share a column of it."""
    files = _file_names(tables)
    columns: list[list[Value]] = [
        ["File", *(files[row.file] for row in rows)],
        ["Row", *(float(tables[row.file].region.scan.row_numbers[row.position]) for row in rows)],
        ["Reason", *(row.reason for row in rows)],
    ]
    codes = [[formats.GENERAL] * (len(rows) + 1) for _ in columns]
    places: dict[tuple[str, int], int] = {}  # by a name, and which of a file's columns of that name it is
    start = 1
    for file, table in enumerate(tables):
        own = Indexed([row.position for row in rows if row.file == file])
        stop = start + len(own.positions)
        seen = Counter[str]()
        for column, name in table.names.items():
            plain_name = normalise_name(name)
            seen[plain_name] += 1
            place = places.setdefault((plain_name, seen[plain_name]), len(columns))
            if place == len(columns):
                columns.append([name, *[None] * len(rows)])
                codes.append([formats.GENERAL] * (len(rows) + 1))
            columns[place][start:stop], codes[place][start:stop] = table.cells(column, own)
        start = stop
    return NewSheet(UNMATCHED, columns, codes, 1, label_columns=2)


def _file_names(tables: Sequence[MatchedTable]) -> list[str]:
    """Returns the files' names, with their folders if they need those to differ."""
    paths = [table.region.source.name or f"file {number}" for number, table in enumerate(tables, 1)]
    names = [PurePath(path).name for path in paths]
    return names if len(set(names)) == len(names) else paths
