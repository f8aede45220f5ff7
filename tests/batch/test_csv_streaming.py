"""A text file is read in pieces, several times over. Where they end must not show."""

import csv
import io
import zipfile
from datetime import datetime

import pytest

import pctdiff
from pctdiff import WorkbookError
from pctdiff.sources import delimited, encodings, text, text_rows
from pctdiff.sources.number_fields import numbers_in
from pctdiff.sources.source import open_source
from pctdiff.values import quantities
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx import new_rows, size_caps
from support import findings
from support.books import annotate, column, load, rows

LENGTHS = range(1, 41)


@pytest.fixture
def pieces(monkeypatch):
    def of(length):
        monkeypatch.setattr(text, "BLOCK_BYTES", length + 3)  # a byte order mark fits in one
        monkeypatch.setattr(text_rows, "PIECE_LENGTH", length)

    of(50)
    return of


@pytest.fixture
def run(tmp_path, pieces):
    def annotated(*lines, **options):
        (tmp_path / "q.csv").write_text("\n".join(lines) + "\n", "utf-8")
        return annotate(tmp_path / "q.csv", add="absdiff", force=True, **options)

    return annotated


def fields_of(content, encoding="utf-8"):
    table, _ = delimited.read(io.BytesIO(content.encode(encoding)), encoding)
    return [list(row) for row in zip(*table.columns(0, table.height), strict=True)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be", "gb18030", "iso2022_jp"])
def test_a_piece_may_end_anywhere(pieces, encoding, end):
    table = [["ID", "測定値", "Note"], *([str(n), "東京", ""] for n in range(6))]
    table += [["x", "two\r\nlines\n", 'a "b", c'], ["", "", ""], ["y", '"', "\n\n\n"], *table[1:]]
    csv.writer(content := io.StringIO(newline=""), lineterminator="\n\r").writerows(table)
    for length in LENGTHS:
        pieces(length)
        assert fields_of(content.getvalue().replace("\n\r", end), encoding) == table


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("1,2\r\n3,4\n5,6\r7,8\r\n", [["1", "2"], ["3", "4"], ["5", "6"], ["7", "8"]]),
        ("1\n\n3,4\n", [["1", ""], ["", ""], ["3", "4"]]),
        ('1, "a\nb, "\n2, "c"\n', [["1", "a\nb, "], ["2", "c"]]),
        ('"6" pipe,1\n2,5" nail\n', [["6 pipe", "1"], ["2", '5" nail']]),
    ],
    ids=["mixed line ends", "short rows", "padded quotes", "stray quotes"],
)
def test_untidy_rows_across_pieces(pieces, lines, expected):
    for length in LENGTHS:
        pieces(length)
        assert fields_of(f"sep=,\na,b\n{lines * 3}y,z\x1a") == [["a", "b"], *expected * 3, ["y", "z"]]


def test_utf_16_can_be_named_for_a_file_with_no_mark():
    table, _ = delimited.read(io.BytesIO("a,é\n".encode("utf-16-le")), "utf-16")
    assert table.columns(0, 1) == [["a"], ["é"]]


@pytest.mark.parametrize(
    ("late", "words"),
    [
        ('"3,4\n5,6', "line 63 opens a quote"),
        ("1,234.5,1300", "row 43 has more fields"),
        ("1," + "x" * 40_000, "row 43, column 2 holds more"),
        ("1," + "x" * 200_000, "a field in line 63 holds more"),
    ],
    ids=["quote", "shifted", "long", "longer"],
)
def test_a_late_fault_is_named_by_its_place(run, late, words):
    with pytest.raises(WorkbookError, match=words):
        run("First,Second", *["1,2"] * 21, *['1,"a\nb"'] * 20, late, *["1,2"] * 30)


@pytest.mark.parametrize(
    ("early", "late", "expected"),
    [
        ("12", "13", 12),
        ("12", "007", "12"),
        ("12", "1234567890123456", "12"),
        ("1.250", "2,5", 1250),
        ("1.250", "2.5", 1.25),
        ("1.5", "2,5", "1.5"),
        ("01/02/2024", "13/02/2024", datetime(2024, 2, 1)),
        ("01/02/2024", "02/13/2024", datetime(2024, 1, 2)),
        ("01/02/2024", "03/02/2024", "01/02/2024"),
        ("13/02/2024", "02/13/2024", "13/02/2024"),
        ("11.02.2024", "03/02/2024", "11.02.2024"),
        ("2024-02-01", "n/a", datetime(2024, 2, 1)),
        ("2024-02-01", "2024-02-30", "2024-02-01"),
        ("2024-02-01", "soon", "2024-02-01"),
    ],
)
def test_a_late_row_decides_its_whole_column(run, early, late, expected):
    output, _ = run("Code;First;Second", *[f"{early};1;2"] * 40, f"{late};1;2", *[f"{early};1;2"] * 9)
    assert set(column(output, "A")[:40]) == {expected}


def test_a_late_time_shows_in_the_format_of_all(run):
    output, _ = run("Day,First,Second", *["2024-02-01,1,2"] * 40, "2024-02-01 08:30,1,2")
    assert load(output)["A2"].number_format == "yyyy-mm-dd hh:mm"


def test_a_late_row_decides_the_decimal_mark(run):
    output, report = run("First\tSecond", *["1.250\t1.500"] * 40, "1\t2,5 kg")
    assert (column(output, "C")[0], report.warnings) == (250, ())


@pytest.mark.parametrize(("often", "varied", "expected"), [(".", ",", 250), (",", ".", 0.25)])
def test_where_both_marks_occur_each_distinct_number_has_one_vote(run, often, varied, expected):
    many = [f"1{often}5\t2{often}5"] * 40
    output, report = run("First\tSecond", "1.250\t1.500", *many, *(f"{n}{varied}5\t1" for n in range(3)))
    assert column(output, "C")[0] == expected
    assert "Both . and , serve" in report.warnings[0]


@pytest.mark.parametrize("mark", ".,")
def test_plain_numbers_are_read_as_any_other_text_is(mark):
    style = DecimalStyle([], mark)
    wholes = ["0", "7", "007", "1234", "1,234", "1.234", "0,123", "12,34", "1.234.567", "1,234,567", "9" * 15]
    endings = ["", ".", ".0", ",0", ".5", ",5", ".125", ",125", ".1234", ".5E-03", ",5e+10", "E+05", "\n1"]
    for field in (sign + whole + end for sign in ("", "-", " ") for whole in wholes for end in endings):
        found = quantities.parse(field)
        value = style.value(found) if isinstance(found, quantities.Quantity) else None
        expected = repr(field if value is None else value)  # tells 0.0 from -0.0
        assert repr(numbers_in([field], style, True)[0]) == expected
        assert repr(numbers_in([field, "word"], style, True)[0]) == expected


def test_rows_are_counted_and_not_lines(run, monkeypatch):
    monkeypatch.setattr(size_caps, "ROWS", 30)
    lines = ["First,Second,Note", *['1,2,"a\nb\nc\nd"'] * 29]
    assert column(run(*lines)[0], "D") == [1] * 29
    with pytest.raises(
        WorkbookError, match=r"q\.csv: it has more than the 30 rows that fit on a sheet. Split"
    ):
        run(*lines, "1,2,")


def test_a_file_longer_than_a_sheet_is_refused_before_the_rest_is_parsed():
    content = b"First,Second\n" + b"1,2\n" * (size_caps.ROWS + 100_000) + b'"never closed\n1,2\n'
    with pytest.raises(WorkbookError, match="more than the 1,048,576 rows"):
        open_source(io.BytesIO(content), "q.csv")


def test_a_file_wider_than_a_sheet_is_refused():
    with pytest.raises(WorkbookError, match="more than the 16,384 columns"):
        open_source(io.BytesIO(b"1," * 200_000), "q.csv")


def test_a_file_that_changes_between_passes_is_refused(tmp_path, pieces):
    (source := tmp_path / "q.csv").write_text("First,Second\n" + "1,2\n" * 5000)
    with pytest.raises(WorkbookError, match=r"q\.csv: .*it changed while pctdiff was working"):
        pctdiff.annotate(source, a="First", b="Second", progress=lambda _: source.write_text("First\n"))
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    ("cap", "most"), [("MOST_SHARED_STRINGS", 10), ("MOST_SHARED_CHARACTERS", 100)], ids=["many", "long"]
)
def test_distinct_texts_stop_filling_the_table_of_strings(run, monkeypatch, cap, most):
    monkeypatch.setattr(new_rows, cap, most)
    notes = [f" <note> & _x0041_ {n}" if n % 9 else None for n in range(200)]
    output, _ = run("Site,First,Second,Note", *(f"North,1,2,{note or ''}" for note in notes))
    assert zipfile.ZipFile(output).read("xl/sharedStrings.xml").count(b"<si>") < 20
    assert [row[0] for row in rows(output)[1:]] == ["North"] * 200
    assert [x and x.replace("_x005F_", "_") for x in column(output, "D")] == notes
    assert not findings(output)


@pytest.mark.parametrize(("encoding", "word"), [("utf-8", "Peña"), ("cp1252", "Peña"), ("utf-16", "東京")])
def test_the_sample_finds_a_letter_far_down(encoding, word):
    content = "ID;Item\n" + "S-1;Rent\n" * 200_000 + f"S;{word}\n" * 1000 + "S-1;Rent\n" * 50_000
    sample = encodings.sample_of(io.BytesIO(data := content.encode(encoding)))
    assert len(sample) < len(data) / 5
    assert encodings.guess(sample) == encoding
