"""Reads and writes markers: the hidden names that say where our columns were, and what was written there.

docs/formats.md gives both formats. A marker is only a pointer: `earlier_columns` decides what is ours.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from pctdiff.output.ownership.fingerprints import checksum
from pctdiff.output.ownership.names import PREFIX, SETTINGS, SUMMARY, VERSION, our_names
from pctdiff.output.ownership.stored_runs import forget_other_runs
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Book, Name, Sheet, Value
from pctdiff.xlsx.references import Area, letters, quoted

_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*\""""
_STATE = (
    r'"f=(?P<formulas>[0-9a-f.]*);h=(?P<header>[0-9a-f]+);v=(?P<values>[0-9a-f]+)'
    r'(?:;s=(?P<settings>[0-9a-f]+);n=(?P<roles>[\w ]*))?"'
)
_LONGEST_TEXT = 255  # in a formula
# A reference has at most 91 characters, whatever its sheet is called later. A formula holds 8,192.
_MOST_INPUTS = 80


@dataclass(frozen=True, eq=False)
class Marker:
    """A marker describes one column of ours in one table."""

    key: str
    column: int
    rows: range  # numbers, from the header's to the last that we may replace
    operands: tuple[int, ...]
    formulas: tuple[str, ...]  # the fingerprints of the column's formulas; none for constants
    header: str  # its CRC
    values: int  # the checksum of the constants, or the count of the formulas; 0 if that is not known
    settings: str = ""  # the digest under which they are stored
    named: Mapping[str, int] = field(default_factory=dict)  # the other columns that options name, by role
    has_header: bool = True
    is_torn: bool = False  # the header has moved without the rows
    version: int = VERSION
    name: str = ""

    # These are not in its name: `marked_runs` works them out.
    foreign: frozenset[str] = frozenset()  # digests of the cells in the column that were never ours
    is_stale: bool = False  # cells have moved, and the references have stayed behind
    has_moved: bool = False  # `column` was found by its header
    former_operands: tuple[int, ...] = ()  # where `operands` were, if they were found by their headers

    def adds_up(self, values: Iterable[Value]) -> bool:
        """Returns whether these are the constants that were written."""
        if self.version == 1:
            return checksum(values, digits=15) == self.values
        return checksum(values) == self.values


def read(book: Book, sheet: Sheet) -> list[Marker]:
    """Returns the sheet's markers as they are stored, without those that have lost a reference."""
    return [marker for _, _, marker in _column_names(book, sheet) if marker]


def broken_keys(book: Book, sheet: Sheet) -> set[str]:
    """Returns the keys of the markers that have lost a reference, as when their column was deleted."""
    return {key for _, key, marker in _column_names(book, sheet) if marker is None}


def write(book: Book, sheet: Sheet, markers: Sequence[Marker], outdated: Iterable[Marker]) -> None:
    """Stores the markers. Removes outdated and broken ones, and the settings that none refers to."""
    renewed = {marker.name for marker in markers}
    gone = {marker.name for marker in outdated} - renewed
    in_use = {marker.settings for marker in markers}
    for name, _, marker in _column_names(book, sheet):
        if marker is None or name.name in gone:
            book.undefine(name)
        elif name.name not in renewed:
            in_use.add(marker.settings)
    taken = {name.name.lower() for name in book.names()}
    numbers = count(1)
    for marker in markers:
        title = marker.name or _free_name(marker.key, numbers, taken)
        book.define(Name(title, _formula(sheet, marker), sheet.name, hidden=True))
    forget_other_runs(book, sheet, in_use)


def _free_name(key: str, numbers: Iterator[int], taken: set[str]) -> str:
    names = (f"{PREFIX}{key.replace(':', '_')}.{number}" for number in numbers)
    return next(name for name in names if name not in taken)


def _formula(sheet: Sheet, marker: Marker) -> str:
    """Returns what a marker's name refers to. Named columns that would pass Excel's limits are left out."""

    def reference(column: int, rows: Sequence[int]) -> str:
        return f"{quoted(sheet.name)}!" + ":".join(f"${letters(column)}${row}" for row in rows)

    body = [marker.rows[0], marker.rows[-1]]
    # A single cell follows also where only some rows shift, as when a table gains a column.
    anchor = body[:1] if marker.has_header else body
    operands = marker.operands[:_MOST_INPUTS]
    roles = list(marker.named)[: _MOST_INPUTS - len(operands)]
    state = f"f={'.'.join(marker.formulas)};h={marker.header};v={marker.values:x};s={marker.settings};n="
    while roles and len(state + " ".join(roles)) > _LONGEST_TEXT:
        roles.pop()
    references = [reference(marker.column, anchor), reference(marker.column, body)]
    references += [reference(column, anchor) for column in operands]
    references += [reference(marker.named[role], anchor) for role in roles]
    return f'CHOOSE(1,{",".join(references)},"{state}{" ".join(roles)}")'


def _column_names(book: Book, sheet: Sheet) -> Iterator[tuple[Name, str, Marker | None]]:
    """Yields each name that marks a column of the sheet, its key, and its marker if that can be read."""
    for name, version, key in our_names(book):
        if name.sheet == sheet.name and key != SUMMARY and not key.startswith(SETTINGS):
            column_key = key.replace("reldiff_", "reldiff:")
            yield name, column_key, _parse(name, version, column_key)


def _parse(name: Name, version: int, key: str) -> Marker | None:
    state = re.search(_STATE, name.formula)
    areas = _referenced_areas(name.formula)
    if not state or not areas:
        return None
    if version == 1:  # it has whole columns, and no header cell
        areas = [areas[0], areas[0]._replace(top=1, bottom=size_caps.ROWS), *areas[1:]]
    roles = (state["roles"] or "").split()
    operand_count = len(areas) - 2 - len(roles)
    if operand_count < 1:
        return None
    header_cell, body, *inputs = areas
    columns = [area.left for area in inputs]
    return Marker(
        key=key,
        column=header_cell.left,
        rows=range(body.top, body.bottom + 1),
        operands=tuple(columns[:operand_count]),
        formulas=tuple(digest for digest in state["formulas"].split(".") if digest),
        header=state["header"],
        values=int(state["values"], 16),
        settings=state["settings"] or "",
        named=dict(zip(roles, columns[operand_count:], strict=True)),
        is_torn=header_cell.left != body.left,
        version=version,
        name=name.name,
    )


def _referenced_areas(formula: str) -> list[Area]:
    """Returns the areas among a marker's arguments, or none if any is lost or wider than a column."""
    areas = []
    for argument in re.sub(_QUOTED, "", formula).split(",")[1:-1]:
        area = Area.parse(argument.rpartition("!")[2])
        if "#REF" in argument or not area or area.left != area.right:
            return []
        areas.append(area)
    return areas
