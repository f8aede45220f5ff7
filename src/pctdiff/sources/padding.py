"""Removes the spaces before an opening quote, as in `1, "2,5"`. All other spaces belong to their field."""

import re
from collections.abc import Iterable

_LONGEST_QUOTE = 1 << 20  # a padded quote that stays open for longer is a stray one


class Padding:
    """Knows whether a file pads its quoted fields, which the csv module would take for unquoted ones."""

    def __init__(self, pieces: Iterable[str], delimiter: str) -> None:
        """Looks through the whole text, whose pieces must overlap by two characters."""
        self._is_used = any(_has_padded_quote(piece, delimiter) for piece in pieces)
        edge = f"[{re.escape(delimiter)}\r\n]"
        padding = rf"(?:^|(?<={edge})) *+"
        opened = '"(?:[^"]++|"")*+'
        field_end = rf"(?={edge}|$)"
        self._quoted = re.compile(rf'{padding}({opened}"){field_end}')
        self._quoted_or_open = re.compile(rf'{padding}{opened}(?:"{field_end}|(?P<open>\Z))')

    def removed_from(self, text: str) -> str:
        """Returns the text without padding."""
        if not self._may_be_in(text):
            return text
        return "".join(self._quoted.split(text))  # only the group stays of each match

    def up_to_open_quote(self, piece: str) -> str:
        """Returns a piece of the text, short of a padded quote that only the next piece may close."""
        if not self._may_be_in(piece):
            return piece
        for quote in self._quoted_or_open.finditer(piece):
            if quote["open"] is not None and len(quote[0]) < _LONGEST_QUOTE:
                return piece[: quote.start()]
        return piece

    def _may_be_in(self, text: str) -> bool:
        return self._is_used and ' "' in text


def _has_padded_quote(text: str, delimiter: str) -> bool:
    return '"' in text and (f'{delimiter} "' in text or '  "' in text)
