"""Each of the checker's rules can fail, right at its limit, and it sees every way of writing a workbook."""

import io
import struct
import zipfile
from xml.sax.saxutils import escape

import pytest

import pctdiff
from support import ROOT, cli_process
from support.books import MAIN, annotate, load, make
from support.excel_limits import LIMITS, LOCALE_BOUND_IDS, breaches
from support.watching.plugin import take_breaches


def package(root, content, force_zip64=False):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive, archive.open("part", "w", force_zip64=force_zip64) as part:
        part.write(f'<{root} xmlns="{MAIN}">{content}</{root}>'.encode())
    return file.getvalue()


def formula(text):
    return package("worksheet", f'<c r="A1"><f t="shared">{escape(text)}</f></c>')


def name(attributes, text="1"):
    return package("workbook", f"<definedNames><definedName {attributes}>{text}</definedName></definedNames>")


def styles(listing, items):
    return package("styleSheet", f"<{listing}>{items}</{listing}>")


def rules(written, given=None):
    return {breach.rule for breach in breaches(written, given)}


OF_SIZE = [
    ("characters in a formula", lambda size: formula("1&2".ljust(size))),
    ("characters in a formula", lambda size: name('name="x"', "1".ljust(size))),
    ("characters in a string literal", lambda size: formula('A1&"' + '""' * size + '"')),
    ("characters in a string literal", lambda size: formula('"' + "😀" * 100 + "<" * (size - 200) + '"')),
    ("characters in a string literal", lambda size: name('name="x"', '"' + "x" * size + '"')),
    ("levels of nested functions", lambda size: formula("N((" * size + '"N("' + "))" * size + "+N(1)")),
    ("arguments of a function", lambda size: formula("SUM(" + "1," * (size - 2) + '{1,2},IF(1,",",3))')),
    ("characters in a cell", lambda size: package("sst", f"<si><t>{'_x000D_' * size}</t></si>")),
    ("characters in a cell", lambda size: package("worksheet", f"<c><v>{'x' * size}</v></c>")),
    ("characters in a name", lambda size: name(f'name="{"x" * size}"')),
    ("characters in a name's comment", lambda size: name(f'name="x" comment="{"x" * size}"')),
    (
        "characters in a sheet's name",
        lambda size: package("workbook", f'<sheets><sheet name="{"x" * size}"/></sheets>'),
    ),
    (
        "characters in a table column's name",
        lambda size: package("table", f'<tableColumns><tableColumn name="{"x" * size}"/></tableColumns>'),
    ),
    ("characters in a number format", lambda size: styles("numFmts", f'<numFmt formatCode="{"0" * size}"/>')),
    ("number formats", lambda size: styles("numFmts", '<numFmt formatCode="0"/>' * size)),
    ("cell formats", lambda size: styles("cellXfs", "<xf/>" * size)),
    ("width of a column", lambda size: package("worksheet", f'<col min="1" width="{size}"/>')),
    ("height of a row", lambda size: package("worksheet", f'<row r="1" ht="{size}"/>')),
]


@pytest.mark.parametrize(("rule", "of_size"), OF_SIZE, ids=[rule for rule, _ in OF_SIZE])
def test_a_rule_fails_just_past_its_limit_unless_the_input_did(rule, of_size):
    at_limit, past, further = (of_size(LIMITS[rule] + more) for more in range(3))
    assert rules(at_limit) == set()
    assert rules(past) == rules(past, at_limit) == rules(further, past) == {rule}
    assert rules(past, past) == set()


def test_each_limit_is_tried():
    assert {rule for rule, _ in OF_SIZE} == set(LIMITS)


def test_a_quotation_mark_in_a_name_opens_no_literal():
    assert rules(formula("""'5" pipe'!A1+T[5" pipe]+""" + "1+" * 200 + '"x"')) == set()


@pytest.mark.parametrize("number", sorted(LOCALE_BOUND_IDS))
def test_a_format_that_follows_the_locale_counts_only_if_it_is_new(number):
    xf = f'<xf numFmtId="{number}"/>'
    assert rules(styles("cellXfs", xf)) == {"a number format that follows the reader's locale"}
    assert rules(styles("cellXfs", xf * 2), styles("cellXfs", xf)) == set()


def test_zip64_for_a_small_part():
    assert "ZIP64 where it is not needed" in rules(package("x", "", force_zip64=True))


@pytest.mark.parametrize("offset", [14, 18, 22], ids=["checksum", "packed size", "size"])
def test_a_local_header_that_differs_from_the_directory(offset):
    written = bytearray(package("x", ""))
    struct.pack_into("<L", written, offset, 7)
    assert rules(bytes(written)) == {"a local header that differs from the directory"}


WAYS_OF_WRITING = {
    "a file": annotate,
    "a file object": lambda path: pctdiff.annotate(path, a="First", b="Second", output=io.BytesIO()),
    "a live worksheet": lambda path: annotate(load(path)),
    "a child process": lambda path: cli_process("annotate", path, "-a", "First", "-b", "Second"),
}


@pytest.mark.parametrize("way", WAYS_OF_WRITING)
def test_the_plugin_sees(tmp_path, monkeypatch, way):
    WAYS_OF_WRITING[way](make(tmp_path / "q.xlsx"))
    monkeypatch.setitem(LIMITS, "cell formats", 1)
    assert {breach.rule for breach in take_breaches()} == {"cell formats"}


def test_the_shipped_workbooks():
    paths = [*ROOT.glob("workbook_templates/*.xlsx"), *ROOT.glob("examples/*.xlsx")]
    assert paths
    assert {path.name: breaches(path.read_bytes()) for path in paths} == {path.name: [] for path in paths}
