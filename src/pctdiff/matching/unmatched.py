"""Lists the rows that `match` left over, on a sheet and for a report."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from pctdiff.comparing.operands import Indexed
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.matching.pairing import Unmatched
from pctdiff.output.reports.digest import Entry, Shown, Unpaired
from pctdiff.regions import headers
from pctdiff.regions.headers import normalise_name
from pctdiff.rules.measures import REVIEW
from pctdiff.xlsx import formats
from pctdiff.xlsx.memory import NewSheet
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.references import letters

UNMATCHED = "Unmatched"


def unpaired(
    tables: Sequence[MatchedTable], rows: Sequence[Unmatched], is_open: Sequence[bool]
) -> list[Unpaired]:
    """Returns the rows as a report lists them. `is_open` says of each whether it needs review."""
    entries = []
    for (file, position, reason), needs_review in zip(rows, is_open, strict=True):
        table = tables[file]
        scan = table.region.scan
        naming = (*table.roles[:1], *table.keys)
        labels = {table.names[column]: headers.label(scan.columns[column][position]) for column in naming}
        value = scan.columns[table.values[0]][position]
        values = [Shown(None), Shown(None)]
        values[file if len(tables) == 2 else 0] = Shown(
            headers.label(value) if isinstance(value, DateSerial) else value
        )
        cell = f"{letters(table.values[0])}{scan.row_numbers[position]}"
        verdict = REVIEW if needs_review else None
        entry = Entry(cell, labels, values, verdict=verdict, reason=reason[0].upper() + reason[1:])
        entries.append(Unpaired(table.region.source.name, scan.sheet.name, entry))
    return entries


def unmatched_sheet(tables: Sequence[MatchedTable], unmatched: Sequence[Unmatched]) -> NewSheet:
    """Returns the sheet of these rows. Columns of one name in different files share a column of it."""
    rows = sorted(unmatched)
    files = _file_names(tables)
    columns: list[list[Value]] = [
        ["File", *(files[row.side] for row in rows)],
        ["Row", *(float(tables[row.side].region.scan.row_numbers[row.position]) for row in rows)],
        ["Reason", *(row.reason for row in rows)],
    ]
    codes = [[formats.GENERAL] * (len(rows) + 1) for _ in columns]
    places: dict[tuple[str, int], int] = {}  # by a name, and which of a file's columns of that name it is
    start = 1
    for file, table in enumerate(tables):
        own = Indexed([row.position for row in rows if row.side == file])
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
    return NewSheet(UNMATCHED, columns, codes, 1)


def _file_names(tables: Sequence[MatchedTable]) -> list[str]:
    """Returns the files' names, with their folders if they need those to differ."""
    paths = [table.region.source.name or f"file {number}" for number, table in enumerate(tables, 1)]
    names = [PurePath(path).name for path in paths]
    return names if len(set(names)) == len(names) else paths
