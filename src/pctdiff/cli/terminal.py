"""Prints results and messages. Text from a workbook never reaches the terminal as a control sequence."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Returns the text with its control characters spelt out, but for line ends."""
    return _CONTROL.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def show(text: str = "") -> None:
    """Prints a result, on stdout."""
    print(printable(text))


def tell(text: str) -> None:
    """Prints a message, on stderr."""
    print(printable(text), file=sys.stderr)


def show_table(rows: Sequence[Sequence[str]], indent: str = "  ", say: Callable[[str], None] = show) -> None:
    """Prints rows in aligned columns."""
    cells = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(len(cell) for cell in column) for column in zip(*cells, strict=True)]
    for row in cells:
        say(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def show_json(value: object) -> None:
    """Prints a value as JSON, with records as objects. The output is ASCII, so it survives any pipe."""
    print(json.dumps(value, default=_as_object, indent=2, allow_nan=False))


def _as_object(record: Any) -> dict[str, object]:
    names = [field.name for field in fields(record) if field.metadata.get("in_json", True)]
    return {name: getattr(record, name) for name in names}
