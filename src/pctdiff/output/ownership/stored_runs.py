"""Stores the settings of a run in hidden names, and reads them back."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pctdiff.output.ownership.fingerprints import crc
from pctdiff.output.ownership.names import PREFIX, SETTINGS, our_names
from pctdiff.xlsx.model import Book, Name, Sheet

# In a formula, a text holds 255 characters and the whole 8,192.
_TEXT_LENGTH = 250
_TEXTS_IN_A_NAME = 30
_AT = "_at_"
_DETAILS = "details"  # no option has this name, so a reader that knows only places passes over it


class StoredRun(NamedTuple):
    """These are the settings of a run, as a workbook remembers them."""

    options: Mapping[str, Any]
    rule: str  # in words
    places: Mapping[str, str]  # the cells that options name, in names that the spreadsheet keeps current
    command: str = "annotate"


class Details(NamedTuple):
    """These are the facts about a run's columns that its markers have no place for."""

    headers: dict[str, str]  # by role: those of the columns that were given by letter
    foreign: dict[str, list[str]]  # by a column's key: digests of the cells in it that were never ours


def store_run(book: Book, sheet: Sheet, run: StoredRun) -> str:
    """Stores the settings, and returns the digest by which markers know them."""
    text = _encoded(run._asdict())
    digest = crc(text)
    _define_text(book, sheet, f"{PREFIX}{SETTINGS}{digest}", text)
    for option, place in run.places.items():
        book.define(Name(f"{PREFIX}{SETTINGS}{digest}{_AT}{option}", place, sheet.name, hidden=True))
    return digest


def store_details(book: Book, sheet: Sheet, details: Mapping[str, Details]) -> None:
    """Replaces the details of the runs with these digests."""
    for name, digest, option in _settings_names(book, sheet):
        if digest in details and option == _DETAILS:
            book.undefine(name)
    for digest, own in details.items():
        if own.headers or own.foreign:
            _define_text(book, sheet, f"{PREFIX}{SETTINGS}{digest}{_AT}{_DETAILS}", _encoded(own._asdict()))


def stored_runs(book: Book, sheet: Sheet) -> dict[str, StoredRun]:
    """Returns the settings by their digests, without any that were tampered with."""
    names = _settings_names(book, sheet)
    places = {(digest, option): name.formula for name, digest, option in names}
    runs = {}
    for digest, text in _texts(names, "").items():
        with suppress(ValueError, TypeError):
            if crc(text) == digest:
                run = StoredRun(**_decoded(text))
                current = {option: places.get((digest, option), "#REF!") for option in run.places}
                runs[digest] = run._replace(options=dict(run.options), places=current)
    return runs


def stored_details(book: Book, sheet: Sheet) -> dict[str, Details]:
    """Returns the details by their runs' digests, without any that cannot be read."""
    details = {}
    for digest, text in _texts(_settings_names(book, sheet), _DETAILS).items():
        with suppress(ValueError, TypeError, AttributeError):
            given = Details(**_decoded(text))
            details[digest] = Details(
                {role: str(header) for role, header in given.headers.items()},
                {key: [str(cell) for cell in cells] for key, cells in given.foreign.items()},
            )
    return details


def forget_other_runs(book: Book, sheet: Sheet, in_use: Collection[str]) -> None:
    """Removes the names of all runs but those with these digests."""
    for name, digest, _ in _settings_names(book, sheet):
        if digest not in in_use:
            book.undefine(name)


class _SettingsName(NamedTuple):
    name: Name
    digest: str
    option: str  # empty for a part of the settings themselves


def _settings_names(book: Book, sheet: Sheet) -> list[_SettingsName]:
    names = []
    for name, _, key in our_names(book):
        if name.sheet == sheet.name and key.startswith(SETTINGS):
            digest, _, option = key.removeprefix(SETTINGS).partition(_AT)
            names.append(_SettingsName(name, digest, option))
    return names


def _encoded(content: Mapping[str, Any]) -> str:
    """Returns JSON in base64, which keeps users' text out of the formula."""
    return base64.b64encode(json.dumps(content, separators=(",", ":")).encode()).decode()


def _decoded(text: str) -> Any:
    return json.loads(base64.b64decode(text))


def _define_text(book: Book, sheet: Sheet, stem: str, text: str) -> None:
    """Stores a text of any length in names that are numbered from 1."""
    pieces = [f'"{text[start : start + _TEXT_LENGTH]}"' for start in range(0, len(text), _TEXT_LENGTH)]
    for number, start in enumerate(range(0, len(pieces), _TEXTS_IN_A_NAME), 1):
        formula = f"CHOOSE(1,{','.join(pieces[start : start + _TEXTS_IN_A_NAME])})"
        book.define(Name(f"{stem}.{number}", formula, sheet.name, hidden=True))


def _texts(names: Sequence[_SettingsName], wanted_option: str) -> dict[str, str]:
    """Returns, for each digest, the text that its numbered names hold together."""
    parts: dict[str, dict[int, str]] = defaultdict(dict)
    for name, digest, option in names:
        number = name.name.rpartition(".")[2]
        if option == wanted_option and number.isdecimal():
            parts[digest][int(number)] = "".join(re.findall(r'"([^"]*)"', name.formula))
    return {digest: "".join(own[number] for number in sorted(own)) for digest, own in parts.items()}
