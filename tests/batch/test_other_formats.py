""".xls, .xlsb and .ods give a new workbook of their values, or a refusal."""

import io
import os
import random
import shutil
import struct
import subprocess
import sys
from datetime import datetime, time, timedelta

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

import pctdiff
from pctdiff import WorkbookError
from pctdiff.sources import titles
from pctdiff.sources.converted import stored
from pctdiff.sources.converted.compound import Compound
from pctdiff.sources.source import open_source
from pctdiff.values.cells import NA, CellError
from support import ROOT, SHARED, cli, findings, require
from support.books import annotate, column, load, make, parts, rewrite, rows
from support.libreoffice import recalculate
from support.old_formats import cell, container, make_xls, make_xlsb, row, xls_cell, xls_record

PAIR = ["-a", "First", "-b", "Second"]
LONG_TEXTS = ["é" * 9000, "я" * 9000]  # each runs over several records of an .xls
TABLE = [
    ["ID", "First", "Second", "Limit", "Taken"],
    [(72, "0000"), 90, 100, (0.2, "0%"), (45000, "yyyy-mm-dd")],
    ["µ & <b>", 50, 100, (0.2, "0%"), (45000.5, "yyyy-mm-dd hh:mm")],
    ["S3", CellError("#DIV/0!"), 5, (0.2, "0%"), (0.25, "h:mm AM/PM")],
    ["S4", (1.5, "[h]:mm:ss"), (0.25, "[h]:mm:ss"), (0.125, "0.0%"), NA],
]
both = pytest.mark.parametrize("suffix", ["xls", "ods"])
every = pytest.mark.parametrize("suffix", ["xls", "ods", "xlsb"])


def first_column(path):
    """Returns the values of column A in the workbook that the file becomes."""
    _, book = open_source(io.BytesIO(path.read_bytes()), path.name)
    book.save(saved := io.BytesIO())
    return [cells[0] for cells in rows(saved)]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    def more_sheets(book, sheet):
        sheet.write_formula("B4", '="µ & "&"<b>"', None, "µ & <b>")
        sheet.write_formula("C4", "=25*2", None, 50)
        book.add_worksheet("Empty")
        notes = book.add_worksheet("Notes é")
        notes.write_column("A1", LONG_TEXTS)
        notes.hide()

    folder = tmp_path_factory.mktemp("formats")
    make(folder / "q.xlsx", TABLE, (1, 1), more_sheets)
    make(folder / "small.xlsx")
    mac = openpyxl.Workbook()
    mac.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    for cells in (["Taken", "First", "Second"], [datetime(2023, 3, 15), 1, 2]):
        mac.active.append(cells)
    mac.save(folder / "mac.xlsx")
    books = list(folder.iterdir())
    for suffix in ("xls", "ods"):
        recalculate(books, folder, suffix)
    make_xlsb(folder / "q.xlsb")
    make_xlsb(folder / "small.xlsb")
    return folder


@pytest.fixture
def sample(originals, tmp_path):
    return lambda name: shutil.copyfile(originals / name, tmp_path / name)


def refusal(path, **options):
    before = set(path.parent.iterdir())
    with pytest.raises(WorkbookError) as raised:
        annotate(path, **options)
    assert path.name in str(raised.value)
    assert set(path.parent.iterdir()) == before
    return raised.value.message


def change_stream(path, change):
    path.write_bytes(container("Workbook", change(Compound(path.read_bytes()).stream("Workbook"))))
    return path


def change_content(path, old, new):
    assert old in parts(path)["content.xml"]
    return rewrite(path, {"content.xml": lambda xml: xml.replace(old, new, 1)})


@pytest.mark.engine
@both
def test_sheets_addresses_and_kinds_of_value_are_kept(sample, suffix):
    source = sample(f"q.{suffix}")
    output, report = annotate(source, add="change")
    assert output == str(source.with_name("q.annotated.xlsx"))
    book = openpyxl.load_workbook(output, data_only=True)
    states = [(sheet.title, sheet.sheet_state) for sheet in book]
    assert states == [("Data", "visible"), ("Empty", "visible"), ("Notes é", "hidden")]
    assert [cells[:6] for cells in rows(output)] == [
        [None] * 6,
        [None, *TABLE[0]],
        [None, 72, 90, 100, 0.2, datetime(2023, 3, 15)],
        [None, "µ & <b>", 50, 100, 0.2, datetime(2023, 3, 15, 12)],
        [None, "S3", "#DIV/0!", 5, 0.2, time(6)],
        [None, "S4", timedelta(hours=36), timedelta(hours=6), 0.125, "#N/A"],
    ]
    sheet = book["Data"]
    assert [sheet[at].number_format for at in ("B3", "E3", "E6", "C6")] == ["0000", "0%", "0.0%", "[h]:mm:ss"]
    assert (sheet["C5"].data_type, sheet["G3"].value, sheet["G4"].value) == ("e", 10, 50)
    assert [cells[0] for cells in rows(output, "Notes é")] == LONG_TEXTS
    (warning,) = [x for x in report.warnings if x.code == "values-only"]
    assert f".{suffix} file: formulas, looks" in warning
    assert findings(output) == set()


@pytest.mark.engine
@both
def test_the_verdicts_are_those_of_the_xlsx(sample, suffix, tmp_path):
    """A limit shown as 20% is 20, and an error is no blank."""
    options = {"limit": "Limit", "add": "pctdiff"}
    expected, _ = annotate(sample("q.xlsx"), output=tmp_path / "expected.xlsx", **options)
    output, _ = annotate(sample(f"q.{suffix}"), **options)
    assert column(output, "H")[1:] == column(expected, "H")[1:] == ["PASS", "FAIL", "REVIEW", "FAIL"]


@pytest.mark.engine
@both
def test_dates_that_count_from_1904(sample, suffix):
    assert column(annotate(sample(f"mac.{suffix}"))[0], "A") == [datetime(2023, 3, 15)]


@pytest.mark.parametrize(
    ("from_1904", "day"), [(False, datetime(2023, 3, 15)), (True, datetime(2027, 3, 16))]
)
def test_each_way_in_which_an_xlsb_stores_a_cell(tmp_path, from_1904, day):
    output, _ = annotate(make_xlsb(tmp_path / "q.xlsb", from_1904=from_1904), limit="Limit", add="change")
    assert [cells[:5] for cells in rows(output)] == [
        TABLE[0],
        ["S1", 90, 100, 0.2, day],
        [True, "#DIV/0!", "#N/A", None, None],
    ]
    assert column(output, "G") == ["PASS", "REVIEW"]


def test_each_way_in_which_an_xls_stores_a_number(tmp_path):
    top_of_double = struct.unpack("<4xl", struct.pack("<d", -1.5))[0]
    packed = [-7 << 2 | 2, 1234 << 2 | 3, top_of_double, top_of_double | 1]
    cells = [xls_cell(0x27E, row, struct.pack("<l", number)) for row, number in enumerate(packed)]
    cells += [xls_cell(0x203, 4, struct.pack("<d", 0.1)), xls_cell(0x06, 5, struct.pack("<d6x", 2.5))]
    cells += [xls_cell(0x205, 6, b"\1\0"), xls_cell(0x205, 7, b"\x17\1")]
    expected = [-7, 12.34, -1.5, -0.015, 0.1, 2.5, True, "#REF!"]
    assert first_column(make_xls(tmp_path / "q.xls", cells)) == expected


def test_a_string_of_an_xls_may_go_on_in_another_width_or_inside_a_character(tmp_path):
    chart = "📈".encode("utf-16-le")
    table = xls_record(0xFC, struct.pack("<8xHB", 4, 0) + b"\xb5g")
    table += xls_record(0x3C, b"\1" + chart[:2]) + xls_record(0x3C, b"\1" + chart[2:])
    formula = xls_cell(0x06, 1, bytes(6) + b"\xff\xff" + bytes(6))
    result = xls_record(0x207, b"\3\0\0ab") + xls_record(0x3C, b"\1" + "я".encode("utf-16-le"))
    cells = [xls_cell(0xFD, 0, bytes(4)), formula]
    assert first_column(make_xls(tmp_path / "q.xls", [*cells, result], table)) == ["µg📈", "abя"]
    assert 'a cell of sheet "Data" is cut short' in refusal(make_xls(tmp_path / "q.xls", cells, table))


def test_the_text_of_excel_5_is_in_its_code_page(tmp_path):
    code_page = xls_record(0x42, struct.pack("<H", 1251))
    label = xls_cell(0x204, 0, b"\6\0" + "Аренда".encode("cp1251"))
    assert first_column(make_xls(tmp_path / "q.xls", [label], code_page, version=0x500)) == ["Аренда"]


def test_an_xls_under_the_default_password_names_protect_workbook(tmp_path):
    said = refusal(make_xls(tmp_path / "q.xls", [], xls_record(0x2F, bytes(6))))
    assert said.code == "encrypted"
    assert "save a copy without the password" in said
    assert "Review > Protect Workbook" in said


@pytest.mark.parametrize(
    ("cap", "most", "words"),
    [
        ("SHEETS", 0, "more than 0 sheets"),
        ("CELLS", 14, "span more than 14 cells"),
        ("CHARACTERS", 24, "hold more than 24 characters"),
    ],
)
def test_a_cap_holds_at_its_figure(tmp_path, monkeypatch, cap, most, words):
    source = make_xlsb(tmp_path / "q.xlsb")  # one sheet of 3 by 5 cells, with 25 characters
    monkeypatch.setattr(stored, cap, most)
    assert words in refusal(source)
    monkeypatch.setattr(stored, cap, most + 1)
    assert first_column(source) == ["ID", "S1", True]


def test_public_files_hold_what_calamine_reads_from_them():
    require((SHARED / "corpus").exists(), "the public corpus is not beside the checkout")
    files = [x for x in (SHARED / "corpus" / "refuse").iterdir() if x.suffix in (".xls", ".xlsb", ".ods")]
    assert len({path.suffix for path in files}) == 3
    for path in files:
        source, book = open_source(io.BytesIO(path.read_bytes()), path.name)
        book.save(saved := io.BytesIO())
        saved.seek(0)
        ours, theirs = CalamineWorkbook.from_filelike(saved), CalamineWorkbook.from_path(path)
        assert [x for x in theirs.sheet_names if x not in ours.sheet_names] in ([], ["Chart"])
        assert [x.code for x in source.warnings] == ["values-only"]
        for name in ours.sheet_names:
            pair = [reader.get_sheet_by_name(name).to_python(False) for reader in (ours, theirs)]
            # The times of an .ods become durations.
            kept = [[[x for x in y if not isinstance(x, time | timedelta)] for y in one] for one in pair]
            assert kept[0] == kept[1], path.name


@pytest.mark.engine
@every
def test_inspect_and_match_take_paths_and_nameless_file_objects(sample, suffix):
    source = sample(f"q.{suffix}")
    for given in (lambda: source, lambda: io.BytesIO(source.read_bytes())):
        assert "First" in [x.header for x in pctdiff.inspect(given()).sheets[0].numeric_columns]
        other, output = io.BytesIO(b"ID,Second\nS1,7\nS3,7"), io.BytesIO()
        report = pctdiff.match(given(), other, key="ID", value="Second", output=output)
        assert "values-only" in [x.code for x in report.files[0].sheets[0].warnings]
        assert rows(output)[1][0] == ("S1" if suffix == "xlsb" else "S3")


@pytest.mark.engine
def test_a_folder_of_them(sample, tmp_path):
    for suffix in ("xls", "xlsb", "ods"):
        sample(f"small.{suffix}").rename(tmp_path / f"{suffix}.{suffix.upper()}")
    report = pctdiff.annotate(tmp_path, a="First", b="Second")
    assert [load(file.output)["B2"].value for file in report.files] == [90, 90, 90]


def test_a_copy_saved_as_xlsx_gets_the_output_before_its_original(tmp_path):
    make_xlsb(tmp_path / "q.xlsb")
    make(tmp_path / "q.xlsx")
    original, copy = pctdiff.annotate(tmp_path, a="First", b="Second").files
    assert (original.error.code, copy.error) == ("output-name", None)


@pytest.mark.engine
@every
def test_no_thread_process_or_disk_is_needed_and_no_compiled_reader(sample, suffix):
    script = """
import io, os, sys, threading, pctdiff, pctdiff.cli.main, pctdiff.api
data = open(sys.argv[1], "rb").read()
sys.modules["python_calamine"] = None

def no_thread(self):
    raise RuntimeError("can't start new thread")

def no_disk(event, arguments):
    writes = event == "open" and set(str(arguments[1])) & set("wxa+")
    if writes and str(arguments[0]).startswith(os.environ["PCTDIFF_SAVED_WORKBOOKS"]):
        return  # the copy that the tests check against Excel's limits
    if writes or event in ("os.fork", "subprocess.Popen", "tempfile.mkstemp", "os.mkdir"):
        raise SystemExit(f"{event} {arguments}")

threading.Thread.start = no_thread
sys.addaudithook(no_disk)
pctdiff.annotate(io.BytesIO(data), a="First", b="Second", output=(out := io.BytesIO()))
sys.stdout.buffer.write(out.getvalue())
"""
    run = subprocess.run([sys.executable, "-Bc", script, sample(f"small.{suffix}")], capture_output=True)
    assert run.returncode == 0, run.stderr
    assert load(io.BytesIO(run.stdout))["B2"].value == 90


@pytest.mark.engine
@every
def test_they_are_never_written(sample, suffix):
    source = sample(f"small.{suffix}")
    before = source.read_bytes()
    assert "Leave out --in-place" in refusal(source, in_place=True)
    assert refusal(source, output=source, force=True).code == "output-name"
    with pytest.raises(WorkbookError, match=r"cannot add functions .* save it as"):
        pctdiff.embed(source)
    assert source.read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_named_xls_is_read_as_text(tmp_path, encoding):
    source = tmp_path / "tabs.xls"
    source.write_bytes((ROOT / "tests/data/faults/tabs.xls").read_text().encode(encoding))
    assert "a text file" in refusal(source, in_place=True)
    run = cli("annotate", source, "-a", "2023", "-b", "2024")
    assert run.returncode == 0, run.stderr
    assert column(tmp_path / "tabs.annotated.xlsx", "F") == [10, -25]


def test_an_xlsx_named_xls_keeps_everything(tmp_path):
    source = make(tmp_path / "q.xls", then=lambda book, sheet: sheet.write_formula("B2", "=9*10", None, 90))
    output, report = annotate(source)
    assert load(output, stored=False)["B2"].value == "=9*10"
    assert "values-only" not in [x.code for x in report.warnings]
    plain = b"openxmlformats-officedocument.spreadsheetml.sheet.main"
    rewrite(
        source, {"[Content_Types].xml": lambda xml: xml.replace(plain, b"ms-excel.sheet.macroEnabled.main")}
    )
    assert "End its name in .xlsm" in refusal(source, force=True)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"\n<HTML><body><table><tr><td>First,Second", "other-format"),
        ("<table><tr><td>First".encode("utf-16"), "other-format"),
        (b'<?xml version="1.0"?><Workbook/>', "other-format"),
        (b"MIME-Version: 1.0\n", "other-format"),
        (b"\x09\x00\x04\x00\x02\x00\x10\x00", "other-format"),
        (bytes(range(256)) * 4, "not-a-workbook"),
        (container("WordDocument", b"x"), "not-a-workbook"),
        (container("EncryptedPackage", b"x"), "encrypted"),
        (b"", "empty"),
    ],
    ids=["html", "utf-16", "xml", "mime", "excel 2", "binary", "document", "encrypted", "empty"],
)
def test_other_things_named_xls(tmp_path, content, code):
    (tmp_path / "q.xls").write_bytes(content)
    assert refusal(tmp_path / "q.xls").code == code


@pytest.mark.engine
def test_a_password_is_named(sample):
    password = struct.pack("<HH6x", 0x2F, 6)
    xls = change_stream(sample("small.xls"), lambda stream: stream[:20] + password + stream[20:])
    entry = b"<manifest:encryption-data/></manifest:manifest>"
    manifest = {"META-INF/manifest.xml": lambda xml: xml.replace(b"</manifest:manifest>", entry)}
    assert [refusal(path).code for path in (xls, rewrite(sample("small.ods"), manifest))] == ["encrypted"] * 2


@pytest.mark.engine
def test_a_sheet_name_that_an_xlsx_does_not_allow(sample):
    source = change_content(sample("small.ods"), b'table:name="Data"', b'table:name="Q1/Q2 %s"' % (b"x" * 40))
    output, report = annotate(source)
    assert load(output).title == "Q1_Q2 " + "x" * 25
    assert "sheet-renamed" in [x.code for x in report.warnings]


def test_titles_stay_apart():
    names = ["a/b", "a_b", "A_B", "History", "'x'", "", "📈" * 20, "📈" * 21]
    expected = ["a_b (2)", "a_b", "A_B (3)", "Data", "x", "Data (2)", "📈" * 15, "📈" * 13 + " (2)"]
    assert titles.distinct(names) == expected


@pytest.mark.engine
@pytest.mark.parametrize(
    ("element", "value", "code"),
    [
        ('table:formula="of:=1+1">', "#N/A", "General"),
        ('table:formula="of:=T(1)"><text:p/>', None, "General"),
        ('table:formula="of:=X()" office:value="0"><text:p>Err:502</text:p>', "#VALUE!", "General"),
        ('office:value-type="currency" office:value="-5"><text:p>-$5.00</text:p>', -5, '"$"#,##0.00'),
        ('office:value-type="float" office:value="5"><text:p>5 kg</text:p>', 5, 'General" kg"'),
        ('office:value-type="float" office:value="1e999">', "#NUM!", "General"),
        ('office:value-type="time" office:time-value="-PT6H">', timedelta(hours=-6), "[h]:mm:ss"),
        ('office:value-type="date" office:date-value="1900-02-01">', datetime(1900, 2, 1), "yyyy-mm-dd"),
        ('office:value-type="date" office:date-value="2023-02-30">', "2023-02-30", "General"),
        ('office:value-type="boolean" office:boolean-value="false">', False, "General"),
        ('office:value-type="string"><text:p>1<text:tab/>2</text:p><text:p>3</text:p>', "1\t2\n3", "General"),
        (
            'office:value-type="string"><office:annotation><text:p>Why?</text:p></office:annotation>'
            '<text:p>a<text:s text:c="2"/><text:span>b</text:span></text:p>',
            "a  b",
            "General",
        ),
    ],
)
def test_odd_cells_of_an_ods(sample, element, value, code):
    added = f"<table:table-row><table:table-cell {element}</table:table-cell></table:table-row>".encode()
    source = change_content(sample("small.ods"), b"<table:table-row ", added + b"<table:table-row ")
    found = load(annotate(source)[0])["A1"]
    assert (found.value, found.number_format) == (value, code)


def repeated(down, across, text=b"x"):
    return (
        b'<table:table-row table:number-rows-repeated="%d"><table:table-cell office:value-type="string" '
        b'table:number-columns-repeated="%d"><text:p>%s</text:p></table:table-cell></table:table-row>'
    ) % (down, across, text)


def in_little_memory(path):
    def capped():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (700 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    return cli("annotate", path, *PAIR, preexec_fn=capped if os.name == "posix" else None)


@pytest.mark.engine
@pytest.mark.parametrize(
    ("added", "words"),
    [
        (repeated(1_000_000, 16_000), "its sheets span more than 20,000,000 cells"),
        (repeated(2_000_000, 1), "columns do not fit on a sheet"),
        (repeated(1000, 16_000), "its few values are spread over 16,"),
        (repeated(1000, 100, b"x" * 30_000), "its cells hold more than 256,000,000 characters"),
        (repeated(1, 1, b'<text:s text:c="2000000000"/>'), "a cell holds more than the 32,767 characters"),
    ],
    ids=["area", "rows", "sparse", "text", "spaces"],
)
def test_an_ods_that_repeats_too_much(sample, added, words):
    # At the top, since LibreOffice fills a sheet to its last row, past which one cap would hide the others.
    first_row = b"<table:table-row "
    run = in_little_memory(change_content(sample("small.ods"), first_row, added + first_row))
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1), run.stderr
    assert words in run.stderr


@pytest.mark.engine
def test_a_far_cell_is_refused_and_a_wrong_declared_extent_is_ignored(sample, tmp_path):
    def overwriting(head, new):
        def change(stream):
            start = stream.rindex(head) + len(head)
            return stream[:start] + new + stream[start + len(new) :]

        return change_stream(sample("small.xls"), change)

    far_xlsb = make_xlsb(tmp_path / "q.xlsb", row(1_000_000) + cell(5, 16_000, bytes(8)))
    for path in (far_xlsb, overwriting(b"\xfd\0\x0a\0", struct.pack("<HH", 65_000, 16_000))):
        run = in_little_memory(path)
        assert (run.returncode, "span more than" in run.stderr) == (2, True), run.stderr
    run = in_little_memory(overwriting(b"\0\2\x0e\0", struct.pack("<LLHH", 0, 2**31, 0, 60_000)))
    assert run.returncode == 0, run.stderr


@pytest.mark.engine
@every
def test_a_file_that_is_cut_short(sample, suffix):
    source = sample(f"q.{suffix}")
    whole = source.read_bytes()
    for length in range(8, len(whole) - 512, len(whole) // 40):
        source.write_bytes(whole[:length])
        assert refusal(source).code == "damaged"


@pytest.mark.engine
@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("small.xls", None),
        ("small.xls", "Workbook"),
        ("q.ods", "content.xml"),
        *(("q.xlsb", f"xl/{part}.bin") for part in ("sheet", "workbook", "styles", "strings")),
    ],
)
def test_altered_bytes_give_a_result_or_a_refusal(sample, name, part):
    chance, codes = random.Random(1), set()

    def altered(data):
        changed = bytearray(data)
        for _ in range(3):
            changed[chance.randrange(len(data))] = chance.choice([0, 1, 0x39, 0xFF, chance.randrange(256)])
        return bytes(changed)

    for _ in range(60):
        source = sample(name)
        if part is None:
            source.write_bytes(altered(source.read_bytes()))
        elif part == "Workbook":
            change_stream(source, altered)
        else:
            rewrite(source, {part: altered})
        try:
            annotate(source, output=io.BytesIO())
        except WorkbookError as error:
            codes.add(error.message.code)
    assert "damaged" in codes
