"""The rows that `match` left over, as a sheet and for a report."""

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
    """For a report."""
    found = []
    for (file, position, reason), needs_review in zip(rows, is_open, strict=True):
        table = tables[file]
        scan, column = table.region.scan, table.values[0]
        labels = {
            table.names[c]: headers.label(scan.columns[c][position]) for c in (*table.roles[:1], *table.keys)
        }
        value = scan.columns[column][position]
        shown = Shown(headers.label(value) if isinstance(value, DateSerial) else value)
        values = [shown if side == (file if len(tables) == 2 else 0) else Shown(None) for side in range(2)]
        cell, verdict = f"{letters(column)}{scan.row_numbers[position]}", REVIEW if needs_review else None
        entry = Entry(cell, labels, values, None, None, verdict, reason.capitalize()[0] + reason[1:])
        found.append(Unpaired(table.region.source.name, scan.sheet.name, entry))
    return found


def unmatched_sheet(tables: Sequence[MatchedTable], unmatched: Sequence[Unmatched]) -> NewSheet:
    """Columns of one name in different files share a column."""
    rows = sorted(unmatched)
    paths = [table.region.source.name or f"file {number}" for number, table in enumerate(tables, 1)]
    files = [PurePath(path).name for path in paths]
    files = files if len(set(files)) == len(files) else paths
    columns: list[list[Value]] = [
        ["File", *(files[row.side] for row in rows)],
        ["Row", *(float(tables[row.side].region.scan.row_numbers[row.position]) for row in rows)],
        ["Reason", *(row.reason for row in rows)],
    ]
    codes = [[formats.GENERAL] * (len(rows) + 1) for _ in columns]
    places: dict[tuple[str, int], int] = {}
    for file, table in enumerate(tables):
        own, seen = Indexed([row.position for row in rows if row.side == file]), Counter[str]()
        start = 1 + sum(row.side < file for row in rows)
        for column, name in table.names.items():
            seen[normalise_name(name)] += 1
            place = places.setdefault((normalise_name(name), seen[normalise_name(name)]), len(columns))
            if place == len(columns):
                columns.append([name, *[None] * len(rows)])
                codes.append([formats.GENERAL] * (len(rows) + 1))
            stop = start + len(own.positions)
            columns[place][start:stop], codes[place][start:stop] = table.cells(column, own)
    return NewSheet(UNMATCHED, columns, codes, 1)
