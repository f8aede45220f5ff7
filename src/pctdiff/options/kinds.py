"""The kinds of value that options take, each with its check."""

import difflib
import os
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from pctdiff.errors import bad_option
from pctdiff.functions import formulas
from pctdiff.measures.of_pair import MEASURES
from pctdiff.measures.of_several import SEVERAL_MEASURES
from pctdiff.measures.verdicts import NOTE
from pctdiff.options.limit_table import LimitTable
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.values import quantities
from pctdiff.values.dates import Lag

LARGEST_LIMIT = 1e300
_LONGEST_TEXT = 255
_UNSTORABLE = r"[\x00\ud800-\udfff\ufffe\uffff]"  # in a workbook
_NUMBER = (int, float, Decimal, Fraction)


class Kind(NamedTuple):
    """A kind says how the value of an option is typed, checked and stored."""

    read: Callable[[str, Any], Any]  # from the option's key and what was given, to the setting
    typed_as: Any = str  # on the command line
    choices: tuple[str, ...] = ()
    unset: Any = None


def nearest(wanted: str, known: Iterable[str]) -> str:
    """Returns a sentence that names the closest match, or nothing."""
    spellings = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(wanted.casefold(), spellings, n=1, cutoff=0.5)
    return f' Did you mean "{spellings[close[0]]}"?' if close else ""


def choice(*choices: str) -> Kind:
    """Returns the kind that takes one of these words, in any letter case."""

    def read(key: str, value: object) -> str:
        if str(value).lower() not in choices:
            listed = " or ".join(repr(word) for word in choices)
            raise bad_option(key, f"takes {listed}, not {value!r}.")
        return str(value).lower()

    return Kind(read, str, choices)


def count(most: int) -> Kind:
    """Returns the kind that takes a whole number from 1 to `most`."""

    def read(key: str, value: object) -> int:
        if type(value) is not int or not 1 <= value <= most:
            raise bad_option(key, f"takes a whole number from 1 to {most:,}, not {value!r}.")
        return value

    return Kind(read, int)


def _texts(key: str, value: object) -> tuple[str, ...]:
    """Returns the texts of one value or of a list. Numbers count as text: 2024 is a fine header."""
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
    lag = Lag.parse(str(value)) if type(value) in (int, str) else None
    if not lag:
        raise bad_option(key, f"takes a number of rows, or a time such as 1y, 3m or 7d; not {value!r}.")
    return f"{lag.steps}{lag.unit}"


def _filters(key: str, value: object) -> tuple[str, ...]:
    specs = _texts(key, value)
    for spec in specs:
        column, equals, _ = spec.partition("=")
        if not equals or not column.strip("! "):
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
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT or re.search(_UNSTORABLE, value):
        raise bad_option(key, f"takes text of at most {_LONGEST_TEXT} characters.", "Give other text.")
    return value


def _measures(key: str, value: object) -> tuple[str, ...] | None:
    """Returns the keys of the measures, each once. A text may list several, with commas between."""
    known = [*(MEASURES | SEVERAL_MEASURES), NOTE]
    names = [name.strip().lower() for text in _texts(key, value) for name in text.split(",")]
    for name in names:
        if name not in known:
            hint = nearest(name, known)
            raise bad_option(key, f'has no measure "{name}".{hint}', f"It takes {', '.join(known)}.")
    return tuple(dict.fromkeys(names)) or None


def _limit(key: str, value: Any) -> float | str:
    """Returns a number, or text that holds a number or says where to find one."""
    test = LIMITS[key]
    if isinstance(value, str) and value.strip() and test.accepts(_number_in(value)):
        return value
    is_number = isinstance(value, _NUMBER) and type(value) is not bool
    if is_number and -LARGEST_LIMIT < value < LARGEST_LIMIT and test.accepts(float(value)):
        return float(value)
    raise bad_option(key, f"takes {test.kind_of_number}, or a column; {value!r} is neither.")


def _number_in(text: str) -> float:
    """Returns the number that a text holds, or else 0."""
    quantity = quantities.parse(text)
    if isinstance(quantity, quantities.Quantity):
        return quantity.with_point or quantity.with_comma or 0.0
    return 0.0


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


AS_GIVEN = Kind(lambda key, value: value)
CELL_TEXT = Kind(_cell_text)
COLUMN = Kind(_column)
COLUMN_OF_PAIR = Kind(_column, list[str])  # a list is made into pairs before it is read
ENCODING = Kind(_encoding)
FILE = Kind(_file)
FILTERS = Kind(_filters, list[str], unset=())
LAG = Kind(_lag)
LIMIT = Kind(_limit)
MEASURE_LIST = Kind(_measures, list[str])
PLACE = Kind(_place)
SWITCH = Kind(_switch, bool, unset=False)
TEXTS = Kind(_texts, list[str], unset=())
