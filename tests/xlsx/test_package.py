"""Odd but legal packages are served; those past a limit are refused at once."""

import io
import os
import re
import subprocess
import sys
import zipfile
import zlib
from functools import partial

import pytest

from pctdiff import WorkbookError
from pctdiff.xlsx import archive, size_caps
from support import cli, findings
from support.books import MAIN, annotate, column, make, pairs, parts, rewrite
from support.sheet_xml import cut

SHEET, STRINGS, LINKS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/_rels/workbook.xml.rels"
LAUGHS = b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]>'


def swap(old, new):
    return lambda xml: xml.replace(old, new, 1)


def noise(size):
    return os.urandom(size // 2).hex().encode()


PAST_A_LIMIT = {
    "ratio": ({"xl/padding.bin": lambda: bytes(2 * size_caps.RATIO_FLOOR)}, "times its size"),
    "long row": ({SHEET: swap(b"<v>90", b"<v>" + noise(2 * size_caps.RECORD_BYTES))}, "row or string"),
    "long string": ({STRINGS: swap(b"First", noise(2 * size_caps.STRING_LENGTH))}, "characters long"),
    "nesting in a row": ({SHEET: swap(b"<v>90", b"<x>" * 100_000)}, "nested"),
    "nesting before the rows": ({SHEET: swap(b"<sheetData", b"<x>" * 100_000)}, "nested"),
    "nesting in styles": ({"xl/styles.xml": swap(b"<fonts", b"<x>" * 100_000 + b"<fonts")}, "nested"),
    **{f"DTD in {part}": ({part: swap(b"?>", b"?>" + LAUGHS)}, "DTD") for part in (SHEET, STRINGS, LINKS)},
    "DTD in UTF-16": (
        {SHEET: lambda xml: xml.replace(b"?>", b"?>" + LAUGHS).decode().encode("utf-16")},
        "DTD",
    ),
    "name outside": ({"../outside.xml": b"x"}, "outside the package"),
    "name twice": ({SHEET.upper(): b"x"}, "twice"),
}


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (700 * size_caps.MB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def refusal(path):
    run = cli(
        "annotate",
        path,
        "-a",
        "First",
        "-b",
        "Second",
        **({"preexec_fn": capped} if os.name == "posix" else {}),
    )
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1), run.stderr[-500:]
    assert list(path.parent.iterdir()) == [path]
    return run.stderr


@pytest.mark.parametrize("name", PAST_A_LIMIT)
@pytest.mark.slow
def test_refused_within_little_memory_and_time(tmp_path, name):
    changes, words = PAST_A_LIMIT[name]
    changes = {part: new() if name == "ratio" else new for part, new in changes.items()}
    assert words in refusal(rewrite(make(tmp_path / "q.xlsx"), changes))


def test_chunks_have_one_size_whoever_inflates_them(monkeypatch):
    text, file = b"".join(b"%d," % (number**3) for number in range(9000)), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("part", text)
    monkeypatch.setattr(archive, "CHUNK", 1000)
    for inflater in (archive.new_inflater, partial(zlib.decompressobj, -zlib.MAX_WBITS)):
        monkeypatch.setattr(archive, "new_inflater", inflater)
        reader = archive.ZipReader(file)
        assert list(reader.unpacked(reader.members[0])) == cut(text, 1000)


@pytest.mark.slow
def test_too_many_parts(tmp_path):
    with zipfile.ZipFile(make(tmp_path / "q.xlsx"), "a") as package:
        for number in range(size_caps.PARTS):
            package.writestr(str(number), b"")
    assert "parts" in refusal(tmp_path / "q.xlsx")


@pytest.mark.parametrize(("size", "words"), [(100, "checksum"), (2 * size_caps.UNPACKED_BYTES, "unpacks to")])
def test_a_size_that_is_false_or_too_large(tmp_path, size, words):
    with zipfile.ZipFile(make(tmp_path / "q.xlsx"), "a") as package:
        package.getinfo(SHEET).file_size = size
        package.writestr("more", b"")  # makes it write the directory again
    assert words in refusal(tmp_path / "q.xlsx")


def test_a_relationship_never_leads_outside(tmp_path):
    outside = tmp_path / "strings.xml"
    outside.write_bytes(parts(make(tmp_path / "q.xlsx"))[STRINGS])
    for target in ("../../strings.xml", outside.as_uri()):
        source = rewrite(make(tmp_path / "q.xlsx"), {LINKS: swap(b"sharedStrings.xml", target.encode())})
        with pytest.raises(WorkbookError, match="shared string that does not exist"):
            annotate(source)


@pytest.mark.slow
def test_a_flipped_byte_anywhere_gives_the_right_result_or_a_refusal(tmp_path):
    whole = make(tmp_path / "q.xlsx").read_bytes()
    refused = 0
    for place in range(0, len(whole), 23):
        (tmp_path / "q.xlsx").write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert annotate(tmp_path / "q.xlsx", force=True)[1].rows.computed == 2
        except WorkbookError:
            refused += 1
    assert refused


def test_a_huge_neighbour_is_neither_parsed_nor_packed_again(tmp_path):
    other = "xl/worksheets/sheet2.xml"
    rows = b"".join(b'<row r="%d"><c r="A%d"><v>%d</v></c></row>' % (n, n, n * n) for n in range(1, 50_000))
    source = make(tmp_path / "q.xlsx", then=lambda book, sheet: book.add_worksheet("Huge"))
    # Its end is not even XML, which only a parser would notice.
    rewrite(source, {other: f'<worksheet xmlns="{MAIN}"><sheetData>'.encode() + rows + b"<<<"})
    output, _ = annotate(source)
    before, after = (zipfile.ZipFile(path).getinfo(other) for path in (source, output))
    assert (after.compress_size, after.CRC) == (before.compress_size, before.CRC)


def test_zlib_serves_where_isal_is_missing(tmp_path):
    source, output = make(tmp_path / "q.xlsx"), tmp_path / "out.xlsx"
    program = (
        "import sys; sys.modules['isal'] = None; import pctdiff; "
        "pctdiff.annotate(sys.argv[1], a='B', b='C', output=sys.argv[2])"
    )
    subprocess.run([sys.executable, "-c", program, source, output], check=True)
    assert column(output, "D") == [20, 4, 10]


@pytest.mark.slow
def test_the_output_is_not_much_larger_than_zlib_would_make_it(tmp_path):
    output, _ = annotate(pairs(tmp_path / "q.xlsx", [(n * 1.37 % 99, n * 2.11 % 97) for n in range(20_000)]))
    ours = zipfile.ZipFile(output).getinfo(SHEET).compress_size
    assert ours <= 1.3 * len(zlib.compress(parts(output)[SHEET]))


def test_a_workbook_with_no_styles_and_no_strings(tmp_path):
    source = make(tmp_path / "q.xlsx", [[2023, 2024], [90, 110], [48, 52]])
    rewrite(source, {"xl/styles.xml": None})
    output, _ = annotate(source, a=2023, b=2024, limit=10, summary=True)
    assert column(output, "F") == ["FAIL", "PASS"]
    assert not findings(output)


def test_strings_under_another_name_are_added_to(tmp_path):
    source = make(tmp_path / "q.xlsx")
    rename = swap(b"sharedStrings.xml", b"words.xml")
    changes = {
        STRINGS: None,
        "xl/words.xml": parts(source)[STRINGS],
        LINKS: rename,
        "[Content_Types].xml": rename,
    }
    output, _ = annotate(rewrite(source, changes), write="values")
    assert (column(output, "A"), column(output, "E")) == (["S1", "S2", "S3"], [20, 8, "n/a"])
    assert not findings(output) - findings(source)


def test_a_strict_workbook_gets_a_strict_summary(tmp_path):
    def strict(xml):
        xml = xml.replace(MAIN.encode(), b"http://purl.oclc.org/ooxml/spreadsheetml/main")
        return re.sub(rb"schemas.openxmlformats.org/(officeDocument)/2006", rb"purl.oclc.org/ooxml/\1", xml)

    source = make(tmp_path / "q.xlsx")
    rewrite(source, {name: strict for name in parts(source) if name != "xl/theme/theme1.xml"})
    written = parts(annotate(source, summary=True)[0])
    del written["xl/theme/theme1.xml"]
    assert "xl/charts/chart1.xml" in written
    assert not re.search(
        rb"openxmlformats.org/(spreadsheetml|drawingml|officeDocument)/", b"".join(written.values())
    )
