"""The usual spelling of rows, as patterns."""

import re
from functools import lru_cache

from pctdiff.xlsx import size_caps
from pctdiff.xlsx.records import PLAIN_TEXT
from pctdiff.xlsx.references import letters

DIGITS = b"0123456789"
ZEROED = bytes.maketrans(DIGITS, b"0" * 10)

# In these patterns ~ stands for the sheet's prefix, and TEXT for PLAIN_TEXT.
_SHAPES = rb"""(?:
    <~row\ r="0++"(?:\ spans="[0:\ ]*+")?(?:\ (?!xmlns|spans)(?:[A-Za-z]++|x0ac:dyDescent)="[\w.]*+")*+>
    (?:<~c\ r="[A-Z]{1,3}0++"(?:\ s="0++")?(?:\ t="[A-Za-z]++")?(?:\ [cv]m="0++")*+
        (?:>
            (?:<~f(?:\ (?!xmlns)[A-Za-z0]++="[\w:$]*+")*+(?:\ ?/>|>TEXT</~f>))?
            (?:<~v>TEXT</~v>|<~v\ ?/>)?
            (?:<~is><~t(?:\ xml:space="preserve")?>TEXT</~t></~is>)?
        </~c>|\ ?/>)
    )*+
    </~row>
)*+"""
BODY = rb"""([^>]*+)>
    (?:<~(f[^>]*+)>(?:([^<]*+)</~f>)?)?
    (?:<~(v)(?:>([^<]*+)</~v>|\ ?/>))?
    (?:<~(is)><~t[^>]*+>([^<]*+)</~t></~is>)?"""


class Grammar:
    """The patterns for one prefix."""

    def __init__(self, prefix: bytes) -> None:
        self.prefix = prefix
        self.column = lru_cache(maxsize=size_caps.COLUMNS)(self._column)  # re's own cache holds too few
        self.row_end = b"</" + prefix + b"row>"
        self.shapes = self._compile(_SHAPES.replace(b"TEXT", PLAIN_TEXT), prefix.translate(ZEROED))
        self.cell = self._compile(rb'<~c\ r="([A-Z]++)[0-9]*+"' + BODY + rb"(?:</~c>)?")
        self.cell_start = self._compile(rb'<~c\ r="([A-Z]++)')
        # A search starts at a rare letter and looks back from there: that is several times quicker.
        self.row_number = self._compile(rb'w(?<=<~row)\ r="([0-9]{1,7}+)"')
        self.opening = self._compile(rb'(<~row\ r=")([0-9]{1,7}+)("(?:\ spans="[^"]*+")?)')
        self._empty_row = self._compile(rb'(<~row\ [^<>/]*")\ ?/>')
        self.ranged = self._compile(rb'<~c\ r="([A-Z]++)[^>]*+><~f([^>]*\ ref="[^>]*+)>([^<]*+)')

    def with_end_tags(self, data: bytes) -> bytes:
        """Spells each <row/> as <row></row>."""
        pieces = self._empty_row.split(data)
        pieces[1::2] = [b"%s>%s" % (start, self.row_end) for start in pieces[1::2]]
        return b"".join(pieces)

    def split_rows(self, data: bytes) -> list[bytes]:
        """Returns each row of a checked batch, without its end tag."""
        return self.with_end_tags(data).split(self.row_end)[:-1]

    def _column(self, column: int, rest: bytes) -> re.Pattern[bytes]:
        """Finds a column's cells, from their letters on."""
        name = letters(column).encode()
        return self._compile(b'%s(?<=<~c\\ r="%s)[0-9]++"%s' % (name, name, rest))

    def _compile(self, pattern: bytes, prefix: bytes | None = None) -> re.Pattern[bytes]:
        escaped = re.escape(self.prefix if prefix is None else prefix)
        return re.compile(pattern.replace(b"~", escaped), re.VERBOSE)


grammar_for = lru_cache(maxsize=8)(Grammar)
