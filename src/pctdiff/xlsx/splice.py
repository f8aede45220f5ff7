"""Puts new cells into a batch of rows. The cells that are there keep their bytes."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from pctdiff.xlsx import markup
from pctdiff.xlsx.cell_xml import CellWriter, WriterFor
from pctdiff.xlsx.digits import each_as_digits
from pctdiff.xlsx.layers import Layer, join_rows
from pctdiff.xlsx.model import UNTOUCHED, Patch
from pctdiff.xlsx.parsed_rows import ParsedRow
from pctdiff.xlsx.quick_batch import Layout
from pctdiff.xlsx.quick_grammar import DIGITS, Grammar, grammar_for
from pctdiff.xlsx.references import column_number

# spans is only a hint for readers, and the new cells would make it wrong.
_USUAL_SPANS = re.compile(rb' spans="[^"]*"')
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")

_NewCells: TypeAlias = list[tuple[int, bytes]]  # of one row: each column, ascending, and its XML


class _OldCell(NamedTuple):
    column: int
    start: int
    end: int


def splice_quick(
    data: bytes, numbers: Sequence[int], layout: Layout, patches: list[Patch], writer: CellWriter
) -> bytes:
    """Returns rows in the usual spelling with the patches' cells, which are in order of their columns."""
    grammar = grammar_for(writer.prefix)
    if layout.edges[-1] != len(data):
        data = grammar.with_end_tags(data)  # as it was when it was measured
    row_digits = each_as_digits(list(numbers))
    is_beyond = layout.last_column < patches[0].column
    replaces_the_rest = not is_beyond and _replaces_to_the_end(layout, patches)
    if replaces_the_rest:
        ends = _cell_starts(data, patches[0].column, grammar)
    else:
        end_length = len(grammar.row_end)
        ends = [edge - end_length for edge in layout.edges[1:]]

    layers: list[Layer]
    if is_beyond or replaces_the_rest:  # the new cells go last
        layers = _kept_layers(data, ends, layout, row_digits, grammar)
        for patch in patches:
            layers += writer.layers(patch, row_digits)
    else:
        rows = zip(_kept_rows(data, ends, layout), _new_cells(patches, row_digits, writer), strict=True)
        layers = [[_merged(row, _old_cells(row, patches[0].column, grammar), new) for row, new in rows]]
    return join_rows([*layers, grammar.row_end], len(numbers))


def splice_parsed(data: bytes, rows: list[ParsedRow], patches: list[Patch], writer_for: WriterFor) -> bytes:
    """Returns rows in any spelling with the patches' cells, which are in order of their columns."""
    row_digits = [b"%d" % row.number for row in rows]
    new_by_prefix: dict[bytes, list[_NewCells]] = {}
    pieces = []
    done = 0
    for position, row in enumerate(rows):
        tag = markup.tag_at(data, row.start)
        prefix = tag[1].removesuffix(b"row")  # a row may declare a prefix of its own
        if prefix not in new_by_prefix:
            new_by_prefix[prefix] = _new_cells(patches, row_digits, writer_for(prefix))
        if new := new_by_prefix[prefix][position]:
            end = row.cells[-1].end(data) if row.cells else tag.end()
            pieces += [data[done : row.start], _parsed_row(data, row, tag, end, new)]
            done = end
    return b"".join([*pieces, data[done:]])


def _parsed_row(data: bytes, row: ParsedRow, tag: re.Match[bytes], end: int, new: _NewCells) -> bytes:
    """Returns what takes the place of a row's start tag and its cells, which reach to `end`."""
    start_tag = _ATTRIBUTE.sub(lambda attribute: b"" if attribute[1] == b"spans" else attribute[0], tag[0])
    start = tag.end()
    first_column = new[0][0]
    old = [
        _OldCell(cell.column, cell.start - start, cell.end(data) - start)
        for cell in row.cells
        if cell.column >= first_column
    ]
    cells = _merged(data[start:end], old, new)
    if start_tag.endswith(b"/>"):
        return b"%s>%s</%s>" % (start_tag[:-2], cells, tag[1])
    return start_tag + cells


def _replaces_to_the_end(layout: Layout, patches: list[Patch]) -> bool:
    """Tells whether each row has a cell in the first patch's column, and all from there on are replaced."""
    first = patches[0].column
    replaced = {patch.column for patch in patches if UNTOUCHED not in patch.values}
    return first in layout.in_every_row and replaced.issuperset(range(first, layout.last_column + 1))


def _cell_starts(data: bytes, column: int, grammar: Grammar) -> list[int]:
    before_letters = len(grammar.cell_opening)
    return [cell.start() - before_letters for cell in grammar.column(column, b"").finditer(data)]


def _kept_layers(
    data: bytes, ends: list[int], layout: Layout, row_digits: list[bytes], grammar: Grammar
) -> list[Layer]:
    """Returns `_kept_rows` as layers. Rows that open alike lose their spans by being opened anew."""
    if not layout.opening_length:
        return [_kept_rows(data, ends, layout)]
    skipped = layout.opening_length - 1  # the last quotation mark stays, to end the number
    rests = [data[start + skipped : end] for start, end in zip(layout.edges, ends, strict=False)]
    return [b'<%srow r="' % grammar.prefix, row_digits, rests]


def _kept_rows(data: bytes, ends: list[int], layout: Layout) -> list[bytes]:
    """Returns each row up to its place in `ends`, without its spans."""
    rows = [data[start:end] for start, end in zip(layout.edges, ends, strict=False)]
    if layout.has_spans:
        return _USUAL_SPANS.sub(b"", b"\0".join(rows)).split(b"\0")  # XML cannot hold that character
    return rows


def _new_cells(patches: list[Patch], row_digits: list[bytes], writer: CellWriter) -> list[_NewCells]:
    """Returns the new cells of each row."""
    rows: list[_NewCells] = [[] for _ in row_digits]
    for patch in patches:
        for row, cell in zip(rows, writer.cells(patch, row_digits), strict=True):
            if cell:
                row.append((patch.column, cell))
    return rows


def _old_cells(row: bytes, first_column: int, grammar: Grammar) -> list[_OldCell]:
    """Returns the cells from a column on, in a row of the usual spelling. It looks from the row's end."""
    cells = []
    end = len(row)
    while (start := row.rfind(grammar.cell_opening, 0, end)) >= 0:
        letters_at = start + len(grammar.cell_opening)
        name = row[letters_at : letters_at + 3].partition(b'"')[0].rstrip(DIGITS)
        column = column_number(name.decode())
        if column < first_column:
            break
        cells.append(_OldCell(column, start, end))
        end = start
    return cells[::-1]


def _merged(content: bytes, old: list[_OldCell], new: _NewCells) -> bytes:
    """Returns `content` with the new cells. `old` has each of its cells that one may precede or replace."""
    pieces = []
    done = 0
    passed = 0
    for column, cell in new:
        while passed < len(old) and old[passed].column < column:
            passed += 1
        if passed == len(old):
            start = end = len(content)
        elif old[passed].column == column:
            _, start, end = old[passed]
        else:
            start = end = old[passed].start
        pieces += [content[done:start], cell]
        done = end
    return b"".join([*pieces, content[done:]])
