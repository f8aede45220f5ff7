"""The hidden names that say where our columns were, what was written there, and with which settings.

docs/formats.md gives both formats. A marker is only a pointer: `ownership` decides what is ours.
"""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from pctdiff.errors import refusal
from pctdiff.output.ownership.fingerprints import checksum, crc
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import Book, Name, Sheet, Value
from pctdiff.xlsx.references import Area, letters, quoted

VERSION = 2
PREFIX = f"_pctdiff.v{VERSION}."
SUMMARY, _SETTINGS = "summary", "settings"
_NAME = re.compile(r"_pctdiff\.v([0-9]{1,6})\.(\w+)(?:\.[0-9]+)?", re.IGNORECASE)
_QUOTED = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*\"""")
_STATE = re.compile(r'"f=([0-9a-f.]*);h=([0-9a-f]+);v=([0-9a-f]+)(?:;s=([0-9a-f]+);n=([\w ]*))?"')
_TEXT_LENGTH, _TEXTS_IN_A_NAME = 250, 30  # a text in a formula holds 255 characters, and a formula 8,192


@dataclass(frozen=True, eq=False)
class Marker:
    key: str
    column: int
    rows: range  # numbers, from the header's to the last that we may replace
    operands: tuple[int, ...]
    formulas: tuple[str, ...]  # the fingerprints of the column's formulas; none for constants
    header: str
    values: int
    settings: str = ""  # the digest under which they are stored
    named: Mapping[str, int] = field(default_factory=dict)  # the other columns that the settings name
    has_header: bool = True
    is_torn: bool = False  # the header has moved without the rows
    version: int = VERSION
    name: str = ""

    def adds_up(self, values: Iterable[Value]) -> bool:
        """Whether these are the constants that were written."""
        return (checksum(values) if self.version > 1 else checksum(values, digits=15)) == self.values


def our_names(book: Book) -> list[tuple[Name, int, str]]:
    """Each with its format's version, and its key."""
    found = [(x, int(parts[1]), parts[2].lower()) for x in book.names() if (parts := _NAME.fullmatch(x.name))]
    if any(version > VERSION for _, version, _ in found):
        raise refusal("newer", "it was annotated by a newer pctdiff.", "Upgrade pctdiff to refresh it.")
    return found


def read(book: Book, sheet: Sheet) -> list[Marker]:
    return [marker for _, marker in _column_names(book, sheet) if marker]


class Stored(NamedTuple):
    """The settings of a run."""

    options: Mapping[str, Any]
    rule: str  # in words
    places: Mapping[str, str]  # the cells that options name, in names that the spreadsheet keeps current
    command: str = "annotate"


def store_settings(book: Book, sheet: Sheet, stored: Stored) -> str:
    """Returns what markers know them by. Base64 keeps users' text out of the formula."""
    text = base64.b64encode(json.dumps(stored._asdict(), separators=(",", ":")).encode()).decode()
    texts = [f'"{text[start : start + _TEXT_LENGTH]}"' for start in range(0, len(text), _TEXT_LENGTH)]
    stem = f"{PREFIX}{_SETTINGS}_{crc(text)}"
    for number, start in enumerate(range(0, len(texts), _TEXTS_IN_A_NAME), 1):
        formula = f"CHOOSE(1,{','.join(texts[start : start + _TEXTS_IN_A_NAME])})"
        book.define(Name(f"{stem}.{number}", formula, sheet.name, hidden=True))
    for option, place in stored.places.items():
        book.define(Name(f"{stem}_at_{option}", place, sheet.name, hidden=True))
    return crc(text)


def stored_settings(book: Book, sheet: Sheet) -> dict[str, Stored]:
    """By what markers know them by. Those that were tampered with are left out."""
    texts: dict[str, dict[int, str]] = defaultdict(dict)
    places: dict[str, dict[str, str]] = defaultdict(dict)
    for name, _, key in our_names(book):
        known_by, _, option = key.removeprefix(f"{_SETTINGS}_").partition("_at_")
        if name.sheet == sheet.name and key.startswith(_SETTINGS):
            if option:
                places[known_by][option] = name.formula
            elif (number := name.name.rpartition(".")[2]).isdecimal():
                texts[known_by][int(number)] = "".join(re.findall(r'"([^"]*)"', name.formula))
    found = {}
    for known_by, pieces in texts.items():
        text = "".join(pieces[number] for number in sorted(pieces))
        with suppress(ValueError, TypeError):
            if crc(text) == known_by:
                stored = Stored(**json.loads(base64.b64decode(text)))
                now = {option: places[known_by].get(option, "#REF!") for option in stored.places}
                found[known_by] = stored._replace(options=dict(stored.options), places=now)
    return found


def write(book: Book, sheet: Sheet, markers: Sequence[Marker], outdated: Iterable[Marker]) -> None:
    """Also removes the markers whose columns were deleted, and the settings that none refers to."""
    gone = {marker.name for marker in outdated} - {marker.name for marker in markers}
    for name, marker in _column_names(book, sheet):
        if marker is None or name.name in gone:
            book.undefine(name)
    taken = {name.name.lower() for name in book.names()}
    numbers = count(1)
    for marker in markers:
        free = (f"{PREFIX}{marker.key.replace(':', '_')}.{n}" for n in numbers)
        own = marker.name or next(name for name in free if name not in taken)
        book.define(Name(own, _formula(sheet, marker), sheet.name, hidden=True))
    in_use = {f"{_SETTINGS}_{marker.settings}" for marker in read(book, sheet)}
    for name, _, key in our_names(book):
        if name.sheet == sheet.name and key.startswith(_SETTINGS) and key.partition("_at_")[0] not in in_use:
            book.undefine(name)


def _formula(sheet: Sheet, marker: Marker) -> str:
    def reference(column: int, *rows: int) -> str:
        return f"{quoted(sheet.name)}!" + ":".join(f"${letters(column)}${row}" for row in rows)

    body = marker.rows[0], marker.rows[-1]
    # A single cell follows also where only some rows shift, as when a table gains a column.
    anchor = body[:1] if marker.has_header else body
    places = [reference(marker.column, *anchor), reference(marker.column, *body)]
    places += [reference(column, *anchor) for column in (*marker.operands, *marker.named.values())]
    state = f"f={'.'.join(marker.formulas)};h={marker.header};v={marker.values:x};s={marker.settings}"
    return f'CHOOSE(1,{",".join(places)},"{state};n={" ".join(marker.named)}")'


def _column_names(book: Book, sheet: Sheet) -> Iterator[tuple[Name, Marker | None]]:
    for name, version, key in our_names(book):
        if name.sheet == sheet.name and key != SUMMARY and not key.startswith(_SETTINGS):
            yield name, _parse(name, version, key.replace("reldiff_", "reldiff:"))


def _parse(name: Name, version: int, key: str) -> Marker | None:
    state, arguments = _STATE.search(name.formula), _QUOTED.sub("", name.formula).split(",")[1:-1]
    if version == 1:  # it has whole columns, and no header cell
        arguments[:0] = arguments[:1]
    areas = [area for x in arguments if "#REF" not in x and (area := Area.parse(x.rpartition("!")[2]))]
    named = (state[5] or "").split() if state else []
    if not state or len(areas) < max(len(arguments), 3 + len(named)) or any(x.left != x.right for x in areas):
        return None
    column, beside, *inputs = (area.left for area in areas)
    rows = range(areas[1].top, areas[1].bottom + 1) if version > 1 else range(1, size_caps.ROWS + 1)
    operands = tuple(inputs[: len(inputs) - len(named)])
    others = dict(zip(named, inputs[len(operands) :], strict=True))
    formulas = tuple(filter(None, state[1].split(".")))
    found = Marker(key, column, rows, operands, formulas, state[2], int(state[3], 16), state[4] or "", others)
    return replace(found, is_torn=column != beside, version=version, name=name.name)
