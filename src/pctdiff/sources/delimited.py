"""Opens CSV and TSV text, whatever its encoding and its delimiter."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import BinaryIO

from pctdiff.errors import Message, message, refusal
from pctdiff.sources import encodings
from pctdiff.sources.text import Text
from pctdiff.sources.text_rows import TextRows
from pctdiff.xlsx import size_caps

LARGEST_BYTES = 512 * size_caps.MB

_DELIMITERS = "\t;|,"  # in a tie the comma loses, since it may be a decimal mark
_DECLARATION = re.compile(r'"?sep=(.)"?(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_LENGTH = 100_000
_NAME_THE_ENCODING = "name its encoding with --encoding, or save it as UTF-8."


def read(file: BinaryIO, encoding: str | None = None) -> tuple[TextRows, list[Message]]:
    """Returns the rows, and a warning if their encoding is a guess. The file must stay open."""
    if file.seek(0, io.SEEK_END) > LARGEST_BYTES:
        cause = f"it is over {LARGEST_BYTES >> 20} MB, more than a sheet can take."
        raise refusal("too-large", cause, "Split it first.")
    warnings: list[Message] = []
    if not encoding:
        encoding, warnings = _guessed_encoding(file)
    try:
        text = Text(file, encoding)
    except UnicodeError:
        raise refusal("encoding", f"it is not {encoding} text.", f"Please {_NAME_THE_ENCODING}") from None
    start, declared_delimiter = _after_declaration(text)
    if not any(piece.strip() for piece in text.pieces(start)):
        way_out = "Get a fresh copy; a download or export may not have finished."
        raise refusal("empty", "the file is empty.", way_out)
    delimiter = declared_delimiter or _likely_delimiter(text.read(start, start + _SAMPLE_LENGTH))
    return TextRows(text, start, delimiter), warnings


def _guessed_encoding(file: BinaryIO) -> tuple[str, list[Message]]:
    """Returns the encoding, and a warning that names it unless it is Unicode, which leaves no doubt."""
    encoding = encodings.guess(encodings.sample_of(file))
    if encoding is None:
        way_out = f"If it is a workbook, give it its real extension; if it is text, {_NAME_THE_ENCODING}"
        raise refusal("encoding", "it is not text.", way_out)
    if encoding.startswith(("utf", "ascii")):
        return encoding, []
    cause = f"The file is not UTF-8, and was read as {encoding}."
    return encoding, [message("encoding", cause, f"If letters look wrong, {_NAME_THE_ENCODING}")]


def _after_declaration(text: Text) -> tuple[int, str]:
    """Returns where the rows start, and the delimiter that a first line such as sep=; declares."""
    declaration = _DECLARATION.match(text.read(text.start, text.start + _SAMPLE_LENGTH))
    if not declaration:
        return text.start, ""
    return text.start + declaration.end(), declaration[1].strip('"')


def _likely_delimiter(sample: str) -> str:
    return max(_DELIMITERS, key=lambda delimiter: _regularity(sample, delimiter))


def _regularity(sample: str, delimiter: str) -> int:
    """Returns a score: each row that the delimiter splits counts once, or twice at the commonest width."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    widths = Counter(len(row) for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0) + widths.total()
