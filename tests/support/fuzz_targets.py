"""Each reader on arbitrary bytes. The only outcomes allowed are a right result and a clean refusal.

Each returns whether the input was accepted, which its seeds must be.
"""

import io
import json
import math
import re
import unicodedata
from dataclasses import astuple
from functools import cache

from lxml import etree

import pctdiff
from pctdiff import WorkbookError
from pctdiff.options import recipe
from pctdiff.regions.top_rows import TopRows
from pctdiff.sources import delimited
from pctdiff.sources.fields import Fields
from pctdiff.values import quantities
from pctdiff.values.cells import as_number
from pctdiff.values.qualifiers import Meaning, is_codes, meaning
from pctdiff.values.units import BARE, DURATION
from pctdiff.xlsx.memory import new_book
from pctdiff.xlsx.model import DateSerial
from support import books
from support.books import MAIN, rewrite, tree
from support.cases import table
from support.sheet_xml import NEW_COLUMNS, cells_of, cut, spliced


def _outcome(read, *arguments, **options):
    try:
        return read(*arguments, **options)
    except WorkbookError:
        return None


def rows(data):
    head = f'<worksheet xmlns="{MAIN}" xmlns:x14ac="urn:ac"><sheetData>'.encode()
    xml = head + data + b"</sheetData></worksheet>"
    chunks = cut(xml, 40 + len(data) % 400)
    parsed = _outcome(cells_of, [xml], quick=False)
    assert repr(_outcome(cells_of, chunks)) == repr(parsed)
    if parsed:
        result = spliced(chunks)
        assert etree.fromstring(result, etree.XMLParser(recover=b"xmlns" in data)) is not None
        after = cells_of([result], quick=False)
        assert after.keys() == parsed.keys()
        for number, (_, row) in after.items():
            assert [row.pop(column).value for column in NEW_COLUMNS] == [number + 0.5] * 2
            kept = {
                column: entry[:2] for column, entry in parsed[number][1].items() if column not in NEW_COLUMNS
            }
            assert {column: entry[:2] for column, entry in row.items()} == kept
    return bool(parsed)


def numbers(data):
    text = data.decode(errors="replace")
    found = quantities.parse(text)
    if (plain := as_number(text)) is not None and len(text) < 100 and not re.search(r"[eE][+-]?\d{5}", text):
        assert found.with_point == plain  # whatever a worksheet reads, batch mode reads alike
    if isinstance(found, quantities.Quantity) and found.unit != DURATION:
        assert not {"<", "≤"} & set(text)
        typed_digits = "".join(str(unicodedata.digit(c)) for c in text if c.isdecimal())
        for value in filter(None, found[:2]):
            assert math.isfinite(value)
            significant = f"{abs(value):.14e}".partition("e")[0].replace(".", "").rstrip("0")
            assert significant in typed_digits or len(typed_digits) > 15 or abs(value) < 1e-300
    return isinstance(found, quantities.Quantity | quantities.Nondetect)


def recipes(data):
    found = _outcome(recipe.parse, data)
    for pair in recipe.for_annotate(found, {}) if found is not None else ():
        assert pair.measures
        assert all(isinstance(limit, str) or 0 <= limit < math.inf for limit in pair.given_limits.values())
        stored = recipe.checked(json.loads(json.dumps({"version": recipe.VERSION, **recipe.as_recipe(pair)})))
        assert recipe.as_recipe(recipe.merged(stored, {}, {})) == recipe.as_recipe(pair)
    return found is not None


def text_files(data):
    try:
        table, warnings = delimited.read(io.BytesIO(data))
        fields = Fields(table, "Data", warnings)
        book = new_book([fields])
        fields.start_below(TopRows.of(book.sheets[0]).header)
    except WorkbookError:
        return False
    fields.survey([2, 3])
    fields.compare([2, 3], None)
    fields.convert()
    rows = [row for run in table.runs for row in table.rows(run)]
    columns = [fields.values(column + 1, 0, table.height) for column in range(table.width)]
    for row, converted in zip(rows, zip(*columns, strict=True), strict=True):
        for text, value in zip(row, converted, strict=False):
            assert value == (text or None) or type(value) is DateSerial or value in quantities.parse(text)[:2]
    book.save(io.BytesIO())
    return True


def ranges(data):
    found = _annotated(range=data.decode(errors="replace"))
    assert found is None or sum(astuple(found.rows)) <= len(_TABLE) - 1
    return found is not None


def filters(data):
    """A filter and its opposite share out the rows."""
    spec = data.decode(errors="replace")
    name, _, values = spec.partition("=")
    opposite = f"{name[:-1]}={values}" if name.endswith("!") else f"{name}!={values}"
    found, others = _annotated(where=spec), _annotated(where=opposite)
    if found and others and "=" in spec and not name.endswith("!!"):
        assert found.rows.filtered + others.rows.filtered == len(_TABLE) - 1
    return found is not None


def qualifiers(data):
    """Codes mean the same after a number as in a column, and never change the number."""
    codes = data.decode(errors="replace")
    said, found = meaning(codes), quantities.parse(f"5 {codes}")
    if not is_codes(codes) or len(codes) > 100:
        return False
    if said is Meaning.USABLE:
        assert (found.with_point, found.unit) == (5, BARE)
    else:
        assert isinstance(found, quantities.Nondetect if said is Meaning.NONDETECT else quantities.Unreadable)
    return True


def durations(data):
    found = quantities.parse(text := data.decode(errors="replace"))
    if not isinstance(found, quantities.Quantity) or found.unit != DURATION:
        return False
    parts = [float(x.replace(",", ".")) for x in re.findall(r"[\d.,]+", unicodedata.normalize("NFKC", text))]
    seconds = sum(part * 60**power for power, part in enumerate(reversed(parts)))
    assert not text.isascii() or math.isclose(abs(found.with_point) * 86_400, seconds)
    return True


def markers(data):
    """Whatever has become of the hidden names of an earlier run, the user's cells stay."""
    text = re.sub(r"[\x00-\x1f\ufffe\uffff]", "", data.decode(errors="replace"))
    package, output = io.BytesIO(_annotated_once()), io.BytesIO()
    root = tree(package, "xl/workbook.xml")
    names = list(root.iter("{*}definedName"))
    names[len(data) % len(names)].text = text
    rewrite(package, {"xl/workbook.xml": etree.tostring(root)})
    package.seek(0)
    if not _outcome(pctdiff.annotate, package, output=output, **_COLUMNS):
        return False
    assert [row[: len(_TABLE[0])] for row in books.rows(output)] == _TABLE
    return True


_TABLE = [["Site", "Round", "First", "Second"], ["N", 1, 90, 110], ["S, upper", 2, 48, 52], [None, 2, 5, 6]]
_COLUMNS = {"a": "First", "b": "Second", "limit": 20}


@cache
def _workbook():
    def name(book, _):
        book.define_name("Top", "=Data!$A$1:$D$2")

    return books.make(io.BytesIO(), _TABLE, then=name).getvalue()


@cache
def _annotated_once():
    pctdiff.annotate(io.BytesIO(_workbook()), output=(output := io.BytesIO()), **_COLUMNS)
    return output.getvalue()


def _annotated(**options):
    report = _outcome(pctdiff.annotate, io.BytesIO(_workbook()), dry_run=True, **_COLUMNS, **options)
    return report and report.files[0].sheets[0]


_MARKER = b'CHOOSE(1,Data!$E$1,Data!$E$2:$E$4,Data!$C$1,Data!$D$1,"f=0a;h=0b;v=0;s=0c;n=")'
_ROWS = [
    b'<row r="1" ht="9"/><row r="2" spans="1:2" /><row r="3"><c r="A3"/></row><row r="4"/><row r="5"/>',
    b'<row r="1" spans="1:3" x14ac:dyDescent="0.25"><c r="A1" s="1" t="s"><v>0</v></c><c r="E1" s="2"/></row>'
    b'<row r="2"><c r="A2"><v>1.5E-3</v></c>'
    b'<c r="B2" t="inlineStr"><is><t>a&amp;b_x000D_</t></is></c></row>',
    b'<row r="3"><c r="A3" t="str"><f t="shared" ref="A3:A4" si="0">B3</f><v></v></c>'
    b'<c r="K3" t="b"><v>1</v></c></row>'
    b'<row r="4"><c r="A4" t="e"><f t="shared" si="0"/><v>#N/A</v></c>'
    b'<c r="B4" t="d"><v>2024-03-01</v></c></row>',
    b"<row><c><v><![CDATA[1]]>&#50;</v></c><!-- </row> -->"
    b"<c r='J1'><is><r><t>x</t></r></is></c></row><?p?><row/>",
]
_RECIPE = b"""version = 1
add = ["pctdiff", "reldiff:max"]
limit = "20%"
sheet = ["A"]
header_row = 2
output = "o"
[limits]
by = "Analyte"
values = { Lead = "10%", Zinc = { limit = 5, abs_limit = 2.5e1, below = 100 } }
[[pairs]]
a = 2023
b = "Second"
fraction = true
"""
TARGETS = {
    "rows": (rows, _ROWS),
    "numbers": (
        numbers,
        [text.encode() for row in table("typed-numbers.tsv") if not row[2].isalpha() for text in row[:2]],
    ),
    "ranges": (ranges, [b"A1:D3", b"Data!$C$1:$D$4", b"'Data'!C:D", b"Top"]),
    "filters": (filters, [b"Site=N", b"Round!=1", b"A=S, upper", b"Site=,n"]),
    "qualifiers": (qualifiers, [b"U", b"J-", b"UJ", b"R", b"U F1", b"J, B *+"]),
    "durations": (durations, [b"2:00:00", b"-126:59:01,5", b"01:02.5"]),
    "markers": (markers, [_MARKER, _MARKER.replace(b"$E$1", b"$B$1"), b"#REF!"]),
    "recipes": (recipes, [_RECIPE]),
    "text_files": (
        text_files,
        [b'sep=;\nID;A;B\n007;"1,5";2 kg\n', b"T\n\nID,A,B\nx,1.5,<2\r\n", "a\tb\n1\t2".encode("utf-16")],
    ),
}
