"""Tells what of a table of limits was used, and warns of what was meant to be and was not."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from pctdiff.comparing.looked_up import LimitSource, Lookup
from pctdiff.comparing.lookup import NO_LINE, Key, as_compared
from pctdiff.errors import Message, message
from pctdiff.options.limit_table import HEADERS, LIMITS_IN_AMOUNTS, NONE
from pctdiff.pass_rule.absolute import ABSOLUTE
from pctdiff.pass_rule.percent import PERCENT
from pctdiff.regions.headers import is_quantity, label
from pctdiff.regions.limit_sheet import is_prose
from pctdiff.regions.region import RowKind
from pctdiff.regions.series import runs
from pctdiff.regions.top_rows import listed
from pctdiff.values import units
from pctdiff.xlsx.model import DateSerial, Value

_REMARK = (
    r"\b(?:notes?|comments?|remarks?|sources?|ref|references?|citation|basis|reason|rationale|justification|"
    r"description|authority|author|owner|by|updated|reviewed|approved|revised|revision|version|link|url|"
    r"cas|casrn)\b"
)
_LIKE_A_LIMIT = r"\b(?:lim|toleran|thresh|criteri|rpd\b|abs\b|max|below\b|bellow\b)"
_NUMBER = r"[1-9]\d*"  # without leading zeros
_FEW_LINES = 3
_ALIKE = 0.8
_MOST_TRIES = 20_000  # pairs of a line and a key whose spellings are compared
_MOST_NAMED = 5
_DataUnits: TypeAlias = Callable[[], Collection[units.Unit]]  # asked only where needed: it may read a column


class TableUse:
    """Knows which columns and rows of a table of limits have an effect on one table of data."""

    def __init__(self, lookup: Lookup, kinds: Collection[str]) -> None:
        """`lookup` is that of the first kind of limit that the table gives, and `kinds` are all in use."""
        self._kinds = kinds
        self._key = lookup.key
        self._index = lookup.index
        self._table = lookup.index.table
        self._region = lookup.region
        self._has_default = lookup.default is not None

    @property
    def keys(self) -> list[str]:
        """Returns the headers of the columns by which limits are looked up."""
        return [self._table.names[column] for column in self._index.keys]

    @property
    def unused_columns(self) -> list[str]:
        """Returns the names of the columns that hold something, and are neither a key nor a limit."""
        return [*(self._table.names[column] for column in self._other_columns), *self._table.unheaded]

    @property
    def unused_kinds(self) -> list[str]:
        """Returns the headers of the limits that are for another measure than the one that is judged."""
        return [HEADERS[key] for key in self._table.kinds if key not in self._kinds]

    @property
    def unused_rows(self) -> list[str]:
        """Returns the keys of the rows that gave no data row its limits."""
        return [self._name_of_line(key) for key in self._unused_lines]

    def warnings(self, data_units: _DataUnits) -> Iterator[Message]:
        """Yields a warning for each unused column or row that looks as if it was meant to count."""
        for column in self._other_columns:
            if warning := self._column_warning(column, data_units):
                yield warning
        for name in self._table.unheaded:
            cause = f"In the table of limits, {name} has no header, and was not used."
            yield message("limits-column", cause, "Head it as a column of the data, or as a limit.")
        yield from self._row_warnings()
        yield from self._blanks_that_take_the_flag()

    def _blanks_that_take_the_flag(self) -> Iterator[Message]:
        """Yields a warning of the lines with only an absolute limit, which the flag's percentage widens."""
        if not (self._has_default and self._key == PERCENT.key):
            return
        used = set(self._line_by_cells.values())
        names = []
        for key, number in self._index.line_by_key.items():
            given = [
                kind for kind, column in self._table.limits.items() if column in self._table.rows[number]
            ]
            if number in used and given == [ABSOLUTE.key]:
                names.append(self._name_of_line(key))
        if names:
            cause = f"In the table of limits, the Limit for {_some(names)} is blank, so the one given applies"
            cause += " beside the Abs limit, and either lets a row pass."
            yield message("limits-blank", cause, f"To go by the Abs limit alone, type {NONE} there.")

    @cached_property
    def _other_columns(self) -> dict[int, list[Value]]:
        """Returns the filled cells of each headed column that is neither a key nor a limit, if it has any."""
        rows = self._table.rows.values()
        others = [column for column in self._table.names if column not in self._index.keys]
        cells = {column: [row[column] for row in rows if column in row] for column in others}
        return {column: filled for column, filled in cells.items() if filled}

    def _column_warning(self, column: int, data_units: _DataUnits) -> Message | None:
        name = self._table.names[column]
        cells = self._other_columns[column]
        words = name.casefold().replace("_", " ")
        unused = f'The column "{name[:40]}" of the table of limits was not used'
        if all(isinstance(cell, str) and units.is_known(cell) for cell in cells):
            stated = sorted({str(cell) for cell in cells})
            if self._are_harmless(stated, data_units):
                return None
            cause = f"{unused}: its limits in {listed(stated)} were taken as they stand, in the data's unit."
            return message("limit-unit", cause, "Give limits in the data's unit.")
        if namesake := self._data_column_with(cells):
            cause = f'{unused}, though it holds what the data has under "{namesake}".'
            return message("limits-column", cause, f'To make it a key, head it "{namesake}".')
        is_remark = bool(re.search(_REMARK, words))
        is_numbers = all(is_quantity(cell) for cell in cells)
        if not is_remark and (is_numbers or re.search(_LIKE_A_LIMIT, words)):
            way_out = f"If it holds limits, head it one of {listed(list(HEADERS.values()))}, each once."
            return message("limits-column", f"{unused}: it is no key, and no limit.", way_out)
        is_remark = is_remark or is_prose(cells) or all(isinstance(cell, DateSerial) for cell in cells)
        if is_remark and not self._tells_rows_apart(column):
            return None
        cause = f"{unused}: the data has no such column, so each row's limits apply whatever it says."
        return message("limits-column", cause, "If it is a key, head it as the data's column is headed.")

    def _are_harmless(self, stated: Sequence[str], data_units: _DataUnits) -> bool:
        """Returns whether the table's units have no limit to bear on, or are the one unit of the data."""
        in_amounts = {self._table.limits.get(key) for key in LIMITS_IN_AMOUNTS}
        if all(in_amounts.isdisjoint(row) for row in self._table.rows.values()):
            return True
        of_data = data_units()
        differences = (units.differ(units.stated(text), unit) for text in stated for unit in of_data)
        return bool(of_data) and not any(differences)

    def _data_column_with(self, cells: Sequence[Value]) -> str:
        """Returns the header of a column of the data, and no key, whose first texts are much like these."""
        texts = {as_compared(cell) for cell in cells if isinstance(cell, str) and not is_quantity(cell)}
        in_data: dict[int, set[str]] = defaultdict(set)
        for number, row in self._region.top_rows.items():
            if number > (self._region.header or 0):
                for column, cell in row.items():
                    in_data[column].add(as_compared(cell.value))
        for column, name in self._region.names.items():
            own = in_data[column] - {""}
            if name and column not in self._index.keys.values() and 2 * len(own & texts) >= len(own) > 0:
                return name
        return ""

    def _tells_rows_apart(self, column: int) -> bool:
        """Returns whether two rows with limits have the same keys, and differ in this column."""
        seen: dict[Key, str] = {}
        for row in self._table.rows.values():
            if not row.keys().isdisjoint(self._table.limits.values()):
                text = as_compared(row.get(column))
                if seen.setdefault(self._index.key_of(row), text) != text:
                    return True
        return False

    @cached_property
    def _line_by_cells(self) -> dict[tuple[Value, ...], int]:
        """Returns the line of each distinct key of the data rows, in the order in which they first stand."""
        distinct: dict[tuple[Value, ...], None] = {}
        for run in runs(self._region.span):
            kinds = self._region.kinds_in(run.start, run.stop)
            rows = zip(self._index.key_cells(self._region, run), kinds, strict=True)
            distinct.update(dict.fromkeys(cells for cells, kind in rows if kind == RowKind.DATA))
        return {cells: self._index.line(cells) for cells in distinct}

    @cached_property
    def _unused_lines(self) -> list[Key]:
        used = set(self._line_by_cells.values())
        unused = [key for key, number in self._index.line_by_key.items() if number not in used]
        return [key for key in unused if not self._index.is_for_another_column(key)]

    def _row_warnings(self) -> Iterator[Message]:
        """Yields a warning if rows of the data went without a line that may have been meant for them.

        Most lines of a standing table go unused in any one month. So where many do, and the data still gets
        its limits, only those are named that are spelt nearly as the data is.
        """
        tried = islice(self._misses(), _MOST_TRIES)
        misses = [(key, cells) for key, cells in tried if not _is_another_of_a_series(key, cells)]
        near = [(key, cells) for key, cells in misses if _is_near(key, cells)]
        used = set(self._line_by_cells.values())
        used_count = sum(any(key) for key, number in self._index.line_by_key.items() if number in used)
        if near:
            misses = near
        elif len({key for key, _ in misses}) > max(_FEW_LINES, used_count):
            misses = [(key, cells) for key, cells in misses if self._has_no_limit(cells)]
        if not misses:
            return
        lines = _some([self._name_of_line(key) for key in dict.fromkeys(key for key, _ in misses)])
        fallen = _some([_name(cells) for cells in dict.fromkeys(cells for _, cells in misses)])
        cause = f"In the table of limits, nothing matches {lines}, while the data's {fallen} fell to a"
        cause += " default or to no limit."
        yield message("limits-row", cause, "If they are the same, spell them alike.")

    def _has_no_limit(self, cells: tuple[Value, ...]) -> bool:
        return self._line_by_cells[cells] == NO_LINE and not self._has_default

    def _misses(self) -> Iterator[tuple[Key, tuple[Value, ...]]]:
        """Yields each unused line with each key of the data that it would serve, if it were respelt.

        A word that the other side has too is spelt as it should be: an unused "Lead, Soil" is no miss
        for "Zinc, Water" where the data has lead.
        """
        index = self._index
        data_keys = {cells: tuple(map(as_compared, cells)) for cells in self._line_by_cells}
        in_data = [set(texts) for texts in zip(*data_keys.values(), strict=True)]
        in_table = [set(texts) for texts in zip(*index.line_by_key, strict=True)]
        rank_of_line = {number: index.rank(key) for key, number in index.line_by_key.items()}
        rank_of_line[NO_LINE] = len(index.patterns)

        # Each side is blanked where the other does not know its word, and then they are compared.
        strangers: dict[tuple[str | None, ...], list[Key]] = defaultdict(list)
        for key in self._unused_lines:
            known = zip(key, in_data, strict=False)
            strangers[tuple(text if not text or text in words else None for text, words in known)].append(key)
        for cells, texts in data_keys.items():
            known_texts = [
                text if text in words else None for text, words in zip(texts, in_table, strict=True)
            ]
            for pattern in index.patterns[: rank_of_line.get(self._line_by_cells[cells], 0)]:
                form = tuple(
                    text if is_key else "" for text, is_key in zip(known_texts, pattern, strict=True)
                )
                for key in strangers.get(form, ()):
                    yield key, cells

    def _name_of_line(self, key: Key) -> str:
        row = self._table.rows[self._index.line_by_key[key]]
        return _name([row.get(column) for column in self._index.keys])


def table_use(limits: Mapping[str, LimitSource]) -> TableUse | None:
    """Returns the use of the table that some of these limits come from, or None if there is none."""
    for source in limits.values():
        if isinstance(source, Lookup):
            return TableUse(source, [key for key, other in limits.items() if isinstance(other, Lookup)])
    return None


def _name(cells: Sequence[Value]) -> str:
    return ", ".join(filter(None, map(label, cells))) or "any"


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listed(names[:_MOST_NAMED]) + (" and others" if more > 0 else "")


def _is_another_of_a_series(key: Key, cells: Sequence[Value]) -> bool:
    """Returns whether a line's key is the data's but for its number, as S4 is beside S3."""
    for text, other in zip(key, map(as_compared, cells), strict=True):
        if re.sub(_NUMBER, "#", text) == re.sub(_NUMBER, "#", other) and text != other:
            return True
    return False


def _is_near(key: Key, cells: Sequence[Value]) -> bool:
    """Returns whether each key that a line fills is spelt nearly as the data's."""
    return all(_are_alike(text, as_compared(cell)) for text, cell in zip(key, cells, strict=True) if text)


def _are_alike(first: str, second: str) -> bool:
    """Returns whether two keys differ by a slip, by punctuation or by added words, and not by a number."""
    first_words, second_words = (re.findall(r"[^\W\d_]+", text) for text in (first, second))
    first_numbers, second_numbers = (re.findall(_NUMBER, text) for text in (first, second))
    if first_numbers and second_numbers and first_numbers != second_numbers:
        return False
    fewer, more = sorted((set(first_words), set(second_words)), key=len)
    if fewer <= more and (fewer or first_numbers == second_numbers != []):
        return True
    matcher = SequenceMatcher(None, "".join(first_words), "".join(second_words))
    return bool(fewer) and matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
