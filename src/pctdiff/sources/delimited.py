"""Opens CSV and TSV text, whatever its encoding and its delimiter."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import BinaryIO

from pctdiff.errors import Message, message, refusal
from pctdiff.sources import encodings
from pctdiff.sources.text import Text
from pctdiff.sources.text_rows import TextRows
from pctdiff.xlsx import size_caps

LARGEST_BYTES = 512 * size_caps.MB

_DELIMITERS = "\t;|,"  # in a tie the comma loses, since it may be a decimal mark
_DECLARED = re.compile(r'"?sep=(.)"?(?:\r\n?|\n)', re.IGNORECASE)
_LONG_FILE_BYTES = 4 * size_caps.MB  # past this, memory counts for more than a tenth of a second
_SAMPLE_ROWS, _SAMPLE_LENGTH = 200, 100_000
_NAME_THE_ENCODING = "name its encoding with --encoding, or save it as UTF-8."


def read(
    file: BinaryIO, encoding: str | None = None, expected: Sequence[str] = ()
) -> tuple[TextRows, list[Message]]:
    """The file must stay open. `expected` are words that it should hold, which help to tell its encoding."""
    if (size := file.seek(0, io.SEEK_END)) > LARGEST_BYTES:
        cause = f"it is over {LARGEST_BYTES >> 20} MB, more than a sheet can take."
        raise refusal("too-large", cause, "Split it first.")
    used = encoding or encodings.guess(encodings.sample_of(file), expected)
    if not encoding and size > _LONG_FILE_BYTES:
        encodings.unload()
    if used is None:
        way_out = f"If it is a workbook, give it its real extension; if it is text, {_NAME_THE_ENCODING}"
        raise refusal("encoding", "it is not text.", way_out)
    try:
        text = Text(file, used)
    except UnicodeError:
        raise refusal("encoding", f"it is not {used} text.", f"Please {_NAME_THE_ENCODING}") from None
    declared = _DECLARED.match(text.read(text.start, text.start + _SAMPLE_LENGTH))
    start = text.start + (declared.end() if declared else 0)
    if not any(piece.strip() for piece in text.pieces(start)):
        way_out = "Get a fresh copy; a download or export may not have finished."
        raise refusal("empty", "the file is empty.", way_out)
    sample, delimiter = text.read(start, start + _SAMPLE_LENGTH), declared[1].strip('"') if declared else ""
    delimiter = delimiter or max(_DELIMITERS, key=lambda candidate: _regularity(sample, candidate))
    cause = f"The file is not UTF-8, and was read as {used}."
    guessed = message("encoding", cause, f"If letters look wrong, {_NAME_THE_ENCODING}")
    is_sure = encoding or used.startswith(("utf", "ascii"))
    return TextRows(text, start, delimiter), [] if is_sure else [guessed]


def _regularity(sample: str, delimiter: str) -> int:
    """How many of the first rows have the commonest width, if that is more than one field."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    widths = Counter(len(row) for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0) + widths.total()
