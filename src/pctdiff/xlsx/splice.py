"""Puts new cells into a batch of rows. The cells that are there keep their bytes."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat

from pctdiff.xlsx import markup
from pctdiff.xlsx.cell_xml import CellWriter, Layer, WriterFor, each_as_digits, woven
from pctdiff.xlsx.model import UNTOUCHED, Patch
from pctdiff.xlsx.parsed_rows import ParsedRow
from pctdiff.xlsx.quick_batch import Layout
from pctdiff.xlsx.quick_grammar import Grammar, grammar_for
from pctdiff.xlsx.references import column_number

# spans is only a hint for readers, and the new cells would make it wrong.
_USUAL_SPANS = re.compile(rb' spans="[^"]*"')
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


def splice_quick(
    data: bytes, numbers: Sequence[int], layout: Layout, patches: list[Patch], writer: CellWriter
) -> bytes:
    grammar = grammar_for(writer.prefix)
    if layout.edges[-1] != len(data):
        data = grammar.with_end_tags(data)  # as it was when it was measured
    digits = each_as_digits(list(numbers))
    is_beyond = layout.last_column < patches[0].column
    cuts = None if is_beyond else _first_replaced(data, layout, patches, grammar)
    goes_last = is_beyond or cuts is not None
    # Rows that open alike lose their spans by being opened anew, up to the last quotation mark.
    skipped = layout.opening - 1 if goes_last and layout.opening and layout.has_spans else 0
    if cuts:
        rows = [data[start + skipped : cut] for start, cut in zip(layout.edges, cuts, strict=False)]
    else:
        end_tag = len(grammar.row_end)
        rows = [data[start + skipped : end - end_tag] for start, end in pairwise(layout.edges)]
    if layout.has_spans and not skipped:
        rows = _without_spans(rows)
    layers: list[Layer] = [b'<%srow r="' % grammar.prefix, digits] if skipped else []
    if goes_last:
        layers += [rows, *(layer for patch in patches for layer in writer.layers(patch, digits))]
    else:
        new = [(patch.column, _joined(writer.render(patch, digits))) for patch in patches]
        layers += [[_merged_quick(row, [(c, x[i]) for c, x in new], grammar) for i, row in enumerate(rows)]]
    return woven([*layers, grammar.row_end], len(rows))


def _first_replaced(data: bytes, layout: Layout, patches: list[Patch], grammar: Grammar) -> list[int] | None:
    """Where each row's first replaced cell starts, if all from there on are replaced."""
    first = patches[0].column
    replaced = {patch.column for patch in patches if UNTOUCHED not in patch.values}
    if not replaced.issuperset(range(first, layout.last_column + 1)) or first not in layout.in_every_row:
        return None
    before = len(b'<%sc r="' % grammar.prefix)
    return [cell.start() - before for cell in grammar.column(first, b"").finditer(data)]


def splice_parsed(data: bytes, rows: list[ParsedRow], patches: list[Patch], writer_for: WriterFor) -> bytes:
    digits = [b"%d" % row.number for row in rows]
    rendered: dict[bytes, list[tuple[int, list[bytes]]]] = {}
    pieces, done = [], 0
    for position, row in enumerate(rows):
        tag = markup.tag_at(data, row.start)
        prefix = tag[1].removesuffix(b"row")  # a row may declare a prefix of its own
        if prefix not in rendered:
            rendered[prefix] = [(p.column, _joined(writer_for(prefix).render(p, digits))) for p in patches]
        new = [(column, cells[position]) for column, cells in rendered[prefix] if cells[position]]
        if not new:
            continue
        opening = _ATTRIBUTE.sub(lambda found: b"" if found[1] == b"spans" else found[0], tag[0])
        end = row.cells[-1].end(data) if row.cells else tag.end()
        old = [
            (cell.column, cell.start - tag.end(), cell.end(data) - tag.end())
            for cell in row.cells
            if cell.column >= new[0][0]
        ]
        content = _merged(data[tag.end() : end], old, new)
        if opening.endswith(b"/>"):
            opening, content = opening[:-2] + b">", b"%s</%s>" % (content, tag[1])
        pieces += [data[done : row.start], opening, content]
        done = end
    return b"".join([*pieces, data[done:]])


def _without_spans(rows: list[bytes]) -> list[bytes]:
    spans = _USUAL_SPANS.search(rows[0])
    if spans:
        shorter = list(map(bytes.replace, rows, repeat(spans[0]), repeat(b""), repeat(1)))
        if sum(map(len, rows)) - sum(map(len, shorter)) == len(spans[0]) * len(rows):
            return shorter
    return _USUAL_SPANS.sub(b"", b"\0".join(rows)).split(b"\0")


def _joined(layers: list[list[bytes]]) -> list[bytes]:
    return list(map(b"".join, zip(*layers, strict=True)))


def _merged_quick(row: bytes, new: list[tuple[int, bytes]], grammar: Grammar) -> bytes:
    old: list[tuple[int, int, int]] = []
    opening, end = b'<%sc r="' % grammar.prefix, len(row)
    while (start := row.rfind(opening, 0, end)) >= 0:
        name = row[start + len(opening) : start + len(opening) + 3].partition(b'"')[0].rstrip(b"0123456789")
        column = column_number(name.decode())
        if column < new[0][0]:
            break
        old.append((column, start, end))
        end = start
    return _merged(row, old[::-1], new)


def _merged(content: bytes, old: list[tuple[int, int, int]], new: Iterable[tuple[int, bytes]]) -> bytes:
    """`old` gives column, start and end of each cell of `content` that a new one may precede or replace."""
    pieces, done, passed = [], 0, 0
    for column, cell in new:
        if not cell:
            continue
        while passed < len(old) and old[passed][0] < column:
            passed += 1
        taken, start, end = old[passed] if passed < len(old) else (0, len(content), len(content))
        pieces += [content[done:start], cell]
        done = end if taken == column else start
    return b"".join([*pieces, content[done:]])
