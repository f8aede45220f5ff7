"""The kinds of value that options take, each with its check."""

import difflib
import os
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from pctdiff.errors import bad_option
from pctdiff.functions import formulas
from pctdiff.rules.limit_table import LimitTable
from pctdiff.rules.measures import MEASURES, NOTE
from pctdiff.rules.several_measures import SEVERAL_MEASURES
from pctdiff.values import quantities
from pctdiff.values.dates import Lag

LARGEST_LIMIT = 1e300
_LONGEST_TEXT = 255
_NUMBER = (int, float, Decimal, Fraction)


class Kind(NamedTuple):
    read: Callable[[str, Any], Any]  # from the option's key and what was given, to the setting
    typed_as: Any = str  # on the command line
    choices: tuple[str, ...] = ()
    unset: Any = None


def nearest(wanted: str, known: Iterable[str]) -> str:
    """A sentence that names the closest match, or nothing."""
    spellings = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(wanted.casefold(), spellings, 1, 0.5)
    return f' Did you mean "{spellings[close[0]]}"?' if close else ""


def choice(*choices: str) -> Kind:
    def read(key: str, value: object) -> str:
        if str(value).lower() not in choices:
            raise bad_option(key, f"takes {' or '.join(map(repr, choices))}, not {value!r}.")
        return str(value).lower()

    return Kind(read, str, choices)


def count(most: int) -> Kind:
    def read(key: str, value: object) -> int:
        if type(value) is not int or not 1 <= value <= most:
            raise bad_option(key, f"takes a whole number from 1 to {most:,}, not {value!r}.")
        return value

    return Kind(read, int)


def _texts(key: str, value: object) -> tuple[str, ...]:
    """Given once or as a list. Numbers count as text: 2024 is a fine header."""
    items = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, bool) or not isinstance(item, str | int | float) for item in items):
        raise bad_option(key, f"takes text, not {value!r}.")
    return tuple(formulas.number(item) if isinstance(item, float) else str(item) for item in items)


def _column(key: str, value: object) -> str:
    names = _texts(key, value)
    if len(names) != 1 or not names[0].strip():
        raise bad_option(key, "takes one column: a header or a letter.", "`pctdiff inspect` lists them.")
    return names[0]


def _lag(key: str, value: object) -> str:
    if type(value) not in (int, str) or not (lag := Lag.parse(str(value))):
        raise bad_option(key, f"takes a number of rows, or a time such as 1y, 3m or 7d; not {value!r}.")
    return f"{lag.steps}{lag.unit}"


def _filters(key: str, value: object) -> tuple[str, ...]:
    for spec in (specs := _texts(key, value)):
        if "=" not in spec or not spec.partition("=")[0].strip("! "):
            raise bad_option(key, f'takes a column and its values, as in Matrix=Soil, not "{spec}".')
    return specs


def _place(key: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise bad_option(key, f"takes an area such as A5:F40, a table or a name, not {value!r}.")
    return value


def _file(key: str, value: Any) -> Any:
    if not isinstance(value, str | os.PathLike | LimitTable) and not hasattr(value, "read"):
        raise bad_option(key, f"takes a name or a file, not {value!r}.")
    return value


def _cell_text(key: str, value: object) -> str:
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT or any(map(_is_unstorable, map(ord, value))):
        raise bad_option(key, f"takes text of at most {_LONGEST_TEXT} characters.", "Give other text.")
    return value


def _is_unstorable(code: int) -> bool:
    return code in (0, 0xFFFE, 0xFFFF) or 0xD800 <= code <= 0xDFFF


def _measures(key: str, value: object) -> tuple[str, ...] | None:
    names = dict.fromkeys(name.strip().lower() for items in _texts(key, value) for name in items.split(","))
    for name in names:
        if name not in (known := [*(MEASURES | SEVERAL_MEASURES), NOTE]):
            hint = nearest(name, known)
            raise bad_option(key, f'has no measure "{name}".{hint}', f"It takes {', '.join(known)}.")
    return tuple(names) or None


def _limit(key: str, value: object) -> float | str:
    """A number, or text that holds a number or says where to find one."""
    if isinstance(value, str) and value.strip():
        found = quantities.parse(value)
        if not (isinstance(found, quantities.Quantity) and (found.with_point or found.with_comma or 0) < 0):
            return value
    elif isinstance(value, _NUMBER) and type(value) is not bool and 0 <= value < LARGEST_LIMIT:
        return float(value)
    raise bad_option(key, f"takes a number that is not negative, or a column; {value!r} is neither.")


def _switch(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise bad_option(key, f"is true or false, not {value!r}.")
    return value


def _encoding(key: str, value: object) -> str:
    try:
        "a".encode(str(value))
    except (LookupError, ValueError):
        raise bad_option(key, f"has no encoding {value!r}.", "Give one such as utf-8 or cp1252.") from None
    return str(value)


TEXTS, SWITCH = Kind(_texts, list[str], unset=()), Kind(_switch, bool, unset=False)
COLUMN, CELL_TEXT, LIMIT, ENCODING = Kind(_column), Kind(_cell_text), Kind(_limit), Kind(_encoding)
MEASURE_LIST, AS_GIVEN = Kind(_measures, list[str]), Kind(lambda key, value: value)
FILTERS, PLACE, FILE = Kind(_filters, list[str], unset=()), Kind(_place), Kind(_file)
LAG = Kind(_lag)
COLUMN_OF_PAIR = Kind(_column, list[str])  # a list is made into pairs before it is read
