"""Lists the hidden names that pctdiff keeps in a workbook. docs/formats.md describes them."""

import re
from typing import NamedTuple

from pctdiff.errors import refusal
from pctdiff.xlsx.model import Book, Name

VERSION = 2
PREFIX = f"_pctdiff.v{VERSION}."
SUMMARY = "summary"
SETTINGS = "settings_"  # the start of the keys under which a run's settings are stored
_NAME = re.compile(r"_pctdiff\.v([0-9]{1,6})\.(\w+)(?:\.[0-9]+)?", re.IGNORECASE)


class OurName(NamedTuple):
    """A hidden name of ours has the version of its format, and a key that says what it is for."""

    name: Name
    version: int
    key: str


def our_names(book: Book) -> list[OurName]:
    """Returns our names, or refuses a workbook that has some of a later format."""
    names = []
    for name in book.names():
        if parts := _NAME.fullmatch(name.name):
            names.append(OurName(name, int(parts[1]), parts[2].lower()))
    if any(name.version > VERSION for name in names):
        raise refusal("newer", "it was annotated by a newer pctdiff.", "Upgrade pctdiff to refresh it.")
    return names
