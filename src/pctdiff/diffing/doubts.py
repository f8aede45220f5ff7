"""Words what was guessed in lining two versions up, and what the reader should not rely on."""

from collections.abc import Iterator, Sized

from pctdiff.diffing.changes_sheet import ROOM
from pctdiff.diffing.lineup import Lineup
from pctdiff.diffing.versions import Versions
from pctdiff.errors import Message, message
from pctdiff.sources.source import Source
from pctdiff.xlsx.references import letters

_NAME_THE_KEY = "Name the columns that identify a row with --key."
_LEAST_SHARED = 0.2  # of the cells of the smaller version
_SAMPLED_ROWS = 500


def of_sources(old: Source, new: Source) -> list[Message]:
    """Returns what reading the two files gave to note. The old one's signature is not harmed."""
    warnings = [warning.at(old.name) for warning in old.warnings if warning.code != "signed"]
    warnings += [warning.at(new.name) for warning in new.warnings]
    return list(dict.fromkeys(warnings))


def of_versions(versions: Versions, listed: Sized) -> Iterator[Message]:
    """Yields the warnings about the comparison itself."""
    if _are_unrelated(versions):
        cause = "The two files have almost nothing in common, so they may not be versions of one workbook."
        yield message("unrelated", cause, "Check their names.")
    else:
        for lineup in versions.compared:
            yield from _of_rows(lineup)

    old = sum(lineup.old.grid.uncached for lineup in versions.lineups)
    new = sum(lineup.new.grid.uncached for lineup in versions.lineups)
    if old or new:
        cause = f"Formulas with no stored result were compared by their text: {old:,} in the old version"
        cause += f" and {new:,} in the new."
        yield message(
            "uncached", cause, "To compare their results, open and save the files in a spreadsheet."
        )
    if len(listed) > ROOM:
        cause = f"There are {len(listed):,} changes, more than a sheet holds: the list stops after {ROOM:,}."
        yield message("too-many-changes", cause, "Leave small changes out with --limit, or use --sheet.")


def guesses(versions: Versions, has_text_file: bool) -> Iterator[str]:
    """Yields a sentence for each renamed sheet, and for each whose rows did not all stay in place."""
    for lineup in versions.lineups:
        old, new = lineup.old.grid.name, lineup.new.grid.name
        if old != new and not has_text_file:
            yield f'The sheet "{new}" was compared with "{old}".'
        if len(versions.parts[lineup]) > 1:
            yield f'The tables of "{new}" were lined up one by one.'
            continue
        rows = lineup.rows
        have_stayed = rows.old == rows.new and all(rows.new_of.get(row) == row for row in rows.old)
        if rows.new_of and not have_stayed:
            yield f'The rows of "{new}" were lined up by {_basis(lineup)}.'


def _basis(lineup: Lineup) -> str:
    names = []
    for column in lineup.new_key:
        header = lineup.new.column_name(column)
        names.append(f"{letters(column)} ({header})" if header else letters(column))
    if len(names) > 1:
        return f"the columns {', '.join(names[:-1])} and {names[-1]}"
    return f"column {names[0]}" if names else "their contents"


def _of_rows(lineup: Lineup) -> Iterator[Message]:
    start = f'The rows of "{lineup.new.grid.name}" could not be lined up with confidence:'
    if lineup.guessed:
        yield message(
            "rows-unsure", f"{start} {lineup.guessed:,} were paired by their order alone.", _NAME_THE_KEY
        )
    elif lineup.ambiguous > 1:
        cause = f"{start} {lineup.ambiguous:,} that are listed as removed may have been changed instead."
        yield message("rows-unsure", cause, _NAME_THE_KEY)
    elif lineup.unmatched:
        yield message("rows-unsure", f"{start} most have no partner in the other version.", _NAME_THE_KEY)


def _are_unrelated(versions: Versions) -> bool:
    """Returns whether both versions hold something, and no pair of sheets has much in common."""
    old = [*versions.removed, *(lineup.old.grid for lineup in versions.lineups)]
    new = [*versions.added, *(lineup.new.grid for lineup in versions.lineups)]
    if not (any(grid.height for grid in old) and any(grid.height for grid in new)):
        return False
    return not any(map(_is_related, versions.lineups))


def _is_related(lineup: Lineup) -> bool:
    """Returns whether two sheets share their headers, or a fair part of their rows share a cell."""
    old, new = lineup.old.grid, lineup.new.grid
    columns = [(old.columns[a].values, new.columns[b].values) for a, b in lineup.columns.new_of.items()]
    if 2 * len(columns) < min(len(old.columns), len(new.columns)):
        return False
    if lineup.old.main_header in lineup.rows.new_of:
        return True
    pairs = list(lineup.rows.new_of.items())
    step = len(pairs) // _SAMPLED_ROWS + 1
    alike = sum(any(a[x] is not None and a[x] == b[y] for a, b in columns) for x, y in pairs[::step])
    return alike > 0 and alike * step >= _LEAST_SHARED * min(old.height, new.height)
