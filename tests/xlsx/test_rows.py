"""One sheet in many legal spellings, cut anywhere: the quick reader must equal the real parser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from pctdiff.errors import WorkbookError
from pctdiff.xlsx import strings
from pctdiff.xlsx.markup import as_utf8
from pctdiff.xlsx.quick_batch import QuickBatch
from pctdiff.xlsx.records import Records
from pctdiff.xlsx.references import letters
from support import examples
from support.books import MAIN
from support.sheet_xml import NEW_COLUMNS, STRINGS, cells_of, cut, reader, spliced

# A cell's attributes after r, and its content.
CELLS = [
    ("", "<~v>12.5</~v>"),
    (' s="1"', "<~v>45000</~v>"),
    (' s="2" t="n"', "<~v>-1E-3</~v>"),
    (' t="s"', "<~v>1</~v>"),
    (' t="b"', "<~v>1</~v>"),
    (' t="e"', "<~v>#N/A</~v>"),
    (' s="2"', ""),
    ("", "<~f>A1&amp;B1</~f><~v>3</~v>"),
    (' t="str"', '<~f>""</~f><~v></~v>'),
    ("", "<~f>F9</~f><~v/>"),
    (' t="str"', "<~f>1</~f>"),
    ("", '<~f t="shared" ref="A1:A9" si="0">SUM(A1)</~f><~v>1</~v>'),
    ("", '<~f t="array" ref="B1:C2">X</~f><~v>1</~v>'),
    (' t="inlineStr"', '<~is><~t xml:space="preserve"> a &lt;c r="B1"&gt; é</~t></~is>'),
    (' t="inlineStr"', '<~is><~t> spans="1:2"</~t></~is>'),
    (' t="inlineStr"', "<~is><~t></~t></~is>"),
    ("", "<~v>1_0</~v>"),
    ("", "<~v> 7 </~v>"),
    ("", "<~v>1e999</~v>"),
]
sheets = st.dictionaries(
    st.integers(1, 12), st.dictionaries(st.integers(1, 8), st.sampled_from(CELLS), max_size=5), max_size=6
)
RESPELLINGS = {
    "single quotes": lambda xml: xml.replace('<~c r="A2"', "<~c r='A2'").replace('t="s"', "t='s'"),
    "pretty": lambda xml: (
        xml.replace("<~row", "\r\n  <~row").replace("<~c ", "\n\t<~c  ").replace("</~row>", "</~row >")
    ),
    "comment": lambda xml: xml.replace("</~row>", '</~row><!-- <~row r="99"></~row></~sheetData> -->', 1),
    "instruction": lambda xml: xml.replace("</~c>", "</~c><?x </~row>?>", 1),
    "cdata": lambda xml: xml.replace(">12.5<", "><![CDATA[12]]>.&#53;<"),
    "attribute order": lambda xml: xml.replace('s="2" t="n"', 't="n" s = "2"'),
    "empty tags": lambda xml: xml.replace('"></~c>', '"/>').replace('"></~row>', '"/>'),
    "foreign cell": lambda xml: xml.replace("</~row>", '<c xmlns="urn:x" r="Z1"/></~row>', 1),
    "no spans": lambda xml: xml.replace(' spans="1:8"', ""),
}


def spell(sheet, prefix="", respellings=(), implicit=False):
    rows = ""
    for number, cells in sorted(sheet.items()):
        rows += "<~row" + ("" if implicit and number - 1 in sheet else f' r="{number}"')
        rows += ' spans="1:8" x14ac:dyDescent="0.25">'
        for column, (attributes, content) in sorted(cells.items()):
            place = "" if implicit and column - 1 in cells else f' r="{letters(column)}{number}"'
            rows += f"<~c{place}{attributes}>{content}</~c>"
        rows += "</~row>"
    for name in respellings:
        rows = RESPELLINGS[name](rows)
    root = f'<~worksheet xmlns{":" * bool(prefix)}{prefix}="{MAIN}" xmlns:x14ac="urn:ac">'
    return f"{root}<!-- <~sheetData> --><~sheetData>{rows}</~sheetData></~worksheet>".replace(
        "~", prefix and f"{prefix}:"
    )


@settings(max_examples=examples(300))
@given(
    sheets,
    st.sampled_from(["", "x"]),
    st.lists(st.sampled_from(sorted(RESPELLINGS)), max_size=2),
    st.booleans(),
    st.integers(1, 700),
)
def test_every_spelling_reads_and_splices_alike(sheet, prefix, respellings, implicit, size):
    usual, other = spell(sheet).encode(), spell(sheet, prefix, respellings, implicit).encode()
    expected = cells_of([usual], quick=False)
    assert cells_of([usual]) == cells_of(cut(other, size)) == expected
    result = spliced([usual], quick=False)
    assert spliced(cut(usual, size)) == result
    after = cells_of([spliced(cut(other, size))], quick=False)
    assert after == cells_of([result])
    for number, (_, row) in after.items():
        old = {column: entry for column, entry in expected[number][1].items() if column not in NEW_COLUMNS}
        assert {column: entry for column, entry in row.items() if column not in NEW_COLUMNS} == old
        assert [row[column].value for column in NEW_COLUMNS] == [number + 0.5] * 2


ALIKE = [
    *CELLS,
    ("", "<~v>-0</~v>"),
    (' s="1"', "<~v>-0</~v>"),
    (' s="1"', "<~v>0</~v>"),
    ("", "<~v>007</~v>"),
    ("", "<~v>1,5</~v>"),
    ("", "<~v>123456789012345678901234567890</~v>"),
    (' t="s"', "<~v>1,2</~v>"),
    (' t="s"', "<~v>22</~v>"),
    ("", '<~f t="shared" si="0"/><~v>2</~v>'),
    ("", '<~f t="shared" si="7"/><~v>2</~v>'),
    ("", '<~f t="shared" si="0"></~f><~v>2</~v>'),
    ("", "<~f></~f><~v>2</~v>"),
    ("", '<~f ca="1">NOW()</~f><~v>2</~v>'),
    ("", "<~f>B2&lt;7</~f><~v>0.1</~v>"),
    (' t="str"', "<~f>B2</~f><~v>a &amp; b_x000D_</~v>"),
    (' t="str"', "<~v> c</~v>"),
    ("", "<~v>4</~v><~is><~t>d</~t></~is>"),
]


@st.composite
def long_columns(draw):
    """Rows that count on, in which each column has a usual cell and a few others."""
    first, size = draw(st.sampled_from([2, 5, 95])), draw(st.integers(1, 12))
    sheet = {1: {1: CELLS[11]}} | {number: {} for number in range(first, first + size)}
    cell = st.sampled_from([*(x for x in ALIKE if "ref=" not in x[1]), None])
    for column in draw(st.sets(st.sampled_from([1, 2, 5, 6, 9]))):
        usual, odd = draw(cell), draw(st.dictionaries(st.integers(0, size), cell, max_size=2))
        for offset in range(size):
            if found := odd.get(offset, usual):
                sheet[first + offset][column] = found
    return sheet


@settings(max_examples=examples(500))
@given(long_columns(), st.sampled_from(["", "x"]), st.integers(0, 3), st.integers(150, 3000))
def test_columns_of_like_cells_read_and_splice_as_the_parser_has_them(sheet, prefix, without_spans, size):
    data = spell(sheet, prefix).replace(' spans="1:8"', "", without_spans**3).encode()
    chunks = [data[: data.index(b"row>") + 4], *cut(data[data.index(b"row>") + 4 :], size)]
    assert repr(cells_of(chunks)) == repr(cells_of([data], quick=False))
    for columns in (NEW_COLUMNS, (9,), (5, 6), (10, 11)):
        assert spliced(chunks, columns=columns) == spliced([data], quick=False, columns=columns)


@settings(max_examples=examples(60))
@given(long_columns(), st.sampled_from(["", "x"]), st.integers(150, 30_000))
def test_hundreds_of_columns_read_and_splice_as_the_parser_has_them(sheet, prefix, size):
    wide = {
        number: {column + shift: cell for column, cell in row.items() for shift in range(0, 750, 10)}
        for number, row in sheet.items()
    }
    data = spell(wide | {1: sheet[1]}, prefix).encode()
    assert repr(cells_of(cut(data, size))) == repr(cells_of([data], quick=False))
    assert spliced(cut(data, size), columns=(760,)) == spliced([data], quick=False, columns=(760,))


def test_long_rows_are_not_read_a_few_at_a_time():
    data = spell({number: dict.fromkeys(range(1, 100), CELLS[0]) for number in range(1, 151)}).encode()
    sizes = [len(batch.row_numbers) for batch in reader(cut(data, 10_000)).read()]
    assert sum(sizes) == 150
    assert len(sizes) <= 5


def test_short_strings_are_not_gathered_as_long_rows_are():
    data = f'<sst xmlns="{MAIN}">{"<si><t>1.5</t></si>" * 5000}</sst>'.encode()
    records = Records(cut(data, 5000), "strings", ("sst",))
    assert max(map(len, strings.read(records))) < 300


@pytest.mark.parametrize("respellings", [[], ["comment", "cdata", "pretty"]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.slow
def test_cut_at_every_byte(respellings, encoding):
    sheet = {number: dict(enumerate(CELLS[number * 4 : number * 4 + 4], 1)) for number in (1, 2, 3)}
    data = spell(sheet | {4: {1: CELLS[0]}}, "", respellings).encode(encoding)
    expected = spliced([spell(sheet | {4: {1: CELLS[0]}}, "", respellings).encode()], quick=False)
    for place in range(len(data)):
        assert spliced([data[:place], data[place:]]) == expected


@pytest.mark.parametrize("prefix", ["", "x"])
def test_the_usual_spelling_does_take_the_quick_path(prefix):
    data = spell({1: dict(enumerate(CELLS[:14], 1))}, prefix).encode()
    assert [type(batch) for batch in reader([data]).read()] == [QuickBatch]


def test_cells_that_lie_close_together_in_long_rows_are_all_found():
    remark = (' t="inlineStr"', f"<~is><~t>{'x' * 300}</~t></~is>")
    sheet = {n: {1 if n % 2 else 3: remark, 2: ("", f"<~v>{n}</~v>")} for n in range(1, 9)}
    (batch,) = reader([spell(sheet).encode()]).read()
    assert isinstance(batch, QuickBatch)
    assert batch.column(2).values == [1, 2, 3, 4, 5, 6, 7, 8]


def test_a_run_of_empty_rows_takes_the_quick_path_too():
    data = spell({number: {} for number in range(1, 50)}, "", ["empty tags"]).encode()
    batches = list(reader(cut(data, 400)).read())
    assert sum(len(batch.row_numbers) for batch in batches if isinstance(batch, QuickBatch)) == 48
    assert cells_of([spliced(cut(data, 400))]) == cells_of([spliced([data], quick=False)])


def test_existing_cells_keep_their_bytes_and_spans_do_not_lie():
    data = spell({2: {1: CELLS[0]}}, "x", ["single quotes", "cdata"]).encode()
    assert b"<x:c r='A2'><x:v><![CDATA[12]]>.&#53;</x:v></x:c>" in spliced([data])
    assert etree.fromstring(spliced([data])).find(".//{*}row").get("spans") is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("</v>", "</w>"),
        ("<v>12.5", "<v>&nbsp;"),
        ("<v>12.5", "<v>\x01"),
        ('r="2"', 'r="1"'),
        ('r="B2"', 'r="A2"'),
        ('r="B2"', 'r="XFE2"'),
        ('r="2"', 'r="1048577"'),
        ('r="2"', 'r="2.0"'),
        ('r="2"', 'r="00000000000000000000000002"'),
        ("x14ac:dy", "x15ac:dy"),
        ("x14ac:dy", "x114ac:dy"),
        (" spans", ' ht="1" ht="1" spans'),
    ],
)
def test_the_quick_path_lets_no_damage_through(old, new):
    data = spell({1: {1: CELLS[0]}, 2: {1: CELLS[0], 2: CELLS[0]}}).replace(old, new).encode()
    with pytest.raises(WorkbookError, match="damaged"):
        cells_of([data])


@given(st.lists(st.sampled_from(sorted(STRINGS)), max_size=6), st.integers(1, 200))
def test_shared_strings_in_any_spelling(items, size):
    data = f'<sst xmlns="{MAIN}">{"".join(items)}</sst>'.encode()
    for quick in (True, False):
        records = Records(as_utf8(cut(data, size), "strings"), "strings", ("sst",))
        table = strings.SharedStrings(strings.read(records, quick=quick))
        assert [table.at([index])[0] for index in range(len(items))] == [STRINGS[item] for item in items]
        assert not table.has(len(items))
