"""Drives the row readers and the splice on bare sheet XML."""

from pctdiff.xlsx.cell_xml import CellWriter
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.markup import as_utf8
from pctdiff.xlsx.model import EMPTY, ROW, CellStyle, Patch
from pctdiff.xlsx.quick_batch import QuickBatch
from pctdiff.xlsx.rows import SheetRows
from pctdiff.xlsx.sheet_settings import around

NEW_COLUMNS = (5, 9)
STRINGS = {
    "<si><t>plain</t></si>": "plain",
    '<si><t xml:space="preserve"> a&amp;lt;b </t></si>': " a&lt;b ",
    "<si><r><rPr><b/></rPr><t>ri</t></r><r><t>ch</t></r><rPh><t>no</t></rPh></si>": "rich",
    "<si><t>a_x000D_\r\nb&#233;</t></si>": "a\r\nbé",
    "<si><t><![CDATA[</t></si>]]></t></si>": "</t></si>",
    "<si/>": "",
}


def cut(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def reader(chunks):
    return SheetRows(
        lambda: as_utf8(chunks, "sheet"),
        "sheet",
        Decoder(lambda indexes: list(map(str, indexes)), lambda style: style == 1),
        0,
    )


def cells_of(chunks, quick=True):
    """By row number: the filled columns, and the cells. Reading by column must agree with reading by row."""
    found = {}
    for batch in reader(chunks).read(quick=quick):
        rows = [batch.row(position) for position in range(len(batch.row_numbers))]
        for column in {column for row in rows for column in row}:
            entries, cells = [row.get(column, EMPTY) for row in rows], batch.column(column)
            by_column = [
                (*cell, cells.formulas.get(p)) for p, cell in enumerate(zip(*cells[:2], strict=True))
            ]
            assert repr(by_column) == repr(list(map(tuple, entries)))
            if isinstance(batch, QuickBatch) and (shared := batch.shared_by_all(column)):
                assert [entry.formula for entry in entries] == [shared] * len(rows)
        found.update(zip(batch.row_numbers, zip(batch.filled, rows, strict=True), strict=True))
    return found


def spliced(chunks, quick=True, columns=NEW_COLUMNS):
    rows = reader(chunks)
    numbers = [number for batch in rows.read(quick=quick) for number in batch.row_numbers]

    def patches(start, stop):
        values, size = [number + 0.5 for number in numbers[start:stop]], stop - start
        return [
            Patch(column, values, [CellStyle(0, "General")] * size, [f"A{ROW}<1"] * size)
            for column in columns
        ]

    rewritten = rows.rewrite(patches, lambda prefix: CellWriter(prefix, lambda style: 0, None))
    return b"".join(around(lambda: rows.frame, rewritten))
