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
# A cell after its reference. The groups are `quick_cells.Pieces`.
BODY = rb"""([^>]*+)>
    (?:<~(f[^>]*+)>(?:([^<]*+)</~f>)?)?
    (?:<~(v)(?:>([^<]*+)</~v>|\ ?/>))?
    (?:<~(is)><~t[^>]*+>([^<]*+)</~t></~is>)?"""


class Grammar:
    """A grammar has the patterns for one prefix."""

    def __init__(self, prefix: bytes) -> None:
        self.prefix = prefix
        self.row_end = b"</%srow>" % prefix
        self.cell_opening = b'<%sc r="' % prefix
        self.column = lru_cache(maxsize=size_caps.COLUMNS)(self._column)  # re's own cache holds too few
        self.shapes = _compile(_SHAPES.replace(b"TEXT", PLAIN_TEXT), prefix.translate(ZEROED))
        self.cell = _compile(rb'<~c\ r="([A-Z]++)[0-9]*+"' + BODY + rb"(?:</~c>)?", prefix)
        self.cell_start = _compile(rb'<~c\ r="([A-Z]++)', prefix)
        self.row_number = _compile(rb'<~row\ r="([0-9]{1,7}+)"', prefix)
        self.opening = _compile(rb'(<~row\ r=")([0-9]{1,7}+)("(?:\ spans="[^"]*+")?)', prefix)
        # A cell whose formula covers others: its letters, the formula's attributes, and its text.
        self.ranged = _compile(rb'<~c\ r="([A-Z]++)[^>]*+><~f([^>]*\ ref="[^>]*+)>([^<]*+)', prefix)
        self._empty_row = _compile(rb'(<~row\ [^<>/]*")\ ?/>', prefix)

    def with_end_tags(self, data: bytes) -> bytes:
        """Spells each <row/> as <row></row>."""
        return self._empty_row.sub(lambda row: b"%s>%s" % (row[1], self.row_end), data)

    def split_rows(self, data: bytes) -> list[bytes]:
        """Returns each row of a checked batch, without its end tag."""
        return self.with_end_tags(data).split(self.row_end)[:-1]

    def _column(self, column: int, rest: bytes) -> re.Pattern[bytes]:
        """Returns a pattern for a column's cells, from their letters on, with `rest` after the reference.

        It starts at the letters and looks back from there: they are far rarer than "<".
        """
        name = letters(column).encode()
        return _compile(b'%s(?<=<~c\\ r="%s)[0-9][^"]*+"%s' % (name, name, rest), self.prefix)


def _compile(pattern: bytes, prefix: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern.replace(b"~", re.escape(prefix)), re.VERBOSE)


grammar_for = lru_cache(maxsize=8)(Grammar)
