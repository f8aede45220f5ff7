"""Reads two versions of a workbook, and lines up the sheets that were asked for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pctdiff.diffing import text_files
from pctdiff.diffing.grid import Grid
from pctdiff.diffing.lineup import Lineup
from pctdiff.diffing.own_sheets import users_sheets
from pctdiff.diffing.reading import read_grid
from pctdiff.diffing.request import Request
from pctdiff.diffing.sheets import pair_sheets
from pctdiff.diffing.tables import parts_of
from pctdiff.errors import located, refusal
from pctdiff.options.kinds import nearest
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet


class Versions(NamedTuple):
    """These are the sheets of two versions."""

    lineups: Sequence[Lineup]
    added: Sequence[Grid] = ()
    removed: Sequence[Grid] = ()
    referred_to: Sequence[Lineup] = ()  # not asked for, but formulas may follow their cells
    parts: Mapping[Lineup, Sequence[Lineup]] = {}  # of each of all those

    @property
    def compared(self) -> list[Lineup]:
        """Gives the parts of the sheets that were asked for."""
        return [part for lineup in self.lineups for part in self.parts[lineup]]


class _Reader:
    """Reads the sheets of one version, each once."""

    def __init__(self, source: Source, request: Request, has_text_file: bool) -> None:
        self._source = source
        self._read = text_files.read_typed if has_text_file else read_grid
        self._grids: dict[str, Grid] = {}
        self.is_text = source.fields is not None
        with located(source.name):
            if source.fields:
                text_files.convert_fields(source.fields, request.decimal)
            self.sheets = users_sheets(source.book)

    def named(self, name: str) -> Sheet | None:
        """Returns the sheet of that name, in any letter case."""
        return next((sheet for sheet in self.sheets if sheet.name.casefold() == name.casefold()), None)

    def grid(self, sheet: Sheet) -> Grid:
        """Returns a sheet's cells."""
        if sheet.name not in self._grids:
            with located(self._source.name):
                self._grids[sheet.name] = self._read(sheet)
        return self._grids[sheet.name]

    def grids(self) -> list[Grid]:
        """Returns the cells of all sheets."""
        return [self.grid(sheet) for sheet in self.sheets]


def line_up(old: Source, new: Source, request: Request) -> Versions:
    """Returns the sheets of both, lined up. Refuses a sheet or a key that neither has."""
    has_text_file = bool(old.fields or new.fields)
    old_reader = _Reader(old, request, has_text_file)
    new_reader = old_reader if new is old else _Reader(new, request, has_text_file)
    _check_sheets(request.sheets, [*old_reader.sheets, *new_reader.sheets])
    if request.sheets:
        versions = _named_sheets(old_reader, new_reader, request)
    else:
        versions = _all_sheets(old_reader.grids(), new_reader.grids(), request.key)
    _check_key(request.key, versions.lineups)
    return versions._replace(
        added=_new_to(old, versions.added),
        removed=_new_to(new, versions.removed),
        parts={lineup: parts_of(lineup) for lineup in (*versions.lineups, *versions.referred_to)},
    )


def _new_to(source: Source, grids: Sequence[Grid]) -> list[Grid]:
    """Returns the sheets but the empty ones that LibreOffice makes of the source's chart sheets."""
    return [grid for grid in grids if grid.height or grid.name not in source.book.sheet_names]


def _all_sheets(old: Sequence[Grid], new: Sequence[Grid], key: Sequence[str]) -> Versions:
    pairing = pair_sheets(old, new)
    lineups = [Lineup(old[pairing.old_of[place]], new[place], key) for place in sorted(pairing.old_of)]
    return Versions(
        lineups, [new[place] for place in pairing.added], [old[place] for place in pairing.removed]
    )


def _named_sheets(old: _Reader, new: _Reader, request: Request) -> Versions:
    names = request.sheets
    old_sheets = old.sheets if old.is_text else [sheet for name in names if (sheet := old.named(name))]
    new_sheets = new.sheets if new.is_text else [sheet for name in names if (sheet := new.named(name))]
    if old is new and len(names) == 2:
        old_sheets, new_sheets = old_sheets[:1], new_sheets[-1:]
        return Versions([Lineup(old.grid(old_sheets[0]), new.grid(new_sheets[0]), request.key)])

    old_grids = [old.grid(sheet) for sheet in dict.fromkeys(old_sheets)]
    new_grids = [new.grid(sheet) for sheet in dict.fromkeys(new_sheets)]
    if len(old_grids) == len(new_grids) and not any(map(_names_other_sheets, old_grids)):
        return _all_sheets(old_grids, new_grids, request.key)

    # A sheet may have had another name, and its formulas may have followed the cells of others.
    whole = _all_sheets(old.grids(), new.grids(), request.key)
    if len(old_grids) == len(new_grids) == 1:
        lineups = [Lineup(old_grids[0], new_grids[0], request.key)]
    else:
        lineups = [one for one in whole.lineups if one.old.grid in old_grids or one.new.grid in new_grids]
    taken = [grid for lineup in lineups for grid in (lineup.old.grid, lineup.new.grid)]
    return Versions(
        lineups,
        [grid for grid in whole.added if grid in new_grids and grid not in taken],
        [grid for grid in whole.removed if grid in old_grids and grid not in taken],
        [lineup for lineup in whole.lineups if lineup.old.grid not in taken],
    )


def _names_other_sheets(grid: Grid) -> bool:
    return any(
        "!" in formula.text for column in grid.columns.values() for formula in column.formulas.values()
    )


def _check_sheets(names: Sequence[str], sheets: Sequence[Sheet]) -> None:
    known = list(dict.fromkeys(sheet.name for sheet in sheets))
    for name in names:
        if name.casefold() not in map(str.casefold, known):
            cause = f'neither version has a sheet "{name}".{nearest(name, known)}'
            raise refusal("no-sheet", cause, f"Give --sheet one of: {', '.join(known[:20])}.")


def _check_key(names: Sequence[str], lineups: Sequence[Lineup]) -> None:
    if not names or any(lineup.is_key_given for lineup in lineups):
        return
    known = [lineup.new.column_name(column) for lineup in lineups for column in lineup.columns.old_of]
    missing = next((name for name in names if name not in known), names[0])
    cause = f'no sheet has the column "{missing}" in both versions.{nearest(missing, known)}'
    if len(names) > 1 and missing in known:
        cause = f"no sheet has all of the columns {', '.join(names)} in both versions."
    raise refusal("no-column", cause, "Give --key a header or a letter, once for each column.")
