"""A suggestion is data, from which a command is printed or a form is filled."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import PurePath
from typing import TypeAlias

from pctdiff.errors import flag

Options: TypeAlias = dict[str, str | list[str]]  # by their Python keywords; a list is a repeated option


@dataclass(frozen=True)
class Suggestion:
    """A suggestion is a job with its options, and says how sure it is."""

    command: str
    options: Options
    doubt: str | None = None  # a sentence that says why it may be wrong
    columns: tuple[int, ...] = ()  # the values that it compares side by side, a before b
    files: int = 1  # how often the command names the file: twice to match two of its sheets
    is_swapped: bool = False  # of two tables, the second is the baseline, and the options name it first

    def command_line(self, path: str) -> str:
        """Returns the command for that file, quoted for this system's shell."""
        if path.startswith("-"):
            path = f".{os.sep}{path}"
        words = ["pctdiff", self.command, *[path] * self.files]
        for option, given in self.options.items():
            values = [given] if isinstance(given, str) else given
            for value in values:
                words += [flag(option), value]
        if self.command == "match":
            stem = path.removesuffix(PurePath(path).suffix)
            words += [flag("output"), f"{stem}.pairs.xlsx"]
        return " ".join(_quoted(word) for word in words)


def one_or_many(specs: list[str]) -> str | list[str]:
    """Returns what an option takes for these columns: a lone one needs no list."""
    return specs[0] if len(specs) == 1 else specs


def can_be_pasted(text: str) -> bool:
    """Returns whether a text survives this system's shells."""
    # No one way of quoting these works in both cmd and PowerShell.
    if os.name == "nt" and re.search(r'["$`%!]', text):
        return False
    return text.isprintable()


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:\\/-]+", word):
        return word
    return '"' + word.replace('"', '""') + '"'
