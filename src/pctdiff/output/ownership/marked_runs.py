"""Groups a sheet's markers by their runs, and mends those whose references have stayed behind.

A spreadsheet keeps a marker's references current. A script that inserts or deletes a column does not:

    marked    A   B      C       D
    then      ID  First  Second  Abs diff
    now       ID  Depth  First   Second    Abs diff

There the headers say where the columns are.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, TypeAlias

from pctdiff.errors import ignoring
from pctdiff.output.ownership import markers, roles
from pctdiff.output.ownership.fingerprints import crc, fingerprint
from pctdiff.output.ownership.markers import Marker
from pctdiff.output.ownership.stored_runs import Details, StoredRun, stored_details, stored_runs
from pctdiff.output.ownership.title_forms import parse_title
from pctdiff.regions import headers
from pctdiff.regions.top_rows import TopRows, letter_column
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Book, Sheet
from pctdiff.xlsx.references import Area

TopAt: TypeAlias = Callable[[int], TopRows]  # gives rows that include the one of that number, if it can


class Moves(NamedTuple):
    """These are the columns and rows that headers show to have moved, or to have stayed."""

    columns: Mapping[int, int]  # from where each was to where it is
    down: int = 0

    def place_of(self, column: int) -> int | None:
        """Returns where a column is now. That is known if its known neighbours have moved alike."""
        if column in self.columns:
            return self.columns[column]
        left = max((known for known in self.columns if known < column), default=0)
        right = min((known for known in self.columns if known > column), default=0)
        shift = self.columns.get(left, 0) - left
        return column + shift if right and self.columns[right] - right == shift else None

    def area_of(self, area: Area, header_row: int) -> Area | None:
        """Returns where an area is now, if that is known. `header_row` is where the header is now."""
        left = self.place_of(area.left)
        right = self.place_of(area.right)
        if _moved(self.columns) and not (left and right):
            return None
        if self.down and area.top < header_row - self.down:  # a row may have come or gone below it
            return None
        bottom = min(area.bottom + self.down, size_caps.ROWS)
        return Area(area.top + self.down, left or area.left, bottom, right or area.right)


@dataclass(frozen=True, eq=False)
class MarkedRun:
    """A marked run is what one run left on a sheet for one comparison."""

    markers: Sequence[Marker]  # from the top down
    stored: StoredRun | None
    inputs: Mapping[str, int | None]  # by role, where each column is now; None if that cannot be told
    headers: Mapping[str, str]  # by role, the header that a column had, where that is known
    moves: Moves | None = None  # only if the references have stayed behind
    namesakes: Mapping[str, int] = field(default_factory=dict)  # other columns that have an input's header

    @property
    def header_row(self) -> int:
        return self.markers[0].rows[0]

    @property
    def lost_operand(self) -> str | None:
        """Returns the header of a compared column that a script has deleted, if there is one."""
        for role, column in self.inputs.items():
            if column is None and role in self.headers and roles.option_of(role) in ("a", "b", "among"):
                return self.headers[role]
        return None


def marked_runs(book: Book, sheet: Sheet, top_at: TopAt) -> list[MarkedRun]:
    """Returns the runs that have columns on the sheet, from the top left."""
    runs = stored_runs(book, sheet)
    details = stored_details(book, sheet)
    groups: dict[tuple[str, tuple[int, ...]], list[Marker]] = defaultdict(list)
    for marker in sorted(markers.read(book, sheet), key=lambda marker: (marker.rows[0], marker.column)):
        if marker.settings in details:
            marker = replace(marker, foreign=frozenset(details[marker.settings].foreign.get(marker.key, ())))
        groups[marker.settings, marker.operands].append(marker)
    index_of = cache(_HeaderIndex)
    return [
        _located(group, runs.get(digest), details.get(digest), index_of(top_at(group[0].rows[0])))
        for (digest, _), group in groups.items()
    ]


class _HeaderIndex:
    """Looks up the headers of markers, which know them only by their CRC."""

    def __init__(self, top: TopRows) -> None:
        self.top = top
        self._places: dict[str, dict[int, list[int]]] = defaultdict(dict)
        for number, row in top.rows.items():
            for column, cell in row.items():
                if isinstance(cell.value, str):
                    self._places[crc(cell.value)].setdefault(number, []).append(column)

    def header_row(self, group: Sequence[Marker]) -> int | None:
        """Returns the row that has the headers of these markers, which are from the top down."""
        marked = group[0].rows[0]
        rows = {number for marker in group for number in self._places[marker.header]}
        if marked in rows:
            return marked
        rows -= {marker.rows[0] for marker in group}  # those of further blocks
        if rows and (marked <= max(self.top.rows) or group[0].version == 1):
            return min(rows)
        return marked if marked in self.top.rows else None

    def columns(self, marker: Marker, row: int) -> list[int]:
        """Returns the columns that have the marker's header in a row or, for want of one, its formula."""
        headed = self._places[marker.header].get(row, [])
        if headed or not marker.formulas:
            return headed
        return [column for column in self.top.rows[row] if self._has_formula(marker, row, column)]

    def is_filled_as_marked(self, marker: Marker, row: int) -> bool:
        """Returns whether the marked column still holds our formula under the header row."""
        return self._has_formula(marker, row + 1, marker.column)

    def _has_formula(self, marker: Marker, row: int, column: int) -> bool:
        cell = self.top.rows.get(row, {}).get(column)
        return bool(cell and cell.formula and fingerprint(cell.formula.text) in marker.formulas)


def _located(
    group: Sequence[Marker], stored: StoredRun | None, details: Details | None, index: _HeaderIndex
) -> MarkedRun:
    """Returns the run of these markers, with its columns where they are now."""
    options = stored.options if stored else {"a": "A", "b": "B"}
    operand_roles = roles.operand_roles(options, len(group[0].operands))
    marked = dict(zip(operand_roles, group[0].operands, strict=False)) | dict(group[0].named)
    former = dict(details.headers) if details else {}
    row = index.header_row(group)
    if row is None:
        return MarkedRun(group, stored, marked, former)

    ours = _our_columns([marker for marker in group if marker.rows[0] == group[0].rows[0]], index, row)
    names = _names_in_titles(index.top, row, list(ours.values()), operand_roles[0])
    if stored:
        names |= _typed_headers(options, marked, index.top, row)
    inputs = _by_header(names | former, marked, index.top, row)
    down = row - group[0].rows[0] if group[0].version > 1 else 0
    if not down and not _is_stale(ours, inputs):
        namesakes = {role: inputs[old] for role, old in marked.items() if inputs.get(old, old) != old}
        return MarkedRun(group, stored, marked, names | former, namesakes=namesakes)

    moves = Moves(ours | inputs, down)
    now = {role: moves.place_of(column) for role, column in marked.items()}
    # One column alone may be a copy, with the original put to another use.
    is_certain = len(_moved(ours)) > 1 or bool(_moved(inputs))
    mended = [_mended(marker, moves, is_certain) for marker in group]
    return MarkedRun(mended, stored, now, names | former, moves)


def _our_columns(first_block: Sequence[Marker], index: _HeaderIndex, row: int) -> dict[int, int]:
    """Returns where the marked columns are, as far as their headers show it."""
    columns = {}
    for marker in first_block:
        headed = index.columns(marker, row)
        if marker.column in headed or (headed and index.is_filled_as_marked(marker, row)):
            columns[marker.column] = marker.column
        elif len(headed) == 1:
            columns[marker.column] = headed[0]
    return columns


def _names_in_titles(top: TopRows, row: int, ours: Sequence[int], role: str) -> dict[str, str]:
    """Returns the first operand's header, if one of ours has it, as "Pct change (% of First)" does."""
    if role != "a":
        return {}
    titles = (parse_title(headers.label(headers.value_at(top.rows, row, column))) for column in ours)
    names = [title.first for title in titles if title and title.first]
    return {role: names[0]} if names else {}


def _typed_headers(
    options: Mapping[str, object], marked: Mapping[str, int], top: TopRows, row: int
) -> dict[str, str]:
    """Returns the names in the options that were headers, and not letters."""
    names = {}
    for role in marked:
        name = roles.column_name(options, role)
        if name and (top.has_header(name, row) or letter_column(name) is None):
            names[role] = name
    return names


def _by_header(names: Mapping[str, str], marked: Mapping[str, int], top: TopRows, row: int) -> dict[int, int]:
    """Returns where the marked inputs are, for those whose header still names one column."""
    columns = {}
    for role, column in marked.items():
        name = names.get(role)
        if name and top.names(row).get(column) == name:
            columns[column] = column
        elif name and top.has_header(name, row):
            with ignoring("several-columns"):
                columns[column] = top.column(name, row)
    return columns


def _moved(columns: Mapping[int, int]) -> list[int]:
    return [old for old, new in columns.items() if old != new]


def _is_stale(ours: Mapping[int, int], inputs: Mapping[int, int]) -> bool:
    """Returns whether columns have moved without their references.

    One input left of our unmoved columns cannot have been pushed aside: it was renamed, and its name reused.
    """
    moved_inputs = _moved(inputs)
    if _moved(ours) or len(moved_inputs) > 1:
        return True
    return any(column > max(ours, default=0) for column in moved_inputs)


def _mended(marker: Marker, moves: Moves, is_certain: bool) -> Marker:
    """Returns a stale marker with its references where they belong, as far as that is known."""
    rows = range(max(marker.rows.start + moves.down, 1), marker.rows.stop + moves.down)
    marker = replace(marker, rows=rows or marker.rows, is_stale=bool(_moved(moves.columns)))
    places = [moves.place_of(column) for column in marker.operands]
    operands = tuple(column for column in places if column)
    if not is_certain or len(operands) < len(places):
        return marker
    column = moves.place_of(marker.column) or _beside_left_neighbour(marker.column, moves)
    return replace(
        marker,
        column=column,
        operands=operands,
        has_moved=column != marker.column,
        former_operands=marker.operands,
    )


def _beside_left_neighbour(column: int, moves: Moves) -> int:
    """Returns where a column is if it has moved as the nearest known one on its left did."""
    left = max((known for known in moves.columns if known < column), default=0)
    return column + moves.columns.get(left, 0) - left
